//! Reads a recipe from TOML, and names the line of any mistake.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use toml::de::{DeTable, DeValue};

use super::{FORMAT, Recipe, VERSION, find};
use crate::error::{Error, Result};
use crate::files::line_at;
use crate::layout::LAYOUTS;
use crate::params::{Bundle, Folder, ImageFile, Value};

/// A key with the names of the tables around it, where it is in the text, and its value.
type Entry<'a> = (String, usize, &'a DeValue<'a>);

/// A mistake, with its line if it is on one.
pub(super) type Mistake = (Option<usize>, Error);

impl Recipe {
    /// Reads a recipe from its text. A value that is left out has its default.
    pub fn from_toml(text: &str) -> Result<Self> {
        Self::read(text, Path::new("")).map_err(|(line, error)| match line {
            Some(line) => error.at(format_args!("line {line}")),
            None => error,
        })
    }

    /// Paths in the text are relative to `base`.
    pub(super) fn read(text: &str, base: &Path) -> Result<Self, Mistake> {
        let table = DeTable::parse(text).map_err(|broken| {
            let error = Error::input(format_args!("this is not valid TOML: {}", broken.message()));
            (broken.span().map(|span| line_at(text, span.start)), error)
        })?;
        let mut entries = Vec::new();
        flatten(table.get_ref(), "", &mut entries);
        if entries.is_empty() {
            return Err((None, Error::input("is empty; a recipe sets a seed, a layout or a parameter")));
        }
        // A newer file may hold anything, so its version must be the first thing to fail.
        entries.sort_by_key(|(name, offset, _)| (name != "format", name != "version", *offset));
        let (mut recipe, mut seen) = (Self::default(), HashSet::new());
        for (name, offset, value) in &entries {
            let result = if seen.insert(name) {
                recipe.take(name, value, base)
            } else {
                Err(Error::input(format_args!("{name} is set twice")))
            };
            result.map_err(|error| (Some(line_at(text, *offset)), error))?;
        }
        Ok(recipe)
    }

    fn take(&mut self, name: &str, given: &DeValue, base: &Path) -> Result<()> {
        let value = convert(given).ok_or_else(|| {
            let allowed =
                find(name).map_or_else(|_| "text or a number".to_owned(), |(_, param)| param.allowed());
            Error::input(format_args!("{name} cannot be this {}; it must be {allowed}", given.type_str()))
        })?;
        match (name, &value) {
            ("format", Value::Text(format)) if format.eq_ignore_ascii_case(FORMAT) => Ok(()),
            ("format", _) => {
                Err(Error::input(format_args!("the format is \"{value}\", but a recipe's is \"{FORMAT}\"")))
            }
            ("version", _) => check_version("the recipe's version", &value, VERSION),
            ("seed", Value::Text(_) | Value::Whole(_)) => {
                self.set_seed(value);
                Ok(())
            }
            ("seed", _) => Err(Error::input("the seed must be text in quotes, or a whole number")),
            _ => match name.strip_prefix("revisions.") {
                Some(part) => check_revision(part, &value),
                None => self.accept(name, value, base),
            },
        }
    }
}

fn flatten<'a>(table: &'a DeTable<'a>, prefix: &str, entries: &mut Vec<Entry<'a>>) {
    for (key, value) in table {
        let name = format!("{prefix}{}", key.get_ref().to_lowercase());
        match value.get_ref() {
            DeValue::Table(inner) if find(&name).is_err() => flatten(inner, &format!("{name}."), entries),
            other => entries.push((name, key.span().start, other)),
        }
    }
}

fn convert(value: &DeValue) -> Option<Value> {
    let text = |value: &DeValue| match convert(value)? {
        value @ (Value::Text(_) | Value::Whole(_)) => Some(value.to_string()),
        _ => None,
    };
    Some(match value {
        DeValue::String(text) => Value::Text(text.to_string()),
        // A seed may be a u64, which is too large for TOML's own integers.
        DeValue::Integer(whole) => i64::from_str_radix(whole.as_str(), whole.radix())
            .map_or_else(|_| Value::Text(whole.to_string()), Value::Whole),
        DeValue::Float(real) => Value::Real(real.as_str().parse().ok()?),
        DeValue::Boolean(on) => Value::Switch(*on),
        DeValue::Array(items) => {
            Value::List(items.iter().map(|item| text(item.get_ref())).collect::<Option<_>>()?)
        }
        DeValue::Table(folder) if folder.len() == 2 => {
            let files = folder.get("files")?.get_ref().as_table()?.iter();
            let files =
                files.map(|(name, content)| Some((name.get_ref().to_string(), text(content.get_ref())?)));
            let files: BTreeMap<_, _> = files.collect::<Option<_>>()?;
            Value::Folder(Folder { path: text(folder.get("path")?.get_ref())?, files, ..Folder::default() })
        }
        DeValue::Table(bundle) if bundle.len() == 3 => {
            let images = bundle.get("images")?.get_ref().as_table()?.iter();
            let images = images.map(|(name, uri)| {
                Some((name.get_ref().to_string(), ImageFile::from_uri(uri.get_ref().as_str()?)?))
            });
            let [path, content] = ["path", "text"].map(|key| text(bundle.get(key)?.get_ref()));
            Value::File(Bundle::embedded(path?, content?, images.collect::<Option<_>>()?))
        }
        _ => return None,
    })
}

fn check_revision(part: &str, value: &Value) -> Result<()> {
    let known = LAYOUTS.iter().flat_map(|layout| layout.revisions).find(|(name, _)| *name == part);
    let (_, newest) = known.ok_or_else(|| {
        Error::input(format_args!("this Undercroft has no {part:?}; the recipe may be from a newer one"))
    })?;
    check_version(&format!("the revision of {part}"), value, (*newest).into())
}

pub(super) fn check_version(what: &str, value: &Value, newest: i64) -> Result<()> {
    match value.to_string().parse::<i64>() {
        Ok(version) if (1..=newest).contains(&version) => Ok(()),
        Ok(version) if version > newest => Err(Error::input(format_args!(
            "{what} is {version}, which is from a newer Undercroft; this one reads up to {newest}"
        ))),
        _ => Err(Error::input(format_args!(
            "{what} is {value}, but must be a whole number from 1 to {newest}"
        ))),
    }
}
