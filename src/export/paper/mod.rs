//! The paper map: black on white, in the style of a map drawn by hand for the table.
//!
//! It is written as SVG, and every picture of it is that SVG drawn by `resvg`.

mod pen;
mod hatching;
mod shaping;
mod lettering;
mod sheet;
mod floor;
mod sign;
mod inks;
mod signs;
mod labels;
mod legend;
mod page;
mod raster;

use std::io::{self, Write};

pub(super) use self::lettering::escape;
use self::page::Page;
pub(super) use self::page::{about, title};
#[cfg(any(test, feature = "viewer"))]
pub(crate) use self::raster::{Picture, picture};
pub(super) use self::raster::{lacking_fonts, write_png};
#[cfg(feature = "viewer")]
pub(crate) use self::shaping::{add_font, added_fonts};
pub(super) use self::sheet::MapSheet;
use super::ExportOptions;
use crate::dungeon::Dungeon;

/// The width of a tile. Lengths on the paper are in pixels of the SVG.
const TILE: f64 = 25.0;
const NUMBER_SIZE: f64 = 15.0;

/// What to draw, and for what size.
#[derive(Clone, Copy, Debug)]
struct PaperStyle {
    /// The font size of room numbers, if they are shown.
    number_size: Option<f64>,
    /// How many pixels of the picture one pixel of the SVG will cover.
    zoom: f64,
    /// Whether `resvg` draws it, which has only the built-in font, and so gets other letters as outlines.
    is_for_pixels: bool,
}

impl PaperStyle {
    fn full_size(options: &ExportOptions) -> Self {
        Self { number_size: options.room_numbers.then_some(NUMBER_SIZE), zoom: 1.0, is_for_pixels: false }
    }

    /// Whether hatching, grid, ticks and labels can be made out. If not they are left out, which
    /// also keeps the pictures of huge dungeons quick.
    fn is_detailed(self) -> bool {
        self.zoom >= 0.35
    }
}

pub(super) fn write_svg(dungeon: &Dungeon, options: &ExportOptions, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(Page::whole(dungeon, options).svg(PaperStyle::full_size(options)).as_bytes())
}

/// One level, counted from 0, as an `<svg>` element without the title. Its ids are its own, so
/// all levels can stand in one HTML page.
pub(super) fn level_svg(dungeon: &Dungeon, level: usize) -> String {
    let page = Page::of_level(dungeon, level);
    // It is shrunk to the width of a sheet of paper, where its numbers must still be read.
    let number_size = (page.size.x / 70.0).round().clamp(NUMBER_SIZE, 28.0);
    page.svg(PaperStyle { number_size: Some(number_size), zoom: 1.0, is_for_pixels: false })
}
