//! Recipes whose layout is a map that was drawn elsewhere, and the values that such a map implies.

use std::path::Path;
use std::sync::Arc;

use super::{LAYOUT, Recipe};
use crate::base::error::Result;
use crate::base::geom::{metres, mm};
use crate::base::limits::MOST_LEVELS;
use crate::base::params::{Group, Param, Scope, Value};
use crate::stages::import::{self, Imported, Map};
use crate::stages::layout::Tiling;
use crate::stages::sketch::Levels;

/// The parameters that choose kinds of door, those that stock rooms, and those that join levels.
const FOR_DOORS: [&str; 4] = ["play.locks", "play.secret_doors", "play.arches", "play.portcullises"];
const FOR_STOCK: [&str; 2] = ["play.monsters", "play.treasure"];

const FOR_JOINS: [&str; 2] = ["levels.stairs", "levels.pits"];

pub(super) const FILE: &Param = &Imported::PARAMS[0];
const COUNT: &Param = &Levels::PARAMS[0];
const HEIGHT: &Param = &Levels::PARAMS[3];
const CELL: &Param = &Tiling::PARAMS[0];

impl Recipe {
    /// The recipe that builds a map as it was drawn. `text` is what the file at `path` holds.
    pub(crate) fn of_map(path: &Path, text: String) -> Result<Self> {
        let mut recipe = Self::default();
        let free = recipe.left_to_maps();
        recipe.put(None, FILE, Value::File(Imported::open(path, text)?));
        recipe.adopt_maps(&[None], &free);
        Ok(recipe)
    }

    /// Of the parameters that a map implies, those that have no other value than that.
    pub(super) fn left_to_maps(&self) -> Vec<&'static str> {
        let implied = [(COUNT, self.drawn_count()), (CELL, self.drawn_cell()), (HEIGHT, self.drawn_height())];
        let free = implied.into_iter().filter(|(param, value)| self.get(None, param) == *value);
        free.map(|(param, _)| param.name).collect()
    }

    /// Gives the maps that were just set for `scopes` their layout, and sets what they imply. `free`
    /// is what was [left to maps](Self::left_to_maps) before. What the user gave stays.
    pub(super) fn adopt_maps(&mut self, scopes: &[Scope], free: &[&str]) {
        scopes.iter().for_each(|&scope| self.adopt_layout(scope));
        if scopes.is_empty() || self.drawn_maps().is_empty() {
            return;
        }
        let [count, cell, height] = [COUNT, CELL, HEIGHT]
            .map(|param| free.contains(&param.name) && !self.origin.given.contains(&(None, param.name)));
        if count {
            self.put(None, COUNT, self.drawn_count());
        }
        if cell {
            self.put(None, CELL, (CELL.default)());
            self.take_map_scale();
        }
        if height {
            self.put(None, HEIGHT, self.drawn_height());
        }
    }

    fn adopt_layout(&mut self, scope: Scope) {
        let (file, layout) = (self.get(scope, FILE), Value::Text(import::LAYOUT.name.to_owned()));
        let Value::File(bundle) = &file else { return };
        let Some(map) = bundle.kept::<Map>() else { return };
        // A file for all levels may be meant for the one level that asks for a map.
        let is_wanted = scope.is_none() && !self.drawn_maps().is_empty();
        if !is_wanted && !self.origin.given.contains(&(scope, LAYOUT.name)) {
            self.put(scope, &LAYOUT, layout.clone());
        }
        let Some(first) = scope.filter(|_| self.map(scope).is_some()) else { return };
        for level in (first..=MOST_LEVELS).take(map.level_count()).skip(1).map(Some) {
            let own = |param: &Param| self.values.0.get(&(level, param.name));
            if own(&LAYOUT).is_some_and(|own| *own != layout)
                || self.origin.given.contains(&(level, FILE.name))
            {
                break;
            }
            self.put(level, &LAYOUT, layout.clone());
            self.put(level, FILE, file.clone());
        }
    }

    /// Gives the tiles the size that a map has them, unless the dungeon could then not be built.
    pub(super) fn take_map_scale(&mut self) {
        let (before, drawn) = (self.get(None, CELL), self.drawn_cell());
        if before == drawn {
            return;
        }
        self.put(None, CELL, drawn.clone());
        if self.check_limits().is_err() {
            self.put(None, CELL, before.clone());
            self.remark(format!(
                "the map's squares are {drawn} m wide, but that would pass a limit, so {} is {before}",
                CELL.name
            ));
        }
    }

    /// Each map that a level asks for, with the last level that it draws if there are levels enough.
    fn drawn_maps(&self) -> Vec<(Arc<Map>, u32)> {
        let mut maps: Vec<(Arc<Map>, u32)> = Vec::new();
        for first in 1..=MOST_LEVELS {
            let is_new = |map: &Arc<Map>| !maps.iter().any(|(known, _)| Arc::ptr_eq(known, map));
            let Some(map) = self.map(Some(first)).filter(is_new) else { continue };
            let draws = |&level: &u32| self.map(Some(level)).is_some_and(|own| Arc::ptr_eq(&own, &map));
            let last = (first..=MOST_LEVELS).take(map.level_count()).take_while(draws).last();
            maps.push((map, last.unwrap_or(first)));
        }
        maps
    }

    fn drawn_count(&self) -> Value {
        Value::Whole(self.drawn_maps().iter().map(|&(_, last)| last).max().unwrap_or(1).into())
    }

    fn drawn_cell(&self) -> Value {
        self.levels().find_map(|level| self.map(level)?.cell).map_or_else(CELL.default, Value::Real)
    }

    /// Lower storeys save lengthening a map's stairs. Below the least that is allowed, they are lengthened.
    fn drawn_height(&self) -> Value {
        let (cell, usual) = (mm(self.group::<Tiling>(None).cell_size), (HEIGHT.default)());
        let lowest = self.drawn_maps().iter().filter_map(|(map, _)| map.highest_storey(cell)).min();
        let lower = lowest.map(metres).filter(|&height| Some(height) < usual.number());
        lower.and_then(|height| HEIGHT.accept(Value::Real(height)).ok()).unwrap_or(usual)
    }

    /// The map that a level is drawn from, if it has one.
    pub(crate) fn map(&self, level: Scope) -> Option<Arc<Map>> {
        let own = self.values.0.get(&(level, FILE.name));
        match own.or(self.values.0.get(&(None, FILE.name)))? {
            Value::File(file) if self.get(level, &LAYOUT).to_string() == import::LAYOUT.name => file.kept(),
            _ => None,
        }
    }

    /// Why a parameter has no effect, if that is because a map decides what it would.
    pub(crate) fn why_drawn(&self, name: &str) -> Option<String> {
        if name == "map.contents"
            && !self.levels().filter_map(|level| self.map(level)).any(|map| map.is_stocked())
        {
            return Some("the map has no monsters or treasure of its own".to_owned());
        }
        let is_as_drawn =
            |level: Scope| self.map(level).is_some() && !Imported::is_embellished(&self.values, level);
        let is_ignored = match name {
            "play.way_in" => is_as_drawn(Some(1)),
            "play.climax" => is_as_drawn(self.levels().last()?),
            "play.shortcuts" | "play.traps" => self.levels().all(is_as_drawn),
            _ => false,
        };
        if is_ignored {
            return Some("map.embellish is off".to_owned());
        }
        let maps: Vec<Arc<Map>> = self.levels().map(|level| self.map(level)).collect::<Option<_>>()?;
        if FOR_DOORS.contains(&name) && self.levels().all(|level| Imported::keeps_doors(&self.values, level))
        {
            return Some("map.doors is drawn".to_owned());
        }
        let keeps_stock = |(level, map): (Scope, &Arc<Map>)| {
            map.is_stocked() && Imported::keeps_contents(&self.values, level)
        };
        if FOR_STOCK.contains(&name) && self.levels().zip(&maps).all(keeps_stock) {
            return Some("map.contents is drawn".to_owned());
        }
        let is_one = maps.iter().all(|map| Arc::ptr_eq(map, &maps[0]));
        (FOR_JOINS.contains(&name) && is_one).then(|| "the map has its own stairs and pits".to_owned())
    }
}
