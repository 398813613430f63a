//! Maps that were drawn elsewhere. `read` turns a file into tiles, `build` turns those into
//! sketches, and the layout `map` puts both into the pipeline.

mod plot;
mod build;
mod random;
mod read;
mod layout;
#[cfg(test)]
mod tests;

pub(crate) use self::layout::{Imported, LAYOUT};
use self::plot::Plot;
pub(crate) use self::random::any_map;
pub(crate) use self::read::{bare_text, json_format, text_format};
use crate::stages::sketch::{GOING, RISE};

/// What a map's file holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Map {
    pub title: Option<String>,
    pub story: Option<String>,
    /// The width of its squares in metres, if its format has a scale.
    pub cell: Option<f64>,
    /// The theme that it asks for, if any.
    pub theme: Option<&'static str>,
    /// From the top down, and in register.
    levels: Vec<Plot>,
    /// About the file as a whole.
    warnings: Vec<String>,
}

impl Map {
    pub fn level_count(&self) -> usize {
        self.levels.len()
    }

    /// Whether it says which monsters and treasure its rooms hold.
    pub fn is_stocked(&self) -> bool {
        self.levels.iter().flat_map(|plot| &plot.areas).any(|area| area.label.stock.is_some())
    }

    /// The most that all its stairs between levels can climb as they are drawn, if it has any.
    /// That and `cell` are in millimetres.
    pub fn highest_storey(&self, cell: i32) -> Option<i32> {
        build::shortest_flight(self).map(|tiles| (tiles * cell / GOING + 1) * RISE)
    }
}
