//! Keeps a fixed number of lights burning: those nearest to what is being drawn.

use std::sync::Arc;

use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use glam::DVec3;

use super::buffers::Torchlight;
use crate::dungeon::light::Lights;
use crate::viewer::Step;
use crate::viewer::culling::InSight;
use crate::viewer::doors::OpenDoors;
use crate::viewer::redraw::Redraw;
use crate::viewer::shown::Shown;

const BUDGET: usize = 2048;
/// Height counts this many times over in nearness, as another level is seldom in sight.
const NEARNESS: DVec3 = DVec3::new(1.0, 8.0, 1.0);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, follow.after(Step::Look).before(Step::Present).run_if(resource_exists::<Shown>));
}

/// Those of the dungeon that is shown.
#[derive(Resource)]
pub(in crate::viewer) struct ShownLamps(pub Arc<Lights>);

/// The lights that are nearest to `focus`, and how far from it the next is.
pub(super) fn nearest(lights: &Lights, focus: DVec3) -> (Vec<usize>, f64) {
    let distance = |&light: &usize| ((lights.all[light].1 - focus) * NEARNESS).length();
    let (mut near, mut reach) = (Vec::from_iter(0..lights.all.len()), f64::INFINITY);
    if near.len() > BUDGET {
        reach = distance(near.select_nth_unstable_by(BUDGET, |a, b| distance(a).total_cmp(&distance(b))).1);
        near.truncate(BUDGET);
    }
    (near, reach)
}

impl Torchlight {
    pub fn around(lights: &Lights, focus: DVec3, open: &OpenDoors) -> Self {
        let (near, reach) = nearest(lights, focus);
        Self { focus, reach, ..Self::of(&lights.lamps(&near, |doorway| open.0.contains(&doorway))) }
    }
}

/// Chooses again, off the main thread, before the edge of the lit part comes into sight, and when a door opens or shuts.
fn follow(
    (lamps, in_sight, open): (Res<ShownLamps>, Res<InSight>, Res<OpenDoors>),
    mut passed: Local<OpenDoors>,
    mut torchlight: ResMut<Torchlight>,
    mut redraw: ResMut<Redraw>,
    mut task: Local<Option<Task<Torchlight>>>,
) {
    if lamps.is_changed() {
        (*task, *passed) = default();
    }
    if let Some(running) = &mut *task {
        redraw.request();
        let Some(chosen) = check_ready(running) else { return };
        (*torchlight, *task) = (chosen, None);
    }
    let focus = in_sight.focus.as_dvec3();
    let has_moved = ((focus - torchlight.focus) * NEARNESS).length() > torchlight.reach / 8.0 + 5.0;
    if has_moved || *open != *passed {
        let (lights, open, focus) =
            (Arc::clone(&lamps.0), open.clone(), if has_moved { focus } else { torchlight.focus });
        passed.clone_from(&open);
        *task =
            Some(AsyncComputeTaskPool::get().spawn(async move { Torchlight::around(&lights, focus, &open) }));
        redraw.request();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::recipe;

    #[test]
    fn a_large_dungeon_burns_only_the_budget_of_lights_around_the_focus() {
        let settings = ["spine.columns=20", "spine.rows=20", "look.torch_spacing=3", "look.props=0"];
        let dungeon = recipe("spine", &settings).generate().unwrap();
        let (lamps, start) = (Lights::new(&dungeon, &dungeon.model.placements()), dungeon.start().into());
        let torchlight = Torchlight::around(&lamps, start, &default());
        assert!(lamps.all.len() > BUDGET && torchlight.count == BUDGET, "{}", lamps.all.len());
        let within =
            lamps.all.iter().filter(|(_, at)| ((*at - start) * NEARNESS).length() < torchlight.reach);
        assert_eq!(within.count(), BUDGET);
    }
}
