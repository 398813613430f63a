//! An endless grid that knows who has each tile, and which rock is too near to floor to be dug.

use glam::IVec2;

/// The corners of a box of tiles, with both included.
pub(super) type TileBox = [IVec2; 2];

/// What a tile holds, unless it is the index of a space.
const FREE: u32 = u32::MAX;
const NEAR: u32 = u32::MAX - 1;
pub(super) const DOORWAY: usize = (u32::MAX - 2) as usize;

pub(super) fn spanning(one: IVec2, other: IVec2) -> TileBox {
    [one.min(other), one.max(other)]
}

pub(super) fn tiles_of([min, max]: TileBox) -> impl Iterator<Item = IVec2> {
    (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| IVec2::new(x, y)))
}

pub(super) struct Claims {
    corner: IVec2,
    size: IVec2,
    cells: Vec<u32>,
    /// The box around all that has been taken.
    pub taken: TileBox,
}

impl Claims {
    /// It has room at first for what lies within `reach` of the origin.
    pub fn new(reach: i32) -> Self {
        let size = IVec2::splat(2 * reach);
        Self {
            corner: IVec2::splat(-reach),
            size,
            cells: vec![FREE; size.element_product() as usize],
            taken: [IVec2::MAX, IVec2::MIN],
        }
    }

    fn cell(&self, at: IVec2) -> u32 {
        let own = at - self.corner;
        if own.min_element() >= 0 && own.cmplt(self.size).all() {
            self.cells[(own.y * self.size.x + own.x) as usize]
        } else {
            FREE
        }
    }

    /// A space, or [`DOORWAY`].
    pub fn owner(&self, at: IVec2) -> Option<usize> {
        Some(self.cell(at)).filter(|&cell| cell < NEAR).map(|cell| cell as usize)
    }

    /// Whether there is no floor on a tile, nor on the eight around it.
    pub fn is_free(&self, at: IVec2) -> bool {
        self.cell(at) == FREE
    }

    /// Where in `cells` each row of a box is, as far as the grid has it.
    fn rows(&self, [min, max]: TileBox) -> impl Iterator<Item = std::ops::Range<usize>> + use<> {
        let ([min, end], width) =
            ([min, max + 1].map(|at| (at - self.corner).clamp(IVec2::ZERO, self.size)), self.size.x);
        (min.y..end.y).map(move |y| (y * width + min.x) as usize..(y * width + end.x) as usize)
    }

    pub fn is_all_free(&self, tiles: TileBox) -> bool {
        self.rows(tiles).all(|row| self.cells[row].iter().all(|&cell| cell == FREE))
    }

    pub fn count_floor(&self, tiles: TileBox) -> usize {
        self.rows(tiles).map(|row| self.cells[row].iter().filter(|&&cell| cell < NEAR).count()).sum()
    }

    pub fn take(&mut self, [min, max]: TileBox, owner: usize) {
        self.taken = [self.taken[0].min(min), self.taken[1].max(max)];
        if (min - 1).cmplt(self.corner).any() || (max + 1).cmpge(self.corner + self.size).any() {
            self.widen();
        }
        for row in self.rows([min - 1, max + 1]) {
            self.cells[row].iter_mut().for_each(|cell| *cell = NEAR.min(*cell));
        }
        self.rows([min, max]).for_each(|row| self.cells[row].fill(owner as u32));
    }

    /// By a share of its size, so that all widenings together cost as much as the last few.
    fn widen(&mut self) {
        let margin = 2 + self.size.max_element() / 4;
        let (corner, end) =
            (self.corner.min(self.taken[0] - margin), (self.corner + self.size).max(self.taken[1] + margin));
        let mut wider = Self {
            corner,
            size: end - corner,
            cells: vec![FREE; (end - corner).element_product() as usize],
            taken: self.taken,
        };
        for (row, old) in wider
            .rows([self.corner, self.corner + self.size - 1])
            .zip(self.cells.chunks(self.size.x as usize))
        {
            wider.cells[row].copy_from_slice(old);
        }
        *self = wider;
    }
}
