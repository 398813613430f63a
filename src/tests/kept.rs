//! Meshes that are kept from the build before are those that a fresh build would make.

use rayon::prelude::*;

use super::identity::nudged;
use super::{any_value, recipe};
use crate::base::seed::Seed;
use crate::dungeon::pipeline::Generator;
use crate::recipe::{Recipe, params_of};

#[test]
fn a_build_with_kept_meshes_equals_a_fresh_one() {
    let walk = |number: usize| {
        let (mut recipe, mut random) =
            (Recipe::random(number as u64, 2500), Seed::new("kept").nth(number).stream());
        let (mut generator, mut partly_kept) = (Generator::default(), 0);
        generator.generate(&recipe).unwrap();
        let params: Vec<_> = params_of(recipe.layout(Some(1))).collect();
        for _ in 0..10 {
            let param = params[random.below(params.len())];
            let next = nudged(&recipe, param).filter(|_| random.chance(0.7)).unwrap_or_else(|| {
                let mut next = recipe.clone();
                next.put_and_suit(None, param, any_value(param, &mut random));
                next
            });
            if next.whole_size() > 5000 || next.check().is_err() {
                continue;
            }
            let (kept, fresh) = (generator.generate(&next).unwrap(), next.generate().unwrap());
            assert!(kept.model == fresh.model, "from {}\nto {}", recipe.arguments(), next.arguments());
            let ([extruded, all], has_run) =
                (generator.extruded(), kept.timings().iter().any(|stage| stage.0 == "extrude"));
            partly_kept += usize::from(has_run && (1..all).contains(&extruded));
            recipe = next;
        }
        partly_kept
    };
    let count = super::sweeps::rounds(50);
    let partly_kept: usize = (0..count).into_par_iter().map(walk).sum();
    assert!(partly_kept > count / 2, "{partly_kept}");
}

#[test]
fn one_more_room_extrudes_only_what_lies_beside_it() {
    let mut recipe = recipe("rows", &["rows.rooms=410", "rows.per_row=20"]);
    let mut generator = Generator::default();
    generator.generate(&recipe).unwrap();
    assert_eq!(generator.extruded()[0], generator.extruded()[1]);
    generator.generate(recipe.set("rows.rooms", 411).unwrap()).unwrap();
    let [extruded, all] = generator.extruded();
    assert!(extruded >= 2 && extruded * 20 <= all, "{extruded} of {all}");
}
