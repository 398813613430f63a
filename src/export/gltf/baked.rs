//! Writes the dungeon's light into the colours of vertices, for materials that take no other light.

use glam::{Affine3A, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::materials::glows;
use super::scene::{GltfMesh, Member, MeshRef, Scene};
use crate::dungeon::Dungeon;
use crate::dungeon::light::Lighting;
use crate::stages::model::{Layer, Mesh, Part, Vertex};
use crate::theme::texture::Material;

/// No edge is longer than this, in metres.
const FINEST: f32 = 1.1;
/// The light on the cut tops and the outsides of walls.
const DAYLIGHT: f32 = 0.8;

/// How many times brighter a material's colour map is written. A vertex can only darken it, and near a fire stone
/// is brighter than its own colour. A user's picture keeps its pixels.
pub(super) fn gain(material: &Material) -> f32 {
    if material.is_pictured() {
        1.0
    } else {
        material.brightest().map_or(1.0, |brightest| (0.85 / brightest).clamp(1.0, 3.0))
    }
}

/// Gives each node a mesh of its own.
pub(super) fn light(scene: &mut Scene, dungeon: &Dungeon) {
    let (lighting, placements) = (Lighting::bake(dungeon), scene.placements());
    let lit = |(shape, placement): (Option<usize>, &Affine3A)| {
        let member = |member: &Member| {
            let lit = |part: &Part| {
                let (material, mut part) = (&dungeon.library()[part.material], divided(part));
                let (pose, gain, layer) = (*placement * member.pose, gain(material), part.layer);
                for Vertex { position, normal, colour, .. } in
                    part.vertices.iter_mut().filter(|_| !glows(material))
                {
                    let light = match layer {
                        Layer::Cap => Vec3::splat(DAYLIGHT),
                        _ => lighting.on(
                            pose.transform_point3(*position),
                            pose.transform_vector3(*normal).normalize_or(*normal),
                        ),
                    };
                    // What is too bright rolls off, and keeps its hue.
                    let light = *colour * light / gain;
                    *colour = light / (1.0 + light.max_element() * light.max_element()).sqrt();
                }
                part
            };
            Member {
                mesh: MeshRef::Held(
                    Mesh { parts: member.parts().map(lit).collect(), ..Mesh::default() }.into(),
                ),
                ..*member
            }
        };
        shape.map(|shape| Vec::from_iter(scene.shapes[shape].members.iter().map(member)))
    };
    let members: Vec<_> = scene.nodes.par_iter().map(|node| node.shape).zip(&placements).map(lit).collect();
    scene.shapes.clear();
    for (node, members) in scene.nodes.iter_mut().zip(members) {
        node.shape = members.is_some().then_some(scene.shapes.len());
        scene.shapes.extend(members.map(|members| GltfMesh::of(node.name.clone(), members)));
    }
}

/// Halves edges until none is long. That goes by the ends of an edge alone, so meshes that met still do.
fn divided(part: &Part) -> Part {
    let (mut vertices, mut indices, mut middles) =
        (part.vertices.clone(), Vec::with_capacity(part.indices.len()), FxHashMap::default());
    let mut waiting = part.indices.as_chunks::<3>().0.to_vec();
    while let Some(mut triangle) = waiting.pop() {
        let [a, b, c] = triangle.map(|corner| vertices[corner as usize].position);
        let lengths = [a.distance_squared(b), b.distance_squared(c), c.distance_squared(a)];
        let longest =
            (0..3).max_by(|&one, &other| lengths[one].total_cmp(&lengths[other])).unwrap_or_default();
        if lengths[longest] <= FINEST * FINEST {
            indices.extend(triangle);
            continue;
        }
        triangle.rotate_left(longest);
        let [a, b, c] = triangle;
        let middle = *middles.entry((a.min(b), a.max(b))).or_insert_with(|| {
            let [one, other] = [a, b].map(|corner| vertices[corner as usize]);
            let normal = (one.normal + other.normal).normalize_or(one.normal);
            vertices.push(Vertex {
                position: (one.position + other.position) * 0.5,
                normal,
                tangent: (one.tangent + other.tangent)
                    .reject_from_normalized(normal)
                    .normalize_or(one.tangent),
                uv: one.uv.midpoint(other.uv),
                colour: one.colour.midpoint(other.colour),
            });
            vertices.len() as u32 - 1
        });
        waiting.extend([[a, middle, c], [middle, b, c]]);
    }
    Part { vertices, indices, ..*part }
}
