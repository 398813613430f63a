//! Finds the settings of a failing recipe that matter.

use super::Recipe;

/// A dungeon of this size is quick to build.
const QUICK: u64 = 100_000;

impl Recipe {
    /// The fewest of its settings with which `fails` still holds: no single one can be left out.
    pub(crate) fn shrunk(&self, fails: impl Fn(&Self) -> bool) -> Self {
        let mut least = self.clone();
        loop {
            let before = least.values.0.len() + least.edits.len();
            for index in (0..least.edits.len()).rev() {
                let mut less = least.clone();
                less.edits.remove(index);
                if fails(&less) {
                    least = less;
                }
            }
            for key in Vec::from_iter(least.values.0.keys().copied()) {
                let mut less = least.clone();
                less.values.0.remove(&key);
                // A default size may be far larger, and so far slower, than the one that was drawn.
                if less.check().is_ok() && less.whole_size() <= self.whole_size().max(QUICK) && fails(&less) {
                    least = less;
                }
            }
            if least.values.0.len() + least.edits.len() == before {
                return least;
            }
        }
    }
}
