//! Picks the lights to keep when there may be only so many.

use glam::Vec3Swizzles;

use super::scene::{Kind, Scene};
use crate::export::spread::{Candidate, spread};
use crate::model::Role;
use crate::plan::Plan;

pub(super) fn thin(scene: &mut Scene, plan: &Plan, most: usize) {
    let candidates = candidates(scene, plan);
    if candidates.len() > most {
        let mut is_kept = vec![true; scene.nodes.len()];
        candidates.iter().for_each(|light| is_kept[light.index] = false);
        spread(&candidates, most).into_iter().for_each(|light| is_kept[light.index] = true);
        scene.retain(|index, _| is_kept[index]);
    }
}

/// The most useful first: the one nearest to the start, then those of rooms, then the strong.
fn candidates(scene: &Scene, plan: &Plan) -> Vec<Candidate> {
    let (placed, mut space, mut found) = (scene.placements(), 0, Vec::new());
    for (index, node) in scene.nodes.iter().enumerate() {
        match node.kind {
            // What stands in a space follows it.
            Kind::Model(Role::Shell(next)) => space = next,
            Kind::Model(Role::Light(light)) => {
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
                light.at.distance(placed[start].translation.xz()).to_bits(),
            )
        };
        if let Some(nearest) = (0..found.len()).min_by_key(way) {
            found[..=nearest].rotate_right(1);
        }
    }
    found
}
