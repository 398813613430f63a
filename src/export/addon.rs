//! What goes beside glTF for Godot: the add-on, a scene to walk in, and a project if there is none.
//!
//! They name each other by relative paths, so their folder works anywhere in a project. The first line of each
//! has a digest of the rest, by which a file that the user changed is known, and kept.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::{ExportOptions, Target};
use crate::base::digest::digest;
use crate::base::error::Result;
use crate::base::files::is_gltf;
use crate::base::files::paths::{folder_of, resolved};
use crate::base::files::write::{PendingFile, cannot_write};

macro_rules! scripts {
    ($($name:literal),+) => { [$(($name, include_str!(concat!("../../assets/godot/", $name)))),+] };
}

const SCRIPTS: [(&str, &str); 7] =
    scripts!("door.gd", "dungeon.gd", "key.gd", "lights.gd", "trap.gd", "walk.gd", "walker.gd");
const SCENE: &str = include_str!("../../assets/godot/walk.tscn");
const SETTINGS: &str = include_str!("../../assets/godot/project.cfg");
const PROJECT: &str = "project.godot";
const FOLDERS: [&str; 2] = ["addons", "undercroft"];
const STAMP: &str = "Undercroft keeps this file up to date until you change it.";

/// Held from the look at a folder until its files are written.
static FOLDER_TURN: Mutex<()> = Mutex::new(());

/// What a folder is to Godot.
#[derive(PartialEq)]
enum FolderStanding {
    InProject,
    /// It is in none, and can become one.
    Free,
    /// As a project it would take in other folders, as a home folder would.
    Shared,
}

fn has_addon(model: &Path, options: &ExportOptions) -> bool {
    options.target == Target::Godot && is_gltf(model)
}

fn scene_of(model: &Path) -> PathBuf {
    model.with_file_name(format!("{}_walk.tscn", model.file_stem().unwrap_or_default().display()))
}

/// The name of a file, as it stands between quotes in Godot's files.
fn escaped_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().replace('\\', "\\\\").replace('"', "\\\"")
}

/// Git may give a file other line ends, which is no change.
fn stamped(comment: char, text: &str) -> String {
    let text = text.replace("\r\n", "\n");
    format!("{comment} {STAMP} {:016x}\n{text}", digest(&text))
}

fn is_as_written(text: &str) -> bool {
    let text = text.replace("\r\n", "\n");
    text.split_once('\n').is_some_and(|(_, rest)| ['#', ';'].iter().any(|&sign| stamped(sign, rest) == text))
}

fn scripts(model: &Path) -> impl Iterator<Item = (PathBuf, String)> {
    let folder = folder_of(model).join(PathBuf::from_iter(FOLDERS));
    SCRIPTS.into_iter().map(move |(name, text)| (folder.join(name), stamped('#', text)))
}

/// All that go with `model` in an empty folder, with their text.
pub(super) fn files(model: &Path, options: &ExportOptions) -> Vec<(PathBuf, String)> {
    if !has_addon(model, options) {
        return Vec::new();
    }
    let scene = (scene_of(model), stamped(';', &SCENE.replace("{model}", &escaped_name(model))));
    let project = (model.with_file_name(PROJECT), SETTINGS.replace("{scene}", &escaped_name(&scene.0)));
    [scene, project].into_iter().chain(scripts(model)).collect()
}

fn standing(model: &Path) -> FolderStanding {
    let folder = resolved(folder_of(model));
    let is_other_folder = |entry: fs::DirEntry| {
        let name = entry.file_name();
        entry.path().is_dir() && name != FOLDERS[0] && !name.as_encoded_bytes().starts_with(b".")
    };
    if folder.ancestors().any(|folder| folder.join(PROJECT).symlink_metadata().is_ok()) {
        FolderStanding::InProject
    } else if fs::read_dir(folder).into_iter().flatten().flatten().any(is_other_folder) {
        FolderStanding::Shared
    } else {
        FolderStanding::Free
    }
}

/// None if there is no such file. What cannot be read as text is empty.
fn present(path: &Path) -> Option<String> {
    path.symlink_metadata().ok()?;
    // Opening a pipe would wait for its other end.
    Some(path.is_file().then(|| fs::read_to_string(path).ok()).flatten().unwrap_or_default())
}

/// Gives the drafts of an export their names, together with those of [`files`] that are missing or out of
/// date, which it lists. Nothing of the user's is replaced, even by force.
pub(super) fn keep_with(
    mut drafts: Vec<PendingFile>,
    model: &Path,
    options: &ExportOptions,
) -> Result<Vec<PathBuf>> {
    let _turn = FOLDER_TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let mut written = Vec::new();
    for (path, text) in files(model, options) {
        let is_wanted = match present(&path) {
            _ if path.ends_with(PROJECT) => standing(model) == FolderStanding::Free,
            Some(old) => is_as_written(&old) && old.replace("\r\n", "\n") != text,
            None => true,
        };
        if is_wanted {
            fs::create_dir_all(folder_of(&path)).map_err(|cause| cannot_write(&path, &cause))?;
            drafts.push(PendingFile::write(&path, |out: &mut dyn Write| out.write_all(text.as_bytes()))?);
            written.push(path);
        }
    }
    PendingFile::keep(&drafts).map(|()| written)
}

/// What the user should know of the folder that `model` was written to.
pub(crate) fn folder_notes(model: &Path, options: &ExportOptions) -> Vec<String> {
    if !has_addon(model, options) {
        return Vec::new();
    }
    let is_changed = |path: &PathBuf| present(path).is_some_and(|text| !is_as_written(&text));
    let kept = scripts(model).map(|(path, _)| path).filter(is_changed).map(|path| {
        format!("{} has your changes, so it is kept; delete it to get Undercroft's own", path.display())
    });
    let scene = scene_of(model);
    let plays_another = present(&scene).is_some_and(|text| !text.contains(&escaped_name(model)));
    let another = plays_another.then(|| {
        format!("{} is yours, so it is kept; delete it to get a scene of this dungeon", scene.display())
    });
    let homeless = (standing(model) == FolderStanding::Shared).then(|| {
        "the folder is in no Godot project, and has other folders, so it is not made into one; export into a \
         project or an empty folder"
            .to_owned()
    });
    kept.chain(another).chain(homeless).collect()
}
