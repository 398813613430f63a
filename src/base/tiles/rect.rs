//! Rectangles of tiles, and their sides.

use super::STEPS;

/// A side of a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Side {
    /// Towards row 0.
    North,
    /// Away from column 0.
    East,
    /// Away from row 0.
    South,
    /// Towards column 0.
    West,
}

impl Side {
    /// Clockwise from north.
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    /// One step out of a room through this side.
    pub(crate) fn step(self) -> (i32, i32) {
        STEPS[self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Rect {
    pub fn new(x: i32, y: i32, width: i32, height: i32) -> Self {
        Self { x, y, width, height }
    }

    /// The smallest one that holds both tiles.
    pub fn spanning(one: (i32, i32), other: (i32, i32)) -> Self {
        let (dx, dy) = (one.0 - other.0, one.1 - other.1);
        Self::new(one.0.min(other.0), one.1.min(other.1), dx.abs() + 1, dy.abs() + 1)
    }

    /// The first column past it.
    pub fn right(self) -> i32 {
        self.x + self.width
    }

    /// The first row past it.
    pub fn bottom(self) -> i32 {
        self.y + self.height
    }

    pub fn grown(self, by: i32) -> Self {
        Self::new(self.x - by, self.y - by, self.width + 2 * by, self.height + 2 * by)
    }

    pub fn contains(self, x: i32, y: i32) -> bool {
        (self.x..self.right()).contains(&x) && (self.y..self.bottom()).contains(&y)
    }

    /// The line of tiles just outside one side, without its corners.
    pub fn wall(self, side: Side) -> Self {
        match side {
            Side::North => Self { y: self.y - 1, height: 1, ..self },
            Side::East => Self { x: self.right(), width: 1, ..self },
            Side::South => Self { y: self.bottom(), height: 1, ..self },
            Side::West => Self { x: self.x - 1, width: 1, ..self },
        }
    }

    /// Its tiles, in row order.
    pub fn places(self) -> impl Iterator<Item = (i32, i32)> {
        (self.y..self.bottom()).flat_map(move |y| (self.x..self.right()).map(move |x| (x, y)))
    }
}
