//! On a desktop they are files in a folder. A window holds a lock on each that it writes, so no two windows write
//! the same one.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use super::{About, Entry};
use crate::base::error::{Error, Result};
use crate::base::files::write::PendingFile;
use crate::recipe::Recipe;
use crate::viewer::document::stamp_of;

#[derive(Clone)]
pub(in crate::viewer) struct StateFolder {
    folder: PathBuf,
}

impl StateFolder {
    /// Those of this user.
    pub fn find() -> Result<Self> {
        let system = etcetera::base_strategy::choose_native_strategy().map_err(Error::failed)?;
        let local = if cfg!(windows) { system.cache_dir() } else { system.data_dir() };
        Ok(Self { folder: system.state_dir().unwrap_or(local).join("undercroft") })
    }

    pub(super) fn entries(&self) -> Vec<Entry> {
        let paths = self.folder.read_dir().into_iter().flatten().flatten().map(|file| file.path());
        let entry = |path: PathBuf| {
            let about = fs::read(path.with_extension("json"))
                .ok()
                .and_then(|facts| serde_json::from_slice(&facts).ok());
            Some(Entry { changed: stamp_of(&path)?, about: about.unwrap_or_default(), path })
        };
        paths.filter(|path| path.extension().is_some_and(|end| end == "toml")).filter_map(entry).collect()
    }

    pub(in crate::viewer) fn new_slot(&self) -> Result<LockedSlot> {
        let make = || {
            fs::create_dir_all(&self.folder)?;
            let made = tempfile::Builder::new().prefix("recent-").suffix(".lock").tempfile_in(&self.folder);
            let (lock, path) = made?.keep()?;
            lock.lock().map(|()| LockedSlot { path: path.with_extension("toml"), lock })
        };
        make()
            .map_err(|cause| Error::failed(format_args!("cannot be written: {cause}")).in_file(&self.folder))
    }

    pub(super) fn text(path: &Path) -> Option<String> {
        fs::read_to_string(path).ok()
    }

    pub fn load(path: &Path) -> Result<Recipe> {
        Recipe::load(path)
    }
}

/// The right to write one entry.
pub(in crate::viewer) struct LockedSlot {
    path: PathBuf,
    lock: File,
}

impl LockedSlot {
    pub fn claim(path: &Path) -> Option<Self> {
        let lock = File::create(path.with_extension("lock")).ok()?;
        lock.try_lock().ok().map(|()| Self { path: path.to_owned(), lock })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The paths in the recipe are whole, since it may be reopened from any folder.
    pub fn write(&self, recipe: &Recipe, about: &About) -> Result<()> {
        PendingFile::keep(&[
            PendingFile::write(&self.path.with_extension("json"), |out| {
                Ok(serde_json::to_writer(out, about)?)
            })?,
            PendingFile::write(&self.path, |out| out.write_all(recipe.to_toml_from_root().as_bytes()))?,
        ])
    }

    pub fn delete(self) {
        ["toml", "json"].into_iter().for_each(|end| _ = fs::remove_file(self.path.with_extension(end)));
        drop(self.lock);
        _ = fs::remove_file(self.path.with_extension("lock"));
    }
}
