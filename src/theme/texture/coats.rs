//! The materials of the user's models, whose images are passed on as they are.

use std::sync::{Arc, LazyLock};

use glam::{Vec2, Vec3};
use gltf::texture::WrappingMode;
use image::RgbaImage;
use image::imageops::FilterType;

use super::{GLOW, Material};
use crate::base::digest::digest;
use crate::base::error::Result;
use crate::base::files::images::ImageFile;
use crate::base::files::model::{Alpha, Coat};
use crate::theme::Colour;

/// The most pixels across the copy of an image that the viewer and the maps draw from.
const LARGEST: u32 = 2048;
/// A mean is taken over every so many pixels. It is prime, so that it falls in with no pattern.
pub(crate) const SAMPLE_STEP: usize = 61;

static LINEAR: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|byte| Colour([byte as u8; 3]).linear()[0]));

/// The pixels of a model's image.
#[derive(Debug)]
pub(crate) struct Texels {
    pub pixels: RgbaImage,
    /// Linear, if they are colours.
    mean: Vec3,
}

fn linear([red, green, blue, _]: [u8; 4]) -> Vec3 {
    [red, green, blue].map(|byte| LINEAR[usize::from(byte)]).into()
}

impl Texels {
    pub fn of(file: &ImageFile) -> Result<Self> {
        let mut image = file.decode()?;
        if image.width().max(image.height()) > LARGEST {
            image = image.resize(LARGEST, LARGEST, FilterType::Triangle);
        }
        let pixels = image.into_rgba8();
        let some = pixels.pixels().step_by(SAMPLE_STEP).map(|pixel| linear(pixel.0));
        Ok(Self { mean: some.clone().sum::<Vec3>() / some.count() as f32, pixels })
    }
}

/// A model's material, with the pixels of each of its maps.
#[derive(Debug)]
pub(crate) struct Coating {
    pub coat: Coat,
    pub samples: [Option<Arc<Texels>>; 5],
}

impl Material {
    /// Its colour and its emission are means.
    pub(in crate::theme) fn of_model(name: &str, coat: Coat, samples: [Option<Arc<Texels>>; 5]) -> Self {
        let mean = |map: usize| samples[map].as_ref().map_or(Vec3::ONE, |sample| sample.mean);
        let (colour, emissive) = (coat.colour.truncate() * mean(0), coat.emission * mean(3) / GLOW);
        Self {
            digest: digest(format!("{coat:?}")),
            roughness: coat.roughness,
            opacity: if coat.alpha == Alpha::Blend { coat.colour.w } else { 1.0 },
            coating: Some(Coating { coat, samples }),
            ..Self::plain(name, colour.into(), emissive.into())
        }
    }

    pub fn coat(&self) -> Option<&Coat> {
        self.coating.as_ref().map(|coating| &coating.coat)
    }

    /// In linear colour, for one that is not painted.
    pub fn colour_at(&self, uv: Vec2) -> Vec3 {
        let Some(Coating { coat: coat @ Coat { maps: [Some(map), ..], .. }, samples: [Some(sample), ..] }) =
            &self.coating
        else {
            return self.colour.into();
        };
        let place = |axis: usize, pixels: u32| {
            let share = match map.sampling.wraps[axis] {
                WrappingMode::Repeat => uv[axis].rem_euclid(1.0),
                WrappingMode::MirroredRepeat => 1.0 - (uv[axis].rem_euclid(2.0) - 1.0).abs(),
                WrappingMode::ClampToEdge => uv[axis],
            };
            ((share * pixels as f32) as u32).min(pixels - 1)
        };
        coat.colour.truncate()
            * linear(sample.pixels[(place(0, sample.pixels.width()), place(1, sample.pixels.height()))].0)
    }

    /// In linear colour, from a few pixels of its map if it has one.
    pub fn mean_colour(&self) -> Vec3 {
        let Some(maps) = self.maps() else { return self.colour.into() };
        let some = maps[0]
            .pixels()
            .step_by(SAMPLE_STEP)
            .map(|&image::Rgb([red, green, blue])| linear([red, green, blue, 0]));
        (some.clone().sum::<Vec3>() / some.count() as f32).min(Vec3::ONE)
    }
}
