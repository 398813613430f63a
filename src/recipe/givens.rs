//! What each stage is given of a recipe.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Recipe;
use crate::base::digest::digest;
use crate::base::error::{Error, Result};
use crate::base::geom::mm;
use crate::base::params::{Scope, Value};
use crate::base::seed::Seed;
use crate::stages::edit::{Agenda, Canvas};
use crate::stages::furnish::{Furnishing, Look, Terms};
use crate::stages::layout::{Draw, Tiling};
use crate::stages::relief::Sculpting;
use crate::stages::sketch::{Dice, Levels, Sketch};
use crate::stages::stack::Stacking;
use crate::theme::Library;

/// The edits that sleep because the dungeon could not be finished with them, and why.
pub(crate) type Vetoes = BTreeMap<usize, String>;

/// All that one level's layout reads.
pub(crate) struct Drawing {
    layout: &'static str,
    values: Vec<Value>,
    seed: Seed,
    salt: u32,
    cell: i32,
    dice: Dice,
    /// Made from `values`.
    draw: Arc<dyn Draw>,
}

impl PartialEq for Drawing {
    fn eq(&self, other: &Self) -> bool {
        (self.layout, &self.values, self.seed, self.salt, self.cell, self.dice)
            == (other.layout, &other.values, other.seed, other.salt, other.cell, other.dice)
            && self.draw.surroundings() == other.draw.surroundings()
    }
}

impl Drawing {
    pub fn of(recipe: &Recipe, level: Scope) -> Self {
        let layout = recipe.layout(level);
        Self {
            layout: layout.name,
            values: layout.params.iter().map(|param| recipe.get(level, param)).collect(),
            seed: recipe.level_seed(level),
            salt: recipe
                .own_seed(level)
                .filter(|own| own != recipe.seed())
                .map_or(0, |own| digest(own) as u32),
            cell: mm(recipe.group::<Tiling>(level).cell_size),
            dice: recipe.dice(),
            draw: (layout.read)(recipe.values(), level),
        }
    }

    pub fn sketch(&self) -> Sketch {
        Sketch { salt: self.salt, ..self.draw.sketch(self.seed, self.cell, self.dice) }
    }
}

/// Fails if a layout could not draw what it has to, or no stair joins two levels.
pub(crate) fn accept(sketches: &[Sketch]) -> Result<()> {
    let refusal =
        (1..).zip(sketches).find_map(|(level, sketch)| Some((level, Error::input(sketch.refusal.as_ref()?))));
    refusal.map_or(Ok(()), |(level, error)| {
        Err(if sketches.len() > 1 { error.at(format_args!("level {level}")) } else { error })
    })
}

impl Recipe {
    pub(crate) fn terms(&self) -> Terms {
        Terms { seed: self.root_seed(), dice: self.dice(), play: self.group(None), access: self.group(None) }
    }

    pub(crate) fn sculpting(&self) -> Sculpting {
        Sculpting { levels: self.levels().map(|level| self.group(level)).collect(), seed: self.root_seed() }
    }

    pub(crate) fn stacking(&self) -> Stacking {
        let is_tiled = self.levels().any(|level| self.layout(level).tiled);
        Stacking {
            levels: Some(self.group::<Levels>(None)).filter(|levels| levels.count > 1),
            access: self.group(None),
            seed: self.root_seed(),
            dice: self.dice(),
            cell: is_tiled.then_some(mm(self.group::<Tiling>(None).cell_size)),
        }
    }
    /// A texture that the library `before` has is not painted again.
    pub(crate) fn furnishing(&self, before: &Library) -> Furnishing {
        let looks: Vec<(Look, _)> =
            self.levels().map(|level| (self.group(level), self.layout(level).theme)).collect();
        let library = Arc::new(Library::new(looks.iter().map(|(look, _)| &look.theme_file), before));
        Furnishing { terms: self.terms(), looks, library }
    }

    /// `level` counts from 0.
    pub(crate) fn canvas(&self, level: usize) -> Canvas {
        let (level, layout) = (Some(level as u32 + 1), self.layout(Some(level as u32 + 1)));
        Canvas {
            seed: self.own_seed(level).unwrap_or_else(|| self.seed.clone()),
            layout: layout.name,
            is_tiled: layout.tiled,
        }
    }

    pub(crate) fn agendas(&self, vetoes: &Vetoes) -> [Agenda; 2] {
        Agenda::both(
            &self.edits,
            &Vec::from_iter((0..self.levels().count()).map(|level| self.canvas(level))),
            vetoes,
        )
    }
}
