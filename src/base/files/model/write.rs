//! Writes a model as a `.glb` that holds only what is drawn: no name, path, author or tool.

use glam::Vec3;
use serde_json::{Value, json};

use super::{Alpha, Coat, CoatMap, HullCorner, STRENGTH, Sampling, Sculpt, UNLIT};
use crate::base::geom::box_around;

const NEAREST: u32 = 9728;
const LINEAR: u32 = 9729;
const LINEAR_MIPMAP_LINEAR: u32 = 9987;

impl Sampling {
    /// As glTF has it.
    pub fn json(self) -> Value {
        let mut sampler = json!({"magFilter": if self.is_sharp { NEAREST } else { LINEAR }, "minFilter": LINEAR_MIPMAP_LINEAR});
        for (key, wrap) in ["wrapS", "wrapT"].into_iter().zip(self.wraps) {
            if wrap != Default::default() {
                sampler[key] = wrap.as_gl_enum().into();
            }
        }
        sampler
    }
}

impl Coat {
    /// As glTF has it. `texture` gives the index of a map, if that is to be written.
    pub fn json(&self, mut texture: impl FnMut(&CoatMap) -> Option<usize>) -> Value {
        // A power of two, so that dividing by it loses nothing.
        let strength = (self.emission.max_element().ceil() as u32).next_power_of_two();
        let mut material = json!({
            "pbrMetallicRoughness": {
                "baseColorFactor": self.colour.to_array(),
                "metallicFactor": self.metal,
                "roughnessFactor": self.roughness,
            },
            "emissiveFactor": (self.emission / strength as f32).to_array(),
            "doubleSided": self.is_two_sided,
        });
        let keys = ["baseColor", "normal", "metallicRoughness", "emissive", "occlusion"];
        for (key, map) in keys.into_iter().zip(&self.maps) {
            let Some(index) = map.as_ref().and_then(&mut texture) else { continue };
            let name = format!("{key}Texture");
            match key {
                "baseColor" | "metallicRoughness" => {
                    material["pbrMetallicRoughness"][name] = json!({"index": index})
                }
                "normal" => material[name] = json!({"index": index, "scale": self.normal_scale}),
                _ => material[name] = json!({"index": index}),
            }
        }
        match self.alpha {
            Alpha::Opaque => {}
            Alpha::Mask(cutoff) => {
                (material["alphaMode"], material["alphaCutoff"]) = ("MASK".into(), cutoff.into())
            }
            Alpha::Blend => material["alphaMode"] = "BLEND".into(),
        }
        if self.is_unlit {
            material["extensions"][UNLIT] = json!({});
        } else if strength > 1 {
            material["extensions"][STRENGTH] = json!({"emissiveStrength": strength});
        }
        material
    }
}

/// Its images stay outside, each under its [name](crate::base::files::images::ImageFile::name).
pub(crate) fn glb(sculpt: &Sculpt) -> Vec<u8> {
    let (mut chunk, mut views, mut accessors) = (Vec::<u8>::new(), Vec::new(), Vec::new());
    let mut add = |words: Vec<u32>, mut accessor: Value| {
        accessor["bufferView"] = views.len().into();
        views.push(json!({"buffer": 0, "byteOffset": chunk.len(), "byteLength": words.len() * 4}));
        chunk.extend(words.into_iter().flat_map(u32::to_le_bytes));
        accessors.push(accessor);
        accessors.len() - 1
    };
    let (mut nodes, mut meshes) = (Vec::new(), Vec::new());
    for hull in &sculpt.hulls {
        let places = hull.corners.iter().map(|corner| corner.position);
        let [min, max] = box_around(places);
        let mut floats = |shape: &str, pick: fn(&HullCorner) -> &[f32]| {
            let mut accessor = json!({"componentType": 5126, "count": hull.corners.len(), "type": shape});
            if shape == "POSITION" {
                accessor = json!({"componentType": 5126, "count": hull.corners.len(), "type": "VEC3",
                    "min": min.to_array(), "max": max.to_array()});
            }
            add(hull.corners.iter().flat_map(pick).map(|number| number.to_bits()).collect(), accessor)
        };
        let mut attributes = json!({
            "POSITION": floats("POSITION", |corner| corner.position.as_ref()),
            "NORMAL": floats("VEC3", |corner| corner.normal.as_ref()),
            "TEXCOORD_0": floats("VEC2", |corner| corner.uv.as_ref()),
        });
        if sculpt.coats[hull.coat].maps[1].is_some() {
            attributes["TANGENT"] = floats("VEC4", |corner| corner.tangent.as_ref()).into();
        }
        if hull.corners.iter().any(|corner| corner.colour != Vec3::ONE) {
            attributes["COLOR_0"] = floats("VEC3", |corner| corner.colour.as_ref()).into();
        }
        let indices = add(
            hull.indices.clone(),
            json!({"componentType": 5125, "count": hull.indices.len(), "type": "SCALAR"}),
        );
        nodes.push(json!({"mesh": meshes.len(), "name": if hull.is_leaf { "leaf" } else { "body" }}));
        meshes.push(
            json!({"primitives": [{"attributes": attributes, "indices": indices, "material": hull.coat}]}),
        );
    }
    let (mut images, mut samplers, mut textures) = (Vec::new(), Vec::new(), Vec::new());
    let mut texture = |map: &CoatMap| {
        textures.push(json!({"source": images.len(), "sampler": samplers.len()}));
        images.push(json!({"uri": map.image.name()}));
        samplers.push(map.sampling.json());
        Some(textures.len() - 1)
    };
    let materials = Vec::from_iter(sculpt.coats.iter().map(|coat| coat.json(&mut texture)));
    let mut text = json!({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": Vec::from_iter(0..nodes.len())}], "nodes": nodes,
        "meshes": meshes, "materials": materials, "textures": textures, "samplers": samplers, "images": images,
        "accessors": accessors, "bufferViews": views, "buffers": [{"byteLength": chunk.len()}],
    })
    .to_string();
    text.extend(std::iter::repeat_n(' ', text.len().next_multiple_of(4) - text.len()));
    let [whole, first, second] =
        [28 + text.len() + chunk.len(), text.len(), chunk.len()].map(|length| (length as u32).to_le_bytes());
    [b"glTF\x02\0\0\0", &whole[..], &first, b"JSON", text.as_bytes(), &second, b"BIN\0", &chunk].concat()
}
