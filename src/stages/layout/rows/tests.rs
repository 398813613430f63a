use std::collections::BTreeSet;

use glam::IVec2;

use super::Rows;
use crate::base::seed::Seed;
use crate::recipe::Recipe;
use crate::tests::{any_recipe, plain, recipe, sound};

/// Clockwise, so the opposite of each is four on.
const COMPASS: [(&str, (i32, i32)); 8] = [
    ("north", (0, -1)),
    ("north-east", (1, -1)),
    ("east", (1, 0)),
    ("south-east", (1, 1)),
    ("south", (0, 1)),
    ("south-west", (-1, 1)),
    ("west", (-1, 0)),
    ("north-west", (-1, -1)),
];

/// Checks the exits of a sound dungeon, and counts those of each name.
#[track_caller]
fn exits_lead_back(recipe: &Recipe) -> [usize; 8] {
    let (plan, rows, repeat) =
        (sound(&plain(recipe.clone())).plan, recipe.group::<Rows>(None), recipe.arguments());
    let passages = plan.passages();
    let exits = |room: usize| {
        let exit = |opening| {
            let to = plan.destination(&passages, room, &opening).unwrap();
            (COMPASS.iter().position(|(name, _)| *name == opening.compass()).unwrap(), to)
        };
        plan.openings(room).into_iter().map(exit).collect::<Vec<_>>()
    };
    assert!(plan.rooms().eq(0..rows.rooms as usize), "{repeat}");
    let (mut counts, mut joined) = ([0; 8], BTreeSet::new());
    for room in plan.rooms() {
        let names: BTreeSet<usize> = exits(room).iter().map(|&(way, _)| way).collect();
        assert_eq!(names.len(), exits(room).len(), "{repeat}");
        assert_eq!(names.contains(&6), rows.cell(room).x > 0, "{repeat}");
        for (way, to) in exits(room) {
            assert_eq!(rows.cell(to) - rows.cell(room), IVec2::from(COMPASS[way].1), "{repeat}");
            assert!(exits(to).contains(&((way + 4) % 8, room)), "{repeat}");
            joined.extend((3..=5).contains(&way).then(|| rows.cell(room).y));
            counts[way] += 1;
        }
    }
    assert_eq!(joined.len() as u32, rows.rooms.div_ceil(rows.per_row) - 1, "{repeat}");
    counts
}

#[test]
fn exits_lead_back_in_random_recipes() {
    let mut random = Seed::new("exits").stream();
    for _ in 0..30 {
        exits_lead_back(&any_recipe("rows", &mut random));
    }
}

#[test]
fn few_rooms_one_column_and_one_row_work() {
    for (rooms, per_row) in [(1, 5), (2, 5), (3, 5), (1, 1), (2, 1), (3, 1), (3, 2), (200, 1), (200, 200)] {
        let settings = [format!("rows.rooms={rooms}"), format!("rows.per_row={per_row}")];
        let counts = exits_lead_back(&recipe("rows", &[&settings[0], &settings[1], "rows.connections=1"]));
        assert_eq!(counts.iter().sum::<usize>(), 2 * (rooms - 1));
    }
}

#[test]
fn the_tightest_rooms_hold_many_diagonals_and_say_what_was_raised() {
    let tight = ["rows.room_size=5", "rows.spacing=8", "rows.connections=50", "rows.diagonal_chance=50"];
    for width in [1.4, 3.333, 6.0] {
        let mut recipe = recipe("rows", &tight);
        let counts = exits_lead_back(recipe.set("rows.corridor_width", width).unwrap());
        // Each square of four rooms has one diagonal, never two.
        assert_eq!(counts[3] + counts[5], 4 * 3);
        let raised: Vec<_> = sound(&recipe).plan.notes.iter().map(|note| note.param).collect();
        assert_eq!(raised, if width > 2.0 { vec!["rows.room_size", "rows.spacing"] } else { Vec::new() });
    }
}

#[test]
fn each_diagonal_comes_by_its_chance() {
    for chance in [0, 20, 50] {
        let mut recipe = recipe("rows", &["rows.rooms=4000", "rows.per_row=20", "rows.connections=3"]);
        let rows: Rows = recipe.set("rows.diagonal_chance", chance).unwrap().group(None);
        let links = rows.links(Seed::new("chance"));
        let [west, south, east] =
            [19, 20, 21].map(|step| links.iter().filter(|[a, b]| b - a == step).count());
        for diagonals in [west, east] {
            assert!(
                (100 * diagonals / (west + south + east)).abs_diff(chance) <= chance / 4,
                "{west} {south} {east}"
            );
        }
    }
}

#[test]
fn names_are_shuffled_and_a_wrong_count_is_noted() {
    let named = |rooms: &str| {
        let dungeon = sound(&recipe(
            "rows",
            &[rooms, "play.locks=0", "play.secret_doors=0", "rows.names=A, B, C, D, E, F"],
        ));
        let names: String = dungeon.rooms().map(|room| room.name()).filter(|name| name.len() == 1).collect();
        (names, dungeon.warnings().concat())
    };
    let letters = |names: &str| String::from_iter(names.chars().collect::<BTreeSet<_>>());
    let (names, warning) = named("rows.rooms=6");
    assert!(names != "ABCDEF" && letters(&names) == "ABCDEF" && warning.is_empty());
    let (names, warning) = named("rows.rooms=9");
    assert!(names.len() == 6 && warning.contains("6 given, but rows.rooms is 9"), "{warning}");
    let (names, warning) = named("rows.rooms=4");
    assert!(letters(&names) == "ABCD" && warning.contains("from \"E\" on are not used"), "{warning}");
}
