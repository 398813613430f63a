//! Finds which rooms are near each other, in two sweeps over the lattice.

use crate::base::tiles::Rect;
use crate::stages::layout::lots::lot;

/// One step of distance. The bits below it hold a room's index.
const STEP: u32 = 1 << 20;

/// For each point of the lattice, the nearest lot and how far it is.
pub(super) struct Nearest {
    columns: usize,
    points: Vec<u32>,
}

impl Nearest {
    pub fn new(map: Rect, rooms: &[Rect]) -> Self {
        let columns = map.width as usize / 2;
        let mut points = vec![u32::MAX / 2; columns * (map.height as usize / 2)];
        for (index, &room) in rooms.iter().enumerate() {
            let lot = lot(room);
            for row in lot.y as usize..lot.bottom() as usize {
                points[row * columns..][lot.x as usize..lot.right() as usize].fill(index as u32);
            }
        }
        let mut before = vec![u32::MAX / 2; columns];
        for row in points.chunks_exact_mut(columns) {
            spread(row.iter_mut().zip(&mut before));
        }
        for row in points.chunks_exact_mut(columns).rev() {
            spread(row.iter_mut().zip(&mut before).rev());
        }
        Self { columns, points }
    }

    /// The room whose lot holds a point.
    pub fn owner(&self, (column, row): (i32, i32)) -> Option<usize> {
        let point = self.points[row as usize * self.columns + column as usize];
        (point < STEP).then_some(point as usize)
    }

    /// The pairs of rooms whose surroundings meet, each once. They connect all rooms.
    pub fn pairs(&self, rooms: usize) -> Vec<[usize; 2]> {
        // A border is met over and over, so the last few partners of each room are remembered.
        let mut recent = vec![[u32::MAX; 4]; rooms];
        let mut pairs = Vec::new();
        let mut meet = |(&one, &other): (&u32, &u32)| {
            let (one, other) = (one % STEP, other % STEP);
            let (low, high) = (one.min(other), one.max(other));
            if low != high && std::mem::replace(&mut recent[low as usize][high as usize % 4], high) != high {
                pairs.push([low as usize, high as usize]);
            }
        };
        self.points.chunks_exact(self.columns).for_each(|row| row.iter().zip(&row[1..]).for_each(&mut meet));
        self.points.iter().zip(&self.points[self.columns..]).for_each(meet);
        pairs.sort_unstable();
        pairs.dedup();
        pairs
    }
}

/// Carries the nearest lot along a row, and over from the row before, which it then replaces.
fn spread<'a>(row: impl Iterator<Item = (&'a mut u32, &'a mut u32)>) {
    let mut last = u32::MAX / 2;
    for (point, before) in row {
        last = (*point).min(*before + STEP).min(last + STEP);
        (*point, *before) = (last, last);
    }
}
