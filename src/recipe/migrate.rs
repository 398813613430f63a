//! Brings a recipe of version 1 up to date, by setting ordinary parameters and nothing else.

use super::Recipe;
use super::names::find;
use crate::base::params::{Group, Value};
use crate::stages::layout::Tiling;
use crate::stages::sketch::BY_NUMBER;
use crate::stages::stack::NO_WAY_IN;

/// The parameters that version 1 lacked, with the values that give what it gave.
const AS_IT_WAS: [(&str, &str); 7] = [
    ("play.dice", BY_NUMBER),
    ("play.way_in", NO_WAY_IN),
    ("play.climax", "false"),
    ("play.shortcuts", "0"),
    ("play.traps", "0"),
    ("shell.relief", "0"),
    ("shell.deep_doorways", "false"),
];

/// The default `shell.cell_size` of version 1, which it gave a map whatever that map's own scale was.
const FIRST_CELL: f64 = 2.0;

impl Recipe {
    pub(super) fn migrate_from_first(&mut self) {
        AS_IT_WAS.into_iter().for_each(|(name, value)| self.put_unless_given(name, value));
        if self.get(None, &Tiling::PARAMS[0]) == Value::Real(FIRST_CELL) {
            self.take_map_scale();
        }
    }

    /// A parameter that version 1 lacked may have been typed into its file since.
    fn put_unless_given(&mut self, name: &'static str, value: &str) {
        if !self.origin.given.contains(&(None, name))
            && let Ok((_, param)) = find(name)
            && let Ok(value) = param.parse(value)
        {
            self.put(None, param, value);
        }
    }
}
