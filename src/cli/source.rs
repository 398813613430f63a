//! The arguments that say which dungeon is meant.

use std::ops::Range;
use std::path::PathBuf;

use clap::Args;

use crate::base::error::{Error, Result};
use crate::recipe::{LAYOUT, Recipe, is_link};

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Which dungeon")]
pub(super) struct Source {
    /// A recipe, a map (Watabou, donjon or text), a .glb, .gltf or .json that Undercroft wrote, or a copied link
    pub file: Option<PathBuf>,
    /// Start from a shipped recipe
    #[arg(long, value_name = "NAME", conflicts_with = "file", long_help = preset_help())]
    pub preset: Option<String>,
    /// Start from the recipe that this text is
    #[arg(long, value_name = "TEXT", conflicts_with_all = ["file", "preset"])]
    toml: Option<String>,
    /// The kind of dungeon
    #[arg(long, value_name = "NAME", long_help = format!("The kind of dungeon: {}", LAYOUT.allowed()))]
    layout: Option<String>,
    /// Any text
    #[arg(long, value_name = "TEXT", allow_negative_numbers = true)]
    seed: Option<String>,
    /// Set a parameter; `undercroft params` lists them
    #[arg(long, value_name = "group.name=VALUE")]
    set: Vec<String>,
}

fn preset_help() -> String {
    let names: Vec<&str> = crate::recipe::PRESETS.iter().map(|(name, _)| *name).collect();
    format!("Start from a shipped recipe: {}", names.join(", "))
}

impl Source {
    /// The names and values by which the flags change the file or the preset.
    pub fn settings(&self) -> Result<Vec<(String, String)>> {
        let flags = [(LAYOUT.name, &self.layout), ("seed", &self.seed)];
        let flags = flags.into_iter().filter_map(|(name, value)| Some(Ok((name, value.as_deref()?))));
        let set = self.set.iter().map(|setting| {
            setting.split_once('=').ok_or_else(|| {
                Error::input(format_args!("--set {setting} has no value; write --set group.name=VALUE"))
            })
        });
        flags.chain(set).map(|pair| pair.map(|(name, value)| (name.to_owned(), value.to_owned()))).collect()
    }

    /// What stands in the file's place, if that is a link.
    pub fn link(&self) -> Option<&str> {
        self.file.as_ref().filter(|file| !file.exists())?.to_str().filter(|text| is_link(text))
    }

    pub fn recipe(&self) -> Result<Recipe> {
        let mut recipe = match (&self.file, &self.preset, &self.toml) {
            _ if let Some(link) = self.link() => Recipe::from_link(link)?,
            (Some(file), ..) => Recipe::load(file)?,
            (_, Some(preset), _) => Recipe::preset(preset)?,
            (.., Some(text)) => Recipe::from_toml(text).map_err(|error| error.at("--toml"))?,
            _ => Recipe::default(),
        };
        for warning in recipe.override_with(&self.settings()?)?.warnings() {
            super::say(format_args!("warning: {warning}"));
        }
        recipe.check().map_err(|error| match &self.file {
            Some(file) if self.set.is_empty() && self.link().is_none() => error.in_file(file),
            _ => error,
        })?;
        Ok(recipe)
    }
}

#[derive(Args)]
pub(super) struct Seeds {
    /// Use each seed from A up to, but not, B
    #[arg(long, value_name = "A..B", value_parser = parse_seeds, conflicts_with = "seed")]
    seeds: Option<Range<u64>>,
}

pub(super) fn parse_seeds(text: &str) -> Result<Range<u64>, &'static str> {
    let range = text.split_once("..").and_then(|(from, to)| Some(from.parse().ok()?..to.parse().ok()?));
    range.filter(|range| !range.is_empty()).ok_or("write two whole numbers, the lower first, as in 0..100")
}

impl Seeds {
    /// The seeds, or a range of one if the recipe's own seed is meant.
    pub fn range(&self) -> Range<u64> {
        self.seeds.clone().unwrap_or(0..1)
    }

    pub fn count(&self) -> u64 {
        self.range().end - self.range().start
    }

    /// `recipe` with a seed from [`Self::range`].
    pub fn apply(&self, recipe: &Recipe, seed: u64) -> Recipe {
        let mut recipe = recipe.clone();
        if self.seeds.is_some() {
            recipe.set_seed(seed);
        }
        recipe
    }
}
