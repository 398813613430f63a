//! Reads an `[[edit]]`, and names the key of any mistake.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IntoDeserializer};
use toml::de::DeTable;
use toml::{Table, Value};

use super::names::all_layouts;
use crate::base::error::{Error, nearest};
use crate::base::limits::{LONGEST_SIDE, MOST_LEVELS};
use crate::stages::edit::{Edit, FLOORS, Keepsake, aim_of};
use crate::stages::furnish::TORCH;
use crate::stages::sketch::{DoorKind, PURPOSES};
use crate::theme::art::is_prop_name;
use crate::theme::{self, Library};

/// Each `do`, with the keys that it needs and those that it may have.
const VERBS: [(&str, &[&str], &[&str]); 19] = [
    ("move", &["target"], &["by", "turn"]),
    ("resize", &["target", "by"], &["corner"]),
    ("raise", &["target", "height"], &[]),
    ("remove", &["target"], &[]),
    ("draw", &["outline"], &["target", "level", "shape", "doors"]),
    ("link", &["target", "to"], &[]),
    ("dig", &["tiles"], &["level"]),
    ("fill", &["tiles"], &["level"]),
    ("door", &["target"], &["kind", "at"]),
    ("key", &["target", "to"], &[]),
    ("start", &["target"], &["at"]),
    ("exit", &["target"], &[]),
    ("place", &["target", "thing", "at"], &["turn", "rank", "text"]),
    ("name", &["target", "text"], &[]),
    ("note", &["target", "text"], &[]),
    ("purpose", &["target", "text"], &[]),
    ("theme", &["target", "text"], &[]),
    ("roll", &["target"], &[]),
    ("pin", &["target"], &["room", "missed"]),
];
/// Those that any may have.
const COMMON: [&str; 4] = ["do", "seed", "layout", "off"];
const CORNERS: [&str; 4] = ["south-east", "south-west", "north-east", "north-west"];

/// How far anything moves or grows, in tiles or metres.
const FURTHEST: f64 = 1000.0;
const MOST_CORNERS: usize = 400;
const MOST_TILES: usize = 4000;
const LONGEST_TEXT: usize = 20_000;

/// What can be placed.
pub(crate) fn things(library: &Library) -> Vec<String> {
    let mut seen = BTreeSet::new();
    let props = library.props().filter(|kind| seen.insert(&kind.name)).map(|kind| kind.name.clone());
    [TORCH, "monster", "treasure", "trap"].map(String::from).into_iter().chain(props).collect()
}

/// The kind and the number of an id such as `room_003`, and the rest of one such as `room_003_barrel_2` as a uid has it.
pub(super) fn id_parts(id: &str) -> Option<(&str, usize, String)> {
    let mut words = id.splitn(3, ['_', '/']);
    let (kind, number) = (words.next()?, words.next()?.parse().ok()?);
    let thing = match words.next() {
        Some(rest) => rest
            .rsplit_once(['_', '/'])
            .and_then(|(thing, number)| Some(format!("/{thing}/{}", number.parse::<u32>().ok()?)))?,
        None => String::new(),
    };
    ["room", "corridor", "stair", "door", "pit"].contains(&kind).then_some((kind, number, thing))
}

fn holds<T: DeserializeOwned>(value: &Value, is_allowed: impl Fn(T) -> bool) -> Option<Value> {
    value.clone().try_into().is_ok_and(is_allowed).then(|| value.clone())
}

/// In any case, and with a space, a dash or an underscore between words.
fn one_of<S: AsRef<str>>(value: &Value, names: impl IntoIterator<Item = S>) -> (Option<Value>, String) {
    let plain = |word: &str| word.trim().to_lowercase().replace([' ', '-'], "_");
    let names = Vec::from_iter(names.into_iter().map(|name| name.as_ref().to_owned()));
    let typed = plain(value.as_str().unwrap_or_default());
    let known = names.iter().find(|name| plain(name) == typed).map(|name| name.as_str().into());
    let is_slip = known.is_none() && value.is_str();
    let guess = is_slip.then(|| nearest(&typed, names.iter().map(String::as_str))).flatten();
    let hint = guess.map(|guess| format!("; the nearest is {guess}")).unwrap_or_default();
    (known, format!("one of {}{hint}", names.join(", ")))
}

impl Keepsake {
    /// Whether all of it is within the limits.
    pub(super) fn is_sane(&self) -> bool {
        let is_near = |pair: &[i32; 2]| pair.iter().all(|&at| f64::from(at).abs() <= LONGEST_SIDE * 1000.0);
        let corners = || self.floors.iter().flat_map(|floor| &floor.2);
        let is_compact = |first: &[i32; 2]| {
            corners().all(|at| at[0].abs_diff(first[0]).max(at[1].abs_diff(first[1])) <= 500_000)
        };
        let is_floor = |(kind, height, corners): &(String, i32, Vec<[i32; 2]>)| {
            kind.split(' ').all(|word| FLOORS.contains(&word) || ["wet", "railed"].contains(&word))
                && height.unsigned_abs() <= 4000
                && (3..=MOST_CORNERS).contains(&corners.len())
        };
        self.floors.len() <= MOST_TILES
            && self.things.len() <= MOST_TILES
            && self.doors.len() <= MOST_CORNERS
            && self.floors.iter().all(is_floor)
            && corners().next().is_some_and(is_compact)
            && corners().chain(self.doors.iter().flat_map(|door| &door.0)).chain([&self.centre]).all(is_near)
            && self.things.iter().all(|thing| is_near(&thing.1) && thing.2.abs() <= 360.0 && thing.3 <= 5)
            && self.height.unsigned_abs() <= 4000
    }
}

/// The value as it is kept, if it is allowed, and what is.
fn tidied(verb: &str, key: &str, value: &Value) -> (Option<Value>, String) {
    let is_within = |most: f64| move |pair: [f64; 2]| pair.iter().all(|length| length.abs() <= most);
    let word = match value {
        Value::String(text) => Some(text.clone()),
        Value::Integer(whole) => Some(whole.to_string()),
        _ => None,
    };
    let whole = |most: u32| {
        (holds(value, |count: u32| (1..=most).contains(&count)), format!("a whole number from 1 to {most}"))
    };
    match (key, verb) {
        ("do", _) => one_of(value, VERBS.map(|verb| verb.0)),
        ("kind", _) => one_of(value, DoorKind::ALL.map(DoorKind::name)),
        ("corner", _) => one_of(value, CORNERS),
        ("shape", _) => one_of(value, ["circle"]),
        // A theme may bring a prop of any name, and a recipe has to open without that theme too.
        ("thing", _) => {
            let name = word.map(|word| word.trim().to_lowercase().replace([' ', '-'], "_"));
            let allowed = "the name of a prop, or torch, monster, treasure or trap".to_owned();
            (name.filter(|name| is_prop_name(name)).map(Value::from), allowed)
        }
        ("layout", _) => one_of(value, all_layouts().map(|layout| layout.name)),
        ("text", "purpose") => one_of(value, PURPOSES.iter()),
        ("text", "theme") => one_of(value, theme::NAMES),
        ("text" | "seed", _) => (
            word.filter(|text| text.len() <= LONGEST_TEXT).map(Value::from),
            format!("text in quotes, of at most {LONGEST_TEXT} bytes"),
        ),
        ("target" | "to", _) => {
            let target = word.map(|word| word.trim().to_lowercase());
            let is_drawn =
                |target: &str| aim_of(target).is_some_and(|(uid, thing)| uid.is("drawn") && thing.is_none());
            match verb {
                "draw" => (
                    target.filter(|target| is_drawn(target)).map(Value::from),
                    "a uid such as \"1/drawn/1\", or left out".to_owned(),
                ),
                _ => {
                    let target =
                        target.filter(|target| aim_of(target).is_some() || id_parts(target).is_some());
                    (
                        target.map(Value::from),
                        "a uid such as \"1/point/3,4\", or an id such as \"room_003\"".to_owned(),
                    )
                }
            }
        }
        ("by", _) => (
            holds(value, is_within(FURTHEST)),
            format!("two numbers, east and south, each from -{FURTHEST} to {FURTHEST}, such as [2, 0]"),
        ),
        ("at", _) => (
            holds(value, is_within(LONGEST_SIDE)),
            "two numbers, east and south of its target's north-west corner, such as [2.5, 1]".to_owned(),
        ),
        ("outline", _) => {
            let is_allowed = |corners: Vec<[f64; 2]>| {
                (2..=MOST_CORNERS).contains(&corners.len())
                    && corners.into_iter().all(is_within(LONGEST_SIDE))
            };
            (
                holds(value, is_allowed),
                format!(
                    "a list of 2 to {MOST_CORNERS} corners within {LONGEST_SIDE} of the level's, such as [[4, 4], [9, 7]]"
                ),
            )
        }
        ("tiles", _) => {
            let is_allowed = |tiles: Vec<[i32; 2]>| {
                (1..=MOST_TILES).contains(&tiles.len())
                    && tiles.into_iter().all(|tile| is_within(LONGEST_SIDE)(tile.map(f64::from)))
            };
            (
                holds(value, is_allowed),
                format!(
                    "a list of 1 to {MOST_TILES} tiles within {LONGEST_SIDE} of the first, such as [[4, 4], [5, 4]]"
                ),
            )
        }
        ("turn", _) => {
            (holds(value, |turn: f64| turn.abs() <= 360.0), "a number of degrees from -360 to 360".to_owned())
        }
        ("height", _) => (
            holds(value, |height: f64| height.abs() <= 1.7),
            "a number of metres from -1.7 to 1.7".to_owned(),
        ),
        ("level", _) => whole(MOST_LEVELS),
        ("doors", _) => whole(4),
        ("rank", _) => whole(5),
        ("room", _) => {
            (holds(value, |room: Keepsake| room.is_sane()), "as Undercroft wrote it, or left out".to_owned())
        }
        _ => (holds(value, |_: bool| true), "true or false".to_owned()),
    }
}

/// A mistake comes with its place in the text. The table starts at `start`.
pub(super) fn read(table: &DeTable, start: usize) -> Result<Edit, (usize, Error)> {
    let mut entries = Vec::from_iter(
        table.iter().map(|(key, value)| (key.get_ref().to_lowercase(), key.span().start, value)),
    );
    entries.sort_by_key(|(key, offset, _)| (key != "do", *offset));
    let (mut read, mut known) = (Table::new(), ("", &[][..], &[][..]));
    for (key, offset, value) in entries {
        let mistake = |text: String| (offset, Error::input(text));
        let allowed = Vec::from_iter(known.1.iter().chain(known.2).copied().chain(COMMON));
        if key != "do" && read.is_empty() {
            let slip =
                table.keys().find(|key| crate::base::error::is_slip(&key.get_ref().to_lowercase(), "do"));
            let verbs = VERBS.map(|verb| verb.0).join(", ");
            return Err((
                slip.map_or(offset, |key| key.span().start),
                Error::input(format_args!("an edit lacks the key do, which must be one of {verbs}")),
            ));
        } else if !allowed.contains(&key.as_str()) {
            let guess = nearest(&key, allowed.iter().copied()).unwrap_or_default();
            return Err(mistake(format!(
                "the edit {} has no key {key:.40?}; the nearest is {guess} (allowed here: {})",
                known.0,
                allowed.join(", ")
            )));
        } else if read.contains_key(&key) {
            return Err(mistake(format!("an edit's {key} is set twice")));
        }
        let given = Value::deserialize(value.clone().into_deserializer()).unwrap_or(Value::Array(Vec::new()));
        let (tidied, must) = tidied(known.0, &key, &given);
        let tidied = tidied.ok_or_else(|| {
            mistake(format!("an edit's {key} is {:.60}, but must be {must}", given.to_string()))
        })?;
        known =
            VERBS.into_iter().find(|verb| key == "do" && tidied.as_str() == Some(verb.0)).unwrap_or(known);
        read.insert(key, tidied);
    }
    let lacks_all = |keys: [&str; 2]| keys.iter().all(|&key| !read.contains_key(key));
    let either = [("move", ["by", "turn"]), ("door", ["kind", "at"])]
        .into_iter()
        .find(|&(verb, keys)| verb == known.0 && lacks_all(keys));
    let lacking = ["do"]
        .iter()
        .chain(known.1)
        .copied()
        .find(|&key| !read.contains_key(key))
        .or(either.map(|(_, keys)| keys[0]));
    if let Some(key) = lacking {
        let must = tidied(known.0, key, &Value::Boolean(false)).1;
        return Err((start, Error::input(format_args!("an edit lacks the key {key}, which must be {must}"))));
    }
    read.try_into().map_err(|error: toml::de::Error| (start, Error::input(error.message())))
}
