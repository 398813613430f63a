//! Whether a dungeon can be finished with the locks and secret doors that it has been given.

use super::Lock;
use crate::stages::furnish::course::Course;
use crate::stages::furnish::key_id;
use crate::stages::plan::{Plan, pit_id};
use crate::stages::sketch::DoorKind;

/// The floor as regions, in each of which one walks freely.
pub(super) struct Regions<'a> {
    plan: &'a Plan,
    course: &'a Course,
    locks: &'a [Lock],
    of_sector: Vec<u32>,
    /// For each region, the lock and the region behind it of each of its locked doors.
    doors: Vec<Vec<(usize, usize)>>,
    /// For each region, those behind its secret and one-way doors.
    byways: Vec<Vec<usize>>,
    /// For each region, the lock of each key that lies in it.
    keys: Vec<Vec<usize>>,
}

/// What a walk may do.
#[derive(Clone, Copy)]
struct Rules {
    /// Without falls, it also opens the locks only in the order of their numbers.
    falls: bool,
    /// Whether it passes secret and one-way doors.
    pries: bool,
    /// The lock whose keys are left lying.
    lost: Option<usize>,
}

const NOWHERE: u32 = u32::MAX;

/// The doorways that edits have given a kind.
pub(super) fn chosen(plan: &Plan, kind: DoorKind) -> impl Iterator<Item = usize> {
    (0..plan.doorways.len())
        .filter(move |&door| plan.doorways[door].is_chosen && plan.doorways[door].kind == Some(kind))
}

impl<'a> Regions<'a> {
    /// `secrets` are the doorways that were rolled as secret or as short cuts, which nobody must need.
    pub fn new(plan: &'a Plan, course: &'a Course, locks: &'a [Lock], secrets: &[usize]) -> Self {
        let locked =
            (0..).zip(locks).flat_map(|(index, lock)| lock.doors.iter().map(move |&door| (index, door)));
        let mut is_free: Vec<bool> = plan.sectors.iter().map(|sector| sector.ground.is_walkable()).collect();
        let chosen = chosen(plan, DoorKind::Secret).chain(chosen(plan, DoorKind::OneWay));
        let needless = Vec::from_iter(secrets.iter().copied().chain(chosen));
        for door in locked.clone().map(|(_, door)| door).chain(needless.iter().copied()) {
            is_free[plan.doorways[door].sector] = false;
        }
        let (mut of_sector, mut count, mut waiting) = (vec![NOWHERE; plan.sectors.len()], 0, Vec::new());
        for first in 0..plan.sectors.len() {
            if !std::mem::take(&mut is_free[first]) {
                continue;
            }
            waiting.push(first);
            while let Some(sector) = waiting.pop() {
                of_sector[sector] = count;
                waiting.extend(course.ways.from(sector).filter(|&next| std::mem::take(&mut is_free[next])));
            }
            count += 1;
        }
        let none = count as usize;
        let mut all = Self {
            plan,
            course,
            locks,
            of_sector,
            doors: vec![vec![]; none + 1],
            byways: vec![vec![]; none + 1],
            keys: vec![vec![]; none + 1],
        };
        for (lock, door) in locked {
            all.crossings(door).for_each(|[from, to]| all.doors[from].push((lock, to)));
        }
        for door in needless {
            all.crossings(door).for_each(|[from, to]| all.byways[from].push(to));
        }
        for (index, lock) in locks.iter().enumerate() {
            for &space in &lock.keys {
                let region = all.at(course.centres[space].sector);
                all.keys[region].push(index);
            }
        }
        all
    }

    /// What is no free floor is in the last region, which nobody reaches.
    fn at(&self, sector: usize) -> usize {
        (self.of_sector[sector] as usize).min(self.doors.len() - 1)
    }

    /// The regions before and behind a door, from each of its sides.
    fn crossings(&self, door: usize) -> impl Iterator<Item = [usize; 2]> + use<> {
        let mut sides = self.plan.ways(self.plan.doorways[door].sector).map(|side| self.at(side));
        sides.next().zip(sides.next()).into_iter().flat_map(|(one, other)| [[one, other], [other, one]])
    }

    /// The region around a pit.
    fn rim(&self, top: usize) -> usize {
        self.plan.ledges(top).map(|sector| self.at(sector)).min().unwrap_or(self.at(top))
    }

    /// The regions that one gets to. `lacking` counts the keys to each lock that are not yet held.
    fn walk(&self, from: usize, lacking: &mut [usize], rules: Rules) -> Vec<bool> {
        let (mut reached, mut waiting) = (vec![false; self.doors.len()], vec![from]);
        let (mut barred, mut turn) = (vec![Vec::new(); self.locks.len()], 0);
        while let Some(region) = waiting.pop() {
            if std::mem::replace(&mut reached[region], true) {
                continue;
            }
            for &lock in self.keys[region].iter().filter(|&&lock| Some(lock) != rules.lost) {
                lacking[lock] = lacking[lock].saturating_sub(1);
                if rules.falls && lacking[lock] == 0 {
                    waiting.append(&mut barred[lock]);
                }
            }
            while lacking.get(turn) == Some(&0) {
                waiting.append(&mut barred[turn]);
                turn += 1;
            }
            for &(lock, behind) in &self.doors[region] {
                let is_open = lock < turn || rules.falls && lacking[lock] == 0;
                if is_open { &mut waiting } else { &mut barred[lock] }.push(behind);
            }
            waiting.extend(self.byways[region].iter().filter(|_| rules.pries));
            let pits = self.plan.pits.iter().filter(|pit| rules.falls && self.rim(pit.top) == region);
            waiting.extend(pits.map(|pit| self.at(pit.bottom)));
        }
        reached
    }

    /// What keeps a player from finishing, if anything does. Unless it `is_strict`, it overlooks what
    /// the author of a map decided: where the map's own keys lie, and pits into parts that have no other way in.
    pub fn snag(&self, is_strict: bool) -> Option<String> {
        let (plan, [start, exit]) =
            (self.plan, [self.course.start, self.course.exit].map(|spot| self.at(spot.sector)));
        let needed = |lock: &Lock| if lock.is_noted && !is_strict { 0 } else { lock.keys.len() };
        let needed: Vec<usize> = self.locks.iter().map(needed).collect();
        let mut lacking = needed.clone();
        let on_foot = self.walk(start, &mut lacking, Rules { falls: false, pries: false, lost: None });
        if let Some(lock) = lacking.iter().position(|&count| count > 0) {
            return Some(format!("{} cannot be reached before its lock", key_id(lock)));
        }
        if !on_foot[exit] {
            return Some("the exit cannot be reached".to_owned());
        }
        if chosen(plan, DoorKind::OneWay)
            .any(|door| plan.ways(plan.doorways[door].sector).any(|side| !on_foot[self.at(side)]))
        {
            return Some("a one-way door has no way round it".to_owned());
        }
        // Walking can be undone, so only a fall to where one cannot walk back from can strand anyone.
        let falling = |from, lacking: &mut [usize], pries, lost| {
            self.walk(from, lacking, Rules { falls: true, pries, lost })
        };
        let is_excused =
            |bottom: usize| !is_strict && plan.spaces[plan.sectors[bottom].space].has_tag("unreachable");
        let strands = |&pit: &usize| {
            let (top, bottom) = (self.rim(plan.pits[pit].top), plan.pits[pit].bottom);
            let gets_to_top = |lost| falling(start, &mut needed.clone(), true, lost)[top];
            if top == self.at(bottom) || is_excused(bottom) || !gets_to_top(None) {
                return false;
            }
            // One is sure to hold only those keys without which one cannot get to the pit, even by a secret door.
            let unsure = |(lock, &count): (usize, &usize)| if gets_to_top(Some(lock)) { count } else { 0 };
            let mut lacking: Vec<usize> = needed.iter().enumerate().map(unsure).collect();
            let after = falling(self.at(bottom), &mut lacking, false, None);
            !after[exit] && !after[top]
        };
        (0..plan.pits.len()).find(strands).map(|pit| format!("whoever falls down {} is shut in", pit_id(pit)))
    }
}
