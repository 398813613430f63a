//! The floor that doors may sweep, which torches and props keep off.

use glam::DVec2;

use super::shape::Footprint;
use crate::base::geom::{Bounds, Point, mm};
use crate::stages::plan::Plan;
use crate::stages::sketch::leaf_reach;
use crate::theme::props::BRACKET;

/// No leaf reaches further from its doorway, in metres.
const LONGEST_LEAF: f64 = 4.5;
/// In millimetres. Levels are further apart than this.
const TALLEST_LEAF: i32 = 3500;

/// What doors could sweep in `bounds` and at the height of `sector`. Which way and how far each opens
/// is decided later, so both sides count, and so do doors behind walls, as deep as brackets go.
pub(super) fn swings(plan: &Plan, sector: usize, bounds: Bounds) -> impl Iterator<Item = Footprint> {
    let (floor, bounds) = (plan.sectors[sector].floor, bounds.grown(mm(BRACKET)));
    let near = plan.doorways_near(bounds.grown(mm(LONGEST_LEAF)));
    near.filter(move |door| (plan.sectors[door.sector].floor - floor).abs() < TALLEST_LEAF).filter_map(
        move |door| {
            let Footprint { at, along, half, .. } = Footprint::line(door.span, 0.0);
            let leaf = leaf_reach(half.x * 2.0);
            let reach = along.abs() * half.x + along.perp().abs() * leaf + 0.1;
            let meets = Bounds::of([at - reach, at + reach].map(Point::near)).meets(bounds);
            meets.then(|| Footprint::new(at, along, half.with_y(leaf), 0.05))
        },
    )
}

/// Whether a door would strike something small at `at`.
pub(super) fn is_swept(plan: &Plan, sector: usize, at: DVec2, radius: f64) -> bool {
    swings(plan, sector, Bounds::around(at, radius))
        .any(|swing| swing.is_within(0.0, &Footprint::disc(at, radius)))
}
