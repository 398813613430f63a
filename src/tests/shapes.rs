//! What becomes of tiles: rounded walls in caves, and corners that are parted.

use rayon::prelude::*;

use super::damage::{built, flaws};
use super::sweeps::rounds;
use super::unsolvable::drawn;
use super::{recipe, sound};
use crate::base::geom::{self, Bounds, Point, metres};
use crate::base::tiles::Cell;
use crate::stages::plan::Plan;

fn walls(plan: &Plan) -> impl Iterator<Item = usize> {
    (0..plan.edges.len()).filter(|&edge| plan.twin(edge).is_none())
}

/// Small caves, smooth and ragged, each with the width of its tiles.
fn caves(settings: &[&str]) -> impl ParallelIterator<Item = (std::sync::Arc<Plan>, i32, String)> {
    (0..rounds(12)).into_par_iter().map(move |round| {
        let (mut recipe, cell) = (recipe("cave", settings), [1400, 2000, 3333][round % 3]);
        recipe.set_seed(round).set("cave.width", 40).unwrap().set("cave.height", 30).unwrap();
        recipe
            .set("shell.cell_size", metres(cell))
            .unwrap()
            .set("cave.iterations", [0, 1, 3, 7][round % 4])
            .unwrap();
        (sound(&recipe).plan, cell, recipe.arguments())
    })
}

#[test]
fn rounding_leaves_each_tile_its_centre() {
    caves(&["play.way_in=none", "play.climax=false", "play.shortcuts=0"]).for_each(
        |(plan, cell, arguments)| {
            let tiles = plan.levels[0].tiles.as_ref().unwrap();
            for (x, y) in tiles.places() {
                let is_floor =
                    plan.sectors_at(Point::new(x * cell + cell / 2, y * cell + cell / 2)).next().is_some();
                assert_eq!(is_floor, tiles.cell(x, y) != Cell::Rock, "{x} {y}: {arguments}");
            }
        },
    );
}

#[test]
fn rounding_leaves_passages_a_metre_wide_and_rock_between_them() {
    caves(&["levels.count=2", "levels.stairs=3"]).for_each(|(plan, _, arguments)| {
        let floor = |edge| plan.sectors[plan.sector_of(edge)].floor;
        for wall in walls(&plan) {
            // Walls this near along the same line make a nook or a spur, not a passage.
            let along = |step: fn(&Plan, usize) -> usize| {
                let plan = &*plan;
                std::iter::successors(Some(wall), move |&wall| Some(step(plan, wall))).take(6)
            };
            let own: Vec<usize> = along(Plan::next_wall).chain(along(Plan::previous_wall)).collect();
            let [from, to] = plan.ends(wall);
            let near = plan.sectors_near(Bounds::of([from, to]).grown(1000));
            for other in near.flat_map(|sector| plan.sectors[sector].edges.clone()) {
                if plan.twin(other).is_some() || floor(other) != floor(wall) || own.contains(&other) {
                    continue;
                }
                let nearest = geom::nearest_on(plan.ends(other).map(Point::metres), from.metres());
                let mut between = plan.sectors_at(Point::near(nearest.midpoint(from.metres())));
                let faces = geom::turn(plan.ends(other)[0], plan.ends(other)[1], from) > 0;
                let is_open = faces && between.any(|sector| plan.sectors[sector].floor == floor(wall));
                let least = if is_open { 1.0 } else { 0.399 };
                assert!(nearest.distance(from.metres()) >= least, "{least} m at {from:?}: {arguments}");
            }
        }
    });
}

#[test]
fn the_walls_of_a_cave_bend_gently_and_run_every_way() {
    let plan = sound(&recipe("cave", &[])).plan;
    let way = |wall| (plan.ends(wall)[1].metres() - plan.ends(wall)[0].metres()).normalize();
    let count = walls(&plan).count();
    let sharp = walls(&plan).filter(|&wall| way(wall).dot(way(plan.next_wall(wall))) < 0.5).count();
    let square = walls(&plan).filter(|&wall| way(wall).abs().min_element() < 0.02).count();
    assert!(sharp * 50 < count && square * 10 < count, "{sharp} and {square} of {count}");
}

#[test]
fn rooms_that_meet_only_at_a_corner_are_parted() {
    for map in [
        "00.#\n00.#\n##11\n##11",
        "#.00\n#.00\n11##\n11##",
        "00##\n00##\n..11\n##11",
        "##00\n##00\n11..\n11##",
        "00..\n00..\n..11\n..11",
    ] {
        assert_eq!(flaws(&built(&[drawn(map)])), [], "\n{map}");
    }
}
