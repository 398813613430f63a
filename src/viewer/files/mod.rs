//! Opening, saving and exporting. Dialogs and disks are slow, so each runs in a task.

mod prompt;
mod jobs;
mod outcomes;
mod live;
mod staleness;

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{IoTaskPool, Task};

pub(super) use self::jobs::finish_writing;
use self::jobs::{JobSubject, Leave, Outcome};
pub(super) use self::prompt::Prompt;
use super::document::{Document, Documents, Entry};

use super::redraw::{Redraw, keep_drawing};
use super::shown::{Draft, Shown};
use super::{Step, tasks};
use crate::base::error::Result;

use crate::recipe::Recipe;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Files>()
        .add_systems(
            Update,
            (open_dropped, follow_dialog, outcomes::collect, live::export_at_rest)
                .chain()
                .before(Step::Build),
        )
        .add_systems(Last, staleness::forget.before(keep_drawing));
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

    fn usual_file(self, document: &Document) -> PathBuf {
        match self {
            Self::Export => document.export.path.clone().unwrap_or_else(|| document.sibling("glb")),
            _ => document.own_file().map_or_else(|| document.sibling("toml"), Path::to_owned),
        }
    }
}

/// The work that an action is for.
#[derive(Clone, Copy)]
pub(super) struct Work<'a> {
    pub documents: &'a Documents,
    pub draft: &'a Recipe,
    pub shown: Option<&'a Shown>,
}

/// An action that waits for leave to replace files.
pub(super) struct Question {
    action: Action,
    path: PathBuf,
    pub reasons: Vec<String>,
}

#[derive(Resource, Default)]
pub(super) struct Files {
    pub prompt: Option<Prompt>,
    /// The index of the document that is exported again whenever it rests.
    pub live: Option<usize>,
    /// What was last sent to be exported.
    exported: Option<Recipe>,
    /// Whether nobody asked for that.
    is_unasked: bool,
    /// The notes on an export that the user has seen.
    pub told: Vec<String>,
    pub question: Option<Question>,
    /// How the last action ended.
    pub message: Option<Result<String>>,
    /// The file that was written since the files were last looked at.
    pub just_wrote: Option<PathBuf>,
    /// The system's dialog, which is open beside the prompt if there is one.
    dialog: Option<(Prompt, Task<Option<PathBuf>>)>,
    /// With the index of its document.
    job: Option<(Task<Option<Result<Outcome>>>, usize)>,
}

impl Files {
    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    fn start(&mut self, work: Work, job: impl FnOnce(JobSubject) -> Result<Outcome> + Send + 'static) {
        let document = work.documents.current().clone();
        let built =
            work.shown.map(|shown| &shown.dungeon).filter(|dungeon| dungeon.recipe == *work.draft).cloned();
        let subject = JobSubject { recipe: document.recipe(work.draft), document, built };
        (self.message, self.question) = (None, None);
        self.job = Some((tasks::start(IoTaskPool::get(), move || job(subject)), work.documents.index));
    }

    /// Asks for a path. Beside a small prompt, the system's dialog opens too.
    pub fn begin(&mut self, action: Action, work: Work) {
        self.prompt = Some(Prompt::new(action, &action.usual_file(work.documents.current())));
        (self.message, self.question) = (None, None);
        if action != Action::Export {
            self.browse();
        }
    }

    /// Opens the system's dialog for the prompt.
    pub fn browse(&mut self) {
        if let Some(prompt) = self
            .prompt
            .as_ref()
            .filter(|prompt| self.dialog.as_ref().is_none_or(|open| open.0.action != prompt.action))
        {
            self.dialog = Some((prompt.clone(), IoTaskPool::get().spawn(jobs::ask(prompt.clone()))));
        }
    }

    fn perform(&mut self, action: Action, path: PathBuf, leave: Leave, work: Work) {
        if action == Action::Export {
            (self.exported, self.is_unasked) = (Some(work.documents.current().recipe(work.draft)), false);
        }
        self.start(work, move |subject| jobs::perform(action, path, subject, leave));
    }

    /// Repeats the document's last export, or asks for a first.
    pub fn export_again(&mut self, work: Work) {
        match work.documents.current().export.path.clone() {
            Some(path) => self.perform(Action::Export, path, Leave::None, work),
            None => self.begin(Action::Export, work),
        }
    }

    /// Saves the document to its own file, or asks for one.
    pub fn save(&mut self, work: Work) {
        match work.documents.current().own_file().map(Path::to_owned) {
            Some(path) => self.perform(Action::Save, path, Leave::None, work),
            None => self.begin(Action::Save, work),
        }
    }

    /// Reads a file again that was edited: the document's own, or one that it uses.
    pub fn reload(&mut self, path: PathBuf, work: Work) {
        self.start(work, |subject| jobs::reload(path, subject));
    }

    pub fn resume(&mut self, entry: Entry, work: Work) {
        self.start(work, move |_| {
            Document::resume(&entry).map(|(document, recipe)| Outcome::Opened(Box::new(document), recipe))
        });
    }

    /// Acts on the path that was typed. The prompt stays until that succeeds.
    pub fn confirm(&mut self, work: Work) {
        match self.prompt.as_ref().map(|prompt| (prompt.action, prompt.file())) {
            Some((action, Ok(path))) => self.perform(action, path, Leave::None, work),
            Some((_, Err(error))) => self.message = Some(Err(error)),
            None => {}
        }
    }

    /// Answers the question with yes.
    pub fn replace(&mut self, work: Work) {
        let Some(Question { action, path, .. }) = self.question.take() else { return };
        self.perform(action, path, Leave::All, work);
    }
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
        let job = move || jobs::open(&paths, &document.unwrap_or_default());
        files.job = Some((tasks::start(IoTaskPool::get(), job), 0));
    }
}

/// Acts on the path that was chosen in the dialog. If none was, the prompt stays.
fn follow_dialog(
    mut files: ResMut<Files>,
    (documents, draft, shown): (Res<Documents>, Res<Draft>, Option<Res<Shown>>),
    mut redraw: ResMut<Redraw>,
) {
    let is_busy = files.is_busy();
    let Some((prompt, dialog)) = files.dialog.as_mut().filter(|_| !is_busy) else { return };
    redraw.request();
    let (prompt, Some(chosen)) = (prompt.clone(), check_ready(dialog)) else { return };
    files.dialog = None;
    if let Some(named) = chosen {
        let work = Work { documents: &documents, draft: &draft.0, shown: shown.as_deref() };
        let path = prompt.completed(named.clone());
        let leave = if path == named { Leave::Named } else { Leave::None };
        files.perform(prompt.action, path, leave, work);
    }
}

/// What to tell the user when something was done to a file.
pub(super) fn done(verb: &str, path: &Path) -> String {
    format!("{verb} {}", std::path::absolute(path).as_deref().unwrap_or(path).display())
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
