//! Gives a key to each door that a map drew as locked.

use std::collections::VecDeque;

use crate::furnish::course::Course;
use crate::plan::Plan;
use crate::seed::Seed;
use crate::sketch::{DoorKind, Ground};

/// A key lies in one of this many rooms, which were the last to be reached before its door is opened.
const LATEST_ROOMS: usize = 4;

/// Each such doorway with the room of its key, in an order in which they can be opened. No key is
/// behind a secret door unless its lock is too.
pub(super) fn keys(plan: &Plan, course: &Course, seed: Seed) -> Vec<(usize, usize)> {
    let locked =
        (0..plan.doorways.len()).filter(|&doorway| plan.doorways[doorway].kind == Some(DoorKind::Locked));
    if locked.clone().next().is_none() {
        return Vec::new();
    }
    let (mut seen, mut open) = (vec![false; plan.sectors.len()], VecDeque::from([course.start.sector]));
    let (mut locks, mut secrets) = (VecDeque::new(), VecDeque::new());
    // The rooms that have been reached and hold no key yet.
    let (mut rooms, mut keys) = (Vec::new(), Vec::<(usize, usize)>::new());
    let (mut random, mut latest) = (seed.stream(), plan.entrance);
    seen[course.start.sector] = true;
    while let Some(sector) = open.pop_front().or_else(|| locks.pop_front()).or_else(|| secrets.pop_front()) {
        let space = plan.sectors[sector].space;
        if plan.spaces[space].is_room() && course.centres[space].sector == sector {
            latest = space;
            rooms.extend((space != plan.entrance).then_some(space));
        }
        if plan.sectors[sector].ground == Ground::Doorway(Some(DoorKind::Locked)) {
            let back = random.below(rooms.len().min(LATEST_ROOMS));
            let room = if rooms.is_empty() { latest } else { rooms.remove(rooms.len() - 1 - back) };
            keys.extend(plan.doorway_at(sector).map(|doorway| (doorway, room)));
        }
        for next in plan.neighbours(sector).filter(|&next| plan.sectors[next].ground.is_walkable()) {
            if !std::mem::replace(&mut seen[next], true) {
                match plan.sectors[next].ground {
                    Ground::Doorway(Some(DoorKind::Locked)) => locks.push_back(next),
                    Ground::Doorway(Some(DoorKind::Secret)) => secrets.push_back(next),
                    _ => open.push_back(next),
                }
            }
        }
    }
    keys.extend(
        locked.filter(|&doorway| !seen[plan.doorways[doorway].sector]).map(|doorway| (doorway, latest)),
    );
    keys
}
