//! A tile map that knows what each tile is and which label it has.

/// North, east, south and west.
pub(crate) const STEPS: [(i32, i32); 4] = [(0, -1), (1, 0), (0, 1), (-1, 0)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cell {
    Rock,
    Floor,
    /// Floor on which water stands.
    Water,
    /// Has floor on two opposite sides and rock on the other two.
    Door,
    /// A column stands on the floor, so nobody walks here.
    Pillar,
}

impl Cell {
    pub fn is_floor(self) -> bool {
        matches!(self, Self::Floor | Self::Water)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Tiles {
    width: i32,
    height: i32,
    cells: Vec<Cell>,
    labels: Vec<u32>,
}

impl Tiles {
    /// All rock.
    pub fn new(width: i32, height: i32) -> Self {
        let count = width as usize * height as usize;
        Self { width, height, cells: vec![Cell::Rock; count], labels: vec![0; count] }
    }

    pub fn width(&self) -> i32 {
        self.width
    }

    pub fn height(&self) -> i32 {
        self.height
    }

    /// The tile's place in row order, if it is on the map.
    pub fn index(&self, x: i32, y: i32) -> Option<usize> {
        ((0..self.width).contains(&x) && (0..self.height).contains(&y)).then(|| (y * self.width + x) as usize)
    }

    /// Off the map is rock.
    pub fn cell(&self, x: i32, y: i32) -> Cell {
        self.index(x, y).map_or(Cell::Rock, |index| self.cells[index])
    }

    /// Rock has no label.
    pub fn label(&self, x: i32, y: i32) -> Option<usize> {
        self.index(x, y)
            .filter(|&index| self.cells[index] != Cell::Rock)
            .map(|index| self.labels[index] as usize)
    }

    /// Does nothing off the map.
    pub fn set(&mut self, x: i32, y: i32, cell: Cell, label: usize) {
        if let Some(index) = self.index(x, y) {
            (self.cells[index], self.labels[index]) = (cell, label as u32);
        }
    }

    /// Every tile's place, in row order.
    pub fn places(&self) -> impl Iterator<Item = (i32, i32)> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |y| (0..width).map(move |x| (x, y)))
    }
}
