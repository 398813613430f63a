//! The places in a wall where a passage can start.

use glam::{DVec2, IVec2};

use super::quarry::Quarry;
use crate::base::geom::{self, Point, metres};
use crate::stages::sketch::{Ground, WAY_IN};
use crate::stages::stack::{self, NARROWEST};

/// A wall that is at most this much longer than a passage is wide is opened whole, in metres.
const SLACK: f64 = 0.7;
/// The shortest piece of wall that is left beside a mouth, in metres.
const STUB: f64 = 0.25;
/// How much of a curved wall a mouth may cut off, in metres.
const SAG: f64 = 0.45;
/// What it costs to change the outline of a room, in metres of passage.
const SCAR: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Gate {
    pub patch: usize,
    /// The corners of the patch between which it lies.
    span: [Point; 2],
    /// In the order of that outline.
    pub ends: [Point; 2],
    /// What taking it costs, in metres of passage.
    pub toll: f64,
}

impl Gate {
    pub fn whole(patch: usize, ends: [Point; 2]) -> Self {
        Self { patch, span: ends, ends, toll: 0.0 }
    }

    pub fn middle(&self) -> DVec2 {
        self.ends[0].metres().midpoint(self.ends[1].metres())
    }

    pub fn width(&self) -> f64 {
        (self.ends[1] - self.ends[0]).metres().length()
    }

    pub fn outward(&self) -> DVec2 {
        -(self.ends[1] - self.ends[0]).metres().normalize().perp()
    }

    /// Its two corners, `depth` metres into the rock.
    pub fn section(&self, depth: f64) -> [Point; 2] {
        stack::section(self.ends.map(Point::metres), self.outward(), depth)
    }

    pub fn tolled(self, more: f64) -> Self {
        Self { toll: self.toll + more, ..self }
    }

    /// Whether the wall has the same line with it as without.
    pub fn leaves_outline(&self) -> bool {
        self.toll < SCAR
    }
}

impl Quarry {
    /// The tile behind a gate and the way into that, if the gate is one side of it.
    pub fn tile_behind(&self, gate: &Gate) -> Option<(IVec2, IVec2)> {
        let ([from, to], cell) = (gate.ends, self.cell);
        let is_side = [from.x, from.z, to.x, to.z].iter().all(|at| at % cell == 0)
            && (to.x - from.x).abs() + (to.z - from.z).abs() == cell;
        (self.is_tiled && is_side)
            .then(|| (self.tile_at(gate.middle() + gate.outward() * 0.5), gate.outward().round().as_ivec2()))
    }

    /// Those of some patches, about `width` metres wide. A long wall that is not on tiles has one near each of `aims`.
    pub fn gates(&self, patches: impl IntoIterator<Item = usize>, aims: &[DVec2], width: f64) -> Vec<Gate> {
        let mut gates = Vec::new();
        for index in patches {
            let patch = self.patch(index);
            if patch.ground != Ground::Floor
                || patch.height != 0
                || self.label_of(index).tags.contains(&WAY_IN)
            {
                continue;
            }
            let corner = |at: usize| patch.outline[at % patch.outline.len()];
            let is_wall = |at: usize| self.behind([corner(at), corner(at + 1)]).is_none();
            let bend = |at: usize| geom::turn(corner(at - 1), corner(at), corner(at + 1));
            let count = patch.outline.len();
            for first in (count..2 * count).filter(|&at| is_wall(at) && !(is_wall(at - 1) && bend(at) == 0)) {
                let last =
                    (first + 1..first + count).find(|&at| !is_wall(at) || bend(at) != 0).unwrap_or(first + 1);
                let whole = Gate::whole(index, [corner(first), corner(last)]);
                self.along(whole, aims, width, &mut gates);
                // A curved wall has no side that is long enough, and loses a few corners.
                let is_curved =
                    whole.width() < NARROWEST && (patch.is_carved || self.sketch.natural.is_none());
                let convex =
                    (last..first + count - 3).take_while(|&at| is_curved && is_wall(at) && bend(at) >= 0);
                let chord = |end: usize| Gate::whole(index, [corner(first), corner(end)]);
                let sags = |end: usize| {
                    (first..end)
                        .any(|at| (corner(at).metres() - chord(end).middle()).dot(chord(end).outward()) > SAG)
                };
                let end =
                    convex.map(|at| at + 1).find(|&end| chord(end).width() >= NARROWEST.max(width * 0.75));
                gates.extend(
                    end.filter(|&end| !sags(end) && chord(end).width() < width * 2.0)
                        .map(|end| chord(end).tolled(SCAR)),
                );
            }
        }
        gates
    }

    fn along(&self, wall: Gate, aims: &[DVec2], width: f64, gates: &mut Vec<Gate>) {
        let ([from, to], length, cell) = (wall.ends, wall.width(), self.cell);
        let is_on_lattice = from.x == to.x && from.x % cell == 0 || from.z == to.z && from.z % cell == 0;
        if self.is_tiled && is_on_lattice && length >= metres(cell) {
            let step = Point::new((to.x - from.x).signum() * cell, (to.z - from.z).signum() * cell);
            let corners = self.tiles_in(geom::Bounds::of(wall.ends)).map(|tile| self.square(tile).min);
            let is_on =
                |&start: &Point| geom::lies_on(wall.ends, start) && geom::lies_on(wall.ends, start + step);
            gates.extend(corners.filter(is_on).map(|start| Gate { ends: [start, start + step], ..wall }));
        } else if length > width + SLACK {
            let along = (to - from).metres() / length;
            let toll = if from.x == to.x || from.z == to.z { 0.0 } else { SCAR };
            for aim in aims.iter().copied().chain([wall.middle()]) {
                let start = (along.dot(aim - from.metres()) - width / 2.0).clamp(STUB, length - width - STUB);
                let gate = Gate {
                    ends: [start, start + width].map(|at| from + Point::near(along * at)),
                    toll,
                    ..wall
                };
                gates.extend((!gates.contains(&gate)).then_some(gate));
            }
        } else if length >= NARROWEST {
            gates.push(wall);
        }
    }

    /// Makes a gate one edge of its patch.
    pub fn open(&mut self, gate: &Gate) {
        let mut outline = self.outline(gate.patch).to_vec();
        let place = |outline: &[Point], corner: Point| {
            outline.iter().position(|&it| it == corner).unwrap_or_default()
        };
        if self.owner(gate.ends) != Some(gate.patch) {
            let first = place(&outline, gate.span[0]);
            outline.rotate_left(first);
            let last = place(&outline, gate.span[1]).max(1);
            outline.splice(1..last, gate.ends.into_iter().filter(|end| !gate.span.contains(end)));
            self.redraw(gate.patch, outline);
        }
    }
}
