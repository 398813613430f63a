//! Tests that span the stages and look inside them.

mod arc;
mod damage;
mod due;
mod edits;
mod hard_edits;
mod house;
mod identity;
mod kept;
mod levels;
pub(crate) mod models;
mod pieces;
mod pipeline;
mod play;
mod recipes;
mod relief;
mod routes;
mod shapes;
pub(crate) mod sweeps;
mod themes;
mod unsolvable;
mod walking;

use crate::base::params::{Kind, Param, Scope, Value};
use crate::base::seed::{Seed, Stream};
use crate::dungeon::Dungeon;
use crate::recipe::{Recipe, any_value};

/// The settings for three levels with two stairs between each pair.
const DEEP: [&str; 2] = ["levels.count=3", "levels.stairs=2"];

/// The settings that leave out relief, deep doorways, the way in, the climax, short cuts and traps.
const PLAIN: [&str; 6] = [
    "shell.relief=0",
    "shell.deep_doorways=false",
    "play.way_in=none",
    "play.climax=false",
    "play.shortcuts=0",
    "play.traps=0",
];

/// A layout's default recipe with some `name=value` settings.
pub(crate) fn recipe(layout: &str, settings: &[&str]) -> Recipe {
    let mut recipe = Recipe::new(layout).unwrap();
    for (name, value) in settings.iter().map(|setting| setting.split_once('=').unwrap()) {
        recipe.set(name, value).unwrap();
    }
    recipe
}

/// A recipe with the [`PLAIN`] settings.
pub(crate) fn plain(mut recipe: Recipe) -> Recipe {
    PLAIN
        .iter()
        .filter_map(|setting| setting.split_once('='))
        .for_each(|(name, value)| _ = recipe.set(name, value).unwrap());
    recipe
}

/// Generates a dungeon and fails with the command that repeats it unless the audit passes.
#[track_caller]
pub(crate) fn sound(recipe: &Recipe) -> Dungeon {
    let dungeon = recipe.generate().unwrap_or_else(|error| panic!("{error}\n{}", recipe.arguments()));
    let faults: Vec<String> = dungeon.audit().iter().take(5).map(ToString::to_string).collect();
    assert!(faults.is_empty(), "undercroft audit {}\n{}", recipe.arguments(), faults.join("\n"));
    dungeon
}

/// Both ends of a range, and every choice.
pub(crate) fn extremes(param: &Param) -> Vec<Value> {
    let texts = |texts: &[&str]| texts.iter().map(ToString::to_string).collect::<Vec<_>>();
    match param.kind {
        Kind::Whole(..) | Kind::Real(..) => param.range().into_iter().flatten().collect(),
        Kind::Switch => vec![Value::Switch(false), Value::Switch(true)],
        Kind::Choice(choices) | Kind::Name(choices) => texts(choices).into_iter().map(Value::Text).collect(),
        Kind::Choices(choices) => choices.iter().map(|choice| Value::List(texts(&[choice]))).collect(),
        Kind::Text => vec![Value::Text(String::new()), Value::Text("<b>&\"x\"".to_owned())],
        Kind::List => vec![Value::List(Vec::new()), Value::List(texts(&["<b>&\"x\"", "Hall, west"]))],
        // Needs files, so it has tests of its own.
        Kind::Folder | Kind::File(_) => Vec::new(),
    }
}

/// A recipe for one level of about the usual size or less, with every other parameter drawn at random.
pub(crate) fn any_recipe(layout: &str, random: &mut Stream) -> Recipe {
    let mut recipe = Recipe::new(layout).unwrap();
    recipe.set_seed(random.word());
    scramble(&mut recipe, None, random);
    recipe
}

/// The same for one level or all of a recipe that there is.
fn scramble(recipe: &mut Recipe, scope: Scope, random: &mut Stream) {
    let size = random.real(0.0, 70.0).powi(2);
    recipe.scramble(scope, size, Seed::new(&random.word().to_string()));
}
