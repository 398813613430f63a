//! Hard and soft rock, on the lattice that corridors follow.
//!
//! The lattice has a node on every tile whose x and y are odd. So two corridors either meet or have
//! rock between them, and never run side by side.

use glam::IVec2;

use crate::base::geom::Point;
use crate::base::seed::Seed;
use crate::stages::layout::shapes::places;
use crate::stages::sketch::{Mark, MarkKind};

/// The widest circle of the overlay, in nodes.
const WIDEST_MARK: i32 = 4;

pub(super) fn tile_of(node: IVec2) -> IVec2 {
    node * 2 + 1
}

/// A box of nodes or tiles, with both ends included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Extent {
    pub min: IVec2,
    pub max: IVec2,
}

impl Extent {
    pub(super) fn grown(self, by: i32) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    /// The steps from `at` to the nearest place inside.
    pub(super) fn distance(self, at: IVec2) -> i32 {
        (at - at.clamp(self.min, self.max)).abs().element_sum()
    }

    pub(super) fn places(self) -> impl Iterator<Item = IVec2> + Clone {
        places(self.max - self.min + 1).map(move |at| self.min + at)
    }
}

pub(super) struct Rock {
    /// Nodes from west to east and from north to south.
    pub size: IVec2,
    hard: Vec<bool>,
}

impl Rock {
    /// The lattice of a map, whose border it keeps clear of.
    pub fn nodes_in(tiles: IVec2) -> IVec2 {
        (tiles - 1) / 2
    }

    /// `share` of the nodes are hard, in masses about `1 / frequency` tiles wide.
    pub fn new(tiles: IVec2, share: f64, frequency: f64, seed: Seed) -> Self {
        let size = Self::nodes_in(tiles);
        // Noise is 0 on its own grid, so that is turned away from ours.
        let turn = glam::DVec2::new(0.8, 0.6) * frequency;
        let noise = |node| seed.noise(turn.rotate(tile_of(node).as_dvec2()) + 0.37);
        let field: Vec<f64> = places(size).map(noise).collect();
        let soft = ((1.0 - share) * field.len() as f64).round() as usize;
        let threshold = if soft < field.len() {
            *field.clone().select_nth_unstable_by(soft, f64::total_cmp).1
        } else {
            f64::INFINITY
        };
        Self { size, hard: field.iter().map(|&value| value >= threshold).collect() }
    }

    pub fn count(&self) -> usize {
        self.hard.len()
    }

    /// A node's place in row order. It must be on the lattice.
    pub fn index(&self, node: IVec2) -> usize {
        (node.y * self.size.x + node.x) as usize
    }

    pub fn is_hard(&self, node: IVec2) -> bool {
        self.hard[self.index(node)]
    }

    /// A tile is like the node on it, or else the next to the east and south.
    pub fn is_hard_tile(&self, tile: IVec2) -> bool {
        self.is_hard((tile / 2).min(self.size - 1))
    }

    /// Packs the hard rock with circles. `cell` is the width of a tile in millimetres.
    pub fn marks(&self, cell: i32) -> Vec<Mark> {
        let (mut left, mut marks) = (self.hard.clone(), Vec::new());
        for side in (1..=WIDEST_MARK).rev() {
            for corner in places(self.size - side + 1) {
                let square = || places(IVec2::splat(side)).map(|at| self.index(corner + at));
                if left[self.index(corner)] && square().all(|node| left[node]) {
                    square().for_each(|node| left[node] = false);
                    let centre = (corner * 2 + side) * cell;
                    let from = Point::new(centre.x, centre.y);
                    let to = from + Point::new(side * cell * 9 / 10, 0);
                    marks.push(Mark { kind: MarkKind::HardRock, from, to });
                }
            }
        }
        marks
    }
}
