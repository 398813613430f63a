//! Undo, the galleries, reloading and recovery.

use serde_json::Value;

use super::SMALL;
use super::driver::{Screen, Viewer};

fn jitter(state: &Value) -> f64 {
    state["recipe"]["spine"]["jitter"].as_f64().unwrap()
}

#[test]
#[ignore = "needs Xvfb"]
fn a_drag_is_one_step_to_undo_and_the_last_recipe_survives_a_crash() {
    let mut viewer = Viewer::open(SMALL);
    let first = viewer.settle()["recipe"].clone();
    viewer.point("spine.jitter", [0.7, 0.5]);
    viewer.act("mousedown 1");
    for (share, below) in [(0.4, 0.2), (0.15, 0.08)] {
        viewer.point("spine.jitter", [share, 0.5]);
        viewer.wait(|state| jitter(state) < below);
    }
    viewer.act("mouseup 1");
    let dragged = viewer.settle()["recipe"].clone();
    viewer.input("keydown b");
    viewer.wait(|state| state["recipe"] == first);
    viewer.input("keyup b");
    viewer.wait(|state| state["recipe"] == dragged);
    viewer.choose("History", "step 0");
    viewer.wait(|state| state["recipe"] == first);
    viewer.point("view", [0.5, 0.5]);
    viewer.act("keydown ctrl key y");
    viewer.act("keyup ctrl");
    viewer.wait(|state| state["recipe"] == dragged);

    viewer.click("lock spine.columns");
    viewer.click("lock spine.jitter");
    viewer.click("Randomise sliders");
    let rolled = viewer.wait(|state| state["recipe"] != dragged)["recipe"].clone();
    assert!(["columns", "jitter"].iter().all(|name| rolled["spine"][name] == dragged["spine"][name]));

    // Random values may bring notes, which leave less of the panel in view.
    viewer.wait(|state| state["settled"] == true && state["building"] == false);
    viewer.act("mousemove 60 200 click --repeat 20 --delay 10 5");
    viewer.settle();
    viewer.click("Copy command");
    let copied = viewer.wait(|state| state["message"].is_string())["message"].as_str().unwrap().to_owned();
    let arguments = copied.strip_prefix("Copied: undercroft ").unwrap().replace("dungeon.glb", "copied.json");
    viewer.screen.folder.succeeds(&arguments);
    assert_eq!(
        serde_json::from_slice::<Value>(&viewer.screen.folder.read("copied.json")).unwrap()["recipe"],
        rolled
    );

    // With no more input, the message goes.
    viewer.wait(|state| state["message"].is_null() && state["settled"] == true);
    assert_eq!(Viewer::open_on(viewer.crash(), "").settle()["recipe"], rolled);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_thumbnail_leads_to_its_seed_or_its_preset() {
    let mut viewer = Viewer::open(&format!("{SMALL} --seed 7"));
    viewer.click("Compare");
    viewer.click("thumbnail 9");
    viewer.wait(|state| state["recipe"]["seed"] == "9" && state["recipe"]["spine"]["columns"] == 3);
    viewer.click("thumbnail 8");
    viewer.click("star 9");
    viewer.wait(|state| state["recipe"]["seed"] == "8" && state["favourites"][0] == "9");
    let mut viewer = Viewer::open_on(viewer.close(), "");
    viewer.choose("Compare", "favourites");
    viewer.click("thumbnail 9");
    viewer.wait(|state| state["recipe"]["seed"] == "9");
    viewer.click("Presets");
    viewer.click("thumbnail keep");
    viewer.wait(|state| state["recipe"]["seed"] == "keep" && state["recipe"]["spine"]["columns"] != 3);
    viewer.choose("layout", "chain");
    viewer.wait(|state| state["recipe"]["layout"] == "chain");
}

#[test]
#[ignore = "needs Xvfb"]
fn the_gallery_shows_only_seeds_that_grant_its_wishes() {
    let source = "--layout wards --set wards.rooms=10";
    let mut viewer = Viewer::open(&format!("{source} --seed 7"));
    let found =
        viewer.screen.folder.succeeds(&format!("find {source} --want dead_ends=6- --seeds 7..999 --count 1"));
    assert_ne!(found.trim(), "7");
    viewer.click("Compare");
    viewer.enter("wishes", "dead_ends=6-");
    viewer.click(&format!("thumbnail {}", found.trim()));
    viewer.wait(|state| state["recipe"]["seed"] == found.trim() && state["widgets"]["thumbnail 7"].is_null());
}

#[test]
#[ignore = "needs Xvfb"]
fn edited_files_reload_and_a_broken_theme_leaves_the_dungeon() {
    let (screen, theme) = (Screen::new(), include_str!("../../../assets/themes/castle.toml"));
    let recipe = |seed: &str| {
        format!("seed = '{seed}'\nlook.theme_file = 'own.toml'\n[spine]\ncolumns = 3\nrows = 3\n")
    };
    screen.folder.write("own.toml", theme);
    screen.folder.write("recipe.toml", recipe("one"));
    let mut viewer = Viewer::open_on(screen, "recipe.toml");

    viewer.screen.folder.write("recipe.toml", recipe("another"));
    viewer.wait(|state| state["recipe"]["seed"] == "another");
    let (before, picture) = (viewer.settle(), viewer.picture());

    viewer.screen.folder.write("own.toml", format!("# A mistake.\nlihgt = 3\n{theme}"));
    let refused =
        viewer.wait(|state| state["error"].as_str().is_some_and(|error| error.contains("own.toml:2")));
    assert_eq!((&refused["recipe"], &refused["triangles"]), (&before["recipe"], &before["triangles"]));
    assert!(super::difference(&picture, &viewer.picture()) < 0.001);

    viewer.screen.folder.write("own.toml", theme.replace("skirting = true", "skirting = false"));
    viewer
        .wait(|state| state["error"].is_null() && state["triangles"].as_u64() < before["triangles"].as_u64());
}

#[test]
#[ignore = "needs Xvfb"]
fn an_edited_map_reloads_and_keeps_the_values_that_were_set() {
    let screen = Screen::new();
    screen.folder.write("map.txt", "...#...\n...+...\n...#...\n");
    let mut viewer = Viewer::open_on(screen, "map.txt --set shell.wall_height=5");
    let before = viewer.wait(|state| state["widgets"]["map.file"].is_array());
    viewer.screen.folder.write("map.txt", "...#...#...\n...+...+...\n...#...#...\n");
    let after = viewer.wait(|state| state["triangles"].as_u64() > before["triangles"].as_u64());
    assert_eq!(after["recipe"]["shell"]["wall_height"], 5.0);
}
