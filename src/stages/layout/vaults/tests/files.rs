//! The shipped shapes, and folders of the user's own.

use std::fs;

use glam::IVec2;
use tempfile::TempDir;

use super::super::place::{MARGIN, best_offset};
use super::{keeps_the_rules, map_of, vaults};
use crate::ExportOptions;
use crate::base::params::Folder;
use crate::base::seed::Seed;
use crate::base::tiles::Cell;
use crate::recipe::Recipe;
use crate::stages::layout::shapes::{Dictionary, NamedShape, parse};
use crate::tests::sound;
use crate::theme::Family;

const NOOK: &str = "name: Nook\nsize: small\nweight: 2\n##+###\n#...##\n+.O..+\n#....#\n######\n";

fn shipped() -> Vec<NamedShape> {
    let dictionary = Dictionary::read(&Folder::default(), "shapes").unwrap();
    Family::all().flat_map(|theme| dictionary.of(theme)).cloned().collect()
}

/// A folder with some files, and the default recipe with that folder.
fn with_files(files: &[(&str, &str)]) -> (TempDir, Recipe) {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let recipe = vaults(&[&format!("shapes={}", folder.path().display())]);
    (folder, recipe)
}

#[test]
fn the_shipped_shapes_are_many_distinct_and_more_than_rectangles() {
    let entries = shipped();
    assert!(entries.len() >= 44);
    let mut seen: Vec<Vec<IVec2>> = Vec::new();
    for NamedShape { name, shape, .. } in &entries {
        assert!(shape.tiles().count() < shape.size.element_product() as usize, "{name} is a rectangle");
        let forms: Vec<Vec<IVec2>> =
            (0..8).map(|turn| shape.turned(turn).tiles().map(|(at, _)| at).collect()).collect();
        assert!(!seen.contains(&forms[0]), "{name} has the outline of another");
        seen.extend(forms);
        let corner = 1 + best_offset(shape);
        let in_step = shape.exits.iter().all(|exit| (exit.door + corner).dot(exit.outward.perp()) & 1 == 1);
        assert!(in_step && shape.exits.len() >= 2, "{name} has too few exits, or one that is never used");
    }
}

#[test]
fn a_lopsided_shape_has_eight_forms_whose_exits_all_work() {
    let nook = &parse(NOOK, "").unwrap()[0].shape;
    let forms: Vec<_> = (0..8).map(|turn| nook.turned(turn)).collect();
    for (index, form) in forms.iter().enumerate() {
        assert!(!forms[..index].contains(form));
        assert!(form.exits.iter().all(|exit| form.exit_at(exit.door) == Some(*exit)));
    }
}

#[test]
fn a_merge_is_one_room_with_the_floor_of_both() {
    let (entries, mut merges) = (shipped(), 0);
    for (one, other) in entries.iter().zip(entries.iter().cycle().skip(5)) {
        let Some(merged) = one.shape.merged(&other.shape, IVec2::X) else { continue };
        let floors = [&one.shape, &other.shape, &merged].map(|shape| shape.tiles().count());
        assert!((floors[0].max(floors[1])..floors[0] + floors[1]).contains(&floors[2]));
        assert_eq!(merged.stray_tile(), None);
        merges += 1;
    }
    assert!(merges * 10 > entries.len() * 9);
}

#[test]
fn case_blank_lines_spaces_and_ragged_lines_read_like_the_clean_file() {
    let typed = "\n; mine\n NAME = Nook \n\nWeight:2.0\nSize: SMALL\n\n  +\n#...\t\n\n+.o..+  \n ....\n\n";
    assert_eq!(parse(typed, "file"), parse(NOOK, ""));
    assert_eq!(parse("+..", "cell").unwrap()[0].name, "cell");
}

#[test]
fn mistakes_name_their_file_and_line_and_what_is_allowed() {
    for (text, expected) in [
        ("name: A\nwieght: 2\n+..", ":2: there is no key \"wieght\"; the nearest is weight"),
        ("weight 2\n+..", ":1: 'w' in column 1 is no tile; use # or a space for rock"),
        ("weight: nan\n+..", ":1: weight is \"nan\", but must be a number from 0.001 to 1000"),
        ("size: huge\n+..", ":1: size is \"huge\", but must be small, medium or large"),
        ("name: A\nname: B\n+..", ":2: name is set twice"),
        ("+..\nweight: 2", ":2: the shape \"bad\" has no floor"),
        ("", ":1: the shape \"bad\" has no floor"),
        ("\nname: A\n...", ":2: the shape \"A\" has no exit"),
        ("+..\n\n##O\n##.", ":4: the floor in column 3 is cut off"),
        ("+..#O", ":1: the pillar in column 5 is cut off"),
        ("...\n.+.\n...", ":2: the exit in column 2 leads nowhere"),
        ("+O.", ":1: the exit in column 1 leads nowhere"),
        (&".".repeat(5000), ":1: the shape is too large; it may have 48 rows and columns"),
    ] {
        let message = with_files(&[("bad.txt", text)]).1.generate().unwrap_err().to_string();
        assert!(message.contains(&format!("bad.txt{expected}")), "{text:?} gave {message:?}");
    }
}

#[test]
fn a_saved_recipe_gives_the_same_dungeon_after_its_folder_is_gone() {
    let (folder, recipe) = with_files(&[("my rooms.TXT", NOOK)]);
    let (dungeon, saved) = (sound(&recipe), tempfile::tempdir().unwrap());
    assert!(dungeon.model != sound(&vaults(&[])).model);
    assert!(dungeon.rooms().all(|room| room.name().starts_with("Nook")));
    let paths = ["toml", "json", "glb"].map(|format| saved.path().join(format!("saved.{format}")));
    paths.iter().for_each(|path| _ = dungeon.export(path, &ExportOptions::default()).unwrap());
    folder.close().unwrap();
    for path in paths {
        assert!(Recipe::load(path).unwrap().generate().unwrap().model == dungeon.model);
    }
}

#[test]
fn a_file_named_after_a_theme_replaces_that_theme_alone() {
    let (_folder, mut recipe) = with_files(&[("Crypt.txt", NOOK)]);
    let map = map_of(&recipe);
    for room in &map.labels[..map.rooms.len()] {
        assert_eq!(room.name.as_ref().unwrap().starts_with("Nook"), room.theme.as_deref() == Some("crypt"));
    }
    let warnings = recipe.set("vaults.themes", "mine").unwrap().generate().unwrap().warnings();
    assert!(warnings[0].contains("crypt.txt is not used"), "{warnings:?}");
}

#[test]
fn the_largest_shape_needs_a_map_that_holds_it() {
    let hall = format!("+{}", format!("{}\n#", ".".repeat(46)).repeat(46));
    let (_folder, mut recipe) = with_files(&[("hall.txt", &hall)]);
    let message = recipe.generate().unwrap_err().to_string();
    assert!(message.ends_with(&format!("set vaults.height to {}", 46 + MARGIN)), "{message}");
    recipe.set("vaults.width", 46 + MARGIN).unwrap().set("vaults.height", 46 + MARGIN).unwrap();
    assert_eq!(sound(&recipe).rooms().count(), 1);
}

#[test]
fn any_shape_that_is_accepted_makes_a_sound_dungeon() {
    let mut random = Seed::new("scribbles").stream();
    let mut scribble = || {
        let [width, height] = [(); 2].map(|()| random.between(1, 6) as usize);
        let mut rows = vec![vec!['#'; width + 2]; height + 2];
        for (x, y) in (1..=width).flat_map(|x| (1..=height).map(move |y| (x, y))) {
            rows[y][x] = ['.', '.', '.', '.', '.', '#', '#', 'O'][random.below(8)];
        }
        (0..random.between(1, 3)).for_each(|_| rows[random.below(height + 2)][random.below(width + 2)] = '+');
        rows.iter()
            .flat_map(|row| row.iter().chain(&['\n']))
            .fold("name: Scribble\n".to_owned(), |text, &c| format!("{text}{c}"))
    };
    for seed in 0..6 {
        let shapes = std::iter::repeat_with(&mut scribble).filter(|text| parse(text, "").is_ok());
        let (_folder, mut recipe) = with_files(&[("all.txt", &shapes.take(15).collect::<String>())]);
        recipe.set_seed(seed).set("vaults.rooms", 60).unwrap();
        keeps_the_rules(&recipe);
        let tiles = sound(&recipe).plan.levels[0].tiles.clone().unwrap();
        assert!(tiles.places().any(|(x, y)| tiles.cell(x, y) == Cell::Pillar));
    }
}
