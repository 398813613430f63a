//! A small Bevy game on the plugin: gather the treasure, find the keys and reach the exit, which
//! leads to the next dungeon. W and S walk, and A and D turn.
//!
//! ```text
//! cargo run --release --no-default-features --features plugin --example game
//! ```

use bevy::prelude::*;
use undercroft::plugin::{DoorLeaf, DungeonScene, Level, Marker, Room, Start, UndercroftPlugin};
use undercroft::{DoorKind, MarkerKind, Recipe};

const EYE: Vec3 = Vec3::new(0.0, 1.65, 0.0);

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, UndercroftPlugin))
        .init_resource::<Player>()
        .add_systems(Startup, begin)
        .add_systems(Update, (arrive, show_markers, walk, open_doors, gather, tell).chain())
        .run();
}

#[derive(Resource, Default)]
struct Player {
    depth: u32,
    gold: u32,
    keys: Vec<String>,
    /// The one-way doors that have been opened, and so stay open.
    opened: Vec<String>,
}

fn dungeon(depth: u32) -> Result<DungeonScene> {
    let mut recipe = Recipe::new("rooms")?;
    recipe.set_seed(depth).set("rooms.width", 40)?.set("rooms.height", 30)?;
    Ok(DungeonScene::new(recipe.generate()?))
}

fn begin(mut commands: Commands) -> Result {
    commands.spawn(dungeon(0)?);
    commands.spawn((Camera3d::default(), AmbientLight { brightness: 150.0, ..default() }));
    Ok(())
}

fn arrive(
    start: Single<&Transform, Added<Start>>,
    mut camera: Single<&mut Transform, (With<Camera>, Without<Start>)>,
) {
    **camera = start.with_translation(start.translation + EYE);
}

/// Markers are empty entities, so the game gives them something to be seen by.
fn show_markers(
    mut commands: Commands,
    markers: Query<(Entity, &Marker), Added<Marker>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    for (entity, marker) in &markers {
        let emissive = match marker.kind() {
            MarkerKind::Treasure => LinearRgba::rgb(2.0, 1.2, 0.1),
            MarkerKind::Key => LinearRgba::rgb(0.2, 0.8, 3.0),
            MarkerKind::Exit => LinearRgba::rgb(0.1, 2.0, 0.5),
            _ => continue,
        };
        let material = MeshMaterial3d(materials.add(StandardMaterial { emissive, ..default() }));
        commands.spawn((
            Mesh3d(meshes.add(Sphere::new(0.2))),
            material,
            Transform::from_xyz(0.0, 1.0, 0.0),
            ChildOf(entity),
        ));
    }
}

fn is_barred(leaf: &DoorLeaf, player: &Player, at: Vec3) -> bool {
    let shut = leaf.opened(0.0);
    let side = |point: Vec2| shut.forward().xz().dot(point - shut.translation.xz()) > 0.0;
    match leaf.opens_from() {
        Some(from) => side(from) != side(at.xz()) && !player.opened.contains(&leaf.id()),
        None => leaf.kind() == DoorKind::Locked && !leaf.key().is_some_and(|key| player.keys.contains(&key)),
    }
}

/// The dungeon's routes stand in for physics: there is none into rock, and they go around props.
fn walk(
    (input, time, player): (Res<ButtonInput<KeyCode>>, Res<Time>, Res<Player>),
    scene: Single<&DungeonScene>,
    doors: Query<(&DoorLeaf, &GlobalTransform)>,
    mut camera: Single<&mut Transform, With<Camera>>,
) {
    let axis = |more, less| f32::from(input.pressed(more)) - f32::from(input.pressed(less));
    camera.rotate_y(axis(KeyCode::KeyA, KeyCode::KeyD) * 2.2 * time.delta_secs());
    let goal = camera.translation + camera.forward() * axis(KeyCode::KeyW, KeyCode::KeyS);
    let in_the_way = |(leaf, at): &(&DoorLeaf, &GlobalTransform)| {
        is_barred(leaf, &player, camera.translation) && (at.translation() + EYE).distance(goal) < 1.2
    };
    if let Some((leaf, _)) = doors.iter().find(in_the_way) {
        return debug!("{} is locked", leaf.id());
    }
    let route = scene.dungeon().route(camera.translation.as_dvec3().into(), goal.as_dvec3().into());
    if let Some(corner) = route.and_then(|route| route.get(1).copied()) {
        let next = Vec3::from(corner.map(|metres| metres as f32)) + EYE;
        camera.translation = camera.translation.move_towards(next, 5.0 * time.delta_secs());
    }
}

fn open_doors(
    mut player: ResMut<Player>,
    camera: Single<&GlobalTransform, With<Camera>>,
    mut doors: Query<(&DoorLeaf, &mut Transform)>,
) {
    for (leaf, mut transform) in &mut doors {
        if is_barred(leaf, &player, camera.translation()) {
            continue;
        }
        let distance = (leaf.opened(0.0).translation + EYE).distance(camera.translation());
        if leaf.kind() == DoorKind::OneWay && distance < 2.0 && !player.opened.contains(&leaf.id()) {
            player.opened.push(leaf.id());
        }
        *transform = leaf.opened(((4.0 - distance) / 2.0).clamp(0.0, 1.0));
    }
}

fn gather(
    mut commands: Commands,
    mut player: ResMut<Player>,
    scene: Single<Entity, With<DungeonScene>>,
    camera: Single<&Transform, With<Camera>>,
    markers: Query<(Entity, &Marker, &Transform)>,
) -> Result {
    let reached = markers.iter().filter(|(.., at)| (at.translation + EYE).distance(camera.translation) < 1.0);
    for (entity, marker, _) in reached {
        commands.entity(entity).despawn();
        player.gold += marker.rank().filter(|_| marker.kind() == MarkerKind::Treasure).unwrap_or(0);
        player.keys.extend(marker.key());
        if marker.kind() == MarkerKind::Exit {
            *player =
                Player { depth: player.depth + 1, gold: player.gold, keys: Vec::new(), opened: Vec::new() };
            commands.entity(*scene).insert(dungeon(player.depth)?);
        }
    }
    Ok(())
}

/// Names the nearest room in the window's title.
fn tell(
    player: Res<Player>,
    camera: Single<&Transform, With<Camera>>,
    rooms: Query<(Entity, &Room, &Name, &Transform)>,
    (parents, levels): (Query<&ChildOf>, Query<&Level>),
    mut window: Single<&mut Window>,
) {
    let distance = |at: &Transform| at.translation.distance(camera.translation);
    let Some((entity, room, name, _)) = rooms.iter().min_by(|a, b| distance(a.3).total_cmp(&distance(b.3)))
    else {
        return;
    };
    let level = parents
        .iter_ancestors(entity)
        .find_map(|parent| levels.get(parent).ok())
        .map_or(1, |level| level.number());
    let Player { depth, gold, keys, .. } = &*player;
    window.title = format!(
        "Dungeon {}, level {level}: {name} ({}). Gold {gold}, keys {}",
        depth + 1,
        room.id(),
        keys.len()
    );
}
