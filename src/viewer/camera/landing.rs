//! Sees to it that no rebuild, and no change of the window, strands the camera.

use std::sync::Arc;

use bevy::prelude::*;

use super::framing::{Framed, drawn_corners};
use super::jumps::Pilot;
use super::pose::Pose;
use super::rig::Rig;
use crate::stages::furnish::Furnished;
use crate::stages::plan::Space;
use crate::viewer::air::air_at;
use crate::viewer::intent::{Mode, ViewArea};
use crate::viewer::landmarks::Landmarks;
use crate::viewer::levels::Stack;
use crate::viewer::selection::Selection;
use crate::viewer::shown::Shown;

/// A dungeon that has shrunk to this many times less than would fill the view is framed again.
const SHRUNK: f32 = 1.5;

/// How things were in the frame before.
pub(super) struct LastSeen {
    landmarks: Arc<Landmarks>,
    area: ViewArea,
    is_glimpse: bool,
    /// Where the camera was before a glimpse of an older dungeon made it move.
    left: Option<(Mode, Pose)>,
}

pub(super) fn land(
    (shown, area): (Res<Shown>, Res<ViewArea>),
    (mut stack, mut selection): (ResMut<Stack>, ResMut<Selection>),
    mut rig: Single<&mut Rig>,
    mut last: Local<Option<LastSeen>>,
) {
    let now = LastSeen {
        landmarks: Arc::clone(&shown.landmarks),
        area: area.clone(),
        is_glimpse: shown.is_glimpse,
        left: None,
    };
    let Some(mut before) = last.replace(now) else { return stack.measure(&shown.dungeon.plan, area.aspect) };
    if shown.is_changed() || before.area.aspect != area.aspect {
        let (mode, goal, framed) = (rig.mode, rig.goal, rig.framed);
        let mut pilot =
            Pilot { rig: &mut rig, stack: &mut stack, selection: &mut selection, shown: &shown, area: &area };
        pilot.land(&mut before, shown.is_changed());
        if shown.is_glimpse && (rig.goal != goal || rig.framed != framed) && mode == rig.mode {
            before.left.get_or_insert((mode, goal));
        }
    }
    last.iter_mut().for_each(|last| last.left = before.left);
}

impl Pilot<'_> {
    fn land(&mut self, before: &mut LastSeen, is_rebuilt: bool) {
        let (dungeon, landmarks) = (&self.shown.dungeon, &*self.shown.landmarks);
        let (old_corners, old_pose) = (drawn_corners(&before.landmarks, self.stack), self.rig.goal);
        let was_whole = old_pose.shows_all(&old_corners, &before.area);
        let level =
            self.stack.level_under(if self.rig.mode.is_overhead() { old_pose.pivot() } else { old_pose.eye });
        let is_comparing = self.shown.is_glimpse || before.is_glimpse;
        let old_rolls = &before.landmarks.rolls;
        let is_same = |level: usize| old_rolls.get(level) == landmarks.rolls.get(level);
        let measure = |stack: &mut Stack| stack.measure(&dungeon.plan, self.area.aspect);
        self.rig.restack(self.stack, if was_whole { 0 } else { level }, measure);
        if is_rebuilt {
            self.stack.top = 0;
            self.rig.framed.take_if(|framed| framed.0 != Framed::Everything);
            self.selection.carry_over(dungeon, is_same);
        }
        if let Some((_, pose)) =
            before.left.take_if(|_| !self.shown.is_glimpse).filter(|left| left.0 == self.rig.mode)
        {
            self.rig.framed = None;
            self.rig.glide_to(pose);
        }
        let pose = self.rig.goal;
        match self.rig.mode {
            Mode::Fly | Mode::Walk if self.rig.within.is_some() || self.rig.mode == Mode::Walk => {
                if is_rebuilt {
                    self.stay_inside(is_comparing, is_same);
                }
            }
            Mode::Tour => {}
            Mode::Fly if !is_rebuilt || self.sees_floor() => {}
            Mode::Fly if self.stack.altitude(pose.eye) < 8.0 => self.stand_in(dungeon.plan.entrance),
            Mode::Overview | Mode::Top if was_whole && !is_comparing => {
                let corners = drawn_corners(landmarks, self.stack);
                // How many times too far away it is, and was.
                let excess = pose.distance / pose.framing(&corners, self.area).distance;
                let old_excess = old_pose.distance / old_pose.framing(&old_corners, &before.area).distance;
                let has_shrunk = excess > SHRUNK && (old_excess <= SHRUNK || excess > old_excess * SHRUNK);
                let is_covered =
                    !pose.is_clear(&corners, self.area) && old_pose.is_clear(&old_corners, &before.area);
                let is_resized = !is_rebuilt && old_excess < SHRUNK;
                if has_shrunk || is_covered || is_resized || !pose.shows_all(&corners, self.area) {
                    self.frame(Framed::Everything);
                }
            }
            Mode::Overview | Mode::Top
                if !is_rebuilt || self.sees_floor() && (is_comparing || is_same(level)) => {}
            _ => self.frame(Framed::Everything),
        }
    }

    /// In its room, or in the same air if its corridor has become another, or else at the entrance.
    fn stay_inside(&mut self, is_comparing: bool, is_same: impl Fn(usize) -> bool) {
        let plan = &*self.shown.dungeon.plan;
        let within = self.rig.within.filter(|&(_, level)| is_same(level));
        let own = within.and_then(|(uid, _)| plan.spaces.iter().position(|space| space.uid == uid));
        let here = air_at(&self.shown.dungeon, self.rig.goal.eye).map(|sector| &plan.sectors[sector]);
        let here = here
            .filter(|sector| self.rig.mode == Mode::Fly || sector.ground.is_walkable())
            .map(|sector| sector.space);
        if here.is_none() || !(is_comparing || here == own || own.is_none() && within.is_some()) {
            self.stand_in(own.unwrap_or(plan.entrance));
            // A glide would lead through the rock, and under a dragged slider would never end.
            self.rig.arrive();
        }
    }

    /// Whether floor lies at one of a few places well within the view, or the middle of any space does.
    pub fn sees_floor(&self) -> bool {
        let (plan, pose) = (&*self.shown.dungeon.plan, self.rig.goal);
        let inner = Rect::from_center_size(Vec2::ZERO, self.area.whole().size() * 0.8);
        let is_seen = |(space, furnished): (&Space, &Furnished)| {
            self.stack
                .offset(space.level)
                .is_some_and(|offset| pose.shows(furnished.centre.position(plan).as_vec3() + offset, inner))
        };
        let mut rays = (0..25)
            .map(|ray| pose.ray(Vec2::new((ray % 5 - 2) as f32, (ray / 5 - 2) as f32) * inner.max / 2.0));
        rays.any(|ray| self.stack.floor_hit(plan, ray).is_some())
            || plan.spaces.iter().zip(&self.shown.dungeon.contents.spaces).any(is_seen)
    }
}
