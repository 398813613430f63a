//! The controller that the viewer uses, driven through whole dungeons and at their walls.

use glam::{DVec2, Vec3Swizzles};
use rayon::prelude::*;

use super::damage::built;
use super::routes::any_spot;
use super::sweeps::rounds;
use super::unsolvable::drawn;
use super::{DEEP, recipe};
use crate::base::geom::{self, Point, heading};
use crate::base::seed::Seed;
use crate::dungeon::Dungeon;
use crate::dungeon::game::{Controls, Game, News, walkthrough};
use crate::stages::layout::NAMES;
use crate::stages::walk::{RADIUS, Spot};

const FRAME: f64 = 1.0 / 30.0;

fn running(way: DVec2) -> Controls {
    Controls { way, runs: true, tries: false }
}

/// Each layout three levels deep with three locks, on small and on usual tiles in turn.
fn dungeons() -> impl ParallelIterator<Item = Dungeon> {
    (0..rounds(2) * NAMES.len()).into_par_iter().map(|round| {
        let (mut recipe, seed) = (recipe(NAMES[round % NAMES.len()], &DEEP), round / NAMES.len());
        recipe.set_seed(seed).set("play.locks", 3).unwrap().set("levels.pits", seed % 2 * 4).unwrap();
        recipe.set("shell.cell_size", [2.0, 1.4, 1.4, 2.0][seed % 4]).unwrap().generate().unwrap()
    })
}

#[test]
fn the_body_walks_from_the_entrance_to_the_exit() {
    let play = |dungeon: Dungeon| {
        let mut game = Game::new(&dungeon, dungeon.contents.start);
        for corner in walkthrough(&dungeon) {
            let ahead = |game: &Game| corner.xz() - game.body.spot.at;
            let mut frames = (ahead(&game).length() * 10.0) as u32 + 60;
            while ahead(&game).length() > RADIUS {
                game.advance(&dungeon, running(ahead(&game)), FRAME);
                frames -= 1;
                let (feet, arguments) = (game.body.feet(), || dungeon.recipe.arguments());
                assert!(frames > 0 && !game.body.is_falling(), "at {feet} for {corner}: {}", arguments());
            }
        }
        assert_eq!(game.news, Some(News::Finished), "{}", dungeon.recipe.arguments());
        assert_eq!(dungeon.plan.level_of(game.body.spot.sector), 2);
        dungeon
            .contents
            .doors
            .iter()
            .zip(&game.is_open)
            .filter(|(door, is_open)| door.lock.is_some() && **is_open)
            .count()
    };
    let unlocked: usize = dungeons().map(play).sum();
    assert!(unlocked >= NAMES.len(), "{unlocked}");
}

#[test]
fn no_speed_or_frame_takes_the_body_through_a_wall() {
    dungeons().for_each(|dungeon| {
        let (plan, mut random) = (&*dungeon.plan, Seed::new("ramming").stream());
        for _ in 0..12 {
            let mut game = Game::new(&dungeon, any_spot(plan, &mut random));
            for _ in 0..10 {
                let Spot { sector, at } = game.body.spot;
                let corner = plan.outline(sector)[random.below(plan.outline(sector).len())];
                let way = if random.chance(0.7) { corner.metres() - at } else { random.in_disc() };
                let seconds = [0.25, 0.9, 1e9][random.below(3)];
                game.advance(&dungeon, Controls { tries: true, ..running(way) }, seconds);
                let Spot { sector, at: to } = game.body.spot;
                let is_inside = geom::depth_in(plan.outline(sector), to) > -1e-9
                    && game.body.feet().y >= geom::metres(plan.sectors[sector].floor);
                assert!(is_inside, "from {at} to {to}: {}", dungeon.recipe.arguments());
            }
        }
    });
}

#[test]
fn a_locked_door_holds_until_one_has_its_key() {
    dungeons().for_each(|dungeon| {
        let plan = &*dungeon.plan;
        for (doorway, door) in plan.doorways.iter().zip(&dungeon.contents.doors) {
            let Some(lock) = door.lock else { continue };
            let ([from, to], middle) = (doorway.span, doorway.span[0].midpoint(doorway.span[1]));
            for through in [from - to, to - from].map(|across| across.normalize().perp()) {
                let (at, floor) = (middle - through * 0.45, geom::metres(plan.sectors[doorway.sector].floor));
                let before = Spot::under(plan, glam::DVec3::new(at.x, floor, at.y)).unwrap();
                let progress = |keys: &[usize], angle: f64| {
                    let mut game = Game { keys: keys.to_vec(), ..Game::new(&dungeon, before) };
                    game.advance(
                        &dungeon,
                        Controls { tries: true, ..running(through.rotate(heading(angle))) },
                        0.3,
                    );
                    (game.body.spot.at - middle).dot(through)
                };
                let holds =
                    [-0.9, -0.4, 0.0, 0.4, 0.9].into_iter().all(|angle| progress(&[], angle) < -RADIUS * 0.9);
                assert!(holds && progress(&[lock], 0.0) > 0.3, "at {middle}: {}", dungeon.recipe.arguments());
            }
        }
    });
}

#[test]
fn the_body_slides_along_a_wall_into_the_corner() {
    let mut dungeon = built(&[drawn("00000000\n00000000")]);
    std::sync::Arc::make_mut(&mut dungeon.contents).spaces[0].blockers.clear();
    let mut game = Game::new(&dungeon, Spot { sector: 0, at: DVec2::new(1.0, RADIUS) });
    let mut run = || {
        game.advance(&dungeon, running(DVec2::new(4.0, -3.0)), 1.0);
        Point::near(game.body.spot.at)
    };
    assert_eq!([run(), run(), run()], [6600, 12_200, 15_650].map(|x| Point::new(x, 350)));
}

#[test]
fn the_body_falls_down_a_pit_into_the_room_below() {
    let fall = |dungeon: Dungeon| {
        let plan = &*dungeon.plan;
        for pit in &plan.pits {
            let rim = plan.neighbours(pit.top).next().unwrap();
            let [at, middle] = [rim, pit.top].map(|sector| geom::centroid(plan.outline(sector)));
            let mut game = Game::new(&dungeon, Spot { sector: rim, at });
            for _ in 0..150 {
                game.advance(&dungeon, running(middle - game.body.spot.at), FRAME);
            }
            let floor = geom::metres(plan.sectors[pit.bottom].floor);
            assert_eq!(
                (game.body.spot.sector, game.body.feet().y),
                (pit.bottom, floor),
                "{}",
                dungeon.recipe.arguments()
            );
            assert!(game.news.is_some() && plan.spaces[plan.sectors[pit.bottom].space].is_room());
        }
        plan.pits.len()
    };
    assert!(dungeons().map(fall).sum::<usize>() >= NAMES.len());
}
