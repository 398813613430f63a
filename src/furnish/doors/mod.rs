//! Decides what stands in each doorway, and where the keys lie.

mod drawn_locks;

use super::Play;
use super::course::Course;
use super::zones::Zones;
use crate::params::Note;
use crate::plan::Plan;
use crate::seed::{Seed, Stream};
use crate::sketch::DoorKind;

/// The most doors that one key opens.
const DOORS_TO_A_LOCK: i32 = 6;
/// The most rooms that a secret door hides.
const MOST_HIDDEN: usize = 3;

/// What stands in a doorway.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Fitting {
    pub kind: DoorKind,
    /// The lock of a locked door, which is also the number of its key.
    pub lock: Option<usize>,
}

/// Such as `key_2`.
pub(crate) fn key_id(lock: usize) -> String {
    format!("key_{}", lock + 1)
}

pub(super) struct Doors {
    pub fittings: Vec<Fitting>,
    /// For each lock, the room that its key is in.
    pub key_rooms: Vec<usize>,
    /// For each space, whether it is in a small part behind a lock or a secret door.
    pub guarded: Vec<bool>,
    pub notes: Vec<Note>,
}

struct Fitter<'a> {
    plan: &'a Plan,
    course: &'a Course,
    zones: Zones,
    chosen: Vec<Option<Fitting>>,
}

pub(super) fn fit(plan: &Plan, course: &Course, play: &Play, seed: Seed) -> Doors {
    let mut fitter =
        Fitter { plan, course, zones: Zones::new(plan, course), chosen: vec![None; plan.doorways.len()] };
    let locks = fitter.lock(play.locks, &mut seed.child("locks").stream());
    let mut key_rooms = fitter.hide_keys(&locks, seed.child("keys"));
    let secrets = fitter.conceal(play.secret_doors, &locks, &key_rooms, &mut seed.child("secrets").stream());

    let Fitter { zones, mut chosen, .. } = fitter;
    for (doorway, room) in drawn_locks::keys(plan, course, seed.child("drawn")) {
        chosen[doorway] = Some(Fitting { kind: DoorKind::Locked, lock: Some(key_rooms.len()) });
        key_rooms.push(room);
    }
    let kinds = seed.child("doors");
    let fitting = |(index, chosen): (usize, Option<Fitting>)| {
        let rolls = [(DoorKind::Arch, play.arches), (DoorKind::Portcullis, play.portcullises)];
        let rolled = rolls
            .into_iter()
            .find(|&(kind, chance)| kinds.nth(index).nth(kind as usize).unit() < chance)
            .map(|(kind, _)| kind);
        chosen.unwrap_or(Fitting {
            kind: plan.doorways[index].kind.or(rolled).unwrap_or(DoorKind::Plain),
            lock: None,
        })
    };
    let hidden = secrets
        .iter()
        .filter_map(|&doorway| zones.behind(doorway))
        .filter(|&root| zones.zones[root].other_ways == 0);
    let small: Vec<usize> =
        locks.iter().copied().chain(hidden).filter(|&root| zones.zones[root].rooms <= MOST_HIDDEN).collect();
    let is_guarded = |centre: &crate::walk::Spot| {
        zones.at(centre.sector).is_some_and(|zone| small.iter().any(|&root| zones.holds(root, zone)))
    };
    let notes = [
        Note::shortfall("play.locks", locks.len(), play.locks, "no other part can be shut off by doors"),
        Note::shortfall("play.secret_doors", secrets.len(), play.secret_doors, "no other door can be spared"),
    ];
    Doors {
        fittings: chosen.into_iter().enumerate().map(fitting).collect(),
        guarded: course.centres.iter().map(is_guarded).collect(),
        key_rooms,
        notes: notes.into_iter().flatten().collect(),
    }
}

/// The items by their score, the highest first.
fn ranked(scored: impl Iterator<Item = (usize, f64)>) -> Vec<usize> {
    let mut scored: Vec<(usize, f64)> = scored.collect();
    scored.sort_by(|a, b| b.1.total_cmp(&a.1));
    scored.into_iter().map(|(item, _)| item).collect()
}

impl Fitter<'_> {
    /// Locks branches, by preference those that hold the exit, and gives their roots in the order
    /// in which they are reached.
    fn lock(&mut self, count: u32, random: &mut Stream) -> Vec<usize> {
        let (zones, exit) = (&self.zones, self.zones.at(self.course.exit.sector).unwrap_or_default());
        let all_rooms = zones.zones.first().map_or(0, |all| all.rooms);
        let fit = zones.zones.iter().enumerate().filter(|(_, zone)| {
            zone.parent.is_some_and(|(_, door)| zones.sides[door].is_some())
                && zone.rooms > 0
                && zone.other_ways < DOORS_TO_A_LOCK
        });
        let scored = fit.map(|(root, zone)| {
            let bars_the_way = zones.holds(root, exit) && (all_rooms - zone.rooms) * 4 >= all_rooms;
            (root, random.unit() + f64::from(u8::from(bars_the_way)) - 0.1 * f64::from(zone.other_ways))
        });
        let (mut locks, mut taken): (Vec<(usize, Vec<usize>)>, _) =
            (Vec::new(), vec![false; zones.sides.len()]);
        for root in ranked(scored) {
            if locks.len() == count as usize {
                break;
            }
            // A lock straight behind another adds nothing.
            let crowds = |other: usize| {
                let (inner, outer) = (root.max(other), root.min(other));
                zones.holds(outer, inner)
                    && (zones.zones[outer].rooms - zones.zones[inner].rooms) * 6 < zones.zones[outer].rooms
            };
            if locks.iter().any(|&(other, _)| crowds(other)) {
                continue;
            }
            let leads_in = |&doorway: &usize| {
                zones.sides[doorway].is_some_and(|[a, b]| zones.holds(root, a) != zones.holds(root, b))
            };
            let doors: Vec<usize> = (0..zones.sides.len()).filter(leads_in).collect();
            if doors.iter().all(|&doorway| !taken[doorway]) {
                doors.iter().for_each(|&doorway| taken[doorway] = true);
                locks.push((root, doors));
            }
        }
        locks.sort();
        for (lock, (_, doors)) in locks.iter().enumerate() {
            doors.iter().for_each(|&doorway| {
                self.chosen[doorway] = Some(Fitting { kind: DoorKind::Locked, lock: Some(lock) })
            });
        }
        locks.into_iter().map(|(root, _)| root).collect()
    }

    /// Puts each key outside its own lock and all later ones, so the keys can be fetched in order.
    fn hide_keys(&self, locks: &[usize], seed: Seed) -> Vec<usize> {
        let mut key_rooms = Vec::new();
        for lock in 0..locks.len() {
            let score = |room: usize| {
                let zone = self.zones.at(self.course.centres[room].sector)?;
                let is_behind = |root: &usize| self.zones.holds(*root, zone);
                let is_spent = room == self.plan.entrance || key_rooms.contains(&room);
                let bonus = f64::from(u8::from(locks[..lock].last().is_some_and(is_behind)))
                    - f64::from(u8::from(is_spent)) * 4.0;
                (!locks[lock..].iter().any(is_behind))
                    .then(|| (room, self.course.dangers[room] + seed.nth(lock).nth(room).unit() + bonus))
            };
            let best = self.plan.rooms().filter_map(score).max_by(|a, b| a.1.total_cmp(&b.1));
            key_rooms.push(best.map_or(self.plan.entrance, |(room, _)| room));
        }
        key_rooms
    }

    /// Makes secret some doors that nobody needs, and gives them.
    fn conceal(
        &mut self,
        count: u32,
        locks: &[usize],
        key_rooms: &[usize],
        random: &mut Stream,
    ) -> Vec<usize> {
        let Self { plan, course, zones, chosen } = self;
        let keys = key_rooms.iter().map(|&room| course.centres[room].sector);
        let goals = keys
            .chain(plan.pits.iter().map(|pit| pit.bottom))
            .chain([course.exit.sector])
            .filter_map(|sector| zones.at(sector));
        let mut needed = vec![false; plan.doorways.len()];
        let ways = goals
            .chain(locks.iter().copied())
            .flat_map(|goal| zones.way_back(goal))
            .filter_map(|zone| Some(zones.zones[zone].parent?.1));
        ways.chain(
            course.from_start.way_back(course.exit.sector).filter_map(|sector| plan.doorway_at(sector)),
        )
        .for_each(|doorway| needed[doorway] = true);

        let spare = (0..plan.doorways.len()).filter(|&doorway| {
            !needed[doorway] && chosen[doorway].is_none() && zones.sides[doorway].is_some()
        });
        let scored = spare.filter_map(|doorway| {
            let worth = match zones.behind(doorway).map(|root| &zones.zones[root]) {
                Some(hidden) if hidden.rooms > MOST_HIDDEN => return None,
                Some(hidden) if hidden.rooms == 0 && hidden.other_ways == 0 => -1.0,
                Some(hidden) if hidden.other_ways == 0 => 0.3,
                _ => 0.0,
            };
            Some((doorway, random.unit() + worth))
        });
        let mut secrets: Vec<usize> = Vec::new();
        for doorway in ranked(scored) {
            if secrets.len() == count as usize {
                break;
            }
            // One to a corridor is enough, unless it is a maze of them.
            let space = |doorway: usize| plan.sectors[plan.doorways[doorway].sector].space;
            if plan.spaces[space(doorway)].sectors.len() > 20
                || secrets.iter().all(|&other| space(other) != space(doorway))
            {
                chosen[doorway] = Some(Fitting { kind: DoorKind::Secret, lock: None });
                secrets.push(doorway);
            }
        }
        secrets
    }
}
