//! The room in which a dungeon ends, and the quiet one before it.

use super::zones::Zones;
use crate::base::geom;
use crate::base::seed::Seed;
use crate::stages::plan::Plan;
use crate::stages::walk::{Reach, Spot};

/// Shares of the longest walk on the last level: from where a room is deep, and from where it may do.
const DEEP: f64 = 0.62;
const DEEP_ENOUGH: f64 = 0.42;
/// How much larger a room may count by a roll of its own, so that no small move decides between equals.
const FAVOUR: f64 = 0.12;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Climax {
    pub room: usize,
    /// It has no monster and no trap.
    pub quiet: Option<usize>,
}

/// The layout's ending, or the largest of the deep rooms, by preference one that a lock can shut off
/// with little else. `walks` has the rooms of the last level, and how far each is from the start.
pub(super) fn room(plan: &Plan, zones: &Zones, centres: &[Spot], walks: &[(usize, f64)]) -> Option<usize> {
    let (nearest, furthest) =
        walks.iter().fold((f64::MAX, 0.0), |(low, high), walk| (walk.1.min(low), walk.1.max(high)));
    let merit = |&(room, walk): &(usize, f64)| {
        let (space, depth) = (&plan.spaces[room], (walk - nearest) / (furthest - nearest).max(1.0));
        let shut_off = || zones.lockable_around(centres[room].sector).map(|root| zones.zones[root].rooms);
        let guard = (depth >= DEEP_ENOUGH).then(|| shut_off().map(|rooms| rooms * 3 <= walks.len().max(3)));
        let area: f64 = space.sectors.clone().map(|sector| geom::area(plan.outline(sector))).sum();
        let favour = 1.0 + FAVOUR * Seed::new("climax").keyed(space.uid.word()).unit();
        (
            (
                !space.label.hand().is_sculpted,
                space.has_tag("ending"),
                guard.map(|guard| guard.is_some()),
                depth >= DEEP,
                guard,
            ),
            area * favour,
            room,
        )
    };
    let rooms = walks.iter().filter(|walk| walk.0 != plan.entrance).map(merit);
    rooms.max_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|(.., room)| room)
}

impl Climax {
    /// `route` has the rooms on the way to it. If that passes none, the nearest that comes before it is quiet.
    pub(super) fn new(
        plan: &Plan,
        centres: &[Spot],
        from_start: &Reach,
        route: &[usize],
        room: usize,
    ) -> Self {
        let is_before = |&other: &usize| {
            let [walk, whole] = [other, room].map(|room| from_start.distance(centres[room].sector));
            other != plan.entrance
                && plan.spaces[other].level == plan.spaces[room].level
                && walk.is_some()
                && walk < whole
        };
        let distance = |other: usize| centres[other].at.distance(centres[room].at);
        let nearest = || plan.rooms().filter(is_before).min_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        Self {
            room,
            quiet: route
                .iter()
                .rev()
                .copied()
                .find(|&other| other != room && other != plan.entrance)
                .or_else(nearest),
        }
    }
}
