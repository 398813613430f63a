//! Colours over the floor, for danger and for what lies behind each lock.

use bevy::asset::RenderAssetUsages;
use bevy::light::NotShadowCaster;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;

use super::Step;
use super::landmarks::{lock_colour, locked_areas};
use super::overlays::{Overlay, Overlays, is_stale};
use super::shown::Shown;
use crate::base::geom::{Point, metres, triangulate};
use crate::plugin::Level;

/// From safe to deadly. It darkens nowhere, so it reads without hue too.
pub(super) const DANGER: [Srgba; 3] =
    [Srgba::rgb(0.1, 0.2, 0.6), Srgba::rgb(0.75, 0.35, 0.5), Srgba::rgb(1.0, 0.85, 0.1)];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, tint.in_set(Step::Present).run_if(resource_exists::<Shown>.and_then(is_stale)));
}

#[derive(Component)]
struct FloorTint;

fn tint(
    mut commands: Commands,
    (shown, overlays): (Res<Shown>, Res<Overlays>),
    levels: Query<(Entity, &Level)>,
    old: Query<Entity, With<FloorTint>>,
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<StandardMaterial>>),
) {
    old.iter().for_each(|entity| commands.entity(entity).try_despawn());
    let (plan, contents, shows_danger) =
        (&shown.dungeon.plan, &shown.dungeon.contents, overlays.shows(Overlay::Danger));
    let areas = overlays.shows(Overlay::Locked).then(|| locked_areas(&shown.dungeon));
    // With both, rooms show their danger and corridors their lock.
    let colour_of = |sector: usize| {
        let space = plan.sectors[sector].space;
        if shows_danger && plan.spaces[space].is_room() {
            let danger = contents.spaces[space].danger as f32 * 2.0;
            return Some(
                DANGER[0]
                    .mix(&DANGER[1], danger.min(1.0))
                    .mix(&DANGER[2], (danger - 1.0).max(0.0))
                    .with_alpha(0.85),
            );
        }
        Some(Srgba::from_u8_array_no_alpha(lock_colour(areas.as_ref()?[sector]?)).with_alpha(0.55))
    };
    for (entity, level) in levels.iter().filter(|_| shows_danger || areas.is_some()) {
        let (mut positions, mut colours) = (Vec::new(), Vec::new());
        for (sector, colour) in
            plan.sectors_on(&plan.levels[level.0]).filter_map(|sector| Some((sector, colour_of(sector)?)))
        {
            let outline = plan.outline(sector);
            let lift = |corner: Point| {
                corner.metres().extend(metres(plan.sectors[sector].floor) + 0.2).xzy().as_vec3()
            };
            positions.extend(
                triangulate(outline)
                    .into_flattened()
                    .into_iter()
                    .rev()
                    .map(|corner| lift(outline[corner as usize])),
            );
            colours.resize(positions.len(), LinearRgba::from(colour).to_f32_array());
        }
        if positions.is_empty() {
            continue;
        }
        let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours)
            .with_computed_flat_normals();
        let material =
            materials.add(StandardMaterial { unlit: true, alpha_mode: AlphaMode::Blend, ..default() });
        commands.spawn((
            FloorTint,
            Mesh3d(meshes.add(mesh)),
            MeshMaterial3d(material),
            NotShadowCaster,
            ChildOf(entity),
        ));
    }
}
