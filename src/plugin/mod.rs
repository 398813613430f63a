//! Spawns a dungeon in a Bevy app.
//!
//! Add [`UndercroftPlugin`] and spawn a [`DungeonScene`]. Its meshes, lights, rooms and doors become
//! that entity's descendants, and inserting another scene replaces them. A dungeon of more than about
//! four hundred rooms arrives over several frames. `examples/game.rs` shows it all.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use undercroft::plugin::{DungeonScene, UndercroftPlugin};
//!
//! let dungeon = undercroft::Recipe::new("vaults")?.generate()?;
//! let mut app = App::new();
//! app.add_plugins((DefaultPlugins, UndercroftPlugin));
//! app.world_mut().spawn(DungeonScene::new(dungeon));
//! app.run();
//! # Ok::<(), undercroft::Error>(())
//! ```

mod assets;
mod chunks;
mod prints;
mod spawn;

use std::collections::BTreeSet;
use std::sync::Arc;

use bevy::prelude::*;
use rayon::prelude::*;

pub(crate) use self::assets::Anisotropy;
#[cfg(feature = "viewer")]
pub(crate) use self::assets::with_mips;
use self::chunks::{Batches, Chunk, Piece};
#[cfg(feature = "viewer")]
pub(crate) use self::chunks::{CHUNK_WIDTH, cell_at};
pub(crate) use self::prints::ShellPrints;
#[cfg(feature = "viewer")]
pub(crate) use self::spawn::{Holds, Spawned, Wanted};
use crate::dungeon::Dungeon;
use crate::stages::furnish::{Fitting, MarkerKind, TrapKind, key_id};
use crate::stages::model::Layer;
use crate::stages::sketch::DoorKind;
use crate::theme::texture::MaterialId;

/// The most triangles of a dungeon that is spawned in one frame. Every preset has fewer.
const SMALL: usize = 1_200_000;

/// Turns each [`DungeonScene`] into entities.
#[derive(Clone, Copy, Debug, Default)]
pub struct UndercroftPlugin;

impl Plugin for UndercroftPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<assets::MaterialHandles>()
            .insert_resource(Anisotropy(8))
            .add_systems(Update, (spawn::replace_levels, spawn::stream_chunks).chain().in_set(Spawning));
    }
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Spawning;

/// A dungeon that is ready to be shown. Its lights suit Bevy's default exposure.
#[derive(Component)]
#[require(Transform, Visibility)]
pub struct DungeonScene {
    dungeon: Dungeon,
    pub(crate) chunks: Vec<Chunk>,
    pub(crate) pieces: Vec<Piece>,
    /// For each chunk of a small dungeon, its shell, until that is spawned.
    ready: Vec<Option<Batches>>,
    /// Of each node of the model.
    pub(crate) placements: Vec<bevy::math::Affine3A>,
    pub(crate) materials: BTreeSet<MaterialId>,
    pub(crate) prints: Arc<ShellPrints>,
    /// Whether it takes over the entities that are as it would spawn them. A game may have changed its own.
    is_update: bool,
}

impl DungeonScene {
    /// Batches the meshes and paints the textures. For a large dungeon, call it off the main thread.
    pub fn new(dungeon: Dungeon) -> Self {
        Self::after(dungeon, None)
    }

    /// With the prints of the scene `before`, it replaces only what has changed.
    pub(crate) fn after(dungeon: Dungeon, before: Option<&ShellPrints>) -> Self {
        let placements = dungeon.model.placements();
        let materials = assets::paint_ahead(&dungeon.model, dungeon.library());
        let (chunks, pieces) = chunks::split(&dungeon, &placements);
        let prints = Arc::new(ShellPrints::of(&dungeon, &chunks, &pieces));
        let (same, is_update) =
            (before.map(|before| prints.same_as(before)).unwrap_or_default(), before.is_some());
        let mut scene =
            Self { dungeon, chunks, pieces, ready: Vec::new(), placements, materials, prints, is_update };
        if scene.is_small() {
            let batch = |chunk: usize| (!same.contains_key(&chunk)).then(|| scene.batch(chunk));
            scene.ready = (0..scene.chunks.len()).into_par_iter().map(batch).collect();
        }
        scene
    }

    /// Whether all of it can be spawned in one frame.
    pub(crate) fn is_small(&self) -> bool {
        self.dungeon.model.meshes.is_whole()
            && self.chunks.iter().map(|chunk| chunk.weight).sum::<usize>() <= SMALL
    }

    /// Makes the meshes that are due in the chunks at some levels and cells, so that no frame has to.
    #[cfg(feature = "viewer")]
    pub(crate) fn make_ahead(&self, places: &[(usize, IVec2)]) {
        let key = |level: usize, cell: IVec2| (level, cell.to_array());
        let find = |&(level, cell): &_| {
            self.chunks.binary_search_by_key(&key(level, cell), |chunk| key(chunk.level, chunk.cell)).ok()
        };
        let pieces =
            places.iter().filter_map(find).flat_map(|chunk| &self.pieces[self.chunks[chunk].pieces.clone()]);
        self.dungeon.model.meshes.make(pieces.flat_map(Piece::shell_meshes));
    }

    fn batch(&self, chunk: usize) -> Batches {
        chunks::batch(&self.dungeon.model, &self.pieces[self.chunks[chunk].pieces.clone()])
    }

    /// The dungeon that it shows.
    pub fn dungeon(&self) -> &Dungeon {
        &self.dungeon
    }
}

/// The parent of all that is on one level.
#[derive(Component, Clone, Copy, Debug)]
pub struct Level(pub(crate) usize);

impl Level {
    /// Counts from 1 at the top.
    pub fn number(self) -> usize {
        self.0 + 1
    }
}

/// Where the player arrives. Its forward direction looks into the dungeon.
#[derive(Component, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Start;

/// A spot on the free floor of a room. The entity's `Name` is the room's name.
#[derive(Component, Clone, Debug)]
pub struct Room {
    id: String,
}

impl Room {
    /// Such as `room_012`.
    pub fn id(&self) -> &str {
        &self.id
    }
}

/// A leaf of a door. A wide door has two.
#[derive(Component, Clone, Copy, Debug)]
pub struct DoorLeaf {
    pub(crate) doorway: usize,
    fitting: Fitting,
    shut: Transform,
    open_angle: f32,
    lift: f32,
    swings_one_way: bool,
}

impl DoorLeaf {
    /// The id of its door, such as `door_012`.
    pub fn id(&self) -> String {
        crate::stages::plan::door_id(self.doorway)
    }

    /// What kind of door it belongs to.
    pub fn kind(&self) -> DoorKind {
        self.fitting.kind
    }

    /// The id of the key that opens it, if it is locked.
    pub fn key(&self) -> Option<String> {
        self.fitting.lock.map(key_id)
    }

    /// A point `[x, z]` on the side that opens it, if it is a one-way door. It is in the scene's own coordinates.
    pub fn opens_from(&self) -> Option<Vec2> {
        self.fitting.opens_from.map(|side| side.as_vec2())
    }

    /// Its transform when it is open by a share from 0 to 1. Under 0 it swings the other way, if it
    /// has room to.
    pub fn opened(&self, share: f32) -> Transform {
        let share = if self.swings_one_way { share.abs() } else { share };
        self.shut
            * Transform::from_xyz(0.0, self.lift * share, 0.0)
                .with_rotation(Quat::from_rotation_y(self.open_angle * share))
    }
}

/// A place where a game puts a monster, a treasure, a trap, a key or the exit.
#[derive(Component, Clone, Copy, Debug)]
pub struct Marker {
    kind: MarkerKind,
    rank: Option<u32>,
    trap: Option<TrapKind>,
    pub(crate) lock: Option<usize>,
    /// Its place among the dungeon's markers.
    #[cfg_attr(not(feature = "viewer"), expect(dead_code))]
    pub(crate) index: usize,
}

impl Marker {
    /// What it stands for.
    pub fn kind(&self) -> MarkerKind {
        self.kind
    }

    /// What a trap does, unless a map drew it.
    pub fn trap(&self) -> Option<TrapKind> {
        self.trap
    }

    /// How strong a monster or how rich a treasure is, from 1 to 5.
    pub fn rank(&self) -> Option<u32> {
        self.rank
    }

    /// The id of a key, such as `key_2`. Several may have one id, and then the lock needs them all.
    pub fn key(&self) -> Option<String> {
        self.lock.map(key_id)
    }
}

/// The material of a mesh.
#[derive(Component, Clone, Copy, Debug)]
pub(crate) struct MadeOf(#[cfg_attr(not(feature = "viewer"), expect(dead_code))] pub MaterialId);

/// Marks a mesh that is seen only from inside, or only from above.
#[derive(Component, Clone, Copy, Debug)]
pub(crate) struct Seen(#[cfg_attr(not(feature = "viewer"), expect(dead_code))] pub Layer);
