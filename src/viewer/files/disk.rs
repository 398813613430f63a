//! Opening, reloading, saving and exporting on a desktop.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use bevy::ecs::system::NonSendMarker;
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{IoTaskPool, Task};
use bevy::winit::WINIT_WINDOWS;

use super::jobs::{self, JobSubject, Leave, Outcome, Preview};
use super::prompt::Prompt;
use super::{Action, FileInput, Files, Work, done};
use crate::base::error::{Error, Result};
use crate::base::files::{self, Store, paths};
use crate::dungeon::Dungeon;
use crate::export::{ExportOptions, folder_notes, writer_for};
use crate::recipe::{LOCAL_SITE, Recipe, SITE, write_kit};
use crate::viewer::document::{Document, Documents, stamp_of};
use crate::viewer::redraw::Redraw;
use crate::viewer::shown::{Draft, Shown};
use crate::viewer::tasks;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (open_dropped, follow_dialog).chain().in_set(FileInput));
}

/// Held while a file is saved or exported.
static WRITING: Mutex<()> = Mutex::new(());

/// Lets a save or an export that is under way outlive the window.
pub(in crate::viewer) fn finish_writing() {
    drop(WRITING.lock());
}

/// A file that is dropped while another is worked on waits its turn.
fn open_dropped(
    mut drops: MessageReader<FileDragAndDrop>,
    mut files: ResMut<Files>,
    documents: Option<Res<Documents>>,
    mut waiting: Local<Vec<PathBuf>>,
) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            waiting.push(path_buf.clone());
        }
    }
    if !waiting.is_empty() && !files.is_busy() {
        let (paths, document) =
            (std::mem::take(&mut *waiting), documents.map(|all| all.current().sibling("toml")));
        let job = async move { open(&paths, &document.unwrap_or_default()) };
        files.job = Some((tasks::start(IoTaskPool::get(), job), 0));
    }
}

/// The system's dialog, which is open beside a prompt.
type SystemDialog = (Prompt, Task<Option<PathBuf>>);

/// Opens the dialog, and acts on the path that was chosen in it. If none was, the prompt stays.
fn follow_dialog(
    mut files: ResMut<Files>,
    (documents, draft, shown): (Res<Documents>, Res<Draft>, Option<Res<Shown>>),
    mut redraw: ResMut<Redraw>,
    mut open: Local<Option<SystemDialog>>,
    _main_thread: NonSendMarker,
) {
    if files.picking.take().is_some()
        && let Some(prompt) = files.prompt.as_ref()
        && open.as_ref().is_none_or(|open| open.0.action != prompt.action)
    {
        // Without a parent it could hide behind the window.
        let dialog = WINIT_WINDOWS.with_borrow(|all| {
            all.windows
                .values()
                .fold(rfd::AsyncFileDialog::new(), |dialog, window| dialog.set_parent(&**window))
        });
        *open = Some((prompt.clone(), IoTaskPool::get().spawn(ask(dialog, prompt.clone()))));
    }
    let Some((prompt, dialog)) = open.as_mut().filter(|_| !files.is_busy()) else { return };
    redraw.request();
    let (prompt, Some(chosen)) = (prompt.clone(), check_ready(dialog)) else { return };
    *open = None;
    if let Some(named) = chosen {
        let work = Work { documents: &documents, draft: &draft.0, shown: shown.as_deref() };
        let path = prompt.completed(named.clone());
        let leave = if path == named { Leave::Named } else { Leave::None };
        files.perform(prompt.action, path, leave, work);
    }
}

/// There is no path if the dialog is cancelled, or if the system has none.
async fn ask(dialog: rfd::AsyncFileDialog, prompt: Prompt) -> Option<PathBuf> {
    let (action, usual) = (prompt.action, prompt.file().unwrap_or_default());
    let dialog = dialog.set_title(action.name()).set_directory(paths::resolved(paths::folder_of(&usual)));
    let saving = dialog.clone().set_file_name(usual.file_name().unwrap_or_default().to_string_lossy());
    let file = match action {
        Action::Open => {
            let known = ["toml", "glb", "gltf", "json", "txt", "tsv"];
            dialog
                .add_filter("Recipes, exports, maps, models and fonts", &[&known[..], &jobs::FONTS].concat())
                .pick_file()
                .await
        }
        Action::Save => saving.add_filter("Recipe", &["toml"]).save_file().await,
        Action::Export => saving.add_filter(prompt.extension, &[prompt.extension]).save_file().await,
    };
    file.map(|file| file.path().to_owned())
}

/// Opens the last of some files. If any are models, it writes a theme for those instead, beside the `document`.
fn open(paths: &[PathBuf], document: &Path) -> Result<Outcome> {
    if !paths.is_empty() && paths.iter().all(|path| jobs::is_font(path)) {
        return jobs::open_fonts(&Store::Disk, paths);
    }
    let art = Vec::from_iter(
        paths.iter().filter(|path| path.is_dir() || jobs::is_model(&Store::Disk, path)).cloned(),
    );
    if let Some(first) = art.first() {
        let name =
            |ending: String| document.with_file_name(format!("{}{ending}.toml", jobs::theme_name(first)));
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

pub(super) async fn perform(
    action: Action,
    path: PathBuf,
    subject: JobSubject,
    leave: Leave,
) -> Result<Outcome> {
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
            let written = dungeon.export(&path, &options)?;
            let notes =
                [folder_notes(&path, &options), jobs::later_notes(&dungeon, &path, &options)].concat();
            Ok(Outcome::Wrote(path, written, notes))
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
        Action::Save => files::check_toml_name(path, "a recipe")
            .map(|()| Vec::from_iter(recipe.overwrites_on_save(path)))?,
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

pub(in crate::viewer) async fn preview(
    dungeon: Dungeon,
    name: PathBuf,
    options: ExportOptions,
) -> Result<Preview> {
    jobs::measure(&dungeon, &name, &options)
}

/// In the working folder, under the first free name.
pub(in crate::viewer) fn keep_picture(png: &[u8]) -> Result<String> {
    let mut names = (1..).map(|number: u32| PathBuf::from(format!("undercroft-{number:03}.png")));
    let path = names.find(|path| !path.exists()).unwrap_or_default();
    files::write_whole(&path, |out| out.write_all(png)).map(|()| done("Saved", &path))
}

/// With what to tell the user of it.
pub(super) fn link_to(recipe: &Recipe) -> Result<(String, String)> {
    let opens = match SITE {
        Some(_) => "It opens in a browser, and under Open.".to_owned(),
        None => format!("It opens under Open. This build knows no site, so it points to {LOCAL_SITE}."),
    };
    Ok((recipe.to_link(SITE.unwrap_or(LOCAL_SITE))?, opens))
}

/// A job on a disk does not tell how far it has come.
pub(in crate::viewer) fn news() -> Option<String> {
    None
}

#[cfg(test)]
mod tests {
    use bevy::tasks::block_on;

    use super::*;

    #[test]
    fn a_dropped_file_is_opened() {
        let (folder, recipe) = (tempfile::tempdir().unwrap(), Recipe::new("cave").unwrap());
        let path_buf = folder.path().join("dropped.toml");
        std::fs::write(&path_buf, recipe.to_toml()).unwrap();
        let mut app = App::new();
        app.add_plugins(TaskPoolPlugin::default())
            .add_message::<FileDragAndDrop>()
            .init_resource::<Files>()
            .add_systems(Update, open_dropped);
        app.world_mut().write_message(FileDragAndDrop::DroppedFile { window: Entity::PLACEHOLDER, path_buf });
        app.update();
        let outcome = block_on(app.world_mut().resource_mut::<Files>().job.take().unwrap().0).unwrap();
        assert!(
            matches!(outcome, Ok(Outcome::Opened(document, opened)) if opened == recipe && document.name == "dropped.toml")
        );
    }
}
