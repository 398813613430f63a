//! The model's meshes and materials as Bevy's.

use std::collections::{BTreeSet, HashMap};

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageAddressMode, ImageFilterMode, ImageSampler, ImageSamplerDescriptor};
use bevy::math::Affine2;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, Face, TextureDimension, TextureFormat};
use gltf::texture::WrappingMode;
use image::RgbImage;
use rayon::prelude::*;

use super::MadeOf;
use crate::base::files::model::{Alpha as Opacity, Sampling};
use crate::stages::model::{Model, Part, Vertex};
use crate::theme::Library;
use crate::theme::texture::{Coating, GLOW, MaterialId, SPAN};

const SPARE_MATERIALS: usize = 30;
/// How deep the joints of stone look at most, in metres.
const DEEPEST: f32 = 0.045;

/// One mesh from parts of one material, each with the indices of the triangles that are wanted.
pub(super) fn mesh(slices: &[(&Part, &[u32])]) -> Mesh {
    let (mut used, mut indices, mut hands): (Vec<&Vertex>, Vec<u32>, Vec<f32>) = default();
    for &(part, wanted) in slices {
        let first = used.len() as u32;
        if wanted.len() == part.indices.len() {
            indices.extend(wanted.iter().map(|index| first + index));
            used.extend(&part.vertices);
        } else {
            let mut kept = wanted.to_vec();
            kept.sort_unstable();
            kept.dedup();
            indices.extend(
                wanted.iter().map(|index| first + kept.partition_point(|other| other < index) as u32),
            );
            used.extend(kept.iter().map(|&index| &part.vertices[index as usize]));
        }
        hands.resize(used.len(), if part.is_mirrored { -1.0 } else { 1.0 });
    }
    let vertices = || used.iter();
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_POSITION,
            vertices().map(|v| v.position.to_array()).collect::<Vec<_>>(),
        )
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_NORMAL,
            vertices().map(|v| v.normal.to_array()).collect::<Vec<_>>(),
        )
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_TANGENT,
            vertices().zip(hands).map(|(v, hand)| v.tangent.extend(hand).to_array()).collect::<Vec<_>>(),
        )
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_UV_0,
            vertices().map(|v| v.uv.to_array()).collect::<Vec<_>>(),
        )
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_COLOR,
            vertices().map(|v| v.colour.extend(1.0).to_array()).collect::<Vec<_>>(),
        )
        .with_inserted_indices(Indices::U32(indices))
}

/// Paints the maps that a model needs, so that the frame which first shows them need not. Gives
/// its materials.
pub(super) fn paint_ahead(model: &Model, library: &Library) -> BTreeSet<MaterialId> {
    let used = model.meshes.materials();
    used.par_iter().for_each(|&id| _ = library[id].maps());
    used
}

/// Materials outlive dungeons, so a rebuild uploads no texture. They are known by their digests.
#[derive(Resource, Default)]
pub(super) struct MaterialHandles(HashMap<u64, Handle<StandardMaterial>>);

/// How many samples a texture takes at a glancing angle.
#[derive(Resource)]
pub(crate) struct Anisotropy(pub u16);

#[derive(bevy::ecs::system::SystemParam)]
pub(super) struct Materials<'w> {
    handles: ResMut<'w, MaterialHandles>,
    materials: ResMut<'w, Assets<StandardMaterial>>,
    images: ResMut<'w, Assets<Image>>,
    anisotropy: Res<'w, Anisotropy>,
}

impl Materials<'_> {
    /// Forgets all others once there are many, as there are after editing a theme again and again.
    pub fn keep(&mut self, library: &Library, used: &BTreeSet<MaterialId>) {
        if self.handles.0.len() > used.len() + SPARE_MATERIALS {
            self.handles.0.retain(|&digest, _| used.iter().any(|&id| library[id].digest == digest));
        }
    }

    pub fn get(&mut self, library: &Library, id: MaterialId) -> (MeshMaterial3d<StandardMaterial>, MadeOf) {
        let material = &library[id];
        let handle = self.handles.0.entry(material.digest).or_insert_with(|| {
            if let Some(coating) = &material.coating {
                return self.materials.add(of_model(coating, &mut self.images, self.anisotropy.0));
            }
            let mut map = |index: usize, format| {
                material.maps().map(|maps| {
                    self.images.add(image(&maps[index], maps.is_sharp[index], format, self.anisotropy.0))
                })
            };
            let [colours, normals, roughness] = [
                (0, TextureFormat::Rgba8UnormSrgb),
                (1, TextureFormat::Rgba8Unorm),
                (2, TextureFormat::Rgba8Unorm),
            ]
            .map(|(index, format)| map(index, format));
            let maps = material.maps();
            // It is worth its cost only where textures stay sharp at a glancing angle.
            let depths =
                maps.as_ref().and_then(|maps| maps.depths.as_ref()).filter(|_| self.anisotropy.0 > 1);
            self.materials.add(StandardMaterial {
                depth_map: depths
                    .map(|(map, _)| self.images.add(image(map, false, TextureFormat::Rgba8Unorm, 1))),
                parallax_depth_scale: depths.map_or(0.0, |&(_, depth)| depth.min(DEEPEST) / SPAN),
                max_parallax_layer_count: 6.0,
                base_color: LinearRgba::from_f32_array_no_alpha(material.colour)
                    .with_alpha(material.opacity)
                    .into(),
                alpha_mode: if material.opacity < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque },
                base_color_texture: colours,
                normal_map_texture: normals,
                metallic_roughness_texture: roughness,
                uv_transform: Affine2::from_scale(
                    material.maps().map_or(Vec2::ONE, |maps| maps.repeats.as_vec2()),
                ),
                perceptual_roughness: material.roughness,
                reflectance: 0.35,
                emissive: LinearRgba::from_f32_array_no_alpha(
                    material.emissive.map(|channel| channel * GLOW),
                ),
                ..default()
            })
        });
        (MeshMaterial3d(handle.clone()), MadeOf(id))
    }
}

fn of_model(
    Coating { coat, samples }: &Coating,
    images: &mut Assets<Image>,
    anisotropy: u16,
) -> StandardMaterial {
    let [colours, normals, roughness, emission, occlusion] = std::array::from_fn(|index| {
        let (map, pixels) = (coat.maps[index].as_ref()?, &samples[index].as_ref()?.pixels);
        let format = if index % 3 == 0 { TextureFormat::Rgba8UnormSrgb } else { TextureFormat::Rgba8Unorm };
        let image = with_mips(pixels.as_chunks().0.to_vec(), pixels.dimensions().into(), format);
        Some(images.add(Image { sampler: sampler(map.sampling, anisotropy), ..image }))
    });
    StandardMaterial {
        base_color: LinearRgba::from_vec4(coat.colour).into(),
        base_color_texture: colours,
        normal_map_texture: normals,
        metallic_roughness_texture: roughness,
        emissive_texture: emission,
        occlusion_texture: occlusion,
        metallic: coat.metal,
        perceptual_roughness: coat.roughness,
        reflectance: 0.35,
        emissive: LinearRgba::from_vec3(coat.emission),
        alpha_mode: match coat.alpha {
            Opacity::Opaque => AlphaMode::Opaque,
            Opacity::Mask(cutoff) => AlphaMode::Mask(cutoff),
            Opacity::Blend => AlphaMode::Blend,
        },
        double_sided: coat.is_two_sided,
        cull_mode: (!coat.is_two_sided).then_some(Face::Back),
        unlit: coat.is_unlit,
        parallax_depth_scale: 0.0,
        ..default()
    }
}

fn sampler(Sampling { wraps, is_sharp }: Sampling, anisotropy: u16) -> ImageSampler {
    let [address_mode_u, address_mode_v] = wraps.map(|wrap| match wrap {
        WrappingMode::Repeat => ImageAddressMode::Repeat,
        WrappingMode::MirroredRepeat => ImageAddressMode::MirrorRepeat,
        WrappingMode::ClampToEdge => ImageAddressMode::ClampToEdge,
    });
    ImageSampler::Descriptor(ImageSamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: if is_sharp { ImageFilterMode::Nearest } else { ImageFilterMode::Linear },
        // Only a sampler that always blends may be anisotropic.
        anisotropy_clamp: if is_sharp { 1 } else { anisotropy },
        ..ImageSamplerDescriptor::linear()
    })
}

/// A repeating texture.
fn image(map: &RgbImage, is_sharp: bool, format: TextureFormat, anisotropy: u16) -> Image {
    let pixels = map.as_chunks().0.iter().map(|&[red, green, blue]| [red, green, blue, 255]).collect();
    let sampler = sampler(Sampling { is_sharp, ..default() }, anisotropy);
    Image { sampler, ..with_mips(pixels, UVec2::new(map.width(), map.height()), format) }
}

/// A texture with all its mip levels. The odd row or column of one is left out of the next.
pub(crate) fn with_mips(mut pixels: Vec<[u8; 4]>, size: UVec2, format: TextureFormat) -> Image {
    let (mut start, mut width, mut height) = (0, size.x as usize, size.y as usize);
    while width.min(height) > 1 {
        for (x, y) in (0..height - 1).step_by(2).flat_map(|y| (0..width - 1).step_by(2).map(move |x| (x, y)))
        {
            let four = [0, 1, width, width + 1].map(|offset| pixels[start + y * width + x + offset]);
            pixels.push(std::array::from_fn(|channel| {
                ((four.iter().map(|pixel| u16::from(pixel[channel])).sum::<u16>() + 2) / 4) as u8
            }));
        }
        (start, width, height) = (start + width * height, width / 2, height / 2);
    }
    let extent = Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 };
    let mut image = Image::new_uninit(extent, TextureDimension::D2, format, RenderAssetUsages::RENDER_WORLD);
    image.data = Some(pixels.into_flattened());
    image.texture_descriptor.mip_level_count = size.min_element().ilog2() + 1;
    image
}
