//! The materials, and their images.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Vec3;
use serde_json::{Value, json};

use super::json::List;
use super::names;
use crate::base::files::images::ImageFile;
use crate::base::files::model::{Coat, CoatMap, STRENGTH, Sampling, UNLIT};
use crate::export::ExportOptions;
use crate::theme::texture::{GLOW, Maps, Material, MaterialId, SAMPLE_STEP};

/// glTF has no ambient light, and some readers dim or ignore its lamps, so a file for any reader lets
/// each surface give off this share of its colour. It stands for the light that has bounced, and for lamps that are left out.
const AMBIENT: Vec3 = Vec3::new(0.17, 0.17, 0.19);
/// Emission does not heed the colours of vertices. This is a usual one of those that tint white.
const USUAL_TINT: f32 = 0.12;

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
    pub extensions: BTreeSet<&'static str>,
}

/// What has been listed, so that all is listed once.
#[derive(Default)]
struct Lister {
    lists: Lists,
    first_view: usize,
    samplers: Vec<Sampling>,
    /// The digest of each of the models' images, with its index, and then the image and the sampler of each texture.
    images: Vec<(u64, usize)>,
    textures: Vec<[usize; 2]>,
}

/// Those of the user's models, each once. They follow all others in the buffer.
pub(super) fn model_images<'a>(used: &[Used<'a>]) -> Vec<&'a ImageFile> {
    let maps =
        used.iter().filter_map(|used| used.material.coat()).flat_map(|coat| coat.maps.iter().flatten());
    let mut seen = BTreeSet::new();
    maps.map(|map| &map.image).filter(|image| seen.insert(image.digest)).collect()
}

/// The images are the views of the buffer from `first_view` on.
pub(super) fn lists(used: &[Used], options: &ExportOptions, first_view: usize) -> Lists {
    let mut names: Vec<Cow<str>> = used.iter().map(|used| names::plain(&used.material.name).into()).collect();
    names::make_unique(names.iter_mut());
    let mut lister = Lister { first_view, ..Lister::default() };
    for (used, name) in used.iter().zip(names) {
        let mut entry = match used.material.coat() {
            Some(coat) => lister.of_model(used.material, coat, &name, options),
            None => lister.shipped(used, &name, options),
        };
        let surface = entry["pbrMetallicRoughness"].clone();
        if glows(used.material) || entry["extensions"].get(UNLIT).is_some() {
        } else if options.bake_light {
            entry["extensions"] = json!({UNLIT: {}});
        } else if options.lights && options.target.limits_lights() {
            let tint = if used.id == MaterialId::MATTE { USUAL_TINT } else { 1.0 };
            let colour = Vec3::from(
                [0, 1, 2].map(|channel| surface["baseColorFactor"][channel].as_f64().unwrap_or(1.0) as f32),
            );
            entry["emissiveFactor"] = json!((colour * AMBIENT * tint).to_array());
            entry["emissiveTexture"] = surface["baseColorTexture"].clone();
        }
        lister
            .lists
            .extensions
            .extend([STRENGTH, UNLIT].into_iter().filter(|name| entry["extensions"].get(name).is_some()));
        lister.lists.materials.push(|material| {
            material.put("name", &name);
            let members = entry.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
            members.for_each(|(key, value)| _ = material.put(key, value));
        });
    }
    lister.lists
}

impl Lister {
    fn image(&mut self, name: String, mime_type: &str) -> usize {
        let view = self.first_view + self.lists.images.count;
        self.lists
            .images
            .push(|image| _ = image.put("name", name).put("mimeType", mime_type).put("bufferView", view))
    }

    fn texture(&mut self, source: usize, sampling: Sampling) -> usize {
        let sampler = self.samplers.iter().position(|&known| known == sampling).unwrap_or_else(|| {
            self.samplers.push(sampling);
            let keys = sampling.json();
            self.lists
                .samplers
                .push(|own| keys.as_object().into_iter().flatten().for_each(|(key, it)| _ = own.put(key, it)))
        });
        self.textures.iter().position(|&known| known == [source, sampler]).unwrap_or_else(|| {
            self.textures.push([source, sampler]);
            self.lists.textures.push(|texture| _ = texture.put("sampler", sampler).put("source", source))
        })
    }

    fn of_model(&mut self, material: &Material, coat: &Coat, name: &str, options: &ExportOptions) -> Value {
        if !options.textures {
            let (colour, emission) =
                (Vec3::from(material.colour).extend(coat.colour.w), Vec3::from(material.emissive) * GLOW);
            let metal = if coat.maps[2].is_some() { 0.0 } else { coat.metal };
            return Coat { colour, emission, metal, ..coat.clone() }.json(|_| None);
        }
        coat.json(|CoatMap { image, sampling }| {
            let known = self.images.iter().find(|known| known.0 == image.digest).map(|known| known.1);
            let source = known.unwrap_or_else(|| {
                let source = self.image(
                    format!("{name}_map_{}", self.images.len() + 1),
                    &format!("image/{}", image.format()),
                );
                self.images.push((image.digest, source));
                source
            });
            Some(self.texture(source, *sampling))
        })
    }

    fn shipped(&mut self, Used { material, maps, .. }: &Used, name: &str, options: &ExportOptions) -> Value {
        let (mut entry, mut surface) = (json!({}), json!({"metallicFactor": 0}));
        let (mut colour, mut roughness) = (Vec3::from(material.colour), material.roughness);
        match maps {
            Some(maps) if options.textures => {
                let textures = [(0, "colour"), (1, "normal"), (2, "roughness")].map(|(which, map)| {
                    let source = self.image(format!("{name}_{map}"), maps.mime_type(which));
                    json!({"index": self.texture(source, Sampling { is_sharp: maps.is_sharp[which], ..Sampling::default() })})
                });
                let [colours, normals, roughness] = textures;
                (surface["baseColorTexture"], entry["normalTexture"], surface["metallicRoughnessTexture"]) =
                    (colours, normals, roughness);
            }
            Some(maps) => {
                let some = maps[2].pixels().step_by(SAMPLE_STEP).map(|pixel| f32::from(pixel[1]) / 255.0);
                (colour, roughness) =
                    (material.mean_colour(), some.clone().sum::<f32>() / some.count() as f32);
            }
            None => {}
        }
        (surface["baseColorFactor"], surface["roughnessFactor"]) =
            (json!(colour.extend(material.opacity).to_array()), json!(roughness.min(1.0)));
        entry["pbrMetallicRoughness"] = surface;
        if material.opacity < 1.0 {
            entry["alphaMode"] = "BLEND".into();
        }
        if glows(material) {
            (entry["emissiveFactor"], entry["extensions"]) =
                (json!(material.emissive), json!({STRENGTH: {"emissiveStrength": GLOW}}));
        }
        entry
    }
}

pub(super) fn glows(material: &Material) -> bool {
    material.emissive != [0.0; 3]
}
