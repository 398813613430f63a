//! Which outline each edge belongs to.

use std::hash::BuildHasher;

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Point, edges};

/// About this many edges share a table, which then fits a processor's cache.
const TO_A_TABLE: usize = 4096;
/// Edges that lie in one square of this width share a table, in millimetres.
const SQUARE: i32 = 1 << 15;

type EdgeTable = FxHashMap<[Point; 2], usize>;

/// The number of an outline for each directed edge. It is kept in small tables by place, since a single one for a huge
/// level would be filled by one thread, and miss the cache at every edge.
pub(crate) struct Owners(Vec<EdgeTable>);

/// Which of `count` tables has an edge. That is a power of two.
#[inline]
fn table_of([from, _]: [Point; 2], count: usize) -> usize {
    FxBuildHasher.hash_one([from.x / SQUARE, from.z / SQUARE]) as usize & (count - 1)
}

impl Default for Owners {
    fn default() -> Self {
        Self(vec![EdgeTable::default()])
    }
}

impl Owners {
    /// Of two outlines with the same edge, the later has it.
    pub fn of<'a>(outlines: impl Iterator<Item = (usize, &'a [Point])> + Clone) -> Self {
        let total: usize = outlines.clone().map(|(_, outline)| outline.len()).sum();
        let count = (total / TO_A_TABLE).next_power_of_two();
        let mut lists = Vec::from_iter((0..count).map(|_| Vec::with_capacity(total / count)));
        for (owner, outline) in outlines {
            for edge in edges(outline).map(<[Point; 2]>::from) {
                lists[table_of(edge, count)].push((edge, owner));
            }
        }
        Self(lists.into_par_iter().map(EdgeTable::from_iter).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(EdgeTable::is_empty)
    }

    #[inline]
    pub fn get(&self, edge: [Point; 2]) -> Option<usize> {
        self.0[table_of(edge, self.0.len())].get(&edge).copied()
    }

    /// Gives each edge of an outline to an owner, or to none.
    pub fn set(&mut self, outline: &[Point], owner: Option<usize>) {
        let count = self.0.len();
        for edge in edges(outline).map(<[Point; 2]>::from) {
            let table = &mut self.0[table_of(edge, count)];
            match owner {
                Some(owner) => table.insert(edge, owner),
                None => table.remove(&edge),
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_edge_of_a_huge_level_finds_its_outline_and_the_one_behind_it() {
        let square = |index: i32| {
            let (x, z) = ((index % 100 - 50) * 3000, (index / 100 - 50) * 3000);
            [[0, 0], [3000, 0], [3000, 3000], [0, 3000]].map(|[east, south]| Point::new(x + east, z + south))
        };
        let squares = Vec::from_iter((0..10_000).map(square));
        let mut owners = Owners::of(squares.iter().map(|square| &square[..]).enumerate());
        assert!(owners.0.len() > 1);
        for (index, &[a, b, c, _]) in squares.iter().enumerate() {
            assert_eq!(owners.get([a, b]), Some(index));
            assert_eq!(owners.get([c, b]), (index % 100 < 99).then_some(index + 1));
        }
        owners.set(&squares[7], None);
        owners.set(&squares[8], Some(7));
        assert_eq!([7, 8].map(|index| owners.get([squares[index][0], squares[index][1]])), [None, Some(7)]);
    }
}
