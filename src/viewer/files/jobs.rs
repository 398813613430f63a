//! What opening, reloading, saving and exporting do in their task.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::Action;
use super::prompt::Prompt;
use crate::base::error::{Error, Result};
use crate::base::files::{self, Store, paths};
use crate::base::params::Bundle;
use crate::dungeon::Dungeon;
use crate::export::{folder_notes, notes, writer_for};
use crate::recipe::{Recipe, write_kit};
use crate::viewer::document::{Document, stamp_of};

/// Held while a file is saved or exported.
static WRITING: Mutex<()> = Mutex::new(());

/// Lets a save or an export that is under way outlive the window.
pub(in crate::viewer) fn finish_writing() {
    drop(WRITING.lock());
}

pub(super) enum Outcome {
    Opened(Box<Document>, Recipe),
    /// A file that was edited, and the recipe before and after it was read again.
    Reloaded {
        path: PathBuf,
        before: Box<Recipe>,
        after: Recipe,
        is_own: bool,
    },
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

/// There is no path if the dialog is cancelled, or if the system has none.
pub(super) async fn ask(prompt: Prompt) -> Option<PathBuf> {
    let (action, usual) = (prompt.action, prompt.file().unwrap_or_default());
    let dialog = rfd::AsyncFileDialog::new()
        .set_title(action.name())
        .set_directory(paths::resolved(paths::folder_of(&usual)));
    let saving = dialog.clone().set_file_name(usual.file_name().unwrap_or_default().to_string_lossy());
    let file = match action {
        Action::Open => {
            let known = ["toml", "glb", "gltf", "json", "txt", "tsv"];
            dialog.add_filter("Recipes, exports, maps and models", &known).pick_file().await
        }
        Action::Save => saving.add_filter("Recipe", &["toml"]).save_file().await,
        Action::Export => saving.add_filter(prompt.extension, &[prompt.extension]).save_file().await,
    };
    file.map(|file| file.path().to_owned())
}

/// Whether it is a folder, or glTF that Undercroft did not write.
fn is_art(path: &Path) -> bool {
    let is_foreign =
        || Store::Disk.open_plain(path).is_ok_and(|file| !file.head().contains(r#""undercroft""#));
    path.is_dir() || ["glb", "gltf"].contains(&&*files::extension(path)) && is_foreign()
}

/// Opens the last of some files. If any are models, it writes a theme for those instead, beside the `document`.
pub(super) fn open(paths: &[PathBuf], document: &Path) -> Result<Outcome> {
    let art = Vec::from_iter(paths.iter().filter(|path| is_art(path)).cloned());
    if let Some(first) = art.first() {
        let stem = first.file_name().unwrap_or_default().to_string_lossy();
        let name = |ending: String| {
            document
                .with_file_name(format!("{}-theme{ending}.toml", stem.split('.').next().unwrap_or_default()))
        };
        let mut names = [String::new()].into_iter().chain((2..).map(|number| format!("-{number}"))).map(name);
        let (theme, unused) = write_kit(&art, &names.find(|name| !name.exists()).unwrap_or_default(), false)?;
        return Ok(Outcome::Dressed(Box::new(theme), unused.len()));
    }
    let path = paths.last().ok_or_else(|| Error::input("no file was given"))?;
    let opened = Recipe::load(path)?;
    opened.check().map_err(|error| error.in_file(path))?;
    Ok(Outcome::Opened(Box::new(Document::of(&opened)), opened))
}

pub(super) fn reload(path: PathBuf, JobSubject { document, recipe, .. }: JobSubject) -> Result<Outcome> {
    // A map that was opened is a file that the recipe uses.
    let is_own = document.file.as_ref() == Some(&path) && !recipe.uses_file(&path);
    let (before, after) = match is_own {
        true => (document.saved, Recipe::load(&path)?),
        false => (None, recipe.reread_files()?),
    };
    after.check()?;
    // With nothing to tell what the file changed, the draft is left as it is.
    let before = before.unwrap_or_else(|| if is_own { after.clone() } else { recipe });
    Ok(Outcome::Reloaded { path, before: Box::new(before), after, is_own })
}

pub(super) fn perform(action: Action, path: PathBuf, subject: JobSubject, leave: Leave) -> Result<Outcome> {
    let _writing = (action != Action::Open).then(|| WRITING.lock());
    let reasons = if leave == Leave::All { Vec::new() } else { objections(action, &path, &subject, leave)? };
    let JobSubject { recipe, built, document } = subject;
    match action {
        _ if !reasons.is_empty() => Ok(Outcome::Asks(action, path, reasons)),
        Action::Open => open(&[path], &document.sibling("toml")),
        Action::Save => recipe.save(&path, true).map(|()| Outcome::Saved(path, recipe)),
        Action::Export => {
            let options = recipe.export.options.clone().force(true);
            let dungeon = built
                .map_or_else(|| recipe.generate(), |built| Ok(Dungeon { recipe: recipe.clone(), ..built }))?;
            Ok(Outcome::Wrote(
                path.clone(),
                dungeon.export(&path, &options)?,
                // The others on glTF are the same each time, and stand in the dialog.
                if ["glb", "gltf"].contains(&&*files::extension(&path)) {
                    folder_notes(&path, &options)
                } else {
                    notes(&dungeon, &path, &options)
                },
            ))
        }
    }
}

/// Why the user has to be asked first.
fn objections(
    action: Action,
    path: &Path,
    JobSubject { document, recipe, .. }: &JobSubject,
    leave: Leave,
) -> Result<Vec<String>> {
    let is_recipe = files::extension(path) == "toml";
    let overwrites = match action {
        Action::Open => return Ok(Vec::new()),
        Action::Save if !is_recipe => {
            return Err(Error::input("a recipe's name must end in .toml").in_file(path));
        }
        Action::Save => Vec::from_iter(recipe.overwrites_on_save(path)),
        Action::Export => writer_for(path).map(|_| recipe.overwrites(path, &recipe.export.options))?,
    };
    if !overwrites.is_empty() || !is_recipe || !path.exists() {
        return Ok(overwrites.iter().map(ToString::to_string).collect());
    }
    let cause = match document.own_file().is_some_and(|own| paths::is_same_file(own, path)) {
        true => (stamp_of(path) != document.stamp).then_some("it was changed since it was last read"),
        false => (leave == Leave::None).then_some("it holds another recipe"),
    };
    Ok(Vec::from_iter(cause.map(|cause| format!("{}: {cause}", path.display()))))
}
