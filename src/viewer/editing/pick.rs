//! What is under the pointer, and what has been selected.

use glam::DVec2;

use crate::base::geom::{self, Bounds, Point};
use crate::base::words::capital;
use crate::dungeon::Dungeon;
use crate::stages::edit::aim_of;
use crate::stages::furnish::TORCH;
use crate::stages::sketch::{SpaceKind, Uid};
use crate::theme::props::Bulk;

/// The target of the start, which has no uid.
const START: &str = "start";
/// Small things are picked in any room once the pointer's reach is under this many metres.
const CLOSE: f64 = 0.4;

/// A number is a place in the list of such things. Props and torches count within their space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::viewer) enum Subject {
    Space(SpaceKind),
    Door(usize),
    Pit,
    Prop(usize),
    Torch,
    Marker(usize),
    Start,
}

#[derive(Clone, Debug, PartialEq)]
pub(in crate::viewer) struct Pick {
    /// As an edit names it.
    pub target: String,
    pub subject: Subject,
    pub space: usize,
    pub level: usize,
    /// In metres.
    pub outline: Vec<DVec2>,
    pub at: DVec2,
}

pub(super) fn ring_around(at: DVec2, radius: f64) -> Vec<DVec2> {
    (0..12).map(|step| at + geom::heading(f64::from(step) * std::f64::consts::TAU / 12.0) * radius).collect()
}

pub(super) fn footprint(at: DVec2, along: DVec2, half: DVec2) -> Vec<DVec2> {
    [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
        .map(|corner| at + along.rotate(half * DVec2::from(corner)))
        .to_vec()
}

impl Pick {
    fn new(dungeon: &Dungeon, target: String, subject: Subject, sector: usize, outline: Vec<DVec2>) -> Self {
        let (plan, at) = (&dungeon.plan, Bounds::of(outline.iter().copied().map(Point::near)).middle());
        Self { target, subject, space: plan.sectors[sector].space, level: plan.level_of(sector), outline, at }
    }

    fn of_sector(dungeon: &Dungeon, uid: Uid, subject: Subject, sector: usize) -> Self {
        Self::new(
            dungeon,
            uid.to_string(),
            subject,
            sector,
            dungeon.plan.outline(sector).iter().map(|corner| corner.metres()).collect(),
        )
    }

    pub fn of_space(dungeon: &Dungeon, space: usize) -> Self {
        let (plan, own) = (&dungeon.plan, &dungeon.plan.spaces[space]);
        let outline = own.rings.iter().take(1).flat_map(|ring| plan.bends(ring)).map(Point::metres).collect();
        Self::new(dungeon, own.uid.to_string(), Subject::Space(own.label.kind), own.sectors.start, outline)
    }

    /// The markers of a space, the start, its torches and its props.
    pub fn things_in(dungeon: &Dungeon, space: usize) -> Vec<Self> {
        let (plan, contents) = (&dungeon.plan, &dungeon.contents);
        let (uid, furnished) = (plan.spaces[space].uid, &contents.spaces[space]);
        let markers = contents
            .markers_in(space)
            .filter(|(_, marker)| plan.sectors[marker.spot.sector].ground.is_walkable());
        let markers = markers.map(|(index, marker)| {
            let target = format!("{uid}/{}/{}", marker.kind.name(), marker.number);
            Self::new(
                dungeon,
                target,
                Subject::Marker(index),
                marker.spot.sector,
                ring_around(marker.spot.at, 0.45),
            )
        });
        let start = (space == plan.entrance).then(|| {
            Self::new(
                dungeon,
                START.to_owned(),
                Subject::Start,
                contents.start.sector,
                ring_around(contents.start.at, 0.45),
            )
        });
        let torches = (1..).zip(&furnished.torches).map(|(number, torch)| {
            Self::new(
                dungeon,
                format!("{uid}/{TORCH}/{number}"),
                Subject::Torch,
                plan.sector_of(torch.edge),
                ring_around(torch.at, 0.35),
            )
        });
        let props = furnished.props.iter().enumerate().map(|(index, prop)| {
            let (kind, number) = (
                &contents.library[prop.kind],
                furnished.props[..=index].iter().filter(|other| other.kind == prop.kind).count(),
            );
            let outline = if kind.is_round() {
                ring_around(prop.at, kind.half().x)
            } else {
                footprint(prop.at, prop.along, kind.half().max(DVec2::splat(0.15)))
            };
            Self::new(
                dungeon,
                format!("{uid}/{}/{number}", kind.name),
                Subject::Prop(index),
                prop.sector,
                outline,
            )
        });
        markers.chain(start).chain(torches).chain(props).collect()
    }

    pub fn named(dungeon: &Dungeon, target: &str) -> Option<Self> {
        let plan = &dungeon.plan;
        let among =
            |space: usize| Self::things_in(dungeon, space).into_iter().find(|thing| thing.target == target);
        let Some((uid, thing)) = aim_of(target) else { return among(plan.entrance) };
        let is_it = |other: Uid| other.level() == uid.level() && other.unplaced() == uid.unplaced();
        let door = plan.doorways.iter().enumerate().find(|(_, doorway)| is_it(doorway.uid));
        let door =
            door.map(|(index, doorway)| Self::of_sector(dungeon, uid, Subject::Door(index), doorway.sector));
        let pit = plan
            .pits
            .iter()
            .find(|pit| is_it(pit.uid))
            .map(|pit| Self::of_sector(dungeon, uid, Subject::Pit, pit.top));
        door.or(pit).or_else(|| {
            let space = plan.spaces.iter().position(|space| is_it(space.uid))?;
            if thing.is_some() { among(space) } else { Some(Self::of_space(dungeon, space)) }
        })
    }

    /// `reach` is how near the pointer has to come, in metres. From afar, only the space that `is_open` offers its small things.
    pub fn under(
        dungeon: &Dungeon,
        level: usize,
        at: DVec2,
        reach: f64,
        is_open: impl Fn(usize) -> bool,
    ) -> Option<Self> {
        let (plan, point) = (&dungeon.plan, Point::near(at));
        let near =
            plan.sectors_near(Bounds::around(at, reach)).filter(|&sector| plan.level_of(sector) == level);
        let gap = |sector: usize| geom::gap(plan.outline(sector), &[point]);
        let near = Vec::from_iter(near.filter(|&sector| gap(sector) <= reach * 0.7));
        if let Some((door, sector)) = near.iter().find_map(|&sector| Some((plan.doorway_at(sector)?, sector)))
        {
            return Some(Self::of_sector(dungeon, plan.doorways[door].uid, Subject::Door(door), sector));
        }
        let sector = near.into_iter().min_by(|&a, &b| gap(a).total_cmp(&gap(b)))?;
        if let Some(pit) = plan.pits.iter().find(|pit| pit.top == sector) {
            return Some(Self::of_sector(dungeon, pit.uid, Subject::Pit, sector));
        }
        let space = plan.sectors[sector].space;
        let is_hit = |thing: &Self| {
            let is_within =
                || geom::contains(&Vec::from_iter(thing.outline.iter().copied().map(Point::near)), point);
            match thing.subject {
                _ if thing.is_flat(dungeon) => is_open(space) && reach < CLOSE && is_within(),
                Subject::Prop(_) => (is_open(space) || reach < CLOSE) && is_within(),
                _ => (is_open(space) || reach < CLOSE) && thing.at.distance(at) < (reach * 0.6).max(0.45),
            }
        };
        Self::things_in(dungeon, space)
            .into_iter()
            .find(is_hit)
            .or_else(|| Some(Self::of_space(dungeon, space)))
    }

    /// Whether it is a rug or the like, by which one would rather drag the room.
    pub fn is_flat(&self, dungeon: &Dungeon) -> bool {
        matches!(self.subject, Subject::Prop(prop) if dungeon.library()[dungeon.contents.spaces[self.space].props[prop].kind].bulk == Bulk::Flat)
    }

    pub fn is_room(&self) -> bool {
        self.subject == Subject::Space(SpaceKind::Room)
    }

    /// The name of a prop, a torch or a marker.
    pub fn thing(&self) -> Option<&str> {
        Some(aim_of(&self.target)?.1?.0)
    }

    /// Such as "Broken column".
    pub fn noun(&self) -> String {
        capital(
            &match self.subject {
                Subject::Space(SpaceKind::Room) => "room",
                Subject::Space(SpaceKind::Corridor) => "corridor",
                Subject::Space(SpaceKind::Stair) => "stairs",
                Subject::Door(_) => "door",
                Subject::Pit => "pit",
                _ => self.thing().unwrap_or(START),
            }
            .replace('_', " "),
        )
    }

    /// Those of a room, each with the side that it is on, from -1 to 1 east and south.
    pub fn handles(&self) -> impl Iterator<Item = (DVec2, DVec2)> {
        let Bounds { min, max } = Bounds::of(self.outline.iter().copied().map(Point::near));
        let sides = (0..9)
            .filter(|&side| side != 4 && self.is_room())
            .map(|side| DVec2::new(f64::from(side % 3), f64::from(side / 3)) - 1.0);
        sides.map(move |side| (self.at + side * (max - min).metres() / 2.0, side))
    }
}
