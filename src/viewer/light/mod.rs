//! From inside, the dungeon is whole, torchlit and foggy. From above, it is cut open in daylight.

mod quality;
mod buffers;
mod lamps;
mod bake;
mod materials;

use bevy::camera::Hdr;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::light::cluster::ClusterConfig;
use bevy::light::{CascadeShadowConfig, CascadeShadowConfigBuilder};
use bevy::prelude::*;
use bevy::render::view::{ColorGrading, ColorGradingGlobal};

pub(super) use self::buffers::Torchlight;
pub(super) use self::lamps::ShownLamps;
pub(crate) use self::quality::Quality;

use super::Step;
use super::camera::Rig;
use super::culling::{FOG, InSight};
use super::levels::Stack;
use super::redraw::Redraw;
use super::shown::Shown;
use super::vantage::Vantage;
use crate::dungeon::light::AMBIENT;
use crate::plugin::{Holds, MadeOf, Seen};
use crate::stages::model::Layer;

const DARKNESS: Color = Color::srgb(0.035, 0.04, 0.06);
/// What a dungeon that is cut open stands on, and the light around it.
const TABLE: Color = Color::srgb(0.17, 0.185, 0.22);
const SKY: Vec3 = Vec3::new(0.62, 0.66, 0.74);

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(DARKNESS))
        .add_plugins((lamps::plugin, bake::plugin, materials::plugin, quality::plugin))
        .add_systems(PostStartup, equip)
        .add_systems(
            Update,
            (hide_meshes, light, animate).in_set(Step::Present).run_if(resource_exists::<Shown>),
        );
}

fn equip(mut commands: Commands, camera: Single<Entity, With<Rig>>) {
    let sun = DirectionalLight { color: Color::srgb(1.0, 0.97, 0.92), ..default() };
    commands.spawn((sun, Transform::default().looking_to(Vec3::new(0.5, -1.0, -0.3), Vec3::Y)));
    let global = ColorGradingGlobal { exposure: 0.15, post_saturation: 1.08, ..default() };
    commands.entity(*camera).insert(ColorGrading { global, ..default() });
    // Torches are lit by our own shader, so Bevy has no lights to cluster.
    commands.entity(*camera).insert((
        Hdr,
        Tonemapping::TonyMcMapface,
        DistanceFog { color: DARKNESS, ..default() },
        ClusterConfig::Single,
    ));
}

fn animate(vantage: Res<Vantage>, quality: Res<Quality>, mut redraw: ResMut<Redraw>) {
    redraw.has_flames = *quality > Quality::Low && !vantage.is_cut;
}

/// Cuts the dungeon open, or shuts it. At low quality, a faint prop shows only what glows of it.
fn hide_meshes(
    (vantage, quality): (Res<Vantage>, Res<Quality>),
    (shown, in_sight): (Res<Shown>, Res<InSight>),
    holders: Query<&Holds>,
    mut meshes: Query<(&Seen, &MadeOf, &ChildOf, &mut Visibility)>,
) {
    let hidden = if vantage.is_cut { Layer::High } else { Layer::Cap };
    let is_thinned = *quality == Quality::Low && !in_sight.faint.is_empty();
    let is_faint =
        |parent| matches!(holders.get(parent), Ok(Holds::Detail(node)) if in_sight.faint.contains(node));
    let glows = |&MadeOf(material): &MadeOf| shown.dungeon.library()[material].emissive != [0.0; 3];
    for (seen, made_of, parent, mut visibility) in &mut meshes {
        let is_hidden = seen.0 == hidden || is_thinned && is_faint(parent.0) && !glows(made_of);
        visibility.set_if_neq(if is_hidden { Visibility::Hidden } else { Visibility::Inherited });
    }
}

fn light(
    (vantage, stack, quality): (Res<Vantage>, Res<Stack>, Res<Quality>),
    (mut ambient, mut clear): (ResMut<GlobalAmbientLight>, ResMut<ClearColor>),
    sun: Single<(&mut DirectionalLight, &mut CascadeShadowConfig)>,
    camera: Single<(&Rig, &mut DistanceFog)>,
) {
    let ((mut sun, mut shadows), (rig, mut fog)) = (sun.into_inner(), camera.into_inner());
    // Bevy's exposure is a thousandth of that which candelas are meant for.
    ambient.color = LinearRgba::from_vec3(AMBIENT.lerp(SKY, vantage.daylight)).into();
    (ambient.brightness, sun.illuminance) = (1000.0, 5200.0 * vantage.daylight);
    clear.0 = DARKNESS.mix(&TABLE, vantage.daylight);
    // Levels that are seen together would shade each other.
    sun.shadow_maps_enabled = vantage.is_cut && *quality > Quality::Low && !stack.overlaps();
    let height = stack.altitude(rig.now.eye).max(5.0);
    *shadows = CascadeShadowConfigBuilder {
        num_cascades: 1,
        minimum_distance: height * 0.5,
        maximum_distance: height * 1.8 + 50.0,
        ..default()
    }
    .build();
    fog.falloff = FogFalloff::Exponential { density: FOG * (1.0 - vantage.daylight) };
}
