//! The way in, the climax, short cuts and traps, in every layout.

use std::sync::Arc;

use glam::DVec3;
use rayon::prelude::*;

use super::damage::flaws;
use super::sweeps::rounds;
use super::{plain, recipe, sound};
use crate::base::geom;
use crate::dungeon::Dungeon;
use crate::dungeon::audit::Flaw;
use crate::dungeon::figures::Figure;
use crate::dungeon::game::{Controls, Game, News};
use crate::recipe::Recipe;
use crate::stages::furnish::{Fitting, MarkerKind, TrapKind};
use crate::stages::layout::NAMES;
use crate::stages::model::Role;
use crate::stages::sketch::DoorKind;
use crate::stages::walk::Spot;

/// How many of some seeds of each layout with more than one room `holds` for, in percent.
fn shares(settings: &[&str], holds: impl Fn(&Dungeon) -> bool + Sync) -> Vec<(&'static str, usize)> {
    let share = |layout: &'static str| {
        let recipe = recipe(layout, &[settings, &["look.props=0", "shell.ceilings=flat"]].concat());
        let count = (0..rounds(12))
            .into_par_iter()
            .filter(|seed| holds(&recipe.clone().set_seed(seed).generate().unwrap()))
            .count();
        (layout, count * 100 / rounds(12))
    };
    NAMES.into_iter().filter(|&layout| layout != "rectangle").map(share).collect()
}

/// A cave has few doors that cannot be walked round, and a chain few rooms to make loops of, so a quarter will do for those
/// that are `cramped`.
#[track_caller]
fn assert_mostly(least: usize, cramped: &[&str], settings: &[&str], holds: impl Fn(&Dungeon) -> bool + Sync) {
    let shares = shares(settings, holds);
    assert!(
        shares.iter().all(|(layout, share)| *share >= if cramped.contains(layout) { 25 } else { least }),
        "{shares:?}"
    );
}

fn area(dungeon: &Dungeon, room: usize) -> f64 {
    dungeon.plan.spaces[room].sectors.clone().map(|sector| geom::area(dungeon.plan.outline(sector))).sum()
}

#[test]
fn one_arrives_by_a_gate_or_a_stair_and_looks_away_from_it() {
    for (kind, stairs) in [("play.way_in=gate", 0), ("play.way_in=stair", 1)] {
        assert_mostly(90, &[], &[kind], |dungeon| {
            let (plan, contents) = (&*dungeon.plan, &*dungeon.contents);
            let behind = plan.gate.map(|wall| plan.points[wall].metres() - contents.start.at);
            behind.is_some_and(|behind| behind.dot(contents.facing) < -2.0) && plan.stairs().count() == stairs
        });
    }
}

#[test]
fn a_labyrinth_with_no_rock_round_its_rooms_is_entered_by_a_porch() {
    let walled_in = recipe("maze", &["maze.trim_passes=0", "maze.min_rooms=2", "maze.max_rooms=2"]);
    let has_porch = |seed: usize| {
        let dungeon = sound(walled_in.clone().set_seed(seed));
        assert!(dungeon.plan.gate.is_some(), "{seed}");
        dungeon.rooms().count() == 3
    };
    assert!((0..rounds(4)).filter(|&seed| has_porch(seed)).count() >= 2);
}

#[test]
fn the_exit_is_in_a_large_deep_room_behind_the_last_lock_and_dead_ends_pay() {
    assert_mostly(75, &[], &["play.locks=3"], |dungeon| {
        let (plan, contents, climax) = (&*dungeon.plan, &*dungeon.contents, dungeon.contents.climax.unwrap());
        for room in plan.rooms().filter(|&room| plan.is_dead_end(room)) {
            assert!(
                contents.markers_in(room).any(|(_, marker)| marker.kind == MarkerKind::Treasure),
                "{}",
                dungeon.recipe.arguments()
            );
        }
        let quiet = climax.quiet.unwrap();
        assert!(
            contents
                .markers_in(quiet)
                .all(|(_, marker)| !matches!(marker.kind, MarkerKind::Monster | MarkerKind::Trap))
        );
        let furthest = plan.rooms().map(|room| contents.spaces[room].walk).fold(0.0, f64::max);
        let deep = plan.rooms().filter(|&room| contents.spaces[room].walk > furthest * 0.66);
        let larger = deep.filter(|&room| area(dungeon, room) > area(dungeon, climax.room) * 1.15).count();
        larger <= 2 && dungeon.notes().all(|note| note.param != "play.climax")
    });
}

#[test]
fn a_short_cut_opens_from_the_side_of_a_key_and_shortens_the_way_back() {
    assert_mostly(75, &["cave", "chain"], &[], |dungeon| {
        let (plan, contents, graph) = (&*dungeon.plan, &*dungeon.contents, &dungeon.walk().graph);
        let Some(door) = contents.doors.iter().position(|door| door.kind == DoorKind::OneWay) else {
            return false;
        };
        let key = contents.markers.iter().find(|marker| marker.lock.is_some()).unwrap().spot;
        let uses_it = |ends: [Spot; 2]| {
            let opens = |index: usize, from| {
                contents.doors[index].lock.is_none()
                    && contents.doors[index].kind != DoorKind::Secret
                    && !contents.doors[index].is_barred(&plan.doorways[index], from)
            };
            graph
                .search(plan, ends, opens)
                .unwrap()
                .iter()
                .any(|&node| graph.nodes[node as usize].doorway == Some(door as u32))
        };
        !uses_it([contents.start, key]) && uses_it([key, contents.start])
    });
}

#[test]
fn there_are_as_many_short_cuts_and_traps_as_asked_for_or_a_note() {
    assert_mostly(50, &["chain"], &["play.shortcuts=2", "play.traps=9"], |dungeon| {
        let count = dungeon.doors().filter(|door| door.opens_from().is_some()).count();
        assert_eq!(count < 2, dungeon.notes().any(|note| note.param == "play.shortcuts"));
        assert_eq!(dungeon.markers().filter(|marker| marker.trap().is_some()).count(), 9);
        count == 2
    });
}

#[test]
fn a_one_way_door_holds_from_behind_until_it_has_been_opened() {
    let dungeon = sound(&recipe("wards", &[]));
    let (plan, door) = (
        &*dungeon.plan,
        dungeon.contents.doors.iter().position(|door| door.kind == DoorKind::OneWay).unwrap(),
    );
    let (front, [from, to]) = (dungeon.contents.doors[door].opens_from.unwrap(), plan.doorways[door].span);
    let (middle, spot) =
        (from.midpoint(to), |at: glam::DVec2| Spot::under(plan, DVec3::new(at.x, 0.0, at.y)).unwrap());
    let passes = |game: &mut Game, way: glam::DVec2| {
        game.body = Game::new(&dungeon, spot(middle - way)).body;
        game.advance(&dungeon, Controls { way, runs: false, tries: true }, 0.3);
        (game.body.spot.at - middle).dot(way) > 0.0
    };
    let mut game = Game::new(&dungeon, dungeon.contents.start);
    assert!(!passes(&mut game, front - middle) && game.news == Some(News::Barred));
    assert!(passes(&mut game, middle - front) && game.news == Some(News::Unbarred));
    assert!(passes(&mut game, front - middle));
}

#[test]
fn a_lid_hides_a_pit_and_lets_whoever_steps_on_it_through() {
    let dungeon = sound(&recipe("rooms", &["levels.count=2", "levels.pits=3", "play.traps=4"]));
    let (plan, lids) = (
        &*dungeon.plan,
        Vec::from_iter(dungeon.markers().filter(|marker| marker.trap() == Some(TrapKind::Pit))),
    );
    assert_eq!(
        [
            plan.pits.len(),
            lids.len(),
            dungeon.model.nodes.iter().filter(|node| node.role == Role::Lid).count()
        ],
        [3, 2, 2]
    );
    assert!(lids.iter().all(|lid| lid.position()[1] == 0.0));
    let top = dungeon.contents.markers[lids[0].index].spot;
    let rim = plan.neighbours(top.sector).next().unwrap();
    let mut game = Game::new(&dungeon, Spot { sector: rim, at: geom::centroid(plan.outline(rim)) });
    (0..150).for_each(|_| {
        game.advance(&dungeon, Controls { way: top.at - game.body.spot.at, ..Controls::default() }, 0.05)
    });
    assert_eq!(plan.level_of(game.body.spot.sector), 1);
}

#[test]
fn a_map_ignores_all_four_unless_it_is_embellished() {
    let text = "#############\n#...#...#...#\n#...+...+...#\n#...#...#...#\n##+#######+##\n#...#...#...#\n#...+...+...#\n#...#...#...#\n#############\n";
    let mut map = Recipe::load_files([("ring.txt", text)]).unwrap();
    let drawn = sound(&map);
    assert!(drawn.model == sound(&plain(map.clone())).model && drawn.contents.climax.is_none());
    assert_eq!(map.why_idle("play.traps").as_deref(), Some("map.embellish is off"));
    let dungeon = sound(map.set("map.embellish", true).unwrap());
    assert!(
        dungeon.plan.gate.is_some()
            && dungeon.contents.climax.is_some()
            && map.why_idle("play.traps").is_none()
    );
    assert_eq!(dungeon.doors().filter(|door| door.kind() == DoorKind::OneWay).count(), 1);
    assert_eq!(dungeon.markers().filter(|marker| marker.kind() == MarkerKind::Trap).count(), 3);
}

#[test]
fn the_audit_finds_each_of_them_broken() {
    let whole = sound(&recipe("wards", &["wards.plan=keep"]));
    let broken = |damage: &dyn Fn(&mut Dungeon)| {
        let mut dungeon = whole.clone();
        damage(&mut dungeon);
        flaws(&dungeon)
    };
    assert_eq!(broken(&|dungeon| Arc::make_mut(&mut dungeon.plan).gate = None), [Flaw::NoWayIn]);
    for kind in [MarkerKind::Monster, MarkerKind::Treasure] {
        let weaken = |dungeon: &mut Dungeon| {
            let markers = Arc::make_mut(&mut dungeon.contents).markers.iter_mut();
            markers.filter(|marker| marker.kind == kind).for_each(|marker| marker.rank = Some(1));
        };
        assert_eq!(broken(&weaken), [Flaw::NoClimax]);
    }
    let disturb = |dungeon: &mut Dungeon| {
        let contents = Arc::make_mut(&mut dungeon.contents);
        let loud = contents.markers.iter().find(|marker| marker.kind == MarkerKind::Monster).unwrap().space;
        contents.climax.as_mut().unwrap().quiet = Some(loud);
    };
    assert_eq!(broken(&disturb), [Flaw::NoClimax]);
    let refit = |opens_from: bool| {
        move |dungeon: &mut Dungeon| {
            let contents = Arc::make_mut(&mut dungeon.contents);
            let (exit, door) =
                (contents.exit.at, contents.doors.iter_mut().find(|door| door.lock.is_some()).unwrap());
            *door = if opens_from {
                Fitting { opens_from: Some(exit), ..Fitting::of(DoorKind::OneWay) }
            } else {
                Fitting::of(DoorKind::Plain)
            };
        }
    };
    assert_eq!(broken(&refit(false)), [Flaw::ExitUnguarded]);
    assert!([Flaw::NoWayOn, Flaw::NeverOpens].iter().all(|flaw| broken(&refit(true)).contains(flaw)));
}

#[test]
fn figures_without_a_build_are_those_of_the_dungeon() {
    (0..rounds(40) as u64).into_par_iter().map(|number| Recipe::random(number, 3000)).for_each(|recipe| {
        let built = recipe.generate().map(|dungeon| dungeon.figures());
        assert_eq!(recipe.figures(), built, "{}", recipe.arguments());
        for figure in Figure::ALL {
            assert_eq!(
                recipe.check().and_then(|()| recipe.survey([figure])).map(|alone| alone.get(figure)),
                built.clone().map(|all| all.get(figure))
            );
        }
    });
}
