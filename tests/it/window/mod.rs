//! Tests of the real window. They need Xvfb, xdotool and a Vulkan driver, so plain `cargo test`
//! leaves them out: run `cargo test --test it -- --ignored --test-threads 1 --skip random_input`.

mod crypt;
mod document;
mod driver;
mod editing;
mod exploring;
mod looks;
mod models;
mod random_input;
mod staying_up;
mod tool;

use self::driver::{Screen, Viewer, difference};
use crate::program::Outcome;

const SMALL: &str = "--set spine.columns=3 --set spine.rows=4";

#[test]
#[ignore = "needs Xvfb"]
fn a_dragged_slider_rebuilds_the_dungeon_and_the_panel_exports_it() {
    let mut viewer = Viewer::open(SMALL);
    let (before, picture) = (viewer.settle(), viewer.picture());

    viewer.point("spine.corridor_width", [0.2, 0.5]);
    viewer.act("mousedown 1");
    viewer.point("spine.corridor_width", [0.6, 0.5]);
    let held = viewer.wait(|state| state["recipe"]["spine"]["corridor_width"].as_f64() > Some(4.0));
    // The drag goes on over the view, and still belongs to the slider.
    viewer.point("view", [0.5, 0.3]);
    viewer.wait(|state| state["recipe"]["spine"]["corridor_width"] == 8.0);
    viewer.act("mouseup 1");
    assert_ne!(held["triangles"], before["triangles"]);
    assert!(difference(&picture, &viewer.picture()) > 0.03);

    viewer.enter("seed", "wasdqefg");
    viewer.wait(|state| state["recipe"]["seed"] == "wasdqefg");
    assert_eq!(viewer.settle()["camera"]["mode"], "Overview");

    viewer.choose("Export", "godot");
    viewer.click("export Furniture");
    viewer.enter("path", "nowhere/panel.glb");
    let refused =
        viewer.wait(|state| state["error"].as_str().is_some_and(|error| error.contains("does not exist")));
    viewer.enter("path", "panel");
    let written =
        viewer.wait(|state| state["message"].as_str().is_some_and(|message| message.contains("panel.glb")));
    assert!(written["frames_during_files"].as_u64() > refused["frames_during_files"].as_u64());
    let folder = &viewer.screen.folder;
    folder.succeeds(&format!(
        "export {SMALL} --seed wasdqefg --set spine.corridor_width=8 --target godot --no-props -o line.glb"
    ));
    assert!(folder.read("panel.glb") == folder.read("line.glb"));
}

#[test]
#[ignore = "needs Xvfb"]
fn the_camera_orbits_flies_and_jumps() {
    let mut viewer = Viewer::open(SMALL);
    let (overview, picture) = (viewer.settle()["camera"].clone(), viewer.picture());
    let height = |state: &serde_json::Value| state["camera"]["eye"][1].as_f64().unwrap();

    viewer.choose("overlays", "Outlines");
    viewer.click("overlays");
    assert!(difference(&picture, &viewer.picture()) > 0.003);

    viewer.drag("view", 1, [0.3, 0.7]);
    let orbited = viewer.wait(|state| state["camera"]["yaw"] != overview["yaw"]);
    viewer.act("click 4");
    viewer.wait(|state| height(state) < height(&orbited) - 1.0);

    viewer.act("key g");
    let start = viewer.wait(|state| height(state) < 2.0 && state["settled"] == true)["camera"].clone();
    let eye = |camera: &serde_json::Value, axis: usize| camera["eye"][axis].as_f64().unwrap();
    let yaw = start["yaw"].as_f64().unwrap();
    viewer.input("keydown w");
    viewer.wait(|state| {
        (eye(&start, 0) - eye(&state["camera"], 0)) * yaw.sin()
            + (eye(&start, 2) - eye(&state["camera"], 2)) * yaw.cos()
            > 1.0
    });
    viewer.act("keyup w");
    viewer.drag("view", 3, [0.3, 0.6]);
    viewer.act("click 4");
    viewer.wait(|state| {
        state["camera"]["yaw"].as_f64() < Some(yaw)
            && state["camera"]["speed"].as_f64() > start["speed"].as_f64()
    });
    assert!(difference(&picture, &viewer.picture()) > 0.3);

    viewer.act("key Escape");
    viewer.act("key f");
    viewer.wait(|state| {
        state["camera"]["mode"] == "Overview"
            && (height(state) / overview["eye"][1].as_f64().unwrap() - 1.0).abs() < 0.2
    });
}

#[test]
#[ignore = "needs Xvfb"]
fn recipes_save_and_open_and_a_broken_one_keeps_the_dungeon() {
    let mut viewer = Viewer::open(SMALL);
    let first = viewer.settle();
    viewer.click("Save");
    viewer.enter("path", "first.toml");
    viewer.wait(|state| state["message"].is_string());

    viewer.click("New seed");
    viewer.drag("spine.room_radius_max", 1, [0.3, 0.05]);
    let pushed =
        viewer.wait(|state| state["recipe"]["spine"]["room_radius_max"].as_f64() < Some(2.0))["recipe"]
            .clone();
    assert_eq!(pushed["spine"]["room_radius_max"], pushed["spine"]["room_radius_min"]);
    assert_ne!(pushed["seed"], first["recipe"]["seed"]);
    viewer.click("reset spine.room_radius_max");
    let edited = viewer.wait(|state| state["recipe"]["spine"]["room_radius_max"] == 6.0);

    viewer.screen.folder.write("broken.toml", "seed = 'a'\nspine.rows = 0\n");
    viewer.click("Open");
    viewer.enter("path", "broken.toml");
    let refused =
        viewer.wait(|state| state["error"].as_str().is_some_and(|error| error.starts_with("broken.toml:2:")));
    assert_eq!(refused["recipe"], edited["recipe"]);
    viewer.enter("path", "first.toml");
    viewer.wait(|state| state["recipe"] == first["recipe"] && state["triangles"] == first["triangles"]);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_screenshot_shows_a_lit_room() {
    let screen = Screen::new();
    let outcome = Outcome::of(
        &mut screen.command(&format!("view {SMALL} --size 320x200 --camera start --screenshot a.png")),
    );
    assert_eq!(outcome.code, 0, "{}", outcome.messages);
    let picture = image::open(screen.folder.path("a.png")).unwrap().to_rgb8();
    assert_eq!(picture.dimensions(), (320, 200));
    let warm = picture.pixels().filter(|pixel| pixel[0] > 50 && pixel[0] > pixel[2]).count();
    assert!(warm > 320 * 200 / 2, "{warm}");
}

#[test]
#[ignore = "needs Xvfb"]
fn with_no_adapter_or_a_dead_display_the_viewer_points_to_export() {
    let screen = Screen::new();
    let no_drivers = screen.folder.path("none.json");
    let mut command = screen.command("view");
    command
        .env("VK_DRIVER_FILES", &no_drivers)
        .env("VK_ICD_FILENAMES", &no_drivers)
        .env("WGPU_BACKEND", "vulkan");
    Outcome::of(&mut command).assert_failure(1, "no graphics adapter");
    Outcome::of(screen.command("view").env("DISPLAY", "not a display")).assert_failure(1, "no display");
}
