//! Which room is a level's far end, where its exit or its stair down belongs.

use super::Label;
use crate::base::seed::Seed;

/// Of the distance to the furthest room: the least for the end of a trunk, and for any other room.
const TRUNK: f64 = 0.4;
const FAR: f64 = 0.65;

impl Label {
    /// Lower is better, and under 2. `share` is how far the room is in a straight line, as a share of the
    /// furthest. A roll of its own decides among those that are far enough, since the very furthest
    /// changes with any small move.
    pub fn rank_as_far_end(&self, share: f64, follows_trunk: bool) -> f64 {
        match share {
            TRUNK.. if follows_trunk && self.tags.contains(&"spine") => -share,
            FAR.. => (Seed::new("far end").keyed(self.word()).unit() + f64::from(self.is_minor)) / 2.0,
            _ => 2.0 - share,
        }
    }
}
