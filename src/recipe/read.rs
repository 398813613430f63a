//! Reads a recipe from TOML, and names the line of any mistake.

use std::collections::HashSet;

use toml::de::{DeTable, DeValue};

use super::write::{FIRST_LINE, LAST_LINE};
use super::{FAVOURITES, FORMAT, LAYOUT, Recipe, VERSION, all_params, edits, export, find, map};
use crate::base::error::{Error, Result, nearest};
use crate::base::files::images::ImageFile;
use crate::base::files::{self, Home, kinds, line_at};
use crate::base::params::{Bundle, Folder, ModelFile, Scope, Value};

/// A key with the names of the tables around it, where it is in the text, and its value.
type RecipeKey<'a> = (String, usize, &'a DeValue<'a>);

/// A mistake, with its line if it is on one.
pub(super) type Mistake = (Option<usize>, Error);

impl Recipe {
    /// Reads a recipe from its text. A value that is left out has its default.
    pub fn from_toml(text: &str) -> Result<Self> {
        Self::read(&files::plain(text.to_owned()), &Home::default()).map_err(|(line, error)| match line {
            Some(line) => error.at(format_args!("line {line}")),
            None => error,
        })
    }

    /// Paths in the text are relative to `home`.
    pub(super) fn read(text: &str, home: &Home) -> Result<Self, Mistake> {
        if is_cut_short(text) {
            let problem = format!("was cut short: a saved recipe ends with the line {LAST_LINE:?}");
            return Err((None, Error::input(problem)));
        }
        let text = &files::lower_switches(text);
        Self::read_whole(text, home).map_err(|mistake| match kinds::of_text(text) {
            Some(kind) if kind != kinds::RECIPE => {
                (None, Error::input(format_args!("is not a recipe, but {kind}")))
            }
            _ => mistake,
        })
    }

    fn read_whole(text: &str, home: &Home) -> Result<Self, Mistake> {
        let table = DeTable::parse(text).map_err(|broken| {
            (broken.span().map(|span| line_at(text, span.start)), files::broken_toml(text, &broken))
        })?;
        let mut entries = Vec::new();
        flatten(table.get_ref(), "", &mut entries);
        if entries.is_empty() {
            return Err((None, Error::input("is empty; a recipe sets a seed, a layout or a parameter")));
        }
        // A newer file may hold anything, so its version must be the first thing to fail.
        entries.sort_by_key(|(name, offset, _)| (name != "format", name != "version", *offset));
        let (mut reading, mut seen) = (Reading::default(), HashSet::new());
        for (name, offset, value) in &entries {
            if name == edits::TABLE && seen.insert(name) {
                reading.recipe.edits = edits::read(value, *offset)
                    .map_err(|(offset, error)| (Some(line_at(text, offset)), error))?;
                continue;
            }
            let result = if name == "edits" || name.starts_with("edits.") {
                Err(Error::input("there is no table \"edits\"; write [[edit]] over each"))
            } else if seen.insert(name) {
                reading.take(name, value, home)
            } else {
                Err(Error::input(format_args!("{name} is set twice")))
            };
            result.map_err(|error| (Some(line_at(text, *offset)), error))?;
        }
        Ok(reading.finish())
    }
}

/// A recipe while its entries are read.
#[derive(Default)]
struct Reading {
    recipe: Recipe,
    version: Option<i64>,
    /// Whether it gives its `format`, as those do that Undercroft writes.
    is_saved: bool,
    /// The levels that were given the path of a map, and not its copy.
    new_maps: Vec<Scope>,
}

impl Reading {
    fn finish(self) -> Recipe {
        let Self { mut recipe, version, is_saved, new_maps } = self;
        recipe.adopt_maps(&new_maps, &Recipe::default().left_to_maps());
        if version == Some(1) {
            recipe.migrate_from_first();
        }
        recipe.tie_edits(0);
        if is_saved {
            // It lists every value, so only those that are not what they would be anyway were chosen.
            let implied = recipe.left_to_maps();
            recipe.origin.given.retain(|key @ &(scope, name)| {
                recipe.values.0.contains_key(key)
                    && (scope, name) != (None, LAYOUT.name)
                    && !implied.contains(&name)
            });
        }
        recipe
    }

    fn take(&mut self, name: &str, given: &DeValue, home: &Home) -> Result<()> {
        if given.as_table().is_some_and(DeTable::is_empty) && find(name).is_err() {
            return check_group(name);
        }
        let value = convert(given).ok_or_else(|| {
            let allowed =
                find(name).map_or_else(|_| "text or a number".to_owned(), |(_, param)| param.allowed());
            let keys =
                given.as_table().map(|table| Vec::from_iter(table.keys().map(|key| key.get_ref().as_ref())));
            let keys = keys.map_or(String::new(), |keys| format!(" of {:.80}", keys.join(", ")));
            Error::input(format_args!(
                "{name} cannot be this {}{keys}; it must be {allowed}",
                given.type_str()
            ))
        })?;
        match (name, &value) {
            ("format", Value::Text(format)) if format.eq_ignore_ascii_case(FORMAT) => {
                self.is_saved = true;
                Ok(())
            }
            ("format", _) => {
                Err(Error::input(format_args!("the format is \"{value}\", but a recipe's is \"{FORMAT}\"")))
            }
            ("version", _) => check_version("the recipe's version", &value, VERSION)
                .map(|version| self.version = Some(version)),
            ("seed", _) => {
                let refusal = || Error::input("the seed must be text in quotes, or a whole number");
                self.recipe.set_seed(value.word().ok_or_else(refusal)?);
                Ok(())
            }
            (FAVOURITES, Value::List(seeds)) => {
                self.recipe.favourites.clone_from(seeds);
                Ok(())
            }
            (FAVOURITES, _) => {
                Err(Error::input("favourites must be a list of seeds, such as [\"barrow\", 7]"))
            }
            _ => match name.split_once('.') {
                // Version 1 wrote a 1 for each layout there, and nothing went by it.
                Some(("revisions", _)) if self.version == Some(1) => Ok(()),
                Some(("revisions", _)) => Err(Error::input(
                    "only version 1 has revisions; remove them, or set version = 1 for the dungeon that it gave",
                )),
                Some((export::TABLE, key)) => self.recipe.export.take(key, &value, &home.folder),
                _ => self.accept(name, value, home),
            },
        }
    }

    fn accept(&mut self, name: &str, value: Value, home: &Home) -> Result<()> {
        let (scope, param) = find(name)?;
        self.new_maps
            .extend((param.name == map::FILE.name && matches!(value, Value::Text(_))).then_some(scope));
        self.recipe.put(scope, param, param.accept_in(value, home)?);
        self.recipe.origin.given.insert((scope, param.name));
        Ok(())
    }
}

fn flatten<'a>(table: &'a DeTable<'a>, prefix: &str, entries: &mut Vec<RecipeKey<'a>>) {
    for (key, value) in table {
        let name = format!("{prefix}{}", key.get_ref().to_lowercase());
        match value.get_ref() {
            DeValue::Table(inner) if !inner.is_empty() && find(&name).is_err() && name != edits::TABLE => {
                flatten(inner, &format!("{name}."), entries);
            }
            other => entries.push((name, key.span().start, other)),
        }
    }
}

/// A table with nothing in it sets nothing, but its name may still be a mistake.
pub(super) fn check_group(name: &str) -> Result<()> {
    let groups = || {
        all_params().filter_map(|param| Some(param.name.split_once('.')?.0)).chain([
            "level",
            export::TABLE,
            edits::TABLE,
        ])
    };
    let last = name.rsplit('.').next().unwrap_or_default();
    if groups().any(|group| group == last) || find(&format!("{name}.layout")).is_ok() {
        return Ok(());
    }
    let guess = nearest(last, groups()).unwrap_or_default();
    Err(Error::input(format_args!("there is no group {name:?}; the nearest is {guess}")))
}

fn convert(value: &DeValue) -> Option<Value> {
    Some(match value {
        DeValue::String(text) => Value::Text(text.to_string()),
        // A seed may be a u64, which is too large for TOML's own integers.
        DeValue::Integer(whole) => i64::from_str_radix(whole.as_str(), whole.radix())
            .map_or_else(|_| Value::Text(whole.to_string()), Value::Whole),
        DeValue::Float(real) => Value::Real(real.as_str().parse().ok()?),
        DeValue::Boolean(on) => Value::Switch(*on),
        DeValue::Array(items) => {
            Value::List(items.iter().map(|item| convert(item.get_ref())?.word()).collect::<Option<_>>()?)
        }
        DeValue::Table(table) => embedded(table)?,
        _ => return None,
    })
}

/// A folder or a file that the recipe holds.
fn embedded(table: &DeTable) -> Option<Value> {
    let get = |name: &str| {
        table
            .iter()
            .find(|(key, _)| key.get_ref().eq_ignore_ascii_case(name))
            .map(|(_, value)| value.get_ref())
    };
    let text = |value: &DeValue| value.as_str().map(|text| files::plain(text.to_owned()));
    let named = |name| -> Option<Vec<(String, String)>> {
        let entries = get(name)?.as_table()?.iter();
        entries.map(|(name, value)| Some((name.get_ref().to_string(), text(value.get_ref())?))).collect()
    };
    let path = text(get("path")?)?;
    if let (2, Some(files)) = (table.len(), named("files")) {
        return Some(Value::Folder(Folder { path, files: files.into_iter().collect(), ..Folder::default() }));
    }
    let lists = ["images", "models", "textures"].map(named);
    (table.len() == 2 + lists.iter().flatten().count()).then_some(())?;
    let [images, models, textures] = lists.map(Option::unwrap_or_default);
    let decoded = |images: Vec<(String, String)>| -> Option<_> {
        images.into_iter().map(|(name, uri)| Some((name, ImageFile::from_uri(&uri)?))).collect()
    };
    let mut file = Bundle::embedded(path, text(get("text")?)?, decoded(images)?);
    file.models = models
        .into_iter()
        .map(|(name, uri)| Some((name, ModelFile::from_uri(&uri)?)))
        .collect::<Option<_>>()?;
    file.textures = decoded(textures)?;
    Some(Value::File(file))
}

/// Whether it starts as a saved recipe does, and lacks that one's last line.
fn is_cut_short(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let Some(first) = lines.next() else { return false };
    first.eq_ignore_ascii_case(FIRST_LINE) && !lines.any(|line| line.eq_ignore_ascii_case(LAST_LINE))
}

pub(super) fn check_version(what: &str, value: &Value, newest: i64) -> Result<i64> {
    match value.to_string().parse().ok().and_then(|number| Value::Real(number).word()?.parse::<i64>().ok()) {
        Some(version) if (1..=newest).contains(&version) => Ok(version),
        Some(version) if version > newest => Err(Error::input(format_args!(
            "{what} is {version}, which is from a newer Undercroft; this one reads up to {newest}"
        ))),
        _ => Err(Error::input(format_args!(
            "{what} is {value}, but must be a whole number from 1 to {newest}"
        ))),
    }
}
