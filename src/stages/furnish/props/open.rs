//! Arranges props on a room's open floor.

use std::f64::consts::TAU;

use glam::DVec2;

use super::Prop;
use super::floor::ROUTE;
use super::room::RoomFloor;
use super::walls::any_way;
use crate::base::geom::heading;
use crate::base::seed::Stream;
use crate::stages::furnish::shape::Footprint;
use crate::stages::sketch::Ground;
use crate::theme::Make;
use crate::theme::props::{Bulk, PropId, PropKind};

/// A smaller room has no pillars, in square metres.
const PILLARED: f64 = 64.0;
/// A room of this many square metres has a carpet for its rug.
const CARPETED: f64 = 130.0;
/// The usual distance between pillars, in metres.
const BAY: f64 = 4.0;
/// The most rows on each side of a room's middle, and the most in each half of a row.
const MOST_ROWS: usize = 6;
/// The least share of a pattern of pillars that has to fit.
const MOST_OF_THEM: f64 = 0.7;
const TRIES: usize = 20;

impl RoomFloor<'_> {
    /// The middle of the room, and half its length along its axis and across that.
    fn frame(&self) -> (DVec2, DVec2) {
        let corners = self
            .floor
            .walls
            .iter()
            .flat_map(|wall| wall.line.ends())
            .chain(self.mouths.iter().map(|mouth| mouth.at));
        let own = corners
            .map(|at| DVec2::new(self.axis.dot(at - self.centre), self.axis.perp_dot(at - self.centre)));
        let (min, max) = own.fold((DVec2::ZERO, DVec2::ZERO), |(min, max), at| (min.min(at), max.max(at)));
        (self.centre + self.axis.rotate(min.midpoint(max)), (max - min) / 2.0)
    }

    /// The distance from its middle to its nearest wall, if it is about round.
    fn radius(&self, middle: DVec2) -> Option<f64> {
        let lines = self.floor.walls.iter().map(|wall| wall.line);
        let (near, far) = lines.fold((f64::MAX, 0.0), |(near, far): (f64, f64), line| {
            (
                near.min(line.nearest(middle).distance_squared(middle)),
                far.max(line.ends()[0].distance_squared(middle)),
            )
        });
        (near > far * 0.62 && far > 0.0).then(|| near.sqrt())
    }

    pub fn rug(&mut self) {
        let (library, theme) = (self.floor.library, self.theme);
        let own = |kind: PropId| {
            Some(library.prop(theme, kind)).filter(|own| own.stands() && !library.art(theme).is_ruled(kind))
        };
        let (middle, half) = self.frame();
        let (kind, along) = match self.radius(middle) {
            Some(_) => (own(PropId::ROUND_RUG), self.axis),
            None => (own(PropId::RUG), if half.x >= half.y { self.axis } else { self.axis.perp() }),
        };
        let found = [middle, self.centre].into_iter().find_map(|at| self.floor.fit(kind?, at, along, 0.0));
        let carpet =
            (self.area >= CARPETED).then(|| self.floor.fit(own(PropId::CARPET)?, middle, along, 0.0));
        self.floor.put(carpet.flatten().or(found));
    }

    /// Up to `count` in rows on both sides of an aisle, facing the room's head.
    pub fn rows(&mut self, kind: &PropKind, count: usize, gap: f64) {
        let ((middle, half), size) = (self.frame(), kind.half());
        let (pitch, aisle) = (size * 2.0 + gap + 0.05, ROUTE / 2.0 + 0.15 + size.x);
        let files = (((half.y - aisle - size.x) / pitch.x + 1.0) as usize).min(MOST_ROWS);
        let ranks = (((half.x - size.y - 0.5) * 2.0 / pitch.y + 1.0) as usize).min(MOST_ROWS * 2);
        let mut slots: Vec<DVec2> = (0..files * ranks)
            .map(|slot| {
                DVec2::new(
                    ((slot % ranks) as f64 - (ranks - 1) as f64 / 2.0) * pitch.y,
                    aisle + (slot / ranks) as f64 * pitch.x,
                )
            })
            .collect();
        slots.sort_by(|a, b| (a.x.abs() + a.y * 2.5).total_cmp(&(b.x.abs() + b.y * 2.5)));
        let goal = self.floor.props.len() + count;
        for slot in slots {
            for at in [slot, slot.with_y(-slot.y)].map(|slot| middle + self.axis.rotate(slot)) {
                let shape = Footprint::of(kind, at, -self.axis.perp());
                let has_room = self.floor.has_room(kind, &shape, (gap - 0.6).max(0.0));
                self.floor.put(has_room.then(|| self.floor.stand(kind, &shape, gap + 0.3)).flatten());
            }
            if self.floor.props.len() >= goal {
                return;
            }
        }
    }

    /// One that can be walked around, as near to the centre as the lanes allow.
    pub fn stand_free(&mut self, kind: &PropKind, random: &mut Stream) {
        let nearest =
            if kind.bulk == Bulk::Overhead { 0.0 } else { kind.half().max_element() + ROUTE * 0.62 };
        let (spread, mut way) = ((self.area.sqrt() * 0.55 - nearest).max(0.3), any_way(random));
        let is_wild = self.make == Make::Natural || kind.like == PropId::BOULDER;
        let found = (0..TRIES).find_map(|attempt| {
            // By the golden angle, which tries all sides evenly.
            way = way.rotate(DVec2::new(-0.737_368_878, 0.675_490_294));
            let share = if is_wild { random.unit() } else { attempt as f64 / TRIES as f64 };
            let along = if kind.is_round() { way } else { self.axis };
            self.floor.fit(kind, self.centre + way * (nearest + spread * share * share), along, 0.3)
        });
        self.floor.put(found);
    }

    /// The first of `kinds` half way to a corner, with the others around it.
    pub fn group(&mut self, kinds: &[&PropKind], random: &mut Stream) {
        let ((middle, half), first) = (self.frame(), random.below(4));
        let corners = [(1.0, 1.0), (-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0)].map(DVec2::from);
        let mut places = [0.45, 0.32, 0.58]
            .into_iter()
            .flat_map(|share| (first..first + 4).map(move |corner| corners[corner % 4] * half * share));
        let Some(chief) =
            places.find_map(|own| self.floor.fit(kinds[0], middle + self.axis.rotate(own), self.axis, 0.9))
        else {
            return;
        };
        self.floor.put(Some(chief));
        for (kind, way) in kinds[1..].iter().zip([DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y]) {
            let (reach, way) = (kinds[0].half().dot(way.abs()) + kind.half().y + 0.2, self.axis.rotate(way));
            self.floor.put(self.floor.fit(kind, chief.at + way * reach, way.perp(), 0.0));
        }
    }

    /// The ring or the rows of which most fit, or in a cave, columns anywhere.
    pub fn pillars(&mut self, random: &mut Stream) {
        let (plan, kind) = (self.floor.plan, self.pillar);
        if self.area < PILLARED
            || self.floor.sectors.iter().any(|&sector| plan.sectors[sector].ground == Ground::Pillar)
        {
            return;
        }
        let (middle, half) = self.frame();
        let radius = self.radius(middle);
        if self.make == Make::Natural
            || self.make == Make::Dug && radius.is_none() && self.floor.walls.len() > 30
        {
            for _ in 0..(self.area / PILLARED / 1.7).clamp(1.0, 40.0) as usize {
                let found = (0..TRIES).find_map(|_| {
                    let at = middle
                        + self.axis.rotate(half * DVec2::new(random.real(-1.0, 1.0), random.real(-1.0, 1.0)));
                    self.floor.fit(kind, at, any_way(random), ROUTE)
                });
                self.floor.put(found);
            }
            return;
        }
        let mut best = (MOST_OF_THEM, Vec::new());
        for variant in 0..6 {
            let pattern = radius.map_or_else(|| colonnade(half, variant), |radius| ring(radius, variant));
            let fit = |&(at, along): &(DVec2, DVec2)| {
                self.floor.fit(kind, middle + self.axis.rotate(at), self.axis.rotate(along), 0.3)
            };
            let fitting: Vec<Prop> = pattern.iter().filter_map(fit).collect();
            let share = fitting.len() as f64 / pattern.len().max(1) as f64;
            if share > best.0 && fitting.len() >= 4 {
                best = (share, fitting);
            }
            if share == 1.0 {
                break;
            }
        }
        best.1.into_iter().for_each(|pillar| _ = self.floor.put(Some(pillar)));
    }
}

/// The place and the direction of each pillar of a ring, which leaves an aisle along the wall.
fn ring(room: f64, variant: usize) -> Vec<(DVec2, DVec2)> {
    let radius = (room * 0.66).min(room - 1.7).max(1.8);
    let pairs = ((radius * TAU / BAY / 2.0).ceil() as usize).clamp(3, MOST_ROWS * 2) - variant / 3;
    let (step, phase) = (TAU / (pairs * 2) as f64, [0.5, 0.17, 0.83][variant % 3]);
    let ways = std::iter::successors(Some(heading(step * phase)), |way| Some(way.rotate(heading(step))));
    ways.take(pairs * 2).map(|way| (way * radius, way.perp())).collect()
}

/// The same for an even number of rows down the length of a room.
fn colonnade(half: DVec2, variant: usize) -> Vec<(DVec2, DVec2)> {
    let follows_axis = half.x * 1.3 >= half.y;
    let [length, width] = if follows_axis { [half.x, half.y] } else { [half.y, half.x] };
    if width < 3.2 {
        return Vec::new();
    }
    let rows = ((width / (BAY * 1.5)) as usize).clamp(1, MOST_ROWS) * 2;
    let bays = ((length * 2.0 / BAY) as usize + 1 - variant / 3).clamp(2, MOST_ROWS * 2);
    let inset =
        DVec2::new(length * 2.0 / (bays + 1) as f64, width / rows as f64 * [0.9, 0.7, 1.1][variant % 3]);
    let corner = DVec2::new(length, width) - inset.max(DVec2::splat(1.7));
    let places = (0..rows * bays).map(|index| {
        corner
            * (DVec2::new(
                (index % bays) as f64 / (bays - 1) as f64,
                (index / bays) as f64 / (rows - 1) as f64,
            ) * 2.0
                - 1.0)
    });
    places.map(|at| if follows_axis { (at, DVec2::X) } else { (at.perp(), DVec2::Y) }).collect()
}
