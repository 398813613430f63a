use crate::base::tiles::{Side, TileMap};
use crate::stages::layout::tile_rules::{floor, maps, ways};

fn dead_ends(map: &TileMap) -> Vec<(i32, i32)> {
    floor(map).filter(|&tile| ways(map, tile).count() == 1).collect()
}

/// The number of doors in each side of each room, with nothing trimmed.
fn door_counts(settings: &str) -> Vec<[usize; 4]> {
    let maps = maps("maze", &format!("trim_passes=0 {settings}"), 30);
    maps.iter().flat_map(TileMap::rooms).map(|room| Side::ALL.map(|side| room.doors(side).count())).collect()
}

#[test]
fn no_dead_end_is_left_by_default() {
    for map in
        maps("maze", "", 100).iter().chain(&maps("maze", "width=301 height=301 min_rooms=2 max_rooms=2", 3))
    {
        assert_eq!(dead_ends(map), [], "\n{map}");
    }
}

#[test]
fn without_trimming_every_lattice_point_is_floor() {
    for size in ["width=80 height=50", "width=65 height=33", "width=64 height=15", "width=129 height=16"] {
        for map in maps("maze", &format!("trim_passes=0 {size}"), 20) {
            let points = map.floor.bounds().grown(-1).places();
            assert!(
                points.filter(|(x, y)| x % 2 == 1 && y % 2 == 1).all(|(x, y)| map.is_floor([x, y])),
                "\n{map}"
            );
            let on_spare_line = |(x, y)| x == (map.width() - 1) & !1 || y == (map.height() - 1) & !1;
            assert!(!floor(&map).any(on_spare_line));
        }
    }
}

#[test]
fn each_pass_takes_one_tile_off_each_dead_end_unless_it_is_spared() {
    let mut expected = maps("maze", "trim_passes=0", 10);
    assert_eq!(maps("maze", "keep_dead_end_chance=100", 10), expected);
    for passes in 1..12 {
        for (before, after) in expected.iter_mut().zip(maps("maze", &format!("trim_passes={passes}"), 10)) {
            dead_ends(before).into_iter().for_each(|(x, y)| before.floor.set(x, y, false));
            assert_eq!(before.floor, after.floor);
        }
    }
    assert!(maps("maze", "keep_dead_end_chance=10", 10).iter().all(|map| !dead_ends(map).is_empty()));
}

#[test]
fn rooms_are_odd_and_three_tiles_from_each_other_and_the_edge() {
    for map in maps("maze", "min_rooms=30 max_rooms=40 room_ratio_x=2", 30) {
        assert!(map.rooms().len() <= 40);
        for (index, room) in map.rooms().iter().enumerate() {
            assert!(room.corner().iter().chain(&room.size()).all(|number| number % 2 == 1));
            for (x, y) in room.rect.grown(3).places() {
                assert!(map.floor.bounds().contains(x, y));
                assert!(!map.rooms()[..index].iter().any(|other| other.rect.contains(x, y)));
            }
        }
        let [wide, tall] = [0, 1].map(|axis| map.rooms().iter().map(|room| room.size()[axis]).sum::<i32>());
        assert!(2 * wide > 3 * tall);
    }
}

#[test]
fn doors_follow_their_parameters() {
    for (settings, expected) in [
        ("", vec![1, 2, 3, 4]),
        ("min_sides=2 max_sides=3", vec![2, 3]),
        ("drop_side_chance=0 max_sides=3", vec![3]),
        ("drop_side_chance=100 min_sides=2", vec![2]),
    ] {
        let mut sides: Vec<_> = door_counts(settings)
            .iter()
            .map(|room| room.iter().filter(|&&doors| doors > 0).count())
            .collect();
        sides.sort_unstable();
        sides.dedup();
        assert_eq!(sides, expected, "{settings}");
    }
    let most = |settings| door_counts(settings).into_iter().flatten().max().unwrap();
    assert_eq!(most("stop_doors_chance=100"), 1);
    assert_eq!(most("stop_doors_chance=0 stop_doors_increase=50"), 3);
    // A side of 11 tiles is the longest, and doors are never side by side.
    assert_eq!(most("stop_doors_chance=0 stop_doors_increase=0"), 6);
}

#[test]
fn a_higher_turn_increase_gives_more_bends() {
    let bends = [0, 10, 100].map(|increase| {
        let maps = maps("maze", &format!("trim_passes=0 turn_increase={increase}"), 5);
        let is_bend = |map: &TileMap, (x, y)| ways(map, (x, y)).count() == 2 && !map.floor.is_neck(x, y);
        maps.iter().map(|map| floor(map).filter(|&tile| is_bend(map, tile)).count()).sum::<usize>()
    });
    assert!(bends[0] < bends[1] && bends[1] < bends[2], "{bends:?}");
}
