//! Makes rooms of a cave's wide parts and corridors of its necks, and hangs doors in the narrowest.

use super::TilePlace;
use super::basins::{Basins, block};
use crate::base::seed::Seed;
use crate::base::tiles::{Bits, Cell, Rect, STEPS, Tiles};

/// The fewest tiles in a room.
const SMALLEST_ROOM: usize = 14;
/// The fewest tiles in a room that only a neck one tile wide leads to.
const SMALLEST_CELL: usize = 9;
/// The most tiles in a nook, which belongs to the only room that it opens on.
const LARGEST_NOOK: usize = 12;

fn beside((x, y): TilePlace) -> [TilePlace; 4] {
    STEPS.map(|(dx, dy)| (x + dx, y + dy))
}

/// The tiles that `start` is connected to through those that `belongs` takes, which are marked as seen.
fn region(start: TilePlace, seen: &mut Bits, belongs: impl Fn(i32, i32) -> bool) -> Vec<TilePlace> {
    let (mut region, mut next) = (vec![start], 0);
    seen.set(start.0, start.1, true);
    while let Some(&place) = region.get(next) {
        next += 1;
        for (x, y) in beside(place) {
            if !seen.get(x, y) && belongs(x, y) {
                seen.set(x, y, true);
                region.push((x, y));
            }
        }
    }
    region
}

/// Labels the rooms from west to east, and gives the roomiest tile of each. Their number is the label of all corridors.
/// The floor must have a 3 × 3 block, and then there is at least one room.
pub(super) fn divide(floor: &Bits, spacing: i32) -> (Tiles, Vec<TilePlace>) {
    let basins = Basins::of(floor, spacing);
    let mut seen = Bits::new(floor.width(), floor.height());
    let mut rooms = Vec::new();
    for (basin, &heart) in basins.hearts.iter().enumerate() {
        // What borders on another basin is left for the corridor between them.
        let room = region(heart, &mut seen, |x, y| {
            basins.tiles.label(x, y).is_some()
                && block(x, y).all(|(x, y)| basins.tiles.label(x, y).is_none_or(|other| other == basin))
        });
        if basin == 0 || room.len() >= SMALLEST_ROOM || room.len() >= SMALLEST_CELL && is_cell(floor, heart) {
            rooms.push(room);
        }
    }
    rooms.sort_unstable_by_key(|room| room[0]);
    let (mut tiles, corridor) = (Tiles::new(floor.width(), floor.height()), rooms.len());
    for (x, y) in tiles.places().filter(|&(x, y)| floor.get(x, y)) {
        tiles.set(x, y, Cell::Floor, corridor);
    }
    for (label, room) in rooms.iter().enumerate() {
        room.iter().for_each(|&(x, y)| tiles.set(x, y, Cell::Floor, label));
    }
    // First a room takes the funnels that lead to its necks, so that doors can stand right at it.
    absorb_nooks(&mut tiles, corridor, |x, y| !floor.is_neck(x, y));
    absorb_nooks(&mut tiles, corridor, |_, _| true);
    let hearts: Vec<TilePlace> = rooms.iter().map(|room| room[0]).collect();
    part_corners(&mut tiles, &hearts);
    // A heart depends on the hearts around it, and this only on the room.
    let mut roomiest = vec![(0, (0, 0)); corridor];
    for ((x, y), &clearance) in tiles.places().zip(&basins.clearances) {
        if let Some(best) = tiles.label(x, y).and_then(|room| roomiest.get_mut(room)) {
            *best = (clearance, (x, y)).max(*best);
        }
    }
    (tiles, roomiest.into_iter().map(|(_, tile)| tile).collect())
}

/// Where two tiles of rooms meet only at a corner beside a corridor, gives one to the corridor, along
/// with any floor that this cuts off from its room's heart. Their higher ceilings would meet in a line.
fn part_corners(tiles: &mut Tiles, hearts: &[TilePlace]) {
    let corridor = hearts.len();
    let room_at = |tiles: &Tiles, (x, y): TilePlace| tiles.label(x, y).filter(|&label| label != corridor);
    let mut waiting: Vec<TilePlace> = tiles.places().collect();
    while let Some((x, y)) = waiting.pop() {
        let pinches = |(dx, dy): TilePlace| {
            let between = [(x + dx, y), (x, y + dy)];
            between.iter().all(|&place| room_at(tiles, place).is_none())
                && between.iter().any(|&(x, y)| tiles.label(x, y).is_some())
                && room_at(tiles, (x + dx, y + dy)).is_some()
        };
        if room_at(tiles, (x, y)).is_some_and(|room| hearts[room] != (x, y))
            && [(-1, -1), (1, -1), (1, 1), (-1, 1)].into_iter().any(pinches)
        {
            tiles.set(x, y, Cell::Floor, corridor);
            waiting.extend(beside((x, y)));
        }
    }
    let mut kept = Bits::new(tiles.width(), tiles.height());
    for (room, &heart) in hearts.iter().enumerate() {
        region(heart, &mut kept, |x, y| tiles.label(x, y) == Some(room));
    }
    for (x, y) in tiles.places() {
        if room_at(tiles, (x, y)).is_some() && !kept.get(x, y) {
            tiles.set(x, y, Cell::Floor, corridor);
        }
    }
}

/// Whether necks one tile wide shut a tile off from all but the floor close by.
fn is_cell(floor: &Bits, (x, y): TilePlace) -> bool {
    let close = Rect::new(x, y, 1, 1).grown(4);
    let mut seen = Bits::new(close.width, close.height);
    let bounds = seen.bounds();
    let belongs = |x, y| {
        let at = (close.x + x, close.y + y);
        bounds.contains(x, y) && floor.get(at.0, at.1) && !floor.is_neck(at.0, at.1)
    };
    region((x - close.x, y - close.y), &mut seen, belongs)
        .iter()
        .all(|&(x, y)| bounds.grown(-1).contains(x, y))
}

/// Gives each small stretch of the corridor tiles that `counts` takes to its room, if it has just one.
fn absorb_nooks(tiles: &mut Tiles, corridor: usize, counts: impl Fn(i32, i32) -> bool) {
    let mut seen = Bits::new(tiles.width(), tiles.height());
    for (x, y) in tiles.places() {
        let belongs = |x, y| tiles.label(x, y) == Some(corridor) && counts(x, y);
        if seen.get(x, y) || !belongs(x, y) {
            continue;
        }
        let nook = region((x, y), &mut seen, belongs);
        let around = nook.iter().flat_map(|&place| beside(place)).filter_map(|(x, y)| tiles.label(x, y));
        let mut rooms = around.filter(|&label| label != corridor);
        if nook.len() <= LARGEST_NOOK
            && let Some(room) = rooms.next()
            && rooms.all(|other| other == room)
        {
            nook.iter().for_each(|&(x, y)| tiles.set(x, y, Cell::Floor, room));
        }
    }
}

/// Rolls for a door wherever a corridor one tile wide meets a room, unless one is right beside it.
pub(super) fn hang_doors(tiles: &mut Tiles, floor: &Bits, corridor: usize, chance: f64, seed: Seed) {
    for (x, y) in tiles.places() {
        if tiles.label(x, y) != Some(corridor) || !floor.is_neck(x, y) {
            continue;
        }
        let around = beside((x, y));
        let meets_room =
            around.iter().any(|&(x, y)| tiles.label(x, y).is_some_and(|label| label != corridor));
        let alone = around.iter().all(|&(x, y)| tiles.cell(x, y) != Cell::Door);
        if meets_room && alone && seed.at(x, y).unit() < chance {
            tiles.set(x, y, Cell::Door, corridor);
        }
    }
}
