//! What Watabou and donjon say beyond the floor: keys, stock, traps, shapes and themes.

use serde_json::{Value, json};

use super::*;
use crate::DoorKind;
use crate::MarkerKind;
use crate::base::geom;
use crate::dungeon::audit::Flaw;
use crate::dungeon::game::{Controls, Game, walkthrough};
use crate::stages::walk::Spot;

/// The middles of three rooms of the tomb. The last is behind its door of type 7.
const HALL: [f64; 2] = [3.5, 0.5];
const HIDDEN: [f64; 2] = [3.5, -4.5];
const LAST: [f64; 2] = [17.0, 6.5];

/// The tomb with its gate before the last room, and a key in each of some rooms.
pub(super) fn gated(keys: &[[f64; 2]]) -> String {
    let swapped = WATABOU.replace("\"type\": 5", "\"type\": 1").replace("\"type\": 7", "\"type\": 5");
    let mut map: Value = serde_json::from_str(&swapped).unwrap();
    let note = |text: &str, [x, y]: [f64; 2]| json!({"text": text, "pos": {"x": x, "y": y}});
    let notes = keys.iter().map(|&at| note("A basket with a key in it.", at));
    map["notes"] =
        notes.chain([note("A gate with two keyholes. A monkey sits by it.", [10.5, 6.5])]).collect();
    map.to_string()
}

fn of_kind(dungeon: &Dungeon, kind: MarkerKind) -> Vec<crate::Marker<'_>> {
    dungeon.markers().filter(|marker| marker.kind() == kind).collect()
}

fn room_at(dungeon: &Dungeon, [x, z]: [f64; 2]) -> usize {
    dungeon.plan.sectors[Spot::under(&dungeon.plan, [x * 2.0, 0.1, z * 2.0].into()).unwrap().sector].space
}

#[test]
fn the_gate_is_locked_by_the_keys_of_the_notes_and_needs_them_all() {
    let dungeon = built(&gated(&[HALL, HIDDEN]));
    let locked: Vec<_> = dungeon.doors().filter(|door| door.kind() == DoorKind::Locked).collect();
    assert_eq!(
        Vec::from_iter(locked.iter().map(|door| (door.span()[0][0], door.key().unwrap()))),
        [(25.0, "key_1".to_owned())]
    );
    let keys: Vec<_> = dungeon.contents.markers.iter().filter(|marker| marker.lock == Some(0)).collect();
    let mut rooms = [HALL, HIDDEN].map(|at| room_at(&dungeon, at));
    rooms.sort_unstable();
    assert_eq!(Vec::from_iter(keys.iter().map(|key| key.space)), rooms);
    assert!(written(&dungeon, "html").contains("is 2 keys, which lie in"));

    let mut game = Game::new(&dungeon, keys[0].spot);
    game.advance(&dungeon, Controls::default(), 0.1);
    assert_eq!((game.taken.len(), game.keys.len()), (1, 0));
    game.body = Game::new(&dungeon, keys[1].spot).body;
    game.advance(&dungeon, Controls::default(), 0.1);
    assert_eq!(game.keys, [0]);

    let tour = walkthrough(&dungeon);
    let goals = keys.iter().map(|key| key.spot).chain([dungeon.contents.exit]);
    assert!(
        goals
            .map(|spot| spot.position(&dungeon.plan))
            .all(|goal| tour.iter().any(|at| at.distance(goal) < 0.01))
    );
}

#[test]
fn a_gate_whose_notes_hold_no_key_is_given_one() {
    assert_eq!(of_kind(&built(&gated(&[])), MarkerKind::Key).len(), 1);
}

#[test]
fn a_map_that_is_drawn_unsolvable_is_built_with_a_warning_and_fails_the_audit() {
    let sealed =
        "#########\n#.......#\n#.^.....#\n#.....>>>>\n\n#####\n#...######...\n#...######...\n#...##<<<<...";
    for (map, cause, flaw) in [
        (gated(&[HALL, LAST]), "key_1 cannot be reached", Flaw::KeyOutOfReach),
        (sealed.to_owned(), "falls down pit_001", Flaw::PitStrands),
    ] {
        let dungeon = open(map).unwrap().generate().unwrap();
        assert!(dungeon.warnings().iter().any(|warning| warning.contains(cause)), "{:?}", dungeon.warnings());
        assert!(dungeon.audit().iter().any(|fault| fault.flaw == flaw));
    }
}

#[test]
fn a_title_picks_the_theme_and_a_note_names_no_room() {
    let theme = |title: &str| built(&WATABOU.replace("Tomb of <Ås>", title)).theme_of(0).name.clone();
    assert_eq!(
        ["Tomb of Ås", "The Old Mines", "Temple of the Cave Bear"].map(theme),
        ["crypt", "mine", "castle"]
    );
    let dungeon = built(&WATABOU.replace("A chest holds 3 gems", "A sword, some gold and lockpicks"));
    let rooms: Vec<_> = dungeon.rooms().collect();
    assert_eq!(rooms[0].purpose(), "shrine");
    assert!(!rooms[1].name().contains("Sword"), "{}", rooms[1].name());
}

/// The cellar with all that donjon may say.
fn stocked() -> Value {
    let mut map: Value = serde_json::from_str(DONJON).unwrap();
    map["wandering_monsters"] = json!({"1": "2 x Rat, asleep", "10": "A Ghoul", "2": "A Bat"});
    map["settings"]["seed"] = json!(7);
    map["corridor_features"]["b"] = json!({"detail": "Ceiling Pendulum", "marks": [{"col": 7, "row": 5}]});
    map["rooms"][2]["contents"] = json!({"inhabited": "Ogre and 2 x Wolf", "detail": {
        "monster": ["Ogre (cr 2) and 2 x Wolf (cr 1/4); deadly, 550 xp", "--", "Treasure: 9 gp"], "trap": ["Net Trap"],
    }});
    map["rooms"][2]["doors"]["south"][0]["desc"] = json!("Trapped and Locked Iron <Door>");
    map
}

#[test]
fn a_stocked_map_keeps_its_monsters_and_treasure_and_gets_no_others() {
    let mut recipe = open(stocked().to_string()).unwrap();
    let dungeon = sound(recipe.set("play.monsters", 10).unwrap());
    let notes =
        |kind| Vec::from_iter(of_kind(&dungeon, kind).iter().map(|marker| marker.note().unwrap().to_owned()));
    assert_eq!(notes(MarkerKind::Monster), ["Ogre", "Wolf", "Wolf"]);
    assert_eq!(notes(MarkerKind::Treasure), ["9 gp", "A cask; 12 gp"]);
    assert!(of_kind(&dungeon, MarkerKind::Monster).iter().all(|monster| monster.rank() == Some(5)));
    assert!(
        dungeon.story().unwrap().ends_with("Wandering monsters:\n1. 2 x Rat, asleep\n2. A Bat\n10. A Ghoul")
    );
    assert!(dungeon.warnings().iter().all(|warning| !warning.contains("seed")));
    assert_eq!(recipe.why_idle("play.monsters").unwrap(), "map.contents is drawn");

    let rolled = sound(recipe.set("map.contents", "rolled").unwrap());
    let monsters = of_kind(&rolled, MarkerKind::Monster);
    assert!(!monsters.is_empty() && monsters.iter().all(|monster| monster.note().is_none()));
}

#[test]
fn traps_keep_their_places_and_doors_their_locks_and_descriptions() {
    let dungeon = built(&stocked().to_string());
    let json: Value = serde_json::from_str(&written(&dungeon, "json")).unwrap();
    let (level, cell) = (&json["levels"][0], json["recipe"]["shell"]["cell_size"].as_f64().unwrap_or(2.0));
    let tile = |trap: &Value| [0, 1].map(|axis| (trap["at"][axis].as_f64().unwrap() / cell) as i32);
    let traps = level["markers"].as_array().unwrap().iter().filter(|marker| marker["kind"] == "trap");
    let mut traps: Vec<_> =
        traps.map(|trap| (trap["note"].as_str().unwrap(), tile(trap), trap["door"].as_str())).collect();
    traps.sort_unstable();
    let door = level["doors"].as_array().unwrap().iter().find(|door| door["note"].is_string()).unwrap();
    assert_eq!(
        traps,
        [
            ("Ceiling Pendulum", [7, 5], None),
            ("Darts", [5, 4], door["id"].as_str()),
            ("Net Trap", [7, 3], None)
        ]
    );
    assert_eq!([&door["kind"], &door["note"]], ["locked", "Trapped and Locked Iron <Door>. Trap: Darts"]);
    assert!(
        written(&dungeon, "html").contains("Iron &lt;Door&gt;")
            && written(&dungeon, "svg").contains(">trap<")
    );
    assert!(written(&dungeon, "gltf").contains("Iron <Door>"));
}

#[test]
fn round_and_many_sided_rooms_keep_their_shapes() {
    let share = |shape: &str, sides: u32| {
        let mut map = stocked();
        (map["rooms"][3]["shape"], map["rooms"][3]["polygon"]) = (json!(shape), json!(sides));
        let dungeon = built(&map.to_string());
        let outline = &dungeon.plan.rings(dungeon.plan.rooms().nth(2).unwrap())[0];
        let bounds = geom::Bounds::of(outline.iter().copied());
        geom::area(outline) / geom::area(&bounds.outline())
    };
    assert_eq!(share("square", 6), 1.0);
    assert!((0.78..0.85).contains(&share("circle", 0)));
    assert!((3..9).all(|sides| share("polygon", sides) < 0.85));
}
