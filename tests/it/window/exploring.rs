//! Levels, rooms, routes, the map, walking and the tour.

use serde_json::Value;

use super::driver::{Viewer, difference};

const HALLS: &str = "--layout rectangle --set rectangle.width=12 --set rectangle.height=12 --set levels.count=2 --set levels.pits=0";

fn eye(state: &Value) -> [f64; 3] {
    serde_json::from_value(state["camera"]["eye"].clone()).unwrap()
}

#[test]
#[ignore = "needs Xvfb"]
fn clicks_pick_a_level_a_room_a_route_and_a_place_on_the_map() {
    let mut viewer = Viewer::open(HALLS);
    assert_eq!(viewer.settle()["layering"], "Apart");
    let both = viewer.picture();
    viewer.choose("layering", "Only level 2");
    assert!(difference(&both, &viewer.picture()) > 0.1);

    viewer.click("view");
    viewer.wait(|state| state["selected"] == "room_002" && state["widgets"]["room card"].is_array());
    viewer.click("close card");
    viewer.click("Measure");
    for across in [0.45, 0.55] {
        viewer.point("view", [across, 0.5]);
        viewer.act("click 1");
    }
    viewer.wait(|state| state["route"].as_u64() >= Some(2));

    viewer.act("key g");
    let start = eye(&viewer.wait(|state| state["layering"] == "Together" && state["settled"] == true));
    viewer.point("map", [0.62, 0.62]);
    viewer.act("click 1");
    let moved = eye(&viewer.wait(|state| eye(state) != start && state["settled"] == true));
    assert_eq!(moved[1], start[1]);

    viewer.act("key F12");
    viewer.wait(|state| {
        state["message"].as_str().is_some_and(|message| message.ends_with("undercroft-001.png"))
    });
    assert!(image::open(viewer.screen.folder.path("undercroft-001.png")).unwrap().width() > 300);
}

#[test]
#[ignore = "needs Xvfb"]
fn the_tour_ends_on_the_lowest_level_and_a_walker_stays_on_its_floor() {
    let mut viewer = Viewer::open(HALLS);
    viewer.click("Tour");
    viewer.wait(|state| state["tour"]["at"].as_f64() > Some(0.0));
    viewer.point("scrub", [0.8, 0.5]);
    viewer.act("click 1");
    let scrubbed = viewer.wait(|state| state["tour"]["is_paused"] == true)["tour"].clone();
    assert!(
        (scrubbed["at"].as_f64().unwrap() / scrubbed["length"].as_f64().unwrap() - 0.8).abs() < 0.05,
        "{scrubbed}"
    );
    viewer.assert_apart(&["tour bar", "map", "room card"]);
    viewer.click("pause");
    viewer.input("keydown shift");
    let end = eye(&viewer.wait(|state| state["tour"]["at"] == state["tour"]["length"]));
    viewer.act("keyup shift");
    assert!((end[1] - (1.65 - 6.0)).abs() < 0.01, "{end:?}");

    viewer.click("Walk");
    viewer.wait(|state| state["camera"]["mode"] == "Walk");
    viewer.input("keydown s keydown e");
    let walked = eye(&viewer.wait(|state| (eye(state)[0] - end[0]).hypot(eye(state)[2] - end[2]) > 1.0));
    viewer.act("keyup s keyup e");
    assert!((walked[1] - end[1]).abs() < 0.01, "{walked:?}");
}
