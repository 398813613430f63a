//! Refuses a recipe that is too large before anything is drawn, and finds values that would do.

use super::{LAYOUT, Recipe, find};
use crate::layout::{Size, Tiling};
use crate::limits::{LONGEST_SIDE, MOST_POINTS, MOST_TILES};
use crate::params::{Conflict, Kind, Param, Scope, Value};

const COUNT: &str = "levels.count";
/// A remedy for a number with a fraction is a whole number of these parts of its unit.
const PARTS: f64 = 100.0;

struct Limit {
    most: f64,
    /// What one level takes of it.
    measure: fn(&Recipe, Scope) -> f64,
    /// Whether the levels share it, or each may take all.
    is_shared: bool,
    /// The parameters that the measure goes by.
    causes: fn(Size) -> Vec<&'static str>,
    /// The amount that is needed and the limit, in words.
    words: fn(f64, f64) -> String,
}

const LIMITS: [Limit; 3] = [
    Limit {
        most: MOST_POINTS as f64,
        measure: |recipe, level| recipe.size(level).points as f64,
        is_shared: true,
        causes: |size| size.axes.to_vec(),
        words: |needed, most| format!("has {needed} points, but the limit is {most} points"),
    },
    Limit {
        most: MOST_TILES as f64,
        measure: |recipe, level| recipe.size(level).tiles as f64,
        is_shared: true,
        causes: |size| size.axes.to_vec(),
        words: |needed, most| format!("has {needed} tiles, but the limit is {most} tiles"),
    },
    Limit {
        most: LONGEST_SIDE,
        measure: |recipe, level| recipe.size(level).side,
        is_shared: false,
        causes: |size| [size.axes, size.scales].concat(),
        words: |needed, most| format!("is {} m across, but the limit is {most} m", needed.ceil()),
    },
];

impl Recipe {
    pub(crate) fn size(&self, level: Scope) -> Size {
        (self.layout(level).read)(&self.values, level).size(self.group::<Tiling>(None).cell_size)
    }

    pub(super) fn check_limits(&self) -> Result<(), (Scope, Conflict)> {
        LIMITS.iter().try_for_each(|limit| limit.check(self))
    }

    /// `level` if it has a value of its own for a parameter.
    fn owner(&self, level: Scope, name: &'static str) -> Scope {
        level.filter(|_| self.values.0.contains_key(&(level, name)))
    }
}

impl Limit {
    fn check(&self, recipe: &Recipe) -> Result<(), (Scope, Conflict)> {
        let amounts: Vec<_> = recipe.levels().map(|level| (level, (self.measure)(recipe, level))).collect();
        let Some(&(largest, amount)) = amounts.iter().rev().max_by(|a, b| a.1.total_cmp(&b.1)) else {
            return Ok(());
        };
        let total = |recipe: &Recipe| recipe.levels().map(|level| (self.measure)(recipe, level)).sum();
        let mut causes = (self.causes)(recipe.size(largest));
        let has_own = causes.iter().chain([&LAYOUT.name]).any(|name| recipe.owner(largest, name).is_some());
        let scope = largest.filter(|_| has_own);
        // A level that is too large by itself comes first, as fewer levels would not mend that.
        if amount > self.most && (has_own || !self.is_shared || amounts.len() == 1) {
            let alone = |recipe: &Recipe| (self.measure)(recipe, largest);
            return Err((scope, self.conflict(recipe, largest, &causes, &alone)));
        }
        if self.is_shared && amounts.iter().map(|(_, amount)| amount).sum::<f64>() > self.most {
            causes.push(COUNT);
            return Err((scope, self.conflict(recipe, largest, &causes, &total)));
        }
        Ok(())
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
        let mut conflict = Conflict::new(format!("with {}, the dungeon {needs}", values.join(", ")));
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
