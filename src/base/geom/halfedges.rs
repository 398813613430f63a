//! Triangles that know their neighbours, so that edges can be flipped and dissolved.

use super::{Point, turn};

/// In place of a half-edge.
pub(super) const NONE: u32 = u32::MAX;

/// Half-edge `3t + k` of triangle `t` starts at its corner `k`.
pub(crate) struct HalfEdges {
    pub(super) points: Vec<Point>,
    pub(super) starts: Vec<u32>,
    pub(super) twins: Vec<u32>,
    /// For each point, a half-edge that starts there.
    pub(super) leaving: Vec<usize>,
    /// The edges that may need a flip. It is empty between calls, and kept for its capacity.
    pub(super) waiting: Vec<usize>,
}

#[inline]
pub(super) fn after(edge: usize) -> usize {
    if edge % 3 == 2 { edge - 2 } else { edge + 1 }
}

#[inline]
pub(super) fn before(edge: usize) -> usize {
    if edge.is_multiple_of(3) { edge + 2 } else { edge - 1 }
}

/// Whether `d` is strictly inside the circle through `a`, `b` and `c`. For three points in a line
/// that circle is a half-plane, so the same test flips zero-area triangles away.
fn in_circle([a, b, c]: [Point; 3], d: Point) -> bool {
    let lift = |p: Point| i128::from(i64::from(p.x - d.x).pow(2) + i64::from(p.z - d.z).pow(2));
    let term = |p, q, r| lift(p) * i128::from(turn(d, q, r));
    term(a, b, c) + term(b, c, a) + term(c, a, b) > 0
}

impl HalfEdges {
    pub fn new(points: Vec<Point>, triangles: Vec<[u32; 3]>) -> Self {
        let starts = triangles.into_flattened();
        // Whoever left space for more triangles will add them.
        let mut twins = Vec::with_capacity(starts.capacity());
        twins.resize(starts.len(), NONE);
        // For each point, a list of the half-edges between it and an earlier point.
        let (mut newest, mut older) = (vec![NONE; points.len()], Vec::with_capacity(starts.len()));
        for edge in 0..starts.len() {
            let (from, to) = (starts[edge], starts[after(edge)]);
            let mut other = std::mem::replace(&mut newest[from.max(to) as usize], edge as u32);
            older.push((from.min(to), other));
            while let Some(&(end, next)) = older.get(other as usize) {
                if end == from.min(to) {
                    (twins[edge], twins[other as usize]) = (other, edge as u32);
                    break;
                }
                other = next;
            }
        }
        let mut leaving = Vec::with_capacity(points.capacity());
        leaving.resize(points.len(), 0);
        starts.iter().enumerate().for_each(|(edge, &start)| leaving[start as usize] = edge);
        Self { points, starts, twins, leaving, waiting: Vec::new() }
    }

    #[inline]
    pub(super) fn point(&self, edge: usize) -> Point {
        self.points[self.starts[edge] as usize]
    }

    #[inline]
    pub(super) fn pair(&mut self, edge: usize, twin: Option<usize>) {
        self.twins[edge] = twin.map_or(NONE, |twin| twin as u32);
        if let Some(twin) = twin {
            self.twins[twin] = edge as u32;
        }
    }

    /// Flips edges until the triangles are as well shaped as the outline lets them be (Delaunay).
    pub fn improve(&mut self) {
        self.waiting.reserve(self.starts.len() / 2 + 16);
        for edge in 0..self.starts.len() {
            if self.twin(edge) > Some(edge) {
                self.waiting.push(edge);
            }
        }
        self.improve_waiting();
    }

    pub(super) fn improve_waiting(&mut self) {
        while let Some(edge) = self.waiting.pop() {
            let Some(twin) = self.twin(edge) else { continue };
            let (a, b) = (self.point(edge), self.point(twin));
            let (c, d) = (self.point(before(edge)), self.point(before(twin)));
            if in_circle([a, b, c], d) && turn(d, b, c) > 0 && turn(c, a, d) > 0 {
                self.flip(edge, twin);
                self.waiting.extend_from_slice(&[edge, twin, after(edge), after(twin)]);
            }
        }
    }

    pub(super) fn flip(&mut self, edge: usize, twin: usize) {
        self.starts[edge] = self.starts[before(twin)];
        self.starts[twin] = self.starts[before(edge)];
        let outer = [self.twin(before(twin)), self.twin(before(edge))];
        self.pair(edge, outer[0]);
        self.pair(twin, outer[1]);
        self.pair(before(edge), Some(before(twin)));
        for edge in [after(edge), after(twin)] {
            self.leaving[self.starts[edge] as usize] = edge;
        }
    }

    pub fn triangles(&self) -> &[[u32; 3]] {
        self.starts.as_chunks().0
    }

    /// Dissolves every inner edge whose two sides make a convex piece, the longest first.
    pub fn convex_pieces(&self) -> Vec<Vec<Point>> {
        let count = self.starts.len();
        let mut next: Vec<usize> = (0..count).map(after).collect();
        let mut previous: Vec<usize> = (0..count).map(before).collect();
        let mut used = vec![false; count];
        let mut inner: Vec<_> = (0..count)
            .filter_map(|edge| Some((edge, self.twin(edge).filter(|&twin| twin > edge)?)))
            .collect();
        inner.sort_by_key(|&(edge, twin)| {
            let (a, b) = (self.point(edge), self.point(twin));
            -(i64::from(a.x - b.x).pow(2) + i64::from(a.z - b.z).pow(2))
        });
        for (edge, twin) in inner {
            let joins = [(previous[edge], next[twin]), (previous[twin], next[edge])];
            if joins
                .iter()
                .all(|&(from, to)| turn(self.point(from), self.point(to), self.point(next[to])) >= 0)
            {
                for (from, to) in joins {
                    (next[from], previous[to]) = (to, from);
                }
                (used[edge], used[twin]) = (true, true);
            }
        }
        let mut pieces = Vec::new();
        for first in 0..count {
            let (mut piece, mut edge) = (Vec::new(), first);
            while !std::mem::replace(&mut used[edge], true) {
                piece.push(self.point(edge));
                edge = next[edge];
            }
            pieces.extend((!piece.is_empty()).then_some(piece));
        }
        pieces
    }
}
