//! Flights of stairs as maps show them: each on both of the levels that it joins.

use glam::DVec2;

use crate::base::geom::{Bounds, Point};
use crate::stages::plan::Plan;

#[derive(Clone, Copy)]
pub(super) struct PaperFlight {
    /// Its space.
    pub stair: usize,
    /// Whether it leads down from the level that shows it.
    pub is_down: bool,
    /// It starts with the edge that opens on that level.
    pub outline: [Point; 4],
}

impl PaperFlight {
    /// The middles of the end on this level and of the far end, in metres.
    pub fn ends(&self) -> [DVec2; 2] {
        [0, 2].map(|first| self.outline[first].metres().midpoint(self.outline[first + 1].metres()))
    }

    /// The level at its far end, counted from 1, unless it leads out of the dungeon.
    pub fn leads_to(&self, plan: &Plan) -> Option<usize> {
        let far_end = plan.stair_ends(self.stair)[usize::from(self.is_down)];
        plan.across(far_end).map(|landing| plan.level_of(landing) + 1)
    }
}

/// Those that lead up from a level, and then those that lead down.
pub(super) fn flights(plan: &Plan, level: usize) -> Vec<PaperFlight> {
    let flight = |stair: usize| {
        let [top, foot] = plan.stair_ends(stair);
        let opens_here = |end| plan.across(end).is_some_and(|landing| plan.level_of(landing) == level);
        let is_down = opens_here(top);
        let [[a, b], [c, d]] = if is_down { [top, foot] } else { [foot, top] }.map(|edge| plan.ends(edge));
        (is_down || opens_here(foot)).then_some(PaperFlight { stair, is_down, outline: [a, b, c, d] })
    };
    plan.stairs().filter_map(flight).collect()
}

/// The box around a level and its flights.
pub(super) fn bounds_with(plan: &Plan, level: usize, flights: &[PaperFlight]) -> Bounds {
    Bounds::of(flights.iter().flat_map(|flight| flight.outline).chain(plan.levels[level].bounds.outline()))
}
