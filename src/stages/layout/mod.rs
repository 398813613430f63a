//! The first stage. A layout draws a flat [`Sketch`], and that is all that layouts differ in.

mod boxes;
mod hubs;
mod lots;
mod shapes;
mod size;
mod cave;
mod chain;
mod maze;
mod rectangle;
mod rooms;
mod rows;
mod spine;
mod vaults;
mod wards;
#[cfg(test)]
mod tile_rules;

use std::sync::Arc;

pub(crate) use self::shapes::any_shapes;
pub(crate) use self::size::Size;
#[cfg(feature = "viewer")]
pub(crate) use self::wards::plan_names;
pub(crate) use self::wards::{PLAN_FILE, bare_plans};
use crate::base::params::{Conflict, Group, Param, Scope, Values, parameters};
use crate::base::seed::Seed;
use crate::base::tiles::TileMap;
use crate::stages::sketch::{Dice, Sketch};

/// Every layout that needs no file. The first is the default.
pub(crate) const LAYOUTS: &[Layout] = &[
    spine::LAYOUT,
    vaults::LAYOUT,
    cave::LAYOUT,
    maze::LAYOUT,
    rooms::LAYOUT,
    rectangle::LAYOUT,
    chain::LAYOUT,
    rows::LAYOUT,
    wards::LAYOUT,
];

pub(crate) const NAMES: [&str; LAYOUTS.len()] = {
    let mut names = [""; LAYOUTS.len()];
    let mut index = 0;
    while index < names.len() {
        names[index] = LAYOUTS[index].name;
        index += 1;
    }
    names
};

parameters! {
    pub(crate) struct Tiling in "shell" {
        /// Width of one tile, and so of a corridor.
        cell_size as "Tile size": f64 = 2.0, Real(1.4, 6.0, "m");
    }
}

/// A layout's parameters, which know how to draw it.
pub(crate) trait Draw: Send + Sync {
    /// Finds parameters that cannot work together. If this passes, drawing succeeds.
    fn check(&self) -> Result<(), Conflict>;

    /// How large it will be with tiles `cell` metres wide, so that too large a one is refused at once.
    fn size(&self, cell: f64) -> Size;

    /// Whatever it reads besides its own parameters, so that it is drawn again when that changes.
    fn surroundings(&self) -> Vec<i64> {
        Vec::new()
    }

    /// `cell` is the width of a tile in millimetres.
    fn sketch(&self, seed: Seed, cell: i32, dice: Dice) -> Sketch;

    /// The floor of that sketch and the layout's report, if it draws on tiles.
    fn tile_map(&self, _seed: Seed, _dice: Dice) -> Option<TileMap> {
        None
    }
}

pub(crate) struct Layout {
    /// Also the group of its parameters.
    pub name: &'static str,
    #[cfg_attr(not(feature = "viewer"), expect(dead_code))]
    pub help: &'static str,
    /// The theme of its spaces, unless the recipe or the sketch names another.
    pub theme: &'static str,
    /// Whether it draws on tiles.
    pub tiled: bool,
    pub params: &'static [Param],
    pub read: fn(&Values, Scope) -> Arc<dyn Draw>,
}

/// The files of the folder of room shapes `param` that a level draws from, without their comments.
pub(crate) fn bare_shapes(values: &Values, level: Scope, param: &'static str) -> Vec<(String, String)> {
    let themes = (param == vaults::SHAPES).then(|| vaults::Vaults::read(values, level).themes);
    shapes::bare_shapes(values, level, param, themes.as_deref())
}

fn read<T: Draw + Group + 'static>(values: &Values, scope: Scope) -> Arc<dyn Draw> {
    Arc::new(T::read(values, scope))
}
