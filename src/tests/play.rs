//! Dungeons of several levels can be played, and are worth playing.

use rayon::prelude::*;

use super::levels::joined;
use super::sweeps::{contents, rounds};
use super::{DEEP, recipe, sound};
use crate::stages::furnish::MarkerKind;
use crate::stages::layout::NAMES;
use crate::stages::sketch::DoorKind;
use crate::stages::walk::{Footways, Reach};

#[test]
fn three_levels_are_solvable_and_have_locks_pits_and_secrets() {
    for layout in NAMES {
        let is_complete = |seed: &usize| {
            let dungeon = joined(recipe(layout, &DEEP).set_seed(seed));
            let has = |kind| dungeon.doors().any(|door| door.kind() == kind);
            let found = [
                ("play.locks", has(DoorKind::Locked)),
                ("play.secret_doors", has(DoorKind::Secret)),
                ("levels.pits", !dungeon.plan.pits.is_empty()),
            ];
            for (param, is_there) in found {
                assert!(
                    is_there || dungeon.notes().any(|note| note.param == param),
                    "{param}: {layout} {seed}"
                );
            }
            found.iter().all(|(_, is_there)| *is_there)
        };
        let seeds = rounds(8);
        let complete = (0..seeds).into_par_iter().filter(is_complete).count();
        println!("{layout}: {complete} of {seeds}");
        assert!(layout == "rectangle" || complete * 100 >= seeds * 95, "{layout}: {complete} of {seeds}");
    }
}

#[test]
fn the_exit_is_far_from_the_entrance_and_the_way_there_is_safe() {
    for (layout, seed) in NAMES.into_iter().flat_map(|layout| (0..rounds(4)).map(move |seed| (layout, seed)))
    {
        let dungeon = recipe(layout, if seed % 4 == 0 { &DEEP } else { &["shell.relief=0"] })
            .set_seed(seed)
            .generate()
            .unwrap();
        let (plan, contents) = (&*dungeon.plan, &*dungeon.contents);
        let reach = Reach::new(&Footways::new(plan), [contents.start.sector]);
        let walks = plan.rooms().filter_map(|room| reach.distance(contents.spaces[room].centre.sector));
        let to_exit = reach.distance(contents.exit.sector).unwrap();
        assert!(to_exit >= walks.fold(0.0, f64::max) * 0.4 && to_exit > 30.0, "{layout} {seed}");
        assert_eq!(plan.level_of(contents.exit.sector), plan.levels.len() - 1);

        let route: Vec<usize> =
            reach.way_back(contents.exit.sector).map(|sector| plan.sectors[sector].space).collect();
        let exit = plan.sectors[contents.exit.sector].space;
        for monster in contents
            .markers
            .iter()
            .filter(|marker| marker.kind == MarkerKind::Monster && marker.space != exit)
        {
            assert!(
                !route.contains(&monster.space) && !plan.spaces[monster.space].has_tag("spine"),
                "{layout} {seed}"
            );
        }
    }
}

#[test]
fn monsters_and_treasure_grow_with_danger() {
    for layout in NAMES.into_iter().filter(|&layout| layout != "rectangle") {
        // For mild and for dangerous rooms: how many there are, and the sum of the ranks of each kind.
        let mut tallies = [[0.0; 3]; 2];
        for seed in 0..6 {
            let dungeon = recipe(layout, &[]).set_seed(seed).generate().unwrap();
            for room in dungeon.rooms().filter(|room| room.danger() > 0.0) {
                let tally = &mut tallies[usize::from(room.danger() > 0.6)];
                tally[0] += 1.0;
                for (_, marker) in dungeon.contents.markers_in(room.space) {
                    tally[1 + usize::from(marker.kind == MarkerKind::Monster)] +=
                        f64::from(marker.rank.unwrap_or(0));
                }
            }
        }
        let [mild, dangerous] =
            tallies.map(|[rooms, treasure, monsters]| [treasure / rooms, monsters / rooms]);
        assert!((0..2).all(|kind| dangerous[kind] > mild[kind] * 1.3), "{layout}: {mild:?} {dangerous:?}");
    }
}

#[test]
fn the_second_seed_rerolls_the_contents_and_keeps_the_plan() {
    for layout in ["spine", "maze", "cave"] {
        let [one, other] =
            ["a", "b"].map(|seed| sound(recipe(layout, &DEEP).set("play.seed", seed).unwrap()));
        assert!(one.plan.points == other.plan.points && one.start() == other.start(), "{layout}");
        assert!(contents(&one).iter().zip(&contents(&other)).all(|(one, other)| one != other), "{layout}");
    }
}

#[test]
fn a_given_name_decides_the_purpose_and_no_two_rooms_share_one() {
    let names = "rows.names=Chapel, Wine Cellar, Hall of Bones, Music Room, Chapel 2";
    let dungeon = super::sound(&super::recipe("rows", &[names, "levels.count=3"]));
    let purpose = |name: &str| dungeon.rooms().find(|room| room.name() == name).unwrap().purpose().to_owned();
    assert_eq!(
        ["Chapel", "Chapel 6", "Wine Cellar 2", "Hall of Bones", "Music Room 3"].map(purpose),
        ["temple", "temple", "store", "hall", "chamber"]
    );
    let all: std::collections::BTreeSet<&str> = dungeon.rooms().map(|room| room.name()).collect();
    assert_eq!(all.len(), dungeon.rooms().count());
}
