//! From inside, the dungeon is whole, torchlit and foggy. From above, it is cut open in daylight.

mod lamps;
mod materials;
mod quality;
mod sight;

use bevy::camera::Hdr;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::light::cluster::ClusterConfig;
use bevy::light::{CascadeShadowConfig, CascadeShadowConfigBuilder};
use bevy::prelude::*;
use bevy::render::view::{ColorGrading, ColorGradingGlobal};

pub(super) use self::lamps::Lamps;
pub(crate) use self::quality::Quality;
pub(super) use self::sight::Torchlight;
use super::Step;
use super::builder::Shown;
use super::camera::Rig;
use super::levels::Stack;
use crate::geom::metres;
use crate::model::Layer;
use crate::plugin::Seen;

const DARKNESS: Color = Color::srgb(0.075, 0.082, 0.105);
/// How far over the roof the daylight is full, in metres.
const DAWN: f32 = 6.0;

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(DARKNESS))
        .init_resource::<Vantage>()
        .add_plugins((lamps::plugin, materials::plugin, quality::plugin))
        .add_systems(PostStartup, equip)
        .add_systems(
            Update,
            (find_vantage.in_set(Step::Look), (cut_open, light).in_set(Step::Present))
                .run_if(resource_exists::<Shown>),
        );
}

/// How far the camera has risen out of the dungeon, from 0 inside it to 1 well above it.
#[derive(Resource, Default)]
pub(super) struct Vantage(f32);

impl Vantage {
    pub fn is_above(&self) -> bool {
        self.0 > 0.0
    }
}

fn equip(mut commands: Commands, camera: Single<Entity, With<Rig>>) {
    let sun = DirectionalLight { color: Color::srgb(0.92, 0.94, 1.0), ..default() };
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

pub(super) fn find_vantage(
    shown: Res<Shown>,
    stack: Res<Stack>,
    rig: Single<&Rig>,
    mut roofs: Local<Vec<f32>>,
    mut vantage: ResMut<Vantage>,
) {
    let (plan, ceilings) = (&shown.dungeon.plan, &shown.dungeon.model.ceilings);
    if shown.is_changed() {
        *roofs = vec![f32::MIN; plan.levels.len()];
        for (sector, &ceiling) in ceilings.iter().enumerate() {
            let roof = &mut roofs[plan.level_of(sector)];
            *roof = roof.max(metres(ceiling) as f32);
        }
    }
    let outside = |level: usize| {
        let (height, floor) = (rig.eye.y - stack.offset(level)?, metres(plan.levels[level].elevation) as f32);
        // Together, the rock between two levels counts as inside.
        let lowest = if stack.is_together() { f32::MIN } else { floor - 1.0 };
        Some((height - roofs[level]).max(lowest - height))
    };
    vantage.0 = ((0..plan.levels.len()).filter_map(outside).fold(DAWN, f32::min) / DAWN).max(0.0);
}

fn cut_open(vantage: Res<Vantage>, mut meshes: Query<(&Seen, &mut Visibility)>) {
    let hidden = if vantage.is_above() { Layer::High } else { Layer::Cap };
    for (seen, mut visibility) in &mut meshes {
        visibility.set_if_neq(if seen.0 == hidden { Visibility::Hidden } else { Visibility::Inherited });
    }
}

fn light(
    (vantage, stack, quality): (Res<Vantage>, Res<Stack>, Res<Quality>),
    mut ambient: ResMut<GlobalAmbientLight>,
    sun: Single<(&mut DirectionalLight, &mut CascadeShadowConfig)>,
    camera: Single<(&Rig, &mut DistanceFog)>,
) {
    let ((mut sun, mut shadows), (rig, mut fog)) = (sun.into_inner(), camera.into_inner());
    ambient.color = Color::srgb(0.7, 0.8, 1.0);
    ambient.brightness = 190.0.lerp(400.0, vantage.0);
    sun.illuminance = 2500.0 * vantage.0;
    // Levels that are seen together would shade each other.
    sun.shadow_maps_enabled = vantage.is_above() && *quality > Quality::Low && stack.shows_one();
    let height = stack.altitude(rig.eye).max(5.0);
    *shadows = CascadeShadowConfigBuilder {
        num_cascades: 1,
        minimum_distance: height * 0.5,
        maximum_distance: height * 1.8 + 50.0,
        ..default()
    }
    .build();
    fog.falloff = FogFalloff::Exponential { density: 0.022 * (1.0 - vantage.0) };
}
