//! The user's files that a recipe embeds, which are read again when edited and never written over.

use std::path::{Path, PathBuf};

use super::Recipe;
use super::map::FILE;
use super::names::find;
use crate::base::error::{Error, Result};
use crate::base::files::{Home, Store, paths};
use crate::base::params::{Kind, Place, Value};

impl Recipe {
    /// Sets a parameter that takes a path, from names and bytes in place of the disk: `map.file` from a
    /// map, `wards.plan_file` from plans, `look.theme_file` from a theme and then its images and models, or
    /// `vaults.shapes` and `wards.shapes` from their files.
    pub fn set_files(
        &mut self,
        name: &str,
        files: impl IntoIterator<Item = (impl Into<PathBuf>, impl Into<Vec<u8>>)>,
    ) -> Result<&mut Self> {
        let ((scope, param), (store, first)) = (find(name)?, Store::given(files)?);
        let path = match param.kind {
            Kind::File(_) => &first,
            Kind::Folder => {
                first.parent().filter(|folder| folder.file_name().is_some()).unwrap_or(Path::new("shapes"))
            }
            _ => return Err(Error::input(format_args!("{name} takes no files, but {}", param.allowed()))),
        };
        let mut value = param.accept_in(
            Value::Text(path.to_string_lossy().into_owned()),
            &Home { store, ..Home::default() },
        )?;
        value.location().into_iter().for_each(|(_, place)| *place = Place::default());
        let free = self.left_to_maps();
        self.put(scope, param, value);
        self.origin.given.insert((scope, param.name));
        self.adopt_maps((param.name == FILE.name).then_some(scope).as_slice(), &free);
        Ok(self)
    }

    /// Where its maps, its theme files with their textures and models, and its folders of room shapes and their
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
                    files.extend(bundle.places());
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

    /// For a recipe whose names do not say where on the disk its files are.
    pub(super) fn forget_places(&mut self) {
        let located = self.values.0.values_mut().filter_map(Value::location);
        located.for_each(|(_, place)| *place = Place::default());
    }

    /// The recipe with what its files hold now. A theme file or a folder that is gone keeps its
    /// embedded copy. Room shapes are checked when the dungeon is generated.
    #[cfg(any(test, feature = "viewer"))]
    pub(crate) fn reread_files(&self) -> Result<Recipe> {
        let (mut recipe, disk) = (self.clone(), &Store::Disk);
        recipe.origin.edited.clear();
        for (&(_, name), value) in &mut recipe.values.0 {
            let fresh = match (&*value, find(name)?.1.kind) {
                (Value::Folder(folder), _) if folder.place.0.exists() => {
                    folder.reread(disk).map(Value::Folder)
                }
                (Value::File(bundle), Kind::File(reader)) if bundle.place.0.exists() => {
                    bundle.reread(disk, reader).map(Value::File)
                }
                _ => continue,
            };
            *value = fresh.map_err(|error| error.at(name))?;
        }
        Ok(recipe)
    }
}
