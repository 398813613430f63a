//! Pictures and figures that are made one at a time in a task, and kept.

use bevy::tasks::{AsyncComputeTaskPool, Task, block_on};

use crate::viewer::tasks;

pub(super) struct Results<K, V> {
    /// The newest last. One has no value if its task failed on a bug.
    pub made: Vec<(K, Option<V>)>,
    job: Option<(K, Task<Option<V>>)>,
}

impl<K, V> Default for Results<K, V> {
    fn default() -> Self {
        Self { made: Vec::new(), job: None }
    }
}

impl<K: PartialEq + Clone, V: Send + 'static> Results<K, V> {
    pub fn get(&self, key: &K) -> Option<&V> {
        self.made.iter().find(|made| made.0 == *key)?.1.as_ref()
    }

    /// Takes in a finished result, which replaces those that it `outdates`, and starts on the first of
    /// `wanted` that is missing. Tells whether the next frame may have more to show.
    pub fn work<F>(
        &mut self,
        wanted: &[K],
        outdates: impl Fn(&K, &K) -> bool,
        make: impl FnOnce(&K) -> F,
    ) -> bool
    where
        F: Future<Output = V> + Send + 'static,
    {
        let was_busy = self.job.is_some();
        if let Some((key, job)) = self.job.take_if(|(_, job)| job.is_finished()) {
            self.made.retain(|old| !outdates(&key, &old.0));
            self.made.push((key, block_on(job)));
        }
        if self.job.is_none() {
            let missing = wanted.iter().find(|key| self.made.iter().all(|made| made.0 != **key));
            self.job = missing.map(|key| (key.clone(), tasks::start(AsyncComputeTaskPool::get(), make(key))));
        }
        was_busy || self.job.is_some()
    }
}
