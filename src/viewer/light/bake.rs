//! Bakes the light in a task once the dungeon has stayed the same for a moment, so that a drag never waits for it.

use std::sync::Arc;
use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use glam::DVec3;

use super::buffers::Torchlight;
use super::lamps::{ShownLamps, nearest};
use crate::base::limits::IS_WEB;
use crate::base::progress::Progress;
use crate::dungeon::light::{LightGrid, Lights};
use crate::viewer::redraw::Redraw;
use crate::viewer::shown::{Draft, Shown};
use crate::viewer::{Step, tasks};

const REST: Duration = Duration::from_millis(200);
/// Each takes 32 kB.
const MOST_PAGES: usize = 1500;
/// A browser draws no frame meanwhile.
const PAGES_AT_ONCE: usize = if IS_WEB { 20 } else { MOST_PAGES };

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Baked::nothing())
        .add_systems(Update, bake.after(Step::Look).before(Step::Present).run_if(resource_exists::<Shown>));
}

/// The [bytes](LightGrid::bytes) of the dungeon that is shown.
#[derive(Resource)]
pub(super) struct Baked(pub Vec<u8>);

impl Baked {
    fn nothing() -> Self {
        Self(LightGrid::default().bytes())
    }
}

/// Nothing, if the bake was cancelled.
type Loaf = Option<Vec<u8>>;

#[derive(Default)]
struct Oven {
    /// Since when a bake is due, if one is.
    due: Option<Instant>,
    /// That of the lamps which the last was for.
    focus: DVec3,
    running: Option<(Arc<Progress>, Task<Option<Loaf>>)>,
}

async fn loaf(lights: Arc<Lights>, focus: DVec3, progress: Arc<Progress>) -> Loaf {
    let (lamps, mut grid) = (lights.lamps(&nearest(&lights, focus).0, |_| false), LightGrid::default());
    for first in (0..MOST_PAGES).step_by(PAGES_AT_ONCE) {
        tasks::breathe().await;
        let end = first + PAGES_AT_ONCE;
        if grid.join(LightGrid::bake(&lights.dungeon, &lamps, Some((focus, first..end)), &progress)?) < end {
            break;
        }
    }
    Some(grid.bytes())
}

fn bake(
    (lamps, torchlight): (Res<ShownLamps>, Res<Torchlight>),
    (shown, draft): (Res<Shown>, Res<Draft>),
    mut baked: ResMut<Baked>,
    mut redraw: ResMut<Redraw>,
    mut oven: Local<Oven>,
) {
    let is_stale = shown.dungeon.recipe != draft.0 && !shown.is_glimpse;
    if lamps.is_changed() || torchlight.focus != oven.focus && torchlight.reach.is_finite() {
        oven.running.take().into_iter().for_each(|(progress, _)| progress.cancel());
        (oven.due, oven.focus) = (Some(Instant::now()), torchlight.focus);
    }
    if lamps.is_changed() {
        *baked = Baked::nothing();
    }
    if let Some(since) = oven.due {
        redraw.request();
        if since.elapsed() > REST * if is_stale { 5 } else { 1 } {
            let (lights, focus, progress) = (Arc::clone(&lamps.0), oven.focus, Arc::<Progress>::default());
            let work = loaf(lights, focus, Arc::clone(&progress));
            (oven.due, oven.running) =
                (None, Some((progress, tasks::start(AsyncComputeTaskPool::get(), work))));
        }
    }
    if let Some((_, task)) = &mut oven.running {
        redraw.request();
        if let Some(bytes) = check_ready(task) {
            oven.running = None;
            bytes.flatten().into_iter().for_each(|bytes| *baked = Baked(bytes));
        }
    }
}
