//! The camera. It acts on an [`Intent`] and needs no window, so its tests have none.

mod pose;
mod framing;
mod rig;
mod jumps;
mod landing;
mod steering;
mod walking;
mod tour;
#[cfg(test)]
mod tests;

use bevy::camera::ScalingMode;
use bevy::prelude::*;

use self::jumps::Pilot;
pub(super) use self::pose::Pose;
pub(super) use self::rig::Rig;
pub(super) use self::tour::Tour;
pub(super) use self::walking::Walker;
use super::Step;
use super::intent::{Intent, Jump, Mode, ViewArea};
use super::levels::Stack;
use super::redraw::Redraw;
use super::selection::Selection;
use super::shown::{Draft, Shown};

/// In metres.
const NEAR: f32 = 0.08;
const FAR: f32 = 300_000.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Selection>().init_resource::<Walker>().init_resource::<Tour>().add_systems(
        Update,
        (landing::land, steer, walking::walk, tour::follow, settle, place)
            .chain()
            .in_set(Step::Move)
            .run_if(resource_exists::<Shown>),
    );
}

fn must_wait(intent: &Intent, shown: &Shown, draft: &Draft) -> bool {
    intent.jump == Some(Jump::NextOverview) && shown.dungeon.recipe != draft.0
}

fn steer(
    (intent, area): (Res<Intent>, Res<ViewArea>),
    (shown, draft, time): (Res<Shown>, Res<Draft>, Res<Time>),
    (mut stack, mut selection): (ResMut<Stack>, ResMut<Selection>),
    mut rig: Single<&mut Rig>,
) {
    let mut pilot =
        Pilot { rig: &mut rig, stack: &mut stack, selection: &mut selection, shown: &shown, area: &area };
    intent.click.into_iter().for_each(|at| pilot.click(at));
    intent.jump.into_iter().filter(|_| !must_wait(&intent, &shown, &draft)).for_each(|jump| pilot.jump(jump));
    pilot.steer(&intent, time.delta_secs().min(0.1));
}

/// Ends the frame's moves. The intent has been acted on.
fn settle(
    (mut intent, area, mut redraw): (ResMut<Intent>, Res<ViewArea>, ResMut<Redraw>),
    (shown, draft, time): (Res<Shown>, Res<Draft>, Res<Time>),
    (mut stack, mut selection): (ResMut<Stack>, ResMut<Selection>),
    mut rig: Single<&mut Rig>,
    mut frames: Local<u8>,
) {
    if let Some((framed, left)) = rig.framed {
        let goal = rig.goal.framing(&framed.corners(&shown.dungeon.plan, &shown.landmarks, &stack), &area);
        rig.glide_to(goal);
        rig.framed = left.checked_sub(1).map(|left| (framed, left));
    }
    // At first there is nowhere to glide from.
    *frames = frames.saturating_add(1);
    if *frames <= 2 {
        rig.arrive();
    }
    if rig.is_gliding() || rig.framed.is_some() {
        redraw.request();
    }
    let mut pilot =
        Pilot { rig: &mut rig, stack: &mut stack, selection: &mut selection, shown: &shown, area: &area };
    pilot.locate();
    if pilot.rig.now != pilot.rig.goal || shown.is_changed() || pilot.rig.is_lost {
        let is_free = pilot.rig.within.is_none() && !matches!(pilot.rig.mode, Mode::Walk | Mode::Tour);
        pilot.rig.is_lost = is_free && !pilot.sees_floor();
    }
    rig.advance(time.delta_secs());
    rig.was_put = false;
    *intent = Intent { jump: intent.jump.filter(|_| must_wait(&intent, &shown, &draft)), ..default() };
}

fn place(camera: Single<(&Rig, &mut Transform, &mut Projection)>, area: Res<ViewArea>) {
    let (Rig { now, .. }, mut transform, mut projection) = camera.into_inner();
    *transform = Transform::from_translation(now.eye).with_rotation(now.rotation());
    *projection = match now.is_flat {
        true => Projection::Orthographic(OrthographicProjection {
            scaling_mode: ScalingMode::FixedVertical { viewport_height: 2.0 * now.distance * now.slope() },
            far: now.distance + 500.0,
            ..OrthographicProjection::default_3d()
        }),
        false => Projection::Perspective(PerspectiveProjection {
            fov: now.fov,
            aspect_ratio: area.aspect,
            near: NEAR,
            far: FAR,
            ..default()
        }),
    };
}
