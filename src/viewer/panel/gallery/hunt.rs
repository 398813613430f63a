//! Searches the seeds after one for those that grant some wishes, a few at a time in a task.

use std::time::Duration;

use bevy::tasks::{AsyncComputeTaskPool, Task, block_on};
use web_time::Instant;

use crate::base::error::Result;
use crate::base::limits::IS_WEB;
use crate::base::params::{Scope, Value};
use crate::dungeon::figures::{Figures, Wish};
use crate::dungeon::search::SeedSearch;
use crate::recipe::{Recipe, SEED};
use crate::viewer::phrases::grouped;
use crate::viewer::tasks;

/// It gives up after this many seeds.
const MOST_TRIED: u64 = 10_000;
/// How long one task goes on.
const TURN: Duration = Duration::from_millis(if IS_WEB { 40 } else { 150 });

/// What is searched for.
#[derive(Clone, PartialEq)]
pub(super) struct Sought {
    /// With the first seed.
    pub recipe: Recipe,
    pub first: String,
    /// The level whose seed is tried, if not that of the dungeon.
    pub scope: Scope,
    pub wishes: Vec<Wish>,
}

pub(super) struct Hunt {
    pub quarry: Sought,
    pub found: Vec<String>,
    search: SeedSearch,
    job: Option<Task<Option<Vec<Result<Figures>>>>>,
}

/// The seed `steps` after one: `crypt` is followed by `crypt-1`, and `41` by `42`.
pub(super) fn later_seed(seed: &str, steps: u64) -> String {
    let stem = seed.trim_end_matches(|letter: char| letter.is_ascii_digit());
    match seed[stem.len()..].parse::<u64>().ok().and_then(|number| number.checked_add(steps)) {
        _ if steps == 0 => seed.to_owned(),
        Some(number) => format!("{stem}{number}"),
        None => format!("{seed}-{steps}"),
    }
}

/// A recipe with another seed for one level or for all.
pub(super) fn reseeded(recipe: &Recipe, scope: Scope, seed: &str) -> Recipe {
    let mut recipe = recipe.clone();
    match scope {
        Some(_) => recipe.put(scope, &SEED, Value::Text(seed.to_owned())),
        None => _ = recipe.set_seed(seed),
    }
    recipe
}

impl Hunt {
    pub fn new(quarry: Sought) -> Self {
        Self { search: SeedSearch::new(&quarry.wishes), quarry, found: Vec::new(), job: None }
    }

    /// Takes in what a task has seen, and starts another while fewer than `wanted` are found. Tells whether
    /// the next frame may have more to show.
    pub fn work(&mut self, wanted: usize) -> bool {
        let was_busy = self.job.is_some();
        if let Some(job) = self.job.take_if(|job| job.is_finished()) {
            let seen = block_on(job);
            // A task that failed on a bug would fail again.
            self.search.tried += if seen.is_none() { MOST_TRIED } else { 0 };
            for figures in seen.into_iter().flatten() {
                let seed = later_seed(&self.quarry.first, self.search.tried);
                self.found.extend(self.search.add(figures).then_some(seed));
            }
        }
        if self.job.is_none() && self.found.len() < wanted && self.search.tried < MOST_TRIED {
            let (Sought { recipe, first, scope, wishes }, steps) =
                (self.quarry.clone(), self.search.tried..MOST_TRIED);
            let job = async move {
                let began = Instant::now();
                let measure = |step| {
                    recipe.check()?;
                    reseeded(&recipe, scope, &later_seed(&first, step))
                        .survey(wishes.iter().map(Wish::figure))
                };
                steps.take_while(|_| began.elapsed() < TURN).map(measure).collect()
            };
            self.job = Some(tasks::start(AsyncComputeTaskPool::get(), job));
        }
        was_busy || self.job.is_some()
    }

    /// How far it has come, and if it has found none, what stands in the way.
    pub fn report(&self) -> String {
        let tried = grouped(self.search.tried.min(MOST_TRIED) as usize);
        match self.found.len() {
            _ if self.search.tried == 0 => "Searching…".to_owned(),
            0 => format!("None of {tried} fits: {}", self.search.obstacle()),
            found => format!("{} of {tried} fit", grouped(found)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::later_seed;

    #[test]
    fn seeds_count_on() {
        let next = ["crypt", "crypt-9", "41", "", "18446744073709551615"].map(|seed| later_seed(seed, 1));
        assert_eq!(next, ["crypt-1", "crypt-10", "42", "-1", "18446744073709551615-1"]);
        assert_eq!(later_seed("007", 0), "007");
    }
}
