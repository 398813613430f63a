//! Writes each document among the recent dungeons as it changes, in a task.

use std::collections::BTreeMap;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use async_channel::{Receiver, Sender};
use bevy::prelude::*;
use bevy::tasks::{IoTaskPool, Task, block_on};

use super::document::recent::{About, Entry, Recent, Slot};
use super::document::{Document, Documents};
use super::files::Files;
use super::redraw::{Redraw, keep_drawing};
use super::shown::{Draft, Shown};
use crate::base::error::{Error, Result};
use crate::recipe::Recipe;

/// A dungeon of more tiles than this may exhaust memory, so it replaces the last one only once it is shown.
const LARGE: u64 = 100_000;

/// A document as it is at one moment.
#[derive(Clone)]
struct Snapshot {
    index: usize,
    recipe: Recipe,
    about: About,
    /// The entry that it came from.
    entry: Option<Entry>,
}

impl Snapshot {
    fn is_like(&self, other: &Self) -> bool {
        (self.index, &self.recipe, &self.recipe.export, &self.recipe.favourites, &self.about)
            == (other.index, &other.recipe, &other.recipe.export, &other.recipe.favourites, &other.about)
    }
}

#[derive(Default)]
struct Backlog {
    latest: Option<Snapshot>,
    /// Whether that is yet to be sent.
    is_due: bool,
    writer: Option<(Sender<Snapshot>, Task<()>)>,
}

#[derive(Resource, Clone)]
pub(super) struct Keeper {
    pub recent: Recent,
    state: Arc<Mutex<Backlog>>,
    failure: Arc<Mutex<Option<Error>>>,
}

fn held<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Keeper {
    pub fn new(recent: Recent) -> Self {
        let (keeper, (sender, receiver)) =
            (Self { recent, state: default(), failure: default() }, async_channel::unbounded());
        let (recent, failure) = (keeper.recent.clone(), Arc::clone(&keeper.failure));
        let task = IoTaskPool::get().spawn(async move { write_all(&recent, &receiver, &failure).await });
        held(&keeper.state).writer = Some((sender, task));
        keeper
    }

    pub fn plugin(self) -> impl Fn(&mut App) {
        move |app| _ = app.insert_resource(self.clone()).add_systems(Last, keep.after(keep_drawing))
    }

    /// The dungeon that was last worked on, and why any newer one is passed over.
    pub fn resume(&self) -> (Option<(Document, Recipe)>, Option<Error>) {
        let mut trouble = None;
        for entry in self.recent.list() {
            let cause = match Document::resume(&entry) {
                _ if entry.about.is_on_trial => Error::failed(format_args!(
                    "the viewer stopped while it built {}, which may be too large for this machine",
                    entry.about.name
                )),
                Ok((document, recipe)) => {
                    // If building it ends the program, the next start does without it.
                    if let Some(slot) = Slot::claim(entry.path()).filter(|_| recipe.whole_size() > LARGE) {
                        _ = slot.write(&recipe, &About { is_on_trial: true, ..about(&document, &recipe) });
                    }
                    return (Some((document, recipe)), trouble);
                }
                Err(error) => error,
            };
            trouble = trouble.or(Some(cause.at("a recent dungeon is kept, but not reopened")));
        }
        (None, trouble)
    }

    /// Writes down the last change, however large, and waits for that.
    pub fn finish(&self) {
        let Backlog { latest, writer, .. } = std::mem::take(&mut *held(&self.state));
        let Some((sender, task)) = writer else { return };
        if let Some(mut last) = latest {
            last.about.is_on_trial = false;
            _ = sender.try_send(last);
        }
        drop(sender);
        block_on(task);
    }
}

fn about(document: &Document, draft: &Recipe) -> About {
    About {
        name: document.name.clone(),
        summary: format!("{}, seed {:.24}", draft.layout(Some(1)).name, draft.seed()),
        file: document.file.clone(),
        is_recipe: document.is_recipe,
        stamp: document.stamp,
        is_unsaved: document.is_unsaved(draft),
        is_on_trial: false,
    }
}

fn keep(
    keeper: Res<Keeper>,
    (documents, draft, shown): (Res<Documents>, Res<Draft>, Option<Res<Shown>>),
    (buttons, redraw): (Res<ButtonInput<MouseButton>>, Res<Redraw>),
    mut files: ResMut<Files>,
    mut survived: Local<u64>,
) {
    let (document, size) = (documents.current(), draft.0.whole_size());
    if shown.is_some_and(|shown| shown.dungeon.recipe == draft.0) && redraw.is_settled() {
        *survived = size.max(*survived);
    }
    let about = About { is_on_trial: size > LARGE.max(*survived), ..about(document, &draft.0) };
    let mut recipe = draft.0.clone();
    (recipe.export, recipe.favourites) = (document.export.clone(), document.favourites.clone());
    let now = Snapshot { index: documents.index, recipe, about, entry: document.entry.clone() };

    let Backlog { latest, is_due, writer } = &mut *held(&keeper.state);
    let send =
        |snapshot: &Snapshot| writer.iter().for_each(|(sender, _)| _ = sender.try_send(snapshot.clone()));
    if latest.as_ref().is_none_or(|latest| !latest.is_like(&now)) {
        // What is left for another document is written first.
        latest.iter().filter(|latest| *is_due && latest.index != now.index).for_each(send);
        (*latest, *is_due) = (Some(now), true);
    }
    // A drag is written when it ends.
    if buttons.get_pressed().len() == 0 && std::mem::take(is_due) {
        latest.iter().for_each(send);
    }
    if let Some(error) = held(&keeper.failure).take() {
        files.message = Some(Err(error.at("this dungeon is not kept among the recent ones, so save it")));
    }
}

async fn write_all(recent: &Recent, snapshots: &Receiver<Snapshot>, failure: &Mutex<Option<Error>>) {
    let (mut slots, mut has_failed) = (Slots::default(), false);
    while let Ok(first) = snapshots.recv().await {
        let mut all: Vec<Snapshot> =
            [first].into_iter().chain(std::iter::from_fn(|| snapshots.try_recv().ok())).collect();
        all.reverse();
        all.dedup_by_key(|snapshot| (snapshot.index, snapshot.about.is_on_trial));
        for snapshot in all.iter().rev() {
            let error = slots.write(recent, snapshot).err();
            if !std::mem::replace(&mut has_failed, error.is_some()) && error.is_some() {
                *held(failure) = error;
            }
        }
    }
}

/// The entries that this window writes, by the index of their document and whether they are on trial.
#[derive(Default)]
struct Slots(BTreeMap<(usize, bool), Slot>);

impl Slots {
    fn write(&mut self, recent: &Recent, Snapshot { index, recipe, about, entry }: &Snapshot) -> Result<()> {
        let key = (*index, about.is_on_trial);
        let known = self.0.remove(&key);
        let is_new = known.is_none();
        // If another window has the entry, this one goes on with a copy.
        let resumed = || {
            let path = entry.as_ref().filter(|_| !about.is_on_trial)?.path();
            let own = self.0.iter().find(|(_, slot)| slot.path() == path).map(|(key, _)| *key);
            own.and_then(|key| self.0.remove(&key)).or_else(|| Slot::claim(path))
        };
        let slot = known.or_else(resumed).map_or_else(|| recent.new_slot(), Ok)?;
        let written = slot.write(recipe, about);
        if written.is_ok() && !about.is_on_trial {
            self.0.remove(&(*index, true)).into_iter().for_each(Slot::delete);
            if is_new {
                recent.tidy(&slot, about);
            }
        }
        self.0.insert(key, slot);
        written
    }
}
