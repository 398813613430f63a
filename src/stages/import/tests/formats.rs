//! The files of Watabou and donjon.

use super::*;
use crate::MarkerKind;
use crate::base::geom;
use crate::stages::sketch::Ground;

#[test]
fn watabou_keeps_its_floor_doors_and_stairs() {
    let dungeon = built(WATABOU);
    let expected = "\
######################
###...################
###...################
###...################
####+#####...#########
##.....##.....########
##.O...#.......#######
#<@....+.......#######
##.O.O.#.......#######
##.....##.....########
####+#####...#########
####+######+##########
###...####...###....##
###~~........+......>#
###...####~..###....##
######################
";
    assert_eq!(written(&dungeon, "txt"), expected);
    assert_eq!(door_kinds(&dungeon), "arch plain plain plain portcullis secret");
    assert_eq!(dungeon.warnings(), [""; 0]);
    assert_eq!(dungeon.start(), [3.0, 0.0, 1.0]);
    let heights = dungeon.plan.sectors.iter().map(|sector| sector.floor);
    assert!(heights.clone().min() < Some(-1000) && heights.max() > Some(1000));
}

#[test]
fn watabou_keeps_its_round_rooms_columns_and_water() {
    let dungeon = built(WATABOU);
    for (middle, side) in [([21.0, 1.0], 7.0_f64), ([7.0, 13.0], 3.0)] {
        let is_round = |outline: &Vec<[f64; 2]>| {
            let radius = |&[x, z]: &[f64; 2]| f64::hypot(x - middle[0], z - middle[1]);
            outline.len() > 12
                && outline.iter().all(|corner| (radius(corner) - side.hypot(1.0)).abs() < 0.002)
        };
        assert_eq!(dungeon.rooms().map(|room| room.outline()).filter(is_round).count(), 1, "{side}");
    }
    let plan = &dungeon.plan;
    let sectors = || plan.sectors.iter().enumerate();
    let columns = sectors().filter(|(_, sector)| sector.ground == Ground::Pillar);
    let mut places: Vec<[i32; 2]> = columns
        .map(|(index, _)| (geom::centroid(plan.outline(index)) * 50.0).round().as_ivec2().into())
        .collect();
    places.sort_unstable();
    assert_eq!(places, [[200, -100], [200, 200], [300, -100], [500, 200], [873, -127], [1227, 227]]);
    let water: f64 =
        sectors().filter(|(_, sector)| sector.is_wet).map(|(index, _)| geom::area(plan.outline(index))).sum();
    assert!((12.0..12.3).contains(&water), "{water}");
}

#[test]
fn words_reach_the_exports_as_text() {
    let dungeon = built(WATABOU);

    let json: serde_json::Value = serde_json::from_str(&written(&dungeon, "json")).unwrap();
    assert_eq!([&json["title"], &json["story"]], ["Tomb of <Ås>", "Nobody has come back."]);
    assert_eq!(json["levels"][0]["rooms"][0]["note"], "A stone altar, still warm.");
    assert_eq!(json["exit"]["room"], "room_001");
    let html = written(&dungeon, "html");
    for words in
        ["<h1>Tomb of &lt;Ås&gt;", "Nobody has come back.", "3 gems &amp; a &lt;b&gt;map", "out of the map"]
    {
        assert!(html.contains(words), "{words}");
    }
    assert_eq!(built(&WATABOU.replace("Tomb of", "Tomb\\u0000\\nof")).title().unwrap(), "Tomb of <Ås>");
    let svg = written(&dungeon, "svg");
    assert!(
        [">Tomb of &lt;Ås&gt;<", ">stairs up<", ">steps<", ">water<"].iter().all(|words| svg.contains(words))
    );
    let gltf: serde_json::Value = serde_json::from_str(&written(&dungeon, "gltf")).unwrap();
    let has = |key: &str, text: &str| {
        gltf["nodes"].as_array().unwrap().iter().any(|node| node["extras"][key] == text)
    };
    assert!(
        has("title", "Tomb of <Ås>")
            && has("story", "Nobody has come back.")
            && has("note", "A stone altar, still warm.")
    );
}

#[test]
fn donjon_keeps_its_floor_doors_and_words_and_a_sealed_pocket() {
    let dungeon = built(DONJON);
    let expected = "\
#############
#...+...#...#
#...#...+...#
#...+...#...#
#+###+#######
#...#...+..>#
###.#########
#<@.#.#######
#############
";
    assert_eq!(written(&dungeon, "txt"), expected);
    assert_eq!(door_kinds(&dungeon), "arch locked plain plain portcullis secret");
    assert_eq!(
        dungeon.warnings(),
        ["map.file: a part cannot be reached from the entrance, and is kept as drawn (at x 5, y 7)"]
    );
    assert_eq!(dungeon.start(), [7.62, 0.0, 22.86]);
    assert_eq!(dungeon.markers().filter(|marker| marker.kind() == MarkerKind::Key).count(), 1);
    let notes: Vec<&str> =
        dungeon.plan.spaces.iter().filter_map(|space| space.label.note.as_deref()).collect();
    assert_eq!(
        notes,
        [
            "2 x Rat\nA door to the south is trapped. Darts",
            "Hidden treasure: A cask; 12 gp",
            "A cold draught"
        ]
    );
    assert_eq!(dungeon.title().unwrap() + &dungeon.story().unwrap(), "The CellarHistory: Dug by smugglers.");
}

#[test]
fn a_table_keeps_its_floor_and_doors_however_it_was_saved() {
    let expected = "\
############
#...#...####
#...+....>>#
#...#...####
##+###+#####
##.....@<<##
############
############
";
    let trimmed: String = TABLE.lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
    for table in [TABLE, &trimmed, &TABLE.replace('\t', ","), &TABLE.replace('\t', ";").replace('F', "\"F\"")]
    {
        let dungeon = built(table);
        assert_eq!(written(&dungeon, "txt"), expected);
        assert_eq!(door_kinds(&dungeon), "plain portcullis secret");
    }
}

#[test]
fn every_map_is_sound_at_any_size_in_any_theme_and_among_other_levels() {
    let settings: [&[(&str, &str)]; 4] = [
        &[("shell.cell_size", "1.401"), ("look.theme", "cavern"), ("levels.height", "10")],
        &[("shell.cell_size", "6"), ("look.theme", "sewer"), ("look.props", "1"), ("levels.height", "3.6")],
        &[("map.doors", "rolled"), ("look.theme", "mine")],
        &[
            ("levels.count", "3"),
            ("level.2.layout", "rectangle"),
            ("rectangle.width", "9"),
            ("rectangle.height", "9"),
        ],
    ];
    for (map, settings) in MAPS.into_iter().flat_map(|map| settings.map(|settings| (map, settings))) {
        let mut recipe = open(map).unwrap();
        settings.iter().for_each(|(name, value)| _ = recipe.set(name, value).unwrap());
        sound(&recipe);
    }
}

#[test]
fn rolled_doors_follow_the_recipe() {
    let mut recipe = open(WATABOU).unwrap();
    assert_eq!(recipe.why_idle("play.arches").unwrap(), "map.doors is drawn");
    for (name, value) in
        [("map.doors", "rolled"), ("play.arches", "1"), ("play.locks", "0"), ("play.secret_doors", "0")]
    {
        recipe.set(name, value).unwrap();
    }
    assert_eq!(door_kinds(&sound(&recipe)), ["arch"; 6].join(" "));
}

#[test]
fn what_cannot_be_built_as_it_is_written_is_warned_of() {
    let door = r#"{"x": 3, "y": 3, "dir": {"x": 0, "y": 1}, "type": 1}"#;
    for (map, expected) in [
        (
            WATABOU.replace(door, &format!("{door}, {}", door.replace("e\": 1", "e\": 8"))),
            "only one is built (at x 3, y 3)",
        ),
        (WATABOU.replace("\"type\": 1", "\"type\": 12"), "a door of an unknown type"),
        (WATABOU.replace("1.2.5", "2.0"), "from a newer One Page Dungeon, 2.0"),
        (WATABOU.replace("\"ending\"", "\"rotunda\""), "a round room stays square"),
        (
            WATABOU.replace("rotunda", "rotonda"),
            "\"rotonda\" of rects[3] is unknown, and ignored; the nearest is rotunda",
        ),
        (WATABOU.replace("\"water\"", "\"watter\""), "the nearest is water"),
        (WATABOU.replace("12.27", "40"), "a column that does not stand on open floor"),
        (DONJON.replace("\"name\"", "\"nmae\""), "the nearest is name"),
    ] {
        let warnings = built(&map).warnings().join("\n");
        assert!(warnings.contains(expected), "{warnings:?} lacks {expected:?}");
    }
}

#[test]
fn mistakes_and_limits_are_named() {
    for (map, expected) in [
        (WATABOU.replace("\"rects\"", "\"rect\""), "the map lacks the key \"rects\"; is \"rect\" misspelt?"),
        (WATABOU.replace("\"w\": 5", "\"w\": -5"), "rects[1].w is -5, but must be at least 1"),
        (WATABOU.replace("\"w\": 5", "\"w\": 5.5"), "rects[1].w is 5.5, but must be a whole number"),
        (WATABOU.replace("\"w\": 5", "\"w\": 5e9"), "must be a number within the limit of 5571 tiles"),
        (WATABOU.replace("\"w\": 5, \"h\": 5", "\"w\": 3000, \"h\": 3000"), "but the limit is 2000000"),
        (WATABOU.replace("\"x\": 19", "\"x\": 5000"), "but the limit is 7800 m"),
        (DONJON.replace("[16, 16, ", "["), "cells[1] must be a list of 11 cells"),
        (DONJON.replace("\"locked\"", "\"lockd\""), "cell_bit lacks the key \"locked\""),
        (TABLE.replace("DL", "DX"), "line 2, column 4: \"DX\" is no code"),
        (TABLE[..TABLE.len() - 14].to_owned(), "was cut short"),
    ] {
        assert_refused(map, expected);
    }
    let message = |recipe: &Recipe| recipe.generate().unwrap_err().to_string();
    assert!(message(&Recipe::new("map").unwrap()).contains("set map.file"));
    assert!(message(open(WATABOU).unwrap().set("levels.count", 2).unwrap()).contains("has 1 level, so"));
}
