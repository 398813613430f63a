//! Pins the floor plans of the recipes in `tests/catalog`. A released floor plan never changes.
//! It is the outlines before rounding, and the places of doors, stairs and pits.
//!
//! To pin a new recipe, add its `.toml` and run the tests with `UNDERCROFT_PIN=1`.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::program::Folder;

/// One line for each space, door, stair and pit, with only its place.
fn floor_plan(json: &Value) -> String {
    let mut text = String::new();
    for level in json["levels"].as_array().unwrap() {
        writeln!(text, "level at {}", level["elevation"]).unwrap();
        for key in ["rooms", "corridors", "doors", "stairs", "pits"] {
            for thing in level[key].as_array().into_iter().flatten() {
                let is_carved = thing["tags"].as_array().is_some_and(|tags| tags.contains(&"landing".into()));
                let is_rounded =
                    level["layout"] == "cave" && matches!(key, "rooms" | "corridors") && !is_carved;
                let cell = || json["recipe"]["shell"]["cell_size"].as_f64().unwrap();
                let place = if is_rounded { tiles(thing, cell()) } else { corners(thing) };
                writeln!(text, "{} {}", thing["id"].as_str().unwrap(), place.join(" ")).unwrap();
            }
        }
    }
    text
}

fn corners(thing: &Value) -> Vec<String> {
    let places = ["outline", "holes", "from", "to"].map(|key| &thing[key]);
    let given = places.into_iter().filter(|place| place.as_array().is_some_and(|place| !place.is_empty()));
    given.map(Value::to_string).collect()
}

/// The tiles of a space, as `row:first..last`. Rounding takes no wall past a tile's centre, so they
/// are its outline before rounding, and the look of the walls is free to change.
fn tiles(space: &Value, cell: f64) -> Vec<String> {
    let rings = space["holes"].as_array().unwrap().iter().chain([&space["outline"]]);
    let mut crossings = Vec::new();
    for ring in rings {
        let ring: Vec<[f64; 2]> = serde_json::from_value(ring.clone()).unwrap();
        // In tiles, with their centres at whole numbers.
        let corners = ring.iter().map(|corner| corner.map(|metres| metres / cell - 0.5));
        for ([x, z], [next_x, next_z]) in corners.clone().zip(corners.cycle().skip(1)) {
            for row in z.min(next_z).ceil() as i32..z.max(next_z).ceil() as i32 {
                let at = x + (next_x - x) * (f64::from(row) - z) / (next_z - z);
                crossings.push((row, at.ceil() as i32));
            }
        }
    }
    // A wall that dips into a row between two centres crosses it twice in one place.
    crossings.sort_unstable();
    let odd = crossings.chunk_by(PartialEq::eq).filter(|same| same.len() % 2 == 1);
    let ends: Vec<(i32, i32)> = odd.map(|same| same[0]).collect();
    ends.chunks(2).map(|run| format!("{}:{}..{}", run[0].0, run[0].1, run[1].1 - 1)).collect()
}

#[test]
fn floor_plans_are_as_pinned() {
    let (folder, catalog) = (Folder::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/catalog"));
    let files = catalog.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let recipes: Vec<_> =
        files.filter(|file| file.extension().is_some_and(|extension| extension == "toml")).collect();
    assert!(!recipes.is_empty());
    for recipe in recipes {
        folder.write("recipe.toml", fs::read(&recipe).unwrap());
        folder.succeeds("export recipe.toml -o plan.json");
        let (plan, pinned) = (
            floor_plan(&serde_json::from_slice(&folder.read("plan.json")).unwrap()),
            recipe.with_extension("plan"),
        );
        if std::env::var_os("UNDERCROFT_PIN").is_some() {
            fs::write(&pinned, &plan).unwrap();
        }
        let pinned = fs::read_to_string(&pinned).unwrap();
        for (line, pinned_line) in plan.lines().zip(pinned.lines()) {
            assert_eq!(line, pinned_line, "{}", recipe.display());
        }
        assert_eq!(plan.lines().count(), pinned.lines().count(), "{}", recipe.display());
    }
}
