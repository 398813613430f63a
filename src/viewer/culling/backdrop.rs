//! A large dungeon from afar: each level is one flat picture, under the chunks that are drawn in full.

use bevy::asset::uuid_handle;
use bevy::light::NotShadowCaster;
use bevy::pbr::{ExtendedMaterial, MaterialExtension};
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;

use super::canvas::Backdrop;
use super::{Index, detail_reach};
use crate::plugin::{DungeonScene, Level, Spawned, Wanted};
use crate::viewer::Step;
use crate::viewer::camera::Rig;
use crate::viewer::levels::Stack;
use crate::viewer::redraw::Redraw;
use crate::viewer::shown::Shown;
use crate::viewer::tasks::Afterwork;
use crate::viewer::vantage::Vantage;

const SHADER: Handle<Shader> = uuid_handle!("6c1f0a52-3d7e-4b19-9a40-5e2b7c8d1f03");
/// How far under its floor a picture lies, in metres.
const DEPTH: f32 = 0.7;

type BackdropMaterial = ExtendedMaterial<StandardMaterial, Fading>;

pub(super) fn plugin(app: &mut App) {
    let shader = Shader::from_wgsl(include_str!("../../../shaders/backdrop.wgsl"), "shaders/backdrop.wgsl");
    _ = app.world_mut().resource_mut::<Assets<Shader>>().insert(&SHADER, shader);
    app.add_plugins(MaterialPlugin::<BackdropMaterial>::default())
        .add_systems(Update, (spawn, show).chain().in_set(Step::Present).run_if(resource_exists::<Shown>));
}

#[derive(Asset, AsBindGroup, Clone, Default, TypePath)]
struct Fading {
    #[uniform(100)]
    detail: Vec4,
}

impl MaterialExtension for Fading {
    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }
}

fn spawn(
    mut commands: Commands,
    (shown, index, mut redraw): (Res<Shown>, Res<Index>, ResMut<Redraw>),
    mut painting: Local<Afterwork<Vec<Backdrop>>>,
    levels: Query<(Entity, &Level)>,
    old: Query<Entity, With<MeshMaterial3d<BackdropMaterial>>>,
    (mut images, mut meshes): (ResMut<Assets<Image>>, ResMut<Assets<Mesh>>),
    mut materials: ResMut<Assets<BackdropMaterial>>,
) {
    let painted = painting.follow(&shown.dungeon, shown.is_changed() && !index.is_small, Backdrop::all);
    if painting.is_busy() {
        redraw.request();
    }
    let Some(backdrops) = (if index.is_small { shown.is_changed().then(Vec::new) } else { painted }) else {
        return;
    };
    old.iter().for_each(|backdrop| commands.entity(backdrop).try_despawn());
    for (index, Backdrop { image, area, floor }) in backdrops.into_iter().enumerate() {
        let Some((level, _)) = levels.iter().find(|(_, level)| level.0 == index) else { continue };
        let base = StandardMaterial {
            base_color_texture: Some(images.add(image)),
            alpha_mode: AlphaMode::Blend,
            perceptual_roughness: 1.0,
            reflectance: 0.0,
            ..default()
        };
        commands.spawn((
            Mesh3d(meshes.add(Plane3d::new(Vec3::Y, area.half_size()))),
            MeshMaterial3d(materials.add(BackdropMaterial { base, extension: default() })),
            Transform::from_translation(area.center().extend(floor - DEPTH).xzy()),
            NotShadowCaster,
            ChildOf(level),
        ));
    }
}

fn show(
    (vantage, stack, rig): (Res<Vantage>, Res<Stack>, Single<&Rig>),
    stage: Single<(&DungeonScene, &Wanted, &Spawned)>,
    mut flats: Query<(&MeshMaterial3d<BackdropMaterial>, &mut Visibility)>,
    mut materials: ResMut<Assets<BackdropMaterial>>,
) {
    let (scene, wanted, spawned) = *stage;
    for (handle, mut visibility) in &mut flats {
        visibility.set_if_neq(if vantage.is_cut { Visibility::Inherited } else { Visibility::Hidden });
        if let Some(mut material) = vantage.is_cut.then(|| materials.get_mut(handle)).flatten() {
            material.extension.detail.x = detail_reach(scene, wanted, spawned, &stack, rig.now.eye);
        }
    }
}
