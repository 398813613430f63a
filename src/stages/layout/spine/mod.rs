//! A safe trunk along the west side, with branches off it.

mod lattice;

use glam::DVec2;

use self::lattice::Lattice;
use super::hubs::{Hub, HubRoom, HubWalls, Network, SHORTEST_LINK};
use super::{Draw, Layout, Size, read};
use crate::base::geom::Point;
use crate::base::params::{Conflict, Group, Note, parameters};
use crate::base::seed::Seed;
use crate::stages::sketch::{Dice, Mark, MarkKind, ROCK, Sketch, Uid};

pub(super) const LAYOUT: Layout = Layout {
    name: "spine",
    help: "A safe trunk along one side, with branches off it",
    theme: "castle",
    tiled: false,
    params: Spine::PARAMS,
    read: read::<Spine>,
};

parameters! {
    struct Spine in "spine" {
        /// Points from west to east, the trunk included.
        columns as "Size west to east": i32 = 10, Whole(2, 400, "points");
        /// Points from north to south, which is the length of the trunk.
        rows as "Size north to south": i32 = 10, Whole(2, 400, "points");
        /// Distance between neighbouring points. It is raised where the corridors need more.
        spacing as "Grid spacing": f64 = 15.0, Real(6.0, 40.0, "m");
        /// How far a point may stray, as a share of the spacing. 0 keeps the grid square.
        jitter as "Irregularity": f64 = 0.25, Real(0.0, 0.35, "× spacing");
        /// Bends the whole grid smoothly. This is the steepest slope of the bend.
        warp as "Bend of the grid": f64 = 0.05, Real(0.0, 0.3, "m/m");
        /// Width of the corridors, from wall to wall.
        corridor_width as "Corridor width": f64 = 2.4, Real(1.4, 8.0, "m");
        /// The smallest radius drawn for a room. A room is always wider than its corridors.
        room_radius_min as "Smallest room radius": f64 = 3.5, Real(1.0, 15.0, "m");
        /// The largest radius drawn for a room. A room shrinks to keep clear of its neighbours.
        room_radius_max as "Largest room radius": f64 = 6.0, Real(1.0, 15.0, "m");
        /// Chance of each extra link that closes a loop. 0 gives a tree.
        loops as "Loops": f64 = 0.05, Real(0.0, 1.0, "chance");
        /// Chance that a dead end is a room.
        dead_end_rooms as "Rooms at dead ends": f64 = 0.7, Real(0.0, 1.0, "chance");
        /// How far along its link a door stands from the room's centre. It never stands in the room.
        door_position as "Door down the corridor": f64 = 0.3, Real(0.0, 0.5, "× link");
        /// Chance that a room has a few long walls instead of a round one.
        faceted_rooms as "Angular rooms": f64 = 0.5, Real(0.0, 1.0, "chance");
    }
}

/// The most that jitter and warp together may move a point against its neighbours, in spacings.
/// Past it, links could cross.
const MOST_DISORDER: f64 = 0.35;

/// Jitter, warp and spacing as they are used, after being fitted to each other.
struct Fitted {
    jitter: f64,
    warp: f64,
    spacing: f64,
}

impl Spine {
    fn fitted(&self) -> Fitted {
        let disorder = self.jitter + 0.71 * self.warp;
        let scale = (MOST_DISORDER / disorder).min(1.0);
        let (jitter, warp) = (self.jitter * scale, self.warp * scale);
        // Found by search: with less, some of 200,000 random recipes overlap.
        let least = (3.0 + 5.0 * (jitter + warp)) * (self.corridor_width + ROCK)
            + SHORTEST_LINK / (1.0 - 2.0 * disorder * scale);
        Fitted { jitter, warp, spacing: self.spacing.max(least) }
    }

    fn notes(&self, used: &Fitted) -> Vec<Note> {
        [
            ("spine.spacing", self.spacing, used.spacing, " m, to leave rock between the corridors"),
            ("spine.jitter", self.jitter, used.jitter, ", so that jitter and warp cross no links"),
            ("spine.warp", self.warp, used.warp, ", so that jitter and warp cross no links"),
        ]
        .into_iter()
        .filter(|(_, asked, used, _)| (asked - used).abs() > 5e-4)
        .map(|(param, _, used, why)| Note {
            param,
            text: format!("using {}{why}", (used * 1e3).round() / 1e3),
        })
        .collect()
    }

    fn hubs(&self, lattice: &Lattice, links: &[[usize; 2]], spacing: f64, seed: Seed) -> Vec<Hub> {
        let mut degrees = vec![0; lattice.points.len()];
        links.iter().flatten().for_each(|&point| degrees[point] += 1);
        let seed = seed.child("spine.room");
        let hub = |(index, (column, row)): (usize, (i32, i32))| {
            let mut random = seed.at(column, row).stream();
            let dead_end_room = random.chance(self.dead_end_rooms) && degrees[index] == 1;
            let radius = random.real(self.room_radius_min, self.room_radius_max);
            let faceted = random.chance(self.faceted_rooms);
            let facet = if faceted { [45.0, 60.0, 60.0, 90.0][random.below(4)] } else { 22.5 };
            let ends_trunk = column == 0 && (row == 0 || row == self.rows - 1);
            let is_room = degrees[index] > 2 || ends_trunk || dead_end_room;
            Hub {
                uid: Uid::at("point", column, row),
                at: lattice.points[index] * spacing,
                room: is_room.then_some(HubRoom { walls: HubWalls::Round { radius, facet }, name: None }),
                tag: Some(if column == 0 { "spine" } else { "branch" }),
            }
        };
        lattice.cells().enumerate().map(hub).collect()
    }

    fn marks(&self, lattice: &Lattice, network: &Network) -> Vec<Mark> {
        let home = |column, row| Point::near(DVec2::new(f64::from(column), f64::from(row)) * network.spacing);
        let place = |index: usize| Point::near(network.hubs[index].at);
        let mark = |kind, from, to| Mark { kind, from, to };
        let down = (0..self.columns).map(|c| mark(MarkKind::Grid, home(c, 0), home(c, self.rows - 1)));
        let across = (0..self.rows).map(|r| mark(MarkKind::Grid, home(0, r), home(self.columns - 1, r)));
        let points =
            lattice.cells().enumerate().map(|(i, (c, r))| mark(MarkKind::Point, home(c, r), place(i)));
        let links = network.links.iter().map(|&[a, b]| {
            let kind = if a.max(b) < network.stride { MarkKind::Spine } else { MarkKind::Link };
            mark(kind, place(a), place(b))
        });
        down.chain(across).chain(points).chain(links).collect()
    }
}

impl Draw for Spine {
    fn check(&self) -> Result<(), Conflict> {
        Conflict::ordered(
            ("spine.room_radius_min", self.room_radius_min),
            ("spine.room_radius_max", self.room_radius_max),
        )
    }

    fn size(&self, _cell: f64) -> Size {
        let (spacing, points) = (self.fitted().spacing, f64::from(self.columns * self.rows));
        let radius = self.room_radius_min.midpoint(self.room_radius_max).min(spacing * 0.4);
        // A square as large as the round room.
        let side = (radius * 1.8).max(self.corridor_width * 1.3);
        let rooms = points * (0.25 + 0.2 * self.dead_end_rooms + self.loops).min(1.0);
        let link = spacing - side * rooms / points;
        Size {
            axes: &["spine.columns", "spine.rows"],
            scales: &["spine.spacing", "spine.corridor_width"],
            points: points as u64,
            side: f64::from(self.columns.max(self.rows)) * spacing,
            ..Size::default()
        }
        .with_rooms(rooms, [side; 2])
        .with_corridors(points * (1.0 + self.loops) * link, self.corridor_width)
    }

    fn sketch(&self, seed: Seed, _cell: i32, _dice: Dice) -> Sketch {
        let used = self.fitted();
        let lattice = Lattice::scatter(self.columns, self.rows, used.jitter, used.warp, seed);
        let links = lattice.link(self.loops, seed);
        let network = Network {
            hubs: self.hubs(&lattice, &links, used.spacing, seed),
            stride: self.rows as usize,
            links,
            spacing: used.spacing,
            corridor_width: self.corridor_width,
            door_position: self.door_position,
        };
        let middle = Some(Point::near(
            DVec2::new((self.columns - 1).into(), (self.rows - 1).into()) * used.spacing / 2.0,
        ));
        Sketch { middle, marks: self.marks(&lattice, &network), notes: self.notes(&used), ..network.sketch() }
    }
}
