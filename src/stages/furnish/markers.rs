//! Places the exit, the keys, what a map has stocked, and elsewhere monsters and treasure that grow with a room's danger.

use glam::DVec2;

use super::Play;
use super::course::{Course, MARGIN};
use super::doors::Doors;
use crate::base::geom;
use crate::base::seed::{Seed, Stream};
use crate::stages::plan::Plan;
use crate::stages::sketch::{Content, Dice, Ground};
use crate::stages::walk::Spot;

/// How far a marker keeps from other markers, in metres.
const APART: f64 = 1.1;
/// How many places are tried for one marker before its room counts as full.
const TRIES: usize = 16;
const HIGHEST_RANK: f64 = 5.0;

/// What a marker stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MarkerKind {
    /// Something to fight.
    Monster,
    /// Something to take.
    Treasure,
    /// The key to one lock.
    Key,
    /// Where the dungeon ends.
    Exit,
    /// A trap that a map drew: in a room, in a corridor or on a door.
    Trap,
}

impl MarkerKind {
    /// The name that exports give it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Monster => "monster",
            Self::Treasure => "treasure",
            Self::Key => "key",
            Self::Exit => "exit",
            Self::Trap => "trap",
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct PlacedMarker {
    pub kind: MarkerKind,
    pub space: usize,
    /// Its place among those of its kind in its space, from 1.
    pub number: u32,
    pub spot: Spot,
    /// How strong a monster or how rich a treasure is, from 1 to 5.
    pub rank: Option<u32>,
    /// The lock that a key helps to open.
    pub lock: Option<usize>,
    /// What a map calls it.
    pub note: Option<String>,
}

pub(super) fn place(
    plan: &Plan,
    course: &Course,
    doors: &Doors,
    play: &Play,
    dice: Dice,
    seed: Seed,
) -> Vec<PlacedMarker> {
    let (mut markers, seed) = (Vec::new(), seed.child("markers"));
    let mut keys: Vec<(usize, usize)> = (0..)
        .zip(&doors.locks)
        .flat_map(|(index, lock)| lock.keys.iter().map(move |&space| (space, index)))
        .collect();
    keys.sort_unstable();
    let (mut keys, mut traps) = (keys.into_iter().peekable(), plan.traps.iter().peekable());
    for space in 0..plan.spaces.len() {
        let (first, marker) = (markers.len(), |kind, spot| PlacedMarker {
            kind,
            space,
            number: 0,
            spot,
            rank: None,
            lock: None,
            note: None,
        });
        while let Some(trap) = traps.next_if(|trap| plan.sectors[trap.sector].space == space) {
            let spot = Spot { sector: trap.sector, at: trap.at };
            markers.push(PlacedMarker { note: Some(trap.text.clone()), ..marker(MarkerKind::Trap, spot) });
        }
        if !plan.spaces[space].is_room() && plan.spaces[space].label.keys == 0 {
            continue;
        }
        let floor = PlainFloor::of(plan, space);
        let stream =
            |kind: MarkerKind| dice.seed(seed, plan.spaces[space].uid, space).nth(kind as usize).stream();
        markers.extend(
            (plan.sectors[course.exit.sector].space == space).then(|| marker(MarkerKind::Exit, course.exit)),
        );
        let mut random = stream(MarkerKind::Key);
        while let Some((_, lock)) = keys.next_if(|key| key.0 == space) {
            let spot = floor.free_spot(&markers[first..], &mut random).unwrap_or(course.centres[space]);
            markers.push(PlacedMarker { lock: Some(lock), ..marker(MarkerKind::Key, spot) });
        }
        let danger = course.dangers[space];
        if let Some(stock) = &plan.spaces[space].label.stock {
            let mut random = stream(MarkerKind::Monster);
            for Content { is_monster, rank, text } in stock {
                let kind = if *is_monster { MarkerKind::Monster } else { MarkerKind::Treasure };
                let rank = rank.or(Some((danger * HIGHEST_RANK).ceil().max(1.0) as u32));
                let spot = floor.free_spot(&markers[first..], &mut random).unwrap_or(course.centres[space]);
                markers.push(PlacedMarker { rank, note: Some(text.clone()), ..marker(kind, spot) });
            }
            continue;
        }
        if danger == 0.0 || !plan.spaces[space].is_room() {
            continue;
        }
        let hoard = f64::from(u8::from(doors.guarded[space]));
        for (kind, most, share) in [
            (MarkerKind::Treasure, play.treasure, danger + hoard),
            (MarkerKind::Monster, play.monsters, danger),
        ] {
            let mut random = stream(kind);
            for _ in 0..(most * (0.15 + 0.85 * share) + random.unit()) as u32 {
                let rank =
                    Some((share * HIGHEST_RANK + random.real(-0.5, 0.5)).ceil().clamp(1.0, HIGHEST_RANK)
                        as u32);
                let spot = floor.free_spot(&markers[first..], &mut random);
                markers.extend(spot.map(|spot| PlacedMarker { rank, ..marker(kind, spot) }));
            }
        }
    }
    for same in markers.chunk_by_mut(|a, b| a.space == b.space) {
        for index in 0..same.len() {
            let before = same[..index].iter().rfind(|other| other.kind == same[index].kind);
            same[index].number = before.map_or(1, |before| before.number + 1);
        }
    }
    markers
}

/// The plain floor of a room.
struct PlainFloor<'a> {
    plan: &'a Plan,
    /// Each sector, with the area of it and all before it.
    sectors: Vec<(usize, f64)>,
}

impl<'a> PlainFloor<'a> {
    fn of(plan: &'a Plan, space: usize) -> Self {
        let plain =
            plan.spaces[space].sectors.clone().filter(|&sector| plan.sectors[sector].ground == Ground::Floor);
        let sum = |total: &mut f64, sector| {
            *total += geom::area(plan.outline(sector));
            Some((sector, *total))
        };
        Self { plan, sectors: plain.scan(0.0, sum).collect() }
    }

    /// Sectors are drawn by their area, since a rounded wall has many that are too thin.
    fn free_spot(&self, others: &[PlacedMarker], random: &mut Stream) -> Option<Spot> {
        (0..TRIES).find_map(|_| {
            let area = random.real(0.0, self.sectors.last()?.1);
            let &(sector, _) = self.sectors.get(self.sectors.partition_point(|sector| sector.1 < area))?;
            let outline = self.plan.outline(sector);
            let corner = random.below(outline.len());
            let rim: DVec2 =
                outline[corner].metres().lerp(outline[(corner + 1) % outline.len()].metres(), random.unit());
            let at = geom::centroid(outline).lerp(rim, random.real(0.1, 0.85));
            let is_free = geom::depth_in(outline, at) >= MARGIN
                && others.iter().all(|other| other.spot.at.distance(at) >= APART);
            is_free.then_some(Spot { sector, at })
        })
    }
}
