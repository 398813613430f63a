//! The tour, from the entrance by the keys to the exit.

use bevy::prelude::*;

use super::pose::{EYE_HEIGHT, turn_between, yaw_of};
use super::rig::Rig;
use super::steering::FAST;
use super::walking::clear_of_torches;
use crate::viewer::intent::{Intent, Mode};
use crate::viewer::redraw::Redraw;
use crate::viewer::shown::{Shown, length_of};

/// In metres a second.
const SPEED: f32 = 4.5;
/// How far ahead on its way it looks, in metres.
const LOOK_AHEAD: f32 = 3.0;
/// How long it leaves the head where the user has turned it, in seconds.
const GLANCE: f32 = 1.5;

#[derive(Resource, Default)]
pub(in crate::viewer) struct Tour {
    /// How far it has come, and how long it is, in metres.
    pub at: f32,
    pub length: f32,
    pub is_paused: bool,
    glance: f32,
}

fn along(way: &[Vec3], mut distance: f32) -> Option<Vec3> {
    for pair in way.windows(2) {
        let length = pair[0].distance(pair[1]);
        if distance < length {
            return Some(pair[0].lerp(pair[1], distance / length));
        }
        distance -= length;
    }
    way.last().copied()
}

pub(super) fn follow(
    mut tour: ResMut<Tour>,
    (shown, intent, time): (Res<Shown>, Res<Intent>, Res<Time>),
    mut rig: Single<&mut Rig>,
    mut redraw: ResMut<Redraw>,
) {
    if rig.mode != Mode::Tour {
        return;
    }
    if rig.was_put {
        *tour = Tour { length: length_of(shown.way()), ..default() };
    } else if shown.is_changed() {
        let length = length_of(shown.way());
        (tour.at, tour.length) = (length * tour.at / tour.length.max(0.01), length);
    }
    if intent.pauses {
        tour.at = if tour.at < tour.length { tour.at } else { 0.0 };
        tour.is_paused ^= true;
    }
    let is_moving = !tour.is_paused && !rig.is_gliding() && !intent.pauses;
    let pace = if is_moving { time.delta_secs() * if intent.fast { FAST } else { 1.0 } } else { 0.0 };
    tour.at = intent.seek.unwrap_or(tour.at + SPEED * pace).clamp(0.0, tour.length);
    tour.is_paused |= tour.at >= tour.length || intent.seek.is_some();
    tour.glance =
        if intent.look != Vec2::ZERO || intent.turn != Vec2::ZERO { GLANCE } else { tour.glance - pace };
    let start = shown.dungeon.contents.start.position(&shown.dungeon.plan).as_vec3();
    let [here, next] = [0.0, LOOK_AHEAD].map(|ahead| along(shown.way(), tour.at + ahead).unwrap_or(start));
    rig.goal.eye = clear_of_torches(&shown.dungeon, here + Vec3::Y * EYE_HEIGHT);
    let ease = match intent.seek.is_some() || shown.is_changed() {
        true => 1.0,
        false => (pace * 5.0).min(f32::from(tour.glance <= 0.0)),
    };
    if let Some(ahead) = (next - here).try_normalize() {
        rig.goal.yaw += turn_between(rig.goal.yaw, yaw_of(ahead.xz())) * ease;
        rig.goal.pitch = rig.goal.pitch.lerp(ahead.y.asin() * 0.7, ease);
    }
    if !tour.is_paused {
        redraw.request();
    }
}
