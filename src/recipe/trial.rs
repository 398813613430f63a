//! Runs the stages as far as the plan or the contents, with nothing kept, to see what edits do.

use std::sync::Arc;

use super::Recipe;
use super::givens::{Drawing, Vetoes, accept};
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::stages::edit::{self, Agenda};
use crate::stages::furnish::{self, Contents, Snag};
use crate::stages::plan::Plan;
use crate::stages::relief::{Sculpting, sculpt};
use crate::stages::sketch::{Sketch, Uid};
use crate::stages::stack::Stacking;
use crate::theme::Library;

/// The room that has the exit of levels that are stacked, if nothing more is edited.
pub(crate) fn first_exit(stacked: &Arc<Vec<Sketch>>, stacking: &Stacking, sculpting: &Sculpting) -> Uid {
    let plan =
        Plan::new(&sculpt(&edit::apply(&Default::default(), Arc::clone(stacked), stacking, None), sculpting));
    plan.spaces[furnish::exit_of(&plan, stacking.dice, &stacking.access)].uid
}

/// What is the same in all trials of one recipe's edits, once it has been made.
#[derive(Default)]
pub(crate) struct Groundwork {
    pub drawn: Option<Arc<Vec<Sketch>>>,
    /// The pins that they were stacked with, the levels, and the room that has their exit.
    pub stacked: Option<(Agenda, Arc<Vec<Sketch>>, Option<Uid>)>,
}

impl Recipe {
    /// Its levels before relief. The recipe must have been checked.
    pub(crate) fn sketched(&self) -> Result<Arc<Vec<Sketch>>> {
        self.sketched_on(&mut Groundwork::default(), &Vetoes::new())
    }

    fn sketched_on(&self, ground: &mut Groundwork, vetoes: &Vetoes) -> Result<Arc<Vec<Sketch>>> {
        let draw = || Arc::new(self.levels().map(|level| Drawing::of(self, level).sketch()).collect());
        let drawn = ground.drawn.get_or_insert_with(draw);
        accept(drawn)?;
        let ([pins, others], stacking) = (self.agendas(vetoes), self.stacking());
        ground.stacked.take_if(|known| known.0 != pins);
        let (_, stacked, exit) = ground.stacked.get_or_insert_with(|| {
            let stacked = edit::stack_with(&pins, drawn, &stacking).into();
            (pins, stacked, None)
        });
        accept(stacked)?;
        let find = || first_exit(stacked, &stacking, &self.sculpting());
        let exit = others.moves_ways().then(|| *exit.get_or_insert_with(find));
        Ok(edit::apply(&others, Arc::clone(stacked), &stacking, exit))
    }

    pub(super) fn planned(&self) -> Result<Plan> {
        self.planned_on(&mut Groundwork::default(), &Vetoes::new())
    }

    fn planned_on(&self, ground: &mut Groundwork, vetoes: &Vetoes) -> Result<Plan> {
        Ok(Plan::new(&sculpt(&self.sketched_on(ground, vetoes)?, &self.sculpting())))
    }

    /// Its plan without the edits that are vetoed, and what `fill` puts into that.
    pub(crate) fn filled(&self, fill: impl Fn(&Plan) -> Option<Contents>) -> Result<(Plan, Contents)> {
        let pass = |ground: &mut Groundwork, vetoes: &Vetoes| {
            let plan = self.planned_on(ground, vetoes)?;
            let contents = fill(&plan).ok_or_else(|| Error::failed("the build was cancelled"))?;
            Ok((plan, contents))
        };
        let mut ground = Groundwork::default();
        let first = pass(&mut ground, &Vetoes::new())?;
        let vetoes = self.vetoes(first.1.snag.as_ref(), &mut ground);
        if vetoes.is_empty() { Ok(first) } else { pass(&mut ground, &vetoes) }
    }

    pub(super) fn furnished(&self) -> Result<(Plan, Contents)> {
        self.check()?;
        let furnishing = self.furnishing(&Library::default());
        self.filled(|plan| furnish::furnish_watched(plan, &furnishing, &Progress::default()))
    }

    /// Whether any of its edits could keep it from being finished.
    pub(crate) fn risks_vetoes(&self) -> bool {
        self.edits.iter().any(|edit| edit.moves_ways() || edit.is_pin())
    }

    /// Each edit with which the dungeon is harder to finish than it is with those before it. `snag` is that which
    /// it has with all of them.
    pub(crate) fn vetoes(&self, snag: Option<&Snag>, ground: &mut Groundwork) -> Vetoes {
        let (mut vetoes, count) = (Vetoes::new(), self.edits.len());
        // A map may be drawn with a snag, which is less bad than any other.
        let weighed = |snag: &Snag| (!snag.is_drawn, snag.what.clone());
        let mut harm = |vetoes: &Vetoes, first: usize| {
            let later = (first..count).map(|edit| (edit, String::new()));
            let plan = self.planned_on(ground, &later.chain(vetoes.clone()).collect()).ok()?;
            furnish::rig(&plan, &self.terms(), false)?.snag.as_ref().map(weighed)
        };
        let (mut sound, mut usual, mut left) = (0, None, snag.filter(|_| self.risks_vetoes()).map(weighed));
        while let Some((is_fault, mut what)) = left {
            let usual = *usual.get_or_insert_with(|| harm(&vetoes, 0).map(|harm| harm.0));
            if Some(is_fault) <= usual || sound == count {
                break;
            }
            let mut harmful = count;
            while harmful - sound > 1 {
                let middle = sound.midpoint(harmful);
                match harm(&vetoes, middle).filter(|harm| Some(harm.0) > usual) {
                    Some(harm) => (harmful, what) = (middle, harm.1),
                    None => sound = middle,
                }
            }
            vetoes.insert(sound, format!("the dungeon could not be finished: {what}"));
            (sound, left) = (harmful, harm(&vetoes, count));
        }
        vetoes
    }
}
