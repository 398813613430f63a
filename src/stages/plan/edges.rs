//! Steps from edge to edge: round a sector, across to its neighbour, and along the walls.

use super::Plan;
use crate::base::geom::Point;

impl Plan {
    #[inline]
    pub fn sector_of(&self, edge: usize) -> usize {
        self.edges[edge].sector as usize
    }

    /// The same edge in the neighbouring sector. A wall has none.
    #[inline]
    pub fn twin(&self, edge: usize) -> Option<usize> {
        self.edges[edge].twin.map(|twin| twin as usize)
    }

    /// The sector that an edge opens on.
    #[inline]
    pub fn across(&self, edge: usize) -> Option<usize> {
        self.twin(edge).map(|twin| self.sector_of(twin))
    }

    pub fn neighbours(&self, sector: usize) -> impl Iterator<Item = usize> {
        self.sectors[sector].edges.clone().filter_map(|edge| self.across(edge))
    }

    #[inline]
    pub fn next(&self, edge: usize) -> usize {
        let edges = &self.sectors[self.sector_of(edge)].edges;
        if edge + 1 == edges.end { edges.start } else { edge + 1 }
    }

    #[inline]
    pub fn previous(&self, edge: usize) -> usize {
        let edges = &self.sectors[self.sector_of(edge)].edges;
        if edge == edges.start { edges.end - 1 } else { edge - 1 }
    }

    #[inline]
    pub fn ends(&self, edge: usize) -> [Point; 2] {
        [self.points[edge], self.points[self.next(edge)]]
    }

    /// The wall that starts where the wall `edge` ends.
    pub fn next_wall(&self, edge: usize) -> usize {
        let mut next = self.next(edge);
        while let Some(twin) = self.twin(next) {
            next = self.next(twin);
        }
        next
    }

    /// The wall that ends where the wall `edge` starts.
    pub fn previous_wall(&self, edge: usize) -> usize {
        let mut previous = self.previous(edge);
        while let Some(twin) = self.twin(previous) {
            previous = self.previous(twin);
        }
        previous
    }

    /// Calls `visit` with each sector that has a corner where `edge` starts.
    #[inline]
    pub fn around_start(&self, edge: usize, mut visit: impl FnMut(usize)) {
        visit(self.sector_of(edge));
        let mut at = edge;
        while let Some(twin) = self.twin(self.previous(at)) {
            if twin == edge {
                return;
            }
            visit(self.sector_of(twin));
            at = twin;
        }
        at = edge;
        while let Some(twin) = self.twin(at) {
            visit(self.sector_of(twin));
            at = self.next(twin);
        }
    }
}
