//! How far a build has come, for another thread to read, and to cancel it by. Where there is no other thread,
//! a build is made in turns.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rayon::prelude::*;
use web_time::Instant;

/// Steps differ much in size, and a thread that is idle can take over only a whole task.
const STEPS_TO_A_TASK: usize = 4;

#[derive(Debug)]
struct BuildTurn {
    began: Instant,
    length: Duration,
    /// Whether it has begun a stage. It begins one however late it is, so that every turn gets somewhere.
    has_begun: bool,
}

/// One serves one build.
#[derive(Debug, Default)]
pub(crate) struct Progress {
    stage: Mutex<&'static str>,
    /// How many steps of the stage are done, and how many it has.
    done: AtomicUsize,
    steps: AtomicUsize,
    is_cancelled: AtomicBool,
    turn: Mutex<Option<BuildTurn>>,
    /// The stage that finds the build cancelled, as if by another thread.
    #[cfg(test)]
    cancel_at: Option<&'static str>,
    /// How many of its steps that stage takes first.
    #[cfg(test)]
    steps_to_cancel: usize,
}

#[cfg(test)]
impl Progress {
    pub fn cancelling_at(stage: Option<&'static str>) -> Self {
        Self { cancel_at: stage, ..Self::default() }
    }

    pub fn cancelling_inside(stage: &'static str, steps_to_cancel: usize) -> Self {
        Self { steps_to_cancel, ..Self::cancelling_at(Some(stage)) }
    }
}

/// For the thread that watches.
#[cfg(any(test, feature = "viewer"))]
impl Progress {
    /// The name of the stage that runs, which is empty before the first.
    pub fn stage(&self) -> &'static str {
        *self.stage.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// How much of that stage is done, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        (self.done.load(Relaxed) as f32 / self.steps.load(Relaxed).max(1) as f32).min(1.0)
    }

    /// The build stops at its next step. Stages that it has finished are kept for the next one.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    /// After this long the build stops as if it were cancelled, and the same generator goes on with it in the next turn.
    pub fn begin_turn(&self, length: Duration) {
        *self.turn() = Some(BuildTurn { began: Instant::now(), length, has_begun: false });
    }
}

/// For the stages. Each `Option` is `None` once the build is cancelled.
impl Progress {
    pub fn begin(&self, stage: &'static str) -> Option<()> {
        #[cfg(test)]
        self.is_cancelled.fetch_or(self.cancel_at == Some(stage) && self.steps_to_cancel == 0, Relaxed);
        self.go_on()?;
        let is_first = self.turn().as_mut().is_some_and(|turn| !std::mem::replace(&mut turn.has_begun, true));
        (is_first || self.has_time()).then_some(())?;
        self.expect(0);
        *self.stage.lock().unwrap_or_else(PoisonError::into_inner) = stage;
        Some(())
    }

    /// Says how many steps the stage has, over all its calls of [`Self::each`].
    pub fn expect(&self, steps: usize) {
        self.done.store(0, Relaxed);
        self.steps.store(steps, Relaxed);
    }

    fn turn(&self) -> MutexGuard<'_, Option<BuildTurn>> {
        self.turn.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn has_time(&self) -> bool {
        self.turn().as_ref().is_none_or(|turn| turn.began.elapsed() < turn.length)
    }

    /// The rest of the build is made in one piece.
    pub fn end_turns(&self) {
        *self.turn() = None;
    }

    /// Like [`Self::each`], for steps whose results are kept between turns. It leaves the rest out once the turn is
    /// over, which is no sooner than they have had as long as the work before them.
    pub fn each_in_turn(&self, count: usize, work: impl Fn(usize) + Sync) -> Option<()> {
        let end = self.turn().as_ref().map(|turn| Instant::now() + turn.length.max(turn.began.elapsed()));
        let is_first = AtomicBool::new(true);
        let has_time = || end.is_none_or(|end| is_first.swap(false, Relaxed) || Instant::now() < end);
        let taken = self.each(count, |index| has_time().then(|| work(index)))?;
        self.done.store(taken.iter().flatten().count(), Relaxed);
        taken.into_iter().collect()
    }

    pub fn go_on(&self) -> Option<()> {
        (!self.is_cancelled.load(Relaxed)).then_some(())
    }

    /// Takes `count` steps on all threads, and gives their results in order.
    pub fn each<T: Send>(&self, count: usize, work: impl Fn(usize) -> T + Sync) -> Option<Vec<T>> {
        let step = |index: usize| {
            let result = self.go_on().map(|()| work(index))?;
            self.done.fetch_add(1, Relaxed);
            #[cfg(test)]
            if self.cancel_at == Some(self.stage()) && self.done.load(Relaxed) >= self.steps_to_cancel {
                self.cancel();
            }
            Some(result)
        };
        let results: Vec<_> = (0..count).into_par_iter().with_max_len(STEPS_TO_A_TASK).map(step).collect();
        // A step that saw the cancel may have stopped half way.
        self.go_on().and_then(|()| results.into_iter().collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_are_counted_and_none_is_taken_after_a_cancel() {
        let progress = Progress::default();
        progress.begin("dig").unwrap();
        progress.expect(2000);
        assert_eq!(progress.each(500, |index| index), Some((0..500).collect()));
        assert_eq!((progress.stage(), progress.fraction()), ("dig", 0.25));
        assert_eq!(progress.each(1500, |_| progress.cancel()), None);
        assert!(progress.done.load(Relaxed) <= 500 + rayon::current_num_threads());
        assert_eq!((progress.begin("fill"), progress.stage()), (None, "dig"));
    }
}
