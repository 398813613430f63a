//! Finds the separate areas of a cave, a run of tiles at a time.

use crate::base::tiles::{Bits, Run, Sets, TileArea};

pub(super) struct Areas {
    /// In the row order of their first tiles.
    pub list: Vec<TileArea>,
    /// All floor, in row order.
    runs: Vec<Run>,
    /// The area of each run.
    owners: Vec<u32>,
}

impl Areas {
    pub fn of(floor: &Bits) -> Self {
        let (mut runs, mut starts) = (Vec::new(), vec![0]);
        for y in 0..floor.height() {
            floor.push_runs(y, &mut runs);
            starts.push(runs.len());
        }
        let mut sets = Sets::new(runs.len());
        for rows in starts.windows(3) {
            let (mut upper, mut lower) = (rows[0], rows[1]);
            while upper < rows[1] && lower < rows[2] {
                let (one, other) = (runs[upper], runs[lower]);
                if one.from.max(other.from) < one.to.min(other.to) {
                    sets.join(upper, lower);
                }
                upper += usize::from(one.to <= other.to);
                lower += usize::from(one.to >= other.to);
            }
        }
        let (mut list, mut owners) = (Vec::new(), Vec::with_capacity(runs.len()));
        for (index, &run) in runs.iter().enumerate() {
            let owner = owners.get(sets.find(index)).copied().unwrap_or_else(|| {
                list.push(TileArea::default());
                list.len() as u32 - 1
            });
            list[owner as usize].runs.push(run);
            owners.push(owner);
        }
        Self { list, runs, owners }
    }

    /// The area of a floor tile.
    pub fn at(&self, x: i32, y: i32) -> usize {
        self.owners[self.runs.partition_point(|run| (run.y, run.to) <= (y, x))] as usize
    }
}
