//! Triangles that know their neighbours, so that edges can be flipped and dissolved.

use super::{Point, turn};

/// Half-edge `3t + k` of triangle `t` starts at its corner `k`.
pub(crate) struct HalfEdges {
    pub(super) points: Vec<Point>,
    pub(super) starts: Vec<u32>,
    pub(super) twins: Vec<Option<usize>>,
    /// For each point, a half-edge that starts there.
    pub(super) leaving: Vec<usize>,
}

pub(super) fn after(edge: usize) -> usize {
    if edge % 3 == 2 { edge - 2 } else { edge + 1 }
}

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
        let ends = |edge: usize| {
            let (a, b) = (u64::from(starts[edge]), u64::from(starts[after(edge)]));
            (a.min(b) << 32 | a.max(b), edge)
        };
        let mut order: Vec<(u64, usize)> = (0..starts.len()).map(ends).collect();
        order.sort_unstable_by_key(|&(ends, _)| ends);
        let mut twins = vec![None; starts.len()];
        for pair in order.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
            twins[pair[0].1] = Some(pair[1].1);
            twins[pair[1].1] = Some(pair[0].1);
        }
        let mut leaving = vec![0; points.len()];
        starts.iter().enumerate().for_each(|(edge, &start)| leaving[start as usize] = edge);
        Self { points, starts, twins, leaving }
    }

    pub(super) fn point(&self, edge: usize) -> Point {
        self.points[self.starts[edge] as usize]
    }

    pub(super) fn pair(&mut self, edge: usize, twin: Option<usize>) {
        self.twins[edge] = twin;
        if let Some(twin) = twin {
            self.twins[twin] = Some(edge);
        }
    }

    /// Flips edges until the triangles are as well shaped as the outline lets them be (Delaunay).
    pub fn improve(&mut self) {
        self.improve_from(
            &mut (0..self.starts.len()).filter(|&edge| self.twins[edge] > Some(edge)).collect(),
        );
    }

    pub(super) fn improve_from(&mut self, waiting: &mut Vec<usize>) {
        while let Some(edge) = waiting.pop() {
            let Some(twin) = self.twins[edge] else { continue };
            let [a, b, c, d] = [edge, twin, before(edge), before(twin)].map(|edge| self.point(edge));
            if in_circle([a, b, c], d) && turn(d, b, c) > 0 && turn(c, a, d) > 0 {
                self.flip(edge, twin);
                waiting.extend([edge, twin, after(edge), after(twin)]);
            }
        }
    }

    pub(super) fn flip(&mut self, edge: usize, twin: usize) {
        self.starts[edge] = self.starts[before(twin)];
        self.starts[twin] = self.starts[before(edge)];
        let outer = [self.twins[before(twin)], self.twins[before(edge)]];
        self.pair(edge, outer[0]);
        self.pair(twin, outer[1]);
        self.pair(before(edge), Some(before(twin)));
        for edge in [after(edge), after(twin)] {
            self.leaving[self.starts[edge] as usize] = edge;
        }
    }

    pub fn triangles(&self) -> Vec<[u32; 3]> {
        self.starts.as_chunks().0.to_vec()
    }

    /// Dissolves every inner edge whose two sides make a convex piece, the longest first.
    pub fn convex_pieces(&self) -> Vec<Vec<Point>> {
        let count = self.starts.len();
        let mut next: Vec<usize> = (0..count).map(after).collect();
        let mut previous: Vec<usize> = (0..count).map(before).collect();
        let mut used = vec![false; count];
        let mut inner: Vec<_> = (0..count)
            .filter_map(|edge| Some((edge, self.twins[edge].filter(|&twin| twin > edge)?)))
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
