//! Picks lights that are spread over a dungeon, when there may be only so many.

use glam::{IVec2, Vec2};
use rustc_hash::FxHashMap;

/// How much nearer to each other the lights of each round may be.
const SHRINK: f32 = 0.85;
/// How much nearer the light of a room may be to one in another space, which walls mostly hide.
const BEHIND_WALLS: f32 = 0.3;
/// No two lights are nearer than this, in metres.
const NEAREST: f32 = 0.01;

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    /// What the caller knows it by.
    pub index: usize,
    pub level: Option<usize>,
    pub space: usize,
    pub is_in_room: bool,
    pub at: Vec2,
}

/// Round by round, takes each light that is far enough from those taken, and lowers that distance.
/// The most useful should come first.
pub(super) fn spread(candidates: &[Candidate], most: usize) -> Vec<&Candidate> {
    let (min, max) = candidates
        .iter()
        .fold((Vec2::MAX, Vec2::MIN), |(min, max), light| (min.min(light.at), max.max(light.at)));
    let (mut apart, mut taken) = (min.distance(max) / BEHIND_WALLS + 1.0, Vec::<&Candidate>::new());
    let mut waiting: Vec<&Candidate> = candidates.iter().collect();
    while taken.len() < most && apart > NEAREST {
        let cell =
            |light: &Candidate, step: IVec2| (light.level, (light.at / apart).floor().as_ivec2() + step);
        let mut grid: FxHashMap<_, Vec<&Candidate>> = FxHashMap::default();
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
