//! The recipe that is being edited, and the dungeon that is on screen.

use std::collections::BTreeSet;
use std::time::Duration;

use bevy::prelude::*;

use crate::dungeon::Dungeon;
use crate::recipe::Recipe;
use crate::theme::texture::MaterialId;

/// The recipe as the user has it now.
#[derive(Resource)]
pub(super) struct Draft(pub Recipe);

/// The last dungeon that was built. A failed build leaves it as it is.
#[derive(Resource)]
pub(super) struct Shown {
    pub dungeon: Dungeon,
    pub rooms: usize,
    pub triangles: usize,
    pub build_time: Duration,
    pub materials: BTreeSet<MaterialId>,
}
