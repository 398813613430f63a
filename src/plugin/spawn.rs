//! Spawns a scene chunk by chunk, and takes away the chunks that are no longer wanted.

use std::collections::HashMap;
use std::f32::consts::PI;

use bevy::prelude::*;

use super::assets::{self, Materials};
use super::{DoorLeaf, DungeonScene, Level, Marker, Room, Seen, Start};
use crate::stages::model::{Layer, Role};
use crate::theme::texture::MaterialId;

/// Bevy's default exposure is a thousandth of the one that glTF's candelas are meant for.
const LUMENS_TO_A_CANDELA: f32 = 4.0 * PI * 1000.0;
/// About how many triangles of a large dungeon are spawned in one frame.
const FRAME_BUDGET: usize = 60_000;
/// How many frames a chunk stays that is not wanted, in case it is wanted again.
const GRACE: u64 = 20;

/// The chunks of a scene that should be there, the most urgent first. Without it, all should.
#[derive(Component, Default)]
pub(crate) struct Wanted(pub Vec<usize>);

/// Marks the parent of all that is in a chunk, of the details of one of its pieces, or of the meshes of
/// one of those, by its node.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Holds {
    Chunk(usize),
    Piece(usize),
    Detail(usize),
}

/// What has been spawned of a scene.
#[derive(Component, Default)]
pub(crate) struct Spawned {
    levels: Vec<Entity>,
    /// Each chunk's entity, and the frame in which it was last wanted.
    chunks: HashMap<usize, (Entity, u64)>,
    /// The parts of each mesh that nodes share.
    meshes: HashMap<usize, Vec<Handle<Mesh>>>,
    frame: u64,
    /// The most urgent chunk that is still to come.
    pub missing: Option<usize>,
}

pub(super) fn replace_levels(
    mut commands: Commands,
    scenes: Query<(Entity, &DungeonScene, Option<&Spawned>), Changed<DungeonScene>>,
    mut materials: Materials,
) {
    for (entity, scene, old) in &scenes {
        materials.keep(&scene.materials);
        old.iter().flat_map(|old| &old.levels).for_each(|&level| commands.entity(level).try_despawn());
        let level = |index| commands.spawn((Level(index), under(entity))).id();
        let levels = (0..scene.dungeon.plan.levels.len()).map(level).collect();
        commands.entity(entity).insert(Spawned { levels, missing: Some(0), ..default() });
    }
}

fn under(parent: Entity) -> impl Bundle {
    (Transform::default(), Visibility::default(), ChildOf(parent))
}

#[derive(bevy::ecs::system::SystemParam)]
pub(super) struct Spawner<'w, 's> {
    commands: Commands<'w, 's>,
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: Materials<'w>,
}

pub(super) fn stream_chunks(
    mut spawner: Spawner,
    mut scenes: Query<(&mut DungeonScene, &mut Spawned, Option<&Wanted>)>,
) {
    for (mut scene, mut spawned, wanted) in &mut scenes {
        if wanted.is_none() && spawned.missing.is_none() {
            continue;
        }
        let (scene, spawned) = (scene.bypass_change_detection(), &mut *spawned);
        let wanted = wanted.map_or_else(|| (0..scene.chunks.len()).collect(), |wanted| wanted.0.clone());
        let (frame, mut spent) = (spawned.frame + 1, 0);
        (spawned.frame, spawned.missing) = (frame, None);
        for chunk in wanted {
            if let Some((_, last_wanted)) = spawned.chunks.get_mut(&chunk) {
                *last_wanted = frame;
            } else if spent < FRAME_BUDGET || !scene.ready.is_empty() {
                spent += scene.chunks[chunk].weight;
                let holder = spawner.chunk(scene, spawned, chunk);
                spawned.chunks.insert(chunk, (holder, frame));
            } else {
                spawned.missing.get_or_insert(chunk);
            }
        }
        for (_, (holder, _)) in spawned.chunks.extract_if(|_, (_, last_wanted)| *last_wanted + GRACE < frame)
        {
            spawner.commands.entity(holder).try_despawn();
        }
    }
}

impl Spawner<'_, '_> {
    fn chunk(&mut self, scene: &mut DungeonScene, spawned: &mut Spawned, index: usize) -> Entity {
        let level = spawned.levels[scene.chunks[index].level];
        let holder = self.commands.spawn((Holds::Chunk(index), under(level))).id();
        let ready = scene.ready.get_mut(index).and_then(Option::take);
        for (material, layer, mesh) in ready.unwrap_or_else(|| scene.batch(index)) {
            let mesh = self.meshes.add(mesh);
            self.mesh(mesh, material, layer, holder);
        }
        for piece in
            scene.chunks[index].pieces.clone().filter(|&piece| !scene.pieces[piece].details.is_empty())
        {
            let parent = self.commands.spawn((Holds::Piece(piece), under(holder))).id();
            scene.pieces[piece].details.iter().for_each(|&node| self.detail(scene, spawned, node, parent));
        }
        holder
    }

    fn detail(&mut self, scene: &DungeonScene, spawned: &mut Spawned, index: usize, parent: Entity) {
        let node = spawn_node(&mut self.commands, scene, index, parent);
        let Some(mesh) = scene.dungeon.model.nodes[index].mesh else { return };
        self.commands.entity(node).insert(Holds::Detail(index));
        let parts = &scene.dungeon.model.meshes[mesh].parts;
        let handles = spawned.meshes.entry(mesh).or_insert_with(|| {
            parts.iter().map(|part| self.meshes.add(assets::mesh(&[(part, &part.indices)]))).collect()
        });
        for (part, handle) in parts.iter().zip(handles) {
            self.mesh(handle.clone(), part.material, part.layer, node);
        }
    }

    fn mesh(&mut self, mesh: Handle<Mesh>, material: MaterialId, layer: Layer, parent: Entity) {
        let visibility = if layer == Layer::Cap { Visibility::Hidden } else { Visibility::Inherited };
        self.commands.spawn((
            Mesh3d(mesh),
            self.materials.get(material),
            Seen(layer),
            visibility,
            ChildOf(parent),
        ));
    }
}

fn spawn_node(commands: &mut Commands, scene: &DungeonScene, index: usize, parent: Entity) -> Entity {
    let (dungeon, transform) = (&scene.dungeon, Transform::from_matrix(scene.placements[index].into()));
    let node = &dungeon.model.nodes[index];
    let mut entity =
        commands.spawn((Name::new(node.name.clone()), transform, Visibility::default(), ChildOf(parent)));
    match node.role {
        Role::Start => entity.insert(Start),
        Role::Room(space) => entity.insert((
            Room { id: dungeon.plan.spaces[space].id() },
            Name::new(dungeon.contents.spaces[space].name.clone()),
        )),
        Role::Marker(index) => entity.insert(Marker {
            kind: dungeon.contents.markers[index].kind,
            rank: dungeon.contents.markers[index].rank,
            lock: dungeon.contents.markers[index].lock,
            index,
        }),
        Role::Leaf { doorway, open_angle, lift, is_one_way } => entity.insert(DoorLeaf {
            doorway,
            fitting: dungeon.contents.doors[doorway],
            lift,
            shut: transform,
            open_angle,
            is_one_way,
        }),
        Role::Light(light) => entity.insert(PointLight {
            color: LinearRgba::from_f32_array_no_alpha(light.colour).into(),
            intensity: light.candela * LUMENS_TO_A_CANDELA,
            range: light.range,
            ..default()
        }),
        _ => &mut entity,
    }
    .id()
}
