//! Which layouts and parameters there are, and which one a name means.

use crate::base::error::{Error, Result, nearest};
use crate::base::limits::MOST_LEVELS;
use crate::base::params::{Group, Kind, Param, Scope, Value};
use crate::stages::furnish::{Look, Play};
use crate::stages::import;
use crate::stages::layout::{self, LAYOUTS, Layout, Tiling};
use crate::stages::model::Shell;
use crate::stages::relief::Relief;
use crate::stages::sketch::{Levels, Rolling};
use crate::stages::stack::Access;

const LAYOUT_CHOICES: [&str; layout::NAMES.len() + 1] = {
    let mut choices = [import::LAYOUT.name; layout::NAMES.len() + 1];
    choices.split_at_mut(layout::NAMES.len()).0.copy_from_slice(&layout::NAMES);
    choices
};

/// The layout is chosen like any parameter, but belongs to no group.
pub(crate) const LAYOUT: Param = Param {
    name: "layout",
    label: "Layout",
    kind: Kind::Choice(&LAYOUT_CHOICES),
    default: || Value::Text(layout::NAMES[0].to_owned()),
    doc: "The kind of dungeon.",
};

/// As `level.2.seed`, which is empty while that level follows the dungeon's seed. That one is no parameter.
pub(crate) const SEED: Param = Param {
    name: "seed",
    label: "Seed",
    kind: Kind::Text,
    default: || Value::Text(String::new()),
    doc: "Any text. The same seed and values give the same dungeon.",
};

/// The user's own words, which change nothing else.
pub(crate) const TITLE: Param = Param {
    name: "title",
    label: "Title",
    kind: Kind::Text,
    default: || Value::Text(String::new()),
    doc: "The dungeon's title, on its maps and in its exports.",
};
pub(crate) const STORY: Param = Param {
    name: "story",
    label: "Story",
    doc: "What is told of the whole dungeon, over the key to its rooms.",
    ..TITLE
};

/// The groups that every layout has.
const SHARED: [&[Param]; 7] = [
    Relief::PARAMS,
    Shell::PARAMS,
    Look::PARAMS,
    Levels::PARAMS,
    Play::PARAMS,
    Access::PARAMS,
    Rolling::PARAMS,
];

/// Those that generate a dungeon, and then the one that imports a map.
pub(crate) fn all_layouts() -> impl Iterator<Item = &'static Layout> {
    LAYOUTS.iter().chain([&import::LAYOUT])
}

/// Every parameter of every layout, the choice of layout aside.
pub(crate) fn all_params() -> impl Iterator<Item = &'static Param> {
    all_layouts().map(|layout| layout.params).chain([Tiling::PARAMS]).chain(SHARED).flatten()
}

/// The parameters that have an effect with `layout`.
pub(crate) fn params_of(layout: &'static Layout) -> impl Iterator<Item = &'static Param> {
    [layout.params].into_iter().chain(layout.tiled.then_some(Tiling::PARAMS)).chain(SHARED).flatten()
}

/// Whether a level can have a value of its own for a parameter.
pub(crate) fn varies_by_level(param: &Param) -> bool {
    ![Tiling::PARAMS, Levels::PARAMS, Play::PARAMS, Access::PARAMS, Rolling::PARAMS, &[TITLE, STORY]]
        .into_iter()
        .flatten()
        .any(|whole| whole.name == param.name)
}

pub(super) fn full_name(scope: Scope, name: &str) -> String {
    scope.map_or_else(|| name.to_owned(), |level| format!("level.{level}.{name}"))
}

/// Finds a parameter by its name, in any case, after `level.N.` if it is for one level.
pub(super) fn find(full_name: &str) -> Result<(Scope, &'static Param)> {
    let lower = full_name.trim().to_lowercase();
    let (scope, name) = match lower.strip_prefix("level.").and_then(|rest| rest.split_once('.')) {
        Some((level, name)) => {
            let level = level.parse().ok().filter(|level| (1..=MOST_LEVELS).contains(level));
            let refusal = || {
                Error::input(format_args!("{full_name} names no level; they count from 1 to {MOST_LEVELS}"))
            };
            (Some(level.ok_or_else(refusal)?), name)
        }
        None => (None, lower.as_str()),
    };
    let known = || all_params().chain([&LAYOUT, &SEED, &TITLE, &STORY]);
    let param = known().find(|param| param.name == name).ok_or_else(|| {
        let guess = nearest(name, known().map(|param| param.name)).unwrap_or_default();
        Error::input(format_args!(
            "there is no parameter {full_name:?}; the nearest is {guess} (`undercroft params` lists all)"
        ))
    })?;
    if scope.is_some() && !varies_by_level(param) {
        return Err(Error::input(format_args!(
            "{name} is the same for the whole dungeon, so {full_name} cannot be set"
        )));
    }
    Ok((scope, param))
}
