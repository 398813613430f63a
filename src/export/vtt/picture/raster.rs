//! A rectangle of samples of the picture, and the ways to fill and blur one.

use std::ops::Range;

use glam::{Affine2, IVec2, Mat2, Vec2, Vec3, Vec4};

use super::bounds;
use crate::base::geom::{Bounds, edges};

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

    /// Row by row.
    pub fn samples(self) -> impl Iterator<Item = IVec2> {
        (0..self.size.y).flat_map(move |y| (0..self.size.x).map(move |x| self.corner + IVec2::new(x, y)))
    }

    pub fn bounds(self) -> Bounds {
        bounds([self.corner, self.corner + self.size].map(|corner| corner.as_vec2() / self.scale))
    }

    pub fn index(self, sample: IVec2) -> usize {
        ((sample.y - self.corner.y) * self.size.x + sample.x - self.corner.x) as usize
    }

    pub fn middle_of(self, sample: IVec2) -> Vec2 {
        (sample.as_vec2() + 0.5) * self.scale.recip()
    }

    /// The rows whose middles lie between two places.
    fn rows(self, from: f32, to: f32) -> Range<i32> {
        span([from, to], self.scale, self.corner.y, self.size.y)
    }

    /// The indices of the samples of a row between two places, and the middle of the first.
    fn row(self, y: i32, from: f32, to: f32) -> (Range<usize>, Vec2) {
        let columns = span([from, to], self.scale, self.corner.x, self.size.x);
        let first = IVec2::new(columns.start, y);
        (self.index(first)..self.index(first) + columns.len(), self.middle_of(first))
    }

    pub fn meets(self, [a, b, c]: [Vec2; 3]) -> bool {
        let [min, max] = [self.corner, self.corner + self.size].map(|corner| corner.as_vec2() / self.scale);
        a.min(b).min(c).cmple(max).all() && a.max(b).max(c).cmpge(min).all()
    }

    /// Calls `visit` with the index and the middle of each sample.
    pub fn visit_box(self, min: Vec2, max: Vec2, mut visit: impl FnMut(usize, Vec2)) {
        let step = Vec2::X / self.scale;
        for (span, first) in self.rows(min.y, max.y).map(|y| self.row(y, min.x, max.x)) {
            (0..).zip(span).for_each(|(steps, index)| visit(index, first + step * steps as f32));
        }
    }

    /// Calls `visit` with each [row](Self::row) of a convex outline. A sample on an edge belongs to both sides, so
    /// that no crack shows.
    pub fn visit_spans(self, corners: &[Vec2], mut visit: impl FnMut(Range<usize>, Vec2)) {
        let (top, bottom) =
            corners.iter().fold((f32::MAX, f32::MIN), |(top, bottom), at| (top.min(at.y), bottom.max(at.y)));
        for y in self.rows(top, bottom) {
            let middle = ((y as f32 + 0.5) / self.scale).clamp(top, bottom);
            let (mut left, mut right) = (f32::MAX, f32::MIN);
            for (a, b) in edges(corners) {
                if a.y != b.y && (a.y.min(b.y)..=a.y.max(b.y)).contains(&middle) {
                    let x = a.x + (b.x - a.x) * (middle - a.y) / (b.y - a.y);
                    (left, right) = (left.min(x), right.max(x));
                }
            }
            let (span, first) = self.row(y, left, right);
            visit(span, first);
        }
    }

    /// Spreads each value over `reach` metres to every side, the further the less.
    pub fn blurred(self, values: &[Vec4], reach: f32) -> Vec<Vec4> {
        let (radius, width) = ((reach * self.scale / 2.0) as usize, self.size.x as usize);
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

/// Those of `count` samples from `first` on whose middles lie between two places, or very nearly.
fn span([from, to]: [f32; 2], scale: f32, first: i32, count: i32) -> Range<i32> {
    let [from, to] = [from * scale + 0.49, to * scale + 0.51]
        .map(|at| (at - first as f32).clamp(0.0, count as f32) as i32);
    first + from..first + to
}

/// Averages rows of `width` values over `radius` rows to each side. Beyond the ends is nothing.
fn smear(from: &[Vec4], to: &mut [Vec4], width: usize, radius: usize) {
    let (span, share) = (radius * width, 1.0 / (2 * radius + 1) as f32);
    let value = |index: usize| if index < from.len() { from[index] } else { Vec4::ZERO };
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

    /// How they change for each metre to the east.
    pub fn eastwards(self) -> Vec3 {
        let [b, c] = self.slopes.map(|slope| slope.x);
        Vec3::new(-b - c, b, c)
    }

    /// From a step off the first corner to the blend there of what the corners have.
    pub fn onto(self, [a, b, c]: [Vec2; 3]) -> Affine2 {
        let slopes = Mat2::from_cols(self.slopes[0], self.slopes[1]).transpose();
        Affine2::from_mat2_translation(Mat2::from_cols(b - a, c - a) * slopes, a)
    }

    pub fn at(self, at: Vec2) -> Vec3 {
        let (b, c) = (self.slopes[0].dot(at - self.first), self.slopes[1].dot(at - self.first));
        Vec3::new(1.0 - b - c, b, c)
    }
}
