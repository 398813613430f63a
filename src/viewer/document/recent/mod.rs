//! The recent dungeons. Each is a recipe with some facts about it.

#[cfg(target_family = "wasm")]
mod database;
#[cfg(not(target_family = "wasm"))]
mod folder;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use web_time::SystemTime;

#[cfg(target_family = "wasm")]
pub(in crate::viewer) use self::database::{KeyedSlot as Slot, PageDatabase as Recent};
#[cfg(not(target_family = "wasm"))]
pub(in crate::viewer) use self::folder::{LockedSlot as Slot, StateFolder as Recent};
use super::UNTITLED;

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
    pub stamp: Option<std::time::SystemTime>,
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

impl Recent {
    /// The newest first.
    pub fn list(&self) -> Vec<Entry> {
        let mut entries = self.entries();
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.changed));
        entries
    }

    /// Deletes those that `newest` makes needless, and the oldest of those that hold no unsaved work.
    pub(in crate::viewer) fn tidy(&self, newest: &Slot, about: &About) {
        let (text, mut saved) = (Self::text(newest.path()), 0);
        for entry in self.list().into_iter().filter(|entry| entry.path != newest.path()) {
            let is_twin = entry.about.file == about.file
                && (about.file.is_some() && !entry.about.is_unsaved
                    || entry.about.is_unsaved == about.is_unsaved && Self::text(&entry.path) == text);
            saved += usize::from(!entry.about.is_unsaved && !is_twin);
            if is_twin || !entry.about.is_unsaved && saved >= MOST_SAVED {
                entry.delete();
            }
        }
    }
}
