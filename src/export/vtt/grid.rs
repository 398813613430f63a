//! The tabletop's grid, and how many pixels a square of it gets.

use glam::{DVec2, UVec2};

use crate::base::error::{Error, Result};
use crate::base::geom::{Bounds, area};
use crate::dungeon::Dungeon;
use crate::export::flights::bounds_with;
use crate::export::paper::MapSheet;
use crate::export::{ExportOptions, Target};

/// Importers fail on a picture with a longer side, often in silence.
const LONGEST_SIDE: u32 = 16_383;
/// Pixels to a square: what Foundry's importer takes any file to have, what still looks sharp, and the
/// least that is worth looking at.
pub(super) const USUAL: u32 = 100;
const ENOUGH: u32 = 50;
const FEWEST: u32 = 25;
/// The most squares to a side that can have the usual pixels.
pub(super) const MOST_USUAL: u32 = LONGEST_SIDE / USUAL;
/// A picture that would have more pixels than this gets fewer to a square, as long as it has enough.
const HANDY_PIXELS: f64 = 40e6;
/// The floor takes up most of the file, and a browser stalls on one that is much larger than this gives.
const MOST_FLOOR_PIXELS: f64 = 30e6;
/// The least rock around the floor, in metres.
const MARGIN: f64 = 1.5;

/// Its lines run along the edges of the levels' tiles.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grid {
    /// The north-west corner of the map, in metres.
    pub corner: DVec2,
    /// The width of a square, in metres.
    pub square: f64,
    pub squares: UVec2,
    /// How many pixels are painted along the side of a square.
    painted: u32,
    /// How many times the file repeats each of them, both ways. That takes little time.
    pub repeats: u32,
}

impl Grid {
    /// The one grid of all files of an export, so that their levels lie over each other. It has room
    /// for the levels that are left out too, unless that would cost pixels.
    pub fn of(dungeon: &Dungeon, options: &ExportOptions) -> Result<Self> {
        let sheets: Vec<MapSheet> =
            (0..dungeon.plan.levels.len()).map(|level| MapSheet::new(dungeon, level)).collect();
        let all: Vec<&MapSheet> = sheets.iter().collect();
        let chosen: Vec<&MapSheet> = sheets.iter().filter(|sheet| options.has_level(sheet.index)).collect();
        let around = |sheets: &[&MapSheet]| Self::around(sheets, options.target);
        chosen.chunks(1).try_for_each(|alone| around(alone).map(drop))?;
        let own = around(&chosen)?;
        Ok(around(&all).ok().filter(|whole| whole.pixels() == own.pixels()).unwrap_or(own))
    }

    /// There is at least one sheet.
    fn around(sheets: &[&MapSheet], target: Target) -> Result<Self> {
        let (plan, square) = (sheets[0].plan, sheets[0].square);
        let outline = |sheet: &&MapSheet| bounds_with(plan, sheet.index, &sheet.flights).outline();
        let bounds = Bounds::of(sheets.iter().flat_map(outline));
        // Levels are stacked whole tiles apart.
        let origin =
            plan.levels.iter().find(|level| level.tiles.is_some()).unwrap_or(&plan.levels[0]).origin.metres();
        let first = ((bounds.min.metres() - MARGIN - origin) / square).floor();
        let squares = (((bounds.max.metres() + MARGIN - origin) / square).ceil() - first).as_uvec2();
        let floor = |sheet: &&MapSheet| sheet.sectors().map(|sector| area(plan.outline(sector))).sum::<f64>();
        let floor = sheets.iter().map(floor).fold(0.0, f64::max) / (square * square);
        let pixels = pixels_to_a_square(squares, floor).ok_or_else(|| {
            let (what, remedy) = match sheets {
                [only] => (format!("level {}", only.index + 1), "make it smaller"),
                _ => ("the frame that the levels share".to_owned(), "export one level at a time"),
            };
            Error::input(format_args!(
                "{what} is too large for a tabletop: it is {} × {} squares, {floor:.0} of them floor, and \
                 the limits are {} squares to a side and {:.0} of floor; {remedy}, or export .svg",
                squares.x,
                squares.y,
                LONGEST_SIDE / FEWEST,
                MOST_FLOOR_PIXELS / f64::from(FEWEST * FEWEST),
            ))
        })?;
        let (painted, repeats) = match target {
            Target::MapTool => (pixels, 1),
            _ => for_foundry(squares, pixels),
        };
        Ok(Self { corner: origin + first * square, square, squares, painted, repeats })
    }

    /// Along the side of a square, in the file.
    pub fn pixels(&self) -> u32 {
        self.painted * self.repeats
    }

    /// Of the picture as it is painted, in pixels.
    pub fn size(&self) -> UVec2 {
        self.squares * self.painted
    }

    /// How large the file of a level will roughly be.
    #[cfg(any(test, feature = "viewer"))]
    pub fn likely_bytes(&self, sheet: &MapSheet) -> u64 {
        // For each painted pixel, as base64.
        let (of_rock, of_floor) = (0.03, 0.5);
        let floor: f64 = sheet.sectors().map(|sector| area(sheet.plan.outline(sector))).sum();
        let floor = floor * f64::from(self.pixels_to_a_metre()).powi(2);
        let all = self.size().as_dvec2().element_product();
        ((floor * of_floor + (all - floor) * of_rock) * f64::from(self.repeats).sqrt()) as u64
    }

    pub fn pixels_to_a_metre(&self) -> f32 {
        (f64::from(self.painted) / self.square) as f32
    }
}

/// `floor` is in squares.
fn pixels_to_a_square(squares: UVec2, floor: f64) -> Option<u32> {
    let handy = (HANDY_PIXELS / squares.as_dvec2().element_product()).sqrt() as u32 / 10 * 10;
    let most = (LONGEST_SIDE / squares.max_element().max(1)).min((MOST_FLOOR_PIXELS / floor).sqrt() as u32);
    (most >= FEWEST).then(|| handy.clamp(ENOUGH, USUAL).min(most))
}

/// What to paint in place of `pixels` to a square, and how often to repeat it, to have the usual number.
fn for_foundry(squares: UVec2, pixels: u32) -> (u32, u32) {
    match pixels {
        _ if squares.max_element() > MOST_USUAL => (pixels, 1),
        80.. => (USUAL, 1),
        40.. => (USUAL / 2, 2),
        _ => (USUAL / 4, 4),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn foundry_gets_its_hundred_pixels_wherever_a_picture_can_hold_them() {
        for (side, share) in (1..=200).flat_map(|side| [(side, 0.1), (side, 1.0)]) {
            let (squares, floor) = (UVec2::splat(side), f64::from(side * side) * share);
            let (painted, repeats) = for_foundry(squares, pixels_to_a_square(squares, floor).unwrap());
            assert_eq!(painted * repeats == 100, side <= 163, "{side}");
            assert!(
                side * painted * repeats < 16_384 && floor * f64::from(painted * painted) < 50e6,
                "{side}"
            );
        }
    }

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
