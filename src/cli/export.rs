//! `undercroft export`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use clap::Args;

use super::batch::Batch;
use super::options::Options;
use super::say;
use super::source::{Seeds, Source};
use crate::base::error::{Error, ErrorKind, Result};
use crate::export::{ExportOptions, FORMATS, check_size, extension, folder_notes, notes, writer_for};
use crate::recipe::Recipe;

const SEED_SLOT: &str = "{seed}";
const OVERRIDING: &str = "The flags override a recipe's [export]. For that, each switch has its opposite, such as \
                          --props and --no-merge-meshes.";
/// How many failures are remembered, however long the range of seeds is.
const MOST_KEPT: usize = 1000;

#[derive(Args)]
#[command(after_help = OVERRIDING)]
pub(super) struct Export {
    #[arg(short, long = "output", value_name = "FILE", help = output_help())]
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
        "A file to write, as {}; {SEED_SLOT} in its name stands for the seed. May be repeated. It is needed unless \
         the recipe has export.path",
        formats.join(" ")
    )
}

impl Export {
    pub fn run(&self) -> Result<()> {
        let recipe = self.source.recipe()?;
        let outputs = if self.outputs.is_empty() { recipe.export.path.as_slice() } else { &self.outputs };
        if outputs.is_empty() {
            return Err(Error::input("there is no file to write; name one, as in -o dungeon.glb"));
        }
        for output in outputs {
            writer_for(output)?;
            if self.seeds.count() > 1 && !output.to_string_lossy().contains(SEED_SLOT) {
                let problem = format_args!(
                    "with --seeds the name must hold {SEED_SLOT}, or each file would replace the last"
                );
                return Err(Error::input(problem).in_file(output));
            }
        }
        let options = self.options.over(recipe.export.options.clone());
        options.check_levels(recipe.levels().count())?;
        for output in outputs {
            options.check_target(&extension(output)).map_err(|error| error.in_file(output))?;
            check_size(&recipe, output, &options)?;
        }
        // A format that has no use for --levels says why in a note.
        for (flag, formats) in self.options.over(ExportOptions::default()).levels([]).flags() {
            if !outputs.iter().any(|output| formats.contains(&&*extension(output))) {
                say(format_args!(
                    "warning: {flag} has no effect, because it is only for .{}",
                    formats.join(" .")
                ));
            }
        }
        let job = ExportJob {
            outputs,
            options,
            batch: Batch::new(self.seeds.range()),
            has_many_seeds: self.seeds.count() > 1,
            tally: Mutex::default(),
        };
        job.batch.run(
            |seed| self.seeds.apply(&recipe, seed),
            |seed, recipe| {
                job.export(seed, recipe);
                Ok(())
            },
        )?;
        job.finish()
    }
}

struct ExportJob<'a> {
    outputs: &'a [PathBuf],
    options: ExportOptions,
    batch: Batch,
    has_many_seeds: bool,
    tally: Mutex<Written>,
}

#[derive(Default)]
struct Written {
    written: u64,
    /// By seed and output, which is the same order on any number of threads.
    failures: BTreeMap<(u64, usize), Error>,
    /// Whether any failure was not the fault of the input.
    has_work_failed: bool,
}

impl ExportJob<'_> {
    fn tally(&self) -> MutexGuard<'_, Written> {
        self.tally.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Writes every file that can be written.
    fn export(&self, seed: u64, recipe: &Recipe) {
        let paths = self.outputs.iter().map(|output| with_seed(output, recipe.seed())).enumerate();
        let is_free = |(index, path): &(usize, PathBuf)| {
            recipe.check_output(path, &self.options).map_err(|error| self.fail((seed, *index), error)).is_ok()
        };
        let paths: Vec<(usize, PathBuf)> = paths.filter(is_free).collect();
        let Some(&(first, _)) = paths.first() else { return };
        let dungeon = match recipe.generate() {
            Ok(dungeon) => dungeon,
            Err(error) if self.has_many_seeds => {
                return paths
                    .into_iter()
                    .for_each(|(index, path)| self.fail((seed, index), error.clone().in_file(&path)));
            }
            Err(error) => return self.fail((seed, first), error),
        };
        dungeon.warnings().into_iter().for_each(|warning| self.batch.note(warning));
        for (index, path) in paths {
            match dungeon.export(&path, &self.options) {
                Ok(files) => {
                    self.tally().written += files.len() as u64;
                    for file in files.iter().filter(|_| !self.batch.has_bar()) {
                        self.batch.say(format_args!("wrote {}", file.display()));
                    }
                    let notes = [notes(&dungeon, &path, &self.options), folder_notes(&path, &self.options)];
                    notes.into_iter().flatten().for_each(|note| self.batch.note(note));
                }
                Err(error) => self.fail((seed, index), error),
            }
        }
    }

    fn fail(&self, place: (u64, usize), error: Error) {
        self.batch.count_failure();
        if self.has_many_seeds {
            // The end may be hours away.
            self.batch.say(format_args!("error: {error}"));
        }
        let mut tally = self.tally();
        tally.has_work_failed |= error.kind() != ErrorKind::Input;
        tally.failures.insert(place, error);
        if tally.failures.len() > MOST_KEPT {
            tally.failures.pop_last();
        }
    }

    fn finish(&self) -> Result<()> {
        let (tally, failed) = (self.tally(), self.batch.failures());
        if self.has_many_seeds {
            say(format_args!("{} files written", tally.written));
        }
        let summary = match tally.failures.values().next() {
            None => return Ok(()),
            Some(only) if failed == 1 && !self.has_many_seeds => return Err(only.clone()),
            Some(_) => {
                let unlisted = failed - tally.failures.len() as u64;
                let listed: String = tally.failures.values().map(|error| format!("\n  {error}")).collect();
                let rest =
                    if unlisted > 0 { format!("\n  and {unlisted} more, above") } else { String::new() };
                format!("{failed} {} failed:{listed}{rest}", if failed == 1 { "export" } else { "exports" })
            }
        };
        Err(if tally.has_work_failed { Error::failed(summary) } else { Error::input(summary) })
    }
}

/// A seed is any text, so what could lead out of the folder is replaced.
fn with_seed(output: &Path, seed: &str) -> PathBuf {
    let safe: String = seed.chars().map(|c| if c.is_alphanumeric() || c == '-' { c } else { '_' }).collect();
    output.to_str().map_or_else(|| output.to_owned(), |name| name.replace(SEED_SLOT, &safe).into())
}
