//! All levels as convex sectors that know their neighbours. Whatever is connected to whatever is
//! read from these edges, never from what a layout meant to draw.

mod build;
mod crossing;
mod edges;
mod openings;
mod rings;
mod bays;

use std::ops::Range;
use std::sync::OnceLock;

use glam::DVec2;

pub(crate) use self::bays::Bayed;
#[cfg(any(test, feature = "viewer"))]
pub(crate) use self::crossing::Crossing;
pub(crate) use self::openings::Opening;
use crate::base::geom::{self, Bounds, Buckets, Point};
use crate::base::params::Note;
use crate::base::tiles::Tiles;
use crate::stages::sketch::{DoorKind, Ground, Label, Lapse, Leaning, Mark, SpaceKind, Topic, Uid};
use crate::theme::props::COLUMN_RADIUS;

#[derive(Clone, Debug, Default)]
pub(crate) struct Plan {
    pub levels: Vec<Storey>,
    pub spaces: Vec<Space>,
    pub sectors: Vec<Sector>,
    /// The edges of all sectors, sector after sector.
    pub edges: Vec<Edge>,
    /// Where each edge starts.
    pub points: Vec<Point>,
    /// In the order of their sectors.
    pub doorways: Vec<Doorway>,
    pub pits: Vec<Pit>,
    /// In the order of their sectors.
    pub drawn: Vec<DrawnMarker>,
    /// The wall that has the outer gate.
    pub gate: Option<usize>,
    /// The space in which the player arrives.
    pub entrance: usize,
    /// The very spot in it, and one to look towards, if the layout has chosen them.
    pub arrival: Option<[Point; 2]>,
    pub notes: Vec<Note>,
    pub lapses: Vec<Lapse>,
    buckets: OnceLock<Buckets>,
    doorway_buckets: Buckets,
}

#[derive(Clone, Debug)]
pub(crate) struct Storey {
    /// The height of its floor, in millimetres.
    pub elevation: i32,
    /// The lowest and the highest of its floors, stairs and pits aside.
    pub floors: [i32; 2],
    /// As in a [`Sketch`](crate::stages::sketch::Sketch).
    pub relief: f64,
    pub spaces: Range<usize>,
    pub bounds: Bounds,
    /// How many times as wide as usual its rooms are drawn.
    pub scale: f64,
    /// Both as in a [`Sketch`](crate::stages::sketch::Sketch).
    pub is_as_drawn: bool,
    pub building: Option<String>,
    /// The tiles that it was drawn on, if any. Their labels count from its first space.
    pub tiles: Option<Tiles>,
    /// Where the corner of its first tile lies.
    pub origin: Point,
    #[cfg_attr(not(feature = "viewer"), expect(dead_code))]
    pub marks: Vec<Mark>,
}

/// A room, a corridor or a stair, as users see it.
#[derive(Clone, Debug)]
pub(crate) struct Space {
    pub uid: Uid,
    pub label: Label,
    pub level: usize,
    /// Its place among the spaces of its kind in the whole dungeon, from 1.
    pub number: usize,
    pub sectors: Range<usize>,
    /// The edges on its border, in order: the outline, then any holes.
    pub rings: Vec<Vec<usize>>,
}

/// A convex piece of floor at one height.
#[derive(Clone, Debug)]
pub(crate) struct Sector {
    pub space: usize,
    pub ground: Ground,
    /// Whether water stands on it in any theme.
    pub is_wet: bool,
    /// Whether it has a rail wherever it ends in a ledge.
    pub is_railed: bool,
    /// In millimetres.
    pub floor: i32,
    pub edges: Range<usize>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    sector: u32,
    twin: Option<u32>,
}

#[derive(Clone, Debug)]
pub(crate) struct Doorway {
    pub uid: Uid,
    pub sector: usize,
    /// The kind that the layout or an edit asked for, if any, and whether it was an edit.
    pub kind: Option<DoorKind>,
    pub is_chosen: bool,
    pub leaning: Option<Leaning>,
    /// Where the door meets the two walls, in metres.
    pub span: [DVec2; 2],
    /// The spaces on its two sides. A stub of corridor in front of a room counts as that room.
    pub between: [usize; 2],
    /// What a map's author wrote about the door.
    pub note: Option<String>,
}

/// A trap, a monster or a treasure that a map or a room shape has put in its place.
#[derive(Clone, Debug)]
pub(crate) struct DrawnMarker {
    pub topic: Topic,
    pub sector: usize,
    pub at: DVec2,
    pub text: String,
}

/// The two sectors that a pit joins. One can only go down.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pit {
    pub uid: Uid,
    pub top: usize,
    pub bottom: usize,
}

impl Space {
    pub fn is_room(&self) -> bool {
        self.label.kind == SpaceKind::Room
    }

    pub fn has_tag(&self, tag: &str) -> bool {
        self.label.tags.contains(&tag)
    }

    /// Such as `room_012`.
    pub fn id(&self) -> String {
        let kind = match self.label.kind {
            SpaceKind::Room => "room",
            SpaceKind::Corridor => "corridor",
            SpaceKind::Stair => "stair",
        };
        format!("{kind}_{:03}", self.number)
    }
}

/// Such as `door_012`.
pub(crate) fn door_id(doorway: usize) -> String {
    format!("door_{:03}", doorway + 1)
}

/// Such as `pit_012`.
pub(crate) fn pit_id(pit: usize) -> String {
    format!("pit_{:03}", pit + 1)
}

impl Plan {
    #[inline]
    pub fn outline(&self, sector: usize) -> &[Point] {
        &self.points[self.sectors[sector].edges.clone()]
    }

    /// The box around a space.
    pub fn bounds_of(&self, space: usize) -> Bounds {
        Bounds::of(self.spaces[space].rings.iter().flatten().map(|&edge| self.points[edge]))
    }

    /// A space's outline and then its holes, without corners on a straight line.
    pub fn rings(&self, space: usize) -> Vec<Vec<Point>> {
        self.spaces[space].rings.iter().map(|ring| self.bends(ring)).collect()
    }

    /// The corners of a ring of edges, without those on a straight line.
    pub fn bends(&self, ring: &[usize]) -> Vec<Point> {
        let points: Vec<Point> = ring.iter().map(|&edge| self.points[edge]).collect();
        geom::corners(&points)
            .filter(|&[a, b, c]| geom::turn(a, b, c) != 0)
            .map(|[_, corner, _]| corner)
            .collect()
    }

    /// The height at which one stands on a sector, or for a pit, beside it.
    pub fn ground_level(&self, sector: usize) -> i32 {
        self.sectors[sector].floor
            + if self.sectors[sector].ground == Ground::Pit { build::PIT_RIM } else { 0 }
    }

    /// The height of a room's floor at its openings.
    pub fn threshold(&self, space: usize) -> i32 {
        self.levels[self.spaces[space].level].elevation + self.spaces[space].label.floor
    }

    /// A roomy spot on a space's open floor: its sector, its place, and how far it is at least
    /// from any wall.
    pub fn centre(&self, space: usize) -> (usize, DVec2, f64) {
        if let Some(at) =
            self.spaces[space].label.hand().centre.map(|at| (self.bounds_of(space).min + at).metres())
            && let Some(sector) = self.open_floor(space, at, 0.3)
        {
            return (sector, at, 0.3);
        }
        if let Some(axis) = self.spaces[space].label.axis
            && let Some(sector) = self.open_floor(space, axis.middle.metres(), 0.6)
        {
            return (sector, axis.middle.metres(), 0.6);
        }
        let spots = self.spaces[space].sectors.clone().map(|sector| {
            let (middle, ground) = (geom::centroid(self.outline(sector)), self.sectors[sector].ground);
            (
                sector,
                middle,
                match ground {
                    // Any dry spot is better than one in a sunken pool.
                    Ground::Floor
                        if self.sectors[sector].is_wet
                            && self.sectors[sector].floor < self.threshold(space) =>
                    {
                        0.01
                    }
                    Ground::Floor => geom::depth_in(self.outline(sector), middle),
                    _ => 0.0,
                },
            )
        });
        spots.max_by(|a, b| a.2.total_cmp(&b.2)).unwrap_or_default()
    }

    /// The sector of a space's plain floor that holds `at`, if nothing else is within `margin` metres.
    pub fn open_floor(&self, space: usize, at: DVec2, margin: f64) -> Option<usize> {
        let (mut sectors, point) = (self.spaces[space].sectors.clone(), Point::near(at));
        let is_plain = |sector: usize| {
            (self.sectors[sector].space, self.sectors[sector].ground) == (space, Ground::Floor)
        };
        let mut edges = sectors
            .clone()
            .filter(|&sector| is_plain(sector))
            .flat_map(|sector| self.sectors[sector].edges.clone());
        let is_far =
            |edge: usize| geom::nearest_on(self.ends(edge).map(Point::metres), at).distance(at) >= margin;
        let sector =
            sectors.find(|&sector| is_plain(sector) && geom::encloses(self.outline(sector), point))?;
        let is_level = |edge: usize| self.across(edge).is_some_and(is_plain) && self.rise(edge) == 0;
        edges.all(|edge| is_level(edge) || is_far(edge)).then_some(sector)
    }

    /// Whether a space is on a map that is built just as it was drawn.
    pub fn is_as_drawn(&self, space: usize) -> bool {
        self.levels[self.spaces[space].level].is_as_drawn
    }

    /// The radius of the column on a sector of [`Ground::Pillar`], in metres.
    pub fn column_radius(&self, sector: usize) -> f64 {
        let outline = self.outline(sector);
        // Whole centimetres, so that columns share their meshes.
        ((geom::depth_in(outline, geom::centroid(outline)) * 100.0).round() / 100.0).min(COLUMN_RADIUS)
    }

    /// The stairs, as spaces. One between two levels belongs to the level at its top.
    pub fn stairs(&self) -> impl Iterator<Item = usize> {
        (0..self.spaces.len()).filter(|&space| self.spaces[space].label.kind == SpaceKind::Stair)
    }

    /// The edges at the top and at the foot of a stair.
    pub fn stair_ends(&self, stair: usize) -> [usize; 2] {
        let treads = &self.spaces[stair].sectors;
        [self.sectors[treads.start].edges.start, self.sectors[treads.end - 1].edges.start + 2]
    }

    pub fn rooms(&self) -> impl Iterator<Item = usize> {
        (0..self.spaces.len()).filter(|&space| self.spaces[space].is_room())
    }

    pub fn sectors_on(&self, level: &Storey) -> impl Iterator<Item = usize> {
        self.spaces[level.spaces.clone()].iter().flat_map(|space| space.sectors.clone())
    }

    pub fn level_of(&self, sector: usize) -> usize {
        self.spaces[self.sectors[sector].space].level
    }

    /// The doorway that a sector is, if it is one.
    pub fn doorway_at(&self, sector: usize) -> Option<usize> {
        self.doorways.binary_search_by_key(&sector, |doorway| doorway.sector).ok()
    }

    /// The doorways of all levels whose boxes meet `bounds`.
    pub fn doorways_near(&self, bounds: Bounds) -> impl Iterator<Item = &Doorway> {
        self.doorway_buckets.meeting(bounds).map(|doorway| &self.doorways[doorway])
    }

    /// The sectors of all levels whose boxes meet `bounds`.
    pub fn sectors_near(&self, bounds: Bounds) -> impl Iterator<Item = usize> {
        let boxes = || {
            (0..self.sectors.len()).map(|sector| Bounds::of(self.outline(sector).iter().copied())).collect()
        };
        self.buckets.get_or_init(boxes).meeting(bounds)
    }

    /// The sectors of all levels that hold `point`, on their border too.
    pub fn sectors_at(&self, point: Point) -> impl Iterator<Item = usize> {
        self.sectors_near(Bounds::of([point]))
            .filter(move |&sector| geom::encloses(self.outline(sector), point))
    }
}
