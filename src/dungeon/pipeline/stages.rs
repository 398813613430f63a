//! The stages as ECS systems. Each is a pure function, and its system fetches, and stores one result.
//!
//! A pass first forgets each result that a change reaches, and then makes those that are missing. So the
//! new dungeon can have the memory of the old, and a cancelled build leaves nothing stale.

use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

use bevy_ecs::prelude::*;
use web_time::Instant;

use crate::base::progress::Progress;
use crate::recipe::{Drawing, first_exit};
use crate::stages::edit::{self, Agenda};
use crate::stages::furnish::{self, Contents, Furnishing};

use crate::stages::model::{self, AT_ONCE, Dressing, Extruded, KeptMeshes, Model, Shell, Stock};
use crate::stages::plan::Plan;
use crate::stages::relief::{self, Sculpting};
use crate::stages::sketch::{Sketch, Uid};
use crate::stages::stack::Stacking;

/// A stage's parameters, written only when they differ.
#[derive(Resource, PartialEq)]
pub(super) struct Given<T: Send + Sync + 'static>(pub T);

/// A stage's result, which a cancelled build leaves missing.
#[derive(Resource)]
pub(super) struct Made<T: Send + Sync + 'static>(pub Option<Arc<T>>);

/// The build in progress.
#[derive(Resource, Default)]
pub(super) struct Pass {
    pub progress: Arc<Progress>,
    pub timings: Vec<(&'static str, Duration)>,
    /// Whether no other follows, so that nothing is worth keeping.
    is_only: bool,
    /// Results that were forgotten, which another thread frees beside the next stage.
    forgotten: Vec<Arc<dyn Any + Send + Sync>>,
}

impl Pass {
    pub fn new(progress: &Arc<Progress>, is_only: bool) -> Self {
        Self { progress: Arc::clone(progress), is_only, ..Self::default() }
    }

    fn stage<T: Send + Sync>(
        &mut self,
        name: &'static str,
        work: impl FnOnce(&Progress) -> Option<T> + Send,
    ) -> Made<T> {
        let (began, forgotten) = (Instant::now(), std::mem::take(&mut self.forgotten));
        let work = || self.progress.begin(name).and_then(|()| work(&self.progress));
        let result = if forgotten.is_empty() { work() } else { rayon::join(work, || drop(forgotten)).0 };
        self.timings.extend(result.is_some().then(|| (name, began.elapsed())));
        Made(result.map(Arc::new))
    }
}

fn lay_out(
    drawings: Res<Given<Vec<Drawing>>>,
    mut sketches: ResMut<Made<Vec<Sketch>>>,
    mut pass: ResMut<Pass>,
) {
    *sketches = pass.stage("lay out", |progress| {
        let levels = &drawings.0;
        progress.expect(levels.len());
        progress.each(levels.len(), |level| levels[level].sketch())
    });
}

/// The pins that were made under other seeds.
#[derive(PartialEq)]
pub(super) struct Pinning(pub Agenda);

/// The sketches with those rooms, their way in and their stairs.
pub(super) struct Stacked(pub Arc<Vec<Sketch>>);

fn stack(
    sketches: Res<Made<Vec<Sketch>>>,
    (given, pins): (Res<Given<Stacking>>, Res<Given<Pinning>>),
    mut stacked: ResMut<Made<Stacked>>,
    mut pass: ResMut<Pass>,
) {
    *stacked = pass.stage("stack", |_| {
        Some(Stacked(Arc::new(edit::stack_with(&pins.0.0, sketches.0.as_ref()?, &given.0))))
    });
}

/// The room that has the exit without edits. It is looked for only if some edit could move that, and lasts through a drag.
pub(super) struct FirstExit(pub Uid);

fn lacks_exit(agenda: Res<Given<Agenda>>, exit: Res<Made<FirstExit>>) -> bool {
    exit.0.is_none() && agenda.0.moves_ways()
}

/// The same with all other edits, rounded, and with their pits.
pub(super) struct Edited(pub Arc<Vec<Sketch>>);

fn make_edits(
    (mut stacked, mut exit): (ResMut<Made<Stacked>>, ResMut<Made<FirstExit>>),
    agenda: Res<Given<Agenda>>,
    (stacking, sculpting): (Res<Given<Stacking>>, Res<Given<Sculpting>>),
    mut edited: ResMut<Made<Edited>>,
    mut pass: ResMut<Pass>,
) {
    let (agenda, stacking, sculpting, exit) = (&agenda.0, &stacking.0, &sculpting.0, &mut exit.0);
    // If no build follows, and no edit can be vetoed, the stack itself is finished.
    let stacked = if pass.is_only && agenda.edits.is_empty() { stacked.0.take() } else { stacked.0.clone() };
    let stacked = stacked.map(|stacked| Arc::clone(&stacked.0));
    *edited = pass.stage("edit", |_| {
        let stacked = stacked?;
        let find = || Arc::new(FirstExit(first_exit(&stacked, stacking, sculpting)));
        let exit = agenda.moves_ways().then(|| exit.get_or_insert_with(find).0);
        Some(Edited(edit::apply(agenda, stacked, stacking, exit)))
    });
}

/// The same with the heights inside each level.
struct Sculpted(Vec<Sketch>);

fn sculpt(
    edited: Res<Made<Edited>>,
    given: Res<Given<Sculpting>>,
    mut sculpted: ResMut<Made<Sculpted>>,
    mut pass: ResMut<Pass>,
) {
    *sculpted = pass.stage("relief", |_| Some(Sculpted(relief::sculpt(&edited.0.as_ref()?.0, &given.0))));
}

fn plan(sculpted: Res<Made<Sculpted>>, mut plan: ResMut<Made<Plan>>, mut pass: ResMut<Pass>) {
    *plan = pass.stage("plan", |_| Some(Plan::new(&sculpted.0.as_ref()?.0)));
}

fn furnish(
    plan: Res<Made<Plan>>,
    given: Res<Given<Furnishing>>,
    mut contents: ResMut<Made<Contents>>,
    mut pass: ResMut<Pass>,
) {
    *contents =
        pass.stage("furnish", |progress| furnish::furnish_watched(plan.0.as_ref()?, &given.0, progress));
}

/// The first edit then need not look for it.
fn note_exit(
    (plan, contents): (Res<Made<Plan>>, Res<Made<Contents>>),
    agenda: Res<Given<Agenda>>,
    mut exit: ResMut<Made<FirstExit>>,
) {
    if let (Some(plan), Some(contents), []) = (&plan.0, &contents.0, &agenda.0.edits[..]) {
        exit.0 = Some(Arc::new(FirstExit(plan.spaces[plan.sectors[contents.exit.sector].space].uid)));
    }
}

/// Most changes to the contents leave the dressing as it is, and then nothing is extruded.
fn dress(contents: Res<Made<Contents>>, mut dressing: ResMut<Made<Dressing>>) {
    let Some(new) = contents.0.as_deref().map(Dressing::of) else { return };
    if dressing.0.as_deref() != Some(&new) {
        dressing.0 = Some(Arc::new(new));
    }
}

fn extrude(
    plan: Res<Made<Plan>>,
    dressing: Res<Made<Dressing>>,
    shells: Res<Given<Vec<Shell>>>,
    mut kept: Local<KeptMeshes>,
    mut extruded: ResMut<Made<Extruded>>,
    mut pass: ResMut<Pass>,
) {
    let kept = (!pass.is_only).then_some(&mut *kept);
    *extruded = pass.stage("extrude", |progress| {
        Extruded::new((plan.0.as_ref()?, dressing.0.as_ref()?, &shells.0), AT_ONCE, kept, progress)
    });
}

fn assemble(
    plan: Res<Made<Plan>>,
    contents: Res<Made<Contents>>,
    extruded: Res<Made<Extruded>>,
    mut stock: Local<Stock>,
    mut model: ResMut<Made<Model>>,
    mut pass: ResMut<Pass>,
) {
    *model = pass.stage("assemble", |progress| {
        model::assemble(plan.0.as_ref()?, contents.0.as_ref()?, extruded.0.as_ref()?, &mut stock, progress)
    });
}

fn forget<T: Send + Sync + 'static>(mut made: ResMut<Made<T>>, mut pass: ResMut<Pass>) {
    pass.forgotten.extend(made.0.take().map(|old| old as _));
}

fn missing<T: Send + Sync + 'static>(made: Res<Made<T>>) -> bool {
    made.0.is_none()
}

fn changed<T: Send + Sync + 'static>(given: Res<Given<T>>) -> bool {
    given.is_changed()
}

/// The places of the two schedules. Edits are vetoed between them, so that no mesh is made in vain.
pub(super) const PLANNING: usize = 0;
pub(super) const MESHING: usize = 1;

/// A world in which nothing is made yet, and the stages in their order.
pub(super) fn setup() -> (World, [Schedule; 2]) {
    let mut world = World::new();
    world.insert_resource(Made::<Vec<Sketch>>(None));
    world.insert_resource(Made::<Stacked>(None));
    world.insert_resource(Made::<FirstExit>(None));
    world.insert_resource(Made::<Edited>(None));
    world.insert_resource(Made::<Sculpted>(None));
    world.insert_resource(Made::<Plan>(None));
    world.insert_resource(Made::<Contents>(None));
    world.insert_resource(Made::<Dressing>(None));
    world.insert_resource(Made::<Extruded>(None));
    world.insert_resource(Made::<Model>(None));
    let forgetting = (
        forget::<Vec<Sketch>>.run_if(changed::<Vec<Drawing>>),
        forget::<Stacked>
            .run_if(missing::<Vec<Sketch>>.or_eager(changed::<Stacking>).or_eager(changed::<Pinning>)),
        forget::<FirstExit>.run_if(missing::<Stacked>.or_eager(changed::<Sculpting>)),
        forget::<Edited>.run_if(missing::<Stacked>.or_eager(changed::<Agenda>).or_eager(lacks_exit)),
        forget::<Sculpted>.run_if(missing::<Edited>.or_eager(changed::<Sculpting>)),
        (forget::<Plan>, forget::<Dressing>).run_if(missing::<Sculpted>),
        forget::<Contents>.run_if(missing::<Plan>.or_eager(changed::<Furnishing>)),
        forget::<Extruded>.run_if(missing::<Plan>.or_eager(changed::<Vec<Shell>>)),
        forget::<Model>.run_if(missing::<Contents>.or_eager(missing::<Extruded>)),
    );
    let planning = (
        lay_out.run_if(missing::<Vec<Sketch>>),
        stack.run_if(missing::<Stacked>),
        make_edits.run_if(missing::<Edited>),
        sculpt.run_if(missing::<Sculpted>),
        plan.run_if(missing::<Plan>),
        furnish.run_if(missing::<Contents>),
        note_exit.run_if(missing::<FirstExit>),
    );
    let meshing = (
        dress.run_if(resource_changed::<Made<Contents>>),
        extrude.run_if(missing::<Extruded>.or_eager(resource_changed::<Made<Dressing>>)),
        assemble.run_if(missing::<Model>),
    );
    let mut schedules = [Schedule::default(), Schedule::default()];
    for schedule in &mut schedules {
        schedule.set_executor(bevy_ecs::schedule::SingleThreadedExecutor::new());
    }
    schedules[PLANNING].add_systems((forgetting.chain(), planning.chain()).chain());
    schedules[MESHING].add_systems(meshing.chain());
    (world, schedules)
}
