//! A room or a corridor of a ward: the tiles that it claims, and where it can have doors.

use std::rc::Rc;

use glam::IVec2;

use super::claims::{TileBox, spanning, tiles_of};
use super::kinds::{Contour, RoomKind, Threshold};
use crate::base::tiles::STEPS;
use crate::stages::layout::shapes::NamedShape;
use crate::stages::sketch::Uid;

/// Axes of one's own on the grid, which may be mirrored.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bearing {
    pub at: IVec2,
    pub ahead: IVec2,
    pub right: IVec2,
}

impl Bearing {
    pub const PLAIN: Self = Self { at: IVec2::ZERO, ahead: IVec2::Y, right: IVec2::X };

    /// One that is only turned.
    pub fn turned(at: IVec2, ahead: IVec2) -> Self {
        Self { at, ahead, right: -ahead.perp() }
    }

    pub fn way(self, own: IVec2) -> IVec2 {
        self.right * own.x + self.ahead * own.y
    }

    pub fn tile(self, own: IVec2) -> IVec2 {
        self.at + self.way(own)
    }

    pub fn tiles(self, [one, other]: TileBox) -> TileBox {
        spanning(self.tile(one), self.tile(other))
    }

    /// The inverse of [`Self::way`].
    pub fn own(self, way: IVec2) -> IVec2 {
        IVec2::new(way.dot(self.right), way.dot(self.ahead))
    }

    /// One that is given in its own axes, on the grid.
    pub fn of(self, inner: Self) -> Self {
        Self { at: self.tile(inner.at), ahead: self.way(inner.ahead), right: self.way(inner.right) }
    }

    /// The mirror image of a port across the line ahead.
    pub fn mirror(self, port: WardPort) -> WardPort {
        let flip = |way: IVec2| self.way(self.own(way) * IVec2::new(-1, 1));
        WardPort { tile: self.at + flip(port.tile - self.at), way: flip(port.way) }
    }
}

/// A tile of floor, and the way from it into the wall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct WardPort {
    pub tile: IVec2,
    pub way: IVec2,
}

impl WardPort {
    pub fn out(self, steps: i32) -> IVec2 {
        self.tile + self.way * steps
    }
}

/// What a space is, in its own axes.
#[derive(Clone)]
pub(super) enum Mould<'a> {
    /// A box with so many tiles across and ahead, which is entered at its tile 0.
    Planned(&'a RoomKind, IVec2),
    /// A passage that was dug along these straight runs.
    Dug(Rc<[TileBox]>),
    Drawn(&'a NamedShape, Option<Uid>),
}

#[derive(Clone)]
pub(super) struct WardSpace<'a> {
    pub mould: Mould<'a>,
    pub bearing: Bearing,
    /// Twins have one pattern, and no two spaces have one key.
    pub pattern: u64,
    pub key: u64,
    pub ward: usize,
    pub is_goal: bool,
    /// Whether it is the goal, or lies behind that or behind a secret door.
    pub is_sealed: bool,
    /// Whether it is on the core's axis.
    pub is_main: bool,
    pub is_hewn: bool,
}

impl<'a> WardSpace<'a> {
    pub fn new(mould: Mould<'a>, bearing: Bearing, pattern: u64, key: u64) -> Self {
        Self {
            mould,
            bearing,
            pattern,
            key,
            ward: 0,
            is_goal: false,
            is_sealed: false,
            is_main: false,
            is_hewn: false,
        }
    }

    pub fn kind(&self) -> Option<&'a RoomKind> {
        if let Mould::Planned(kind, _) = self.mould { Some(kind) } else { None }
    }

    pub fn contour(&self) -> Option<Contour> {
        self.kind().map(|kind| kind.shape)
    }

    pub fn is_room(&self) -> bool {
        match self.mould {
            Mould::Planned(kind, size) => size.x > 1 && kind.shape != Contour::Ring,
            Mould::Dug(_) => false,
            Mould::Drawn(..) => true,
        }
    }

    /// Whether only a secret way may start in it.
    pub fn is_private(&self) -> bool {
        self.is_sealed || self.is_hewn || self.kind().is_some_and(|kind| kind.private)
    }

    /// Whether further wards may hang on it. Caves and the short corridors between bars stay as they are.
    pub fn is_host(&self) -> bool {
        let is_lock = |kind: &RoomKind| {
            !self.is_room()
                && kind.shape == Contour::Box
                && matches!(kind.door, Threshold::Bars | Threshold::Open)
        };
        !self.is_private() && self.kind().is_none_or(|kind| kind.shape != Contour::Cave && !is_lock(kind))
    }

    /// The box around it, in its own axes.
    pub fn own_box(&self) -> TileBox {
        match &self.mould {
            Mould::Planned(_, size) => {
                [IVec2::new(-((size.x - 1) / 2), 0), IVec2::new(size.x / 2, size.y - 1)]
            }
            Mould::Dug(runs) => runs
                .iter()
                .fold([IVec2::MAX, IVec2::MIN], |[min, max], run| [min.min(run[0]), max.max(run[1])]),
            Mould::Drawn(entry, _) => [IVec2::ZERO, entry.shape.size - 1],
        }
    }

    /// The tiles that it claims.
    pub fn boxes(&self) -> Vec<TileBox> {
        let [min, max] = self.own_box();
        let mut boxes = match &self.mould {
            Mould::Planned(kind, _) if kind.shape == Contour::Ring => {
                vec![
                    [min, max.with_y(min.y)],
                    [min.with_y(max.y), max],
                    [min, max.with_x(min.x)],
                    [min.with_x(max.x), max],
                ]
            }
            Mould::Planned(..) => vec![[min, max]],
            Mould::Dug(runs) => runs.to_vec(),
            Mould::Drawn(entry, _) => {
                let tiles = Vec::from_iter(entry.shape.tiles().map(|(at, _)| at));
                tiles.chunk_by(|&a, &b| b == a + IVec2::X).map(|run| [run[0], run[run.len() - 1]]).collect()
            }
        };
        boxes.iter_mut().for_each(|tiles| *tiles = self.bearing.tiles(*tiles));
        boxes
    }

    /// How many tiles an octagon or a cross loses at each corner.
    pub fn cut(&self) -> i32 {
        match self.mould {
            Mould::Planned(kind, size) if matches!(kind.shape, Contour::Octagon | Contour::Cross) => {
                (size.min_element() / 3).min(2)
            }
            _ => 0,
        }
    }

    /// How many tiles at its far end are the curve of an apse.
    pub fn curve(&self) -> i32 {
        (self.own_box()[1].x).max(2)
    }

    /// If a door can be at a port, whether that is in the middle of its wall.
    pub fn centring(&self, port: WardPort) -> Option<bool> {
        let (at, way) = (self.bearing.own(port.tile - self.bearing.at), self.bearing.own(port.way));
        let (kind, [min, max]) = match &self.mould {
            Mould::Planned(kind, _) => (kind, self.own_box()),
            Mould::Dug(_) => return Some(false),
            Mould::Drawn(entry, _) => {
                return entry
                    .shape
                    .exits
                    .iter()
                    .any(|exit| (exit.door, exit.outward) == (at + way, way))
                    .then_some(true);
            }
        };
        let (along, cut) = (usize::from(way.y == 0), self.cut());
        let edge = if way.element_sum() > 0 { max } else { min };
        let is_middle = at[along] == [0, max.y / 2][along];
        let is_allowed = match (kind.shape, along) {
            (Contour::Round | Contour::Cave, _) => is_middle,
            (Contour::Apse, 0) => way.y < 0,
            (Contour::Apse, _) => at.y <= max.y - self.curve(),
            (Contour::Niches, 0) => at.x != min.x && at.x != max.x,
            (Contour::Niches, _) => at.y % 2 == 1,
            _ => true,
        };
        let is_on_wall =
            at[1 - along] == edge[1 - along] && (min[along] + cut..=max[along] - cut).contains(&at[along]);
        (is_on_wall && is_allowed)
            .then(|| is_middle || along == 1 && !self.is_room() && [0, max.y].contains(&at.y))
    }

    /// Calls `visit` with each place for a door, and whether that is in the middle of its wall.
    pub fn ports(&self, mut visit: impl FnMut(WardPort, bool)) {
        let mut offer = |at: IVec2, way: IVec2| {
            let port = WardPort { tile: self.bearing.tile(at), way: self.bearing.way(way) };
            self.centring(port).into_iter().for_each(|is_centred| visit(port, is_centred));
        };
        let boxes = match &self.mould {
            Mould::Drawn(entry, _) => {
                return entry
                    .shape
                    .exits
                    .iter()
                    .for_each(|exit| offer(exit.door - exit.outward, exit.outward));
            }
            Mould::Dug(runs) => runs,
            Mould::Planned(..) => &[self.own_box()][..],
        };
        for (&[min, max], way) in boxes.iter().flat_map(|tiles| STEPS.map(|way| (tiles, IVec2::from(way)))) {
            let side = [
                IVec2::select(way.cmpgt(IVec2::ZERO), max, min),
                IVec2::select(way.cmplt(IVec2::ZERO), min, max),
            ];
            tiles_of(side).for_each(|at| offer(at, way));
        }
    }

    /// The port in the middle of its far wall.
    pub fn far_port(&self) -> WardPort {
        WardPort { tile: self.bearing.tile(IVec2::new(0, self.own_box()[1].y)), way: self.bearing.ahead }
    }

    /// The port in the side wall on one `hand`, which is 1 or -1, so many tiles `ahead`.
    pub fn side_port(&self, hand: i32, ahead: i32) -> WardPort {
        let across = self.own_box()[usize::from(hand > 0)].x;
        WardPort { tile: self.bearing.tile(IVec2::new(across, ahead)), way: self.bearing.right * hand }
    }

    /// The same, or the nearest to it at which a door can be.
    pub fn open_side_port(&self, hand: i32, ahead: i32) -> WardPort {
        let mut ports = [0, -1, 1, -2].into_iter().map(|step| self.side_port(hand, ahead + step));
        ports.find(|&port| self.centring(port).is_some()).unwrap_or(self.side_port(hand, ahead))
    }
}
