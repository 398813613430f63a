//! Rooms, with the space between them filled by maze.

mod passages;
#[cfg(test)]
mod tests;

use self::passages::Passages;
use super::lots::Lots;
use super::{Draw, Layout, Size, boxes, read};
use crate::base::params::{Conflict, Group, parameters};
use crate::base::seed::{Seed, Stream};
use crate::base::tiles::{Rect, Side, TileMap};
use crate::stages::sketch::{Dice, Sketch, Uid};

pub(super) const LAYOUT: Layout = Layout {
    name: "maze",
    help: "Rooms, with the space between them filled by maze",
    theme: "crypt",
    tiled: true,
    params: Maze::PARAMS,
    read: read::<Maze>,
};

/// The tiles between a room and the map's edge: a wall, a passage and the border.
const MARGIN: i32 = 3;
const SMALLEST_ROOM: i32 = 3;
/// The value of `trim_passes` that sets no limit.
const UNLIMITED: i32 = 1000;
/// The least and the most that one side of a room is multiplied by.
const STRETCH: [f64; 2] = [0.75, 1.25];

parameters! {
    struct Maze in "maze" {
        /// Size of the map from west to east. An even size leaves a spare line of rock.
        width as "Map west to east": i32 = 80, Whole(9, 1000, "tiles");
        /// Size of the map from north to south. An even size leaves a spare line of rock.
        height as "Map north to south": i32 = 50, Whole(9, 1000, "tiles");
        /// The fewest rooms to try to place.
        min_rooms as "Fewest rooms a level": i32 = 12, Whole(1, 20_000, "rooms");
        /// The most rooms to try to place.
        max_rooms as "Most rooms a level": i32 = 18, Whole(1, 20_000, "rooms");
        /// The smallest size drawn for a room, before it is stretched and its sides are made odd.
        room_min_size as "Smallest room side": i32 = 4, Whole(SMALLEST_ROOM as i64, 60, "tiles");
        /// The largest size drawn for a room, before it is stretched and its sides are made odd.
        room_max_size as "Largest room side": i32 = 9, Whole(SMALLEST_ROOM as i64, 60, "tiles");
        /// Stretches rooms from west to east, as far as the map has space.
        room_ratio_x as "Stretch west to east": f64 = 1.0, Real(0.25, 4.0, "× size");
        /// Stretches rooms from north to south, as far as the map has space.
        room_ratio_y as "Stretch north to south": f64 = 1.0, Real(0.25, 4.0, "× size");
        /// How many positions a room tries before it draws a new size.
        placement_attempts as "Places tried per room": i32 = 10, Whole(1, 50, "attempts");
        /// How many sizes a room tries before it is left out.
        creation_attempts as "Sizes tried per room": i32 = 10, Whole(1, 50, "attempts");
        /// How much each straight step adds to the chance of a turn. 0 turns only at a wall.
        turn_increase as "Twistiness": i32 = 10, Whole(0, 100, "%");
        /// The fewest sides of a room that have doors.
        min_sides as "Fewest walls with doors": i32 = 1, Whole(1, 4, "sides");
        /// The most sides of a room that have doors.
        max_sides as "Most walls with doors": i32 = 4, Whole(1, 4, "sides");
        /// Chance that a side of a room goes without doors.
        drop_side_chance as "Walls without doors": i32 = 50, Whole(0, 100, "%");
        /// Chance that a side's first door is its last.
        stop_doors_chance as "Just one door in a wall": i32 = 70, Whole(0, 100, "%");
        /// How much each further door on a side adds to the chance that it is the last.
        stop_doors_increase as "Fewer further doors": i32 = 10, Whole(0, 100, "%");
        /// How many times to take a tile off every dead end. 0 keeps the whole maze, and 1000 sets no limit.
        trim_passes as "Shorten dead ends": i32 = UNLIMITED, Whole(0, UNLIMITED as i64, "passes");
        /// Chance, at each pass, that a dead end is spared for good.
        keep_dead_end_chance as "Dead ends kept": i32 = 0, Whole(0, 100, "%");
    }
}

/// The greatest odd number that is not above `number`.
fn odd(number: i32) -> i32 {
    (number - 1) | 1
}

fn roll(percent: i32, random: &mut Stream) -> bool {
    random.between(0, 99) < percent
}

impl Maze {
    /// With the uid of each room.
    fn map(&self, seed: Seed) -> (TileMap, Vec<Uid>) {
        let (rooms, uids) = self.rooms(seed);
        let mut passages = Passages::around(self.width, self.height, &rooms);
        passages.crawl(self.turn_increase, &mut seed.child("maze.crawl").stream());
        let door_seed = seed.child("maze.door");
        for &room in &rooms {
            self.open_doors(&mut passages, room, &mut door_seed.at(room.x, room.y).stream());
        }
        let passes = if self.trim_passes == UNLIMITED { i32::MAX } else { self.trim_passes };
        let mut random = seed.child("maze.trim").stream();
        passages
            .trim(passes, || self.keep_dead_end_chance > 0 && roll(self.keep_dead_end_chance, &mut random));
        (TileMap::with_rooms(passages.floor(), &rooms), uids)
    }

    fn rooms(&self, seed: Seed) -> (Vec<Rect>, Vec<Uid>) {
        let within = Rect::new(0, 0, odd(self.width), odd(self.height)).grown(-MARGIN);
        let (mut lots, room_seed) = (Lots::new(within), seed.child("maze.room"));
        let count = seed.child("maze.count").stream().between(self.min_rooms, self.max_rooms);
        let fitted = |[width, height]: [i32; 2]| (width.min(within.width), height.min(within.height));
        let least = [self.room_ratio_x, self.room_ratio_y].map(|ratio| f64::from(self.room_min_size) * ratio);
        let (least, mut may_be_full) = (fitted(least.map(|side| whole_side(side * STRETCH[0]))), false);
        for index in 0..count as usize {
            let mut random = room_seed.nth(index).stream();
            let is_placed = (0..self.creation_attempts).any(|_| {
                let (width, height) = fitted(self.room_size(&mut random));
                lots.place(index, width, height, self.placement_attempts, &mut random)
            });
            if std::mem::replace(&mut may_be_full, is_placed)
                && !is_placed
                && !lots.has_place(least.0, least.1)
            {
                break;
            }
        }
        lots.into_rooms()
    }

    fn room_size(&self, random: &mut Stream) -> [i32; 2] {
        let size = f64::from(random.between(self.room_min_size, self.room_max_size));
        let mut sides = [self.room_ratio_x, self.room_ratio_y].map(|ratio| size * ratio);
        sides[random.below(2)] *= random.real(STRETCH[0], STRETCH[1]);
        sides.map(whole_side)
    }

    /// Every side faces the maze, and doors keep to the lattice, so that no two are side by side.
    fn open_doors(&self, passages: &mut Passages, room: Rect, random: &mut Stream) {
        let mut sides = Side::ALL;
        random.shuffle(&mut sides);
        let mut remaining = self.max_sides;
        for &side in &sides[..self.max_sides as usize] {
            if remaining > self.min_sides && roll(self.drop_side_chance, random) {
                remaining -= 1;
                continue;
            }
            let mut places: Vec<_> = room.wall(side).places().step_by(2).collect();
            let mut stop_chance = self.stop_doors_chance;
            while !places.is_empty() {
                let (x, y) = places.swap_remove(random.below(places.len()));
                passages.open(x, y);
                if roll(stop_chance, random) {
                    break;
                }
                stop_chance += self.stop_doors_increase;
            }
        }
    }
}

fn whole_side(tiles: f64) -> i32 {
    (tiles as i32 | 1).max(SMALLEST_ROOM)
}

impl Draw for Maze {
    fn check(&self) -> Result<(), Conflict> {
        let largest = ("maze.room_max_size", self.room_max_size);
        Conflict::ordered(("maze.min_rooms", self.min_rooms), ("maze.max_rooms", self.max_rooms))?;
        Conflict::ordered(("maze.min_sides", self.min_sides), ("maze.max_sides", self.max_sides))?;
        Conflict::ordered(("maze.room_min_size", self.room_min_size), largest)?;
        boxes::fits(largest, ("maze.width", self.width), 2 * MARGIN)?;
        boxes::fits(largest, ("maze.height", self.height), 2 * MARGIN)
    }

    fn size(&self, cell: f64) -> Size {
        let map = Size::of_map(&["maze.width", "maze.height"], [self.width, self.height], cell);
        let size = f64::from(self.room_min_size + self.room_max_size) / 2.0;
        let sides = [(self.room_ratio_x, self.width), (self.room_ratio_y, self.height)]
            .map(|(ratio, most)| (size * ratio).clamp(SMALLEST_ROOM.into(), most.into()));
        let rooms = boxes::that_fit(self.max_rooms.into(), sides, map.tiles);
        // Before it is trimmed, every other tile between the rooms is passage.
        let passages = (map.tiles as f64 - rooms * sides[0] * sides[1]).max(0.0) / 2.0;
        Size { counts: &["maze.min_rooms", "maze.max_rooms"], ..map }
            .with_rooms(rooms, sides.map(|side| side * cell))
            .with_corridors(passages * cell, cell)
    }

    fn sketch(&self, seed: Seed, cell: i32, dice: Dice) -> Sketch {
        let (map, uids) = self.map(seed);
        Sketch {
            notes: boxes::shortfall("maze.min_rooms", self.min_rooms, &map),
            ..boxes::sketch(&map, &uids, cell, dice)
        }
    }

    fn tile_map(&self, seed: Seed, _dice: Dice) -> Option<TileMap> {
        Some(self.map(seed).0)
    }
}
