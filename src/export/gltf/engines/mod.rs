//! What each target needs: its strength of light, its way to be told of collision, and its settings.

mod godot;
mod unreal;

use std::f32::consts::FRAC_1_PI;

use super::scene::{GltfMesh, Scene, Solid};
use crate::dungeon::Dungeon;
use crate::export::{ExportOptions, Target};
use crate::stages::model::Mesh;

/// What the importer's `intensity` is for each candela.
pub(super) fn light_scale(target: Target) -> f32 {
    match target {
        Target::Generic | Target::MapTool | Target::Unreal => 1.0,
        Target::Blender => 683.0,
        // It takes candela for energy, of which a lamp has about 1, and light falls off more slowly.
        Target::Godot => 0.1,
        // URP takes the number as it is, and does not divide by π when it shades.
        Target::Unity => FRAC_1_PI,
    }
}

/// What the file cannot do for itself, and so the user has to.
pub(in crate::export) fn notes(options: &ExportOptions) -> Vec<&'static str> {
    match options.target {
        Target::Generic | Target::MapTool if options.compress => {
            vec![
                "compressed glTF needs a meshopt decoder, which three.js gets by GLTFLoader.setMeshoptDecoder",
            ]
        }
        Target::Generic | Target::MapTool | Target::Blender | Target::Unreal => Vec::new(),
        Target::Godot => vec![
            "In Godot 4.4 or later, run the scene beside the model, whose name ends in _walk.tscn. Its Dungeon \
             node turns on shadows, and makes doors, keys and traps work",
        ],
        Target::Unity => [
            Some(
                "Unity makes no colliders on import. Add a Mesh Collider to each object whose name ends in \
             _collider, and a convex one to those that end in _convex",
            ),
            options
                .compress
                .then_some("glTFast reads compressed glTF with the package com.unity.meshopt.decompress"),
        ]
        .into_iter()
        .flatten()
        .collect(),
    }
}

pub(super) fn adapt(scene: &mut Scene, dungeon: &Dungeon, options: &ExportOptions) {
    match options.target {
        Target::Generic | Target::MapTool | Target::Blender => {}
        Target::Godot => godot::adapt(scene, &dungeon.plan),
        Target::Unity => mark_solids(scene, "_collider", "_convex"),
        Target::Unreal => unreal::adapt(scene, dungeon, options),
    }
}

/// Ends the name of each node that blocks the way in `triangles`, or in `hull` if that will do.
fn mark_solids(scene: &mut Scene, triangles: &str, hull: &str) {
    for node in &mut scene.nodes {
        let ending = match node.shape.map(|shape| scene.shapes[shape].members.as_slice()) {
            Some([only]) if only.solid == Solid::Convex => hull,
            Some(members) if members.iter().any(|member| member.solid != Solid::No) => triangles,
            _ => continue,
        };
        node.name.to_mut().push_str(ending);
    }
}

fn collider<'a>(mesh: Mesh) -> GltfMesh<'a> {
    GltfMesh { is_drawn: false, ..GltfMesh::made(mesh, Solid::No) }
}
