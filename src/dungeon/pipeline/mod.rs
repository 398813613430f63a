//! Hands a recipe's parameters to the stages, runs them, and collects the dungeon.

mod stages;

use std::sync::Arc;

use bevy_ecs::prelude::*;

use self::stages::{Drawing, Given, Made, Pass};
use crate::base::error::{Error, Result};
use crate::base::geom::mm;
use crate::base::progress::Progress;
use crate::dungeon::Dungeon;
use crate::recipe::Recipe;
use crate::stages::furnish::{Furnishing, Look, Snag};
use crate::stages::layout::Tiling;
use crate::stages::model::{Extruded, Shell};
use crate::stages::plan::Plan;
use crate::stages::stack::Stacking;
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

    /// How many spaces were extruded when that stage last ran, and how many there were.
    pub fn extruded(&self) -> [usize; 2] {
        let counts = || {
            let count = self.made::<Plan>()?.spaces.len();
            Some([count - self.made::<Extruded>()?.kept, count])
        };
        counts().unwrap_or_default()
    }

    /// Reports to `progress`, and gives nothing if that is cancelled.
    pub(crate) fn generate_watched(
        &mut self,
        recipe: &Recipe,
        progress: &Arc<Progress>,
    ) -> Result<Option<Dungeon>> {
        recipe.check()?;
        self.give(recipe.levels().map(|level| Drawing::of(recipe, level)).collect::<Vec<_>>());
        let looks: Vec<(Look, _)> =
            recipe.levels().map(|level| (recipe.group(level), recipe.layout(level).theme)).collect();
        self.library = Arc::new(Library::new(looks.iter().map(|(look, _)| &look.theme_file), &self.library));
        self.give(Furnishing {
            seed: recipe.root_seed(),
            dice: recipe.dice(),
            play: recipe.group(None),
            looks,
            library: Arc::clone(&self.library),
        });
        let cell = mm(recipe.group::<Tiling>(None).cell_size);
        let is_tiled = recipe.levels().any(|level| recipe.layout(level).tiled);
        let stacking = Stacking {
            levels: recipe.group(None),
            seed: recipe.root_seed(),
            dice: recipe.dice(),
            cell: is_tiled.then_some(cell),
        };
        self.give((stacking.levels.count > 1).then_some(stacking));
        self.give(recipe.levels().map(|level| recipe.group(level)).collect::<Vec<Shell>>());
        self.world.insert_resource(Pass::new(progress, self.is_single));
        // On a thread of the pool, since each hand-over to the pool from outside waits for a thread to wake.
        rayon::scope(|_| self.schedule.run(&mut self.world));
        self.world.check_change_ticks();
        let timings = std::mem::take(&mut self.world.resource_mut::<Pass>().timings);
        let dungeon = || {
            Some(Dungeon {
                recipe: recipe.clone(),
                plan: self.made()?,
                contents: self.made()?,
                model: self.made()?,
                walk: Arc::default(),
                timings,
            })
        };
        let dungeon = dungeon();
        match dungeon.as_ref().and_then(|dungeon| dungeon.contents.snag.as_ref()) {
            Some(Snag { what, is_drawn: false }) => Err(Error::failed(format_args!(
                "this dungeon could not be finished, which is a fault in Undercroft: {what}"
            ))),
            _ => Ok(dungeon),
        }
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

impl Recipe {
    /// Generates the dungeon. Fails if some parameters cannot work together, and names them.
    pub fn generate(&self) -> Result<Dungeon> {
        Generator { is_single: true, ..Generator::default() }.generate(self)
    }
}
