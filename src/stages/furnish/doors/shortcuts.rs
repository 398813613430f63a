//! Doors that open from one side. Each stands on the shortest way to a key, in a loop that has no other
//! obstacle. So one gets to the key the long way round, and comes back through the door.
//!
//! The shortest ways from the start make a tree. Wherever two of its branches meet they close a loop, and
//! any one door of that can be spared.

use glam::DVec2;

use crate::base::geom;
use crate::stages::furnish::course::Course;
use crate::stages::plan::Plan;
use crate::stages::sketch::{DoorKind, Ground};

/// How far before a door lies the point that tells its side, in metres.
const BEFORE: f64 = 0.5;

/// Where two branches meet that have passed different doors.
struct Meeting {
    /// The last door on each.
    doors: [Option<usize>; 2],
    /// The two walks together, in metres.
    length: f64,
}

/// A door that has a way round.
#[derive(Clone, Copy)]
pub(super) struct Spare {
    door: usize,
    /// That of its shortest loop.
    meeting: usize,
    /// About how much longer the way round is, in metres.
    pub saving: f64,
}

pub(super) struct OneWayDoor {
    pub door: usize,
    pub opens_from: DVec2,
    /// The doors of its loop, none of which may be shut in any way.
    pub round: Vec<usize>,
}

/// The sector from which a door is first reached.
fn front(plan: &Plan, course: &Course, door: usize) -> Option<usize> {
    course.from_start.way_back(plan.doorways[door].sector).nth(1)
}

/// A point before a door, on the side that one does not come to first.
pub(super) fn far_side(plan: &Plan, course: &Course, door: usize) -> Option<DVec2> {
    let ([from, to], front) = (plan.doorways[door].span, front(plan, course, door)?);
    let (middle, across) = (from.midpoint(to), (to - from).normalize_or_zero().perp());
    Some(middle - across * across.dot(geom::centroid(plan.outline(front)) - middle).signum() * BEFORE)
}

pub(super) struct Loops<'a> {
    plan: &'a Plan,
    course: &'a Course,
    /// For each sector, the last door on the way there.
    last_doors: Vec<Option<usize>>,
    /// The doors that are reached, the nearest first.
    order: Vec<usize>,
    meetings: Vec<Meeting>,
    /// For each doorway.
    is_shut: Vec<bool>,
    is_on_route: Vec<bool>,
    /// For each doorway, the best door on the way through it since the last that is shut.
    best: Vec<Option<Spare>>,
}

impl<'a> Loops<'a> {
    pub fn new(plan: &'a Plan, course: &'a Course, locked: impl Iterator<Item = usize>) -> Self {
        let mut is_shut = Vec::from_iter(plan.doorways.iter().map(|doorway| {
            let kind = doorway.kind.or(doorway.leaning.and_then(|leaning| leaning.kind));
            matches!(kind, Some(DoorKind::Locked | DoorKind::Secret | DoorKind::OneWay))
        }));
        locked.for_each(|door| is_shut[door] = true);
        let (reach, mut is_on_route) = (&course.from_start, vec![false; is_shut.len()]);
        reach
            .way_back(course.exit.sector)
            .filter_map(|sector| plan.doorway_at(sector))
            .for_each(|door| is_on_route[door] = true);
        let (mut last_doors, mut order, mut meetings) =
            (vec![None; plan.sectors.len()], Vec::new(), Vec::new());
        let (parent, walk) = (
            |sector: usize| reach.parents[sector].map(|parent| parent as usize),
            |sector| reach.distance(sector).unwrap_or_default(),
        );
        let sectors = || reach.order.iter().map(|&sector| sector as usize);
        for sector in sectors() {
            let door = matches!(plan.sectors[sector].ground, Ground::Doorway(_))
                .then(|| plan.doorway_at(sector))
                .flatten();
            order.extend(door);
            last_doors[sector] = door.or_else(|| last_doors[parent(sector)?]);
        }
        for (one, other) in sectors().flat_map(|one| {
            course.ways.from(one).filter(move |&other| other > one).map(move |other| (one, other))
        }) {
            if last_doors[one] != last_doors[other]
                && parent(one) != Some(other)
                && parent(other) != Some(one)
            {
                let between = geom::centroid(plan.outline(one)).distance(geom::centroid(plan.outline(other)));
                meetings.push(Meeting {
                    doors: [one, other].map(|sector| last_doors[sector]),
                    length: walk(one) + between + walk(other),
                });
            }
        }
        let mut loops =
            Self { plan, course, last_doors, order, meetings, is_shut, is_on_route, best: Vec::new() };
        loops.survey();
        loops
    }

    fn walk(&self, door: usize) -> f64 {
        self.course.from_start.distance(self.plan.doorways[door].sector).unwrap_or_default()
    }

    /// The last door on the way to one.
    fn door_before(&self, door: usize) -> Option<usize> {
        self.last_doors[front(self.plan, self.course, door)?]
    }

    /// The doors of the loop that a meeting closes, unless one of them is shut.
    fn round(&self, meeting: usize) -> Option<Vec<usize>> {
        let (mut ends, mut round) = (self.meetings[meeting].doors, Vec::new());
        while ends[0] != ends[1] {
            let [one, other] = ends.map(|end| end.map(|door| self.walk(door)));
            let later = &mut ends[usize::from(other > one)];
            let door = later.filter(|&door| !self.is_shut[door])?;
            round.push(door);
            *later = self.door_before(door);
        }
        Some(round)
    }

    fn survey(&mut self) {
        let plan = self.plan;
        let may_be_one = |&door: &usize| {
            let doorway = &plan.doorways[door];
            !self.is_on_route[door]
                && !doorway.is_chosen
                && matches!(doorway.kind, None | Some(DoorKind::Plain))
                && !plan.is_as_drawn(plan.sectors[doorway.sector].space)
        };
        let mut best = vec![None::<Spare>; plan.doorways.len()];
        for meeting in 0..self.meetings.len() {
            for door in self.round(meeting).into_iter().flatten().filter(may_be_one) {
                let saving = self.meetings[meeting].length - 2.0 * self.walk(door);
                if best[door].is_none_or(|known| saving < known.saving) {
                    best[door] = Some(Spare { door, meeting, saving });
                }
            }
        }
        for &door in self.order.iter().filter(|&&door| !self.is_shut[door]) {
            let before = self.door_before(door).and_then(|before| best[before]);
            best[door] = match (before, best[door]) {
                // The further one goes along a loop, the less its first door saves.
                (Some(before), Some(own)) if before.meeting == own.meeting => {
                    Some(Spare { door: before.door, ..own })
                }
                (Some(before), Some(own)) if before.saving < own.saving => Some(own),
                (before, own) => before.or(own),
            };
        }
        self.best = best;
    }

    /// The best short cut back from a room.
    pub fn back_from(&self, room: usize) -> Option<Spare> {
        self.best[self.last_doors[self.course.centres[room].sector]?]
    }

    /// Up to `count`: one for each of the rooms with `keys`, and then those that save the longest walks.
    pub fn choose(mut self, keys: impl Iterator<Item = usize>, count: usize) -> Vec<OneWayDoor> {
        let (mut keys, mut chosen) = (keys.fuse(), Vec::new());
        while chosen.len() < count {
            let longest = || self.best.iter().flatten().copied().min_by(|a, b| b.saving.total_cmp(&a.saving));
            let spare = keys.find_map(|room| self.back_from(room)).or_else(longest);
            let Some(shortcut) = spare.and_then(|spare| self.bar(spare)) else { break };
            self.is_shut[shortcut.door] = true;
            chosen.push(shortcut);
            if chosen.len() < count {
                self.survey();
            }
        }
        chosen
    }

    fn bar(&self, Spare { door, meeting, .. }: Spare) -> Option<OneWayDoor> {
        Some(OneWayDoor {
            door,
            opens_from: far_side(self.plan, self.course, door)?,
            round: self.round(meeting)?,
        })
    }
}
