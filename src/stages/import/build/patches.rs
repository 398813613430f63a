//! Cuts a level into patches. [`CutTiles`] cuts the plain floor, and leaves a patch of
//! its own for each tile that has something on it, which is then cut further.

use std::collections::BTreeSet;

use glam::{DVec2, IVec2};
use rustc_hash::FxHashMap;
use rustc_hash::FxHashSet;

use super::course::Approach;
use super::flight::Leads;
use super::{Flight, doors, round, shaped};
use crate::base::geom::{self, Bounds, Point};
use crate::base::tiles::{Cell, Rect, Tiles};
use crate::stages::import::plot::{Area, Plot, Sign, WAYS, places};
use crate::stages::sketch::{
    CutTiles, Ground, Label, Patch, Remark, Shaft, Sketch, SpaceKind, TilePatch, Uid, tile_scale,
};

/// The floor that is left between two columns a tile apart, in millimetres.
const AISLE: i32 = 1000;
/// The most that a column's patch reaches from its middle, and a pit, in millimetres.
const COLUMN_REACH: i32 = 700;
const PIT_REACH: i32 = 800;
/// The least floor between a pit and the edge of its tile, in millimetres.
const PIT_RIM: i32 = 250;
const LOST_COLUMN: &str = "a column that does not stand on open floor is left out";

/// Tiles that are alike in this may share a patch.
#[derive(PartialEq, Eq, Hash)]
struct Likeness {
    space: usize,
    is_wet: bool,
    /// The tile itself, if it has something on it, and so is like no other.
    special: Option<IVec2>,
}

struct Cutter<'a> {
    plot: &'a mut Plot,
    cell: i32,
    sketch: Sketch,
    /// The space of each tile.
    spaces: Vec<usize>,
    /// The corners of the lattice on which a column stands.
    posts: FxHashSet<IVec2>,
    /// Corners that lie on the edge of a tile, and that the patch beside it must have too.
    loose: Vec<Point>,
}

/// `drawn` is the map's own rectangle, and `sizes` are a tile's width and a storey's height in millimetres.
pub(super) fn cut(
    plots: &mut [Plot],
    level: usize,
    flights: &[Flight],
    course: &Approach,
    drawn: Rect,
    sizes: [i32; 2],
) -> Sketch {
    let plot = &plots[level];
    let reached =
        |label: Label, at| if course.reaches(plots, level, at) { label } else { label.tagged("unreachable") };
    let mut groups = plot.groups(|at| plot.is_open(at).then(|| plot.tile(at).area));
    groups.sort_by_key(|group| plot.tile(group[0]).area);
    let (mut sketch, mut spaces, mut loose) = (Sketch::default(), vec![0; plot.tile_count()], Vec::new());
    let count = |rooms: &mut usize, area: &Area| {
        Some(std::mem::replace(rooms, *rooms + usize::from(area.label.kind == SpaceKind::Room)))
    };
    let rooms_before: Vec<usize> = plot.areas.iter().scan(0, count).collect();
    for group in &groups {
        group.iter().filter_map(|&at| plot.index(at)).for_each(|index| spaces[index] = sketch.spaces.len());
        let Area { label, .. } = plot.area(group[0]);
        let uid = match label.kind {
            SpaceKind::Room => Uid::nth("room", rooms_before[plot.tile(group[0]).area as usize]),
            _ => Uid::at("tile", group[0].x, group[0].y),
        };
        sketch.spaces.push(reached(Label { uid: Some(uid), ..label.clone() }, group[0]));
    }
    for flight in flights {
        let Some((_, landing, onto)) = flight.landings().find(|landing| landing.0 == level) else { continue };
        let treads = flight.treads(plots, sketch.spaces.len(), sizes);
        let nearest = if onto == flight.way { treads.first() } else { treads.last() };
        loose.extend(nearest.into_iter().flat_map(|tread| &tread.outline));
        if matches!(flight.leads, Leads::DownToOther | Leads::UpToOther) {
            let corner = |at: IVec2| Point::new(at.x * sizes[0], at.y * sizes[0]);
            let span = |from: i32, to: i32| {
                let [one, other] = [from, to].map(|step| landing + onto * step);
                Bounds { min: corner(one.min(other)), max: corner(one.max(other) + 1) }
            };
            sketch.shafts.push(Shaft {
                uid: flight.uid(),
                leads_down: flight.leads == Leads::DownToOther,
                treads: treads.clone(),
                flight: span(1, flight.length),
                beyond: span(flight.length + 1, flight.length + 1),
                is_reached: course.reaches(plots, level, landing),
            });
        }
        if flight.level == level && flight.leads != Leads::UpToOther {
            sketch.spaces.push(reached(Label::born(SpaceKind::Stair, flight.uid()), landing));
            sketch.patches.extend(treads);
        }
    }
    let cell = sizes[0];
    let mut cutter =
        Cutter { plot: &mut plots[level], cell, sketch, spaces, posts: FxHashSet::default(), loose };
    cutter.round_rooms(&groups);
    cutter.floor(|plot, at| doors::passage(plot, flights, level, at));
    cutter.weld();
    let middle = |at: IVec2| Point::new(at.x * cell + cell / 2, at.y * cell + cell / 2);
    let remarks = cutter.plot.remarks.iter();
    cutter.sketch.remarks = remarks
        .map(|(at, topic, text)| Remark { at: middle(*at), topic: *topic, text: text.clone() })
        .collect();
    if level == 0 {
        cutter.sketch.entrance = cutter.space(course.start);
        cutter.sketch.arrival = course.facing.map(|way| [course.start, course.start + way].map(middle));
    }
    let tiles = cutter.tiles(drawn, |at| cutter.space(at));
    Sketch {
        scale: Some(tile_scale(cell)),
        tiles: Some(tiles),
        origin: Point::new(drawn.x * cell, drawn.y * cell),
        ..cutter.sketch
    }
}

impl Cutter<'_> {
    fn space(&self, at: IVec2) -> usize {
        self.plot.index(at).map_or(0, |index| self.spaces[index])
    }

    fn tiles(&self, rect: Rect, mut label: impl FnMut(IVec2) -> usize) -> Tiles {
        let mut tiles = Tiles::new(rect.width, rect.height);
        for at in places(rect).filter(|&at| self.plot.is_open(at)) {
            tiles.set(at.x - rect.x, at.y - rect.y, Cell::Floor, label(at));
        }
        tiles
    }

    fn add(&mut self, patch: Patch, is_wet: bool) {
        self.sketch.patches.push(Patch { is_wet, ..patch });
    }

    /// The patch of a column at a place given in tiles. It stands on a corner, so that it only
    /// bevels the four tiles around it.
    fn diamond(&self, at: DVec2) -> Vec<Point> {
        let (middle, reach) =
            ((at * f64::from(self.cell)).round().as_ivec2(), ((self.cell - AISLE) / 2).min(COLUMN_REACH));
        WAYS.map(|way| middle + way * reach).map(|at| Point::new(at.x, at.y)).to_vec()
    }

    /// Adds the round rooms with their columns, and then the columns that are left.
    fn round_rooms(&mut self, groups: &[Vec<IVec2>]) {
        let mut left: Vec<Vec<Point>> = self.plot.columns.iter().map(|&at| self.diamond(at)).collect();
        for (space, group) in groups.iter().enumerate() {
            let Some(rect) = self.plot.area(group[0]).round else { continue };
            if let Some(shape) = self.plot.area(group[0]).shape {
                let (rings, mouths) = shaped::rings(self.plot, rect, shape, self.cell);
                self.loose.extend(mouths.into_iter().chain(rings.iter().flatten().copied()));
                for outline in geom::convex_pieces(&Vec::from_iter(rings.iter().map(Vec::as_slice))) {
                    self.add(Patch::dry(space, Ground::Floor, outline), false);
                }
                continue;
            }
            for (patch, is_wet) in round::room(self.plot, rect, space, &mut left, self.cell) {
                self.add(patch, is_wet);
            }
        }
        for column in left {
            let post = (geom::centroid(&column) / geom::metres(self.cell)).round().as_ivec2();
            let space = self.space(post);
            if !places(Rect::new(post.x - 1, post.y - 1, 2, 2))
                .all(|at| self.plot.is_plain(at) && self.space(at) == space)
            {
                self.plot.warn(post, LOST_COLUMN);
            } else if self.posts.insert(post) {
                let patch = Patch::dry(space, Ground::Pillar, self.diamond(post.as_dvec2()));
                self.add(patch, self.plot.tile(post).is_wet);
            }
        }
    }

    fn floor(&mut self, passage: impl Fn(&Plot, IVec2) -> IVec2) {
        let (rect, cell) = (self.plot.rect, self.cell);
        let (mut labels, mut kinds) = (FxHashMap::default(), Vec::new());
        let tiles = self.tiles(rect, |at| {
            let has_post = places(Rect::new(at.x, at.y, 2, 2)).any(|corner| self.posts.contains(&corner));
            let special = (self.plot.sign(at) != Sign::Floor || has_post).then_some(at);
            let likeness = Likeness { space: self.space(at), is_wet: self.plot.tile(at).is_wet, special };
            *labels.entry(likeness).or_insert_with(|| {
                kinds.push(self.plot.area(at).label.kind);
                kinds.len() - 1
            })
        });
        let (plain, corner) = (CutTiles::new(&tiles, &kinds, cell), Point::new(rect.x * cell, rect.y * cell));
        let mut samples = vec![IVec2::ZERO; plain.origins.len()];
        for at in places(rect) {
            let piece = plain.tiles.label(at.x - rect.x, at.y - rect.y);
            piece.into_iter().for_each(|piece| samples[piece] = at);
        }
        for TilePatch { mut patch, is_bevel } in plain.patches {
            patch.outline.iter_mut().for_each(|point| *point = *point + corner);
            let at = samples[patch.space];
            let (patch, tile) = (Patch { space: self.space(at), ..patch }, self.plot.tile(at));
            let pieces = match tile.sign {
                _ if self.plot.area(at).round.is_some() => Vec::new(),
                _ if is_bevel => vec![patch],
                Sign::Door(kind) => {
                    let way = passage(self.plot, at);
                    if doors::stands_free(self.plot, at, way) {
                        self.plot.warn(at, "a door has floor beside it, so it can be walked around");
                    }
                    let pieces = doors::cut(self.plot, &patch, at, way, kind, cell);
                    self.loose.extend(pieces.iter().flat_map(|piece| &piece.outline));
                    pieces.to_vec()
                }
                Sign::Pit => self.framed(patch, at, Ground::Pit),
                Sign::UnderPit => self.framed(patch, at, Ground::UnderPit),
                Sign::Column => self.framed(patch, at, Ground::Pillar),
                _ => vec![self.bevelled(patch)],
            };
            let key = Uid::at("tile", at.x, at.y).word();
            pieces.into_iter().for_each(|piece| self.add(Patch { key, ..piece }, tile.is_wet));
        }
    }

    /// A tile with a square in its middle.
    fn framed(&self, tile: Patch, at: IVec2, ground: Ground) -> Vec<Patch> {
        let reach = if ground == Ground::Pillar { AISLE / 2 } else { PIT_REACH };
        let whole = Bounds::of([at, at + 1].map(|at| Point::new(at.x * self.cell, at.y * self.cell)));
        let square = whole.grown(-(self.cell / 2 - reach).max(PIT_RIM)).outline().to_vec();
        let hole: Vec<Point> = square.iter().rev().copied().collect();
        let frame =
            geom::convex_pieces(&[&tile.outline, &hole]).into_iter().map(|outline| Patch { outline, ..tile });
        frame.chain([Patch { ground, outline: square, ..tile }]).collect()
    }

    /// Cuts off the corners on which a column stands.
    fn bevelled(&self, patch: Patch) -> Patch {
        let mut outline = Vec::with_capacity(patch.outline.len());
        for [before, corner, after] in geom::corners(&patch.outline) {
            let at = IVec2::new(corner.x, corner.z);
            if at % self.cell != IVec2::ZERO || !self.posts.contains(&(at / self.cell)) {
                outline.push(corner);
                continue;
            }
            let diamond = self.diamond((at / self.cell).as_dvec2());
            let toward =
                |to: Point| WAYS.iter().position(|&way| way == (IVec2::new(to.x, to.z) - at).signum());
            outline.extend([before, after].into_iter().filter_map(toward).map(|way| diamond[way]));
        }
        Patch { outline, ..patch }
    }

    /// Gives each patch of floor the loose corners that lie on its edges.
    fn weld(&mut self) {
        let by_x: BTreeSet<(i32, i32)> = self.loose.iter().map(|corner| (corner.x, corner.z)).collect();
        let by_z: BTreeSet<(i32, i32)> = self.loose.iter().map(|corner| (corner.z, corner.x)).collect();
        for patch in self.sketch.patches.iter_mut().filter(|patch| patch.ground == Ground::Floor) {
            let mut outline = Vec::with_capacity(patch.outline.len());
            for (from, to) in geom::edges(&patch.outline) {
                outline.push(from);
                let (first, low, high) = (outline.len(), from.min(to), from.max(to));
                if from.x == to.x && from.z != to.z {
                    outline.extend(
                        by_x.range((low.x, low.z + 1)..(high.x, high.z)).map(|&(x, z)| Point::new(x, z)),
                    );
                } else if from.z == to.z && from.x != to.x {
                    outline.extend(
                        by_z.range((low.z, low.x + 1)..(high.z, high.x)).map(|&(z, x)| Point::new(x, z)),
                    );
                }
                if to < from {
                    outline[first..].reverse();
                }
            }
            patch.outline = outline;
        }
    }
}
