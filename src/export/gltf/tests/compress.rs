//! Compressed files, decoded, beside the plain ones.

use std::collections::HashMap;

use glam::{DVec3, Vec2, Vec3};
use optimesh::indexcodec::decode_index_buffer;
use optimesh::vertexcodec::decode_vertex_buffer;
use optimesh::vertexfilter::{decode_filter_exp, decode_filter_oct8};
use serde_json::Value;

use super::{DEEP, ParsedGltf, floats, index, list};
use crate::dungeon::Dungeon;
use crate::export::{ExportOptions, Target};
use crate::recipe::Recipe;
use crate::tests::recipe;

const MESHOPT: &str = "EXT_meshopt_compression";

fn decode(source: &Value, bytes: &[u8]) -> Vec<u8> {
    let (count, stride) = (index(&source["count"]), index(&source["byteStride"]));
    if source["mode"] == "TRIANGLES" {
        let mut indices = vec![0u32; count];
        decode_index_buffer(&mut indices, bytes).unwrap();
        return indices.into_iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect();
    }
    assert_eq!(bytes[0], 0xa0, "the extension allows only version 0");
    let mut plain = vec![0; count * stride];
    decode_vertex_buffer(&mut plain, count, stride, bytes).unwrap();
    match source["filter"].as_str() {
        Some("EXPONENTIAL") => {
            let mut words = Vec::from_iter(plain.as_chunks().0.iter().copied().map(u32::from_le_bytes));
            decode_filter_exp(&mut words);
            words.into_iter().flat_map(u32::to_le_bytes).collect()
        }
        Some("OCTAHEDRAL") => {
            let mut signed = Vec::from_iter(plain.into_iter().map(u8::cast_signed));
            decode_filter_oct8(&mut signed);
            signed.into_iter().map(i8::cast_unsigned).collect()
        }
        _ => plain,
    }
}

/// The plain file, and the compressed one as a reader has it.
fn both(dungeon: &Dungeon, options: ExportOptions) -> [ParsedGltf; 2] {
    let [plain, mut small] =
        [false, true].map(|is_on| ParsedGltf::new(dungeon, options.clone().compress(is_on)));
    let mut data = vec![0; index(&small.json["buffers"][1]["byteLength"])];
    for view in list(&small.json["bufferViews"]).iter().filter(|view| view["buffer"] == 1) {
        let decoded = decode(&view["extensions"][MESHOPT], stored(&small, &view["extensions"][MESHOPT]));
        data[index(&view["byteOffset"])..][..index(&view["byteLength"])].copy_from_slice(&decoded);
    }
    assert!(images(&plain) == images(&small));
    small.data = data;
    [plain, small]
}

fn stored<'a>(file: &'a ParsedGltf, view: &Value) -> &'a [u8] {
    &file.data[index(&view["byteOffset"])..][..index(&view["byteLength"])]
}

fn images(file: &ParsedGltf) -> Vec<&[u8]> {
    let views = list(&file.json["images"]).iter().map(|image| index(&image["bufferView"]));
    views.map(|view| stored(file, &file.json["bufferViews"][view])).collect()
}

/// The first three numbers of each element of an attribute, whatever their type.
fn numbers(file: &ParsedGltf, accessor: &Value) -> Vec<Vec3> {
    let about = &file.json["accessors"][index(accessor)];
    let (size, read): (usize, fn(&[u8]) -> f32) = match index(&about["componentType"]) {
        5120 => (1, |bytes| f32::from(bytes[0].cast_signed()) / 127.0),
        5121 => (1, |bytes| f32::from(bytes[0]) / 255.0),
        5123 => (2, |bytes| f32::from(u16::from_le_bytes(bytes.as_chunks().0[0])) / 65535.0),
        _ => (4, |bytes| f32::from_le_bytes(bytes.as_chunks().0[0])),
    };
    assert_eq!(about["normalized"] == true, size < 4);
    let vector = |bytes: &[u8]| {
        let pair = Vec2::new(read(bytes), read(&bytes[size..]));
        pair.extend(if about["type"] == "VEC2" { 0.0 } else { read(&bytes[size * 2..]) })
    };
    file.elements(accessor, size * if about["type"] == "VEC2" { 2 } else { 3 }).map(vector).collect()
}

fn area(corners: [Vec3; 3]) -> DVec3 {
    let [a, b, c] = corners.map(|corner| corner.as_dvec3());
    (b - a).cross(c - a)
}

/// Each triangle is there, faces the same way and holds nearly the same, and the shell is closed.
fn assert_alike([plain, small]: &[ParsedGltf; 2]) {
    assert!(["asset", "nodes", "materials"].iter().all(|&key| plain.json[key] == small.json[key]));
    let [before, after] = [plain, small]
        .map(|file| list(&file.json["meshes"]).iter().flat_map(|mesh| list(&mesh["primitives"])));
    for (before, after) in before.zip(after) {
        assert_eq!(before["material"], after["material"]);
        let attribute = |name: &str| {
            [(plain, before), (small, after)].map(|(file, own)| numbers(file, &own["attributes"][name]))
        };
        let ([from, to], triangles) = (attribute("POSITION"), [plain.corners(before), small.corners(after)]);
        assert_eq!(triangles[0].len(), triangles[1].len());
        let accessor = &small.json["accessors"][index(&after["attributes"]["POSITION"])];
        let bounds =
            [Vec3::min, Vec3::max].map(|end| to.iter().copied().reduce(end).unwrap().to_array().to_vec());
        assert_eq!(["min", "max"].map(|end| floats(&accessor[end]).unwrap()), bounds);
        let mut pairs = Vec::new();
        for (old, &new) in triangles[0].iter().zip(&triangles[1]) {
            // The codec may start a triangle at another corner.
            let turns = (0..3).map(|turn| [0, 1, 2].map(|corner| new[(corner + turn) % 3]));
            let apart = |new: &[usize; 3]| (0..3).map(|at| from[old[at]].distance(to[new[at]])).sum::<f32>();
            let new = turns.min_by(|one, other| apart(one).total_cmp(&apart(other))).unwrap();
            let (was, is) = (area(old.map(|corner| from[corner])), area(new.map(|corner| to[corner])));
            assert!(was == DVec3::ZERO || was.dot(is) >= was.length_squared() * 0.49, "{was} became {is}");
            pairs.extend(old.iter().copied().zip(new).filter(|_| was != DVec3::ZERO));
        }
        for name in before["attributes"].as_object().unwrap().keys() {
            let most = match &**name {
                "POSITION" => 0.00025,
                "NORMAL" | "TANGENT" => 0.025,
                "COLOR_0" => 0.0,
                _ => 0.000125,
            };
            let [from, to] = attribute(name);
            assert_eq!(
                pairs.iter().find(|&&(old, new)| !from[old].abs_diff_eq(to[new], most)),
                None,
                "{name}"
            );
        }
    }
    let mut uses = HashMap::<_, i32>::new();
    for triangle in small.triangles("shell") {
        let [a, b, c] = triangle.map(|corner| (corner + 0.0).to_array().map(f32::to_bits));
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *uses.entry((from.min(to), from.max(to))).or_default() += if from < to { 1 } else { -1 };
        }
    }
    assert!(!uses.is_empty() && uses.values().all(|&balance| balance == 0));
}

#[test]
fn the_default_dungeon_has_a_quarter_of_the_geometry_and_no_crack() {
    let files = both(&Recipe::default().generate().unwrap(), ExportOptions::default());
    let [plain, small] = files.each_ref().map(|file| {
        let views = list(&file.json["bufferViews"]).iter().filter(|view| view["target"].is_u64());
        views
            .map(|view| index(&view.pointer(&format!("/extensions/{MESHOPT}")).unwrap_or(view)["byteLength"]))
            .sum::<usize>()
    });
    assert!(small * 4 <= plain, "{small} of {plain}");
    assert_alike(&files);
}

#[test]
fn every_option_that_changes_meshes_survives_compression() {
    let usual = ExportOptions::default().textures(false);
    for options in [
        usual.clone().bake_light(true).levels([2]),
        usual.clone().lightmap_uvs(true).levels([1, 3]),
        usual.merge_meshes(true).target(Target::Unity),
    ] {
        assert_alike(&both(&DEEP, options));
    }
}

#[test]
fn rough_rock_keeps_its_thin_triangles() {
    let cave = recipe("cave", &[]).generate().unwrap();
    assert_alike(&both(&cave, ExportOptions::default().textures(false)));
}

#[test]
fn corners_too_far_out_for_the_filter_stay_floats_and_still_meet() {
    let settings = ["spine.columns=180", "spine.rows=2", "spine.spacing=40", "look.props=0"];
    let files = both(&recipe("spine", &settings).generate().unwrap(), ExportOptions::default().props(false));
    let views = list(&files[1].json["bufferViews"]).iter().map(|view| &view["extensions"][MESHOPT]);
    let are_filtered =
        Vec::from_iter(views.filter(|view| view["byteStride"] == 12).map(|view| view["filter"].is_string()));
    assert!(are_filtered.contains(&true) && are_filtered.contains(&false));
    assert_alike(&files);
}
