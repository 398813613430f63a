//! The materials, and their images.

use std::borrow::Cow;
use std::sync::Arc;

use glam::Vec3;
use image::RgbImage;

use super::json::List;
use super::names;
use crate::export::ExportOptions;
use crate::theme::Colour;
use crate::theme::texture::{GLOW, Maps, Material, MaterialId};

/// A mean is taken over every so many pixels. It is prime, so that it falls in with no pattern.
const SAMPLE_STEP: usize = 61;
/// glTF has no ambient light, and some readers dim or ignore its lamps, so a file for any reader lets
/// each surface give off this share of its colour. It stands for the light that has bounced, and for lamps that are left out.
const AMBIENT: Vec3 = Vec3::new(0.17, 0.17, 0.19);
/// Emission does not heed the colours of vertices. This is a usual one of those that tint white.
const USUAL_TINT: f32 = 0.12;

pub(super) const UNLIT: &str = "KHR_materials_unlit";
const NEAREST: u32 = 9728;
const LINEAR: u32 = 9729;
const LINEAR_MIPMAP_LINEAR: u32 = 9987;

/// A material of the file.
pub(super) struct Used<'a> {
    pub id: MaterialId,
    pub material: &'a Material,
    pub maps: Option<Arc<Maps>>,
}

#[derive(Default)]
pub(super) struct Lists {
    pub materials: List,
    pub samplers: List,
    pub textures: List,
    pub images: List,
}

/// The images are the views of the buffer from `first_view` on, three to a material with maps.
pub(super) fn lists(used: &[Used], options: &ExportOptions, first_view: usize) -> Lists {
    let mut names: Vec<Cow<str>> = used.iter().map(|used| names::plain(&used.material.name).into()).collect();
    names::make_unique(names.iter_mut());
    let (mut lists, mut samplers) = (Lists::default(), [None; 2]);
    for (Used { id, material, maps }, name) in used.iter().zip(names) {
        let (mut colour, mut roughness, mut textures) =
            (material.colour, material.roughness, [const { None }; 3]);
        match maps {
            Some(maps) if options.textures => {
                textures = [(0, "colour"), (1, "normal"), (2, "roughness")].map(|(which, map)| {
                    let view = first_view + lists.images.count;
                    let source = lists.images.push(|image| {
                        image.put("name", format!("{name}_{map}")).put("mimeType", maps.mime_type(which));
                        image.put("bufferView", view);
                    });
                    let is_sharp = maps.is_sharp[which];
                    let sampler = *samplers[usize::from(is_sharp)].get_or_insert_with(|| {
                        lists.samplers.push(|sampler| {
                            sampler.put("magFilter", if is_sharp { NEAREST } else { LINEAR });
                            sampler.put("minFilter", LINEAR_MIPMAP_LINEAR);
                        })
                    });
                    let index = lists
                        .textures
                        .push(|texture| _ = texture.put("sampler", sampler).put("source", source));
                    Some(serde_json::json!({"index": index}))
                });
            }
            Some(maps) => {
                colour = mean(&maps[0], |pixel| Colour(pixel).linear()).to_array();
                roughness = mean(&maps[2], |pixel| pixel.map(|byte| f32::from(byte) / 255.0)).y;
            }
            None => {}
        }
        let [colour_map, normal_map, roughness_map] = textures;
        lists.materials.push(|entry| {
            entry.put("name", &name).maybe("normalTexture", normal_map);
            entry.object("pbrMetallicRoughness", |surface| {
                surface.put("baseColorFactor", Vec3::from(colour).extend(material.opacity).to_array());
                surface.put("metallicFactor", 0).put("roughnessFactor", roughness);
                surface
                    .maybe("baseColorTexture", colour_map.as_ref())
                    .maybe("metallicRoughnessTexture", roughness_map);
            });
            entry.maybe("alphaMode", (material.opacity < 1.0).then_some("BLEND"));
            if glows(material) {
                entry.put("emissiveFactor", material.emissive).object("extensions", |extensions| {
                    extensions.object("KHR_materials_emissive_strength", |glow| {
                        _ = glow.put("emissiveStrength", GLOW)
                    });
                });
            } else if options.bake_light {
                entry.object("extensions", |extensions| _ = extensions.put(UNLIT, serde_json::json!({})));
            } else if options.lights && options.target.limits_lights() {
                let tint = if *id == MaterialId::MATTE { USUAL_TINT } else { 1.0 };
                entry.put("emissiveFactor", (Vec3::from(colour) * AMBIENT * tint).to_array());
                entry.maybe("emissiveTexture", colour_map);
            }
        });
    }
    lists
}

pub(super) fn glows(material: &Material) -> bool {
    material.emissive != [0.0; 3]
}

fn mean(image: &RgbImage, value: impl Fn([u8; 3]) -> [f32; 3]) -> Vec3 {
    let samples = image.pixels().step_by(SAMPLE_STEP).map(|pixel| Vec3::from(value(pixel.0)));
    let (sum, count) = samples.fold((Vec3::ZERO, 0.0), |(sum, count), sample| (sum + sample, count + 1.0));
    (sum / count).min(Vec3::ONE)
}
