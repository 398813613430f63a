//! Lays out a room's borders, and the lanes that stay free from its centre to its openings and to
//! every spot that matters.

use std::collections::{BTreeSet, HashMap};

use glam::DVec2;
use pathfinding::prelude::dijkstra_all;

use super::floor::{Border, Floor, ROUTE};
use crate::base::geom::{self, Point, mm};
use crate::stages::furnish::shape::Footprint;
use crate::stages::furnish::swings::swings;
use crate::stages::furnish::{Contents, MarkerKind};
use crate::stages::plan::Plan;
use crate::stages::sketch::Ground;
use crate::stages::walk::Spot;

/// What a way through a slit, a pit or the patch of a pillar costs extra, in millimetres.
const LAST_RESORT: u64 = 1 << 30;

/// A room's floor with its lanes kept, and the middle of each of its openings.
pub(super) fn clear<'a>(plan: &'a Plan, contents: &'a Contents, room: usize) -> (Floor<'a>, Vec<Spot>) {
    let (space, furnished) = (&plan.spaces[room], &contents.spaces[room]);
    let mut floor = Floor::new(plan, &contents.library, space.sectors.clone().collect(), &furnished.torches);
    let mouths: Vec<Spot> = space.rings.iter().flat_map(|ring| border(&mut floor, ring)).collect();
    let mut lanes = Lanes {
        floor: &floor,
        centre: furnished.centre,
        lines: Vec::with_capacity(16),
        tree: None,
        gates: BTreeSet::new(),
    };
    lanes.lines.push(Footprint::disc(furnished.centre.at, ROUTE * 0.6));
    let special = space
        .sectors
        .clone()
        .filter(|&sector| matches!(plan.sectors[sector].ground, Ground::UnderPit | Ground::Doorway(_)));
    let special: Vec<Spot> =
        special.map(|sector| Spot { sector, at: geom::centroid(plan.outline(sector)) }).collect();
    let is_goal = |kind| matches!(kind, MarkerKind::Key | MarkerKind::Exit);
    let markers = |goals: bool| {
        contents
            .markers_in(room)
            .filter(move |(_, marker)| {
                is_goal(marker.kind) == goals && plan.sectors[marker.spot.sector].ground.is_walkable()
            })
            .map(|(_, marker)| marker.spot)
    };
    let start = (room == plan.entrance).then_some(contents.start);
    mouths
        .iter()
        .chain(&special)
        .copied()
        .chain(start)
        .chain(markers(true))
        .for_each(|spot| lanes.reach(spot));
    markers(false).for_each(|spot| lanes.branch(spot));
    let lines = lanes.lines;
    floor.kept.extend(lines);
    floor.swept.extend(swings(plan, plan.spaces[room].sectors.start, plan.bounds_of(room)));
    (floor, mouths)
}

/// Adds a ring's walls and openings, each straight stretch as one, and gives the openings' middles.
fn border(floor: &mut Floor, ring: &[usize]) -> Vec<Spot> {
    let plan = floor.plan;
    let behind = |edge: usize| plan.across(edge).map(|sector| plan.sectors[sector].space);
    let runs_on = |&edge: &usize, &next: &usize| {
        geom::turn(plan.points[edge], plan.points[next], plan.ends(next)[1]) == 0
    };
    let change = (1..ring.len()).find(|&index| behind(ring[index - 1]) != behind(ring[index]));
    let start = change
        .or_else(|| (1..ring.len()).find(|&index| !runs_on(&ring[index - 1], &ring[index])))
        .unwrap_or(0);
    let ring = [&ring[start..], &ring[..start]].concat();
    let ends =
        |edges: &[usize]| [plan.points[edges[0]], plan.ends(edges[edges.len() - 1])[1]].map(Point::metres);
    let mut mouths = Vec::new();
    for run in ring.chunk_by(|&edge, &next| behind(edge) == behind(next)) {
        let stretches = run.chunk_by(runs_on);
        if behind(run[0]).is_none() {
            floor.walls.extend(stretches.map(|edges| Border {
                line: Footprint::line(ends(edges), 0.0),
                sector: plan.sector_of(edges[0]),
            }));
            continue;
        }
        let middle = stretches.clone().count() / 2;
        for (index, edges) in stretches.enumerate() {
            let (line, sector) = (Footprint::line(ends(edges), 0.0), plan.sector_of(edges[0]));
            floor.open(ends(edges));
            if index == middle {
                let passes = |&&edge: &&usize| (plan.ends(edge)[1].metres() - line.at).dot(line.along) >= 0.0;
                mouths.push(Spot {
                    sector: edges.iter().find(passes).map_or(sector, |&edge| plan.sector_of(edge)),
                    at: line.at,
                });
            }
        }
    }
    mouths
}

struct Lanes<'a> {
    floor: &'a Floor<'a>,
    centre: Spot,
    lines: Vec<Footprint>,
    /// For each sector the next towards the centre, and the cost.
    tree: Option<HashMap<usize, (usize, u64)>>,
    /// The edges from which a lane leads to the centre.
    gates: BTreeSet<usize>,
}

impl Lanes<'_> {
    /// Keeps a straight lane, if nothing stands between its ends.
    fn straight(&mut self, from: DVec2, to: DVec2) -> bool {
        let borders = || self.floor.walls.iter().map(|wall| &wall.line).chain(&self.floor.rims);
        let short_by = |metres| Footprint::line([from, to.move_towards(from, metres)], 0.0);
        let all = short_by(0.02);
        if borders().any(|border| all.is_within(1e-4, border)) {
            return false;
        }
        // Its end may be on an opening, before which the floor is kept anyway.
        let is_on_rim = self.floor.rims.iter().any(|rim| Footprint::disc(to, 0.0).is_within(0.02, rim));
        let most = if is_on_rim { short_by(ROUTE * 0.7) } else { all };
        // Where it grazes a wall, a walker needs the whole width on its other side.
        let grazes = borders().any(|border| most.is_within(ROUTE / 2.0, border));
        self.lines.push(Footprint::line([from, to], if grazes { ROUTE } else { ROUTE / 2.0 }));
        true
    }

    /// Keeps a lane from the nearest lane, or else from the centre.
    fn branch(&mut self, spot: Spot) {
        let forks = self.lines.iter().map(|line| line.nearest(spot.at));
        let fork = forks.min_by(|a, b| a.distance_squared(spot.at).total_cmp(&b.distance_squared(spot.at)));
        if !fork.is_some_and(|fork| self.straight(fork, spot.at)) {
            self.reach(spot);
        }
    }

    /// Keeps a lane through the middles of edges, until the centre is in sight.
    fn reach(&mut self, Spot { mut sector, mut at }: Spot) {
        let (plan, centre) = (self.floor.plan, self.centre);
        while !self.straight(centre.at, at) {
            let next =
                self.tree.get_or_insert_with(|| tree(plan, centre.sector)).get(&sector).map(|step| step.0);
            let gate = next.and_then(|next| {
                plan.sectors[sector].edges.clone().find(|&edge| plan.across(edge) == Some(next))
            });
            let (Some(next), Some(gate)) = (next, gate) else {
                self.lines.push(Footprint::line([at, centre.at], ROUTE));
                return;
            };
            let [one, other] = plan.ends(gate).map(Point::metres);
            if !self.straight(one.midpoint(other), at) {
                self.lines.push(Footprint::line([at, one.midpoint(other)], ROUTE));
            }
            if !self.gates.insert(gate) {
                return;
            }
            (sector, at) = (next, one.midpoint(other));
        }
    }
}

fn tree(plan: &Plan, root: usize) -> HashMap<usize, (usize, u64)> {
    let space = plan.sectors[root].space;
    dijkstra_all(&root, |&sector| {
        let middle = geom::centroid(plan.outline(sector));
        plan.sectors[sector].edges.clone().filter_map(move |edge| {
            let next = plan.across(edge).filter(|&next| plan.sectors[next].space == space)?;
            let [from, to] = plan.ends(edge).map(Point::metres);
            let is_poor = from.distance(to) < 1.0 || plan.way(edge).is_none();
            let gate = from.midpoint(to);
            let length = mm(middle.distance(gate) + gate.distance(geom::centroid(plan.outline(next))));
            Some((next, 1 + length as u64 + u64::from(is_poor) * LAST_RESORT))
        })
    })
}
