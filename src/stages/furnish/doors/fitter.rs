//! Chooses the doors that are locked, and those that are secret.

use super::finish::Regions;
use super::shortcuts::Loops;
use super::{Lock, keys};
use crate::base::seed::Seed;
use crate::stages::furnish::course::Course;
use crate::stages::furnish::zones::Zones;
use crate::stages::plan::Plan;
use crate::stages::sketch::{Cup, Dice, DoorKind};

/// The most rooms that a secret door hides.
pub(super) const MOST_HIDDEN: usize = 3;

/// The zone at the root of a locked branch, and the doorways into that.
pub(super) type LockedBranch = (usize, Vec<usize>);

pub(super) struct Fitter<'a> {
    pub plan: &'a Plan,
    pub course: &'a Course,
    pub zones: &'a Zones,
    /// For each space.
    pub strongrooms: &'a [bool],
    pub dice: Dice,
    /// Whether a map has locks or sealed parts. Zones know of neither, so each choice has to be tried.
    pub is_wary: bool,
}

/// The items by their score, the highest first.
fn ranked(scored: impl Iterator<Item = (usize, f64)>) -> Vec<usize> {
    let mut scored: Vec<(usize, f64)> = scored.collect();
    scored.sort_by(|a, b| b.1.total_cmp(&a.1));
    scored.into_iter().map(|(item, _)| item).collect()
}

impl Fitter<'_> {
    /// How much a doorway would like to be locked or secret, by chance and by what lies behind it.
    fn roll(&self, doorway: usize, kind: DoorKind, cup: &mut Cup) -> f64 {
        let doorway = &self.plan.doorways[doorway];
        let guards = doorway.between.iter().any(|&space| self.strongrooms[space]);
        let is_secret = kind == DoorKind::Secret;
        let planned = doorway.leaning.map_or(0.0, |leaning| match leaning.kind {
            Some(DoorKind::Secret) if !is_secret => -3.0,
            // The way into a closed room comes before any other.
            Some(DoorKind::Secret) => {
                3.0 + f64::from(u8::from(
                    doorway.between.iter().any(|&space| self.plan.spaces[space].label.is_closed),
                ))
            }
            Some(_) if is_secret => -0.6,
            _ => f64::from(u8::from(leaning.invites_lock && !is_secret)),
        });
        cup.pass(doorway.uid.word()).unit() + if guards { 0.5 } else { 0.0 } + planned
    }

    /// Locks branches, by preference those that hold the exit. They come in the order in which they are
    /// reached, but that of the climax is the last.
    pub fn lock(&self, count: u32, seed: Seed) -> Vec<LockedBranch> {
        let mut cup = self.dice.cup(seed.child("locks"));
        let (zones, exit) = (self.zones, self.zones.at(self.course.exit.sector).unwrap_or_default());
        let all_rooms = zones.zones.first().map_or(0, |all| all.rooms);
        let last = self.course.climax.and_then(|_| zones.lockable_around(self.course.exit.sector));
        let is_fit = |root: usize| zones.can_lock(root) && last.is_none_or(|last| !zones.holds(last, root));
        let fit = zones.zones.iter().enumerate().filter(|&(root, _)| is_fit(root));
        let scored = fit.map(|(root, zone)| {
            let bars_the_way = zones.holds(root, exit) && (all_rooms - zone.rooms) * 4 >= all_rooms;
            let roll = zone.parent.map_or(0.0, |(_, door)| self.roll(door, DoorKind::Locked, &mut cup));
            (root, roll + f64::from(u8::from(bars_the_way)) - 0.1 * f64::from(zone.other_ways))
        });
        let (mut locks, mut taken): (Vec<LockedBranch>, _) = (Vec::new(), vec![false; zones.sides.len()]);
        for root in last.into_iter().chain(ranked(scored)) {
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
            let place = locks.partition_point(|&(other, _)| other < root && Some(other) != last);
            locks.insert(place, (root, doors));
            if self.is_wary && !self.can_be_finished(&self.keys(&locks, None, seed), &[], false) {
                locks.remove(place);
            } else {
                locks[place].1.iter().for_each(|&doorway| taken[doorway] = true);
            }
        }
        locks
    }

    pub fn keys(&self, branches: &[LockedBranch], loops: Option<&Loops>, seed: Seed) -> Vec<Lock> {
        let rolled: Vec<&[usize]> = branches.iter().map(|(_, doors)| doors.as_slice()).collect();
        keys::place(self.plan, self.course, &rolled, loops, self.dice, seed)
    }

    fn can_be_finished(&self, locks: &[Lock], secrets: &[usize], is_strict: bool) -> bool {
        Regions::new(self.plan, self.course, locks, secrets).snag(is_strict).is_none()
    }

    /// Picks some doors that nobody needs, to be secret. None of those that are `kept` is among them.
    pub fn conceal(
        &self,
        count: u32,
        roots: &[usize],
        locks: &[Lock],
        kept: &[usize],
        cup: &mut Cup,
    ) -> Vec<usize> {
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
        .chain(kept.iter().copied())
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
            Some((doorway, self.roll(doorway, DoorKind::Secret, cup) + worth))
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
