use super::automaton::{scatter, smooth};
use crate::base::seed::Seed;
use crate::base::tiles::{Bits, Rect, TileArea};
use crate::stages::layout::tile_rules::{floor, lawful, maps, ways, with};

/// One iteration, a tile at a time.
fn plain_step(floor: &Bits, big_areas: bool) -> Bits {
    let mut next = Bits::new(floor.width(), floor.height());
    for (x, y) in floor.bounds().grown(-1).places() {
        let rock_within = |reach| {
            let offsets = Rect::new(0, 0, 1, 1).grown(reach).places().filter(|(dx, dy)| (dx * dy).abs() < 4);
            offsets.filter(|(dx, dy)| !floor.get(x + dx, y + dy)).count()
        };
        next.set(x, y, !(rock_within(1) >= 5 || big_areas && rock_within(2) <= 2));
    }
    next
}

#[test]
fn words_follow_the_rule_tile_for_tile() {
    for (width, fill) in [(5, 30), (63, 40), (64, 30), (65, 45), (128, 35), (150, 40)] {
        let mut quick = scatter(width, 20, fill, Seed::new("rule"));
        let plain = (0..7).fold(quick.clone(), |floor, iteration| plain_step(&floor, iteration < 4));
        smooth(&mut quick, 7, 4);
        assert_eq!(quick, plain, "{width}");
    }
}

#[test]
fn fill_is_the_share_of_rock_at_the_start() {
    for fill in [30, 40, 55] {
        let open = scatter(502, 502, fill, Seed::new("fill")).count() as f64 / 2500.0;
        assert!((100.0 - open - f64::from(fill)).abs() < 0.3, "{open}% floor at {fill}");
    }
}

#[test]
fn areas_are_disjoint_floor_that_only_short_tunnels_join() {
    for map in maps("cave", "fill=50 grottos=0", 60) {
        assert!(map.areas().len() > 1);
        let mut owners = std::collections::BTreeMap::new();
        for (index, area) in map.areas().iter().enumerate() {
            assert_eq!(area.tiles().count(), area.tile_count());
            assert!(
                area.tiles().all(|[x, y]| map.is_floor([x, y]) && owners.insert((x, y), index).is_none())
            );
        }
        for (&tile, owner) in &owners {
            assert!(ways(&map, tile).all(|next| owners.get(&next).is_none_or(|other| other == owner)));
        }
        let dug = floor(&map).count() - map.areas().iter().map(TileArea::tile_count).sum::<usize>();
        assert!((1..8 * map.areas().len()).contains(&dug), "{dug}\n{map}");
    }
}

#[test]
fn raw_noise_is_joined_too() {
    assert!(maps("cave", "fill=55 iterations=0", 10).iter().all(|map| map.areas().len() > 100));
}

#[test]
fn a_cave_that_closes_up_gets_a_chamber() {
    for size in [5, 6, 9] {
        let dungeon = lawful(&with("cave", &format!("fill=55 width={size} height={size}")));
        assert_eq!(dungeon.rooms().count(), 1);
        assert!(dungeon.warnings()[0].starts_with("cave.fill: the cave closed up"));
    }
}

#[test]
fn rooms_are_neither_one_nor_countless_and_hold_most_of_the_floor() {
    for seed in 0..10 {
        let plan = lawful(with("cave", "").set_seed(seed)).plan;
        let tiles = plan.levels[0].tiles.as_ref().unwrap();
        let mut sizes = vec![0; plan.spaces.len()];
        tiles.places().filter_map(|(x, y)| tiles.label(x, y)).for_each(|space| sizes[space] += 1);
        let (all, rooms) = (sizes.iter().sum::<i32>(), &sizes[..plan.rooms().count()]);
        assert!((12..=30).contains(&rooms.len()), "{rooms:?}");
        assert!(rooms.iter().all(|&size| size >= 9 && size < all / 4), "{rooms:?}");
        assert!(rooms.iter().sum::<i32>() > all * 2 / 3);
    }
}

#[test]
fn rooms_in_ragged_caves_never_meet_at_a_bare_corner() {
    for (iterations, seed) in (0..4).flat_map(|iterations| (0..3).map(move |seed| (iterations, seed))) {
        lawful(with("cave", &format!("iterations={iterations} room_spacing=6")).set_seed(seed));
    }
}

#[test]
fn each_grotto_is_a_room_behind_one_door() {
    for seed in 0..8 {
        let plan = lawful(with("cave", "fill=48 grottos=3 door_chance=0").set_seed(seed)).plan;
        let is_grotto = |&room: &usize| matches!(&plan.openings(room)[..], [only] if only.doorway.is_some());
        assert_eq!((plan.doorways.len(), plan.rooms().filter(is_grotto).count()), (3, 3), "{seed}");
    }
}

#[test]
fn doors_come_by_their_chance() {
    let doors = ["0", "0.5", "1"].map(|chance| {
        lawful(&with("cave", &format!("fill=50 width=120 grottos=0 door_chance={chance}"))).doors().count()
    });
    assert!(doors[0] == 0 && 0 < doors[1] && doors[1] < doors[2], "{doors:?}");
}
