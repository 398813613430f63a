//! Work that is done beside the frames, on Bevy's task pools. A browser has one thread for both, so there long
//! work stops now and then to breathe.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use bevy::app::TaskPoolOptions;
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::futures_lite::FutureExt;
use bevy::tasks::{AsyncComputeTaskPool, Task, TaskPool};

use crate::base::error::Result;
use crate::base::limits::IS_WEB;
use crate::base::progress::Progress;
use crate::dungeon::Dungeon;
use crate::dungeon::pipeline::Generator;
use crate::recipe::Recipe;

/// How long a build goes on in a browser before a frame is drawn.
pub(super) const TURN: Duration = Duration::from_millis(120);

/// Pools in which a long build holds up no shader or paper map, and a long export no recent dungeon,
/// however few cores there are.
pub(super) fn pools() -> TaskPoolPlugin {
    let mut options = TaskPoolOptions::default();
    (options.async_compute.min_threads, options.io.min_threads) = (3, 2);
    TaskPoolPlugin { task_pool_options: options }
}

/// It gives nothing if the work panics, so that a bug does not close the window.
pub(super) fn start<T: Send + 'static>(
    pool: &TaskPool,
    work: impl Future<Output = T> + Send + 'static,
) -> Task<Option<T>> {
    pool.spawn(async move { AssertUnwindSafe(work).catch_unwind().await.ok() })
}

/// Something that a large dungeon is shown without at first. It is worked out for one dungeon at a time, and then for the newest.
pub(super) struct Afterwork<T> {
    is_due: bool,
    running: Option<Task<Option<T>>>,
}

impl<T> Default for Afterwork<T> {
    fn default() -> Self {
        Self { is_due: false, running: None }
    }
}

impl<T: Send + 'static> Afterwork<T> {
    /// Gives a result when one is done. That is of an older dungeon if there is more to do.
    pub fn follow(&mut self, dungeon: &Dungeon, is_new: bool, work: fn(&Dungeon) -> T) -> Option<T> {
        let ended = self.running.as_mut().and_then(check_ready);
        self.running.take_if(|_| ended.is_some());
        self.is_due |= is_new;
        if self.running.is_none() && std::mem::take(&mut self.is_due) {
            let dungeon = dungeon.clone();
            self.running = Some(start(AsyncComputeTaskPool::get(), async move {
                breathe().await;
                work(&dungeon)
            }));
        }
        ended.flatten()
    }

    pub fn is_busy(&self) -> bool {
        self.running.is_some()
    }
}

#[cfg(not(target_family = "wasm"))]
pub(super) async fn breathe() {}

#[cfg(target_family = "wasm")]
pub(super) async fn breathe() {
    let (sender, receiver) = async_channel::bounded(1);
    super::page::page().later(wasm_bindgen::closure::Closure::once_into_js(move || _ = sender.try_send(())));
    _ = receiver.recv().await;
}

/// Gives nothing if it is cancelled.
pub(super) async fn generate(
    generator: &mut Generator,
    recipe: &Recipe,
    progress: &Arc<Progress>,
) -> Result<Option<Dungeon>> {
    loop {
        if IS_WEB {
            progress.begin_turn(TURN);
        }
        let built = generator.generate_watched(recipe, progress)?;
        if built.is_some() || progress.go_on().is_none() {
            progress.end_turns();
            return Ok(built);
        }
        breathe().await;
    }
}
