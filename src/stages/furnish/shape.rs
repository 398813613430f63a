//! A box with rounded corners, which also serves as a disc, a line and a lane.

use glam::DVec2;

use crate::stages::sketch::Axis;

#[derive(Clone, Copy, Debug)]
pub(super) struct Footprint {
    pub at: DVec2,
    pub along: DVec2,
    /// Of the box, along and across.
    pub half: DVec2,
    /// How far it reaches beyond the box.
    radius: f64,
    /// How far it reaches from its middle, at most.
    reach: f64,
}

impl Footprint {
    pub fn new(at: DVec2, along: DVec2, half: DVec2, radius: f64) -> Self {
        Self { at, along, half, radius, reach: half.length() + radius }
    }

    pub fn disc(at: DVec2, radius: f64) -> Self {
        Self { at, along: DVec2::X, half: DVec2::ZERO, radius, reach: radius }
    }

    pub fn line([from, to]: [DVec2; 2], radius: f64) -> Self {
        let length = from.distance(to);
        let along = if length > 1e-9 { (to - from) / length } else { DVec2::X };
        Self {
            at: from.midpoint(to),
            along,
            half: DVec2::X * length / 2.0,
            radius,
            reach: length / 2.0 + radius,
        }
    }

    /// The same shape in the twin of its room.
    pub fn carried(&self, from: Axis, to: Axis) -> Self {
        Self { at: from.carry(self.at, to), along: to.way(from.own(self.along)), ..*self }
    }

    pub fn ends(&self) -> [DVec2; 2] {
        [self.at - self.along * self.half.x, self.at + self.along * self.half.x]
    }

    /// The point of its box that is nearest to `at`.
    pub fn nearest(&self, at: DVec2) -> DVec2 {
        let own = DVec2::new(self.along.dot(at - self.at), self.along.perp_dot(at - self.at));
        self.at + self.along.rotate(own.clamp(-self.half, self.half))
    }

    /// Whether the two may be less than `margin` apart. Near corners it errs towards yes.
    #[inline]
    pub fn is_within(&self, margin: f64, other: &Self) -> bool {
        self.is_near(margin, other) && !self.is_parted(margin, other)
    }

    /// The same for the circles around them.
    #[inline]
    pub fn is_near(&self, margin: f64, other: &Self) -> bool {
        let far = self.reach + other.reach + margin;
        other.at.distance_squared(self.at) < far * far
    }

    /// Whether a gap of `margin` shows along one of a few directions.
    fn is_parted(&self, margin: f64, other: &Self) -> bool {
        let between = other.at - self.at;
        let parts = |axis: DVec2| {
            let extent = |shape: &Self| {
                shape.half.x * shape.along.dot(axis).abs()
                    + shape.half.y * shape.along.perp_dot(axis).abs()
                    + shape.radius
            };
            between.dot(axis).abs() - extent(self) - extent(other) >= margin
        };
        if parts(other.along.perp()) || parts(other.along) || parts(self.along.perp()) || parts(self.along) {
            return true;
        }
        let (small, large) =
            if self.reach - self.radius < other.reach - other.radius { (self, other) } else { (other, self) };
        (small.at - large.nearest(small.at)).try_normalize().is_some_and(parts)
    }
}
