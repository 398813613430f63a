//! Turns a tile map into patches that share their corners.

use super::mouths;
use super::{DOORWAY_DEPTH, Ground, Label, Patch, Sketch, SpaceKind, tile_scale};
use crate::base::geom::{Bounds, Point};
use crate::base::tiles::{Cell, STEPS, Tiles};

/// How much is cut off two corners that touch, in millimetres.
const BEVEL: i32 = 300;
/// The longest side of a patch, in tiles.
const LONGEST: i32 = 16;

/// A rectangle of tiles of one kind in one space, with `right` and `bottom` just past it.
struct Block {
    left: i32,
    top: i32,
    right: i32,
    bottom: i32,
}

/// A tile map as patches.
pub(crate) struct CutTiles {
    /// Each connected run of tiles with one label has a label of its own, which is its space.
    pub tiles: Tiles,
    /// For each space, the label that it was drawn with.
    pub origins: Vec<usize>,
    pub patches: Vec<TilePatch>,
}

pub(crate) struct TilePatch {
    pub patch: Patch,
    /// Whether it is the corner of a room's tile, which was cut off and given to a corridor.
    pub is_bevel: bool,
}

impl Sketch {
    /// Each connected run of tiles with one label becomes a space, so all corridors may share a
    /// label. Spaces come in the order of their labels. A door's tile belongs to a corridor.
    ///
    /// `entrance` is the label of a room, and `size` the width of a tile in millimetres.
    pub fn from_tiles(drawn: &Tiles, labels: &[Label], entrance: usize, size: i32) -> Self {
        let CutTiles { tiles, origins, patches } =
            CutTiles::new(drawn, &Vec::from_iter(labels.iter().map(|label| label.kind)), size);
        let mut spaces: Vec<Label> = origins.iter().map(|&label| labels[label].clone()).collect();
        let mut patches: Vec<Patch> = patches.into_iter().map(|cut| cut.patch).collect();
        mouths::identify(&tiles, &mut spaces, &mut patches, size);
        let middle = Some(Point::new(tiles.width() * size / 2, tiles.height() * size / 2));
        let first_room = || spaces.iter().position(|space| space.kind == SpaceKind::Room);
        let entrance =
            origins.iter().position(|&label| label == entrance).or_else(first_room).unwrap_or_default();
        Self {
            spaces,
            patches,
            entrance,
            middle,
            scale: Some(tile_scale(size)),
            tiles: Some(tiles),
            ..Self::default()
        }
    }
}

impl CutTiles {
    /// `kinds` has the kind of each label.
    pub fn new(drawn: &Tiles, kinds: &[SpaceKind], size: i32) -> Self {
        let (tiles, origins) = split_labels(drawn);
        let spaces: Vec<SpaceKind> = origins.iter().map(|&label| kinds[label]).collect();
        let (bevel, whole) =
            (|patch| TilePatch { patch, is_bevel: true }, |patch| TilePatch { patch, is_bevel: false });
        let blocks = blocks(&tiles);
        let stride = tiles.width() + 1;
        let mut is_corner = vec![false; (stride * (tiles.height() + 1)) as usize];
        for block in &blocks {
            for (x, y) in block.corners() {
                is_corner[(y * stride + x) as usize] = true;
            }
        }
        let mut patches = Vec::with_capacity(blocks.len());
        for block in &blocks {
            let space = tiles.label(block.left, block.top).unwrap_or_default();
            let ground = match tiles.cell(block.left, block.top) {
                Cell::Door => {
                    patches.extend(door_patches(&tiles, block, space, size).map(whole));
                    continue;
                }
                Cell::Pillar => Ground::Pillar,
                _ => Ground::Floor,
            };
            let mut outline = Vec::with_capacity(6);
            for side in 0..4 {
                patches.extend(block.corner(side, &tiles, &spaces, size, &mut outline).map(bevel));
                let corners = block.along(side).filter(|&(x, y)| is_corner[(y * stride + x) as usize]);
                outline.extend(corners.map(|(x, y)| Point::new(x * size, y * size)));
            }
            let is_wet = tiles.cell(block.left, block.top) == Cell::Water;
            patches.push(whole(Patch { is_wet, ..Patch::dry(space, ground, outline) }));
        }
        Self { tiles, origins, patches }
    }
}

/// Gives each connected run a label of its own, and tells which label each one came from.
fn split_labels(drawn: &Tiles) -> (Tiles, Vec<usize>) {
    let mut found = Tiles::new(drawn.width(), drawn.height());
    let (mut origins, mut waiting) = (Vec::new(), Vec::new());
    for (x, y) in drawn.places() {
        let Some(label) = drawn.label(x, y).filter(|_| found.label(x, y).is_none()) else { continue };
        waiting.push((x, y));
        while let Some((x, y)) = waiting.pop() {
            if drawn.label(x, y) == Some(label) && found.label(x, y).is_none() {
                found.set(x, y, drawn.cell(x, y), origins.len());
                waiting.extend(STEPS.map(|(dx, dy)| (x + dx, y + dy)));
            }
        }
        origins.push(label);
    }
    let mut order: Vec<usize> = (0..origins.len()).collect();
    order.sort_by_key(|&run| origins[run]);
    let mut rank = vec![0; order.len()];
    order.iter().enumerate().for_each(|(place, &run)| rank[run] = place);
    for (x, y) in found.places() {
        if let Some(run) = found.label(x, y) {
            found.set(x, y, found.cell(x, y), rank[run]);
        }
    }
    origins.sort_unstable();
    (found, origins)
}

/// Covers the floor with rectangles, each as wide and then as tall as it can be.
fn blocks(tiles: &Tiles) -> Vec<Block> {
    let mut left = tiles.clone();
    let mut blocks = Vec::new();
    for (x, y) in tiles.places() {
        let Some(label) = left.label(x, y) else { continue };
        let cell = left.cell(x, y);
        let same = |x, y| cell.is_floor() && left.cell(x, y) == cell && left.label(x, y) == Some(label);
        let reach = if same(x, y) { LONGEST } else { 1 };
        let right = (x + 1..x + reach).find(|&x| !same(x, y)).unwrap_or(x + reach);
        let bottom = (y + 1..y + reach).find(|&y| !(x..right).all(|x| same(x, y))).unwrap_or(y + reach);
        for y in y..bottom {
            (x..right).for_each(|x| left.set(x, y, Cell::Rock, 0));
        }
        blocks.push(Block { left: x, top: y, right, bottom });
    }
    blocks
}

impl Block {
    fn corners(&self) -> [(i32, i32); 4] {
        [(self.left, self.top), (self.right, self.top), (self.right, self.bottom), (self.left, self.bottom)]
    }

    /// The corners of the lattice inside one side, clockwise.
    fn along(&self, side: usize) -> impl Iterator<Item = (i32, i32)> {
        let (corners, (dx, dy)) = (self.corners(), STEPS[(side + 1) % 4]);
        let (x, y) = corners[side];
        (1..)
            .map(move |step| (x + dx * step, y + dy * step))
            .take_while(move |&at| at != corners[(side + 1) % 4])
    }

    /// Adds the corner that a side starts at to an outline. If that is cut off and given to a
    /// corridor, gives the patch for it.
    fn corner(
        &self,
        side: usize,
        tiles: &Tiles,
        spaces: &[SpaceKind],
        size: i32,
        outline: &mut Vec<Point>,
    ) -> Option<Patch> {
        let ((x, y), (dx, dy)) = (self.corners()[side], STEPS[side]);
        let (at, ways) = (Point::new(x * size, y * size), [(-dx, -dy), STEPS[(side + 1) % 4]]);
        let [before, after] = ways.map(|(dx, dy)| at + Point::new(dx * BEVEL, dy * BEVEL));
        let pinch = rooms_touch_only_at(tiles, spaces, x, y);
        let cuts = match pinch {
            Some((toward, _)) => ways.map(|way| way == (toward, 0) || way == (0, -1)),
            None => [floors_touch_only_at(tiles, x, y); 2],
        };
        let is_cut_off = cuts == [true; 2];
        outline.extend(
            [cuts[0].then_some(before), (!is_cut_off).then_some(at), cuts[1].then_some(after)]
                .into_iter()
                .flatten(),
        );
        let (_, space) = pinch.filter(|_| is_cut_off)?;
        Some(Patch::dry(space, Ground::Floor, vec![before, at, after]))
    }
}

/// Where two tiles of rooms meet only at a corner beside a corridor, their higher ceilings would
/// meet in a line. Gives the step along x to the northern one, and the corridor.
fn rooms_touch_only_at(tiles: &Tiles, spaces: &[SpaceKind], x: i32, y: i32) -> Option<(i32, usize)> {
    let around = [(x - 1, y - 1), (x, y - 1), (x, y), (x - 1, y)].map(|(x, y)| tiles.label(x, y));
    let is_room = |space: usize| spaces[space] == SpaceKind::Room;
    let [a, b, c, d] = around.map(|space| space.is_some_and(is_room));
    let corridor = around.into_iter().flatten().find(|&space| !is_room(space))?;
    (a == c && b == d && a != b).then_some((if a { -1 } else { 1 }, corridor))
}

/// Whether the four tiles around a corner of the lattice are like those of a chessboard.
fn floors_touch_only_at(tiles: &Tiles, x: i32, y: i32) -> bool {
    let [a, b, c, d] =
        [(x - 1, y - 1), (x, y - 1), (x, y), (x - 1, y)].map(|(x, y)| tiles.cell(x, y) == Cell::Rock);
    a == c && b == d && a != b
}

/// A doorway across the middle of the tile, with plain floor before and behind it.
fn door_patches(tiles: &Tiles, block: &Block, space: usize, size: i32) -> [Patch; 3] {
    let walks_east = tiles.cell(block.left, block.top - 1) == Cell::Rock;
    let origin = Point::new(block.left * size, block.top * size);
    let near = (size - DOORWAY_DEPTH) / 2;
    let far = near + DOORWAY_DEPTH;
    [(0, near, Ground::Floor), (near, far, Ground::Doorway(None)), (far, size, Ground::Floor)].map(
        |(from, to, ground)| {
            let place = |along, across| {
                origin + if walks_east { Point::new(along, across) } else { Point::new(across, along) }
            };
            let mut outline = Bounds { min: place(from, 0), max: place(to, size) }.outline().to_vec();
            outline.rotate_left(usize::from(walks_east));
            Patch::dry(space, ground, outline)
        },
    )
}
