//! The audit fails on a dungeon that cannot be played as it should, and says why.

use std::sync::Arc;

use super::damage::{built, flaws};
use crate::base::geom::{Bounds, Point};
use crate::base::tiles::{Cell, Tiles};
use crate::dungeon::Dungeon;
use crate::dungeon::audit::Flaw;
use crate::stages::furnish::{Fitting, MarkerKind, PlacedMarker};
use crate::stages::plan::Pit;
use crate::stages::sketch::Uid;
use crate::stages::sketch::{DoorKind, Ground, Label, Sketch, SpaceKind};
use crate::stages::walk::Spot;

/// One starts in room 0 and ends in room 2. Doors count in reading order.
const ROW: &str = "000#111#222\n000+111+222\n000#111#222";
const RING: &str = "000#111#222\n000+111+222\n000#111#222\n#+###+#####\n#.....#####";
/// Room 0 has a nook for a pit, and room 3 is a dead end.
const TRAP: &str =
    "00#########\n#00#111#222\n#00+111+222\n#00#111#222\n#####+#####\n####333####\n####333####";

/// A digit is a tile of that room, `.` one of a corridor and `+` a door.
pub(super) fn drawn(map: &str) -> Sketch {
    let mut tiles = Tiles::new(map.lines().next().unwrap().len() as i32, map.lines().count() as i32);
    for ((x, y), letter) in tiles.places().zip(map.lines().flat_map(str::chars)).filter(|tile| tile.1 != '#')
    {
        let cell = if letter == '+' { Cell::Door } else { Cell::Floor };
        tiles.set(x, y, cell, letter.to_digit(10).unwrap_or(10) as usize);
    }
    let mut labels = vec![Label::new(SpaceKind::Room); 10];
    labels.push(Label::new(SpaceKind::Corridor));
    Sketch::from_tiles(&tiles, &labels, 0, 2000)
}

/// Gives one door a kind, and lays its key in a room.
fn fitted(map: &str, between: [usize; 2], kind: DoorKind, key_room: Option<usize>) -> Dungeon {
    let mut dungeon = built(&[drawn(map)]);
    let door =
        dungeon.plan.doorways.iter().position(|door| between.iter().all(|room| door.between.contains(room)));
    let contents = Arc::make_mut(&mut dungeon.contents);
    contents.exit = contents.spaces[2].centre;
    contents.doors[door.unwrap()] = Fitting { lock: key_room.map(|_| 0), ..Fitting::of(kind) };
    let key = |space: usize| {
        let spot: Spot = contents.spaces[space].centre;
        PlacedMarker { number: 1, lock: Some(0), ..PlacedMarker::new(MarkerKind::Key, space, spot) }
    };
    contents.markers = key_room.map(key).into_iter().collect();
    dungeon
}

/// The meshes are still those of the doors that were there.
fn flaws_in_play(dungeon: &Dungeon) -> Vec<Flaw> {
    let of_play = [Flaw::NoWayOn, Flaw::KeyOutOfReach, Flaw::LockBypassed, Flaw::PitStrands];
    flaws(dungeon).into_iter().filter(|flaw| of_play.contains(flaw)).collect()
}

#[test]
fn a_key_behind_its_own_lock_is_found() {
    let with_key_in = |room| flaws_in_play(&fitted(ROW, [0, 1], DoorKind::Locked, Some(room)));
    assert_eq!(with_key_in(0), []);
    assert_eq!(with_key_in(1), [Flaw::NoWayOn, Flaw::KeyOutOfReach]);
}

#[test]
fn a_lock_needs_every_key_of_its_name() {
    let mut dungeon = fitted(ROW, [0, 1], DoorKind::Locked, Some(0));
    let contents = Arc::make_mut(&mut dungeon.contents);
    let second = PlacedMarker { space: 2, spot: contents.spaces[2].centre, ..contents.markers[0].clone() };
    contents.markers.push(second);
    assert_eq!(flaws_in_play(&dungeon), [Flaw::NoWayOn, Flaw::KeyOutOfReach]);
}

#[test]
fn a_lock_that_can_be_walked_around_is_found() {
    assert_eq!(flaws_in_play(&fitted(RING, [1, 2], DoorKind::Locked, Some(0))), []);
    assert_eq!(flaws_in_play(&fitted(RING, [0, 1], DoorKind::Locked, Some(0))), [Flaw::LockBypassed]);
}

#[test]
fn a_secret_door_on_the_only_way_is_found() {
    assert_eq!(flaws_in_play(&fitted(RING, [0, 1], DoorKind::Secret, None)), []);
    assert_eq!(flaws_in_play(&fitted(RING, [1, 2], DoorKind::Secret, None)), [Flaw::NoWayOn]);
}

#[test]
fn a_pit_that_strands_or_leads_past_a_lock_is_found() {
    let with_pit_into = |room: usize, kind, key_room| {
        let mut dungeon = fitted(TRAP, [1, 3], kind, key_room);
        let plan = Arc::make_mut(&mut dungeon.plan);
        let is_corner =
            |&sector: &usize| Bounds::of(plan.outline(sector).iter().copied()).min == Point::new(0, 0);
        let top = plan.spaces[0].sectors.clone().find(is_corner).unwrap();
        plan.sectors[top].ground = Ground::Pit;
        plan.pits.push(Pit {
            uid: Uid::nth("pit", 0),
            top,
            bottom: dungeon.contents.spaces[room].centre.sector,
        });
        flaws_in_play(&dungeon)
    };
    assert_eq!(with_pit_into(1, DoorKind::Locked, Some(2)), []);
    assert_eq!(with_pit_into(3, DoorKind::Secret, None), [Flaw::PitStrands]);
    assert_eq!(with_pit_into(3, DoorKind::Locked, Some(2)), [Flaw::LockBypassed, Flaw::PitStrands]);
}
