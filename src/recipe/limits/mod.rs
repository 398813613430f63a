//! Refuses a recipe that is too large before anything is drawn, and finds values that would do.

#[cfg(test)]
mod tests;

use super::{LAYOUT, Recipe, find};
use crate::base::limits::{IS_WEB, LONGEST_SIDE, MOST_MEMORY, MOST_POINTS, MOST_TILES};
use crate::base::params::{Conflict, Kind, Param, Scope, Value};
use crate::stages::layout::{Size, Tiling};
use crate::stages::model::Shell;

const COUNT: &str = "levels.count";
/// A remedy for a number with a fraction is a whole number of these parts of its unit.
const PARTS: f64 = 100.0;

/// What one level asks for.
struct Demand {
    size: Size,
    shell: Shell,
}

impl Demand {
    /// In bytes. The rates are measured, each in the theme where it is highest.
    fn memory(&self) -> f64 {
        let (size, height) = (self.size, self.shell.wall_height + self.shell.room_rise / 2.0);
        size.floor * 270.0 + size.walls * (550.0 + 160.0 * height) + size.rooms * 55_000.0
    }
}

struct Limit {
    most: f64,
    /// What one level takes of it.
    measure: fn(&Demand) -> f64,
    /// Whether the levels share it, or each may take all.
    is_shared: bool,
    /// The parameters that the measure goes by.
    causes: fn(Size) -> Vec<&'static str>,
    /// The amount that is needed and the limit, in words.
    words: fn(f64, f64) -> String,
}

const LIMITS: [Limit; 4] = [
    Limit {
        most: MOST_POINTS as f64,
        measure: |level| level.size.points as f64,
        is_shared: true,
        causes: |size| size.axes.to_vec(),
        words: |needed, most| format!("has {needed} points, but the limit is {most} points"),
    },
    Limit {
        most: MOST_TILES as f64,
        measure: |level| level.size.tiles as f64,
        is_shared: true,
        causes: |size| size.axes.to_vec(),
        words: |needed, most| format!("has {needed} tiles, but the limit is {most} tiles"),
    },
    Limit {
        most: LONGEST_SIDE,
        measure: |level| level.size.side,
        is_shared: false,
        causes: |size| [size.axes, size.scales].concat(),
        words: |needed, most| format!("is {} m across, but the limit is {most} m", needed.ceil()),
    },
    Limit {
        most: MOST_MEMORY,
        measure: Demand::memory,
        is_shared: true,
        causes: |size| [size.axes, size.scales, &["shell.wall_height"]].concat(),
        words: |needed, most| {
            format!(
                "would take about {} GB of memory, but the limit {}is {} GB",
                (needed / 1e8).ceil() / 10.0,
                if IS_WEB { "in a browser " } else { "" },
                most / 1e9
            )
        },
    },
];

impl Recipe {
    pub(crate) fn size(&self, level: Scope) -> Size {
        (self.layout(level).read)(&self.values, level).size(self.group::<Tiling>(None).cell_size)
    }

    /// In bytes.
    pub(crate) fn expected_memory(&self, level: Scope) -> f64 {
        self.demand(level).memory()
    }

    pub(super) fn check_limits(&self) -> Result<(), (Scope, Conflict)> {
        let demands: Vec<Demand> = self.levels().map(|level| self.demand(level)).collect();
        LIMITS.iter().try_for_each(|limit| limit.check(self, &demands))
    }

    fn demand(&self, level: Scope) -> Demand {
        Demand { size: self.size(level), shell: self.group(level) }
    }
}

impl Limit {
    fn check(&self, recipe: &Recipe, demands: &[Demand]) -> Result<(), (Scope, Conflict)> {
        let amounts = demands.iter().map(self.measure);
        // The first of equals.
        let (index, amount) =
            amounts.clone().enumerate().min_by(|a, b| b.1.total_cmp(&a.1)).unwrap_or_default();
        let needed = if self.is_shared { amounts.sum() } else { amount };
        if needed <= self.most {
            return Ok(());
        }
        let (largest, mut causes) = (Some(index as u32 + 1), (self.causes)(demands[index].size));
        let has_own = causes.iter().chain([&LAYOUT.name]).any(|name| recipe.owner(largest, name).is_some());
        let take = |recipe: &Recipe, level| (self.measure)(&recipe.demand(level));
        // A level that is too large by itself comes first, as no change to the others would mend that.
        let conflict = if amount == needed || (has_own && amount > self.most) {
            self.conflict(recipe, largest, &causes, &|recipe| take(recipe, largest))
        } else {
            causes.push(COUNT);
            self.conflict(recipe, largest, &causes, &|recipe| {
                recipe.levels().map(|level| take(recipe, level)).sum()
            })
        };
        Err((largest.filter(|_| has_own), conflict))
    }

    fn conflict(
        &self,
        recipe: &Recipe,
        level: Scope,
        causes: &[&str],
        measure: &dyn Fn(&Recipe) -> f64,
    ) -> Conflict {
        let params: Vec<&Param> = causes.iter().filter_map(|name| Some(find(name).ok()?.1)).collect();
        let values: Vec<String> =
            params.iter().map(|param| format!("{} = {}", param.name, recipe.get(level, param))).collect();
        let needs = (self.words)(measure(recipe), self.most);
        let given = if values.is_empty() { String::new() } else { format!("with {}, ", values.join(", ")) };
        let mut conflict = Conflict::new(format!("{given}the dungeon {needs}"));
        let mut changed = recipe.clone();
        for param in params {
            let (scope, given) = (recipe.owner(level, param.name), recipe.get(level, param));
            let remedy = nearest(param, &given, |value| {
                changed.put(scope, param, value);
                measure(&changed) <= self.most
            });
            changed.put(scope, param, given);
            conflict.remedies.extend(remedy.map(|value| (param.name, value)));
        }
        conflict
    }
}

/// The value nearest to `given` that `fits`, by preference a lower one.
fn nearest(param: &Param, given: &Value, mut fits: impl FnMut(Value) -> bool) -> Option<Value> {
    let is_whole = matches!(param.kind, Kind::Whole(..));
    let steps = |value: &Value| Some((value.number()? * if is_whole { 1.0 } else { PARTS }).round() as i64);
    let value = |steps: i64| if is_whole { Value::Whole(steps) } else { Value::Real(steps as f64 / PARTS) };
    let start = steps(given)?;
    param.range()?.iter().find_map(|end| {
        // Strides double, since a value may also be too far: too many rooms in a row, for one.
        let way = steps(end)? - start;
        let at = |distance: i64| value(start + way.signum() * distance);
        let mut strides = (0..32).map(|doubling| way.abs().min(1 << doubling));
        let (mut bad, mut good) = (0, strides.find(|&distance| fits(at(distance)))?);
        while good - bad > 1 {
            let middle = bad.midpoint(good);
            if fits(at(middle)) { good = middle } else { bad = middle }
        }
        Some(at(good))
    })
}
