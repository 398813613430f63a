//! Cuts a planned room's shape from its box, and gives it its columns or its pool.
//!
//! Places are in tiles, in the room's own axes, with the middle of a tile at whole numbers.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::{DVec2, IVec2};

use super::kinds::{Contour, Interior};
use super::space::WardSpace;
use crate::base::geom::{self, Bounds, Point, angle_of, heading};
use crate::base::seed::Seed;
use crate::stages::sketch::{Ground, Patch};

/// The longest piece of a curved wall, in tiles.
const FACET: f64 = 0.75;
/// Half the side of a column's patch, in millimetres, and the least floor between that and a wall, in metres.
const COLUMN: i32 = 450;
const AISLE: f64 = 1.1;

impl WardSpace<'_> {
    /// Where a place lies on tiles that are `cell` millimetres wide.
    pub fn point(&self, own: DVec2, cell: i32) -> Point {
        let (bearing, cell) = (self.bearing, f64::from(cell));
        let at = (bearing.at.as_dvec2()
            + 0.5
            + bearing.right.as_dvec2() * own.x
            + bearing.ahead.as_dvec2() * own.y)
            * cell;
        Point::new(at.x.round() as i32, at.y.round() as i32)
    }

    pub fn own_middle(&self) -> DVec2 {
        let [min, max] = self.own_box();
        (min + max).as_dvec2() / 2.0
    }

    /// The same for a ring, which then has positive area.
    fn ring(&self, own: Vec<DVec2>, cell: i32) -> Vec<Point> {
        let mut ring = Vec::from_iter(own.into_iter().map(|own| self.point(own, cell)));
        ring.dedup();
        if geom::area(&ring) < 0.0 {
            ring.reverse();
        }
        ring
    }

    /// None unless its shape is cut from its box.
    pub fn outline(&self, cell: i32) -> Option<Vec<Point>> {
        self.wall().map(|wall| self.ring(wall, cell))
    }

    /// The patches that replace that of its `whole` box, whose corners are those that its doors need.
    pub fn patches(&self, whole: Patch, cell: i32) -> Vec<Patch> {
        let outline =
            self.outline(cell).map_or_else(|| whole.outline.clone(), |wall| welded(&wall, &whole.outline));
        let is_clear = |inner: &Vec<Point>, margin: f64| {
            geom::contains(&outline, inner[0])
                && geom::edges(&outline).all(|(a, b)| !geom::is_within(margin, &[a, b], inner))
        };
        let squares = self
            .columns()
            .into_iter()
            .map(|own| Bounds::of([self.point(own, cell)]).grown(COLUMN).outline().to_vec());
        let columns = squares
            .filter(|square| is_clear(square, AISLE))
            .map(|square| Patch::dry(whole.space, Ground::Pillar, square));
        let pool = self.pool().map(|pool| self.ring(pool, cell)).filter(|pool| is_clear(pool, 0.3));
        let inner =
            Vec::from_iter(columns.chain(
                pool.map(|pool| Patch { is_wet: true, ..Patch::dry(whole.space, Ground::Floor, pool) }),
            ));
        if inner.is_empty() {
            return vec![Patch { outline, ..whole }];
        }
        let holes =
            Vec::from_iter(inner.iter().map(|patch| Vec::from_iter(patch.outline.iter().rev().copied())));
        let rings = Vec::from_iter([&outline].into_iter().chain(&holes).map(Vec::as_slice));
        geom::convex_pieces(&rings)
            .into_iter()
            .map(|outline| Patch { outline, ..whole })
            .chain(inner)
            .collect()
    }

    /// None if that is its box. Wherever it has a port, it runs along the box.
    fn wall(&self) -> Option<Vec<DVec2>> {
        let ([min, max], cut) = (self.own_box(), f64::from(self.cut()));
        let (side, near, far) = (f64::from(max.x) + 0.5, -0.5, f64::from(max.y) + 0.5);
        // From the near wall to the far one.
        let right: Vec<(f64, f64)> = match self.contour()? {
            Contour::Box | Contour::Ring => return None,
            Contour::Round | Contour::Cave => return Some(self.curve_all_round()),
            Contour::Octagon => {
                vec![(side - cut, near), (side, near + cut), (side, far - cut), (side - cut, far)]
            }
            Contour::Cross => {
                let inner = side - cut;
                vec![
                    (inner, near),
                    (inner, near + cut),
                    (side, near + cut),
                    (side, far - cut),
                    (inner, far - cut),
                    (inner, far),
                ]
            }
            Contour::Apse => {
                let depth = f64::from(self.curve()).min(side);
                // An odd number, so that a flat piece stands behind the altar.
                let facets = (PI * side / FACET) as u32 | 1;
                let arc = (0..=facets / 2).map(|step| heading(PI * f64::from(step) / f64::from(facets)));
                [(side, near)]
                    .into_iter()
                    .chain(arc.map(|way| (way.x * side, far - depth + way.y * depth)))
                    .collect()
            }
            Contour::Niches => {
                let niches = (min.y + 1..max.y).step_by(2).map(f64::from).flat_map(|ahead| {
                    [
                        (side - 1.0, ahead - 0.5),
                        (side, ahead - 0.5),
                        (side, ahead + 0.5),
                        (side - 1.0, ahead + 0.5),
                    ]
                });
                [(side - 1.0, near)].into_iter().chain(niches).chain([(side - 1.0, far)]).collect()
            }
        };
        let left = right.iter().rev().map(|&(x, y)| (-x, y));
        Some(right.iter().copied().chain(left).map(DVec2::from).collect())
    }

    /// An oval with a flat tile in the middle of each side. That of a cave is dented.
    fn curve_all_round(&self) -> Vec<DVec2> {
        let [min, max] = self.own_box();
        let (half, mut random) =
            ((max - min + 1).as_dvec2() / 2.0, Seed::new("cave").keyed(self.pattern).stream());
        let radii = half * (half.min_element().powi(2) + 0.25).sqrt() / half.min_element();
        let [first, last] = [DVec2::new(half.x, 0.5), DVec2::new(0.5, half.y)];
        let [from, to] = [first, last].map(|end| angle_of(end / radii));
        let facets = ((to - from) * radii.element_sum() / 2.0 / FACET).ceil().max(3.0) as u32;
        let mut ring = Vec::new();
        for (quarter, flip) in [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)].into_iter().enumerate() {
            let corner = |step: u32| {
                let reach = if self.contour() == Some(Contour::Cave) { random.real(0.8, 1.12) } else { 1.0 };
                (heading(from + (to - from) * f64::from(step) / f64::from(facets)) * radii * reach)
                    .min(half - 0.02)
            };
            let mut arc = Vec::from_iter([first].into_iter().chain((1..facets).map(corner)).chain([last]));
            if quarter % 2 == 1 {
                arc.reverse();
            }
            ring.extend(arc.into_iter().map(|at| self.own_middle() + at * DVec2::from(flip)));
        }
        ring
    }

    fn columns(&self) -> Vec<DVec2> {
        let [_, max] = self.own_box();
        let rows = |across: Vec<i32>| {
            let first = 1 + (max.y % 2);
            let places = across.into_iter().flat_map(|x| {
                (first..max.y).step_by(2).flat_map(move |y| [IVec2::new(x, y), IVec2::new(-x, y)])
            });
            // With an even depth they stand between the tiles, and so as far from one end as from the other.
            places
                .map(|at| {
                    DVec2::new(
                        self.own_middle().x + f64::from(at.x),
                        f64::from(at.y) - f64::from(max.y % 2) / 2.0,
                    )
                })
                .collect()
        };
        match self.kind().and_then(|kind| kind.inside) {
            Some(Interior::Colonnade) if max.x >= 2 => rows(vec![max.x - 1]),
            Some(Interior::Forest) => rows((2..max.x).step_by(2).collect()),
            Some(Interior::Peristyle) => {
                let reach = f64::from(max.x.min(max.y / 2));
                let (radius, count) = match self.contour() {
                    _ if reach < 3.0 => return Vec::new(),
                    Some(Contour::Cross) => ((reach - 2.7).max(0.9) * std::f64::consts::SQRT_2, 4),
                    _ if reach < 4.0 => (reach - 1.2, 4),
                    _ => (reach - 1.2, 8),
                };
                (0..count)
                    .map(|step| {
                        self.own_middle()
                            + heading(TAU * (f64::from(step) + 0.5) / f64::from(count) + FRAC_PI_2) * radius
                    })
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    fn pool(&self) -> Option<Vec<DVec2>> {
        let [min, max] = self.own_box();
        let radius = match self.kind()?.inside? {
            Interior::Pool => (f64::from((max - min + 1).min_element()) * 0.24).max(0.6),
            Interior::Well => 0.6,
            _ => return None,
        };
        Some(
            (0..16)
                .map(|step| self.own_middle() + heading(TAU * (f64::from(step) + 0.5) / 16.0) * radius)
                .collect(),
        )
    }
}

/// An outline with those of `corners` that lie on its edges.
fn welded(outline: &[Point], corners: &[Point]) -> Vec<Point> {
    let mut ring = Vec::with_capacity(outline.len() + 8);
    for (from, to) in geom::edges(outline) {
        let (first, within) = (ring.len() + 1, Bounds::of([from, to]));
        let is_between = |&&at: &&Point| {
            at != from && at != to && geom::turn(from, to, at) == 0 && within.meets(Bounds::of([at]))
        };
        ring.extend([&from].into_iter().chain(corners.iter().filter(is_between)));
        ring[first..].sort_by_key(|at: &Point| (at.x - from.x).abs() + (at.z - from.z).abs());
    }
    ring
}
