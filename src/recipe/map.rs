//! Recipes whose layout is a map that was drawn elsewhere.

use std::path::Path;
use std::sync::Arc;

use super::{LAYOUT, Recipe};
use crate::error::Result;
use crate::geom::{metres, mm};
use crate::import::{self, Imported, Map};
use crate::layout::Tiling;
use crate::params::{Group, Scope, Value};
use crate::stack::Levels;

/// The parameters that choose kinds of door, those that stock rooms, and those that join levels.
const FOR_DOORS: [&str; 4] = ["play.locks", "play.secret_doors", "play.arches", "play.portcullises"];
const FOR_STOCK: [&str; 2] = ["play.monsters", "play.treasure"];
const FOR_JOINS: [&str; 2] = ["levels.stairs", "levels.pits"];

impl Recipe {
    /// The recipe that builds a map as it was drawn. `text` is what the file at `path` holds.
    pub(crate) fn of_map(path: &Path, text: String) -> Result<Self> {
        let mut recipe = Self::new(import::LAYOUT.name)?;
        recipe.put(None, &Imported::PARAMS[0], Value::File(Imported::open(path, text)?));
        let Some(map) = recipe.map(None) else { return Ok(recipe) };
        recipe.set("levels.count", map.level_count())?;
        let cell = mm(recipe.group::<Tiling>(None).cell_size);
        // Lower storeys save lengthening its stairs. Below the least that is allowed, they are lengthened.
        if let Some(storey) =
            map.highest_storey(cell).filter(|&storey| storey < recipe.group::<Levels>(None).storey())
        {
            _ = recipe.set("levels.height", metres(storey));
        }
        Ok(recipe)
    }

    /// The map that a level is drawn from, if it has one.
    pub(crate) fn map(&self, level: Scope) -> Option<Arc<Map>> {
        let own = self.values.0.get(&(level, Imported::PARAMS[0].name));
        match own.or(self.values.0.get(&(None, Imported::PARAMS[0].name)))? {
            Value::File(file) if self.get(level, &LAYOUT).to_string() == import::LAYOUT.name => file.kept(),
            _ => None,
        }
    }

    /// Why a parameter has no effect, if that is because a map decides what it would.
    pub(crate) fn why_drawn(&self, name: &str) -> Option<String> {
        if name == "map.contents" && !self.levels().filter_map(|level| self.map(level)).any(|map| map.is_stocked()) {
            return Some("the map has no monsters or treasure of its own".to_owned());
        }
        let maps: Vec<Arc<Map>> = self.levels().map(|level| self.map(level)).collect::<Option<_>>()?;
        if FOR_DOORS.contains(&name) && self.levels().all(|level| Imported::keeps_doors(&self.values, level))
        {
            return Some("map.doors is drawn".to_owned());
        }
        let keeps_stock = |(level, map): (Scope, &Arc<Map>)| map.is_stocked() && Imported::keeps_contents(&self.values, level);
        if FOR_STOCK.contains(&name) && self.levels().zip(&maps).all(keeps_stock) {
            return Some("map.contents is drawn".to_owned());
        }
        let is_one = maps.iter().all(|map| Arc::ptr_eq(map, &maps[0]));
        (FOR_JOINS.contains(&name) && is_one).then(|| "the map has its own stairs and pits".to_owned())
    }
}
