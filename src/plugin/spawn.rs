//! Spawns a scene's shell at once, and its doors, props and lights as they are wanted.

use std::collections::HashMap;
use std::f32::consts::PI;

use bevy::prelude::*;

use super::assets::{self, Materials};
use super::{DoorLeaf, DungeonScene, Level, Marker, Room, Seen, Start};
use crate::model::{Layer, Role};

/// Bevy's default exposure is a thousandth of the one that glTF's candelas are meant for.
const LUMENS_TO_A_CANDELA: f32 = 4.0 * PI * 1000.0;
/// With an eye, a dungeon of more nodes than this shows only the nearest.
const DETAIL_BUDGET: usize = 8000;
/// And only those in chunks this near, in metres.
const DETAIL_RANGE: f32 = 130.0;

/// What has been spawned of a scene.
#[derive(Component)]
pub(super) struct Spawned {
    levels: Vec<Entity>,
    /// For each chunk, the parent of its details.
    details: Vec<Option<Entity>>,
    /// The parts of each mesh that nodes share.
    meshes: HashMap<usize, Vec<Handle<Mesh>>>,
}

fn seen(layer: Layer) -> (Seen, Visibility) {
    (Seen(layer), if layer == Layer::Cap { Visibility::Hidden } else { Visibility::Inherited })
}

pub(super) fn spawn_shells(
    mut commands: Commands,
    mut scenes: Query<(Entity, &mut DungeonScene, Option<&Spawned>), Changed<DungeonScene>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: Materials,
) {
    for (entity, mut scene, old) in &mut scenes {
        if scene.chunks.iter().all(|chunk| chunk.batches.is_empty()) {
            continue;
        }
        materials.keep(&scene.materials);
        old.iter().flat_map(|old| &old.levels).for_each(|&level| commands.entity(level).try_despawn());
        let level = |index| {
            commands.spawn((Level(index), Transform::default(), Visibility::default(), ChildOf(entity))).id()
        };
        let levels: Vec<Entity> = (0..scene.dungeon.plan.levels.len()).map(level).collect();
        for chunk in &mut scene.chunks {
            for (material, layer, mesh) in chunk.batches.drain(..) {
                commands.spawn((
                    Mesh3d(meshes.add(mesh)),
                    materials.get(material),
                    seen(layer),
                    ChildOf(levels[chunk.level]),
                ));
            }
        }
        commands.entity(entity).insert(Spawned {
            levels,
            details: vec![None; scene.chunks.len()],
            meshes: HashMap::new(),
        });
    }
}

pub(super) fn stream_details(
    mut commands: Commands,
    mut scenes: Query<(&DungeonScene, &mut Spawned)>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: Materials,
) {
    for (scene, mut spawned) in &mut scenes {
        let Spawned { levels, details, meshes: shared } = &mut *spawned;
        for ((chunk, holder), wanted) in scene.chunks.iter().zip(details).zip(wanted(scene)) {
            if let Some(unwanted) = holder.take_if(|_| !wanted) {
                commands.entity(unwanted).try_despawn();
            }
            if !wanted || holder.is_some() {
                continue;
            }
            let parent = *holder.insert(
                commands
                    .spawn((Transform::default(), Visibility::default(), ChildOf(levels[chunk.level])))
                    .id(),
            );
            for &index in &chunk.details {
                let node = spawn_node(&mut commands, scene, index, parent);
                let Some(mesh) = scene.dungeon.model.nodes[index].mesh else { continue };
                let parts = &scene.dungeon.model.meshes[mesh].parts;
                let handles = shared
                    .entry(mesh)
                    .or_insert_with(|| parts.iter().map(|part| meshes.add(assets::mesh(&[part]))).collect());
                for (part, handle) in parts.iter().zip(handles) {
                    commands.spawn((
                        Mesh3d(handle.clone()),
                        materials.get(part.material),
                        seen(part.layer),
                        ChildOf(node),
                    ));
                }
            }
        }
    }
}

/// For each chunk, whether its details should be there.
fn wanted(scene: &DungeonScene) -> Vec<bool> {
    let Some((level, eye)) = scene.eye.filter(|_| scene.dungeon.model.nodes.len() > DETAIL_BUDGET) else {
        return vec![true; scene.chunks.len()];
    };
    let distance = |index: usize| {
        let chunk = &scene.chunks[index];
        // Another level is seldom in sight.
        (eye.xz() - chunk.centre).extend(eye.y).length()
            + chunk.level.abs_diff(level) as f32 * DETAIL_RANGE * 0.45
    };
    let mut near: Vec<usize> =
        (0..scene.chunks.len()).filter(|&index| distance(index) < DETAIL_RANGE).collect();
    near.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
    let (mut wanted, mut count) = (vec![false; scene.chunks.len()], 0);
    for index in near {
        wanted[index] = count < DETAIL_BUDGET;
        count += scene.chunks[index].details.len();
    }
    wanted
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
            lock: dungeon.contents.markers[index].lock,
        }),
        Role::Leaf { doorway, open_angle, lift } => entity.insert(DoorLeaf {
            doorway,
            fitting: dungeon.contents.doors[doorway],
            lift,
            shut: transform,
            open_angle,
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
