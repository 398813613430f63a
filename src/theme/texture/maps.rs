//! Makes the three maps of a finish, from its pattern or from the user's images.

use std::sync::OnceLock;

use glam::{UVec2, Vec3A};
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{Rgb, RgbImage};
use rayon::prelude::*;

use super::SPAN;

use super::patterns::Painter;
use super::pictures::UserImage;
use crate::base::seed::Seed;
use crate::theme::Finish;
use crate::theme::Pattern;

/// The quality that each painted map is saved with, and one that was a JPEG image already.
const PAINTED: [u8; 3] = [75, 62, 70];
const RESAVED: u8 = 95;
/// How far around a place its surroundings count in telling a pit from a ridge, in metres.
const SURROUNDINGS: f32 = 0.035;

/// Colour in sRGB, normals as glTF has them, and roughness in green.
#[derive(Debug)]
pub(crate) struct Maps {
    images: [RgbImage; 3],
    /// How many times each way they fit into [`SPAN`], which is what UVs have to be multiplied by.
    pub repeats: UVec2,
    /// None for a map that has to stay lossless.
    qualities: [Option<u8>; 3],
    /// Whether a map is pixel art, which is magnified without blending.
    pub is_sharp: [bool; 3],
    /// How deep each place of a pattern lies under its highest, and the metres that white stands for.
    #[cfg_attr(not(feature = "plugin"), expect(dead_code))]
    pub depths: Option<(RgbImage, f32)>,
    files: OnceLock<[Vec<u8>; 3]>,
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
        let ((mut images, depths), mut qualities) = match finish.has_picture() {
            true => {
                let plain = [Vec3A::splat(0.5), Vec3A::new(0.5, 0.5, 1.0), Vec3A::splat(finish.roughness)];
                ((plain.map(flat), None), [None; 3])
            }
            false => (paint(finish, sizes, seed), PAINTED.map(Some)),
        };
        let pictures = match &finish.effigy {
            Some(effigy) => {
                [0, 1, 2].map(|index| effigy.images.as_slice().get(index).cloned().map(UserImage::drawn))
            }
            None => finish.images.each_ref().map(|file| file.as_ref().and_then(UserImage::decode)),
        };
        let is_art = finish
            .pixel_art
            .unwrap_or_else(|| pictures[0].as_ref().is_some_and(UserImage::looks_like_pixel_art));
        let is_sharp = pictures.each_ref().map(|picture| is_art && picture.is_some());
        // Importers give all maps of a material one scale, so one that repeats more often holds copies.
        let painted = (!finish.has_picture()).then_some(UVec2::ONE);
        let all = pictures.iter().flatten().map(|picture| picture.repeats(finish.span)).chain(painted);
        let repeats = all
            .reduce(|a, b| UVec2::new(common_divisor(a.x, b.x), common_divisor(a.y, b.y)))
            .unwrap_or(UVec2::ONE);
        for (index, picture) in pictures.into_iter().enumerate() {
            let Some(picture) = picture else { continue };
            let times = picture.repeats(finish.span) / repeats;
            qualities[index] = (!picture.is_lossless).then_some(RESAVED);
            images[index] = picture.tiled(times);
        }
        Self {
            images,
            repeats,
            qualities,
            is_sharp,
            // Rough walls bend too much for it, and have depth of their own.
            depths: depths.filter(|_| {
                finish.normal_map.is_none() && !matches!(finish.pattern, Pattern::Rock | Pattern::Flowstone)
            }),
            files: OnceLock::new(),
        }
    }

    /// With its colours so many times as bright.
    pub fn brightened(&self, gain: f32) -> Self {
        let (mut images, scale) = (self.images.clone(), libm::powf(gain, 1.0 / 2.2));
        images[0].iter_mut().for_each(|byte| *byte = (f32::from(*byte) * scale + 0.5) as u8);
        Self { images, depths: None, files: OnceLock::new(), ..*self }
    }

    pub fn mime_type(&self, index: usize) -> &'static str {
        if self.qualities[index].is_some() { "image/jpeg" } else { "image/png" }
    }

    /// The maps as image files.
    pub fn files(&self) -> &[Vec<u8>; 3] {
        let encode = |index: usize| {
            let (image, mut bytes) = (&self.images[index], Vec::new());
            match self.qualities[index] {
                Some(quality) => JpegEncoder::new_with_quality(&mut bytes, quality).encode_image(image),
                None => image.write_with_encoder(PngEncoder::new_with_quality(
                    &mut bytes,
                    CompressionType::Default,
                    FilterType::Adaptive,
                )),
            }
            .expect("a map is small enough for either format");
            bytes
        };
        self.files.get_or_init(|| std::array::from_fn(encode))
    }
}

fn common_divisor(one: u32, other: u32) -> u32 {
    if other == 0 { one } else { common_divisor(other, one % other) }
}

fn pixel(colour: Vec3A) -> Rgb<u8> {
    let colour = colour * 255.0 + 0.5;
    Rgb([colour.x as u8, colour.y as u8, colour.z as u8])
}

fn paint(
    finish: &Finish,
    [size, normal_size]: [u32; 2],
    seed: Seed,
) -> ([RgbImage; 3], Option<(RgbImage, f32)>) {
    let (painter, step) = (Painter::new(finish, seed), SPAN / size as f32);
    let texel = |index: u32| painter.at(UVec2::new(index % size, index / size).as_vec2() * step);
    let texels: Vec<_> = (0..size * size).into_par_iter().map(texel).collect();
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
    let (low, high) =
        heights.iter().fold((f32::MAX, f32::MIN), |(low, high), &height| (low.min(height), high.max(height)));
    let depths = RgbImage::from_fn(size / 2, size / 2, |x, y| {
        pixel(Vec3A::splat((high - height(x * 2, y * 2)) / (high - low).max(1e-6)))
    });
    let images = [
        RgbImage::from_fn(size, size, colour),
        RgbImage::from_fn(normal_size, normal_size, normal),
        RgbImage::from_fn(size / 4, size / 4, roughness),
    ];
    (images, Some((depths, high - low)))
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
