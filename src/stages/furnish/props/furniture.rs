//! What each purpose asks for, as `assets/furniture.toml` has it.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::theme::Make;
use crate::theme::props::PropId;

/// The set for a room whose purpose has none.
const PLAIN: &str = "plain";

pub(super) static SETS: LazyLock<HashMap<String, Vec<SetItem>>> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../../assets/furniture.toml")).expect("the shipped furniture is valid")
});

pub(super) fn set_for(purpose: Option<&str>) -> &'static [SetItem] {
    purpose.and_then(|name| SETS.get(name)).unwrap_or(&SETS[PLAIN])
}

/// The fields are explained in the file.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SetItem {
    pub at: Placement,
    #[serde(default)]
    pub props: Vec<PropId>,
    #[serde(default = "one")]
    pub times: f64,
    #[serde(default = "one")]
    pub run: f64,
    #[serde(default)]
    pub gap: f64,
    #[serde(default)]
    pub from: f64,
    #[serde(default)]
    pub only: Vec<Make>,
}

fn one() -> f64 {
    1.0
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub(super) enum Placement {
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
