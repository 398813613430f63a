//! The user's document: a seed, a layout, the parameters and the edits.

mod checksum;
pub(crate) mod export_options;
mod export;
mod names;
mod advice;
mod command;
mod limits;
mod map;
mod files;
mod givens;
mod trial;
mod keepsakes;
mod edit_keys;
mod edits;
mod random_edits;
#[cfg(any(test, feature = "viewer"))]
mod merge;
mod migrate;
mod origin;
mod presets;
mod random;
mod samples;
mod shrink;
mod tiles;
mod write;
mod embed;
mod read;
mod carrier;
mod guard;
mod kits;
mod load;
mod link;
mod save;
#[cfg(test)]
mod tests;

pub(crate) use self::carrier::{DUNGEON_FORMAT, DUNGEON_VERSION};
pub(crate) use self::checksum::{CHECKSUM, Checksum, is_summed};
#[cfg(feature = "viewer")]
pub(crate) use self::edit_keys::things;
pub use self::export::ExportSettings;
pub(crate) use self::givens::{Drawing, Vetoes, accept};
pub use self::guard::{Overwrite, OverwriteCause};
#[cfg(target_family = "wasm")]
pub(crate) use self::kits::guess_kit;
pub(crate) use self::kits::write_kit;
pub(crate) use self::link::is_link;
#[cfg(feature = "viewer")]
pub(crate) use self::link::{LOCAL_SITE, SITE};
use self::names::find;
pub(crate) use self::names::{
    LAYOUT, SEED, STORY, TITLE, all_layouts, all_params, params_of, varies_by_level,
};
use self::origin::Origin;
#[cfg(feature = "viewer")]
pub(crate) use self::presets::PRESET_PICTURES;
pub(crate) use self::presets::PRESETS;
pub(crate) use self::random::LARGEST_SIZE;
#[cfg(test)]
pub(crate) use self::random::any_value;
pub(crate) use self::trial::{Groundwork, first_exit};
use crate::base::error::Result;
use crate::base::params::{Conflict, Group, Param, Scope, Value, Values, trimmed};
use crate::base::seed::Seed;
use crate::stages::edit::Edit;
use crate::stages::furnish::Look;
use crate::stages::layout::{LAYOUTS, Layout};
use crate::stages::sketch::{Dice, Levels, Rolling};
use crate::theme::{self, Family, Make};

const FORMAT: &str = "undercroft-recipe";
const VERSION: i64 = 2;
const FAVOURITES: &str = "favourites";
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
#[derive(Clone, Debug)]
pub struct Recipe {
    seed: String,
    values: Values,
    pub(crate) edits: Vec<Edit>,
    /// How and where the dungeon is exported. Recipes that differ only in this are equal.
    pub export: ExportSettings,
    /// Seeds that the user has marked, to come back to. They decide nothing either, and no export holds them.
    pub(crate) favourites: Vec<String>,
    origin: Origin,
}

impl PartialEq for Recipe {
    fn eq(&self, other: &Self) -> bool {
        (&self.seed, &self.values, &self.edits) == (&other.seed, &other.values, &other.edits)
    }
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            seed: DEFAULT_SEED.to_owned(),
            values: Values::default(),
            edits: Vec::new(),
            export: ExportSettings::default(),
            favourites: Vec::new(),
            origin: Origin::default(),
        }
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

    /// Sets the seed, letter for letter. Any text will do, and so will a number from your own random
    /// generator.
    pub fn set_seed(&mut self, seed: impl ToString) -> &mut Self {
        self.seed = seed.to_string();
        self
    }

    /// Sets `seed`, `layout`, `title`, `story`, or a parameter such as `spine.spacing`, from text as a user types it. With
    /// `level.2.` before the name, it is set for the second level alone.
    ///
    /// `map.file` also sets `layout`, `levels.count`, `levels.height` and `shell.cell_size` as opening
    /// the map would, but for those that were set before.
    ///
    /// Fails on an unknown name or a value out of range. Whether the values work together is
    /// checked when the dungeon is generated.
    pub fn set(&mut self, name: &str, value: impl ToString) -> Result<&mut Self> {
        self.set_together(&[(name.to_owned(), value.to_string())])
    }

    /// Sets names to values as the flags of the command line do: a value for all levels replaces those
    /// that single levels had before, seeds aside, and the order of different names does not matter.
    pub(crate) fn override_with(&mut self, settings: &[(String, String)]) -> Result<&mut Self> {
        for (_, param) in settings
            .iter()
            .filter_map(|(name, _)| find(name).ok())
            .filter(|found| found.0.is_none() && found.1.name != SEED.name)
        {
            let stays = |&(scope, name): &(Scope, &str)| scope.is_none() || name != param.name;
            self.values.0.retain(|key, _| stays(key));
            self.origin.given.retain(stays);
            self.origin.edited.retain(|(key, _)| stays(key));
        }
        self.set_together(settings)
    }

    fn set_together(&mut self, settings: &[(String, String)]) -> Result<&mut Self> {
        let is_map = |name: &str| find(name).ok().filter(|(_, param)| param.name == map::FILE.name);
        let maps: Vec<Scope> = settings.iter().filter_map(|(name, _)| Some(is_map(name)?.0)).collect();
        let free = if maps.is_empty() { Vec::new() } else { self.left_to_maps() };
        for (name, value) in settings {
            if name.trim().eq_ignore_ascii_case("seed") {
                self.set_seed(trimmed(value));
            } else {
                let (scope, param) = find(name)?;
                self.put(scope, param, param.parse(value)?);
                self.origin.given.insert((scope, param.name));
            }
        }
        self.adopt_maps(&maps, &free);
        // Edits that were typed into a recipe which could not be built have waited for that.
        self.tie_edits(self.edits.iter().position(|edit| edit.seed.is_none()).unwrap_or(self.edits.len()));
        Ok(self)
    }

    /// `value` must be one that `param` allows.
    pub(crate) fn put(&mut self, scope: Scope, param: &'static Param, value: Value) {
        self.origin.edited.retain(|(key, _)| *key != (scope, param.name));
        // A default is not stored, so recipes with equal values are equal.
        if (scope.is_none() || param.name == SEED.name) && value == (param.default)() {
            self.values.0.remove(&(scope, param.name));
        } else {
            self.values.0.insert((scope, param.name), value);
        }
    }

    /// Sets a parameter, and moves others as little as they must to work with it.
    pub(crate) fn put_and_suit(&mut self, scope: Scope, param: &'static Param, value: Value) {
        let free = (param.name == map::FILE.name).then(|| self.left_to_maps());
        self.put(scope, param, value);
        free.into_iter().for_each(|free| self.adopt_maps(&[scope], &free));
        let mut moved = vec![param.name];
        // Each round mends one conflict, and no layout has more than a few.
        for _ in 0..32 {
            let Err((level, conflict)) = self.conflict() else { return };
            let allowed = conflict.remedies.into_iter().filter(|(name, _)| *name != param.name).filter_map(
                |(name, value)| {
                    let other = find(name).ok()?.1;
                    Some((other, other.accept(value).ok()?))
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

    pub(crate) fn dice(&self) -> Dice {
        self.group::<Rolling>(None).into()
    }

    pub(crate) fn root_seed(&self) -> Seed {
        Seed::new(&self.seed)
    }

    /// That of one level, unless it follows the dungeon's.
    pub(crate) fn own_seed(&self, level: Scope) -> Option<String> {
        self.values.0.get(&(level, SEED.name)).map(Value::to_string)
    }

    /// A level with a seed of its own is drawn as it would be if the whole dungeon had that seed.
    pub(crate) fn level_seed(&self, level: Scope) -> Seed {
        let root = self.own_seed(level).map_or_else(|| self.root_seed(), |own| Seed::new(&own));
        root.child("level").nth(level.unwrap_or(1) as usize)
    }

    /// The scope of each level, from the top.
    pub(crate) fn levels(&self) -> impl Iterator<Item = Scope> + use<> {
        (1..=self.group::<Levels>(None).count).map(Some)
    }

    pub(crate) fn layout(&self, scope: Scope) -> &'static Layout {
        let name = self.get(scope, &LAYOUT).to_string();
        all_layouts().find(|layout| layout.name == name).unwrap_or(&LAYOUTS[0])
    }

    /// Whether a level has one theme throughout, in which there is no trim.
    fn lacks_trim(&self, level: Scope) -> bool {
        let (look, layout) = (self.group::<Look>(level), self.layout(level));
        let usual = Family::named(self.map(level).and_then(|map| map.theme).unwrap_or(layout.theme));
        // The rooms of `vaults` have themes of their own.
        let usual = usual.filter(|_| layout.name != "vaults" || theme::has_own_look(&look.theme_file));
        Family::named(&look.theme).or(usual).is_some_and(|family| {
            let theme = theme::theme_of(&look.theme_file, family);
            let architecture = &theme.architecture;
            architecture.make() == Make::Natural && !architecture.skirting && look.ruin == 0.0
        })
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
        let mut used = levels
            .iter()
            .flat_map(|&level| params_of(self.layout(level)))
            .chain([&LAYOUT, &SEED, &TITLE, &STORY]);
        let has_theme_file = |&level: &Scope| theme::has_own_look(&self.group::<Look>(level).theme_file);
        if levels.is_empty() {
            Some("every level has a value of its own".to_owned())
        } else if !used.any(|used| used.name == param.name) {
            Some(format!("the layout is {}", self.layout(scope).name))
        } else if param.name == "look.theme" && levels.iter().all(has_theme_file) {
            Some("look.theme_file is set".to_owned())
        } else if param.name == "shell.trim" && levels.iter().all(|&level| self.lacks_trim(level)) {
            Some("the theme has no ribs or skirting, and look.ruin is 0".to_owned())
        } else {
            self.why_drawn(param.name)
        }
    }

    /// Lets a level follow the others again.
    #[cfg(feature = "viewer")]
    pub(crate) fn unset(&mut self, scope: Scope, param: &Param) {
        self.values.0.remove(&(scope, param.name));
        self.origin.given.remove(&(scope, param.name));
    }

    /// `level` if it has a value of its own for a parameter.
    fn owner(&self, level: Scope, name: &'static str) -> Scope {
        level.filter(|_| self.values.0.contains_key(&(level, name)))
    }

    /// The first parameters that cannot work together or pass a limit, and their level.
    pub(crate) fn conflict(&self) -> Result<(), (Scope, Conflict)> {
        self.levels().try_for_each(|level| {
            (self.layout(level).read)(&self.values, level).check().map_err(|conflict| (level, conflict))
        })?;
        self.check_limits()
    }
}
