//! What only the author of a map or of a room shape puts into a sketch.

use super::Patch;
use super::uid::Uid;
use crate::base::geom::{Bounds, Point};

/// One monster or one treasure.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Content {
    pub is_monster: bool,
    /// From 1 to 5, if the map tells.
    pub rank: Option<u32>,
    pub text: String,
}

/// Words about one spot.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Remark {
    pub at: Point,
    pub topic: Topic,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Topic {
    Door,
    Trap,
    Monster,
    Treasure,
    /// A pit that is still to be dug. Where no room lies below, it stays a trap.
    Pit,
}

/// A flight that has only one landing, since the level at its other end is drawn by another layout.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Shaft {
    pub uid: Uid,
    pub leads_down: bool,
    /// From the top down. Those of one that leads down are among the sketch's patches too.
    pub treads: Vec<Patch>,
    /// The tiles that it takes, and the tile of the landing that it lacks.
    pub flight: Bounds,
    pub beyond: Bounds,
    /// Whether one can walk to it from the map's entrance.
    pub is_reached: bool,
}
