//! The folder of recent dungeons. Each is a recipe with a file of facts beside it, and a window holds
//! a lock on each that it writes, so no two windows write the same one.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};

use super::{UNTITLED, stamp_of};
use crate::base::error::{Error, Result};
use crate::base::files::write::PendingFile;
use crate::recipe::Recipe;

/// How many are kept of those that have no unsaved work. The others stay until the user deletes them.
const MOST_SAVED: usize = 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::viewer) struct About {
    pub name: String,
    /// Its layout and its seed.
    pub summary: String,
    pub file: Option<PathBuf>,
    pub is_recipe: bool,
    pub stamp: Option<SystemTime>,
    pub is_unsaved: bool,
    /// Set while it may be more than this machine can build. If that stays, it is not reopened unasked.
    pub is_on_trial: bool,
}

impl Default for About {
    fn default() -> Self {
        Self {
            name: UNTITLED.to_owned(),
            summary: String::new(),
            file: None,
            is_recipe: false,
            stamp: None,
            is_unsaved: true,
            is_on_trial: false,
        }
    }
}

#[derive(Clone, Debug)]
pub(in crate::viewer) struct Entry {
    path: PathBuf,
    pub about: About,
    pub changed: SystemTime,
}

impl Entry {
    /// Of its recipe.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Unless a window has it open.
    pub fn delete(&self) -> bool {
        Slot::claim(&self.path).map(Slot::delete).is_some()
    }
}

#[derive(Clone)]
pub(in crate::viewer) struct Recent {
    folder: PathBuf,
}

impl Recent {
    /// Those of this user.
    pub fn find() -> Result<Self> {
        let system = etcetera::base_strategy::choose_native_strategy().map_err(Error::failed)?;
        let local = if cfg!(windows) { system.cache_dir() } else { system.data_dir() };
        Ok(Self { folder: system.state_dir().unwrap_or(local).join("undercroft") })
    }

    /// The newest first.
    pub fn list(&self) -> Vec<Entry> {
        let paths = self.folder.read_dir().into_iter().flatten().flatten().map(|file| file.path());
        let entry = |path: PathBuf| {
            let about = fs::read(path.with_extension("json"))
                .ok()
                .and_then(|facts| serde_json::from_slice(&facts).ok());
            Some(Entry { changed: stamp_of(&path)?, about: about.unwrap_or_default(), path })
        };
        let mut entries: Vec<Entry> = paths
            .filter(|path| path.extension().is_some_and(|end| end == "toml"))
            .filter_map(entry)
            .collect();
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.changed));
        entries
    }

    pub(in crate::viewer) fn new_slot(&self) -> Result<Slot> {
        let make = || {
            fs::create_dir_all(&self.folder)?;
            let made = tempfile::Builder::new().prefix("recent-").suffix(".lock").tempfile_in(&self.folder);
            let (lock, path) = made?.keep()?;
            lock.lock().map(|()| Slot { path: path.with_extension("toml"), lock })
        };
        make()
            .map_err(|cause| Error::failed(format_args!("cannot be written: {cause}")).in_file(&self.folder))
    }

    /// Deletes those that `newest` makes needless, and the oldest of those that hold no unsaved work.
    pub(in crate::viewer) fn tidy(&self, newest: &Slot, about: &About) {
        let (text, mut saved) = (fs::read(&newest.path).ok(), 0);
        for entry in self.list().into_iter().filter(|entry| entry.path != newest.path) {
            let is_twin = entry.about.file == about.file
                && (about.file.is_some() && !entry.about.is_unsaved
                    || entry.about.is_unsaved == about.is_unsaved && fs::read(&entry.path).ok() == text);
            saved += usize::from(!entry.about.is_unsaved && !is_twin);
            if is_twin || !entry.about.is_unsaved && saved >= MOST_SAVED {
                entry.delete();
            }
        }
    }
}

/// The right to write one entry.
pub(in crate::viewer) struct Slot {
    path: PathBuf,
    lock: File,
}

impl Slot {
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
