//! Leads a route around the props that stand on it, which the walk graph does not know of.

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use pathfinding::prelude::astar;

use crate::base::geom::{self, Bounds, Point, metres, mm};
use crate::stages::plan::Plan;
use crate::stages::sketch::Ground;

/// How far a detour keeps from props and walls, in metres. Props leave lanes a metre wide.
const CLEARANCE: f64 = 0.4;
/// A detour starts and ends this far from every prop, in metres, and so not in a gap between them.
const ROOMY: f64 = 1.0;
/// The step of the search, in metres.
const STEP: f64 = 0.14;
/// How far a detour may stray from its ends, in steps.
const FURTHEST: i32 = 90;

/// Something in the way: a line on the floor, and how far it reaches from that line.
pub(crate) type Blocker = ([DVec2; 2], f64);

/// The floor of one level, with what stands on it.
struct BlockedFloor<'a> {
    plan: &'a Plan,
    /// None on a stair.
    level: Option<usize>,
    blockers: Vec<Blocker>,
}

/// `blockers` come with their level.
pub(crate) fn avoid(plan: &Plan, blockers: &[(usize, Blocker)], path: Vec<DVec3>) -> Vec<DVec3> {
    let Some(&first) = path.first().filter(|_| !blockers.is_empty()) else { return path };
    let level_at = |at: DVec3| {
        plan.levels.iter().position(|level| (level.floors[0]..=level.floors[1]).contains(&mm(at.y)))
    };
    let near = |from: DVec3, to: DVec3, reach: f64| {
        let (middle, reach) = (from.midpoint(to).xz(), from.distance(to) / 2.0 + reach);
        let is_near = |&&(level, (line, radius)): &&(usize, Blocker)| {
            Some(level) == level_at(to) && geom::nearest_on(line, middle).distance(middle) < reach + radius
        };
        BlockedFloor {
            plan,
            level: level_at(to),
            blockers: blockers.iter().filter(is_near).map(|&(_, blocker)| blocker).collect(),
        }
    };
    // The last roomy spot, the corners since then, and whether a prop has been in the way since.
    let (mut around, mut anchor, mut corners, mut is_blocked) = (vec![first], first, Vec::new(), false);
    for (index, pair) in path.windows(2).enumerate() {
        let floor = near(pair[0], pair[1], ROOMY);
        let steps = if floor.blockers.is_empty() && !is_blocked {
            1
        } else {
            (pair[0].distance(pair[1]) / STEP) as u32 + 1
        };
        for step in 1..=steps {
            let at = if step == steps {
                pair[1]
            } else {
                pair[0].lerp(pair[1], f64::from(step) / f64::from(steps))
            };
            corners.extend((step == steps).then_some(at));
            is_blocked |= floor.clearance(at.xz()) < CLEARANCE;
            if floor.clearance(at.xz()) < ROOMY && (step, index + 2) != (steps, path.len()) {
                continue;
            }
            if is_blocked {
                let Some(detour) = near(anchor, at, f64::from(FURTHEST) * STEP).detour(anchor.xz(), at.xz())
                else {
                    // Props fence this spot in, so the detour has to end further on.
                    continue;
                };
                let floor_at = |corner: DVec2| {
                    let mut under = plan
                        .sectors_at(Point::near(corner))
                        .filter(|&sector| Some(plan.level_of(sector)) == level_at(at));
                    under.next().map_or(at.y, |sector| metres(plan.sectors[sector].floor))
                };
                corners = detour.into_iter().map(|corner| corner.extend(floor_at(corner)).xzy()).collect();
            }
            around.append(&mut corners);
            (anchor, is_blocked) = (at, false);
        }
        // No detour goes by another level.
        if level_at(pair[0]) != level_at(pair[1]) || level_at(pair[1]).is_none() {
            around.append(&mut corners);
            (anchor, is_blocked) = (pair[1], false);
        }
    }
    around.append(&mut corners);
    around.dedup();
    around
}

impl BlockedFloor<'_> {
    /// The distance to the nearest prop.
    fn clearance(&self, at: DVec2) -> f64 {
        self.blockers
            .iter()
            .map(|&(line, radius)| geom::nearest_on(line, at).distance(at) - radius)
            .fold(f64::MAX, f64::min)
    }

    /// Near its `ends` a detour may be as close to a wall or a door as the route is. Elsewhere it
    /// passes through no door, which could be locked.
    fn is_free(&self, at: DVec2, ends: [DVec2; 2]) -> bool {
        let (plan, is_at_end) = (self.plan, ends.iter().any(|end| end.distance(at) < ROOMY));
        let is_open = |sector: usize| {
            let ground = plan.sectors[sector].ground;
            ground.is_walkable()
                && ground != Ground::Tread
                && Some(plan.level_of(sector)) == self.level
                && (is_at_end || !matches!(ground, Ground::Doorway(_)))
        };
        let from_walls = ends.iter().map(|end| end.distance(at)).fold(CLEARANCE, f64::min);
        let is_clear = |edge: usize| {
            plan.way(edge).is_some_and(is_open)
                || geom::nearest_on(plan.ends(edge).map(Point::metres), at).distance(at) >= from_walls
        };
        let near = || {
            plan.sectors_near(Bounds::of([Point::near(at)]).grown(mm(CLEARANCE)))
                .filter(|&sector| is_open(sector))
        };
        self.clearance(at) >= CLEARANCE
            && near().flat_map(|sector| plan.sectors[sector].edges.clone()).all(is_clear)
            && plan.sectors_at(Point::near(at)).any(is_open)
    }

    /// The corners of a way between two spots, with both of those.
    fn detour(&self, from: DVec2, to: DVec2) -> Option<Vec<DVec2>> {
        let (place, is_free) =
            (|cell: IVec2| from + cell.as_dvec2() * STEP, |at| self.is_free(at, [from, to]));
        let steps_left = |cell: IVec2| place(cell).distance(to) / STEP;
        // Searching from the end gives up soonest where that is fenced in.
        let last = ((to - from) / STEP).round().as_ivec2();
        let onward = |&cell: &IVec2| {
            let ways = (0..9)
                .map(|index| IVec2::new(index % 3 - 1, index / 3 - 1))
                .filter(|&way| way != IVec2::ZERO);
            let steps = ways.map(move |way| (cell + way, if way.length_squared() == 1 { 10 } else { 14 }));
            steps.filter(|&(next, _)| {
                steps_left(next) < f64::from(FURTHEST) + steps_left(IVec2::ZERO) && is_free(place(next))
            })
        };
        let (cells, _) = astar(
            &last,
            onward,
            |cell| (cell.as_dvec2().length() * 12.0) as u32,
            |cell| cell.length_squared() <= 2,
        )?;
        let spots: Vec<DVec2> = cells.into_iter().rev().map(place).chain([to]).collect();
        let sees = |a: DVec2, b: DVec2| {
            let steps = (a.distance(b) / STEP).ceil();
            (1..steps as u32).all(|step| is_free(a.lerp(b, f64::from(step) / steps)))
        };
        let mut corners = vec![from];
        for pair in spots.windows(2) {
            if !sees(corners[corners.len() - 1], pair[1]) {
                corners.push(pair[0]);
            }
        }
        corners.push(to);
        Some(corners)
    }
}
