//! `undercroft export`.

use std::path::{Path, PathBuf};

use clap::Args;
use rayon::prelude::*;

use super::options::Options;
use super::say;
use super::source::{Seeds, Source};
use crate::error::{Error, Result};
use crate::export::{FORMATS, notes, writer_for};
use crate::recipe::Recipe;

const SEED_SLOT: &str = "{seed}";

#[derive(Args)]
pub(super) struct Export {
    #[arg(short, long = "output", value_name = "FILE", required = true, help = output_help())]
    outputs: Vec<PathBuf>,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    seeds: Seeds,
    #[command(flatten)]
    source: Source,
}

fn output_help() -> String {
    let formats: Vec<String> = FORMATS.iter().map(|(extension, _)| format!(".{extension}")).collect();
    format!(
        "A file to write, as {}; {SEED_SLOT} in its name stands for the seed. May be repeated",
        formats.join(" ")
    )
}

impl Export {
    pub fn run(&self) -> Result<()> {
        for output in &self.outputs {
            writer_for(output)?;
            if self.seeds.count() > 1 && !output.to_string_lossy().contains(SEED_SLOT) {
                let problem = format_args!(
                    "with --seeds the name must hold {SEED_SLOT}, or each file would replace the last"
                );
                return Err(Error::input(problem).in_file(output));
            }
        }
        let recipe = self.source.recipe()?;
        let mut failures: Vec<Error> = self
            .seeds
            .range()
            .into_par_iter()
            .flat_map_iter(|seed| self.export(&self.seeds.apply(&recipe, seed)))
            .collect();
        for output in &self.outputs {
            notes(output, &self.options.get()).iter().for_each(|note| say(format_args!("note: {note}")));
        }
        let Some(last) = failures.pop() else { return Ok(()) };
        failures.iter().for_each(|failure| say(format_args!("error: {failure}")));
        Err(last)
    }

    /// Writes every file that can be written, and gives what went wrong with the others.
    fn export(&self, recipe: &Recipe) -> Vec<Error> {
        let dungeon = match recipe.generate() {
            Ok(dungeon) => dungeon,
            Err(error) => return vec![error],
        };
        dungeon.warnings().iter().for_each(|warning| say(format_args!("note: {warning}")));
        let options = self.options.get();
        let write = |output: &PathBuf| {
            let path = with_seed(output, recipe.seed());
            dungeon.export(&path, &options).map(|()| say(format_args!("wrote {}", path.display())))
        };
        self.outputs.iter().map(write).filter_map(Result::err).collect()
    }
}

/// A seed is any text, so what could lead out of the folder is replaced.
fn with_seed(output: &Path, seed: &str) -> PathBuf {
    let safe: String = seed.chars().map(|c| if c.is_alphanumeric() || c == '-' { c } else { '_' }).collect();
    output.to_str().map_or_else(|| output.to_owned(), |name| name.replace(SEED_SLOT, &safe).into())
}
