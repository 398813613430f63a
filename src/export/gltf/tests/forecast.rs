//! Forecasts beside the files that they are for.

use super::{Container, write};
use crate::export::ExportOptions;
use crate::export::gltf::forecast::forecast;
use crate::recipe::Recipe;
use crate::tests::recipe;

/// The forecast as a share of the file, from samples of a fifth of the top level.
fn share(recipe: &Recipe, options: &ExportOptions, container: Container) -> f64 {
    let (options, mut file) = (options.clone().textures(false), Vec::new());
    write(&recipe.generate().unwrap(), &options, container, u64::MAX, &mut file).unwrap();
    let memory = recipe.expected_memory(Some(1)) / 5.0;
    forecast(recipe, &options, container, memory, f64::MAX).unwrap() / file.len() as f64
}

#[test]
fn the_forecast_for_points_follows_the_options_and_each_level() {
    let settings = ["spine.columns=26", "spine.rows=26", "levels.count=3", "level.3.look.props=0"];
    let (deep, plain) = (recipe("spine", &settings), ExportOptions::default());
    for (options, container) in [
        (plain.clone(), Container::Binary),
        (plain.clone().levels([3]), Container::Text),
        (plain.merge_meshes(true).levels([2, 3]), Container::Binary),
    ] {
        let share = share(&deep, &options, container);
        assert!((0.85..1.15).contains(&share), "{share} with {options:?}");
    }
}

#[test]
fn the_forecast_for_tiles_errs_on_the_low_side_however_full_the_map_is() {
    for (layout, rooms) in [
        ("cave", "cave.room_spacing=12"),
        ("maze", "maze.max_rooms=150"),
        ("rooms", "rooms.max_rooms=60"),
        ("vaults", "vaults.rooms=40"),
    ] {
        let wide = recipe(layout, &[&format!("{layout}.width=200"), &format!("{layout}.height=200"), rooms]);
        let share = share(&wide, &ExportOptions::default().merge_meshes(true), Container::Binary);
        assert!((0.3..0.8).contains(&share), "{share} for {layout}");
    }
}
