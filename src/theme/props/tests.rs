use glam::{Vec2, Vec3Swizzles};

use super::*;
use crate::theme::mesh::{Layer, Mesh, Part};

fn meshes() -> impl Iterator<Item = (PropId, Mesh)> {
    shipped().iter().map(|kind| (kind.id, kind.mesh.clone()))
}

#[test]
fn every_prop_keeps_to_its_footprint_and_its_layer() {
    let kinds = shipped();
    let strays = |(kind, mesh): &(PropId, Mesh)| {
        let (half, radius) = kinds[kind.index()].footprint;
        mesh.parts.iter().any(|part| {
            part.vertices.iter().map(|vertex| vertex.position).any(|at| {
                let beyond = (at.xz().abs() - half.as_vec2()).max(Vec2::ZERO).length() - radius as f32;
                let is_high = part.layer == Layer::High;
                beyond > 0.002 && at.y < 2.1
                    || at.y < -0.01
                    || if is_high { at.y < 1.799 } else { at.y > 1.801 }
            })
        })
    };
    assert_eq!(meshes().filter(strays).map(|(kind, _)| kind).collect::<Vec<_>>(), []);
}

#[test]
fn every_prop_is_light() {
    let counts = meshes().map(|(kind, mesh)| (kind, mesh.solid_parts().flat_map(Part::triangles).count()));
    assert_eq!(counts.filter(|(_, count)| !(30..=600).contains(count)).collect::<Vec<_>>(), []);
}

#[test]
fn every_triangle_faces_the_way_of_its_normals() {
    let is_flawed = |(_, mesh): &(PropId, Mesh)| {
        mesh.parts.iter().flat_map(Part::triangles).any(|[a, b, c]| {
            let facing = (b.position - a.position).cross(c.position - a.position);
            let is_whole = [a, b, c]
                .iter()
                .all(|vertex| vertex.normal.is_normalized() && vertex.tangent.is_normalized());
            !is_whole || facing.dot(a.normal + b.normal + c.normal) <= 0.0
        })
    };
    assert_eq!(meshes().filter(is_flawed).map(|(kind, _)| kind).collect::<Vec<_>>(), []);
}
