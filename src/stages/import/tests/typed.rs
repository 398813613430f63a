//! Text maps, as people type them and as they are exported.

use rayon::prelude::*;

use super::*;
use crate::base::geom;
use crate::stages::furnish::MarkerKind;
use crate::stages::layout::LAYOUTS;
use crate::tests::recipe;

#[test]
fn an_exported_tile_dungeon_reads_back_the_same() {
    let depths: [&[&str]; 3] = [
        &[],
        &["levels.count=3", "levels.stairs=2", "levels.pits=2"],
        &["levels.count=2", "levels.height=3.6"],
    ];
    let rounds =
        LAYOUTS.iter().filter(|layout| layout.tiled).flat_map(|layout| depths.map(|depth| (layout, depth)));
    Vec::from_iter(rounds.enumerate()).into_par_iter().for_each(|(seed, (layout, settings))| {
        let mut recipe = recipe(layout.name, settings);
        for side in ["width", "height"] {
            // Smaller maps are quicker.
            _ = recipe.set(&format!("{}.{side}", layout.name), 33);
        }
        let original = recipe.set_seed(seed).generate().unwrap();
        let text = written(&original, "txt");
        let read = built(&text);
        assert!(written(&read, "txt") == text, "{}\n{text}\n{}", recipe.arguments(), written(&read, "txt"));
        let counts = |dungeon: &Dungeon| {
            [dungeon.doors().count(), dungeon.plan.stairs().count(), dungeon.plan.pits.len()]
        };
        assert_eq!(counts(&read), counts(&original), "{}", recipe.arguments());
    });
}

#[test]
fn a_typed_map_keeps_all_that_is_drawn() {
    let dungeon = built(TEXT);
    let plan = &dungeon.plan;
    assert_eq!(
        [plan.levels.len(), plan.stairs().count(), plan.pits.len(), plan.rooms().count()],
        [2, 1, 1, 3]
    );
    assert_eq!(door_kinds(&dungeon), ["plain"; 5].join(" "));
    assert_eq!(dungeon.warnings(), [""; 0]);
    // Just inside the door in the outer wall.
    assert_eq!(dungeon.start(), [3.0, 0.0, 5.0]);
}

#[test]
fn ragged_lines_spaces_and_no_border_are_rock() {
    let expected = "#########\n#...#...#\n#...+...#\n#...#####\n#########\n";
    for typed in [
        "...#...\n...+...\n...",
        "\n\n... ...  \r...+...\r...\r\r",
        "#########\n#...#...\n ...+...#\n#...\n#########",
    ] {
        let text = written(&built(typed), "txt").replace('@', ".");
        let floor = |text: &str| {
            Vec::from_iter(
                text.lines().map(|row| row.trim_matches('#').to_owned()).filter(|row| !row.is_empty()),
            )
        };
        assert_eq!(floor(&text), floor(expected), "{typed:?}");
    }
    assert_eq!(built("...\n..@\n...").start(), [5.0, 0.0, 3.0]);
}

#[test]
fn a_short_stair_is_lengthened_over_its_corridor() {
    let dungeon = built(
        "############\n#...########\n#.....>#####\n#...########\n############\n\n\
                         ############\n########...#\n######<....#\n########...#\n############",
    );
    let text = written(&dungeon, "txt");
    assert!(text.contains("#@..>>>>####") && text.contains("####<<<<...#"), "{text}");
    assert!(dungeon.warnings()[0].ends_with("too short to climb are lengthened (at line 3, column 7)"));
}

#[test]
fn a_stair_can_be_lengthened_inside_two_rooms() {
    let hall = |sign: &str| format!("{0}{0}.....{sign}....\n{0}{0}", "..........\n");
    let dungeon = built(&[hall(">"), hall("<")].join("\n"));
    assert!(written(&dungeon, "txt").contains(".>>>>.") && dungeon.warnings()[0].contains("lengthened"));
}

#[test]
fn stairs_that_fit_nowhere_near_are_dug_through_the_rock() {
    for typed in [
        "...\n.>.\n...\n\n...\n.<.\n...",
        ">..\n...\n\n#####...\n#####..<",
        "..>\n...\n\n..\n..",
        ">.\n>>\n\n<.\n<<",
    ] {
        let dungeon = built(typed);
        assert!(dungeon.plan.spaces.iter().all(|space| !space.has_tag("unreachable")), "{typed}");
        assert_eq!(dungeon.plan.stairs().count(), 1);
        assert!(dungeon.warnings()[0].contains("dug through the rock"), "{typed}");
    }
}

#[test]
fn stairs_in_the_middle_of_a_room_get_walls() {
    let typed = "#########\n#.......#\n#.<@..>.#\n#.......#\n#########\n";
    let dungeon = built(typed);
    assert_eq!((written(&dungeon, "txt").as_str(), dungeon.plan.stairs().count()), (typed, 2));
}

#[test]
fn a_door_right_before_steps_strikes_no_torch() {
    sound(open("<+...\n##...").unwrap().set("shell.cell_size", 1.4).unwrap());
}

#[test]
fn the_exit_of_a_lone_room_stands_free_and_can_be_reached() {
    let hall = "........\n".repeat(4);
    for (typed, theme, cell) in [
        (format!(".........\n{hall}.......>"), "castle", 2.0),
        (format!("........\n.#.......\n{hall}"), "crypt", 1.777),
    ] {
        let mut recipe = open(typed).unwrap();
        let dungeon = sound(recipe.set("look.theme", theme).unwrap().set("shell.cell_size", cell).unwrap());
        let exit = dungeon.contents.markers.iter().find(|marker| marker.kind == MarkerKind::Exit);
        let spot = exit.unwrap().spot;
        assert!(geom::depth_in(dungeon.plan.outline(spot.sector), spot.at) > 0.59, "{}", spot.at);
    }
}

#[test]
fn a_door_that_swings_into_the_rock_strikes_no_banner() {
    let rows = ["F F F _ F F F", "F F F DL F F F F SD SDD", "F _ F F _ F F F", "_ DST _ _ _ DPB"];
    let table = [&rows[..], &["_ F F F F F F SU SUU", "_ _ F"]].concat().join("\n");
    let mut recipe = open(table.replace(' ', "\t").replace('_', "")).unwrap();
    sound(recipe.set("look.theme", "castle").unwrap().set("shell.cell_size", 1.4).unwrap());
}

#[test]
fn what_is_odd_is_kept_with_a_warning() {
    for (typed, expected) in [
        (
            "...#..\n...#..",
            "a part cannot be reached from the entrance, and is kept as drawn (at line 1, column 5)",
        ),
        ("..\n..\n\n..\n..", "level 2: a part cannot be reached"),
        ("...\n.+.\n...", "it can be walked around (at line 2, column 2)"),
        ("...\n.^.\n...", "a pit with no plain floor under it"),
        ("..>..", "would block the way"),
        ("####\n#..#\n#..#\n#.", "may have been cut short"),
    ] {
        let warnings = built(typed).warnings().join("\n");
        assert!(warnings.contains(expected), "{warnings:?} lacks {expected:?}");
    }
}

#[test]
fn mistakes_and_limits_are_named() {
    for (typed, expected) in [
        ("####\n#.X#\n####", "line 2, column 3: 'X' is no tile"),
        ("####\n\t..#", "a tab has no one width"),
        ("###\n\n#.#\n\n###", "is ambiguous"),
        ("#.#\n#.#\n\n###", "the level that starts on line 4 has no floor"),
        ("@.@", "there is only one"),
        (&"..\n..\n\n".repeat(21), "the limit of 20"),
        (&".".repeat(6000), "is 6000 tiles across, but the limit is 5571"),
        (&(".".repeat(2000) + &"\n.".repeat(2000)), "but the limit is 2000000"),
        (&">.".repeat(33), "has 33 stairs down, but the limit is 32"),
    ] {
        assert_refused(typed, expected);
    }
}

#[test]
fn a_generator_follows_the_height_and_the_number_of_levels() {
    let (mut generator, mut recipe) = (crate::Generator::default(), open(TEXT).unwrap());
    for (name, value) in
        [("levels.height", "6"), ("levels.height", "4"), ("levels.count", "1"), ("levels.count", "2")]
    {
        recipe.set(name, value).unwrap();
        assert!(generator.generate(&recipe).unwrap().model == sound(&recipe).model, "{name} = {value}");
    }
}
