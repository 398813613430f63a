//! The recipe that an export carries. Exports are passed on, so it holds only what the dungeon needs:
//! the values in use, and files by their bare names, without comments or parts that are not built.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use toml::Table;

use super::map::FILE;
use super::names::{find, full_name};
use super::write::{framed, insert};
use super::{LAYOUT, Recipe, SEED, STORY, TITLE, params_of};
use crate::base::files::paths::{bare_name, unique_name};
use crate::base::params::{Bundle, Folder, Value};
use crate::recipe::export_options::ExportOptions;
use crate::stages::import;
use crate::stages::layout::{PLAN_FILE, bare_plans, bare_shapes};
use crate::theme;

/// What an export leaves out that its dungeon is made from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Lacks {
    /// Counted from 1.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub levels: Vec<usize>,
    /// The images of the user's themes.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub images: bool,
}

pub(crate) struct Embedded {
    /// A file of some levels has none, since a recipe gives them all.
    pub table: Option<Table>,
    pub lacks: Option<Lacks>,
}

impl Embedded {
    pub fn text(&self) -> Option<String> {
        self.table.as_ref().map(|table| framed(&table.to_string()))
    }
}

impl Recipe {
    pub(crate) fn embedded(&self, options: &ExportOptions) -> Embedded {
        let levels = (1..=self.levels().count()).filter(|number| !options.has_level(number - 1)).collect();
        let has_images =
            |value: &Value| matches!(value, Value::File(file) if file.images.len() + file.textures.len() > 0);
        let used = self.in_use();
        let lacks = Lacks { levels, images: !options.textures && used.values.0.values().any(has_images) };
        Embedded {
            table: lacks.levels.is_empty().then(|| used.bare(options.textures).table()),
            lacks: (lacks != Lacks::default()).then_some(lacks),
        }
    }

    /// Without the maps of the levels that are left out, whose titles and stories tell of those.
    pub(crate) fn without_other_maps(&self, options: &ExportOptions) -> Self {
        let mut recipe = self.clone();
        for (_, level) in self.levels().enumerate().filter(|&(index, _)| !options.has_level(index)) {
            recipe.put(level, FILE, (FILE.default)());
        }
        recipe
    }

    /// The least text that gives its dungeon.
    pub(super) fn shortest_toml(&self) -> String {
        let mut table = Table::new();
        insert(&mut table, "seed", &Value::Text(self.seed.clone()));
        for (&(scope, name), value) in &self.in_use().bare(true).values.0 {
            insert(&mut table, &full_name(scope, name), value);
        }
        self.add_edits_to(&mut table);
        table.to_string()
    }

    /// Without the values that no level reads.
    fn in_use(&self) -> Self {
        let mut read = BTreeSet::from([LAYOUT.name, TITLE.name, STORY.name].map(|name| (None, name)));
        for level in self.levels() {
            let names = params_of(self.layout(level)).chain([&LAYOUT, &SEED]).map(|param| param.name);
            read.extend(names.map(|name| (self.owner(level, name), name)));
        }
        let mut used = Self {
            seed: self.seed.clone(),
            values: self.values.clone(),
            edits: self.edits.clone(),
            ..Self::default()
        };
        used.values.0.retain(|key, _| read.contains(key));
        used
    }

    /// With files that are fit only to be written.
    fn bare(&self, has_images: bool) -> Self {
        let (mut bare, mut map_names) = (self.clone(), Vec::new());
        for (&(scope, name), value) in &self.values.0 {
            let value = match value {
                Value::File(file) if file.path.is_empty() => continue,
                // Levels in a row take turns at one map only if its name is the same.
                Value::File(file) if name == FILE.name => {
                    let text = import::bare_text(&file.text, self.levels_taken(file));
                    let path = unique_name(&file.path, &mut map_names);
                    Value::File(Bundle::embedded(path, text, Default::default()))
                }
                Value::File(file) if name == PLAN_FILE => Value::File(bare_plans(file)),
                Value::File(file) => Value::File(theme::bare_file(file, has_images)),
                Value::Folder(folder) => {
                    let users = self.levels().filter(|&level| self.owner(level, name) == scope);
                    let users =
                        users.filter(|&level| params_of(self.layout(level)).any(|param| param.name == name));
                    let files = users.flat_map(|level| bare_shapes(&self.values, level, name)).collect();
                    let path = Some(bare_name(&folder.path)).filter(|name| !name.starts_with('.'));
                    Value::Folder(Folder {
                        path: path.unwrap_or("shapes").into(),
                        files,
                        ..Folder::default()
                    })
                }
                _ => continue,
            };
            find(name).into_iter().for_each(|(_, param)| bare.put(scope, param, value.clone()));
        }
        bare
    }

    /// How many of a map's levels are built: as many as the most levels in a row that have it.
    fn levels_taken(&self, file: &Bundle) -> usize {
        let has_it = |level| {
            self.map(level).is_some()
                && matches!(self.get(level, FILE), Value::File(own) if own.path == file.path)
        };
        let marks: Vec<bool> = self.levels().map(has_it).collect();
        marks.split(|has_it| !has_it).map(<[bool]>::len).max().unwrap_or(0)
    }
}
