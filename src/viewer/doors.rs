//! Doors swing open, away from the camera if they can, as it comes near, or as the walker opens them.

use std::collections::BTreeSet;

use bevy::prelude::*;

use super::Step;
use super::camera::Rig;
use super::camera::Walker;
use super::redraw::Redraw;
use super::shown::Shown;
use crate::plugin::DoorLeaf;
use crate::stages::sketch::DoorKind;

/// In metres.
const OPENS_WITHIN: f32 = 4.5;
/// Whole swings a second.
const SWING_RATE: f32 = 2.0;

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<DoorLeaf, Openness>()
        .init_resource::<OpenDoors>()
        .add_systems(Update, swing.in_set(Step::Present).run_if(resource_exists::<Shown>));
}

/// The doorways that light passes, because their leaves have swung.
#[derive(Resource, Clone, Default, PartialEq)]
pub(super) struct OpenDoors(pub BTreeSet<usize>);

/// From -1 to 1, with 0 shut and the sign telling which way it has swung.
#[derive(Component, Default)]
struct Openness(f32);

fn swing(
    shown: Res<Shown>,
    rig: Single<&Rig>,
    (time, walker): (Res<Time>, Res<Walker>),
    (mut redraw, mut open): (ResMut<Redraw>, ResMut<OpenDoors>),
    mut leaves: Query<(&DoorLeaf, &mut Openness, &mut Transform)>,
) {
    open.0.clear();
    for (leaf, mut openness, mut transform) in &mut leaves {
        let [from, to] = shown.dungeon.plan.doorways[leaf.doorway].span.map(|end| end.as_vec2());
        let offset = rig.now.eye.xz() - from.midpoint(to);
        let recesses = shown.dungeon.contents.recesses.iter().filter(|recess| recess.doorway == leaf.doorway);
        let screens = recesses
            .filter_map(|recess| recess.screen(&shown.dungeon.plan))
            .map(|[a, b]| a.midpoint(b).as_vec2());
        // A secret door opens later, so that one sees it shut.
        let within = if leaf.kind() == DoorKind::Secret { OPENS_WITHIN / 2.5 } else { OPENS_WITHIN };
        let is_near = screens.map(|at| at.distance(rig.now.eye.xz())).fold(offset.length(), f32::min)
            < within
            && (0.0..3.5).contains(&(rig.now.eye.y - leaf.opened(0.0).translation.y));
        let way = if openness.0 == 0.0 { (to - from).perp_dot(offset) } else { openness.0 };
        let is_open = walker.game.as_ref().map_or(is_near, |game| game.is_open[leaf.doorway]);
        let goal = if is_open { way.signum() } else { 0.0 };
        open.0.extend((openness.0.abs() > 0.2).then_some(leaf.doorway));
        if openness.0 != goal {
            let step = SWING_RATE * time.delta_secs().max(0.001);
            openness.0 = goal.clamp(openness.0 - step, openness.0 + step);
            *transform = leaf.opened(openness.0 * 0.95);
            redraw.request();
        }
    }
}
