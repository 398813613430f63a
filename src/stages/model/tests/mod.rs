//! Tests of the whole model: shells, doors and props together.

mod ceilings;
mod leaves;
mod overlaps;
mod seams;
mod water;

use crate::recipe::Recipe;
use crate::tests::recipe;

/// A few rooms on a small map.
fn few_rooms(seed: u32, settings: &[&str]) -> Recipe {
    let small = ["rooms.width=20", "rooms.height=20", "rooms.max_rooms=3"];
    recipe("rooms", &[&small, settings].concat()).set_seed(seed).clone()
}

fn typed(map: &str) -> Recipe {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, map).unwrap();
    Recipe::load(&file).unwrap()
}
