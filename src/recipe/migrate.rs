//! Brings a recipe of an earlier version up to date, by setting ordinary parameters and nothing else.

use super::Recipe;
use crate::base::params::{Group, Value};
use crate::stages::layout::Tiling;

/// The default `shell.cell_size` of version 1, which it gave a map whatever that map's own scale was.
const FIRST_CELL: f64 = 2.0;

impl Recipe {
    pub(super) fn migrate_from(&mut self, version: i64) {
        if version == 1 && self.get(None, &Tiling::PARAMS[0]) == Value::Real(FIRST_CELL) {
            self.take_map_scale();
        }
    }
}
