//! Round and many-sided rooms whose passages meet their square anywhere. Each passage runs straight
//! on to the middle of the square, and turns there towards the centre.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::{DVec2, IVec2};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::Overlay;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;

use crate::base::geom::{self, Bounds, Point, heading};
use crate::base::tiles::Rect;
use crate::stages::import::plot::{Plot, RoomForm, Sign, WAYS, places};

/// How many pieces of wall a circle has for each tile of its width.
const FACETS: i32 = 4;
/// A shorter piece of wall is left out, unless it runs along the tiles, in metres.
const SHORTEST_WALL: f64 = 0.3;

/// The room's outline and then its holes, and the corners at which passages meet it.
pub(super) fn rings(plot: &Plot, rect: Rect, shape: RoomForm, cell: i32) -> (Vec<Vec<Point>>, Vec<Point>) {
    let span = |one: IVec2, other: IVec2| {
        Bounds::of([one.min(other), one.max(other) + 1].map(|at| Point::new(at.x * cell, at.y * cell)))
            .outline()
            .to_vec()
    };
    let (first, half) = (IVec2::new(rect.x, rect.y), f64::from(rect.width) / 2.0);
    let (middle, square) = (first + rect.width / 2, span(first, first + rect.width - 1));
    let (sides, radius, turned) = match shape {
        // It bulges out of its square, so that what is left has a flat piece in the middle of each side.
        RoomForm::Circle => {
            (rect.width * FACETS, half / libm::cos(TAU / f64::from(rect.width * FACETS * 2)), 0.5)
        }
        RoomForm::Polygon(sides) => (sides as i32, half, 0.0),
    };
    let corner = |side: i32| {
        let way = heading(TAU * (f64::from(side) + turned) / f64::from(sides) - FRAC_PI_2);
        Point::near((first.as_dvec2() + DVec2::splat(half) + way * radius) * geom::metres(cell))
    };
    let (mut parts, mut mouths) = (vec![(0..sides).map(corner).collect::<Vec<_>>()], Vec::new());
    for (at, way) in places(rect).flat_map(|at| WAYS.map(|way| (at, way))) {
        let outside = at + way;
        if !rect.contains(outside.x, outside.y) && plot.sign(outside) != Sign::Rock {
            let bend = at + way.abs() * (middle - at);
            parts.extend([span(at, bend), span(bend, middle)]);
            mouths.extend(span(at, at).into_iter().filter(|corner| span(outside, outside).contains(corner)));
        }
    }
    let contour = |ring: &Vec<Point>| ring.iter().map(|corner| IntPoint::new(corner.x, corner.z)).collect();
    let (parts, square): (Vec<Vec<IntPoint<i32>>>, _) =
        (parts.iter().map(contour).collect(), [contour(&square)]);
    let union =
        Overlay::from_subj_and_clip(&parts, &square[..]).overlay(OverlayRule::Intersect, FillRule::NonZero);
    let ring =
        |ring: &Vec<IntPoint<i32>>| tidied(ring.iter().map(|at| Point::new(at.x, at.y)).collect(), cell);
    (union.iter().flatten().map(ring).collect(), mouths)
}

/// Drops those corners of the shape that lie just beside a corner of a passage.
fn tidied(ring: Vec<Point>, cell: i32) -> Vec<Point> {
    let is_on_lines = |at: Point| at.x % cell == 0 || at.z % cell == 0;
    let is_needed = |&[before, at, after]: &[Point; 3]| {
        is_on_lines(at)
            || [before, after].iter().all(|other| other.metres().distance(at.metres()) >= SHORTEST_WALL)
    };
    geom::corners(&ring).filter(is_needed).map(|[_, at, _]| at).collect()
}
