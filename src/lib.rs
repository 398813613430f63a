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

// Only the command line uses the audit, the random recipes and the disk.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

// At every depth, a module imports only from its ancestors' own files and from modules declared before it.
mod base;
mod theme;
mod stages;
mod recipe;
mod dungeon;
mod export;
#[cfg(feature = "plugin")]
pub mod plugin;
#[cfg(feature = "viewer")]
mod viewer;
#[cfg(not(target_family = "wasm"))]
mod cli;
#[cfg(test)]
mod tests;

pub use base::error::{Error, ErrorKind};
pub use base::tiles::{Side, TileArea, TileMap, TileRoom};
#[cfg(not(target_family = "wasm"))]
pub use cli::run_command_line;
pub use dungeon::figures::{Figure, Figures, Wish};
#[doc(hidden)]
pub use dungeon::pipeline::Generator;
pub use dungeon::{Door, Dungeon, Marker, Room};
pub use export::{ExportOptions, Target};
pub use recipe::{ExportSettings, Overwrite, OverwriteCause, Recipe};
pub use stages::furnish::{MarkerKind, TrapKind};
pub use stages::sketch::DoorKind;
#[doc(hidden)]
pub use theme::art::kit_of_boxes;
