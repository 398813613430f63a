//! The floor of one room, and the places where a door could be.

use glam::IVec2;
use pathfinding::prelude::bfs_reach;

use crate::base::geom::Point;
use crate::base::tiles::{Cell, STEPS};
use crate::stages::sketch::{Remark, Topic};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Exit {
    /// The tile of rock that the door would take.
    pub door: IVec2,
    pub outward: IVec2,
    /// Whether it must become a door.
    pub is_needed: bool,
}

/// Tiles counted from the north-west corner of the smallest box around the floor.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Shape {
    pub size: IVec2,
    cells: Vec<Cell>,
    pub exits: Vec<Exit>,
    /// Its monsters, treasure, traps and pits.
    pub marks: Vec<(IVec2, Topic)>,
}

/// The places of a box, in row order.
pub(crate) fn places(size: IVec2) -> impl Iterator<Item = IVec2> + Clone {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| IVec2::new(x, y)))
}

impl Shape {
    /// Also tells where its corner is. Where two tiles have one place, floor wins. Doors that
    /// cannot be exits are left out.
    pub fn new(tiles: &[(IVec2, Cell)], doors: impl IntoIterator<Item = IVec2>) -> (Self, IVec2) {
        let extreme = |pick| tiles.iter().map(|&(at, _)| at).reduce(pick).unwrap_or_default();
        let corner = extreme(IVec2::min as fn(_, _) -> _);
        let size = extreme(IVec2::max) - corner + 1;
        let mut cells = vec![Cell::Rock; size.element_product() as usize];
        for &(at, cell) in tiles {
            let old = &mut cells[((at.y - corner.y) * size.x + at.x - corner.x) as usize];
            *old = if old.is_floor() { *old } else { cell };
        }
        let mut shape = Self { size, cells, exits: Vec::new(), marks: Vec::new() };
        for door in doors {
            let exit = shape.exit_at(door - corner).filter(|exit| !shape.exits.contains(exit));
            shape.exits.extend(exit);
        }
        (shape, corner)
    }

    pub fn cell(&self, at: IVec2) -> Cell {
        let inside = at.min_element() >= 0 && at.cmplt(self.size).all();
        if inside { self.cells[(at.y * self.size.x + at.x) as usize] } else { Cell::Rock }
    }

    /// All that is not rock.
    pub fn tiles(&self) -> impl Iterator<Item = (IVec2, Cell)> {
        places(self.size).zip(self.cells.iter().copied()).filter(|&(_, cell)| cell != Cell::Rock)
    }

    /// An exit has floor behind it, and a corridor can run straight out of it without scraping.
    pub fn exit_at(&self, door: IVec2) -> Option<Exit> {
        let is_clear = |outward: IVec2| {
            let ahead = (0..self.size.max_element()).map(|step| door + outward * step);
            let mut swept = ahead.flat_map(|at| [at - outward.perp(), at, at + outward.perp()]);
            self.cell(door - outward).is_floor() && swept.all(|at| self.cell(at) == Cell::Rock)
        };
        STEPS.into_iter().map(IVec2::from).find(|&way| is_clear(way)).map(|outward| Exit {
            door,
            outward,
            is_needed: false,
        })
    }

    /// A tile of floor that cannot be walked to from the first, or a pillar that stands apart.
    pub fn stray_tile(&self) -> Option<IVec2> {
        let (start, _) = self.tiles().find(|&(_, cell)| cell.is_floor())?;
        let mut reached = vec![false; self.cells.len()];
        let onward = |&from: &IVec2| {
            let allowed = move |&to: &IVec2| match self.cell(to) {
                Cell::Floor | Cell::Water => self.cell(from).is_floor(),
                cell => cell == Cell::Pillar,
            };
            STEPS.into_iter().map(move |step| from + IVec2::from(step)).filter(allowed)
        };
        bfs_reach(start, onward).for_each(|at| reached[(at.y * self.size.x + at.x) as usize] = true);
        self.tiles().map(|(at, _)| at).find(|at| !reached[(at.y * self.size.x + at.x) as usize])
    }

    /// Symmetries 0 to 3 are quarter turns, and 4 to 7 their reflections.
    pub fn turned(&self, symmetry: usize) -> Self {
        let moved = |at: IVec2| {
            let mirrored = if symmetry < 4 { at } else { IVec2::new(-at.x, at.y) };
            (0..symmetry % 4).fold(mirrored, |at, _| at.perp())
        };
        let tiles: Vec<_> = self.tiles().map(|(at, cell)| (moved(at), cell)).collect();
        let (shape, corner) = Self::new(&tiles, []);
        let exit =
            |exit: &Exit| Exit { door: moved(exit.door) - corner, outward: moved(exit.outward), ..*exit };
        let marks = self.marks.iter().map(|&(at, topic)| (moved(at) - corner, topic)).collect();
        Self { exits: self.exits.iter().map(exit).collect(), marks, ..shape }
    }

    /// Its marks, if `place` gives the tile of each of its own and tiles are `cell` millimetres wide.
    pub fn remarks(&self, place: impl Fn(IVec2) -> IVec2, cell: i32) -> impl Iterator<Item = Remark> {
        self.marks.iter().map(move |&(at, topic)| {
            let middle = place(at) * cell + cell / 2;
            Remark { at: Point::new(middle.x, middle.y), topic, text: String::new() }
        })
    }

    /// Slides `other` in from the side `way`, along their common middle line, until the two share a
    /// fair patch of floor. Gives nothing if they never do, if that leaves no exit, or if either has
    /// something that has to stay as it is drawn.
    pub fn merged(&self, other: &Self, way: IVec2) -> Option<Self> {
        const SHARED_FLOOR: usize = 8;
        if [self, other]
            .iter()
            .any(|shape| !shape.marks.is_empty() || shape.exits.iter().any(|exit| exit.is_needed))
        {
            return None;
        }
        let centred = self.size / 2 - other.size / 2;
        let apart = (self.size + other.size).dot(way.abs()) / 2;
        // An even shift keeps the exits of both in step with the corridors.
        let mut shifts = (1..=apart / 2).rev().map(|half| centred + way * 2 * half);
        let shift = shifts.find(|&shift| {
            let shared = |&(at, cell): &(IVec2, Cell)| cell.is_floor() && self.cell(at + shift).is_floor();
            other.tiles().filter(shared).count() >= SHARED_FLOOR
        })?;
        let parts = [(self, IVec2::ZERO), (other, shift)];
        let tiles = parts.iter().flat_map(|&(part, by)| part.tiles().map(move |(at, cell)| (at + by, cell)));
        let doors = parts.iter().flat_map(|&(part, by)| part.exits.iter().map(move |exit| exit.door + by));
        let (merged, _) = Self::new(&tiles.collect::<Vec<_>>(), doors);
        (!merged.exits.is_empty()).then_some(merged)
    }
}
