//! Rounds positions. The result depends on the position alone, so meshes that met still do.

use glam::{DVec3, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::export::gltf::primitive::Primitive;

/// The grid has 2 to the power of this many steps in a metre, which makes each half a millimetre.
pub(super) const BITS: i32 = 11;
/// How many more a corner gets each time that it spoils a triangle.
const FINER: i32 = 3;
/// A corner with this many is not rounded at all.
const EXACT: i32 = BITS + FINER * 5;

/// It knows the corners that need more bits than others, since their triangles are thin.
#[derive(Default)]
pub(super) struct CornerGrid(FxHashMap<[u32; 3], i32>);

/// The nearest multiple of 2 to the power of `-bits`.
pub(super) fn rounded(value: f32, bits: i32) -> f32 {
    let steps = f64::from(1 << bits);
    ((f64::from(value) * steps).round() / steps) as f32 + 0.0
}

fn key(position: Vec3) -> [u32; 3] {
    (position + 0.0).to_array().map(f32::to_bits)
}

impl CornerGrid {
    /// One on which no triangle of these collapses or turns over.
    pub fn fitting(primitives: &[&Primitive]) -> Self {
        let mut grid = Self::default();
        loop {
            let coarse: Vec<_> = primitives.par_iter().flat_map_iter(|each| grid.too_coarse(each)).collect();
            if coarse.is_empty() {
                return grid;
            }
            grid.0.extend(coarse.into_iter().map(|(corner, bits)| (key(corner), bits + FINER)));
        }
    }

    fn bits(&self, position: Vec3) -> i32 {
        self.0.get(&key(position)).copied().unwrap_or(BITS)
    }

    pub fn snap(&self, position: Vec3) -> Vec3 {
        match self.bits(position) {
            EXACT => position + 0.0,
            bits => position.map(|value| rounded(value, bits)),
        }
    }

    /// The coarsest corners of each triangle that is spoilt, with the bits that they have.
    fn too_coarse(&self, primitive: &Primitive) -> Vec<(Vec3, i32)> {
        let (mut vertices, mut indices, mut found) = (Vec::new(), Vec::new(), Vec::new());
        primitive.each_vertex(|vertex, _| vertices.push((vertex, self.snap(vertex.position))));
        primitive.each_index(|index| indices.push(index as usize));
        for triangle in indices.as_chunks::<3>().0 {
            let corners = triangle.map(|index| &vertices[index]);
            let before = area(corners.map(|(vertex, _)| vertex.position));
            let after = area(corners.map(|&(_, snapped)| snapped));
            let turns_from = |normal: DVec3| normal.dot(before) > 0.0 && normal.dot(after) <= 0.0;
            let is_spoilt = before.distance(after) > before.length() / 2.0
                || corners.iter().any(|(vertex, _)| turns_from(vertex.normal.as_dvec3()));
            if is_spoilt && before != DVec3::ZERO {
                let corners = corners.map(|(vertex, _)| (vertex.position, self.bits(vertex.position)));
                let least = corners.iter().fold(EXACT, |least, &(_, bits)| least.min(bits));
                found.extend(corners.into_iter().filter(|&(_, bits)| bits == least && bits < EXACT));
            }
        }
        found
    }
}

/// Twice that of a triangle, along its normal.
fn area(corners: [Vec3; 3]) -> DVec3 {
    let [a, b, c] = corners.map(|corner| corner.as_dvec3());
    (b - a).cross(c - a)
}
