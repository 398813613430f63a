//! The meshes of a large dungeon are made when they are needed, and are then those that it would have had.

use super::{recipe, sound};
use crate::dungeon::Dungeon;
use crate::export::{ExportOptions, Target};
use crate::recipe::Recipe;
use crate::stages::model::{Role, extrude};

/// With all its meshes made at once, and with all due.
fn both_ways(recipe: &Recipe) -> [Dungeon; 2] {
    let (dungeon, shells) =
        (recipe.generate().unwrap(), Vec::from_iter(recipe.levels().map(|it| recipe.group(it))));
    [usize::MAX, 0].map(|at_once| Dungeon {
        model: extrude(&dungeon.plan, &dungeon.contents, &shells, at_once).into(),
        ..dungeon.clone()
    })
}

#[test]
fn every_export_has_the_same_bytes_and_plain_gltf_keeps_no_mesh() {
    let usual = || ExportOptions::default().textures(false);
    for recipe in
        [recipe("spine", &["levels.count=2", "spine.columns=4"]), recipe("cave", &["cave.width=40"])]
    {
        let [whole, due] = both_ways(&recipe);
        let compare = |name: &str, options: ExportOptions| {
            let [one, other] = [&whole, &due].map(|it| it.export_files(name, &options).unwrap());
            assert!(one == other, "{name} with {options:?}");
        };
        compare("a.json", usual());
        for options in
            [usual(), usual().levels([1]).ceilings(false), usual().target(Target::Godot).merge_meshes(true)]
        {
            compare("a.glb", options);
        }
        assert_eq!(due.model.meshes.kept_bays(), 0);
        compare("a.glb", usual().compress(true));
        assert_eq!(due.model.meshes.kept_bays(), due.plan.spaces.len());
        assert!(due.audit().is_empty());
    }
}

#[test]
fn the_corridor_of_a_large_maze_is_in_bays_that_are_sealed_in_every_theme() {
    for theme in crate::theme::NAMES {
        let settings = ["maze.width=81", "maze.height=81", "maze.trim_passes=0", "look.props=0"];
        let dungeon = sound(recipe("maze", &settings).set("look.theme", theme).unwrap().set_seed(theme));
        let bays = dungeon.model.nodes.iter().filter(|node| matches!(node.role, Role::Bay(_))).count();
        assert!(bays > 20, "{theme}: {bays}");
    }
}

#[test]
fn no_preset_has_bays_or_meshes_that_are_due() {
    for (name, _) in crate::recipe::PRESETS {
        let model = Recipe::preset(name).unwrap().generate().unwrap().model;
        assert!(
            model.meshes.is_whole() && model.nodes.iter().all(|node| !matches!(node.role, Role::Bay(_))),
            "{name}"
        );
    }
}
