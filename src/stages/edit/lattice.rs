//! The cheapest way through the tiles of rock from any of some gates to any of some others.

use std::cell::RefCell;

use glam::IVec2;
use pathfinding::prelude::astar;
use rustc_hash::FxHashMap;

use super::bends::PassagePiece;
use super::gates::Gate;
use super::quarry::Quarry;
use crate::base::geom::{Bounds, metres};
use crate::stages::sketch::{DOORWAY_DEPTH, ROCK};
use crate::stages::stack::quad;

/// What a tile costs, and a turn.
const TILE: i32 = 10;
const TURN: i32 = 13;
/// How many tiles of rock a search looks at.
const MOST_TILES: usize = 5000;
/// How many tiles it strays from the box around its gates.
const DETOUR: i32 = 8;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Stride {
    Start,
    From(usize),
    /// A tile, and the way into it.
    Through(IVec2, IVec2),
    To(usize),
}

/// It runs straight through the tile behind each gate.
pub(super) struct TileRoute {
    pub gates: [Gate; 2],
    /// With those two, which may be the same.
    pub tiles: Vec<IVec2>,
}

impl Quarry {
    pub fn tile_route(&self, from: &[Gate], to: &[Gate]) -> Option<TileRoute> {
        let placed = |gates: &[Gate]| {
            Vec::from_iter(gates.iter().filter_map(|gate| Some((*gate, self.tile_behind(gate)?))))
        };
        let (from, to, cell) = (placed(from), placed(to), metres(self.cell));
        let hull = |gates: &[(Gate, (IVec2, IVec2))]| {
            gates.iter().map(|gate| [gate.1.0; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
        };
        let ([near, far], [low, high]) = (hull(&from)?, hull(&to)?);
        let goals = FxHashMap::from_iter(to.iter().enumerate().map(|(index, gate)| (gate.1, index)));
        let toll = |gate: &Gate| (gate.toll / cell * f64::from(TILE)) as i32;
        let is_clear =
            |gate: &Gate, depth: f64| self.is_solid(&quad(gate.section(ROCK + 0.01), gate.section(depth)));
        let known = RefCell::new(FxHashMap::default());
        let is_rock = |tile: IVec2| {
            let mut known = known.borrow_mut();
            let is_near = tile == tile.clamp(near.min(low) - DETOUR, far.max(high) + DETOUR)
                && known.len() < MOST_TILES;
            is_near && *known.entry(tile).or_insert_with(|| self.is_solid(&self.square(tile).outline()))
        };
        let step = |tile: IVec2, way: IVec2, cost: i32| {
            let goal = goals.get(&(tile, -way)).filter(|&&goal| is_clear(&to[goal].0, cell));
            let goal = goal.map(|&goal| (Stride::To(goal), cost + toll(&to[goal].0)));
            goal.into_iter().chain(is_rock(tile).then_some((Stride::Through(tile, way), cost)))
        };
        let onward = |&stride: &Stride| match stride {
            Stride::Start => Vec::from_iter(
                from.iter().enumerate().map(|(index, gate)| (Stride::From(index), TILE + toll(&gate.0))),
            ),
            Stride::From(index) => {
                let (gate, (tile, way)) = &from[index];
                let across = goals.get(&(*tile, -way)).filter(|_| is_clear(gate, cell - ROCK - 0.01));
                let across = across.map(|&goal| (Stride::To(goal), toll(&to[goal].0)));
                across
                    .into_iter()
                    .chain(is_clear(gate, cell).then(|| step(tile + way, *way, TILE)).into_iter().flatten())
                    .collect()
            }
            Stride::Through(tile, way) => {
                [(way, TILE), (way.perp(), TILE + TURN), (-way.perp(), TILE + TURN)]
                    .into_iter()
                    .flat_map(|(way, cost)| step(tile + way, way, cost))
                    .collect()
            }
            Stride::To(_) => Vec::new(),
        };
        let tile_of = |stride: &Stride| match *stride {
            Stride::Start => None,
            Stride::From(index) => Some(from[index].1.0),
            Stride::Through(tile, _) => Some(tile),
            Stride::To(index) => Some(to[index].1.0),
        };
        let rest = |stride: &Stride| {
            tile_of(stride).map_or(0, |tile| (tile - tile.clamp(low, high)).abs().element_sum() * TILE)
        };
        let (strides, _) = astar(&Stride::Start, onward, rest, |stride| matches!(stride, Stride::To(_)))?;
        let [_, Stride::From(first), .., Stride::To(last)] = strides[..] else { return None };
        let mut tiles = Vec::from_iter(strides.iter().filter_map(tile_of));
        tiles.dedup();
        Some(TileRoute { gates: [from[first].0, to[last].0], tiles })
    }

    pub fn tile_outlines(&self, route: &TileRoute, has_door: [bool; 2]) -> Vec<PassagePiece> {
        let (mut outlines, stub, cell) =
            (Vec::new(), metres((self.cell - DOORWAY_DEPTH) / 2), metres(self.cell));
        for end in (0..2).filter(|&end| has_door[end]) {
            let sections =
                [0.0, stub, stub + metres(DOORWAY_DEPTH), cell].map(|depth| route.gates[end].section(depth));
            outlines.extend(
                (0..3).map(|piece| (quad(sections[piece], sections[piece + 1]), (piece == 1).then_some(end))),
            );
        }
        let tiles = &route.tiles;
        let turns = |at: usize| {
            at > 0 && at + 1 < tiles.len() && tiles[at] - tiles[at - 1] != tiles[at + 1] - tiles[at]
        };
        let plain = Vec::from_iter(usize::from(has_door[0])..tiles.len() - usize::from(has_door[1]));
        for run in plain.chunk_by(|&one, &other| !turns(one) && !turns(other)) {
            let corners = run.iter().flat_map(|&at| self.square(tiles[at]).outline());
            outlines.push((Bounds::of(corners).outline(), None));
        }
        outlines
    }
}
