//! The user's files that a recipe embeds, which are read again when edited and never written over.

use std::path::{Path, PathBuf};

use super::Recipe;
use crate::error::{Error, Result};
use crate::params::Value;

impl Recipe {
    /// Its maps, its theme files and their textures, and its folders of room shapes and their files,
    /// as far as they exist.
    pub(crate) fn watched_files(&self) -> Vec<PathBuf> {
        let mut files = Vec::new();
        for value in self.values.0.values() {
            match value {
                Value::Folder(folder) if folder.place.0.exists() => {
                    files.push(folder.place.0.clone());
                    files.extend(folder.files.keys().map(|name| folder.place.0.join(name)));
                }
                Value::File(bundle) if bundle.place.0.exists() => {
                    files.push(bundle.place.0.clone());
                    files.extend(bundle.images.keys().map(|name| bundle.place_of(name)));
                }
                _ => {}
            }
        }
        files.retain(|file| file.exists());
        files.sort();
        files.dedup();
        files
    }

    pub(crate) fn uses_file(&self, path: &Path) -> bool {
        let Ok(path) = path.canonicalize() else { return false };
        self.watched_files().iter().any(|used| used.canonicalize().is_ok_and(|used| used == path))
    }

    /// Refuses to replace a file that the dungeon is made from.
    pub(crate) fn check_output(&self, path: &Path) -> Result<()> {
        if self.uses_file(path) {
            let problem = "the dungeon is made from this file, so it is not replaced; choose another name";
            return Err(Error::input(problem).in_file(path));
        }
        Ok(())
    }

    /// The recipe with what its files hold now. A theme file or a folder that is gone keeps its
    /// embedded copy. Room shapes are checked when the dungeon is generated.
    #[cfg(any(test, feature = "viewer"))]
    pub(crate) fn reread_files(&self) -> Result<Recipe> {
        let mut recipe = self.clone();
        for (&(_, name), value) in &mut recipe.values.0 {
            let fresh = match (&*value, super::find(name)?.1.kind) {
                (Value::Folder(folder), _) if folder.place.0.exists() => folder.reread().map(Value::Folder),
                (Value::File(bundle), crate::params::Kind::File(reader)) if bundle.place.0.exists() => {
                    bundle.reread(reader).map(Value::File)
                }
                _ => continue,
            };
            *value = fresh.map_err(|error| error.at(name))?;
        }
        Ok(recipe)
    }
}
