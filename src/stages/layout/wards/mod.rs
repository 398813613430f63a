//! A temple, a tomb, a keep or a prison, built from wards: groups of rooms, each with an axis of its own.
//!
//! It decides no lock. It only marks the goal and what its doorways were planned for, so `play` works as it
//! does for any layout.

mod claims;
mod kinds;

mod chain;
mod space;

mod plans;
mod precinct;

mod routes;
mod ward;

mod growth;
mod outline;

mod drawing;
mod loops;

#[cfg(test)]
mod tests;

use std::sync::Arc;

use self::drawing::Tiled;
use self::growth::{Complex, least_rooms, rooms_of};
pub(crate) use self::plans::bare_plans;
use self::plans::{ANY_PLAN, Blueprint, Blueprints};
use self::ward::Brief;
use super::shapes::{Dictionary, LevelShare, PieceRole};
use super::{Draw, Layout, Size};
use crate::base::error::nearest;
use crate::base::params::{self, Bundle, Conflict, Group, Note, parameters};
use crate::base::seed::Seed;
use crate::base::tiles::TileMap;
use crate::stages::sketch::{Dice, Sketch};

pub(super) const LAYOUT: Layout = Layout {
    name: "wards",
    help: "A temple, a tomb, a keep or a prison, with axes, wings and a reason for each room",
    theme: "castle",
    tiled: true,
    params: Wards::PARAMS,
    read: |values, scope| {
        Arc::new(WardsLevel {
            wards: Wards::read(values, scope),
            share: LevelShare::of(values, scope, SHAPES),
        })
    },
};

pub(crate) const PLAN_FILE: &str = "wards.plan_file";
const SHAPES: &str = "wards.shapes";
const MOST_ROOMS: u32 = 4000;
const LOOPS: f64 = 2.5;

parameters! {
    struct Wards in "wards" {
        /// What is built. `auto` lets the seed choose.
        plan as "Building": String = ANY_PLAN.to_owned(), Name(&[ANY_PLAN, "temple", "tomb", "keep", "prison"]);
        /// How many rooms there are. Past about 100, the wings outgrow the plan's main axis.
        rooms as "Rooms on each level": u32 = 25, Whole(10, MOST_ROOMS as i64, "rooms");
        /// Chance that a side room, a wing or a loop has a mirrored twin.
        symmetry as "Symmetry": f64 = 0.8, Real(0.0, 1.0, "chance");
        /// Chance that a wing stands off at the end of a passage, and not wall to wall.
        spread as "Wings set apart": f64 = 0.3, Real(0.0, 1.0, "chance");
        /// How many ways round there are, as far as passages can be dug.
        loops as "Loops for ten rooms": f64 = LOOPS, Real(0.0, 5.0, "for 10 rooms");
        /// A file of plans of your own, which replace the shipped ones. Start from a copy of `assets/plans.toml`.
        plan_file as "Your plans": Bundle = Bundle::default(), File(plans::read_file);
        /// A folder of your own room shapes in .txt files. Those with a count are set pieces, and others are dealt like wards.
        shapes as "Your room shapes": params::Folder = params::Folder::default(), Folder;
    }
}

struct WardsLevel {
    wards: Wards,
    share: LevelShare,
}

/// What `wards.plan` may be on a level.
#[cfg(feature = "viewer")]
pub(crate) fn plan_names(values: &params::Values, scope: params::Scope) -> Vec<String> {
    let plans = Blueprints::of(&Wards::read(values, scope).plan_file);
    [ANY_PLAN.to_owned()].into_iter().chain(plans.plans.keys().cloned()).collect()
}

impl Wards {
    /// Those that `plan` allows.
    fn plans<'a>(&self, all: &'a Blueprints) -> Vec<&'a Blueprint> {
        all.plans
            .iter()
            .filter(|(name, _)| [ANY_PLAN, name].contains(&&*self.plan))
            .map(|(_, plan)| plan)
            .collect()
    }

    fn loops_among(&self, rooms: usize) -> usize {
        (self.loops * rooms as f64 / 10.0).round() as usize
    }

    /// The default number of loops gives way in silence, since few prisons have a place for it.
    fn notes(&self, complex: &Complex) -> Vec<Note> {
        let (rooms, loops) = (complex.site.rooms, self.loops_among(complex.site.rooms) as u32);
        let notes = [
            Note::shortfall("wards.rooms", rooms, self.rooms, "no wall is left for another"),
            Note::shortfall("wards.loops", complex.loops(), loops, "no other passage is worth digging")
                .filter(|_| self.loops != LOOPS),
        ];
        notes.into_iter().flatten().collect()
    }

    fn brief<'a>(&self, all: &'a Blueprints, plan: &'a Blueprint) -> Brief<'a> {
        Brief { kinds: &all.kinds, annexes: &plan.annexes, rooms: self.rooms, symmetry: self.symmetry }
    }
}

impl WardsLevel {
    /// Gives `finish` the complex and its plan. It is none just where [`Draw::check`] fails.
    fn build<T>(&self, seed: Seed, finish: impl FnOnce(&Complex, &Blueprint) -> T) -> Option<T> {
        let (wards, all) = (&self.wards, Blueprints::of(&self.wards.plan_file));
        let (plans, shapes) = (wards.plans(&all), Dictionary::read(&wards.shapes, SHAPES).ok()?);
        let plan = *plans.get(seed.child("wards.plan").stream().below(plans.len()))?;
        let drawn = (
            shapes.pieces(self.share, Some(seed.child("wards.counts"))),
            shapes.uncounted().map(|(_, entry)| entry).collect(),
        );
        let mut complex =
            Complex::grow(plan, wards.brief(&all, plan), wards.spread, drawn, seed.child("wards"));
        complex.close_loops(wards.loops_among(complex.site.rooms), wards.symmetry, seed.child("wards.loops"));
        Some(finish(&complex, plan))
    }
}

impl Draw for WardsLevel {
    fn check(&self) -> Result<(), Conflict> {
        let (wards, all) = (&self.wards, Blueprints::of(&self.wards.plan_file));
        let plans = wards.plans(&all);
        if plans.is_empty() {
            let names = Vec::from_iter([ANY_PLAN].into_iter().chain(all.plans.keys().map(String::as_str)));
            let problem = format!(
                "wards.plan is {:?}, but must be one of {}",
                format!("{:.60}", wards.plan),
                names.join(", ")
            );
            return Err(Conflict::new(problem)
                .or_set("wards.plan", nearest(&wards.plan, names).unwrap_or(ANY_PLAN).to_owned()));
        }
        let shapes = Dictionary::read(&wards.shapes, SHAPES)?;
        let pieces = shapes.pieces(self.share, None);
        let drawn: usize = pieces
            .iter()
            .map(|piece| rooms_of(piece) - usize::from(piece.entry.role == Some(PieceRole::Exit)))
            .sum();
        let needed = |rooms: u32| {
            plans
                .iter()
                .map(|plan| least_rooms(plan, Brief { rooms, ..wards.brief(&all, plan) }))
                .max()
                .unwrap_or(0)
                + drawn
        };
        match (wards.rooms..=MOST_ROOMS).find(|&rooms| needed(rooms) <= rooms as usize) {
            Some(enough) if enough == wards.rooms => Ok(()),
            enough => {
                let what = if drawn == 0 {
                    "the plan's axis needs"
                } else {
                    "the plan's axis and the set pieces need"
                };
                let problem = format!(
                    "{what} {} rooms, so wards.rooms = {} has to be enlarged",
                    needed(wards.rooms),
                    wards.rooms
                );
                Err(enough
                    .into_iter()
                    .fold(Conflict::new(problem), |conflict, enough| conflict.or_set("wards.rooms", enough)))
            }
        }
    }

    fn size(&self, cell: f64) -> Size {
        let rooms = f64::from(self.wards.rooms);
        let side = (60.0 + rooms.sqrt() * (15.0 + 3.0 * self.wards.spread)) * cell;
        Size {
            axes: &["wards.rooms"],
            scales: &["shell.cell_size"],
            points: self.wards.rooms.into(),
            side,
            ..Size::default()
        }
        .with_rooms(rooms, [5.0 * cell; 2])
        .with_corridors(rooms * (6.0 + self.wards.loops) * cell, cell)
    }

    fn surroundings(&self) -> Vec<i64> {
        vec![self.share.index as i64, self.share.levels as i64]
    }

    fn sketch(&self, seed: Seed, cell: i32, _dice: Dice) -> Sketch {
        let sketch = |complex: &Complex, plan: &Blueprint| {
            Sketch {
            notes: self.wards.notes(complex),
            refusal: complex.homeless.map(|name| {
                format!("the set piece {name:?} finds no place; enlarge wards.rooms, or keep the exits that it must use further apart")
            }),
            ..Tiled::new(complex).sketch(plan, cell)
        }
        };
        self.build(seed, sketch).expect("the parameters were checked")
    }

    fn tile_map(&self, seed: Seed, _dice: Dice) -> Option<TileMap> {
        self.build(seed, |complex, _| Tiled::new(complex).into_map())
    }
}
