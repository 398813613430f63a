//! Opening, saving and exporting. Dialogs and disks are slow, so each runs on a thread.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::tasks::block_on;

use super::builder::{Draft, Shown};
use super::input::{Intent, Jump};
use super::redraw::Redraw;
use super::{Launch, Step};
use crate::dungeon::Dungeon;
use crate::error::{Error, Result};
use crate::export::{ExportOptions, FORMATS, notes, writer_for};
use crate::files::write_whole;
use crate::recipe::Recipe;

/// A dialog that closes sooner than this was never shown.
const QUICKEST_CANCEL: Duration = Duration::from_millis(300);

/// Held while a file is saved or exported.
static WRITING: Mutex<()> = Mutex::new(());

/// Lets a save or an export that is under way outlive the window.
pub(super) fn finish_writing() {
    drop(WRITING.lock());
}

pub(super) fn plugin(app: &mut App) {
    let Launch { file: recipe_file, settings, .. } = app.world().resource::<Launch>().clone();
    app.insert_resource(Files { has_dialogs: has_dialogs(), recipe_file, settings, ..default() })
        .add_systems(Update, (open_dropped, collect).chain().before(Step::Build));
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Action {
    Open,
    Save,
    Export,
}

impl Action {
    pub fn name(self) -> &'static str {
        match self {
            Self::Open => "Open",
            Self::Save => "Save",
            Self::Export => "Export",
        }
    }

    fn usual_file(self) -> &'static str {
        if self == Self::Export { "dungeon.glb" } else { "dungeon.toml" }
    }
}

enum Outcome {
    Opened(Recipe, PathBuf),
    Reloaded(Recipe, PathBuf),
    Saved(PathBuf),
    /// With the notes for whoever opens them.
    Wrote(Vec<PathBuf>, Vec<String>),
    Cancelled,
    NoDialog(Action),
}

/// What is to be saved or exported.
struct Subject {
    recipe: Recipe,
    /// Its dungeon, if that is the one on screen.
    built: Option<Dungeon>,
    options: ExportOptions,
}

#[derive(Resource, Default)]
pub(super) struct Files {
    pub options: ExportOptions,
    /// The action that waits for a path to be typed, and the path so far.
    pub prompt: Option<(Action, String)>,
    /// How the last action ended.
    pub message: Option<Result<String>>,
    /// The file that was last opened or saved.
    pub recipe_file: Option<PathBuf>,
    /// Whether a write has ended since the files were last looked at.
    pub just_wrote: bool,
    /// What the command line changed of `recipe_file`.
    settings: Vec<(String, String)>,
    has_dialogs: bool,
    job: Option<JoinHandle<Result<Outcome>>>,
}

/// On Linux and the BSDs a dialog comes from a desktop portal or from zenity.
fn has_dialogs() -> bool {
    let paths = std::env::var_os("PATH").unwrap_or_default();
    cfg!(any(windows, target_os = "macos"))
        || std::env::var_os("DBUS_SESSION_BUS_ADDRESS").is_some()
        || std::env::split_paths(&paths).any(|folder| folder.join("zenity").is_file())
}

impl Files {
    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    fn subject(&self, recipe: &Recipe, shown: Option<&Shown>) -> Subject {
        let built = shown.map(|shown| &shown.dungeon).filter(|dungeon| dungeon.recipe == *recipe).cloned();
        Subject { recipe: recipe.clone(), built, options: self.options.clone() }
    }

    /// Asks for a path, by the system's dialog if there is one.
    pub fn begin(&mut self, action: Action, recipe: &Recipe, shown: Option<&Shown>) {
        self.message = None;
        if !self.has_dialogs {
            self.prompt = Some((action, action.usual_file().to_owned()));
            return;
        }
        let subject = self.subject(recipe, shown);
        self.job = Some(thread::spawn(move || {
            let began = Instant::now();
            match ask(action) {
                Some(path) => perform(action, path, subject),
                None if began.elapsed() < QUICKEST_CANCEL => Ok(Outcome::NoDialog(action)),
                None => Ok(Outcome::Cancelled),
            }
        }));
    }

    /// Reads a file again that was edited: the recipe's own, or one that it uses.
    pub fn reload(&mut self, path: PathBuf, recipe: &Recipe) {
        // A map that was opened is one that the recipe uses, and the other values stay as they are.
        let is_recipe = self.recipe_file.as_ref() == Some(&path) && !recipe.uses_file(&path);
        let (recipe, settings) = (recipe.clone(), self.settings.clone());
        self.job = Some(thread::spawn(move || {
            let mut reloaded = if is_recipe { Recipe::load(&path)? } else { recipe.reread_files()? };
            for (name, value) in settings.iter().filter(|_| is_recipe) {
                reloaded.set(name, value)?;
            }
            reloaded.check()?;
            Ok(Outcome::Reloaded(reloaded, path))
        }));
    }

    /// Acts on the path that was typed. The prompt stays until that succeeds.
    pub fn confirm(&mut self, recipe: &Recipe, shown: Option<&Shown>) {
        let Some((action, path)) = self.prompt.clone() else { return };
        let subject = self.subject(recipe, shown);
        self.message = None;
        self.job = Some(thread::spawn(move || perform(action, typed_path(&path), subject)));
    }
}

/// Takes `~` for the home folder, as a shell would.
pub(super) fn typed_path(text: &str) -> PathBuf {
    match (text.trim().strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => text.trim().into(),
    }
}

fn ask(action: Action) -> Option<PathBuf> {
    let dialog = rfd::AsyncFileDialog::new().set_title(action.name());
    let saving = dialog.clone().set_file_name(action.usual_file());
    let file = match action {
        Action::Open => block_on(
            dialog
                .add_filter("Recipes, exports and maps", &["toml", "glb", "gltf", "json", "txt", "tsv"])
                .pick_file(),
        ),
        Action::Save => block_on(saving.add_filter("Recipe", &["toml"]).save_file()),
        Action::Export => block_on(
            FORMATS
                .iter()
                .fold(saving, |dialog, (extension, _)| dialog.add_filter(*extension, &[extension]))
                .save_file(),
        ),
    };
    file.map(|file| file.path().to_owned())
}

fn open(path: PathBuf) -> Result<Outcome> {
    let opened = Recipe::load(&path)?;
    opened.check().map_err(|error| error.in_file(&path))?;
    Ok(Outcome::Opened(opened, path))
}

fn perform(action: Action, path: PathBuf, Subject { recipe, built, options }: Subject) -> Result<Outcome> {
    let _writing = (action != Action::Open).then(|| WRITING.lock());
    match action {
        Action::Open => open(path),
        Action::Save if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) => {
            recipe.check_output(&path)?;
            write_whole(&path, |out| out.write_all(recipe.to_toml().as_bytes()))?;
            Ok(Outcome::Saved(path))
        }
        Action::Save => Err(Error::input("a recipe's name must end in .toml").in_file(&path)),
        Action::Export => {
            writer_for(&path)?;
            let dungeon = built.map_or_else(|| recipe.generate(), Ok)?;
            Ok(Outcome::Wrote(dungeon.export(&path, &options)?, notes(&dungeon, &path, &options)))
        }
    }
}

/// A file that is dropped while another is worked on waits its turn.
fn open_dropped(
    mut drops: MessageReader<FileDragAndDrop>,
    mut files: ResMut<Files>,
    mut waiting: Local<Option<PathBuf>>,
) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            *waiting = Some(path_buf.clone());
        }
    }
    if let Some(path) = waiting.take_if(|_| !files.is_busy()) {
        files.job = Some(thread::spawn(move || open(path)));
    }
}

/// What to tell the user when something was done to a file.
pub(super) fn done(verb: &str, path: &Path) -> Option<Result<String>> {
    Some(Ok(format!("{verb} {}", std::path::absolute(path).as_deref().unwrap_or(path).display())))
}

fn collect(
    mut files: ResMut<Files>,
    mut draft: ResMut<Draft>,
    mut intent: ResMut<Intent>,
    mut redraw: ResMut<Redraw>,
) {
    if files.is_busy() {
        redraw.request();
    }
    let Some(job) = files.job.take_if(|job| job.is_finished()) else { return };
    match job.join().unwrap_or_else(|_| Err(Error::failed("that failed on a bug in Undercroft"))) {
        Ok(Outcome::Opened(recipe, path)) => {
            (files.message, files.prompt, files.recipe_file) = (done("Opened", &path), None, Some(path));
            files.settings.clear();
            (draft.0, intent.jump) = (recipe, Some(Jump::NextOverview));
        }
        Ok(Outcome::Reloaded(recipe, path)) => (draft.0, files.message) = (recipe, done("Reloaded", &path)),
        Ok(Outcome::Saved(path)) => {
            files.settings.clear();
            (files.message, files.prompt, files.just_wrote, files.recipe_file) =
                (done("Saved", &path), None, true, Some(path))
        }
        Ok(Outcome::Wrote(paths, notes)) => {
            let lines: Vec<String> =
                paths.iter().filter_map(|path| done("Wrote", path)?.ok()).chain(notes).collect();
            (files.message, files.prompt, files.just_wrote) = (Some(Ok(lines.join("\n"))), None, true)
        }
        Ok(Outcome::Cancelled) => {}
        Ok(Outcome::NoDialog(action)) => {
            files.has_dialogs = false;
            files.begin(action, &draft.0, None);
        }
        Err(error) => files.message = Some(Err(error)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dropped_file_is_opened() {
        let (folder, recipe) = (tempfile::tempdir().unwrap(), Recipe::new("cave").unwrap());
        let path_buf = folder.path().join("dropped.toml");
        std::fs::write(&path_buf, recipe.to_toml()).unwrap();
        let mut app = App::new();
        app.add_message::<FileDragAndDrop>().init_resource::<Files>().add_systems(Update, open_dropped);
        app.world_mut().write_message(FileDragAndDrop::DroppedFile { window: Entity::PLACEHOLDER, path_buf });
        app.update();
        let outcome = app.world_mut().resource_mut::<Files>().job.take().unwrap().join().unwrap();
        assert!(matches!(outcome, Ok(Outcome::Opened(opened, _)) if opened == recipe));
    }

    #[test]
    fn a_reloaded_recipe_keeps_what_the_command_line_changed() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "layout = 'cave'\nseed = 'in the file'").unwrap();
        let settings = vec![("seed".to_owned(), "typed".to_owned())];
        let mut files = Files { recipe_file: Some(file.path().to_owned()), settings, ..default() };
        files.reload(file.path().to_owned(), &Recipe::default());
        let Ok(Outcome::Reloaded(recipe, _)) = files.job.take().unwrap().join().unwrap() else { panic!() };
        assert_eq!((recipe.layout(None).name, recipe.seed()), ("cave", "typed"));
    }
}
