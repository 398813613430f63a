//! What the viewer asks of a recipe, and the commands and advice that it gives.

use std::fs;

use super::{OverwriteCause, Recipe, map};
use crate::export::{ExportOptions, Target};
use crate::tests::recipe;

const CRYPT: &str = include_str!("../../tests/faults/crypt.txt");

#[test]
fn saving_replaces_the_open_recipe_but_no_map_and_no_other_file() {
    let folder = tempfile::tempdir().unwrap();
    let [open, other, map] = ["open.toml", "other.toml", "map.toml"].map(|name| folder.path().join(name));
    fs::write(&open, "map.file = 'map.toml' # mine").unwrap();
    fs::write(&other, "seed = 'theirs'").unwrap();
    fs::write(&map, CRYPT).unwrap();
    let mut recipe = Recipe::load(&open).unwrap();
    let causes = [&open, &other, &map].map(|path| Some(recipe.overwrites_on_save(path)?.cause));
    assert_eq!(causes, [None, Some(OverwriteCause::Foreign), Some(OverwriteCause::Source)]);
    assert_eq!(recipe.overwrites(&open, &ExportOptions::default())[0].cause, OverwriteCause::Source);
    assert!(recipe.save(&other, false).is_err() && Recipe::load(&map).unwrap().save(&map, false).is_err());

    let before = recipe.clone();
    recipe.export.options =
        ExportOptions::default().target(Target::Godot).levels([2]).max_lights(3).props(false);
    recipe.export.path = Some(folder.path().canonicalize().unwrap().join("out/{seed}.glb"));
    recipe.save(&open, false).unwrap();
    let saved = Recipe::load(&open).unwrap();
    assert!(saved == before && saved.export == recipe.export && saved.warnings().is_empty());
    assert!(fs::read_to_string(&open).unwrap().contains("# mine"));
}

#[test]
fn a_map_that_is_typed_into_the_panel_brings_its_levels() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, CRYPT).unwrap();
    let mut recipe = Recipe::new("map").unwrap();
    recipe.put_and_suit(None, map::FILE, map::FILE.parse(file.path().to_str().unwrap()).unwrap());
    assert_eq!(recipe, Recipe::load(&file).unwrap());
    assert_eq!(recipe.levels().count(), 2);
}

#[test]
fn a_command_names_only_files_that_still_give_the_dungeon() {
    let folder = tempfile::tempdir().unwrap();
    let [map, saved] = ["crypt.txt", "saved.toml"].map(|name| folder.path().join(name));
    fs::write(&map, CRYPT).unwrap();
    Recipe::load(&map).unwrap().save(&saved, false).unwrap();
    let mut recipe = Recipe::load(&saved).unwrap();
    recipe.set_seed(7).set("levels.count", 1).unwrap();
    let flags = format!("--layout map --seed=7 --set map.file={} --set levels.count=1", map.display());
    assert_eq!(recipe.arguments(), flags);
    fs::write(&map, CRYPT.replace('O', ".")).unwrap();
    assert_eq!(recipe.arguments(), format!("{} --seed=7 --set levels.count=1", saved.display()));
    fs::remove_file(&saved).unwrap();
    let arguments = recipe.arguments();
    let inline = arguments.strip_prefix("--toml '").unwrap().strip_suffix('\'').unwrap();
    assert!(Recipe::from_toml(inline).unwrap().generate().unwrap().model == recipe.generate().unwrap().model);
    assert!(!inline.contains('/') && !inline.contains("wall_height"), "{inline}");
    assert_eq!(Recipe::default().set_seed(" a").arguments(), "--toml 'seed = \" a\"'");
}

#[test]
fn every_piece_of_advice_leads_to_a_recipe_that_is_accepted() {
    for (layout, settings) in [
        ("spine", &["spine.columns=400", "spine.rows=201", "levels.count=2"][..]),
        ("spine", &["spine.columns=400", "spine.rows=400", "levels.count=20"]),
        ("spine", &["spine.columns=400", "spine.rows=400", "spine.spacing=40"]),
        ("spine", &["levels.count=2", "level.2.spine.rows=400", "level.2.spine.spacing=40"]),
        ("maze", &["maze.width=1000", "maze.height=1000", "levels.count=3", "shell.cell_size=6"]),
        ("rooms", &["rooms.room_min_size=30", "rooms.width=20", "rooms.height=20"]),
    ] {
        let refused = recipe(layout, settings);
        let message = refused.check().unwrap_err().to_string();
        let (_, advice) = message.rsplit_once("; set ").unwrap_or_else(|| panic!("{message}"));
        for way in advice.split(" or ") {
            let mut advised = refused.clone();
            for (name, value) in way.split(" and ").map(|change| change.split_once(" to ").unwrap()) {
                advised.set(name, value.trim_end_matches(',')).unwrap();
            }
            assert_eq!(advised.check(), Ok(()), "{way} of {message}");
        }
    }
}
