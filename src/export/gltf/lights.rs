//! Picks the lights to keep when there may be only so many.

use glam::Vec3Swizzles;

use super::scene::{NodeKind, Scene};
use crate::export::spread::{Candidate, spread};
use crate::stages::model::Role;
use crate::stages::plan::Plan;

/// The first room that one sees gets one of this many lights.
const FIRST_ROOM: usize = 8;

pub(super) fn thin(scene: &mut Scene, plan: &Plan, most: usize) {
    let mut candidates = candidates(scene, plan);
    if candidates.len() > most {
        let mut is_kept = vec![true; scene.nodes.len()];
        candidates.iter().for_each(|light| is_kept[light.index] = false);
        let first_room: Vec<Candidate> =
            candidates.iter().filter(|light| light.space == candidates[0].space).copied().collect();
        // The first light of all stays among the candidates, so that the others keep their distance.
        let more: Vec<&Candidate> = spread(&first_room, most / FIRST_ROOM).into_iter().skip(1).collect();
        more.iter().for_each(|light| is_kept[light.index] = true);
        candidates.retain(|light| !is_kept[light.index]);
        spread(&candidates, most - more.len()).into_iter().for_each(|light| is_kept[light.index] = true);
        scene.retain(|index, _| is_kept[index]);
    }
}

/// The most useful first: the one nearest to the start, then those of rooms, then the strong.
fn candidates(scene: &Scene, plan: &Plan) -> Vec<Candidate> {
    let (placed, mut space, mut found) = (scene.placements(), 0, Vec::new());
    for (index, node) in scene.nodes.iter().enumerate() {
        match node.kind {
            // What stands in a space follows it.
            NodeKind::Model(Role::Shell(next)) => space = next,
            NodeKind::Model(Role::Light(light)) => {
                let (at, is_in_room) = (placed[index].translation.xz(), plan.spaces[space].is_room());
                found.push((light.candela, Candidate { index, level: node.level, space, is_in_room, at }));
            }
            _ => {}
        }
    }
    found.sort_by(|(one, a), (other, b)| b.is_in_room.cmp(&a.is_in_room).then(other.total_cmp(one)));
    let mut found: Vec<Candidate> = found.into_iter().map(|(_, light)| light).collect();
    if let Some(start) = scene.find(Role::Start) {
        let way = |&index: &usize| {
            let light: &Candidate = &found[index];
            (
                light.level != scene.nodes[start].level,
                !light.is_in_room,
                light.at.distance(placed[start].translation.xz()).to_bits(),
            )
        };
        if let Some(nearest) = (0..found.len()).min_by_key(way) {
            found[..=nearest].rotate_right(1);
        }
    }
    found
}
