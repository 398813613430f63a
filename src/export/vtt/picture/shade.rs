//! Finds what is uppermost at four samples of each pixel, and gives its colour.

use glam::{IVec2, Vec2, Vec3, Vec3A, Vec3Swizzles};

use super::looks::Swatch;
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
}

/// What a pixel shows before any shadow falls on it.
#[derive(Default)]
pub(super) struct Sighting {
    pub colour: Vec3A,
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
    /// For each sample, its height and its facet.
    uppermost: Vec<(f32, u32)>,
    water: Vec<f32>,
}

impl<'a> Surfaces<'a> {
    pub fn new(scene: &'a Diorama, window: Window) -> Self {
        let fine = window.doubled();
        let (mut uppermost, mut water) = (fine.filled((ABYSS, u32::MAX)), fine.filled(ABYSS));
        let mut facets = Vec::new();
        for piece in scene.pieces_in(window.bounds()) {
            let (look, sort) = (&scene.looks[&piece.material()], piece.sort);
            for corners in piece.triangles() {
                let flat = corners.map(|corner| corner.position.xz());
                let (heights, facet) = (Vec3::from(corners.map(|corner| corner.position.y)), facets.len());
                let weights = Weights::new(flat);
                fine.visit_convex(&flat, |index, at| match heights.dot(weights.at(at)) {
                    height if sort == Sort::Water => water[index] = height,
                    // Just outside of a steep facet, its plane is far above it.
                    height if height > uppermost[index].0 => {
                        uppermost[index] = (height.min(heights.max_element()), facet as u32);
                    }
                    _ => {}
                });
                facets.push(Facet { corners, weights, look, sort });
            }
        }
        Self { fine, facets, uppermost, water }
    }

    pub fn samples(&self, pixel: IVec2) -> [usize; 4] {
        let (first, row) = (self.fine.index(pixel * 2), self.fine.size.x as usize);
        [first, first + 1, first + row, first + row + 1]
    }

    pub fn height_at(&self, sample: usize) -> f32 {
        self.uppermost[sample].0
    }

    pub fn height(&self, pixel: IVec2) -> f32 {
        let ([a, b, c, d], all) = (self.samples(pixel), &self.uppermost);
        (all[a].0 + all[b].0 + all[c].0 + all[d].0) / 4.0
    }

    /// `pixel` must not be on the window's edge.
    pub fn seen(&self, pixel: IVec2) -> Sighting {
        let (mut seen, mut last) = (Sighting::default(), (u32::MAX, Vec3A::ZERO));
        let (middle, row) = ((pixel * 2 + 1).as_vec2() / self.fine.scale, self.fine.size.x as usize);
        for &index in &self.samples(pixel) {
            let (height, number) = self.uppermost[index];
            let Some(facet) = self.facets.get(number as usize) else { continue };
            if last.0 != number {
                last = (number, facet.colour(middle));
            }
            let all = &self.uppermost;
            let beside = all[index - 2].0.max(all[index + 2].0);
            let is_foot = beside.max(all[index - 2 * row].0).max(all[index + 2 * row].0) > height + DROP;
            let share = |holds: bool| if holds { 0.25 } else { 0.0 };
            seen.colour += last.1 * if is_foot && facet.sort != Sort::Shaft { 0.05 } else { 0.25 };
            seen.emitted += facet.look.emissive * 0.25;
            seen.floor += share(facet.sort == Sort::Floor);
            seen.wet += share(self.water[index] > height);
            seen.raised += share(matches!(facet.sort, Sort::Frame | Sort::Flame));
        }
        seen
    }
}

impl Facet<'_> {
    fn colour(&self, at: Vec2) -> Vec3A {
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
