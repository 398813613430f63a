//! The user's files that a recipe embeds, for reading them again when they are edited.

use std::path::PathBuf;

use super::{Recipe, find};
use crate::error::Result;
use crate::params::{Kind, Value};

impl Recipe {
    /// Its theme files and their textures, and its folders of room shapes and their files, as far
    /// as they exist.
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

    /// The recipe with what those hold now. A theme file or a folder that is gone keeps its
    /// embedded copy. Room shapes are checked when the dungeon is generated.
    pub(crate) fn reread_files(&self) -> Result<Recipe> {
        let mut recipe = self.clone();
        for (&(_, name), value) in &mut recipe.values.0 {
            let fresh = match (&*value, find(name)?.1.kind) {
                (Value::Folder(folder), _) if folder.place.0.exists() => folder.reread().map(Value::Folder),
                (Value::File(bundle), Kind::File(reader)) if bundle.place.0.exists() => {
                    bundle.reread(reader).map(Value::File)
                }
                _ => continue,
            };
            *value = fresh.map_err(|error| error.at(name))?;
        }
        Ok(recipe)
    }
}
