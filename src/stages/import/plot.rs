//! One level of a map, tile by tile, as its author drew it. Every reader gives this.

use glam::{DVec2, IVec2};
use pathfinding::prelude::bfs_reach;

use crate::base::error::{Error, Result};
use crate::base::limits::{LONGEST_SIDE, MOST_TILES};
use crate::base::tiles::Rect;
use crate::stages::sketch::{DoorKind, Label, SpaceKind, Topic};

/// North, east, south and west.
pub(super) const WAYS: [IVec2; 4] = [IVec2::NEG_Y, IVec2::X, IVec2::Y, IVec2::NEG_X];
/// How far from the origin a tile may lie. At the least `shell.cell_size` that is the longest side.
pub(super) const FURTHEST: i32 = (LONGEST_SIDE / 1.4) as i32;
/// How many places a warning names.
const MOST_NAMED: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Sign {
    #[default]
    Rock,
    Floor,
    Door(DoorKind),
    Down,
    Up,
    Pit,
    Column,
    /// A flight has been fitted here. No reader gives this or the next.
    Steps,
    UnderPit,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Tile {
    pub sign: Sign,
    pub is_wet: bool,
    /// An index into [`Plot::areas`].
    pub area: u32,
}

/// A room, or a stretch of corridor that the map says something about.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Area {
    pub label: Label,
    /// The square around it, if it is round.
    pub round: Option<Rect>,
    /// Set if passages may meet that square anywhere, and go on to the shape inside it.
    pub shape: Option<RoomForm>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum RoomForm {
    Circle,
    /// With so many equal sides.
    Polygon(u32),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Plot {
    /// The tiles that it has, in the map's own coordinates. All others are rock.
    pub rect: Rect,
    tiles: Vec<Tile>,
    /// The first is all plain corridors. Rooms are numbered in this order.
    pub areas: Vec<Area>,
    /// Those that do not stand in the middle of a tile, in tiles.
    pub columns: Vec<DVec2>,
    /// What is written about the door or the trap on a tile.
    pub remarks: Vec<(IVec2, Topic, String)>,
    pub start: Option<IVec2>,
    /// The line of the file that each row is on, if it has lines.
    pub lines: Vec<usize>,
    /// Each cause with the tiles that it holds for.
    warnings: Vec<(&'static str, Vec<IVec2>)>,
}

/// Fails if there are more than the limit.
pub(super) fn check_tiles(count: u64) -> Result<()> {
    if count <= MOST_TILES {
        return Ok(());
    }
    Err(Error::input(format_args!("has {count} tiles of rock and floor, but the limit is {MOST_TILES}")))
}

pub(super) fn places(rect: Rect) -> impl Iterator<Item = IVec2> {
    rect.places().map(IVec2::from)
}

/// The smallest rectangle that holds the tiles.
pub(super) fn around(tiles: impl IntoIterator<Item = IVec2>) -> Rect {
    let corners = tiles.into_iter().map(|at| (at, at)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    let (min, max) = corners.unwrap_or_default();
    Rect::spanning(min.into(), max.into())
}

impl Plot {
    /// All rock. Fails if that is past a limit.
    pub fn new(rect: Rect) -> Result<Self> {
        let side = rect.width.max(rect.height);
        if side > FURTHEST {
            return Err(Error::input(format_args!("is {side} tiles across, but the limit is {FURTHEST}")));
        }
        check_tiles(rect.width as u64 * rect.height as u64)?;
        Ok(Self {
            rect,
            tiles: vec![Tile::default(); (rect.width * rect.height) as usize],
            areas: vec![Area { label: Label::new(SpaceKind::Corridor), round: None, shape: None }],
            columns: Vec::new(),
            remarks: Vec::new(),
            start: None,
            lines: Vec::new(),
            warnings: Vec::new(),
        })
    }

    /// The same, with more rock around it.
    pub fn widened(&self, rect: Rect) -> Self {
        Self { rect, tiles: places(rect).map(|at| self.tile(at)).collect(), ..self.clone() }
    }

    /// The tile's place in row order, if the plot has it.
    pub fn index(&self, at: IVec2) -> Option<usize> {
        let Rect { x, y, width, .. } = self.rect;
        self.rect.contains(at.x, at.y).then(|| ((at.y - y) * width + at.x - x) as usize)
    }

    pub fn tile_count(&self) -> usize {
        self.tiles.len()
    }

    pub fn tile(&self, at: IVec2) -> Tile {
        self.index(at).map_or_else(Tile::default, |index| self.tiles[index])
    }

    /// Does nothing off the plot.
    pub fn change(&mut self, at: IVec2, change: impl FnOnce(&mut Tile)) {
        if let Some(index) = self.index(at) {
            change(&mut self.tiles[index]);
        }
    }

    pub fn sign(&self, at: IVec2) -> Sign {
        self.tile(at).sign
    }

    pub fn set(&mut self, at: IVec2, sign: Sign) {
        self.change(at, |tile| tile.sign = sign);
    }

    /// Whether one can step on a tile from any side.
    pub fn is_open(&self, at: IVec2) -> bool {
        !matches!(self.sign(at), Sign::Rock | Sign::Steps)
    }

    pub fn area(&self, at: IVec2) -> &Area {
        &self.areas[self.tile(at).area as usize]
    }

    pub fn is_room(&self, at: IVec2) -> bool {
        self.is_open(at) && self.area(at).label.kind == SpaceKind::Room
    }

    /// Whether a tile is floor all over, with nothing on it.
    pub fn is_plain(&self, at: IVec2) -> bool {
        self.sign(at) == Sign::Floor && self.area(at).round.is_none()
    }

    pub fn add_area(&mut self, label: Label) -> u32 {
        self.areas.push(Area { label, round: None, shape: None });
        self.areas.len() as u32 - 1
    }

    /// Adds a line to what is written about the area of a tile. In a corridor it is for that tile alone.
    pub fn annotate(&mut self, at: IVec2, text: &str) {
        if self.tile(at).area == 0 {
            let area = self.add_area(Label::new(SpaceKind::Corridor));
            self.change(at, |tile| tile.area = area);
        }
        let area = self.tile(at).area as usize;
        let note = self.areas[area].label.note.get_or_insert_default();
        note.extend([if note.is_empty() { "" } else { "\n" }, text]);
    }

    /// The connected groups of the tiles that have a `class`, each of one class, in row order.
    pub fn groups<T: PartialEq>(&self, class: impl Fn(IVec2) -> Option<T>) -> Vec<Vec<IVec2>> {
        let (mut seen, mut groups) = (vec![false; self.tiles.len()], Vec::new());
        for (index, first) in places(self.rect).enumerate() {
            let Some(own) = (!seen[index]).then(|| class(first)).flatten() else { continue };
            let (mut group, mut next) = (vec![first], 0);
            seen[index] = true;
            while let Some(&from) = group.get(next) {
                next += 1;
                for at in WAYS.map(|way| from + way) {
                    let Some(index) = self.index(at).filter(|&index| !seen[index]) else { continue };
                    if class(at).as_ref() == Some(&own) {
                        seen[index] = true;
                        group.push(at);
                    }
                }
            }
            groups.push(group);
        }
        groups
    }

    /// The tiles that one walks to through those that are `allowed`, the nearest first.
    pub fn walk(&self, from: IVec2, allowed: impl Fn(IVec2) -> bool + Copy) -> impl Iterator<Item = IVec2> {
        bfs_reach(from, move |&at| {
            WAYS.map(|way| at + way).into_iter().filter(move |&next| self.is_open(next) && allowed(next))
        })
    }

    /// Whether all that is open beside `rect` stays connected, close by, if `rect` is walled up.
    pub fn has_way_round(&self, rect: Rect) -> bool {
        let is_outside = |at: IVec2| !rect.contains(at.x, at.y);
        let sides = places(rect).flat_map(|at| WAYS.map(|way| at + way));
        let mut beside: Vec<IVec2> = sides.filter(|&at| is_outside(at) && self.is_open(at)).collect();
        let Some(first) = beside.pop() else { return true };
        let is_close = |at: IVec2| is_outside(at) && rect.grown(3).contains(at.x, at.y);
        self.walk(first, is_close).for_each(|at| beside.retain(|&other| other != at));
        beside.is_empty()
    }

    pub fn warn(&mut self, at: IVec2, cause: &'static str) {
        match self.warnings.iter_mut().find(|(known, _)| *known == cause) {
            Some((_, tiles)) => tiles.push(at),
            None => self.warnings.push((cause, vec![at])),
        }
    }

    /// One line for each cause.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let place = |at: &IVec2| match self.lines.get(at.y as usize) {
            Some(line) => format!("line {line}, column {}", at.x + 1),
            None => format!("x {}, y {}", at.x, at.y),
        };
        self.warnings.iter().map(move |(cause, tiles)| {
            let mut named: Vec<String> = tiles.iter().take(MOST_NAMED).map(place).collect();
            named.extend((tiles.len() > MOST_NAMED).then(|| format!("{} more", tiles.len() - MOST_NAMED)));
            format!("{cause} (at {})", named.join("; "))
        })
    }
}
