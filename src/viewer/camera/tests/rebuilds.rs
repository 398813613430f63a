//! No rebuild strands the camera.

use bevy::prelude::*;

use super::Viewing;
use crate::base::params::Value;
use crate::base::seed::{Seed, Stream};
use crate::recipe::{LAYOUT, Recipe, any_value, params_of};
use crate::stages::layout::LAYOUTS;
use crate::tests::recipe;
use crate::tests::sweeps::rounds;
use crate::viewer::intent::{Intent, Jump, Mode, ViewArea};

/// After a slider, a seed, another layout or an undo.
fn changed(history: &[Recipe], random: &mut Stream) -> Recipe {
    let mut recipe = history[history.len() - 1].clone();
    match random.below(7) {
        0 => _ = recipe.set_seed(random.word()),
        1 => _ = recipe.set("level.2.seed", random.word()),
        2 => _ = recipe.set("levels.count", 1 + random.below(3)),
        3 => recipe = history[random.below(history.len())].clone(),
        4 if random.chance(0.4) => {
            recipe.put_and_suit(None, &LAYOUT, Value::Text(LAYOUTS[random.below(LAYOUTS.len())].name.into()))
        }
        _ => {
            // The first are those that size it.
            let params = Vec::from_iter(params_of(recipe.layout(None)));
            let among = if random.chance(0.5) { 3 } else { params.len() };
            let param = params[random.below(among)];
            recipe.put_and_suit(None, param, any_value(param, random));
        }
    }
    let is_quick = recipe.check().is_ok() && recipe.whole_size() <= 12_000;
    if is_quick { recipe } else { changed(history, random) }
}

#[test]
fn after_any_slider_seed_or_undo_the_dungeon_is_in_view() {
    for round in 0..rounds(12) {
        let mut random = Seed::new("rebuilds").nth(round).stream();
        let mut history = vec![recipe(LAYOUTS[round % LAYOUTS.len()].name, &["shell.ceilings=flat"])];
        let mut viewing = Viewing::of(&history[0]);
        for step in 0..8 {
            let rooms = Vec::from_iter(viewing.dungeon().plan.rooms());
            viewing.jump(Jump::Mode([Mode::Overview, Mode::Top][random.below(2)]));
            viewing.jump(Jump::Everything);
            let stance = random.below(6);
            if stance > 1 {
                viewing.jump(Jump::Space(rooms[random.below(rooms.len())]));
            }
            if stance > 2 {
                viewing.jump(Jump::Mode([Mode::Fly, Mode::Walk, Mode::Tour][stance - 3]));
            }
            let (before, mode) = (viewing.dungeon(), viewing.rig().mode);
            let room =
                viewing.space().map(|space| (before.plan.spaces[space].uid, before.plan.spaces[space].level));
            history.push(changed(&history, &mut random));
            viewing.rebuild(&history[step + 1]);

            let (after, whole, corners) =
                (viewing.dungeon(), viewing.get::<ViewArea>().whole(), viewing.all_corners());
            let case = format!("round {round}, step {step}, stance {stance}: {}", after.recipe.arguments());
            assert_eq!(viewing.rig().mode, mode, "{case}");
            match stance {
                0 | 1 => {
                    let size = corners.iter().fold(Rect::EMPTY, |all, &at| all.union_point(at)).size();
                    assert!(
                        corners.iter().all(|&at| whole.inflate(0.03).contains(at))
                            && size.max_element() > 0.7,
                        "{size}, {case}"
                    );
                }
                2 => {
                    let outline = |space: usize| {
                        viewing.corners(space).into_iter().fold(Rect::EMPTY, |all, at| all.union_point(at))
                    };
                    assert!(
                        (0..after.plan.spaces.len()).any(|space| !outline(space).intersect(whole).is_empty()),
                        "{case}"
                    );
                }
                3 | 4 => {
                    let (uid, level) = room.unwrap();
                    let [old, new] = [&before, &after].map(|it| {
                        (
                            it.recipe.level_seed(Some(level as u32 + 1)),
                            it.recipe.layout(Some(level as u32 + 1)).name,
                        )
                    });
                    let own =
                        after.plan.spaces.iter().position(|space| space.uid == uid).filter(|_| old == new);
                    assert!(viewing.space().is_some(), "{case}");
                    if own.is_some() || old != new {
                        assert_eq!(viewing.space(), own.or(Some(after.plan.entrance)), "{case}");
                    }
                }
                _ => assert!(viewing.space().is_some(), "{case}"),
            }
        }
    }
}

#[test]
fn a_small_change_leaves_the_camera_and_the_selection_alone() {
    let mut recipe = recipe("spine", &["levels.count=2"]);
    let mut viewing = Viewing::of(&recipe);
    let room = viewing.dungeon().plan.rooms().last().unwrap();
    viewing.act(Intent { click: viewing.pose().project(viewing.middle(room)), ..default() });
    let (pose, uid) = (viewing.pose(), viewing.dungeon().plan.spaces[room].uid);
    viewing
        .rebuild(recipe.set("spine.corridor_width", 2.6).unwrap().set("spine.dead_end_rooms", 0.8).unwrap());
    assert_eq!((viewing.pose(), viewing.dungeon().plan.spaces[viewing.selected().unwrap()].uid), (pose, uid));
}
