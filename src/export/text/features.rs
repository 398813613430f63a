//! Marks what stands on the floor: water, the start and columns.

use super::grid::TextGrid;
use super::{COLUMN, FLOOR, ROCK, START, WATER};
use crate::base::geom::{self, Point};
use crate::dungeon::Dungeon;
use crate::stages::sketch::Ground;

impl TextGrid {
    pub(super) fn mark_features(&mut self, dungeon: &Dungeon, index: usize) {
        let (plan, level) = (&*dungeon.plan, &dungeon.plan.levels[index]);
        for sector in plan.sectors_on(level).filter(|&sector| plan.sectors[sector].is_wet) {
            self.fill(plan.outline(sector), |old| if old == FLOOR { WATER } else { old });
        }
        let start = dungeon.contents.start;
        if plan.level_of(start.sector) == index {
            let own = self.square(Point::near(start.at));
            let near = [own].into_iter().chain(self.around(own));
            near.into_iter()
                .find(|&square| self.is_bare(square))
                .into_iter()
                .for_each(|square| self.cells[square] = START);
        }
        for sector in plan.sectors_on(level).filter(|&sector| plan.sectors[sector].ground == Ground::Pillar) {
            let middle = Point::near(geom::centroid(plan.outline(sector)));
            self.column_at(middle).into_iter().for_each(|square| self.cells[square] = COLUMN);
        }
    }

    /// The square for a column, if one can walk round that. Otherwise it would read back as rock.
    fn column_at(&self, middle: Point) -> Option<usize> {
        let is_floor = |square: &usize| self.is_bare(*square) || self.cells.get(*square) == Some(&START);
        let own = self.square(middle);
        if self.cells[own] == ROCK {
            return self.around(own)[..4].iter().all(is_floor).then_some(own);
        }
        // It stands between squares, and takes one of them.
        let reach = self.step / 4;
        let corners = [(1, 1), (-1, 1), (1, -1), (-1, -1)].map(|(x, z)| Point::new(x * reach, z * reach));
        let mut squares = corners.into_iter().map(|corner| self.square(middle + corner));
        squares.find(|&square| self.is_bare(square) && self.around(square).iter().all(is_floor))
    }

    fn is_bare(&self, square: usize) -> bool {
        matches!(self.cells.get(square), Some(&(FLOOR | WATER)))
    }

    /// The four squares beside one, and then the four at its corners.
    fn around(&self, square: usize) -> [usize; 8] {
        let row = self.width as isize;
        [1, -1, row, -row, row + 1, row - 1, 1 - row, -1 - row].map(|step| square.wrapping_add_signed(step))
    }
}
