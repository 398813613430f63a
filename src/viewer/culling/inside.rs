//! Finds the pieces, props and doors of a scene that can be seen from a place inside it.

use std::collections::HashSet;

use bevy::prelude::*;

use super::portals;
use crate::base::geom::{Bounds, Buckets, Point, depth_in};
use crate::plugin::DungeonScene;
use crate::stages::model::{Model, Role};
use crate::viewer::air::air_at;

/// The fog's density, for each metre.
pub(in crate::viewer) const FOG: f32 = 0.022;
/// In metres. Past this the fog hides everything.
const SIGHT: f64 = 200.0;
/// A prop is faint if the angle that it spans, times the share of it that shows through the fog, is less than this.
/// So one of a metre is from 41 m on, and one of three from 67 m.
const FAINT: f32 = 0.01;

/// Finds the pieces of a scene by place.
#[derive(Resource)]
pub(in crate::viewer) struct Index {
    pieces: Buckets,
    /// For each mesh of a prop or a door.
    girths: Vec<Option<Girth>>,
    pub(super) is_small: bool,
}

/// In metres.
#[derive(Clone, Copy)]
struct Girth {
    /// How far a mesh reaches sideways from its origin.
    reach: f32,
    /// That of the box around it.
    diagonal: f32,
}

/// What can be seen.
pub(super) struct Sight {
    /// In order.
    pub pieces: Vec<usize>,
    /// Those nodes among their details that have a mesh.
    pub details: HashSet<usize>,
    /// The props among those that are small, and far off in the fog.
    pub faint: HashSet<usize>,
}

impl Girth {
    fn of(model: &Model, mesh: usize) -> Self {
        let vertices = model.meshes[mesh].parts.iter().flat_map(|part| &part.vertices);
        let [min, max] = model.meshes[mesh].corners();
        Self {
            reach: vertices.map(|vertex| vertex.position.xz().length()).fold(0.0, f32::max),
            diagonal: min.distance(max),
        }
    }
}

impl Index {
    pub fn new(scene: &DungeonScene) -> Self {
        let model = &*scene.dungeon().model;
        let (details, mut girths) =
            (scene.pieces.iter().flat_map(|piece| &piece.details), vec![None; model.meshes.count()]);
        for mesh in details.filter_map(|&node| model.nodes[node].mesh) {
            girths[mesh].get_or_insert_with(|| Girth::of(model, mesh));
        }
        let pieces = scene.pieces.iter().map(|piece| piece.bounds).collect();
        Self { pieces, girths, is_small: scene.is_small() }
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
        let girth = |node: usize| self.girths[model.nodes[node].mesh?];
        let reaches_into_sight = |&node: &usize| {
            let Some(Girth { reach, .. }) = girth(node) else { return false };
            let (at, reach) = (scene.placements[node].translation.xz().as_dvec2(), f64::from(reach));
            seen.meeting(Bounds::around(at, reach))
                .any(|index| depth_in(plan.outline(sectors[index]), at) > -reach)
        };
        let is_faint = |&node: &usize| {
            let distance = eye.distance(scene.placements[node].translation.into());
            matches!(model.nodes[node].role, Role::Prop | Role::Obstacle)
                && girth(node)
                    .is_some_and(|girth| girth.diagonal * (-FOG * distance).exp() < FAINT * distance)
        };
        let details = pieces.iter().flat_map(|&piece| &scene.pieces[piece].details).copied();
        let details: HashSet<usize> = details.filter(reaches_into_sight).collect();
        Some(Sight { faint: details.iter().copied().filter(is_faint).collect(), details, pieces })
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

    #[test]
    fn only_props_that_are_far_off_are_faint() {
        let scene = DungeonScene::new(recipe("cave", &[]).generate().unwrap());
        let (dungeon, index, mut counts) = (scene.dungeon(), Index::new(&scene), [0, 0]);
        for space in &dungeon.contents.spaces {
            let eye = space.centre.position(&dungeon.plan).as_vec3() + Vec3::Y;
            let Some(sight) = index.sight(&scene, eye) else { continue };
            for &node in &sight.faint {
                assert!(matches!(dungeon.model.nodes[node].role, Role::Prop | Role::Obstacle));
                assert!(eye.distance(scene.placements[node].translation.into()) > 20.0);
            }
            counts = [counts[0] + sight.faint.len(), counts[1] + sight.details.len()];
        }
        assert!(counts[0] > 0 && counts[0] * 2 < counts[1], "{counts:?}");
    }
}
