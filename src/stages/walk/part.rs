//! One part of the walk graph, which knows the way from each of its nodes to each of its openings.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use glam::DVec3;

use super::graph::{Cost, Graph, cost};
use crate::stages::plan::Plan;

/// A part takes no new space once it has this many sectors, and is cut off at three times that.
const SECTORS_TO_A_PART: usize = 64;

#[derive(Clone, Debug, Default)]
pub(super) struct District {
    /// In rising order.
    pub nodes: Vec<u32>,
    /// Each of its openings, with the node that it is.
    pub openings: Vec<(u32, u32)>,
    /// For each opening and then each node, the next node on the way there, as an index into `nodes`.
    ways: Vec<Vec<Option<u16>>>,
}

/// Two openings, and the cost from the first to the second.
pub(super) type Transit = (u32, u32, Cost);

/// An opening, the cost of the way there from some place, and the first node on it.
pub(super) type WayOut = (u32, Cost, u32);

impl District {
    fn index(&self, node: u32) -> usize {
        self.nodes.partition_point(|&other| other < node)
    }

    /// Finds the ways to its openings over the sectors that it `holds`, and gives the costs between them.
    pub fn survey(&mut self, graph: &Graph, holds: impl Fn(usize) -> bool) -> Vec<Transit> {
        let links_of = |&node: &u32| {
            let node = &graph.nodes[node as usize];
            let sectors =
                node.sectors.into_iter().map(|sector| sector as usize).filter(|&sector| holds(sector));
            let links = sectors.flat_map(|sector| graph.links_in(sector, node.at));
            links.map(|(other, cost)| (self.index(other), cost)).collect()
        };
        let links: Vec<Vec<(usize, Cost)>> = self.nodes.iter().map(links_of).collect();
        let (mut crossings, mut waiting) = (Vec::new(), BinaryHeap::new());
        for &(opening, node) in &self.openings {
            let (mut costs, mut way) = (vec![Cost::MAX; links.len()], vec![None; links.len()]);
            costs[self.index(node)] = 0;
            waiting.push(Reverse((0, self.index(node))));
            while let Some(Reverse((so_far, at))) = waiting.pop() {
                for &(next, cost) in if so_far == costs[at] { &links[at][..] } else { &[] } {
                    if so_far + cost < costs[next] {
                        (costs[next], way[next]) = (so_far + cost, u16::try_from(at).ok());
                        waiting.push(Reverse((so_far + cost, next)));
                    }
                }
            }
            let others = self.openings.iter().map(|&(other, node)| (opening, other, costs[self.index(node)]));
            crossings.extend(others.filter(|&(_, other, cost)| other != opening && cost != Cost::MAX));
            self.ways.push(way);
        }
        crossings
    }

    /// The nodes from `node` to an opening, both included. It is `node` alone if there is no way.
    pub fn way(&self, node: u32, opening: u32) -> impl Iterator<Item = u32> {
        let way = &self.ways[self.openings.partition_point(|other| other.0 < opening)];
        std::iter::successors(Some(self.index(node)), |&at| way[at].map(usize::from)).map(|at| self.nodes[at])
    }

    /// The ways to its openings from a place in one of its sectors.
    pub fn ways_out(&self, graph: &Graph, sector: usize, from: DVec3) -> Vec<WayOut> {
        let cheapest = |&(opening, goal): &(u32, u32)| {
            let by = |&first: &u32| {
                let (_, last, sum) =
                    self.way(first, opening).fold((from, first, 0), |(before, _, sum), node| {
                        let at = graph.nodes[node as usize].at;
                        (at, node, sum + cost(before, at))
                    });
                (last == goal).then_some((opening, sum, first))
            };
            graph.nodes_of(sector).iter().filter_map(by).min()
        };
        self.openings.iter().filter_map(cheapest).collect()
    }
}

/// Grows each part outward from a sector, by whole spaces where they are not huge. Gives the part
/// of each sector, and the number of parts.
pub(super) fn cluster(plan: &Plan) -> (Vec<u32>, usize) {
    let (mut parts, mut count) = (vec![u32::MAX; plan.sectors.len()], 0);
    // Each new part starts on the rim of the earlier ones, which leaves few scraps.
    let mut rim = VecDeque::new();
    let mut unseen = 0..plan.sectors.len();
    while let Some(seed) = rim.pop_front().or_else(|| unseen.next()) {
        let (mut waiting, mut size) = (VecDeque::from([seed]), 0);
        while let Some(sector) = waiting.pop_front() {
            if parts[sector] != u32::MAX {
                continue;
            }
            parts[sector] = count as u32;
            size += 1;
            for next in plan.neighbours(sector).filter(|&next| parts[next] == u32::MAX) {
                let same_space = plan.sectors[next].space == plan.sectors[sector].space;
                let limit = SECTORS_TO_A_PART * if same_space { 3 } else { 1 };
                if size < limit { &mut waiting } else { &mut rim }.push_back(next);
            }
        }
        count += usize::from(size > 0);
    }
    (parts, count)
}
