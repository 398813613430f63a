//! The walk graph. A node is the middle of an edge between two walkable sectors, and is linked to
//! every other node of those sectors. Sectors are convex, so each link is a straight walk.

use glam::{DVec2, DVec3, Vec3Swizzles};
use pathfinding::prelude::astar;

use super::funnel::{self, FunnelGate};
use crate::base::geom::{self, Point, metres};
use crate::stages::plan::Plan;

/// A place on a floor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spot {
    pub sector: usize,
    pub at: DVec2,
}

impl Spot {
    pub fn position(self, plan: &Plan) -> DVec3 {
        DVec3::new(self.at.x, metres(plan.sectors[self.sector].floor), self.at.y)
    }

    /// The highest walkable floor that is under `position`, or at most a step over it.
    pub fn under(plan: &Plan, position: DVec3) -> Option<Self> {
        let at = DVec2::new(position.x, position.z);
        let is_on_map = position.is_finite() && at.abs().max_element() < 1e6;
        let fits = |&sector: &usize| {
            plan.sectors[sector].ground.is_walkable()
                && metres(plan.sectors[sector].floor) <= position.y + 0.5
        };
        let sectors = is_on_map.then(|| plan.sectors_at(Point::near(at)))?;
        sectors
            .filter(fits)
            .max_by_key(|&sector| plan.sectors[sector].floor)
            .map(|sector| Self { sector, at })
    }
}

/// A length in millimetres.
pub(super) type Cost = u64;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Waypoint {
    pub at: DVec3,
    pub sectors: [u32; 2],
    /// In the first of its sectors.
    edge: u32,
    /// The doorway that it is the threshold of. Each has exactly one.
    pub doorway: Option<u32>,
}

#[derive(Clone, Debug)]
pub(crate) struct Graph {
    pub nodes: Vec<Waypoint>,
    /// The nodes of sector `s` are `members[starts[s]..starts[s + 1]]`.
    starts: Vec<u32>,
    members: Vec<u32>,
}

/// Rounds up, so that no link is cheaper than the estimate.
pub(super) fn cost(from: DVec3, to: DVec3) -> Cost {
    estimate(from, to) + 1
}

fn estimate(from: DVec3, to: DVec3) -> Cost {
    (from.distance(to) * 1000.0) as Cost
}

impl Graph {
    pub fn new(plan: &Plan) -> Self {
        let mut graph = Self { nodes: Vec::new(), starts: vec![0], members: Vec::new() };
        let mut node_of_edge = vec![0; plan.edges.len()];
        let threshold = |edge: usize| {
            let sector = plan.sector_of(edge);
            (plan.sectors[sector].edges.start == edge)
                .then(|| plan.doorway_at(sector))?
                .map(|doorway| doorway as u32)
        };
        for (index, sector) in plan.sectors.iter().enumerate() {
            for (edge, twin) in sector.edges.clone().filter_map(|edge| Some((edge, plan.twin(edge)?))) {
                let other = &plan.sectors[plan.sector_of(twin)];
                if plan.way(edge).and(plan.way(twin)).is_none() {
                    continue;
                }
                if edge < twin {
                    node_of_edge[twin] = graph.nodes.len() as u32;
                    let [from, to] = plan.ends(edge).map(Point::metres);
                    let (middle, floor) = (from.midpoint(to), geom::metres(sector.floor.max(other.floor)));
                    let (sectors, doorway) = (
                        [index, plan.sector_of(twin)].map(|sector| sector as u32),
                        threshold(edge).or(threshold(twin)),
                    );
                    graph.nodes.push(Waypoint {
                        at: DVec3::new(middle.x, floor, middle.y),
                        sectors,
                        edge: edge as u32,
                        doorway,
                    });
                }
                graph.members.push(node_of_edge[edge.max(twin)]);
            }
            graph.starts.push(graph.members.len() as u32);
        }
        graph
    }

    pub fn nodes_of(&self, sector: usize) -> &[u32] {
        &self.members[self.starts[sector] as usize..self.starts[sector + 1] as usize]
    }

    /// The nodes of a sector, each with its cost from `at`.
    pub(super) fn links_in(&self, sector: usize, at: DVec3) -> impl Iterator<Item = (u32, Cost)> {
        self.nodes_of(sector).iter().map(move |&node| (node, cost(at, self.nodes[node as usize].at)))
    }

    /// Each pair of linked nodes, once.
    pub fn links(&self) -> impl Iterator<Item = [u32; 2]> {
        let pairs = |sector| {
            let nodes = self.nodes_of(sector);
            nodes
                .iter()
                .enumerate()
                .flat_map(move |(index, &one)| nodes[..index].iter().map(move |&other| [other, one]))
        };
        (0..self.starts.len() - 1).flat_map(pairs)
    }

    /// The nodes of the shortest route by plain A* over the whole graph, through only those doors
    /// that `opens`, when it is told where one comes from.
    pub fn search(
        &self,
        plan: &Plan,
        [from, to]: [Spot; 2],
        opens: impl Fn(usize, DVec2) -> bool,
    ) -> Option<Vec<u32>> {
        let (start, goal) = (self.nodes.len() as u32, self.nodes.len() as u32 + 1);
        let ends = [from, to].map(|spot| spot.position(plan));
        let place = |node: u32| {
            self.nodes.get(node as usize).map_or_else(|| ends[(node - start) as usize], |node| node.at)
        };
        let is_open = &|node: u32, from: DVec3| {
            self.nodes[node as usize].doorway.is_none_or(|doorway| opens(doorway as usize, from.xz()))
        };
        let onward = |&node: &u32| {
            let sectors = self
                .nodes
                .get(node as usize)
                .map_or([Some(from.sector as u32), None], |node| node.sectors.map(Some));
            let (at, arrives) = (place(node), sectors.contains(&Some(to.sector as u32)));
            let links =
                sectors.into_iter().flatten().flat_map(move |sector| self.links_in(sector as usize, at));
            links
                .filter(move |link| link.0 != node && is_open(link.0, at))
                .chain(arrives.then(|| (goal, cost(at, ends[1]))))
        };
        let (mut nodes, _) =
            astar(&start, onward, |&node| estimate(place(node), ends[1]), |&node| node == goal)?;
        nodes.retain(|&node| node < start);
        Some(nodes)
    }

    /// The corners of a route through `nodes`, pulled tight but kept off the walls.
    pub fn path(&self, plan: &Plan, [from, to]: [Spot; 2], nodes: &[u32]) -> Vec<DVec3> {
        let (mut sector, mut gates) = (from.sector as u32, Vec::new());
        for (index, node) in nodes.iter().map(|&node| &self.nodes[node as usize]).enumerate() {
            // A route may touch an edge without crossing it.
            let stays = nodes.get(index + 1).map_or(sector == to.sector as u32, |&next| {
                self.nodes[next as usize].sectors.contains(&sector)
            });
            if !stays {
                let edge = if node.sectors[0] == sector {
                    Some(node.edge as usize)
                } else {
                    plan.twin(node.edge as usize)
                };
                sector = node.sectors[usize::from(node.sectors[0] == sector)];
                let (height, beyond) = (node.at.y, plan.outline(sector as usize));
                gates.extend(edge.map(|edge| FunnelGate {
                    ends: plan.ends(edge).map(Point::metres),
                    height,
                    beyond,
                }));
            }
        }
        funnel::route(from.position(plan), plan.outline(from.sector), &gates, to.position(plan))
    }
}
