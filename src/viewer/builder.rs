//! Rebuilds the dungeon in a task. Of the changes that are made meanwhile, only the last is built next.

use std::sync::Arc;
use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};

use super::camera::Rig;
use super::intent::Mode;
use super::light::{ShownLamps, Torchlight};
use super::overlays::{Overlay, Overlays};
use super::prepare::{BuildOrder, Prepared, prepare};
use super::redraw::{Redraw, keep_drawing};
use super::shown::{Draft, Shown};
use super::tasks::Afterwork;
use super::{Launch, Step, tasks};
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::dungeon::Dungeon;
use crate::dungeon::figures::Figures;
use crate::dungeon::pipeline::Generator;
use crate::plugin::{DungeonScene, Wanted};
use crate::recipe::Recipe;

/// A build is left to finish for this long even if a newer one waits, so a dragged slider animates.
const PATIENCE: Duration = Duration::from_millis(250);

pub(super) fn plugin(app: &mut App) {
    let recipe = app.world().resource::<Launch>().recipe.clone();
    let stage = app.world_mut().spawn(Wanted::default()).id();
    app.insert_resource(Draft(recipe))
        .insert_resource(Builder {
            generator: None,
            running: None,
            stage,
            requested: None,
            error: None,
            instead: None,
            proposed: None,
        })
        .add_systems(
            Update,
            (receive, request, count.run_if(resource_exists::<Shown>)).chain().in_set(Step::Build),
        )
        .add_systems(Last, stay_awake.before(keep_drawing));
}

#[derive(Resource)]
pub(super) struct Builder {
    /// It is lent to the build that runs, and lost if that panics.
    generator: Option<Generator>,
    running: Option<Build>,
    /// The entity that holds the scene.
    stage: Entity,
    /// The recipe of the last build, unless that was cancelled.
    requested: Option<Recipe>,
    /// An older recipe to show in place of the draft, while a key is held.
    pub instead: Option<Recipe>,
    /// The draft with an edit that is being tried.
    pub proposed: Option<Recipe>,
    /// Why the last build failed, if it did.
    pub error: Option<Error>,
}

struct Build {
    began: Instant,
    progress: Arc<Progress>,
    task: Task<Option<(Generator, Result<Option<Prepared>>)>>,
}

impl Builder {
    /// The progress of a build that has become long enough to notice.
    pub fn long_build(&self) -> Option<Arc<Progress>> {
        self.running
            .as_ref()
            .filter(|build| build.began.elapsed() > PATIENCE)
            .map(|build| Arc::clone(&build.progress))
    }

    fn wanted<'a>(&'a self, draft: &'a Draft) -> &'a Recipe {
        self.instead.as_ref().or(self.proposed.as_ref()).unwrap_or(&draft.0)
    }

    pub fn is_busy(&self, draft: &Draft) -> bool {
        self.running.is_some() || self.requested.as_ref() != Some(self.wanted(draft))
    }
}

fn request(
    draft: Res<Draft>,
    mut builder: ResMut<Builder>,
    (rig, overlays): (Single<&Rig>, Res<Overlays>),
    torchlight: Option<Res<Torchlight>>,
    stage: Single<(Option<&DungeonScene>, &Wanted)>,
) {
    if builder.requested.as_ref() == Some(builder.wanted(&draft)) {
        return;
    }
    if builder.running.is_some() {
        return builder.long_build().iter().for_each(|progress| progress.cancel());
    }
    let (scene, wanted) = *stage;
    let place = |&chunk: &usize| scene?.chunks.get(chunk).map(|chunk| (chunk.level, chunk.cell));
    let order = BuildOrder {
        before: scene.map(|scene| Arc::clone(&scene.prints)).unwrap_or_default(),
        in_view: wanted.0.iter().filter_map(place).collect(),
        focus: torchlight.map(|light| light.focus),
        needs_way: matches!(rig.mode, Mode::Walk | Mode::Tour) || overlays.shows(Overlay::Way),
        is_glimpse: builder.instead.is_some(),
        ..BuildOrder::new(builder.wanted(&draft).clone())
    };
    let (mut generator, progress) =
        (builder.generator.take().unwrap_or_default(), Arc::<Progress>::default());
    let (requested, began, watched) = (order.recipe.clone(), order.began, Arc::clone(&progress));
    let task = tasks::start(AsyncComputeTaskPool::get(), async move {
        let prepared = match tasks::generate(&mut generator, &order.recipe, &watched).await {
            Ok(Some(dungeon)) => Ok(prepare(dungeon, &order, &watched).await),
            other => other.map(|_| None),
        };
        (generator, prepared)
    });
    (builder.running, builder.requested) = (Some(Build { began, progress, task }), Some(requested));
}

fn receive(mut commands: Commands, mut builder: ResMut<Builder>) {
    let Some(ended) = builder.running.as_mut().and_then(|build| check_ready(&mut build.task)) else { return };
    let (generator, result) = ended.unzip();
    (builder.running, builder.generator) = (None, generator);
    let bug = || {
        let arguments = builder.requested.as_ref().map(Recipe::arguments).unwrap_or_default();
        Err(Error::failed(format_args!(
            "the generator has a bug, which this repeats: undercroft audit {arguments}"
        )))
    };
    match result.unwrap_or_else(bug) {
        Ok(Some(prepared)) => {
            let stage = builder.stage;
            builder.error = None;
            commands.queue(move |world: &mut World| show(world, stage, prepared));
        }
        Ok(None) => builder.requested = None,
        Err(error) => builder.error = Some(error),
    }
}

fn show(world: &mut World, stage: Entity, prepared: Prepared) {
    let scene = world.entity_mut(stage).take::<DungeonScene>();
    let old = (scene, world.remove_resource::<Shown>(), world.remove_resource::<ShownLamps>());
    // Freeing a huge dungeon takes longer than a frame.
    AsyncComputeTaskPool::get().spawn(async move { drop(old) }).detach();
    world.entity_mut(stage).insert(prepared.scene);
    world.insert_resource(prepared.shown);
    world.insert_resource(prepared.lamps);
    world.insert_resource(prepared.torchlight);
    world.insert_resource(prepared.index);
}

fn count(mut shown: ResMut<Shown>, mut redraw: ResMut<Redraw>, mut figures: Local<Afterwork<Figures>>) {
    let counted =
        figures.follow(&shown.dungeon, shown.is_changed() && shown.figures.is_none(), Dungeon::figures);
    if figures.is_busy() {
        redraw.request();
    } else if shown.figures.is_none() {
        // A change would say that there is another dungeon.
        shown.bypass_change_detection().figures = counted;
    }
}

fn stay_awake(builder: Res<Builder>, draft: Res<Draft>, mut redraw: ResMut<Redraw>) {
    if builder.is_busy(&draft) {
        redraw.stir();
    }
}
