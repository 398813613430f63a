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
mod shadows;
mod tops;
mod tile;

use std::cell::RefCell;
use std::io::{self, Write};
use std::iter::repeat_n;

use glam::{IVec2, Vec2, Vec3A};
use jpeg_encoder::{
    ChromaSubsamplingMethod, Encoder, EncodingError, ImageBuffer, JpegColorType, SamplingFactor, rgb_to_ycbcr,
};
use rayon::prelude::*;

use self::raster::Window;
use self::scene::Diorama;
use super::BattleMap;
use crate::base::geom::{Bounds, Point};
use crate::theme::Colour;

/// The side of the squares that are painted one at a time, in pixels.
const TILE: i32 = 320;
/// JPEG's, out of 100.
const QUALITY: u8 = 82;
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

/// Its luma and chroma.
type Pixel = [u8; 3];

#[inline]
fn encoded(colour: Vec3A) -> Pixel {
    let Colour([red, green, blue]) = Colour::of_linear(colour.into());
    rgb_to_ycbcr(red, green, blue).into()
}

/// The picture, which is painted as its rows are asked for, and so is never whole in memory.
struct Scroll<'a> {
    scene: Diorama<'a>,
    /// The top of the last row of tiles, and those tiles.
    band: RefCell<Option<(i32, Vec<Vec<Pixel>>)>>,
}

impl ImageBuffer for Scroll<'_> {
    fn get_jpeg_color_type(&self) -> JpegColorType {
        JpegColorType::Ycbcr
    }

    fn width(&self) -> u16 {
        (self.scene.map.grid.squares.x * self.scene.map.grid.pixels()) as u16
    }

    fn height(&self) -> u16 {
        (self.scene.map.grid.squares.y * self.scene.map.grid.pixels()) as u16
    }

    fn fill_buffers(&self, y: u16, buffers: &mut [Vec<u8>; 4]) {
        let (scene, mut band) = (&self.scene, self.band.borrow_mut());
        let (size, repeats) = (scene.map.grid.size().as_ivec2(), scene.map.grid.repeats as usize);
        let y = i32::from(y) / repeats as i32;
        let top = y - y % TILE;
        band.take_if(|band| band.0 != top);
        let (_, tiles) = band.get_or_insert_with(|| {
            let paint = |left: i32| {
                let corner = IVec2::new(left, top);
                tile::paint(
                    scene,
                    Window { corner, size: (size - corner).min(IVec2::splat(TILE)), scale: scene.scale },
                )
            };
            (top, (0..size.x).into_par_iter().step_by(TILE as usize).with_max_len(1).map(paint).collect())
        });
        for tile in tiles {
            let width = tile.len() / TILE.min(size.y - top) as usize;
            let row = &tile[(y - top) as usize * width..][..width];
            for (channel, buffer) in buffers[..3].iter_mut().enumerate() {
                let values = row.iter().map(|pixel| pixel[channel]);
                match repeats {
                    1 => buffer.extend(values),
                    _ => buffer.extend(values.flat_map(|value| repeat_n(value, repeats))),
                }
            }
        }
    }
}

pub(super) fn write_jpeg(map: &BattleMap, out: &mut dyn Write) -> io::Result<()> {
    let shafts = scene::shafts(map);
    let mut encoder = Encoder::new(out, QUALITY);
    encoder.set_sampling_factor(SamplingFactor::R_4_2_0);
    encoder.set_chroma_subsampling_method(ChromaSubsamplingMethod::Average);
    let scroll = Scroll { scene: Diorama::new(map, &shafts), band: RefCell::default() };
    encoder.encode_image(scroll).map_err(|error| match error {
        EncodingError::IoError(cause) => cause,
        other => io::Error::other(other),
    })
}
