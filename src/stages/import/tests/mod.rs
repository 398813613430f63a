//! Tests of maps that are read and built, and of all readers with files as people save them.

mod contents;
mod formats;
mod fuzz;
mod joined;
mod saved;
mod typed;

use std::fs;

use crate::base::error::Result;
use crate::dungeon::Dungeon;
use crate::export::ExportOptions;
use crate::recipe::Recipe;
use crate::tests::sound;

const WATABOU: &str = include_str!("files/tomb.json");
const DONJON: &str = include_str!("files/cellar.json");
const TABLE: &str = include_str!("files/cellar.tsv");
const TEXT: &str = include_str!("files/keep.txt");
const MAPS: [&str; 4] = [WATABOU, DONJON, TABLE, TEXT];

/// Opens a file whose name tells nothing, and which is gone afterwards.
fn open(content: impl AsRef<[u8]>) -> Result<Recipe> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, content).unwrap();
    Recipe::load(&file)
}

#[track_caller]
fn built(content: &str) -> Dungeon {
    sound(&open(content).unwrap())
}

#[track_caller]
fn assert_refused(content: impl AsRef<[u8]>, expected: &str) {
    let message = open(content).and_then(|recipe| recipe.check()).unwrap_err().to_string();
    assert!(message.contains(expected), "{message:?} lacks {expected:?}");
}

fn exported(dungeon: &Dungeon, extension: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join(format!("out.{extension}"));
    dungeon.export(&file, &ExportOptions::default()).unwrap();
    fs::read(file).unwrap()
}

fn written(dungeon: &Dungeon, extension: &str) -> String {
    String::from_utf8(exported(dungeon, extension)).unwrap()
}

/// The kinds of its doors, sorted by name.
fn door_kinds(dungeon: &Dungeon) -> String {
    let mut kinds: Vec<&str> = dungeon.doors().map(|door| door.kind().name()).collect();
    kinds.sort_unstable();
    kinds.join(" ")
}
