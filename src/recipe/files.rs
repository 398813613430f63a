//! The user's files that a recipe embeds, which are read again when edited and never written over.

use std::path::{Path, PathBuf};

use super::Recipe;
use crate::base::files::paths;
use crate::base::params::{Place, Value};

impl Recipe {
    /// Where its maps, its theme files and their textures, and its folders of room shapes and their
    /// files were read from, whether or not they are still there.
    pub(crate) fn source_files(&self) -> Vec<PathBuf> {
        let mut files = Vec::new();
        for value in self.values.0.values() {
            match value {
                Value::Folder(folder) if !folder.place.0.as_os_str().is_empty() => {
                    files.push(folder.place.0.clone());
                    files.extend(folder.files.keys().map(|name| folder.place.0.join(name)));
                }
                Value::File(bundle) if !bundle.place.0.as_os_str().is_empty() => {
                    files.push(bundle.place.0.clone());
                    files.extend(bundle.images.keys().map(|name| bundle.place_of(name)));
                }
                _ => {}
            }
        }
        files.sort();
        files.dedup();
        files
    }

    pub(crate) fn uses_file(&self, path: &Path) -> bool {
        self.source_files().iter().any(|used| paths::is_same_file(used, path))
    }

    /// Notes which of its files are no longer as it holds them.
    pub(super) fn compare_files(&mut self) {
        for (&key, value) in &self.values.0 {
            let files = match value {
                Value::Folder(folder) => folder.edited(),
                Value::File(bundle) => bundle.edited(),
                _ => continue,
            };
            self.origin.edited.extend(files.into_iter().map(|file| (key, file)));
        }
    }

    /// For the recipe of an export, whose bare names do not say where the files are.
    pub(super) fn forget_places(&mut self) {
        self.origin.originals = self.source_files();
        let located = self.values.0.values_mut().filter_map(Value::location);
        located.for_each(|(_, place)| *place = Place::default());
    }

    /// The recipe with what its files hold now. A theme file or a folder that is gone keeps its
    /// embedded copy. Room shapes are checked when the dungeon is generated.
    #[cfg(any(test, feature = "viewer"))]
    pub(crate) fn reread_files(&self) -> crate::base::error::Result<Recipe> {
        let mut recipe = self.clone();
        recipe.origin.edited.clear();
        for (&(_, name), value) in &mut recipe.values.0 {
            let fresh = match (&*value, super::find(name)?.1.kind) {
                (Value::Folder(folder), _) if folder.place.0.exists() => folder.reread().map(Value::Folder),
                (Value::File(bundle), crate::base::params::Kind::File(reader)) if bundle.place.0.exists() => {
                    bundle.reread(reader).map(Value::File)
                }
                _ => continue,
            };
            *value = fresh.map_err(|error| error.at(name))?;
        }
        Ok(recipe)
    }
}
