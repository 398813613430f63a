//! Generates sealed, walkable 3D dungeons and exports them as glTF.
//!
//! A [`Recipe`] says which dungeon is meant, and generating it gives a [`Dungeon`]:
//!
//! ```no_run
//! use undercroft::{ExportOptions, Recipe};
//!
//! let dungeon = Recipe::new("spine")?.set_seed("barrow").generate()?;
//! dungeon.export("barrow.glb", &ExportOptions::default())?;
//! # Ok::<(), undercroft::Error>(())
//! ```
//!
//! Without default features the crate needs no GPU and builds quickly. The feature `plugin` spawns
//! a dungeon in a Bevy app, and `viewer` adds the program's window. Items that these pages hide are
//! for the program and its benchmark, and may change.

// Each module uses only those above it.
mod error;

mod limits;

mod words;

mod progress;

mod files;

mod params;

mod seed;

mod geom;

mod tiles;

mod theme;

mod sketch;

mod layout;

mod stack;

mod import;

mod plan;

mod walk;

mod furnish;

mod texture;

mod model;

mod export_options;

mod recipe;

mod dungeon;

mod pipeline;

#[cfg(any(test, feature = "viewer"))]
mod game;

mod audit;

mod export;

mod open;

#[cfg(feature = "plugin")]
pub mod plugin;

#[cfg(feature = "viewer")]
mod viewer;

mod cli;

#[cfg(test)]
mod tests;

pub use cli::run_command_line;
pub use dungeon::{Door, Dungeon, Marker, Room};
pub use error::{Error, ErrorKind};
pub use export::{ExportOptions, Target};
pub use furnish::MarkerKind;
#[doc(hidden)]
pub use pipeline::Generator;
pub use recipe::{ExportSettings, Overwrite, OverwriteCause, Recipe};
pub use sketch::DoorKind;
pub use tiles::{Side, TileArea, TileMap, TileRoom};
