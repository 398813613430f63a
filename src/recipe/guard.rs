//! Which files must not be replaced unasked.

use std::fmt;
use std::path::{Path, PathBuf};

use super::write::FIRST_LINE;
use super::{DUNGEON_FORMAT, Recipe};
use crate::base::error::Error;
use crate::base::files::{self, paths};

/// A file that is replaced only by force. Its text names the file and says why.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Overwrite {
    /// The file.
    pub path: PathBuf,
    /// Why it is kept.
    pub cause: OverwriteCause,
}

/// Why a file is not replaced unasked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OverwriteCause {
    /// The dungeon is made from it: it is the opened file, a map, a theme, a texture or a room shape.
    Source,
    /// It is a `.json` or `.toml` that Undercroft did not write.
    Foreign,
    /// Undercroft did not write it, and its name only follows from the one that was given.
    Unnamed,
}

impl fmt::Display for Overwrite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cause = match self.cause {
            OverwriteCause::Source => "the dungeon is made from this file",
            OverwriteCause::Foreign => "Undercroft did not write this file",
            OverwriteCause::Unnamed => "Undercroft did not write this file, and you did not name it",
        };
        write!(f, "{}: {cause}", self.path.display())
    }
}

impl From<Overwrite> for Error {
    fn from(overwrite: Overwrite) -> Self {
        Self::input(format_args!("{overwrite}, so it is not replaced; choose another name, or use --force"))
    }
}

impl Recipe {
    /// The file that [`Self::save`] would wrongly replace. The recipe that was opened is not one.
    pub fn overwrites_on_save(&self, path: impl AsRef<Path>) -> Option<Overwrite> {
        let path = path.as_ref();
        let is_own = self.was_opened_from(path) && !self.origin.is_export && !self.uses_file(path);
        self.overwrite(path, true).filter(|_| !is_own)
    }

    /// What is wrong with writing a file, whose name the user gave if `is_named`.
    pub(crate) fn overwrite(&self, path: &Path, is_named: bool) -> Option<Overwrite> {
        let is_original = || self.origin.originals.iter().any(|file| paths::is_same_file(file, path));
        let is_document = matches!(&*files::extension(path), "json" | "toml");
        // An empty file, such as one from `mktemp`, holds nothing to lose.
        let cause = if !path.metadata().is_ok_and(|about| about.is_file() && about.len() > 0) {
            return None;
        } else if self.was_opened_from(path) || self.uses_file(path) || is_original() {
            OverwriteCause::Source
        } else if (is_named && !is_document) || is_ours(path) {
            return None;
        } else if is_named {
            OverwriteCause::Foreign
        } else {
            OverwriteCause::Unnamed
        };
        Some(Overwrite { path: path.to_owned(), cause })
    }

    fn was_opened_from(&self, path: &Path) -> bool {
        self.origin().is_some_and(|origin| paths::is_same_file(origin, path))
    }
}

/// Whether it starts as Undercroft starts a recipe, a dungeon's JSON or a battle map.
fn is_ours(path: &Path) -> bool {
    let head = files::Store::Disk.open(path).map(|file| file.head()).unwrap_or_default();
    let packed: String = head.chars().filter(char::is_ascii_graphic).collect();
    head.lines().any(|line| line.ends_with(&FIRST_LINE.to_lowercase()))
        || packed.starts_with(&format!("{{\"format\":\"{DUNGEON_FORMAT}\""))
        || packed.starts_with("{\"software\":\"undercroft\"")
}
