//! Places the exit, the keys, what was drawn, and elsewhere monsters and treasure that grow with a room's danger.

use super::course::Course;
use super::doors::Doors;
use super::marker::{MarkerKind, PlacedMarker, TrapKind};
use super::spots::PlainFloor;
use super::{Play, Terms, traps};
use crate::base::params::{Group, Note};
use crate::base::seed::{Seed, Stream};
use crate::stages::plan::{DrawnMarker, Plan};
use crate::stages::sketch::{Content, Topic};
use crate::stages::walk::Spot;

const HIGHEST_RANK: u32 = 5;

/// Puts the markers into one space.
struct Stocker<'a> {
    plan: &'a Plan,
    course: &'a Course,
    space: usize,
    seed: Seed,
    markers: Vec<PlacedMarker>,
}

/// In the order of their spaces, and a note if traps are missing.
pub(super) fn place(
    plan: &Plan,
    course: &Course,
    doors: &Doors,
    terms: &Terms,
) -> (Vec<PlacedMarker>, Option<Note>) {
    let (mut markers, seed) = (Vec::new(), terms.rolled().child("markers"));
    let mut keys: Vec<(usize, usize)> = (0..)
        .zip(&doors.locks)
        .flat_map(|(index, lock)| lock.keys.iter().map(move |&space| (space, index)))
        .collect();
    keys.sort_unstable();
    let (mut keys, mut drawn) = (keys.into_iter().peekable(), plan.drawn.iter().peekable());
    for (space, own) in plan.spaces.iter().enumerate() {
        let mut stocker = Stocker {
            plan,
            course,
            space,
            seed: own.label.rolled(terms.dice.seed(seed, own.uid, space)),
            markers: Vec::new(),
        };
        while let Some(marker) = drawn.next_if(|marker| plan.sectors[marker.sector].space == space) {
            stocker.keep(marker);
        }
        if own.is_room() || own.label.keys > 0 {
            let locks = std::iter::from_fn(|| keys.next_if(|key| key.0 == space)).map(|(_, lock)| lock);
            stocker.fill(locks, doors.guarded[space], &terms.play);
        }
        markers.append(&mut stocker.markers);
    }
    let traps = traps::lay(plan, course, &markers, terms);
    let note = Note::shortfall_of(Play::TRAPS, traps.len(), terms.play.traps, "no other place is free");
    markers.extend(traps);
    markers.sort_by_key(|marker| marker.space);
    for same in markers.chunk_by_mut(|a, b| a.space == b.space) {
        for index in 0..same.len() {
            let before = same[..index].iter().rfind(|other| other.kind == same[index].kind);
            same[index].number = before.map_or(1, |before| before.number + 1);
        }
    }
    (markers, note)
}

impl Play {
    const TRAPS: &crate::base::params::Param = &Self::PARAMS[Self::PARAMS.len() - 1];
}

impl Stocker<'_> {
    fn stream(&self, kind: MarkerKind) -> Stream {
        self.seed.nth(kind as usize).stream()
    }

    fn add(&mut self, kind: MarkerKind, spot: Spot) -> &mut PlacedMarker {
        self.markers.push_mut(PlacedMarker::new(kind, self.space, spot))
    }

    fn is_climax(&self) -> bool {
        self.course.climax.is_some_and(|climax| climax.room == self.space)
    }

    /// The rank for a share from 0 to 1. The highest is kept for the first of each kind at the climax.
    fn rank(&self, kind: MarkerKind, share: f64) -> Option<u32> {
        if self.is_climax() && self.markers.iter().all(|marker| marker.kind != kind) {
            return Some(HIGHEST_RANK);
        }
        let is_kept = self.course.climax.is_some() && !self.plan.is_as_drawn(self.space);
        let highest = f64::from(HIGHEST_RANK - u32::from(is_kept));
        Some((share * highest).ceil().clamp(1.0, highest) as u32)
    }

    fn keep(&mut self, &DrawnMarker { topic, sector, at, ref text }: &DrawnMarker) {
        let spot = Spot { sector, at };
        let kind = match topic {
            Topic::Monster => MarkerKind::Monster,
            Topic::Treasure => MarkerKind::Treasure,
            Topic::Door | Topic::Trap | Topic::Pit => MarkerKind::Trap,
        };
        let rank = self.rank(kind, self.course.dangers[self.space]).filter(|_| kind != MarkerKind::Trap);
        let trap = match topic {
            Topic::Pit => Some(TrapKind::Pit),
            Topic::Trap if text.is_empty() => {
                Some(traps::any_kind(&mut self.seed.child("drawn").nth(self.markers.len()).stream()))
            }
            _ => None,
        };
        let marker = self.add(kind, spot);
        (marker.rank, marker.trap, marker.note) = (rank, trap, (!text.is_empty()).then(|| text.clone()));
    }

    /// `locks` are those whose keys lie here.
    fn fill(&mut self, locks: impl Iterator<Item = usize>, is_guarded: bool, play: &Play) {
        let Self { plan, course, space, .. } = *self;
        let (floor, centre, danger) =
            (PlainFloor::of(plan, space), course.centres[space], course.dangers[space]);
        if plan.sectors[course.exit.sector].space == space {
            self.add(MarkerKind::Exit, course.exit);
        }
        let mut random = self.stream(MarkerKind::Key);
        for lock in locks {
            let spot = floor.free_spot(MarkerKind::Key, &self.markers, &mut random).unwrap_or(centre);
            self.add(MarkerKind::Key, spot).lock = Some(lock);
        }
        let (stock, mut random) = (plan.spaces[space].label.stock.as_ref(), self.stream(MarkerKind::Monster));
        for Content { is_monster, rank, text } in stock.into_iter().flatten() {
            let kind = if *is_monster { MarkerKind::Monster } else { MarkerKind::Treasure };
            let spot = floor.free_spot(kind, &self.markers, &mut random).unwrap_or(centre);
            let rank = rank.or(self.rank(kind, danger));
            let marker = self.add(kind, spot);
            (marker.rank, marker.note) = (rank, Some(text.clone()));
        }
        if !plan.spaces[space].is_room() {
            return;
        }
        let rewards =
            course.climax.is_some() && !plan.is_as_drawn(space) && stock.is_none() && plan.is_dead_end(space);
        let hoard = f64::from(u8::from(is_guarded));
        for (kind, most, share, is_owed) in [
            (MarkerKind::Treasure, play.treasure, danger + hoard, rewards || self.is_climax()),
            (MarkerKind::Monster, play.monsters, danger, self.is_climax()),
        ] {
            let mut random = self.stream(kind);
            let rolled = (most * (0.15 + 0.85 * share) + random.unit()) as u32;
            let is_owed = is_owed && most > 0.0 && self.markers.iter().all(|marker| marker.kind != kind);
            for index in 0..if danger > 0.0 && stock.is_none() { rolled } else { 0 }.max(is_owed.into()) {
                let rank = self.rank(kind, share + random.real(-0.1, 0.1));
                let spot = floor
                    .free_spot(kind, &self.markers, &mut random)
                    .or((is_owed && index == 0).then_some(centre));
                spot.into_iter().for_each(|spot| self.add(kind, spot).rank = rank);
            }
        }
    }
}
