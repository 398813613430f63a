//! A play-through: a body that picks up keys and opens doors.

use glam::{DVec2, DVec3};

use crate::base::geom::{self, Bounds, Point, metres};
use crate::dungeon::Dungeon;
use crate::dungeon::way::{lacking, legs};
use crate::stages::furnish::{MarkerKind, Recess, TrapKind};
use crate::stages::sketch::DoorKind;
use crate::stages::walk::{Body, RADIUS, Spot};

/// In metres a second.
const WALKING: f64 = 3.2;
const RUNNING: f64 = 7.0;
/// How near a key or the exit has to be, in metres.
const PICKING_UP: f64 = 1.3;
/// How near a trap is sprung, in metres.
const SPRINGING: f64 = 0.7;
/// How near a door opens when one walks at it, and when one tries it, in metres.
const PUSHING: f64 = RADIUS + 1.1;
const TRYING: f64 = 2.5;
/// The longest that the body moves without looking for keys and doors, in seconds.
const TICK: f64 = 0.05;
/// A longer frame counts as this long, in seconds.
const LONGEST_FRAME: f64 = 1.0;

/// What the player does during a frame.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Controls {
    /// Which way to walk. Only its direction counts.
    pub way: DVec2,
    pub runs: bool,
    /// Tries the doors within reach, which is the only way to find a secret one.
    pub tries: bool,
}

/// Something to tell the player. Numbers are locks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum News {
    FoundKey(usize),
    NeedsKey(usize),
    Unlocked(usize),
    /// One has started behind this lock, and maybe behind earlier ones.
    #[cfg(feature = "viewer")]
    GivenKey(usize),
    FoundSecret,
    /// One has tried a one-way door from the wrong side, or from the right one.
    Barred,
    Unbarred,
    Sprung(TrapKind),
    Fell,
    Finished,
}

#[derive(Clone, Debug)]
pub(crate) struct Game {
    pub body: Body,
    /// The keys that have been picked up and the traps that have been sprung, as markers.
    pub taken: Vec<usize>,
    /// The locks to which all keys are held.
    pub keys: Vec<usize>,
    /// For each doorway.
    pub is_open: Vec<bool>,
    /// The last thing that happened.
    pub news: Option<News>,
}

impl Game {
    pub fn new(dungeon: &Dungeon, spot: Spot) -> Self {
        let doors = dungeon.contents.doors.iter().zip(&dungeon.plan.doorways);
        let is_open = doors
            .map(|(door, doorway)| door.kind == DoorKind::Arch || doorway.sector == spot.sector)
            .collect();
        Self {
            body: Body::new(&dungeon.plan, spot),
            taken: Vec::new(),
            keys: Vec::new(),
            is_open,
            news: None,
        }
    }

    /// Puts the body at a spot, with the keys that it would have taken to get there.
    #[cfg(feature = "viewer")]
    pub fn skip_to(&mut self, dungeon: &Dungeon, spot: Spot) {
        let (plan, doors) = (&*dungeon.plan, &dungeon.contents.doors);
        self.body = Body::new(plan, spot);
        plan.doorway_at(spot.sector).into_iter().for_each(|doorway| self.is_open[doorway] = true);
        let Some(last) = doors.iter().filter_map(|door| door.lock).max() else { return };
        let ends = [dungeon.contents.start, spot];
        let reaches = |held: &[usize]| {
            dungeon
                .walk()
                .graph
                .search(plan, ends, |doorway, _| doors[doorway].lock.is_none_or(|lock| held.contains(&lock)))
                .is_some()
        };
        if reaches(&self.keys) {
            return;
        }
        // Of all other keys, each is left out that the way can do without.
        let lacking = Vec::from_iter((0..=last).filter(|lock| !self.keys.contains(lock)));
        let mut held = [self.keys.as_slice(), &lacking].concat();
        if !reaches(&held) {
            return;
        }
        for &lock in lacking.iter().rev() {
            held.retain(|&other| other != lock);
            if !reaches(&held) {
                held.push(lock);
                self.news.get_or_insert(News::GivenKey(lock));
            }
        }
        self.keys = held;
    }

    pub fn advance(&mut self, dungeon: &Dungeon, controls: Controls, seconds: f64) {
        let velocity = controls.way.normalize_or_zero() * if controls.runs { RUNNING } else { WALKING };
        let (seconds, plan) = (seconds.min(LONGEST_FRAME), &*dungeon.plan);
        let ticks = (seconds / TICK).ceil().max(1.0);
        for _ in 0..ticks as u32 {
            self.work_doors(dungeon, controls);
            let props = dungeon.contents.blockers_in(plan.sectors[self.body.spot.sector].space);
            let is_near = |recess: &&Recess| {
                !self.is_open[recess.doorway]
                    && plan.level_of(plan.sector_of(recess.face)) == plan.level_of(self.body.spot.sector)
            };
            let screens = dungeon
                .contents
                .recesses
                .iter()
                .filter(is_near)
                .filter_map(|recess| Some((recess.screen(plan)?, 0.0)));
            let props = Vec::from_iter(props.iter().copied().chain(screens));
            self.body.advance(plan, velocity, seconds / ticks, &props, |doorway| !self.is_open[doorway]);
            if self.body.is_falling() {
                self.news = Some(News::Fell);
            }
            let near = dungeon.contents.markers_in(plan.sectors[self.body.spot.sector].space);
            for (index, marker) in
                near.filter(|(_, marker)| marker.spot.position(plan).distance(self.body.feet()) < PICKING_UP)
            {
                if let Some(lock) = marker.lock.filter(|_| !self.taken.contains(&index)) {
                    self.taken.push(index);
                    let is_whole =
                        !self.keys.contains(&lock) && lacking(&dungeon.contents, lock, &self.taken).is_none();
                    self.keys.extend(is_whole.then_some(lock));
                    self.news = Some(News::FoundKey(lock));
                } else if marker.kind == MarkerKind::Exit {
                    self.news = Some(News::Finished);
                } else if let Some(trap) = marker.trap
                    && plan.sectors[marker.spot.sector].ground.is_walkable()
                    && marker.spot.at.distance(self.body.spot.at) < SPRINGING
                    && !self.taken.contains(&index)
                {
                    self.taken.push(index);
                    self.news = Some(News::Sprung(trap));
                }
            }
        }
    }

    fn work_doors(&mut self, dungeon: &Dungeon, controls: Controls) {
        let (plan, at) = (&*dungeon.plan, self.body.spot.at);
        let near = plan.sectors_near(Bounds::of([Point::near(at)]).grown(geom::mm(TRYING)));
        let on_this_floor =
            near.filter(|&sector| (metres(plan.sectors[sector].floor) - self.body.feet().y).abs() < 1.0);
        let doors = on_this_floor
            .filter_map(|sector| plan.doorway_at(sector))
            .map(|doorway| (doorway, plan.doorways[doorway].span));
        let recesses = dungeon.contents.recesses.iter().filter(|recess| {
            plan.level_of(plan.sector_of(recess.face)) == plan.level_of(self.body.spot.sector)
        });
        for (doorway, span) in
            doors.chain(recesses.filter_map(|recess| Some((recess.doorway, recess.screen(plan)?))))
        {
            let door = dungeon.contents.doors[doorway];
            let (offset, half_width) = (geom::nearest_on(span, at) - at, span[0].distance(span[1]) / 2.0);
            // Only from before the door, not through the wall beside it.
            let is_before =
                (at - span[0].midpoint(span[1])).project_onto(span[1] - span[0]).length() < half_width;
            let is_pushed =
                offset.length() < PUSHING && offset.dot(controls.way) > 0.0 && door.kind != DoorKind::Secret;
            if self.is_open[doorway]
                || !is_before
                || !(is_pushed || controls.tries && offset.length() < TRYING)
            {
                continue;
            }
            self.is_open[doorway] = door.lock.is_none_or(|lock| self.keys.contains(&lock))
                && !door.is_barred(&plan.doorways[doorway], at);
            self.news = match door.lock {
                Some(lock) if self.is_open[doorway] => Some(News::Unlocked(lock)),
                Some(lock) => Some(News::NeedsKey(lock)),
                None if door.kind == DoorKind::OneWay => {
                    Some(if self.is_open[doorway] { News::Unbarred } else { News::Barred })
                }
                None => (door.kind == DoorKind::Secret).then_some(News::FoundSecret).or(self.news),
            };
        }
    }
}

/// The corners of the way from the start by the keys to the exit, and around the props.
pub(crate) fn walkthrough(dungeon: &Dungeon) -> Vec<DVec3> {
    let legs = legs(&dungeon.plan, &dungeon.contents, &dungeon.walk().graph);
    let mut path = Vec::from_iter(legs.iter().flat_map(|(spots, nodes)| dungeon.path(*spots, nodes)));
    path.dedup();
    path
}
