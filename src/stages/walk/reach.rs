//! How far every sector is from some others, on foot.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::footways::Footways;

/// Shortest ways between the middles of sectors, with every door open.
pub(crate) struct Reach {
    /// In millimetres, and `u64::MAX` where one cannot get to.
    distances: Vec<u64>,
    /// The sector that each is reached from.
    pub parents: Vec<Option<u32>>,
    /// The sectors that are reached, the nearest first.
    pub order: Vec<u32>,
}

impl Reach {
    pub fn new(ways: &Footways, sources: impl IntoIterator<Item = usize>) -> Self {
        let count = ways.sectors();
        let mut reach = Self {
            distances: vec![u64::MAX; count],
            parents: vec![None; count],
            order: Vec::with_capacity(count),
        };
        let mut waiting: BinaryHeap<_> = sources.into_iter().map(|sector| Reverse((0, sector))).collect();
        waiting.iter().for_each(|&Reverse((_, sector))| reach.distances[sector] = 0);
        while let Some(Reverse((distance, sector))) = waiting.pop() {
            if distance > reach.distances[sector] {
                continue;
            }
            reach.order.push(sector as u32);
            for (next, length) in ways.measured(sector) {
                let further = distance + length;
                if further < reach.distances[next] {
                    (reach.distances[next], reach.parents[next]) = (further, Some(sector as u32));
                    waiting.push(Reverse((further, next)));
                }
            }
        }
        reach
    }

    /// In metres, if it can be reached.
    pub fn distance(&self, sector: usize) -> Option<f64> {
        (self.distances[sector] != u64::MAX).then(|| self.distances[sector] as f64 / 1000.0)
    }

    /// From `sector` back to the nearest source.
    pub fn way_back(&self, sector: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(sector), |&sector| self.parents[sector].map(|parent| parent as usize))
    }
}
