use crate::base::tiles::{Side, TileMap, TileRoom};
use crate::stages::layout::tile_rules::{floor, maps, ways};

#[test]
fn rooms_have_every_size_in_range_and_never_touch() {
    let mut sides = std::collections::BTreeSet::new();
    for map in maps("rooms", "max_rooms=60 room_min_size=2 room_max_size=7", 50) {
        for (index, room) in map.rooms().iter().enumerate() {
            sides.extend(room.size());
            let touches =
                |other: &TileRoom| room.rect.grown(1).places().any(|(x, y)| other.rect.contains(x, y));
            assert!(!map.rooms()[..index].iter().any(touches));
        }
    }
    assert!(sides.into_iter().eq(2..=7));
}

#[test]
fn corridors_are_one_tile_wide_and_end_in_rooms_however_crowded() {
    for settings in [
        "max_rooms=300 room_min_size=2 room_max_size=2 loops=1",
        "max_rooms=300 room_min_size=2 room_max_size=20 loops=1",
        "max_rooms=40 room_min_size=2 room_max_size=4 loops=0",
    ] {
        for map in maps("rooms", settings, 60) {
            let in_room = |x, y| map.rooms().iter().any(|room| room.rect.contains(x, y));
            for (x, y) in floor(&map) {
                let wide =
                    [[x + 1, y], [x, y + 1], [x + 1, y + 1]].into_iter().all(|tile| map.is_floor(tile));
                assert!(ways(&map, (x, y)).count() >= 2 && (!wide || in_room(x, y)), "{x}, {y}\n{map}");
            }
        }
    }
}

#[test]
fn loops_add_corridors_and_move_nothing() {
    let doors = |map: &TileMap| {
        map.rooms().iter().flat_map(|room| Side::ALL.map(|side| room.doors(side).count())).sum::<usize>()
    };
    for (tree, looped) in maps("rooms", "loops=0", 20).iter().zip(maps("rooms", "loops=1", 20)) {
        assert!(floor(tree).all(|(x, y)| looped.is_floor([x, y])));
        assert!(doors(tree) <= 2 * (tree.rooms().len() - 1) && doors(tree) < doors(&looped));
    }
}
