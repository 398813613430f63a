//! What Blender, three.js, Unreal and Unity make of a file, by the rules in their importers.

use std::collections::{BTreeSet, HashMap};

use glam::{Vec3, Vec3Swizzles};
use serde_json::Value;

use super::{DEEP, ParsedGltf, floats, ground, index, list, name};
use crate::base::geom::Point;
use crate::export::{ExportOptions, Target};
use crate::recipe::Recipe;

fn usual() -> ExportOptions {
    ExportOptions::default()
}

fn blocks(node: &Value) -> bool {
    ["shell", "obstacle", "door"].iter().any(|role| node["extras"]["role"] == *role)
}

/// For each material but the flame's, what it gives off as a share of its own colour.
fn glows(file: &ParsedGltf) -> Vec<(&str, f32)> {
    let share = |material: &Value| {
        let surface = &material["pbrMetallicRoughness"];
        let Some(glow) = floats(&material["emissiveFactor"]) else { return 0.0 };
        assert_eq!(material["emissiveTexture"], surface["baseColorTexture"], "{material}");
        glow[1] / floats(&surface["baseColorFactor"]).unwrap()[1]
    };
    let all = list(&file.json["materials"])
        .iter()
        .filter(|material| !["flame", "cool_light", "beam"].contains(&name(material)));
    all.map(|material| (name(material), share(material))).collect()
}

/// Blender divides lights by 683, which leaves nothing of a torch, but takes emission as it is.
#[test]
fn the_default_file_shows_its_stone_in_blender_and_only_godots_glows_too() {
    for options in [usual(), usual().textures(false), usual().max_lights(0), usual().target(Target::Godot)] {
        for (material, share) in glows(&ParsedGltf::new(&DEEP, options)) {
            // White stands for the darker colours of its vertices, which emission does not heed.
            let wanted = if material == "matte" { 0.01..0.05 } else { 0.1..0.3 };
            assert!(wanted.contains(&share), "{material}: {share}");
        }
    }
    let engines = [Target::Blender, Target::Unity, Target::Unreal];
    for options in engines.map(|target| usual().target(target)).into_iter().chain([usual().lights(false)]) {
        assert!(glows(&ParsedGltf::new(&DEEP, options)).iter().all(|&(_, share)| share == 0.0));
    }
}

/// three.js gives every shader four vectors for each point light, and WebGL 2 promises only 224.
#[test]
fn the_default_file_has_no_more_lights_than_any_browser_can_shade() {
    let lights = |options: ExportOptions| ParsedGltf::new(&DEEP, options.textures(false)).lights().len();
    let (all, kept) = (lights(usual().target(Target::Blender)), lights(usual()));
    assert!(all * 4 > 224 && kept * 4 <= 224 - 64 && kept >= DEEP.rooms().count(), "{kept} of {all}");
    assert_eq!([lights(usual().max_lights(all - 1)), lights(usual().max_lights(9999))], [all - 1, all]);
}

#[test]
fn the_default_file_has_torchlight_all_round_the_start() {
    let dungeon = Recipe::default().generate().unwrap();
    let file = ParsedGltf::new(&dungeon, usual().textures(false).props(false));
    let is_in_first_room = |light: &&Vec3| {
        let mut sectors = dungeon.plan.sectors_at(Point::near(light.xz().as_dvec2()));
        sectors.any(|sector| dungeon.plan.sectors[sector].space == dungeon.plan.entrance)
    };
    assert_eq!((file.lights().len(), file.lights().iter().filter(is_in_first_room).count()), (32, 4));
}

/// Interchange looks for a node whose name is that of the hull without its prefix, and then without
/// its last part too. Where a hull's mesh is shared, it goes by the name of the mesh instead.
fn hulls_by_owner(file: &ParsedGltf) -> HashMap<&str, Vec<Vec<[Vec3; 3]>>> {
    let drawn = file.nodes().filter(|(node, _)| node["mesh"].is_u64() && !name(node).starts_with("UCX_"));
    let mut hulls: HashMap<&str, Vec<_>> = drawn.map(|(node, _)| (name(node), Vec::new())).collect();
    for (node, place) in file.with_role("collider") {
        assert_eq!(name(node), name(&file.json["meshes"][index(&node["mesh"])]));
        let rest = name(node).strip_prefix("UCX_").unwrap();
        let owner = if hulls.contains_key(rest) { rest } else { rest.rsplit_once('_').unwrap().0 };
        let found = hulls.get_mut(owner).unwrap_or_else(|| panic!("{} would be drawn", name(node)));
        found.push(file.triangles_of((node, place)));
    }
    hulls
}

fn bounds(triangles: &[[Vec3; 3]]) -> [Vec3; 2] {
    let corners = triangles.as_flattened().iter();
    corners.fold([Vec3::MAX, Vec3::MIN], |[min, max], &at| [min.min(at), max.max(at)])
}

#[test]
fn unreal_finds_a_hull_on_each_copy_of_a_door_or_an_obstacle() {
    let file = ParsedGltf::new(&DEEP, usual().target(Target::Unreal).textures(false));
    let (hulls, mut seen) = (hulls_by_owner(&file), 0);
    for (node, place) in file.with_role("obstacle").chain(file.with_role("door")) {
        let [own, hull] =
            [file.triangles_of((node, place)), hulls[name(node)].concat()].map(|all| bounds(&all));
        let apart = (own[0] - hull[0]).abs().max((own[1] - hull[1]).abs());
        // The hull of a frame is only its jambs.
        assert!(apart.x.max(apart.z) < 0.25 && hull[1].y > own[0].y + 0.2, "{node}: {apart}");
        seen += 1;
    }
    assert!(seen > 50);
}

/// Interchange wraps a mesh that has no hull in one of its own, and that of a room's trim fills the room.
#[test]
fn unreal_has_no_cause_to_make_a_hull_for_what_one_walks_through() {
    let unreal = usual().target(Target::Unreal).textures(false);
    for options in [unreal.clone(), unreal.clone().merge_meshes(true), unreal.ceilings(false).levels([2])] {
        let file = ParsedGltf::new(&DEEP, options);
        let (hulls, shell) = (hulls_by_owner(&file), file.triangles("shell"));
        assert_eq!(hulls.iter().find(|(_, hulls)| hulls.is_empty()).map(|(name, _)| name), None);
        let harmless = file.nodes().filter(|(node, _)| !blocks(node) && hulls.contains_key(name(node)));
        for (node, _) in harmless.filter(|(node, _)| node["extras"]["role"] != "water") {
            let [min, max] = bounds(&hulls[name(node)].concat());
            // A torch stands on the very edge of the floor, and rough rock may leave it a gap.
            let floors = [Vec3::ZERO, Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z]
                .map(|aside| ground(&shell, max + aside * 0.4 + Vec3::Y * 0.5));
            assert!(min.distance(max) < 0.2 && floors.iter().flatten().any(|&floor| floor > max.y), "{node}");
        }
    }
}

/// glTFast makes one object for each set of attributes, and only the first has the node's name.
#[test]
fn unity_keeps_each_mesh_in_one_object() {
    let unity = usual().target(Target::Unity);
    for options in [unity.clone().merge_meshes(true).lightmap_uvs(true), unity.clone().textures(false), unity]
    {
        let (file, mut mixed) = (ParsedGltf::new(&DEEP, options), 0);
        for (node, _) in file.nodes().filter(|(node, _)| blocks(node)) {
            let attributes = |primitive: &Value| -> Vec<String> {
                primitive["attributes"].as_object().unwrap().keys().cloned().collect()
            };
            let sets: BTreeSet<_> = file.primitives(node).iter().map(attributes).collect();
            assert_eq!(sets.len(), 1, "{node}: {sets:?}");
            mixed += usize::from(file.primitives(node).len() > 1);
        }
        assert!(mixed > 10);
    }
}
