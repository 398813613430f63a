//! The stages as ECS systems. Each is a pure function; its system only fetches and stores, and runs
//! only when its parameters or input changed, or its result is missing.

use std::sync::Arc;
use std::time::{Duration, Instant};

use bevy_ecs::prelude::*;

use crate::base::geom::mm;
use crate::base::params::{Scope, Value};
use crate::base::progress::Progress;
use crate::base::seed::Seed;
use crate::recipe::Recipe;
use crate::stages::furnish::{self, Contents, Furnishing};
use crate::stages::layout::{Draw, Tiling};
use crate::stages::model::{self, Dressing, Extruded, Model, Shell, Stock};
use crate::stages::plan::Plan;
use crate::stages::sketch::Sketch;
use crate::stages::stack::{self, Stacking};

/// A stage's parameters, written only when they differ.
#[derive(Resource, PartialEq)]
pub(super) struct Given<T: Send + Sync + 'static>(pub T);

/// A stage's result, which a cancelled build leaves missing.
#[derive(Resource)]
pub(super) struct Made<T: Send + Sync + 'static>(pub Option<Arc<T>>);

/// The build in progress.
#[derive(Resource)]
pub(super) struct Pass {
    pub progress: Arc<Progress>,
    pub timings: Vec<(&'static str, Duration)>,
}

impl Pass {
    fn stage<T: Send + Sync>(
        &mut self,
        name: &'static str,
        work: impl FnOnce(&Progress) -> Option<T>,
    ) -> Made<T> {
        let began = Instant::now();
        let result = self.progress.begin(name).and_then(|()| work(&self.progress));
        self.timings.extend(result.is_some().then(|| (name, began.elapsed())));
        Made(result.map(Arc::new))
    }
}

/// All that one level's layout reads.
pub(super) struct Drawing {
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
    pub fn of(recipe: &Recipe, level: Scope) -> Self {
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
    mut run: ResMut<Pass>,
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
    mut run: ResMut<Pass>,
) {
    *stacked = run.stage("stack", |_| Some(Stacked(stack::stack(sketches.0.as_ref()?, given.0.as_ref()))));
}

fn plan(
    stacked: Res<Made<Stacked>>,
    mut plan: ResMut<Made<Plan>>,
    mut contents: ResMut<Made<Contents>>,
    mut extruded: ResMut<Made<Extruded>>,
    mut model: ResMut<Made<Model>>,
    mut run: ResMut<Pass>,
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
    mut run: ResMut<Pass>,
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
    mut run: ResMut<Pass>,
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
    mut run: ResMut<Pass>,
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

/// A world in which nothing is made yet, and the stages in their order.
pub(super) fn setup() -> (World, Schedule) {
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
    (world, schedule)
}
