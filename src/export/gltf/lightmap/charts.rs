//! Parts a surface into charts: connected triangles that face much the same way, laid flat.

use std::collections::{HashMap, VecDeque};

use glam::{IVec2, Vec2, Vec3};

use super::Triangles;
use crate::base::geom::edges;

/// The least cosine between a triangle and its chart, which is the least share of its texels that it keeps.
const FLATTEST: f32 = 0.8;
/// Triangles that reach no further than this into each other, in metres, only touch.
const TOUCH: f32 = 2e-5;
/// The side of the cells in which a chart looks for overlaps, in metres.
const CELL: f32 = 1.5;

/// A triangle in the plane of its chart, counter-clockwise and in metres.
#[derive(Clone, Copy)]
pub(super) struct FlatTriangle {
    pub triangle: usize,
    pub corners: [Vec2; 3],
}

#[derive(Default)]
struct Chart {
    flats: Vec<FlatTriangle>,
    cells: HashMap<IVec2, Vec<usize>>,
}

pub(super) fn grow(triangles: &Triangles) -> Vec<Vec<FlatTriangle>> {
    let cross = |triangle: usize| {
        let [a, b, c] = triangles.positions(triangle);
        (b - a).cross(c - a)
    };
    let crosses: Vec<Vec3> = (0..triangles.corners.len()).map(cross).collect();
    let mut seeds: Vec<usize> = (0..crosses.len()).collect();
    seeds.sort_by(|&a, &b| crosses[b].length_squared().total_cmp(&crosses[a].length_squared()));
    let (neighbours, mut is_taken) = (neighbours(triangles), vec![false; crosses.len()]);
    let mut charts = Vec::new();
    for seed in seeds {
        if is_taken[seed] {
            continue;
        }
        let (normal, origin) = (crosses[seed].normalize_or(Vec3::Y), triangles.positions(seed)[0]);
        let right = Vec3::Y.cross(normal).try_normalize().unwrap_or(Vec3::X);
        let flatten = |at: Vec3| Vec2::new((at - origin).dot(right), (at - origin).dot(normal.cross(right)));
        let (mut chart, mut waiting) = (Chart::default(), VecDeque::from([seed]));
        while let Some(triangle) = waiting.pop_front() {
            let faces_alike =
                triangle == seed || crosses[triangle].normalize_or(normal).dot(normal) >= FLATTEST;
            if !is_taken[triangle]
                && faces_alike
                && chart.add(FlatTriangle { triangle, corners: triangles.positions(triangle).map(flatten) })
            {
                is_taken[triangle] = true;
                waiting.extend(neighbours[triangle].iter().flatten().map(|&next| next as usize));
            }
        }
        charts.push(chart.flats);
    }
    charts
}

/// The triangle across each edge. Flat faces have vertices of their own, so this goes by position.
fn neighbours(triangles: &Triangles) -> Vec<[Option<u32>; 3]> {
    let mut ids = HashMap::with_capacity(triangles.vertices.len());
    let welded: Vec<u32> = (triangles.vertices.iter().zip(0..))
        .map(|(vertex, id)| *ids.entry((vertex.position + 0.0).to_array().map(f32::to_bits)).or_insert(id))
        .collect();
    let sides = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|corner| welded[corner as usize]);
        [(a, b), (b, c), (c, a)]
    };
    let owners: HashMap<(u32, u32), u32> = (triangles.corners.iter().zip(0..))
        .flat_map(|(corners, triangle)| sides(corners).map(|side| (side, triangle)))
        .collect();
    triangles
        .corners
        .iter()
        .map(|corners| sides(corners).map(|(a, b)| owners.get(&(b, a)).copied()))
        .collect()
}

impl Chart {
    /// Adds a triangle, unless it would lie on one that is there, as the tops of two walls may.
    fn add(&mut self, flat: FlatTriangle) -> bool {
        let [a, b, c] = flat.corners;
        let [min, max] = [a.min(b).min(c), a.max(b).max(c)].map(|at| (at / CELL).floor().as_ivec2());
        let cells = (min.y..=max.y).flat_map(|y| (min.x..=max.x).map(move |x| IVec2::new(x, y)));
        let mut near = cells.clone().filter_map(|cell| self.cells.get(&cell)).flatten();
        if near.any(|&other| overlap(&flat.corners, &self.flats[other].corners)) {
            return false;
        }
        cells.for_each(|cell| self.cells.entry(cell).or_default().push(self.flats.len()));
        self.flats.push(flat);
        true
    }
}

fn overlap(one: &[Vec2; 3], other: &[Vec2; 3]) -> bool {
    let parts = |own: &[Vec2; 3], other: &[Vec2; 3]| {
        edges(own).any(|(a, b)| {
            let (along, touch) = (b - a, TOUCH * a.distance(b));
            other.iter().all(|&corner| along.perp_dot(corner - a) <= touch)
        })
    };
    !parts(one, other) && !parts(other, one)
}
