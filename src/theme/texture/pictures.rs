//! Makes a map from one of the user's images.

use glam::{UVec2, Vec2};
use image::RgbImage;
use image::imageops::{self, FilterType};
use rustc_hash::FxHashSet;

use super::SPAN;
use crate::base::files::images::ImageFile;
use crate::base::geom::fitting;
use crate::theme::Span;

/// The width of an image if its finish gives none, in metres.
const USUAL_SPAN: f32 = 2.0;
/// The most pixels across a map.
const LARGEST: u32 = 2048;
/// Pixel art has no more pixels to a side than this, and no more colours.
const LARGEST_ART: u32 = 256;
const MOST_COLOURS: usize = 256;

/// The whole number of times that a length fits into [`SPAN`] with the least stretch.
pub(crate) fn repeats_in_span(metres: f32) -> f32 {
    fitting(SPAN.into(), metres.into()).min(64.0) as f32
}

pub(super) struct UserImage {
    pixels: RgbImage,
    pub is_lossless: bool,
}

impl UserImage {
    pub fn decode(file: &ImageFile) -> Option<Self> {
        let is_lossless =
            image::guess_format(&file.bytes).is_ok_and(|format| format == image::ImageFormat::Png);
        Some(Self { pixels: file.decode().ok()?.into_rgb8(), is_lossless })
    }

    pub fn drawn(pixels: RgbImage) -> Self {
        Self { pixels, is_lossless: true }
    }

    pub fn looks_like_pixel_art(&self) -> bool {
        self.is_lossless
            && self.pixels.width().max(self.pixels.height()) <= LARGEST_ART
            && self.pixels.pixels().collect::<FxHashSet<_>>().len() <= MOST_COLOURS
    }

    /// The whole number of times each way that it fits into [`SPAN`] with the least stretch.
    pub fn repeats(&self, span: Option<Span>) -> UVec2 {
        let shape = self.pixels.height() as f32 / self.pixels.width() as f32;
        let repeats = match span.unwrap_or(Span::Width(USUAL_SPAN)) {
            Span::Width(width) => [width, SPAN / repeats_in_span(width) * shape].map(repeats_in_span),
            Span::Both(both) => both.map(repeats_in_span),
        };
        Vec2::from(repeats).as_uvec2()
    }

    /// Its own pixels, so many times each way.
    pub fn tiled(self, times: UVec2) -> RgbImage {
        let (size, mut image) = (UVec2::from(self.pixels.dimensions()), self.pixels);
        let kept = size.min(LARGEST / times);
        if kept != size {
            image = imageops::resize(&image, kept.x, kept.y, FilterType::Triangle);
        }
        RgbImage::from_fn(kept.x * times.x, kept.y * times.y, |x, y| image[(x % kept.x, y % kept.y)])
    }
}
