//! A level that is being carved, with its patches and walls indexed by place.

use glam::{DVec2, IVec2};

use crate::base::geom::{self, Bounds, Buckets, Point, metres};
use crate::stages::sketch::{Ground, Label, Patch, ROCK, Sketch};

/// An edge of a patch that opens on no other.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wall {
    pub patch: usize,
    pub ends: [Point; 2],
}

/// The tile that has a place, if tiles are `cell` millimetres wide.
pub(crate) fn tile_at(at: DVec2, cell: i32) -> IVec2 {
    (at / metres(cell)).floor().as_ivec2()
}

/// The box around two such tiles.
pub(crate) fn span(one: IVec2, other: IVec2, cell: i32) -> Bounds {
    let corner = |tile: IVec2| Point::new(tile.x * cell, tile.y * cell);
    Bounds { min: corner(one.min(other)), max: corner(one.max(other) + 1) }
}

/// Whether there is [`ROCK`] between two outlines.
pub(crate) fn are_apart(one: &[Point], other: &[Point]) -> bool {
    !geom::is_within(ROCK - 1e-6, one, other)
}

pub(super) struct Site {
    pub sketch: Sketch,
    /// The width of a tile in millimetres.
    pub cell: i32,
    /// The box around the level as its layout drew it.
    pub drawn: Bounds,
    /// Whether a tunnel may meet a wall at any angle, for want of a better wall.
    pub takes_slants: bool,
    /// Of the patches.
    boxes: Buckets,
    /// Rock that a flight from the level above passes through.
    reserved: Vec<Bounds>,
}

impl Site {
    pub fn new(sketch: Sketch, cell: i32) -> Self {
        let boxes = sketch.patches.iter().map(|patch| Bounds::of(patch.outline.iter().copied())).collect();
        let reserved = sketch.shafts.iter().map(|shaft| shaft.flight).collect();
        Self { drawn: sketch.bounds(), sketch, cell, takes_slants: false, boxes, reserved }
    }

    pub fn add(&mut self, patch: Patch) {
        self.boxes.push(Bounds::of(patch.outline.iter().copied()));
        self.sketch.patches.push(Patch { is_carved: true, ..patch });
    }

    /// Gives a wall the corners of a mouth, which are in the order of its ends.
    pub fn open(&mut self, wall: Wall, mouth: [Point; 2]) {
        let outline = &mut self.sketch.patches[wall.patch].outline;
        if let Some(start) = outline.iter().position(|&corner| corner == wall.ends[0]) {
            outline
                .splice(start + 1..start + 1, mouth.into_iter().filter(|corner| !wall.ends.contains(corner)));
        }
    }

    /// The label of the space that has a wall.
    pub fn label(&self, wall: Wall) -> &Label {
        &self.sketch.spaces[self.sketch.patches[wall.patch].space]
    }

    /// The walls of some patches.
    pub fn walls_of(&self, patches: impl Iterator<Item = usize>) -> impl Iterator<Item = Wall> {
        let edges = patches.flat_map(|patch| {
            geom::edges(&self.sketch.patches[patch].outline)
                .map(move |(from, to)| Wall { patch, ends: [from, to] })
        });
        edges.filter(|wall| self.is_wall(wall.ends))
    }

    pub fn reserve(&mut self, bounds: Bounds) {
        self.reserved.push(bounds);
    }

    /// Keeps the rock that the flights down from a level pass through, if one map drew both.
    pub fn reserve_flights_of(&mut self, upper: &Sketch) {
        let treads = upper.patches.iter().filter(|patch| patch.ground == Ground::Tread && patch.height < 0);
        self.reserved.extend(treads.map(|tread| Bounds::of(tread.outline.iter().copied())));
    }

    pub fn release(&mut self, bounds: Bounds) {
        self.reserved.retain(|&other| other != bounds);
    }

    pub fn tile_at(&self, at: DVec2) -> IVec2 {
        tile_at(at, self.cell)
    }

    /// The box around two tiles.
    pub fn span(&self, one: IVec2, other: IVec2) -> Bounds {
        span(one, other, self.cell)
    }

    /// How many tiles lie between one and the box that the level was drawn in.
    pub fn tiles_from(&self, tile: IVec2) -> i32 {
        let [min, max] = [self.drawn.min, self.drawn.max].map(|corner| self.tile_at(corner.metres()));
        (tile - tile.clamp(min, max)).abs().element_sum()
    }

    /// The tile that holds the nearest corner of floor.
    pub fn nearest_floor(&self, tile: IVec2) -> IVec2 {
        let (from, floor) = (self.span(tile, tile).min, self.sketch.patches.iter());
        let corners = floor.filter(|patch| patch.ground == Ground::Floor).flat_map(|patch| &patch.outline);
        let nearest = corners.min_by_key(|corner| (corner.x - from.x).abs() + (corner.z - from.z).abs());
        nearest.map_or(tile, |corner| self.tile_at(corner.metres()))
    }

    pub fn patches_near(&self, bounds: Bounds) -> impl Iterator<Item = (usize, &Patch)> {
        self.boxes.meeting(bounds).map(|index| (index, &self.sketch.patches[index]))
    }

    pub fn is_wall(&self, [from, to]: [Point; 2]) -> bool {
        let mut near = self.patches_near(Bounds::of([from]));
        !near.any(|(_, patch)| geom::edges(&patch.outline).any(|edge| edge == (to, from)))
    }

    /// Drops corners between walls that are shorter than `width` metres, as those of a small round
    /// room are, so that a door can be put in them. That only adds rock.
    pub fn flatten_walls(&mut self, width: f64) {
        self.flatten(0..self.sketch.patches.len(), width);
    }

    /// The same for some patches.
    pub fn flatten(&mut self, patches: impl Iterator<Item = usize>, width: f64) {
        for index in patches {
            let Patch { ground: Ground::Floor, outline, .. } = &self.sketch.patches[index] else { continue };
            let mut kept = vec![outline[0]];
            for [before, corner, after] in geom::corners(outline).skip(1) {
                let is_near = |other: Point| other.metres().distance(corner.metres()) < width;
                let is_needless = is_near(kept[kept.len() - 1])
                    && is_near(after)
                    && self.is_wall([before, corner])
                    && self.is_wall([corner, after]);
                kept.extend((!is_needless).then_some(corner));
            }
            if kept.len() > 4 && geom::is_convex(outline) {
                self.sketch.patches[index].outline = kept;
            }
        }
    }

    /// The walls that may reach into `bounds`.
    pub fn walls_near(&self, bounds: Bounds) -> impl Iterator<Item = Wall> {
        let edges = self.patches_near(bounds).flat_map(|(patch, near)| {
            geom::edges(&near.outline).map(move |(from, to)| Wall { patch, ends: [from, to] })
        });
        edges.filter(move |wall| Bounds::of(wall.ends).meets(bounds) && self.is_wall(wall.ends))
    }

    /// Whether a convex outline lies in rock, with [`ROCK`] to spare all round.
    pub fn is_solid(&self, outline: &[Point]) -> bool {
        let reach = Bounds::of(outline.iter().copied()).grown(geom::mm(ROCK));
        let is_clear = |other: &[Point]| are_apart(outline, other);
        self.patches_near(reach).all(|(_, patch)| is_clear(&patch.outline))
            && self
                .reserved
                .iter()
                .filter(|flight| flight.meets(reach))
                .all(|flight| is_clear(&flight.outline()))
    }
}
