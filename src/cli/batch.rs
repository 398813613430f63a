//! Works through a range of seeds on all cores, with a progress bar on standard error.

use std::fmt::Display;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

const LOOK: &str = "{bar:24} {human_pos} of {human_len} in {elapsed_precise} {wide_msg}";

/// It is drawn only on a terminal, and only for more than one step.
pub(super) fn progress_bar(steps: u64) -> ProgressBar {
    let bar = if steps > 1 { ProgressBar::new(steps) } else { ProgressBar::hidden() };
    bar.with_style(ProgressStyle::with_template(LOOK).unwrap_or_else(|_| ProgressStyle::default_bar()))
}

pub(super) struct Batch {
    seeds: Range<u64>,
    bar: ProgressBar,
    failures: AtomicU64,
}

impl Batch {
    pub fn new(seeds: Range<u64>) -> Self {
        let bar = progress_bar(seeds.end - seeds.start);
        Self { seeds, bar, failures: AtomicU64::new(0) }
    }

    /// Calls `work` with each seed, the lowest first, and takes the bar away at the end.
    ///
    /// The threads are not rayon's, which take up another seed whenever they wait for a part of
    /// their own, and so may hold any number of dungeons at once.
    pub fn run(&self, work: impl Fn(u64) + Sync) {
        let (next, end) = (AtomicU64::new(self.seeds.start), self.seeds.end);
        let after = |seed: u64| (seed < end).then(|| seed + 1);
        let work_on = || {
            while let Ok(seed) = next.fetch_update(Ordering::Relaxed, Ordering::Relaxed, after) {
                work(seed);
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

    /// Adds one to the count of failures, which stands beside the bar.
    pub fn count_failure(&self) {
        self.failures.fetch_add(1, Ordering::Relaxed);
        self.bar.set_message(format!("{} failed", self.failures()));
    }

    pub fn failures(&self) -> u64 {
        self.failures.load(Ordering::Relaxed)
    }
}
