//! What the layouts of rectangular rooms share: fitting them to the map, and labelling them.

use crate::base::params::{Conflict, Note};
use crate::base::tiles::{Cell, Side, TileMap, Tiles};
use crate::stages::sketch::{Dice, Label, Sketch, SpaceKind, Uid};

/// Fails unless `size` and `margin` more tiles fit in the map's `extent`.
pub(super) fn fits(
    (size_name, size): (&'static str, i32),
    (map_name, extent): (&'static str, i32),
    margin: i32,
) -> Result<(), Conflict> {
    let space = extent - margin;
    if size <= space {
        return Ok(());
    }
    let problem = format!("{size_name} is {size} tiles, but {map_name} = {extent} leaves space for {space}");
    Err(Conflict::new(problem).or_set(size_name, space).or_set(map_name, size + margin))
}

/// About how many of the rooms asked for find a place among `tiles`, with three tiles between them.
pub(super) fn that_fit(asked: f64, [width, height]: [f64; 2], tiles: u64) -> f64 {
    asked.min(0.8 * tiles as f64 / ((width + 3.0) * (height + 3.0))).max(1.0)
}

/// About how many tiles of corridor it takes to join rooms that are spread over `tiles`.
pub(super) fn corridors(rooms: f64, side: f64, tiles: u64) -> f64 {
    (rooms - 1.0) * ((tiles as f64 / rooms).sqrt() - side).max(3.0)
}

/// Says so if fewer rooms were placed than `param` asked for.
pub(super) fn shortfall(param: &'static str, asked: i32, map: &TileMap) -> Vec<Note> {
    let placed = map.rooms.len();
    let note = || Note {
        param,
        text: format!(
            "only {placed} of {asked} rooms found a place; try a larger map, smaller rooms or more attempts"
        ),
    };
    (placed < asked as usize).then(note).into_iter().collect()
}

/// A sketch without tags, whose entrance is at an end of the map. `uids` has that of each room.
pub(super) fn sketch(map: &TileMap, uids: &[Uid], cell: i32, dice: Dice) -> Sketch {
    let mut labels = Vec::from_iter(uids.iter().map(|&uid| Label::born(SpaceKind::Room, uid)));
    labels.push(Label::new(SpaceKind::Corridor));
    // By uid it is the first to be drawn there, and by number the westernmost.
    let is_at_end = |&room: &usize| {
        let rect = map.rooms[room].rect;
        rect.x.min(map.width() - rect.right()) * 4 < map.width()
    };
    let entrance =
        (0..uids.len()).filter(is_at_end).min_by_key(|&room| uids[room]).filter(|_| dice == Dice::ByUid);
    Sketch::from_tiles(&paint(map, |_, _| map.rooms.len()), &labels, entrance.unwrap_or(0), cell)
}

/// Labels each room with its index, and all other floor as `corridor` says.
pub(super) fn paint(map: &TileMap, corridor: impl Fn(i32, i32) -> usize) -> Tiles {
    let mut tiles = Tiles::new(map.width(), map.height());
    for (x, y) in tiles.places().filter(|&(x, y)| map.floor.get(x, y)) {
        tiles.set(x, y, Cell::Floor, corridor(x, y));
    }
    for (index, room) in map.rooms.iter().enumerate() {
        room.rect.places().for_each(|(x, y)| tiles.set(x, y, Cell::Floor, index));
        for [x, y] in Side::ALL.into_iter().flat_map(|side| room.doors(side)) {
            tiles.set(x, y, Cell::Door, corridor(x, y));
        }
    }
    tiles
}
