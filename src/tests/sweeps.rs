//! Every layout, over seeds and over the whole of every range. `UNDERCROFT_SWEEP=50` makes the
//! sweeps fifty times as long.

use rayon::prelude::*;

use super::{extremes, recipe, sound};
use crate::base::params::{Kind, Param};
use crate::dungeon::Dungeon;
use crate::dungeon::pipeline::Generator;
use crate::recipe::{PRESETS, Recipe, params_of};
use crate::stages::layout::LAYOUTS;

pub(crate) fn rounds(usual: usize) -> usize {
    usual * std::env::var("UNDERCROFT_SWEEP").map_or(1, |factor| factor.parse().unwrap())
}

#[test]
fn every_layout_is_sound_on_many_seeds() {
    for layout in LAYOUTS {
        (0..rounds(6)).into_par_iter().for_each(|seed| drop(sound(recipe(layout.name, &[]).set_seed(seed))));
    }
}

/// A parameter of stacking needs several levels.
fn stage_for(layout: &str, param: &Param) -> Recipe {
    recipe(layout, if param.split().0 == "levels" { &["levels.count=2"] } else { &[] })
}

/// Shared stages are the same for every layout, so short sweeps give each parameter of theirs to
/// the first layout and to one of the others in turn.
fn swept(index: usize) -> Vec<&'static Param> {
    let layout = &LAYOUTS[index];
    let shared = params_of(layout).skip(layout.params.len()).filter(|param| param.name != "shell.cell_size");
    let is_due = |turn: usize| rounds(1) > 1 || index == 0 || turn % (LAYOUTS.len() - 1) == index - 1;
    let passed_over: Vec<&str> =
        shared.enumerate().filter(|(turn, _)| !is_due(*turn)).map(|(_, param)| param.name).collect();

    params_of(layout).filter(|param| !passed_over.contains(&param.name)).collect()
}

#[test]
fn every_parameter_is_sound_at_both_ends() {
    for (index, layout) in LAYOUTS.iter().enumerate() {
        swept(index).into_par_iter().for_each(|param| {
            for value in extremes(param) {
                let mut recipe = stage_for(layout.name, param);
                recipe.put_and_suit(None, param, value.clone());
                assert_eq!(recipe.get(None, param), value);
                (0..rounds(1)).for_each(|seed| drop(sound(recipe.set_seed(seed))));
            }
        });
    }
}

#[test]
fn random_recipes_are_sound() {
    let recipes = (0..rounds(160) as u64).into_par_iter().map(|number| {
        let mut recipe = Recipe::random(number, 4000);
        recipe.edit_at_random(number, |recipe| Generator::default().furnish(recipe));
        recipe
    });
    let built: Vec<bool> = recipes
        .filter(|recipe| !recipe.figures().is_err_and(|error| error.kind() == crate::ErrorKind::Input))
        .map(|recipe| sound(&recipe).recipe.levels().any(|level| recipe.map(level).is_some()))
        .collect();
    let maps = built.iter().filter(|&&has_map| has_map).count();
    assert!(built.len() > rounds(144) && maps > rounds(12), "{} built, {maps} with maps", built.len());
}

#[test]
fn a_failing_recipe_is_shrunk_to_the_settings_that_matter() {
    let mut large = Recipe::random(3, 4000);
    large.set("play.locks", 7).unwrap().set("look.props", 0.125).unwrap();
    let needs =
        |recipe: &Recipe| ["locks = 7", "props = 0.125"].iter().all(|line| recipe.to_toml().contains(line));
    let mut least = recipe("spine", &["play.locks=7", "look.props=0.125"]);
    assert_ne!(&large, least.set_seed(3));
    assert_eq!(large.shrunk(needs), least);
}

#[test]
fn every_preset_is_sound_and_gets_what_it_asks_for() {
    for (name, _) in PRESETS {
        assert_eq!(sound(&Recipe::preset(name).unwrap()).warnings(), [""; 0], "{name}");
    }
}

/// The meshes with their materials, the nodes, and the contents.
fn differs(one: &Dungeon, other: &Dungeon) -> bool {
    one.model != other.model || contents(one) != contents(other)
}

/// The names of the rooms, the kinds of the doors, and the markers.
pub(super) fn contents(dungeon: &Dungeon) -> [String; 3] {
    let names: Vec<&str> = dungeon.rooms().map(|room| room.name()).collect();
    [names.join("\n"), format!("{:?}", dungeon.contents.doors), format!("{:?}", dungeon.contents.markers)]
}

#[test]
fn every_parameter_changes_the_dungeon() {
    for layout in LAYOUTS {
        // One bare room has no door to change, and no branch to fill.
        let is_idle = |param: &Param| {
            layout.name == "rectangle" && param.split().0 == "play"
                // Only `spine` has doors so close at its defaults.
                || layout.name != "spine" && param.name == "shell.deep_doorways"
        };
        let mut params: Vec<&Param> = params_of(layout).collect();
        params.retain(|param| !matches!(param.kind, Kind::Folder | Kind::File(_)) && !is_idle(param));
        params.into_par_iter().for_each(|param| {
            let changes = |seed: usize| {
                let mut recipe = stage_for(layout.name, param);
                let before = recipe.set_seed(seed).generate().unwrap();
                extremes(param).into_iter().any(|value| {
                    // Only this parameter moves, as far towards the end as its partners let it.
                    let mut moved = recipe.clone();
                    moved.put(None, param, value);
                    if let Err((_, conflict)) = moved.conflict() {
                        let remedy = conflict.remedies.into_iter().find(|(name, _)| *name == param.name);
                        remedy.into_iter().for_each(|(_, value)| moved.put(None, param, value));
                    }
                    moved.generate().is_ok_and(|after| differs(&before, &after))
                })
            };
            // One that the panel greys out must indeed do nothing.
            let is_greyed = stage_for(layout.name, param).why_idle(param.name).is_some();
            assert_ne!((0..4).any(changes), is_greyed, "{} in {}", param.name, layout.name);
        });
    }
}
