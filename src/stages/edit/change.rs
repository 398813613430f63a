//! An edit, as a recipe keeps it for good. `recipe/edit_keys.rs` checks its values.

use serde::{Deserialize, Serialize};

use crate::stages::sketch::Uid;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Edit {
    #[serde(flatten)]
    pub change: Change,
    /// A uid, to which a prop, a torch or a marker adds its name and number. It is empty for a brush.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub target: String,
    /// For one that has no target, counted from 1.
    pub level: Option<u32>,
    /// Those of its level when it was made.
    pub seed: Option<String>,
    pub layout: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub off: bool,
}

/// Pairs are east and south, in tiles on a tile layout and otherwise in metres. An `at` is measured from the
/// north-west corner of its target's box, and other places from the corner of the level.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub(crate) enum Change {
    Move {
        #[serde(default)]
        by: [f64; 2],
        turn: Option<f64>,
    },
    /// `corner` is the one that moves.
    Resize {
        by: [f64; 2],
        corner: Option<String>,
    },
    Raise {
        height: f64,
    },
    Remove,
    Draw {
        outline: Vec<[f64; 2]>,
        shape: Option<String>,
        doors: Option<usize>,
    },
    Link {
        to: String,
    },
    Dig {
        tiles: Vec<[i32; 2]>,
    },
    Fill {
        tiles: Vec<[i32; 2]>,
    },
    /// With a place, it adds one to a corridor.
    Door {
        kind: Option<String>,
        at: Option<[f64; 2]>,
    },
    Key {
        to: String,
    },
    Start {
        at: Option<[f64; 2]>,
    },
    Exit,
    Place {
        thing: String,
        at: [f64; 2],
        turn: Option<f64>,
        rank: Option<u32>,
        text: Option<String>,
    },
    Name {
        text: String,
    },
    Note {
        text: String,
    },
    Purpose {
        text: String,
    },
    Theme {
        text: String,
    },
    Roll,
    Pin {
        room: Option<Box<Keepsake>>,
        /// Whether its room was looked for in vain. It is not looked for again, so a recipe opens as it was saved.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        missed: bool,
    },
}

impl Change {
    /// A pin that is still to be given its room.
    pub const PIN: Self = Self::Pin { room: None, missed: false };
}

/// A pinned room. Lengths are whole millimetres, from the corner of its level.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Keepsake {
    pub name: String,
    pub purpose: String,
    pub note: Option<String>,
    /// The theme that its layout gave it, and one that an edit did.
    pub usual_theme: Option<String>,
    pub theme: Option<String>,
    pub is_entrance: bool,
    pub is_exit: bool,
    /// Of its floor at its doors.
    pub height: i32,
    /// Where its lanes meet, from the corner of its box.
    pub centre: [i32; 2],
    /// Each with its kind of [floor](FLOORS), its height over that, and its corners.
    pub floors: Vec<(String, i32, Vec<[i32; 2]>)>,
    /// Each opening with its ends, and the uid and the kind of its door, which are empty if it has none.
    pub doors: Vec<([[i32; 2]; 2], String, String)>,
    /// Each with its name, its place from the corner of the box, its turn, its rank or 0, and its text.
    pub things: Vec<(String, [i32; 2], f64, u32, String)>,
}

/// The kinds of floor in a [`Keepsake`]. Each may be followed by `wet` and by `railed`.
pub(crate) const FLOORS: [&str; 3] = ["floor", "step", "column"];

/// What a target names: a space, a door or a pit, and perhaps a thing in it with its number.
pub(crate) fn aim_of(target: &str) -> Option<(Uid, Option<(&str, u32)>)> {
    match target.match_indices('/').nth(2) {
        None => Some((Uid::parse(target)?, None)),
        Some((end, _)) => {
            let (thing, number) = target[end + 1..].split_once('/')?;
            Some((Uid::parse(&target[..end])?, Some((thing, number.parse().ok()?))))
        }
    }
}

impl Edit {
    pub fn new(change: Change, target: impl ToString) -> Self {
        Self { change, target: target.to_string(), level: None, seed: None, layout: None, off: false }
    }

    /// The space, door or pit that it is about.
    pub fn subject(&self) -> Option<Uid> {
        Some(aim_of(&self.target)?.0)
    }

    /// Counted from 0.
    pub fn level(&self) -> usize {
        self.subject().map_or(self.level.unwrap_or(1) as usize - 1, Uid::level)
    }

    /// Such as `move 1/point/3,4`.
    pub fn outline(&self) -> String {
        let table = self.table();
        let verb = table.get("do").and_then(toml::Value::as_str).unwrap_or_default();
        format!("{verb} {}", self.target).trim_end().to_owned()
    }

    pub fn table(&self) -> toml::Table {
        let mut all = toml::Table::try_from(self).unwrap_or_default();
        // The record of a pin is long, and comes last.
        let first = ["do", "target"].into_iter().filter_map(|key| all.remove_entry(key)).collect::<Vec<_>>();
        let room = all.remove_entry("room");
        first.into_iter().chain(all).chain(room).collect()
    }

    pub fn is_pin(&self) -> bool {
        matches!(self.change, Change::Pin { .. })
    }

    pub fn keepsake(&self) -> Option<&Keepsake> {
        match &self.change {
            Change::Pin { room, .. } => room.as_deref(),
            _ => None,
        }
    }

    /// Whether it can change the ways through the dungeon.
    pub fn moves_ways(&self) -> bool {
        use Change::*;
        let is_thing = aim_of(&self.target).is_some_and(|aim| aim.1.is_some());
        !is_thing
            && !matches!(
                self.change,
                Place { .. } | Name { .. } | Note { .. } | Purpose { .. } | Theme { .. } | Roll | Pin { .. }
            )
    }
}
