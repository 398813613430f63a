//! Maps of square tiles. x runs east and y south, from the north-west corner.

mod map;
mod rect;
mod bits;
mod report;
mod sets;

pub(crate) use bits::{Bits, Run};
pub(crate) use map::{Cell, STEPS, Tiles};
pub(crate) use rect::Rect;
pub use rect::Side;
pub use report::{TileArea, TileMap, TileRoom};
pub(crate) use sets::Sets;
