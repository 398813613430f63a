//! The lines that a vault springs from or a floor darkens towards, and distances to them.

use glam::DVec2;

use crate::base::geom::{Bounds, Buckets, Point};

/// Up to this many lines are looked at one by one.
const FEW: usize = 48;

#[derive(Clone, Copy)]
pub(super) struct RimLine {
    /// Its edge in the plan.
    pub edge: usize,
    pub from: DVec2,
    pub inward: DVec2,
    pub length: f64,
}

impl RimLine {
    pub fn along(&self) -> DVec2 {
        -self.inward.perp()
    }

    /// How far along it a point is, and how far in front of it.
    #[inline]
    pub fn place(&self, at: DVec2) -> DVec2 {
        DVec2::new((at - self.from).dot(self.along()), (at - self.from).dot(self.inward))
    }
}

pub(super) struct Rim {
    pub lines: Vec<RimLine>,
    buckets: Option<Buckets>,
}

impl Rim {
    pub fn new(lines: Vec<RimLine>) -> Self {
        let bounds =
            |line: &RimLine| Bounds::of([line.from, line.from + line.along() * line.length].map(Point::near));
        Self { buckets: (lines.len() > FEW).then(|| lines.iter().map(bounds).collect()), lines }
    }

    /// Calls `visit` with each line within `reach` of `at`, and maybe with others.
    #[inline]
    pub fn near(&self, at: DVec2, reach: f64, mut visit: impl FnMut(&RimLine)) {
        match &self.buckets {
            Some(buckets) => {
                buckets.meeting(Bounds::around(at, reach)).for_each(|line| visit(&self.lines[line]));
            }
            None => self.lines.iter().for_each(visit),
        }
    }

    /// The distance to the nearest line, up to `limit`.
    pub fn distance(&self, at: DVec2, limit: f64) -> f64 {
        let mut least = limit * limit;
        self.near(at, limit, |line| {
            let place = line.place(at);
            if place.y * place.y < least {
                least =
                    least.min(place.with_x((place.x - line.length).max(-place.x).max(0.0)).length_squared());
            }
        });
        least.sqrt()
    }

    /// How many times, up to `limit`, a point of the rim can take `step`, which leads one metre off
    /// its own lines, before another line is as near as those.
    pub fn room_for(&self, at: DVec2, step: DVec2, limit: f64) -> f64 {
        let mut least = limit;
        self.near(at + step * limit, limit * step.length(), |line| {
            let (place, closing) = (line.place(at), 1.0 - step.dot(line.inward));
            if place.y > 0.01 && place.y < least * closing {
                let foot = place.x + step.dot(line.along()) * place.y / closing;
                if (-0.01..line.length + 0.01).contains(&foot) {
                    least = place.y / closing;
                }
            }
            // Just under 1, so that the ends of its own lines, which it only grazes, do not count.
            let (corner, excess) = (line.from - at, step.length_squared() - 0.96);
            let (ahead, square) = (corner.dot(step), corner.length_squared());
            // The root is less than `ahead`, so most corners are too far to need it.
            if square < 2.0 * ahead * least {
                let root = ahead * ahead - excess * square;
                if ahead > 0.01 && root > 0.0 {
                    least = least.min(square / (ahead + root.sqrt()));
                }
            }
        });
        least
    }
}
