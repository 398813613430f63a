//! Arranges props along a room's walls.

use std::f64::consts::TAU;

use glam::DVec2;

use super::Prop;
use super::floor::{Border, OFF_WALL, TORCH};
use super::room::RoomFloor;
use crate::base::geom::heading;
use crate::base::seed::Stream;
use crate::theme::Make;
use crate::theme::props::Bulk;
use crate::theme::props::PropKind;

/// How many places are tried before a piece is given up.
const TRIES: usize = 10;

pub(super) fn any_way(random: &mut Stream) -> DVec2 {
    heading(random.real(0.0, TAU))
}

/// Which way a prop that was put down carelessly lies beside a wall.
pub(super) fn askew(kind: &PropKind, wall: DVec2, random: &mut Stream) -> DVec2 {
    if kind.is_round() {
        any_way(random)
    } else {
        wall.rotate(DVec2::new(1.0, random.real(-0.16, 0.16)).normalize())
    }
}

impl RoomFloor<'_> {
    pub fn nearest_wall(&self, at: DVec2) -> Option<&Border> {
        let distances =
            self.floor.walls.iter().map(|wall| (wall.line.nearest(at).distance_squared(at), wall));
        distances.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, wall)| wall)
    }

    /// A prop at the far end of the axis, which faces the way in.
    fn on_axis(&self, kind: &PropKind, middle: DVec2) -> Option<Prop> {
        let ends = self.floor.walls.iter().flat_map(|wall| wall.line.ends());
        let far = ends.map(|end| self.axis.dot(end - middle)).fold(0.0, f64::max);
        let places = (0..TRIES).map(|step| far - kind.half().y - OFF_WALL - 0.01 - 0.14 * step as f64);
        places
            .into_iter()
            .find_map(|ahead| self.floor.fit(kind, middle + self.axis * ahead, self.axis.perp(), 0.0))
    }

    /// A prop at the wall that is furthest from the openings.
    fn at_far_wall(&self, kind: &PropKind) -> Option<Prop> {
        let score = |wall: &Border| {
            let nearest =
                self.mouths.iter().map(|mouth| mouth.at.distance(wall.line.at)).fold(30.0, f64::min);
            let faces_centre = (self.centre - wall.line.at).normalize_or_zero().dot(wall.line.along.perp());
            nearest + 6.0 * faces_centre + 2.0 * wall.line.half.x.min(kind.half().x)
        };
        let mut walls: Vec<(f64, &Border)> =
            self.floor.walls.iter().map(|wall| (score(wall), wall)).collect();
        walls.sort_by(|a, b| b.0.total_cmp(&a.0));
        // It stands a little forward rather than give up its place to a torch.
        let seat = |wall: &Border| {
            let mut forward = *wall;
            forward.line.at += wall.line.along.perp() * (TORCH - OFF_WALL);
            self.floor.seat(kind, wall, 0.0).or_else(|| self.floor.seat(kind, &forward, 0.0))
        };
        walls.iter().take(TRIES * 2).find_map(|(_, wall)| seat(wall))
    }

    /// The room's chief piece, with pairs beside it.
    pub fn head(&mut self, kind: &PropKind, flanks: &[&PropKind]) {
        let on_axis = self
            .planned
            .map(|axis| axis.middle.metres())
            .or(self.dais)
            .and_then(|middle| self.on_axis(kind, middle));
        let Some(head) = on_axis.or_else(|| self.planned.is_none().then(|| self.at_far_wall(kind))?) else {
            return;
        };
        self.floor.put(Some(head));
        self.axis = -head.along.perp();
        let mut reach = kind.half().x;
        for &flank in flanks {
            let offset = reach + 0.2 + flank.half().x;
            let pair = [-offset, offset].map(|offset| {
                let beside = head.at + head.along * offset;
                if flank.bulk == Bulk::Hung {
                    let behind = beside + self.axis * kind.half().y;
                    let wall = self.nearest_wall(behind)?;
                    return self.floor.seat(
                        flank,
                        wall,
                        (wall.line.nearest(behind) - wall.line.at).dot(wall.line.along),
                    );
                }
                let forward = kind.half().y - flank.half().y;
                [forward, forward + 0.5]
                    .into_iter()
                    .find_map(|forward| self.floor.fit(flank, beside - self.axis * forward, head.along, 0.0))
            });
            if let [Some(left), Some(right)] = pair
                && left.at.distance(right.at) > flank.half().length() * 2.0
            {
                pair.into_iter().for_each(|prop| _ = self.floor.put(prop));
                reach = if flank.bulk == Bulk::Hung { reach } else { offset + flank.half().x };
            }
        }
    }

    /// Up to `count` side by side, `gap` apart, which go on round corners and curves.
    pub fn line_wall(&mut self, kind: &PropKind, count: usize, gap: f64, random: &mut Stream) {
        let (walls, pitch) = (self.floor.walls.len(), kind.half().x * 2.0 + gap + 0.04);
        let (first, mut placed, mut tries, mut last) = (random.below(walls), 0, 0, None::<DVec2>);
        for index in (first..walls).chain(0..first) {
            let wall = self.floor.walls[index];
            let slots = ((wall.line.half.x * 2.0 - OFF_WALL * 2.0 + gap) / pitch).max(1.0) as usize;
            // On a long wall a run starts anywhere, so that later ones find room too.
            let skipped = if index == first { random.below(slots.saturating_sub(count) + 1) } else { 0 };
            for slot in skipped..slots {
                let offset = (slot as f64 - (slots - 1) as f64 / 2.0) * pitch;
                let foot = wall.line.at + wall.line.along * offset;
                if last.is_some_and(|last| last.distance(foot) < pitch * 0.95) {
                    continue;
                }
                if self.floor.put(self.floor.seat(kind, &wall, offset)) {
                    (placed, last) = (placed + 1, Some(foot));
                }
                tries += 1;
                if placed >= count || tries >= count + TRIES * 2 {
                    return;
                }
            }
        }
    }

    /// Up to `count` pushed together in a corner, or against the wall where there is none.
    pub fn heap(&mut self, kinds: &[&PropKind], count: usize, random: &mut Stream) {
        let walls = self.floor.walls.len();
        let is_corner = |&index: &usize| {
            let [wall, next] = [index, (index + 1) % walls].map(|index| self.floor.walls[index].line);
            wall.along.perp_dot(next.along) > 0.6 && wall.ends()[1].distance(next.ends()[0]) < 0.01
        };
        let corners: Vec<usize> = (0..walls).filter(is_corner).collect();
        let kind = kinds[random.below(kinds.len())];
        let first = (0..TRIES.min(walls)).find_map(|attempt| {
            let corner = corners.get(random.below(corners.len())).filter(|_| attempt < TRIES / 2);
            let wall = self.floor.walls[corner.copied().unwrap_or_else(|| random.below(walls))];
            let furthest = (wall.line.half.x - kind.half().x - OFF_WALL - 0.02).max(0.0);
            self.floor.seat(
                kind,
                &wall,
                furthest * if corner.is_some() { 1.0 } else { random.real(-1.0, 1.0) },
            )
        });
        let Some(first) = first else { return };
        self.floor.put(Some(first));
        let mut heap = vec![first];
        for _ in 1..count {
            let kind = kinds[random.below(kinds.len())];
            let along = askew(kind, first.along, random);
            let ways = [DVec2::NEG_X, DVec2::X, DVec2::new(-0.85, 0.53), DVec2::new(0.85, 0.53), DVec2::Y];
            let found =
                heap.iter().flat_map(|other| ways.map(|way| (other, way))).find_map(|(other, way)| {
                    let other_half = self.floor.library[other.kind].half();
                    let slack = if kind.is_round() { 0.04 } else { 0.14 };
                    let off_wall = DVec2::Y * (kind.half().y - other_half.y + slack).max(0.0) * (1.0 - way.y);
                    let offset = way * (kind.half() + other_half + slack) + off_wall;
                    self.floor.fit(kind, other.at + first.along.rotate(offset), along, 0.0)
                });
            self.floor.put(found);
            heap.extend(found);
        }
    }

    /// One left lying, most often near a wall.
    pub fn strew(&mut self, kind: &PropKind, random: &mut Stream) {
        let spread = if kind.bulk == Bulk::Low || self.make == Make::Natural { 2.0 } else { 0.15 };
        let found = (0..TRIES / 2).find_map(|_| {
            let line = self.floor.walls.get(random.below(self.floor.walls.len()))?.line;
            let out = kind.half().y + OFF_WALL + 0.1 + spread * random.unit() * random.unit();
            let at = line.at + line.along.rotate(DVec2::new(line.half.x * random.real(-1.0, 1.0), out));
            self.floor.fit(kind, at, askew(kind, line.along, random), 0.0)
        });
        self.floor.put(found);
    }
}
