//! Works through a range of seeds on all cores, with a progress bar on standard error.

use std::collections::HashSet;
use std::fmt::Display;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError, RwLock};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::base::error::Result;
use crate::recipe::Recipe;

const LOOK: &str = "{bar:24} {human_pos} of {human_len} in {elapsed_precise} {wide_msg}";
/// Dungeons of more tiles than this are built one at a time, so that their memory does not add up.
const BUILT_ALONE: u64 = 100_000;
/// How many notes are remembered, however long the range of seeds is.
const MOST_NOTES: usize = 1000;

pub(super) struct Batch {
    seeds: Range<u64>,
    /// It is drawn only on a terminal, and only for more than one seed.
    bar: ProgressBar,
    failures: AtomicU64,
    is_stopped: AtomicBool,
    /// Those that need not be said again.
    notes: Mutex<HashSet<String>>,
}

impl Batch {
    pub fn new(seeds: Range<u64>) -> Self {
        let count = seeds.end - seeds.start;
        let bar = if count > 1 { ProgressBar::new(count) } else { ProgressBar::hidden() };
        bar.set_style(ProgressStyle::with_template(LOOK).unwrap_or_else(|_| ProgressStyle::default_bar()));
        Self {
            seeds,
            bar,
            failures: AtomicU64::new(0),
            is_stopped: AtomicBool::new(false),
            notes: Mutex::default(),
        }
    }

    /// Calls `work` with each seed and its recipe, the lowest first, until it gives an error.
    ///
    /// The threads are not rayon's, which take up another seed whenever they wait for a part of
    /// their own, and so may hold any number of dungeons at once.
    pub fn run(
        &self,
        recipe: impl Fn(u64) -> Recipe + Sync,
        work: impl Fn(u64, &Recipe) -> Result<()> + Sync,
    ) -> Result<()> {
        let (next, end) = (AtomicU64::new(self.seeds.start), self.seeds.end);
        let (memory, error) = (RwLock::new(()), OnceLock::new());
        let after = |seed: u64| {
            (seed < end && error.get().is_none() && !self.is_stopped.load(Ordering::Relaxed))
                .then(|| seed + 1)
        };
        let work_on = || {
            while let Ok(seed) = next.fetch_update(Ordering::Relaxed, Ordering::Relaxed, after) {
                let recipe = recipe(seed);
                let is_large = recipe.whole_size() > BUILT_ALONE;
                let _turn = (is_large.then(|| memory.write()), (!is_large).then(|| memory.read()));
                if let Err(last) = work(seed, &recipe) {
                    _ = error.set(last);
                }
                self.bar.inc(1);
            }
        };
        if self.has_bar() {
            self.bar.enable_steady_tick(Duration::from_millis(250));
        }
        thread::scope(|scope| {
            for _ in self.seeds.clone().take(rayon::current_num_threads()).skip(1) {
                // If there is no thread to be had, the others do its share.
                let _ = thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, work_on);
            }
            work_on();
        });
        self.bar.finish_and_clear();
        error.into_inner().map_or(Ok(()), Err)
    }

    /// No further seed is begun.
    pub fn stop(&self) {
        self.is_stopped.store(true, Ordering::Relaxed);
    }

    /// Puts words beside the bar.
    pub fn show(&self, words: String) {
        self.bar.set_message(words);
    }

    pub fn has_bar(&self) -> bool {
        !self.bar.is_hidden()
    }

    /// Lifts the bar while `write` writes to the terminal.
    pub fn aside<T>(&self, write: impl FnOnce() -> T) -> T {
        self.bar.suspend(write)
    }

    pub fn say(&self, message: impl Display) {
        self.aside(|| super::say(message));
    }

    /// Says it once, however many seeds it holds for.
    pub fn note(&self, note: String) {
        let mut notes = self.notes.lock().unwrap_or_else(PoisonError::into_inner);
        if !notes.contains(&note) {
            self.say(format_args!("note: {note}"));
            if notes.len() < MOST_NOTES {
                notes.insert(note);
            }
        }
    }

    /// Adds one to the count of failures, which stands beside the bar.
    pub fn count_failure(&self) {
        self.failures.fetch_add(1, Ordering::Relaxed);
        self.show(format!("{} failed", self.failures()));
    }

    pub fn failures(&self) -> u64 {
        self.failures.load(Ordering::Relaxed)
    }
}
