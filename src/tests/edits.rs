//! Hand edits, as they are typed.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::{recipe, sound};
use crate::base::geom::{Bounds, Point};
use crate::dungeon::Dungeon;
use crate::recipe::Recipe;
use crate::stages::edit::first_door;
use crate::stages::furnish::MarkerKind;
use crate::stages::sketch::{DoorKind, GONE, Uid};

const LAYOUTS: [&str; 8] = ["spine", "rows", "wards", "vaults", "rooms", "chain", "maze", "cave"];

/// With edits whose keys are parted by semicolons.
fn with(recipe: &Recipe, edits: &[&str]) -> Recipe {
    let mut recipe = recipe.clone();
    recipe
        .edit(&String::from_iter(edits.iter().map(|edit| format!("[[edit]]\n{}\n", edit.replace(';', "\n")))))
        .unwrap();
    recipe
}

#[track_caller]
fn made(recipe: &Recipe, edits: &[&str]) -> Dungeon {
    let dungeon = sound(&with(recipe, edits));
    assert_eq!(dungeon.sleeping_edits(), BTreeMap::new());
    dungeon
}

/// The dungeon of the first of some edits that is made, and its place among them.
#[track_caller]
fn first_made(recipe: &Recipe, edits: impl IntoIterator<Item = String>) -> (usize, Dungeon) {
    let dungeons = edits.into_iter().map(|edit| sound(&with(recipe, &[&edit])));
    dungeons.enumerate().find(|(_, dungeon)| dungeon.sleeping_edits().is_empty()).unwrap()
}

fn space(dungeon: &Dungeon, uid: &str) -> Option<usize> {
    dungeon.plan.spaces.iter().position(|space| space.uid.to_string() == uid)
}

/// The uid of the room that has the exit.
fn exit(dungeon: &Dungeon) -> String {
    dungeon.plan.spaces[dungeon.plan.sectors[dungeon.contents.exit.sector].space].uid.to_string()
}

/// Its name, its purpose, and its props to the centimetre.
fn held(dungeon: &Dungeon, room: usize) -> String {
    let furnished = &dungeon.contents.spaces[room];
    let props =
        furnished.props.iter().map(|prop| format!("{:?} {:.2}", prop.kind, Point::near(prop.at).metres()));
    format!(
        "{} {:?} {:?}",
        furnished.name,
        furnished.purpose.map(|purpose| &purpose.name),
        Vec::from_iter(props)
    )
}

fn corners(dungeon: &Dungeon, room: usize) -> Vec<Point> {
    let mut corners = dungeon.plan.rings(room).concat();
    corners.sort_unstable();
    corners
}

#[test]
fn a_room_that_is_moved_or_resized_leaves_the_others_as_they_were() {
    let tally = |(layout, seed): (&str, usize)| {
        let mut recipe = recipe(layout, &[]);
        let before = sound(recipe.set_seed(seed));
        let (verb, rooms) = (["move", "resize"][seed % 2], Vec::from_iter(before.rooms().skip(seed + 1)));
        let (which, after) = first_made(
            &recipe,
            rooms.iter().map(|room| format!("do='{verb}';target='{}';by=[1, 0]", room.id())),
        );
        let (own, mut counts) = (rooms[which], [0; 2]);
        let [old, new] =
            [before.plan.bounds_of(own.space), after.plan.bounds_of(space(&after, &own.uid()).unwrap())];
        let step = if recipe.canvas(0).is_tiled { 2000 } else { 1000 };
        assert_eq!(
            new,
            Bounds {
                min: old.min + Point::new(if verb == "move" { step } else { 0 }, 0),
                max: old.max + Point::new(step, 0)
            }
        );
        assert_eq!(exit(&before), exit(&after));
        for room in before.rooms().filter(|room| room.space != own.space) {
            let now = space(&after, &room.uid()).unwrap();
            assert_eq!(corners(&before, room.space), corners(&after, now), "{layout} {seed} {}", room.id());
            let exits = |dungeon: &Dungeon, room| {
                Vec::from_iter(dungeon.plan.openings(room).iter().map(|opening| Point::near(opening.at)))
            };
            if exits(&before, room.space) == exits(&after, now) {
                counts =
                    [counts[0] + usize::from(held(&before, room.space) == held(&after, now)), counts[1] + 1];
            }
        }
        counts
    };
    let cases = Vec::from_iter(
        LAYOUTS[..7]
            .iter()
            .flat_map(|&layout| (0..super::sweeps::rounds(4)).map(move |seed| (layout, seed % 8))),
    );
    let [kept, all] = cases.into_par_iter().map(tally).reduce(|| [0; 2], |a, b| [a[0] + b[0], a[1] + b[1]]);
    println!("{kept} of {all} rooms kept their name, purpose and props");
    assert!(kept * 100 >= all * 95, "{kept} of {all}");
}

#[test]
fn pinned_rooms_stay_with_their_names_and_props_while_the_seed_rolls_the_rest() {
    LAYOUTS.par_iter().for_each(|layout| {
        let edits = [
            "do='name';target='room_003';text='Mine'",
            "do='pin';target='room_003'",
            "do='pin';target='room_008'",
            "do='name';target='room_002';text='Gone'",
        ];
        let mut recipe = with(&recipe(layout, &[]), &edits);
        let (before, mut props) = (sound(&recipe), [0; 2]);
        for seed in 0..3 {
            let after = sound(Recipe::from_toml(&recipe.set_seed(seed).to_toml()).as_ref().unwrap());
            assert_eq!(
                after.sleeping_edits(),
                BTreeMap::from([(3, "it belongs to the seed \"undercroft\"")]),
                "{layout} {seed}"
            );
            assert!(after.rooms().all(|room| room.name() != "Gone"));
            for room in [2, 7].map(|room| before.rooms().nth(room).unwrap()) {
                let now = after.rooms().find(|other| other.uid() == room.uid()).unwrap();
                let place = |dungeon: &Dungeon, room: usize| {
                    dungeon.plan.bounds_of(room).middle() - dungeon.plan.levels[0].origin.metres()
                };
                assert_eq!((now.name(), now.purpose()), (room.name(), room.purpose()));
                assert!(
                    place(&before, room.space).distance(place(&after, now.space)) < 0.2,
                    "{layout} {seed}"
                );
                props = [
                    props[0] + after.contents.spaces[now.space].props.len(),
                    props[1] + before.contents.spaces[room.space].props.len(),
                ];
            }
        }
        assert!(props[0] <= props[1] && props[0] * 10 >= props[1] * 7, "{layout} {props:?}");
    });
}

#[test]
fn a_pin_changes_nothing_under_its_own_seed_and_keeps_the_contents_from_being_rolled() {
    let plain = recipe("spine", &[]);
    let (before, mut pinned) = (sound(&plain), with(&plain, &["do='pin';target='room_004'"]));
    let count = |dungeon: &Dungeon| {
        (
            dungeon.contents.spaces[3].props.len(),
            dungeon.contents.spaces[3].name.clone(),
            dungeon.contents.spaces[3].torches.len(),
        )
    };
    assert_eq!(
        (count(&sound(&pinned)), sound(&pinned).markers().count()),
        (count(&before), before.markers().count())
    );
    assert_eq!(count(&sound(pinned.set("play.seed", "x").unwrap())).1, count(&before).1);
    assert_ne!(held(&made(&plain, &["do='roll';target='room_004'"]), 3), held(&before, 3));
}

#[test]
fn a_pin_that_found_no_room_sleeps_in_the_saved_recipe_too() {
    let mut pinned =
        with(&recipe("spine", &[]), &["do='remove';target='room_002'", "do='pin';target='room_002'"]);
    let shown = sound(pinned.retain_edits(|edit| edit == 1));
    let opened = sound(&Recipe::from_toml(&pinned.to_toml()).unwrap());
    assert_eq!(shown.sleeping_edits().len(), 1);
    assert_eq!(opened.sleeping_edits(), shown.sleeping_edits());
}

#[test]
fn an_edit_that_would_break_the_dungeon_sleeps_and_wakes_when_it_can() {
    let tree = recipe("spine", &["spine.loops=0", "play.shortcuts=0"]);
    let before = sound(&tree);
    let on_route = before
        .doors()
        .find(|door| {
            door.between().contains(&before.plan.spaces[*before.contents.route.last().unwrap()].id())
        })
        .unwrap();
    let corridor =
        before.plan.spaces[before.plan.sectors[before.plan.doorways[on_route.doorway].sector].space].id();
    let exit = before.plan.spaces[*before.contents.route.last().unwrap()].id();
    let lock = before.doors().find(|door| door.kind() == DoorKind::Locked).unwrap();
    for (edit, why) in [
        (format!("do='remove';target='{corridor}'"), "it would cut off a part"),
        (format!("do='door';target='{}';kind='secret'", on_route.id()), "the exit cannot be reached"),
        (format!("do='door';target='{}';kind='one-way'", on_route.id()), "the exit cannot be reached"),
        (format!("do='key';target='{}';to='{exit}'", lock.id()), "key_1 cannot be reached before its lock"),
        ("do='remove';target='room_001'".to_owned(), "it is the entrance"),
        ("do='resize';target='room_002';by=[-50, 0]".to_owned(), "too small"),
        ("do='name';target='room_999';text='x'".to_owned(), "not in this dungeon"),
        ("do='name';target='3/point/0,0';text='x'".to_owned(), "there is no level 3"),
        ("do='dig';tiles=[[1, 1]]".to_owned(), "draws on tiles"),
        ("do='draw';outline=[[-30, 0], [-20, 9], [-20, 0], [-30, 9]]".to_owned(), "its walls would cross"),
    ] {
        let after = sound(&with(&tree, &[&edit]));
        assert!(
            after.sleeping_edits().get(&0).is_some_and(|own| own.contains(why)),
            "{edit}: {:?}",
            after.warnings()
        );
        assert!(
            after.model == before.model && after.warnings().iter().any(|note| note.starts_with("edit 1 (")),
            "{edit}"
        );
    }
    let last = before.rooms().last().unwrap();
    let mut named = with(&tree, &[&format!("do='name';target='{}';text='Mine'", last.id())]);
    let has_it = |recipe: &Recipe| {
        Vec::from_iter(sound(recipe).rooms().filter(|room| room.name() == "Mine").map(|room| room.uid()))
    };
    assert!(has_it(named.clone().set("spine.columns", 2).unwrap().set("spine.rows", 2).unwrap()).is_empty());
    assert_eq!(has_it(named.set("spine.corridor_width", 2).unwrap()), [last.uid()]);
}

#[test]
fn doors_are_locked_slid_added_and_removed_and_keys_the_start_and_the_exit_are_moved() {
    let plain = recipe("spine", &[]);
    let before = sound(&plain);
    let (door, room) = (before.doors().nth(1).unwrap(), before.rooms().next().unwrap());
    let locked = made(
        &plain,
        &["do='door';target='door_002';kind='Locked'", "do='key';target='door_002';to='room_001'"],
    );
    let key = locked.doors().find(|other| other.uid() == door.uid()).unwrap().key().unwrap();
    assert!(
        locked
            .markers()
            .any(|marker| marker.key().as_ref() == Some(&key) && marker.uid().starts_with(&room.uid()))
    );
    let slides = ["[1.5, 0]", "[-1.5, 0]", "[0, 1.5]", "[0, -1.5]"]
        .map(|by| sound(&with(&plain, &[&format!("do='move';target='door_002';by={by}")])));
    assert!(
        slides
            .iter()
            .any(|slid| slid.doors().find(|other| other.uid() == door.uid()).unwrap().span() != door.span())
    );
    assert!(made(&plain, &["do='remove';target='door_002'"]).doors().all(|other| other.uid() != door.uid()));
    let corridors =
        before.plan.spaces.iter().zip(&before.contents.spaces).filter(|(space, _)| !space.is_room());
    let added = corridors.map(|(space, own)| {
        format!(
            "do='door';target='{}';at={:?}",
            space.id(),
            (own.centre.at - space.label.corner.metres()).to_array()
        )
    });
    assert_eq!(first_made(&plain, added).1.doors().count(), before.doors().count() + 1);
    let moved = made(&plain, &["do='start';target='room_005'", "do='exit';target='room_009'"]);
    assert_eq!([moved.plan.entrance, moved.plan.sectors[moved.contents.exit.sector].space], [4, 8]);
}

#[test]
fn a_secret_room_does_not_take_the_exit() {
    let hall = recipe("rectangle", &["rectangle.width=8", "rectangle.height=8"]);
    let door = first_door(Uid::parse("1/drawn/2").unwrap());
    let secret = format!("do='door';target='{door}';kind='secret'");
    let rooms =
        ["do='draw';outline=[[2, 11], [5, 14]]", "do='draw';outline=[[12, 1], [22, 9]];doors=1", &secret];
    let exit_with = |edits: &[&str]| {
        let dungeon = made(&hall, &[&rooms, edits].concat());
        assert!(dungeon.doors().any(|it| it.uid() == door.to_string() && it.kind() == DoorKind::Secret));
        exit(&dungeon)
    };
    assert_eq!(exit_with(&[]), exit(&sound(&hall)));
    assert_eq!(exit_with(&["do='exit';target='1/drawn/1'"]), "1/drawn/1");
}

#[test]
fn an_exit_that_has_lost_its_room_goes_to_none_behind_a_chosen_secret_door() {
    let plain = recipe("spine", &[]);
    let draw = "do='draw';outline=[[-40, -20], [-12, 8]];doors=1";
    let secret = format!("do='door';target='{}';kind='secret'", first_door(Uid::parse("1/drawn/1").unwrap()));
    let start = format!("do='start';target='{}'", exit(&sound(&plain)));
    assert_eq!(exit(&made(&plain, &[draw, &start])), "1/drawn/1");
    assert_ne!(exit(&made(&plain, &[draw, &secret, &start])), "1/drawn/1");
}

#[test]
fn a_pinned_chamber_and_the_cave_around_it_show_few_tiles() {
    let mut pinned =
        with(&recipe("cave", &[]), &["do='pin';target='room_005'", "do='pin';target='room_009'"]);
    let dungeon = sound(pinned.set_seed("one"));
    assert_eq!(dungeon.sleeping_edits(), BTreeMap::new());
    let plan = &dungeon.plan;
    let is_square = |&wall: &usize| {
        let ways = [wall, plan.next_wall(wall)].map(|edge| plan.ends(edge)[1] - plan.ends(edge)[0]);
        ways[0].x == 0 && ways[1].z == 0 || ways[0].z == 0 && ways[1].x == 0
    };
    let walls = (0..plan.edges.len()).filter(|&edge| plan.twin(edge).is_none());
    let is_in_room = |&wall: &usize| plan.spaces[plan.sectors[plan.sector_of(wall)].space].is_room();
    // Those that are left are at doors, and where two openings met.
    let count = walls.filter(is_in_room).filter(is_square).count();
    assert!(count < 30, "{count} square corners");
}

#[test]
fn edits_are_listed_as_text_that_gives_them_again_and_some_are_kept() {
    let plain = recipe("spine", &[]);
    let texts =
        ["do='name';target='room_002';text='A'", "do='pin';target='room_003'", "do='exit';target='room_004'"];
    let (mut edited, mut again) = (with(&plain, &texts), plain.clone());
    edited.edits().for_each(|text| _ = again.edit(&text).unwrap());
    assert_eq!((edited.edits().len(), &again), (3, &edited));
    assert_eq!(*edited.retain_edits(|place| place != 1), with(&plain, &[texts[0], texts[2]]));
    assert_eq!(*edited.retain_edits(|_| false), plain);
}

#[test]
fn rooms_are_drawn_linked_removed_and_raised_on_every_layout() {
    LAYOUTS.par_iter().for_each(|layout| {
        let plain = recipe(layout, &[]);
        let (before, unit) = (sound(&plain), if plain.canvas(0).is_tiled { 2.0 } else { 1.0 });
        let (level, rooms) = (&before.plan.levels[0], before.rooms().count());
        let [x, y] = ((glam::DVec2::new(level.bounds.max.metres().x + 4.0, level.bounds.middle().y)
            - level.origin.metres())
            / unit)
            .round()
            .to_array();
        let draw = format!("do='draw';outline=[[{x}, {y}], [{}, {}]]", x + 8.0 / unit, y + 8.0 / unit);
        let drawn = made(
            &plain,
            &[
                &draw,
                "do='purpose';target='1/drawn/1';text='library'",
                "do='theme';target='1/drawn/1';text='Crypt'",
            ],
        );
        let own = drawn.rooms().find(|room| room.uid() == "1/drawn/1").unwrap();
        assert_eq!(
            (drawn.rooms().count(), own.purpose(), drawn.theme_of(own.space).rooms.name()),
            (rooms + 1, "library", "crypt")
        );
        assert_eq!(
            first_made(&plain, (2..rooms).map(|room| format!("do='remove';target='room_{room}'")))
                .1
                .rooms()
                .count(),
            rooms - 1
        );
        let (which, linked) = first_made(
            &plain,
            (2..rooms).map(|room| format!("do='link';target='room_{room}';to='room_{}'", room + 2)),
        );
        let (room, openings) = (before.rooms().nth(which + 1).unwrap().space, |dungeon: &Dungeon, room| {
            dungeon.plan.openings(room).len()
        });
        assert_eq!(openings(&linked, room), openings(&before, room) + 1, "{layout}");
    });
    let flat = recipe("spine", &["shell.relief=0"]);
    let (which, raised) =
        first_made(&flat, (2..20).map(|room| format!("do='raise';target='room_{room}';height=0.51")));
    assert_eq!(
        Vec::from_iter(raised.rooms().filter(|room| room.centre()[1] == 0.51).map(|room| room.space)),
        [which + 1]
    );
}

#[test]
fn stairs_and_pits_are_moved() {
    let deep = recipe("spine", &["levels.count=2"]);
    let before = sound(&deep);
    let moves = |target: &str| {
        Vec::from_iter(
            ["[2, 0]", "[0, 2]", "[-2, 0]", "[0, -2]", "[4, 4]", "[-4, -4]"]
                .map(|by| format!("do='move';target='{target}';by={by}")),
        )
    };
    let stair = |dungeon: &Dungeon| dungeon.plan.bounds_of(space(dungeon, "1/stair/1").unwrap());
    assert_ne!(stair(&first_made(&deep, moves("1/stair/1")).1), stair(&before));
    let pit = |dungeon: &Dungeon| dungeon.plan.outline(dungeon.plan.pits[0].top).to_vec();
    assert_ne!(pit(&first_made(&deep, moves("pit_001")).1), pit(&before));
    let remove = "do='remove';target='pit_001'";
    assert!(made(&deep, &[remove]).plan.pits.is_empty());
    let edits = ["do='move';target='pit_001';by=[900, 0]", remove, remove, "do='remove';target='2/pit/7'"];
    assert_eq!(
        sound(&with(&deep, &edits)).sleeping_edits(),
        BTreeMap::from([(0, "a pit needs open floor all round, and a room below"), (2, GONE), (3, GONE)])
    );
}

#[test]
fn a_statue_may_stand_in_the_middle_of_a_room_and_what_was_there_gives_way() {
    let plain = recipe("spine", &["shell.relief=0", "spine.room_radius_min=5"]);
    let before = sound(&plain);
    let at = (before.contents.spaces[3].centre.at - before.plan.spaces[3].label.corner.metres()).to_array();
    let place = |thing: &str| format!("do='place';target='room_004';thing='{thing}';at={at:?}");
    let after = made(
        &plain,
        &[
            &(place("monster") + ";rank=5;text='The Abbot'"),
            &place("statue"),
            "do='remove';target='room_004_torch_1'",
        ],
    );
    let (old, new) = (&before.contents.spaces[3], &after.contents.spaces[3]);
    assert!(new.props.iter().any(|prop| after.library()[prop.kind].name == "statue" && prop.at.distance(old.centre.at) < 0.01));
    assert!(new.centre.at.distance(old.centre.at) > 0.9 && new.torches.len() + 1 == old.torches.len());
    assert!(after.markers().any(|marker| (marker.kind(), marker.rank(), marker.note())
        == (MarkerKind::Monster, Some(5), Some("The Abbot"))));
    assert!(sound(&with(&plain, &[&place("statue"), &place("barrel")])).sleeping_edits().contains_key(&1));
}

#[test]
fn a_mistake_in_an_edit_is_refused_with_its_line() {
    for (edit, message) in [
        ("do = 'mvoe'", "line 3: an edit's do is \"mvoe\", but must be one of move,"),
        (
            "do = 'move'\ntarget = 'room_002'\nbye = [1, 0]",
            "line 5: the edit move has no key \"bye\"; the nearest is by",
        ),
        ("target = 'room_002'\nod = 'pin'", "line 4: an edit lacks the key do"),
        ("do = 'move'\ntarget = 'room_002'", "line 2: an edit lacks the key by"),
        (
            "do = 'move'\ntarget = 'the hall'\nby = [1, 0]",
            "line 4: an edit's target is \"the hall\", but must be a uid",
        ),
        (
            "do = 'move'\ntarget = 'room_002'\nby = [nan, 0]",
            "line 5: an edit's by is [nan, 0], but must be two numbers",
        ),
        ("do = 'door'\ntarget = 'door_002'\nkind = 'lockd'", "the nearest is locked"),
        ("do = 'pin'\ntarget = 'room_002'\nroom = {name = 1}", "line 5: an edit's room is"),
    ] {
        let error = Recipe::from_toml(&format!("seed = 1\n[[edit]]\n{edit}")).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn edits_and_own_words_are_in_every_file_that_carries_a_recipe_and_saving_keeps_their_comments() {
    let typed = "title = 'The Drowned Abbey'\nstory = '<b>Wet</b>'\nspine.rows = 3\n\n# Bigger\n[[edit]]\nDO = 'Name'\ntarget = 'Room_003' # mine\ntext = \"Abbot's cell\"\n\n[[edit]]\ndo = 'pin'\ntarget = 'room_003'\n";
    let (folder, mut recipe) = (tempfile::tempdir().unwrap(), Recipe::from_toml(typed).unwrap());
    let dungeon = sound(&recipe);
    assert_eq!(
        (recipe.edits[0].target.clone(), recipe.edits[0].seed.as_deref()),
        (dungeon.rooms().nth(2).unwrap().uid(), Some("undercroft"))
    );
    let options = crate::ExportOptions::default();
    for name in ["a.json", "a.glb", "a.html", "a.svg"] {
        let path = folder.path().join(name);
        dungeon.export(&path, &options).unwrap();
        assert!(
            String::from_utf8_lossy(&std::fs::read(&path).unwrap()).contains("The Drowned Abbey"),
            "{name}"
        );
        assert!(!["a.json", "a.glb"].contains(&name) || Recipe::load(&path).unwrap() == recipe, "{name}");
    }
    let path = folder.path().join("a.toml");
    std::fs::write(&path, typed).unwrap();
    recipe.edit("do = 'exit'\ntarget = 'room_003'").unwrap().save(&path, true).unwrap();
    let saved = std::fs::read_to_string(&path).unwrap();
    assert!(
        saved.contains("# Bigger\n[[edit]]")
            && saved.contains("# mine")
            && saved.matches("[[edit]]").count() == 3,
        "{saved}"
    );
    assert_eq!(Recipe::load(&path).unwrap(), recipe);
    assert_eq!(Recipe::from_toml(&recipe.to_toml()).unwrap(), recipe);
}
