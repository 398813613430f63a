//! Room shapes that are drawn as text, and the set pieces among them.

mod shape;

mod format;

mod dictionary;

mod pieces;
mod random;

pub(super) use self::dictionary::Dictionary;
pub(crate) use self::dictionary::bare_shapes;
#[cfg(test)]
pub(super) use self::format::parse;
pub(super) use self::format::{NamedShape, PieceRole};
pub(super) use self::pieces::{LevelShare, SetPiece};
pub(crate) use self::random::any_shapes;
pub(super) use self::shape::{Exit, Shape, places};
