//! Text that may come from a user: making it safe, measuring it and breaking it into lines.

use glam::DVec2;
use unicode_segmentation::UnicodeSegmentation;

use super::PaperStyle;
use super::pen::px;
use super::shaping::{self, EM, Shaped};

/// No word is as many font sizes wide, so what is has to be of a script that writes no spaces.
const WIDEST_WORD: f64 = 14.0;
/// How far Latin letters reach over the baseline, in font sizes.
const CAPITALS: f64 = 0.75;

/// A line break or tab becomes a space, and any other character that XML forbids or that has no shape
/// becomes �.
fn printable(letter: char) -> char {
    match letter {
        '\t'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => ' ',
        '\0'..' ' | '\u{7F}'..='\u{9F}' | '\u{FFFE}' | '\u{FFFF}' => char::REPLACEMENT_CHARACTER,
        _ => letter,
    }
}

/// Makes any text printable, and safe between tags or in a quoted attribute, in XML and in HTML.
pub(in crate::export) fn escape(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for letter in text.chars().map(printable) {
        match letter {
            '&' => safe += "&amp;",
            '<' => safe += "&lt;",
            '>' => safe += "&gt;",
            '"' => safe += "&quot;",
            '\'' => safe += "&#39;",
            _ => safe.push(letter),
        }
    }
    safe
}

/// A `<text>` element whose baseline passes through `at`.
pub(super) fn text(at: DVec2, attributes: &str, words: &str) -> String {
    let gap = if attributes.is_empty() { "" } else { " " };
    format!("<text x=\"{}\" y=\"{}\"{gap}{attributes}>{}</text>\n", px(at.x), px(at.y), escape(words))
}

/// How wide a text is, in font sizes.
pub(super) fn width(text: &str) -> f64 {
    TextLine::new(text, false).width()
}

/// Cuts a text to at most `most` characters, the last of which then shows the cut. A letter keeps its marks.
pub(super) fn shortened(text: &str, most: usize) -> String {
    if text.chars().nth(most).is_none() {
        return text.to_owned();
    }
    let limit = text.char_indices().nth(most - 1).map_or(0, |(at, _)| at);
    let end = text.grapheme_indices(true).map(|(at, _)| at).take_while(|&at| at <= limit).last();
    format!("{}…", text[..end.unwrap_or(0)].trim_end())
}

/// Breaks a text, where its script allows, into lines of at most `widest` font sizes. A longer word
/// stays whole.
pub(super) fn wrapped(text: &str, widest: f64) -> Vec<TextLine> {
    let text: String = text.split_whitespace().collect::<Vec<_>>().join(" ").chars().map(printable).collect();
    if text.is_empty() {
        return Vec::new();
    }
    let mut cuts = shaping::line_starts(&text, widest, widest >= WIDEST_WORD);
    cuts.push(text.len());
    let lines = cuts.windows(2).filter_map(|two| text.get(two[0]..two[1])).map(str::trim);
    lines.filter(|words| !words.is_empty()).map(|words| TextLine::new(words, false)).collect()
}

/// A point of a line's baseline.
#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Left(DVec2),
    Middle(DVec2),
}

/// A line of text in any script, which has been measured.
#[derive(Clone)]
pub(super) struct TextLine {
    words: String,
    is_bold: bool,
    shaped: Shaped,
}

impl TextLine {
    pub fn new(words: &str, is_bold: bool) -> Self {
        let words: String = words.chars().map(printable).collect();
        Self { shaped: shaping::shape(&words, is_bold), words, is_bold }
    }

    /// In font sizes.
    pub fn width(&self) -> f64 {
        self.shaped.width
    }

    /// How far the body of its letters reaches over and under the baseline, in font sizes.
    pub fn reach(&self) -> [f64; 2] {
        let [over, under] = self.shaped.outlines.as_ref().map_or([0.0; 2], |outlines| outlines.reach);
        [over.max(CAPITALS), under]
    }

    /// The letters that no installed font has.
    pub fn lacking(self) -> Vec<char> {
        self.shaped.outlines.map(|outlines| outlines.lacking).unwrap_or_default()
    }

    /// `paint` is an attribute, or empty.
    pub fn svg(&self, anchor: Anchor, size: f64, paint: &str, style: PaperStyle) -> String {
        let half = DVec2::X * self.width() * size / 2.0;
        let middle = match anchor {
            Anchor::Left(at) => at + half,
            Anchor::Middle(at) => at,
        };
        let weight = if self.is_bold { " font-weight=\"bold\"" } else { "" };
        let mut attributes = format!("font-size=\"{}\"{weight} {paint}", px(size)).trim_end().to_owned();
        let at = match (&self.shaped.outlines, anchor) {
            (None, Anchor::Left(at)) => return text(at, &attributes, &self.words),
            (None, Anchor::Middle(at)) => at,
            (Some(outlines), _) if style.is_for_pixels => {
                let (DVec2 { x, y }, scale, path) = (middle - half, size / f64::from(EM), &outlines.path);
                return format!(
                    "<path transform=\"translate({x} {y}) scale({scale})\" {paint} d=\"{path}\"/>\n"
                );
            }
            (Some(outlines), _) => {
                attributes += if outlines.is_right_to_left { " direction=\"rtl\"" } else { "" };
                // The reader's fonts may be wider than those that it was measured in.
                if outlines.lacking.is_empty() {
                    attributes +=
                        &format!(" textLength=\"{}\" lengthAdjust=\"spacingAndGlyphs\"", px(2.0 * half.x));
                }
                middle
            }
        };
        text(at, &(attributes + " text-anchor=\"middle\""), &self.words)
    }
}
