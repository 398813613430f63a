//! Hands a recipe's parameters to the stages, runs them, and collects the dungeon.

mod stages;
mod survey;

use std::sync::Arc;

use bevy_ecs::prelude::*;

use self::stages::{Edited, FirstExit, Given, MESHING, Made, PLANNING, Pass, Pinning, Stacked};
use crate::base::error::{Error, Result};

use crate::base::progress::Progress;
use crate::dungeon::Dungeon;
use crate::recipe::{Drawing, Groundwork, Recipe, Vetoes, accept};
use crate::stages::furnish::{Contents, Snag};
use crate::stages::model::{Extruded, Shell};
use crate::stages::plan::Plan;
use crate::stages::sketch::Sketch;
use crate::theme::Library;

type PlanAndContents = (Arc<Plan>, Arc<Contents>);

/// Generates one dungeon after another, and redoes only the stages and the meshes that a change reaches.
pub struct Generator {
    world: World,
    schedules: [Schedule; 2],
    /// That of the last recipe, whose textures have been painted.
    library: Arc<Library>,
    /// Whether no dungeon follows the next.
    is_last: bool,
}

impl Default for Generator {
    fn default() -> Self {
        let (world, schedules) = stages::setup();
        Self { world, schedules, library: Arc::default(), is_last: false }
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
        let Some((plan, contents)) = self.furnish_watched(recipe, progress)? else { return Ok(None) };
        vouch_for(&contents)?;
        self.run(MESHING);
        let timings = std::mem::take(&mut self.world.resource_mut::<Pass>().timings);
        let recipe = recipe.clone();
        Ok(self.made().map(|model| Dungeon { recipe, plan, contents, model, walk: Arc::default(), timings }))
    }

    /// It keeps nothing for a next dungeon.
    pub(crate) fn generate_last(self, recipe: &Recipe) -> Result<Dungeon> {
        Self { is_last: true, ..self }.generate(recipe)
    }

    /// All but the meshes, unless the recipe is refused.
    pub(crate) fn furnish(&mut self, recipe: &Recipe) -> Option<PlanAndContents> {
        self.furnish_watched(recipe, &Arc::default()).ok()?
    }

    fn furnish_watched(
        &mut self,
        recipe: &Recipe,
        progress: &Arc<Progress>,
    ) -> Result<Option<PlanAndContents>> {
        recipe.check()?;
        self.give(recipe.levels().map(|level| Drawing::of(recipe, level)).collect::<Vec<_>>());
        let furnishing = recipe.furnishing(&self.library);
        self.library = Arc::clone(&furnishing.library);
        self.give(furnishing);
        self.give(recipe.stacking());
        self.give(recipe.sculpting());
        self.give(recipe.levels().map(|level| recipe.group(level)).collect::<Vec<Shell>>());
        self.world.insert_resource(Pass::new(progress, self.is_last));
        self.plan(recipe, &Vetoes::new());
        self.made::<Vec<Sketch>>().iter().try_for_each(|sketches| accept(sketches))?;
        self.made::<Edited>().iter().try_for_each(|edited| accept(&edited.0))?;
        let Some(contents) = self.made::<Contents>() else { return Ok(None) };
        let vetoes = recipe.vetoes(contents.snag.as_ref(), &mut self.groundwork());
        if !vetoes.is_empty() {
            // Another turn would begin without the vetoes again.
            progress.end_turns();
            self.plan(recipe, &vetoes);
        }
        Ok(self.made().zip(self.made()))
    }

    fn plan(&mut self, recipe: &Recipe, vetoes: &Vetoes) {
        let [pins, others] = recipe.agendas(vetoes);
        self.give(Pinning(pins));
        self.give(others);
        self.run(PLANNING);
    }

    fn run(&mut self, schedule: usize) {
        // On a thread of the pool, since each hand-over to the pool from outside waits for a thread to wake.
        rayon::scope(|_| self.schedules[schedule].run(&mut self.world));
        self.world.check_change_ticks();
    }

    fn groundwork(&self) -> Groundwork {
        let (pins, exit) = (&self.world.resource::<Given<Pinning>>().0, self.made::<FirstExit>());
        let stacked =
            |stacked: Arc<Stacked>| (pins.0.clone(), Arc::clone(&stacked.0), exit.map(|exit| exit.0));
        Groundwork { drawn: self.made(), stacked: self.made().map(stacked) }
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
        Generator::default().generate_last(self)
    }
}
