//! The user's document: a seed, a layout and the parameters.

mod carrier;
mod files;
mod limits;
mod load;
mod map;
mod names;
mod presets;
mod random;
mod read;
mod samples;
mod tiles;
mod write;

use std::path::Path;

pub(crate) use self::carrier::{DUNGEON_FORMAT, DUNGEON_VERSION};
use self::names::find;
pub(crate) use self::names::{LAYOUT, all_layouts, all_params, params_of, varies_by_level};
pub(crate) use self::presets::PRESETS;
pub(crate) use self::random::LARGEST_SIZE;
#[cfg(test)]
pub(crate) use self::random::any_value;
use crate::error::{Error, Result};
use crate::furnish::Look;
use crate::layout::{LAYOUTS, Layout};
use crate::params::{Conflict, Group, Param, Scope, Value, Values};
use crate::seed::Seed;
use crate::stack::Levels;

const FORMAT: &str = "undercroft-recipe";
const VERSION: i64 = 1;
const DEFAULT_SEED: &str = "undercroft";

/// Everything that decides a dungeon. The same recipe always gives the same dungeon.
///
/// ```
/// let mut recipe = undercroft::Recipe::default();
/// recipe.set_seed("barrow").set("spine.columns", 6)?;
/// let dungeon = recipe.generate()?;
/// assert!(dungeon.rooms().count() >= 2);
/// # Ok::<(), undercroft::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Recipe {
    seed: String,
    values: Values,
}

impl Default for Recipe {
    fn default() -> Self {
        Self { seed: DEFAULT_SEED.to_owned(), values: Values::default() }
    }
}

impl Recipe {
    /// The default recipe of a layout, such as `"spine"`.
    pub fn new(layout: &str) -> Result<Self> {
        let mut recipe = Self::default();
        recipe.set(LAYOUT.name, layout)?;
        Ok(recipe)
    }

    /// The seed.
    pub fn seed(&self) -> &str {
        &self.seed
    }

    /// Sets the seed. Any text will do, and so will a number from your own random generator.
    pub fn set_seed(&mut self, seed: impl ToString) -> &mut Self {
        self.seed = seed.to_string();
        self
    }

    /// Sets `seed`, `layout`, or a parameter such as `spine.spacing`, as `--set` does. With
    /// `level.2.` before the name, it is set for the second level alone.
    ///
    /// Fails on an unknown name or a value out of range. Whether the values work together is
    /// checked when the dungeon is generated.
    pub fn set(&mut self, name: &str, value: impl ToString) -> Result<&mut Self> {
        if name.trim().eq_ignore_ascii_case("seed") {
            return Ok(self.set_seed(value));
        }
        let (scope, param) = find(name)?;
        self.put(scope, param, param.parse(&value.to_string())?);
        Ok(self)
    }

    /// `value` must be one that `param` allows.
    pub(crate) fn put(&mut self, scope: Scope, param: &'static Param, value: Value) {
        // A default is not stored, so recipes with equal values are equal.
        if scope.is_none() && value == (param.default)() {
            self.values.0.remove(&(scope, param.name));
        } else {
            self.values.0.insert((scope, param.name), value);
        }
    }

    /// Sets a parameter, and moves others as little as they must to work with it.
    pub(crate) fn put_and_suit(&mut self, scope: Scope, param: &'static Param, value: Value) {
        self.put(scope, param, value);
        let mut moved = vec![param.name];
        // Each round mends one conflict, and no layout has more than a few.
        for _ in 0..32 {
            let Err((level, conflict)) = self.conflict() else { return };
            let allowed = conflict.remedies.into_iter().filter(|(name, _)| *name != param.name).filter_map(
                |(name, value)| {
                    let other = find(name).ok()?.1;
                    Some((other, other.accept(value, Path::new("")).ok()?))
                },
            );
            // Moving one that was moved before could undo the last round.
            let Some((other, value)) =
                allowed.min_by_key(|(other, _)| moved.iter().rposition(|name| *name == other.name))
            else {
                return;
            };
            moved.push(other.name);
            let own = scope.is_some() || self.values.0.contains_key(&(level, other.name));
            self.put(level.filter(|_| own && varies_by_level(other)), other, value);
        }
    }

    pub(crate) fn get(&self, scope: Scope, param: &Param) -> Value {
        self.values.get(scope, param)
    }

    pub(crate) fn group<G: Group>(&self, scope: Scope) -> G {
        G::read(&self.values, scope)
    }

    pub(crate) fn values(&self) -> &Values {
        &self.values
    }

    pub(crate) fn root_seed(&self) -> Seed {
        Seed::new(&self.seed)
    }

    pub(crate) fn level_seed(&self, level: Scope) -> Seed {
        self.root_seed().child("level").nth(level.unwrap_or(1) as usize)
    }

    /// The scope of each level, from the top.
    pub(crate) fn levels(&self) -> impl Iterator<Item = Scope> + use<> {
        (1..=self.group::<Levels>(None).count).map(Some)
    }

    pub(crate) fn layout(&self, scope: Scope) -> &'static Layout {
        let name = self.get(scope, &LAYOUT).to_string();
        all_layouts().find(|layout| layout.name == name).unwrap_or(&LAYOUTS[0])
    }

    /// Why a parameter has no effect on this dungeon, if it has none.
    pub(crate) fn why_idle(&self, full_name: &str) -> Option<String> {
        let ((scope, param), count) = (find(full_name).ok()?, self.levels().count());
        let mut levels = self.levels().filter(|level| scope.is_none() || scope == *level).peekable();
        if levels.peek().is_none()
            || (count == 1 && Levels::PARAMS[1..].iter().any(|between| between.name == param.name))
        {
            return Some(format!("levels.count is {count}"));
        }
        let is_overridden =
            |level: &Scope| scope.is_none() && self.values.0.contains_key(&(*level, param.name));
        let levels: Vec<Scope> = levels.filter(|level| !is_overridden(level)).collect();
        let mut used = levels.iter().flat_map(|&level| params_of(self.layout(level))).chain([&LAYOUT]);
        let has_theme_file = |&level: &Scope| !self.group::<Look>(level).theme_file.path.is_empty();
        if levels.is_empty() {
            Some("every level has a value of its own".to_owned())
        } else if !used.any(|used| used.name == param.name) {
            Some(format!("the layout is {}", self.layout(scope).name))
        } else if param.name == "look.theme" && levels.iter().all(has_theme_file) {
            Some("look.theme_file is set".to_owned())
        } else {
            self.why_drawn(param.name)
        }
    }

    /// Lets a level follow the others again.
    #[cfg(feature = "viewer")]
    pub(crate) fn unset(&mut self, scope: Scope, param: &Param) {
        self.values.0.remove(&(scope, param.name));
    }

    /// The first parameters that cannot work together or pass a limit, and their level.
    pub(crate) fn conflict(&self) -> Result<(), (Scope, Conflict)> {
        self.levels().try_for_each(|level| {
            (self.layout(level).read)(&self.values, level).check().map_err(|conflict| (level, conflict))
        })?;
        self.check_limits()
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.conflict().map_err(|(level, conflict)| match level.filter(|_| self.levels().count() > 1) {
            Some(level) => Error::from(conflict).at(format_args!("level {level}")),
            None => conflict.into(),
        })
    }

    /// Sets a value from a file, whose folder is `base`.
    fn accept(&mut self, name: &str, value: Value, base: &Path) -> Result<()> {
        let (scope, param) = find(name)?;
        self.put(scope, param, param.accept(value, base)?);
        Ok(())
    }
}
