//! Places rooms at random on the lattice of tiles whose column and row are both odd.
//!
//! Corridors that keep to the lattice never run side by side. A room's north-west tile is a point of
//! it, and the room's *lot* is the points on its floor and in its walls. A free line of points lies
//! between any two lots, so at least three tiles lie between any two rooms.

use crate::base::seed::Stream;
use crate::base::tiles::{Bits, Rect};
use crate::stages::sketch::Uid;

/// The tile at a point of the lattice.
pub(super) fn tile((column, row): (i32, i32)) -> (i32, i32) {
    (2 * column + 1, 2 * row + 1)
}

/// A room's lot, in points. Only an even side puts a wall on the lattice, in the east or south.
pub(super) fn lot(room: Rect) -> Rect {
    Rect::new(room.x / 2, room.y / 2, room.width / 2 + 1, room.height / 2 + 1)
}

pub(super) struct Lots {
    /// The tiles that rooms may cover, from a point of the lattice.
    within: Rect,
    taken: Bits,
    /// Each with the index of its draw.
    rooms: Vec<(Rect, usize)>,
}

impl Lots {
    pub fn new(within: Rect) -> Self {
        Self { within, taken: Bits::new(within.right() / 2 + 1, within.bottom() / 2 + 1), rooms: Vec::new() }
    }

    fn is_free(&self, room: Rect) -> bool {
        // On a crowded map one point most often tells.
        !self.taken.get(room.x / 2, room.y / 2) && !self.taken.any_in(lot(room))
    }

    /// Whether a room of this size or more has any position left.
    pub fn has_place(&self, width: i32, height: i32) -> bool {
        let within = self.within;
        let steps = Rect::new(0, 0, (within.width - width) / 2 + 1, (within.height - height) / 2 + 1);
        steps
            .places()
            .any(|(x, y)| self.is_free(Rect::new(within.x + 2 * x, within.y + 2 * y, width, height)))
    }

    /// Tries some positions for a room, and says if one was free. The room must fit an empty map.
    pub fn place(
        &mut self,
        draw: usize,
        width: i32,
        height: i32,
        attempts: i32,
        random: &mut Stream,
    ) -> bool {
        let within = self.within;
        let attempt = |_| {
            let x = within.x + 2 * random.between(0, (within.width - width) / 2);
            let y = within.y + 2 * random.between(0, (within.height - height) / 2);
            Rect::new(x, y, width, height)
        };
        let Some(room) = (0..attempts).map(attempt).find(|&room| self.is_free(room)) else {
            return false;
        };
        self.taken.fill(lot(room).grown(1));
        self.rooms.push((room, draw));
        true
    }

    /// From west to east, and their uids.
    pub fn into_rooms(mut self) -> (Vec<Rect>, Vec<Uid>) {
        self.rooms.sort_unstable_by_key(|(room, _)| (room.x, room.y));
        self.rooms.into_iter().map(|(room, draw)| (room, Uid::nth("draw", draw))).unzip()
    }
}
