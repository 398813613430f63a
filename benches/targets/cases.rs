//! Recipes of any size.

use undercroft::Recipe;

use crate::Result;

pub const LAYOUTS: [&str; 9] =
    ["spine", "vaults", "cave", "maze", "rooms", "rectangle", "chain", "rows", "wards"];

/// A layout's default recipe with `name=value` settings, which spaces part.
pub fn recipe(layout: &str, settings: &str) -> Result<Recipe> {
    let mut recipe = Recipe::new(layout)?;
    set_all(&mut recipe, settings)?;
    Ok(recipe)
}

pub fn set_all(recipe: &mut Recipe, settings: &str) -> Result {
    for (name, value) in settings.split(' ').filter_map(|setting| setting.split_once('=')) {
        recipe.set(name, value)?;
    }
    Ok(())
}

/// The number that a recipe has for `group.name`, if it has that parameter.
pub fn number(recipe: &Recipe, group: &str, name: &str) -> Option<f64> {
    let saved: toml::Table = recipe.to_toml().parse().ok()?;
    let value = saved.get(group)?.get(name)?;
    value.as_float().or(value.as_integer().map(|whole| whole as f64))
}

/// Multiplies those of the named parameters that the layout has.
fn multiply(recipe: &mut Recipe, layout: &str, names: &[&str], factor: f64) -> Result {
    for name in names {
        if let Some(usual) = number(recipe, layout, name) {
            recipe.set(&format!("{layout}.{name}"), (usual * factor).round())?;
        }
    }
    Ok(())
}

/// The counts that have to grow with a map's area, for it to look the same.
const COUNTS: [&str; 4] = ["rooms", "max_rooms", "min_rooms", "grottos"];

/// A layout at `times` its usual area.
pub fn scaled(layout: &str, times: f64) -> Result<Recipe> {
    let mut recipe = Recipe::new(layout)?;
    if layout == "chain" {
        // It grows only in length, and past the widest map only by levels.
        let levels = (times / 20.0).ceil();
        multiply(recipe.set("levels.count", levels)?, layout, &["width"], times / levels)?;
    } else {
        multiply(
            &mut recipe,
            layout,
            &["width", "height", "columns", "rows", "per_row", "connections"],
            times.sqrt(),
        )?;
        multiply(&mut recipe, layout, &COUNTS, times)?;
    }
    Ok(recipe)
}

/// A tile layout on a map of this size, with as many rooms to an area as usual.
pub fn tiled(layout: &str, [width, height]: [i32; 2]) -> Result<Recipe> {
    let mut recipe = Recipe::new(layout)?;
    let usual: f64 = ["width", "height"].iter().filter_map(|side| number(&recipe, layout, side)).product();
    recipe.set(&format!("{layout}.width"), width)?.set(&format!("{layout}.height"), height)?;
    // Grottos are left as they are, since their range ends short of the largest map's share.
    multiply(&mut recipe, layout, &COUNTS[..3], f64::from(width * height) / usual)?;
    Ok(recipe)
}
