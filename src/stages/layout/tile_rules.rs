//! The rules that hold for all layouts on tiles, and their tests.

use pathfinding::prelude::bfs_reach;
use rayon::prelude::*;

use crate::ErrorKind;
use crate::base::seed::Seed;
use crate::base::tiles::{Cell, Rect, STEPS, Side, TileMap, Tiles};
use crate::dungeon::Dungeon;
use crate::recipe::Recipe;
use crate::tests::{any_recipe, plain, recipe, sound};

const ALL: [&str; 5] = ["cave", "maze", "rooms", "rectangle", "chain"];

/// A layout's recipe with some of its own parameters set, as in `"width=9 height=9"`.
pub(super) fn with(layout: &str, settings: &str) -> Recipe {
    let settings: Vec<String> =
        settings.split_whitespace().map(|setting| format!("{layout}.{setting}")).collect();
    recipe(layout, &settings.iter().map(String::as_str).collect::<Vec<_>>())
}

/// Its tile maps for some seeds, each checked for what can be seen without labels.
pub(super) fn maps(layout: &str, settings: &str, seeds: u64) -> Vec<TileMap> {
    let map = |seed| checked_map(with(layout, settings).set_seed(seed));
    (0..seeds).into_par_iter().map(map).collect()
}

/// The floor next to a tile.
pub(super) fn ways(map: &TileMap, (x, y): (i32, i32)) -> impl Iterator<Item = (i32, i32)> + use<'_> {
    STEPS.map(|(dx, dy)| (x + dx, y + dy)).into_iter().filter(|&(x, y)| map.is_floor([x, y]))
}

pub(super) fn floor(map: &TileMap) -> impl Iterator<Item = (i32, i32)> {
    map.floor.bounds().places().filter(|&(x, y)| map.is_floor([x, y]))
}

fn checked_map(recipe: &Recipe) -> TileMap {
    let map = recipe.tile_map().unwrap();
    let holds = |rule: bool, what: &str| assert!(rule, "{what}: {}\n{map}", recipe.arguments());
    let inner = map.floor.bounds().grown(-1);
    holds(floor(&map).all(|(x, y)| inner.contains(x, y)), "the border is rock");
    let mut reached = Tiles::new(map.width(), map.height());
    let mut waiting: Vec<_> = floor(&map).take(1).collect();
    while let Some((x, y)) = waiting.pop() {
        reached.set(x, y, Cell::Floor, 0);
        waiting.extend(ways(&map, (x, y)).filter(|&(x, y)| reached.label(x, y).is_none()));
    }
    holds(floor(&map).all(|(x, y)| reached.label(x, y).is_some()), "all floor is one region");
    for room in map.rooms() {
        holds(room.rect.places().all(|(x, y)| map.is_floor([x, y])), "a room is floor");
        // So no corridor scrapes along a room, and no room touches another.
        let is_door = |(x, y)| Side::ALL.iter().any(|&side| room.doors(side).any(|door| door == [x, y]));
        let mut walls = room.rect.grown(1).places().filter(|&(x, y)| !room.rect.contains(x, y));
        let alcove = |tile| ways(&map, tile).count() == 1;
        holds(
            walls.all(|(x, y)| !map.is_floor([x, y]) || is_door((x, y)) || alcove((x, y))),
            "walls open at doors",
        );
    }
    map
}

/// Generates a dungeon that passes the audit and every rule.
pub(super) fn lawful(recipe: &Recipe) -> Dungeon {
    let (map, dungeon) = (checked_map(recipe), sound(&plain(recipe.clone())));
    let holds = |rule: bool, what: &str| assert!(rule, "{what}: {}\n{map}", recipe.arguments());
    let (plan, tiles) = (&dungeon.plan, dungeon.plan.levels[0].tiles.as_ref().unwrap());
    let rects: Vec<Rect> = map.rooms().iter().map(|room| room.rect).collect();
    let drawn = TileMap::from_tiles(tiles, &rects);
    holds(drawn.floor == map.floor, "the tile map has the dungeon's floor");
    holds(drawn.rooms == map.rooms, "the tile map has the dungeon's doors");
    let in_order = rects.iter().enumerate().all(|(index, rect)| tiles.label(rect.x, rect.y) == Some(index));
    holds(
        in_order && (rects.is_empty() || rects.len() == plan.rooms().count()),
        "it has the dungeon's rooms",
    );
    holds(plan.spaces[plan.entrance].is_room(), "the entrance is a room");

    let doors: Vec<_> = tiles.places().filter(|&(x, y)| tiles.cell(x, y) == Cell::Door).collect();
    holds(doors.len() == plan.doorways.len(), "each door's tile has a doorway");
    for (x, y) in doors {
        let open = STEPS.map(|(dx, dy)| map.is_floor([x + dx, y + dy]));
        holds(
            open == [true, false, true, false] || open == [false, true, false, true],
            "a door is in a neck",
        );
        holds(!plan.spaces[tiles.label(x, y).unwrap()].is_room(), "a door is in a corridor");
    }
    for (index, room) in map.rooms().iter().enumerate() {
        let exits = plan.openings(index);
        for side in Side::ALL {
            let (compass, wall) = (format!("{side:?}").to_lowercase(), room.rect.wall(side));
            let here: Vec<_> = exits.iter().filter(|exit| exit.compass() == compass).collect();
            let openings = wall.places().filter(|&(x, y)| map.is_floor([x, y])).count();
            holds(here.len() == openings, "every opening is an exit");
            holds(
                here.iter().flat_map(|exit| exit.doorway).count() == room.doors(side).count(),
                "exits have doors",
            );
        }
    }
    let onward = |&space: &usize| plan.openings(space).into_iter().map(|opening| opening.to);
    holds(bfs_reach(plan.entrance, onward).count() == plan.spaces.len(), "exits lead everywhere");
    dungeon
}

#[test]
fn the_rules_hold_by_default() {
    for layout in ALL {
        maps(layout, "", 100);
        (0..4).into_par_iter().for_each(|seed| drop(lawful(with(layout, "").set_seed(seed))));
    }
}

#[test]
fn the_rules_hold_for_random_recipes() {
    for layout in ALL {
        (0..300).into_par_iter().for_each(|round| {
            let recipe = any_recipe(layout, &mut Seed::new("rules").nth(round).stream());
            if round < 15 { drop(lawful(&recipe)) } else { drop(checked_map(&recipe)) }
        });
    }
}

#[test]
fn the_rules_hold_on_long_thin_maps() {
    let thin = [
        ("cave", 5, 5, ""),
        ("cave", 12, 12, ""),
        ("maze", 9, 9, "room_min_size=3 room_max_size=3"),
        ("rooms", 6, 6, "room_min_size=2 room_max_size=4"),
        ("rectangle", 3, 3, ""),
        ("chain", 13, 8, ""),
    ];
    thin.into_par_iter().for_each(|(layout, width, height, more)| {
        for size in [format!("width={width} height=400"), format!("width=400 height={height}")] {
            let settings = format!("{size} {more}");
            maps(layout, &settings, 20);
            lawful(&with(layout, &settings));
        }
    });
}

#[test]
fn the_rules_hold_with_one_two_and_three_rooms() {
    for (count, seed) in (1..=3).flat_map(|count| (0..4).map(move |seed| (count, seed))) {
        for (layout, settings) in [
            ("maze", format!("min_rooms={count} max_rooms={count}")),
            ("rooms", format!("max_rooms={count}")),
            (
                "chain",
                format!("corridor_min_length=5 room_min_size=6 branch_chance=0 width={}", 2 + 11 * count),
            ),
        ] {
            assert_eq!(lawful(with(layout, &settings).set_seed(seed)).rooms().count(), count, "{layout}");
        }
    }
}

#[test]
fn a_tile_map_needs_tiles_and_parameters_that_agree() {
    let error = with("spine", "").tile_map().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Input);
    assert!(error.to_string().contains("spine does not draw on tiles") && error.to_string().contains("cave"));
    assert_eq!(
        with("maze", "room_max_size=31 height=25").tile_map().unwrap_err().to_string(),
        "maze.room_max_size is 31 tiles, but maze.height = 25 leaves space for 19; \
         set maze.room_max_size to 19 or maze.height to 37"
    );
}

#[test]
fn rooms_that_find_no_place_are_noted() {
    for (layout, settings, param) in [
        ("rooms", "max_rooms=200", "rooms.max_rooms"),
        ("maze", "min_rooms=200 max_rooms=200", "maze.min_rooms"),
    ] {
        let dungeon = lawful(&with(layout, settings));
        let expected = format!("{param}: only {} of 200 rooms", dungeon.rooms().count());
        assert!(dungeon.warnings()[0].starts_with(&expected), "{:?}", dungeon.warnings());
    }
}
