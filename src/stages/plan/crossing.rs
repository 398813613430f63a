//! The one rule for what can be stepped over.

use super::Plan;
use crate::stages::sketch::{Ground, RISE};

/// What it takes to leave a sector by one of its edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Crossing {
    /// Rock, a rail, or a floor that is more than a step higher.
    Wall,
    /// At most [`RISE`] up or down, into this sector.
    Walk(usize),
    /// A fall into this sector, with no way back up.
    Drop(usize),
}

impl Plan {
    #[inline]
    pub fn crossing(&self, edge: usize) -> Crossing {
        let Some(beyond) = self.across(edge) else { return Crossing::Wall };
        match self.sectors[beyond].floor - self.sectors[self.sector_of(edge)].floor {
            climb if climb > RISE => Crossing::Wall,
            climb if climb < -RISE && self.sectors[self.sector_of(edge)].is_railed => Crossing::Wall,
            climb if climb < -RISE => Crossing::Drop(beyond),
            _ => Crossing::Walk(beyond),
        }
    }

    /// How much higher the floor is beyond an edge, in millimetres. It is 0 at a wall.
    #[inline]
    pub fn rise(&self, edge: usize) -> i32 {
        self.across(edge)
            .map_or(0, |beyond| self.sectors[beyond].floor - self.sectors[self.sector_of(edge)].floor)
    }

    /// Whether an edge is the top of a step or of a ledge that belongs to no stair and no pit.
    pub fn is_brink(&self, edge: usize) -> bool {
        let is_floor = |sector: usize| !matches!(self.sectors[sector].ground, Ground::Tread | Ground::Pit);
        self.rise(edge) < 0 && is_floor(self.sector_of(edge)) && self.across(edge).is_some_and(is_floor)
    }

    pub fn has_rail(&self, edge: usize) -> bool {
        self.sectors[self.sector_of(edge)].is_railed && self.rise(edge) < -RISE
    }

    /// The sector that a route goes on to over an edge. A route only walks, and goes around the whole
    /// patch of a column.
    #[inline]
    pub fn way(&self, edge: usize) -> Option<usize> {
        match self.crossing(edge) {
            Crossing::Walk(beyond) if self.sectors[beyond].ground != Ground::Pillar => Some(beyond),
            _ => None,
        }
    }

    /// All that it can go on to from a sector.
    pub fn ways(&self, sector: usize) -> impl Iterator<Item = usize> {
        self.sectors[sector].edges.clone().filter_map(|edge| self.way(edge))
    }

    /// The sectors from which one falls into this one.
    pub fn ledges(&self, sector: usize) -> impl Iterator<Item = usize> {
        let twins = self.sectors[sector].edges.clone().filter_map(|edge| self.twin(edge));
        twins
            .filter(move |&twin| self.crossing(twin) == Crossing::Drop(sector))
            .map(|twin| self.sector_of(twin))
    }
}
