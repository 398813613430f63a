//! The camera, which orbits the dungeon or flies through it.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use glam::DVec2;

use super::input::{Intent, Jump};
use super::levels::{Layering, Stack};
use super::shown::{Draft, Shown};
use super::{Launch, Step};
use crate::base::geom;
use crate::dungeon::Dungeon;
use crate::stages::plan::Plan;

use crate::stages::sketch::Ground;
use crate::stages::walk::Spot;

pub(super) const EYE_HEIGHT: f32 = 1.65;
/// The field of view from top to bottom, in radians. A long lens keeps the overview like a map.
const OVERVIEW_FOV: f32 = 0.6;
const FLYING_FOV: f32 = 1.1;
const OVERVIEW_PITCH: f32 = -0.95;
/// Lower, to see in between levels that are pulled apart.
const APART_PITCH: f32 = -0.55;
/// Radians for a drag over the height of the view.
const TURN_RATE: f32 = 2.6;
const FAST: f32 = 4.0;

pub(super) fn plugin(app: &mut App) {
    let at_start = app.world().resource::<Launch>().at_start;
    app.insert_resource(Intent {
        jump: Some(if at_start { Jump::Start } else { Jump::Overview }),
        ..default()
    })
    .add_systems(Startup, |mut commands: Commands| _ = commands.spawn((Camera3d::default(), Rig::default())))
    .add_systems(
        Update,
        (steer.in_set(Step::Move), place.after(Step::Move).before(Step::Look))
            .run_if(resource_exists::<Shown>),
    );
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Mode {
    Orbit,
    Fly,
    Walk,
    Tour,
}

#[derive(Component, Clone, Debug, PartialEq)]
pub(super) struct Rig {
    pub mode: Mode,
    pub eye: Vec3,
    pub yaw: f32,
    pub pitch: f32,
    /// How far ahead the point is that it orbits.
    pub distance: f32,
    /// Of flight, in metres a second.
    pub speed: f32,
    fov: f32,
}

impl Default for Rig {
    fn default() -> Self {
        Self {
            mode: Mode::Orbit,
            eye: Vec3::Y,
            yaw: 0.0,
            pitch: OVERVIEW_PITCH,
            distance: 1.0,
            speed: 6.0,
            fov: OVERVIEW_FOV,
        }
    }
}

impl Rig {
    pub fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0)
    }

    pub fn forward(&self) -> Vec3 {
        self.rotation() * Vec3::NEG_Z
    }

    /// The point that it orbits.
    pub fn pivot(&self) -> Vec3 {
        self.eye + self.forward() * self.distance
    }

    fn turn(&mut self, drag: Vec2) {
        self.yaw -= drag.x * TURN_RATE;
        self.pitch = (self.pitch - drag.y * TURN_RATE).clamp(-FRAC_PI_2 + 0.01, FRAC_PI_2 - 0.01);
    }

    /// Fills the view, whose width over height is `aspect`, with `points`.
    fn frame(&mut self, points: &[Vec3], aspect: f32, pitch: f32) {
        *self = Self { pitch, speed: self.speed, ..default() };
        let (rotation, slopes) =
            (self.rotation(), Vec2::new(aspect, 1.0) * (OVERVIEW_FOV / 2.0).tan() * 0.88);
        // In the camera's axes, each side of the view is a plane that is pushed up against the points.
        let (mut high, mut low) = (Vec2::MIN, Vec2::MAX);
        for point in points.iter().map(|&point| rotation.inverse() * point) {
            (high, low) = (high.max(point.xy() + slopes * point.z), low.min(point.xy() - slopes * point.z));
        }
        self.eye = rotation * ((high + low) / 2.0).extend(((high - low) / slopes / 2.0).max_element());
        let middle_height = points.iter().map(|point| point.y).sum::<f32>() / points.len() as f32;
        self.distance = ((middle_height - self.eye.y) / self.forward().y).max(1.0);
    }

    /// Stands at `foot` and looks level, along `facing`.
    pub fn stand(&mut self, foot: Vec3, facing: Vec2) {
        let (eye, yaw) = (foot + Vec3::Y * EYE_HEIGHT, (-facing.x).atan2(-facing.y));
        *self =
            Self { mode: Mode::Fly, eye, yaw, pitch: 0.0, distance: 4.0, speed: self.speed, fov: FLYING_FOV };
    }

    fn orbit(&mut self, intent: &Intent) {
        let metres_to_a_view = 2.0 * self.distance * (self.fov / 2.0).tan();
        let (right, back) = (self.rotation() * Vec3::X, Quat::from_rotation_y(self.yaw) * Vec3::Z);
        let slide = right * intent.pan.x + back * intent.pan.y / self.pitch.sin().abs().max(0.3);
        let pivot = self.pivot() - slide * metres_to_a_view;
        self.turn(intent.orbit);
        self.pitch = self.pitch.min(-0.05);
        self.distance = (self.distance * 0.87_f32.powf(intent.wheel)).clamp(2.0, 100_000.0);
        self.eye = pivot - self.forward() * self.distance;
    }

    /// `altitude` is the height over the dungeon, from which one flies faster.
    fn fly(&mut self, intent: &Intent, altitude: f32, seconds: f32) {
        self.speed = (self.speed * 1.2_f32.powf(intent.wheel)).clamp(0.5, 500.0);
        let way = self.rotation() * intent.travel.with_y(0.0) + Vec3::Y * intent.travel.y;
        let speed = self.speed * (altitude / 12.0).max(1.0) * if intent.fast { FAST } else { 1.0 };
        self.eye += way.normalize_or_zero() * speed * seconds;
        // The lens widens on the way down.
        let lens = FLYING_FOV.lerp(OVERVIEW_FOV, (altitude / 40.0).clamp(0.0, 1.0));
        self.fov = self.fov.lerp(lens, (way.length() * seconds * 3.0).min(1.0));
    }
}

/// The corners of the floors that are shown, where they are drawn.
fn floor_corners(plan: &Plan, stack: &Stack) -> Vec<Vec3> {
    let of_level = |(level, height): (usize, f32)| {
        let sectors = plan.sectors_on(&plan.levels[level]);
        sectors
            .flat_map(|sector| plan.outline(sector))
            .map(move |corner| corner.metres().as_vec2().extend(height).xzy())
    };
    stack.floors().flat_map(of_level).collect()
}

/// The place itself if it is floor, and else the middle of the nearest floor of its level.
fn nearest_floor(plan: &Plan, level: usize, at: DVec2) -> Option<Spot> {
    let sectors = plan.sectors_on(plan.levels.get(level)?);
    let spots = sectors.filter(|&sector| plan.sectors[sector].ground == Ground::Floor).map(|sector| {
        let outline = plan.outline(sector);
        Spot { sector, at: if geom::depth_in(outline, at) > 0.4 { at } else { geom::centroid(outline) } }
    });
    spots.min_by(|a, b| a.at.distance(at).total_cmp(&b.at.distance(at)))
}

fn jump(rig: &mut Rig, jump: Jump, dungeon: &Dungeon, stack: &mut Stack, view: Vec2) {
    let (plan, contents) = (&*dungeon.plan, &*dungeon.contents);
    let is_on_floor = Spot::under(plan, rig.eye.as_dvec3())
        .is_some_and(|spot| stack.is_together() && rig.eye.y - (spot.position(plan).y as f32) < 3.0);
    match jump {
        Jump::Overview | Jump::NextOverview => {
            stack.is_entered = false;
            let pitch = if stack.layering() == Layering::Apart { APART_PITCH } else { OVERVIEW_PITCH };
            return rig.frame(&floor_corners(plan, stack), view.x / view.y, pitch);
        }
        Jump::To { level, at } if rig.mode == Mode::Orbit => {
            let height = stack.floors().find(|floor| floor.0 == level).map_or(0.0, |floor| floor.1);
            rig.distance = rig.distance.min(60.0);
            rig.eye = at.as_vec2().extend(height).xzy() - rig.forward() * rig.distance;
            return;
        }
        Jump::To { level, at } => {
            let (Some(spot), was_walking) = (nearest_floor(plan, level, at), rig.mode == Mode::Walk) else {
                return;
            };
            rig.stand(spot.position(plan).as_vec3(), rig.forward().xz());
            rig.mode = if was_walking { Mode::Walk } else { Mode::Fly };
        }
        Jump::Walk if rig.mode == Mode::Walk => rig.mode = Mode::Fly,
        Jump::Walk if is_on_floor => (rig.mode, rig.fov) = (Mode::Walk, FLYING_FOV),
        Jump::Start | Jump::Walk | Jump::Tour => {
            rig.stand(contents.start.position(plan).as_vec3(), contents.facing.as_vec2());
            rig.mode = match jump {
                Jump::Walk => Mode::Walk,
                Jump::Tour => Mode::Tour,
                _ => Mode::Fly,
            };
        }
    }
    stack.is_entered = true;
}

pub(super) fn steer(
    intent: Res<Intent>,
    (shown, draft, time): (Res<Shown>, Res<Draft>, Res<Time>),
    mut stack: ResMut<Stack>,
    camera: Single<(&mut Rig, &Camera)>,
) {
    let ((mut rig, camera), seconds) = (camera.into_inner(), time.delta_secs().min(0.1));
    if let Some(wanted) = intent.jump.filter(|_| !must_wait(&intent, &shown, &draft)) {
        jump(
            &mut rig,
            wanted,
            &shown.dungeon,
            &mut stack,
            camera.logical_viewport_size().unwrap_or(Vec2::ONE).max(Vec2::ONE),
        );
    }
    let altitude = stack.altitude(rig.eye);
    let drags_the_map = intent.orbit != Vec2::ZERO || intent.pan != Vec2::ZERO;
    if rig.mode != Mode::Walk && (intent.travel != Vec3::ZERO || intent.look != Vec2::ZERO) {
        rig.mode = Mode::Fly;
    } else if rig.mode == Mode::Fly && drags_the_map && altitude > 10.0 && rig.pitch < -0.2 {
        (rig.mode, rig.distance) = (Mode::Orbit, altitude / -rig.forward().y);
    }
    match rig.mode {
        Mode::Orbit if drags_the_map || intent.wheel != 0.0 => rig.orbit(&intent),
        Mode::Orbit | Mode::Tour => {}
        Mode::Fly | Mode::Walk => {
            rig.turn(intent.look + intent.orbit + intent.pan - intent.turn * seconds * 0.8)
        }
    }
    if rig.mode == Mode::Fly {
        rig.fly(&intent, altitude, seconds);
    }
}

fn must_wait(intent: &Intent, shown: &Shown, draft: &Draft) -> bool {
    matches!(intent.jump, Some(Jump::NextOverview)) && shown.dungeon.recipe != draft.0
}

/// Puts the camera where the rig now is. The intent has been acted on.
fn place(
    camera: Single<(&Rig, &mut Transform, &mut Projection)>,

    mut intent: ResMut<Intent>,
    (shown, draft): (Res<Shown>, Res<Draft>),
) {
    let (rig, mut transform, mut projection) = camera.into_inner();
    *transform = Transform::from_translation(rig.eye).with_rotation(rig.rotation());
    if let Projection::Perspective(lens) = &mut *projection {
        (lens.fov, lens.near, lens.far) = (rig.fov, 0.08, 300_000.0);
    }

    *intent = Intent { jump: intent.jump.filter(|_| must_wait(&intent, &shown, &draft)), ..default() };
}
