//! `undercroft audit`.

mod tally;

use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, PoisonError};

use clap::{Args, value_parser};

use self::tally::Tally;
use super::batch::Batch;
use super::print;
use super::source::{Seeds, Source, parse_seeds};
use crate::base::error::{Error, ErrorKind, Result};
use crate::dungeon::Dungeon;
use crate::dungeon::pipeline::Generator;
use crate::recipe::{LARGEST_SIZE, Recipe};

/// How many faults of one dungeon are shown.
const SHOWN: usize = 5;

#[derive(Args)]
pub(super) struct Audit {
    #[command(flatten)]
    seeds: Seeds,
    /// Audit the random recipes numbered from A up to, but not, B. What --set gives is the same in all of them
    #[arg(long, value_name = "A..B", value_parser = parse_seeds, conflicts_with_all = ["seeds", "file", "preset", "toml", "layout", "seed"])]
    random: Option<Range<u64>>,
    /// Draw random recipes of up to about this many tiles on all levels; a point counts as 40
    #[arg(long, value_name = "TILES", requires = "random", default_value_t = LARGEST_SIZE)]
    #[arg(value_parser = value_parser!(u64).range(1..=LARGEST_SIZE))]
    max_size: u64,
    #[command(flatten)]
    source: Source,
}

enum Verdict {
    Sound,
    Refused(Error),
    /// What is wrong, in a few words and then in detail.
    Failed(String, Vec<String>),
}

impl Audit {
    pub fn run(&self) -> Result<()> {
        let given = self.source.recipe()?;
        if let Some(file) = given.origin().filter(|_| given.is_from_export()) {
            super::say(format_args!(
                "note: only the recipe in {} is checked, by building it again; the rest of the file is not",
                file.display()
            ));
        }
        let recipe = |number| match self.random {
            Some(_) => Recipe::random(number, self.max_size),
            None => self.seeds.apply(&given, number),
        };
        let numbers = self.random.clone().unwrap_or(self.seeds.range());
        let count = numbers.end - numbers.start;
        let (batch, tally) = (Batch::new(numbers), Mutex::new(Tally::default()));
        let fixed = if self.random.is_some() { self.source.settings()? } else { Vec::new() };
        batch.run(recipe, |number, recipe| {
            let mut recipe = recipe.clone();
            let clash = recipe.override_with(&fixed).err();

            let verdict = judge(|| {
                clash.map_or(Ok(()), Err)?;
                // One generator lives through all edits, as the viewer's does.
                let mut generator = Generator::default();
                if self.random.is_some() {
                    recipe.edit_at_random(number, |recipe| generator.furnish(recipe));
                }
                let dungeon = generator.generate_last(&recipe)?;
                let warnings = dungeon.warnings().into_iter().filter(|_| self.random.is_none());
                warnings.for_each(|warning| batch.note(warning));
                Ok(self.faults(number, &dungeon))
            });
            let recipe = &recipe;
            tally.lock().unwrap_or_else(PoisonError::into_inner).add(recipe, &verdict);
            self.report(number, recipe, verdict, |less| Ok(self.faults(number, &less.generate()?)))?.map_or(
                Ok(()),
                |report| {
                    batch.count_failure();
                    batch.aside(|| print(report))
                },
            )
        })?;
        let tally = tally.into_inner().unwrap_or_else(PoisonError::into_inner);
        if self.random.is_some() {
            print(&tally)?;
        }
        let [sound, _, failed] = tally.total();
        print(format_args!("{sound} passed, {failed} failed"))?;
        if failed > 0 {
            return Err(Error::failed(format_args!("{failed} of {count} dungeons have faults")));
        }
        Ok(())
    }

    /// Some random dungeons are also passed on as a link, unless they are too large for one.
    fn faults(&self, number: u64, dungeon: &Dungeon) -> Vec<String> {
        let is_linked = self.random.is_some() && number.is_multiple_of(8);
        let link = is_linked.then(|| dungeon.recipe.to_link("").ok()).flatten();
        let of_link =
            link.and_then(|link| match Recipe::from_link(&link).and_then(|recipe| recipe.generate()) {
                Ok(reopened) => {
                    (reopened.model != dungeon.model).then(|| "its link opens another dungeon".to_owned())
                }
                Err(error) => Some(format!("its link does not open: {error}")),
            });
        dungeon.audit().iter().map(ToString::to_string).chain(of_link).collect()
    }

    /// What is wrong with a recipe's dungeon and how to see it again, if anything is.
    fn report<F: ToString>(
        &self,
        number: u64,
        recipe: &Recipe,
        verdict: Verdict,
        audit: impl Fn(&Recipe) -> Result<Vec<F>>,
    ) -> Result<Option<String>> {
        let (what, details) = match verdict {
            Verdict::Refused(error) if self.random.is_none() => return Err(error),
            Verdict::Sound | Verdict::Refused(_) => return Ok(None),
            Verdict::Failed(what, details) => (what, details),
        };
        let mut repeat = format!("undercroft audit {}", recipe.arguments());
        if self.random.is_some() {
            let fixed =
                self.source.settings()?.into_iter().map(|(name, value)| format!(" --set {name}={value:?}"));
            let short = format!(
                "--random {number}..{} --max-size {}{}",
                number + 1,
                self.max_size,
                String::from_iter(fixed)
            );
            let least = recipe.shrunk(|less| matches!(judge(|| audit(less)), Verdict::Failed(..)));
            repeat = format!("undercroft audit {short}\n  shrunk to: undercroft audit {}", least.arguments());
        }
        Ok(Some(format!("FAIL with {what}; repeat with: {repeat}\n  {}", details.join("\n  "))))
    }
}

/// A panic is one more failure, and the run goes on.
fn judge<F: ToString>(faults: impl FnOnce() -> Result<Vec<F>>) -> Verdict {
    match panic::catch_unwind(AssertUnwindSafe(faults)) {
        Ok(Ok(faults)) if faults.is_empty() => Verdict::Sound,
        Ok(Ok(faults)) => Verdict::Failed(
            format!("{} faults", faults.len()),
            faults.iter().take(SHOWN).map(ToString::to_string).collect(),
        ),
        Ok(Err(error)) if error.kind() == ErrorKind::Input => Verdict::Refused(error),
        Ok(Err(error)) => Verdict::Failed("an error".to_owned(), vec![error.to_string()]),
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
            Verdict::Failed("a panic".to_owned(), Vec::from_iter(text.map(String::from)))
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[derive(Parser)]
    struct Line {
        #[command(flatten)]
        audit: Audit,
    }

    #[test]
    fn a_panic_is_reported_with_its_number_and_its_fewest_settings() {
        let audit = Line::parse_from(["audit", "--random", "0..9", "--max-size", "500"]).audit;
        let mut recipe = Recipe::random(7, 500);
        recipe.set("play.locks", 11).unwrap();
        let fails = |recipe: &Recipe| -> Result<Vec<String>> {
            assert!(!recipe.to_toml().contains("locks = 11"), "at {}", 7_u8.pow(2));
            Ok(Vec::new())
        };
        let report = audit.report(7, &recipe, judge(|| fails(&recipe)), fails).unwrap().unwrap();
        assert_eq!(
            Vec::from_iter(report.lines()),
            [
                "FAIL with a panic; repeat with: undercroft audit --random 7..8 --max-size 500",
                "  shrunk to: undercroft audit --layout spine --seed=7 --set play.locks=11",
                "  at 49",
            ]
        );
    }
}
