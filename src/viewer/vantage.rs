//! Whether the dungeon is seen from inside, or cut open from above or from the rock.

use bevy::prelude::*;

use super::Step;
use super::air::air_at;
use super::camera::Rig;
use super::intent::{Layering, Mode};
use super::levels::Stack;
use super::redraw::Redraw;
use super::shown::Shown;

/// How long the daylight takes to come or go, in seconds.
const DAWN: f32 = 0.3;

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Vantage { is_cut: true, daylight: 1.0 })
        .add_systems(Update, find_vantage.in_set(Step::Look).run_if(resource_exists::<Shown>));
}

#[derive(Resource)]
pub(super) struct Vantage {
    pub is_cut: bool,
    /// From 0 inside to 1 outside.
    pub daylight: f32,
}

pub(super) fn find_vantage(
    (shown, time): (Res<Shown>, Res<Time>),
    mut stack: ResMut<Stack>,
    rig: Single<&Rig>,
    mut vantage: ResMut<Vantage>,
    mut redraw: ResMut<Redraw>,
) {
    let is_carried = matches!(rig.mode, Mode::Walk | Mode::Tour) && !rig.is_gliding();
    vantage.is_cut = !(stack.is_entered && (is_carried || air_at(&shown.dungeon, rig.now.eye).is_some()));
    // From the rock, a level overhead would show the undersides of its props.
    stack.top = if vantage.is_cut && !rig.mode.is_overhead() && stack.layering() == Layering::Together {
        stack.level_under(rig.goal.eye - Vec3::Y * 0.05)
    } else {
        0
    };
    let (goal, step) = (f32::from(vantage.is_cut), time.delta_secs().max(0.001) / DAWN);
    if vantage.daylight != goal {
        vantage.daylight = goal.clamp(vantage.daylight - step, vantage.daylight + step);
        redraw.request();
    }
}
