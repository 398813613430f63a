//! Ways to lose work: closing, crashing, opening, reloading, saving over, and a second window.

use std::fs;

use serde_json::Value;

use super::driver::{Screen, Viewer};

const RECIPE: &str = "# Mine.\nseed = 'one' # Lucky.\n[spine]\ncolumns = 3\nrows = 3\n";

fn opened() -> Viewer {
    let screen = Screen::new();
    screen.folder.write("keep.toml", RECIPE);
    Viewer::open_on(screen, "keep.toml")
}

fn says(state: &Value, key: &str, words: &str) -> bool {
    state[key].to_string().contains(words)
}

fn type_seed(viewer: &mut Viewer, seed: &str) {
    viewer.enter("seed", seed);
    viewer.wait(|state| state["recipe"]["seed"] == seed && state["settled"] == true);
}

fn press_save(viewer: &mut Viewer) {
    // All of it lands in one frame.
    viewer.act("key --delay 0 ctrl+s");
}

/// Waits until a recent dungeon holds these words.
pub fn await_kept(viewer: &mut Viewer, words: &str) {
    let folder = viewer.screen.state.join("undercroft");
    let holds = |file: fs::DirEntry| {
        file.path().extension().is_some_and(|end| end == "toml")
            && fs::read_to_string(file.path()).is_ok_and(|text| text.contains(words))
    };
    viewer.wait(|_| folder.read_dir().into_iter().flatten().flatten().any(holds));
}

#[test]
#[ignore = "needs Xvfb"]
fn a_document_keeps_changes_through_reloads_and_saves_with_its_comments_and_its_export() {
    let mut viewer = opened();
    assert_eq!(viewer.settle()["title"], "keep.toml - Undercroft");
    type_seed(&mut viewer, "two");
    viewer.input("search --name ^\\*keep.toml.-.Undercroft$");

    viewer.screen.folder.write("keep.toml", RECIPE);
    assert_eq!(
        viewer.wait(|state| says(state, "message", "Reloaded") && state["settled"] == true)["recipe"]["seed"],
        "two"
    );
    viewer.screen.folder.write("keep.toml", RECIPE.replace("rows = 3", "rows = 4"));
    assert_eq!(viewer.wait(|state| state["recipe"]["spine"]["rows"] == 4)["recipe"]["seed"], "two");

    viewer.choose("Export", "godot");
    assert_eq!(viewer.wait(|state| state["prompt"].is_string())["prompt"], "keep.glb");
    viewer.enter("path", "game.glb");
    viewer.wait(|state| says(state, "message", "game.glb"));
    press_save(&mut viewer);
    viewer.wait(|state| state["title"] == "keep.toml - Undercroft");
    let saved = String::from_utf8(viewer.screen.folder.read("keep.toml")).unwrap();
    assert!(
        ["# Mine.", "\"two\" # Lucky.", "\"godot\""].iter().all(|words| saved.contains(words)),
        "{saved}"
    );

    let mut viewer = Viewer::open_on(viewer.close(), "");
    viewer.click("Export");
    let state = viewer.wait(|state| state["prompt"].is_string());
    assert_eq!([&state["prompt"], &state["title"]], ["game.glb", "keep.toml - Undercroft"]);
    let first = viewer.screen.folder.read("game.glb");
    viewer.act("key Return");
    viewer.wait(|state| says(state, "message", "game.glb"));
    assert!(viewer.screen.folder.read("game.glb") == first);
}

#[test]
#[ignore = "needs Xvfb"]
fn nothing_is_replaced_before_the_user_agrees() {
    let mut viewer = opened();
    viewer.screen.folder.write("other.toml", "seed = 'other'\n");
    viewer.screen.folder.write("map.json", "{}");
    for (action, file) in [("Export", "map.json"), ("Save", "other.toml")] {
        let before = viewer.screen.folder.read(file);
        viewer.click(action);
        viewer.enter("path", file);
        viewer.wait(|state| says(state, "question", file));
        viewer.act("key Return");
        viewer.settle();
        assert_eq!(viewer.screen.folder.read(file), before);
        viewer.click("Replace it");
        viewer.wait(|state| says(state, "message", file));
        assert_ne!(viewer.screen.folder.read(file), before);
    }
    // An edit that could not be read is work too.
    viewer.screen.folder.write("other.toml", "seed = 'half typed");
    viewer.wait(|state| says(state, "error", "other.toml"));
    press_save(&mut viewer);
    viewer.wait(|state| says(state, "question", "changed since"));
}

#[test]
#[ignore = "needs Xvfb"]
fn unsaved_work_survives_opening_a_second_window_and_a_crash() {
    let mut viewer = opened();
    type_seed(&mut viewer, "first");
    viewer.screen.folder.write("next.toml", RECIPE);
    viewer.click("Open");
    viewer.enter("path", "next.toml");
    viewer.wait(|state| state["title"] == "next.toml - Undercroft");
    type_seed(&mut viewer, "second");
    await_kept(&mut viewer, "\"second\"");

    let mut screen = Screen::new();
    screen.state.clone_from(&viewer.screen.state);
    let mut other = Viewer::open_on(screen, "");
    assert_eq!(other.settle()["recipe"]["seed"], "second");
    type_seed(&mut other, "third");
    await_kept(&mut other, "\"third\"");
    drop(other);

    let mut viewer = Viewer::open_on(viewer.crash(), "");
    assert_eq!(viewer.settle()["recipe"]["seed"], "third");
    // Each that is opened moves to the top of the list.
    for (seed, title) in [("first", "*keep.toml - Undercroft"), ("second", "*next.toml - Undercroft")] {
        viewer.choose("Recent", "recent 3");
        viewer.wait(|state| {
            state["recipe"]["seed"] == seed && state["title"] == title && state["settled"] == true
        });
    }
    viewer.click("Undo");
    viewer.wait(|state| state["recipe"]["seed"] == "first" && state["title"] == "*keep.toml - Undercroft");
}

#[test]
#[ignore = "needs Xvfb"]
fn a_build_that_is_cut_off_is_kept_and_one_that_crashed_is_not_reopened() {
    let mut viewer = opened();
    type_seed(&mut viewer, "good");
    viewer.enter("field spine.columns", "300");
    viewer.wait(|state| state["recipe"]["spine"]["columns"] == 300 && state["settled"] == true);
    viewer.enter("field spine.rows", "300");
    await_kept(&mut viewer, "rows = 300");
    let mut viewer = Viewer::open_on(viewer.crash(), "");
    let state = viewer.settle();
    assert!(
        state["recipe"]["seed"] == "good"
            && state["recipe"]["spine"]["rows"] == 3
            && says(&state, "error", "too large")
    );

    viewer.enter("field spine.rows", "299");
    viewer.wait(|state| state["building"] == true);
    let screen = viewer.close();
    let files = screen.state.join("undercroft").read_dir().unwrap().flatten().map(|file| file.path());
    let last =
        files.into_iter().find(|file| fs::read_to_string(file).is_ok_and(|text| text.contains("rows = 299")));
    assert!(
        fs::read_to_string(last.unwrap().with_extension("json")).unwrap().contains("\"is_on_trial\":false")
    );
}

#[test]
#[ignore = "needs Xvfb"]
fn a_recent_dungeon_that_cannot_be_read_is_left_as_it_is() {
    let screen = Screen::new();
    let last = screen.state.join("undercroft/last.toml");
    fs::create_dir_all(last.parent().unwrap()).unwrap();
    fs::write(&last, "version = 99").unwrap();
    let mut viewer = Viewer::open_on(screen, "");
    assert!(says(&viewer.settle(), "error", "last.toml"));
    type_seed(&mut viewer, "new");
    let _screen = viewer.close();
    assert_eq!(fs::read_to_string(&last).unwrap(), "version = 99");
}

#[test]
#[ignore = "needs Xvfb"]
fn a_theme_that_is_deleted_and_written_again_is_reloaded() {
    let (screen, theme) = (Screen::new(), include_str!("../../../assets/themes/castle.toml"));
    screen.folder.write("own.toml", theme);
    let mut viewer = Viewer::open_on(screen, &format!("{} --set look.theme_file=own.toml", super::SMALL));
    let before = viewer.settle();
    fs::remove_file(viewer.screen.folder.path("own.toml")).unwrap();
    viewer.point("view", [0.5, 0.5]);
    viewer.settle();
    viewer.screen.folder.write("own.toml", theme.replace("skirting = true", "skirting = false"));
    viewer.wait(|state| state["triangles"].as_u64() < before["triangles"].as_u64());
}

#[test]
#[ignore = "needs Xvfb"]
fn typed_values_are_read_as_on_the_command_line() {
    let mut viewer = opened();
    let width = |state: &Value| state["recipe"]["spine"]["corridor_width"].clone();
    let before = width(&viewer.settle());
    viewer.enter("field spine.corridor_width", "nan");
    assert_eq!(width(&viewer.wait(|state| says(state, "error", "must be a number"))), before);
    viewer.enter("field spine.corridor_width", "2,25");
    viewer.wait(|state| width(state) == 2.25);
    viewer.click("seed");
    viewer.act("key End space");
    assert_eq!(viewer.settle()["recipe"]["seed"], "one");
    viewer.act("key b");
    viewer.wait(|state| state["recipe"]["seed"] == "one b");
}
