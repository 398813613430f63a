//! Shows one level, all of them, or all side by side.

use bevy::prelude::*;

use super::Step;
use super::intent::Layering;
use crate::base::geom::{Point, metres};
use crate::plugin::Level;
use crate::stages::plan::Plan;
use crate::stages::walk::Spot;

/// The room around a level that is pulled apart, as a share of its size, and in metres.
const GAP: (f32, f32) = (0.05, 5.0);
/// Levels are seen aslant, so the ground in view is this much narrower, for its depth, than the view.
const USABLE: f32 = 0.8;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Stack>().add_systems(Update, arrange.in_set(Step::Present));
}

#[derive(Resource, Clone, Default, PartialEq)]
pub(super) struct Stack {
    pub chosen: Layering,
    /// While one is in the dungeon, its levels are together whatever was chosen.
    pub is_entered: bool,
    /// The levels over this one are cut away.
    pub top: usize,
    /// Of each level, in metres.
    elevations: Vec<f32>,
    /// The lowest and the highest floor of each.
    ranges: Vec<[f32; 2]>,
    /// The ground that holds any level. Apart, each has a copy of it, in rows of `columns`.
    plot: Rect,
    columns: usize,
}

impl Stack {
    /// A small change leaves the levels where they are.
    pub fn measure(&mut self, plan: &Plan, aspect: f32) {
        let corners = plan.levels.iter().flat_map(|level| [level.bounds.min, level.bounds.max]);
        let floors = corners.fold(Rect::EMPTY, |all, corner| all.union_point(corner.metres().as_vec2()));
        let (gap, count) = (floors.size().max_element() * GAP.0 + GAP.1, plan.levels.len());
        let (needed, wanted) = (floors.inflate(gap / 2.0), floors.inflate(gap));
        let suits =
            self.plot.union(needed) == self.plot && self.plot.size().cmplt(wanted.size() * 1.15).all();
        if !suits {
            self.plot = wanted;
        }
        let reach = |columns: usize| {
            (columns as f32 * wanted.width() / (aspect * USABLE))
                .max(count.div_ceil(columns) as f32 * wanted.height())
        };
        let best = (1..=count).min_by(|&a, &b| reach(a).total_cmp(&reach(b))).unwrap_or(1);
        if count != self.count() || reach(best) * 1.15 < reach(self.columns) {
            self.columns = best;
        }
        self.elevations = plan.levels.iter().map(|level| metres(level.elevation) as f32).collect();
        self.ranges =
            plan.levels.iter().map(|level| level.floors.map(|floor| metres(floor) as f32)).collect();
    }

    pub fn count(&self) -> usize {
        self.elevations.len()
    }

    pub fn layering(&self) -> Layering {
        match self.chosen {
            _ if self.is_entered || self.count() < 2 => Layering::Together,
            Layering::One(level) => Layering::One(level.min(self.count() - 1)),
            chosen => chosen,
        }
    }

    /// Whether a level is shown under another.
    pub fn overlaps(&self) -> bool {
        self.layering() == Layering::Together && self.floors().count() > 1
    }

    /// The corner and the size of the first level's ground if the levels are apart, and else zeros.
    pub fn plots(&self) -> Vec4 {
        if self.layering() == Layering::Apart { (self.plot.min, self.plot.size()).into() } else { Vec4::ZERO }
    }

    /// How far from its true place a level is drawn. It keeps its height.
    pub fn shift(&self, level: usize) -> Vec3 {
        let columns = self.columns.max(1);
        (Vec2::new((level % columns) as f32, (level / columns) as f32) * self.plots().zw()).extend(0.0).xzy()
    }

    /// That, if the level is shown.
    pub fn offset(&self, level: usize) -> Option<Vec3> {
        let is_hidden = level < self.top || matches!(self.layering(), Layering::One(only) if only != level);
        (!is_hidden).then(|| self.shift(level))
    }

    /// Each level that is shown, from the top, with the height of its floor.
    pub fn floors(&self) -> impl Iterator<Item = (usize, f32)> {
        self.elevations.iter().copied().enumerate().filter(|&(level, _)| self.offset(level).is_some())
    }

    pub fn elevation(&self, level: usize) -> f32 {
        self.elevations.get(level).or(self.elevations.last()).copied().unwrap_or_default()
    }

    /// The lowest floor of all.
    pub fn bottom(&self) -> f32 {
        self.ranges.last().map_or(0.0, |range| range[0])
    }

    /// The level that is drawn under a place, or else the nearest.
    pub fn level_under(&self, at: Vec3) -> usize {
        let last = self.count().saturating_sub(1);
        match self.layering() {
            Layering::One(level) => level,
            Layering::Together => {
                self.ranges.iter().position(|&[lowest, _]| lowest < at.y + 0.05).unwrap_or(last)
            }
            Layering::Apart => {
                let distance = |&level: &usize| (at - self.shift(level)).xz().distance(self.plot.center());
                (0..=last).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0)
            }
        }
    }

    pub fn altitude(&self, eye: Vec3) -> f32 {
        eye.y - self.elevation(self.level_under(eye))
    }

    /// The level that a true height belongs to. A stair belongs to the level at its top.
    pub fn level_at(&self, height: f32) -> usize {
        self.ranges.iter().rposition(|&[_, highest]| highest >= height - 0.01).unwrap_or(0)
    }

    /// The first floor that a ray from above meets, at its true place.
    pub fn floor_hit(&self, plan: &Plan, ray: Ray3d) -> Option<Spot> {
        self.floors().find_map(|(level, height)| {
            let at = (on_plane(ray, height)? - self.shift(level)).xz().as_dvec2();
            let mut sectors = (at.length() < 1e6).then(|| plan.sectors_at(Point::near(at)))?;
            sectors.find(|&sector| plan.level_of(sector) == level).map(|sector| Spot { sector, at })
        })
    }
}

/// Where a ray that points down has a height.
pub(super) fn on_plane(ray: Ray3d, height: f32) -> Option<Vec3> {
    let length = (height - ray.origin.y) / ray.direction.y;
    (ray.direction.y < -0.01 && length > 0.0).then(|| ray.get_point(length))
}

fn arrange(stack: Res<Stack>, mut levels: Query<(&Level, &mut Transform, &mut Visibility)>) {
    for (level, mut transform, mut visibility) in &mut levels {
        transform.set_if_neq(Transform::from_translation(stack.shift(level.0)));
        visibility.set_if_neq(if stack.offset(level.0).is_some() {
            Visibility::Inherited
        } else {
            Visibility::Hidden
        });
    }
}
