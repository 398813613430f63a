//! Recipes survive being saved, and mistakes in them are named.

use super::{any_recipe, recipe};
use crate::base::params::Value;
use crate::base::seed::Seed;
use crate::recipe::{Recipe, all_params, params_of};
use crate::stages::layout::LAYOUTS;

#[test]
fn a_saved_recipe_holds_every_value_and_reads_back_equal() {
    let mut random = Seed::new("saving").stream();
    for layout in LAYOUTS.iter().flat_map(|layout| [layout; 10]) {
        let mut recipe = any_recipe(layout.name, &mut random);
        recipe.set_seed("\"quoted\"\n\\ å");
        assert_eq!(Recipe::from_toml(&recipe.to_toml()).unwrap(), recipe);
        let table = recipe.table();
        assert!(
            params_of(layout)
                .map(|param| param.split())
                .all(|(group, name)| table[group].get(name).is_some())
        );
    }
}

#[test]
fn a_level_has_values_of_its_own_that_are_saved() {
    let settings = [
        "levels.count=3",
        "cave.fill=45",
        "level.2.layout=cave",
        "Level.3.Layout=cave",
        "level.3.cave.fill=40",
    ];
    let mixed = recipe("rooms", &settings);
    let fill = all_params().find(|param| param.name == "cave.fill").unwrap();
    let levels: Vec<_> =
        mixed.levels().map(|level| (mixed.layout(level).name, mixed.get(level, fill))).collect();
    assert_eq!(levels, [("rooms", Value::Whole(45)), ("cave", Value::Whole(45)), ("cave", Value::Whole(40))]);
    assert_eq!(Recipe::from_toml(&mixed.to_toml()).unwrap(), mixed);
    let typed = "layout = 'rooms'\nlevels.count = 3\ncave.fill = 45\nlevel.2.layout = 'cave'\n\
                 [level.3]\nlayout = 'cave'\ncave.fill = 40";
    assert_eq!(Recipe::from_toml(typed).unwrap(), mixed);
    assert!(mixed.arguments().ends_with("--set level.3.cave.fill=40 --set level.3.layout=cave"));
}

#[test]
fn a_level_that_cannot_be_or_cannot_differ_is_refused() {
    for (name, expected) in [
        ("level.0.cave.fill", "names no level; they count from 1 to 20"),
        ("level.21.cave.fill", "names no level"),
        ("level.two.cave.fill", "names no level"),
        ("level.2.cave.fil", "the nearest is cave.fill"),
        ("level.2.cave.fill", "must be a whole number from 30 to 55"),
        ("level.2.levels.count", "levels.count is the same for the whole dungeon"),
        ("level.2.play.locks", "play.locks is the same for the whole dungeon"),
        ("level.2.shell.cell_size", "shell.cell_size is the same for the whole dungeon"),
    ] {
        let message = Recipe::default().set(name, 2).unwrap_err().to_string();
        assert!(message.contains(expected), "{name} gave {message:?}");
    }
    let clash = recipe("spine", &["levels.count=2", "level.2.spine.room_radius_min=9"]);
    assert!(clash.generate().unwrap_err().to_string().starts_with("level 2: spine.room_radius_min"));
}

#[test]
fn every_default_is_allowed_and_has_help() {
    for param in all_params() {
        assert_eq!(param.parse(&(param.default)().to_string()).unwrap(), (param.default)(), "{}", param.name);
        assert!(param.help().ends_with('.'), "{}", param.name);
        assert!(param.range().is_none() || !param.unit().is_empty(), "{} has no unit", param.name);
        assert_eq!(all_params().filter(|other| other.name == param.name).count(), 1);
    }
}

#[test]
fn case_dotted_keys_and_whole_numbers_read_like_the_clean_file() {
    let typed = "Layout = 'Spine'\n\nSEED = 42\nshell.Wall_Height = 4\n[Spine]\nRows = 6.0\n";
    let mut clean = recipe("spine", &["shell.wall_height=4.0", "spine.rows=6"]);
    assert_eq!(&Recipe::from_toml(typed).unwrap(), clean.set_seed("42"));
}

#[test]
fn mistakes_name_their_line_and_what_is_allowed() {
    for (text, expected) in [
        ("seed = 'a'\n[spine\n", "line 2: this is not valid TOML"),
        (
            "[spine]\n\njiter = 0.1",
            "line 3: there is no parameter \"spine.jiter\"; the nearest is spine.jitter",
        ),
        ("wall_height = 3", "the nearest is shell.wall_height"),
        ("[spine]\njitter = 0.5", "line 2: spine.jitter is 0.5, but must be a number from 0 to 0.35"),
        ("spine.jitter = nan", "must be a number from 0 to 0.35"),
        ("spine.rows = 2.5", "must be a whole number from 2 to 400"),
        ("spine.rows = 2026-01-01", "spine.rows cannot be this datetime"),
        ("spine.rows = 3\nspine.ROWS = 4", "line 2: spine.rows is set twice"),
        ("layout = 'spin'", "layout is \"spin\", but must be one of spine"),
        ("future.thing = 1\nversion = 3", "from a newer Undercroft"),
        ("revisions.spine = 1", "only version 1 has revisions"),
        ("format = 'other'", "a recipe's is \"undercroft-recipe\""),
        ("# nothing\n", "is empty"),
    ] {
        let message = Recipe::from_toml(text).unwrap_err().to_string();
        assert!(message.contains(expected), "{text:?} gave {message:?}");
    }
}

#[test]
fn a_minimum_above_its_maximum_is_refused_or_pushes_it() {
    let mut recipe = recipe("spine", &["spine.room_radius_min=9"]);
    assert_eq!(
        recipe.generate().unwrap_err().to_string(),
        "spine.room_radius_min = 9 is above spine.room_radius_max = 6; \
         set spine.room_radius_min to 6 or spine.room_radius_max to 9"
    );
    let [min, max] = ["min", "max"]
        .map(|end| all_params().find(|param| param.name == format!("spine.room_radius_{end}")).unwrap());
    recipe.put_and_suit(None, min, Value::Real(10.0));
    assert_eq!(recipe.get(None, max), Value::Real(10.0));
    recipe.put_and_suit(None, max, Value::Real(2.0));
    assert_eq!(recipe.get(None, min), Value::Real(2.0));
}

#[test]
fn the_seed_of_a_level_is_saved_exported_and_taken_back_and_favourites_are_only_saved() {
    let typed = "levels.count = 2\nfavourites = ['mine alone', 7]\n[level.2]\nseed = 7";
    let mut own = Recipe::from_toml(typed).unwrap();
    assert_eq!(own, recipe("spine", &["levels.count=2", "level.2.seed= 7 "]));
    let saved = Recipe::from_toml(&own.to_toml()).unwrap();
    assert!(saved == own && saved.favourites == ["mine alone", "7"]);
    let carried = own.embedded(&Default::default()).text().unwrap();
    assert!(Recipe::from_toml(&carried).unwrap() == own && !carried.contains("mine alone"));
    assert!(own.arguments().ends_with("--set level.2.seed=7") && own.warnings().is_empty());
    own.override_with(&[("seed".into(), "new".into())]).unwrap();
    assert_eq!(own.own_seed(Some(2)).as_deref(), Some("7"));
    assert_eq!(
        own.set("levels.count", 1).unwrap().warnings(),
        ["level.2.seed has no effect, because levels.count is 1"]
    );
    assert_eq!(*own.set("level.2.seed", "").unwrap(), recipe("spine", &["seed=new"]));
}
