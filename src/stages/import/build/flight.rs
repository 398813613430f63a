//! A straight flight of stairs, one tile wide: where one fits, and its treads.

use glam::IVec2;

use crate::base::geom::Point;
use crate::base::tiles::Rect;
use crate::stages::import::plot::{Plot, Sign, places};
use crate::stages::sketch::{GOING, RISE};
use crate::stages::sketch::{Ground, Patch, Uid};

/// The height of each step that leads out of the map, in millimetres, and the most of them.
const OUTER_RISE: i32 = 180;
const MOST_OUTER_TREADS: i32 = 14;
/// The wall of a flight that has floor beside it, which is half as thick if it would leave less
/// than that width, in millimetres.
const WALL: i32 = 400;
const WALLED_WIDTH: i32 = 1200;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Leads {
    ToNextLevel,
    UpAndOut,
    DownAndOut,
    /// To a level that the map does not draw.
    UpToOther,
    DownToOther,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Flight {
    /// The upper one, if it joins two.
    pub level: usize,
    pub leads: Leads,
    /// The first tile of the sign that it was drawn with.
    pub mark: IVec2,
    /// Its highest tile, and the way down from it.
    pub top: IVec2,
    pub way: IVec2,
    pub length: i32,
}

fn steps(drop: i32) -> i32 {
    (drop + RISE - 1) / RISE
}

/// How long a flight has to be.
pub(super) fn tiles_to_climb(drop: i32, cell: i32) -> i32 {
    ((steps(drop) - 1) * GOING + cell - 1) / cell
}

impl Flight {
    pub fn uid(&self) -> Uid {
        let is_up = matches!(self.leads, Leads::UpAndOut | Leads::UpToOther);
        Uid::at(if is_up { "up" } else { "down" }, self.mark.x, self.mark.y)
    }

    pub fn rect(&self) -> Rect {
        Rect::spanning(self.top.into(), (self.top + self.way * (self.length - 1)).into())
    }

    /// The tile before each end that is open, with its level and the way from it onto the flight.
    pub fn landings(&self) -> impl Iterator<Item = (usize, IVec2, IVec2)> + use<> {
        let top = (self.level, self.top - self.way, self.way);
        let foot = |level| (level, self.top + self.way * self.length, -self.way);
        match self.leads {
            Leads::ToNextLevel => [Some(top), Some(foot(self.level + 1))],
            Leads::UpAndOut | Leads::UpToOther => [None, Some(foot(self.level))],
            Leads::DownAndOut | Leads::DownToOther => [Some(top), None],
        }
        .into_iter()
        .flatten()
    }

    /// The tiles along one of its sides, which is 1 or -1.
    pub fn beside(&self, side: i32) -> impl Iterator<Item = IVec2> {
        places(self.rect()).map(move |at| at + self.way.perp() * side)
    }

    /// Whether it can be built with walls along it, and cut nothing off.
    pub fn fits(&self, plots: &[Plot]) -> bool {
        self.landings().all(|(level, landing, onto)| {
            let (plot, rect) = (&plots[level], self.rect());
            let is_bare = |at: IVec2| plot.sign(at) == Sign::Rock || plot.is_plain(at);
            let sides = [onto.perp(), -onto.perp()];
            let can_land = match plot.sign(landing) {
                Sign::Door(_) => sides.iter().all(|&side| plot.sign(landing + side) == Sign::Rock),
                sign => sign == Sign::Floor,
            };
            // Otherwise the corner of the landing would be bevelled.
            let is_square = |side: IVec2| {
                let is_alike = |at: IVec2| plot.is_plain(at) && plot.tile(at).area == plot.tile(landing).area;
                !plot.is_open(landing + onto + side)
                    || is_alike(landing + onto + side) && is_alike(landing + side)
            };
            can_land
                && sides.into_iter().all(is_square)
                && places(rect).chain(self.beside(1)).chain(self.beside(-1)).all(is_bare)
                && is_bare(landing + onto * (self.length + 1))
                && places(rect.grown(1)).all(|at| plot.sign(at) != Sign::Steps)
                && plot.has_way_round(rect)
        })
    }

    pub fn build(&self, plots: &mut [Plot]) {
        for (level, ..) in self.landings() {
            places(self.rect()).for_each(|at| plots[level].set(at, Sign::Steps));
        }
    }

    /// From the top down. Where there is floor beside it, it leaves room for a wall.
    pub fn treads(&self, plots: &[Plot], space: usize, [cell, storey]: [i32; 2]) -> Vec<Patch> {
        let wall = if cell < WALLED_WIDTH + 2 * WALL { WALL / 2 } else { WALL };
        let is_open = |at: IVec2| self.landings().any(|(level, ..)| plots[level].is_open(at));
        // Its foot must not have the same edge as floor that lies over its landing, or they would join.
        let is_overhung = matches!(self.leads, Leads::ToNextLevel | Leads::DownToOther)
            && plots[self.level].is_open(self.top + self.way * self.length);
        let is_walled = |side: i32| is_overhung || self.beside(side).any(is_open);
        let sides = [-1, 1].map(|side| side * (cell - if is_walled(side) { wall * 2 } else { 0 }));
        let end_wall = |leads, end: IVec2| {
            let is_crowded =
                self.leads == leads && (-1..=1).any(|side| is_open(end + self.way.perp() * side));
            if is_crowded { wall } else { 0 }
        };
        let from = end_wall(Leads::UpAndOut, self.top - self.way);
        let run = self.length * cell - from - end_wall(Leads::DownAndOut, self.top + self.way * self.length);
        let count = match self.leads {
            Leads::UpAndOut | Leads::DownAndOut => (run / GOING).min(MOST_OUTER_TREADS),
            _ => steps(storey) - 1,
        };
        let depth = |tread: i32| match self.leads {
            Leads::UpAndOut => OUTER_RISE * (tread - count),
            Leads::DownAndOut => OUTER_RISE * (tread + 1),
            _ => storey * (tread + 1) / (count + 1),
        };
        // In half millimetres, since a tile may have no whole middle.
        let start = (self.top * 2 + 1 - self.way) * cell;
        let section = |tread: i32| {
            let along = from + (i64::from(run) * i64::from(tread) / i64::from(count)) as i32;
            sides
                .map(|side| (start + self.way * along * 2 + self.way.perp() * side) / 2)
                .map(|at| Point::new(at.x, at.y))
        };
        let tread = |tread: i32| {
            let ([a, b], [c, d]) = (section(tread), section(tread + 1));
            Patch { height: -depth(tread), ..Patch::dry(space, Ground::Tread, vec![b, a, c, d]) }
        };
        (0..count).map(tread).collect()
    }
}
