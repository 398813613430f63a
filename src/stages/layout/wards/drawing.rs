//! Puts a complex on tiles, and makes a sketch of those.

use glam::{DVec2, IVec2};
use rustc_hash::FxHashMap;

use super::claims::{TileBox, spanning, tiles_of};
use super::growth::Complex;
use super::kinds::{Contour, Threshold};
use super::plans::Blueprint;
use super::precinct::WardLink;
use super::space::{Mould, WardSpace};
use crate::base::geom::{self, Point};
use crate::base::tiles::{Cell, Rect, TileMap, Tiles};
use crate::stages::sketch::{Axis, DoorKind, Ground, Label, Leaning, Sketch, SpaceKind, Uid};

/// A room of fewer tiles gets no stair while another will do.
const SLIGHT: i32 = 10;

/// A complex on tiles. A planned room fills its box.
pub(super) struct Tiled<'a> {
    complex: &'a Complex<'a>,
    /// The tile of the complex that is the first of `tiles`.
    corner: IVec2,
    tiles: Tiles,
    /// The space of each label: the rooms from the entrance on, and then the corridors. After those, each link
    /// between two rooms has a label.
    spaces: Vec<usize>,
    links: Vec<&'a WardLink>,
    /// The link of each tile that has a door.
    doors: FxHashMap<IVec2, &'a WardLink>,
}

impl<'a> Tiled<'a> {
    pub fn new(complex: &'a Complex<'a>) -> Self {
        let (site, [min, max]) = (&complex.site, complex.site.claims.taken);
        let mut spaces = Vec::from_iter(0..site.spaces.len());
        spaces.sort_by_key(|&space| (!site.spaces[space].is_room(), space != complex.entrance));
        let mut labels = vec![0; spaces.len()];
        spaces.iter().enumerate().for_each(|(label, &space)| labels[space] = label);
        let tiles = Tiles::new(max.x - min.x + 3, max.y - min.y + 3);
        let mut all =
            Self { complex, corner: min - 1, tiles, spaces, links: Vec::new(), doors: FxHashMap::default() };
        for (space, &label) in site.spaces.iter().zip(&labels) {
            match space.mould {
                Mould::Drawn(entry, _) => entry
                    .shape
                    .tiles()
                    .for_each(|(at, cell)| all.fill([space.bearing.tile(at); 2], cell, label)),
                _ => space.boxes().into_iter().for_each(|tiles| all.fill(tiles, Cell::Floor, label)),
            }
        }
        for link in &site.links {
            let corridor = link.ends.into_iter().rev().find(|&end| !site.spaces[end].is_room());
            let label = corridor.map_or(labels.len() + all.links.len(), |corridor| labels[corridor]);
            all.links.extend(corridor.is_none().then_some(link));
            all.fill(spanning(link.tiles[0], link.tiles[1]), Cell::Floor, label);
            if !matches!(link.threshold, Threshold::Open | Threshold::Steps | Threshold::Wide) {
                all.fill([link.tiles[0]; 2], Cell::Door, label);
                all.doors.insert(link.tiles[0], link);
            }
        }
        all
    }

    fn fill(&mut self, tiles: TileBox, cell: Cell, label: usize) {
        tiles_of(tiles).map(|at| at - self.corner).for_each(|at| self.tiles.set(at.x, at.y, cell, label));
    }

    fn space(&self, label: usize) -> Option<&'a WardSpace<'a>> {
        self.spaces.get(label).map(|&space| &self.complex.site.spaces[space])
    }

    /// Planned rooms have the tiles whose middles are in their shapes.
    pub fn into_map(mut self) -> TileMap {
        const CELL: i32 = 2000;
        let mut rects = Vec::new();
        for room in Vec::from_iter(
            (0..self.spaces.len()).filter_map(|label| self.space(label)).filter(|space| space.is_room()),
        ) {
            let [min, max] = room.bearing.tiles(room.own_box());
            let outline = room.outline(CELL);
            for at in tiles_of([min, max]) {
                let middle = Point::new(at.x * CELL + CELL / 2, at.y * CELL + CELL / 2);
                if outline.as_ref().is_some_and(|outline| !geom::contains(outline, middle)) {
                    self.fill([at; 2], Cell::Rock, 0);
                }
            }
            rects.push(Rect::spanning((min - self.corner).into(), (max - self.corner).into()));
        }
        TileMap::from_tiles(&self.tiles, &rects)
    }

    /// The middle of the entrance's front tile is near the origin, so no other room moves it.
    pub fn sketch(&self, plan: &Blueprint, cell: i32) -> Sketch {
        let spaces = (0..self.spaces.len()).filter_map(|label| self.space(label)).map(label);
        let steps = |link: &&WardLink| Label {
            tags: Vec::from_iter((link.threshold == Threshold::Steps).then_some("steps")),
            ..Label::new(SpaceKind::Corridor)
        };
        let mut labels = Vec::from_iter(spaces.chain(self.links.iter().map(steps)));
        labels.iter_mut().for_each(|label| label.theme = plan.theme.map(|theme| theme.name().to_owned()));
        let mut sketch = Sketch::from_tiles(&self.tiles, &labels, 0, cell);
        sketch.shift(Point::new(self.corner.x * cell, self.corner.y * cell));
        for mut patch in std::mem::take(&mut sketch.patches) {
            if let Ground::Doorway(_) = patch.ground {
                let twice = patch.outline[0] + patch.outline[2];
                patch.leaning = self
                    .doors
                    .get(&IVec2::new(twice.x, twice.z).div_euclid(IVec2::splat(2 * cell)))
                    .map(|link| leaning(link));
            }
            match self.space(patch.space).filter(|space| space.is_room() && space.kind().is_some()) {
                Some(room) => sketch.patches.extend(room.patches(patch, cell)),
                None => sketch.patches.push(patch),
            }
        }
        for (label, space) in
            sketch.spaces.iter_mut().zip(self.spaces.iter().map(|&space| &self.complex.site.spaces[space]))
        {
            let (ahead, right) = (space.bearing.ahead, space.bearing.right);
            let is_even = space.is_room() && space.contour().is_some_and(|contour| contour != Contour::Cave);
            label.axis = is_even.then(|| Axis {
                middle: space.point(space.own_middle(), cell),
                ahead,
                right,
                pattern: space.pattern,
            });
            if let Mould::Drawn(entry, _) = space.mould {
                sketch.remarks.extend(entry.shape.remarks(|at| space.bearing.tile(at), cell));
            }
        }
        let entrance = self.space(0).filter(|space| space.kind().is_some());
        let middle = (self.complex.middle * f64::from(cell)).as_ivec2();
        Sketch {
            arrival: entrance.map(|space| [0.0, 1.0].map(|ahead| space.point(DVec2::Y * ahead, cell))),
            middle: Some(Point::new(middle.x, middle.y)),
            building: Some(plan.name.clone()),
            is_buried: Some(plan.is_buried),
            ..sketch
        }
    }
}

fn leaning(link: &WardLink) -> Leaning {
    let kind = match link.threshold {
        Threshold::Arch => Some(DoorKind::Arch),
        Threshold::Bars => Some(DoorKind::Portcullis),
        Threshold::Secret => Some(DoorKind::Secret),
        _ => None,
    };
    Leaning { kind, invites_lock: link.is_gateway, pattern: link.pattern }
}

/// A corridor gets its uid from the rooms that it opens on.
fn label(space: &WardSpace) -> Label {
    let born = Label::born(SpaceKind::Room, Uid::derived("ward", space.key));
    let mut label = match space.mould {
        _ if !space.is_room() => Label::new(SpaceKind::Corridor),
        Mould::Planned(kind, size) => Label {
            name: Some(kind.name.clone()),
            takes_adjective: true,
            purpose: kind.purpose,
            is_minor: space.is_private() || size.element_product() < SLIGHT,
            ..born
        },
        Mould::Drawn(entry, uid) => entry.describe(Label { uid: uid.or(born.uid), ..born }),
        Mould::Dug(_) => born,
    };
    let is_crawl = !space.is_room() && space.kind().is_some_and(|kind| kind.door == Threshold::Open);
    let tags = [
        (space.is_main, "spine"),
        (space.is_goal && !label.tags.contains(&"ending"), "ending"),
        (space.is_hewn || is_crawl || space.contour() == Some(Contour::Cave), "hewn"),
        (!space.is_room() && space.kind().is_some_and(|kind| kind.door == Threshold::Steps), "steps"),
    ];
    label.tags.extend(tags.into_iter().filter_map(|(holds, tag)| holds.then_some(tag)));
    Label { is_closed: space.is_sealed, ..label }
}
