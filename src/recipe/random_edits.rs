//! Edits of every kind, drawn at random for `audit --random` and the property tests.

use std::sync::Arc;

use glam::DVec2;

use super::Recipe;
use super::edit_keys::things;
use crate::base::geom::{self, Bounds, Point, heading, metres};
use crate::base::seed::{Seed, Stream};
use crate::stages::edit::{Change, Edit};
use crate::stages::furnish::{Contents, TORCH};
use crate::stages::plan::Plan;
use crate::stages::sketch::{DoorKind, PURPOSES, SpaceKind};
use crate::theme;

/// The chance that a recipe is edited, and then that it is rolled again and edited some more.
const EDITED: f64 = 0.6;
const REROLLED: f64 = 0.4;
/// A larger recipe takes too long to build several times.
const LARGEST: u64 = 40_000;

struct Whim<'a> {
    recipe: &'a Recipe,
    plan: &'a Plan,
    contents: &'a Contents,
    random: &'a mut Stream,
}

impl Recipe {
    /// Adds the edits of the random recipe `number`. `furnish` gives the dungeon of a recipe, if it has one.
    pub(crate) fn edit_at_random(
        &mut self,
        number: u64,
        mut furnish: impl FnMut(&Self) -> Option<(Arc<Plan>, Arc<Contents>)>,
    ) {
        let mut random = Seed::new("random edits").keyed(number).stream();
        for (round, chance) in [EDITED, REROLLED, REROLLED].into_iter().enumerate() {
            if !random.chance(chance) || self.check().is_err() || self.whole_size() > LARGEST {
                return;
            }
            if round > 0 {
                self.set_seed(format!("{number}, {round}"));
            }
            let Some((plan, contents)) = furnish(self) else { return };
            let count = 1 + random.below(12);
            let mut whim = Whim { recipe: self, plan: &plan, contents: &contents, random: &mut random };
            let edits = Vec::from_iter((0..count).filter_map(|_| whim.edit()));
            let rooms = (0..whim.random.below(4)).filter_map(|_| whim.space(SpaceKind::Room));
            let mut pins = Vec::from_iter(rooms.map(|room| Edit::new(Change::PIN, plan.spaces[room].uid)));
            _ = self.add_edits(edits);
            if !pins.is_empty() {
                let edited = furnish(self);
                let edited = edited.as_ref().map(|(plan, contents)| (&**plan, &**contents));
                pins.iter_mut().for_each(|pin| pin.fill_pin(edited));
                _ = self.add_edits(pins);
            }
        }
    }
}

impl Whim<'_> {
    fn pick<T>(&mut self, all: impl IntoIterator<Item = T>) -> Option<T> {
        let all = Vec::from_iter(all);
        let place = self.random.below(all.len());
        all.into_iter().nth(place)
    }

    fn space(&mut self, kind: SpaceKind) -> Option<usize> {
        let spaces = &self.plan.spaces;
        self.pick((0..spaces.len()).filter(|&space| spaces[space].label.kind == kind))
    }

    /// The length that edits count in on a level, in metres, and whether that is a tile.
    fn unit(&self, level: usize) -> (f64, bool) {
        let cell = self.recipe.stacking().cell.filter(|_| self.recipe.canvas(level).is_tiled);
        (cell.map_or(1.0, metres), cell.is_some())
    }

    /// Up to `most` tiles, or twice as many metres.
    fn step(&mut self, level: usize, most: i32) -> [f64; 2] {
        let is_tiled = self.unit(level).1;
        [(); 2].map(|()| match self.random.below(3) {
            0 => 0.0,
            _ if is_tiled => self.random.between(-most, most).into(),
            _ => f64::from(self.random.between(-most * 20, most * 20)) / 10.0,
        })
    }

    /// A place on the floor of a space, in metres.
    fn spot(&mut self, space: usize) -> DVec2 {
        let outline =
            self.plan.outline(self.pick(self.plan.spaces[space].sectors.clone()).unwrap_or_default());
        geom::centroid(outline).lerp(outline[self.random.below(outline.len())].metres(), self.random.unit())
    }

    fn at(&mut self, space: usize) -> [f64; 2] {
        let own = &self.plan.spaces[space];
        ((self.spot(space) - own.label.corner.metres()) / self.unit(own.level).0).to_array()
    }

    fn door_kind(&mut self) -> Option<String> {
        self.pick(DoorKind::ALL).map(|kind| kind.name().to_owned())
    }

    fn edit(&mut self) -> Option<Edit> {
        let (plan, room) = (self.plan, self.space(SpaceKind::Room)?);
        let (level, uid) = (plan.spaces[room].level, |space: usize| plan.spaces[space].uid.to_string());
        let Bounds { min, max } = plan.bounds_of(room);
        let own = |at: DVec2, unit: f64| (at - plan.levels[level].origin.metres()) / unit;
        let near = |other: &usize| {
            *other != room
                && plan.spaces[*other].level == level
                && plan.bounds_of(*other).meets(Bounds { min, max }.grown(15_000))
        };
        let (door, unit) =
            (self.pick(plan.doorways.iter().map(|doorway| doorway.uid.to_string())), self.unit(level).0);
        let (change, target) = match self.random.below(27) {
            0..3 => (Change::Move { by: self.step(level, 3), turn: None }, uid(room)),
            3..6 => (
                Change::Resize {
                    by: self.step(level, 3),
                    corner: self.pick(["north-west", "south-west", "north-east"]).map(String::from),
                },
                uid(room),
            ),
            6 => (Change::Remove, uid(room)),
            7 => (Change::Remove, uid(self.space(SpaceKind::Corridor)?)),
            8 | 9 => (Change::Link { to: uid(self.pick(plan.rooms().filter(near))?) }, uid(room)),
            10 | 11 => {
                let (size, way) = (self.random.real(2.0, 7.0), heading(self.random.real(0.0, 6.3)));
                let middle = self.spot(room)
                    + way * ((max - min).metres().length() + size) * self.random.real(0.7, 1.5);
                let count = self.pick([2, 2, 3, 5, 9])?;
                let corner = |step: u32| {
                    middle
                        + heading(0.8 + f64::from(step) * std::f64::consts::TAU / f64::from(count))
                            * size
                            * self.random.real(0.6, 1.5)
                };
                let outline = (0..count).map(corner).map(|corner| own(corner, unit).to_array()).collect();
                let shape = (count == 2 && self.random.chance(0.5)).then(|| "circle".to_owned());
                (Change::Draw { outline, shape, doors: Some(1 + self.random.below(3)) }, String::new())
            }
            kind @ 12..15 => {
                let space = self.pick(plan.levels[level].spaces.clone())?;
                let (mut tile, mut way) = (own(self.spot(space), unit).floor().as_ivec2(), glam::IVec2::X);
                let stroke = (0..1 + self.random.below(if kind == 14 { 3 } else { 12 })).map(|step| {
                    way = (0..if step == 0 || self.random.chance(0.2) { self.random.below(4) } else { 0 })
                        .fold(way, |way, _| way.perp());
                    tile += way;
                    tile.to_array()
                });
                let tiles = stroke.collect();
                (if kind == 14 { Change::Fill { tiles } } else { Change::Dig { tiles } }, String::new())
            }
            15 | 16 => (Change::Door { kind: self.door_kind(), at: None }, door?),
            17 => (
                self.pick([Change::Remove, Change::Move { by: [0.0; 2], turn: None }]).map(|change| {
                    match change {
                        Change::Remove => change,
                        _ => Change::Move { by: self.step(level, 1), turn: None },
                    }
                })?,
                door?,
            ),
            18 => {
                let corridor = self.space(SpaceKind::Corridor)?;
                (Change::Door { kind: self.door_kind(), at: Some(self.at(corridor)) }, uid(corridor))
            }
            19 => {
                let locked =
                    plan.doorways.iter().zip(&self.contents.doors).filter(|door| door.1.lock.is_some());
                (Change::Key { to: uid(room) }, self.pick(locked)?.0.uid.to_string())
            }
            20 => {
                let (at, height) = (Some(self.at(room)), f64::from(self.random.between(-5, 5)) * 0.17);
                (
                    self.pick([Change::Start { at }, Change::Exit, Change::Raise { height }, Change::Roll])?,
                    uid(room),
                )
            }
            21 => {
                let targets = plan.stairs().map(uid).chain(plan.pits.iter().map(|pit| pit.uid.to_string()));
                let change = Change::Move { by: self.step(level, 3), turn: None };
                (if self.random.chance(0.8) { change } else { Change::Remove }, self.pick(targets)?)
            }
            22..25 => {
                let space = if self.random.chance(0.8) { room } else { self.space(SpaceKind::Corridor)? };
                let all = things(&self.contents.library);
                let (thing, turn) = (
                    self.pick(all.iter().chain(all[..4].iter().cycle().take(16)).cloned())?,
                    Some(self.random.real(0.0, 360.0).round()),
                );
                (Change::Place { thing, at: self.at(space), turn, rank: None, text: None }, uid(space))
            }
            25 => {
                let props = self.contents.spaces[room]
                    .props
                    .iter()
                    .map(|prop| self.contents.library[prop.kind].name.as_str());
                let thing = self.pick(
                    props
                        .chain(self.contents.markers_in(room).map(|marker| marker.1.kind.name()))
                        .chain([TORCH]),
                )?;
                let by = (Point::near(self.random.in_disc() * 3.0).metres() / unit).to_array();
                (
                    self.pick([Change::Remove, Change::Move { by, turn: Some(30.0) }])?,
                    format!("{}/{thing}/1", uid(room)),
                )
            }
            _ => {
                let text = self.pick(["<b>&\"x\"", "Crypte brûlée", "Two\nlines"])?.to_owned();
                let [purpose, theme] =
                    [self.pick(PURPOSES.iter())?.clone(), self.pick(theme::NAMES)?.to_owned()];
                let changes = [
                    Change::Name { text: text.clone() },
                    Change::Note { text },
                    Change::Purpose { text: purpose },
                    Change::Theme { text: theme },
                ];
                (self.pick(changes)?, uid(room))
            }
        };
        Some(Edit { level: target.is_empty().then_some(level as u32 + 1), ..Edit::new(change, target) })
    }
}
