//! The shipped plans.

mod files;

use rayon::prelude::*;

use super::plans::Blueprints;
use super::ward::Brief;
use crate::base::geom::Bounds;
use crate::base::seed::Seed;
use crate::dungeon::Dungeon;
use crate::dungeon::figures::Figure;
use crate::stages::sketch::DoorKind;
use crate::tests::sweeps::rounds;
use crate::tests::{recipe, sound};

const PLANS: [&str; 4] = ["temple", "tomb", "keep", "prison"];

fn built(plan: &str, settings: &[&str], seed: usize) -> Dungeon {
    sound(recipe("wards", &[&[&*format!("wards.plan={plan}")], settings].concat()).set_seed(seed))
}

#[test]
fn every_core_has_its_whole_axis_and_its_own_goal_at_every_size() {
    let all = Blueprints::of(&Default::default());
    assert_eq!(all.plans.len(), PLANS.len());
    for (plan, core) in all.plans.values().flat_map(|plan| plan.cores.iter().map(move |core| (plan, core))) {
        for (rooms, seed) in
            [10, 14, 20, 24, 40, 60, 100].into_iter().flat_map(|rooms| (0..20).map(move |seed| (rooms, seed)))
        {
            let brief = Brief { kinds: &all.kinds, annexes: &plan.annexes, rooms, symmetry: 1.0 };
            let site = brief.core(core, rooms as usize, None, Seed::new("cores").nth(seed));
            let axis = Vec::from_iter(site.spaces.iter().filter(|space| space.is_main));
            assert_eq!(axis.len(), brief.words(core).count(), "{} {rooms} {seed}", plan.name);
            assert!(
                axis[axis.len() - 1].is_goal && site.rooms <= rooms as usize,
                "{} {rooms} {seed}",
                plan.name
            );
        }
    }
}

#[test]
fn maps_have_their_rooms_and_loops_and_stay_within_their_estimate() {
    (0..rounds(120)).into_par_iter().for_each(|round| {
        let (rooms, spread) = ([10, 17, 25, 60, 150, 600][round % 6], round / 6 % 2);
        let mut recipe =
            recipe("wards", &[&format!("wards.rooms={rooms}"), &format!("wards.spread={spread}")]);
        let figures = recipe.set_seed(round).figures().unwrap();
        let side = figures.get(Figure::Width).max(figures.get(Figure::Height));
        assert_eq!(figures.get(Figure::Rooms), rooms, "{}", recipe.arguments());
        // Most rooms of a prison are cells, where no loop starts.
        assert!(
            rooms < 60 || figures.get(Figure::Loops) * 20 >= rooms,
            "{figures:?}: {}",
            recipe.arguments()
        );
        assert!(f64::from(side) <= recipe.size(None).side, "{side}: {}", recipe.arguments());
    });
}

#[test]
fn loops_that_were_asked_for_and_find_no_place_are_named_in_a_note() {
    let is_noted = |loops: &str| built("prison", &[loops], 0).notes().any(|note| note.param == "wards.loops");
    assert_eq!(["wards.loops=5", "wards.loops=0", "wards.loops=2.5"].map(is_noted), [true, false, false]);
}

#[test]
fn each_plan_has_its_own_rooms_and_ends_behind_the_last_lock() {
    let marks = [
        ("sanctuary", "Sanctum"),
        ("burial", "Burial Chamber"),
        ("treasury", "Strongroom"),
        ("torture", "Oubliette"),
    ];
    for ((plan, (purpose, noun)), seed) in
        PLANS.into_iter().zip(marks).flat_map(|case| (0..rounds(3)).map(move |seed| (case, seed)))
    {
        let dungeon = built(plan, &["play.locks=2"], seed);
        let exit = dungeon
            .rooms()
            .find(|room| Some(room.space) == dungeon.contents.climax.map(|climax| climax.room))
            .unwrap();
        assert!(exit.purpose() == purpose && exit.name().ends_with(noun), "{plan} {seed}: {}", exit.name());
        let last = dungeon.doors().find(|door| door.key().as_deref() == Some("key_2")).unwrap();
        assert!(last.between().contains(&exit.id()), "{plan} {seed}");
        assert_eq!(dungeon.plan.stairs().count(), usize::from(plan == "tomb"));
    }
}

#[test]
fn the_altar_stands_in_the_apse_and_faces_the_door() {
    for seed in 0..rounds(6) {
        let dungeon = built("temple", &[], seed);
        let room = dungeon.contents.climax.unwrap().room;
        let altar = dungeon.contents.spaces[room]
            .props
            .iter()
            .find(|prop| dungeon.library()[prop.kind].name == "altar")
            .unwrap();
        let is_locked = |doorway: usize| dungeon.contents.doors[doorway].kind == DoorKind::Locked;
        let door = dungeon
            .plan
            .openings(room)
            .into_iter()
            .find(|opening| opening.doorway.is_some_and(is_locked))
            .unwrap();
        let Bounds { min, max } = dungeon.plan.bounds_of(room);
        assert!((door.at - altar.at).normalize().distance(altar.along.perp()) < 1e-3, "seed {seed}");
        assert!(door.at.distance(altar.at) > (max.metres() - min.metres()).y - 2.5, "seed {seed}");
    }
}

#[test]
fn twins_are_furnished_as_mirror_images() {
    let (mut props, mut matched) = (0, 0);
    for (plan, seed) in PLANS.into_iter().flat_map(|plan| (0..3).map(move |seed| (plan, seed))) {
        let dungeon = built(plan, &["wards.symmetry=1", "play.treasure=0"], seed);
        let rooms = Vec::from_iter(dungeon.plan.rooms().filter_map(|room| {
            Some((dungeon.plan.spaces[room].label.axis?, &dungeon.contents.spaces[room].props))
        }));
        for (index, (axis, own)) in rooms.iter().enumerate() {
            let Some((twin, others)) =
                rooms[..index].iter().rfind(|(other, _)| other.pattern == axis.pattern)
            else {
                continue;
            };
            props += own.len();
            matched += own
                .iter()
                .filter(|prop| {
                    others.iter().any(|other| {
                        other.kind == prop.kind && other.at.distance(axis.carry(prop.at, *twin)) < 0.01
                    })
                })
                .count();
        }
    }
    assert!(props > 200 && matched * 100 >= props * 93, "{matched} of {props}");
}

#[test]
fn a_twin_that_is_given_another_theme_has_the_pillars_of_that() {
    let plain = built(PLANS[0], &["wards.symmetry=1", "look.props=1"], 0);
    let mut edited = plain.recipe().clone();
    let twins = plain.rooms().filter(|room| plain.plan.spaces[room.space].label.axis.is_some());
    for room in twins.step_by(2) {
        edited.edit(&format!("do = 'theme'\ntarget = '{}'\ntext = 'cavern'", room.uid())).unwrap();
    }
    let (dungeon, mut pillars) = (edited.generate().unwrap(), 0);
    for furnished in &dungeon.contents.spaces {
        for prop in furnished.props.iter().filter(|prop| prop.kind.is_pillar()) {
            assert_eq!(prop.kind, dungeon.library().pillar_of(furnished.theme).id);
            pillars += 1;
        }
    }
    assert!(pillars > 0);
}

#[test]
fn symmetry_makes_twins_and_spread_makes_passages() {
    let measure = |setting: &str| {
        let dungeons = (0..12).map(|seed| {
            recipe("wards", &[setting, "wards.rooms=50", "wards.loops=0", "look.props=0"])
                .set_seed(seed)
                .generate()
                .unwrap()
        });
        dungeons.fold((0, 0.0), |(twins, floor), dungeon| {
            let plan = &dungeon.plan;
            let mut patterns =
                Vec::from_iter(plan.spaces.iter().filter_map(|space| Some(space.label.axis?.pattern)));
            patterns.sort_unstable();
            let corridors =
                plan.spaces.iter().filter(|space| !space.is_room()).flat_map(|space| space.sectors.clone());
            let area: f64 = corridors.map(|sector| crate::base::geom::area(plan.outline(sector))).sum();
            (twins + patterns.windows(2).filter(|pair| pair[0] == pair[1]).count(), floor + area)
        })
    };
    assert!(measure("wards.symmetry=1").0 > measure("wards.symmetry=0").0 * 4);
    assert!(measure("wards.spread=1").1 > measure("wards.spread=0").1 * 1.1);
}
