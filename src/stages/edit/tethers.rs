//! The passages by which a room hangs on its level.

use glam::DVec2;

use super::quarry::{Quarry, sides};
use crate::base::geom::Point;

/// A passage from a room up to its first fork, or to whatever it leads to.
pub(super) struct Tether {
    /// The last is what it ends at, unless it `is_blind`.
    pub patches: Vec<usize>,
    /// The edge by which one enters each.
    pub entries: Vec<[Point; 2]>,
    pub is_blind: bool,
}

impl Tether {
    /// The middle of an entry.
    pub fn at(&self, place: usize) -> DVec2 {
        self.entries[place][0].metres().midpoint(self.entries[place][1].metres())
    }

    /// The patches that may be filled.
    pub fn loose(&self) -> &[usize] {
        &self.patches[..self.patches.len() - usize::from(!self.is_blind)]
    }
}

impl Quarry {
    pub fn tethers(&self, room: usize) -> Vec<Tether> {
        let is_own = |patch: usize| self.patch(patch).space == room;
        let mut firsts = Vec::from_iter(
            self.patches_of(room)
                .into_iter()
                .flat_map(|patch| self.neighbours(patch))
                .filter(|&patch| !is_own(patch)),
        );
        firsts.sort_unstable();
        firsts.dedup();
        firsts.into_iter().map(|first| self.tether(room, first)).collect()
    }

    pub fn tether(&self, room: usize, first: usize) -> Tether {
        let is_own = |patch: usize| self.patch(patch).space == room;
        let (mut tether, mut at) =
            (Tether { patches: Vec::new(), entries: Vec::new(), is_blind: false }, first);
        loop {
            let is_before =
                |patch: usize| tether.patches.last().map_or_else(|| is_own(patch), |&last| last == patch);
            let edges = Vec::from_iter(
                sides(self.outline(at)).filter(|&edge| self.behind(edge).is_some_and(is_before)),
            );
            let end = |end: usize| {
                edges
                    .iter()
                    .map(|edge| edge[end])
                    .find(|&corner| edges.iter().all(|edge| edge[1 - end] != corner))
            };
            let mut onward = Vec::from_iter(self.neighbours(at).filter(|&patch| !is_before(patch)));
            onward.dedup();
            let doors = tether.patches.iter().filter(|&&patch| self.is_door(patch)).count();
            let is_loose = !self.is_in_room(at)
                && !self.is_fixed(at)
                && self.patch(at).space == self.patch(first).space
                && self.patch(at).ground.is_walkable()
                && doors + usize::from(self.is_door(at)) < 3;
            tether.entries.push([0, 1].map(|side| end(side).unwrap_or(edges[0][side])));
            tether.patches.push(at);
            match onward[..] {
                [next] if is_loose && !is_own(next) => at = next,
                // It may also lead back into the same room.
                [] | [_] if is_loose => return Tether { is_blind: true, ..tether },
                _ => return tether,
            }
        }
    }
}
