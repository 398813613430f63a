//! Finds what is uppermost at four samples of each pixel, and gives its colour.

use glam::{Affine2, IVec2, Vec2, Vec3, Vec3A, Vec3Swizzles, Vec4};

use super::looks::{Swatch, Texture};
use super::raster::{Weights, Window};
use super::scene::{Diorama, Sort};
use super::sunlight;
use crate::stages::model::Vertex;

/// The height where nothing is, as at the bottom of a pit, in metres.
const ABYSS: f32 = -8.0;
/// A drop of more than this within a pixel gets a dark line at its foot, in metres.
const DROP: f32 = 0.07;

struct Facet<'a> {
    corners: [Vertex; 3],
    weights: Weights,
    look: &'a Swatch<'a>,
    sort: Sort,
    /// If it is a level floor: its texture, and from the picture to that.
    level: Option<(&'a Texture, Affine2)>,
}

/// What a pixel shows before any shadow falls on it.
#[derive(Default)]
pub(super) struct Sighting {
    pub colour: Vec3A,
    pub height: f32,
    /// The light of its own.
    pub emitted: Vec3A,
    /// The shares of it that are bare floor, under water, and to be painted over walls.
    pub floor: f32,
    pub wet: f32,
    pub raised: f32,
}

pub(super) struct Surfaces<'a> {
    fine: Window,
    facets: Vec<Facet<'a>>,
    /// For each sample, the height of what is uppermost, and its facet.
    heights: Vec<f32>,
    uppermost: Vec<u32>,
    /// For each sample, or for none if there is no water.
    water: Vec<f32>,
}

impl<'a> Surfaces<'a> {
    pub fn new(scene: &'a Diorama, window: Window) -> Self {
        let fine = window.doubled();
        let (mut heights, mut uppermost, mut water) = (fine.filled(ABYSS), fine.filled(u32::MAX), Vec::new());
        let mut facets = Vec::new();
        for piece in scene.pieces_in(window.bounds()) {
            let (look, sort) = (&scene.looks[&piece.material()], piece.sort);
            for corners in piece.triangles(|flat| fine.meets(flat)) {
                let (flat, number) = (corners.map(|corner| corner.position.xz()), facets.len() as u32);
                let (weights, tops) =
                    (Weights::new(flat), Vec3::from(corners.map(|corner| corner.position.y)));
                let slope = tops.dot(weights.eastwards()) / fine.scale;
                if sort == Sort::Water && water.is_empty() {
                    water = fine.filled(ABYSS);
                }
                fine.visit_spans(&flat, |span, at| {
                    let first = tops.dot(weights.at(at));
                    if sort == Sort::Water {
                        return water[span].fill(first);
                    }
                    let samples = heights[span.clone()].iter_mut().zip(&mut uppermost[span]);
                    for (step, (height, facet)) in samples.enumerate() {
                        // Just outside of a steep facet, its plane is far above it.
                        let own = first + slope * step as i32 as f32;
                        (*height, *facet) = if own > *height {
                            (own.min(tops.max_element()), number)
                        } else {
                            (*height, *facet)
                        };
                    }
                });
                facets.push(Facet::new(corners, weights, look, sort));
            }
        }
        Self { fine, facets, heights, uppermost, water }
    }

    pub fn samples(&self, pixel: IVec2) -> [usize; 4] {
        let (first, row) = (self.fine.index(pixel * 2), self.fine.size.x as usize);
        [first, first + 1, first + row, first + row + 1]
    }

    pub fn height_at(&self, sample: usize) -> f32 {
        self.heights[sample]
    }

    /// `pixel` must not be on the window's edge.
    #[inline]
    pub fn seen(&self, pixel: IVec2) -> Sighting {
        let (samples, row) = (self.samples(pixel), self.fine.size.x as usize);
        let middle = (pixel * 2 + 1).as_vec2() * self.fine.scale.recip();
        let four = |all: &[f32], first: usize| {
            Vec4::new(all[first], all[first + 1], all[first + row], all[first + row + 1])
        };
        let (first, around) = (samples[0], |first: usize| four(&self.heights, first));
        let beside = around(first - 2)
            .max(around(first + 2))
            .max(around(first - 2 * row))
            .max(around(first + 2 * row));
        let heights = around(first);
        let lights = Vec4::select(beside.cmpgt(heights + DROP), Vec4::splat(0.05), Vec4::splat(0.25));
        let mut seen = Sighting { height: heights.element_sum() / 4.0, ..Sighting::default() };
        if !self.water.is_empty() {
            seen.wet = four(&self.water, first).cmpgt(heights).bitmask().count_ones() as f32 / 4.0;
        }
        let mut add = |sample: usize, share: f32, light: f32| {
            let Some(facet) = self.facets.get(self.uppermost[sample] as usize) else { return };
            seen.colour += facet.colour(middle) * if facet.sort == Sort::Shaft { share } else { light };
            seen.emitted += facet.look.emissive * share;
            match facet.sort {
                Sort::Floor => seen.floor += share,
                Sort::Frame | Sort::Flame => seen.raised += share,
                _ => {}
            }
        };
        if samples[1..].iter().all(|&other| self.uppermost[other] == self.uppermost[first]) {
            add(first, 1.0, lights.element_sum());
        } else {
            (0..4).for_each(|sample| add(samples[sample], 0.25, lights[sample]));
        }
        seen
    }
}

impl<'a> Facet<'a> {
    fn new(corners: [Vertex; 3], weights: Weights, look: &'a Swatch<'a>, sort: Sort) -> Self {
        let is_level = corners.iter().all(|corner| corner.normal.y > 0.9999 && corner.tangent.x > 0.9999);
        let level = look.level.as_ref().filter(|_| is_level && sort == Sort::Floor);
        let level = level.map(|texture| (texture, weights.onto(corners.map(|corner| corner.uv))));
        Self { corners, weights, look, sort, level }
    }

    #[inline]
    fn colour(&self, at: Vec2) -> Vec3A {
        match self.level {
            Some((texture, onto)) => texture.at(onto.transform_point2(at - self.corners[0].position.xz())),
            None => self.shaded(at),
        }
    }

    fn shaded(&self, at: Vec2) -> Vec3A {
        let ([a, b, c], weights) = (&self.corners, self.weights.at(at));
        // The middle of a pixel may lie outside of a small facet.
        let inside = weights.max(Vec3::ZERO);
        let inside = inside / inside.element_sum();
        let mixed = |[a, b, c]: [Vec3; 3]| Vec3A::from(a * inside.x + b * inside.y + c * inside.z);
        let mut normal = mixed([a.normal, b.normal, c.normal]);
        let mut colour = self.look.colour;
        if let Some([colours, normals]) = &self.look.maps {
            let uv = a.uv * weights.x + b.uv * weights.y + c.uv * weights.z;
            let (bump, tangent) = (normals.at(uv), Vec3A::from(a.tangent));
            normal = tangent * bump.x + normal.cross(tangent) * bump.y + normal * bump.z;
            colour = colours.at(uv);
        } else if self.look.material.has_maps() {
            colour = self.look.material.colour_at(a.uv * inside.x + b.uv * inside.y + c.uv * inside.z).into();
        }
        if self.sort != Sort::Floor {
            colour *= mixed([a.colour, b.colour, c.colour]);
        }
        colour * sunlight(normal.normalize_or(Vec3A::Y))
    }
}
