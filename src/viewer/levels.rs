//! Shows one level, all of them, or all pulled apart.

use bevy::prelude::*;

use super::Step;
use super::shown::Shown;
use crate::base::geom::metres;
use crate::plugin::Level;

/// How far levels are pulled apart, as a share of their size from north to south.
const SPREAD: f32 = 0.72;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Stack>()
        .add_systems(
            Update,
            measure.after(Step::Build).before(Step::Move).run_if(resource_exists_and_changed::<Shown>),
        )
        .add_systems(Update, arrange.in_set(Step::Present));
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Layering {
    Together,
    #[default]
    Apart,
    /// Counted from 0.
    One(usize),
}

#[derive(Resource, Clone, Default, PartialEq)]
pub(super) struct Stack {
    pub chosen: Layering,
    /// While one is in the dungeon, its levels are together whatever was chosen.
    pub is_entered: bool,
    /// Of each level, in metres.
    elevations: Vec<f32>,
    spread: f32,
}

impl Stack {
    pub fn layering(&self) -> Layering {
        match self.chosen {
            _ if self.is_entered || self.elevations.len() < 2 => Layering::Together,
            Layering::One(level) => Layering::One(level.min(self.elevations.len() - 1)),
            chosen => chosen,
        }
    }

    pub fn is_together(&self) -> bool {
        self.layering() == Layering::Together
    }

    pub fn shows_one(&self) -> bool {
        self.floors().count() == 1
    }

    /// How much further each level is drawn below the one before.
    pub fn gap(&self) -> f32 {
        if self.layering() == Layering::Apart { self.spread } else { 0.0 }
    }

    /// How far over its true place a level is drawn, if it is shown.
    pub fn offset(&self, level: usize) -> Option<f32> {
        let is_hidden = matches!(self.layering(), Layering::One(only) if only != level);
        (!is_hidden).then(|| -self.gap() * level as f32)
    }

    /// Each level that is shown, from the top, with the height at which its floor is drawn.
    pub fn floors(&self) -> impl Iterator<Item = (usize, f32)> {
        self.elevations
            .iter()
            .enumerate()
            .filter_map(|(level, elevation)| Some((level, elevation + self.offset(level)?)))
    }

    /// The highest floor that is under `eye`, or else the lowest of all.
    pub fn floor_under(&self, eye: Vec3) -> (usize, f32) {
        self.floors().find(|&(_, floor)| floor < eye.y).or(self.floors().last()).unwrap_or_default()
    }

    pub fn altitude(&self, eye: Vec3) -> f32 {
        eye.y - self.floor_under(eye).1
    }

    /// The level that a true height belongs to. A stair belongs to the level at its top.
    pub fn level_at(&self, height: f32) -> usize {
        self.elevations.iter().rposition(|&elevation| elevation >= height - 0.01).unwrap_or(0)
    }
}

fn measure(shown: Res<Shown>, mut stack: ResMut<Stack>) {
    let levels = &shown.dungeon.plan.levels;
    stack.elevations = levels.iter().map(|level| metres(level.elevation) as f32).collect();
    stack.spread = levels
        .iter()
        .map(|level| metres(level.bounds.max.z - level.bounds.min.z) as f32 * SPREAD)
        .fold(15.0, f32::max);
}

fn arrange(stack: Res<Stack>, mut levels: Query<(&Level, &mut Transform, &mut Visibility)>) {
    for (level, mut transform, mut visibility) in &mut levels {
        let offset = stack.offset(level.0);
        transform.set_if_neq(Transform::from_xyz(0.0, offset.unwrap_or_default(), 0.0));
        visibility.set_if_neq(if offset.is_some() { Visibility::Inherited } else { Visibility::Hidden });
    }
}
