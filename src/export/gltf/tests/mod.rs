//! Tests that read back what was written, as an importer would.

mod compress;
mod engines;
mod forecast;
mod images;
mod importers;
mod lightmap;
mod options;

use std::sync::LazyLock;

use glam::{Affine3A, Quat, Vec3};
use serde_json::Value;

use super::{Container, write, write_glb};
use crate::dungeon::Dungeon;
use crate::export::ExportOptions;
use crate::tests::recipe;

/// Three small levels, with stairs, pits, doors and props.
static DEEP: LazyLock<Dungeon> = LazyLock::new(|| {
    let settings = ["spine.columns=3", "spine.rows=3", "levels.count=3", "levels.pits=2"];
    let dungeon = recipe("spine", &settings).generate().unwrap();
    assert!(!dungeon.plan.pits.is_empty());
    dungeon
});

struct ParsedGltf {
    json: Value,
    data: Vec<u8>,
    /// Each node's place in the world.
    placed: Vec<Affine3A>,
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn index(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

fn name(thing: &Value) -> &str {
    thing["name"].as_str().unwrap()
}

fn floats(value: &Value) -> Option<Vec<f32>> {
    Some(value.as_array()?.iter().map(|number| number.as_f64().unwrap() as f32).collect())
}

impl ParsedGltf {
    fn new(dungeon: &Dungeon, options: ExportOptions) -> Self {
        let mut bytes = Vec::new();
        write_glb(dungeon, &options, &mut bytes).unwrap();
        let word = |index: usize| u32::from_le_bytes(bytes.as_chunks().0[index]) as usize;
        assert_eq!(word(2), bytes.len());
        let json: Value = serde_json::from_slice(&bytes[20..20 + word(3)]).unwrap();
        let mut placed = vec![Affine3A::IDENTITY; list(&json["nodes"]).len()];
        for (own, node) in list(&json["nodes"]).iter().enumerate() {
            let rotation = floats(&node["rotation"]).map_or(Quat::IDENTITY, |turn| Quat::from_slice(&turn));
            let translation = floats(&node["translation"]).map_or(Vec3::ZERO, |way| Vec3::from_slice(&way));
            placed[own] *= Affine3A::from_rotation_translation(rotation, translation);
            list(&node["children"]).iter().for_each(|child| placed[index(child)] = placed[own]);
        }
        Self { json, data: bytes[28 + word(3)..].to_vec(), placed }
    }

    fn nodes(&self) -> impl Iterator<Item = (&Value, Affine3A)> {
        list(&self.json["nodes"]).iter().zip(self.placed.iter().copied())
    }

    fn with_role(&self, role: &str) -> impl Iterator<Item = (&Value, Affine3A)> {
        self.nodes().filter(move |(node, _)| node["extras"]["role"] == role)
    }

    fn lights(&self) -> Vec<Vec3> {
        let lit = self.nodes().filter(|(node, _)| node["extensions"]["KHR_lights_punctual"].is_object());
        lit.map(|(_, place)| place.translation.into()).collect()
    }

    /// The bytes of each element of an accessor.
    fn elements(&self, accessor: &Value, size: usize) -> impl Iterator<Item = &[u8]> {
        let accessor = &self.json["accessors"][index(accessor)];
        let view = &self.json["bufferViews"][index(&accessor["bufferView"])];
        let bytes = &self.data[index(&view["byteOffset"])..][..index(&view["byteLength"])];
        let stride = view["byteStride"].as_u64().map_or(size, |stride| stride as usize);
        let first = index(&accessor["byteOffset"]);
        (0..index(&accessor["count"])).map(move |element| &bytes[first + element * stride..][..size])
    }

    fn vectors<const N: usize>(&self, primitive: &Value, attribute: &str) -> Vec<[f32; N]> {
        let vector = |bytes: &[u8]| std::array::from_fn(|axis| f32::from_le_bytes(bytes.as_chunks().0[axis]));
        self.elements(&primitive["attributes"][attribute], N * 4).map(vector).collect()
    }

    fn corners(&self, primitive: &Value) -> Vec<[usize; 3]> {
        let is_short = self.json["accessors"][index(&primitive["indices"])]["componentType"] == 5123;
        let number = |bytes: &[u8]| bytes.iter().rev().fold(0, |sum, &byte| sum << 8 | usize::from(byte));
        let indices = self.elements(&primitive["indices"], if is_short { 2 } else { 4 }).map(number);
        indices.collect::<Vec<_>>().as_chunks().0.to_vec()
    }

    fn primitives(&self, node: &Value) -> &[Value] {
        node["mesh"].as_u64().map_or(&[], |mesh| list(&self.json["meshes"][mesh as usize]["primitives"]))
    }

    fn triangles_of(&self, (node, place): (&Value, Affine3A)) -> Vec<[Vec3; 3]> {
        let triangles = |primitive: &Value| {
            let positions = self.vectors(primitive, "POSITION");
            let placed = move |corner: usize| place.transform_point3(positions[corner].into());
            self.corners(primitive).into_iter().map(move |corners| corners.map(&placed))
        };
        self.primitives(node).iter().flat_map(triangles).collect()
    }

    /// All that have a role, in the world.
    fn triangles(&self, role: &str) -> Vec<[Vec3; 3]> {
        self.with_role(role).flat_map(|node| self.triangles_of(node)).collect()
    }
}

/// The height of the highest triangle that faces up and lies under `at`.
fn ground(triangles: &[[Vec3; 3]], at: Vec3) -> Option<f32> {
    let height = |&[a, b, c]: &[Vec3; 3]| {
        let weights = [(b, c), (c, a), (a, b)].map(|(from, to)| (from - at).cross(to - at).y);
        let sum: f32 = weights.iter().sum();
        let is_over = sum > 1e-4 && weights.iter().all(|&weight| weight >= -1e-4);
        is_over.then(|| Vec3::from(weights).dot(Vec3::new(a.y, b.y, c.y)) / sum)
    };
    triangles.iter().filter_map(height).filter(|&height| height <= at.y).max_by(f32::total_cmp)
}

#[test]
fn a_file_one_byte_over_the_limit_is_refused_before_its_first_byte() {
    let options = ExportOptions::default().textures(false).props(false).levels([1]);
    for container in [Container::Binary, Container::Text] {
        let (mut whole, mut refused) = (Vec::new(), Vec::new());
        write(&DEEP, &options, container, u64::MAX, &mut whole).unwrap();
        write(&DEEP, &options, container, whole.len() as u64, &mut Vec::new()).unwrap();
        for limit in [whole.len() as u64 - 1, 100] {
            assert!(write(&DEEP, &options, container, limit, &mut refused).is_err() && refused.is_empty());
        }
    }
    let message = super::refusal(5 << 30);
    assert!(message.contains("5.00 GiB") && message.contains("limit for glTF is 4 GiB"), "{message}");
}

#[test]
fn a_write_that_fails_anywhere_is_reported() {
    let (options, mut whole) = (ExportOptions::default(), Vec::new());
    write_glb(&DEEP, &options, &mut whole).unwrap();
    for room in (0..8).map(|eighth| whole.len() * eighth / 8).chain([whole.len() - 1]) {
        assert!(write_glb(&DEEP, &options, &mut &mut vec![0; room][..]).is_err(), "{room}");
    }
}
