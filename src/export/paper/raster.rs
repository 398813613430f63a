//! Draws a page as pixels. It looks the same on every machine, as long as the built-in font has its letters.

use std::collections::BTreeSet;
use std::io::{self, Write};

use glam::DVec2;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};
use resvg::tiny_skia::{Color, Pixmap, Transform};
use resvg::usvg::{Font, FontData, FontKey, FontResolver, Options, Resolvers, Tree};

use super::lettering::TextLine;
use super::page::{Page, about, title};
use super::{PaperStyle, labels, shaping};
use crate::base::limits::IS_WEB;
use crate::dungeon::Dungeon;
use crate::export::ExportOptions;

/// A larger page is scaled down to this many pixels, which take 256 MB while it is drawn.
const MOST_PIXELS: f64 = 64e6;
/// Many programs cannot open a picture with a longer side.
const LONGEST_SIDE: f64 = 32_000.0;

/// DejaVu Serif, plain and bold, whatever family is asked for.
struct Fonts;

impl FontResolver for Fonts {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        Some(FontKey(u64::from(font.weight() > 500)))
    }

    fn select_fallback(&self, _: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        Some(FontData::new(shaping::font(key.0 != 0), 0))
    }
}

/// The zoom nearest to `wanted` that keeps a page within the limits.
fn allowed_zoom(size: DVec2, wanted: f64) -> f64 {
    wanted.min((MOST_PIXELS / size.element_product()).sqrt()).min(LONGEST_SIDE / size.max_element())
}

/// The page fills the picture exactly, and every pixel is opaque.
fn render(page: &Page, style: PaperStyle) -> io::Result<Pixmap> {
    let fonts = Resolvers { font: &Fonts, ..Resolvers::default() };
    let tree = Tree::from_str(&page.svg(style), &Options::default(), &fonts).map_err(io::Error::other)?;
    let size = (page.size * style.zoom + 1e-6).floor().max(DVec2::ONE);
    let mut pixmap = Pixmap::new(size.x as u32, size.y as u32).ok_or(io::ErrorKind::OutOfMemory)?;
    pixmap.fill(Color::WHITE);
    let scale = (size / page.size).as_vec2();
    resvg::render(&tree, Transform::from_scale(scale.x, scale.y), &mut pixmap.as_mut());
    Ok(pixmap)
}

pub(in crate::export) fn write_png(
    dungeon: &Dungeon,
    options: &ExportOptions,
    out: &mut dyn Write,
) -> io::Result<()> {
    let page = Page::whole(dungeon, options);
    let zoom = allowed_zoom(page.size, 1.0);
    let pixmap = render(&page, PaperStyle { zoom, is_for_pixels: true, ..PaperStyle::full_size(options) })?;
    let greys: Vec<u8> = pixmap.data().iter().step_by(4).copied().collect();
    PngEncoder::new_with_quality(out, CompressionType::Default, FilterType::NoFilter)
        .write_image(&greys, pixmap.width(), pixmap.height(), ExtendedColorType::L8)
        .map_err(io::Error::other)
}

/// Tells of letters that a PNG cannot show, since no font on this machine has them.
pub(in crate::export) fn lacking_fonts(dungeon: &Dungeon, options: &ExportOptions) -> Option<String> {
    let spaces = dungeon.plan.spaces.iter().filter(|space| options.has_level(space.level));
    let names = spaces.map(labels::name).filter(|name| !name.is_empty());
    let texts = names.chain([title(dungeon), about(dungeon)]);
    let lacking: BTreeSet<char> = texts.flat_map(|text| TextLine::new(&text, false).lacking()).collect();
    let some: Vec<String> =
        lacking.iter().take(3).map(|&letter| format!("{letter} (U+{:04X})", u32::from(letter))).collect();
    let more = if lacking.len() > some.len() { " and others" } else { "" };
    (!some.is_empty()).then(|| {
        let remedy = if IS_WEB { "open a font's file" } else { "install one" };
        format!(
            "the PNG lacks {}{more}, which no installed font can draw; {remedy}, such as Noto, or export .svg",
            some.join(", ")
        )
    })
}

/// One level's map without a title or a frame, for the screen.
#[cfg(any(test, feature = "viewer"))]
#[derive(Clone, Debug)]
pub(crate) struct Picture {
    /// Opaque RGBA, row by row from the north.
    pub pixels: Vec<u8>,
    /// Width and height in pixels.
    pub size: [u32; 2],
    /// Its north-west corner and its size in the world, in metres.
    corner: DVec2,
    extent: DVec2,
}

#[cfg(any(test, feature = "viewer"))]
impl Picture {
    /// Where a place in the world, in metres, is in the picture: from 0 to 1 rightwards and down.
    pub fn share_of(&self, world: DVec2) -> DVec2 {
        (world - self.corner) / self.extent
    }

    /// The inverse of [`Self::share_of`].
    pub fn world_at(&self, share: DVec2) -> DVec2 {
        self.corner + share * self.extent
    }
}

/// Draws a level, counted from 0, with a longer side of `longest_side` pixels.
#[cfg(any(test, feature = "viewer"))]
pub(crate) fn picture(dungeon: &Dungeon, level: usize, longest_side: u32) -> Picture {
    let sheet = super::sheet::MapSheet::new(dungeon, level);
    let corner = sheet.world(sheet.corner);
    let extent = sheet.world(sheet.corner + sheet.size) - corner;
    let zoom = allowed_zoom(sheet.size, f64::from(longest_side) / sheet.size.max_element());
    let style = PaperStyle { number_size: Some(super::NUMBER_SIZE), zoom, is_for_pixels: true };
    // The map is an aid, so if it cannot be drawn a blank one will do.
    let (size, pixels) = render(&Page::bare(sheet), style)
        .map_or(([1; 2], vec![255; 4]), |pixmap| ([pixmap.width(), pixmap.height()], pixmap.take()));
    Picture { pixels, size, corner, extent }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_huge_page_is_scaled_down() {
        assert_eq!(allowed_zoom(DVec2::new(2100.0, 29_000.0), 1.0), 1.0);
        assert_eq!(allowed_zoom(DVec2::splat(32_000.0), 1.0), 0.25);
        assert_eq!(allowed_zoom(DVec2::new(500.0, 64_000.0), 1.0), 0.5);
    }
}
