//! Brings a recipe of version 1 up to date, by setting ordinary parameters and nothing else.

use super::Recipe;
use crate::base::params::{Group, Param, Value};
use crate::stages::layout::Tiling;
use crate::stages::sketch::{BY_NUMBER, Rolling};

/// The default `shell.cell_size` of version 1, which it gave a map whatever that map's own scale was.
const FIRST_CELL: f64 = 2.0;

impl Recipe {
    pub(super) fn migrate_from_first(&mut self) {
        self.put_unless_given(&Rolling::PARAMS[0], Value::Text(BY_NUMBER.to_owned()));
        if self.get(None, &Tiling::PARAMS[0]) == Value::Real(FIRST_CELL) {
            self.take_map_scale();
        }
    }

    /// A parameter that version 1 lacked may have been typed into its file since.
    fn put_unless_given(&mut self, param: &'static Param, value: Value) {
        if !self.origin.given.contains(&(None, param.name)) {
            self.put(None, param, value);
        }
    }
}
