//! Recipes drawn from the whole of every range, for `audit --random` and the property tests.

use std::path::Path;

use super::{LAYOUT, Recipe, SEED, find, params_of, varies_by_level};
use crate::base::limits::{MOST_LEVELS, MOST_POINTS, MOST_TILES};
use crate::base::params::{Group, Kind, Param, Scope, Value};
use crate::base::seed::{Seed, Stream};
use crate::stages::import::{self, Imported};
use crate::stages::layout::{NAMES, any_shapes};
use crate::theme::art::any_kit;

/// Sizes are in tiles, and a point counts as this many. So the default spine is as large as the default maps.
const TILES_TO_A_POINT: u64 = 40;
/// No recipe within the limits is larger.
pub(crate) const LARGEST_SIZE: u64 = MOST_POINTS * TILES_TO_A_POINT;

/// The chance of each end of a range, and of the default.
const END: f64 = 0.1;
const USUAL: f64 = 0.2;
/// The chance of several levels, and then of a layout and values of its own for each.
const STACKED: f64 = 0.5;
const MIXED: f64 = 0.5;
/// The chance that one of several levels has a seed of its own.
const RESEEDED: f64 = 0.2;
/// The chance that a level is an imported map.
const MAPPED: f64 = 0.15;
/// The chance that a layout which takes room shapes gets some set pieces.
const WITH_PIECES: f64 = 0.4;
/// The chance of a theme with a kit and props of the user's.
const WITH_KIT: f64 = 0.15;
/// The chance that a map may be any shape, however thin. The others are roughly square.
const ANY_SHAPE: f64 = 0.3;

/// Each power of two between the ends is as likely as any other.
fn log_uniform(low: f64, high: f64, random: &mut Stream) -> f64 {
    libm::exp(random.real(libm::log(low), libm::log(high.max(low))))
}

/// A value from anywhere in a range, its ends and its default more often.
pub(crate) fn any_value(param: &Param, random: &mut Stream) -> Value {
    let roll = random.unit();
    if let Some(ends) = param.range().filter(|_| roll < 2.0 * END) {
        return ends[usize::from(roll < END)].clone();
    }
    let pick = |choices: &[&str], random: &mut Stream| choices[random.below(choices.len())].to_owned();
    match param.kind {
        _ if roll > 1.0 - USUAL => (param.default)(),
        // A count that may be thousands would otherwise never be small.
        Kind::Whole(min, max, _) if min > 0 || max > 100 => {
            let drawn = log_uniform(min as f64 + 1.0, max as f64 + 2.0, random) as i64 - 1;
            Value::Whole(drawn.clamp(min, max))
        }
        Kind::Whole(min, max, _) => Value::Whole(random.between(min as i32, max as i32).into()),
        Kind::Real(min, max, _) => {
            // Round numbers make lengths coincide, and long ones make them miss by a hair.
            let parts = [10.0, 100.0, 10_000.0][random.below(3)];
            Value::Real(((random.real(min, max) * parts).round() / parts).clamp(min, max))
        }
        Kind::Switch => Value::Switch(random.chance(0.5)),
        Kind::Choice(choices) | Kind::Name(choices) => Value::Text(pick(choices, random)),
        Kind::Choices(choices) => {
            let mut chosen: Vec<String> = choices.iter().map(ToString::to_string).collect();
            random.shuffle(&mut chosen);
            chosen.truncate(1 + random.below(choices.len()));
            Value::List(chosen)
        }
        Kind::Text => Value::Text(pick(&["1", "again", "<b>&\"x\""], random)),
        Kind::List => {
            let names = ["Hall, west", "<b>&\"x\"", "Crypte brûlée", "Well"];
            Value::List((0..random.below(6)).map(|_| pick(&names, random)).collect())
        }
        // The others need files.
        _ => (param.default)(),
    }
}

fn any_layout(random: &mut Stream) -> Value {
    Value::Text(NAMES[random.below(NAMES.len())].to_owned())
}

impl Recipe {
    /// Recipe `number`, whose size is drawn log-uniformly up to `largest`. Values that clash are
    /// moved as the panel would move them, so few recipes are refused.
    pub(crate) fn random(number: u64, largest: u64) -> Self {
        let seed = Seed::new("random recipe").child(&number.to_string());
        let (mut recipe, mut random) = (Self::default(), seed.stream());
        recipe.set_seed(number).put(None, &LAYOUT, any_layout(&mut random));
        let [least, most] = recipe.sizes(None);
        let size = log_uniform(least, most.min(largest as f64), &mut random);
        // Now and then the very largest, which a draw from between the ends never is.
        let size = if random.chance(END / 10.0) { most.min(largest as f64) } else { size };
        let deepest = (size / least).min(MOST_LEVELS.into()).floor();
        let is_stacked = random.chance(STACKED) && deepest >= 2.0;
        let count = if is_stacked { log_uniform(2.0, deepest + 1.0, &mut random).floor() } else { 1.0 };
        let is_mixed = is_stacked && random.chance(MIXED);

        recipe.scramble(None, size / count, seed);
        if let Ok((_, param)) = find("levels.count") {
            recipe.put_and_suit(None, param, Value::Whole(count as i64));
        }
        for (index, level) in recipe.levels().enumerate().skip(1).filter(|_| is_mixed) {
            recipe.put(level, &LAYOUT, any_layout(&mut random));
            // Small levels over and under large ones are the hardest to join.
            let share = if random.chance(0.5) { 1.0 } else { log_uniform(0.01, 1.0, &mut random) };
            recipe.scramble(level, size / count * share, seed.nth(index));
        }
        let mut random = seed.child("own seeds").stream();
        for level in recipe.levels().filter(|_| is_stacked && random.chance(RESEEDED)) {
            recipe.put(level, &SEED, Value::Text(format!("{number} again")));
        }
        let mut random = seed.child("set pieces").stream();
        let takes_shapes = |param: &&Param| matches!(param.kind, Kind::Folder);
        for param in params_of(recipe.layout(None))
            .filter(takes_shapes)
            .filter(|_| random.chance(WITH_PIECES))
            .collect::<Vec<_>>()
        {
            recipe.put_and_suit(None, param, Value::Folder(any_shapes(&mut random)));
        }
        let mut random = seed.child("kit").stream();
        if let Some((_, param)) = find("look.theme_file").ok().filter(|_| random.chance(WITH_KIT)) {
            let kit = param.accept(Value::File(any_kit(&mut random))).expect("a random kit is valid");
            let level = random.chance(0.3).then(|| 1 + random.below(count as usize) as u32);
            recipe.put(level.filter(|_| is_stacked), param, kit);
        }
        let mut random = seed.child("maps").stream();
        if random.chance(MAPPED) {
            // Most often on top, and now and then a second one anywhere.
            for place in 0..1 + usize::from(random.chance(0.2)) {
                let level = if place == 0 && random.chance(0.7) { 0 } else { random.below(count as usize) };
                recipe.draw_map(level as u32 + 1, size / count, &mut random);
            }
        }
        recipe
    }

    /// Gives a level a random map, and the next its second level if it has one.
    fn draw_map(&mut self, first: u32, size: f64, random: &mut Stream) {
        let (name, text) = import::any_map(size, random);
        let map = Imported::open(Path::new(name), text).expect("a random map is valid");
        let last = first + map.kept::<import::Map>().map_or(0, |map| map.level_count() as u32 - 1);
        let choices: Vec<Value> =
            Imported::PARAMS[1..].iter().map(|param| any_value(param, random)).collect();
        for level in Vec::from_iter(self.levels().filter(|level| (Some(first)..=Some(last)).contains(level)))
        {
            self.put(level, &LAYOUT, Value::Text(import::LAYOUT.name.to_owned()));
            let values = [Value::File(map.clone())].into_iter().chain(choices.iter().cloned());
            Imported::PARAMS.iter().zip(values).for_each(|(param, value)| self.put(level, param, value));
        }
    }

    /// Draws the parameters of one level or of all, but for the number of levels. Each has its own
    /// stream, so that a new parameter leaves the others as they were.
    pub(crate) fn scramble(&mut self, scope: Scope, size: f64, seed: Seed) {
        let axes = self.axes(scope);
        let is_drawn = |param: &&Param| {
            param.name != "levels.count"
                && (scope.is_none() || varies_by_level(param))
                && axes.iter().all(|axis| axis.name != param.name)
        };
        for param in params_of(self.layout(scope)).filter(is_drawn) {
            self.put(scope, param, any_value(param, &mut seed.child(param.name).stream()));
        }
        let (units, mut random) = (size / self.unit(scope), seed.child("shape").stream());
        let within = |axis: &Param, length: f64| {
            let [least, most] = ends(axis);
            length.round().clamp(least, most)
        };
        let lengths = match axes[..] {
            [one, other] => {
                let drawn = if random.chance(ANY_SHAPE) {
                    any_value(one, &mut random).number().unwrap_or_default()
                } else {
                    units.sqrt() * log_uniform(0.6, 1.7, &mut random)
                };
                let across = within(other, units / drawn);
                vec![within(one, units / across), across]
            }
            _ => axes.iter().map(|axis| within(axis, units)).collect(),
        };
        for (axis, length) in axes.iter().zip(lengths) {
            self.put(scope, axis, Value::Whole(length as i64));
        }
        if let Some(axis) = axes.first() {
            self.put_and_suit(scope, axis, self.get(scope, axis));
        }
    }

    /// The size of all its levels together.
    pub(crate) fn whole_size(&self) -> u64 {
        self.levels()
            .map(|level| self.size(level))
            .map(|size| size.tiles + size.points * TILES_TO_A_POINT)
            .sum()
    }

    fn axes(&self, scope: Scope) -> Vec<&'static Param> {
        self.size(scope).axes.iter().filter_map(|name| Some(find(name).ok()?.1)).collect()
    }

    /// The size of one point or tile.
    fn unit(&self, scope: Scope) -> f64 {
        if self.size(scope).points == 0 { 1.0 } else { TILES_TO_A_POINT as f64 }
    }

    /// The least size of one level, and the greatest of all together.
    fn sizes(&self, scope: Scope) -> [f64; 2] {
        let product = |end: usize| self.axes(scope).into_iter().map(|axis| ends(axis)[end]).product::<f64>();
        let limit = if self.size(scope).points == 0 { MOST_TILES } else { MOST_POINTS };
        [product(0), (product(1) * f64::from(MOST_LEVELS)).min(limit as f64)]
            .map(|units| units * self.unit(scope))
    }
}

fn ends(param: &Param) -> [f64; 2] {
    param.range().map_or([1.0; 2], |ends| ends.map(|end| end.number().unwrap_or_default()))
}
