//! How much the picture may cost.

use bevy::anti_alias::fxaa::Fxaa;
use bevy::light::DirectionalLightShadowMap;
use bevy::post_process::bloom::Bloom;
use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use wgpu::DeviceType;

use crate::plugin::Anisotropy;
use crate::viewer::Launch;
use crate::viewer::camera::Rig;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, choose).add_systems(Update, apply.run_if(resource_changed::<Quality>));
}

#[derive(Resource, Clone, Copy, Debug, PartialEq, PartialOrd)]
#[cfg_attr(not(target_family = "wasm"), derive(clap::ValueEnum))]
pub(crate) enum Quality {
    Low,
    Medium,
    High,
}

impl Quality {
    pub const ALL: [(Self, &str, &str); 3] = [
        (
            Self::Low,
            "Low",
            "For old graphics, or none: torch shadows, but no smoothing, glow or far props, and flames rest when you do.",
        ),
        (
            Self::Medium,
            "Medium",
            "For integrated graphics: smoothed edges, glow, moving flames and water, and sun shadows.",
        ),
        (Self::High, "High", "For a graphics card: multisampled edges and finer sun shadows."),
    ];
}

fn choose(mut commands: Commands, adapter: Res<RenderAdapterInfo>, launch: Res<Launch>) {
    let quality = launch.quality.unwrap_or(match adapter.device_type {
        DeviceType::DiscreteGpu => Quality::High,
        DeviceType::Cpu if launch.screenshot.is_none() => Quality::Low,
        _ => Quality::Medium,
    });
    commands.insert_resource(quality);
    commands.insert_resource(Anisotropy(if quality == Quality::Low { 1 } else { 8 }));
}

fn apply(mut commands: Commands, quality: Res<Quality>, camera: Single<Entity, With<Rig>>) {
    let is_high = *quality == Quality::High;
    commands.insert_resource(DirectionalLightShadowMap { size: if is_high { 4096 } else { 2048 } });
    commands
        .entity(*camera)
        .remove::<Bloom>()
        .insert((
            if is_high { Msaa::Sample4 } else { Msaa::Off },
            Fxaa { enabled: *quality == Quality::Medium, ..default() },
        ))
        .insert_if(Bloom { intensity: 0.1, ..Bloom::NATURAL }, || *quality > Quality::Low);
}
