//! Work that is done beside the frames, on Bevy's task pools.

use std::panic::{self, AssertUnwindSafe};

use bevy::app::TaskPoolOptions;
use bevy::prelude::*;
use bevy::tasks::{Task, TaskPool};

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
    work: impl FnOnce() -> T + Send + 'static,
) -> Task<Option<T>> {
    pool.spawn(async move { panic::catch_unwind(AssertUnwindSafe(work)).ok() })
}
