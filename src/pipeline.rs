//! The stages as ECS systems. Each is a pure function; its system only fetches and stores, and runs
//! only when its parameters or input changed, or its result is missing.

use std::sync::Arc;
use std::time::{Duration, Instant};

use bevy_ecs::prelude::*;

use crate::dungeon::Dungeon;
use crate::error::{Error, Result};
use crate::furnish::{self, Contents, Furnishing};
use crate::geom::mm;
use crate::layout::{Draw, Tiling};
use crate::model::{self, Dressing, Extruded, Model, Shell, Stock};
use crate::params::{Scope, Value};
use crate::plan::Plan;
use crate::progress::Progress;
use crate::recipe::Recipe;
use crate::seed::Seed;
use crate::sketch::Sketch;
use crate::stack::{self, Stacking};

/// A stage's parameters, written only when they differ.
#[derive(Resource, PartialEq)]
struct Given<T: Send + Sync + 'static>(T);

/// A stage's result, which a cancelled build leaves missing.
#[derive(Resource)]
struct Made<T: Send + Sync + 'static>(Option<Arc<T>>);

/// The build in progress.
#[derive(Resource)]
struct Run {
    is_cancelled: Box<dyn Fn() -> bool + Send + Sync>,
    progress: Arc<Progress>,
    timings: Vec<(&'static str, Duration)>,
}

impl Run {
    fn stage<T: Send + Sync>(
        &mut self,
        name: &'static str,
        work: impl FnOnce(&Progress) -> Option<T>,
    ) -> Made<T> {
        let began = Instant::now();
        let result = if (self.is_cancelled)() {
            None
        } else {
            self.progress.begin(name).and_then(|()| work(&self.progress))
        };
        self.timings.extend(result.is_some().then(|| (name, began.elapsed())));
        Made(result.map(Arc::new))
    }
}

/// All that one level's layout reads.
struct Drawing {
    layout: &'static str,
    values: Vec<Value>,
    seed: Seed,
    cell: i32,
    /// Made from `values`.
    draw: Arc<dyn Draw>,
}

impl PartialEq for Drawing {
    fn eq(&self, other: &Self) -> bool {
        (self.layout, &self.values, self.seed, self.cell)
            == (other.layout, &other.values, other.seed, other.cell)
            && self.draw.surroundings() == other.draw.surroundings()
    }
}

impl Drawing {
    fn of(recipe: &Recipe, level: Scope) -> Self {
        let layout = recipe.layout(level);
        Self {
            layout: layout.name,
            values: layout.params.iter().map(|param| recipe.get(level, param)).collect(),
            seed: recipe.level_seed(level),
            cell: mm(recipe.group::<Tiling>(level).cell_size),
            draw: (layout.read)(recipe.values(), level),
        }
    }
}

fn lay_out(
    drawings: Res<Given<Vec<Drawing>>>,
    mut sketches: ResMut<Made<Vec<Sketch>>>,
    mut run: ResMut<Run>,
) {
    *sketches = run.stage("lay out", |progress| {
        let levels = &drawings.0;
        progress.expect(levels.len());
        progress.each(levels.len(), |level| levels[level].draw.sketch(levels[level].seed, levels[level].cell))
    });
}

/// The sketches with their stairs and pits.
struct Stacked(Vec<Sketch>);

fn stack(
    sketches: Res<Made<Vec<Sketch>>>,
    given: Res<Given<Option<Stacking>>>,
    mut stacked: ResMut<Made<Stacked>>,
    mut run: ResMut<Run>,
) {
    *stacked = run.stage("stack", |_| Some(Stacked(stack::stack(sketches.0.as_ref()?, given.0.as_ref()))));
}

fn plan(
    stacked: Res<Made<Stacked>>,
    mut plan: ResMut<Made<Plan>>,
    mut contents: ResMut<Made<Contents>>,
    mut extruded: ResMut<Made<Extruded>>,
    mut model: ResMut<Made<Model>>,
    mut run: ResMut<Run>,
) {
    *plan = run.stage("plan", |_| {
        // Planning leaves a thread idle, which can free all that the old plan led to.
        let old = (plan.0.take(), contents.0.take(), extruded.0.take(), model.0.take());
        rayon::join(|| Some(Plan::new(&stacked.0.as_ref()?.0)), || drop(old)).0
    });
}

fn furnish(
    plan: Res<Made<Plan>>,
    given: Res<Given<Furnishing>>,
    mut contents: ResMut<Made<Contents>>,
    mut dressing: ResMut<Given<Dressing>>,
    mut run: ResMut<Run>,
) {
    *contents = run.stage("furnish", |progress| {
        let contents = furnish::furnish_watched(plan.0.as_ref()?, &given.0, progress)?;
        dressing.set_if_neq(Given(Dressing::of(&contents)));
        Some(contents)
    });
}

fn extrude(
    plan: Res<Made<Plan>>,
    contents: Res<Made<Contents>>,
    dressing: Res<Given<Dressing>>,
    shells: Res<Given<Vec<Shell>>>,
    mut extruded: ResMut<Made<Extruded>>,
    mut model: ResMut<Made<Model>>,
    mut run: ResMut<Run>,
) {
    *extruded = run.stage("extrude", |progress| {
        // The old meshes go first, so that the new ones can have their memory.
        (model.0, extruded.0) = (None, None);
        // Without contents, the dressing is that of an older plan.
        contents.0.as_ref()?;
        Extruded::new(plan.0.as_ref()?, &dressing.0, &shells.0, progress)
    });
}

fn assemble(
    plan: Res<Made<Plan>>,
    contents: Res<Made<Contents>>,
    extruded: Res<Made<Extruded>>,
    mut stock: Local<Stock>,
    mut model: ResMut<Made<Model>>,
    mut run: ResMut<Run>,
) {
    *model = run.stage("assemble", |progress| {
        model.0 = None;
        model::assemble(plan.0.as_ref()?, contents.0.as_ref()?, extruded.0.as_ref()?, &mut stock, progress)
    });
}

/// Whether a stage that makes `T` from `A` and `B` has to run.
fn stale<A: Resource, B: Resource, T: Send + Sync + 'static>(
    a: Res<A>,
    b: Res<B>,
    made: Res<Made<T>>,
) -> bool {
    a.is_changed() || b.is_changed() || made.0.is_none()
}

/// Generates one dungeon after another, and redoes only the stages that a change reaches.
pub struct Generator {
    world: World,
    schedule: Schedule,
}

impl Default for Generator {
    fn default() -> Self {
        let mut world = World::new();
        world.insert_resource(Made::<Vec<Sketch>>(None));
        world.insert_resource(Made::<Stacked>(None));
        world.insert_resource(Made::<Plan>(None));
        world.insert_resource(Made::<Contents>(None));
        world.insert_resource(Given(Dressing::default()));
        world.insert_resource(Made::<Extruded>(None));
        world.insert_resource(Made::<Model>(None));
        let mut schedule = Schedule::default();
        schedule.set_executor(bevy_ecs::schedule::SingleThreadedExecutor::new());
        schedule.add_systems(
            (
                lay_out.run_if(stale::<Given<Vec<Drawing>>, Given<Vec<Drawing>>, Vec<Sketch>>),
                stack.run_if(stale::<Made<Vec<Sketch>>, Given<Option<Stacking>>, Stacked>),
                plan.run_if(stale::<Made<Stacked>, Made<Stacked>, Plan>),
                furnish.run_if(stale::<Made<Plan>, Given<Furnishing>, Contents>),
                extrude.run_if(
                    stale::<Made<Plan>, Given<Dressing>, Extruded>
                        .or_eager(resource_changed::<Given<Vec<Shell>>>),
                ),
                assemble.run_if(stale::<Made<Extruded>, Made<Contents>, Model>),
            )
                .chain(),
        );
        Self { world, schedule }
    }
}

impl Generator {
    /// Gives the same dungeon as [`Recipe::generate`].
    pub fn generate(&mut self, recipe: &Recipe) -> Result<Dungeon> {
        self.generate_watched(recipe, &Arc::default())?
            .ok_or_else(|| Error::failed("the build was cancelled"))
    }

    /// Reports to `progress`, and gives nothing if that is cancelled.
    pub(crate) fn generate_watched(
        &mut self,
        recipe: &Recipe,
        progress: &Arc<Progress>,
    ) -> Result<Option<Dungeon>> {
        self.run(
            recipe,
            Run { is_cancelled: Box::new(|| false), progress: Arc::clone(progress), timings: Vec::new() },
        )
    }

    /// Asks `is_cancelled` before each stage, and gives nothing if it says so.
    #[cfg(any(test, feature = "viewer"))]
    pub(crate) fn generate_unless(
        &mut self,
        recipe: &Recipe,
        is_cancelled: impl Fn() -> bool + Send + Sync + 'static,
    ) -> Result<Option<Dungeon>> {
        self.run(
            recipe,
            Run { is_cancelled: Box::new(is_cancelled), progress: Arc::default(), timings: Vec::new() },
        )
    }

    fn run(&mut self, recipe: &Recipe, run: Run) -> Result<Option<Dungeon>> {
        recipe.check()?;
        self.give(recipe.levels().map(|level| Drawing::of(recipe, level)).collect::<Vec<_>>());
        let looks = recipe.levels().map(|level| (recipe.group(level), recipe.layout(level).theme)).collect();
        self.give(Furnishing { seed: recipe.root_seed(), play: recipe.group(None), looks });
        let cell = mm(recipe.group::<Tiling>(None).cell_size);
        let is_tiled = recipe.levels().any(|level| recipe.layout(level).tiled);
        let stacking =
            Stacking { levels: recipe.group(None), seed: recipe.root_seed(), cell: is_tiled.then_some(cell) };
        self.give((stacking.levels.count > 1).then_some(stacking));
        self.give(recipe.levels().map(|level| recipe.group(level)).collect::<Vec<Shell>>());
        self.world.insert_resource(run);
        // On a thread of the pool, since each hand-over to the pool from outside waits for a thread to wake.
        rayon::scope(|_| self.schedule.run(&mut self.world));
        self.world.check_change_ticks();
        let timings = std::mem::take(&mut self.world.resource_mut::<Run>().timings);
        let dungeon = || {
            Some(Dungeon {
                recipe: recipe.clone(),
                plan: self.made()?,
                contents: self.made()?,
                model: self.made()?,
                walk: Arc::default(),
                timings,
            })
        };
        Ok(dungeon())
    }

    fn give<T: PartialEq + Send + Sync + 'static>(&mut self, value: T) {
        let given = Given(value);
        if self.world.get_resource() != Some(&given) {
            self.world.insert_resource(given);
        }
    }

    fn made<T: Send + Sync + 'static>(&self) -> Option<Arc<T>> {
        self.world.resource::<Made<T>>().0.clone()
    }
}

impl Recipe {
    /// Generates the dungeon. Fails if some parameters cannot work together, and names them.
    pub fn generate(&self) -> Result<Dungeon> {
        Generator::default().generate(self)
    }
}
