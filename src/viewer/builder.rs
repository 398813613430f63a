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
    pub fn is_busy(&self, draft: &Draft) -> bool {
        let slots = self.mailbox.slots();
        self.requested.as_ref() != Some(&draft.0)
            || slots.waiting.is_some()
            || slots.running
            || slots.done.is_some()
    }
}

type Built = (DungeonScene, Shown, Torchlight);

#[derive(Default)]
struct Mailbox {
    slots: Mutex<Slots>,
    wake: Condvar,
}

#[derive(Default)]
struct Slots {
    waiting: Option<Recipe>,
    running: bool,
    done: Option<Result<Built>>,
}

impl Mailbox {
    fn slots(&self) -> MutexGuard<'_, Slots> {
        self.slots.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn next_job(&self) -> Option<Recipe> {
        let mut slots = self.wake.wait_while(self.slots(), |slots| slots.waiting.is_none()).ok()?;
        slots.running = true;
        slots.waiting.take()
    }
}

fn work(mailbox: &Arc<Mailbox>) {
    let mut generator = Generator::default();
    while let Some(recipe) = mailbox.next_job() {
        let result = panic::catch_unwind(AssertUnwindSafe(|| build(&mut generator, &recipe, mailbox)))
            .unwrap_or_else(|_| {
                generator = Generator::default();
                Err(Error::failed(format_args!(
                    "the generator has a bug; please report: {}",
                    recipe.arguments()
                )))
            });
        let mut slots = mailbox.slots();
        slots.running = false;
        slots.done = result.transpose().or(slots.done.take());
    }
}

fn build(generator: &mut Generator, recipe: &Recipe, mailbox: &Arc<Mailbox>) -> Result<Option<Built>> {
    let (began, mailbox) = (Instant::now(), Arc::clone(mailbox));
    let dungeon = generator
        .generate_unless(recipe, move || began.elapsed() > PATIENCE && mailbox.slots().waiting.is_some())?;
    Ok(dungeon.map(|dungeon| {
        let (build_time, scene) = (began.elapsed(), DungeonScene::new(dungeon.clone()));
        let lamps = Arc::new(Lamps::new(&dungeon, &scene.placements));
        let torchlight = lamps.around(dungeon.start().into());
        let shown = Shown {
            build_time,
            triangles: dungeon.model.triangles(),
            rooms: dungeon.rooms().count(),
            lamps,
            index: Index::new(&scene),
            backdrops: Backdrop::all(&scene),
            materials: scene.materials.clone(),
            dungeon,
        };
        (scene, shown, torchlight)
    }))
}

fn request(draft: Res<Draft>, mut builder: ResMut<Builder>) {
    if builder.requested.as_ref() != Some(&draft.0) {
        builder.requested = Some(draft.0.clone());
        builder.mailbox.slots().waiting = Some(draft.0.clone());
        builder.mailbox.wake.notify_one();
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
