//! Cuts a surface into stones or planks, and says which one a place is on and how far from its edge.

use glam::{IVec2, Vec2};

use super::SPAN;
use crate::base::seed::Seed;

/// One stone or plank. Its numbers are from 0 to 1.
#[derive(Clone, Copy)]
pub(super) struct Unit {
    /// Where in its cell it lies.
    pub shift: Vec2,
    pub hue: f32,
    pub shade: f32,
    pub tilt: Vec2,
}

/// A place on a piece, in metres.
pub(super) struct UnitSpot {
    pub piece: Unit,
    pub from_middle: Vec2,
    pub to_edge: f32,
}

pub(super) struct Pieces {
    /// How many there are across and down.
    pub counts: IVec2,
    /// The usual size of one.
    pub size: Vec2,
    pieces: Vec<Unit>,
    /// How far each row is moved along, in pieces.
    staggers: Vec<f32>,
}

fn wrap(at: i32, count: i32) -> usize {
    (if (0..count).contains(&at) { at } else { at.rem_euclid(count) }) as usize
}

/// Much faster than `f32::floor`, which most builds have to call a library for.
fn floor(value: f32) -> i32 {
    let whole = value as i32;
    whole - i32::from(whole as f32 > value)
}

impl Pieces {
    /// The size is changed as little as lets a whole number fill [`SPAN`].
    pub fn new(size: Vec2, seed: Seed) -> Self {
        let counts = (SPAN / size).round().as_ivec2().clamp(IVec2::ONE, IVec2::splat(67));
        let mut random = seed.stream();
        let mut unit = || random.unit() as f32;
        let piece = |_| Unit {
            shift: Vec2::new(unit(), unit()),
            hue: unit(),
            shade: unit(),
            tilt: Vec2::new(unit(), unit()),
        };
        // An odd number of rows would meet itself out of step, so all of them share the difference.
        let staggers =
            (0..counts.y).map(|row| (row * (counts.y / 2) % counts.y) as f32 / counts.y as f32).collect();
        Self {
            counts,
            staggers,
            size: SPAN / counts.as_vec2(),
            pieces: (0..counts.element_product()).map(piece).collect(),
        }
    }

    fn piece(&self, cell: IVec2) -> &Unit {
        &self.pieces[wrap(cell.y, self.counts.y) * self.counts.x as usize + wrap(cell.x, self.counts.x)]
    }

    /// Rows that break joint. `uneven`, from 0 to 1, varies their heights and the lengths of pieces.
    pub fn course(&self, at: Vec2, uneven: f32) -> UnitSpot {
        let size = self.size;
        let top =
            |row: i32| (row as f32 + (self.piece(IVec2::new(0, row)).tilt.x - 0.5) * 0.35 * uneven) * size.y;
        let guess = floor(at.y / size.y + 0.5);
        let row = guess - i32::from(at.y < top(guess));
        let piece = |column: i32| self.piece(IVec2::new(column, row));
        let stagger = self.staggers[wrap(row, self.counts.y)] + piece(0).shift.y * 0.3 * uneven;
        let start =
            |column: i32| (column as f32 + stagger + (piece(column).shift.x - 0.5) * 0.55 * uneven) * size.x;
        let guess = floor(at.x / size.x - stagger + 0.5);
        let column = guess - i32::from(at.x < start(guess));
        let (low, high) = (Vec2::new(start(column), top(row)), Vec2::new(start(column + 1), top(row + 1)));
        // Worn corners.
        let round = size.min_element() * (0.04 + 0.07 * piece(column).shade);
        let inside = (at - low).min(high - at);
        let to_edge = if inside.max_element() < round {
            round - (round - inside).length()
        } else {
            inside.min_element()
        };
        UnitSpot { piece: *piece(column), from_middle: at - (low + high) / 2.0, to_edge }
    }

    /// Irregular cells with round corners, each around a point of a shaken grid.
    pub fn cell(&self, at: Vec2) -> UnitSpot {
        const ROUND: f32 = 0.1;
        let at = at / self.size;
        let home = IVec2::new(floor(at.x), floor(at.y));
        let cell = |index: usize| home + IVec2::new(index as i32 % 3 - 1, index as i32 / 3 - 1);
        // The way to the middle of each cell around.
        let (mut near, mut own) = ([Vec2::ZERO; 9], 0);
        for index in 0..9 {
            near[index] = cell(index).as_vec2() + 0.14 + self.piece(cell(index)).shift * 0.72 - at;
            own = if near[index].length_squared() < near[own].length_squared() { index } else { own };
        }
        let (piece, middle) = (self.piece(cell(own)), near[own]);
        near.swap(own, 8);
        let (mut least, mut next) = (1.0_f32, 1.0_f32);
        for other in &near[..8] {
            let border = (other.length_squared() - middle.length_squared()) / (2.0 * other.distance(middle));
            (least, next) = (least.min(border), next.min(least.max(border)));
        }
        let blend = (ROUND - (next - least)).max(0.0);
        let to_edge = (least - blend * blend / (4.0 * ROUND)) * self.size.min_element();
        UnitSpot { piece: *piece, from_middle: -middle * self.size, to_edge }
    }

    /// One round stone of any size in each cell, and most of them tiny. Off it, `to_edge` is negative.
    pub fn pebble(&self, at: Vec2) -> UnitSpot {
        let cell = (at / self.size).map(|cells| floor(cells) as f32);
        let piece = *self.piece(cell.as_ivec2());
        let radius = 0.46 * piece.tilt.x * piece.tilt.x * piece.tilt.x;
        let from_middle = at / self.size - cell - radius - piece.shift * (1.0 - 2.0 * radius);
        let long = from_middle.dot(piece.shift - 0.5) * 2.0;
        let to_edge =
            (radius - (from_middle.length_squared() + long * long).sqrt()) * self.size.min_element();
        UnitSpot { piece, from_middle: from_middle * self.size, to_edge }
    }
}
