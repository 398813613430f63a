//! Reloads the document's file, and the files that it uses, when they are edited on disk.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use bevy::prelude::*;
use bevy::winit::{EventLoopProxyWrapper, WinitUserEvent};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use super::Step;
use super::document::Documents;
use super::files::{Files, Work};
use super::redraw::Redraw;
use super::shown::Draft;
use crate::base::error::Error;
use crate::base::files::paths::resolved;

/// An editor saves a file in several steps, so it is read when it has been left alone for this long.
const QUIET: Duration = Duration::from_millis(150);

/// When a file, or each file of a folder, was changed, and its size.
type Stamp = Vec<Option<(SystemTime, u64)>>;

#[derive(Resource)]
struct Watch {
    watcher: Mutex<RecommendedWatcher>,
    stamps: Vec<(PathBuf, Stamp)>,
    /// Folders are watched, since a file that is replaced or deleted would take its watch along.
    folders: BTreeSet<PathBuf>,
    /// The files, with where their links lead.
    targets: Arc<Mutex<Vec<PathBuf>>>,
    /// When one may last have been edited, so that no other frame waits for the disk.
    stirred: Arc<Mutex<Option<Instant>>>,
}

pub(super) fn plugin(app: &mut App) {
    let (targets, stirred) =
        (Arc::<Mutex<Vec<PathBuf>>>::default(), Arc::<Mutex<Option<Instant>>>::default());
    let (wanted, last) = (Arc::clone(&targets), Arc::clone(&stirred));
    let waker = (**app.world().resource::<EventLoopProxyWrapper>()).clone();
    let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let wanted = wanted.lock().unwrap_or_else(PoisonError::into_inner);
        let matters =
            |path: &PathBuf| wanted.iter().any(|file| file.starts_with(path) || path.parent() == Some(file));
        if event.is_ok_and(|event| !event.kind.is_access() && event.paths.iter().any(matters)) {
            *last.lock().unwrap_or_else(PoisonError::into_inner) = Some(Instant::now());
            // An idle window draws no frames.
            _ = waker.send_event(WinitUserEvent::WakeUp);
        }
    });
    match watcher {
        Ok(watcher) => {
            app.insert_resource(Watch {
                watcher: watcher.into(),
                stamps: default(),
                folders: default(),
                targets,
                stirred,
            })
            .add_systems(Update, reload.after(Step::Build));
        }
        Err(cause) => app.world_mut().resource_mut::<Files>().message = Some(Err(blind(cause))),
    }
}

fn blind(cause: notify::Error) -> Error {
    Error::failed(format_args!("edited files will not be reloaded: {cause}"))
}

fn stamp(path: &Path) -> Stamp {
    let listed = path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let files: BTreeSet<PathBuf> = listed.chain([path.to_owned()]).collect();
    let of =
        |file: &PathBuf| file.metadata().ok().and_then(|about| Some((about.modified().ok()?, about.len())));
    files.iter().map(of).collect()
}

impl Watch {
    fn stirred(&self) -> MutexGuard<'_, Option<Instant>> {
        self.stirred.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Watches `paths` from now on. Those that were watched keep their stamps.
    fn follow(&mut self, paths: Vec<PathBuf>) -> notify::Result<()> {
        let old = std::mem::take(&mut self.stamps);
        let known = |path: &PathBuf| old.iter().find(|old| old.0 == *path).map(|old| old.1.clone());
        self.stamps =
            paths.iter().map(|path| (path.clone(), known(path).unwrap_or_else(|| stamp(path)))).collect();
        let ends = |path: &PathBuf| [resolved(path)].into_iter().chain(path.canonicalize());
        let targets: Vec<PathBuf> = paths.iter().flat_map(ends).collect();
        let nearest = |file: &PathBuf| file.ancestors().find(|folder| folder.is_dir()).map(Path::to_owned);
        let (watcher, folders) =
            (self.watcher.get_mut().unwrap_or_else(PoisonError::into_inner), &mut self.folders);
        let old = std::mem::replace(folders, targets.iter().filter_map(nearest).collect());
        old.difference(folders).for_each(|folder| _ = watcher.unwatch(folder));
        *self.targets.lock().unwrap_or_else(PoisonError::into_inner) = targets;
        // Also those that were watched, since a folder may have been made anew.
        folders.iter().try_for_each(|folder| watcher.watch(folder, RecursiveMode::NonRecursive))
    }

    /// One that was edited. A file that is gone counts when it is back.
    fn take_edited(&mut self) -> Option<PathBuf> {
        self.stamps.iter_mut().filter(|(path, _)| path.exists()).find_map(|(path, old)| {
            let new = stamp(path);
            (std::mem::replace(old, new.clone()) != new).then(|| path.clone())
        })
    }
}

fn reload(
    mut watch: ResMut<Watch>,
    mut files: ResMut<Files>,
    documents: Res<Documents>,
    draft: Res<Draft>,
    mut redraw: ResMut<Redraw>,
) {
    if files.is_busy() {
        return;
    }
    // What the viewer wrote itself is no edit.
    if let Some(written) = files.just_wrote.take() {
        watch.stamps.retain(|(path, _)| resolved(path) != written);
    }
    let quiet_since = watch.stirred().take_if(|since| since.elapsed() >= QUIET);
    let is_stirred = quiet_since.is_some();
    if watch.stirred().is_some() {
        redraw.request();
    }
    let paths: Vec<PathBuf> =
        documents.current().file.clone().into_iter().chain(draft.0.source_files()).collect();
    if (is_stirred || !paths.iter().eq(watch.stamps.iter().map(|(path, _)| path)))
        && let Err(cause) = watch.follow(paths)
    {
        files.message = Some(Err(blind(cause)));
    }
    if let Some(path) = is_stirred.then(|| watch.take_edited()).flatten() {
        // Others may have been edited with it.
        let mut stirred = watch.stirred();
        *stirred = stirred.or(quiet_since);
        files.reload(path, Work { documents: &documents, draft: &draft.0, shown: None });
    }
}
