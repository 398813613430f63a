//! Where the camera is, and how it maps the world to the view.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use bevy::prelude::*;

pub(in crate::viewer) const EYE_HEIGHT: f32 = 1.65;
/// The field of view from top to bottom, in radians. A long lens shows all levels at a like angle.
pub(super) const OVERHEAD_FOV: f32 = 0.45;
pub(super) const INSIDE_FOV: f32 = 1.1;
pub(super) const OVERVIEW_PITCH: f32 = -0.95;
/// The range of the distance to what is looked at from above, in metres.
pub(super) const NEAREST: f32 = 8.0;
const FURTHEST: f32 = 100_000.0;
/// Radians for a drag over half the height of the view.
const TURN_RATE: f32 = 1.3;
const STEEPEST: f32 = FRAC_PI_2 - 0.01;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::viewer) struct Pose {
    pub eye: Vec3,
    pub yaw: f32,
    pub pitch: f32,
    /// How far ahead the point is that it looks at.
    pub distance: f32,
    pub fov: f32,
    /// Orthographic, with the scale that the lens has at `distance`.
    pub is_flat: bool,
}

impl Default for Pose {
    fn default() -> Self {
        Self {
            eye: Vec3::Y,
            yaw: 0.0,
            pitch: OVERVIEW_PITCH,
            distance: NEAREST,
            fov: OVERHEAD_FOV,
            is_flat: false,
        }
    }
}

/// The shorter way round from one angle to another.
pub(super) fn turn_between(from: f32, to: f32) -> f32 {
    (to - from + PI).rem_euclid(TAU) - PI
}

pub(super) fn yaw_of(facing: Vec2) -> f32 {
    (-facing.x).atan2(-facing.y)
}

impl Pose {
    /// It stands at `foot` and looks level, along `facing`.
    pub(super) fn standing(foot: Vec3, facing: Vec2) -> Self {
        Self {
            eye: foot + Vec3::Y * EYE_HEIGHT,
            yaw: yaw_of(facing),
            pitch: 0.0,
            distance: 4.0,
            fov: INSIDE_FOV,
            is_flat: false,
        }
    }

    pub fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0)
    }

    pub fn forward(&self) -> Vec3 {
        self.rotation() * Vec3::NEG_Z
    }

    /// The point that it looks at.
    pub fn pivot(&self) -> Vec3 {
        self.eye + self.forward() * self.distance
    }

    pub(super) fn looking_at(self, pivot: Vec3) -> Self {
        Self { eye: pivot - self.forward() * self.distance, ..self }
    }

    /// Half the height of the view, a metre ahead.
    pub fn slope(&self) -> f32 {
        (self.fov / 2.0).tan()
    }

    /// Through a place in the view.
    pub fn ray(&self, at: Vec2) -> Ray3d {
        let aside = self.rotation() * (at * self.slope()).extend(0.0);
        let (origin, way) = match self.is_flat {
            true => (self.eye + aside * self.distance, self.forward()),
            false => (self.eye, self.forward() + aside),
        };
        Ray3d::new(origin, Dir3::new(way).unwrap_or(Dir3::NEG_Y))
    }

    /// Where a point is in the view, unless it is behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let own = self.rotation().inverse() * (point - self.eye);
        let depth = if self.is_flat { self.distance } else { -own.z };
        (depth > 0.05).then(|| own.xy() / (depth * self.slope()))
    }

    /// Part of the way to `goal`. It looks straight down before it becomes flat.
    pub(super) fn towards(self, goal: Self, share: f32) -> Self {
        let between = Self {
            yaw: self.yaw + turn_between(self.yaw, goal.yaw) * share,
            pitch: self.pitch.lerp(goal.pitch, share),
            distance: self.distance.lerp(goal.distance, share),
            fov: self.fov.lerp(goal.fov, share),
            is_flat: self.is_flat && goal.is_flat,
            ..self
        };
        between.looking_at(self.pivot().lerp(goal.pivot(), share))
    }

    pub(super) fn turn(&mut self, drag: Vec2) {
        self.yaw -= drag.x * TURN_RATE;
        self.pitch = (self.pitch + drag.y * TURN_RATE).clamp(-STEEPEST, STEEPEST);
    }

    /// Turns about `anchor`, which keeps its place in the view.
    pub(super) fn orbit(&mut self, anchor: Vec3, drag: Vec2) {
        let (arm, before) = (self.rotation().inverse() * (self.eye - anchor), self.pitch);
        self.turn(drag);
        self.pitch = self.pitch.min(-0.2);
        if (self.rotation() * arm).y < 2.5 && self.pitch > before {
            self.pitch = before;
        }
        self.eye = anchor + self.rotation() * arm;
        self.distance = ((anchor.y - self.eye.y) / self.forward().y).clamp(NEAREST, FURTHEST);
    }

    /// Moves towards `anchor`, which keeps its place in the view.
    pub(super) fn zoom(&mut self, anchor: Vec3, notches: f32) {
        let distance = (self.distance * 0.8_f32.powf(notches)).clamp(NEAREST, FURTHEST);
        (self.eye, self.distance) = (anchor.lerp(self.eye, distance / self.distance), distance);
    }

    /// Drags the ground along.
    pub(super) fn pan(&mut self, drag: Vec2) {
        let slide = Vec3::new(drag.x, 0.0, -drag.y / self.pitch.sin().abs().max(0.3));
        self.eye -= Quat::from_rotation_y(self.yaw) * slide * self.distance * self.slope();
    }
}
