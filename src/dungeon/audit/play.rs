//! Can the dungeon be finished from every place that a player can get to?
//!
//! Walking can always be undone, since a one-way door stays open, and keys are never lost, so only a fall can make things worse. It
//! is therefore enough to finish from the start, and from under each pit with only those keys that
//! one cannot reach the pit without.
//!
//! The author of a map may draw a secret door on the only way, a lock that can be walked around, or
//! a part that is out of reach. None of these is a fault, unless a pit leads into that part.

use super::{Fault, Flaw};
use crate::base::geom;
use crate::dungeon::Dungeon;
use crate::stages::furnish::key_id;
use crate::stages::plan::{door_id, pit_id};
use crate::stages::sketch::{DoorKind, Ground};

#[derive(Clone, Copy, PartialEq)]
enum Player {
    /// Finds no secret door and avoids pits.
    Plain,
    /// Finds every secret door, and avoids pits.
    Thorough,
    /// Finds no secret door, and jumps down pits.
    Falling,
    /// Finds every secret door, jumps down pits, and squeezes past columns.
    Reckless,
}

/// Where a player gets to from `from`, with the keys of the locks that are `held`, and any found but
/// those of `lost`. A lock needs all its keys.
fn explore(
    dungeon: &Dungeon,
    player: Player,
    from: usize,
    mut held: Vec<bool>,
    lost: Option<usize>,
) -> Vec<bool> {
    let (plan, contents) = (&*dungeon.plan, &*dungeon.contents);
    let keys: Vec<(usize, usize)> =
        contents.markers.iter().filter_map(|marker| Some((marker.spot.sector, marker.lock?))).collect();
    let (mut reached, mut waiting, mut at_locks) = (vec![false; plan.sectors.len()], vec![from], Vec::new());
    while let Some(sector) = waiting.pop() {
        let ground = plan.sectors[sector].ground;
        let is_drawn = matches!(ground, Ground::Doorway(Some(_)))
            && plan.doorway_at(sector).is_some_and(|door| !plan.doorways[door].is_chosen);
        let door = matches!(ground, Ground::Doorway(_))
            .then(|| plan.doorway_at(sector))
            .flatten()
            .map(|doorway| contents.doors[doorway]);
        let is_missed = matches!(player, Player::Plain | Player::Falling)
            && !is_drawn
            && door.is_some_and(|door| door.kind == DoorKind::Secret);
        let can_enter = ground.is_walkable()
            || player == Player::Reckless
            || player == Player::Falling && ground == Ground::Pit;
        if reached[sector] || is_missed || !can_enter {
            continue;
        }
        if door.and_then(|door| door.lock).is_some_and(|lock| !held[lock]) {
            at_locks.push(sector);
            continue;
        }
        reached[sector] = true;
        for &(_, lock) in keys.iter().filter(|&&(place, lock)| place == sector && Some(lock) != lost) {
            held[lock] |= keys.iter().all(|&(place, other)| other != lock || reached[place]);
            waiting.append(&mut at_locks);
        }
        match plan.pits.iter().find(|pit| ground == Ground::Pit && pit.top == sector) {
            Some(pit) => waiting.push(pit.bottom),
            None => waiting.extend(plan.neighbours(sector).filter(|&next| lets_in(dungeon, next, sector))),
        }
    }
    reached
}

/// Whether a sector is anything but a one-way door that has its back to the neighbour `from`.
fn lets_in(dungeon: &Dungeon, sector: usize, from: usize) -> bool {
    let plan = &*dungeon.plan;
    let doorway =
        matches!(plan.sectors[sector].ground, Ground::Doorway(_)).then(|| plan.doorway_at(sector)).flatten();
    let Some(doorway) = doorway.filter(|&doorway| dungeon.contents.doors[doorway].kind == DoorKind::OneWay)
    else {
        return true;
    };
    let [one, other] = plan.doorways[doorway].span;
    let side = |at: glam::DVec2| (other - one).perp_dot(at - one) > 0.0;
    dungeon.contents.doors[doorway].opens_from.map(side) == Some(side(geom::centroid(plan.outline(from))))
}

pub(super) fn faults(dungeon: &Dungeon) -> Vec<Fault> {
    let (plan, contents) = (&*dungeon.plan, &*dungeon.contents);
    let locks = contents
        .doors
        .iter()
        .map(|door| door.lock)
        .chain(contents.markers.iter().map(|marker| marker.lock))
        .flatten();
    let (locks, start) = (locks.max().map_or(0, |last| last + 1), contents.start.sector);
    let from_start = |player, lost| explore(dungeon, player, start, vec![false; locks], lost);
    let mut faults = Vec::new();
    let mut check = |holds: bool, flaw, id: &dyn Fn() -> String, sector: usize| {
        faults.extend((!holds).then(|| Fault { flaw, id: id(), at: geom::centroid(plan.outline(sector)) }));
    };

    let plainly = from_start(Player::Plain, None);
    check(plainly[contents.exit.sector], Flaw::NoWayOn, &|| "exit".to_owned(), contents.exit.sector);
    for (lock, sector) in
        contents.markers.iter().filter_map(|marker| Some((marker.lock?, marker.spot.sector)))
    {
        check(plainly[sector], Flaw::KeyOutOfReach, &|| key_id(lock), sector);
    }
    let thoroughly = from_start(Player::Thorough, None);
    let is_apart = |sector: usize| plan.spaces[plan.sectors[sector].space].has_tag("unreachable");
    for (room, sector) in plan.rooms().map(|room| (room, contents.spaces[room].centre.sector)) {
        check(thoroughly[sector] || is_apart(sector), Flaw::Unreachable, &|| plan.spaces[room].id(), sector);
    }

    let without_key: Vec<Vec<bool>> =
        (0..locks).map(|lock| from_start(Player::Reckless, Some(lock))).collect();
    for (index, (doorway, door)) in plan.doorways.iter().zip(&contents.doors).enumerate() {
        let is_bypassed =
            door.lock.is_some_and(|lock| plan.neighbours(doorway.sector).all(|side| without_key[lock][side]));
        check(!is_bypassed || doorway.kind.is_some(), Flaw::LockBypassed, &|| door_id(index), doorway.sector);
        check(
            door.kind != DoorKind::OneWay || thoroughly[doorway.sector],
            Flaw::NeverOpens,
            &|| door_id(index),
            doorway.sector,
        );
    }
    let is_guarded = contents.climax.is_some() && dungeon.notes().all(|note| note.param != "play.climax");
    let is_open = without_key.last().is_some_and(|reached| reached[contents.exit.sector]);
    check(!(is_guarded && is_open), Flaw::ExitUnguarded, &|| "exit".to_owned(), contents.exit.sector);
    let recklessly = from_start(Player::Reckless, None);
    for (index, pit) in plan.pits.iter().enumerate().filter(|(_, pit)| recklessly[pit.top]) {
        let certain = without_key.iter().map(|reached| !reached[pit.top]).collect();
        // Whoever gets back to the pit is no worse off than before.
        let after = explore(dungeon, Player::Falling, pit.bottom, certain, None);
        check(after[contents.exit.sector] || after[pit.top], Flaw::PitStrands, &|| pit_id(index), pit.top);
    }
    faults
}
