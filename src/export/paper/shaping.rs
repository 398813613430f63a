//! Turns text into glyphs: those of the built-in font, or where it lacks a letter, of the system's fonts.

use std::fmt::Write;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use cosmic_text::fontdb::{Database, Source};
use cosmic_text::skrifa::outline::OutlinePen;
use cosmic_text::skrifa::prelude::{FontRef, GlyphId, MetadataProvider, Size};
use cosmic_text::{
    Attrs, AttrsList, Family, FontSystem, Hinting, LayoutGlyph, LayoutLine, ShapeLine, Shaping, Weight, Wrap,
};
use glam::Vec2;

/// The font size that text is shaped at, and outlines are given at.
pub(super) const EM: f32 = 1000.0;

static BUILT_IN: LazyLock<Mutex<FontSystem>> =
    LazyLock::new(|| Mutex::new(FontSystem::new_with_locale_and_db("en".to_owned(), built_in())));

/// Finding them takes a while, so it waits until a text needs them.
static SYSTEM: LazyLock<Mutex<FontSystem>> = LazyLock::new(|| {
    let mut fonts = built_in();
    fonts.load_system_fonts();
    // It picks the forms of Chinese characters, and Japanese and Korean are known only without a country.
    let locale = sys_locale::get_locale().unwrap_or_default();
    let language = locale.split('-').next().filter(|language| ["ja", "ko"].contains(language));
    Mutex::new(FontSystem::new_with_locale_and_db(language.unwrap_or(&locale).to_owned(), fonts))
});

/// The fonts that the user has opened, which count among the system's from then on.
#[cfg(feature = "viewer")]
static ADDED: Mutex<Vec<Arc<Vec<u8>>>> = Mutex::new(Vec::new());

#[cfg(feature = "viewer")]
pub(crate) fn added_fonts() -> Vec<Arc<Vec<u8>>> {
    ADDED.lock().unwrap_or_else(PoisonError::into_inner).clone()
}

/// Tells whether the bytes are a font.
#[cfg(feature = "viewer")]
pub(crate) fn add_font(bytes: Vec<u8>) -> bool {
    let (mut fonts, bytes) = (SYSTEM.lock().unwrap_or_else(PoisonError::into_inner), Arc::new(bytes));
    let is_font = FontRef::from_index(&bytes, 0).is_ok()
        && !fonts.db_mut().load_font_source(Source::Binary(Arc::clone(&bytes) as _)).is_empty();
    ADDED.lock().unwrap_or_else(PoisonError::into_inner).extend(is_font.then_some(bytes));
    is_font
}

/// The file of the built-in font.
pub(super) fn font(is_bold: bool) -> &'static [u8] {
    if is_bold { dejavu::serif::bold() } else { dejavu::serif::regular() }
}

fn built_in() -> Database {
    let mut fonts = Database::new();
    for is_bold in [false, true] {
        fonts.load_font_source(Source::Binary(Arc::new(font(is_bold))));
    }
    fonts
}

/// One line of glyphs.
#[derive(Clone)]
pub(super) struct Shaped {
    /// In font sizes.
    pub width: f64,
    /// None if the built-in font has every letter.
    pub outlines: Option<Outlines>,
}

#[derive(Clone, Default)]
pub(super) struct Outlines {
    /// The data of a path, from the left end of the baseline.
    pub path: String,
    /// How far they reach over and under the baseline, in font sizes.
    pub reach: [f64; 2],
    pub is_right_to_left: bool,
    /// The letters that no font can draw.
    pub lacking: Vec<char>,
}

/// Gives `read` the shaped text, and the system's fonts if it took them. It must hold no line break.
fn with_glyphs<T>(
    text: &str,
    is_bold: bool,
    read: impl FnOnce(ShapeLine, Option<&mut FontSystem>) -> T,
) -> T {
    let weight = if is_bold { Weight::BOLD } else { Weight::NORMAL };
    let style = AttrsList::new(&Attrs::new().family(Family::Name("DejaVu Serif")).weight(weight));
    let shape = |fonts: &mut FontSystem| ShapeLine::new(fonts, text, &style, Shaping::Advanced, 1);
    let mut fonts = BUILT_IN.lock().unwrap_or_else(PoisonError::into_inner);
    let line = shape(&mut fonts);
    let is_whole =
        line.spans.iter().flat_map(|span| &span.words).flat_map(|word| &word.glyphs).all(|glyph| {
            glyph.glyph_id != 0 && fonts.db().face(glyph.font_id).is_some_and(|face| face.weight == weight)
        });
    drop(fonts);
    if is_whole {
        return read(line, None);
    }
    let mut fonts = SYSTEM.lock().unwrap_or_else(PoisonError::into_inner);
    read(shape(&mut fonts), Some(&mut fonts))
}

fn lay_out(line: &ShapeLine, widest: Option<f64>, wrap: Wrap) -> Vec<LayoutLine> {
    line.layout(EM, widest.map(|widest| widest as f32 * EM), wrap, None, None, Hinting::Disabled)
}

pub(super) fn shape(text: &str, is_bold: bool) -> Shaped {
    with_glyphs(text, is_bold, |line, fonts| {
        let glyphs: Vec<LayoutGlyph> =
            lay_out(&line, None, Wrap::None).into_iter().flat_map(|line| line.glyphs).collect();
        // A reader's fonts may have what ours lack, and no letter is much wider than it is high.
        let advance = |glyph: &LayoutGlyph| if glyph.glyph_id == 0 { EM } else { glyph.w };
        let width = f64::from(glyphs.iter().map(advance).sum::<f32>() / EM);
        let outlines = fonts.map(|fonts| {
            let left = glyphs.iter().map(|glyph| glyph.x).fold(f32::MAX, f32::min);
            let outlines = Outlines { is_right_to_left: line.rtl, ..Outlines::default() };
            let mut tracer = Tracer { origin: Vec2::ZERO, outlines };
            for glyph in &glyphs {
                tracer.origin =
                    Vec2::new(glyph.x - left + glyph.x_offset * EM, glyph.y - glyph.y_offset * EM);
                if tracer.trace(glyph, fonts).is_none() || glyph.glyph_id == 0 {
                    tracer
                        .outlines
                        .lacking
                        .extend(text.get(glyph.start..).and_then(|rest| rest.chars().next()));
                }
            }
            tracer.outlines
        });
        Shaped { width, outlines }
    })
}

/// Where each line starts, in bytes, if it may be `widest` font sizes wide. A wider word stays whole,
/// unless it `may_break_words`.
pub(super) fn line_starts(text: &str, widest: f64, may_break_words: bool) -> Vec<usize> {
    let wrap = if may_break_words { Wrap::WordOrGlyph } else { Wrap::Word };
    let lines = with_glyphs(text, false, |line, _| lay_out(&line, Some(widest), wrap));
    let firsts = lines.iter().filter_map(|line| line.glyphs.iter().map(|glyph| glyph.start).min());
    let mut starts: Vec<usize> = firsts.chain([0]).collect();
    starts.sort_unstable();
    starts.dedup();
    starts
}

struct Tracer {
    /// Of the glyph that is being traced.
    origin: Vec2,
    outlines: Outlines,
}

impl Tracer {
    /// It fails where a font has pictures in place of outlines.
    fn trace(&mut self, glyph: &LayoutGlyph, fonts: &FontSystem) -> Option<()> {
        fonts.db().with_face_data(glyph.font_id, |file, index| {
            let font = FontRef::from_index(file, index).ok()?;
            let weight = font.axes().location([("wght", f32::from(glyph.font_weight.0))]);
            let outline = font.outline_glyphs().get(GlyphId::from(glyph.glyph_id))?;
            outline.draw((Size::new(EM), &weight), self).ok().map(drop)
        })?
    }

    fn step(&mut self, command: char, points: &[[f32; 2]]) {
        let Outlines { path, reach, .. } = &mut self.outlines;
        path.push(command);
        for &[x, up] in points {
            let at = self.origin + Vec2::new(x, -up);
            *reach = [reach[0].max((-at.y / EM).into()), reach[1].max((at.y / EM).into())];
            // Writing to a string cannot fail.
            let _ = write!(path, "{:.0} {:.0} ", at.x, at.y);
        }
    }
}

impl OutlinePen for Tracer {
    fn move_to(&mut self, x: f32, y: f32) {
        self.step('M', &[[x, y]]);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.step('L', &[[x, y]]);
    }

    fn quad_to(&mut self, x0: f32, y0: f32, x: f32, y: f32) {
        self.step('Q', &[[x0, y0], [x, y]]);
    }

    fn curve_to(&mut self, x0: f32, y0: f32, x1: f32, y1: f32, x: f32, y: f32) {
        self.step('C', &[[x0, y0], [x1, y1], [x, y]]);
    }

    fn close(&mut self) {
        self.step('Z', &[]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn european_letters_need_no_font_of_the_system_and_have_their_true_widths() {
        for (text, is_bold) in [("Größe “№ 7” · Łódź…", false), ("Σπήλαιο Склеп", true), ("", false)]
        {
            assert!(shape(text, is_bold).outlines.is_none(), "{text}");
        }
        // As DejaVu Serif has them, in 2048ths.
        for (text, is_bold, width) in [("1", false, 1303.0), ("1", true, 1425.0), ("ii", false, 1310.0)] {
            assert!((shape(text, is_bold).width * 2048.0 - width).abs() < 1.0, "{text}");
        }
    }
}
