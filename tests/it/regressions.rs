//! Recipes that once failed the audit.

use crate::program::Folder;

fn passes(source: &str, settings: &[&str]) {
    let settings = settings.iter().flat_map(|line| line.split(' '));
    let settings: String = settings.map(|setting| format!(" --set {setting}")).collect();
    for dice in ["number", "uid"] {
        Folder::new().succeeds(&format!("audit {source}{settings} --set play.dice={dice}"));
    }
}

#[test]
fn a_long_slanting_tunnel_leaves_rock_beside_its_flight() {
    let levels = "levels.count=6 levels.height=3.65 levels.stairs=8 look.props=0";
    let spine = "spine.columns=4 spine.rows=2 spine.spacing=29.0514 spine.jitter=0.35 spine.warp=0 \
                 spine.loops=0 spine.corridor_width=7.26 spine.dead_end_rooms=0.1 spine.door_position=0.4 \
                 spine.faceted_rooms=0.5286 spine.room_radius_min=1.2 spine.room_radius_max=1.2";
    passes("--seed 20288", &[levels, spine]);
}

#[test]
fn a_prop_keeps_off_a_door_that_swings_through_thin_rock() {
    let chain = "chain.branch_max_length=9 chain.corridor_max_length=2 chain.room_max_size=2 \
                 chain.room_min_size=2 chain.side_room_max_size=30 chain.width=6";
    let levels = "levels.count=2 levels.height=9.8812 levels.stairs=4 shell.cell_size=6 level.2.layout=spine";
    let spine = "spine.columns=2 spine.rows=2 spine.corridor_width=4.7 spine.dead_end_rooms=0.455 \
                 spine.room_radius_max=14.8122";
    passes("--layout chain --seed 34814", &[chain, levels, spine]);
}

#[test]
fn a_stair_reaches_a_level_of_small_round_rooms() {
    let levels = "levels.count=4 levels.height=6.8961 levels.pits=3 levels.stairs=4";
    let spine = "spine.columns=2 spine.rows=2 spine.corridor_width=1.4 spine.door_position=0.2 spine.jitter=0 \
                 spine.faceted_rooms=0 spine.loops=0.004 spine.room_radius_min=8.5292 \
                 spine.room_radius_max=8.5292 spine.spacing=6 spine.warp=0.1";
    passes("--seed 99982", &[levels, spine]);
}

#[test]
fn a_flight_that_touches_a_room_at_a_corner_is_sealed_under_low_ceilings() {
    let (rock, row) = ("#############\n".repeat(3), "###.......###\n".repeat(3));
    let level = |middle: &str| format!("{rock}{row}{middle}\n{row}{rock}");
    let folder = Folder::new();
    folder.write("map.txt", [level("##<...^...###"), level("##<...~...>##")].join("\n"));
    folder.succeeds("audit map.txt --set levels.height=3.6 --set shell.wall_height=2.6");
}

#[test]
fn no_pit_is_dug_under_the_start_of_a_map() {
    let folder = Folder::new();
    folder.write("map.txt", "#####\n#...#\n#.@.#\n#...#\n#####\n");
    let below = "--set levels.count=2 --set level.2.layout=rectangle --set rectangle.width=9 --set rectangle.height=9";
    folder.succeeds(&format!("audit map.txt {below} --seeds 0..3"));
}

#[test]
fn a_stair_reaches_a_level_whose_walls_all_run_aslant() {
    let row = |z| {
        Vec::from_iter((0..11).map(|x| if (2..9).contains(&x) && (2..9).contains(&z) { 1025 } else { 0 }))
    };
    let map = serde_json::json!({
        "cell_bit": {
            "room": 1, "corridor": 2, "arch": 4, "door": 8, "locked": 16, "trapped": 32, "secret": 64, "portcullis": 128,
            "stair_down": 256, "stair_up": 512, "room_id": 67107840,
        },
        "cells": Vec::from_iter((0..11).map(row)),
        "rooms": [null, {"shape": "polygon", "polygon": 4}],
    });
    let folder = Folder::new();
    folder.write("diamond.json", map.to_string());
    for level in [1, 2] {
        let map = format!("--set level.{level}.layout=map --set level.{level}.map.file=diamond.json");
        folder.succeeds(&format!("audit --set levels.count=2 {map} --set spine.rows=3 --seeds 0..5"));
    }
}

fn recipe_passes(text: &str) {
    let folder = Folder::new();
    folder.write("recipe.toml", text);
    folder.succeeds("audit recipe.toml");
}

#[test]
fn a_short_cut_keeps_off_the_flight_from_the_level_that_a_map_has_above() {
    recipe_passes(include_str!("../faults/passage-under-flight.toml"));
}

#[test]
fn clad_walls_that_stand_back_to_back_are_no_narrow_way() {
    recipe_passes(include_str!("../faults/walls-back-to-back.toml"));
}

#[test]
fn no_prop_stands_between_a_banner_and_a_round_wall() {
    recipe_passes(include_str!("../faults/prop-behind-banner.toml"));
}

#[test]
fn the_banner_of_a_pinned_room_goes_with_its_wall() {
    recipe_passes(include_str!("../faults/banner-off-its-wall.toml"));
}

#[test]
fn a_corner_that_is_nearly_square_gets_no_square_piece() {
    recipe_passes(include_str!("../faults/kit-corner-not-square.toml"));
}

#[test]
fn no_way_to_a_pinned_room_is_dug_through_the_flight_up_from_its_map() {
    recipe_passes(include_str!("../faults/pin-through-flight.toml"));
}

#[test]
fn a_secret_door_that_cannot_open_fully_is_hung_so_that_one_can_pass() {
    recipe_passes(include_str!("../faults/slabs-in-the-way.toml"));
}

#[test]
fn tiles_that_only_come_near_a_pinned_cave_are_not_dug() {
    recipe_passes(include_str!("../faults/dug-beside-a-cave.toml"));
}

#[test]
fn the_joint_of_a_secret_door_far_from_the_origin_is_no_gap() {
    Folder::new()
        .succeeds("audit --layout rows --seed 342111 --set rows.corridor_width=2.21 --set rows.room_size=30");
}

#[test]
fn a_wide_door_keeps_the_room_that_its_leaves_swing_in() {
    recipe_passes(include_str!("../faults/wide-door-between-doors.toml"));
}

#[test]
fn no_pond_is_buried_in_a_hump() {
    let cave = "--set cave.fill=30 --set cave.iterations=20 --set cave.room_spacing=6";
    let size = "--set cave.width=78 --set cave.height=9 --set shell.cell_size=6";
    let rest = "--set play.seed=1 --set shell.relief=1";
    Folder::new().succeeds(&format!("audit --layout cave --seed 811777 {cave} {size} {rest}"));
}

#[test]
fn two_floors_of_a_pin_that_share_several_edges_in_line_are_sealed() {
    recipe_passes(include_str!("../faults/floors_that_share_a_line.toml"));
}
