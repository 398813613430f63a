//! Is every sector sound, apart from the others, and reachable?

use pathfinding::prelude::bfs_reach;

use super::{Fault, Flaw, ROUTE_HEIGHT};
use crate::base::geom::{self, Bounds, Point, mm};
use crate::dungeon::Dungeon;

/// How far behind a wall there must still be rock, in metres.
const PROBE: f64 = 0.01;

pub(super) fn faults(dungeon: &Dungeon) -> Vec<Fault> {
    let (plan, ceilings) = (&*dungeon.plan, &dungeon.model.ceilings);
    // How much height two sectors have in common.
    let shared_air =
        |a: usize, b: usize| ceilings[a].min(ceilings[b]) - plan.sectors[a].floor.max(plan.sectors[b].floor);
    let reached = reached(dungeon);
    let mut faults = Vec::new();
    for (index, sector) in plan.sectors.iter().enumerate() {
        let outline = plan.outline(index);
        let mut check = |flaw, found: bool| {
            faults.extend(found.then(|| Fault {
                flaw,
                id: plan.spaces[sector.space].id(),
                at: geom::centroid(outline),
            }));
        };
        let repeats_corner = geom::edges(outline).any(|(a, b)| a == b);
        check(Flaw::BadSector, geom::area(outline) <= 0.0 || !geom::is_convex(outline) || repeats_corner);
        let mut near = plan.sectors_near(Bounds::of(outline.iter().copied()));
        check(
            Flaw::Overlap,
            near.any(|other| {
                other < index && shared_air(index, other) > 0 && geom::overlap(outline, plan.outline(other))
            }),
        );
        let mut probes = sector.edges.clone().filter(|&edge| plan.twin(edge).is_none()).map(|edge| {
            let [from, to] = plan.ends(edge).map(Point::metres);
            Point::near(from.midpoint(to) - (to - from).normalize_or_zero().perp() * PROBE)
        });
        check(
            Flaw::ThinWall,
            probes.any(|probe| plan.sectors_at(probe).any(|other| shared_air(index, other) > 0)),
        );
        check(
            Flaw::LowCeiling,
            plan.neighbours(index).chain([index]).any(|other| shared_air(index, other) < mm(ROUTE_HEIGHT)),
        );
        let is_apart = plan.spaces[sector.space].has_tag("unreachable");
        check(Flaw::Unreachable, !reached[index] && sector.ground.is_walkable() && !is_apart);
    }
    for (space, furnished) in plan.spaces.iter().zip(&dungeon.contents.spaces) {
        let stands = plan
            .sectors_at(Point::near(furnished.centre.at))
            .any(|sector| space.sectors.contains(&sector) && reached[sector]);
        faults.extend((space.is_room() && !stands && !space.has_tag("unreachable")).then(|| Fault {
            flaw: Flaw::Unreachable,
            id: space.id(),
            at: furnished.centre.at,
        }));
    }
    faults
}

/// The sectors that one can walk to from the start.
fn reached(dungeon: &Dungeon) -> Vec<bool> {
    let plan = &*dungeon.plan;
    let mut reached = vec![false; plan.sectors.len()];
    let mut under_start = plan.sectors_at(Point::near(dungeon.contents.start.at));
    if let Some(start) = under_start.find(|&sector| plan.sectors[sector].space == plan.entrance) {
        let onward = |&sector: &usize| {
            plan.neighbours(sector).filter(|&other| plan.sectors[other].ground.is_walkable())
        };
        bfs_reach(start, onward).for_each(|sector| reached[sector] = true);
    }
    reached
}
