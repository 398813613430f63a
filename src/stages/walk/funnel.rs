//! Pulls a route tight, like a string through a row of gates.

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::base::geom::{self, Point};
use crate::stages::sketch::RISE;

/// How far a route keeps from the ends of a gate, along the gate, in metres.
const CLEARANCE: f64 = 0.7;
/// How near it may pass a corner, and how far it steps aside if it would be nearer, in metres.
const GRAZE: f64 = 0.4;
const BERTH: f64 = 0.55;

/// An edge that a route leaves a sector by.
pub(super) struct FunnelGate<'a> {
    pub ends: [DVec2; 2],
    /// Of the floor.
    pub height: f64,
    /// The outline of the sector that it leads into.
    pub beyond: &'a [Point],
}

/// The corners of a route that starts in the sector `outline`.
pub(super) fn route(from: DVec3, outline: &[Point], gates: &[FunnelGate], to: DVec3) -> Vec<DVec3> {
    let (mut path, mut entry, mut next) = (vec![from], from, 0_usize);
    for (corner, passed) in pull(from, gates, to) {
        // One sector after the other, up to the corner.
        for index in next..passed {
            let (before, after) = (index.checked_sub(1).map(|last| &gates[last]), gates.get(index));
            let exit =
                after.filter(|_| index + 1 < passed).map_or(corner, |gate| gate.crossing(entry, corner));
            let sector = before.map_or(outline, |gate| gate.beyond);
            let steps = sidesteps([entry, exit], before.into_iter().chain(after), sector);
            if !steps.is_empty() {
                path.extend([entry].into_iter().chain(steps).chain([exit]));
            }
            entry = exit;
        }
        path.push(corner);
        next = passed;
    }
    path.dedup();
    path
}

impl FunnelGate<'_> {
    fn crossing(&self, from: DVec3, to: DVec3) -> DVec3 {
        let ([a, b], way) = (self.ends, (to - from).xz());
        let share = (from.xz() - a).perp_dot(way) / (b - a).perp_dot(way);
        let at = if (0.0..=1.0).contains(&share) {
            a.lerp(b, share)
        } else {
            geom::nearest_on(self.ends, from.xz())
        };
        DVec3::new(at.x, self.height, at.y)
    }
}

/// A gate may be in line with a wall, and then keeping from its ends does not keep a route off
/// that wall. Gives the places inside a sector by which a line across it avoids the gates' ends.
fn sidesteps<'a>(
    [from, to]: [DVec3; 2],
    gates: impl Iterator<Item = &'a FunnelGate<'a>>,
    sector: &[Point],
) -> Vec<DVec3> {
    let ((way, length), mut steps) = ((to - from).xz().normalize_and_length(), Vec::new());
    for (end, away) in gates.flat_map(|gate| gate.ends.into_iter().zip([way.perp(), -way.perp()])) {
        let (offset, at) = (from.xz() - end, end + away * BERTH);
        let is_grazed = (0.0..length).contains(&-offset.dot(way)) && offset.dot(away).abs() < GRAZE;
        if is_grazed && geom::mm((from.y - to.y).abs()) <= RISE && geom::depth_in(sector, at) > 0.0 {
            steps.push(DVec3::new(at.x, from.y.min(to.y), at.y));
        }
    }
    steps.sort_by(|a, b| a.xz().dot(way).total_cmp(&b.xz().dot(way)));
    steps
}

/// The corners after `from`, each with the number of gates up to it. `to` counts as one more gate.
fn pull(from: DVec3, gates: &[FunnelGate], to: DVec3) -> Vec<(DVec3, usize)> {
    let mut posts: Vec<[DVec3; 2]> = Vec::with_capacity(gates.len() + 1);
    for (index, &FunnelGate { ends: [a, b], height, .. }) in gates.iter().enumerate() {
        // Where the floor rises or falls, the route has a corner in the middle of the gate.
        let mut beside = gates[index.saturating_sub(1)..gates.len().min(index + 2)].iter();
        let inset =
            if beside.all(|gate| gate.height == height) { (CLEARANCE / a.distance(b)).min(0.5) } else { 0.5 };
        posts.push([a.lerp(b, inset), b.lerp(a, inset)].map(|post| DVec3::new(post.x, height, post.y)));
    }
    posts.push([to; 2]);

    let mut path = Vec::new();
    // The post on each side that narrows the view from the last corner most.
    let (mut apex, mut sides, mut index) = (from, [(from, 0); 2], 0);
    while let Some(&gate) = posts.get(index) {
        index += 1;
        for (side, sign) in [(0, 1.0), (1, -1.0)] {
            let inward = |past: DVec3| sign * (past - apex).xz().perp_dot((gate[side] - apex).xz());
            if inward(sides[side].0) < 0.0 {
                continue;
            }
            let (other, after) = sides[1 - side];
            if other != apex && (inward(other) > 0.0 || other.y != gate[side].y || other.y != apex.y) {
                (apex, index, sides) = (other, after, [(other, after); 2]);
                path.push((apex, after));
                break;
            }
            sides[side] = (gate[side], index);
        }
    }
    path.push((to, posts.len()));
    path
}
