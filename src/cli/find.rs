//! `undercroft find`.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use clap::{Args, value_parser};
use serde_json::{Value, json};

use super::batch::Batch;
use super::print;
use super::source::{Source, parse_seeds};
use crate::base::error::{Error, Result};
use crate::dungeon::figures::{Figure, Wish};
use crate::dungeon::search::SeedSearch;

#[derive(Args)]
pub(super) struct Find {
    /// A range with both ends, as in rooms=20-25, locks=2, secret_doors=1- or walk=-300. Also loops, dead_ends,
    /// depth (rooms on the way to the exit), width and height. Lengths are metres
    #[arg(long, value_name = "FIGURE=RANGE")]
    want: Vec<String>,
    /// Try each seed from A up to, but not, B
    #[arg(long, value_name = "A..B", value_parser = parse_seeds, default_value = "0..10000", conflicts_with = "seed")]
    seeds: Range<u64>,
    /// Stop after this many [default: all that fit]
    #[arg(long, value_parser = value_parser!(u64).range(1..))]
    count: Option<u64>,
    /// Print JSON: [{"seed", "rooms", "locks", ...}]
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: Source,
}

/// The seeds finish out of turn, and are told in their order.
struct Findings {
    search: SeedSearch,
    /// The lowest seed that has not been told.
    next: u64,
    /// Each that has finished before its turn, and its entry if it fits.
    early: BTreeMap<u64, Option<Value>>,
    found: u64,
    entries: Vec<Value>,
}

impl Find {
    pub fn run(&self) -> Result<()> {
        if self.source.settings()?.iter().any(|(name, _)| name.trim().eq_ignore_ascii_case("seed")) {
            return Err(Error::input(
                "find tries seeds of its own; give their range with --seeds, as in 0..10000",
            ));
        }
        let wishes = self.want.iter().map(|text| Wish::parse_all(text)).collect::<Result<Vec<_>>>()?.concat();
        let (given, batch) = (self.source.recipe()?, Batch::new(self.seeds.clone()));
        if given.levels().all(|level| given.own_seed(level).is_some()) {
            batch.note(
                "every level has a seed of its own, so only stairs, doors and contents differ".to_owned(),
            );
        }
        let (search, next) = (SeedSearch::new(&wishes), self.seeds.start);
        let findings =
            Mutex::new(Findings { search, next, early: BTreeMap::new(), found: 0, entries: Vec::new() });
        let lock = || findings.lock().unwrap_or_else(PoisonError::into_inner);
        let recipe = |seed: u64| {
            let mut recipe = given.clone();
            recipe.set_seed(seed);
            recipe
        };
        batch.run(recipe, |seed, recipe| {
            let figures = recipe.survey(wishes.iter().map(Wish::figure));
            let fits = lock().search.add(figures);
            let mut entry = fits.then(|| json!({"seed": seed}));
            if let Some(Value::Object(entry)) = entry.as_mut().filter(|_| self.json) {
                let figures = recipe.survey(Figure::ALL)?;
                entry
                    .extend(Figure::ALL.map(|figure| (figure.name().to_owned(), figures.get(figure).into())));
            }
            self.tell(&mut lock(), (seed, entry), &batch)
        })?;
        let findings = lock();
        if self.json {
            print(format_args!("{:#}", json!(findings.entries)))?;
        }
        let Range { start, end } = self.seeds;
        if findings.found == 0 {
            return Err(Error::failed(format_args!(
                "no seed in {start}..{end} fits; {}",
                findings.search.obstacle()
            )));
        }
        if let Some(count) = self.count.filter(|&count| findings.found < count) {
            batch.note(format!(
                "only {} of {count} seeds in {start}..{end} fit; {}",
                findings.found,
                findings.search.obstacle()
            ));
        }
        Ok(())
    }

    /// Takes in one seed, and prints all whose turn has come.
    fn tell(
        &self,
        findings: &mut Findings,
        (seed, entry): (u64, Option<Value>),
        batch: &Batch,
    ) -> Result<()> {
        findings.early.insert(seed, entry);
        while Some(findings.found) != self.count
            && let Some(entry) = findings.early.remove(&findings.next)
        {
            findings.next += 1;
            let Some(entry) = entry else { continue };
            findings.found += 1;
            batch.show(format!("{} found", findings.found));
            if self.json {
                findings.entries.push(entry);
            } else if !batch.aside(|| super::offer(&entry["seed"]))? {
                batch.stop();
            }
        }
        if Some(findings.found) == self.count {
            batch.stop();
        }
        Ok(())
    }
}
