//! The picture at each quality, and the window on a display with a scale of 2.

use super::SMALL;
use super::driver::{Screen, Viewer, difference};
use crate::program::Outcome;

/// The red of each pixel.
fn shot(screen: &Screen, arguments: &str) -> Vec<u8> {
    let arguments = format!("view {SMALL} --size 320x200 --screenshot a.png {arguments}");
    let outcome = Outcome::of(&mut screen.command(&arguments));
    assert!(outcome.code == 0 && !outcome.messages.contains("ERROR"), "{}", outcome.messages);
    image::open(screen.folder.path("a.png")).unwrap().to_rgb8().pixels().map(|pixel| pixel[0]).collect()
}

#[test]
#[ignore = "needs Xvfb"]
fn high_quality_shows_the_same_room_with_light_and_dark_in_it() {
    let screen = Screen::new();
    let [low, mut high] =
        ["low", "high"].map(|quality| shot(&screen, &format!("--camera room_001 --quality {quality}")));
    assert!(low != high && difference(&low, &high) < 0.2, "{}", difference(&low, &high));
    high.sort_unstable();
    let [dark, bright] = [5, 98].map(|percent| high[high.len() * percent / 100]);
    assert!(dark < bright / 2 && bright > 110, "{dark} {bright}");
    let above = shot(&screen, "--quality high");
    assert!(above.iter().filter(|&&red| red > 130).count() > above.len() / 25);
}

#[test]
#[ignore = "needs Xvfb"]
fn at_a_scale_of_2_the_panel_fits_and_a_click_lands_where_it_points() {
    let mut viewer = Viewer::open_on(Screen::scaled(2), SMALL);
    viewer.assert_apart(&["seed", "spine.corridor_width", "view"]);
    let (before, picture) = (viewer.settle(), viewer.picture());
    viewer.point("spine.corridor_width", [0.6, 0.5]);
    viewer.act("click 1");
    viewer.wait(|state| state["recipe"]["spine"]["corridor_width"].as_f64() > Some(4.0));
    assert_ne!(viewer.settle()["triangles"], before["triangles"]);
    assert!(difference(&picture, &viewer.picture()) > 0.03);
}

/// A wall there is seen edge on, where a parallax without a limit never finishes its frame.
#[test]
#[ignore = "needs Xvfb"]
fn stone_that_is_seen_edge_on_is_drawn() {
    let screen = Screen::new();
    let arguments = "view --preset tomb --camera start --size 640x360 --screenshot a.png";
    assert_eq!(Outcome::of(&mut screen.command(arguments)).code, 0);
    let picture = image::open(screen.folder.path("a.png")).unwrap().to_rgb8();
    assert!(picture.pixels().any(|pixel| pixel[0] > 200));
}
