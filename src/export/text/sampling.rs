//! Lays a grid of characters over a level that has no tiles.
//!
//! A square is floor only if no wall passes through it, so passages never merge, however thin the
//! rock between them. A passage that is 2√2 squares wide still has a path of whole squares at any
//! angle, so with three squares to the narrowest passage every link stays open.

use std::collections::VecDeque;
use std::io;

use glam::DVec2;

use super::grid::TextGrid;
use super::{DOOR, FLOOR, ROCK, door_spans, tunnels};
use crate::base::geom::{self, Bounds, Point, mm};
use crate::export::flights::{PaperFlight, bounds_with, flights};
use crate::stages::plan::{Plan, Storey};
use crate::stages::sketch::Ground;

/// Squares across the narrowest passage. The first with which no two doors touch is used.
const FINENESS: [f64; 4] = [3.0, 4.0, 6.0, 9.0];
/// How far a door may be moved along its passage to keep clear of another, in squares.
const SLIDES: [f64; 11] = [0.0, 0.5, -0.5, 1.0, -1.0, 1.5, -1.5, 2.0, -2.0, 2.5, -2.5];
const MOST_CHARACTERS: u64 = 250_000_000;
/// A square that no wall passes through, and that is not yet known to be floor.
const UNKNOWN: u8 = b' ';

pub(super) fn sample(plan: &Plan, index: usize) -> io::Result<TextGrid> {
    let (level, flights) = (&plan.levels[index], flights(plan, index));
    let (passage, mut finest) = (narrowest(plan, level), None);
    for fineness in FINENESS {
        let Some(mut grid) = TextGrid::over(bounds_with(plan, index, &flights), mm(passage / fineness))
        else {
            break;
        };
        grid.draw_floor(plan, level, &flights);
        let crowded = door_spans(plan, level).filter(|&span| !grid.draw_door(span)).count();
        grid.mark_drops(plan, index, |letter| letter == FLOOR);
        finest = Some(grid);
        if crowded == 0 {
            break;
        }
    }
    finest.ok_or_else(|| {
        io::Error::other(format!(
            "level {} would take more than {} million characters; make it smaller or its corridors wider, \
             or export it as .svg or .json",
            index + 1,
            MOST_CHARACTERS / 1_000_000
        ))
    })
}

/// The width of the narrowest doorway, tunnel or opening between two spaces, in metres.
fn narrowest(plan: &Plan, level: &Storey) -> f64 {
    let behind = |edge: usize| plan.across(edge).map(|sector| plan.sectors[sector].space);
    let spaces = &plan.spaces[level.spaces.clone()];
    let runs = spaces.iter().flat_map(|space| &space.rings).flat_map(|ring| {
        ring.chunk_by(|&a, &b| behind(a) == behind(b)).filter(|run| behind(run[0]).is_some())
    });
    let openings = runs.map(|run| [plan.points[run[0]], plan.ends(run[run.len() - 1])[1]].map(Point::metres));
    // A stair's tunnel narrows where it turns to meet a slanting wall.
    let necks = tunnels(plan, level).filter_map(|sector| match *plan.outline(sector) {
        [a, b, c, d] => Some(geom::gap(&[b, c], &[d, a])),
        _ => None,
    });
    // No route is narrower than a metre, and a lone room gets a character to the metre.
    openings
        .chain(door_spans(plan, level))
        .map(|[from, to]| from.distance(to))
        .chain(necks)
        .reduce(f64::min)
        .unwrap_or(3.0)
        .max(1.0)
}

impl TextGrid {
    /// The outermost squares hold the outermost walls, and so are rock.
    fn over(Bounds { min, max }: Bounds, step: i32) -> Option<Self> {
        let size = [max.x - min.x, max.z - min.z].map(|length| (length / step + 1) as usize);
        (size[0] as u64 * size[1] as u64 <= MOST_CHARACTERS).then(|| Self::new(min, step, size, UNKNOWN))
    }

    /// Draws the walls and columns, and floods the floor between them.
    fn draw_floor(&mut self, plan: &Plan, level: &Storey, flights: &[PaperFlight]) {
        let mut waiting = VecDeque::new();
        for flight in flights {
            for (from, to) in geom::edges(&flight.outline).skip(1) {
                self.crossed(from, to).into_iter().for_each(|square| self.cells[square] = ROCK);
            }
        }
        for sector in plan.sectors_on(level) {
            let walls = plan.sectors[sector].edges.clone().filter(|&edge| plan.twin(edge).is_none());
            let mut solid: Vec<usize> =
                walls.map(|wall| plan.ends(wall)).flat_map(|[from, to]| self.crossed(from, to)).collect();
            let middle = geom::centroid(plan.outline(sector));
            if plan.sectors[sector].ground == Ground::Pillar {
                solid.push(self.square(Point::near(middle)));
            } else if mm(geom::depth_in(plan.outline(sector), middle)) >= self.step {
                waiting.push_back(self.square(Point::near(middle)));
            }
            solid.into_iter().for_each(|square| self.cells[square] = ROCK);
        }
        let (width, cells) = (self.width, &mut self.cells);
        while let Some(square) = waiting.pop_front() {
            if cells.get(square) == Some(&UNKNOWN) {
                cells[square] = FLOOR;
                waiting.extend([
                    square.wrapping_sub(width),
                    square + 1,
                    square + width,
                    square.wrapping_sub(1),
                ]);
            }
        }
        cells.iter_mut().filter(|cell| **cell == UNKNOWN).for_each(|cell| *cell = ROCK);
    }

    /// Tells whether the door could be kept clear of the others.
    fn draw_door(&mut self, span: [DVec2; 2]) -> bool {
        let mut tries = SLIDES.iter().map(|&slide| self.barrier(span, slide));
        let clear = tries.find(|squares| self.can_be_door(squares));
        let is_clear = clear.is_some();
        for square in clear.unwrap_or_else(|| self.barrier(span, 0.0)) {
            self.cells[square] = DOOR;
        }
        is_clear
    }

    /// The floor on a thin line that closes a passage. Its ends stay on the walls while its middle
    /// slides, so that it still closes the passage if it bulges into a room.
    fn barrier(&self, [left, right]: [DVec2; 2], slide: f64) -> Vec<usize> {
        let shift = (right - left).normalize_or_zero().perp() * slide * geom::metres(self.step);
        let corners = [left, left + shift, right + shift, right].map(Point::near);
        let mut line: Vec<usize> = Vec::new();
        for square in corners.windows(2).flat_map(|ends| self.crossed(ends[0], ends[1])) {
            // Nobody walks between two squares that meet at a corner, so the one between can go.
            while line.len() > 1 && self.touch(line[line.len() - 2], square) {
                line.pop();
            }
            line.push(square);
        }
        line.retain(|&square| self.cells[square] != ROCK);
        line
    }

    fn touch(&self, one: usize, other: usize) -> bool {
        let width = self.width;
        (one % width).abs_diff(other % width) <= 1 && (one / width).abs_diff(other / width) <= 1
    }

    /// Whether some squares are one unbroken line, with no door on or next to it.
    fn can_be_door(&self, squares: &[usize]) -> bool {
        let (width, cells) = (self.width, &self.cells);
        let near_door = |&square: &usize| {
            [square - width, square, square + width].iter().any(|&at| cells[at - 1..=at + 1].contains(&DOOR))
        };
        !squares.is_empty()
            && squares.windows(2).all(|pair| self.touch(pair[0], pair[1]))
            && !squares.iter().any(near_door)
    }
}
