//! The tabletop's grid, and how many pixels a square of it gets.

use glam::{DVec2, UVec2};

use crate::error::{Error, Result};
use crate::export::flights::bounds_with;
use crate::export::paper::Sheet;
use crate::geom::area;

/// Importers fail on a picture with a longer side, often in silence.
const LONGEST_SIDE: u32 = 16_383;
/// Pixels to a square: Foundry's usual, its least, and the least that is still worth looking at.
const USUAL: u32 = 100;
const ENOUGH: u32 = 50;
const FEWEST: u32 = 25;
/// A picture that would have more pixels than this gets fewer to a square, as long as it has enough.
const HANDY_PIXELS: f64 = 40e6;
/// The floor takes up most of the file, and a browser stalls on one that is much larger than this gives.
const MOST_FLOOR_PIXELS: f64 = 30e6;
/// The least rock around the floor, in metres.
const MARGIN: f64 = 1.5;

/// Its lines run along the edges of the level's tiles.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grid {
    /// The north-west corner of the map, in metres.
    pub corner: DVec2,
    /// The width of a square, in metres.
    pub square: f64,
    pub squares: UVec2,
    /// Along the side of a square.
    pub pixels: u32,
}

impl Grid {
    pub fn around(sheet: &Sheet) -> Result<Self> {
        let (bounds, square) = (bounds_with(sheet.plan, sheet.index, &sheet.flights), sheet.square);
        let origin = sheet.level.origin.metres();
        let first = ((bounds.min.metres() - MARGIN - origin) / square).floor();
        let squares = (((bounds.max.metres() + MARGIN - origin) / square).ceil() - first).as_uvec2();
        let floor = sheet.sectors().map(|sector| area(sheet.plan.outline(sector))).sum::<f64>();
        let floor = floor / (square * square);
        let pixels = pixels_to_a_square(squares, floor).ok_or_else(|| {
            Error::input(format_args!(
                "level {} is too large for a tabletop: it is {} × {} squares, {floor:.0} of them floor, and \
                 the limits are {} squares to a side and {:.0} of floor; make it smaller, or export .svg",
                sheet.index + 1,
                squares.x,
                squares.y,
                LONGEST_SIDE / FEWEST,
                MOST_FLOOR_PIXELS / f64::from(FEWEST * FEWEST),
            ))
        })?;
        Ok(Self { corner: origin + first * square, square, squares, pixels })
    }

    /// Of the picture, in pixels.
    pub fn size(&self) -> UVec2 {
        self.squares * self.pixels
    }

    pub fn pixels_to_a_metre(&self) -> f32 {
        (f64::from(self.pixels) / self.square) as f32
    }
}

/// `floor` is in squares.
fn pixels_to_a_square(squares: UVec2, floor: f64) -> Option<u32> {
    let handy = (HANDY_PIXELS / squares.as_dvec2().element_product()).sqrt() as u32 / 10 * 10;
    let most = (LONGEST_SIDE / squares.max_element().max(1)).min((MOST_FLOOR_PIXELS / floor).sqrt() as u32);
    (most >= FEWEST).then(|| handy.clamp(ENOUGH, USUAL).min(most))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_square_has_under_fifty_pixels_only_where_a_limit_forces_it() {
        for (squares, floor, pixels) in [
            ([60, 40], 900.0, Some(100)),
            ([100, 80], 3000.0, Some(70)),
            ([327, 300], 12_000.0, Some(50)),
            ([328, 20], 3000.0, Some(49)),
            ([250, 250], 30_000.0, Some(31)),
            ([20, 655], 3000.0, Some(25)),
            ([20, 656], 3000.0, None),
            ([400, 400], 48_001.0, None),
        ] {
            assert_eq!(pixels_to_a_square(squares.into(), floor), pixels, "{squares:?}");
        }
    }
}
