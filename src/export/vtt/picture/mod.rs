//! The battle map: the model seen from straight above, cut off at head height.
//!
//! Places are in metres from the map's north-west corner, and heights from the level's floor.
//! Colours are linear until they are written.

mod looks;
mod raster;
mod rims;
mod glow;
mod scene;
mod shade;
mod tops;
mod tile;

use std::io::{self, Write};
use std::iter::repeat_n;
use std::sync::LazyLock;

use glam::{UVec2, Vec2, Vec3A};
use rayon::prelude::*;

use self::scene::Diorama;
use super::BattleMap;
use crate::base::geom::{Bounds, Point};

/// The side of the squares that are painted one at a time, in pixels.
const TILE: u32 = 320;
/// Towards the light that gives things their shape: high in the north-west, as on most maps.
const SUN: Vec3A = Vec3A::new(-0.42, 0.77, -0.48);

/// How much brighter than a level surface one is that faces along `normal`.
fn sunlight(normal: Vec3A) -> f32 {
    0.3 + 0.7 * normal.dot(SUN).max(0.0) / SUN.y
}

/// The box around places in the picture, as `Buckets` wants it.
fn bounds(places: impl IntoIterator<Item = Vec2>) -> Bounds {
    Bounds::of(places.into_iter().map(|at| Point::near(at.as_dvec2())))
}

pub(super) fn srgb(linear: f32) -> u8 {
    const STEPS: usize = 8191;
    static BYTES: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let encode = |step: usize| match step as f32 / STEPS as f32 {
            dark @ ..=0.003_130_8 => dark * 12.92,
            light => 1.055 * libm::powf(light, 1.0 / 2.4) - 0.055,
        };
        (0..=STEPS).map(|step| (encode(step) * 255.0).round() as u8).collect()
    });
    BYTES[((linear * STEPS as f32 + 0.5) as usize).min(STEPS)]
}

pub(super) fn write_png(map: &BattleMap, out: &mut dyn Write) -> io::Result<()> {
    let (shafts, size) = (scene::shafts(map), map.grid.size());
    let scene = Diorama::new(map, &shafts);
    let repeats = map.grid.repeats;
    let mut encoder = png::Encoder::new(out, size.x * repeats, size.y * repeats);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
    encoder.set_filter(png::Filter::Paeth);
    let mut file = encoder.write_header()?;
    let mut rows = file.stream_writer_with_size(1 << 16)?;
    for top in (0..size.y).step_by(TILE as usize) {
        let corners: Vec<UVec2> = (0..size.x).step_by(TILE as usize).map(|x| UVec2::new(x, top)).collect();
        let paint = |&corner: &UVec2| tile::paint(&scene, corner, (size - corner).min(UVec2::splat(TILE)));
        let tiles: Vec<Vec<u8>> = corners.par_iter().map(paint).collect();
        let height = TILE.min(size.y - top) as usize;
        for row in 0..height {
            let mut line = Vec::with_capacity((size.x * repeats) as usize);
            for tile in &tiles {
                let (pixels, width) = (tile.as_chunks::<3>().0, tile.len() / 3 / height);
                line.extend(
                    pixels[row * width..][..width]
                        .iter()
                        .flat_map(|&pixel| repeat_n(pixel, repeats as usize)),
                );
            }
            (0..repeats).try_for_each(|_| rows.write_all(line.as_flattened()))?;
        }
    }
    rows.finish()?;
    Ok(file.finish()?)
}
