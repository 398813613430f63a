//! The JSON of a glTF file: meshes, materials and what holds them together.

use std::io::{self, Write};

use glam::Vec3;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::buffer::{Buffer, VERTEX_BYTES};
use super::nodes;
use crate::dungeon::Dungeon;
use crate::export::ExportOptions;
use crate::model::Mesh;
use crate::texture::{GLOW, MaterialId};

const UNSIGNED_BYTE: u32 = 5121;
const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;
const LINEAR: u32 = 9729;
const LINEAR_MIPMAP_LINEAR: u32 = 9987;

/// A JSON array that is kept as text, which takes a tenth of the memory.
#[derive(Default)]
pub(super) struct List {
    text: Vec<u8>,
    count: usize,
}

impl List {
    /// Gives the item's index.
    pub fn push(&mut self, item: &Value) -> io::Result<usize> {
        self.text.push(if self.count == 0 { b'[' } else { b',' });
        serde_json::to_writer(&mut self.text, item)?;
        self.count += 1;
        Ok(self.count - 1)
    }

    /// glTF allows no empty array, so an empty list writes nothing at all.
    fn write(self, before: &str, after: &str, json: &mut Vec<u8>) {
        if self.count > 0 {
            json.extend_from_slice(before.as_bytes());
            json.extend(self.text);
            json.push(b']');
            json.extend_from_slice(after.as_bytes());
        }
    }
}

/// Prints an `f32` with its own few digits, not those of the nearest `f64`.
pub(super) fn short<const N: usize>(numbers: [f32; N]) -> Vec<f64> {
    numbers.iter().map(|number| number.to_string().parse().unwrap_or_default()).collect()
}

pub(super) struct Document<'a> {
    /// All but the `buffers` and the closing brace.
    pub json: Vec<u8>,
    pub buffer: Buffer<'a>,
}

impl<'a> Document<'a> {
    pub fn new(dungeon: &'a Dungeon, options: &ExportOptions) -> io::Result<Self> {
        let mut document = Self { json: Vec::new(), buffer: Buffer::default() };
        let mut used: Vec<MaterialId> = dungeon
            .model
            .meshes
            .iter()
            .flat_map(|mesh| mesh.solid_parts())
            .map(|part| part.material)
            .collect();
        used.sort_unstable();
        used.dedup();
        let (mut meshes, mut accessors) = (List::default(), List::default());
        for mesh in &dungeon.model.meshes {
            meshes.push(&document.mesh(mesh, &used, &mut accessors)?)?;
        }
        let (nodes, lights) = nodes::lists(dungeon, options.target)?;

        let mut asset = json!({"version": "2.0", "generator": "Undercroft", "extras": {"recipe": dungeon.recipe.to_toml()}});
        if options.walk_graph {
            asset["extras"]["walk_graph"] = crate::export::json::walk_graph(dungeon);
        }
        write!(document.json, r#"{{"asset":{asset},"scene":0,"scenes":[{{"name":"dungeon","nodes":[0]}}]"#)?;
        let extensions = [
            (lights.count > 0).then_some("KHR_lights_punctual"),
            used.contains(&MaterialId::FLAME).then_some("KHR_materials_emissive_strength"),
        ];
        document.section("extensionsUsed", extensions.into_iter().flatten().map(Value::from))?;
        lights.write(r#","extensions":{"KHR_lights_punctual":{"lights":"#, "}}", &mut document.json);
        for (key, list) in [("nodes", nodes), ("meshes", meshes), ("accessors", accessors)] {
            list.write(&format!(r#","{key}":"#), "", &mut document.json);
        }
        document.materials(&used)?;
        Ok(document)
    }

    fn section(&mut self, key: &str, items: impl IntoIterator<Item = Value>) -> io::Result<()> {
        let mut list = List::default();
        items.into_iter().try_for_each(|item| list.push(&item).map(drop))?;
        list.write(&format!(r#","{key}":"#), "", &mut self.json);
        Ok(())
    }

    /// One primitive for each material.
    fn mesh(&mut self, mesh: &'a Mesh, used: &[MaterialId], accessors: &mut List) -> io::Result<Value> {
        let mut primitives = Vec::new();
        for (material, &id) in used.iter().enumerate() {
            let parts = mesh.solid_parts().filter(|part| part.material == id);
            let (vertex_start, index_start) = (self.buffer.vertex_bytes, self.buffer.index_bytes);
            let (vertices, indices) = self.buffer.add(parts.clone());
            if indices == 0 {
                continue;
            }
            let positions = parts.flat_map(|part| &part.vertices).map(|vertex| vertex.position);
            let (min, max) =
                positions.fold((Vec3::MAX, Vec3::MIN), |(min, max), at| (min.min(at), max.max(at)));
            let attribute = |offset: usize, shape: &str| json!({"bufferView": 0, "byteOffset": vertex_start + offset, "componentType": FLOAT, "count": vertices, "type": shape});
            let mut position = attribute(0, "VEC3");
            (position["min"], position["max"]) = (json!(short(min.to_array())), json!(short(max.to_array())));
            let mut colour = attribute(48, "VEC4");
            (colour["componentType"], colour["normalized"]) = (json!(UNSIGNED_BYTE), json!(true));
            let index = json!({"bufferView": 1, "byteOffset": index_start, "componentType": UNSIGNED_INT, "count": indices, "type": "SCALAR"});
            primitives.push(json!({
                "attributes": {
                    "POSITION": accessors.push(&position)?,
                    "NORMAL": accessors.push(&attribute(12, "VEC3"))?,
                    "TANGENT": accessors.push(&attribute(24, "VEC4"))?,
                    "TEXCOORD_0": accessors.push(&attribute(40, "VEC2"))?,
                    "COLOR_0": accessors.push(&colour)?,
                },
                "indices": accessors.push(&index)?,
                "material": material,
            }));
        }
        Ok(json!({"name": mesh.name, "primitives": primitives}))
    }

    /// The materials with their images, and then the views of the buffer, which is complete.
    fn materials(&mut self, used: &[MaterialId]) -> io::Result<()> {
        let maps: Vec<_> =
            used.par_iter().map(|id| id.get().maps().inspect(|maps| _ = maps.jpegs())).collect();
        let (mut materials, mut images) = (Vec::new(), Vec::new());
        for (material, maps) in used.iter().map(|id| id.get()).zip(maps) {
            let [red, green, blue] = material.colour;
            let mut surface = json!({
                "baseColorFactor": short([red, green, blue, material.opacity]),
                "metallicFactor": 0,
                "roughnessFactor": short([material.roughness])[0],
            });
            let mut entry = json!({"name": material.name});
            if let Some(maps) = maps {
                let [colour, normal, roughness] = [0, 1, 2].map(|map| json!({"index": images.len() + map}));
                (surface["baseColorTexture"], entry["normalTexture"], surface["metallicRoughnessTexture"]) =
                    (colour, normal, roughness);
                for (map, jpeg) in ["colour", "normal", "roughness"].into_iter().zip(maps.jpegs()) {
                    images.push(json!({"name": format!("{}_{map}", material.name), "mimeType": "image/jpeg", "bufferView": images.len() + 2}));
                    self.buffer.images.push(jpeg.clone());
                }
            }
            if material.opacity < 1.0 {
                entry["alphaMode"] = json!("BLEND");
            }
            if material.emissive != [0.0; 3] {
                entry["emissiveFactor"] = json!(short(material.emissive));
                entry["extensions"] = json!({"KHR_materials_emissive_strength": {"emissiveStrength": GLOW}});
            }
            entry["pbrMetallicRoughness"] = surface;
            materials.push(entry);
        }
        self.section("materials", materials)?;
        self.section("samplers", [json!({"magFilter": LINEAR, "minFilter": LINEAR_MIPMAP_LINEAR})])?;
        self.section("textures", (0..images.len()).map(|image| json!({"sampler": 0, "source": image})))?;
        self.section("images", images)?;

        let Buffer { vertex_bytes, index_bytes, .. } = self.buffer;
        let mut views = vec![
            json!({"buffer": 0, "byteLength": vertex_bytes, "byteStride": VERTEX_BYTES, "target": ARRAY_BUFFER}),
            json!({"buffer": 0, "byteOffset": vertex_bytes, "byteLength": index_bytes, "target": ELEMENT_ARRAY_BUFFER}),
        ];
        let mut offset = vertex_bytes + index_bytes;
        for image in &self.buffer.images {
            views.push(json!({"buffer": 0, "byteOffset": offset, "byteLength": image.len()}));
            offset += image.len();
        }
        self.section("bufferViews", views)
    }
}
