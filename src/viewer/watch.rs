//! Reloads the recipe's file, and the files that it uses, when they are edited on disk.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use bevy::prelude::*;
use bevy::winit::{EventLoopProxyWrapper, WinitUserEvent};

use super::builder::Draft;
use super::files::Files;

const INTERVAL: Duration = Duration::from_millis(300);

/// When a file, or each file of a folder, was changed, and its size.
type Stamp = Vec<Option<(SystemTime, u64)>>;

pub(super) fn plugin(app: &mut App) {
    let watched = Watched::default();
    let (shared, waker) = (watched.clone(), (**app.world().resource::<EventLoopProxyWrapper>()).clone());
    // An idle window draws no frames, so a thread has to wake it.
    std::thread::spawn(move || {
        let wake = || {
            shared.is_stirred.store(true, Ordering::Relaxed);
            waker.send_event(WinitUserEvent::WakeUp).is_ok()
        };
        while shared.edited().is_none() || wake() {
            std::thread::sleep(INTERVAL);
        }
    });
    app.insert_resource(watched).add_systems(PreUpdate, reload);
}

#[derive(Resource, Clone, Default)]
struct Watched {
    stamps: Arc<Mutex<Vec<(PathBuf, Stamp)>>>,
    /// Set by the thread when it has seen an edit, so that no other frame waits for the disk.
    is_stirred: Arc<AtomicBool>,
}

fn stamp(path: &Path) -> Stamp {
    let mut files: Vec<PathBuf> = path
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .chain([path.to_owned()])
        .collect();
    files.sort();
    files
        .iter()
        .map(|file| file.metadata().ok().and_then(|about| Some((about.modified().ok()?, about.len()))))
        .collect()
}

impl Watched {
    fn edited(&self) -> Option<PathBuf> {
        let watched = self.stamps.lock().unwrap_or_else(PoisonError::into_inner).clone();
        // While an editor replaces a file, it may be gone for a moment.
        watched.into_iter().find(|(path, old)| path.exists() && stamp(path) != *old).map(|(path, _)| path)
    }

    /// Watches `paths` from now on. Those that were watched keep their stamps, unless `afresh`.
    fn watch(&self, paths: impl Iterator<Item = PathBuf>, afresh: bool) {
        let mut watched = self.stamps.lock().unwrap_or_else(PoisonError::into_inner);
        let known = |path: &PathBuf| {
            watched
                .iter()
                .find(|(known, _)| !afresh && known == path)
                .map_or_else(|| stamp(path), |(_, old)| old.clone())
        };
        *watched = paths.map(|path| (known(&path), path)).map(|(stamp, path)| (path, stamp)).collect();
    }
}

fn reload(watched: Res<Watched>, mut files: ResMut<Files>, draft: Res<Draft>) {
    if files.is_busy() {
        return;
    }
    // What the viewer wrote itself is no edit.
    let is_stirred = watched.is_stirred.swap(false, Ordering::Relaxed) && !files.just_wrote;
    let edited = is_stirred.then(|| watched.edited()).flatten();
    watched.watch(
        files.recipe_file.clone().into_iter().chain(draft.0.watched_files()),
        edited.is_some() || files.just_wrote,
    );
    files.just_wrote = false;
    if let Some(path) = edited {
        files.reload(path, &draft.0);
    }
}
