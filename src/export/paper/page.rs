//! Puts sheets one under the other, with a title, headings, scales, north, a legend and a frame.

use glam::DVec2;

use super::legend::Legend;
use super::lettering::{self, Anchor, TextLine, escape, text};
use super::pen::Pen;
use super::sheet::MapSheet;
use super::{PaperStyle, TILE, floor, hatching, labels, signs};
use crate::base::words::capital;
use crate::dungeon::Dungeon;
use crate::export::ExportOptions;

const LONGEST_TITLE: usize = 70;
const NARROWEST: f64 = 480.0;
/// The marks around the maps grow with a page that is larger than this, so that they can be read
/// when all of it is in view.
const USUAL_WIDTH: f64 = 1200.0;
const LONGEST_SEED: usize = 40;

// These lengths grow with the page.
const FRAME: f64 = 12.0;
const INDENT: f64 = 40.0;
const TITLE: f64 = 88.0;
const HEADING: f64 = 52.0;
const FOOT: f64 = 60.0;

pub(super) struct Page<'a> {
    dungeon: &'a Dungeon,
    /// Starts every id.
    id: String,
    /// Each with the place of its corner.
    sheets: Vec<(MapSheet<'a>, DVec2)>,
    titled: bool,
    legend: Legend,
    /// How much larger than usual the marks around the maps are; 0 if there are none.
    growth: f64,
    pub size: DVec2,
}

impl<'a> Page<'a> {
    pub fn whole(dungeon: &'a Dungeon, options: &ExportOptions) -> Self {
        Self::new(dungeon, "map".to_owned(), |level| options.has_level(level), true)
    }

    pub fn of_level(dungeon: &'a Dungeon, level: usize) -> Self {
        Self::new(dungeon, format!("map{}", level + 1), |other| other == level, false)
    }

    /// A sheet with nothing around it.
    #[cfg(any(test, feature = "viewer"))]
    pub fn bare(sheet: MapSheet<'a>) -> Self {
        let (dungeon, size, id) = (sheet.dungeon, sheet.size, "map".to_owned());
        Self {
            dungeon,
            id,
            sheets: vec![(sheet, DVec2::ZERO)],
            titled: false,
            legend: Legend::default(),
            growth: 0.0,
            size,
        }
    }

    fn new(dungeon: &'a Dungeon, id: String, holds: impl Fn(usize) -> bool, titled: bool) -> Self {
        let mut sheets: Vec<MapSheet> =
            (0..dungeon.plan.levels.len()).map(|level| MapSheet::new(dungeon, level)).collect();
        // All levels of the dungeon count, so that what lies over each other is drawn under each other.
        let west = sheets.iter().map(|sheet| sheet.corner.x).fold(f64::MAX, f64::min);
        let east = sheets.iter().map(|sheet| sheet.corner.x + sheet.size.x).fold(f64::MIN, f64::max);
        let widest = (east - west).max(NARROWEST);
        sheets.retain(|sheet| holds(sheet.index));
        // In quarters, which keeps everything on whole pixels.
        let growth = (widest / USUAL_WIDTH * 4.0).floor().max(4.0) / 4.0;
        let size = DVec2::new(widest + 2.0 * FRAME * growth, (if titled { TITLE } else { FRAME }) * growth);
        let legend = Legend::new(&sheets, size.x / growth - 2.0 * INDENT);
        let mut page = Self { dungeon, id, sheets: Vec::new(), titled, legend, growth, size };
        for sheet in sheets {
            page.size.y += if page.has_headings() { HEADING * growth } else { 0.0 };
            let at = DVec2::new(((size.x - west - east) / 2.0).floor() + sheet.corner.x, page.size.y);
            page.size.y += sheet.size.y + FOOT * growth;
            page.sheets.push((sheet, at));
        }
        page.size.y += (page.legend.height() + FRAME) * growth;
        page
    }

    fn has_headings(&self) -> bool {
        self.titled && self.dungeon.plan.levels.len() > 1
    }

    pub fn svg(&self, style: PaperStyle) -> String {
        let (id, [width, height]) = (&self.id, self.size.to_array());
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
             width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
             font-family=\"'DejaVu Serif', Georgia, serif\" text-rendering=\"geometricPrecision\">\n\
             <title>{}</title>\n<rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n",
            escape(&title(self.dungeon))
        );
        if style.is_detailed() {
            let rock = hatching::pattern(id, self.dungeon.recipe.root_seed());
            svg += &format!("<defs>\n{rock}{}</defs>\n", floor::grid_pattern(id));
        }
        for (sheet, at) in &self.sheets {
            svg += &sheet.svg(*at, id, style);
        }
        if self.growth > 0.0 {
            svg += &format!("<g transform=\"scale({})\">\n{}</g>\n", self.growth, self.marks(style));
        }
        svg + "</svg>\n"
    }

    /// All that is around the maps, before it grows.
    fn marks(&self, style: PaperStyle) -> String {
        let (size, mut svg) = (self.size / self.growth, String::new());
        let (mut lines, mut solid) = (Pen::default(), Pen::default());
        let fitted = |y: f64, largest: f64, is_bold: bool, paint: &str, words: &str| {
            let line = TextLine::new(words, is_bold);
            let font = largest.min((size.x - 2.0 * INDENT) / line.width());
            line.svg(Anchor::Left(DVec2::new(INDENT, y)), font, paint, style)
        };
        lines.ring(rectangle(DVec2::splat(FRAME + 0.5), size - FRAME - 0.5));
        if self.titled {
            svg += &(fitted(60.0, 30.0, true, "", &title(self.dungeon))
                + &fitted(82.0, 13.0, false, "fill=\"#555\"", &about(self.dungeon)));
        }
        for (sheet, at) in &self.sheets {
            let [top, bottom] = [at.y, at.y + sheet.size.y].map(|y| (y / self.growth).round());
            if self.has_headings() {
                let heading = format!("Level {} · {}", sheet.index + 1, layout(self.dungeon, sheet.index));
                svg += &fitted(top - 10.0, 20.0, true, "", &heading);
                lines.line([INDENT, size.x - INDENT].map(|x| DVec2::new(x, top - 1.5)));
            }
            svg += &self.scale(sheet, DVec2::new(INDENT + 0.5, bottom + 26.5), &mut lines, &mut solid);
            svg += &north(DVec2::new(size.x - INDENT - 16.0, bottom + 28.0), &mut lines, &mut solid);
        }
        svg += &self.legend.svg(DVec2::new(INDENT, (size.y - FRAME - self.legend.height()).round()));
        svg + &solid.path("fill=\"#000\"") + &lines.path("fill=\"none\" stroke=\"#000\"")
    }

    /// A bar of five parts, each a whole number of squares long.
    fn scale(&self, sheet: &MapSheet, at: DVec2, lines: &mut Pen, solid: &mut Pen) -> String {
        let squares = self.growth.ceil();
        let part = squares * TILE / self.growth;
        let corner = |parts: f64, y: f64| at + DVec2::new(parts * part, y);
        lines.ring(rectangle(at, corner(5.0, 6.0)));
        for first in [0.0, 2.0, 4.0] {
            solid.ring(rectangle(corner(first, 0.0), corner(first + 1.0, 6.0)));
        }
        let metres = |squares: f64| format!("{} m", (squares * sheet.square * 1e3).round() / 1e3);
        let over = "font-size=\"11\" text-anchor=\"middle\"";
        text(corner(0.0, -5.5), over, "0")
            + &text(corner(5.0, -5.5), over, &metres(5.0 * squares))
            + &text(
                corner(5.0, 6.5) + DVec2::X * 24.0,
                "font-size=\"11\"",
                &format!("1 square = {}", metres(1.0)),
            )
    }
}

fn layout(dungeon: &Dungeon, level: usize) -> &'static str {
    dungeon.recipe.layout(Some(level as u32 + 1)).name
}

fn seed(dungeon: &Dungeon) -> String {
    lettering::shortened(dungeon.recipe.seed(), LONGEST_SEED)
}

/// A map's own, or one such as "The Maze of Barrow".
pub(in crate::export) fn title(dungeon: &Dungeon) -> String {
    if let Some(own) = dungeon.title() {
        return lettering::shortened(&own, LONGEST_TITLE);
    }
    match (
        capital(dungeon.plan.levels[0].building.as_deref().unwrap_or(layout(dungeon, 0))),
        seed(dungeon).trim(),
    ) {
        (layout, "") => format!("The {layout}"),
        (layout, seed) if seed.starts_with(char::is_numeric) => format!("The {layout}, No. {seed}"),
        (layout, seed) => format!("The {layout} of {}", capital(seed)),
    }
}

/// The line under the title.
pub(in crate::export) fn about(dungeon: &Dungeon) -> String {
    let rooms = dungeon.rooms().count();
    let plural = if rooms == 1 { "" } else { "s" };
    let extent = match dungeon.plan.levels.len() {
        1 => format!("layout {}", layout(dungeon, 0)),
        levels => format!("{levels} levels"),
    };
    format!("{rooms} room{plural} · {extent} · seed “{}”", seed(dungeon))
}

fn rectangle(min: DVec2, max: DVec2) -> [DVec2; 4] {
    [min, DVec2::new(max.x, min.y), max, DVec2::new(min.x, max.y)]
}

/// A compass rose of four points, each half black.
fn north(middle: DVec2, lines: &mut Pen, solid: &mut Pen) -> String {
    for (way, length) in [(DVec2::NEG_Y, 22.0), (DVec2::X, 16.0), (DVec2::Y, 16.0), (DVec2::NEG_X, 16.0)] {
        let (tip, waist, side) = (middle + way * length, middle + way * 4.0, way.perp() * 4.0);
        solid.ring([middle, tip, waist + side]);
        lines.line([waist - side, tip, waist + side]);
    }
    text(middle - DVec2::Y * 26.0, "font-size=\"13\" font-weight=\"bold\" text-anchor=\"middle\"", "N")
}

impl MapSheet<'_> {
    /// Draws the map with its corner at `at`. `page` starts the ids of the page's patterns.
    fn svg(&self, at: DVec2, page: &str, style: PaperStyle) -> String {
        let shift = at - self.corner;
        let mut svg = format!("<g transform=\"translate({} {})\">\n", shift.x, shift.y);
        svg += &floor::draw(self, page, style);
        svg += &signs::draw(self, style);
        if style.is_detailed() {
            svg += &labels::draw(self, style);
        }
        svg + "</g>\n"
    }
}
