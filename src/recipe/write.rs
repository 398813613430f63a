//! Writes a recipe as TOML.

use std::path::Path;

use toml::{Table, toml};

use super::names::full_name;
use super::{FAVOURITES, FORMAT, LAYOUT, Recipe, VERSION, edits, export, params_of};
use crate::base::params::Value;

/// The lines around a saved recipe. The first without the last shows that a file was cut short.
/// They are comments, so a recipe that is typed, or rewritten by a program, needs neither.
pub(super) const FIRST_LINE: &str =
    "# A recipe that Undercroft saved. Keep its last line, which shows that it is whole.";
pub(super) const LAST_LINE: &str = "# The end of the recipe.";

/// Whether it has our first line, or gives its `format` before its first table.
pub(super) fn starts_as_saved(text: &str) -> bool {
    let mut lines =
        text.lines().map(str::to_lowercase).take_while(|line| !line.trim_start().starts_with('['));
    lines.any(|line| {
        let setting = line.split_once('=').filter(|(key, _)| key.trim().ends_with("format"));
        line.ends_with(&FIRST_LINE.to_lowercase()) || setting.is_some_and(|(_, value)| value.contains(FORMAT))
    })
}

/// Puts a value under a dotted name, making the tables on the way.
pub(super) fn insert(table: &mut Table, name: &str, value: &Value) {
    match name.split_once('.') {
        Some((group, rest)) => {
            if let toml::Value::Table(inner) = table.entry(group).or_insert_with(|| Table::new().into()) {
                insert(inner, rest, value);
            }
        }
        None => table.extend(toml::Value::try_from(value).map(|value| (name.to_owned(), value))),
    }
}

/// The text of a recipe between its first and its last line.
pub(super) fn framed(body: &str) -> String {
    format!("{FIRST_LINE}\n{}\n\n{LAST_LINE}\n", body.trim_end())
}

impl Recipe {
    /// The recipe as text. It holds every value in use, so a changed default cannot alter it. Its paths
    /// start from the working folder, as [`Self::from_toml`] reads them; for a file, use [`Self::save`].
    pub fn to_toml(&self) -> String {
        framed(&self.saved_table(|place| place.to_string_lossy().into_owned()).to_string())
    }

    /// The same with whole paths, for a file that the user does not move with its sources.
    #[cfg(feature = "viewer")]
    pub(crate) fn to_toml_from_root(&self) -> String {
        let spell = |place: &Path| crate::base::files::paths::resolved(place).to_string_lossy().into_owned();
        framed(&self.saved_table(spell).to_string())
    }

    /// With its export, and with each path as `spell` gives it.
    pub(super) fn saved_table(&self, spell: impl Fn(&Path) -> String) -> Table {
        let (mut saved, mut spelt) = (self.clone(), Vec::<(String, String)>::new());
        let located = saved.values.0.values_mut().filter_map(Value::location);
        for (path, place) in located.filter(|(_, place)| !place.0.as_os_str().is_empty()) {
            let mut new = spell(&place.0);
            // Levels in a row take turns at one map only if they spell it alike.
            while Path::new(&new).is_relative()
                && spelt.iter().any(|(old, taken)| *taken == new && old != path)
            {
                new.insert_str(0, "./");
            }
            spelt.push((std::mem::replace(path, new.clone()), new));
        }
        let mut table = saved.table();
        table.extend(
            (!self.favourites.is_empty()).then(|| (FAVOURITES.to_owned(), self.favourites.clone().into())),
        );
        table.extend(self.export.table(spell).map(|export| (export::TABLE.to_owned(), export.into())));
        table
    }

    pub(crate) fn table(&self) -> Table {
        let seed = self.seed.as_str();
        let mut table = toml! { format = FORMAT version = VERSION seed = seed };
        insert(&mut table, LAYOUT.name, &self.get(None, &LAYOUT));
        for param in self.levels().flat_map(|level| params_of(self.layout(level))) {
            insert(&mut table, param.name, &self.get(None, param));
        }
        // What was set for other layouts and for single levels is kept too.
        for (&(scope, name), value) in &self.values.0 {
            insert(&mut table, &full_name(scope, name), value);
        }
        self.add_edits_to(&mut table);
        table
    }

    pub(super) fn add_edits_to(&self, table: &mut Table) {
        let all = Vec::from_iter(self.edits.iter().map(|edit| edit.table()));
        table.extend((!all.is_empty()).then(|| (edits::TABLE.to_owned(), all.into())));
    }
}
