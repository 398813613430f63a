//! The two ways of being in the dungeon that move the camera by themselves: walking, and the tour.

use bevy::prelude::*;
use glam::DVec3;

use super::Step;
use super::camera::{EYE_HEIGHT, Mode, Rig, steer};
use super::input::Intent;
use super::redraw::Redraw;
use super::shown::Shown;
use crate::dungeon::game::{Controls, Game, walkthrough};
use crate::stages::walk::Spot;

/// In metres a second.
const TOUR_SPEED: f32 = 4.5;
/// How far ahead on its route the tour looks, in metres.
const LOOK_AHEAD: f32 = 3.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Roaming>()
        .add_systems(Update, (walk, tour).after(steer).in_set(Step::Move).run_if(resource_exists::<Shown>));
}

#[derive(Resource, Default)]
pub(super) struct Roaming {
    pub game: Option<Game>,
    /// Where the tour is now, and the corners that are still to come, the next last.
    tour: Vec<Vec3>,
}

fn walk(
    mut roaming: ResMut<Roaming>,
    (shown, intent, time): (Res<Shown>, Res<Intent>, Res<Time>),
    mut rig: Single<&mut Rig>,
    mut redraw: ResMut<Redraw>,
) {
    // A new dungeon is a new game, from the same spot if that is still floor.
    if rig.mode != Mode::Walk || shown.is_changed() || intent.jump.is_some() {
        roaming.game = None;
    }
    if rig.mode != Mode::Walk {
        return;
    }
    let dungeon = &shown.dungeon;
    let game = roaming.game.get_or_insert_with(|| {
        let spot =
            Spot::under(&dungeon.plan, rig.eye.as_dvec3() - DVec3::Y).unwrap_or(dungeon.contents.start);
        rig.eye.y = spot.position(&dungeon.plan).y as f32 + EYE_HEIGHT;
        Game::new(dungeon, spot)
    });
    let (way, seconds) =
        ((Quat::from_rotation_y(rig.yaw) * intent.travel).xz().as_dvec2(), time.delta_secs());
    game.advance(dungeon, Controls { way, runs: intent.fast, tries: intent.tries }, seconds.into());
    let eye = game.body.feet().as_vec3() + Vec3::Y * EYE_HEIGHT;
    // The eye glides over steps.
    let glide = if game.body.is_falling() { 1.0 } else { (seconds * 14.0).min(1.0) };
    rig.eye = eye.with_y(rig.eye.y.lerp(eye.y, glide));
    if game.body.is_falling() || (rig.eye.y - eye.y).abs() > 0.002 {
        redraw.request();
    }
}

/// The point `distance` along a route whose first corner is its last item, and how many corners lie beyond it.
fn along(route: &[Vec3], mut distance: f32) -> (Vec3, usize) {
    for (index, pair) in route.windows(2).enumerate().rev() {
        let length = pair[0].distance(pair[1]);
        if distance < length {
            return (pair[1].lerp(pair[0], distance / length), index + 1);
        }
        distance -= length;
    }
    (route.first().copied().unwrap_or_default(), 0)
}

fn tour(
    mut roaming: ResMut<Roaming>,
    (shown, intent, time): (Res<Shown>, Res<Intent>, Res<Time>),
    mut rig: Single<&mut Rig>,
    mut redraw: ResMut<Redraw>,
) {
    if rig.mode != Mode::Tour {
        return;
    }
    if shown.is_changed() || intent.jump.is_some() {
        roaming.tour = walkthrough(&shown.dungeon)
            .iter()
            .rev()
            .map(|corner| corner.as_vec3() + Vec3::Y * EYE_HEIGHT)
            .collect();
    }
    let pace = time.delta_secs() * if intent.fast { 4.0 } else { 1.0 };
    let (eye, left) = along(&roaming.tour, TOUR_SPEED * pace);
    roaming.tour.truncate(left);
    roaming.tour.push(eye);
    rig.eye = eye;
    if let Some(ahead) = (along(&roaming.tour, LOOK_AHEAD).0 - eye).try_normalize() {
        let (turn, ease) = (Vec2::new(ahead.z, ahead.x).angle_to(rig.forward().zx()), (pace * 5.0).min(1.0));
        rig.yaw -= turn * ease;
        rig.pitch = rig.pitch.lerp(ahead.y.asin() * 0.7, ease);
    }
    if left == 0 {
        rig.mode = Mode::Fly;
    }
    redraw.request();
}
