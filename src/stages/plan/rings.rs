//! The borders of some of a space's sectors.

use super::Plan;
use crate::base::geom;

impl Plan {
    /// The rings of edges around those sectors of a space that it `holds`: outlines first, and then holes.
    pub fn trace(&self, space: usize, holds: impl Fn(usize) -> bool) -> Vec<Vec<usize>> {
        let all = self.spaces[space].sectors.clone();
        let inner_twin = |edge| {
            self.twin(edge).filter(|&twin| all.contains(&self.sector_of(twin)) && holds(self.sector_of(twin)))
        };
        let edges = all.clone().flat_map(|sector| self.sectors[sector].edges.clone());
        // The edges of a space follow each other.
        let first = edges.clone().next().unwrap_or_default();
        let (mut rings, mut traced) = (Vec::new(), vec![false; edges.clone().count()]);
        for mut edge in edges.filter(|&edge| holds(self.sector_of(edge)) && inner_twin(edge).is_none()) {
            let mut ring = Vec::new();
            while !std::mem::replace(&mut traced[edge - first], true) {
                ring.push(edge);
                edge = self.next(edge);
                while let Some(twin) = inner_twin(edge) {
                    edge = self.next(twin);
                }
            }
            rings.extend((!ring.is_empty()).then_some(ring));
        }
        if rings.len() > 1 {
            rings.sort_by_cached_key(|ring| {
                geom::area(&Vec::from_iter(ring.iter().map(|&edge| self.points[edge]))) < 0.0
            });
        }
        rings
    }
}
