//! Rooms in rows, as in a text adventure, with exits named by the compass.

mod hall;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::f64::consts::SQRT_2;

use glam::IVec2;

use super::hubs::{Hub, HubRoom, HubWalls, Network};
use super::{Draw, Layout, Size, read};
use crate::base::geom::{Point, metres, mm};
use crate::base::params::{Conflict, Group, Note, parameters};
use crate::base::seed::Seed;
use crate::stages::sketch::{Dice, Mark, MarkKind, ROCK, Sketch, Uid};

pub(super) const LAYOUT: Layout = Layout {
    name: "rows",
    help: "Halls in rows, with straight and diagonal passages named by the compass",
    theme: "castle",
    tiled: false,
    params: Rows::PARAMS,
    read: read::<Rows>,
};

/// In metres.
const USUAL_SIZE: f64 = 12.0;

parameters! {
    struct Rows in "rows" {
        /// How many rooms there are. The last row may be short.
        rooms as "Rooms on each level": u32 = 20, Whole(1, 4000, "rooms");
        /// Rooms in a row, from west to east.
        per_row as "Rooms in a row": u32 = 5, Whole(1, 200, "rooms");
        /// Links drawn between each row and the next. A repeated link counts once.
        connections as "Links between rows": u32 = 2, Whole(1, 50, "links");
        /// Chance that a link between rows runs south-west, and the same that it runs south-east.
        diagonal_chance as "Diagonal links": u32 = 20, Whole(0, 50, "%");
        /// Width of the largest rooms. It is raised where eight corridors would not fit around one.
        room_size as "Largest room width": f64 = USUAL_SIZE, Real(5.0, 30.0, "m");
        /// How much narrower than that a room may be.
        size_variation as "Variety of room size": f64 = 0.35, Real(0.0, 0.6, "× room size");
        /// Distance between the centres of neighbouring rooms. It is raised where they need more.
        spacing as "Room spacing": f64 = 16.0, Real(8.0, 40.0, "m");
        /// Width of the corridors, from wall to wall.
        corridor_width as "Corridor width": f64 = 2.2, Real(1.4, 6.0, "m");
        /// A name for each room. They are dealt out in shuffled order.
        names as "Room names": Vec<String> = Vec::new(), List;
    }
}

/// Up to the next tenth of a metre.
fn rounded_up(metres: f64) -> f64 {
    (metres * 10.0 - 1e-6).ceil() / 10.0
}

/// Which of the names each hall gets. By uid, one more hall takes the name of at most one other.
fn deal(halls: usize, seed: Seed, dice: Dice) -> Vec<usize> {
    let (mut order, mut random) = (Vec::from_iter(0..halls), seed.stream());
    match dice {
        Dice::ByUid => (1..halls).for_each(|last| order.swap(last, random.below(last + 1))),
        Dice::ByNumber => random.shuffle(&mut order),
    }
    order
}

impl Rows {
    /// A room's column and row.
    fn cell(&self, room: usize) -> IVec2 {
        IVec2::new(room as i32 % self.per_row as i32, room as i32 / self.per_row as i32)
    }

    /// Room size and spacing as they are used.
    fn fitted(&self) -> [f64; 2] {
        let size = self.room_size.max(rounded_up(hall::least_size(self.corridor_width)));
        // A diagonal corridor passes the corners of two other rooms.
        let gap = SQRT_2 * (self.corridor_width / 2.0 + ROCK);
        [size, self.spacing.max(rounded_up(size + gap))]
    }

    fn links(&self, seed: Seed) -> Vec<[usize; 2]> {
        let (rooms, per_row) = (self.rooms as usize, self.per_row as usize);
        let mut links: BTreeSet<[usize; 2]> =
            (1..rooms).filter(|room| room % per_row > 0).map(|room| [room - 1, room]).collect();
        for first in (per_row..rooms).step_by(per_row) {
            let (mut random, columns) = (seed.nth(first / per_row).stream(), per_row.min(rooms - first));
            for _ in 0..self.connections {
                let (column, roll) = (random.below(columns), random.below(100) as u32);
                let aimed = match roll.checked_div(self.diagonal_chance) {
                    Some(0) => column.checked_sub(1),
                    Some(1) => Some(column + 1).filter(|&east| east < columns),
                    _ => None,
                };
                let link = |from: usize, to: usize| [first - per_row + from, first + to];
                let to = aimed.filter(|&to| !links.contains(&link(to, column))).unwrap_or(column);
                links.insert(link(column, to));
            }
        }
        links.into_iter().collect()
    }

    /// The names that are not blank.
    fn given_names(&self) -> Vec<&str> {
        self.names.iter().map(|name| name.trim()).filter(|name| !name.is_empty()).collect()
    }

    fn hubs(&self, links: &[[usize; 2]], [size, spacing]: [f64; 2], seed: Seed, dice: Dice) -> Vec<Hub> {
        let mut ways = vec![Vec::new(); self.rooms as usize];
        for [from, to] in links.iter().flat_map(|&[a, b]| [[a, b], [b, a]]) {
            ways[from].push(self.cell(to) - self.cell(from));
        }
        let order = deal(ways.len(), seed.child("rows.order"), dice);
        let (names, seed) = (self.given_names(), seed.child("rows.room"));
        let hub = |(place, room): (usize, usize)| {
            let sizes = [size * (1.0 - self.size_variation), size];
            let uid = Uid::nth("hall", place);
            let corners = hall::corners(
                sizes,
                self.corridor_width,
                &ways[place],
                &mut dice.seed(seed, uid, room).stream(),
            );
            Hub {
                uid,
                at: self.cell(place).as_dvec2() * metres(mm(spacing)),
                room: Some(HubRoom {
                    walls: HubWalls::Given(corners),
                    name: names.get(room).map(ToString::to_string),
                }),
                tag: None,
            }
        };
        order.into_iter().enumerate().map(hub).collect()
    }

    fn notes(&self, [size, spacing]: [f64; 2]) -> Vec<Note> {
        let (names, rooms) = (self.given_names(), self.rooms as usize);
        let note = |param, text| Note { param, text };
        let count = format!("{} given, but rows.rooms is {rooms}", names.len());
        [
            (size > self.room_size).then(|| {
                note("rows.room_size", format!("using {size} m, to fit the corridors around a room"))
            }),
            (spacing > self.spacing)
                .then(|| note("rows.spacing", format!("using {spacing} m, to leave rock between the rooms"))),
            (1..rooms)
                .contains(&names.len())
                .then(|| note("rows.names", format!("{count}; the other rooms get names of their own"))),
            names
                .get(rooms)
                .map(|spare| note("rows.names", format!("{count}; those from {spare:?} on are not used"))),
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}

impl Draw for Rows {
    fn check(&self) -> Result<(), Conflict> {
        Ok(())
    }

    fn size(&self, _cell: f64) -> Size {
        let ([size, spacing], rows) = (self.fitted(), self.rooms.div_ceil(self.per_row));
        let side = size * (1.0 - self.size_variation / 2.0);
        let links = self.rooms + (rows - 1) * self.connections.min(self.per_row * 2);
        Size {
            axes: &["rows.rooms"],
            scales: &["rows.per_row", "rows.spacing"],
            points: self.rooms.into(),
            side: f64::from(rows.max(self.per_row.min(self.rooms))) * spacing,
            ..Size::default()
        }
        .with_rooms(self.rooms.into(), [side; 2])
        .with_corridors(f64::from(links) * (spacing * 1.1 - side), self.corridor_width)
    }

    fn sketch(&self, seed: Seed, _cell: i32, dice: Dice) -> Sketch {
        let (used, links) = (self.fitted(), self.links(seed.child("rows.links")));
        let network = Network {
            hubs: self.hubs(&links, used, seed, dice),
            stride: self.per_row as usize,
            links,
            spacing: used[1],
            corridor_width: self.corridor_width,
            door_position: 0.0,
        };
        let mark = |link: &[usize; 2]| {
            let [from, to] = link.map(|hub| Point::near(network.hubs[hub].at));
            Mark { kind: MarkKind::Link, from, to }
        };
        let last = IVec2::new(self.per_row.min(self.rooms) as i32 - 1, self.cell(self.rooms as usize - 1).y);
        Sketch {
            middle: Some(Point::near(last.as_dvec2() * used[1] / 2.0)),
            scale: Some(used[0] / USUAL_SIZE),
            marks: network.links.iter().map(mark).collect(),
            notes: self.notes(used),
            ..network.sketch()
        }
    }
}
