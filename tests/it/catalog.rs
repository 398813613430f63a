//! Pins what the recipes in `tests/catalog` give, each with 25 seeds: the outlines before rounding, the
//! places of doors, stairs and pits, and then the doors' kinds, the keys' rooms and the rooms' names.
//! They are saved as a release saved them, and only a correction may change what they give.
//!
//! To pin a new recipe, add its `.toml` and run the tests with `UNDERCROFT_PIN=1`.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::program::Folder;

const SEEDS: u32 = 25;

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
    let short = |place: &Value| place.to_string().replace(".0,", ",").replace(".0]", "]").replace("],[", " ");
    given.map(short).collect()
}

/// One line for each room's name, each door that is not plain, and each key.
fn meaning(json: &Value) -> String {
    let all = |key: &'static str| {
        json["levels"].as_array().unwrap().iter().flat_map(move |level| level[key].as_array().unwrap())
    };
    let line = |thing: &Value, keys: &[&str]| {
        Vec::from_iter(keys.iter().filter_map(|&key| thing[key].as_str())).join(" ") + "\n"
    };
    let names = all("rooms").map(|room| line(room, &["id", "name"]));
    let doors =
        all("doors").filter(|door| door["kind"] != "plain").map(|door| line(door, &["id", "kind", "key"]));
    let keys = all("markers").filter(|marker| marker["kind"] == "key").map(|key| line(key, &["key", "room"]));
    names.chain(doors).chain(keys).collect()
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

/// What a recipe gives, seed after seed. A map's floor plan is the same for all, and stands once.
fn entry(recipe: &Path) -> String {
    let (folder, mut text, mut last) = (Folder::new(), String::new(), String::new());
    folder.write("recipe.toml", fs::read(recipe).unwrap());
    folder.succeeds(&format!("export recipe.toml --seeds 0..{SEEDS} -o {{seed}}.json"));
    for seed in 0..SEEDS {
        let json = serde_json::from_slice(&folder.read(&format!("{seed}.json"))).unwrap();
        let plan = floor_plan(&json);
        let shown = if plan == last { "the same floor plan\n" } else { &plan };
        writeln!(text, "# seed {seed}\n{shown}{}", meaning(&json)).unwrap();
        last = plan;
    }
    text
}

#[test]
fn saved_recipes_give_what_is_pinned() {
    let catalog = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/catalog");
    let files = catalog.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let recipes: Vec<_> =
        files.filter(|file| file.extension().is_some_and(|extension| extension == "toml")).collect();
    assert!(!recipes.is_empty());
    for recipe in recipes {
        let (given, file) = (entry(&recipe), recipe.with_extension("plan"));
        if std::env::var_os("UNDERCROFT_PIN").is_some() {
            fs::write(&file, &given).unwrap();
        }
        let pinned = fs::read_to_string(&file).unwrap();
        for (number, (line, pinned_line)) in (1..).zip(given.lines().zip(pinned.lines())) {
            assert_eq!(line, pinned_line, "{}:{number}", file.display());
        }
        assert_eq!(given.lines().count(), pinned.lines().count(), "{}", file.display());
    }
}
