//! A point of a ceiling, by its share of the way from the rim to the crown.

use glam::{DVec2, FloatExt, Vec3};

use super::lift;

/// The shares of the way to the crown at which a vault has points, and rough rock.
const COURSES: [f64; 3] = [0.08, 0.3, 0.62];
const ROUGH_COURSES: [f64; 1] = [0.4];

#[derive(Clone, Copy)]
pub(super) struct Peg {
    pub at: DVec2,
    /// From 0 at the rim to 1 at the crown.
    pub share: f64,
    /// How high the crown is over the rim, in millimetres.
    pub rise: f64,
    /// How far rough rock lifts the rim here, in millimetres.
    pub swell: f64,
}

impl Peg {
    pub fn rim(at: DVec2, swell: i32) -> Self {
        Self { at, share: 0.0, rise: 0.0, swell: swell.into() }
    }

    pub fn inner(at: DVec2, share: f64, rise: f64) -> Self {
        Self { at, share, rise, swell: 0.0 }
    }

    /// From 0 at the rim to 1 at the crown.
    pub fn lifted(&self) -> f64 {
        (self.share * (2.0 - self.share)).sqrt()
    }

    #[inline]
    pub fn position(&self, spring: i32) -> Vec3 {
        lift(self.at, spring + (self.swell.lerp(self.rise, self.lifted()) + 0.5) as i32)
    }

    /// The points on the way up from this one to `high`.
    pub fn towards(self, high: Self, is_rough: bool) -> impl DoubleEndedIterator<Item = Self> {
        let (span, courses) = (high.share - self.share, if is_rough { &ROUGH_COURSES[..] } else { &COURSES });
        let rise = if self.share == 0.0 { high.rise } else { self.rise };
        let crossed =
            courses.iter().filter(move |&&course| course > self.share + 0.06 && course < high.share - 0.1);
        crossed.map(move |&share| {
            let way = (share - self.share) / span;
            // Rock is blunter than an ellipse.
            let rise = rise.lerp(high.rise, way) * if is_rough { 0.8 } else { 1.0 };
            Self { at: self.at.lerp(high.at, way), share, rise, swell: self.swell }
        })
    }
}
