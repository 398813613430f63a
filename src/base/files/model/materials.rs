//! Reads a model's materials.

use glam::{Affine2, Mat2, Vec2, Vec3, Vec4};
use gltf::json::image::Image;
use gltf::json::material::{AlphaMode, Material};
use gltf::json::texture::MagFilter;
use gltf::json::{Index, Root};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::accessors::{item, known};
use super::{Alpha, Coat, CoatMap, STRENGTH, Sampling, TRANSFORM, UNLIT, damaged};
use crate::base::error::{Error, Result};
use crate::base::files::images::ImageFile;

const GLOSSINESS: &str = "KHR_materials_pbrSpecularGlossiness";
const TRANSMISSION: &str = "KHR_materials_transmission";
const MAPS: [&str; 5] = ["colour", "normal", "roughness", "emission", "occlusion"];

/// Which of a mesh's sets of UVs a map takes, and what it does to them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Mapping {
    pub set: u32,
    pub transform: Affine2,
}

/// What all of glTF's references to a texture have in common.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Reference {
    index: u32,
    #[serde(default)]
    tex_coord: u32,
    #[serde(default)]
    extensions: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct UvTransform {
    offset: [f32; 2],
    rotation: f32,
    scale: Option<[f32; 2]>,
    tex_coord: Option<u32>,
}

impl Reference {
    fn of(info: &impl Serialize) -> Result<Option<Self>> {
        serde_json::to_value(info).and_then(serde_json::from_value).map_err(damaged)
    }

    fn mapping(&self) -> Result<Mapping> {
        let own = Option::<UvTransform>::deserialize(&self.extensions[TRANSFORM]).map_err(damaged)?;
        let UvTransform { offset, rotation, scale, tex_coord } = own.unwrap_or_default();
        let ((sine, cosine), [wide, high]) = (libm::sincosf(rotation), scale.unwrap_or([1.0; 2]));
        let matrix = Mat2::from_cols(Vec2::new(cosine, -sine) * wide, Vec2::new(sine, cosine) * high);
        let transform = Affine2::from_mat2_translation(matrix, offset.into());
        Ok(Mapping { set: tex_coord.unwrap_or(self.tex_coord), transform })
    }

    fn map(&self, root: &Root, image: &mut dyn FnMut(Index<Image>) -> Result<ImageFile>) -> Result<CoatMap> {
        let texture = item(&root.textures, Index::new(self.index))?;
        if let Some(kind) = texture.extensions.iter().flat_map(|all| all.others.keys()).next()
            && texture.source.value() >= root.images.len()
        {
            return Err(Error::input(format_args!(
                "has textures that are compressed with {kind}; export it with PNG or JPEG images"
            )));
        }
        let mut sampling = Sampling::default();
        if let Some(sampler) = texture.sampler.map(|sampler| item(&root.samplers, sampler)).transpose()? {
            sampling.wraps = [known(&sampler.wrap_s, "a wrapping")?, known(&sampler.wrap_t, "a wrapping")?];
            sampling.is_sharp =
                sampler.mag_filter.is_some_and(|filter| known(&filter, "") == Ok(MagFilter::Nearest));
        }
        Ok(CoatMap { image: image(texture.source)?, sampling })
    }
}

/// With the mapping that all its maps share.
pub(super) fn coat(
    root: &Root,
    material: &Material,
    image: &mut dyn FnMut(Index<Image>) -> Result<ImageFile>,
    left_out: &mut Vec<String>,
) -> Result<(Coat, Mapping)> {
    let (surface, added) =
        (&material.pbr_metallic_roughness, material.extensions.clone().unwrap_or_default().others);
    let number = |extension: &str, key: &str| Some(added.get(extension)?[key].as_f64()? as f32);
    let mut references = [
        Reference::of(&surface.base_color_texture)?,
        Reference::of(&material.normal_texture)?,
        Reference::of(&surface.metallic_roughness_texture)?,
        Reference::of(&material.emissive_texture)?,
        Reference::of(&material.occlusion_texture)?,
    ];
    let mut coat = Coat {
        colour: surface.base_color_factor.0.into(),
        metal: surface.metallic_factor.0,
        roughness: surface.roughness_factor.0,
        emission: Vec3::from(material.emissive_factor.0)
            * number(STRENGTH, "emissiveStrength").unwrap_or(1.0),
        alpha: match known(&material.alpha_mode, "an alpha mode")? {
            AlphaMode::Opaque => Alpha::Opaque,
            AlphaMode::Mask => Alpha::Mask(material.alpha_cutoff.unwrap_or_default().0.clamp(0.0, 2.0)),
            AlphaMode::Blend => Alpha::Blend,
        },
        is_two_sided: material.double_sided,
        is_unlit: added.contains_key(UNLIT),
        normal_scale: material.normal_texture.as_ref().map_or(1.0, |map| map.scale.clamp(-100.0, 100.0)),
        ..Coat::default()
    };
    if let Some(older) = added.get(GLOSSINESS) {
        let diffuse = <[f32; 4]>::deserialize(&older["diffuseFactor"]).unwrap_or([1.0; 4]);
        let gloss = number(GLOSSINESS, "glossinessFactor").unwrap_or(1.0);
        (coat.colour, coat.metal, coat.roughness) = (diffuse.into(), 0.0, (1.0 - gloss).max(0.4));
        (references[0], references[2]) = (Reference::of(&older["diffuseTexture"])?, None);
    }
    // Glass would hide what it holds.
    if let Some(share) = number(TRANSMISSION, "transmissionFactor").filter(|&share| share > 0.0) {
        (coat.alpha, coat.colour.w) = (Alpha::Blend, coat.colour.w * (1.0 - 0.7 * share));
    }
    coat.colour = coat.colour.max(Vec4::ZERO).min(Vec4::ONE);
    coat.emission = coat.emission.max(Vec3::ZERO).min(Vec3::splat(1000.0));
    [coat.metal, coat.roughness] = [coat.metal, coat.roughness].map(|share| share.clamp(0.0, 1.0));
    left_out.extend(added.keys().filter(|name| ![STRENGTH, UNLIT].contains(&name.as_str())).cloned());
    let mut shared = None;
    for ((map, reference), name) in coat.maps.iter_mut().zip(references).zip(MAPS) {
        let Some(reference) = reference else { continue };
        let mapping = reference.mapping()?;
        if *shared.get_or_insert(mapping) == mapping {
            *map = Some(reference.map(root, image)?);
        } else {
            left_out.push(format!("the {name} map, which has UVs of its own"));
        }
    }
    Ok((coat, shared.unwrap_or_default()))
}
