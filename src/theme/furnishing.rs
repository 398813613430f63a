//! What each purpose asks for, as `assets/furniture.toml` and a theme's `[furniture]` have it.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::{Deserialize, Deserializer};

use super::props::PropId;
use super::{Make, allowed};

pub(crate) const NAMES_FILE: &str = include_str!("../../assets/names.toml");
/// The set for a room whose purpose has none.
pub(super) const PLAIN: &str = "plain";

/// Each purpose that a room can have, once.
pub(crate) static PURPOSES: LazyLock<Vec<String>> = LazyLock::new(|| {
    #[derive(Deserialize)]
    struct Named {
        name: String,
    }
    #[derive(Deserialize)]
    struct Listed {
        purposes: Vec<Named>,
    }
    let listed: Listed = toml::from_str(NAMES_FILE).expect("the shipped names are valid");
    let mut names = Vec::from_iter(listed.purposes.into_iter().map(|purpose| purpose.name));
    names.sort();
    names.dedup();
    names
});

pub(crate) static SETS: LazyLock<BTreeMap<String, Vec<SetItem>>> = LazyLock::new(|| {
    toml::from_str(include_str!("../../assets/furniture.toml")).expect("the shipped furniture is valid")
});

/// The fields are explained in the file.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SetItem<Name = PropId> {
    pub at: Placement,
    #[serde(default = "Vec::new")]
    pub props: Vec<Name>,
    #[serde(default = "one", deserialize_with = "count")]
    pub times: f64,
    #[serde(default = "one", deserialize_with = "count")]
    pub run: f64,
    #[serde(default, deserialize_with = "count")]
    pub gap: f64,
    #[serde(default, deserialize_with = "allowed::share")]
    pub from: f64,
    #[serde(default = "one", deserialize_with = "allowed::share")]
    pub chance: f64,
    #[serde(default)]
    pub only: Vec<Make>,
}

fn one() -> f64 {
    1.0
}

pub(super) fn count<'de, D: Deserializer<'de>>(from: D) -> Result<f64, D::Error> {
    allowed::numbers(from, "a number", [0.0, 20.0], |&count: &f64| vec![count as f32])
}

impl SetItem {
    /// Of the theme's clutter, or its pillars.
    pub fn plain(at: Placement, times: f64, from: f64) -> Self {
        Self { at, props: Vec::new(), times, run: 1.0, gap: 0.0, from, chance: 1.0, only: Vec::new() }
    }
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Placement {
    Head,
    Wall,
    Corner,
    Centre,
    Rows,
    Pillars,
    Open,
    Group,
    Strewn,
}
