//! Tests of the program and the public API. They are one binary, because Bevy links slowly.

mod addon;
mod catalog;
mod cli;
mod exports;
mod failures;
mod find;
mod guard;
mod leaks;
mod limits;
mod manual;
mod program;
mod reference;
mod regressions;
mod saving;
mod settings;
mod text_maps;
#[cfg(all(feature = "viewer", target_os = "linux"))]
mod window;
