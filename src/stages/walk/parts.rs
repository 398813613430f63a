//! The walk graph in parts, one for each cluster of spaces. A part stores the costs between its
//! openings, so a search runs over openings alone and then opens only the parts on its way.

use pathfinding::prelude::{astar, dijkstra_all};
use rayon::prelude::*;

use super::graph::{Cost, Graph, Spot};
use super::part::{District, WayOut, cluster};
use crate::stages::plan::Plan;

/// How many openings, far apart, know their cost to all others. Those costs bound the rest of a
/// route far better than a straight line does.
const LANDMARKS: usize = 8;
const UNREACHED: Cost = Cost::MAX / 4;

/// A node with a part on each side.
#[derive(Clone, Debug)]
struct Gateway {
    node: u32,
    /// Other openings, with the cost to each and the part that lies between.
    links: Vec<(u32, Cost, u32)>,
    from_landmarks: [Cost; LANDMARKS],
}

#[derive(Clone, Debug)]
pub(crate) struct Parts {
    pub graph: Graph,
    part_of_sector: Vec<u32>,
    parts: Vec<District>,
    openings: Vec<Gateway>,
}

/// Stands for a search's own start and goal.
const START: u32 = u32::MAX;
const GOAL: u32 = u32::MAX - 1;

impl Parts {
    pub fn new(plan: &Plan) -> Self {
        let (graph, (part_of_sector, count)) = (Graph::new(plan), cluster(plan));
        let (mut parts, mut openings) = (vec![District::default(); count], Vec::new());
        for (node, sectors) in (0..).zip(graph.nodes.iter().map(|node| node.sectors)) {
            let [one, other] = sectors.map(|sector| part_of_sector[sector as usize] as usize);
            parts[one].nodes.push(node);
            if one != other {
                parts[other].nodes.push(node);
                [one, other]
                    .into_iter()
                    .for_each(|part| parts[part].openings.push((openings.len() as u32, node)));
                openings.push(Gateway { node, links: Vec::new(), from_landmarks: [UNREACHED; LANDMARKS] });
            }
        }
        let survey = |(index, part): (usize, &mut District)| {
            part.survey(&graph, |sector| part_of_sector[sector] as usize == index)
        };
        let crossings: Vec<_> = parts.par_iter_mut().enumerate().map(survey).collect();
        for (part, crossings) in (0..).zip(crossings) {
            crossings
                .into_iter()
                .for_each(|(from, to, cost)| openings[from as usize].links.push((to, cost, part)));
        }
        let mut all = Self { graph, part_of_sector, parts, openings };
        (0..LANDMARKS).for_each(|landmark| all.survey(landmark));
        all
    }

    /// The parts on the two sides of a node.
    pub fn parts_at(&self, node: u32) -> [u32; 2] {
        self.graph.nodes[node as usize].sectors.map(|sector| self.part_of_sector[sector as usize])
    }

    /// For each part, the nodes of its openings, and each pair of them with its cost in metres.
    pub fn summaries(&self) -> impl Iterator<Item = (Vec<u32>, Vec<(u32, u32, f64)>)> {
        self.parts.iter().zip(0..).map(|(District { openings, .. }, part)| {
            let node = |opening: u32| self.openings[opening as usize].node;
            let costs = openings.iter().flat_map(|&(from, _)| {
                let links = self.openings[from as usize]
                    .links
                    .iter()
                    .filter(move |link| link.2 == part && link.0 > from);
                links.map(move |&(to, cost, _)| (node(from), node(to), cost as f64 / 1000.0))
            });
            (openings.iter().map(|opening| opening.1).collect(), costs.collect())
        })
    }

    /// Makes the opening furthest from the landmarks so far the next one.
    fn survey(&mut self, landmark: usize) {
        let nearest_landmark = |&index: &usize| self.openings[index].from_landmarks.iter().min().copied();
        let Some(origin) = (0..self.openings.len()).max_by_key(nearest_landmark) else { return };
        let onward = |&opening: &u32| {
            self.openings[opening as usize].links.iter().map(|&(other, cost, _)| (other, cost))
        };
        for (opening, (_, cost)) in dijkstra_all(&(origin as u32), onward) {
            self.openings[opening as usize].from_landmarks[landmark] = cost;
        }
        self.openings[origin].from_landmarks[landmark] = 0;
    }

    /// The nodes of the shortest route, with every door open.
    pub fn search(&self, plan: &Plan, spots: [Spot; 2]) -> Option<Vec<u32>> {
        let [first, last] = spots.map(|spot| self.part_of_sector[spot.sector] as usize);
        if first == last {
            return self.graph.search(plan, spots, |_, _| true);
        }
        let [departures, arrivals] = [(first, spots[0]), (last, spots[1])]
            .map(|(part, spot)| self.parts[part].ways_out(&self.graph, spot.sector, spot.position(plan)));
        let openings = self.cheapest_openings(&departures, &arrivals)?;

        let way_out = |part: usize, ways: &[WayOut], opening: u32| {
            let &(.., node) = ways.iter().find(|way| way.0 == opening)?;
            Some(self.parts[part].way(node, opening).collect::<Vec<_>>())
        };
        let mut nodes = way_out(first, &departures, *openings.first()?)?;
        for pair in openings.windows(2) {
            let from = &self.openings[pair[0] as usize];
            let &(.., part) = from.links.iter().filter(|link| link.0 == pair[1]).min()?;
            nodes.extend(self.parts[part as usize].way(from.node, pair[1]).skip(1));
        }
        nodes.extend(way_out(last, &arrivals, *openings.last()?)?.into_iter().rev().skip(1));
        Some(nodes)
    }

    /// A* over the openings alone.
    fn cheapest_openings(&self, departures: &[WayOut], arrivals: &[WayOut]) -> Option<Vec<u32>> {
        let via = |landmark: usize| {
            arrivals.iter().map(move |&(opening, cost, _)| {
                self.openings[opening as usize].from_landmarks[landmark] + cost
            })
        };
        let goal: [Cost; LANDMARKS] =
            std::array::from_fn(|landmark| via(landmark).min().unwrap_or(UNREACHED));
        let rest = |&opening: &u32| {
            let known = self
                .openings
                .get(opening as usize)
                .into_iter()
                .flat_map(|opening| opening.from_landmarks.iter().zip(goal));
            known.map(|(here, there)| here.abs_diff(there).min(UNREACHED)).max().unwrap_or(0)
        };
        let onward = |&opening: &u32| {
            let links = self.openings.get(opening as usize).map_or(departures, |opening| &opening.links);
            let arriving =
                arrivals.iter().find(|arrival| arrival.0 == opening).map(|arrival| (GOAL, arrival.1));
            links.iter().map(|&(other, cost, _)| (other, cost)).chain(arriving)
        };
        let (mut openings, _) = astar(&START, onward, rest, |&opening| opening == GOAL)?;
        openings.retain(|&opening| opening < GOAL);
        Some(openings)
    }
}
