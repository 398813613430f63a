//! Glowing tokens that stand on the markers. They belong to the viewer, and are not exported.

use bevy::light::NotShadowCaster;
use bevy::prelude::*;

use super::Step;
use super::camera::{Rig, Walker};
use super::landmarks::LOCK_COLOURS;
use super::overlays::{Overlay, Overlays};
use super::vantage::Vantage;
use crate::plugin::{Holds, Marker};
use crate::stages::furnish::MarkerKind;

/// Each kind with its legend and its colour.
pub(super) const TOKENS: [(MarkerKind, &str, [u8; 3]); 5] = [
    (MarkerKind::Monster, "Monster (cone)", [225, 80, 10]),
    (MarkerKind::Treasure, "Treasure (ball)", [86, 180, 233]),
    (MarkerKind::Trap, "Trap (plate)", [204, 121, 167]),
    (MarkerKind::Key, "Key", LOCK_COLOURS[0]),
    (MarkerKind::Exit, "Exit (ring)", [0, 210, 150]),
];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, make).add_systems(Update, (attach, show).chain().in_set(Step::Present));
}

/// Each kind has its own shape as well as its own colour.
#[derive(Resource)]
struct Looks {
    kinds: Vec<(MarkerKind, Handle<Mesh>, Handle<StandardMaterial>)>,
    /// A key has the colour of its lock.
    keys: Vec<Handle<StandardMaterial>>,
}

#[derive(Component)]
struct Token {
    /// Whether its marker shows a model of the user's, which is all that is seen of it from inside.
    has_model: bool,
}

fn key() -> Mesh {
    let mut key =
        Mesh::from(Torus::new(0.07, 0.12)).rotated_by(Quat::from_rotation_x(std::f32::consts::FRAC_PI_2));
    for (size, at) in [
        (Vec3::new(0.36, 0.045, 0.045), Vec3::X * 0.28),
        (Vec3::new(0.09, 0.11, 0.045), Vec3::new(0.39, -0.07, 0.0)),
    ] {
        _ = key.merge(&Mesh::from(Cuboid::from_size(size)).translated_by(at));
    }
    key.translated_by(Vec3::NEG_X * 0.17)
}

fn make(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let shapes = [
        Mesh::from(Cone::new(0.2, 0.55)),
        Mesh::from(Sphere::new(0.15)),
        Mesh::from(Cuboid::new(0.3, 0.06, 0.3)),
        key(),
        Mesh::from(Torus::new(0.42, 0.5)),
    ];
    let mut material = |[red, green, blue]: [u8; 3]| {
        let colour = Color::srgb_u8(red, green, blue);
        materials.add(StandardMaterial {
            base_color: colour,
            emissive: colour.to_linear() * 0.9,
            ..default()
        })
    };
    let kinds = TOKENS
        .into_iter()
        .zip(shapes)
        .map(|((kind, _, colour), mesh)| (kind, meshes.add(mesh), material(colour)))
        .collect();
    commands.insert_resource(Looks { kinds, keys: LOCK_COLOURS.map(material).into() });
}

fn attach(
    mut commands: Commands,
    looks: Res<Looks>,
    markers: Query<(Entity, &Marker, Has<Holds>), Changed<Marker>>,
    (children, tokens): (Query<&Children>, Query<(), With<Token>>),
) {
    for (entity, marker, has_model) in &markers {
        if let Some((_, mesh, material)) = looks.kinds.iter().find(|look| look.0 == marker.kind()) {
            let material = marker.lock.map_or(material, |lock| &looks.keys[lock % looks.keys.len()]);
            let token = (
                Token { has_model },
                Mesh3d(mesh.clone()),
                MeshMaterial3d(material.clone()),
                NotShadowCaster,
            );
            let old = children.iter_descendants(entity).filter(|&child| tokens.contains(child));
            old.for_each(|old| commands.entity(old).try_despawn());
            commands.entity(entity).with_child(token);
        }
    }
}

fn show(
    (overlays, walker, vantage): (Res<Overlays>, Res<Walker>, Res<Vantage>),
    (markers, rig): (Query<&Marker>, Single<&Rig>),
    mut tokens: Query<(&Token, &ChildOf, &mut Visibility, &mut Transform)>,
    mut holders: Query<&mut Transform, (With<Marker>, Without<Token>)>,
) {
    for (token, parent, mut visibility, mut transform) in &mut tokens {
        let Ok(marker) = markers.get(parent.parent()) else { continue };
        let is_goal = matches!(marker.kind(), MarkerKind::Key | MarkerKind::Exit);
        let is_taken = walker.game.as_ref().is_some_and(|game| game.taken.contains(&marker.index));
        if let Ok(mut holder) = holders.get_mut(parent.parent()) {
            // Culling decides whether it is visible, so a key that is taken shrinks to nothing.
            let scale = Vec3::splat(if is_taken && token.has_model { 1e-4 } else { 1.0 });
            holder.reborrow().map_unchanged(|place| &mut place.scale).set_if_neq(scale);
        }
        let is_shown =
            !is_taken && (is_goal && !vantage.is_cut && !token.has_model || overlays.shows(Overlay::Markers));
        visibility.set_if_neq(if is_shown { Visibility::Inherited } else { Visibility::Hidden });
        let size = if vantage.is_cut { 3.5 } else { 1.0 };
        let place = Transform::from_xyz(0.0, 0.95 + 0.25 * size, 0.0).with_scale(Vec3::splat(size));
        // A key shows its side.
        let turn = if marker.kind() == MarkerKind::Key { rig.now.rotation() } else { Quat::IDENTITY };
        transform.set_if_neq(place.with_rotation(turn));
    }
}
