//! The blind passage before a secret door would give it away, so a piece of wall closes that at its mouth.

use glam::DVec2;

use super::Fitting;
use super::shape::Footprint;
use crate::base::geom::{self, Point};
use crate::stages::plan::Plan;
use crate::stages::sketch::{DoorKind, Ground};

/// The deepest recess, and the shallowest that has room for a screen, in metres.
const DEEPEST: f64 = 14.0;
const SHALLOWEST: f64 = 0.42;
/// A door that is nearer than this to the mouth has no slab, since the screen takes its place, in metres.
const FLUSH: f64 = 0.17;
/// How far behind such a door the leaves of another screen are clear of its own, in metres.
const CLEAR: f64 = 1.5;
/// Half the width of the way through a screen, in metres.
const HALF_OPENING: f64 = 0.7;

#[derive(Clone, Debug)]
pub(crate) struct Recess {
    pub doorway: usize,
    /// The edge from which one looks into it.
    pub face: usize,
    /// Those between its door and its mouth.
    pub sectors: Vec<usize>,
    /// From its door to its mouth, in metres.
    pub depth: f64,
    /// Half the width of the way through its screen, if there is room for one.
    pub half_opening: Option<f64>,
}

impl Recess {
    /// The ends of its screen, if it has one.
    pub fn screen(&self, plan: &Plan) -> Option<[DVec2; 2]> {
        self.half_opening.map(|_| plan.ends(self.face).map(Point::metres))
    }

    /// Whether its screen is all the door that there is.
    pub fn is_flush(&self) -> bool {
        self.half_opening.is_some() && self.depth < FLUSH
    }

    /// The floor that the leaves of its screen sweep, which open into it.
    pub(super) fn swing(&self, plan: &Plan) -> Option<Footprint> {
        let (Footprint { at, along, .. }, half) =
            (Footprint::line(self.screen(plan)?, 0.0), self.half_opening?);
        let depth = half / 2.0 + 0.03;
        Some(Footprint::new(at - along.perp() * depth, along, DVec2::new(half, depth), 0.05))
    }
}

/// In the order of their doorways.
pub(crate) fn find(plan: &Plan, doors: &[Fitting]) -> Vec<Recess> {
    let secrets = (0..doors.len()).filter(|&doorway| doors[doorway].kind == DoorKind::Secret);
    let both = |doorway: usize| {
        let mut pair = [0, 2].map(|side| beside(plan, doorway, side));
        let is_near = |recess: &Recess| recess.half_opening.is_some() && recess.depth < CLEAR;
        if pair.iter().flatten().filter(|recess| is_near(recess)).count() == 2 {
            pair.iter_mut()
                .flatten()
                .filter(|recess| recess.is_flush())
                .for_each(|recess| recess.half_opening = None);
        }
        pair
    };
    secrets.flat_map(both).flatten().collect()
}

fn beside(plan: &Plan, doorway: usize, side: usize) -> Option<Recess> {
    let (own, span) = (plan.doorways[doorway].sector, plan.doorways[doorway].span);
    let ends = |edge: usize| plan.ends(edge).map(Point::metres);
    let (mut face, mut sectors) = (plan.twin(plan.sectors[own].edges.start + side)?, Vec::new());
    let (mut at, mut depth, mut found) = (span[0].midpoint(span[1]), 0.0, None);
    loop {
        let ([from, to], sector) = (ends(face), plan.sector_of(face));
        depth += std::mem::replace(&mut at, from.midpoint(to)).distance(at);
        if depth > DEEPEST {
            break;
        }
        // It is a mouth if the wall goes on in line with it, on one side at least.
        let turns = [plan.previous_wall(face), plan.next_wall(face)]
            .map(ends)
            .map(|[a, b]| (b - a).normalize().dot((to - from).normalize()));
        if turns[0].max(turns[1]) > 0.7 && turns[0].min(turns[1]) > -0.3 {
            found = Some((face, sectors.len(), depth));
        }
        let mut onward = plan.sectors[sector]
            .edges
            .clone()
            .filter(|&edge| edge != face)
            .filter_map(|edge| plan.twin(edge));
        let is_blind = plan.sectors[sector].space == plan.sectors[own].space
            && matches!(plan.sectors[sector].ground, Ground::Floor | Ground::Step);
        match (onward.next(), onward.next()) {
            (Some(next), None) if is_blind => face = next,
            _ => break,
        }
        sectors.push(sector);
    }
    let (face, count, depth) = found?;
    sectors.truncate(count);
    let ([from, to], floor) = (ends(face), plan.sectors[plan.sector_of(face)].floor);
    let (along, width) = (to - from).normalize_and_length();
    let half = (width / 2.0 - 0.08).min(HALF_OPENING);
    let behind = plan.across(plan.sectors[own].edges.start + 2 - side).filter(|&sector| {
        plan.sectors[sector].space == plan.sectors[own].space && plan.sectors[sector].ground == Ground::Floor
    });
    let is_free = |(side, share): (f64, f64)| {
        let tip = from.midpoint(to) + along * side * (half + 0.07) - along.perp() * (half + 0.06) * share;
        sectors.iter().chain([&own]).chain(behind.iter().filter(|_| depth < FLUSH)).any(|&sector| {
            plan.sectors[sector].floor == floor && geom::depth_in(plan.outline(sector), tip) >= 0.0
        })
    };
    // A sharp corner may jut in between the places that are tried.
    let is_struck = |corner: &Point| {
        let own = along.with_y(-along.y).rotate(corner.metres() - from.midpoint(to));
        own.x.abs() < half + 0.07 && (-half - 0.06..0.0).contains(&own.y)
    };
    let fits = !(FLUSH..SHALLOWEST).contains(&depth)
        && half > 0.6
        && plan.rise(face) == 0
        && !sectors.iter().flat_map(|&sector| plan.outline(sector)).any(is_struck)
        && [1.0, -1.0].into_iter().all(|side| (1..=6).all(|sixth| is_free((side, f64::from(sixth) / 6.0))));
    Some(Recess { doorway, face, sectors, depth, half_opening: fits.then_some(half) })
}
