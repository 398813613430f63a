//! Makes the generated surfaces look like a kit: where no piece fits, the shell shows a picture of one.

use std::sync::{Arc, LazyLock};

use glam::{UVec2, Vec2, Vec3};
use image::RgbImage;

use crate::base::digest::digest;
use crate::theme::mesh::{Mesh, Vertex};
use crate::theme::scan::Scan;
use crate::theme::texture::{Material, MaterialId};
use crate::theme::{Colour, Effigy, Finish, Span};

/// The pixels across a picture.
const SIDE: u32 = 512;
/// So many of its rows are scanned at a time, which fit a processor's cache.
const BAND: u32 = 16;

#[derive(Debug)]
pub(in crate::theme) struct Semblance {
    /// Linear.
    pub mean: Vec3,
    roughness: f32,
    /// In metres.
    size: Vec2,
    effigy: Effigy,
}

fn colour(materials: &[Arc<Material>], (id, vertex): (MaterialId, Vertex)) -> Vec3 {
    id.among(materials).map_or(Vec3::ONE, |material| material.colour_at(vertex.uv)) * vertex.colour
}

/// The mean colour of what the rays meet.
pub(super) fn mean(scan: &Scan, materials: &[Arc<Material>]) -> Vec3 {
    let all = scan.hits.iter().flatten().map(|&hit| colour(materials, hit));
    all.clone().sum::<Vec3>() / all.count().max(1) as f32
}

/// The colours and the normals of all in a window. What no ray meets gets the colour `behind`.
fn draw(mesh: &Mesh, materials: &[Arc<Material>], [min, max]: [Vec2; 2], behind: Vec3) -> [RgbImage; 2] {
    let [mut colours, mut normals] = [(); 2].map(|()| RgbImage::new(SIDE, SIDE));
    for band in 0..SIDE / BAND {
        let [low, high] =
            [band, band + 1].map(|it| min.y + (max.y - min.y) * (it * BAND) as f32 / SIDE as f32);
        let scan = Scan::through(mesh, [min.with_y(low), max.with_y(high)], UVec2::new(SIDE, BAND));
        for (index, hit) in (band * BAND * SIDE..).zip(scan.hits) {
            // Joints are shaded a little, since a picture has no depth to show them in a flat light.
            let shaded = |hit| colour(materials, hit) * (0.6 + 0.4 * hit.1.normal.z.max(0.0));
            let (pixel, normal) =
                ((index % SIDE, SIDE - 1 - index / SIDE), hit.map_or(Vec3::Z, |hit| hit.1.normal));
            colours[pixel].0 = Colour::of_linear(hit.map_or(behind, shaded)).0;
            normals[pixel].0 = (normal * 127.5 + 128.0).to_array().map(|part| part as u8);
        }
    }
    [colours, normals]
}

/// Of all that [`draw`] reads.
fn digest_of(mesh: &Mesh, materials: &[Arc<Material>]) -> u64 {
    let mut bytes = Vec::new();
    for part in &mesh.parts {
        bytes.extend(part.material.among(materials).map_or(0, |material| material.digest).to_le_bytes());
        bytes.extend(part.indices.iter().flat_map(|index| index.to_le_bytes()));
        let values =
            part.vertices.iter().flat_map(|it| [it.position, it.normal, it.uv.extend(0.0), it.colour]);
        bytes.extend(values.flat_map(|value| value.to_array()).flat_map(f32::to_le_bytes));
    }
    digest(bytes)
}

impl Semblance {
    /// Of a mesh as it is seen from +z.
    pub(super) fn of(mesh: Mesh, materials: &[Arc<Material>]) -> Self {
        let coarse = Scan::of(&mesh, UVec2::splat(SIDE / 8));
        let (mean, window) = (mean(&coarse, materials), coarse.window);
        let material = coarse.hits.iter().flatten().find_map(|(id, _)| id.among(materials));
        let roughness = material.map_or(0.8, |material| material.roughness);
        let (digest, materials) = (digest_of(&mesh, materials), materials.to_vec());
        let draw = Box::new(move || draw(&mesh, &materials, window, mean * 0.5));
        let effigy = Effigy { digest, images: Arc::new(LazyLock::new(draw)) };
        Self { mean, roughness, size: window[1] - window[0], effigy }
    }

    /// Gives a painted finish its colour, so many times as bright.
    pub fn tint(&self, finish: &mut Finish, light: f32) {
        let shade = |by: f32| Colour::of_linear(self.mean * light * by);
        (finish.colours, finish.joint) = ([shade(1.15), shade(0.85)], shade(0.4));
        (finish.stain, finish.roughness) = (None, self.roughness.max(0.6));
    }

    pub fn show(&self, finish: &mut Finish) {
        self.tint(finish, 1.0);
        (finish.effigy, finish.span) = (Some(self.effigy.clone()), Some(Span::Both(self.size.into())));
        (finish.pixel_art, finish.roughness) = (Some(false), self.roughness);
    }
}
