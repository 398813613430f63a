//! `undercroft audit`.

use clap::Args;
use rayon::prelude::*;

use super::print;
use super::source::{Seeds, Source};
use crate::error::{Error, Result};
use crate::recipe::Recipe;

/// How many faults of one dungeon are shown.
const SHOWN: usize = 5;

#[derive(Args)]
pub(super) struct Audit {
    #[command(flatten)]
    seeds: Seeds,
    #[command(flatten)]
    source: Source,
}

impl Audit {
    pub fn run(&self) -> Result<()> {
        let recipe = self.source.recipe()?;
        let reports = self.seeds.range().into_par_iter().map(|seed| report(&self.seeds.apply(&recipe, seed)));
        let reports: Vec<String> = reports.filter_map(Result::transpose).collect::<Result<_>>()?;
        reports.iter().try_for_each(print)?;
        let (failed, count) = (reports.len() as u64, self.seeds.count());
        print(format_args!("{} passed, {failed} failed", count - failed))?;
        if failed > 0 {
            return Err(Error::failed(format_args!("{failed} of {count} dungeons have faults")));
        }
        Ok(())
    }
}

/// What is wrong with a recipe's dungeon and how to see it again, if anything is.
fn report(recipe: &Recipe) -> Result<Option<String>> {
    let faults = recipe.generate()?.audit();
    if faults.is_empty() {
        return Ok(None);
    }
    let mut lines = vec![format!(
        "FAIL with {} faults; repeat with: undercroft audit {}",
        faults.len(),
        recipe.arguments()
    )];
    lines.extend(faults.iter().take(SHOWN).map(|fault| format!("  {fault}")));
    Ok(Some(lines.join("\n")))
}
