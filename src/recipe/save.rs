//! Saves a recipe as a file. Over an older recipe it changes only the values, so comments and order stay.

use std::collections::VecDeque;
use std::path::Path;

use toml_edit::{ArrayOfTables, Decor, DocumentMut, Item, RawString, TableLike};

use super::Recipe;
use super::write::{FIRST_LINE, LAST_LINE, framed};
use crate::base::error::Result;
use crate::base::files::{self, kinds, paths};
use crate::base::limits::LARGEST_RECIPE;

/// The tables whose keys are names of files, in which case matters.
const LISTINGS: [&str; 3] = ["images", "models", "files"];

impl Recipe {
    /// Saves it as TOML, with paths that are relative to that file. If a recipe is there already, its
    /// comments and its order are kept.
    ///
    /// Unless `force` is set, it fails on what [`Self::overwrites_on_save`] names.
    pub fn save(&self, path: impl AsRef<Path>, force: bool) -> Result<()> {
        let path = path.as_ref();
        if let Some(overwrite) = self.overwrites_on_save(path).filter(|_| !force) {
            return Err(overwrite.into());
        }
        let table = self.saved_table(|place| paths::relative(place, paths::folder_of(path)));
        let body = match older(path, &table) {
            Some(mut document) => {
                let mut orphans = String::new();
                update(document.as_table_mut(), &table, false, &mut orphans);
                format!("{}\n{orphans}", document.to_string().trim_end())
            }
            None => table.to_string(),
        };
        files::write_whole(path, |out| out.write_all(framed(&body).as_bytes()))
    }
}

/// The recipe that is at `path`, without the lines around it.
fn older(path: &Path, new: &toml::Table) -> Option<DocumentMut> {
    let text = path.is_file().then(|| files::read_text(path, LARGEST_RECIPE).ok())??;
    let is_frame =
        |line: &str| [FIRST_LINE, LAST_LINE].iter().any(|own| own.eq_ignore_ascii_case(line.trim()));
    let body: String = text.split_inclusive('\n').filter(|line| !is_frame(line)).collect();
    let document: DocumentMut = files::lower_switches(&body).parse().ok()?;
    let is_recipe = match kinds::of_text(&body) {
        // A theme that it embeds may stand before any line of its own.
        Some(kind) => kind == kinds::RECIPE || document.contains_key("format"),
        None => document.iter().any(|(key, _)| {
            let key = key.to_lowercase();
            new.contains_key(&key) || super::read::check_group(&key).is_ok()
        }),
    };
    is_recipe.then_some(document)
}

/// Gives `old` the keys and values of `new`. The comments of keys that go are added to `orphans`.
fn update(old: &mut dyn TableLike, new: &toml::Table, is_listing: bool, orphans: &mut String) {
    let mut missing: Vec<(&String, &toml::Value)> = new.iter().collect();
    for spelt in Vec::from_iter(old.iter().map(|(key, _)| key.to_owned())) {
        let is_meant = |key: &str| if is_listing { key == spelt } else { key.eq_ignore_ascii_case(&spelt) };
        let wanted = missing.iter().position(|(key, _)| is_meant(key)).map(|index| missing.remove(index));
        let Some((mut key, item)) = old.get_key_value_mut(&spelt) else { continue };
        match wanted {
            Some((name, toml::Value::Table(inner))) if item.is_table_like() => {
                let is_listing = LISTINGS.contains(&name.as_str());
                item.as_table_like_mut().into_iter().for_each(|old| update(old, inner, is_listing, orphans));
            }
            Some((_, toml::Value::Array(new))) if item.is_array_of_tables() => {
                item.as_array_of_tables_mut().into_iter().for_each(|old| update_edits(old, new, orphans));
            }
            Some((_, value)) if item.is_value() && !value.is_table() => {
                item.as_value_mut().into_iter().for_each(|old| change(old, value, orphans));
            }
            // A path that becomes the table of its copy, or the reverse, takes its comments along.
            Some((_, value)) => {
                let mut own = String::new();
                comments(key.leaf_decor(), item, &mut own);
                key.leaf_decor_mut().clear();
                let mut item = fresh(value);
                if let Some(table) = item.as_table_mut() {
                    table.decor_mut().set_prefix(format!("\n{}", std::mem::take(&mut own)));
                }
                orphans.push_str(&own);
                old.insert(&spelt, item);
            }
            None => {
                comments(key.leaf_decor(), item, orphans);
                old.remove(&spelt);
            }
        }
    }
    for (key, value) in missing {
        old.insert(key, fresh(value));
    }
}

/// An edit keeps its comments if the next new one of its kind is in its place.
fn update_edits(old: &mut ArrayOfTables, new: &[toml::Value], orphans: &mut String) {
    let mut before = VecDeque::from_iter(std::mem::take(old));
    let mut give_up = |table: toml_edit::Table| comments(&Decor::default(), &Item::Table(table), orphans);
    let mut moved = String::new();
    for edit in new.iter().filter_map(toml::Value::as_table) {
        let text = |table: &toml_edit::Table, key: &str| {
            table
                .iter()
                .find(|(own, _)| own.eq_ignore_ascii_case(key))
                .and_then(|(_, item)| item.as_str())
                .map(str::to_lowercase)
        };
        let is_it = |table: &toml_edit::Table| {
            // An id has become a uid.
            let is_same = |key: &str| {
                text(table, key).is_none_or(|own| {
                    Some(&*own) == edit.get(key).and_then(toml::Value::as_str)
                        || key == "target" && !own.contains('/')
                })
            };
            is_same("do") && is_same("target")
        };
        let found = before.iter().position(is_it);
        before.drain(..found.unwrap_or(0)).for_each(&mut give_up);
        let mut table = found.and_then(|_| before.pop_front()).unwrap_or_default();
        update(&mut table, edit, false, &mut moved);
        old.push(table);
    }
    before.into_iter().for_each(give_up);
    orphans.push_str(&moved);
}

/// A value that stays the same keeps its spelling.
fn change(old: &mut toml_edit::Value, new: &toml::Value, orphans: &mut String) {
    let decor = std::mem::take(old.decor_mut());
    let is_same = |was: toml::Value| {
        was == *new || was.as_integer().is_some_and(|whole| Some(whole as f64) == new.as_float())
    };
    if !old.to_string().parse().is_ok_and(is_same) {
        inner_comments(old, orphans);
        *old = value_of(new);
    }
    *old.decor_mut() = decor;
}

fn value_of(value: &toml::Value) -> toml_edit::Value {
    match value {
        toml::Value::Integer(whole) => (*whole).into(),
        toml::Value::Float(real) => (*real).into(),
        toml::Value::Boolean(on) => (*on).into(),
        toml::Value::Datetime(time) => (*time).into(),
        toml::Value::String(text) => text.into(),
        toml::Value::Array(items) => items.iter().map(value_of).collect(),
        toml::Value::Table(table) => table.iter().map(|(key, value)| (key, value_of(value))).collect(),
    }
}

fn fresh(value: &toml::Value) -> Item {
    if let Some(all) = value.as_array().filter(|all| all.first().is_some_and(toml::Value::is_table)) {
        return Item::ArrayOfTables(all.iter().filter_map(|table| fresh(table).into_table().ok()).collect());
    }
    let Some(inner) = value.as_table() else { return value_of(value).into() };
    let mut table: toml_edit::Table = inner.iter().map(|(key, value)| (key, fresh(value))).collect();
    table.set_implicit(true);
    table.into()
}

/// Adds each comment on a key and in its value to `found`, as a line.
fn comments(key: &Decor, item: &Item, found: &mut String) {
    decor_comments(key, found);
    match item {
        Item::Value(value) => {
            inner_comments(value, found);
            decor_comments(value.decor(), found);
        }
        Item::Table(table) => {
            decor_comments(table.decor(), found);
            member_comments(table, found);
        }
        Item::ArrayOfTables(all) => {
            all.iter().for_each(|table| comments(&Decor::default(), &Item::Table(table.clone()), found))
        }
        Item::None => {}
    }
}

fn member_comments(table: &dyn TableLike, found: &mut String) {
    let members = table.iter().filter_map(|(key, _)| table.get_key_value(key));
    members.for_each(|(key, item)| comments(key.leaf_decor(), item, found));
}

fn inner_comments(value: &toml_edit::Value, found: &mut String) {
    if let Some(items) = value.as_array() {
        items.iter().for_each(|item| decor_comments(item.decor(), found));
        blank_comments(Some(items.trailing()), found);
    }
    value.as_inline_table().into_iter().for_each(|table| member_comments(table, found));
}

fn decor_comments(decor: &Decor, found: &mut String) {
    [decor.prefix(), decor.suffix()].into_iter().for_each(|blank| blank_comments(blank, found));
}

fn blank_comments(blank: Option<&RawString>, found: &mut String) {
    let lines = blank.and_then(RawString::as_str).unwrap_or_default().lines().map(str::trim);
    lines.filter(|line| !line.is_empty()).for_each(|line| found.extend([line, "\n"]));
}
