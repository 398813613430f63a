//! Decides what stands in each doorway, and where the keys lie.

mod finish;
mod shortcuts;

mod keys;

mod fitter;

use glam::DVec2;

use self::finish::Regions;
use self::fitter::{Fitter, MOST_HIDDEN};
use self::shortcuts::Loops;
use super::Terms;
use super::course::Course;

use crate::base::params::{Group, Note};
use crate::base::seed::Seed;
use crate::stages::plan::{Doorway, Plan};
use crate::stages::sketch::{DoorKind, Lapse};
use crate::stages::stack::Access;
use crate::stages::walk::Spot;

/// What stands in a doorway.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Fitting {
    pub kind: DoorKind,
    /// The lock of a locked door, which is also the number of its key.
    pub lock: Option<usize>,
    /// A point before a one-way door, on the side that opens it.
    pub opens_from: Option<DVec2>,
}

impl Fitting {
    pub fn of(kind: DoorKind) -> Self {
        Self { kind, lock: None, opens_from: None }
    }

    /// Whether it is a one-way door that does not open from `at`.
    pub fn is_barred(&self, doorway: &Doorway, at: DVec2) -> bool {
        let middle = doorway.span[0].midpoint(doorway.span[1]);
        self.opens_from.is_some_and(|side| (side - middle).dot(at - middle) <= 0.0)
    }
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
    pub lapses: Vec<Lapse>,
}

pub(super) fn fit(plan: &Plan, course: &Course, strongrooms: &[bool], terms: &Terms) -> Doors {
    let (&Terms { dice, ref play, access: Access { shortcuts: asked, .. }, .. }, seed, zones) =
        (terms, terms.rolled(), &course.zones);
    let is_wary =
        plan.doorways.iter().any(|doorway| doorway.kind == Some(DoorKind::Locked) || doorway.is_chosen)
            || plan.pits.iter().any(|pit| plan.spaces[plan.sectors[pit.bottom].space].has_tag("unreachable"));
    let fitter = Fitter { plan, course, zones, strongrooms, dice, is_wary };
    let branches = fitter.lock(play.locks, seed);
    let roots = Vec::from_iter(branches.iter().map(|branch| branch.0));

    let has_shortcuts = asked > 0 && plan.levels.iter().any(|level| !level.is_as_drawn);

    let locked = branches.iter().flat_map(|(_, doors)| doors.iter().copied());
    let loops = has_shortcuts.then(|| Loops::new(plan, course, locked));
    let mut locks = fitter.keys(&branches, loops.as_ref(), seed);
    let lapses = keys::hide(plan, &mut locks);
    let keys = locks.iter().flat_map(|lock| lock.keys.iter().copied());
    let shortcuts = loops.map_or_else(Vec::new, |loops| loops.choose(keys, asked as usize));
    let rounds = Vec::from_iter(shortcuts.iter().flat_map(|shortcut| shortcut.round.iter().copied()));
    let secrets =
        fitter.conceal(play.secret_doors, &roots, &locks, &rounds, &mut dice.cup(seed.child("secrets")));

    let mut fittings = usual(plan, terms, seed.child("doors"));
    for (index, lock) in locks.iter().enumerate() {
        lock.doors.iter().for_each(|&door| {
            fittings[door] = Fitting { lock: Some(index), ..Fitting::of(DoorKind::Locked) }
        });
    }
    secrets.iter().for_each(|&door| fittings[door] = Fitting::of(DoorKind::Secret));
    for shortcut in &shortcuts {
        fittings[shortcut.door] =
            Fitting { opens_from: Some(shortcut.opens_from), ..Fitting::of(DoorKind::OneWay) };
    }

    for door in finish::chosen(plan, DoorKind::OneWay) {
        fittings[door].opens_from = shortcuts::far_side(plan, course, door);
    }
    let needless =
        Vec::from_iter(shortcuts.iter().map(|shortcut| shortcut.door).chain(secrets.iter().copied()));
    let regions = Regions::new(plan, course, &locks, &needless);
    let snag = regions.snag(true).map(|what| match regions.snag(false) {
        Some(what) => Snag { what, is_drawn: false },
        None => Snag { what, is_drawn: true },
    });
    let hidden = secrets
        .iter()
        .filter_map(|&doorway| zones.behind(doorway))
        .filter(|&root| zones.zones[root].other_ways == 0);
    let small: Vec<usize> =
        roots.iter().copied().chain(hidden).filter(|&root| zones.zones[root].rooms <= MOST_HIDDEN).collect();
    let is_guarded = |centre: &Spot| {
        zones.at(centre.sector).is_some_and(|zone| small.iter().any(|&root| zones.holds(root, zone)))
    };
    let guards_exit = |&(root, ref doors): &(usize, Vec<usize>)| {
        zones.at(course.exit.sector).is_some_and(|exit| zones.holds(root, exit))
            && locks.last().is_some_and(|last| last.doors == *doors)
    };
    let notes = [
        snag.as_ref().filter(|snag| snag.is_drawn).map(|snag| Note {
            param: "map.file",
            text: format!("as it is drawn, it may be impossible to finish: {}", snag.what),
        }),
        Note::shortfall("play.locks", roots.len(), play.locks, "no other part can be shut off by doors"),
        Note::shortfall("play.secret_doors", secrets.len(), play.secret_doors, "no other door can be spared"),
        Note::shortfall_of(
            &Access::PARAMS[2],
            shortcuts.len(),
            asked,
            "no other loop leads off the safe route",
        ),
        (course.climax.is_some() && !locks.is_empty() && !branches.last().is_some_and(guards_exit)).then(
            || Note {
                param: "play.climax",
                text: "the last lock does not guard the exit, because no doors that are free shut that off"
                    .to_owned(),
            },
        ),
    ];
    Doors {
        fittings,
        guarded: course
            .centres
            .iter()
            .zip(strongrooms)
            .map(|(centre, &is_strong)| is_strong || is_guarded(centre))
            .collect(),
        locks,
        snag,
        notes: notes.into_iter().flatten().collect(),
        lapses,
    }
}

/// What stands in each doorway unless it is chosen for something else.
fn usual(plan: &Plan, Terms { dice, play, .. }: &Terms, seed: Seed) -> Vec<Fitting> {
    let fitting = |(index, doorway): (usize, &Doorway)| {
        let seed = doorway
            .leaning
            .map_or_else(|| dice.seed(seed, doorway.uid, index), |leaning| seed.keyed(leaning.pattern));
        let rolls = [(DoorKind::Arch, play.arches), (DoorKind::Portcullis, play.portcullises)];
        let rolled = rolls
            .into_iter()
            .find(|&(kind, chance)| seed.nth(kind as usize).unit() < chance)
            .map(|(kind, _)| kind);
        let planned = doorway.leaning.and_then(|leaning| leaning.kind);
        let planned = planned.map(|kind| if kind == DoorKind::Secret { DoorKind::Plain } else { kind });
        Fitting::of(doorway.kind.or(planned).or(rolled).unwrap_or(DoorKind::Plain))
    };
    plan.doorways.iter().enumerate().map(fitting).collect()
}
