//! Can one step over every open edge, or go round it by steps in the same space, and pass between the walls? It measures heights and corners, and
//! asks nothing of the rule that routes follow.

use glam::DVec2;

use super::{Fault, Flaw, HIGHEST_STEP, ROUTE_WIDTH};
use crate::base::geom::{self, Bounds, Point};
use crate::base::tiles::Sets;
use crate::dungeon::Dungeon;
use crate::stages::plan::{Plan, Sector};
use crate::stages::sketch::Ground;

/// Two walls that meet within this many metres along the wall make a nook, and no way.
const NOOK: f64 = 4.0;
/// How far the post of a door reaches from the end of its span, in metres.
const POST: f64 = 0.26;
/// What rounding to millimetres may take off a width, in metres.
const ROUNDING: f64 = 0.002;

pub(super) fn faults(dungeon: &Dungeon) -> Vec<Fault> {
    let plan = &*dungeon.plan;
    let is_drawn = Vec::from_iter(dungeon.recipe.levels().map(|level| dungeon.recipe.map(level).is_some()));
    let mut joined = Sets::new(plan.sectors.len());
    for (index, own) in plan.sectors.iter().enumerate() {
        let is_open =
            |sector: &Sector| sector.ground.is_walkable() && !matches!(sector.ground, Ground::Doorway(_));
        let is_step = |other: &Sector| {
            other.space == own.space
                && is_open(own)
                && is_open(other)
                && (other.floor - own.floor).abs() <= HIGHEST_STEP
        };
        plan.neighbours(index)
            .filter(|&other| is_step(&plan.sectors[other]))
            .for_each(|other| _ = joined.join(index, other));
    }
    let joined = Vec::from_iter((0..plan.sectors.len()).map(|sector| joined.find(sector)));
    let fault = |edge: usize| {
        let own = &plan.sectors[plan.sector_of(edge)];
        let flaw = match plan
            .across(edge)
            .map(|other| (&plan.sectors[other], joined[other] == joined[plan.sector_of(edge)]))
        {
            Some((other, has_way_round)) => {
                let is_route = own.ground.is_walkable() && other.ground.is_walkable();
                (is_route && !has_way_round && other.floor - own.floor > HIGHEST_STEP)
                    .then_some(Flaw::HighStep)
            }
            None => {
                // A map may draw a door with floor beside it. The gaps beside its post are then as it is drawn.
                let is_post = |at: DVec2| {
                    let mut ends =
                        plan.doorways_near(Bounds::around(at, POST)).flat_map(|doorway| doorway.span);
                    is_drawn.get(plan.spaces[own.space].level) == Some(&true)
                        && ends.any(|end| end.distance(at) < POST)
                };
                is_pinched(plan, edge, is_post).then_some(Flaw::NarrowWay)
            }
        };
        Some(Fault { flaw: flaw?, id: plan.spaces[own.space].id(), at: plan.points[edge].metres() })
    };
    (0..plan.edges.len()).filter_map(fault).collect()
}

/// Whether the corner where a wall starts juts out to within a route's width of another wall. A way is
/// narrowest at such a corner.
fn is_pinched(plan: &Plan, wall: usize, is_excused: impl Fn(DVec2) -> bool) -> bool {
    let [corner, next] = plan.ends(wall);
    if geom::turn(plan.points[plan.previous_wall(wall)], corner, next) > 0 {
        return false;
    }
    let at = corner.metres();
    let nearest = |edge: usize| geom::nearest_on(plan.ends(edge).map(Point::metres), at);
    let is_near = |&edge: &usize| nearest(edge).distance(at) < ROUTE_WIDTH - ROUNDING;
    let (mut sectors, mut done) = (vec![plan.sector_of(wall)], 0);
    while let Some(&sector) = sectors.get(done) {
        done += 1;
        for edge in plan.sectors[sector].edges.clone().filter(is_near) {
            match plan.across(edge) {
                Some(other) if !sectors.contains(&other) => sectors.push(other),
                None if !(is_in_nook(plan, wall, edge) || is_excused(at) || is_excused(nearest(edge))) => {
                    return true;
                }
                _ => {}
            }
        }
    }
    false
}

fn is_in_nook(plan: &Plan, wall: usize, other: usize) -> bool {
    let reaches = |first: usize, step: fn(&Plan, usize) -> usize| {
        let (mut at, mut gone) = (first, 0.0);
        while at != other && gone < NOOK {
            let [from, to] = plan.ends(at).map(Point::metres);
            (at, gone) = (step(plan, at), gone + from.distance(to).max(ROUNDING));
        }
        gone < NOOK
    };
    reaches(wall, Plan::next_wall) || reaches(plan.previous_wall(wall), Plan::previous_wall)
}
