//! Whether the camera is inside the dungeon or above it.

use bevy::prelude::*;

use super::Step;
use super::camera::Rig;
use super::levels::Stack;
use super::shown::Shown;
use crate::base::geom::metres;

/// How far over the roof the daylight is full, in metres.
const DAWN: f32 = 6.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Vantage>()
        .add_systems(Update, find_vantage.in_set(Step::Look).run_if(resource_exists::<Shown>));
}

/// How far the camera has risen out of the dungeon, from 0 inside it to 1 well above it.
#[derive(Resource, Default)]
pub(super) struct Vantage(pub f32);

impl Vantage {
    pub fn is_above(&self) -> bool {
        self.0 > 0.0
    }
}

pub(super) fn find_vantage(
    shown: Res<Shown>,
    stack: Res<Stack>,
    rig: Single<&Rig>,
    mut roofs: Local<Vec<f32>>,
    mut vantage: ResMut<Vantage>,
) {
    let (plan, ceilings) = (&shown.dungeon.plan, &shown.dungeon.model.ceilings);
    if shown.is_changed() {
        *roofs = vec![f32::MIN; plan.levels.len()];
        for (sector, &ceiling) in ceilings.iter().enumerate() {
            let roof = &mut roofs[plan.level_of(sector)];
            *roof = roof.max(metres(ceiling) as f32);
        }
    }
    let outside = |level: usize| {
        let (height, floor) = (rig.eye.y - stack.offset(level)?, metres(plan.levels[level].elevation) as f32);
        // Together, the rock between two levels counts as inside.
        let lowest = if stack.is_together() { f32::MIN } else { floor - 1.0 };
        Some((height - roofs[level]).max(lowest - height))
    };
    vantage.0 = ((0..plan.levels.len()).filter_map(outside).fold(DAWN, f32::min) / DAWN).max(0.0);
}
