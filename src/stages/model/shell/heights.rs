//! How high each ceiling is.

use super::{Dressing, Shell};
use crate::base::geom::{self, mm};
use crate::base::tiles::Sets;
use crate::stages::plan::Plan;
use crate::stages::sketch::{Ground, SpaceKind};

/// In millimetres: the height of the ceiling over each tread, and the least rock under the floor above.
const STAIR_HEIGHT: i32 = 3000;
pub(super) const SLAB: i32 = 600;
/// How much higher a room is at least than the corridors that lead to it, in millimetres.
const HEADER: i32 = 200;

/// A height in millimetres, rounded down to whole centimetres so that no header is a sliver.
pub(super) fn whole(height: f64) -> i32 {
    mm(height) / 10 * 10
}

/// Which spaces touch each room, on the levels where not all ceilings are alike.
pub(super) struct Touching {
    /// A room and a corridor.
    corridors: Vec<[usize; 2]>,
    /// For each space, the first of those of its own kind that it is joined to without another kind between.
    groups: Vec<usize>,
    /// The highest floor of each space.
    pub floors: Vec<i32>,
}

impl Touching {
    pub fn of(plan: &Plan) -> Self {
        let (mut corridors, mut groups) = (Vec::new(), Sets::new(plan.spaces.len()));
        for level in
            plan.levels.iter().filter(|level| level.relief > 0.0 || level.floors[0] < level.floors[1])
        {
            let is_corridor = |&space: &usize| plan.spaces[space].label.kind == SpaceKind::Corridor;
            for corridor in level.spaces.clone().filter(is_corridor) {
                let beyond =
                    plan.spaces[corridor].rings.iter().flatten().filter_map(|&edge| plan.across(edge));
                let others = beyond.map(|sector| plan.sectors[sector].space).filter(is_corridor);
                others.for_each(|other| _ = groups.join(corridor, other));
            }
            for room in level.spaces.clone().filter(|&space| plan.spaces[space].is_room()) {
                let open =
                    plan.spaces[room].rings.iter().flatten().filter(|&&edge| plan.twin(edge).is_some());
                for corner in open.flat_map(|&edge| [edge, plan.next(edge)]) {
                    plan.around_start(corner, |sector| {
                        let other = plan.sectors[sector].space;
                        match plan.spaces[other].label.kind {
                            SpaceKind::Room => _ = groups.join(room, other),
                            SpaceKind::Corridor if corridors.last() != Some(&[room, other]) => {
                                corridors.push([room, other])
                            }
                            _ => {}
                        }
                    });
                }
            }
        }
        Self {
            corridors,
            floors: highest_floors(plan),
            groups: (0..plan.spaces.len()).map(|space| groups.find(space)).collect(),
        }
    }

    /// Makes each room at least `header` higher than its corridors.
    pub fn settle(&self, heights: &mut [i32], header: i32) {
        self.even_out(heights);
        for &[room, corridor] in &self.corridors {
            heights[room] = heights[room].max(heights[corridor] + header);
        }
        self.even_out(heights);
    }

    /// Rooms that open on each other are under one roof, which is that of the highest, and so are corridors.
    /// Two high ceilings with a low one between them would meet in a line at a corner.
    fn even_out(&self, heights: &mut [i32]) {
        self.groups
            .iter()
            .enumerate()
            .for_each(|(space, &first)| heights[first] = heights[first].max(heights[space]));
        self.groups.iter().enumerate().for_each(|(space, &first)| heights[space] = heights[first]);
    }
}

fn highest_floors(plan: &Plan) -> Vec<i32> {
    let highest = |sectors: std::ops::Range<usize>| {
        sectors.map(|sector| plan.ground_level(sector)).max().unwrap_or_default()
    };
    plan.spaces.iter().map(|space| highest(space.sectors.clone())).collect()
}

/// The share of `shell.room_rise` that a room gets: more if it is large, or has a lofty purpose.
fn stature(plan: &Plan, dressing: &Dressing, room: usize) -> f64 {
    let relief = plan.levels[plan.spaces[room].level].relief;
    let area: f64 = plan.spaces[room].sectors.clone().map(|sector| geom::area(plan.outline(sector))).sum();
    let own = ((area.sqrt() - 3.5) / 7.0).clamp(0.1, 1.7) * dressing.loftiness[room];
    1.0 + (own - 1.0) * (2.0 * relief).min(1.0)
}

/// The greatest height of the ceiling over each sector, in millimetres. `shells` has each level's parameters.
pub(super) fn ceilings(plan: &Plan, dressing: &Dressing, shells: &[Shell], touching: &Touching) -> Vec<i32> {
    let floors = &touching.floors;
    let own = |space: usize| {
        let Shell { wall_height, room_rise, .. } = shells[plan.spaces[space].level];
        let passage = floors[space] + whole(wall_height);
        match plan.spaces[space].is_room() {
            true => passage.max(
                plan.threshold(space)
                    + whole(wall_height + (room_rise * stature(plan, dressing, space)).max(0.2)),
            ),
            false => passage,
        }
    };
    let mut spaces = Vec::from_iter((0..plan.spaces.len()).map(own));
    touching.settle(&mut spaces, HEADER);
    let ceiling = |index: usize| {
        let (sector, level) = (&plan.sectors[index], plan.level_of(index));
        let highest = level.checked_sub(1).map_or(i32::MAX, |above| plan.levels[above].floors[0] - SLAB);
        match sector.ground {
            Ground::Doorway(_) => {
                highest.min(sector.floor + whole((shells[level].wall_height - 1.0).clamp(2.6, 3.6)))
            }
            Ground::Tread => sector.floor + STAIR_HEIGHT,
            _ => highest.min(spaces[sector.space]),
        }
    };
    let mut ceilings = Vec::from_iter((0..plan.sectors.len()).map(ceiling));
    // A room may touch the end of a flight at a corner of its landing, and two ceilings that were both
    // higher than the landing's would meet in a line there.
    for end in plan.stairs().flat_map(|stair| plan.stair_ends(stair)) {
        if let (tread, Some(landing)) = (plan.sector_of(end), plan.across(end)) {
            ceilings[tread] = ceilings[tread].min(ceilings[landing]);
        }
    }
    // The air under a pit reaches up to it, so the headers around that air are the shaft.
    plan.pits.iter().for_each(|pit| ceilings[pit.bottom] = plan.sectors[pit.top].floor);
    ceilings
}
