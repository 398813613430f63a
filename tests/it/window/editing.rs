//! Edit mode, with the mouse.

use serde_json::Value;

use super::SMALL;
use super::document::await_kept;
use super::driver::Viewer;

fn verbs(state: &Value) -> Vec<&str> {
    state["recipe"]["edit"].as_array().into_iter().flatten().filter_map(|edit| edit["do"].as_str()).collect()
}

impl Viewer {
    /// Waits until the last edit has been made or refused, and built.
    pub fn rest(&mut self) -> Value {
        self.wait(|state| {
            state["settled"] == true && state["editor"]["is_busy"] == false && state["building"] == false
        })
    }

    fn name_and_widen_a_room(&mut self) {
        self.rest();
        self.click("room_002");
        self.enter("Name", "Larder");
        self.pull("handle 1 0", [14, 0]);
        self.act("mouseup 1");
    }

    /// Presses on a widget, and moves by some pixels with the button held.
    fn pull(&mut self, widget: &str, [x, y]: [i32; 2]) {
        self.point(widget, [0.5, 0.5]);
        self.act("mousedown 1");
        self.act(&format!("mousemove_relative -- {x} {y}"));
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn rooms_are_reshaped_drawn_named_and_pinned_and_all_of_it_is_undone_redone_and_saved() {
    let mut viewer = Viewer::open(SMALL);
    viewer.act("key 2 m m");
    viewer.click("Edit");
    viewer.act("key Home");
    viewer.name_and_widen_a_room();
    assert_eq!(verbs(&viewer.rest()), ["name", "resize", "pin"]);

    // Onto another room it is refused, and Escape lets go of it.
    viewer.pull("room_003", [12, 0]);
    viewer.point("room_001", [0.5, 0.5]);
    viewer.wait(|state| state["editor"]["objection"].is_string());
    viewer.act("key Escape");
    viewer.act("mouseup 1");
    assert_eq!(verbs(&viewer.rest()).len(), 3);

    viewer.click("door_002");
    viewer.click("Locked");
    viewer.rest();
    viewer.choose("Place", "place statue");
    viewer.click("room_002");
    viewer.rest();
    viewer.click("Rectangle");
    viewer.click("Secret");
    viewer.point("view", [0.06, 0.45]);
    viewer.act("mousedown 1");
    viewer.point("view", [0.14, 0.57]);
    viewer.act("mouseup 1");
    let edited = viewer.rest();
    assert_eq!(verbs(&edited)[3..], ["door", "place", "draw", "door", "pin"], "{}", edited["editor"]);

    viewer.click("New seed");
    let rolled = viewer.wait(|state| state["recipe"]["seed"] != edited["recipe"]["seed"]);
    assert!(rolled["rooms"].as_array().unwrap().contains(&"Larder".into()));
    viewer.act("key --delay 300 ctrl+z ctrl+z ctrl+z ctrl+z ctrl+z ctrl+z");
    viewer.wait(|state| verbs(state).is_empty());
    viewer.act("key --delay 300 ctrl+y ctrl+y ctrl+y ctrl+y ctrl+y");
    viewer.wait(|state| state["recipe"] == edited["recipe"]);

    viewer.click("Save");
    viewer.enter("path", "edited.toml");
    viewer.wait(|state| state["message"].is_string());
    let opened = Viewer::open_on(viewer.close(), "edited.toml").settle();
    assert_eq!((&opened["recipe"], &opened["triangles"]), (&edited["recipe"], &edited["triangles"]));
}

#[test]
#[ignore = "needs Xvfb"]
fn edits_are_there_again_after_the_viewer_is_killed_in_a_drag() {
    let mut viewer = Viewer::open(SMALL);
    viewer.act("key 2 m m 6 Home");
    viewer.name_and_widen_a_room();
    let edited = viewer.rest();
    assert_eq!(verbs(&edited), ["name", "resize", "pin"]);
    await_kept(&mut viewer, "\"pin\"");
    viewer.act("key f");
    viewer.wait(|state| state["camera"]["distance"].as_f64() < edited["camera"]["distance"].as_f64());
    viewer.rest();
    viewer.pull("room_002", [12, 0]);
    let mut viewer = Viewer::open_on(viewer.crash(), "");
    assert_eq!(viewer.settle()["recipe"], edited["recipe"]);
}
