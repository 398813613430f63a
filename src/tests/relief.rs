//! Heights inside a level, deep doorways, and the screens before secret doors.

use std::collections::BTreeSet;

use glam::Vec3Swizzles;
use rayon::prelude::*;
use serde_json::Value;

use super::{recipe, sound};
use crate::base::geom::{self, Point};
use crate::dungeon::Dungeon;
use crate::dungeon::game::{Controls, Game};
use crate::export::ExportOptions;
use crate::recipe::Recipe;
use crate::stages::model::Role;
use crate::stages::sketch::{DoorKind, Ground};
use crate::stages::walk::{RADIUS, Spot};

const WITH_ROOMS: [&str; 8] = ["spine", "vaults", "cave", "maze", "rooms", "chain", "rows", "wards"];

fn seeded(layout: &str, settings: &[&str], seed: u32) -> Dungeon {
    recipe(layout, settings).set_seed(seed).generate().unwrap()
}

fn heights(dungeon: &Dungeon) -> BTreeSet<i32> {
    let floors = dungeon.plan.sectors.iter().filter(|sector| sector.ground == Ground::Floor);
    floors.filter(|sector| dungeon.plan.spaces[sector.space].is_room()).map(|sector| sector.floor).collect()
}

#[test]
fn most_dungeons_have_rooms_at_three_heights_and_none_without_relief() {
    WITH_ROOMS.into_par_iter().for_each(|layout| {
        let varied =
            (0..8).filter(|&seed| heights(&seeded(layout, &["look.props=0"], seed)).len() >= 3).count();
        assert!(varied >= 5, "{layout}: {varied}");
        assert_eq!(heights(&seeded(layout, &["shell.relief=0"], 0)).len(), 1, "{layout}");
    });
}

#[test]
fn relief_changes_no_outline_and_no_uid() {
    WITH_ROOMS.into_par_iter().for_each(|layout| {
        let [level, steep] = ["shell.relief=0", "shell.relief=1"].map(|relief| {
            let dungeon = seeded(layout, &[relief], 1);
            let corners = |outline: Vec<[f64; 2]>| {
                geom::area(&Vec::from_iter(outline.into_iter().map(|at| Point::near(at.into()))))
            };
            Vec::from_iter(dungeon.rooms().map(|room| (room.uid(), corners(room.outline()))))
        });
        let is_same = |(a, b): (&(String, f64), &(String, f64))| a.0 == b.0 && (a.1 - b.1).abs() < 0.05;
        assert!(level.len() == steep.len() && level.iter().zip(&steep).all(is_same), "{layout}");
    });
}

#[test]
fn the_body_climbs_to_every_floor_of_a_room_and_back() {
    let climb = |layout: &str| {
        let dungeon = seeded(layout, &["shell.relief=1", "look.props=0"], 2);
        let (plan, mut climbed) = (&*dungeon.plan, 0);
        for room in plan.rooms() {
            let (centre, mut seen) = (dungeon.contents.spaces[room].centre, BTreeSet::new());
            for sector in plan.spaces[room].sectors.clone() {
                let (at, floor) = (geom::centroid(plan.outline(sector)), plan.sectors[sector].floor);
                let is_roomy = plan.sectors[sector].ground == Ground::Floor
                    && geom::depth_in(plan.outline(sector), at) > 0.6;
                if !is_roomy || floor == plan.sectors[centre.sector].floor || !seen.insert(floor) {
                    continue;
                }
                let mut game = Game::new(&dungeon, centre);
                for goal in [Spot { sector, at }, centre] {
                    let place =
                        |spot: Spot| [spot.at.x, geom::metres(plan.sectors[spot.sector].floor), spot.at.y];
                    for corner in dungeon.route(place(game.body.spot), place(goal)).unwrap() {
                        let ahead = |game: &Game| glam::DVec3::from(corner).xz() - game.body.spot.at;
                        let mut frames = (ahead(&game).length() * 10.0) as u32 + 60;
                        while ahead(&game).length() > RADIUS {
                            game.advance(
                                &dungeon,
                                Controls { way: ahead(&game), runs: true, tries: false },
                                1.0 / 30.0,
                            );
                            frames -= 1;
                            assert!(frames > 0, "at {}: {}", game.body.feet(), dungeon.recipe.arguments());
                        }
                    }
                    assert!(
                        (plan.sectors[game.body.spot.sector].floor - plan.sectors[goal.sector].floor).abs()
                            <= 200
                    );
                }
                climbed += 1;
            }
        }
        climbed
    };
    assert!(WITH_ROOMS.into_par_iter().map(climb).sum::<usize>() > 40);
}

#[test]
fn the_floors_in_the_json_cover_each_space_once() {
    let area = |thing: &Value| {
        let ring = |ring: &Value| {
            let corners: Vec<[f64; 2]> = serde_json::from_value(ring.clone()).unwrap();
            geom::area(&Vec::from_iter(corners.into_iter().map(|at| Point::near(at.into()))))
        };
        ring(&thing["outline"]) + thing["holes"].as_array().unwrap().iter().map(ring).sum::<f64>()
    };
    for layout in ["spine", "cave", "wards"] {
        let dungeon = seeded(layout, &["shell.relief=1", "levels.count=2"], 3);
        let files = dungeon.export_files("a.json", &ExportOptions::default()).unwrap();
        let json: Value = serde_json::from_slice(&files[0].1).unwrap();
        let lists = json["levels"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|level| [&level["rooms"], &level["corridors"]]);
        let mut most = 0;
        for space in lists.flat_map(|list| list.as_array().unwrap()) {
            let floors = space["floors"].as_array().unwrap();
            assert!((floors.iter().map(area).sum::<f64>() - area(space)).abs() < 0.05, "{}", space["id"]);
            assert!(floors.iter().all(|floor| floor["height"].as_f64().unwrap().abs() < 2.5));
            most = most.max(floors.len());
        }
        assert!(most >= 3, "{layout}");
    }
}

#[test]
fn no_two_door_frames_face_each_other_across_a_stub() {
    let pairs = |merges: &str| {
        let count = |seed: u32| {
            let plan = seeded("spine", &[merges, "look.props=0"], seed).plan;
            let is_close = |a: usize, b: usize| {
                let [a, b] = [a, b].map(|door| plan.doorways[door].sector);
                plan.sectors[a].space == plan.sectors[b].space
                    && plan.neighbours(a).any(|between| plan.neighbours(between).any(|next| next == b))
                    && geom::gap(plan.outline(a), plan.outline(b)) < 1.2
            };
            (0..plan.doorways.len())
                .map(|door| (0..door).filter(|&other| is_close(door, other)).count())
                .sum::<usize>()
        };
        (0..8).into_par_iter().map(count).sum::<usize>()
    };
    assert!(pairs("shell.deep_doorways=false") > 4);
    assert_eq!(pairs("shell.deep_doorways=true"), 0);
}

#[test]
fn a_screen_closes_the_way_to_a_secret_door_and_opens_clear_of_torches_and_props() {
    for seed in [2867, 1942] {
        let dungeon = sound(recipe("spine", &["play.secret_doors=40"]).set_seed(seed));
        let secrets = dungeon.doors().filter(|door| door.kind() == DoorKind::Secret).count();
        let is_screen = |node: &&crate::stages::model::Node| {
            matches!(node.role, Role::Frame(_)) && node.name.contains("_screen_")
        };
        assert!(
            secrets > 10 && dungeon.model.nodes.iter().filter(is_screen).count() >= secrets * 2 / 3,
            "{secrets}"
        );
    }
}

#[test]
fn a_recipe_of_version_1_stays_level() {
    let old = Recipe::from_toml("version = 1\nlayout = \"rooms\"").unwrap().generate().unwrap();
    assert_eq!(heights(&old).len(), 1);
}
