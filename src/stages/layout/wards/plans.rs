//! A file of building plans: the shipped one, or a user's.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Deserializer};

use super::chain::{self, ChainWord};
use super::kinds::{RoomKind, Several};
use crate::base::error::{Error, Result};
use crate::base::files::typed::{TomlFile, checked};
use crate::base::params::Bundle;
use crate::base::words::titled;
use crate::theme::{self, Family};

/// The choice of `wards.plan` that leaves it to the seed.
pub(super) const ANY_PLAN: &str = "auto";

static SHIPPED: LazyLock<Arc<Blueprints>> = LazyLock::new(|| {
    Arc::new(
        read(include_str!("../../../../assets/plans.toml"), Path::new(""))
            .expect("the shipped plans are valid"),
    )
});

pub(super) struct Blueprints {
    /// By name.
    pub plans: BTreeMap<String, Blueprint>,
    pub kinds: Vec<RoomKind>,
}

pub(super) struct Blueprint {
    pub name: String,
    pub cores: Vec<Vec<ChainWord>>,
    pub wings: Vec<Vec<ChainWord>>,
    pub singles: Vec<Vec<ChainWord>>,
    pub great: Vec<Vec<ChainWord>>,
    pub annexes: Vec<ChainWord>,
    pub theme: Option<Family>,
    /// Whether its way in is a stair.
    pub is_buried: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PlansText {
    plans: BTreeMap<String, PlanText>,
    kinds: BTreeMap<String, RoomKind>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PlanText {
    #[serde(deserialize_with = "wards")]
    cores: Vec<String>,
    #[serde(default, deserialize_with = "wards")]
    wings: Vec<String>,
    #[serde(default, deserialize_with = "wards")]
    singles: Vec<String>,
    #[serde(default, deserialize_with = "wards")]
    great: Vec<String>,
    annexes: String,
    #[serde(default, deserialize_with = "family")]
    theme: Option<Family>,
    #[serde(default)]
    buried: bool,
}

fn wards<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    checked(from, "a list of wards, each in quotes", |wards: Several<String>| Some(wards.into_list()))
}

fn family<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Family>, D::Error> {
    checked(from, format_args!("one of {}", theme::NAMES.join(", ")), |name: String| {
        Family::named(&name).map(Some)
    })
}

impl Blueprints {
    pub fn of(file: &Bundle) -> Arc<Self> {
        file.kept().unwrap_or_else(|| Arc::clone(&SHIPPED))
    }
}

pub(super) fn read_file(file: &mut Bundle) -> Result<()> {
    let plans = read(&file.text, file.place.or(&file.path))?;
    file.keep(plans);
    Ok(())
}

/// The file without its comments and its folder, for an export to carry.
pub(crate) fn bare_plans(file: &Bundle) -> Bundle {
    let table: toml::Table = file.text.to_lowercase().parse().unwrap_or_default();
    Bundle::embedded(file.name().to_owned(), table.to_string(), BTreeMap::new())
}

fn read(text: &str, path: &Path) -> Result<Blueprints> {
    let text = text.to_lowercase();
    let file = TomlFile::parse(&text, path, "the file of plans")?;
    let PlansText { plans, kinds } = file.read()?;
    let (keys, mut kinds): (Vec<String>, Vec<RoomKind>) = kinds.into_iter().unzip();
    for (key, kind) in keys.iter().zip(&mut kinds) {
        if let Some(cause) = kind.misfit() {
            return Err(file.at(&["kinds", key], Error::input(format_args!("kinds.{key}: {cause}"))));
        }
        kind.name =
            titled(&if kind.name.trim().is_empty() { key.replace('_', " ") } else { kind.name.clone() });
    }
    if plans.is_empty() {
        return Err(file
            .at(&["plans"], Error::input("there is no plan; start one with a line such as [plans.temple]")));
    }
    let plan = |(name, text): (String, PlanText)| {
        let refuse = |key: &str, index, cause: &str| {
            file.at_item(
                &["plans", &name, key],
                index,
                Error::input(format_args!("plans.{name}.{key}: {cause}")),
            )
        };
        let wards = |key: &str, texts: &[String]| -> Result<Vec<_>> {
            let ward = |(index, text): (usize, &String)| {
                chain::parse(text, &keys, &kinds, key == "cores").map_err(|cause| refuse(key, index, &cause))
            };
            texts.iter().enumerate().map(ward).collect()
        };
        let plan = Blueprint {
            name: name.replace('_', " "),
            cores: wards("cores", &text.cores)?,
            wings: wards("wings", &text.wings)?,
            singles: wards("singles", &text.singles)?,
            great: wards("great", &text.great)?,
            annexes: wards("annexes", &[text.annexes])?.into_iter().flatten().collect(),
            theme: text.theme,
            is_buried: text.buried,
        };
        let is_one_room = |word: &ChainWord| {
            word.slots.is_empty() && word.least == 0 && word.kinds.iter().all(|&kind| kinds[kind].is_room())
        };
        match &plan.annexes[..] {
            _ if name == ANY_PLAN => {
                Err(refuse("cores", 0, "auto stands for any plan, so this one needs another name"))
            }
            _ if plan.cores.is_empty() => Err(refuse("cores", 0, "a plan needs at least one core")),
            [word] if is_one_room(word) => Ok((name, plan)),
            _ => Err(refuse("annexes", 0, "it has to be one choice of rooms, such as \"store|study\"")),
        }
    };
    Ok(Blueprints { plans: plans.into_iter().map(plan).collect::<Result<_>>()?, kinds })
}
