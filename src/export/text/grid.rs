//! A grid of characters that lies over the world.

use super::{DOWN, FLOOR, PIT, UP};
use crate::base::geom::{self, Bounds, Point};
use crate::export::flights::flights;
use crate::stages::plan::Plan;

pub(super) struct TextGrid {
    pub width: usize,
    /// Row by row.
    pub cells: Vec<u8>,
    corner: Point,
    /// The width of a square, in millimetres.
    pub step: i32,
}

impl TextGrid {
    pub fn new(corner: Point, step: i32, [width, height]: [usize; 2], letter: u8) -> Self {
        Self { width, cells: vec![letter; width * height], corner, step }
    }

    /// The column and row of a point. One off the grid counts as on its border.
    fn place(&self, point: Point) -> [usize; 2] {
        let (width, height) = (self.width, self.cells.len() / self.width);
        [(point.x - self.corner.x, width), (point.z - self.corner.z, height)]
            .map(|(offset, count)| ((offset.max(0) / self.step) as usize).min(count - 1))
    }

    pub fn square(&self, point: Point) -> usize {
        let [x, y] = self.place(point);
        y * self.width + x
    }

    /// The squares that a line passes through, each beside the last.
    pub fn crossed(&self, from: Point, to: Point) -> Vec<usize> {
        let ([mut x, mut y], [last_x, last_y]) = (self.place(from), self.place(to));
        let (east, south) = (last_x > x, last_y > y);
        let mut squares = vec![self.square(from)];
        while (x, y) != (last_x, last_y) {
            let [column, row] = [x + usize::from(east), y + usize::from(south)].map(|line| line as i32);
            let ahead = self.corner + Point::new(column * self.step, row * self.step);
            if y == last_y || (x != last_x && (geom::turn(from, to, ahead) > 0) == (east == south)) {
                x = if east { x + 1 } else { x - 1 };
            } else {
                y = if south { y + 1 } else { y - 1 };
            }
            squares.push(y * self.width + x);
        }
        squares
    }

    /// Changes each square whose middle is in a convex outline, or on it.
    pub fn fill(&mut self, outline: &[Point], change: impl Fn(u8) -> u8) {
        let Bounds { min, max } = Bounds::of(outline.iter().copied());
        let ([left, top], [right, bottom]) = (self.place(min), self.place(max));
        for (x, y) in (top..=bottom).flat_map(|y| (left..=right).map(move |x| (x, y))) {
            let [east, south] = [x, y].map(|count| count as i32 * self.step + self.step / 2);
            let middle = self.corner + Point::new(east, south);
            if geom::encloses(outline, middle) {
                self.cells[y * self.width + x] = change(self.cells[y * self.width + x]);
            }
        }
    }

    /// Marks a level's flights and pits. Squares that `is_open` refuses stay as they are.
    pub fn mark_drops(&mut self, plan: &Plan, level: usize, is_open: impl Fn(u8) -> bool) {
        let flights = flights(plan, level);
        let stairs =
            flights.iter().map(|flight| (&flight.outline[..], if flight.is_down { DOWN } else { UP }));
        let pits = plan.pits.iter().filter(|pit| plan.level_of(pit.top) == level);
        for (outline, letter) in stairs.chain(pits.map(|pit| (plan.outline(pit.top), PIT))) {
            self.fill(outline, |old| if is_open(old) { letter } else { old });
            // A pit may be smaller than a square.
            let middle = self.square(Point::near(geom::centroid(outline)));
            if self.cells[middle] == FLOOR {
                self.cells[middle] = letter;
            }
        }
    }
}
