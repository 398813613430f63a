//! Digs corridors from exit to exit, by A* over the lattice.

use glam::IVec2;
use pathfinding::prelude::astar;

use super::place::Vault;
use super::rock::{Extent, Rock, tile_of};
use crate::base::seed::Seed;
use crate::base::tiles::{Cell, STEPS, Tiles};

/// The cost of a step through soft rock.
const SOFT: u64 = 1 << 32;
const DUG: u64 = SOFT / 2;
const TURN: u64 = SOFT * 2 / 5;
/// Each step costs up to this much more, which breaks ties between paths.
const GRAIN: f64 = (SOFT / 16) as f64;
/// The cost of an exit that has a corridor already, so that routes lead through rooms.
const SHARED_EXIT: u64 = SOFT * 40;
/// How far a corridor may stray from the box around its two rooms, in nodes, unless a room is wider.
const DETOUR: i32 = 12;
/// The same for a corridor that the dungeon can do without.
const LOOP_DETOUR: i32 = 1;

/// What a search makes of the corridors that are there.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum OldCorridors {
    /// They are the cheapest way.
    Follow,
    /// All lead to the goal, so the first that it meets will do.
    StopAt,
    /// It keeps off them and their exits, and gives up if it cannot.
    Avoid,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Stop {
    Start,
    /// A port of the first room.
    Leaving(usize),
    /// A node, and whether the corridor came to it along x.
    At(IVec2, bool),
    /// A port of the second room.
    Arrived(usize),
}

#[derive(Clone, Copy, PartialEq)]
enum Diggable {
    Plot,
    Rock,
    Dug,
}

pub(super) struct Digger<'a> {
    rock: &'a Rock,
    rooms: &'a [Vault],
    /// The cost of a step through hard rock.
    hard: u64,
    /// At least the widest plot, so that a search can go around any.
    detour: i32,
    seed: Seed,
    nodes: Vec<Diggable>,
    /// For each node and way of coming to it, the last search that went on from there.
    searched: Vec<[u32; 2]>,
    searches: u32,
    /// For each room, whether each port has a corridor.
    used: Vec<Vec<bool>>,
    /// Each corridor tile is labelled with its place in `dug`.
    pub tiles: Tiles,
    pub dug: Vec<IVec2>,
}

impl<'a> Digger<'a> {
    pub fn new(tiles: Tiles, rock: &'a Rock, rooms: &'a [Vault], hard_cost: f64, seed: Seed) -> Self {
        let mut nodes = vec![Diggable::Rock; rock.count()];
        rooms
            .iter()
            .flat_map(|room| room.plot.places())
            .for_each(|node| nodes[rock.index(node)] = Diggable::Plot);
        let widths = rooms.iter().map(|room| (room.plot.max - room.plot.min).max_element() + 1);
        Self {
            rock,
            rooms,
            hard: (SOFT as f64 * hard_cost) as u64,
            detour: widths.fold(DETOUR, i32::max),
            seed,
            nodes,
            searched: vec![[0; 2]; rock.count()],
            searches: 0,
            used: rooms.iter().map(|room| vec![false; room.ports.len()]).collect(),
            tiles,
            dug: Vec::new(),
        }
    }

    pub fn has_spare_exit(&self, room: usize) -> bool {
        self.used[room].contains(&false)
    }

    /// Whether a room has an exit that must be used, and has no corridor yet.
    pub fn owes_exit(&self, room: usize) -> bool {
        self.rooms[room]
            .ports
            .iter()
            .zip(&self.used[room])
            .any(|(port, is_used)| port.exit.is_needed && !is_used)
    }

    /// Such exits are the only ones that a room offers while it has any.
    fn offers(&self, room: usize, port: usize) -> bool {
        self.rooms[room].ports[port].exit.is_needed && !self.used[room][port] || !self.owes_exit(room)
    }

    pub fn join(&mut self, from: usize, to: usize, old: OldCorridors) {
        let mut last = None;
        for stop in self.search(from, to, old).into_iter().flatten() {
            match stop {
                Stop::Start => {}
                Stop::Leaving(port) => self.open(from, port),
                Stop::Arrived(port) => self.open(to, port),
                Stop::At(node, _) => {
                    self.nodes[self.rock.index(node)] = Diggable::Dug;
                    self.carve(tile_of(node), Cell::Floor);
                    if let Some(before) = last.replace(node) {
                        self.carve(before + node + 1, Cell::Floor);
                    }
                }
            }
        }
    }

    fn carve(&mut self, at: IVec2, cell: Cell) {
        if self.tiles.cell(at.x, at.y) == Cell::Rock {
            self.tiles.set(at.x, at.y, cell, self.dug.len());
            self.dug.push(at);
        }
    }

    /// Makes a door, and the straight way from it to the lane.
    fn open(&mut self, room: usize, port: usize) {
        self.used[room][port] = true;
        let port = &self.rooms[room].ports[port];
        let (door, outward) = (port.exit.door, port.exit.outward);
        self.carve(door, Cell::Door);
        (1..(tile_of(port.node) - door).dot(outward))
            .for_each(|step| self.carve(door + outward * step, Cell::Floor));
    }

    fn step_cost(&self, from: IVec2, to: IVec2) -> u64 {
        let between = from + to + 1;
        let grain = (self.seed.at(between.x, between.y).unit() * GRAIN) as u64;
        if self.tiles.cell(between.x, between.y) != Cell::Rock {
            return DUG + grain;
        }
        grain + if self.rock.is_hard(to) { self.hard } else { SOFT }
    }

    /// The cost of the way between a port's door and the lane.
    fn port_cost(&self, room: usize, index: usize) -> u64 {
        let port = &self.rooms[room].ports[index];
        let cost = self.step_cost(port.node - port.exit.outward, port.node);
        cost + if self.used[room][index] { SHARED_EXIT } else { 0 }
    }

    /// The lanes join all ports, so only a search that avoids corridors can fail.
    fn search(&mut self, from: usize, to: usize, old: OldCorridors) -> Option<Vec<Stop>> {
        self.searches += 1;
        let mut searched = std::mem::take(&mut self.searched);
        let (source, goal) = (&self.rooms[from], &self.rooms[to]);
        let lane = goal.plot.grown(1);
        let detour = if old == OldCorridors::Avoid { LOOP_DETOUR } else { self.detour };
        let window = Extent {
            min: (source.plot.min.min(goal.plot.min) - 1 - detour).max(IVec2::ZERO),
            max: (source.plot.max.max(goal.plot.max) + 1 + detour).min(self.rock.size - 1),
        };
        let is_open = |node: IVec2| {
            window.distance(node) == 0
                && match self.nodes[self.rock.index(node)] {
                    Diggable::Plot => false,
                    Diggable::Rock => true,
                    Diggable::Dug => old != OldCorridors::Avoid,
                }
        };
        let turn = |along_x: bool, way: IVec2| if along_x == (way.y == 0) { 0 } else { TURN };
        let onward = |&stop: &Stop| {
            let (mut steps, mut ports) = ([None; 4], Vec::new());
            match stop {
                Stop::Start => {
                    ports.extend(
                        (0..source.ports.len())
                            .filter(|&port| self.offers(from, port))
                            .map(|port| (Stop::Leaving(port), self.port_cost(from, port))),
                    );
                }
                Stop::Leaving(port) => {
                    let port = &source.ports[port];
                    steps[0] =
                        is_open(port.node).then_some((Stop::At(port.node, port.exit.outward.y == 0), 0));
                }
                Stop::At(node, along_x) => {
                    // The estimate is too high along old corridors. Going on from each stop only once
                    // keeps that from multiplying the work.
                    let last = &mut searched[self.rock.index(node)][usize::from(along_x)];
                    if std::mem::replace(last, self.searches) != self.searches {
                        steps = STEPS.map(IVec2::from).map(|way| {
                            let next = node + way;
                            is_open(next).then(|| {
                                (Stop::At(next, way.y == 0), self.step_cost(node, next) + turn(along_x, way))
                            })
                        });
                        let here = goal
                            .ports
                            .iter()
                            .enumerate()
                            .filter(|&(index, port)| port.node == node && self.offers(to, index));
                        ports.extend(here.map(|(index, port)| {
                            (
                                Stop::Arrived(index),
                                self.port_cost(to, index) + turn(along_x, port.exit.outward),
                            )
                        }));
                    }
                }
                Stop::Arrived(_) => {}
            }
            steps.into_iter().flatten().chain(ports)
        };
        let estimate = |&stop: &Stop| match stop {
            Stop::At(node, _) => lane.distance(node) as u64 * SOFT,
            _ => 0,
        };
        let is_goal = |&stop: &Stop| match stop {
            Stop::At(node, _) => {
                old == OldCorridors::StopAt && self.nodes[self.rock.index(node)] == Diggable::Dug
            }
            _ => matches!(stop, Stop::Arrived(_)),
        };
        let path = astar(&Stop::Start, onward, estimate, is_goal).map(|(path, _)| path);
        self.searched = searched;
        path
    }
}
