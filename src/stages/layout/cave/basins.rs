//! Shares the wide floor of a cave among its roomiest spots, so that the shares meet at the necks.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use crate::base::tiles::{Bits, Cell, Rect, STEPS, Tiles};

/// The lengths of a straight and a diagonal step, in fifths of a tile.
const STRAIGHT: i32 = 5;
const DIAGONAL: i32 = 7;

/// Whether a tile and the eight around it are floor.
pub(super) fn is_open(floor: &Bits, x: i32, y: i32) -> bool {
    floor.get(x, y) && block(x, y).all(|(x, y)| floor.get(x, y))
}

/// A tile and the eight around it.
pub(super) fn block(x: i32, y: i32) -> impl Iterator<Item = (i32, i32)> {
    Rect::new(x - 1, y - 1, 3, 3).places()
}

pub(super) struct Basins {
    /// The roomiest tile of each basin, from the roomiest of all.
    pub hearts: Vec<(i32, i32)>,
    /// Wide floor, labelled with its basin.
    pub tiles: Tiles,
    /// For each tile in row order, how far the rock is.
    pub clearances: Vec<i32>,
}

impl Basins {
    /// Floor is wide if it is part of a 3 × 3 block of floor. Hearts are over `spacing` steps apart.
    pub fn of(floor: &Bits, spacing: i32) -> Self {
        let mut wide = Bits::new(floor.width(), floor.height());
        let mut open: Vec<_> = floor.bounds().places().filter(|&(x, y)| is_open(floor, x, y)).collect();
        open.iter().for_each(|&(x, y)| wide.fill(Rect::new(x - 1, y - 1, 3, 3)));
        let distances = distances_to_rock(floor);
        let clearance = |(x, y): (i32, i32)| distances[(y * floor.width() + x) as usize];
        open.retain(|&(x, y)| block(x, y).all(|near| clearance(near) <= clearance((x, y))));
        // Of two spots as far from rock, the one with more space around it is the roomier.
        open.sort_by_cached_key(|&(x, y)| {
            Reverse((clearance((x, y)), block(x, y).map(clearance).sum::<i32>()))
        });
        let hearts = spaced(&wide, &open, |heart| spacing.max(2 * clearance(heart) / STRAIGHT));

        // Each basin takes the roomiest tile beside it next, and equals in the order they were met.
        let mut tiles = Tiles::new(floor.width(), floor.height());
        let (mut shore, mut met) = (BinaryHeap::new(), 0);
        for (basin, &(x, y)) in hearts.iter().enumerate() {
            tiles.set(x, y, Cell::Floor, basin);
            shore.push((clearance((x, y)), Reverse(met), (x, y), basin));
        }
        while let Some((.., (x, y), basin)) = shore.pop() {
            for (x, y) in STEPS.map(|(dx, dy)| (x + dx, y + dy)) {
                if wide.get(x, y) && tiles.label(x, y).is_none() {
                    tiles.set(x, y, Cell::Floor, basin);
                    met += 1;
                    shore.push((clearance((x, y)), Reverse(met), (x, y), basin));
                }
            }
        }
        Self { hearts, tiles, clearances: distances }
    }
}

/// In row order, and in fifths of a tile.
fn distances_to_rock(floor: &Bits) -> Vec<i32> {
    let width = floor.width() as isize;
    let mut distances: Vec<i32> =
        floor.bounds().places().map(|(x, y)| if floor.get(x, y) { i32::MAX / 2 } else { 0 }).collect();
    let earlier = [(-1, STRAIGHT), (-width, STRAIGHT), (-width - 1, DIAGONAL), (-width + 1, DIAGONAL)];
    for _ in 0..2 {
        for index in 0..distances.len() {
            if distances[index] > 0 {
                let ways = earlier.map(|(step, length)| distances[index.wrapping_add_signed(step)] + length);
                distances[index] = ways.into_iter().fold(distances[index], i32::min);
            }
        }
        distances.reverse();
    }
    distances
}

/// The candidates that no earlier pick reaches over `wide`.
fn spaced(wide: &Bits, candidates: &[(i32, i32)], reach: impl Fn((i32, i32)) -> i32) -> Vec<(i32, i32)> {
    let index = |(x, y): (i32, i32)| (y * wide.width() + x) as usize;
    // The most steps that any pick has left at each tile.
    let mut left = vec![-1; (wide.width() * wide.height()) as usize];
    let (mut picks, mut waiting) = (Vec::new(), VecDeque::new());
    for &candidate in candidates {
        if left[index(candidate)] >= 0 {
            continue;
        }
        picks.push(candidate);
        waiting.push_back((candidate, reach(candidate)));
        while let Some(((x, y), steps)) = waiting.pop_front() {
            if wide.get(x, y) && left[index((x, y))] < steps {
                left[index((x, y))] = steps;
                waiting.extend(STEPS.map(|(dx, dy)| ((x + dx, y + dy), steps - 1)));
            }
        }
    }
    picks
}
