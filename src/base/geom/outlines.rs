//! Exact tests and joins of outlines of any shape.

use std::collections::BTreeMap;

use super::{Point, area, contains, corners, cross, edges, is_convex, overlap, triangulate, turn};

/// Whether `at` is on the line from `from` to `to`, or at one of its ends.
pub(crate) fn lies_on([from, to]: [Point; 2], at: Point) -> bool {
    turn(from, to, at) == 0 && (from.min(to)..=from.max(to)).contains(&at)
}

/// Whether an outline has area, runs clockwise, touches itself nowhere, and can be cut into triangles.
pub(crate) fn is_simple(ring: &[Point]) -> bool {
    // A convex one that turns back only at its two ends goes round once.
    let is_fair = |[a, b, c]: [Point; 3]| turn(a, b, c) > 0 || a != b && b != c && lies_on([a, c], b);
    if corners(ring).all(is_fair) && corners(ring).filter(|[a, b, c]| (a < b) != (b < c)).count() == 2 {
        return true;
    }
    let touches = |(index, edge): (usize, (Point, Point))| {
        let others = edges(ring).enumerate().filter(|&(other, _)| other != index);
        others.into_iter().any(|(other, far)| {
            cross(edge, far) || other != (index + 1) % ring.len() && lies_on(edge.into(), far.0)
        })
    };
    let is_whole = || is_convex(ring) || triangulate(ring).len() == ring.len() - 2;
    ring.len() > 2 && area(ring) > 0.0 && !edges(ring).enumerate().any(touches) && is_whole()
}

/// Whether two simple outlines have any area in common.
pub(crate) fn share_area(one: &[Point], other: &[Point]) -> bool {
    if is_convex(one) {
        if edges(one).any(|(a, b)| other.iter().all(|&corner| turn(a, b, corner) <= 0)) {
            return false;
        } else if is_convex(other) {
            return overlap(one, other);
        }
    }
    let run_together = |(a, b): (Point, Point), (c, d): (Point, Point)| {
        turn(a, b, c) == 0
            && turn(a, b, d) == 0
            && (a < b) == (c < d)
            && a.min(b).max(c.min(d)) < a.max(b).min(c.max(d))
    };
    let reaches_into = |own: &[Point], ring: &[Point]| {
        // At twice the size, the middle of an edge is on a whole millimetre.
        let ring = Vec::from_iter(ring.iter().map(|&corner| corner + corner));
        let mut probes = edges(own).flat_map(|(from, to)| [from + from, from + to]);
        probes.any(|at| contains(&ring, at) && !edges(&ring).any(|edge| lies_on(edge.into(), at)))
    };
    edges(one).any(|edge| edges(other).any(|far| cross(edge, far) || run_together(edge, far)))
        || reaches_into(one, other)
        || reaches_into(other, one)
}

/// The outline around two that meet along one stretch and nowhere else.
pub(crate) fn united(one: &[Point], other: &[Point]) -> Option<Vec<Point>> {
    let mut onward = BTreeMap::new();
    for (own, far) in [(one, other), (other, one)] {
        for (from, to) in edges(own).filter(|&(from, to)| !edges(far).any(|edge| edge == (to, from))) {
            onward.insert(from, to).is_none().then_some(())?;
        }
    }
    let first = onward.pop_first()?.1;
    let ring = Vec::from_iter(std::iter::successors(Some(first), |corner| onward.remove(corner)));
    onward.is_empty().then_some(ring)
}

/// Whether a point is inside a simple outline, or on its border.
pub(crate) fn covers(ring: &[Point], at: Point) -> bool {
    contains(ring, at) || edges(ring).any(|edge| lies_on(edge.into(), at))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::geom::{Bounds, convex_pieces, heading};
    use crate::base::seed::Seed;

    fn square(x: i32, z: i32, side: i32) -> [Point; 4] {
        Bounds { min: Point::new(x, z), max: Point::new(x + side, z + side) }.outline()
    }

    #[test]
    fn outlines_that_only_touch_share_no_area_and_are_united_along_a_side() {
        let own = square(0, 0, 4);
        let diamond = [(2, 0), (4, 2), (2, 4), (0, 2)].map(|(x, z)| Point::new(x, z));
        assert!([own, square(2, 0, 4), square(1, 1, 2), diamond].iter().all(|other| share_area(&own, other)));
        assert!(
            [square(4, 0, 4), square(4, 4, 4), square(4, 1, 2)].iter().all(|other| !share_area(&own, other))
        );
        assert_eq!(
            united(&own, &square(4, 0, 4)).map(|ring| (ring.len(), is_simple(&ring))),
            Some((6, true))
        );
        assert_eq!([square(4, 4, 4), square(9, 0, 4)].map(|other| united(&own, &other)), [None, None]);
        assert!(!is_simple(&[own[0], own[2], own[1], own[3]]));
        let star = [(0, -9), (5, 7), (-8, -3), (8, -3), (-5, 7)].map(|(x, z)| Point::new(x, z));
        assert!(is_convex(&star) && !is_simple(&star));
        assert!(diamond.iter().all(|&middle| covers(&own, middle)) && !covers(&own, Point::new(5, 0)));
    }

    /// Stars, with corners almost in line on their sides.
    #[test]
    fn random_simple_outlines_are_cut_into_pieces_with_all_their_area() {
        for number in 0..3000 {
            let mut random = Seed::new("stars").nth(number).stream();
            let count = random.between(4, 14);
            let tips = Vec::from_iter((0..count).map(|tip| {
                heading((f64::from(tip) + random.unit() * 0.7) / f64::from(count) * std::f64::consts::TAU)
                    * random.real(2.0, 40.0)
            }));
            let ring = Vec::from_iter(
                edges(&tips)
                    .flat_map(|(from, to)| [from, from.lerp(to, random.real(0.2, 0.8))])
                    .map(Point::near),
            );
            let filled: f64 = convex_pieces(&[&ring]).iter().map(|piece| area(piece)).sum();
            assert!(is_simple(&ring) && (filled - area(&ring)).abs() < 1e-6, "{ring:?}");
        }
    }
}
