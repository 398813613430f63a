//! Small pictures of the props, drawn from their meshes.

use bevy_egui::egui::{Color32, ColorImage, Rgba};
use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

use crate::theme::Library;
use crate::theme::props::PropKind;
use crate::theme::texture::MaterialId;

/// In pixels.
const SIDE: usize = 96;

/// In linear colour. That of a texture is taken from a few of its pixels.
fn colour_of(library: &Library, id: MaterialId) -> Vec3 {
    let material = &library[id];
    let texture = material.maps().map_or(Vec3::ONE, |maps| {
        let pixels = Vec::from_iter(
            maps[0]
                .pixels()
                .step_by(997)
                .map(|pixel| Vec3::from(pixel.0.map(|channel| (f32::from(channel) / 255.0).powf(2.2)))),
        );
        pixels.iter().sum::<Vec3>() / pixels.len() as f32
    });
    Vec3::from(material.colour) * texture + Vec3::from(material.emissive)
}

/// From the front and from above, in the stone of the first theme.
pub(super) fn portrait(library: &Library, kind: &PropKind) -> ColorImage {
    let (turn, stone) =
        (Quat::from_rotation_x(0.5) * Quat::from_rotation_y(-0.6), library.stone_of(Default::default()));
    let corners =
        kind.mesh.solid_parts().flat_map(|part| &part.vertices).map(|vertex| (turn * vertex.position).xy());
    let [min, max] = corners.fold([Vec2::MAX, Vec2::MIN], |[min, max], at| [min.min(at), max.max(at)]);
    let scale = (SIDE - 4) as f32 / (max - min).max_element();
    let (mut picture, mut depths) =
        (ColorImage::filled([SIDE; 2], Color32::TRANSPARENT), vec![f32::MIN; SIDE * SIDE]);
    for part in kind.mesh.solid_parts() {
        let colour = colour_of(library, if part.material == MaterialId::CUT { stone } else { part.material });
        for triangle in part.triangles() {
            let seen = triangle.map(|vertex| turn * vertex.position);
            let [a, b, c] =
                seen.map(|at| (at.xy() - min.midpoint(max)) * Vec2::new(scale, -scale) + SIDE as f32 / 2.0);
            let light = 0.7 + 2.0 * (turn * triangle[0].normal).dot(Vec3::new(-0.4, 0.6, 0.7)).max(0.0);
            let [red, green, blue] = (colour * triangle[0].colour * light).min(Vec3::ONE).to_array();
            let [low, high] = [a.min(b).min(c), a.max(b).max(c)]
                .map(|corner| corner.as_usizevec2().min(glam::USizeVec2::splat(SIDE - 1)));
            for (x, y) in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| (x, y))) {
                let at = Vec2::new(x as f32, y as f32) + 0.5;
                let shares =
                    Vec3::new((c - b).perp_dot(at - b), (a - c).perp_dot(at - c), (b - a).perp_dot(at - a))
                        / (b - a).perp_dot(c - a);
                let depth = shares.dot(seen.map(|corner| corner.z).into());
                if shares.min_element() >= 0.0 && depth > depths[y * SIDE + x] {
                    (depths[y * SIDE + x], picture[(x, y)]) =
                        (depth, Rgba::from_rgb(red, green, blue).into());
                }
            }
        }
    }
    picture
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_prop_has_a_picture_of_its_own() {
        let library = Library::default();
        let pictures = Vec::from_iter(library.props().iter().map(|kind| portrait(&library, kind).pixels));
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
