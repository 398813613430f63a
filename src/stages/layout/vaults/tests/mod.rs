//! The rules that every map keeps, and what each parameter does to it.

mod files;
mod rules;

use glam::IVec2;

use self::rules::keeps_the_rules;
use super::rock::Rock;
use super::{LINKINGS, LevelShare, VaultMap, Vaults};
use crate::base::params::Group;
use crate::base::seed::Seed;
use crate::base::tiles::Cell;
use crate::recipe::Recipe;
use crate::stages::sketch::{MarkKind, SpaceKind};
use crate::tests::{any_recipe, extremes, recipe, sound};

/// The default recipe with settings such as `rooms=3`.
fn vaults(settings: &[&str]) -> Recipe {
    let named: Vec<String> = settings.iter().map(|setting| format!("vaults.{setting}")).collect();
    recipe("vaults", &named.iter().map(String::as_str).collect::<Vec<_>>())
}

fn map_of(recipe: &Recipe) -> VaultMap {
    recipe
        .group::<Vaults>(None)
        .map(recipe.level_seed(None), recipe.dice(), LevelShare { index: 0, levels: 1 })
        .unwrap()
}

/// The sum of a figure over the maps of twenty seeds.
fn total(settings: &[&str], figure: impl Fn(&VaultMap) -> usize) -> usize {
    (0..20).map(|seed| figure(&map_of(vaults(settings).set_seed(seed)))).sum()
}

fn tiles_of(map: &VaultMap, kind: SpaceKind) -> impl Iterator<Item = IVec2> {
    let is_kind =
        move |&(x, y): &(i32, i32)| map.tiles.label(x, y).is_some_and(|label| map.labels[label].kind == kind);
    map.tiles.places().filter(is_kind).map(IVec2::from)
}

/// The share of the tiles of one kind of space that were hard rock.
fn hard_share(settings: &[&str], kind: SpaceKind) -> f64 {
    let hard = total(settings, |map| tiles_of(map, kind).filter(|&at| map.rock.is_hard_tile(at)).count());
    hard as f64 / total(settings, |map| tiles_of(map, kind).count()) as f64
}

#[test]
fn every_linking_keeps_the_rules_on_many_seeds() {
    for (linking, seed) in LINKINGS.into_iter().flat_map(|linking| (0..25).map(move |seed| (linking, seed))) {
        keeps_the_rules(vaults(&[&format!("linking={linking}")]).set_seed(seed));
    }
}

#[test]
fn random_recipes_and_both_ends_of_each_parameter_keep_the_rules() {
    let mut random = Seed::new("rules").stream();
    (0..80).for_each(|_| keeps_the_rules(&any_recipe("vaults", &mut random)));
    for param in Vaults::PARAMS {
        for value in extremes(param) {
            let mut recipe = vaults(&[]);
            recipe.put_and_suit(None, param, value);
            keeps_the_rules(&recipe);
        }
    }
}

#[test]
fn few_rooms_and_tiny_thin_or_full_maps_are_sound() {
    let cases: [&[&str]; 7] = [
        &["rooms=1"],
        &["rooms=2"],
        &["rooms=3"],
        &["width=16", "height=16", "room_size=16", "merge_chance=1"],
        &["width=400", "height=16", "rooms=20"],
        &["width=16", "height=400", "rooms=20"],
        &["rooms=10000", "room_size=4", "themes=castle,crypt,cavern"],
    ];
    for (index, case) in cases.into_iter().enumerate() {
        for linking in LINKINGS {
            let mut recipe = vaults(case);
            recipe.set_seed(linking).set("vaults.linking", linking).unwrap();
            keeps_the_rules(&recipe);
            let rooms = sound(&recipe).rooms().count();
            assert!(index > 2 || rooms == index + 1, "{case:?} gave {rooms} rooms");
        }
    }
}

#[test]
fn the_default_gets_all_its_rooms_and_themes_and_a_full_map_says_so() {
    assert_eq!(total(&[], |map| map.notes.len()), 0);
    let themes = |map: &VaultMap| {
        let rooms = &map.labels[..map.rooms.len()];
        rooms.iter().map(|room| &room.theme).collect::<std::collections::BTreeSet<_>>().len()
    };
    assert_eq!(total(&[], themes), 20 * 4);
    let full = map_of(&vaults(&["rooms=500"]));
    assert!(full.notes[0].text.starts_with(&format!("only {} of 500 rooms fit", full.rooms.len())));
}

#[test]
fn corridors_cross_less_hard_rock_than_straight_ones_would() {
    let [direct, snaking] =
        ["hard_cost=1", "hard_cost=6"].map(|cost| hard_share(&[cost], SpaceKind::Corridor));
    assert!(snaking < direct * 0.75, "{snaking} against {direct}");
}

#[test]
fn rooms_prefer_soft_rock() {
    let share = hard_share(&["hard_rock=0.5", "granularity=5"], SpaceKind::Room);
    assert!(share < 0.4, "{share}");
}

#[test]
fn hewn_stretches_follow_the_hard_rock() {
    let is_hewn =
        |map: &VaultMap, at: IVec2| map.labels[map.tiles.label(at.x, at.y).unwrap()].tags == ["hewn"];
    let hewn = |map: &VaultMap| tiles_of(map, SpaceKind::Corridor).filter(|&at| is_hewn(map, at)).count();
    let truly = |map: &VaultMap| {
        tiles_of(map, SpaceKind::Corridor).filter(|&at| is_hewn(map, at) && map.rock.is_hard_tile(at)).count()
    };
    assert_eq!(total(&["hard_rock=0"], hewn), 0);
    assert!(total(&[], truly) * 10 > total(&[], hewn) * 8);
}

#[test]
fn the_hard_share_is_as_asked_and_marks_cover_just_that() {
    let rock = |frequency| Rock::new(IVec2::new(81, 51), 0.3, frequency, Seed::new("rock"));
    let [coarse, fine] = [rock(0.03), rock(0.3)];
    for rock in [&coarse, &fine] {
        let mut nodes = 0;
        for mark in rock.marks(1000) {
            assert!(
                mark.kind == MarkKind::HardRock && rock.is_hard(IVec2::new(mark.from.x, mark.from.z) / 2000)
            );
            nodes += ((mark.to.x - mark.from.x) / 900).pow(2);
        }
        assert_eq!(nodes, 40 * 25 * 3 / 10);
    }
    assert!(fine.marks(1000).len() > 2 * coarse.marks(1000).len());
}

#[test]
fn a_sequence_joins_each_room_to_the_next_and_the_others_all_to_one() {
    for (linking, seed) in
        LINKINGS.into_iter().zip(0..).flat_map(|(linking, n)| [(linking, n), (linking, n + 3)])
    {
        let map = map_of(vaults(&[&format!("linking={linking}"), "loops=0"]).set_seed(seed));
        let last = map.rooms.len() - 1;
        for room in 0..=last {
            let goal = match linking {
                "sequence" => (room + 1).min(last),
                "entrance" => 0,
                _ => last,
            };
            let allowed = |label: usize| label > last || label == room || label == goal;
            let reached = rules::reached(&map, room, allowed);
            assert!(reached.iter().any(|at| map.tiles.label(at.x, at.y) == Some(goal)), "{linking}: {room}");
        }
    }
}

#[test]
fn room_size_and_loops_do_what_they_say() {
    let floor = |size| total(&[size], |map| tiles_of(map, SpaceKind::Room).count() / map.rooms.len());
    assert!(
        floor("room_size=4") * 3 < floor("room_size=9") * 2 && floor("room_size=9") < floor("room_size=16")
    );
    let doors =
        |map: &VaultMap| map.tiles.places().filter(|&(x, y)| map.tiles.cell(x, y) == Cell::Door).count();
    assert!(total(&["loops=1"], doors) > total(&["loops=0"], doors) + 40);
}

#[test]
fn themes_that_may_not_touch_need_a_go_between() {
    let map = map_of(&vaults(&["themes=castle,mine"]));
    let is_crypt =
        |at: &IVec2| map.labels[map.tiles.label(at.x, at.y).unwrap()].theme.as_deref() == Some("crypt");
    assert!(tiles_of(&map, SpaceKind::Corridor).any(|at| is_crypt(&at)));
    assert!(!tiles_of(&map, SpaceKind::Room).any(|at| is_crypt(&at)));
    assert_eq!(
        vaults(&["themes=castle,cavern"]).generate().unwrap_err().to_string(),
        "vaults.themes has castle and cavern, which may not touch, and no theme may stand between them; \
         set vaults.themes to castle, cavern, crypt"
    );
}
