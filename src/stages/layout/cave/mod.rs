//! A cave grown by a cellular automaton.

mod areas;
mod automaton;
mod basins;
mod grottos;
mod spaces;
#[cfg(test)]
mod tests;
mod tunnels;

use self::grottos::Grotto;
use super::{Draw, Layout, Size, read};
use crate::base::params::{Conflict, Group, Note, parameters};
use crate::base::seed::Seed;
use crate::base::tiles::{Bits, Cell, TileMap};
use crate::stages::sketch::{Dice, Label, Natural, Sketch, SpaceKind, Uid};

pub(super) const LAYOUT: Layout = Layout {
    name: "cave",
    help: "A natural cave of chambers and necks",
    theme: "cavern",
    tiled: true,
    params: Cave::PARAMS,
    read: read::<Cave>,
};

parameters! {
    struct Cave in "cave" {
        /// Size of the map from west to east.
        width as "Map west to east": i32 = 80, Whole(5, 1000, "tiles");
        /// Size of the map from north to south.
        height as "Map north to south": i32 = 50, Whole(5, 1000, "tiles");
        /// Chance that a tile starts as rock. The cave is most open near 40, and breaks up towards both ends.
        fill as "Share of rock": i32 = 40, Whole(30, 55, "%");
        /// How many times the rock is smoothed.
        iterations as "Smoothing": i32 = 7, Whole(0, 20, "passes");
        /// How many of the first iterations also put rock into wide open spaces.
        big_area_cutoff as "Break up wide spaces": i32 = 4, Whole(0, 20, "passes");
        /// The least walk between the middles of two rooms. It divides the cave and moves no rock.
        room_spacing as "Chamber spacing": i32 = 12, Whole(6, 40, "tiles");
        /// Chance of a door where a neck one tile wide meets a room.
        door_chance as "Doors in necks": f64 = 0.5, Real(0.0, 1.0, "chance");
        /// How many small side chambers are dug, each behind a door that can be locked or hidden.
        grottos as "Grottos on each level": u32 = 2, Whole(0, 200, "grottos");
    }
}

type TilePlace = (i32, i32);

/// The radius of the chamber that a closed cave gets, in tiles.
const CHAMBER: i32 = 4;
/// The fewest tiles of a room that is fit for the entrance or the exit.
const LEAST_MAJOR: usize = 50;

impl Cave {
    /// The map, its grottos, and whether a chamber had to be opened in it.
    fn map(&self, seed: Seed) -> (TileMap, Vec<Grotto>, bool) {
        let mut floor = automaton::scatter(self.width, self.height, self.fill, seed.child("cave.fill"));
        automaton::smooth(&mut floor, self.iterations, self.big_area_cutoff);
        let closed = !floor.bounds().places().any(|(x, y)| basins::is_open(&floor, x, y));
        if closed {
            open_chamber(&mut floor);
        }
        let areas = areas::Areas::of(&floor);
        let mut floor = tunnels::join(&floor, &areas, seed.child("cave.tunnel"));
        let grottos = grottos::dig(&mut floor, self.grottos, &mut seed.child("cave.grotto").stream());
        (TileMap { floor, rooms: Vec::new(), areas: areas.list }, grottos, closed)
    }
}

fn open_chamber(floor: &mut Bits) {
    let middle = (floor.width() / 2, floor.height() / 2);
    let in_chamber = |&(x, y): &(i32, i32)| (x - middle.0).pow(2) + (y - middle.1).pow(2) < CHAMBER.pow(2);
    floor.bounds().grown(-1).places().filter(in_chamber).for_each(|(x, y)| floor.set(x, y, true));
}

impl Draw for Cave {
    fn check(&self) -> Result<(), Conflict> {
        Ok(())
    }

    fn size(&self, cell: f64) -> Size {
        let map = Size::of_map(&["cave.width", "cave.height"], [self.width, self.height], cell);
        let tiles = map.tiles as f64;
        // The share of floor, and the sides of wall for each tile, which smoothing soon lowers.
        let (open, ragged) = (0.7, 0.35 + 0.65 / f64::from(1 + self.iterations));
        Size {
            floor: tiles * open * cell * cell,
            walls: tiles * ragged * cell,
            rooms: tiles * open / f64::from(self.room_spacing.pow(2)),
            ..map
        }
    }

    fn sketch(&self, seed: Seed, cell: i32, dice: Dice) -> Sketch {
        let (map, grottos, closed) = self.map(seed);
        let (mut tiles, middles) = spaces::divide(&map.floor, self.room_spacing);
        let rooms = middles.len();
        for &Grotto { door: (x, y), .. } in &grottos {
            if tiles.label(x, y) == Some(rooms) && map.floor.is_neck(x, y) {
                tiles.set(x, y, Cell::Door, rooms);
            }
        }
        let is_grotto =
            |room| grottos.iter().any(|&Grotto { heart: (x, y), .. }| tiles.label(x, y) == Some(room));
        let mut sizes = vec![0; rooms + 1];
        tiles.places().filter_map(|(x, y)| tiles.label(x, y)).for_each(|label| sizes[label] += 1);
        let is_minor = |room: usize| sizes[room] < LEAST_MAJOR;
        let major = (0..rooms).find(|&room| dice == Dice::ByUid && !is_minor(room));
        let entrance = major.or_else(|| (0..rooms).find(|&room| !is_grotto(room))).unwrap_or(0);
        spaces::hang_doors(&mut tiles, &map.floor, rooms, self.door_chance, seed.child("cave.door"));
        let mut labels = Vec::from_iter((0..).zip(middles).map(|(room, (x, y))| Label {
            is_minor: is_minor(room),
            ..Label::born(SpaceKind::Room, Uid::at("chamber", x, y))
        }));
        labels.push(Label::new(SpaceKind::Corridor));
        let note = || Note {
            param: "cave.fill",
            text: "the cave closed up, so a chamber was opened; try less fill or a larger map".to_owned(),
        };
        let shortfall = Note::shortfall(
            "cave.grottos",
            grottos.len(),
            self.grottos,
            "little of the rock is thick enough",
        );
        Sketch {
            notes: closed.then(note).into_iter().chain(shortfall).collect(),
            natural: Some(Natural { seed: seed.child("cave.wall"), cell }),
            ..Sketch::from_tiles(&tiles, &labels, entrance, cell)
        }
    }

    fn tile_map(&self, seed: Seed, _dice: Dice) -> Option<TileMap> {
        Some(self.map(seed).0)
    }
}
