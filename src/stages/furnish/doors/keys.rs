//! Lays the keys of all locks, whether a map drew them or they were rolled. It walks the dungeon as
//! a player would, and puts each key into what has been reached when its lock is to be opened.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::Lock;
use super::shortcuts::Loops;
use crate::base::seed::{Seed, Stream};
use crate::stages::furnish::course::Course;
use crate::stages::plan::Plan;
use crate::stages::sketch::{Dice, DoorKind, Ground, Lapse};

/// The key to a drawn lock lies in one of this many rooms, which were the last to be reached.
const LATEST_ROOMS: usize = 4;
/// A short cut that saves this many metres counts for a key's room as much as the greatest danger does.
const WORTHWHILE: f64 = 15.0;

/// Two keys within this many metres are found as one.
const TOGETHER: f64 = 24.0;

struct Walk<'a> {
    plan: &'a Plan,
    course: &'a Course,
    /// Set if there are to be short cuts.
    loops: Option<&'a Loops<'a>>,
    /// The rolled lock of each sector that has one.
    rolled: FxHashMap<usize, usize>,
    /// For each rolled lock, those of its doors that one has come to.
    met: Vec<Vec<usize>>,
    /// How many rolled locks are open.
    opened: usize,
    is_seen: Vec<bool>,
    /// Sectors to walk on, and drawn doors that one has come to.
    open: VecDeque<usize>,
    locked: VecDeque<usize>,
    secret: VecDeque<usize>,
    /// For each space, how many rolled locks were open when it was reached.
    reached: Vec<Option<usize>>,
    /// The rooms that have been reached and hold no key to a drawn lock, and the last that was reached.
    rooms: Vec<usize>,
    latest: usize,
    locks: Vec<Lock>,
    /// For each doorway, whether it belongs to one of those.
    has_key: Vec<bool>,
}

/// All locks, in an order in which they can be opened. `rolled` has the doorways of each rolled lock,
/// outer locks first. No key is behind a drawn secret door unless its lock is too.
pub(super) fn place(
    plan: &Plan,
    course: &Course,
    rolled: &[&[usize]],
    loops: Option<&Loops>,
    dice: Dice,
    seed: Seed,
) -> Vec<Lock> {
    let drawn = (0..plan.doorways.len()).filter(|&door| plan.doorways[door].kind == Some(DoorKind::Locked));
    if rolled.is_empty() && drawn.clone().next().is_none() {
        return Vec::new();
    }
    let (mut walk, mut random) =
        (Walk { loops, ..Walk::new(plan, course, rolled) }, seed.child("drawn").stream());
    loop {
        walk.spread();
        if let Some(place) = walk.locked.iter().position(|&sector| walk.can_unlock(sector)) {
            walk.unlock(place, &mut random);
        } else if walk.met.get(walk.opened).is_some_and(|doors| !doors.is_empty()) {
            walk.unlock_rolled(rolled[walk.opened], dice, seed);
        } else if let Some(sector) = walk.secret.pop_front() {
            walk.open.push_back(sector);
        } else if !walk.locked.is_empty() {
            // The map has a key behind its own lock.
            walk.unlock(0, &mut random);
        } else if let Some(doors) = rolled.get(walk.opened) {
            walk.unlock_rolled(doors, dice, seed);
        } else {
            break;
        }
    }
    drawn.for_each(|doorway| walk.give_key(doorway, |walk| walk.latest));
    walk.locks
}

impl<'a> Walk<'a> {
    fn new(plan: &'a Plan, course: &'a Course, rolled: &[&[usize]]) -> Self {
        let doors = (0..).zip(rolled).flat_map(|(lock, doors)| doors.iter().map(move |&door| (door, lock)));
        let mut is_seen = vec![false; plan.sectors.len()];
        is_seen[course.start.sector] = true;
        Self {
            plan,
            course,
            loops: None,
            rolled: doors.map(|(door, lock)| (plan.doorways[door].sector, lock)).collect(),
            met: vec![Vec::new(); rolled.len()],
            opened: 0,
            is_seen,
            open: VecDeque::from([course.start.sector]),
            locked: VecDeque::new(),
            secret: VecDeque::new(),
            reached: vec![None; plan.spaces.len()],
            rooms: Vec::new(),
            latest: plan.entrance,
            locks: Vec::new(),
            has_key: vec![false; plan.doorways.len()],
        }
    }

    /// Goes wherever no lock or secret door is in the way.
    fn spread(&mut self) {
        let plan = self.plan;
        while let Some(sector) = self.open.pop_front() {
            let space = plan.sectors[sector].space;
            if self.course.centres[space].sector == sector {
                self.reached[space] = Some(self.opened);
                if plan.spaces[space].is_room() {
                    self.latest = space;
                    self.rooms.extend((space != plan.entrance).then_some(space));
                }
            }
            for next in self.course.ways.from(sector) {
                if std::mem::replace(&mut self.is_seen[next], true) {
                    continue;
                }
                match plan.sectors[next].ground {
                    Ground::Doorway(Some(DoorKind::Locked)) => self.locked.push_back(next),
                    Ground::Doorway(Some(DoorKind::Secret)) => self.secret.push_back(next),
                    Ground::Doorway(None) => match self.rolled.get(&next) {
                        Some(&lock) if lock >= self.opened => self.met[lock].push(next),
                        _ => self.open.push_back(next),
                    },
                    _ => self.open.push_back(next),
                }
            }
        }
    }

    /// The space of each key that the map has on the level of a sector.
    fn noted_keys(&self, sector: usize) -> impl Iterator<Item = usize> + use<'a> {
        let plan = self.plan;
        // A door that an edit has locked has a key of its own.
        let is_drawn = plan.doorway_at(sector).is_some_and(|door| !plan.doorways[door].is_chosen);
        let spaces = plan.levels[plan.level_of(sector)].spaces.clone().filter(move |_| is_drawn);
        spaces.flat_map(|space| std::iter::repeat_n(space, plan.spaces[space].label.keys))
    }

    fn can_unlock(&self, sector: usize) -> bool {
        self.noted_keys(sector).all(|space| self.reached[space].is_some())
    }

    /// Opens one of the drawn locks that one has come to.
    fn unlock(&mut self, place: usize, random: &mut Stream) {
        let Some(sector) = self.locked.remove(place) else { return };
        self.open.push_back(sector);
        let Some(doorway) = self.plan.doorway_at(sector) else { return };
        self.give_key(doorway, |walk| {
            let back = random.below(walk.rooms.len().min(LATEST_ROOMS));
            if walk.rooms.is_empty() { walk.latest } else { walk.rooms.remove(walk.rooms.len() - 1 - back) }
        });
    }

    /// Gives a drawn lock the keys that the map has, or else one in a `room`.
    fn give_key(&mut self, doorway: usize, room: impl FnOnce(&mut Self) -> usize) {
        if self.has_key[doorway] {
            return;
        }
        let (plan, sector) = (self.plan, self.plan.doorways[doorway].sector);
        let keys: Vec<usize> = self.noted_keys(sector).collect();
        let is_alike = |&other: &usize| {
            let other = &plan.doorways[other];
            other.kind == Some(DoorKind::Locked)
                && !other.is_chosen
                && plan.level_of(other.sector) == plan.level_of(sector)
        };
        let lock = match keys.is_empty() {
            true => Lock { doors: vec![doorway], keys: vec![room(self)], is_noted: false },
            false => {
                Lock { doors: (0..plan.doorways.len()).filter(is_alike).collect(), keys, is_noted: true }
            }
        };
        lock.doors.iter().for_each(|&door| self.has_key[door] = true);
        self.locks.push(lock);
    }

    /// The key to a rolled lock is worth a detour. If it can, it lies behind the lock before it, or
    /// else far from other keys, and where a short cut can lead back.
    fn unlock_rolled(&mut self, doors: &[usize], dice: Dice, seed: Seed) {
        let (lock, seed) = (self.opened, seed.child("keys"));
        let score = |room: usize| {
            let is_new = lock > 0 && self.reached[room]? == lock;
            let is_spent = room == self.plan.entrance
                || self.plan.spaces[room].label.is_closed
                || self.locks.iter().any(|lock| lock.keys.contains(&room));
            let shortcut = self
                .loops
                .and_then(|loops| loops.back_from(room))
                .map_or(0.0, |spare| (1.0 + (spare.saving / WORTHWHILE).min(2.0)) / (1 + 2 * lock) as f64);
            let is_near = |&other: &usize| {
                self.plan.spaces[other].level == self.plan.spaces[room].level
                    && self.course.centres[other].at.distance(self.course.centres[room].at) < TOGETHER
            };
            let is_crowded =
                dice == Dice::ByUid && !is_new && self.locks.iter().flat_map(|lock| &lock.keys).any(is_near);
            let bonus =
                f64::from(i8::from(is_new) - i8::from(is_crowded)) + if is_spent { -4.0 } else { shortcut };
            self.reached[room].map(|_| {
                (
                    room,
                    self.course.dangers[room]
                        + dice.seed(seed.nth(lock), self.plan.spaces[room].uid, room).unit()
                        + bonus,
                )
            })
        };
        let best = self.plan.rooms().filter_map(score).max_by(|a, b| a.1.total_cmp(&b.1));
        let keys = vec![best.map_or(self.plan.entrance, |(room, _)| room)];
        self.locks.push(Lock { doors: doors.to_vec(), keys, is_noted: false });
        self.open.extend(std::mem::take(&mut self.met[lock]));
        self.opened += 1;
    }
}

/// Moves keys to the rooms that edits have chosen, and gives the edits whose doors are not locked.
pub(super) fn hide(plan: &Plan, locks: &mut [Lock]) -> Vec<Lapse> {
    let asked = plan.rooms().flat_map(|room| {
        plan.spaces[room].label.hand().keys.iter().map(move |&(edit, door)| (edit, door, room))
    });
    let mut asked = Vec::from_iter(asked);
    asked.sort_unstable();
    asked.retain(|&(_, door, room)| {
        let is_it = |&doorway: &usize| {
            plan.doorways[doorway].uid.on_level(plan.level_of(plan.doorways[doorway].sector), 0) == door
        };
        let lock = locks.iter_mut().find(|lock| lock.doors.iter().any(is_it));
        lock.map(|lock| (lock.keys, lock.is_noted) = (vec![room], false)).is_none()
    });
    asked.into_iter().map(|(edit, ..)| (edit, "its target is no locked door".to_owned())).collect()
}
