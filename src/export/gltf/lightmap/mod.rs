//! A second UV set for baked light. Each mesh fills a square of its own, as engines expect: its
//! triangles are laid flat in charts, all at one scale, and the charts' boxes are packed with gaps.

mod charts;
mod boxes;
mod pack;

use glam::{UVec2, Vec2, Vec3};

use self::boxes::Boxed;
use super::primitive::{Primitive, Unwrapped};
use crate::stages::model::Vertex;

/// About how many texels a metre gets.
const DENSITY: f32 = 12.0;
/// The texels between two charts. Half as many are left along the border.
const GAP: u32 = 2;
/// The least and, unless it has too many charts, the greatest side of a lightmap.
const SIDES: [u32; 2] = [32, 4096];
/// How many texels there are at least for each chart, so that gaps do not take up everything.
const TEXELS_TO_A_CHART: f32 = 100.0;

/// The triangles of a primitive, in place.
struct Triangles {
    vertices: Vec<Vertex>,
    corners: Vec<[u32; 3]>,
}

/// Gives the primitives of one mesh their UVs, and tells the side in texels that the gaps are made for.
pub(super) fn unwrap(primitives: &mut [Primitive]) -> Option<u32> {
    primitives.first()?.material?;
    let all: Vec<Triangles> = primitives.iter().map(Triangles::of).collect();
    let boxed: Vec<Vec<Boxed>> = all
        .iter()
        .map(|triangles| charts::grow(triangles).into_iter().flat_map(boxes::fit).collect())
        .collect();
    let (side, scale, corners) = arrange(&boxed.iter().flatten().map(|boxed| boxed.size).collect::<Vec<_>>());
    let mut corners = corners.into_iter();
    for ((primitive, triangles), boxed) in primitives.iter_mut().zip(all).zip(boxed) {
        let mut unwrapped = Unwrapped { vertices: Vec::new(), indices: vec![0; triangles.corners.len() * 3] };
        // For each old vertex, its newest copy.
        let mut copies = vec![None; triangles.vertices.len()];
        for (boxed, corner) in boxed.into_iter().zip(&mut corners) {
            let first = unwrapped.vertices.len() as u32;
            let origin = corner.as_vec2() + (texels(boxed.size, scale).as_vec2() - boxed.size * scale) / 2.0;
            for flat in boxed.flats {
                for (place, (old, at)) in
                    triangles.corners[flat.triangle].into_iter().zip(flat.corners).enumerate()
                {
                    let copy = copies[old as usize].filter(|&copy| copy >= first).unwrap_or_else(|| {
                        unwrapped
                            .vertices
                            .push((triangles.vertices[old as usize], (origin + at * scale) / side as f32));
                        unwrapped.vertices.len() as u32 - 1
                    });
                    copies[old as usize] = Some(copy);
                    unwrapped.indices[flat.triangle * 3 + place] = copy;
                }
            }
        }
        primitive.unwrapped = Some(Box::new(unwrapped));
    }
    Some(side)
}

/// What a box of this many metres takes up, with its share of the gaps.
fn texels(size: Vec2, scale: f32) -> UVec2 {
    (size * scale).ceil().as_uvec2().max(UVec2::ONE) + GAP
}

/// The side of the lightmap, the most texels to a metre at which the boxes fit it, and their corners.
fn arrange(sizes: &[Vec2]) -> (u32, f32, Vec<UVec2>) {
    let area = sizes.iter().map(|size| f64::from(size.x * size.y)).sum::<f64>() as f32;
    let wanted = (area * DENSITY * DENSITY).max(sizes.len() as f32 * TEXELS_TO_A_CHART).sqrt();
    let mut side = (wanted as u32).clamp(SIDES[0], SIDES[1]).next_power_of_two();
    while (side as usize).pow(2) < sizes.len() * (GAP as usize + 3).pow(2) {
        side *= 2;
    }
    let packed = |scale: f32| pack::square(side, sizes.iter().map(|&size| texels(size, scale)));
    let longest = sizes.iter().fold(1e-3, |longest, size| size.x.max(longest));
    let mut too_large = (side as f32 / area.sqrt()).min(side as f32 / longest);
    // It ends, because there is room for a texel to each chart.
    let (mut scale, mut corners) = loop {
        match packed(too_large * 0.8) {
            Some(corners) => break (too_large * 0.8, corners),
            None => too_large *= 0.8,
        }
    };
    for _ in 0..4 {
        let middle = scale.midpoint(too_large);
        match packed(middle) {
            Some(tighter) => (scale, corners) = (middle, tighter),
            None => too_large = middle,
        }
    }
    (side, scale, corners)
}

impl Triangles {
    fn of(primitive: &Primitive) -> Self {
        let (mut vertices, mut indices) = (Vec::new(), Vec::new());
        primitive.each_vertex(|vertex, _| vertices.push(vertex));
        primitive.each_index(|index| indices.push(index));
        Self { vertices, corners: indices.as_chunks().0.to_vec() }
    }

    fn positions(&self, triangle: usize) -> [Vec3; 3] {
        self.corners[triangle].map(|corner| self.vertices[corner as usize].position)
    }
}
