//! A tile layout's bare grid and report, as library users get them.

use std::fmt::{self, Write};

use super::{Bits, Cell, Rect, Run, Side, Tiles};

/// Which tiles of a level one can walk on, and what its layout reports about them.
///
/// A tile is `[x, y]`: x runs east and y south, from 0 in the north-west corner. It prints as a line
/// for each row, with `#` for rock and `.` for floor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TileMap {
    pub(crate) floor: Bits,
    pub(crate) rooms: Vec<TileRoom>,
    pub(crate) areas: Vec<TileArea>,
}

/// A room of a [`TileMap`]: the rectangle around its floor, and its doors.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TileRoom {
    pub(crate) rect: Rect,
    doors: Vec<(Side, [i32; 2])>,
}

/// A part of a cave that was cut off from the others until tunnels joined them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TileArea {
    pub(crate) runs: Vec<Run>,
}

impl TileMap {
    /// For rooms that fill their rectangles. Each opening that a door fits has one.
    pub(crate) fn with_rooms(floor: Bits, rects: &[Rect]) -> Self {
        let room = |&rect: &Rect| {
            let mut doors = Vec::new();
            for side in Side::ALL {
                let open = rect.wall(side).places().filter(|&(x, y)| floor.get(x, y) && floor.is_neck(x, y));
                open.for_each(|(x, y)| doors.push((side, [x, y])));
            }
            TileRoom { rect, doors }
        };
        Self { rooms: rects.iter().map(room).collect(), areas: Vec::new(), floor }
    }

    /// For rooms of any shape, given the rectangles around them. A door is a room's if a tile next
    /// to it is in that rectangle and has another label. A pillar is not floor.
    pub(crate) fn from_tiles(tiles: &Tiles, rects: &[Rect]) -> Self {
        let mut floor = Bits::new(tiles.width(), tiles.height());
        for (x, y) in tiles.places() {
            floor.set(x, y, matches!(tiles.cell(x, y), Cell::Floor | Cell::Water | Cell::Door));
        }
        let room = |&rect: &Rect| {
            let mut doors = Vec::new();
            for (x, y) in rect.grown(1).places().filter(|&(x, y)| tiles.cell(x, y) == Cell::Door) {
                let leads_out = |side: &Side| {
                    let (inner_x, inner_y) = (x - side.step().0, y - side.step().1);
                    let inner = tiles.label(inner_x, inner_y);
                    rect.contains(inner_x, inner_y) && inner.is_some() && inner != tiles.label(x, y)
                };
                doors.extend(Side::ALL.into_iter().filter(leads_out).map(|side| (side, [x, y])));
            }
            doors.sort_unstable();
            TileRoom { rect, doors }
        };
        Self { floor, rooms: rects.iter().map(room).collect(), areas: Vec::new() }
    }

    /// Its number of columns, the rock border included.
    pub fn width(&self) -> i32 {
        self.floor.width()
    }

    /// Its number of rows, the rock border included.
    pub fn height(&self) -> i32 {
        self.floor.height()
    }

    /// Whether one can walk on a tile. A door's tile is floor, and off the map is rock.
    #[inline]
    pub fn is_floor(&self, [x, y]: [i32; 2]) -> bool {
        self.floor.get(x, y)
    }

    /// How many tiles are floor.
    pub fn floor_count(&self) -> usize {
        self.floor.count()
    }

    /// Its rooms, in the order of the dungeon's. A cave reports [`Self::areas`] instead.
    pub fn rooms(&self) -> &[TileRoom] {
        &self.rooms
    }

    /// A cave's separate areas as they were before they were joined. Other layouts have none.
    pub fn areas(&self) -> &[TileArea] {
        &self.areas
    }
}

impl fmt::Display for TileMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for y in 0..self.height() {
            (0..self.width()).try_for_each(|x| f.write_char(if self.floor.get(x, y) { '.' } else { '#' }))?;
            f.write_char('\n')?;
        }
        Ok(())
    }
}

impl TileRoom {
    /// The north-west tile of its rectangle.
    pub fn corner(&self) -> [i32; 2] {
        [self.rect.x, self.rect.y]
    }

    /// The width and height of its rectangle, which leaves out the walls.
    pub fn size(&self) -> [i32; 2] {
        [self.rect.width, self.rect.height]
    }

    /// The tiles of the doors in one of its walls, from west to east or north to south.
    pub fn doors(&self, side: Side) -> impl Iterator<Item = [i32; 2]> {
        self.doors.iter().filter(move |door| door.0 == side).map(|door| door.1)
    }
}

impl TileArea {
    /// Its tiles, in row order.
    pub fn tiles(&self) -> impl Iterator<Item = [i32; 2]> {
        self.runs.iter().flat_map(|run| run.places()).map(<[i32; 2]>::from)
    }

    /// How many tiles it has.
    pub fn tile_count(&self) -> usize {
        self.runs.iter().map(|run| (run.to - run.from) as usize).sum()
    }
}
