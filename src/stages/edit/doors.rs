//! Adds, slides and removes the doors of a corridor.

use glam::DVec2;

use super::join::LooseDoor;
use super::quarry::{Quarry, Worked, box_of, require, sides};
use crate::base::geom::{self, Bounds, Point, metres};
use crate::stages::sketch::{DOORWAY_DEPTH, Ground, Patch};
use crate::stages::stack::NARROWEST;

/// The widest door, and the least floor between two, in metres.
const WIDEST: f64 = 6.01;
const APART: f64 = 1.25;
/// How far a door may stand from where it was asked for, and how near to the end of its wall, in metres.
const LEEWAY: f64 = 1.5;
const STUB: f64 = 0.1;

impl Quarry {
    fn doors_near(&self, outline: &[Point], space: usize, within: f64) -> Vec<usize> {
        let near = self
            .near(box_of(outline).grown(geom::mm(within)))
            .filter(|&other| self.is_door(other) && self.patch(other).space == space);
        near.filter(|&other| geom::is_within(within, outline, self.outline(other))).collect()
    }

    /// Leaves plain floor. A door that stood so close that the two were shown as one goes too.
    pub fn take_door(&mut self, door: usize) -> Worked<LooseDoor> {
        let (loose, space) = (self.unhang(door), self.patch(door).space);
        for door in self.doors_near(self.outline(door), space, APART) {
            let mut floor = Patch {
                ground: Ground::Floor,
                key: 0,
                leaning: None,
                chosen: None,
                ..self.patch(door).clone()
            };
            let corners = floor.outline.clone();
            for other in self.remove(&[door]) {
                let is_alike = Patch { outline: Vec::new(), ..*self.patch(other) }
                    == Patch { outline: Vec::new(), ..floor };
                let Some(ring) = geom::united(&floor.outline, self.outline(other))
                    .filter(|_| is_alike && !self.is_fixed(other))
                else {
                    continue;
                };
                let is_needless = |[a, b, c]: [Point; 3]| {
                    let is_straight =
                        geom::nearest_on([a, c].map(Point::metres), b.metres()).distance(b.metres()) < 0.004;
                    corners.contains(&b)
                        && is_straight
                        && self.behind([a, b]).is_none()
                        && self.behind([b, c]).is_none()
                };
                let ring = Vec::from_iter(
                    geom::corners(&ring).filter(|&corner| !is_needless(corner)).map(|[_, corner, _]| corner),
                );
                if geom::is_convex(&ring) {
                    self.remove(&[other]);
                    floor.outline = ring;
                }
            }
            self.add(floor)?;
        }
        Ok(loose)
    }

    /// Puts a door across a corridor, as near to `at` as that has two walls for it.
    pub fn put_door(&mut self, space: usize, at: DVec2, door: &LooseDoor) -> Worked {
        let is_plain = |&patch: &usize| {
            self.patch(patch).space == space
                && self.patch(patch).ground == Ground::Floor
                && !self.is_fixed(patch)
                && geom::is_convex(self.outline(patch))
        };
        let places = self
            .near(Bounds::around(at, LEEWAY))
            .filter(is_plain)
            .flat_map(|patch| self.across(patch, at).map(move |cuts| (patch, cuts)));
        let off = |[_, doorway, _]: &[Vec<Point>; 3]| geom::gap(doorway, &[Point::near(at)]);
        let places = Vec::from_iter(places.filter(|(_, cuts)| off(cuts) < LEEWAY));
        require(!places.is_empty(), "a door needs a straight stretch of corridor between two walls")?;
        let free = places.into_iter().filter(|(_, [_, doorway, _])| {
            // The leaves of a wide door need more room to swing.
            let leaf = (doorway[1] - doorway[0]).metres().length() / 2.0;
            self.doors_near(doorway, space, APART.max(leaf)).is_empty()
        });
        let (patch, [before, doorway, after]) = free
            .min_by_key(|(patch, cuts)| (geom::mm(off(cuts)), *patch))
            .ok_or("another door is too close")?;
        let floor = self.patch(patch).clone();
        self.remove(&[patch]);
        self.add(Patch { outline: before, ..floor })?;
        self.add(Patch { outline: after, ..floor })?;
        // Rounding must not move its corners.
        self.hang(door, Patch { outline: doorway, is_carved: true, ..floor }).map(drop)
    }

    /// The ways to cut a doorway out of a convex patch: what lies before it, the doorway, and what lies after.
    fn across(&self, patch: usize, at: DVec2) -> impl Iterator<Item = [Vec<Point>; 3]> {
        let (outline, depth) = (self.outline(patch), metres(DOORWAY_DEPTH));
        let walls = move || sides(outline).enumerate().filter(|&(_, edge)| self.behind(edge).is_none());
        let at = if self.is_tiled && self.is_of_tiles(patch) {
            self.square(self.tile_at(at)).middle()
        } else {
            at
        };
        let pairs = walls()
            .flat_map(move |one| walls().filter(move |other| other.0 > one.0).map(move |other| (one, other)));
        pairs.filter_map(move |((first, one), (second, other))| {
            let ([from, to], [back, end]) = (one.map(Point::metres), other.map(Point::metres));
            let along = (to - from).normalize();
            let ahead = |spot: DVec2| along.dot(spot - from);
            let [low, high] = [ahead(end).max(0.0) + STUB, ahead(back).min(ahead(to)) - STUB - depth];
            (along.dot((end - back).normalize()) < -0.995 && low <= high).then_some(())?;
            let start = (ahead(at) - depth / 2.0).clamp(low, high);
            let [[a, d], [b, c]] = [start, start + depth].map(|at| {
                [from + along * at, end.lerp(back, (at - ahead(end)) / (ahead(back) - ahead(end)))]
                    .map(Point::near)
            });
            // The two ends of a stretch face each other too, and a door between those would run along it.
            let widest = WIDEST.min((high - low + depth).max(self.usual_width(at) * 1.3));
            (NARROWEST..widest).contains(&(d - a).metres().length()).then_some(())?;
            let after = [&[b], &outline[first + 1..=second], &[c]].concat();
            let before = [&[d], &outline[second + 1..], &outline[..=first], &[a]].concat();
            Some([before, vec![d, a, b, c], after])
        })
    }
}
