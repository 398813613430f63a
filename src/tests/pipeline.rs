//! Stages run only when they must, and never give a stale result.

use std::sync::Arc;

use super::sweeps::contents;
use super::{any_value, recipe};
use crate::base::progress::Progress;
use crate::base::seed::Seed;
use crate::dungeon::pipeline::Generator;
use crate::recipe::{LAYOUT, Recipe, params_of};
use crate::stages::layout;

#[test]
fn a_change_reruns_only_the_stages_that_it_reaches() {
    let (mut generator, mut recipe) = (Generator::default(), recipe("spine", &[]));
    generator.generate(&recipe).unwrap();
    let mut stages = |name: &str, value: f64| {
        let dungeon = generator.generate(recipe.set(name, value).unwrap()).unwrap();
        dungeon.timings().iter().map(|(stage, _)| *stage).collect::<Vec<_>>()
    };
    assert_eq!(stages("shell.wall_height", 4.0), ["extrude", "assemble"]);
    assert_eq!(stages("shell.wall_height", 4.0), [""; 0]);
    assert_eq!(stages("look.torch_spacing", 5.0), ["furnish", "extrude", "assemble"]);
    for (name, value) in [("play.locks", 2.0), ("look.props", 0.9), ("look.torch_strength", 9.0)] {
        assert_eq!(stages(name, value), ["furnish", "assemble"], "{name}");
    }
    // Rooms get other purposes, and their ceilings follow those.
    assert_eq!(stages("play.seed", 2.0), ["furnish", "extrude", "assemble"]);
    assert_eq!(stages("shell.relief", 1.0), ["relief", "plan", "furnish", "extrude", "assemble"]);
    assert_eq!(stages("levels.pits", 2.0), [""; 0]);
    assert_eq!(
        stages("spine.loops", 0.5),
        ["lay out", "stack", "edit", "relief", "plan", "furnish", "extrude", "assemble"]
    );
}

#[test]
fn after_any_edits_failures_and_cancels_the_result_equals_a_fresh_build() {
    let mut random = Seed::new("edits").stream();
    let (mut generator, mut recipe) = (Generator::default(), recipe("spine", &[]));
    let (mut built, mut cancelled, mut refused) = (0, 0, 0);
    for _ in 0..150 {
        let params: Vec<_> = params_of(recipe.layout(None)).collect();
        let (param, before) = (params[random.below(params.len())], recipe.clone());
        recipe.put(None, param, any_value(param, &mut random));
        if random.chance(0.05) {
            recipe.set("layout", "spine").unwrap().set("spine.room_radius_min", 15).unwrap();
        } else if random.chance(0.05) {
            recipe.set(LAYOUT.name, layout::NAMES[random.below(layout::NAMES.len())]).unwrap();
        }
        // Large dungeons would show no more, and take long.
        if recipe.whole_size() > 10_000 {
            recipe = before;
            continue;
        }
        let stages = ["lay out", "stack", "edit", "relief", "plan", "furnish", "extrude", "assemble"];
        let progress = Arc::new(Progress::cancelling_at(stages.get(random.below(10)).copied()));
        match generator.generate_watched(&recipe, &progress) {
            Ok(Some(dungeon)) => {
                let fresh = recipe.generate().unwrap();
                assert!(dungeon.model == fresh.model, "{}", recipe.arguments());
                assert_eq!((contents(&dungeon), dungeon.warnings()), (contents(&fresh), fresh.warnings()));
                built += 1;
            }
            Ok(None) => cancelled += 1,
            Err(_) => (recipe, refused) = (before, refused + 1),
        }
    }
    assert!(built > 40 && cancelled > 20 && refused > 0, "{built} {cancelled} {refused}");
}

#[test]
fn a_build_cancelled_inside_a_stage_leaves_the_generator_sound() {
    let recipe = recipe("spine", &["spine.columns=20", "spine.rows=20"]);
    let fresh = recipe.generate().unwrap();
    for stage in ["furnish", "extrude", "assemble"] {
        let (mut generator, progress) =
            (Generator::default(), Arc::new(Progress::cancelling_inside(stage, 9)));
        assert!(generator.generate_watched(&recipe, &progress).unwrap().is_none());
        assert!(
            progress.stage() == stage && progress.fraction() > 0.0 && progress.fraction() < 1.0,
            "{stage}"
        );
        let second = generator.generate(&recipe).unwrap();
        assert_eq!(second.timings()[0].0, stage);
        assert!(second.model == fresh.model && contents(&second) == contents(&fresh));
    }
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let on = |threads, recipe: &Recipe| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| recipe.generate().unwrap())
    };
    // The corridor of a maze is large enough to be split over threads.
    for recipe in
        [recipe("spine", &["spine.columns=30", "spine.rows=30"]), recipe("maze", &[]), recipe("cave", &[])]
    {
        assert!(on(1, &recipe).model == on(4, &recipe).model);
    }
}

#[test]
fn a_build_in_the_shortest_turns_ends_and_gives_the_same_dungeon() {
    let (mut generator, progress) = (Generator::default(), Arc::<Progress>::default());
    for recipe in [recipe("spine", &["levels.count=2"]), recipe("spine", &[]), recipe("cave", &[])] {
        let fresh = recipe.generate().unwrap();
        let turn = |turns| {
            progress.begin_turn(std::time::Duration::ZERO);
            generator.generate_watched(&recipe, &progress).unwrap().map(|dungeon| (turns, dungeon))
        };
        let (turns, dungeon) = (1..fresh.plan.spaces.len() + 10).find_map(turn).unwrap();
        assert!(turns >= fresh.timings().len(), "{turns}");
        assert!(dungeon.model == fresh.model && contents(&dungeon) == contents(&fresh));
    }
}
