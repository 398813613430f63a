//! Text that may come from a user: making it safe, measuring it and breaking it into lines.

use glam::DVec2;

use super::pen::px;

/// Makes any text safe between tags or in a quoted attribute, in XML and in HTML. A line break or
/// tab becomes a space, and any other character that XML forbids or that has no shape becomes �.
pub(in crate::export) fn escape(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '&' => safe += "&amp;",
            '<' => safe += "&lt;",
            '>' => safe += "&gt;",
            '"' => safe += "&quot;",
            '\'' => safe += "&#39;",
            '\t'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => safe.push(' '),
            '\0'..' ' | '\u{7F}'..='\u{9F}' | '\u{FFFE}' | '\u{FFFF}' => {
                safe.push(char::REPLACEMENT_CHARACTER)
            }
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

/// About how wide a text is, in font sizes. It errs on the wide side, as readers' fonts differ.
pub(super) fn width(text: &str) -> f64 {
    let of = |letter| match letter {
        ' ' | 'i' | 'j' | 'l' | '.' | ',' | '\'' => 0.34,
        'f' | 'r' | 't' | 'I' | '-' => 0.45,
        'm' | 'w' | 'M' | 'W' | '@' | '%' | '\u{1100}'.. => 1.0,
        'a'..='z' | '0'..='9' => 0.63,
        _ => 0.8,
    };
    text.chars().map(of).sum()
}

/// Cuts a text to at most `most` characters, the last of which then shows the cut.
pub(super) fn shortened(text: &str, most: usize) -> String {
    match text.chars().nth(most) {
        None => text.to_owned(),
        Some(_) => text.chars().take(most - 1).chain(['…']).collect(),
    }
}

/// Breaks a text between words into lines of at most `widest` font sizes. A longer word stays whole.
pub(super) fn wrapped(text: &str, widest: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if width(line) + width(" ") + width(word) <= widest => *line += &format!(" {word}"),
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}
