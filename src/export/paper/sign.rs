//! A sign: what it means, and where it is drawn.

use glam::DVec2;

use crate::stages::furnish::TrapKind;
use crate::stages::sketch::DoorKind;

/// A sign's own axes, in pixels, so that it can be drawn at any angle.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub middle: DVec2,
    pub x_axis: DVec2,
}

impl Frame {
    pub fn at(self, x: f64, y: f64) -> DVec2 {
        self.middle + self.x_axis.rotate(DVec2::new(x, y))
    }

    /// The rectangle from `left` to `right` that lies evenly about the x axis.
    pub fn bar(self, left: f64, right: f64, thickness: f64) -> [DVec2; 4] {
        let y = thickness / 2.0;
        [self.at(left, -y), self.at(right, -y), self.at(right, y), self.at(left, y)]
    }
}

/// In the order of the legend.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Meaning {
    Gate,
    Entrance,
    Exit,
    Door(DoorKind),
    Key,
    /// Without a kind if a map drew it.
    Trap(Option<TrapKind>),
    StairsDown,
    StairsUp,
    /// A few, which a map shows without their height.
    Steps,
    Pit,
    Lid,
    UnderPit,
    Column,
    /// Only the legend has a sign for it. On the map it is part of the floor.
    Water,
}

#[derive(Clone, Copy)]
pub(super) struct PaperSign {
    pub meaning: Meaning,
    /// Its x axis runs across a door, away from the landing along a flight, and into the dungeon
    /// at the entrance. A gate has the dungeon towards +y, and a one-way door opens from -y.
    pub frame: Frame,
    /// How far it reaches along each of those axes, if the plan decides that.
    pub half: DVec2,
    /// A key's number, or the level that a flight leads to; 0 if it leads out.
    pub number: usize,
}

impl PaperSign {
    pub fn new(meaning: Meaning, middle: DVec2) -> Self {
        Self { meaning, frame: Frame { middle, x_axis: DVec2::X }, half: DVec2::ZERO, number: 0 }
    }

    pub fn between(meaning: Meaning, [from, to]: [DVec2; 2], width: f64) -> Self {
        let frame = Frame { middle: from.midpoint(to), x_axis: (to - from).normalize_or(DVec2::X) };
        Self { meaning, frame, half: DVec2::new(from.distance(to), width) / 2.0, number: 0 }
    }

    /// Half the box that a label has to keep off.
    pub fn half_size(&self) -> DVec2 {
        if self.meaning == Meaning::Key { DVec2::new(14.0, 6.0) } else { DVec2::splat(8.0) }
    }
}
