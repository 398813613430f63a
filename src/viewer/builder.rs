//! Rebuilds the dungeon on its own thread, with one job running and at most one waiting.

use std::collections::BTreeSet;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::tasks::AsyncComputeTaskPool;

use super::culling::{Backdrop, Index};
use super::light::{Lamps, Torchlight};
use super::{Launch, Step};
use crate::dungeon::Dungeon;
use crate::error::{Error, Result};
use crate::pipeline::Generator;
use crate::plugin::{DungeonScene, Wanted};
use crate::progress::Progress;
use crate::recipe::Recipe;
use crate::texture::MaterialId;

/// A build is left to finish for this long even if a newer one waits, so a dragged slider animates.
const PATIENCE: Duration = Duration::from_millis(250);

pub(super) fn plugin(app: &mut App) {
    let mailbox = Arc::new(Mailbox::default());
    let workers = Arc::clone(&mailbox);
    std::thread::spawn(move || work(&workers));
    let recipe = app.world().resource::<Launch>().recipe.clone();
    let stage = app.world_mut().spawn(Wanted::default()).id();
    app.insert_resource(Draft(recipe))
        .insert_resource(Builder { mailbox, stage, requested: None, error: None })
        .add_systems(Update, (request, receive).chain().in_set(Step::Build));
}

/// The recipe as the user has it now.
#[derive(Resource)]
pub(super) struct Draft(pub Recipe);

/// The last dungeon that was built. A failed build leaves it as it is.
#[derive(Resource)]
pub(super) struct Shown {
    pub dungeon: Dungeon,
    pub rooms: usize,
    pub triangles: usize,
    pub build_time: Duration,
    pub lamps: Arc<Lamps>,
    pub index: Index,
    /// Until they are spawned.
    pub backdrops: Vec<Backdrop>,
    pub materials: BTreeSet<MaterialId>,
}

#[derive(Resource)]
pub(super) struct Builder {
    mailbox: Arc<Mailbox>,
    /// The entity that holds the scene.
    stage: Entity,
    requested: Option<Recipe>,
    /// Why the last build failed, if it did.
    pub error: Option<Error>,
}

impl Builder {
    /// The progress of a build that has become long enough to notice.
    pub fn long_build(&self) -> Option<Arc<Progress>> {
        let slots = self.mailbox.slots();
        slots
            .running
            .as_ref()
            .filter(|job| job.began.elapsed() > PATIENCE)
            .map(|job| Arc::clone(&job.progress))
    }

    pub fn is_busy(&self, draft: &Draft) -> bool {
        let slots = self.mailbox.slots();
        self.requested.as_ref() != Some(&draft.0)
            || slots.waiting.is_some()
            || slots.running.is_some()
            || slots.done.is_some()
    }
}

type Built = (DungeonScene, Shown, Torchlight);

#[derive(Default)]
struct Mailbox {
    slots: Mutex<Slots>,
    wake: Condvar,
}

#[derive(Clone)]
struct Job {
    began: Instant,
    progress: Arc<Progress>,
}

#[derive(Default)]
struct Slots {
    waiting: Option<Recipe>,
    running: Option<Job>,
    done: Option<Result<Built>>,
}

impl Mailbox {
    fn slots(&self) -> MutexGuard<'_, Slots> {
        self.slots.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn next_job(&self) -> Option<(Recipe, Job)> {
        let mut slots = self.wake.wait_while(self.slots(), |slots| slots.waiting.is_none()).ok()?;
        let job = slots.running.insert(Job { began: Instant::now(), progress: Arc::default() }).clone();
        Some((slots.waiting.take()?, job))
    }
}

fn work(mailbox: &Mailbox) {
    let mut generator = Generator::default();
    while let Some((recipe, job)) = mailbox.next_job() {
        let result = panic::catch_unwind(AssertUnwindSafe(|| build(&mut generator, &recipe, &job)))
            .unwrap_or_else(|_| {
                generator = Generator::default();
                Err(Error::failed(format_args!(
                    "the generator has a bug, which this repeats: undercroft audit {}",
                    recipe.arguments()
                )))
            });
        let mut slots = mailbox.slots();
        slots.running = None;
        slots.done = result.transpose().or(slots.done.take());
    }
}

fn build(generator: &mut Generator, recipe: &Recipe, job: &Job) -> Result<Option<Built>> {
    let dungeon = generator.generate_watched(recipe, &job.progress)?;
    Ok(dungeon.and_then(|dungeon| prepare(dungeon, job)))
}

/// Does all that showing a dungeon needs and that can be done off the main thread.
fn prepare(dungeon: Dungeon, job: &Job) -> Option<Built> {
    let build_time = job.began.elapsed();
    job.progress.begin("prepare")?;
    let scene = DungeonScene::new(dungeon.clone());
    job.progress.go_on()?;
    let lamps = Arc::new(Lamps::new(&dungeon, &scene.placements));
    let torchlight = lamps.around(dungeon.start().into());
    let shown = Shown {
        build_time,
        rooms: dungeon.rooms().count(),
        triangles: dungeon.model.triangles(),
        lamps,
        index: Index::new(&scene),
        backdrops: Backdrop::all(&scene),
        materials: scene.materials.clone(),
        dungeon,
    };
    Some((scene, shown, torchlight))
}

fn request(draft: Res<Draft>, mut builder: ResMut<Builder>) {
    if builder.requested.as_ref() != Some(&draft.0) {
        builder.requested = Some(draft.0.clone());
        builder.mailbox.slots().waiting = Some(draft.0.clone());
        builder.mailbox.wake.notify_one();
    }
    let slots = builder.mailbox.slots();
    if let Some(job) =
        slots.running.as_ref().filter(|job| slots.waiting.is_some() && job.began.elapsed() > PATIENCE)
    {
        job.progress.cancel();
    }
}

fn receive(mut commands: Commands, mut builder: ResMut<Builder>) {
    let Some(result) = builder.mailbox.slots().done.take() else { return };
    builder.error = result.as_ref().err().cloned();
    let (Ok((scene, shown, torchlight)), stage) = (result, builder.stage) else { return };
    commands.queue(move |world: &mut World| {
        let old = (world.entity_mut(stage).take::<DungeonScene>(), world.remove_resource::<Shown>());
        // Freeing a huge dungeon takes longer than a frame.
        AsyncComputeTaskPool::get().spawn(async move { drop(old) }).detach();
        world.entity_mut(stage).insert(scene);
        world.insert_resource(shown);
        world.insert_resource(torchlight);
    });
}
