//! What every stage needs, and what knows of no dungeon.

pub(crate) mod error;
pub(crate) mod limits;
pub(crate) mod words;
pub(crate) mod digest;
pub(crate) mod progress;
pub(crate) mod seed;
pub(crate) mod geom;
pub(crate) mod files;
pub(crate) mod params;
pub(crate) mod tiles;
