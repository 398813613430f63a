//! Fills the part of the view that nothing covers.

use bevy::prelude::*;

use super::pose::{NEAREST, Pose};
use crate::stages::plan::Plan;
use crate::viewer::intent::ViewArea;
use crate::viewer::landmarks::{Landmarks, hull};
use crate::viewer::levels::Stack;

/// The share of the free view that is filled. The rest is for signs, and for a dungeon to grow into.
const FILL: f32 = 0.88;
/// A room is framed with the doors around it, in metres.
const SURROUNDINGS: f32 = 2.5;

/// What is to fill the view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Framed {
    Everything,
    Space(usize),
}

/// The outermost corners of the levels that are shown, where they are drawn.
pub(super) fn drawn_corners(landmarks: &Landmarks, stack: &Stack) -> Vec<Vec3> {
    let shown =
        landmarks.hulls.iter().enumerate().filter_map(|(level, hull)| Some((stack.offset(level)?, hull)));
    shown.flat_map(|(offset, hull)| hull.iter().map(move |corner| corner + offset)).collect()
}

impl Framed {
    pub fn corners(self, plan: &Plan, landmarks: &Landmarks, stack: &Stack) -> Vec<Vec3> {
        let Self::Space(space) = self else { return drawn_corners(landmarks, stack) };
        let (level, bounds) =
            (plan.spaces[space].level, plan.bounds_of(space).grown((SURROUNDINGS * 1000.0) as i32));
        hull(bounds.outline().into_iter(), stack.elevation(level))
            .iter()
            .map(|corner| corner + stack.shift(level))
            .collect()
    }
}

/// The largest rectangles that no cover reaches into, and maybe smaller ones.
fn clearings(area: &ViewArea) -> Vec<Rect> {
    let around = |clear: Rect, cover: &Rect| match clear.intersect(*cover).is_empty() {
        true => vec![clear],
        false => vec![
            Rect { max: clear.max.with_x(cover.min.x), ..clear },
            Rect { max: clear.max.with_y(cover.min.y), ..clear },
            Rect { min: clear.min.with_x(cover.max.x), ..clear },
            Rect { min: clear.min.with_y(cover.max.y), ..clear },
        ],
    };
    area.covers.iter().fold(vec![area.whole()], |all, cover| {
        all.into_iter()
            .flat_map(|clear| around(clear, cover))
            .filter(|clear| clear.size().min_element() > 0.3)
            .collect()
    })
}

impl Pose {
    /// Moved, but not turned, so that `points` fill a part of the view.
    fn fitted(self, points: &[Vec3], part: Rect) -> Self {
        let (rotation, part) = (self.rotation(), Rect::from_center_size(part.center(), part.size() * FILL));
        let own = || points.iter().map(|&point| rotation.inverse() * point);
        let mean_depth = own().map(|point| point.z).sum::<f32>() / points.len() as f32;
        // In the camera's axes, each side of the part is a plane that is pushed up against the points.
        let [low_slope, high_slope] = [part.min, part.max].map(|side| side * self.slope());
        let (mut high, mut low) = (Vec2::MIN, Vec2::MAX);
        for point in own().map(|point| if self.is_flat { point.with_z(mean_depth) } else { point }) {
            (high, low) =
                (high.max(point.xy() + high_slope * point.z), low.min(point.xy() + low_slope * point.z));
        }
        let back = ((high - low) / (high_slope - low_slope)).max_element().max(mean_depth + NEAREST);
        let eye = rotation * ((high + low - (high_slope + low_slope) * back) / 2.0).extend(back);
        let height = points.iter().map(|point| point.y).sum::<f32>() / points.len() as f32;
        Self { eye, distance: ((height - eye.y) / self.forward().y).max(NEAREST), ..self }
    }

    /// The nearest pose of this angle that shows all `points` clear of the covers.
    pub(super) fn framing(self, points: &[Vec3], area: &ViewArea) -> Self {
        let poses = clearings(area).into_iter().map(|part| self.fitted(points, part));
        poses
            .min_by(|a, b| a.distance.total_cmp(&b.distance))
            .unwrap_or_else(|| self.fitted(points, area.whole()))
    }

    pub(super) fn shows(&self, point: Vec3, part: Rect) -> bool {
        self.project(point).is_some_and(|at| part.contains(at))
    }

    pub(super) fn shows_all(&self, points: &[Vec3], area: &ViewArea) -> bool {
        points.iter().all(|&point| self.shows(point, area.whole()))
    }

    pub(super) fn is_clear(&self, points: &[Vec3], area: &ViewArea) -> bool {
        area.covers.iter().all(|&cover| !points.iter().any(|&point| self.shows(point, cover)))
    }
}
