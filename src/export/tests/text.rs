use super::{CRYPT, typed, written};
use crate::base::seed::Seed;
use crate::dungeon::Dungeon;
use crate::recipe::Recipe;
use crate::tests::{any_recipe, recipe};

/// With floor for the start, and rock for columns.
pub(super) fn floor_only(text: &str) -> String {
    text.replace('@', ".").replace('O', "#")
}

/// How many separate groups the characters in `letters` form.
pub(super) fn groups(text: &str, letters: &str, by_corners: bool) -> usize {
    let width = text.find('\n').unwrap() as isize + 1;
    let steps = [1, -1, width, -width, width + 1, width - 1, 1 - width, -1 - width];
    let mut left: Vec<bool> = text.chars().map(|letter| letters.contains(letter)).collect();
    let mut count = 0;
    for first in 0..left.len() {
        count += usize::from(left[first]);
        let mut waiting = vec![first];
        while let Some(at) = waiting.pop() {
            if left.get_mut(at).is_some_and(std::mem::take) {
                waiting.extend(
                    steps[..if by_corners { 8 } else { 4 }].iter().map(|&step| at.wrapping_add_signed(step)),
                );
            }
        }
    }
    count
}

/// By Euler's formula, from the sectors and the edges that they share.
fn loops(dungeon: &Dungeon) -> usize {
    let plan = &dungeon.plan;
    (0..plan.edges.len()).filter_map(|edge| plan.twin(edge)).count() / 2 + 1 - plan.sectors.len()
}

#[track_caller]
fn assert_same_shape(recipe: &Recipe) {
    let dungeon = recipe.generate().unwrap();
    let (text, how) = (floor_only(&written(&dungeon, "a.txt")), recipe.arguments());
    // Steps put corners inside the floor, which would count as loops.
    let level = recipe.clone().set("shell.relief", 0).unwrap().generate().unwrap();
    let (loops, doors) = (loops(&level), dungeon.doors().count());
    let rows: Vec<&str> = text.lines().collect();
    assert!(
        rows.iter().all(|row| row.len() == rows[0].len() && row.starts_with('#') && row.ends_with('#')),
        "{how}"
    );
    assert!([rows[0], rows[rows.len() - 1]].concat().chars().all(|letter| letter == '#'), "{how}");
    assert_eq!(groups(&text, ".+", false), 1, "floor of {how}");
    assert_eq!(
        [true, false].map(|by_corners| groups(&text, "#", by_corners)),
        [loops + 1; 2],
        "rock of {how}"
    );
    assert_eq!(groups(&text, "+", true), doors, "doors of {how}");
    // Every loop has a door, so closing all doors opens all loops, and each other door parts the floor.
    assert_eq!(groups(&text, ".", false), doors + 1 - loops, "floor between the doors of {how}");
}

#[test]
fn a_sampled_level_has_the_loops_and_doors_of_its_plan() {
    let mut usual = recipe("spine", &["spine.loops=0.3"]);
    (0..20).for_each(|seed| assert_same_shape(usual.set_seed(seed)));
    let mut random = Seed::new("text").stream();
    for _ in 0..30 {
        assert_same_shape(any_recipe("spine", &mut random).set("levels.count", 1).unwrap());
    }
}

#[test]
fn tile_levels_give_their_tiles_with_a_blank_line_between() {
    let crypt = CRYPT.replace('O', "#").replace(char::is_alphabetic, ".");
    let dungeon = typed(Recipe::default(), &[CRYPT, CRYPT], &[]);
    assert_eq!(floor_only(&written(&dungeon, "a.TXT")), format!("{crypt}\n{crypt}"));
    assert_eq!(
        floor_only(&written(&typed(Recipe::default(), &["aa\naa"], &[]), "a.txt")),
        "####\n#..#\n#..#\n####\n"
    );
}

#[test]
fn a_level_too_large_for_text_is_refused() {
    let mut dungeon = recipe("spine", &["spine.columns=2", "spine.rows=2"]).generate().unwrap();
    let bounds = &mut std::sync::Arc::make_mut(&mut dungeon.plan).levels[0].bounds;
    *bounds = bounds.grown(10_000_000);
    let error = crate::export::text::write(&dungeon, &Default::default(), &mut Vec::new()).unwrap_err();
    assert!(error.to_string().contains("250 million characters"), "{error}");
}
