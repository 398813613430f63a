//! Materials, with their maps shrunk to the picture's scale.

use std::ops::Range;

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
pub(super) struct Texture {
    side: usize,
    pub texels: Vec<Vec3A>,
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

    #[inline]
    pub fn at(&self, uv: Vec2) -> Vec3A {
        let place = |share: f32| {
            // A cast rounds down on the positive side, and is far quicker than a remainder.
            let own = share - ((f64::from(share) + 65_536.0) as i32 - 65_536) as f32;
            let at = own * self.side as f32 + 0.5;
            let second = (at as i32).clamp(0, self.side as i32);
            let (way, second) = (at - second as f32, second as usize);
            (
                if second == 0 { self.side } else { second } - 1,
                if second == self.side { 0 } else { second },
                way,
            )
        };
        let ((left, right, across), (top, bottom, down)) = (place(uv.x), place(uv.y));
        let (top, bottom, texels) = (top * self.side, bottom * self.side, self.texels.as_slice());
        let upper = texels[top + left].lerp(texels[top + right], across);
        upper.lerp(texels[bottom + left].lerp(texels[bottom + right], across), down)
    }

    /// The solid rock, lit, with one texel to a pixel.
    pub fn rock(material: &Material, pixels_to_a_metre: f32) -> Self {
        let Some([colours, normals]) = Swatch::new(material, pixels_to_a_metre * ROCK_SCALE).maps else {
            return Self { side: 1, texels: vec![ROCK] };
        };
        let mean = colours.mean().element_sum().max(1e-4);
        let lit = |(colour, normal): (&Vec3A, &Vec3A)| {
            let light = sunlight(Vec3A::new(normal.x, normal.z, -normal.y).normalize_or(Vec3A::Y));
            ROCK * (0.35 + 0.65 * light * colour.element_sum() / mean)
        };
        Self { side: colours.side, texels: colours.texels.iter().zip(&normals.texels).map(lit).collect() }
    }
}

/// Smooth noise, which is quicker to look up than to work out.
pub(super) struct Noise {
    pub seed: Seed,
    texture: Texture,
}

impl Noise {
    /// After how many features it repeats, and the texels across each.
    const PERIOD: usize = 24;
    const DETAIL: usize = 8;

    pub fn new(seed: Seed) -> Self {
        let side = Self::PERIOD * Self::DETAIL;
        let texel = |index: usize| {
            let at = DVec2::new((index % side) as f64, (index / side) as f64) / Self::DETAIL as f64;
            Vec3A::splat(seed.tiling_noise(at, [Self::PERIOD as isize; 2]) as f32)
        };
        Self { seed, texture: Texture { side, texels: (0..side * side).map(texel).collect() } }
    }

    /// From -1 to 1, with features about `size` metres wide.
    pub fn at(&self, at: Vec2, size: f32) -> f32 {
        self.texture.at(at / (size * Self::PERIOD as f32)).x
    }
}

pub(super) struct Swatch<'a> {
    pub material: &'a Material,
    /// The mean, where there are maps.
    pub colour: Vec3A,
    pub emissive: Vec3A,
    /// Colours and normals.
    pub maps: Option<[Texture; 2]>,
}

impl<'a> Swatch<'a> {
    pub fn new(material: &'a Material, pixels_to_a_metre: f32) -> Self {
        let side = pixels_to_a_metre * SPAN;
        let maps = material.maps().map(|maps| [Texture::colours(&maps, side), Texture::normals(&maps, side)]);
        let colour = maps.as_ref().map_or(material.colour.into(), |[colours, _]| colours.mean());
        Self { material, colour, emissive: material.emissive.into(), maps }
    }
}
