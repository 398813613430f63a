//! Long builds, odd windows, idleness and the benchmark.

use std::time::Duration;

use super::SMALL;
use super::driver::{Screen, Viewer, difference};
use crate::program::Outcome;

#[test]
#[ignore = "needs Xvfb"]
fn a_long_build_shows_its_progress_and_a_newer_request_cancels_it() {
    let screen = Screen::new();
    screen.folder.write("recipe.toml", "[spine]\ncolumns = 3\nrows = 3\n");
    let mut viewer = Viewer::open_on(screen, "recipe.toml");
    viewer.screen.folder.write("recipe.toml", "[spine]\ncolumns = 300\nrows = 300\n");
    viewer.wait(|state| state["widgets"]["progress"].is_array());
    viewer.screen.folder.write("recipe.toml", "[spine]\ncolumns = 4\nrows = 3\n");
    let state = viewer.wait(|state| state["recipe"]["spine"]["columns"] != 3);
    assert_eq!((&state["recipe"]["spine"]["columns"], &state["dungeons"]), (&4.into(), &2.into()));
}

#[test]
#[ignore = "needs Xvfb"]
fn the_usual_window_fits_a_small_monitor_and_a_long_build_can_be_stopped() {
    let screen = Screen::new();
    screen.folder.write("recipe.toml", "[spine]\ncolumns = 3\nrows = 3\n");
    let mut viewer = Viewer::run_on(screen, "view recipe.toml");
    let first = viewer.settle();
    viewer.assert_apart(&["view", "seed", "hint"]);
    // It is in the middle of the screen, and the driver aims from the corner.
    viewer.input("search --name Undercroft$ windowmove --sync 0 0");
    viewer.screen.folder.write("recipe.toml", "[spine]\ncolumns = 300\nrows = 300\n");
    viewer.click("Stop");
    assert_eq!(viewer.wait(|state| state["building"] == false)["recipe"], first["recipe"]);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_window_that_was_hidden_or_shrunk_to_nothing_comes_back_and_then_rests() {
    let mut viewer = Viewer::open(&format!("{SMALL} --set levels.count=2"));
    viewer.settle();
    let (before, window) = (viewer.picture(), "search --name Undercroft$");
    for size in ["1 1", "1024 1", "381 600", "440 200"] {
        viewer.act(&format!("{window} windowsize --sync {size}"));
    }
    viewer.input(&format!("{window} windowunmap --sync windowmap --sync"));
    viewer.act(&format!("{window} windowsize --sync 1024 600"));
    viewer.wait(|state| state["widgets"]["view"][2] == 1024.0 && state["settled"] == true);
    // The view may have moved by a pixel.
    assert!(difference(&before, &viewer.picture()) < 0.08);

    let frames = viewer.settle()["frames"].as_u64().unwrap();
    std::thread::sleep(Duration::from_secs(3));
    assert!(viewer.settle()["frames"].as_u64().unwrap() <= frames + 1);
}

#[test]
#[ignore = "needs Xvfb"]
fn the_flight_reports_the_meshes_that_it_drew() {
    let screen = Screen::new();
    let arguments = "view --bench --size 640x300 --layout chain --set look.props=0 --set chain.width=20";
    let outcome = Outcome::of(&mut screen.command(arguments));
    assert_eq!(outcome.code, 0, "{}", outcome.messages);
    let row = outcome.data.lines().find(|line| line.starts_with("| Meshes drawn")).unwrap();
    let median: f64 = row.split('|').nth(3).unwrap().trim().parse().unwrap();
    assert!((3.0..150.0).contains(&median), "{row}");
}
