//! Finds the pieces, props and doors of a scene that can be seen from a place inside it.

use std::collections::HashSet;

use bevy::prelude::*;

use super::portals;
use crate::base::geom::{Bounds, Buckets, Point, depth_in};
use crate::plugin::DungeonScene;
use crate::stages::model::Model;
use crate::viewer::air::air_at;

/// In metres. Past this the fog hides everything.
const SIGHT: f64 = 200.0;

/// Finds the pieces of a scene by place.
#[derive(Resource)]
pub(in crate::viewer) struct Index {
    pieces: Buckets,
    /// For each mesh of a prop or a door, how far it reaches sideways from its origin, in metres.
    reaches: Vec<Option<f32>>,
    pub(super) is_small: bool,
}

/// What can be seen.
pub(super) struct Sight {
    /// In order.
    pub pieces: Vec<usize>,
    /// Those nodes among their details that have a mesh.
    pub details: HashSet<usize>,
}

fn reach(model: &Model, mesh: usize) -> f32 {
    let vertices = model.meshes[mesh].parts.iter().flat_map(|part| &part.vertices);
    vertices.map(|vertex| vertex.position.xz().length()).fold(0.0, f32::max)
}

impl Index {
    pub fn new(scene: &DungeonScene) -> Self {
        let model = &*scene.dungeon().model;
        let (details, mut reaches) =
            (scene.pieces.iter().flat_map(|piece| &piece.details), vec![None; model.meshes.count()]);
        for mesh in details.filter_map(|&node| model.nodes[node].mesh) {
            reaches[mesh].get_or_insert_with(|| reach(model, mesh));
        }
        let pieces = scene.pieces.iter().map(|piece| piece.bounds).collect();
        Self { pieces, reaches, is_small: scene.is_small() }
    }

    /// Nothing, if `eye` is in the rock.
    pub(super) fn sight(&self, scene: &DungeonScene, eye: Vec3) -> Option<Sight> {
        let (plan, model, at) = (&*scene.dungeon().plan, &*scene.dungeon().model, eye.xz().as_dvec2());
        let own = air_at(scene.dungeon(), eye)?;
        let (sectors, range) = (portals::seen_from(plan, own, at, SIGHT), Bounds::around(at, SIGHT));
        let in_range = |&sector: &usize| {
            let Bounds { min, max } = Bounds::of(plan.outline(sector).iter().copied());
            let min = Point::new(min.x.max(range.min.x), min.z.max(range.min.z));
            Bounds { min, max: Point::new(max.x.min(range.max.x), max.z.min(range.max.z)) }
        };
        let mut pieces = Vec::new();
        for sector in &sectors {
            let near = self.pieces.meeting(in_range(sector));
            pieces.extend(near.filter(|&piece| scene.pieces[piece].space == plan.sectors[*sector].space));
        }
        pieces.sort_unstable();
        pieces.dedup();
        let seen: Buckets = sectors.iter().map(in_range).collect();
        let reaches_into_sight = |&node: &usize| {
            let Some(reach) = model.nodes[node].mesh.and_then(|mesh| self.reaches[mesh]) else {
                return false;
            };
            let (at, reach) = (scene.placements[node].translation.xz().as_dvec2(), f64::from(reach));
            seen.meeting(Bounds::around(at, reach))
                .any(|index| depth_in(plan.outline(sectors[index]), at) > -reach)
        };
        let details = pieces.iter().flat_map(|&piece| &scene.pieces[piece].details).copied();
        Some(Sight { details: details.filter(reaches_into_sight).collect(), pieces })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::recipe;

    #[test]
    fn a_prop_is_drawn_if_a_corner_of_it_is_in_a_sector_that_is_seen_and_many_others_are_not() {
        let scene = DungeonScene::new(recipe("cave", &[]).generate().unwrap());
        let (dungeon, index) = (scene.dungeon(), Index::new(&scene));
        let (plan, model, mut counts) = (&dungeon.plan, &dungeon.model, [0, 0]);
        for spot in dungeon.contents.spaces.iter().map(|space| space.centre).take(6) {
            let sight = index.sight(&scene, spot.position(plan).as_vec3() + Vec3::Y).unwrap();
            let seen = portals::seen_from(plan, spot.sector, spot.at, SIGHT);
            for &node in sight.pieces.iter().flat_map(|&piece| &scene.pieces[piece].details) {
                let Some(mesh) = model.nodes[node].mesh else { continue };
                let is_drawn = sight.details.contains(&node);
                counts[usize::from(is_drawn)] += 1;
                for vertex in model.meshes[mesh].parts.iter().flat_map(|part| &part.vertices) {
                    let at = scene.placements[node].transform_point3(vertex.position).xz().as_dvec2();
                    assert!(is_drawn || !plan.sectors_at(Point::near(at)).any(|under| seen.contains(&under)));
                }
            }
        }
        assert!(counts[0] * 4 > counts[1] && counts[1] > 0, "{counts:?}");
    }
}
