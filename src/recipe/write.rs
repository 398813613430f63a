//! Writes a recipe as a file and as a command line.

use toml::{Table, toml};

use super::{FORMAT, LAYOUT, Recipe, VERSION, all_params, params_of};
use crate::params::{Bundle, Folder, Scope, Value};

/// The lines around a saved recipe. The first without the last shows that a file was cut short.
/// They are comments, so a recipe that is typed, or rewritten by a program, needs neither.
pub(super) const FIRST_LINE: &str =
    "# A recipe that Undercroft saved. Keep its last line, which shows that it is whole.";
pub(super) const LAST_LINE: &str = "# The end of the recipe.";

fn full_name(scope: Scope, name: &str) -> String {
    scope.map_or_else(|| name.to_owned(), |level| format!("level.{level}.{name}"))
}

/// Puts a value under a dotted name, making the tables on the way.
fn insert(table: &mut Table, name: &str, value: &Value) {
    match name.split_once('.') {
        Some((group, rest)) => {
            if let toml::Value::Table(inner) = table.entry(group).or_insert_with(|| Table::new().into()) {
                insert(inner, rest, value);
            }
        }
        None => table.extend(toml::Value::try_from(value).map(|value| (name.to_owned(), value))),
    }
}

/// Quotes a word for a POSIX shell, if it needs it.
fn quoted(word: &str) -> String {
    let plain = |c: char| c.is_ascii_alphanumeric() || "._-=/".contains(c);
    if !word.is_empty() && word.chars().all(plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', "'\\''"))
    }
}

impl Recipe {
    /// The recipe as a file. It holds every value in use, so a changed default cannot alter it.
    pub fn to_toml(&self) -> String {
        format!("{FIRST_LINE}\n{}\n{LAST_LINE}\n", self.table())
    }

    pub(crate) fn table(&self) -> Table {
        let seed = self.seed.as_str();
        let mut table = toml! { format = FORMAT version = VERSION seed = seed };
        insert(&mut table, LAYOUT.name, &self.get(None, &LAYOUT));
        let layouts = || self.levels().map(|level| self.layout(level));
        for &(part, revision) in layouts().flat_map(|layout| layout.revisions) {
            insert(&mut table, &format!("revisions.{part}"), &Value::Whole(revision.into()));
        }
        for param in layouts().flat_map(params_of) {
            insert(&mut table, param.name, &self.get(None, param));
        }
        // What was set for other layouts and for single levels is kept too.
        for (&(scope, name), value) in &self.values.0 {
            insert(&mut table, &full_name(scope, name), value);
        }
        table
    }

    /// The arguments that give this recipe on the command line.
    pub(crate) fn arguments(&self) -> String {
        let mut words =
            vec![format!("--layout {}", self.layout(None).name), quoted(&format!("--seed={}", self.seed))];
        let changed =
            self.values.0.iter().filter(|((scope, name), _)| {
                scope.is_some() || all_params().any(|param| param.name == *name)
            });
        words.extend(changed.map(|(&(scope, name), value)| {
            // A path in a recipe is relative to the recipe, and one in a command to the working folder.
            let value = match value {
                Value::Folder(Folder { place, .. }) | Value::File(Bundle { place, .. }) => {
                    place.0.display().to_string()
                }
                other => other.to_string(),
            };
            format!("--set {}", quoted(&format!("{}={value}", full_name(scope, name))))
        }));
        words.join(" ")
    }
}
