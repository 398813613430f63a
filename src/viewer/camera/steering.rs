//! Clicks, drags, the wheel and the keys that move.

use bevy::prelude::*;

use super::jumps::Pilot;
use super::pose::{INSIDE_FOV, OVERHEAD_FOV};
use crate::stages::walk::Spot;
use crate::viewer::air::air_at;
use crate::viewer::intent::{Intent, Mode};
use crate::viewer::levels::on_plane;

/// How many times as fast Shift makes it.
pub(super) const FAST: f32 = 4.0;
/// What a key that is held drags in a second, in halves of the view's height.
const KEY_RATE: f32 = 1.6;
/// From inside, a click is followed in steps of this many metres, and for this many.
const PROBE: (f32, usize) = (0.1, 1000);

impl Pilot<'_> {
    /// The floor that is seen at a place in the view. From inside, a wall stands for the floor before it.
    fn spot_at(&self, at: Vec2) -> Option<Spot> {
        let (dungeon, ray) = (&self.shown.dungeon, self.rig.now.ray(at));
        if self.rig.within.is_none() {
            return self.stack.floor_hit(&dungeon.plan, ray);
        }
        let steps = (0..PROBE.1).map(|step| ray.get_point(step as f32 * PROBE.0));
        steps
            .map_while(|point| Some(Spot { sector: air_at(dungeon, point)?, at: point.xz().as_dvec2() }))
            .last()
    }

    pub fn click(&mut self, at: Vec2) {
        let (dungeon, spot) = (&self.shown.dungeon, self.spot_at(at));
        let Some(ends) = &mut self.selection.ends else {
            return self.selection.select(dungeon, spot.map(|spot| dungeon.plan.sectors[spot.sector].space));
        };
        if let Some(spot) = spot.filter(|spot| dungeon.plan.sectors[spot.sector].ground.is_walkable()) {
            ends.truncate(ends.len() % 2);
            ends.push(spot.position(&dungeon.plan).as_vec3());
            self.selection.find_route(dungeon);
        }
    }

    /// The floor at a place in the view, where it is drawn, or else the ground beside it.
    fn ground_at(&self, at: Vec2) -> Vec3 {
        let (plan, pose) = (&self.shown.dungeon.plan, self.rig.goal);
        let hit = self.stack.floor_hit(plan, pose.ray(at));
        let level =
            hit.map_or_else(|| self.stack.level_under(pose.pivot()), |spot| plan.level_of(spot.sector));
        let ground = on_plane(pose.ray(at), self.stack.elevation(level));
        ground
            .filter(|ground| hit.is_some() || ground.distance(pose.eye) < pose.distance * 3.0)
            .unwrap_or(pose.pivot())
    }

    pub fn steer(&mut self, intent: &Intent, seconds: f32) {
        let by_keys = Vec2::new(-intent.turn.x, intent.turn.y) * seconds * KEY_RATE;
        if intent.travel != Vec3::ZERO && matches!(self.rig.mode, Mode::Overview | Mode::Tour) {
            self.rig.mode = Mode::Fly;
        }
        let before = self.rig.goal;
        if let Some(grip) = intent.grip.or((by_keys != Vec2::ZERO).then_some(Vec2::ZERO)) {
            self.rig.anchor = self.ground_at(grip);
        }
        let (look, rig) = (intent.look + by_keys, &mut *self.rig);
        match rig.mode {
            Mode::Overview if look != Vec2::ZERO => rig.goal.orbit(rig.anchor, look),
            Mode::Overview => rig.goal.pan(intent.pan),
            Mode::Top => {
                let travel = Vec2::new(intent.travel.x, -intent.travel.z) * seconds * KEY_RATE;
                rig.goal.pan(intent.pan + intent.look - by_keys - travel);
            }
            Mode::Fly => {
                rig.goal.turn(look);
                self.fly(intent, seconds);
            }
            Mode::Walk | Mode::Tour => rig.goal.turn(look + intent.pan),
        }
        if self.rig.mode.is_overhead() && intent.wheel != 0.0 {
            let mut zoomed = self.rig.goal;
            zoomed.zoom(self.ground_at(intent.pointer), intent.wheel);
            self.rig.glide_to(zoomed);
        }
        self.rig.framed.take_if(|_| self.rig.goal != before);
    }

    fn fly(&mut self, intent: &Intent, seconds: f32) {
        let (altitude, rig) = (self.stack.altitude(self.rig.goal.eye), &mut *self.rig);
        rig.speed = (rig.speed * 1.2_f32.powf(intent.wheel)).clamp(0.5, 500.0);
        let (pose, way) =
            (&mut rig.goal, rig.now.rotation() * intent.travel.with_y(0.0) + Vec3::Y * intent.travel.y);
        // High up it flies faster, and the lens widens on the way down.
        let speed = rig.speed * (altitude / 12.0).max(1.0) * if intent.fast { FAST } else { 1.0 };
        pose.eye +=
            way.normalize_or_zero() * speed * seconds - pose.rotation() * intent.pan.extend(0.0) * speed;
        // From under the lowest floor there is nothing to see.
        pose.eye.y = pose.eye.y.max(self.stack.bottom() + 0.2);
        let lens = INSIDE_FOV.lerp(OVERHEAD_FOV, (altitude / 40.0).clamp(0.0, 1.0));
        pose.fov = pose.fov.lerp(lens, (way.length() * seconds * 3.0).min(1.0));
    }

    /// Notes which space the camera is in. Flying into one puts the levels together, and a room is selected.
    pub fn locate(&mut self) {
        let (dungeon, eye) = (&self.shown.dungeon, self.rig.goal.eye);
        let (plan, level) = (&*dungeon.plan, self.stack.level_under(eye));
        let sector = air_at(dungeon, eye - self.stack.shift(level)).filter(|&sector| {
            !self.rig.mode.is_overhead() && (self.stack.is_entered || plan.level_of(sector) == level)
        });
        let space = sector.map(|sector| plan.sectors[sector].space);
        let within = space.map(|space| (plan.spaces[space].uid, plan.spaces[space].level));
        if within.is_some() && !self.stack.is_entered {
            self.rig.restack(self.stack, level, |stack| stack.is_entered = true);
        }
        let is_new_room =
            within != self.rig.within && space.is_some_and(|space| plan.spaces[space].is_room());
        if is_new_room && !self.selection.is_closed {
            self.selection.select(dungeon, space);
        }
        self.rig.within = within;
    }
}
