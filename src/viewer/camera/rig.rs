//! The state of the camera. Whatever moves it sets its goal, which it glides to or is at.

use bevy::prelude::*;

use super::framing::Framed;
use super::pose::Pose;
use crate::stages::sketch::Uid;
use crate::viewer::intent::Mode;
use crate::viewer::levels::Stack;

/// How long a move takes, in seconds.
const GLIDE: f32 = 0.5;
/// A card or a legend that opens with a framing takes this many frames to find its size.
const FRAMES_TO_FIT: u8 = 4;

#[derive(Component, Clone, Debug, PartialEq)]
pub(in crate::viewer) struct Rig {
    pub mode: Mode,
    pub now: Pose,
    pub goal: Pose,
    /// Of flight, in metres a second.
    pub speed: f32,
    /// Whether nothing of the dungeon is in view.
    pub is_lost: bool,
    /// The seconds that are left of a glide.
    left: f32,
    /// The time since the frame before, which an idle window spent asleep, is no part of a new glide.
    was_gliding: bool,
    /// What is being framed, and for how many more frames.
    pub(super) framed: Option<(Framed, u8)>,
    /// What a drag turns it about.
    pub(super) anchor: Vec3,
    /// The space in whose air its goal is, with its level.
    pub(super) within: Option<(Uid, usize)>,
    /// Whether it was put somewhere in this frame, where it would not have got by itself.
    pub(super) was_put: bool,
}

impl Default for Rig {
    fn default() -> Self {
        Self {
            mode: default(),
            now: default(),
            goal: default(),
            speed: 6.0,
            is_lost: false,
            left: 0.0,
            was_gliding: false,
            framed: None,
            anchor: Vec3::ZERO,
            within: None,
            was_put: false,
        }
    }
}

impl Rig {
    pub fn is_gliding(&self) -> bool {
        self.left > 0.0
    }

    pub(super) fn glide_to(&mut self, goal: Pose) {
        if goal != self.goal {
            (self.goal, self.left) = (goal, GLIDE);
        }
    }

    pub(super) fn arrive(&mut self) {
        (self.now, self.left) = (self.goal, 0.0);
    }

    /// A glide starts quickly, so that it answers at once, and slows to its end.
    pub(super) fn advance(&mut self, seconds: f32) {
        let left = self.left - if self.was_gliding { seconds } else { 1.0 / 60.0 };
        if left > 0.0 {
            (self.now, self.left) = (self.now.towards(self.goal, 1.0 - (left / self.left).powi(3)), left);
        } else {
            self.arrive();
        }
        self.was_gliding = self.is_gliding();
    }

    pub(super) fn frame(&mut self, framed: Framed) {
        self.framed = Some((framed, FRAMES_TO_FIT));
    }

    pub(super) fn slide(&mut self, by: Vec3) {
        self.now.eye += by;
        self.goal.eye += by;
    }

    /// Rearranges the levels, and goes along with one of them so that it seems to stay.
    pub(super) fn restack(&mut self, stack: &mut Stack, level: usize, change: impl FnOnce(&mut Stack)) {
        let before = stack.shift(level);
        change(stack);
        self.slide(stack.shift(level) - before);
    }
}
