//! Picks the lights to keep when there may be only so many.

use std::collections::HashMap;

use glam::{IVec2, Vec2, Vec3Swizzles};

use super::scene::{Kind, Scene};
use crate::model::Role;
use crate::plan::Plan;

/// How much nearer to each other the lights of each round may be.
const SHRINK: f32 = 0.85;
/// How much nearer the light of a room may be to one in another space, which walls mostly hide.
const BEHIND_WALLS: f32 = 0.3;
/// No two lights are nearer than this, in metres.
const NEAREST: f32 = 0.01;

struct Candidate {
    node: usize,
    level: Option<usize>,
    space: usize,
    is_in_room: bool,
    at: Vec2,
}

pub(super) fn thin(scene: &mut Scene, plan: &Plan, most: usize) {
    let candidates = candidates(scene, plan);
    if candidates.len() > most {
        let mut is_kept = vec![true; scene.nodes.len()];
        candidates.iter().for_each(|light| is_kept[light.node] = false);
        spread(&candidates, most).into_iter().for_each(|light| is_kept[light.node] = true);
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
                found.push((
                    light.candela,
                    Candidate { node: index, level: node.level, space, is_in_room, at },
                ));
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

/// Round by round, takes each light that is far enough from those taken, and lowers that distance.
fn spread(candidates: &[Candidate], most: usize) -> Vec<&Candidate> {
    let (min, max) = candidates
        .iter()
        .fold((Vec2::MAX, Vec2::MIN), |(min, max), light| (min.min(light.at), max.max(light.at)));
    let (mut apart, mut taken) = (min.distance(max) / BEHIND_WALLS + 1.0, Vec::<&Candidate>::new());
    let mut waiting: Vec<&Candidate> = candidates.iter().collect();
    while taken.len() < most && apart > NEAREST {
        let cell =
            |light: &Candidate, step: IVec2| (light.level, (light.at / apart).floor().as_ivec2() + step);
        let mut grid: HashMap<_, Vec<&Candidate>> = HashMap::new();
        taken.iter().for_each(|&light| grid.entry(cell(light, IVec2::ZERO)).or_default().push(light));
        waiting.retain(|&light| {
            let crowds = |other: &&Candidate| {
                let share = if light.is_in_room && other.space != light.space { BEHIND_WALLS } else { 1.0 };
                other.at.distance(light.at) < apart * share
            };
            let around = (0..9).map(|index| IVec2::new(index % 3, index / 3) - 1);
            if taken.len() == most
                || around.filter_map(|step| grid.get(&cell(light, step))).flatten().any(crowds)
            {
                return true;
            }
            grid.entry(cell(light, IVec2::ZERO)).or_default().push(light);
            taken.push(light);
            false
        });
        apart *= SHRINK;
    }
    taken
}
