//! How levels lie over each other, and the steps between them.

use crate::base::geom::mm;
use crate::base::limits::MOST_LEVELS;
use crate::base::params::parameters;

/// The highest step and the shallowest tread, in millimetres.
pub(crate) const RISE: i32 = 200;
pub(crate) const GOING: i32 = 265;
/// In metres.
pub(crate) const TALLEST_STOREY: f64 = 10.0;

parameters! {
    pub(crate) struct Levels in "levels" {
        /// How many levels lie over each other.
        count as "Levels": u32 = 1, Whole(1, MOST_LEVELS as i64, "levels");
        /// How many stairs join each level to the next.
        stairs as "Stairs to the next level": u32 = 1, Whole(1, 8, "stairs");
        /// How many pit traps drop from each level into a room of the next.
        pits as "Pits to the next level": u32 = 1, Whole(0, 12, "pits");
        /// Height from one floor to the next. Ceilings are lowered to fit.
        height as "Floor to floor": f64 = 6.0, Real(3.6, TALLEST_STOREY, "m");
    }
}

impl Levels {
    /// The height from one floor to the next, in millimetres.
    pub fn storey(&self) -> i32 {
        mm(self.height) / 10 * 10
    }
}
