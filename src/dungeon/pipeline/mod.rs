//! Hands a recipe's parameters to the stages, runs them, and collects the dungeon.

mod stages;
mod survey;

use std::sync::Arc;

use bevy_ecs::prelude::*;

use self::stages::{Edited, Given, Made, Pass, Pinning};
use crate::base::error::{Error, Result};

use crate::base::progress::Progress;
use crate::dungeon::Dungeon;
use crate::recipe::{Drawing, Recipe, Vetoes, accept};
use crate::stages::furnish::{Contents, Snag};
use crate::stages::model::{Extruded, Shell};
use crate::stages::sketch::Sketch;
use crate::theme::Library;

/// Generates one dungeon after another, and redoes only the stages and the meshes that a change reaches.
pub struct Generator {
    world: World,
    schedule: Schedule,
    /// That of the last recipe, whose textures have been painted.
    library: Arc<Library>,
    /// Whether it is for one dungeon only.
    is_single: bool,
}

impl Default for Generator {
    fn default() -> Self {
        let (world, schedule) = stages::setup();
        Self { world, schedule, library: Arc::default(), is_single: false }
    }
}

impl Generator {
    /// Gives the same dungeon as [`Recipe::generate`].
    pub fn generate(&mut self, recipe: &Recipe) -> Result<Dungeon> {
        self.generate_watched(recipe, &Arc::default())?
            .ok_or_else(|| Error::failed("the build was cancelled"))
    }

    /// How many spaces needed new meshes when those last changed, and how many there were. Each part of a corridor that
    /// is cut up counts as one.
    pub fn extruded(&self) -> [usize; 2] {
        self.made::<Extruded>().map(|extruded| extruded.news()).unwrap_or_default()
    }

    /// Reports to `progress`, and gives nothing if that is cancelled or its turn is over.
    pub(crate) fn generate_watched(
        &mut self,
        recipe: &Recipe,
        progress: &Arc<Progress>,
    ) -> Result<Option<Dungeon>> {
        recipe.check()?;
        self.give(recipe.levels().map(|level| Drawing::of(recipe, level)).collect::<Vec<_>>());
        let furnishing = recipe.furnishing(&self.library);
        self.library = Arc::clone(&furnishing.library);
        self.give(furnishing);
        self.give(recipe.stacking());
        self.give(recipe.sculpting());
        self.give(recipe.levels().map(|level| recipe.group(level)).collect::<Vec<Shell>>());
        let mut dungeon = self.pass(recipe, &Vetoes::new(), progress);
        self.made::<Vec<Sketch>>().iter().try_for_each(|sketches| accept(sketches))?;
        self.made::<Edited>().iter().try_for_each(|edited| accept(&edited.0))?;
        let vetoes = recipe.vetoes(dungeon.as_ref().and_then(|dungeon| dungeon.contents.snag.as_ref()));
        if !vetoes.is_empty() {
            // Another turn would begin with the first pass again.
            progress.end_turns();
            dungeon = self.pass(recipe, &vetoes, progress);
        }
        dungeon.iter().try_for_each(|dungeon| vouch_for(&dungeon.contents))?;
        Ok(dungeon)
    }

    fn pass(&mut self, recipe: &Recipe, vetoes: &Vetoes, progress: &Arc<Progress>) -> Option<Dungeon> {
        let [pins, others] = recipe.agendas(vetoes);
        self.give(Pinning(pins));
        self.give(others);
        self.world.insert_resource(Pass::new(progress, self.is_single));
        // On a thread of the pool, since each hand-over to the pool from outside waits for a thread to wake.
        rayon::scope(|_| self.schedule.run(&mut self.world));
        self.world.check_change_ticks();
        let timings = std::mem::take(&mut self.world.resource_mut::<Pass>().timings);
        Some(Dungeon {
            recipe: recipe.clone(),
            plan: self.made()?,
            contents: self.made()?,
            model: self.made()?,
            walk: Arc::default(),
            timings,
        })
    }

    fn give<T: PartialEq + Send + Sync + 'static>(&mut self, value: T) {
        let given = Given(value);
        if self.world.get_resource() != Some(&given) {
            self.world.insert_resource(given);
        }
    }

    fn made<T: Send + Sync + 'static>(&self) -> Option<Arc<T>> {
        self.world.resource::<Made<T>>().0.clone()
    }
}

/// Fails if the dungeon cannot be finished, unless a map was drawn so.
fn vouch_for(contents: &Contents) -> Result<()> {
    match &contents.snag {
        Some(Snag { what, is_drawn: false }) => Err(Error::failed(format_args!(
            "this dungeon could not be finished, which is a fault in Undercroft: {what}"
        ))),
        _ => Ok(()),
    }
}

impl Recipe {
    /// Generates the dungeon. Fails if some parameters cannot work together, and names them.
    pub fn generate(&self) -> Result<Dungeon> {
        Generator { is_single: true, ..Generator::default() }.generate(self)
    }
}
