//! A new user's first dungeon: a crypt of two levels with a lock, for Godot.

use serde_json::Value;

use super::driver::Viewer;

fn has(state: &Value, widget: &str) -> bool {
    state["widgets"][widget].is_array()
}

#[test]
#[ignore = "needs Xvfb"]
fn from_the_first_start_to_a_second_export() {
    let mut viewer = Viewer::open("");
    viewer.wait(|state| has(state, "thumbnail keep") && has(state, "hint"));
    viewer.choose("look.theme", "crypt");
    viewer.enter("field levels.count", "2");
    viewer.enter("field play.locks", "1");
    viewer.choose("Compare", "thumbnail keep-1");
    viewer.wait(|state| state["recipe"]["seed"] == "keep-1" && state["settled"] == true);
    viewer.assert_apart(&[
        "gallery",
        "map",
        "legend",
        "hint",
        "search",
        "Export",
        "layering",
        "Copy command",
    ]);
    viewer.click("close gallery");
    viewer.settle();
    viewer.click("edit 2");
    viewer.enter("seed", "below");
    viewer.click("edit 0");
    viewer.wait(|state| state["recipe"]["level"]["2"]["seed"] == "below" && has(state, "override 2 seed"));
    let signs =
        ["Entrance", "Exit", "Key(0)", "Lock(0)", "Down(1)", "Up(0)"].map(|sign| format!("sign {sign}"));
    viewer.assert_apart(
        &[&signs.each_ref().map(String::as_str)[..], &["map", "legend", "roll level 1", "roll level 2"]]
            .concat(),
    );

    viewer.act("key l");
    viewer.settle();
    viewer.act("type key");
    viewer.act("key Return");
    viewer.wait(|state| has(state, "room card"));
    viewer.act("key m");
    viewer.assert_apart(&["room card", "map", "legend"]);
    viewer.act("key m");
    viewer.click("Walk here");
    viewer.wait(|state| state["camera"]["mode"] == "Walk" && state["settled"] == true);
    viewer.input("keydown w");
    viewer.wait(|state| state["keys"][0] == 0);
    viewer.act("keyup w");
    viewer.act("key 2");

    // With no export yet it asks for one, and what is typed replaces the name.
    viewer.act("key --delay 0 ctrl+e");
    viewer.wait(|state| has(state, "summary"));
    viewer.act("type crypt");
    viewer.click("godot");
    viewer.assert_apart(&["dialog"]);
    viewer.click("confirm");
    viewer.wait(|state| state["prompt"].is_null() && has(state, "message"));
    let first = viewer.screen.folder.read("crypt.glb");

    let mut viewer = Viewer::open_on(viewer.close(), "");
    let file = viewer.screen.folder.path("crypt.glb");
    std::fs::remove_file(&file).unwrap();
    viewer.act("key --delay 0 ctrl+e");
    viewer.wait(|state| has(state, "message"));
    assert!(std::fs::read(&file).unwrap() == first && first.windows(4).any(|bytes| bytes == b"-col"));
    viewer.click("live");
    viewer.click("roll level 2");
    viewer.wait(|_| std::fs::read(&file).unwrap() != first);
    viewer.act("key question");
    viewer.assert_apart(&["dialog"]);
}
