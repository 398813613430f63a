//! Makes the three maps of a finish, from its pattern or from the user's images.

use std::sync::OnceLock;

use glam::{Vec2, Vec3A};
use image::codecs::jpeg::JpegEncoder;
use image::imageops::{self, FilterType};
use image::{Rgb, RgbImage};

use super::SPAN;
use super::grain::square;
use super::patterns::Painter;
use crate::params::ImageFile;
use crate::seed::Seed;
use crate::theme::{self, Finish, Span};

/// The width of the user's images if the finish gives none, in metres.
const USUAL_SPAN: f32 = 2.0;
/// The most pixels across a map that is made from an image.
const LARGEST: u32 = 2048;
/// How far around a place its surroundings count in telling a pit from a ridge, in metres.
const SURROUNDINGS: f32 = 0.035;

/// Colour in sRGB, normals as glTF has them, and roughness in green. Each is a square whose side is
/// a power of two.
#[derive(Debug)]
pub(crate) struct Maps {
    images: [RgbImage; 3],
    jpegs: OnceLock<[Vec<u8>; 3]>,
}

impl std::ops::Deref for Maps {
    type Target = [RgbImage; 3];

    fn deref(&self) -> &Self::Target {
        &self.images
    }
}

impl Maps {
    /// `sizes` are those of the colour and the normals, if they are painted.
    pub(super) fn new(finish: &Finish, sizes: [u32; 2], seed: Seed) -> Self {
        let flat = |colour| RgbImage::from_pixel(4, 4, pixel(colour));
        // The joints of a pattern would not match those of a picture.
        let mut images = match finish.colour_map {
            Some(_) => {
                [Vec3A::splat(0.5), Vec3A::new(0.5, 0.5, 1.0), Vec3A::splat(finish.roughness)].map(flat)
            }
            None => paint(finish, sizes, seed),
        };
        for (map, digest) in images.iter_mut().zip(finish.images) {
            if let Some(Ok(image)) = digest.and_then(ImageFile::find).map(|file| theme::decode(&file)) {
                *map = tiled(image.into_rgb8(), finish.span.unwrap_or(Span::Width(USUAL_SPAN)));
            }
        }
        Self { images, jpegs: OnceLock::new() }
    }

    /// The maps as JPEG files.
    pub fn jpegs(&self) -> &[Vec<u8>; 3] {
        let encode = |index: usize| {
            let mut bytes = Vec::new();
            JpegEncoder::new_with_quality(&mut bytes, [75, 62, 70][index])
                .encode_image(&self.images[index])
                .expect("a map is small enough for JPEG");
            bytes
        };
        self.jpegs.get_or_init(|| std::array::from_fn(encode))
    }
}

fn pixel(colour: Vec3A) -> Rgb<u8> {
    let colour = colour * 255.0 + 0.5;
    Rgb([colour.x as u8, colour.y as u8, colour.z as u8])
}

fn paint(finish: &Finish, [size, normal_size]: [u32; 2], seed: Seed) -> [RgbImage; 3] {
    let (painter, step) = (Painter::new(finish, seed), SPAN / size as f32);
    let texels = square(size as usize, |x, y| painter.at(Vec2::new(x as f32, y as f32) * step));
    let index = |x: u32, y: u32| ((y & (size - 1)) * size + (x & (size - 1))) as usize;
    let heights: Vec<f32> = texels.iter().map(|texel| texel.height).collect();
    let (height, around) = (|x, y| heights[index(x, y)], blurred(&heights, (SURROUNDINGS / step) as usize));
    // Dirt gathers in pits and ridges are rubbed clean, which shows the relief in any light.
    let colour = |x, y| {
        let rise = (height(x, y) - around[index(x, y)]) * 24.0;
        pixel(texels[index(x, y)].colour * (1.0 + rise.clamp(-0.3, 0.1)))
    };
    let coarser = size / normal_size;
    let normal = |x: u32, y: u32| {
        let (x, y) = (x * coarser, y * coarser);
        let slope_right = height(x + coarser, y) - height(x + size - 1, y);
        let slope_up = height(x, y + size - 1) - height(x, y + coarser);
        pixel(Vec3A::new(-slope_right, -slope_up, (coarser + 1) as f32 * step).normalize() * 0.5 + 0.5)
    };
    let roughness = |x: u32, y: u32| {
        let four =
            [(1, 1), (3, 1), (1, 3), (3, 3)].map(|(dx, dy)| texels[index(x * 4 + dx, y * 4 + dy)].roughness);
        pixel(Vec3A::splat(four.iter().sum::<f32>() / 4.0))
    };
    [
        RgbImage::from_fn(size, size, colour),
        RgbImage::from_fn(normal_size, normal_size, normal),
        RgbImage::from_fn(size / 4, size / 4, roughness),
    ]
}

/// Averages a square that repeats over `reach` pixels to each side.
fn blurred(values: &[f32], reach: usize) -> Vec<f32> {
    let (size, width) = (values.len().isqrt(), 2 * reach + 1);
    let row = |y: usize| &values[y % size * size..][..size];
    let mut columns: Vec<f32> =
        (0..size).map(|x| (0..width).map(|y| row(y + size - reach)[x]).sum()).collect();
    let mut blurred = Vec::with_capacity(values.len());
    for y in 0..size {
        let mut sum: f32 = columns[size - reach..].iter().chain(&columns[..=reach]).sum();
        blurred.extend((0..size).map(|x| {
            let mean = sum / (width * width) as f32;
            sum += columns[(x + reach + 1) & (size - 1)] - columns[(x + size - reach) & (size - 1)];
            mean
        }));
        for ((column, entering), leaving) in
            columns.iter_mut().zip(row(y + reach + 1)).zip(row(y + size - reach))
        {
            *column += entering - leaving;
        }
    }
    blurred
}

/// Repeats an image over [`SPAN`], the whole number of times each way that stretches it least.
fn tiled(mut image: RgbImage, span: Span) -> RgbImage {
    let fitting = |metres: f32| {
        let times = (SPAN / metres).clamp(1.0, 64.0);
        if times * times > times.floor() * times.ceil() { times.ceil() } else { times.floor() }
    };
    let pixels = Vec2::new(image.width() as f32, image.height() as f32);
    let repeats = Vec2::from(match span {
        Span::Width(width) => [width, SPAN / fitting(width) * pixels.y / pixels.x].map(fitting),
        Span::Both(both) => both.map(fitting),
    });
    let size = ((pixels * repeats).max_element() as u32).clamp(64, LARGEST).next_power_of_two();
    let kept = pixels.min((size as f32 / repeats).ceil());
    if kept != pixels {
        image = imageops::resize(&image, kept.x as u32, kept.y as u32, FilterType::Triangle);
    }
    let source =
        |x: u32, y: u32| Vec3A::from(image[(x % image.width(), y % image.height())].0.map(f32::from));
    RgbImage::from_fn(size, size, |x, y| {
        let at = (Vec2::new(x as f32, y as f32) + 0.5) * repeats * kept / size as f32 + kept - 0.5;
        let (x, y) = (at.x as u32, at.y as u32);
        let row = |y| source(x, y).lerp(source(x + 1, y), at.x - x as f32);
        pixel(row(y).lerp(row(y + 1), at.y - y as f32) / 255.0)
    })
}
