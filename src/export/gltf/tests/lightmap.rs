//! Paints each lightmap, as a baker would.

use std::collections::HashMap;

use glam::{IVec2, Vec2, Vec3};
use serde_json::Value;

use super::{DEEP, ParsedGltf, index, list, name};
use crate::base::geom::edges;
use crate::export::ExportOptions;
use crate::tests::recipe;

/// A triangle in texels, with its primitive and its square metres.
struct TexelTriangle {
    corners: [Vec2; 3],
    primitive: usize,
    area: f32,
}

fn patches(file: &ParsedGltf, mesh: &Value, side: f32) -> Vec<TexelTriangle> {
    let mut patches = Vec::new();
    for (number, primitive) in list(&mesh["primitives"]).iter().enumerate() {
        assert!(primitive["attributes"]["TEXCOORD_0"].is_u64());
        let (uvs, positions) =
            (file.vectors::<2>(primitive, "TEXCOORD_1"), file.vectors::<3>(primitive, "POSITION"));
        assert!(uvs.as_flattened().iter().all(|uv| (0.0..=1.0).contains(uv)));
        patches.extend(file.corners(primitive).into_iter().map(|corners| {
            let [a, b, c] = corners.map(|corner| Vec3::from(positions[corner]));
            let (area, flat) =
                ((b - a).cross(c - a).length() / 2.0, corners.map(|corner| Vec2::from(uvs[corner])));
            TexelTriangle { corners: flat.map(|uv| uv * side), primitive: number, area }
        }));
    }
    patches
}

/// Gives the share of the lightmap that is used.
fn check(file: &ParsedGltf, mesh: &Value) -> f32 {
    let side = index(&mesh["extras"]["lightmap_size"]) as f32;
    let patches = patches(file, mesh, side);
    let texels = |patch: &TexelTriangle| {
        (patch.corners[1] - patch.corners[0]).perp_dot(patch.corners[2] - patch.corners[0]) / 2.0
    };
    let densities = patches.iter().filter(|patch| patch.area > 0.01).map(|patch| texels(patch) / patch.area);
    let (least, most) = densities.fold((f32::MAX, 0.0), |(least, most), own| (own.min(least), own.max(most)));
    assert!(least > most * 0.75, "{}: {least} to {most}", name(mesh));
    let mut painted = HashMap::new();
    for patch in &patches {
        let [a, b, c] = patch.corners;
        let (min, max) = (a.min(b).min(c).as_ivec2(), a.max(b).max(c).as_ivec2());
        for texel in (min.y..=max.y).flat_map(|y| (min.x..=max.x).map(move |x| IVec2::new(x, y))) {
            let middle = texel.as_vec2() + 0.5;
            if edges(&patch.corners).all(|(a, b)| (b - a).perp_dot(middle - a) > 0.01 * a.distance(b)) {
                assert_eq!(painted.insert(texel, patch.primitive), None, "{}: {texel}", name(mesh));
            }
        }
    }
    for (texel, primitive) in &painted {
        let near = [IVec2::X, IVec2::Y, IVec2::ONE].into_iter().flat_map(|way| [way, way * 2]);
        assert!(near.filter_map(|way| painted.get(&(texel + way))).all(|other| other == primitive));
    }
    patches.iter().map(texels).sum::<f32>() / (side * side)
}

#[test]
fn no_texel_is_painted_twice_and_all_surfaces_get_as_many() {
    let cave = recipe("cave", &["cave.width=20", "cave.height=16"]).generate().unwrap();
    for (dungeon, ceilings, merge) in [(&*DEEP, true, false), (&*DEEP, false, true), (&cave, true, false)] {
        let options = ExportOptions::default().levels([1]).ceilings(ceilings).merge_meshes(merge);
        let [plain, file] =
            [false, true].map(|uvs| ParsedGltf::new(dungeon, options.clone().lightmap_uvs(uvs)));
        for role in ["shell", "obstacle", "prop", "door", "cap"] {
            assert!(file.triangles(role) == plain.triangles(role));
        }
        let used: Vec<f32> = list(&file.json["meshes"]).iter().map(|mesh| check(&file, mesh)).collect();
        let shells: Vec<f32> = file.with_role("shell").map(|(node, _)| used[index(&node["mesh"])]).collect();
        assert!(shells.iter().sum::<f32>() > 0.45 * shells.len() as f32, "{shells:?}");
    }
}
