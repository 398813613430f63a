//! The recipe that is being edited, and the dungeon that is on screen.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bevy::prelude::*;

use super::landmarks::Landmarks;
use crate::dungeon::Dungeon;
use crate::dungeon::figures::Figures;
use crate::dungeon::game::walkthrough;
use crate::recipe::Recipe;
use crate::theme::texture::MaterialId;

/// The recipe as the user has it now.
#[derive(Resource)]
pub(super) struct Draft(pub Recipe);

/// The last dungeon that was built. A failed build leaves it as it is.
#[derive(Resource)]
pub(super) struct Shown {
    pub dungeon: Dungeon,
    pub landmarks: Arc<Landmarks>,
    pub rooms: usize,
    /// Those of a large dungeon come later.
    pub figures: Option<Figures>,
    /// Those of a large dungeon are not all made.
    pub triangles: Option<usize>,
    pub build_time: Duration,
    pub materials: BTreeSet<MaterialId>,
    /// Whether it is the one before the last step, which is shown while a key is held.
    pub is_glimpse: bool,
    way: OnceLock<Vec<Vec3>>,
}

impl Shown {
    pub fn new(dungeon: Dungeon) -> Self {
        Self {
            landmarks: Arc::new(Landmarks::of(&dungeon)),
            rooms: dungeon.rooms().count(),
            figures: dungeon.model.meshes.is_whole().then(|| dungeon.figures()),
            triangles: dungeon.model.triangles(),
            build_time: default(),
            materials: default(),
            is_glimpse: false,
            way: default(),
            dungeon,
        }
    }

    /// From the entrance by the keys to the exit. It is searched for on first use.
    pub fn way(&self) -> &[Vec3] {
        self.way.get_or_init(|| walkthrough(&self.dungeon).iter().map(|corner| corner.as_vec3()).collect())
    }
}

/// In metres.
pub(super) fn length_of(line: &[Vec3]) -> f32 {
    line.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
}
