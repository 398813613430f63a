//! Rounds the walls of a natural level, so that they show nothing of its tiles.
//!
//! Walls get a knot at every half tile, and are then smoothed like a springy wire. Each knot stays
//! in a box that reaches no tile's centre, so no outline can cross itself and no tile changes sides.

use std::collections::BTreeMap;
use std::f64::consts::SQRT_2;

use glam::{DVec2, IVec2};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::geom::{self, Bounds, Buckets, Point, metres, mm};
use crate::base::tiles::{Cell, Tiles};
use crate::stages::sketch::{Ground, Natural, Patch, ROCK, Sketch};

/// The furthest that a knot moves along an axis, in tiles.
const FURTHEST: f64 = 0.38;
/// The floor that is left in a passage one tile wide, in metres.
const NARROWEST: f64 = 1.15;
/// How far noise moves a wall, and the width of its bulges, in tiles.
const SWAY: f64 = 0.45;
const BULGE: f64 = 2.3;
/// The middle of a tile's side is no corner if the wall bends by less than this there, in tiles.
const STRAIGHT: f64 = 0.06;
/// How many times the wire is shortened, and then how many times its bends are evened out.
const SHORTENINGS: usize = 5;
const EASINGS: usize = 12;
/// Fewer knots than this are not worth another thread.
const KNOTS_TO_A_THREAD: usize = 1024;

struct Knot {
    at: DVec2,
    /// The knots before and after it.
    beside: [usize; 2],
    /// The corners of its box.
    limits: [DVec2; 2],
}

/// What decides how far a knot may move.
struct Leeway<'a> {
    tiles: &'a Tiles,
    retiled: &'a BTreeMap<[i32; 2], Cell>,
    origin: Point,
    cell: i32,
    /// What is not in the tiles, and so has to be kept away from: the sides of what edits have dug, and
    /// the boxes of all else.
    fixed: Buckets,
    sides: Vec<[Point; 2]>,
    side_boxes: Buckets,
}

pub(super) fn round(mut sketch: Sketch) -> Sketch {
    let (Some(natural), Some(tiles)) = (sketch.natural, &sketch.tiles) else { return sketch };
    sketch.spaces.iter_mut().for_each(|label| label.corner = Point::new(i32::MAX, i32::MAX));
    for patch in &sketch.patches {
        let corner = &mut sketch.spaces[patch.space].corner;
        *corner = Bounds::of(patch.outline.iter().copied().chain([*corner])).min;
    }
    sketch.patches.sort_by_key(|patch| patch.is_carved);
    let drawn = sketch.patches.partition_point(|patch| !patch.is_carved);
    let walls = divide_walls(&mut sketch.patches, drawn, natural.cell);
    // Only the bevel between two floors that touch at a corner runs askew.
    let bevels =
        walls.iter().filter(|[from, to]| from.x != to.x && from.z != to.z).map(|&ends| Bounds::of(ends));
    let box_of = |patch: &Patch| Bounds::of(patch.outline.iter().copied());
    // The box of a pinned room or of a long passage may hold much of the cave. Those of stacking are small.
    let (shaped, boxed): (Vec<_>, Vec<_>) =
        sketch.patches[drawn..].iter().partition(|patch| sketch.spaces[patch.space].hand().is_dug);
    let sides = shaped.into_iter().flat_map(|patch| geom::edges(&patch.outline));
    let sides = Vec::from_iter(sides.map(<[Point; 2]>::from));
    let rock = Leeway {
        tiles,
        retiled: &sketch.retiled,
        origin: sketch.origin,
        cell: natural.cell,
        fixed: bevels.chain(boxed.into_iter().map(box_of)).collect(),
        side_boxes: sides.iter().map(|&ends| Bounds::of(ends)).collect(),
        sides,
    };

    let numbers: FxHashMap<Point, usize> = walls.iter().map(|wall| wall[0]).zip(0..).collect();
    let mut beside = Vec::from_iter((0..walls.len()).map(|index| [index; 2]));
    for (index, wall) in walls.iter().enumerate() {
        if let Some(&next) = numbers.get(&wall[1]) {
            (beside[index][1], beside[next][0]) = (next, index);
        }
    }
    let knot = |(&[at, next], &beside): (&[Point; 2], &[usize; 2])| Knot {
        at: at.metres(),
        beside,
        limits: rock.limits([walls[beside[0]][0], at, next]),
    };
    let mut knots: Vec<Knot> =
        walls.par_iter().zip(&beside).with_min_len(KNOTS_TO_A_THREAD).map(knot).collect();
    smooth(&mut knots, natural, sketch.origin.metres());
    let moved = |&corner: &Point| {
        let Some(knot) = numbers.get(&corner).map(|&index| &knots[index]) else { return Some(corner) };
        let is_halfway =
            [corner.x, corner.z].iter().any(|at| at.rem_euclid(natural.cell) == natural.cell / 2);
        let chord = knot.beside.map(|other| knots[other].at);
        let is_straight =
            geom::nearest_on(chord, knot.at).distance(knot.at) < STRAIGHT * metres(natural.cell);
        (!(is_halfway && is_straight && knot.limits[0] != knot.limits[1])).then(|| Point::near(knot.at))
    };
    sketch.patches[..drawn].par_iter_mut().with_min_len(KNOTS_TO_A_THREAD / 8).for_each(|patch| {
        patch.outline = patch.outline.iter().filter_map(moved).collect();
    });
    sketch
}

/// Gives the walls of the first `drawn` patches a corner at every half tile, and lists their pieces.
fn divide_walls(patches: &mut [Patch], drawn: usize, cell: i32) -> Vec<[Point; 2]> {
    let edges: FxHashSet<_> = patches.iter().flat_map(|patch| geom::edges(&patch.outline)).collect();
    let between = |from: i32, to: i32| {
        let (low, high) = (from.min(to) + cell / 4, from.max(to) - cell / 4);
        let halves = (low.div_euclid(cell)..=high.div_euclid(cell))
            .flat_map(|tile| [tile * cell, tile * cell + cell / 2]);
        halves.filter(move |at| (low..high).contains(at))
    };
    let mut walls = Vec::new();
    for patch in &mut patches[..drawn] {
        let mut outline = Vec::with_capacity(patch.outline.len() * 3);
        for (from, to) in geom::edges(&patch.outline) {
            let first = outline.len();
            outline.push(from);
            if edges.contains(&(to, from)) {
                continue;
            }
            if patch.ground == Ground::Floor {
                outline.extend(between(from.x, to.x).map(|x| Point { x, ..from }));
                outline.extend(between(from.z, to.z).map(|z| Point { z, ..from }));
            }
            if to < from {
                outline[first + 1..].reverse();
            }
            let ends = outline[first + 1..].iter().chain([&to]);
            walls.extend(outline[first..].iter().zip(ends).map(|(&from, &to)| [from, to]));
        }
        patch.outline = outline;
    }
    walls
}

fn smooth(knots: &mut [Knot], Natural { seed, cell }: Natural, origin: DVec2) {
    let (cell, mut pulls) = (metres(cell), Vec::with_capacity(knots.len()));
    for pass in 0..SHORTENINGS + EASINGS {
        let pull = |knot: &Knot| knots[knot.beside[0]].at.midpoint(knots[knot.beside[1]].at) - knot.at;
        // These steps are so short that only many are worth a thread.
        knots.par_iter().with_min_len(KNOTS_TO_A_THREAD * 8).map(pull).collect_into_vec(&mut pulls);
        knots.par_iter_mut().zip(&pulls).with_min_len(KNOTS_TO_A_THREAD * 8).for_each(|(knot, &pull)| {
            let mut step = pull / 2.0;
            if pass >= SHORTENINGS {
                step = (pull - pulls[knot.beside[0]].midpoint(pulls[knot.beside[1]])) * 0.4;
            } else if pass == SHORTENINGS - 2 {
                let at = (knot.at - origin) / (cell * BULGE);
                step += DVec2::new(seed.noise(at + 0.37), seed.noise(at + 100.71)) * (cell * SWAY);
            }
            knot.at = (knot.at + step).clamp(knot.limits[0], knot.limits[1]);
        });
    }
}

impl Leeway<'_> {
    /// How far a point or a line is from the nearest of the sides, in metres, if that is near enough to matter.
    fn clearance(&self, line: &[Point]) -> f64 {
        let near = self.side_boxes.meeting(Bounds::of(line.iter().copied()).grown(self.cell + mm(ROCK)));
        near.map(|side| geom::gap(line, &self.sides[side])).fold(f64::MAX, f64::min)
    }

    /// Of a knot between two others.
    fn limits(&self, line @ [_, knot, _]: [Point; 3]) -> [DVec2; 2] {
        let place = IVec2::new(knot.x - self.origin.x, knot.z - self.origin.z);
        let (tile, within) =
            (place.div_euclid(IVec2::splat(self.cell)), place.rem_euclid(IVec2::splat(self.cell)));
        let is_near_fixed = |reach: i32| self.fixed.meeting(Bounds::of([knot]).grown(reach)).next().is_some();
        let (is_crowded, cell) = (is_near_fixed(self.cell - 1), metres(self.cell));
        let is_on_lattice = within.min_element() == 0 && [0, self.cell / 2].contains(&within.max_element());
        let furthest = cell * FURTHEST;
        if !is_on_lattice || is_crowded && is_near_fixed(self.cell / 4) || self.clearance(&[knot]) < furthest
        {
            return [knot.metres(); 2];
        }
        // It may move along both axes, and a corner beside it may be dropped.
        let spare =
            (self.clearance(&line[..2]).min(self.clearance(&line[1..])) - ROCK - cell * STRAIGHT) / SQRT_2;
        let into_rock =
            if is_crowded { 0.0 } else { furthest.min((cell - ROCK) / 2.0 - 0.01).min(spare.max(0.0)) };
        let into_neck = furthest.min((cell - NARROWEST) / 2.0);
        let reach = |axis: usize, sign: i32| {
            // The middle of a tile's side stays between that tile's centre and the next.
            if within[axis] != 0 {
                return 0.0;
            }
            let cell_at = |ahead: i32, aside: i32| {
                let mut other = tile;
                other[axis] += if sign > 0 { ahead } else { -1 - ahead };
                other[1 - axis] += aside;
                self.retiled
                    .get(&other.to_array())
                    .copied()
                    .unwrap_or_else(|| self.tiles.cell(other.x, other.y))
            };
            let first = if within[1 - axis] == 0 { -1 } else { 0 };
            let meets = |kind| (first..=0).any(|aside| cell_at(0, aside) == kind);
            let is_neck = (first - 1..=1)
                .any(|aside| cell_at(0, aside) != Cell::Rock && cell_at(1, aside) == Cell::Rock);
            let limits =
                [(meets(Cell::Rock), into_rock), (is_neck, into_neck), (meets(Cell::Door), furthest / 2.0)];
            limits.into_iter().filter(|limit| limit.0).fold(furthest, |least, limit| least.min(limit.1))
        };
        [-1, 1].map(|sign| knot.metres() + DVec2::new(reach(0, sign), reach(1, sign)) * f64::from(sign))
    }
}
