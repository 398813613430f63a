//! Adds points to a triangulation, and tells what is in it.

use super::halfedges::{NONE, after, before};
use super::{HalfEdges, Point, nearest_on, turn};

/// A search for a point gives up after this many triangles.
const LONGEST_WALK: usize = 200;
/// A new point keeps this far from the border, in metres.
const MARGIN: f64 = 0.1;
/// A flip that was asked for makes no triangle lower than this, in millimetres.
const THINNEST: i64 = 60;

impl HalfEdges {
    /// Makes room for this many more points.
    pub fn reserve(&mut self, points: usize) {
        self.points.reserve(points);
        self.leaving.reserve(points);
        self.starts.reserve(points * 6);
        self.twins.reserve(points * 6);
    }

    pub fn points(&self) -> &[Point] {
        &self.points
    }

    pub fn edge_count(&self) -> usize {
        self.starts.len()
    }

    /// The start and the end of a half-edge, and the third corner of its triangle.
    #[inline]
    pub fn corners(&self, edge: usize) -> [usize; 3] {
        [self.starts[edge] as usize, self.starts[after(edge)] as usize, self.starts[before(edge)] as usize]
    }

    #[inline]
    pub fn twin(&self, edge: usize) -> Option<usize> {
        (self.twins[edge] != NONE).then_some(self.twins[edge] as usize)
    }

    /// Adds a triangle, and gives its first half-edge.
    fn add(&mut self, corners: [usize; 3]) -> usize {
        let first = self.starts.len();
        self.starts.extend(corners.iter().map(|&corner| corner as u32));
        self.twins.extend_from_slice(&[NONE; 3]);
        (first..).zip(corners).for_each(|(edge, corner)| self.leaving[corner] = edge);
        first
    }

    fn add_point(&mut self, point: Point) -> usize {
        self.points.push(point);
        self.leaving.push(0);
        self.points.len() - 1
    }

    /// Cuts `edge` and its triangle at `middle`. Gives the far half; `edge` is the near one.
    fn halve(&mut self, edge: usize, middle: usize) -> usize {
        let [_, end, apex] = self.corners(edge);
        let far = self.add([middle, end, apex]);
        self.starts[after(edge)] = middle as u32;
        self.pair(far + 1, self.twin(after(edge)));
        self.pair(far + 2, Some(after(edge)));
        far
    }

    /// Cuts an edge at a new point on it, and gives the far half.
    pub fn split(&mut self, edge: usize, point: Point) -> usize {
        let (middle, twin) = (self.add_point(point), self.twin(edge));
        let far = self.halve(edge, middle);
        if let Some(twin) = twin {
            let back = self.halve(twin, middle);
            self.pair(edge, Some(back));
            self.pair(twin, Some(far));
        }
        far
    }

    /// The first half-edge of the triangle that holds `point`, by a walk from the corner `from`.
    fn locate(&self, point: Point, from: usize) -> Option<usize> {
        let mut first = self.leaving[from] / 3 * 3;
        for _ in 0..LONGEST_WALK {
            let (a, b, c) = (self.point(first), self.point(first + 1), self.point(first + 2));
            let is_past = [turn(a, b, point) < 0, turn(b, c, point) < 0, turn(c, a, point) < 0];
            if is_past == [false; 3] {
                return Some(first);
            }
            first = (0..3).filter(|&side| is_past[side]).find_map(|side| self.twin(first + side))? / 3 * 3;
        }
        None
    }

    /// Adds a point that is in sight of the corner `from`, keeps the triangles well shaped, and gives
    /// its index. Where an old corner is nearer than `apart` says for it, in metres, gives that instead.
    pub fn insert(&mut self, point: Point, from: usize, apart: impl Fn(usize) -> f64) -> Option<usize> {
        let (first, at) = (self.locate(point, from)?, point.metres());
        let (mut crowding, mut least) = (None, f64::MAX);
        let mut look_at = |edge: usize| {
            let corner = self.starts[edge] as usize;
            let distance = self.points[corner].metres().distance_squared(at);
            if distance < least && distance < apart(corner) * apart(corner) {
                (crowding, least) = (Some(corner), distance);
            }
        };
        (first..first + 3).for_each(&mut look_at);
        (first..first + 3).filter_map(|edge| self.twin(edge)).map(before).for_each(look_at);
        if crowding.is_some() {
            return crowding;
        }
        let grazes = |edge: usize| {
            let ends = || [self.point(edge).metres(), self.point(after(edge)).metres()];
            self.twin(edge).is_none() && nearest_on(ends(), at).distance(at) < MARGIN
        };
        if (first..first + 3).any(grazes) {
            return None;
        }
        let ([a, b, c], middle) = (self.corners(first), self.add_point(point));
        let [second, third] = [self.add([b, c, middle]), self.add([c, a, middle])];
        self.starts[first + 2] = middle as u32;
        self.pair(second, self.twin(first + 1));
        self.pair(third, self.twin(first + 2));
        for (edge, next) in [(first, second), (second, third), (third, first)] {
            self.pair(edge + 1, Some(next + 2));
        }
        self.waiting.extend([first, second, third]);
        self.improve_waiting();
        Some(middle)
    }

    /// Flips each edge for which `is_better` says so, given its ends and those that it would get.
    /// Tells whether there was any.
    pub fn flip_where(&mut self, is_better: impl Fn([usize; 2], [usize; 2]) -> bool) -> bool {
        let mut has_flipped = false;
        for edge in 0..self.starts.len() {
            let Some(twin) = self.twin(edge).filter(|&twin| twin > edge) else { continue };
            let ([a, b, c], d) = (self.corners(edge), self.starts[before(twin)] as usize);
            if is_better([a, b], [c, d]) {
                let [a, b, c, d] = [a, b, c, d].map(|corner| self.points[corner]);
                let length = i64::from((c.x - d.x).abs() + (c.z - d.z).abs());
                if turn(d, b, c).min(turn(c, a, d)) > THINNEST * length {
                    self.flip(edge, twin);
                    has_flipped = true;
                }
            }
        }
        has_flipped
    }
}
