//! Pins the floor plans of the recipes in `tests/catalog`. A released floor plan never changes.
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
        let things = ["rooms", "corridors", "doors", "stairs", "pits"].map(|key| level[key].as_array());
        for thing in things.into_iter().flatten().flatten() {
            let places = ["outline", "holes", "from", "to"]
                .map(|key| thing[key].as_array().filter(|place| !place.is_empty()));
            let places: Vec<String> =
                places.into_iter().flatten().map(|place| Value::from(place.clone()).to_string()).collect();
            writeln!(text, "{} {}", thing["id"].as_str().unwrap(), places.join(" ")).unwrap();
        }
    }
    text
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
