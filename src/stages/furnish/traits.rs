//! What stands out most about each room, which its purpose has to suit.

use rayon::prelude::*;
use serde::Deserialize;

use super::course::Course;
use crate::base::geom::{self, Bounds, Point};
use crate::base::seed::Seed;
use crate::stages::plan::{Plan, Space};
use crate::stages::sketch::{Dice, Ground};

/// Rooms are small under this many square metres, and large over the next.
const SMALL: f64 = 45.0;
const LARGE: f64 = 110.0;
/// The chance that a dead end is a strongroom.
const STRONGROOMS: f64 = 0.2;

/// What stands out most about a room.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub(super) enum Trait {
    Entrance,
    Exit,
    Guarded,
    Pit,
    Stair,
    Pillared,
    Long,
    Junction,
    DeadEnd,
    Small,
    Large,
    Round,
    Plain,
}

/// For each space, whether it is a dead end that was built to hold treasure. Locks and secret doors seek
/// those out. By number there are none, and a room holds treasure because it happens to be shut off.
pub(super) fn strongrooms(plan: &Plan, course: &Course, dice: Dice, seed: Seed) -> Vec<bool> {
    let seed = seed.child("strongrooms");
    let is_one = |(room, space): (usize, &Space)| {
        dice == Dice::ByUid
            && space.is_room()
            && space.label.name.is_none()
            && seed.keyed(space.uid.word()).unit() < STRONGROOMS
            && trait_of(plan, course, dice, false, room) == Trait::DeadEnd
    };
    plan.spaces.iter().enumerate().map(is_one).collect()
}

pub(super) fn of_rooms(plan: &Plan, course: &Course, dice: Dice, guarded: &[bool]) -> Vec<(usize, Trait)> {
    let rooms: Vec<usize> = plan.rooms().collect();
    rooms
        .into_par_iter()
        .with_min_len(64)
        .map(|room| (room, trait_of(plan, course, dice, guarded[room], room)))
        .collect()
}

/// By uid, it goes by nothing that a slider can change while the room stays: not by its scale, or a pit.
fn trait_of(plan: &Plan, course: &Course, dice: Dice, guarded: bool, room: usize) -> Trait {
    let sectors = || plan.spaces[room].sectors.clone();
    let has = |ground| sectors().any(|sector| plan.sectors[sector].ground == ground);
    let outline: Vec<Point> =
        plan.spaces[room].rings.first().into_iter().flatten().map(|&edge| plan.points[edge]).collect();
    let (true_area, Bounds { min, max }) = (geom::area(&outline), Bounds::of(outline.iter().copied()));
    let scale = if dice == Dice::ByUid { plan.levels[plan.spaces[room].level].scale } else { 1.0 };
    let area = true_area / (scale * scale);
    let (size, openings) = (max.metres() - min.metres(), plan.openings(room));
    let perimeter: f64 = geom::edges(&outline).map(|(a, b)| a.metres().distance(b.metres())).sum();
    [
        (Trait::Entrance, room == plan.entrance),
        (Trait::Exit, room == plan.sectors[course.exit.sector].space),
        (Trait::Guarded, guarded),
        (Trait::Pit, dice == Dice::ByNumber && has(Ground::Pit)),
        (Trait::Stair, openings.iter().any(|opening| plan.spaces[opening.to].has_tag("landing"))),
        (Trait::Pillared, has(Ground::Pillar)),
        (
            Trait::Long,
            size.max_element() >= size.min_element() * 2.0 - if dice == Dice::ByUid { 1e-6 } else { 0.0 },
        ),
        (Trait::Junction, openings.len() >= 4),
        (Trait::DeadEnd, openings.len() == 1 && area < LARGE),
        (Trait::Small, area < SMALL),
        (Trait::Large, area >= LARGE),
        // A circle has 1 and a square 0.79.
        (Trait::Round, true_area * 4.0 * std::f64::consts::PI / (perimeter * perimeter) > 0.93),
    ]
    .into_iter()
    .find_map(|(found, holds)| holds.then_some(found))
    .unwrap_or(Trait::Plain)
}
