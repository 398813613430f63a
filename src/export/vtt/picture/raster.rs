//! A rectangle of samples of the picture, and the ways to fill and blur one.

use glam::{IVec2, Vec2, Vec3, Vec4};

use super::scene::bounds;
use crate::geom::Bounds;

#[derive(Clone, Copy)]
pub(super) struct Window {
    /// In samples from the corner of the map.
    pub corner: IVec2,
    pub size: IVec2,
    /// Samples to a metre.
    pub scale: f32,
}

impl Window {
    pub fn grown(self, by: i32) -> Self {
        Self { corner: self.corner - by, size: self.size + 2 * by, ..self }
    }

    /// With four samples for each of these.
    pub fn doubled(self) -> Self {
        Self { corner: self.corner * 2, size: self.size * 2, scale: self.scale * 2.0 }
    }

    pub fn filled<T: Clone>(self, value: T) -> Vec<T> {
        vec![value; self.size.element_product() as usize]
    }

    pub fn bounds(self) -> Bounds {
        bounds([self.corner, self.corner + self.size].map(|corner| corner.as_vec2() / self.scale))
    }

    pub fn index(self, sample: IVec2) -> usize {
        ((sample.y - self.corner.y) * self.size.x + sample.x - self.corner.x) as usize
    }

    pub fn middle_of(self, sample: IVec2) -> Vec2 {
        (sample.as_vec2() + 0.5) / self.scale
    }

    /// Calls `visit` with the index and the middle of each sample in a box.
    pub fn visit_box(self, min: Vec2, max: Vec2, mut visit: impl FnMut(usize, Vec2)) {
        let first = (min * self.scale - 0.5).as_ivec2().max(self.corner);
        let last = (max * self.scale + 0.5).as_ivec2().min(self.corner + self.size - 1);
        for y in first.y..=last.y {
            for sample in (first.x..=last.x).map(|x| IVec2::new(x, y)) {
                visit(self.index(sample), self.middle_of(sample));
            }
        }
    }

    /// Calls `visit` with the index of each sample in a triangle, and the weights of the corners there.
    pub fn visit_triangle(self, corners: [Vec2; 3], mut visit: impl FnMut(usize, Vec3)) {
        let ([a, b, c], weights) = (corners, Weights::new(corners));
        self.visit_box(a.min(b).min(c), a.max(b).max(c), |index, at| {
            // A sample on an edge belongs to both sides, so that no crack shows.
            let weights = weights.at(at);
            if weights.min_element() > -1e-4 {
                visit(index, weights);
            }
        });
    }

    /// Spreads each value over `reach` metres to every side, the further the less.
    pub fn blurred(self, values: &[Vec4], reach: f32) -> Vec<Vec4> {
        let (radius, width) = ((reach * self.scale / 2.0).ceil() as usize, self.size.x as usize);
        let [mut values, mut spare] = [values.to_vec(), values.to_vec()];
        for _ in 0..2 {
            for (from, to) in values.chunks(width).zip(spare.chunks_mut(width)) {
                smear(from, to, 1, radius);
            }
            smear(&spare, &mut values, width, radius);
        }
        values
    }
}

/// Averages rows of `width` values over `radius` rows to each side. Beyond the ends is nothing.
fn smear(from: &[Vec4], to: &mut [Vec4], width: usize, radius: usize) {
    let (span, share) = (radius * width, 1.0 / (2 * radius + 1) as f32);
    let value = |index: usize| from.get(index).copied().unwrap_or_default();
    for (index, first) in to.iter_mut().enumerate().take(width) {
        *first = (0..=radius).map(|row| value(index + row * width)).sum::<Vec4>() * share;
    }
    for index in width..to.len() {
        let change = value(index + span) - value(index.wrapping_sub(span + width));
        to[index] = to[index - width] + change * share;
    }
}

/// Finds how much each corner of a triangle counts at a place.
#[derive(Clone, Copy)]
pub(super) struct Weights {
    first: Vec2,
    slopes: [Vec2; 2],
}

impl Weights {
    pub fn new([a, b, c]: [Vec2; 3]) -> Self {
        let area = (b - a).perp_dot(c - a);
        Self { first: a, slopes: [-(c - a).perp() / area, (b - a).perp() / area] }
    }

    pub fn at(self, at: Vec2) -> Vec3 {
        let (b, c) = (self.slopes[0].dot(at - self.first), self.slopes[1].dot(at - self.first));
        Vec3::new(1.0 - b - c, b, c)
    }
}
