//! Decides what stands in each doorway, and where the keys lie.

mod finish;
mod keys;

use self::finish::Regions;
use super::Play;
use super::course::Course;
use super::zones::Zones;
use crate::base::params::Note;
use crate::base::seed::Seed;
use crate::stages::plan::Plan;
use crate::stages::sketch::{Cup, Dice, DoorKind};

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

/// Doors that open to the same keys.
pub(super) struct Lock {
    doors: Vec<usize>,
    /// The space of each key. It needs them all.
    pub keys: Vec<usize>,
    /// Whether the author of a map laid them.
    is_noted: bool,
}

/// Why a dungeon cannot be finished.
#[derive(Clone, Debug)]
pub(crate) struct Snag {
    pub what: String,
    /// Whether a map was drawn so. Any other is a fault of ours.
    pub is_drawn: bool,
}

pub(super) struct Doors {
    pub fittings: Vec<Fitting>,
    pub locks: Vec<Lock>,
    /// For each space, whether it is a strongroom, or in a small part behind a lock or a secret door.
    pub guarded: Vec<bool>,
    pub snag: Option<Snag>,
    pub notes: Vec<Note>,
}

struct Fitter<'a> {
    plan: &'a Plan,
    course: &'a Course,
    zones: Zones,
    /// For each space.
    strongrooms: &'a [bool],
    dice: Dice,
    /// Whether a map has locks or sealed parts. Zones know of neither, so each choice has to be tried.
    is_wary: bool,
}

pub(super) fn fit(
    plan: &Plan,
    course: &Course,
    strongrooms: &[bool],
    play: &Play,
    dice: Dice,
    seed: Seed,
) -> Doors {
    let is_wary = plan.doorways.iter().any(|doorway| doorway.kind == Some(DoorKind::Locked))
        || plan.pits.iter().any(|pit| plan.spaces[plan.sectors[pit.bottom].space].has_tag("unreachable"));
    let fitter = Fitter { plan, course, zones: Zones::new(plan, course), strongrooms, dice, is_wary };
    let branches = fitter.lock(play.locks, seed);
    let (roots, locks) =
        (Vec::from_iter(branches.iter().map(|branch| branch.0)), fitter.keys(&branches, seed));
    let mut chosen = vec![None; plan.doorways.len()];
    for (index, lock) in locks.iter().enumerate() {
        lock.doors
            .iter()
            .for_each(|&door| chosen[door] = Some(Fitting { kind: DoorKind::Locked, lock: Some(index) }));
    }
    let secrets = fitter.conceal(play.secret_doors, &roots, &locks, &mut dice.cup(seed.child("secrets")));
    secrets.iter().for_each(|&door| chosen[door] = Some(Fitting { kind: DoorKind::Secret, lock: None }));
    let (zones, regions) = (&fitter.zones, Regions::new(plan, course, &locks, &secrets));
    let snag = regions.snag(true).map(|what| match regions.snag(false) {
        Some(what) => Snag { what, is_drawn: false },
        None => Snag { what, is_drawn: true },
    });

    let kinds = seed.child("doors");
    let fitting = |(index, chosen): (usize, Option<Fitting>)| {
        let rolls = [(DoorKind::Arch, play.arches), (DoorKind::Portcullis, play.portcullises)];
        let rolled = rolls
            .into_iter()
            .find(|&(kind, chance)| {
                dice.seed(kinds, plan.doorways[index].uid, index).nth(kind as usize).unit() < chance
            })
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
        roots.iter().copied().chain(hidden).filter(|&root| zones.zones[root].rooms <= MOST_HIDDEN).collect();
    let is_guarded = |centre: &crate::stages::walk::Spot| {
        zones.at(centre.sector).is_some_and(|zone| small.iter().any(|&root| zones.holds(root, zone)))
    };
    let notes = [
        snag.as_ref().filter(|snag| snag.is_drawn).map(|snag| Note {
            param: "map.file",
            text: format!("as it is drawn, it may be impossible to finish: {}", snag.what),
        }),
        Note::shortfall("play.locks", roots.len(), play.locks, "no other part can be shut off by doors"),
        Note::shortfall("play.secret_doors", secrets.len(), play.secret_doors, "no other door can be spared"),
    ];
    Doors {
        fittings: chosen.into_iter().enumerate().map(fitting).collect(),
        guarded: course
            .centres
            .iter()
            .zip(strongrooms)
            .map(|(centre, &is_strong)| is_strong || is_guarded(centre))
            .collect(),
        locks,
        snag,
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
    /// How much a doorway would like to be locked or secret, by chance and by what lies behind it.
    fn roll(&self, doorway: usize, cup: &mut Cup) -> f64 {
        let doorway = &self.plan.doorways[doorway];
        let guards = doorway.between.iter().any(|&space| self.strongrooms[space]);
        cup.pass(doorway.uid.word()).unit() + if guards { 0.5 } else { 0.0 }
    }

    /// Locks branches, by preference those that hold the exit. Gives the root and the doorways of
    /// each, in the order in which they are reached.
    fn lock(&self, count: u32, seed: Seed) -> Vec<(usize, Vec<usize>)> {
        let mut cup = self.dice.cup(seed.child("locks"));
        let (zones, exit) = (&self.zones, self.zones.at(self.course.exit.sector).unwrap_or_default());
        let all_rooms = zones.zones.first().map_or(0, |all| all.rooms);
        let fit = zones.zones.iter().enumerate().filter(|(_, zone)| {
            zone.parent.is_some_and(|(_, door)| zones.sides[door].is_some())
                && zone.rooms > 0
                && zone.other_ways < DOORS_TO_A_LOCK
        });
        let scored = fit.map(|(root, zone)| {
            let bars_the_way = zones.holds(root, exit) && (all_rooms - zone.rooms) * 4 >= all_rooms;
            let roll = zone.parent.map_or(0.0, |(_, door)| self.roll(door, &mut cup));
            (root, roll + f64::from(u8::from(bars_the_way)) - 0.1 * f64::from(zone.other_ways))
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
            if doors.iter().any(|&doorway| taken[doorway]) {
                continue;
            }
            let place = locks.partition_point(|&(other, _)| other < root);
            locks.insert(place, (root, doors));
            if self.is_wary && !self.can_be_finished(&self.keys(&locks, seed), &[], false) {
                locks.remove(place);
            } else {
                locks[place].1.iter().for_each(|&doorway| taken[doorway] = true);
            }
        }
        locks
    }

    fn keys(&self, branches: &[(usize, Vec<usize>)], seed: Seed) -> Vec<Lock> {
        let rolled: Vec<&[usize]> = branches.iter().map(|(_, doors)| doors.as_slice()).collect();
        keys::place(self.plan, self.course, &rolled, self.dice, seed)
    }

    fn can_be_finished(&self, locks: &[Lock], secrets: &[usize], is_strict: bool) -> bool {
        Regions::new(self.plan, self.course, locks, secrets).snag(is_strict).is_none()
    }

    /// Picks some doors that nobody needs, to be secret.
    fn conceal(&self, count: u32, roots: &[usize], locks: &[Lock], cup: &mut Cup) -> Vec<usize> {
        let Self { plan, course, zones, .. } = self;
        let keys = locks.iter().flat_map(|lock| &lock.keys).map(|&room| course.centres[room].sector);
        let goals = keys
            .chain(plan.pits.iter().map(|pit| pit.bottom))
            .chain([course.exit.sector])
            .filter_map(|sector| zones.at(sector));
        let mut needed = vec![false; plan.doorways.len()];
        let ways = goals
            .chain(roots.iter().copied())
            .flat_map(|goal| zones.way_back(goal))
            .filter_map(|zone| Some(zones.zones[zone].parent?.1));
        ways.chain(
            course.from_start.way_back(course.exit.sector).filter_map(|sector| plan.doorway_at(sector)),
        )
        .chain(locks.iter().flat_map(|lock| lock.doors.iter().copied()))
        .for_each(|doorway| needed[doorway] = true);

        let spare =
            (0..plan.doorways.len()).filter(|&doorway| !needed[doorway] && zones.sides[doorway].is_some());
        let scored = spare.filter_map(|doorway| {
            let worth = match zones.behind(doorway).map(|root| &zones.zones[root]) {
                Some(hidden) if hidden.rooms > MOST_HIDDEN => return None,
                Some(hidden) if hidden.rooms == 0 && hidden.other_ways == 0 => -1.0,
                Some(hidden) if hidden.other_ways == 0 => 0.3,
                _ => 0.0,
            };
            Some((doorway, self.roll(doorway, cup) + worth))
        });
        let is_strict = self.is_wary && self.can_be_finished(locks, &[], true);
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
                secrets.push(doorway);
                if self.is_wary && !self.can_be_finished(locks, &secrets, is_strict) {
                    secrets.pop();
                }
            }
        }
        secrets
    }
}
