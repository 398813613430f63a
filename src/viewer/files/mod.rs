//! Opening, saving and exporting. Each is slow, so it runs in a task, on the `system`: a disk or a browser.

mod prompt;
mod jobs;
#[cfg(any(test, target_family = "wasm"))]
mod given;
#[cfg(target_family = "wasm")]
mod errands;
#[cfg(target_family = "wasm")]
pub(super) mod browser;
#[cfg(not(target_family = "wasm"))]
pub(super) mod disk;
mod outcomes;
mod live;
mod staleness;

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy::tasks::{IoTaskPool, Task};

#[cfg(target_family = "wasm")]
pub(super) use self::browser as system;
#[cfg(not(target_family = "wasm"))]
pub(super) use self::disk as system;
use self::jobs::{JobSubject, Leave, Outcome};
pub(super) use self::jobs::{Preview, recipe_of_link};
pub(super) use self::prompt::Prompt;
use super::document::{Document, Documents, Entry};
use super::redraw::keep_drawing;
use super::shown::Shown;
use super::{Step, tasks};
use crate::base::error::Result;
use crate::base::limits::IS_WEB;
use crate::recipe::{Recipe, is_link};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Files>()
        .add_plugins(system::plugin)
        .add_systems(
            Update,
            (outcomes::collect, live::export_at_rest).chain().after(FileInput).before(Step::Build),
        )
        .add_systems(Last, staleness::forget.before(keep_drawing));
}

/// Takes in what was dropped or picked.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct FileInput;

/// What the system's picker is wanted for.
#[derive(Default)]
#[cfg_attr(not(target_family = "wasm"), expect(dead_code, reason = "there a path tells both"))]
pub(super) struct Picking {
    /// The full name of the parameter that takes the files, or nothing if they are to be opened.
    pub param: String,
    pub is_folder: bool,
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
    pub picking: Option<Picking>,
    /// The dungeon of the last link that was copied or followed.
    pub linked: Option<Recipe>,
    /// With the index of its document.
    job: Option<(Task<Option<Result<Outcome>>>, usize)>,
}

impl Files {
    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    /// Only a browser can stop a job, where no file is touched until it is whole.
    pub fn cancel(&mut self) {
        self.job.take_if(|_| IS_WEB);
    }

    fn start<F: Future<Output = Result<Outcome>> + Send + 'static>(
        &mut self,
        work: Work,
        job: impl FnOnce(JobSubject) -> F,
    ) {
        let document = work.documents.current().clone();
        let built =
            work.shown.map(|shown| &shown.dungeon).filter(|dungeon| dungeon.recipe == *work.draft).cloned();
        let subject = JobSubject { recipe: document.recipe(work.draft), document, built };
        (self.message, self.question) = (None, None);
        self.job = Some((tasks::start(IoTaskPool::get(), job(subject)), work.documents.index));
    }

    /// Asks for a path. Beside a small prompt, the system's dialog opens too.
    pub fn begin(&mut self, action: Action, work: Work) {
        self.prompt = Some(Prompt::new(action, &action.usual_file(work.documents.current())));
        (self.message, self.question) = (None, None);
        self.picking = (action == Action::Open || action == Action::Save && !IS_WEB).then(default);
    }

    fn perform(&mut self, action: Action, path: PathBuf, leave: Leave, work: Work) {
        if action == Action::Export {
            (self.exported, self.is_unasked) = (Some(work.documents.current().recipe(work.draft)), false);
        }
        self.start(work, move |subject| system::perform(action, path, subject, leave));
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
    #[cfg(not(target_family = "wasm"))]
    pub fn reload(&mut self, path: PathBuf, work: Work) {
        self.start(work, |subject| async { system::reload(path, subject) });
    }

    pub fn resume(&mut self, entry: Entry, work: Work) {
        self.start(work, |_| async move {
            Document::resume(&entry).map(|(document, recipe)| Outcome::Opened(Box::new(document), recipe))
        });
    }

    fn follow(&mut self, link: String, work: Work) {
        self.start(work, |_| async move { recipe_of_link(&link).map(Outcome::Followed) });
    }

    /// Gives the link to the draft, or else offers to save that.
    pub fn link(&mut self, work: Work) -> Option<String> {
        let made = system::link_to(work.draft);
        match &made {
            Ok(_) => self.linked = Some(work.draft.clone()),
            Err(_) => {
                self.prompt =
                    Some(Prompt::new(Action::Save, &Action::Save.usual_file(work.documents.current())))
            }
        }
        self.message = Some(made.clone().map(|(_, opens)| format!("Copied the link. {opens}")));
        made.ok().map(|(link, _)| link)
    }

    /// Acts on the path or the link that was typed. The prompt stays until that succeeds.
    pub fn confirm(&mut self, work: Work) {
        if let Some(prompt) =
            self.prompt.as_ref().filter(|prompt| prompt.action == Action::Open && is_link(&prompt.text))
        {
            return self.follow(prompt.text.clone(), work);
        }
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

/// What to tell the user when something was done to a file.
pub(super) fn done(verb: &str, path: &Path) -> String {
    format!("{verb} {}", std::path::absolute(path).as_deref().unwrap_or(path).display())
}
