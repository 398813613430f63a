//! What a layout that plans its rooms tells furnishing about them.

use glam::{DVec2, IVec2};

use super::DoorKind;
use crate::base::geom::Point;

/// The line about which a room is symmetrical, from its way in to its head.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Axis {
    pub middle: Point,
    pub ahead: IVec2,
    /// A room's mirror image has it on the other hand.
    pub right: IVec2,
    /// Twins have one pattern, and one shape.
    pub pattern: u64,
}

impl Axis {
    /// The direction that leads `own.x` to the right and `own.y` ahead.
    pub fn way(self, own: DVec2) -> DVec2 {
        self.right.as_dvec2() * own.x + self.ahead.as_dvec2() * own.y
    }

    /// The place that lies so far from its middle, in metres.
    pub fn place(self, own: DVec2) -> DVec2 {
        self.middle.metres() + self.way(own)
    }

    /// The inverse of [`Self::way`].
    pub fn own(self, way: DVec2) -> DVec2 {
        DVec2::new(way.dot(self.right.as_dvec2()), way.dot(self.ahead.as_dvec2()))
    }

    /// Where a place of this room is in a twin.
    pub fn carry(self, at: DVec2, twin: Self) -> DVec2 {
        twin.place(self.own(at - self.middle.metres()))
    }

    pub fn mirrored(self) -> Self {
        Self { right: -self.right, ..self }
    }
}

/// What a doorway was planned for. Locks and secret doors are still chosen by furnishing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Leaning {
    /// An arch or a portcullis, unless it is chosen for something else. A secret one is the first to be chosen as that.
    pub kind: Option<DoorKind>,
    /// Whether it shuts off a whole wing.
    pub invites_lock: bool,
    /// Twins have one, and roll the same kind.
    pub pattern: u64,
}
