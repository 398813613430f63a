//! Tells the formats apart by their content, and reads each into a [`Map`].

mod json;
mod rooms;
mod table;
mod text;

mod bare;
mod title;
mod donjon;
mod watabou;

pub(crate) use self::bare::bare_text;
use super::Map;
use super::plot::{Sign, places};
use crate::base::error::{Error, Result};
use crate::base::limits::LARGEST_INPUT;

/// The most stairs up, and the most down, on one level.
const MOST_STAIRS: usize = 32;

/// A kind of map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Format {
    Watabou,
    Donjon,
    /// donjon's TSV, with the sign that parts its cells.
    Table(char),
    Text,
}

/// The kind of map that a JSON object with these keys is. It takes more than one key to tell, so
/// that a map with a misspelt key is still known.
pub(crate) fn json_format(keys: &[&str]) -> Option<Format> {
    let has_two = |known: &[&str]| known.iter().filter(|key| keys.contains(key)).count() >= 2;
    if keys.contains(&"rects") || has_two(&["story", "doors", "columns", "water"]) {
        Some(Format::Watabou)
    } else {
        (keys.contains(&"cell_bit") || has_two(&["cells", "settings", "corridor_features"]))
            .then_some(Format::Donjon)
    }
}

/// The kind of map that a text which is not JSON is, if it is one.
pub(crate) fn text_format(text: &str) -> Option<Format> {
    table::separator(text).map(Format::Table).or_else(|| text::is_map(text).then_some(Format::Text))
}

fn no_map() -> Error {
    Error::input("is no map; a map is Watabou's JSON, donjon's JSON or TSV, or text drawn with # and .")
}

/// donjon's squares are 10 feet wide.
fn in_ten_feet(map: Map) -> Map {
    Map { cell: Some(3.048), ..map }
}

fn json_map(root: &json::JsonPlace) -> Result<Map> {
    match json_format(&root.keys()) {
        Some(Format::Watabou) => watabou::read(root),
        Some(Format::Donjon) => donjon::read(root).map(in_ten_feet),
        _ => Err(no_map()),
    }
}

pub(super) fn map(text: &str) -> Result<Map> {
    if text.len() as u64 > LARGEST_INPUT {
        return Err(Error::input(format_args!(
            "is larger than a map's limit of {} MiB",
            LARGEST_INPUT >> 20
        )));
    }
    let map = if text.trim_start().starts_with('{') {
        json_map(&json::JsonPlace::root(&json::parse(text)?, &json::Asked::default()))
    } else {
        match text_format(text) {
            Some(Format::Table(separator)) => table::read(text, separator).map(in_ten_feet),
            Some(Format::Text) => text::read(text),
            _ => Err(no_map()),
        }
    }?;
    for plot in &map.levels {
        let level = plot.lines.first().filter(|_| map.levels.len() > 1);
        let subject = level.map_or(String::new(), |line| format!("the level that starts on line {line} "));
        if places(plot.rect).all(|at| plot.sign(at) != Sign::Floor) {
            let hint = if level.is_some() {
                "; a blank line parts levels, so remove any inside a level"
            } else {
                ""
            };
            return Err(Error::input(format_args!("{subject}has no floor{hint}")));
        }
        for (sign, way) in [(Sign::Up, "up"), (Sign::Down, "down")] {
            let count = plot.groups(|at| (plot.sign(at) == sign).then_some(())).len();
            if count > MOST_STAIRS {
                return Err(Error::input(format_args!(
                    "{subject}has {count} stairs {way}, but the limit is {MOST_STAIRS} on a level"
                )));
            }
        }
    }
    Ok(map)
}
