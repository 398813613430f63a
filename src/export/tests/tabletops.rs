//! What Foundry's Universal Battlemap Importer and MapTool make of a file, by the rules in their source.

use glam::DVec2;

use super::vtt::{CELLS, ParsedVtt, bare, cells_with, point, points, recipe};
use super::{bytes, typed};
use crate::export::{Target, notes};
use crate::recipe::Recipe;
use crate::stages::sketch::DoorKind;

/// A room of 2 × 2 tiles in each of two far corners of a map.
fn far_apart(width: usize, height: usize) -> String {
    let rock = |count: usize| "#".repeat(count);
    let (top, bottom) = (format!("#aa{}\n", rock(width - 3)), format!("{}bb#\n", rock(width - 3)));
    let row = rock(width) + "\n";
    [row.clone(), top.repeat(2), row.repeat(height - 6), bottom.repeat(2), row].concat()
}

#[test]
fn a_file_begins_by_saying_what_wrote_it() {
    let file = bytes(&typed(Recipe::default(), &[CELLS], &[]), "a.dd2vtt", &bare());
    assert!(file.starts_with(br#"{"software":"Undercroft","#));
}

/// The importer sizes the scene by the file, and leaves the grid at Foundry's 100 pixels.
#[test]
fn foundrys_grid_fits_a_large_level() {
    let file = ParsedVtt::of(&typed(Recipe::default(), &[&far_apart(160, 40)], &[]), &bare().lights(false));
    assert_eq!((file.pixels(), file.image.dimensions()), (100.0, (16_000, 4000)));
    for (at, is_floor) in
        [([1.5, 1.5], true), ([3.5, 3.5], false), ([158.5, 38.5], true), ([156.5, 38.5], false)]
    {
        assert_eq!([file.encloses(at.into()), file.brightness(at.into()) > 42.0], [is_floor; 2], "{at:?}");
    }
}

/// The importer drops corners where a stretch of under 0.3 squares is neither first nor last in its line.
/// Where one line ends and another starts, it adds two walls without a length.
#[test]
fn foundry_keeps_every_corner_of_columns_and_caves_and_adds_no_wall() {
    let cave = recipe("layout=cave cave.width=16 cave.height=16 shell.cell_size=1.4").generate().unwrap();
    for dungeon in [typed(recipe("play.arches=0"), &[CELLS], &[]), cave] {
        let walls = ParsedVtt::of(&dungeon, &bare().lights(false)).walls();
        let is_short = |two: &[DVec2]| two[0].distance(two[1]) < 0.3;
        assert!(walls.iter().any(|wall| wall.windows(2).any(is_short)));
        for (index, wall) in walls.iter().enumerate() {
            assert!(!wall[1..wall.len() - 1].windows(2).any(is_short), "{wall:?}");
            let mut others = walls.iter().enumerate().filter(|&(other, _)| other != index);
            assert!(others.all(|(_, other)| other.first() != wall.last()), "{wall:?}");
        }
    }
}

/// The importer gives a light 0.05 of its intensity for alpha, where one made in Foundry has 0.5.
#[test]
fn foundrys_lights_are_as_strong_as_its_own() {
    let file = ParsedVtt::of(&typed(Recipe::default(), &[CELLS], &[]), &bare());
    let alphas = file.list("lights").iter().map(|light| 0.05 * light["intensity"].as_f64().unwrap());
    assert_eq!(alphas.reduce(f64::min), Some(0.5));
}

/// The importer lays all levels from the same corner, and stretches each picture to the largest.
#[test]
fn levels_share_a_frame_even_if_they_are_exported_apart() {
    let levels = ["####\n#aa#\n#aa#\n####", "#######\n#######\n####aa#\n####aa#\n#######"];
    let dungeon = typed(Recipe::default(), &levels, &[]);
    let [top, bottom] = [1, 2].map(|level| ParsedVtt::of(&dungeon, &bare().levels([level])));
    assert_eq!(top.json["resolution"], bottom.json["resolution"]);
    assert_eq!(point(&top.json["resolution"]["map_size"]), DVec2::new(7.0, 5.0));
    let corners = [&top, &bottom].map(|file| file.walls().concat().into_iter().fold(DVec2::MAX, DVec2::min));
    assert_eq!(corners, [DVec2::ONE, DVec2::new(4.0, 2.0)]);
}

#[test]
fn only_a_map_that_cannot_have_foundrys_grid_comes_with_a_note() {
    let said = |width: usize, target: Target| {
        let dungeon = typed(Recipe::default(), &[&far_apart(width, 8)], &[]);
        notes(&dungeon, "a.dd2vtt".as_ref(), &bare().target(target)).concat()
    };
    assert_eq!([said(163, Target::Generic), said(200, Target::MapTool)], ["", ""]);
    assert!(said(200, Target::Generic).ends_with("set the grid's size to 81"));
}

/// MapTool makes a wall of each line of sight and each closed portal. An object stops only sight.
#[test]
fn maptool_lets_tokens_through_doors_and_no_one_see_through_a_secret_one() {
    let way = [DVec2::new(4.5, 2.5), DVec2::new(6.5, 2.5)];
    let is_across = |line: &Vec<DVec2>| {
        let parts =
            |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0;
        line.windows(2).any(|two| parts(way, [two[0], two[1]]) && parts([two[0], two[1]], way))
    };
    for (door, target, is_barred, is_hidden) in [
        (DoorKind::Plain, Target::Generic, true, false),
        (DoorKind::Plain, Target::MapTool, false, false),
        (DoorKind::Secret, Target::MapTool, false, true),
    ] {
        let file = ParsedVtt::of(&cells_with(door), &bare().lights(false).target(target));
        let closed = file.list("portals").iter().filter(|portal| portal["closed"] != false);
        let mut walls = closed.map(|portal| points(&portal["bounds"])).chain(file.walls());
        let mut objects = file.list("objects_line_of_sight").iter().map(points);
        let found = [walls.any(|line| is_across(&line)), objects.any(|line| is_across(&line))];
        assert_eq!(found, [is_barred, is_hidden], "{door:?} for {target:?}");
    }
}
