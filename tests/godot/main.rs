//! Plays exports in Godot with the add-on. They need Godot 4.4 or later, named by `GODOT` or on the `PATH`.

mod project;

use std::fs;

use serde_json::json;
use undercroft::{DoorKind, Dungeon, ExportOptions, MarkerKind, Recipe, Target, TrapKind};

use self::project::{Leg, Project};

/// Textures only make the import slow.
fn options() -> ExportOptions {
    ExportOptions::default().target(Target::Godot).textures(false)
}

fn spine(settings: &[(&str, u32)]) -> Dungeon {
    let mut recipe = Recipe::new("spine").unwrap();
    for &(name, value) in
        [("spine.columns", 4), ("spine.rows", 3), ("levels.count", 2)].iter().chain(settings)
    {
        recipe.set(name, value).unwrap();
    }
    recipe.generate().unwrap()
}

fn spots(dungeon: &Dungeon, kind: MarkerKind) -> Vec<[f64; 3]> {
    dungeon.markers().filter(|marker| marker.kind() == kind).map(|marker| marker.position()).collect()
}

fn leg(dungeon: &Dungeon, from: &'static str, [first, last]: [[f64; 3]; 2]) -> Leg {
    Leg { from, route: dungeon.route(first, last).unwrap() }
}

#[test]
#[ignore = "needs Godot"]
fn a_locked_door_bars_the_way_to_the_exit_until_its_key_is_fetched() {
    let dungeon = spine(&[("play.shortcuts", 0), ("play.traps", 0), ("play.secret_doors", 0)]);
    let project = Project::new("locked");
    dungeon.export(project.0.join("dungeon.glb"), &options()).unwrap();
    let [key, exit] = [MarkerKind::Key, MarkerKind::Exit].map(|kind| spots(&dungeon, kind)[0]);
    let start = dungeon.start();
    let legs = [("here", [start, exit]), ("start", [start, key]), ("here", [key, exit])];
    let [barred, fetched, through] = project.play(None, legs.map(|(from, ends)| leg(&dungeon, from, ends)));
    assert!(!barred.arrived && barred.hint == "Locked. Find its key.", "{barred:?}");
    assert!(!barred.has("key_1") && !barred.has("locked") && !barred.has("exit"), "{barred:?}");
    assert!(fetched.arrived && fetched.has("key_1"), "{fetched:?}");
    assert!(through.arrived && through.has("locked") && through.has("exit"), "{through:?}");
    assert!((through.at[1] - exit[1]).abs() < 0.3 && exit[1] < start[1] - 3.0, "{through:?}");
    assert!((1..=24).contains(&through.lights) && through.shadows == through.lights, "{through:?}");
}

/// Five rooms in a row, behind a plain door, a portcullis, a secret door and a gate with two keys, of which one is in a closet.
fn row_of_doors() -> Dungeon {
    let rooms = (0..5).map(|room| json!({"x": 1 + room * 6, "y": -2, "w": 5, "h": 5, "ending": room == 4}));
    let cells = (0..5).map(|door| json!({"x": door * 6, "y": 0, "w": 1, "h": 1}));
    let closet = [json!({"x": 21, "y": 3, "w": 1, "h": 1}), json!({"x": 20, "y": 4, "w": 3, "h": 3})];
    let door = |(door, kind)| json!({"x": door * 6, "y": 0, "dir": {"x": 1, "y": 0}, "type": kind});
    let note = |text: &str, x: f64, y: f64| json!({"text": text, "ref": "1", "pos": {"x": x, "y": y}});
    let map = json!({
        "version": "1.2.5", "title": "Doors", "story": "", "columns": [], "water": [],
        "rects": Vec::from_iter(rooms.chain(cells).chain(closet)),
        "doors": Vec::from_iter((0..).zip([3, 1, 4, 6, 5]).map(door)),
        "notes": [note("A key.", 3.5, 0.5), note("A key.", 21.5, 5.5), note("A gate with two keyholes.", 9.5, 0.5)],
    });
    Recipe::load_files([("doors.json", map.to_string())]).unwrap().generate().unwrap()
}

#[test]
#[ignore = "needs Godot"]
fn every_kind_of_door_opens_and_a_gate_needs_all_its_keys_in_a_folder_of_the_users_project() {
    let (dungeon, project) = (row_of_doors(), Project::new("doors"));
    fs::write(project.0.join("project.godot"), "config_version=5\n").unwrap();
    fs::create_dir(project.0.join("my levels")).unwrap();
    dungeon.export(project.0.join("my levels/Ås 1.gltf"), &options().merge_meshes(true)).unwrap();
    let mut keys = spots(&dungeon, MarkerKind::Key);
    keys.sort_by(|one, other| one[0].total_cmp(&other[0]));
    let (start, exit) = (dungeon.start(), spots(&dungeon, MarkerKind::Exit)[0]);
    let legs = [
        ("here", [start, keys[0]]),
        ("here", [keys[0], exit]),
        ("start", [start, keys[1]]),
        ("here", [keys[1], exit]),
    ];
    let legs = legs.map(|(from, ends)| leg(&dungeon, from, ends));
    let [first, barred, second, through] = project.play(Some("res://my levels/Ås 1_walk.tscn"), legs);
    assert_eq!((first.events, second.events), (vec!["key_1".to_owned()], vec!["key_1".to_owned()]));
    assert_eq!(barred.events, ["plain", "portcullis", "secret"], "{barred:?}");
    assert!(!barred.arrived && barred.hint.starts_with("Locked"), "{barred:?}");
    assert_eq!(through.events, ["locked", "exit"], "{through:?}");
}

#[test]
#[ignore = "needs Godot"]
fn a_one_way_door_opens_from_its_own_side_and_then_stays_open() {
    let (dungeon, project) = (spine(&[("play.shortcuts", 2), ("levels.count", 1)]), Project::new("one-way"));
    dungeon.export(project.0.join("dungeon.glb"), &options()).unwrap();
    let door = dungeon.doors().find(|door| door.kind() == DoorKind::OneWay).unwrap();
    let ([a, b], side) = (door.span().map(glam::DVec2::from), glam::DVec2::from(door.opens_from().unwrap()));
    let across = (side - a).reject_from(b - a).normalize() * 0.9;
    let [near, far] = [across, -across].map(|way| a.midpoint(b) + way).map(|at| [at.x, 1.5, at.y]);
    let legs = [[far, near], [near, far], [far, near]].map(|ends| leg(&dungeon, "route", ends));
    let [barred, opened, back] = project.play(None, legs);
    assert!(!barred.arrived && barred.events.is_empty() && barred.hint.contains("barred"), "{barred:?}");
    assert!(opened.arrived && opened.has("one_way") && back.arrived, "{opened:?} {back:?}");
}

#[test]
#[ignore = "needs Godot"]
fn a_trap_springs_once_and_a_lid_drops_one_to_the_next_level() {
    let dungeon = spine(&[("play.traps", 4), ("levels.pits", 2)]);
    let project = Project::new("traps");
    dungeon.export(project.0.join("first.glb"), &options().levels([2])).unwrap();
    dungeon.export(project.0.join("second.glb"), &options()).unwrap();
    let trap = |is_wanted: fn(TrapKind) -> bool| {
        dungeon.markers().find(|marker| marker.trap().is_some_and(is_wanted)).unwrap()
    };
    let (plate, lid) =
        (trap(|kind| !matches!(kind, TrapKind::Pit | TrapKind::Alarm)), trap(|kind| kind == TrapKind::Pit));
    let onto = |spot: [f64; 3]| Leg { from: "route", route: vec![spot] };
    let legs = [plate.position(), dungeon.start(), plate.position(), lid.position()].map(onto);
    let [hurt, _, again, fallen] = project.play(Some("res://second_walk.tscn"), legs);
    assert!(hurt.health == 2 && hurt.has(&format!("trap {}", plate.trap().unwrap().name())), "{hurt:?}");
    assert!(again.health == 2 && again.events.is_empty(), "{again:?}");
    assert!(fallen.has("trap pit") && fallen.at[1] < lid.position()[1] - 3.0, "{fallen:?}");

    let [lower] = project.play(None, [Leg { from: "here", route: Vec::new() }]);
    assert!((lower.at[1] - fallen.at[1]).abs() < 1.5 && lower.lights > 0, "{lower:?}");
}
