//! Says how to mend a recipe that is refused, and only in ways that were tried and are accepted.

use super::Recipe;
use super::names::{find, full_name};
use crate::base::error::{Error, Result};
use crate::base::params::{Conflict, Param, Scope, Value};

/// The most conflicts in a row that one piece of advice mends.
const MOST_ROUNDS: usize = 12;

type Nudge = (Scope, &'static Param, Value);

impl Recipe {
    pub(crate) fn check(&self) -> Result<()> {
        self.conflict().map_err(|(level, conflict)| {
            let mut ways: Vec<Vec<String>> =
                self.remedies(level, &conflict).filter_map(|first| self.follow(first)).collect();
            // One change that is enough beats any chain.
            let fewest = ways.iter().map(Vec::len).min();
            ways.retain(|way| Some(way.len()) == fewest);
            let or = if fewest == Some(1) { " or " } else { ", or " };
            let ways = Vec::from_iter(ways.iter().map(|way| way.join(" and "))).join(or);
            let advice = if ways.is_empty() { ways } else { format!("; set {ways}") };
            let error = Error::input(format_args!("{}{advice}", conflict.problem));
            match level.filter(|_| self.levels().count() > 1) {
                Some(level) => error.at(format_args!("level {level}")),
                None => error,
            }
        })
    }

    fn remedies(&self, level: Scope, conflict: &Conflict) -> impl Iterator<Item = Nudge> {
        conflict.remedies.iter().filter_map(move |(name, value)| {
            let param = find(name).ok()?.1;
            Some((self.owner(level, param.name), param, param.accept(value.clone()).ok()?))
        })
    }

    /// A change and those that it takes in turn, in words, if they end in a recipe that is accepted.
    fn follow(&self, mut next: Nudge) -> Option<Vec<String>> {
        let (mut recipe, mut changed) = (self.clone(), Vec::new());
        for _ in 0..MOST_ROUNDS {
            let (scope, param, value) = next;
            recipe.put(scope, param, value);
            let is_known = |changed: &[(Scope, &Param)], scope, name| {
                changed.iter().any(|(known, param)| (*known, param.name) == (scope, name))
            };
            if !is_known(&changed, scope, param.name) {
                changed.push((scope, param));
            }
            let Err((level, conflict)) = recipe.conflict() else {
                let words = |&(scope, param): &(Scope, &Param)| {
                    format!("{} to {}", full_name(scope, param.name), recipe.get(scope, param))
                };
                return Some(changed.iter().map(words).collect());
            };
            // By preference it goes further the way it went, and it never goes back.
            let goes_on = |(scope, param, value): &Nudge| {
                let (was, now) = (self.get(*scope, param).number(), recipe.get(*scope, param).number());
                was == now || (was < now) == (now < value.number())
            };
            let onward = recipe.remedies(level, &conflict).filter(goes_on);
            next = onward.min_by_key(|(scope, param, _)| !is_known(&changed, *scope, param.name))?;
        }
        None
    }
}
