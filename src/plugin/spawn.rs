//! Spawns a scene chunk by chunk, and takes away the chunks that are no longer wanted. An update
//! keeps each chunk whose shell is the same, and in that, each piece whose details are.

use std::collections::HashMap;
use std::f32::consts::PI;
use std::sync::Arc;

use bevy::prelude::*;

use super::assets::{self, Materials};
use super::prints::{self, MeshPrint, NodePrint, ShellPrints};
use super::{DoorLeaf, DungeonScene, Level, Marker, Room, Seen, Start};
use crate::stages::model::{Layer, Role};
use crate::theme::Library;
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
    chunks: HashMap<usize, SpawnedChunk>,
    /// The parts of each mesh that nodes share.
    meshes: HashMap<MeshPrint, Vec<Handle<Mesh>>>,
    prints: Arc<ShellPrints>,
    frame: u64,
    /// The most urgent chunk that is still to come.
    pub missing: Option<usize>,
}

struct SpawnedChunk {
    holder: Entity,
    /// The frame in which it was last wanted.
    last_wanted: u64,
    pieces: Vec<SpawnedPiece>,
}

struct SpawnedPiece {
    holder: Entity,
    /// Both have one for each of its details.
    prints: Vec<NodePrint>,
    nodes: Vec<Entity>,
}

pub(super) fn replace_levels(
    mut spawner: Spawner,
    mut scenes: Query<(Entity, &DungeonScene, Option<&mut Spawned>), Changed<DungeonScene>>,
) {
    for (entity, scene, old) in &mut scenes {
        spawner.materials.keep(scene.dungeon.library(), &scene.materials);
        let mut old = old.map(|mut old| std::mem::take(&mut *old)).unwrap_or_default();
        let count = scene.dungeon.plan.levels.len();
        let is_kept = scene.is_update && scene.prints.shares_materials(&old.prints);
        for level in old.levels.split_off(if is_kept { count.min(old.levels.len()) } else { 0 }) {
            spawner.commands.entity(level).try_despawn();
        }
        let mut levels = old.levels;
        levels.extend(
            (levels.len()..count).map(|index| spawner.commands.spawn((Level(index), under(entity))).id()),
        );
        let mut spawned = Spawned {
            levels,
            prints: Arc::clone(&scene.prints),
            frame: old.frame,
            missing: Some(0),
            ..default()
        };
        if is_kept {
            spawned.meshes = old.meshes;
            spawned.meshes.retain(|mesh, _| mesh.is_alive());
            for (index, was) in scene.prints.same_as(&old.prints) {
                let Some(mut chunk) = old.chunks.remove(&was) else { continue };
                spawner.commands.entity(chunk.holder).insert(Holds::Chunk(index));
                spawner.details(scene, &mut spawned, index, &mut chunk);
                spawned.chunks.insert(index, chunk);
            }
            old.chunks.values().for_each(|chunk| spawner.commands.entity(chunk.holder).try_despawn());
        }
        spawner.commands.entity(entity).insert(spawned);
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
            if let Some(there) = spawned.chunks.get_mut(&chunk) {
                there.last_wanted = frame;
            } else if spent < FRAME_BUDGET || !scene.ready.is_empty() {
                spent += scene.chunks[chunk].weight;
                let new = spawner.chunk(scene, spawned, chunk);
                spawned.chunks.insert(chunk, new);
            } else {
                spawned.missing.get_or_insert(chunk);
            }
        }
        for (_, chunk) in spawned.chunks.extract_if(|_, chunk| chunk.last_wanted + GRACE < frame) {
            spawner.commands.entity(chunk.holder).try_despawn();
        }
    }
}

impl Spawner<'_, '_> {
    fn chunk(&mut self, scene: &mut DungeonScene, spawned: &mut Spawned, index: usize) -> SpawnedChunk {
        let level = spawned.levels[scene.chunks[index].level];
        let holder = self.commands.spawn((Holds::Chunk(index), under(level))).id();
        let ready = scene.ready.get_mut(index).and_then(Option::take);
        for (material, layer, mesh) in ready.unwrap_or_else(|| scene.batch(index)) {
            let mesh = self.meshes.add(mesh);
            self.mesh(scene.dungeon.library(), mesh, material, layer, holder);
        }
        let mut chunk = SpawnedChunk { holder, last_wanted: spawned.frame, pieces: Vec::new() };
        self.details(scene, spawned, index, &mut chunk);
        chunk
    }

    /// Gives a chunk the details that it has in `scene`, and keeps the pieces that are right already.
    fn details(
        &mut self,
        scene: &DungeonScene,
        spawned: &mut Spawned,
        index: usize,
        chunk: &mut SpawnedChunk,
    ) {
        let mut old = std::mem::take(&mut chunk.pieces);
        for piece in
            scene.chunks[index].pieces.clone().filter(|&piece| !scene.pieces[piece].details.is_empty())
        {
            let details = &scene.pieces[piece].details;
            let prints = prints::of_details(&scene.dungeon, &scene.placements, &scene.pieces[piece]);
            let same = old.iter().position(|old| old.prints == prints).map(|same| old.swap_remove(same));
            let there = same.unwrap_or_else(|| {
                let holder = self.commands.spawn(under(chunk.holder)).id();
                let nodes = details.iter().map(|&node| self.detail(scene, spawned, node, holder)).collect();
                SpawnedPiece { holder, prints, nodes }
            });
            self.commands.entity(there.holder).insert(Holds::Piece(piece));
            details
                .iter()
                .zip(&there.nodes)
                .for_each(|(&node, &entity)| describe(self.commands.entity(entity), scene, node));
            chunk.pieces.push(there);
        }
        old.iter().for_each(|piece| self.commands.entity(piece.holder).try_despawn());
    }

    fn detail(
        &mut self,
        scene: &DungeonScene,
        spawned: &mut Spawned,
        index: usize,
        parent: Entity,
    ) -> Entity {
        let (model, transform) =
            (&*scene.dungeon.model, Transform::from_matrix(scene.placements[index].into()));
        let node = self.commands.spawn((transform, Visibility::default(), ChildOf(parent))).id();
        let Some(mesh) = model.nodes[index].mesh else { return node };
        let parts = &model.meshes[mesh].parts;
        let handles = spawned.meshes.entry(MeshPrint::of(model, mesh)).or_insert_with(|| {
            parts.iter().map(|part| self.meshes.add(assets::mesh(&[(part, &part.indices)]))).collect()
        });
        for (part, handle) in parts.iter().zip(handles) {
            self.mesh(
                scene.dungeon.library(),
                handle.clone(),
                part.material,
                model.nodes[index].role.layer_of(part),
                node,
            );
        }
        node
    }

    fn mesh(
        &mut self,
        library: &Library,
        mesh: Handle<Mesh>,
        material: MaterialId,
        layer: Layer,
        parent: Entity,
    ) {
        let visibility = if layer == Layer::Cap { Visibility::Hidden } else { Visibility::Inherited };
        self.commands.spawn((
            Mesh3d(mesh),
            self.materials.get(library, material),
            Seen(layer),
            visibility,
            ChildOf(parent),
        ));
    }
}

/// Gives the entity of a node its name and its numbers.
fn describe(mut entity: EntityCommands, scene: &DungeonScene, index: usize) {
    let (dungeon, transform) = (&scene.dungeon, Transform::from_matrix(scene.placements[index].into()));
    let node = &dungeon.model.nodes[index];
    entity.insert(Name::new(node.name.clone())).insert_if(Holds::Detail(index), || node.mesh.is_some());
    match node.role {
        Role::Start => entity.insert(Start),
        Role::Room(space) => entity.insert((
            Room { id: dungeon.plan.spaces[space].id() },
            Name::new(dungeon.contents.spaces[space].name.clone()),
        )),
        Role::Marker(index) => entity.insert(Marker {
            kind: dungeon.contents.markers[index].kind,
            rank: dungeon.contents.markers[index].rank,
            trap: dungeon.contents.markers[index].trap,
            lock: dungeon.contents.markers[index].lock,
            index,
        }),
        Role::Leaf { doorway, open_angle, lift, swings_one_way } => entity.insert(DoorLeaf {
            doorway,
            fitting: dungeon.contents.doors[doorway],
            lift,
            shut: transform,
            open_angle,
            swings_one_way,
        }),
        Role::Light(light) => entity.insert(PointLight {
            color: LinearRgba::from_f32_array_no_alpha(light.colour).into(),
            intensity: light.candela * LUMENS_TO_A_CANDELA,
            range: light.range,
            ..default()
        }),
        _ => &mut entity,
    };
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::dungeon::pipeline::Generator;
    use crate::plugin::UndercroftPlugin;
    use crate::tests::recipe;

    fn app_with(scene: DungeonScene) -> (App, Entity) {
        let mut app = App::new();
        app.add_plugins((TaskPoolPlugin::default(), AssetPlugin::default(), UndercroftPlugin));
        app.init_asset::<Mesh>().init_asset::<Image>().init_asset::<StandardMaterial>();
        let stage = app.world_mut().spawn(scene).id();
        app.update();
        (app, stage)
    }

    /// Each entity that has a mesh.
    fn drawn(app: &mut App) -> BTreeSet<Entity> {
        app.world_mut().query_filtered::<Entity, With<Mesh3d>>().iter(app.world()).collect()
    }

    /// All that there is, with no number of an entity.
    fn described(app: &mut App) -> Vec<String> {
        type Parts<'a> =
            (Option<&'a Holds>, Option<&'a Room>, Option<&'a Marker>, Option<&'a DoorLeaf>, Option<&'a Name>);
        let mut query = app.world_mut().query::<(&Transform, Parts, Option<&Mesh3d>, Option<&ChildOf>)>();
        let (world, meshes) = (app.world(), app.world().resource::<Assets<Mesh>>());
        let mut all = Vec::from_iter(query.iter(world).map(|(transform, parts, mesh, parent)| {
            let size = mesh.map(|mesh| meshes.get(mesh).unwrap().count_vertices());
            format!(
                "{transform:?} {parts:?} {size:?} {:?}",
                parent.map(|parent| world.get::<Holds>(parent.0))
            )
        }));
        all.sort();
        all
    }

    #[test]
    fn an_update_keeps_what_is_unchanged_and_ends_as_a_new_scene_would() {
        let (mut generator, mut recipe) = (Generator::default(), recipe("spine", &["levels.count=2"]));
        let (mut app, stage) = app_with(DungeonScene::new(generator.generate(&recipe).unwrap()));
        for (name, value, least_kept) in
            [("spine.dead_end_rooms", 0.65, 50), ("play.monsters", 4.0, 30), ("levels.count", 1.0, 25)]
        {
            let (dungeon, before) =
                (generator.generate(recipe.set(name, value).unwrap()).unwrap(), drawn(&mut app));
            let scene = DungeonScene::after(
                dungeon.clone(),
                Some(&app.world().get::<DungeonScene>(stage).unwrap().prints),
            );
            app.world_mut().entity_mut(stage).insert(scene);
            app.update();
            let after = drawn(&mut app);
            let kept = after.intersection(&before).count();
            assert!(
                kept * 100 >= after.len() * least_kept && kept < after.len(),
                "{name}: {kept} of {}",
                after.len()
            );
            assert!(described(&mut app) == described(&mut app_with(DungeonScene::new(dungeon)).0), "{name}");
        }
        // A game may have opened doors and taken keys, so a new scene keeps nothing.
        let before = drawn(&mut app);
        app.world_mut().entity_mut(stage).insert(DungeonScene::new(generator.generate(&recipe).unwrap()));
        app.update();
        assert!(drawn(&mut app).is_disjoint(&before));
    }
}
