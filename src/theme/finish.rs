//! How a surface looks.

use std::fmt;
use std::sync::{Arc, LazyLock};

use image::RgbImage;
use serde::{Deserialize, Deserializer};

use super::allowed;
use crate::base::files::images::ImageFile;
use crate::base::files::typed::checked;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Finish {
    /// It may be left out beside a colour map, and so may the next three.
    #[serde(default)]
    pub pattern: Pattern,
    /// The usual width and height of one stone, plank or facet, in metres.
    #[serde(default, deserialize_with = "allowed::size")]
    pub size: [f32; 2],
    /// Each stone is somewhere between these two.
    #[serde(default, deserialize_with = "two_colours")]
    pub colours: [Colour; 2],
    #[serde(default)]
    pub joint: Colour,
    #[serde(default = "matt", deserialize_with = "allowed::share")]
    pub roughness: f32,
    /// How deep its bumps are, as a multiple of what is usual for the pattern.
    #[serde(default = "usual", deserialize_with = "allowed::relief")]
    pub relief: f32,
    pub stain: Option<Stain>,
    #[serde(default, deserialize_with = "allowed::image")]
    pub colour_map: Option<String>,
    #[serde(default, deserialize_with = "allowed::image")]
    pub normal_map: Option<String>,
    #[serde(default, deserialize_with = "allowed::image")]
    pub roughness_map: Option<String>,
    #[serde(default, deserialize_with = "span")]
    pub span: Option<Span>,
    /// Whether the images are magnified without blending. Without it, the colour map tells.
    pub pixel_art: Option<bool>,
    /// The three files, once they are read.
    #[serde(skip)]
    pub images: [Option<ImageFile>; 3],
    /// It takes the place of those.
    #[serde(skip)]
    pub effigy: Option<Effigy>,
}

type DrawEffigy = Box<dyn FnOnce() -> [RgbImage; 2] + Send>;

/// The colours and the normals of a piece of a kit, which are drawn on first use.
#[derive(Clone)]
pub(crate) struct Effigy {
    /// Of the piece and its materials.
    pub digest: u64,
    pub images: Arc<LazyLock<[RgbImage; 2], DrawEffigy>>,
}

impl fmt::Debug for Effigy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the piece {:016x}", self.digest)
    }
}

fn two_colours<'de, D: Deserializer<'de>>(from: D) -> Result<[Colour; 2], D::Error> {
    checked(from, "two colours such as [\"#a08060\", \"#706050\"]", Some)
}

fn span<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Span>, D::Error> {
    let each = |span: &Span| match *span {
        Span::Width(width) => vec![width],
        Span::Both(both) => both.to_vec(),
    };
    allowed::numbers(
        from,
        "a width in metres, or a width and a height such as [2, 1], each",
        [0.1, 4.0],
        each,
    )
    .map(Some)
}

fn matt() -> f32 {
    0.8
}

fn usual() -> f32 {
    1.0
}

impl Finish {
    pub const fn plain(pattern: Pattern, size: [f32; 2], colours: [Colour; 2], joint: Colour) -> Self {
        Self {
            pattern,
            size,
            colours,
            joint,
            roughness: 0.7,
            relief: 1.0,
            stain: None,
            colour_map: None,
            normal_map: None,
            roughness_map: None,
            span: None,
            pixel_art: None,
            images: [const { None }; 3],
            effigy: None,
        }
    }

    /// Whether a picture takes the place of its pattern.
    pub fn has_picture(&self) -> bool {
        self.colour_map.is_some() || self.effigy.is_some()
    }
}

/// The metres that the user's maps cover.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(untagged)]
pub(crate) enum Span {
    /// The height follows from an image's shape.
    Width(f32),
    Both([f32; 2]),
}

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Pattern {
    Blocks,
    Bricks,
    Cobbles,
    Planks,
    /// One smooth stone without joints.
    #[default]
    Dressed,
    /// Broken into facets.
    Rock,
    /// Rock that water has rounded and run down.
    Flowstone,
    /// Trodden soil and pebbles.
    Earth,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stain {
    pub kind: StainKind,
    pub colour: Colour,
    /// About how much of the surface it covers, from 0 to 1.
    #[serde(deserialize_with = "allowed::share")]
    pub cover: f32,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub(crate) enum StainKind {
    /// Streaks that run down.
    Damp,
    /// Dull cushions that start in the joints.
    Moss,
    /// A wet film that gathers in the joints and runs down.
    Slime,
}

/// An sRGB colour, written `#rrggbb`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Colour(pub [u8; 3]);

impl Colour {
    #[inline]
    pub fn of_linear(colour: glam::Vec3) -> Self {
        const STEPS: usize = 8191;
        static BYTES: LazyLock<[u8; STEPS + 1]> = LazyLock::new(|| {
            let curved = |step: usize| match step as f32 / STEPS as f32 {
                dark @ ..=0.003_130_8 => dark * 12.92,
                light => 1.055 * libm::powf(light, 1.0 / 2.4) - 0.055,
            };
            std::array::from_fn(|step| (curved(step) * 255.0 + 0.5) as u8)
        });
        let (bytes, steps) = (&*BYTES, (colour * STEPS as f32 + 0.5).as_ivec3());
        let byte = |step: i32| bytes[step.clamp(0, STEPS as i32) as usize];
        Self([byte(steps.x), byte(steps.y), byte(steps.z)])
    }

    pub fn linear(self) -> [f32; 3] {
        self.0.map(|byte| match f32::from(byte) / 255.0 {
            dark @ ..=0.04045 => dark / 12.92,
            light => libm::powf((light + 0.055) / 1.055, 2.4),
        })
    }
}

impl<'de> Deserialize<'de> for Colour {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        checked(from, "a colour such as \"#a08060\"", |text: String| {
            let digits =
                text.strip_prefix('#').filter(|digits| digits.len() == 6 && !digits.starts_with('+'))?;
            let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
            Some(Self([red, green, blue]))
        })
    }
}
