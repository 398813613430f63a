//! Tests of the program and the public API. They are one binary, because Bevy links slowly.

mod catalog;
mod cli;
mod exports;
mod failures;
mod limits;
mod program;
mod reference;
mod regressions;
#[cfg(all(feature = "viewer", target_os = "linux"))]
mod window;
