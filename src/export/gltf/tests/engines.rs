//! Names, collision and hinges, by the rules of each engine.

use std::collections::HashSet;

use glam::{Quat, Vec3};

use super::{DEEP, ParsedGltf, ground, list, name};
use crate::base::geom::centroid;
use crate::export::gltf::names::plain;
use crate::export::{ExportOptions, Target};
use crate::stages::model::lift;
use crate::theme::Library;

const HINTS: [&str; 13] = [
    "col",
    "convcol",
    "colonly",
    "convcolonly",
    "occ",
    "occonly",
    "noimp",
    "navmesh",
    "rigid",
    "vehicle",
    "wheel",
    "alpha",
    "vcol",
];

/// What Godot's importer reads in a name.
fn hint(name: &str) -> Option<&'static str> {
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || c <= ' ' || c == '_').to_lowercase();
    HINTS.into_iter().find(|hint| {
        name.contains(&format!("${hint}"))
            || ["-", "_"].iter().any(|dash| name.ends_with(&format!("{dash}{hint}")))
    })
}

fn deep(target: Target, merge: bool) -> ParsedGltf {
    ParsedGltf::new(&DEEP, ExportOptions::default().target(target).merge_meshes(merge))
}

#[test]
fn no_name_is_a_hint_by_accident() {
    assert_eq!([hint("x_col_3"), hint("Water_Wheel_2"), hint("a$COL_b")], ["col", "wheel", "col"].map(Some));
    for kind in Library::default().props() {
        assert_eq!(hint(&format!("room_001_{}_1", kind.name)), None);
    }
    for theme in ["my$alpha", "x-vcol", "../Größe 1", &"long".repeat(99)] {
        let material = plain(&format!("{theme}_wall"));
        assert!(hint(&material).is_none() && material.ends_with("_wall") && material.len() < 50);
        assert!(material.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'));
    }
    for (target, merge) in Target::ALL.into_iter().flat_map(|target| [(target, false), (target, true)]) {
        let file = deep(target, merge);
        for key in ["nodes", "meshes", "materials", "images"] {
            let things = list(&file.json[key]);
            assert_eq!(things.iter().map(name).collect::<HashSet<_>>().len(), things.len(), "{key}");
            for thing in things {
                let is_meant = target == Target::Godot && key == "nodes" && name(thing).contains('-');
                // Godot puts the file's name before that of a mesh.
                assert_eq!(hint(&format!("file_{}", name(thing))).is_some(), is_meant, "{thing}");
                assert!(target == Target::Unreal || !name(thing).starts_with("UCX_"));
            }
        }
    }
}

#[test]
fn godot_and_unity_are_told_of_all_that_blocks_the_way_and_nothing_else() {
    for merge in [false, true] {
        let godot = deep(Target::Godot, merge);
        for (node, _) in godot.nodes() {
            let allowed: &[Option<&str>] = match node["extras"]["role"].as_str() {
                Some("shell") => &[Some("col")],
                Some("obstacle") if name(node).starts_with("door") => &[Some("col")],
                Some("obstacle") => &[Some("col"), Some("convcol")],
                Some("door") => &[Some("convcol")],
                Some("collider") => &[Some("colonly")],
                Some("occluder") => &[Some("occonly")],
                _ => &[None],
            };
            assert!(allowed.contains(&hint(name(node))), "{node}");
        }
        assert_eq!(godot.triangles("occluder"), godot.triangles("shell"));
        for (node, _) in deep(Target::Unity, merge).nodes() {
            let blocks = ["shell", "obstacle", "door"].iter().any(|role| node["extras"]["role"] == *role);
            assert_eq!(
                name(node).ends_with("_collider") || name(node).ends_with("_convex"),
                blocks,
                "{node}"
            );
        }
    }
}

#[test]
fn godot_gets_tangents_that_keep_it_from_compressing_and_a_ramp_on_each_stair() {
    let file = deep(Target::Godot, false);
    for primitive in file.with_role("shell").flat_map(|(node, _)| file.primitives(node)) {
        let (normal, tangent) =
            (file.vectors::<3>(primitive, "NORMAL")[0], file.vectors::<3>(primitive, "TANGENT")[0]);
        assert!((0.0005..0.002).contains(&Vec3::from(normal).dot(tangent.into())));
    }
    let (plan, ramps) = (&DEEP.plan, file.triangles("collider"));
    assert!(ramps.iter().all(|&[a, b, c]| (b - a).cross(c - a).normalize().y > 0.72));
    for tread in plan.stairs().flat_map(|stair| plan.spaces[stair].sectors.clone()) {
        let middle = lift(centroid(plan.outline(tread)), plan.sectors[tread].floor);
        let is_at_gate = plan.gate.is_some_and(|wall| plan.sector_of(wall) == tread);
        let over = if is_at_gate { -0.001..0.001 } else { 0.05..0.15 };
        assert!(over.contains(&(ground(&ramps, middle + Vec3::Y).unwrap() - middle.y)));
    }
}

#[test]
fn unreal_gets_convex_pieces_that_carry_the_floor_and_leave_the_way_free() {
    for merge in [false, true] {
        let file = deep(Target::Unreal, merge);
        let (mut pieces, mut props) = (Vec::new(), Vec::new());
        for (node, place) in file.with_role("collider") {
            let owner = name(node).strip_prefix("UCX_").and_then(|rest| rest.rsplit_once('_')).unwrap().0;
            let triangles = file.triangles_of((node, place));
            assert!(
                triangles.as_flattened().iter().all(|&corner| depth(&triangles, corner) > -0.01),
                "{node}"
            );
            if file.with_role("obstacle").any(|(node, _)| name(node) == owner) {
                props.push(triangles.clone());
            }
            if !owner.contains("leaf") {
                pieces.push(triangles);
            }
        }
        let is_solid = |at: Vec3| pieces.iter().any(|piece| depth(piece, at) > -1e-4);
        let far = DEEP.rooms().last().unwrap().centre();
        for spot in
            DEEP.route(DEEP.start(), far).unwrap().into_iter().chain(DEEP.rooms().map(|room| room.centre()))
        {
            let spot = glam::DVec3::from(spot).as_vec3();
            assert!(is_solid(spot - Vec3::Y * 0.1) || is_solid(spot - Vec3::Y * 0.3), "{spot}");
            assert!([0.3, 1.0, 2.0].into_iter().all(|height| !is_solid(spot + Vec3::Y * height)), "{spot}");
        }
        let plan = &DEEP.plan;
        for wall in (0..plan.edges.len()).filter(|&edge| plan.twin(edge).is_none()).step_by(7) {
            let [a, b] = plan.ends(wall).map(|end| end.metres());
            let [behind, before] = [-0.01, 0.01].map(|by| a.midpoint(b) + (b - a).normalize().perp() * by);
            let height = plan.sectors[plan.sector_of(wall)].floor + 2100;
            let [behind, before] = [behind, before].map(|at| is_solid(lift(at, height)));
            let is_by_a_prop = || props.iter().any(|piece| depth(piece, lift(a.midpoint(b), height)) > -0.05);
            assert!(behind && (merge || !before || is_by_a_prop()), "{a}");
        }
    }
}

/// How far a point lies inside the nearest face of a convex piece.
fn depth(piece: &[[Vec3; 3]], at: Vec3) -> f32 {
    let under = |&[a, b, c]: &[Vec3; 3]| (b - a).cross(c - a).normalize_or_zero().dot(a - at);
    let faces = piece.iter().filter(|&&[a, b, c]| (b - a).cross(c - a).length() > 1e-3);
    faces.map(under).fold(f32::MAX, f32::min)
}

#[test]
fn a_leaf_that_is_turned_by_its_open_angle_clears_the_way() {
    let (file, mut turned) = (deep(Target::Generic, false), 0);
    for (leaf, place) in file.with_role("door").filter(|(leaf, _)| leaf["extras"]["lift"].is_null()) {
        let door = DEEP.doors().find(|door| leaf["extras"]["id"] == door.id()).unwrap();
        let [a, b] = door.span().map(|[x, z]| Vec3::new(x as f32, 0.0, z as f32));
        let nearest = |degrees: f32| {
            let turn = glam::Affine3A::from_quat(Quat::from_rotation_y(degrees.to_radians()));
            let off_middle = |at: &Vec3| (*at - a.midpoint(b)).dot((b - a).normalize()).abs();
            file.triangles_of((leaf, place * turn))
                .as_flattened()
                .iter()
                .map(off_middle)
                .fold(f32::MAX, f32::min)
        };
        assert!(nearest(0.0) < 0.1 && nearest(leaf["extras"]["open_angle"].as_f64().unwrap() as f32) > 0.5);
        turned += 1;
    }
    assert!(turned > 10);
}
