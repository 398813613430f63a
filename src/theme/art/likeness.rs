//! Makes the generated surfaces look like a kit: where no piece fits, the shell shows a picture of one.

use std::io::Cursor;
use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3};
use image::{ImageFormat, RgbImage};

use crate::base::files::images::ImageFile;
use crate::theme::mesh::{Mesh, Vertex};
use crate::theme::scan::Scan;
use crate::theme::texture::{Material, MaterialId};
use crate::theme::{Colour, Finish, Span};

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
    /// Colours and normals.
    images: [Option<ImageFile>; 2],
}

fn colour(materials: &[Arc<Material>], (id, vertex): (MaterialId, Vertex)) -> Vec3 {
    id.among(materials).map_or(Vec3::ONE, |material| material.colour_at(vertex.uv)) * vertex.colour
}

/// The mean colour of what the rays meet.
pub(super) fn mean(scan: &Scan, materials: &[Arc<Material>]) -> Vec3 {
    let all = scan.hits.iter().flatten().map(|&hit| colour(materials, hit));
    all.clone().sum::<Vec3>() / all.count().max(1) as f32
}

impl Semblance {
    /// Of a mesh as it is seen from +z.
    pub(super) fn of(mesh: &Mesh, materials: &[Arc<Material>]) -> Self {
        let coarse = Scan::of(mesh, UVec2::splat(SIDE / 8));
        let (mean, [min, max]) = (mean(&coarse, materials), coarse.window);
        let [mut colours, mut normals] = [(); 2].map(|()| Vec::with_capacity((SIDE * SIDE) as usize));
        for band in (0..SIDE / BAND).rev() {
            let [low, high] =
                [band, band + 1].map(|it| min.y + (max.y - min.y) * (it * BAND) as f32 / SIDE as f32);
            let scan = Scan::through(mesh, [min.with_y(low), max.with_y(high)], UVec2::new(SIDE, BAND));
            for row in scan.hits.chunks(SIDE as usize).rev() {
                // Joints are shaded a little, since a picture has no depth to show them in a flat light.
                let shaded = |hit| colour(materials, hit) * (0.6 + 0.4 * hit.1.normal.z.max(0.0));
                colours.extend(row.iter().map(|hit| Colour::of_linear(hit.map_or(mean * 0.5, shaded)).0));
                let normal =
                    |hit: &Option<(MaterialId, Vertex)>| hit.map_or(Vec3::Z, |(_, vertex)| vertex.normal);
                normals.extend(
                    row.iter().map(|hit| (normal(hit) * 127.5 + 128.0).to_array().map(|part| part as u8)),
                );
            }
        }
        let images = [colours, normals].map(|pixels| {
            let (image, mut file) =
                (RgbImage::from_raw(SIDE, SIDE, pixels.into_flattened())?, Cursor::new(Vec::new()));
            image.write_to(&mut file, ImageFormat::Png).ok().map(|()| ImageFile::new(file.into_inner()))
        });
        let material = coarse.hits.iter().flatten().find_map(|(id, _)| id.among(materials));
        let roughness = material.map_or(0.8, |material| material.roughness);
        Self { mean, roughness, size: max - min, images }
    }

    /// Gives a painted finish its colour, so many times as bright.
    pub fn tint(&self, finish: &mut Finish, light: f32) {
        let shade = |by: f32| Colour::of_linear(self.mean * light * by);
        (finish.colours, finish.joint) = ([shade(1.15), shade(0.85)], shade(0.4));
        (finish.stain, finish.roughness) = (None, self.roughness.max(0.6));
    }

    pub fn show(&self, finish: &mut Finish) {
        self.tint(finish, 1.0);
        let [colours, normals] = self.images.clone();
        (finish.colour_map, finish.normal_map) =
            (colours.as_ref().map(ImageFile::name), normals.as_ref().map(ImageFile::name));
        (finish.images, finish.span) = ([colours, normals, None], Some(Span::Both(self.size.into())));
        (finish.pixel_art, finish.roughness) = (Some(false), self.roughness);
    }
}
