//! Small pictures of the props, drawn from their meshes.

use std::collections::BTreeMap;

use bevy_egui::egui::{Color32, ColorImage, Rgba};
use glam::{Affine3A, Quat, UVec2, Vec3, Vec3Swizzles};

use crate::theme::Library;
use crate::theme::mesh::Mesh;
use crate::theme::scan::Scan;
use crate::theme::texture::MaterialId;

/// In pixels.
const SIDE: usize = 96;

/// From the front and from above, in the stone of the first theme.
pub(super) fn portrait(library: &Library, mesh: &Mesh) -> ColorImage {
    let turn = Affine3A::from_quat(Quat::from_rotation_x(0.5) * Quat::from_rotation_y(-0.6));
    let (mesh, stone, mut means) =
        (mesh.clone().posed(turn), library.stone_of(Default::default()), BTreeMap::new());
    let [min, max] = mesh.corners().map(Vec3::xy);
    let window = [-0.52, 0.52].map(|side| min.midpoint(max) + side * (max - min).max_element());
    let scan = Scan::through(&mesh, window, UVec2::splat(SIDE as u32));
    let pixels = scan.hits.chunks(SIDE).rev().flatten().map(|hit| {
        let Some((id, vertex)) = hit else { return Color32::TRANSPARENT };
        let material = &library[if *id == MaterialId::CUT { stone } else { *id }];
        let colour = match material.coating {
            Some(_) => material.colour_at(vertex.uv) * 0.6,
            None => *means.entry(*id).or_insert_with(|| material.mean_colour()),
        };
        let light = 0.7 + 2.0 * vertex.normal.dot(Vec3::new(-0.4, 0.6, 0.7)).max(0.0);
        let colour = (colour + Vec3::from(material.emissive)) * vertex.colour * light;
        let [red, green, blue] = colour.min(Vec3::ONE).to_array();
        Rgba::from_rgb(red, green, blue).into()
    });
    ColorImage::new([SIDE; 2], pixels.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_prop_has_a_picture_of_its_own() {
        let library = Library::default();
        let pictures = Vec::from_iter(library.props().map(|kind| portrait(&library, &kind.mesh).pixels));
        for (index, (picture, kind)) in pictures.iter().zip(library.props()).enumerate() {
            let drawn = picture.iter().filter(|pixel| pixel.a() > 0).count();
            assert!(
                drawn > SIDE * SIDE / 40 && !pictures[..index].contains(picture),
                "{}: {drawn}",
                kind.name
            );
        }
    }
}
