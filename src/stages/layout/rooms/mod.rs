//! Rectangular rooms, joined by straight and L-shaped corridors.

mod neighbours;
mod corridors;
#[cfg(test)]
mod tests;

use super::lots::Lots;
use super::{Draw, Layout, Size, boxes, read};
use crate::base::params::{Conflict, Group, parameters};
use crate::base::seed::Seed;
use crate::base::tiles::{Bits, TileMap};
use crate::stages::sketch::{Dice, Sketch, Uid};

pub(super) const LAYOUT: Layout = Layout {
    name: "rooms",
    help: "Rectangular rooms, joined by L-shaped corridors",
    theme: "castle",
    tiled: true,
    params: Rooms::PARAMS,
    read: read::<Rooms>,
};

parameters! {
    struct Rooms in "rooms" {
        /// Size of the map from west to east.
        width as "Map west to east": i32 = 80, Whole(4, 1000, "tiles");
        /// Size of the map from north to south.
        height as "Map north to south": i32 = 50, Whole(4, 1000, "tiles");
        /// How many rooms to try to place. One that finds no place is left out.
        max_rooms as "Rooms on each level": i32 = 12, Whole(1, 20_000, "rooms");
        /// The shortest side of a room.
        room_min_size as "Smallest room side": i32 = 5, Whole(2, 60, "tiles");
        /// The longest side of a room.
        room_max_size as "Largest room side": i32 = 9, Whole(2, 60, "tiles");
        /// How many positions each room tries. More pack a crowded map tighter.
        attempts_per_room as "Places tried per room": i32 = 10, Whole(1, 200, "attempts");
        /// Chance of a corridor between two near rooms that are already joined by way of others.
        loops as "Loops": f64 = 0.35, Real(0.0, 1.0, "chance");
    }
}

impl Rooms {
    /// With the uid of each room.
    fn map(&self, seed: Seed, dice: Dice) -> (TileMap, Vec<Uid>) {
        let mut floor = Bits::new(self.width, self.height);
        let (mut lots, room_seed) = (Lots::new(floor.bounds().grown(-1)), seed.child("rooms.room"));
        let draw = |index| {
            let mut random = room_seed.nth(index).stream();
            ([(); 2].map(|()| random.between(self.room_min_size, self.room_max_size)), random, index)
        };
        let mut drawn: Vec<_> = (0..self.max_rooms as usize).map(draw).collect();
        // The largest go first, as the small can still find a place between them.
        drawn.sort_by_key(|([width, height], ..)| -width * height);
        // The least square that is known to have no place. Looking for one costs an attempt for every four tiles.
        let (mut too_large, mut wasted) = (i32::MAX, 0);
        for ([width, height], mut random, index) in drawn {
            let side = width.min(height);
            if side >= too_large || lots.place(index, width, height, self.attempts_per_room, &mut random) {
                continue;
            }
            wasted += self.attempts_per_room;
            if wasted > self.width * self.height / 4 {
                (too_large, wasted) = (if lots.has_place(side, side) { too_large } else { side }, 0);
            }
        }
        let (rooms, uids) = lots.into_rooms();
        rooms.iter().for_each(|&room| floor.fill(room));
        let keys = Vec::from_iter(uids.iter().enumerate().map(|(number, &uid)| dice.key(uid, number) as i32));
        corridors::dig(&mut floor, &rooms, &keys, self.loops, seed.child("rooms.corridor"));
        (TileMap::with_rooms(floor, &rooms), uids)
    }
}

impl Draw for Rooms {
    fn check(&self) -> Result<(), Conflict> {
        let largest = ("rooms.room_max_size", self.room_max_size);
        Conflict::ordered(("rooms.room_min_size", self.room_min_size), largest)?;
        boxes::fits(largest, ("rooms.width", self.width), 2)?;
        boxes::fits(largest, ("rooms.height", self.height), 2)
    }

    fn size(&self, cell: f64) -> Size {
        let map = Size::of_map(&["rooms.width", "rooms.height"], [self.width, self.height], cell);
        let side = f64::from(self.room_min_size + self.room_max_size) / 2.0;
        let rooms = boxes::that_fit(self.max_rooms.into(), [side; 2], map.tiles);
        Size { counts: &["rooms.max_rooms"], ..map }
            .with_rooms(rooms, [side * cell; 2])
            .with_corridors(boxes::corridors(rooms, side, map.tiles) * (1.0 + self.loops) * cell, cell)
    }

    fn sketch(&self, seed: Seed, cell: i32, dice: Dice) -> Sketch {
        let (map, uids) = self.map(seed, dice);
        Sketch {
            notes: boxes::shortfall("rooms.max_rooms", self.max_rooms, &map),
            ..boxes::sketch(&map, &uids, cell, dice)
        }
    }

    fn tile_map(&self, seed: Seed, dice: Dice) -> Option<TileMap> {
        Some(self.map(seed, dice).0)
    }
}
