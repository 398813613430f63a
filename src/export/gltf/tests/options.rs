//! What each option leaves out, and what it must not.

use std::collections::{HashMap, HashSet};

use glam::Vec3;

use super::{DEEP, ParsedGltf, floats, ground, list};
use crate::base::geom::edges;
use crate::export::ExportOptions;
use crate::tests::recipe;

fn deep(options: impl FnOnce(ExportOptions) -> ExportOptions) -> ParsedGltf {
    ParsedGltf::new(&DEEP, options(ExportOptions::default()))
}

fn open_edges(file: &ParsedGltf) -> usize {
    let mut balance = HashMap::new();
    for triangle in file.triangles("shell") {
        for (a, b) in edges(&triangle.map(|at| (at + 0.0).to_array().map(f32::to_bits))) {
            *balance.entry((a.min(b), a.max(b))).or_insert(0) += if a < b { 1 } else { -1 };
        }
    }
    balance.values().filter(|&&sum| sum != 0).count()
}

fn assert_same_places(one: &[Vec3], other: &[Vec3]) {
    assert!(!one.is_empty() && one.len() == other.len());
    assert!(one.iter().zip(other).all(|(a, b)| a.distance(*b) < 1e-3));
}

#[test]
fn any_choice_of_levels_is_closed_and_starts_on_its_top_floor() {
    let caves = recipe("cave", &["cave.width=24", "cave.height=20", "levels.count=3"]).generate().unwrap();
    for dungeon in [&*DEEP, &caves] {
        for levels in [&[1][..], &[2], &[3], &[3, 2], &[1, 3], &[1, 2, 3]] {
            let options =
                ExportOptions::default().textures(false).props(false).levels(levels.iter().copied());
            let file = ParsedGltf::new(dungeon, options);
            assert_eq!(open_edges(&file), 0, "{levels:?}");
            assert_eq!(list(&file.json["nodes"][0]["children"]).len(), levels.len());
            let starts: Vec<Vec3> =
                file.with_role("start").map(|(_, place)| place.translation.into()).collect();
            let top = dungeon.plan.levels[levels.iter().min().unwrap() - 1].elevation as f32 / 1000.0;
            let floor = ground(&file.triangles("shell"), starts[0] + Vec3::Y * 0.1).unwrap();
            assert!(starts.len() == 1 && starts[0].y == top && (floor - top).abs() < 1e-3, "{levels:?}");
        }
    }
}

#[test]
fn without_ceilings_the_walls_have_tops_and_nothing_hides_the_rooms() {
    let [closed, open] = [true, false].map(|ceilings| deep(|all| all.levels([3]).ceilings(ceilings)));
    assert!(closed.triangles("cap").is_empty() && !open.triangles("cap").is_empty());
    for (file, is_covered) in [(closed, true), (open, false)] {
        let turned: Vec<[Vec3; 3]> = file.triangles("shell").into_iter().map(|[a, b, c]| [a, c, b]).collect();
        for (_, place) in file.with_role("room") {
            assert_eq!(ground(&turned, Vec3::from(place.translation) + Vec3::Y * 20.0).is_some(), is_covered);
        }
    }
}

#[test]
fn without_props_the_doors_and_lights_stay_where_they_were() {
    let [full, bare] = [true, false].map(|props| deep(|all| all.props(props)));
    assert!(full.with_role("prop").count() > 20 && bare.with_role("prop").count() == 0);
    assert!(bare.with_role("obstacle").all(|(node, _)| {
        super::name(node).starts_with("door_") || super::name(node).contains("_column_")
    }));
    assert_eq!(bare.triangles("door"), full.triangles("door"));
    assert_same_places(&bare.lights(), &full.lights());
}

#[test]
fn without_textures_stone_keeps_a_colour_and_vertices_shrink() {
    let flat = deep(|all| all.textures(false));
    assert!(["images", "textures", "samplers"].iter().all(|key| flat.json[key].is_null()));
    let wall =
        list(&flat.json["materials"]).iter().find(|material| material["name"] == "castle_wall").unwrap();
    let colour = floats(&wall["pbrMetallicRoughness"]["baseColorFactor"]).unwrap();
    assert!(colour[..3].iter().all(|channel| (0.03..0.6).contains(channel)), "{colour:?}");
    assert!(list(&flat.json["bufferViews"]).iter().all(|view| view["byteStride"].as_u64() <= Some(28)));
}

#[test]
fn merging_keeps_every_triangle_in_its_role_and_place() {
    let [apart, merged] = [false, true].map(|merge| deep(|all| all.merge_meshes(merge)));
    for role in ["shell", "obstacle", "prop"] {
        let [one, other] = [&apart, &merged].map(|file| file.triangles(role));
        let mean = |all: &[[Vec3; 3]]| all.as_flattened().iter().map(|at| at.as_dvec3()).sum::<glam::DVec3>();
        assert_eq!((one.len(), merged.with_role(role).count()), (other.len(), 3));
        assert!(mean(&one).distance(mean(&other)) < 1e-5 * one.len() as f64);
    }
    assert_eq!(open_edges(&merged), 0);
    assert_eq!(merged.triangles("door"), apart.triangles("door"));
    for role in ["door", "start", "room", "marker"] {
        assert!(
            merged.with_role(role).map(|(_, place)| place).eq(apart.with_role(role).map(|(_, place)| place))
        );
    }
    assert_same_places(&merged.lights(), &apart.lights());
}

#[test]
fn a_mesh_too_large_for_short_indices_gets_long_ones() {
    let dungeon = recipe("spine", &["spine.columns=16", "spine.rows=16"]).generate().unwrap();
    let file =
        ParsedGltf::new(&dungeon, ExportOptions::default().merge_meshes(true).props(false).textures(false));
    assert!(list(&file.json["accessors"]).iter().any(|accessor| accessor["componentType"] == 5125));
    assert_eq!(open_edges(&file), 0);
}

#[test]
fn few_lights_are_spread_over_the_levels_and_rooms() {
    let (all, rooms) = (deep(|all| all.max_lights(usize::MAX)).lights(), DEEP.rooms().count());
    for most in [0, 1, 3, rooms, all.len() - 1, all.len(), usize::MAX] {
        let kept = deep(|all| all.max_lights(most).textures(false)).lights();
        assert!(kept.len() == most.min(all.len()) && kept.iter().all(|light| all.contains(light)));
        let levels: HashSet<i32> = kept.iter().map(|light| (light.y / 6.0).floor() as i32).collect();
        assert_eq!(levels.len(), most.min(3));
        let is_lit = |room: &crate::Room| {
            let centre = glam::DVec3::from(room.centre()).as_vec3();
            kept.iter()
                .any(|light| (0.0..4.0).contains(&(light.y - centre.y)) && light.distance(centre) < 7.0)
        };
        assert!(most != rooms || DEEP.rooms().filter(is_lit).count() * 10 >= rooms * 7);
    }
    let dark = deep(|all| all.lights(false));
    assert!(dark.lights().is_empty() && dark.json["extensions"].is_null());
}

#[test]
fn baked_light_needs_no_lights_and_is_brighter_near_a_torch() {
    let options = ExportOptions::default().textures(false).levels([1]);
    let (torches, file) =
        (deep(|_| options.clone()).lights(), deep(|_| options.bake_light(true).lights(false)));
    assert!(file.lights().is_empty() && open_edges(&file) == 0);
    let [mut near, mut far] = [Vec::new(), Vec::new()];
    for primitive in file.with_role("shell").flat_map(|(node, _)| file.primitives(node)) {
        let material = &file.json["materials"][super::index(&primitive["material"])];
        assert!(material["extensions"]["KHR_materials_unlit"].is_object());
        let reds = file.elements(&primitive["attributes"]["COLOR_0"], 8).map(|bytes| f32::from(bytes[1]));
        for (at, red) in file.vectors::<3>(primitive, "POSITION").into_iter().zip(reds) {
            match torches.iter().map(|torch| torch.distance(at.into())).fold(f32::MAX, f32::min) {
                ..1.5 => near.push(red),
                6.0.. => far.push(red),
                _ => {}
            }
        }
    }
    let [near, far] = [near, far].map(|reds| reds.iter().sum::<f32>() / reds.len() as f32);
    assert!(near > 3.0 * far && far > 0.0, "{near} {far}");
}
