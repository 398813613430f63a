//! Makes a dungeon ready to be shown, off the main thread.

use std::sync::Arc;

use bevy::platform::time::Instant;
use bevy::prelude::*;
use glam::DVec3;

use super::culling::Index;
use super::light::{ShownLamps, Torchlight};
use super::shown::Shown;
use super::tasks;
use crate::base::limits::IS_WEB;
use crate::base::progress::Progress;
use crate::dungeon::Dungeon;
use crate::dungeon::light::Lights;
use crate::plugin::{DungeonScene, ShellPrints};
use crate::recipe::Recipe;

/// The meshes of this many chunks are made between two looks at whether the build is cancelled.
const CHUNKS_AT_A_TIME: usize = 32;

/// What a build is for.
pub(super) struct BuildOrder {
    pub recipe: Recipe,
    pub began: Instant,
    /// Those of the scene that it replaces, and the level and cell of each chunk that is wanted of that.
    pub before: Arc<ShellPrints>,
    pub in_view: Vec<(usize, IVec2)>,
    /// The middle of the lights that burn in that scene.
    pub focus: Option<DVec3>,
    pub needs_way: bool,
    pub is_glimpse: bool,
}

impl BuildOrder {
    /// For a first scene.
    pub fn new(recipe: Recipe) -> Self {
        Self {
            recipe,
            began: Instant::now(),
            before: default(),
            in_view: Vec::new(),
            focus: None,
            needs_way: false,
            is_glimpse: false,
        }
    }
}

/// All that showing a dungeon needs and that can be made off the main thread.
pub(super) struct Prepared {
    pub scene: DungeonScene,
    pub shown: Shown,
    pub lamps: ShownLamps,
    pub torchlight: Torchlight,
    pub index: Index,
}

/// Lets a browser draw, if it has not for a while. Gives nothing if the build is cancelled.
async fn pause(since: &mut Instant, progress: &Progress) -> Option<()> {
    if since.elapsed() > tasks::TURN {
        tasks::breathe().await;
        *since = Instant::now();
    }
    progress.go_on()
}

pub(super) async fn prepare(dungeon: Dungeon, order: &BuildOrder, progress: &Progress) -> Option<Prepared> {
    let (mut since, build_time) = (order.began, order.began.elapsed());
    progress.begin("prepare")?;
    // Elsewhere the scene paints them on all threads.
    if IS_WEB {
        for material in dungeon.model.meshes.materials() {
            pause(&mut since, progress).await?;
            _ = dungeon.library()[material].maps();
        }
    }
    // The plan builds its index on first use, which should not be in a frame.
    let surveyed = || dungeon.plan.sectors_at(default()).next();
    let ((mut shown, _), scene) = rayon::join(
        || (Shown::new(dungeon.clone()), surveyed()),
        || DungeonScene::after(dungeon.clone(), Some(&order.before)),
    );
    (shown.build_time, shown.is_glimpse) = (build_time, order.is_glimpse);
    shown.materials.clone_from(&scene.materials);
    for places in order.in_view.chunks(CHUNKS_AT_A_TIME) {
        pause(&mut since, progress).await?;
        scene.make_ahead(places);
    }
    pause(&mut since, progress).await?;
    if order.needs_way {
        shown.way();
    }
    let (lamps, index) =
        rayon::join(|| Arc::new(Lights::new(&dungeon, &scene.placements)), || Index::new(&scene));
    let torchlight = Torchlight::around(&lamps, order.focus.unwrap_or(dungeon.start().into()), &default());
    Some(Prepared { torchlight, lamps: ShownLamps(lamps), index, shown, scene })
}
