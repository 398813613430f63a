//! The limits lie above what users bring, sliders stay inside them, and random recipes fill them.

use std::collections::HashSet;

use crate::base::params::Value;
use crate::recipe::{LARGEST_SIZE, Recipe, all_params, params_of};
use crate::stages::layout::LAYOUTS;
use crate::tests::recipe;

#[test]
fn a_spine_of_100_000_points_and_a_million_tiles_are_accepted() {
    recipe("spine", &["spine.columns=400", "spine.rows=250"]).check().unwrap();
    recipe("spine", &["spine.columns=317", "spine.rows=316"]).check().unwrap();
    for layout in
        LAYOUTS.iter().filter(|layout| layout.tiled).map(|layout| layout.name).filter(|&name| name != "wards")
    {
        recipe(layout, &[&format!("{layout}.width=1000"), &format!("{layout}.height=1000")]).check().unwrap();
    }
    recipe("wards", &["wards.rooms=4000", "wards.spread=1", "shell.cell_size=6"]).check().unwrap();
    let crowded = ["maze.width=1000", "maze.height=1000", "maze.max_rooms=20000", "shell.cell_size=3"];
    recipe("maze", &crowded).check().unwrap();
}

#[test]
fn a_slider_that_passes_a_limit_pushes_another() {
    let mut wide = recipe("cave", &["cave.width=1000", "cave.height=1000"]);
    let count = all_params().find(|param| param.name == "levels.count").unwrap();
    wide.put_and_suit(None, count, Value::Whole(4));
    assert_eq!(wide, recipe("cave", &["cave.width=500", "cave.height=1000", "levels.count=4"]));

    let mut mixed = recipe("spine", &["levels.count=2", "level.2.spine.spacing=40"]);
    let rows = all_params().find(|param| param.name == "spine.rows").unwrap();
    mixed.put_and_suit(Some(2), rows, Value::Whole(400));
    assert_eq!(
        mixed,
        recipe("spine", &["levels.count=2", "level.2.spine.spacing=19.5", "level.2.spine.rows=400"])
    );
}

#[test]
fn random_recipes_reach_both_ends_of_every_range_and_most_are_accepted() {
    let recipes: Vec<Recipe> = (0..3000).map(|number| Recipe::random(number, LARGEST_SIZE)).collect();
    let accepted: Vec<&Recipe> = recipes.iter().filter(|recipe| recipe.check().is_ok()).collect();
    assert!(accepted.len() * 10 >= recipes.len() * 9, "{}", accepted.len());
    let mut ends = HashSet::new();
    for (recipe, level) in
        accepted.iter().flat_map(|recipe| recipe.levels().map(move |level| (recipe, level)))
    {
        for param in params_of(recipe.layout(level)) {
            let end =
                param.range().and_then(|ends| ends.iter().position(|end| *end == recipe.get(level, param)));
            ends.extend(end.map(|end| (param.name, end)));
        }
    }
    let ranged = LAYOUTS.iter().flat_map(params_of).filter(|param| param.range().is_some());
    let missed: Vec<_> = ranged
        .flat_map(|param| [(param.name, 0), (param.name, 1)])
        .filter(|end| !ends.contains(end))
        .collect();
    assert_eq!(missed, []);
    for power in 2..6 {
        let count = accepted.iter().filter(|recipe| recipe.whole_size().ilog10() == power).count();
        assert!(count > recipes.len() / 10, "{count} of size 10^{power}");
    }
}
