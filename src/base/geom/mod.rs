//! Flat geometry on whole millimetres, where every test is exact.
//!
//! x runs east and z south. An outline has positive area, which is clockwise on a map, so the
//! inside of an edge with direction `d` is towards `d.perp()`. A hole runs the other way.

mod buckets;
mod halfedges;
mod fill;
mod refine;
mod outlines;
mod owners;

use glam::{DVec2, Vec3};

pub(crate) use buckets::Buckets;
pub(crate) use fill::{convex_pieces, triangulate, triangulate_rings};
pub(crate) use halfedges::HalfEdges;
pub(crate) use outlines::{covers, is_simple, lies_on, share_area, united};
pub(crate) use owners::Owners;

/// Metres to the nearest millimetre.
#[inline]
pub(crate) fn mm(metres: f64) -> i32 {
    // The same as `round`, which is a call into the C library on a plain x86-64.
    let exact = metres * 1000.0;
    (exact + 0.5_f64.next_down().copysign(exact)) as i32
}

#[inline]
pub(crate) fn metres(mm: i32) -> f64 {
    f64::from(mm) / 1000.0
}

/// The unit vector at `angle` from east towards south, the same on every platform.
pub(crate) fn heading(angle: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(angle);
    DVec2::new(cos, sin)
}

/// The inverse of [`heading`].
pub(crate) fn angle_of(direction: DVec2) -> f64 {
    libm::atan2(direction.y, direction.x)
}

/// A point of a floor plan, in millimetres.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Point {
    pub x: i32,
    pub z: i32,
}

impl Point {
    pub const fn new(x: i32, z: i32) -> Self {
        Self { x, z }
    }

    /// The point nearest to one given in metres.
    #[inline]
    pub fn near(at: DVec2) -> Self {
        Self::new(mm(at.x), mm(at.y))
    }

    #[inline]
    pub fn metres(self) -> DVec2 {
        DVec2::new(metres(self.x), metres(self.z))
    }
}

impl std::ops::Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.z + other.z)
    }
}

impl std::ops::Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.z - other.z)
    }
}

/// Twice the area of a triangle: positive if `c` is on the inside of the edge from `a` to `b`.
#[inline]
pub(crate) fn turn(a: Point, b: Point, c: Point) -> i64 {
    i64::from(b.x - a.x) * i64::from(c.z - a.z) - i64::from(b.z - a.z) * i64::from(c.x - a.x)
}

/// Each corner of a closed ring with the one after it.
pub(crate) fn edges<T: Copy>(ring: &[T]) -> impl Iterator<Item = (T, T)> + Clone {
    (0..ring.len()).map(|index| (ring[index], *ring.get(index + 1).unwrap_or(&ring[0])))
}

/// Each corner of a closed ring between the one before and the one after it.
pub(crate) fn corners<T: Copy>(ring: &[T]) -> impl Iterator<Item = [T; 3]> {
    let before = |index: usize| ring[index.checked_sub(1).unwrap_or(ring.len() - 1)];
    edges(ring).enumerate().map(move |(index, (corner, after))| [before(index), corner, after])
}

/// In square metres, and negative for a hole.
pub(crate) fn area(ring: &[Point]) -> f64 {
    edges(ring).map(|(a, b)| turn(ring[0], a, b)).sum::<i64>() as f64 / 2e6
}

/// The centre of mass of an outline, in metres.
pub(crate) fn centroid(ring: &[Point]) -> DVec2 {
    let (mut sum, mut total) = (DVec2::ZERO, 0.0);
    for (a, b) in edges(ring) {
        let weight = turn(ring[0], a, b) as f64;
        sum += (ring[0].metres() + a.metres() + b.metres()) * weight;
        total += weight * 3.0;
    }
    sum / total.max(1.0)
}

/// Corners on a straight line are allowed.
pub(crate) fn is_convex(ring: &[Point]) -> bool {
    corners(ring).all(|[a, b, c]| turn(a, b, c) >= 0)
}

/// Whether a convex outline has a point, on its border too.
pub(crate) fn encloses(outline: &[Point], point: Point) -> bool {
    let before = outline.last().into_iter().chain(outline);
    before.zip(outline).all(|(&a, &b)| turn(a, b, point) >= 0)
}

/// The number of pieces that fills a length with the least stretch.
pub(crate) fn fitting(length: f64, piece: f64) -> f64 {
    let fewer = (length / piece).floor().max(1.0);
    if (length / piece).powi(2) > fewer * (fewer + 1.0) { fewer + 1.0 } else { fewer }
}

/// How far `at` is inside a convex outline, in metres; negative outside.
pub(crate) fn depth_in(ring: &[Point], at: DVec2) -> f64 {
    let inward = |(a, b): (Point, Point)| (b.metres() - a.metres()).normalize().perp_dot(at - a.metres());
    edges(ring).map(inward).fold(f64::INFINITY, f64::min)
}

/// Whether two convex outlines share any area. Touching is not overlapping.
pub(crate) fn overlap(one: &[Point], other: &[Point]) -> bool {
    let parts = |ring, from: &[Point]| edges(ring).any(|(a, b)| from.iter().all(|&p| turn(a, b, p) <= 0));
    !parts(one, other) && !parts(other, one)
}

/// Whether a point is inside a simple outline of any shape. On the border it may be either.
pub(crate) fn contains(ring: &[Point], point: Point) -> bool {
    let crossed = |&(a, b): &(Point, Point)| {
        (a.z > point.z) != (b.z > point.z) && (turn(a, b, point) > 0) == (b.z > a.z)
    };
    edges(ring).filter(crossed).count() % 2 == 1
}

/// The point of a line from `a` to `b` that is nearest to `at`.
#[inline]
pub(crate) fn nearest_on([a, b]: [DVec2; 2], at: DVec2) -> DVec2 {
    a.lerp(b, ((at - a).dot(b - a) / a.distance_squared(b).max(1e-12)).clamp(0.0, 1.0))
}

/// Whether two lines pass through each other. Touching is not crossing.
#[inline]
fn cross((a, b): (Point, Point), (c, d): (Point, Point)) -> bool {
    turn(a, b, c).signum() * turn(a, b, d).signum() < 0 && turn(c, d, a).signum() * turn(c, d, b).signum() < 0
}

/// Whether two outlines cross, or one lies in the other.
fn meet(one: &[Point], other: &[Point]) -> bool {
    let crosses = || edges(one).any(|edge| edges(other).any(|other| cross(edge, other)));
    contains(one, other[0]) || contains(other, one[0]) || crosses()
}

/// Whether the [`gap`] is less than `reach`. It measures only between what is near.
pub(crate) fn is_within(reach: f64, one: &[Point], other: &[Point]) -> bool {
    let zone = |bounds: Bounds| bounds.grown(mm(reach) + 1);
    let has_near_edge = |ring: &[Point], corners: &[Point]| {
        edges(ring).any(|(a, b)| {
            let zone = zone(Bounds::of([a, b]));
            let near = corners.iter().filter(|&&corner| zone.meets(Bounds::of([corner])));
            near.map(|corner| corner.metres())
                .any(|at| nearest_on([a.metres(), b.metres()], at).distance(at) < reach)
        })
    };
    let [own, others] = [one, other].map(|ring| Bounds::of(ring.iter().copied()));
    reach > 0.0
        && zone(own).meets(others)
        && (has_near_edge(one, other) || has_near_edge(other, one) || own.meets(others) && meet(one, other))
}

/// The distance between two outlines in metres: 0 if they meet. Two corners make a line.
pub(crate) fn gap(one: &[Point], other: &[Point]) -> f64 {
    if meet(one, other) {
        return 0.0;
    }
    let nearest = |ring: &[Point], corners: &[Point]| {
        let to_edge = |least: f64, (a, b): (Point, Point)| {
            let (edge, corners) = ([a.metres(), b.metres()], corners.iter().map(|corner| corner.metres()));
            corners
                .map(|at| nearest_on(edge, at).distance_squared(at))
                .fold(least, |least, square| if square < least { square } else { least })
        };
        edges(ring).fold(f64::MAX, to_edge)
    };
    nearest(one, other).min(nearest(other, one)).sqrt()
}

/// The least and the greatest corner of the box around some places in space.
pub(crate) fn box_around(places: impl Iterator<Item = Vec3>) -> [Vec3; 2] {
    places.fold([Vec3::MAX, Vec3::MIN], |[min, max], at| [min.min(at), max.max(at)])
}

/// A box along the axes, with both ends included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub min: Point,
    pub max: Point,
}

impl Bounds {
    /// The square that reaches `reach` metres from `at`.
    pub fn around(at: DVec2, reach: f64) -> Self {
        Self::of([Point::near(at)]).grown(mm(reach))
    }

    pub fn of(points: impl IntoIterator<Item = Point>) -> Self {
        let mut points = points.into_iter();
        let first = points.next().unwrap_or_default();
        points.fold(Self { min: first, max: first }, |Self { min, max }, p| Self {
            min: Point::new(min.x.min(p.x), min.z.min(p.z)),
            max: Point::new(max.x.max(p.x), max.z.max(p.z)),
        })
    }

    /// In metres.
    pub fn middle(self) -> DVec2 {
        self.min.metres().midpoint(self.max.metres())
    }

    pub fn grown(self, by: i32) -> Self {
        Self { min: self.min + Point::new(-by, -by), max: self.max + Point::new(by, by) }
    }

    pub fn meets(self, other: Self) -> bool {
        self.min.x <= other.max.x
            && other.min.x <= self.max.x
            && self.min.z <= other.max.z
            && other.min.z <= self.max.z
    }

    pub fn outline(self) -> [Point; 4] {
        [self.min, Point::new(self.max.x, self.min.z), self.max, Point::new(self.min.x, self.max.z)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::seed::Seed;

    #[test]
    fn outlines_are_within_a_reach_just_if_their_gap_is_less() {
        let (mut random, mut counts) = (Seed::new("gaps").stream(), [0, 0]);
        for _ in 0..5000 {
            let [one, other] = [(); 2].map(|()| {
                let (corner, count) = (random.between(0, 12), random.between(1, 4));
                let mut near = || (corner + random.between(0, 8)) * 250;
                Vec::from_iter((0..count).map(|_| Point::new(near(), near())))
            });
            let reach = f64::from(random.between(0, 6)) / 4.0;
            assert_eq!(is_within(reach, &one, &other), gap(&one, &other) < reach, "{one:?} {other:?}");
            counts[usize::from(is_within(reach, &one, &other))] += 1;
        }
        assert!(counts[0].min(counts[1]) > 1000, "{counts:?}");
    }

    #[test]
    fn millimetres_are_rounded_as_the_standard_library_rounds() {
        let halves =
            (-5000..5000).chain([-7_800_001, 7_800_000]).map(|whole| (f64::from(whole) + 0.5) / 1000.0);
        for metres in halves.flat_map(|half| [half.next_down(), half, half.next_up()]) {
            assert_eq!(mm(metres), (metres * 1000.0).round() as i32, "{metres}");
        }
    }
}
