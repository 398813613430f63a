//! Swaps the plugin's standard materials and point lights for the viewer's own shaders.

use std::collections::HashMap;

use bevy::asset::uuid_handle;
use bevy::light::NotShadowCaster;
use bevy::pbr::{ExtendedMaterial, MaterialExtension};
use bevy::prelude::*;
use bevy::render::erased_render_asset::prepare_erased_assets;
use bevy::render::render_asset::prepare_assets;
use bevy::render::render_resource::{AsBindGroup, ShaderType};
use bevy::render::texture::GpuImage;
use bevy::render::{Render, RenderApp};
use bevy::shader::ShaderRef;

use super::Torchlight;
use super::bake::Baked;
use super::buffers::texture_of;
use crate::dungeon::light::{CELL, SIDE};
use crate::plugin::MadeOf;
use crate::theme::texture::MaterialId;
use crate::viewer::Step;
use crate::viewer::levels::Stack;
use crate::viewer::shown::Shown;

const TORCHLIGHT: Handle<Shader> = uuid_handle!("6c1f0a52-3d7e-4b19-9a40-5e2b7c8d1f01");
const FLAME: Handle<Shader> = uuid_handle!("6c1f0a52-3d7e-4b19-9a40-5e2b7c8d1f02");

type Lit = ExtendedMaterial<StandardMaterial, Torchlit>;

pub(super) fn plugin(app: &mut App) {
    let mut shaders = app.world_mut().resource_mut::<Assets<Shader>>();
    for (handle, source, path) in [
        (TORCHLIGHT, include_str!("../../../shaders/torchlight.wgsl"), "shaders/torchlight.wgsl"),
        (FLAME, include_str!("../../../shaders/flame.wgsl"), "shaders/flame.wgsl"),
    ] {
        _ = shaders.insert(&handle, Shader::from_wgsl(source, path));
    }
    app.add_plugins((MaterialPlugin::<Lit>::default(), MaterialPlugin::<Flame>::default()))
        .init_resource::<Swapped>()
        .add_systems(Update, (relight, swap).chain().in_set(Step::Present).run_if(resource_exists::<Shown>))
        .add_observer(|added: On<Add, PointLight>, mut commands: Commands| {
            _ = commands.entity(added.entity).try_insert(Visibility::Hidden)
        });
    // Bevy leaves their order open, and a material that comes before its new textures is missing for a frame.
    let between =
        (|| {}).after(prepare_assets::<GpuImage>).before(prepare_erased_assets::<MeshMaterial3d<Lit>>);
    app.sub_app_mut(RenderApp).add_systems(Render, between);
}

#[derive(Clone, Copy, Default, ShaderType)]
struct Uniforms {
    plots: Vec4,
    corner: Vec2,
    cells: UVec2,
    cell: f32,
    is_water: u32,
    baked_cell: f32,
    baked_side: i32,
    starts: UVec4,
}

#[derive(Asset, AsBindGroup, Clone, Default, TypePath)]
struct Torchlit {
    #[uniform(100)]
    settings: Uniforms,
    #[texture(101, sample_type = "u_int", visibility(fragment))]
    lamps: Handle<Image>,
    #[texture(102, sample_type = "u_int", visibility(fragment))]
    baked: Handle<Image>,
}

impl MaterialExtension for Torchlit {
    fn fragment_shader() -> ShaderRef {
        TORCHLIGHT.into()
    }
}

#[derive(Asset, AsBindGroup, Clone, TypePath)]
struct Flame {
    #[uniform(0)]
    /// Its alpha is 1 for fire, and 0 for the dust in a shaft of light.
    glow: LinearRgba,
}

impl Material for Flame {
    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Add
    }
    fn vertex_shader() -> ShaderRef {
        FLAME.into()
    }

    fn fragment_shader() -> ShaderRef {
        FLAME.into()
    }
}

#[derive(Resource, Default)]
struct Swapped {
    /// What every lit material has.
    torchlit: Torchlit,
    /// Each by its id and its digest.
    lit: HashMap<(MaterialId, u64), Handle<Lit>>,
    flames: HashMap<MaterialId, Handle<Flame>>,
}

impl Swapped {
    fn extension(&self, id: MaterialId) -> Torchlit {
        let settings = Uniforms { is_water: u32::from(id == MaterialId::WATER), ..self.torchlit.settings };
        Torchlit { settings, ..self.torchlit.clone() }
    }
}

fn relight(
    (shown, light, baked): (Res<Shown>, Res<Torchlight>, Res<Baked>),
    stack: Res<Stack>,
    mut swapped: ResMut<Swapped>,
    mut images: ResMut<Assets<Image>>,
    mut materials: ResMut<Assets<Lit>>,
) {
    let torchlit = &mut swapped.torchlit;
    if baked.is_changed() {
        torchlit.baked = images.add(texture_of(&baked.0));
    } else if !light.is_changed() && torchlit.settings.plots == stack.plots() {
        return;
    }
    torchlit.settings = Uniforms {
        baked_cell: CELL,
        baked_side: SIDE,
        plots: stack.plots(),
        corner: light.corner,
        cell: light.cell,
        cells: light.cells,
        is_water: 0,
        starts: light.starts.extend(0).extend(0),
    };
    torchlit.lamps = images.add(texture_of(&light.bytes));
    swapped.lit.retain(|&(id, digest), _| {
        shown.materials.contains(&id) && shown.dungeon.library()[id].digest == digest
    });
    for (&(id, _), handle) in &swapped.lit {
        if let Some(mut material) = materials.get_mut(handle) {
            material.extension = swapped.extension(id);
        }
    }
}

fn swap(
    mut commands: Commands,
    meshes: Query<(Entity, &MadeOf, &MeshMaterial3d<StandardMaterial>)>,
    mut swapped: ResMut<Swapped>,
    (shown, standard): (Res<Shown>, Res<Assets<StandardMaterial>>),
    mut lit: ResMut<Assets<Lit>>,
    mut flames: ResMut<Assets<Flame>>,
) {
    for (entity, &MadeOf(id), handle) in &meshes {
        let Some(base) = standard.get(handle) else { continue };
        let mut entity = commands.entity(entity);
        entity.try_remove::<MeshMaterial3d<StandardMaterial>>();
        if matches!(id, MaterialId::FLAME | MaterialId::BEAM) {
            let glow = base.emissive.with_alpha(f32::from(id == MaterialId::FLAME));
            let flame = swapped.flames.entry(id).or_insert_with(|| flames.add(Flame { glow }));
            entity.try_insert((MeshMaterial3d(flame.clone()), NotShadowCaster));
        } else {
            let extension = swapped.extension(id);
            let material = swapped.lit.entry((id, shown.dungeon.library()[id].digest)).or_insert_with(|| {
                // The shader has a parallax of its own.
                lit.add(Lit {
                    base: StandardMaterial { max_parallax_layer_count: 0.0, ..base.clone() },
                    extension,
                })
            });
            entity.try_insert(MeshMaterial3d(material.clone()));
        }
    }
}
