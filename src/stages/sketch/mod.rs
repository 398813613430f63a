//! One level as a layout drew it. Every later stage works on this and knows no layout.

mod uid;
mod door;
mod dice;
mod drawn;
mod far;
mod hand;
mod intent;
mod mouths;
mod from_tiles;
mod levels;

pub(crate) use self::dice::{BY_NUMBER, Cup, Dice, Rolling};
pub use self::door::DoorKind;
pub(crate) use self::drawn::{Content, Remark, Shaft, Topic};
pub(crate) use self::from_tiles::{CutTiles, TilePatch};
pub(crate) use self::hand::{Belonging, CLAIMS, GONE, Handwork, Lapse, Touch};
pub(crate) use self::intent::{Axis, Leaning};
pub(crate) use self::levels::{GOING, Levels, RISE, TALLEST_STOREY};
pub(crate) use self::uid::Uid;
use std::collections::BTreeMap;

use glam::IVec2;

use crate::base::geom::{Bounds, Point};
use crate::base::params::Note;
use crate::base::seed::Seed;
use crate::base::tiles::{Cell, Tiles};
pub(crate) use crate::theme::furnishing::{NAMES_FILE, PURPOSES};

/// How deep a doorway is, along its passage, in millimetres.
pub(crate) const DOORWAY_DEPTH: i32 = 300;
/// How far a door frame reaches into its passage from each wall and from the ceiling, in metres.
pub(crate) const JAMB: f64 = 0.15;
/// The least rock between two passages, in metres.
pub(crate) const ROCK: f64 = 0.4;
/// The tag of the passage or the stair by which one comes in. The first edge of its first patch has the outer gate.
pub(crate) const WAY_IN: &str = "way_in";

/// How far a leaf may reach from a doorway of some width, in metres. A wide door has two.
pub(crate) fn leaf_reach(width: f64) -> f64 {
    if width > 1.5 + 2.0 * JAMB + 0.01 { width / 2.0 } else { width }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Sketch {
    /// A label for each space. The patches of one space must be connected.
    pub spaces: Vec<Label>,
    pub patches: Vec<Patch>,
    /// The room in which the player arrives, as an index into `spaces`.
    pub entrance: usize,
    /// The very spot in that room, and one to look towards, if the layout has chosen them.
    pub arrival: Option<[Point; 2]>,
    /// The middle of the map or the grid that it was drawn on, which no room's coming or going moves.
    pub middle: Option<Point>,
    /// How many times as wide as usual all its rooms are drawn, if one parameter scales them.
    pub scale: Option<f64>,
    /// Whether it was drawn in register with the level above, and with the stairs and pits between them.
    pub is_joined: bool,
    /// Whether it is a map that gets no way in, climax, short cut or trap but those that it has.
    pub is_as_drawn: bool,
    /// What it is, such as `temple`, if its layout builds several things.
    pub building: Option<String>,
    /// Whether the way in should be a stair, if the layout minds.
    pub is_buried: Option<bool>,
    /// Why it is not what was asked for, and must not be built.
    pub refusal: Option<String>,
    /// The tiles that it was drawn on, if any, labelled with indices into `spaces`.
    pub tiles: Option<Tiles>,
    /// The tiles that edits have changed since, on that map or beyond it, if they are to be rounded.
    pub retiled: BTreeMap<[i32; 2], Cell>,
    /// Set if the walls of its tiles are to be rounded, once stairs have been carved.
    pub natural: Option<Natural>,
    /// What a map's author wrote about single places.
    pub remarks: Vec<Remark>,
    /// The flights that a map drew towards a level which is not its own.
    pub shafts: Vec<Shaft>,
    pub marks: Vec<Mark>,
    pub notes: Vec<Note>,
    pub lapses: Vec<Lapse>,
    /// 0, unless the level has a seed of its own, which then rolls its names and contents too.
    pub salt: u32,
    /// The height of its floor in millimetres, which stacking sets.
    pub elevation: i32,
    /// From 0 to 1, how much its ceilings differ and its cave floors roll, which relief sets.
    pub relief: f64,
    /// Where the corner of its first tile lies, which stacking sets.
    pub origin: Point,
}

/// The [scale](Sketch::scale) of tiles that are `size` millimetres wide.
pub(crate) fn tile_scale(size: i32) -> f64 {
    f64::from(size) / 2000.0
}

/// What rounding needs to know.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Natural {
    pub seed: Seed,
    /// The width of a tile in millimetres.
    pub cell: i32,
}

impl Sketch {
    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.patches.iter().flat_map(|patch| &patch.outline).copied())
    }

    pub fn shift(&mut self, by: Point) {
        let corners = self.patches.iter_mut().flat_map(|patch| &mut patch.outline);
        let marks = self.marks.iter_mut().flat_map(|mark| [&mut mark.from, &mut mark.to]);
        let spots = self.arrival.iter_mut().flatten().chain([&mut self.origin]).chain(&mut self.middle);
        let remarks = self.remarks.iter_mut().map(|remark| &mut remark.at);
        let shafts = self.shafts.iter_mut().flat_map(|shaft| {
            let boxes = [&mut shaft.flight, &mut shaft.beyond].into_iter();
            let treads = shaft.treads.iter_mut().flat_map(|tread| &mut tread.outline);
            treads.chain(boxes.flat_map(|bounds| [&mut bounds.min, &mut bounds.max]))
        });
        let axes = self.spaces.iter_mut().filter_map(|label| Some(&mut label.axis.as_mut()?.middle));
        let all = corners.chain(marks).chain(spots).chain(remarks).chain(shafts).chain(axes);
        all.for_each(|point| *point = *point + by);
    }
}

/// What a space is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SpaceKind {
    Room,
    Corridor,
    /// A flight of treads, from its top down. It leads to the next level, or out of the dungeon,
    /// and then ends in a wall.
    Stair,
}

/// What a layout says about a space. Later stages keep it and fill in what is blank.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Label {
    pub kind: SpaceKind,
    /// Without one, it is known only by its place among the others.
    pub uid: Option<Uid>,
    pub name: Option<String>,
    /// Whether that name is only a noun, which other rooms may have too.
    pub takes_adjective: bool,
    /// Whether it is too slight for the exit or a stair, as long as another room will do.
    pub is_minor: bool,
    /// Whether it has only the ways in that the layout gave it: no pit, stair or short cut comes out in it.
    pub is_closed: bool,
    /// One of the [`PURPOSES`], if the layout decides that.
    pub purpose: Option<&'static str>,
    pub axis: Option<Axis>,
    /// How far a room's floor lies over that of its level at its openings, in millimetres.
    pub floor: i32,
    /// The middle of its dais, and the way from the room to that.
    pub dais: Option<(Point, IVec2)>,
    pub theme: Option<String>,
    /// What a map's author wrote about it.
    pub note: Option<String>,
    /// How many keys that author put in it. The drawn locks of its level need all such keys.
    pub keys: usize,
    /// All its monsters and treasure, if that author stocked it.
    pub stock: Option<Vec<Content>>,
    /// `spine` marks the main route, and `hewn` gives a space its theme's bare rock. A map may
    /// have an `ending`, and parts that are `unreachable`.
    pub tags: Vec<&'static str>,
    /// The north-west corner of its box before any rounding, from which edits measure places in it. Rounding
    /// sets it, or else the plan.
    pub corner: Point,
    pub hand: Option<Box<Handwork>>,
}

impl Label {
    pub fn new(kind: SpaceKind) -> Self {
        Self {
            kind,
            uid: None,
            name: None,
            takes_adjective: false,
            is_minor: false,
            is_closed: false,
            purpose: None,
            axis: None,
            floor: 0,
            dais: None,
            theme: None,
            note: None,
            keys: 0,
            stock: None,
            tags: Vec::new(),
            corner: Point::default(),
            hand: None,
        }
    }

    pub fn born(kind: SpaceKind, uid: Uid) -> Self {
        Self { uid: Some(uid), ..Self::new(kind) }
    }

    /// The [word](Uid::word) of its uid.
    pub fn word(&self) -> u64 {
        self.uid.map_or(0, Uid::word)
    }

    pub fn hand(&self) -> &Handwork {
        self.hand.as_deref().unwrap_or(&hand::UNTOUCHED)
    }

    pub fn hand_mut(&mut self) -> &mut Handwork {
        self.hand.get_or_insert_default()
    }

    /// The seed of its markers or its props.
    pub fn rolled(&self, seed: Seed) -> Seed {
        if self.hand().rolls == 0 { seed } else { seed.child("again").nth(self.hand().rolls) }
    }

    pub fn tagged(mut self, tag: &'static str) -> Self {
        self.tags.push(tag);
        self
    }
}

/// A simple polygon of floor. Two patches open on each other where they have the same edge, corner
/// for corner; every other edge is a wall.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Patch {
    pub space: usize,
    pub ground: Ground,
    pub outline: Vec<Point>,
    /// How far its floor lies over that of its level, in millimetres.
    pub height: i32,
    /// Whether water stands on it in any theme.
    pub is_wet: bool,
    /// Whether it has a rail wherever it ends in a ledge.
    pub is_railed: bool,
    /// What the uid of a doorway or a pit is [derived](Uid::derived) from.
    pub key: u64,
    pub leaning: Option<Leaning>,
    /// The kind of door that an edit has chosen for a doorway.
    pub chosen: Option<DoorKind>,
    /// Whether it was carved into its level, and so is not rounded with that.
    pub is_carved: bool,
}

impl Patch {
    pub fn dry(space: usize, ground: Ground, outline: Vec<Point>) -> Self {
        Self {
            space,
            ground,
            outline,
            height: 0,
            is_wet: false,
            is_railed: false,
            key: 0,
            leaning: None,
            chosen: None,
            is_carved: false,
        }
    }
}

/// What a piece of floor is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ground {
    Floor,
    /// Four corners, at least [`DOORWAY_DEPTH`] deep. Its first and third edges are the open ones. Without
    /// a kind of door, furnishing picks one.
    Doorway(Option<DoorKind>),
    /// A column stands in its middle, and routes go around the whole patch.
    Pillar,
    /// A step of a flight. It has four corners; its first edge
    /// is towards the top of the flight, and its third towards the foot.
    Tread,
    /// A step inside a room or a corridor, under its ceiling.
    Step,
    /// A hole that opens on the [`Self::UnderPit`] with the same outline on the next level.
    Pit,
    /// Floor without a ceiling.
    UnderPit,
}

impl Ground {
    /// Whether one can stand anywhere on it.
    pub fn is_walkable(self) -> bool {
        !matches!(self, Self::Pillar | Self::Pit)
    }
}

/// A line of an overlay that shows how the level was made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Mark {
    pub kind: MarkKind,
    pub from: Point,
    pub to: Point,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MarkKind {
    /// A line of the unperturbed grid.
    Grid,
    /// From a point's place on the grid to where it moved.
    Point,
    Link,
    /// A link of the trunk.
    Spine,
    /// A circle around `from` that passes through `to`.
    HardRock,
}
