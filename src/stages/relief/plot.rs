//! A piece of floor that is being cut into parcels of different heights.

use glam::DVec2;

use crate::base::geom::{self, Point};
use crate::stages::sketch::{Ground, Patch};

/// A cut that passes a corner within this many metres goes through it.
const SNAP: f64 = 0.06;

#[derive(Clone)]
pub(super) struct Parcels {
    /// The first is what is left of the floor. Their outlines may hold holes.
    pub all: Vec<Patch>,
    /// Columns and rock, which no cut may touch, and islands of other parcels.
    pub holes: Vec<Vec<Point>>,
}

/// The least and the greatest that some corners lie along `way`, in metres.
pub(super) fn extent<'a>(corners: impl IntoIterator<Item = &'a Point>, way: DVec2) -> [f64; 2] {
    let along = corners.into_iter().map(|corner| corner.metres().dot(way));
    along.fold([f64::MAX, f64::MIN], |[low, high], at| [low.min(at), high.max(at)])
}

impl Parcels {
    /// Cuts off all of a parcel that lies further than `at` metres along `way`, and gives that and the ends of
    /// the cut. It fails unless the cut is one line that keeps `margin` metres from the holes.
    pub fn cut(&mut self, parcel: usize, way: DVec2, at: f64, margin: f64) -> Option<(usize, [Point; 2])> {
        let beyond = |corner: Point| {
            Some(corner.metres().dot(way) - at).filter(|far| far.abs() >= SNAP).unwrap_or(0.0)
        };
        let crossing = |(from, to): (Point, Point)| match [from, to].map(beyond) {
            [0.0, _] => Some((from, to, from)),
            [one, other] if one * other < 0.0 => {
                Some((from, to, Point::near(from.metres().lerp(to.metres(), one / (one - other)))))
            }
            _ => None,
        };
        let crossings = Vec::from_iter(geom::edges(&self.all[parcel].outline).filter_map(crossing));
        let [(.., one), (.., other)] = crossings[..] else { return None };
        if self.holes.iter().any(|hole| geom::is_within(margin, hole, &[one, other])) {
            return None;
        }
        for (from, to, corner) in crossings.into_iter().filter(|&(from, _, corner)| from != corner) {
            for Patch { outline, .. } in &mut self.all {
                let found = geom::edges(outline).position(|edge| edge == (from, to) || edge == (to, from));
                found.into_iter().for_each(|edge| outline.insert(edge + 1, corner));
            }
        }
        let mut ring = self.all[parcel].outline.clone();
        let first = ring.iter().position(|&corner| corner == one)?;
        ring.rotate_left(first);
        let second = ring.iter().position(|&corner| corner == other)?;
        let mut halves = [ring[..=second].to_vec(), [&ring[second..], &ring[..1]].concat()];
        halves.sort_by_key(|half| half.iter().any(|&corner| beyond(corner) > 0.0));
        let [near, far] = halves;
        let is_parted = near.iter().all(|&corner| beyond(corner) <= 0.0)
            && geom::area(&near) > 0.0
            && geom::area(&far) > 0.0;
        self.all[parcel].outline = near;
        self.all.push(Patch { outline: far, ..self.all[parcel] });
        is_parted.then_some((self.all.len() - 1, [one, other]))
    }

    /// Cuts a flight into a parcel, with a riser at each of the places along `way`, and gives what lies beyond it.
    pub fn flight(
        &mut self,
        mut parcel: usize,
        way: DVec2,
        risers: impl Iterator<Item = f64>,
        rise: i32,
    ) -> Option<usize> {
        for (index, at) in risers.enumerate() {
            let (next, _) = self.cut(parcel, way, at, 0.1)?;
            if index > 0 {
                self.all[parcel].ground = Ground::Step;
            }
            self.all[next].height += rise;
            parcel = next;
        }
        Some(parcel)
    }

    /// None if some outline could not be filled.
    pub fn into_patches(self) -> Option<Vec<Patch>> {
        let mut patches = Vec::with_capacity(self.all.len() * 2);
        for parcel in self.all {
            let is_inside = |hole: &&Vec<Point>| {
                geom::area(&parcel.outline) > 0.01 - geom::area(hole)
                    && geom::contains(&parcel.outline, hole[0])
            };
            let holes = self.holes.iter().filter(|_| parcel.ground == Ground::Floor).filter(is_inside);
            let rings = Vec::from_iter([&parcel.outline].into_iter().chain(holes).map(Vec::as_slice));
            let pieces = if rings.len() == 1 && geom::is_convex(rings[0]) {
                vec![parcel.outline.clone()]
            } else {
                geom::convex_pieces(&rings)
            };
            let lost = rings.iter().map(|ring| geom::area(ring)).sum::<f64>()
                - pieces.iter().map(|piece| geom::area(piece)).sum::<f64>();
            (lost.abs() < 1e-6).then_some(())?;
            patches.extend(pieces.into_iter().map(|outline| Patch { outline, ..parcel }));
        }
        Some(patches)
    }
}
