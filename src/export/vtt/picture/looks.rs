//! Materials, with their maps shrunk to the picture's scale.

use std::ops::{Add, Mul, Range, Sub};

use glam::{DVec2, IVec2, UVec2, Vec2, Vec3A};
use image::imageops::{self, FilterType};

use super::sunlight;
use crate::base::seed::Seed;
use crate::theme::Colour;
use crate::theme::texture::{Maps, Material, SPAN};

/// Shrinking flattens a normal map, and this makes up for it.
const RELIEF: Vec3A = Vec3A::new(1.6, 1.6, 1.0);
/// How many times larger than on a wall the pattern of the solid rock is.
const ROCK_SCALE: f32 = 3.0;
const ROCK: Vec3A = Vec3A::new(0.0125, 0.012, 0.0135);

/// A square that repeats.
pub(super) struct Texture<T = Vec3A> {
    side: usize,
    pub texels: Vec<T>,
}

impl Texture {
    fn new(maps: &Maps, index: usize, side: f32, decode: impl Fn([u8; 3]) -> Vec3A) -> Self {
        let (image, side) = (&maps[index], (side.round() as u32).max(1));
        let size = maps.repeats.map(|times| side.div_ceil(times));
        let is_blocky = maps.is_sharp[index] && image.width() <= size.x && image.height() <= size.y;
        let filter = if is_blocky { FilterType::Nearest } else { FilterType::CatmullRom };
        let resized = imageops::resize(image, size.x, size.y, filter);
        let texel = |at: UVec2| decode(resized[(at * size * maps.repeats / side % size).into()].0);
        let places = (0..side).flat_map(|y| (0..side).map(move |x| UVec2::new(x, y)));
        Self { side: side as usize, texels: places.map(texel).collect() }
    }

    fn colours(maps: &Maps, side: f32) -> Self {
        let linear: Vec<f32> = (0..=255).map(|byte| Colour([byte; 3]).linear()[0]).collect();
        Self::new(maps, 0, side, |bytes| bytes.map(|byte| linear[usize::from(byte)]).into())
    }

    fn normals(maps: &Maps, side: f32) -> Self {
        Self::new(maps, 1, side, |bytes| (Vec3A::from(bytes.map(f32::from)) / 127.5 - 1.0) * RELIEF)
    }

    fn mean(&self) -> Vec3A {
        self.texels.iter().sum::<Vec3A>() / self.texels.len() as f32
    }

    /// The texels in a row of pixels, with one texel to a pixel.
    pub fn row(&self, y: i32) -> Range<usize> {
        let first = (y as u32 % self.side as u32) as usize * self.side;
        first..first + self.side
    }

    pub fn texel(&self, pixel: IVec2) -> Vec3A {
        self.texels[self.row(pixel.y).start + (pixel.x as u32 % self.side as u32) as usize]
    }

    /// The solid rock, lit, with one texel to a pixel.
    pub fn rock(material: &Material, pixels_to_a_metre: f32) -> Self {
        let Swatch { colour, level: Some(level), .. } = Swatch::new(material, pixels_to_a_metre * ROCK_SCALE)
        else {
            return Self { side: 1, texels: vec![ROCK] };
        };
        let mean = colour.element_sum().max(1e-4);
        let darkened = |texel: &Vec3A| ROCK * (0.35 + 0.65 * texel.element_sum() / mean);
        Self { side: level.side, texels: level.texels.iter().map(darkened).collect() }
    }

    /// Colours as they are on a level floor, whose u runs east.
    fn level([colours, normals]: &[Self; 2]) -> Self {
        let lit = |(&colour, normal): (&Vec3A, &Vec3A)| {
            colour * sunlight(Vec3A::new(normal.x, normal.z, -normal.y).normalize_or(Vec3A::Y))
        };
        Self { side: colours.side, texels: colours.texels.iter().zip(&normals.texels).map(lit).collect() }
    }
}

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>> Texture<T> {
    #[inline(always)]
    pub fn at(&self, uv: Vec2) -> T {
        let side = self.side as u32;
        // In 2^32 parts of the square, so that it wraps round by itself.
        let place = |share: f32| {
            let at = u64::from((share * 4_294_967_296.0) as i64 as u32) * u64::from(side) + (1 << 31);
            let (next, way) = ((at >> 32) as u32, (at as u32 >> 8) as i32 as f32 / 16_777_216.0);
            (if next == 0 { side } else { next } - 1, if next == side { 0 } else { next }, way)
        };
        let ((left, right, across), (top, bottom, down)) = (place(uv.x), place(uv.y));
        let blend = |one: T, other: T, way: f32| one + (other - one) * way;
        let row = |y: u32| {
            blend(self.texels[(y * side + left) as usize], self.texels[(y * side + right) as usize], across)
        };
        blend(row(top), row(bottom), down)
    }
}

/// Smooth noise, which is quicker to look up than to work out.
pub(super) struct Noise {
    pub seed: Seed,
    texture: Texture<f32>,
}

impl Noise {
    /// After how many features it repeats, and the texels across each.
    const PERIOD: usize = 24;
    const DETAIL: usize = 8;

    pub fn new(seed: Seed) -> Self {
        let side = Self::PERIOD * Self::DETAIL;
        let texel = |index: usize| {
            let at = DVec2::new((index % side) as f64, (index / side) as f64) / Self::DETAIL as f64;
            seed.tiling_noise(at, [Self::PERIOD as isize; 2]) as f32
        };
        Self { seed, texture: Texture { side, texels: (0..side * side).map(texel).collect() } }
    }

    /// From -1 to 1, with features about `size` metres wide.
    #[inline]
    pub fn at(&self, at: Vec2, size: f32) -> f32 {
        self.texture.at(at * (size * Self::PERIOD as f32).recip())
    }
}

pub(super) struct Swatch<'a> {
    pub material: &'a Material,
    /// The mean, where there are maps.
    pub colour: Vec3A,
    pub emissive: Vec3A,
    /// Colours and normals.
    pub maps: Option<[Texture; 2]>,
    /// The two in one, for a level floor.
    pub level: Option<Texture>,
}

impl<'a> Swatch<'a> {
    pub fn new(material: &'a Material, pixels_to_a_metre: f32) -> Self {
        let side = pixels_to_a_metre * SPAN;
        let maps = material.maps().map(|maps| [Texture::colours(&maps, side), Texture::normals(&maps, side)]);
        let colour = maps.as_ref().map_or(material.colour.into(), |[colours, _]| colours.mean());
        Self {
            material,
            colour,
            emissive: material.emissive.into(),
            level: maps.as_ref().map(Texture::level),
            maps,
        }
    }
}
