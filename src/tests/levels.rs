//! Any levels can be stacked, and get the stairs that were asked for.

use rayon::prelude::*;

use super::sweeps::rounds;
use super::{any_recipe, recipe, scramble, sound};
use crate::base::seed::{Seed, Stream};
use crate::dungeon::Dungeon;
use crate::recipe::Recipe;
use crate::stages::layout::NAMES;
use crate::stages::sketch::{Levels, WAY_IN};

/// Layouts at their smallest or densest.
const AWKWARD: [(&str, &str); 9] = [
    ("rectangle", "width=3 height=3"),
    ("rectangle", "width=40 height=30"),
    ("cave", "width=5 height=5"),
    ("cave", "width=24 height=18 iterations=0"),
    ("maze", "width=21 height=21 room_max_size=4 trim_passes=0"),
    ("rooms", "width=4 height=4 room_min_size=2 room_max_size=2"),
    (
        "spine",
        "columns=2 rows=2 spacing=6 corridor_width=1.4 room_radius_min=1 room_radius_max=1 faceted_rooms=0",
    ),
    ("rows", "rooms=1 room_size=5"),
    ("vaults", "width=16 height=16 rooms=1"),
];

/// Generates a sound dungeon with all its stairs.
#[track_caller]
pub(super) fn joined(recipe: &Recipe) -> Dungeon {
    let (dungeon, levels) = (sound(recipe), recipe.group::<Levels>(None));
    let asked = (levels.count - 1) * levels.stairs;
    let between = dungeon.plan.stairs().filter(|&stair| !dungeon.plan.spaces[stair].has_tag(WAY_IN));
    assert_eq!(between.count(), asked as usize, "{}", recipe.arguments());
    dungeon
}

fn any_stacking(recipe: &mut Recipe, random: &mut Stream) {
    for (name, low, high) in [("shell.cell_size", 1.4, 6.0), ("levels.height", 3.6, 10.0)] {
        let choices = [low, high, random.real(low, high), random.real(low, low * 1.6)];
        recipe.set(name, choices[random.below(4)]).unwrap();
    }
    recipe.set("levels.stairs", [1, 2, 3, 8][random.below(4)]).unwrap();
    recipe.set("levels.pits", random.below(13)).unwrap().set("play.locks", random.below(13)).unwrap();
    recipe.set("play.secret_doors", random.below(41)).unwrap();
}

#[test]
fn random_mixes_of_layouts_are_joined() {
    (0..rounds(24)).into_par_iter().for_each(|round| {
        let mut random = Seed::new("mixes").nth(round).stream();
        let mut recipe = any_recipe(NAMES[round % NAMES.len()], &mut random);
        recipe.set("levels.count", random.between(2, 3)).unwrap();
        for level in recipe.levels().skip(1).flatten() {
            recipe.set(&format!("level.{level}.layout"), NAMES[random.below(NAMES.len())]).unwrap();
            scramble(&mut recipe, Some(level), &mut random);
        }
        any_stacking(&mut recipe, &mut random);
        joined(&recipe);
    });
}

#[test]
fn tiny_and_dense_levels_are_joined() {
    let count = AWKWARD.len();
    (0..rounds(count * 4)).into_par_iter().for_each(|round| {
        let mut random = Seed::new("awkward").nth(round).stream();
        let mut recipe = recipe("spine", &["levels.count=3"]);
        for (level, choice) in
            (1..).zip([round % count, (round + round / count) % count, random.below(count)])
        {
            let (layout, settings) = AWKWARD[choice];
            recipe.set(&format!("level.{level}.layout"), layout).unwrap();
            for (name, value) in settings.split(' ').filter_map(|setting| setting.split_once('=')) {
                recipe.set(&format!("level.{level}.{layout}.{name}"), value).unwrap();
            }
        }
        any_stacking(recipe.set_seed(round), &mut random);
        joined(&recipe);
    });
}

#[test]
fn a_tunnel_runs_straight_to_a_level_that_is_far_away() {
    let vast = ["levels.count=3", "level.2.rectangle.width=1000", "level.2.rectangle.height=1000"];
    let plan = joined(&recipe("rectangle", &vast)).plan;
    let landings = (0..plan.spaces.len()).filter(|&space| plan.spaces[space].has_tag("landing"));
    assert!(landings.map(|landing| plan.rings(landing)[0].len()).all(|corners| corners <= 16));
}

#[test]
fn a_value_for_one_level_changes_that_level_alone() {
    let tiles = |settings: &[&str]| {
        let plan = joined(&recipe("rooms", &[settings, &["levels.count=3"]].concat())).plan;
        plan.levels.iter().map(|level| level.tiles.clone()).collect::<Vec<_>>()
    };
    for setting in ["level.2.rooms.max_rooms=4", "level.2.layout=cave"] {
        let same: Vec<bool> = tiles(&[]).into_iter().zip(tiles(&[setting])).map(|(a, b)| a == b).collect();
        assert_eq!(same, [true, false, true], "{setting}");
    }
}

/// Narrow tunnels that head for a corner of such a hall run along its walls, too near for a door.
#[test]
fn a_lone_hall_is_reached_by_the_narrowest_tunnels() {
    let cave = ["cave.width=5", "cave.height=6", "shell.cell_size=1.4", "levels.count=2", "look.props=0"];
    let hall = ["level.2.layout=rows", "level.2.rows.rooms=1", "level.2.rows.corridor_width=4.0084"];
    let recipe = recipe("cave", &[&cave[..], &hall].concat());
    (0..rounds(40)).into_par_iter().for_each(|seed| drop(sound(recipe.clone().set_seed(seed))));
}
