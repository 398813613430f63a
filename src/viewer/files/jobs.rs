//! What a job on files is given and comes to, and the jobs that need no disk.

use std::path::{Path, PathBuf};

use super::Action;
use crate::base::error::{Error, Result};
use crate::base::files::{self, is_gltf};
use crate::base::params::Bundle;
use crate::dungeon::Dungeon;
use crate::export::{ExportOptions, add_font, notes};
use crate::recipe::Recipe;
use crate::viewer::document::Document;
use crate::viewer::phrases::{counted, file_size};

pub(super) const FONTS: [&str; 3] = ["ttf", "otf", "ttc"];

pub(super) enum Outcome {
    Opened(Box<Document>, Recipe),
    Followed(Recipe),
    /// A file that was edited, and the recipe before and after it was read again.
    Reloaded {
        path: PathBuf,
        before: Box<Recipe>,
        after: Recipe,
        is_own: bool,
    },
    /// Files that were handed over for a parameter, and the recipe before and after it took them.
    #[cfg(target_family = "wasm")]
    Took(PathBuf, Box<Recipe>, Recipe),
    /// It has nothing to change but the message.
    Done(String),
    /// The theme that was written for some models, and how many of them it leaves out.
    Dressed(Box<Bundle>, usize),
    Saved(PathBuf, Recipe),
    /// The path that was named, the files, and the notes for whoever opens them.
    Wrote(PathBuf, Vec<PathBuf>, Vec<String>),
    /// Nothing was done, since it would replace files, for these reasons.
    Asks(Action, PathBuf, Vec<String>),
}

/// What is to be saved or exported.
pub(super) struct JobSubject {
    pub document: Document,
    pub recipe: Recipe,
    /// Its dungeon, if that is the one on screen.
    pub built: Option<Dungeon>,
}

/// How far the user has agreed to replace files.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Leave {
    None,
    /// The system's dialog has asked about the file that was named.
    Named,
    All,
}

/// What an export would hold, in words, with the notes for whoever opens it.
pub(in crate::viewer) type Preview = (String, Vec<String>);

pub(super) fn measure(dungeon: &Dungeon, name: &Path, options: &ExportOptions) -> Result<Preview> {
    let summary = dungeon.summary(name, options)?;
    let size = format!("{}{}", if summary.is_guess { "about " } else { "" }, file_size(summary.bytes));
    let counts = summary.counts.iter().map(|&(count, thing)| counted(count, thing));
    Ok((Vec::from_iter(counts.chain([size])).join("  ·  "), notes(dungeon, name, options)))
}

/// Those that are still to be told once it is written.
pub(super) fn later_notes(dungeon: &Dungeon, path: &Path, options: &ExportOptions) -> Vec<String> {
    // Those on glTF are the same each time, and stand in the dialog.
    if is_gltf(path) { Vec::new() } else { notes(dungeon, path, options) }
}

/// Whether it is glTF that Undercroft did not write.
pub(super) fn is_model(store: &files::Store, path: &Path) -> bool {
    is_gltf(path) && store.open_plain(path).is_ok_and(|file| !file.head().contains(r#""undercroft""#))
}

pub(super) fn is_font(path: &Path) -> bool {
    FONTS.contains(&&*files::extension(path))
}

pub(super) fn open_fonts(store: &files::Store, paths: &[PathBuf]) -> Result<Outcome> {
    const LARGEST: u64 = 64 << 20;
    for path in paths {
        if !store.open_plain(path)?.whole(LARGEST)?.is_some_and(add_font) {
            return Err(Error::input("is not a TrueType or OpenType font of at most 64 MiB").in_file(path));
        }
    }
    Ok(Outcome::Done(format!(
        "Names and maps now have the letters of {}.",
        counted(paths.len(), "more font")
    )))
}

pub(in crate::viewer) fn recipe_of_link(link: &str) -> Result<Recipe> {
    let recipe = Recipe::from_link(link)?;
    recipe.check().map_err(|error| error.at("the link")).map(|()| recipe)
}

/// What the theme is called that is written for some models.
pub(super) fn theme_name(first: &Path) -> String {
    format!(
        "{}-theme",
        first.file_name().unwrap_or_default().to_string_lossy().split('.').next().unwrap_or_default()
    )
}
