//! A JSON document that may carry a recipe: glTF, or a dungeon that Undercroft wrote.

use std::fmt;

use serde::de::{self, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value as Json;

use super::checksum::{CHECKSUM, Checksum, READ};
use super::embed::Lacks;
use super::read::check_version;
use crate::base::error::{Error, Result, is_slip};
use crate::base::files::broken_json;
use crate::base::params::Value;
use crate::stages::import;

/// The `format` and `version` of the JSON export.
pub(crate) const DUNGEON_FORMAT: &str = "undercroft-dungeon";
pub(crate) const DUNGEON_VERSION: i64 = 1;

/// The other keys of a dungeon.
const SKIPPED: [&str; 6] = ["title", "story", "start", "exit", "levels", "walk_graph"];

/// The key that a dungeon, a glTF file or a battle map starts with, as it is written or with its keys sorted.
const FIRST_KEYS: [&str; 5] = ["format", CHECKSUM, "asset", "accessors", "software"];

/// What follows the brace that opens a JSON object. A byte-order mark may stand before that.
fn members(text: &str) -> Option<&str> {
    text.trim_start_matches(|letter: char| letter.is_whitespace() || "\u{FEFF}\u{FFFD}".contains(letter))
        .strip_prefix('{')
}

pub(super) fn is_json(text: &str) -> bool {
    members(text).is_some()
}

pub(super) fn starts_as_export(text: &str) -> bool {
    members(text).and_then(|members| members.split('"').nth(1)).is_some_and(|key| FIRST_KEYS.contains(&key))
}

/// Each key in lower case, with its value if that is read, and the sum of the other values.
#[derive(Default)]
pub(super) struct Carrier(Vec<(String, Json)>, Checksum);

impl<'de> Deserialize<'de> for Carrier {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Carrier {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(key) = map.next_key::<String>()?.map(|key| key.trim().to_lowercase()) {
            if !READ.contains(&key.as_str()) {
                // glTF starts with its asset, and has no checksum.
                if self.get("asset").is_some() {
                    map.next_value::<IgnoredAny>()?;
                } else {
                    self.1.add(&key, map.next_value()?);
                }
                self.0.push((key, Json::Null));
            } else if self.0.iter().any(|(known, _)| *known == key) {
                return Err(de::Error::custom(format_args!("the key {key:?} comes twice")));
            } else {
                self.0.push((key, map.next_value()?));
            }
        }
        Ok(self)
    }
}

/// The value of a key in any case.
fn member<'a>(object: &'a Json, name: &str) -> Option<&'a Json> {
    object.as_object()?.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
}

impl Carrier {
    pub fn parse(text: &str) -> Result<Self> {
        serde_json::from_str(text).map_err(|broken| broken_json(&broken))
    }

    fn get(&self, name: &str) -> Option<&Json> {
        self.0.iter().find(|(key, _)| key == name).map(|(_, value)| value)
    }

    fn keys(&self) -> Vec<&str> {
        self.0.iter().map(|(key, _)| key.as_str()).collect()
    }

    pub fn is_map(&self) -> bool {
        import::json_format(&self.keys()).is_some()
    }

    pub fn lacks(&self) -> Lacks {
        let lacks = self.get("asset").and_then(|asset| member(member(asset, "extras")?, "lacks"));
        lacks.or(self.get("lacks")).and_then(|lacks| Lacks::deserialize(lacks).ok()).unwrap_or_default()
    }

    /// Whether it is a dungeon that no longer has its checksum, which came with version 2 of the recipe.
    pub fn is_edited(&self) -> bool {
        let version = self.get("recipe").and_then(|recipe| member(recipe, "version")?.as_f64());
        match self.get(CHECKSUM).and_then(Json::as_str) {
            Some(written) => !self.1.to_string().eq_ignore_ascii_case(written),
            None => version.is_some_and(|version| version >= 2.0),
        }
    }

    /// As TOML.
    pub fn recipe(&self) -> Result<String> {
        if let levels @ [_, more @ ..] = &self.lacks().levels[..] {
            return Err(Error::input(format_args!(
                "lacks level{} {:.80} of its dungeon, and so has no recipe, which would give that away; open the \
                 recipe, or an export of every level",
                if more.is_empty() { "" } else { "s" },
                Vec::from_iter(levels.iter().map(usize::to_string)).join(", ")
            )));
        }
        if let Some(asset) = self.get("asset") {
            let recipe = member(asset, "extras").and_then(|extras| member(extras, "recipe")?.as_str());
            return recipe.map(String::from).ok_or_else(|| {
                Error::input("is glTF without a recipe; only files that Undercroft wrote have one")
            });
        }
        let format = self.get("format").and_then(Json::as_str).map(str::trim);
        if format.is_some_and(|format| format.eq_ignore_ascii_case(DUNGEON_FORMAT)) {
            return self.dungeon_recipe();
        }
        Err(Error::input(if self.get("line_of_sight").is_some() {
            "is a Universal VTT map (.dd2vtt), which Undercroft writes but does not read"
        } else {
            "is JSON of another kind; Undercroft opens the JSON of Watabou's One Page Dungeon and of donjon, and \
             the .glb, .gltf and .json that it wrote"
        }))
    }

    fn dungeon_recipe(&self) -> Result<String> {
        if let Some(version) = self.get("version") {
            check_version(
                "its version",
                &Value::Text(version.to_string().replace('"', "")),
                DUNGEON_VERSION,
            )?;
        }
        for key in self.keys().into_iter().filter(|key| !READ.contains(key) && !SKIPPED.contains(key)) {
            if let Some(known) = READ.iter().chain(&SKIPPED).find(|known| is_slip(key, known)) {
                return Err(Error::input(format_args!("there is no key {key:?}; the nearest is {known}")));
            }
        }
        let lacks = |key: &str| Error::input(format_args!("lacks the key {key:?}"));
        let recipe = self
            .get("version")
            .ok_or_else(|| lacks("version"))
            .and(self.get("recipe").ok_or_else(|| lacks("recipe")))?;
        toml::to_string(recipe).map_err(|broken| {
            Error::input(format_args!("has a damaged recipe, as with null for a value: {broken}"))
        })
    }
}
