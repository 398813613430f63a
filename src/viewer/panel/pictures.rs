//! Paper maps, drawn one at a time in a task and kept as textures.

use bevy::tasks::{AsyncComputeTaskPool, Task, block_on};

use bevy_egui::egui::{self, ColorImage, TextureHandle, TextureOptions};

use crate::export::Picture;
use crate::viewer::tasks;

pub(super) struct Drawn<K> {
    pub key: K,
    /// None if it could not be drawn.
    pub map: Option<(Picture, TextureHandle)>,
}

pub(super) struct Pictures<K> {
    pub drawn: Vec<Drawn<K>>,
    job: Option<(K, Task<Option<Option<Picture>>>)>,
}

impl<K> Default for Pictures<K> {
    fn default() -> Self {
        Self { drawn: Vec::new(), job: None }
    }
}

impl<K: PartialEq + Clone> Pictures<K> {
    pub fn get(&self, key: &K) -> Option<&Drawn<K>> {
        self.drawn.iter().find(|drawn| drawn.key == *key)
    }

    /// Takes in a finished picture, and starts on the next of `wanted` that is missing. Tells
    /// whether any is still to come.
    pub fn work<F>(&mut self, ctx: &egui::Context, wanted: &[K], draw: impl FnOnce(&K) -> F) -> bool
    where
        F: FnOnce() -> Option<Picture> + Send + 'static,
    {
        if let Some((key, job)) = self.job.take_if(|(_, job)| job.is_finished()) {
            let map = block_on(job).flatten().map(|mut picture| {
                let image = ColorImage::from_rgba_unmultiplied(
                    picture.size.map(|side| side as usize),
                    &std::mem::take(&mut picture.pixels),
                );
                (picture, ctx.load_texture("paper map", image, TextureOptions::LINEAR))
            });
            self.drawn.retain(|drawn| wanted.contains(&drawn.key));
            self.drawn.push(Drawn { key, map });
        }
        if self.job.is_none() {
            self.job = wanted
                .iter()
                .find(|key| self.get(key).is_none())
                .map(|key| (key.clone(), tasks::start(AsyncComputeTaskPool::get(), draw(key))));
        }
        self.job.is_some()
    }
}
