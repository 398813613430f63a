//! The monsters, treasure and traps that donjon puts into a room.

use serde_json::Value;

use crate::base::words::words_of;
use crate::stages::import::read::json::{JsonPlace, one_line};
use crate::stages::sketch::Content;

/// The most markers for one group of monsters.
const LARGEST_GROUP: usize = 40;
/// How hard a fight is said to be, from rank 2 up.
const FIGHTS: [&str; 4] = ["easy", "medium", "hard", "deadly"];
/// Parts a thing from what it holds.
const RULE: &str = "--";

/// The lines under a key of a room's `detail`.
fn lines(contents: &JsonPlace, key: &str) -> Vec<String> {
    let Some(node) = contents.get("detail").and_then(|detail| detail.get(key)) else { return Vec::new() };
    let items = node.value.as_array().map_or(std::slice::from_ref(node.value), Vec::as_slice);
    items
        .iter()
        .filter_map(Value::as_str)
        .map(one_line)
        .filter(|line| !line.is_empty() && line != RULE)
        .collect()
}

pub(super) fn traps(contents: &JsonPlace) -> Vec<String> {
    lines(contents, "trap")
}

/// What stands before and after the first `word`, which is in lower case and may be written in any.
fn around<'a>(text: &'a str, word: &str) -> Option<(&'a str, &'a str)> {
    text.to_ascii_lowercase().find(word).map(|at| (&text[..at], &text[at + word.len()..]))
}

/// "4 x Rat" is four of "Rat".
fn counted(group: &str) -> Option<(usize, &str)> {
    let (count, name) = around(group, " x ")?;
    Some((count.trim().parse().ok()?, name))
}

pub(super) fn things(contents: &JsonPlace) -> Vec<Content> {
    let text = |key| contents.get(key).and_then(|node| node.value.as_str()).map(one_line);
    let fight = lines(contents, "monster");
    // Such as "Goblin (cr 1/4) and 2 x Wolf (cr 1/4); hard, 150 xp".
    let (listed, verdict) = fight.first().map_or(("", ""), |line| line.split_once(';').unwrap_or((line, "")));
    let rank = words_of(verdict).find_map(|word| FIGHTS.iter().position(|known| *known == word));
    let monsters =
        text("inhabited").or((!listed.is_empty()).then(|| listed.to_owned())).unwrap_or_else(|| {
            let summary = text("summary").unwrap_or_default();
            Vec::from_iter(summary.split(", ").filter(|part| counted(part).is_some())).join(" and ")
        });
    let monsters = monsters.replace(" AND ", " and ");
    let groups = monsters.split(" and ").filter(|group| !group.is_empty());
    let monsters = groups.flat_map(|group| {
        let (count, name) = counted(group).unwrap_or((1, group));
        let monster =
            Content { is_monster: true, rank: rank.map(|rank| rank as u32 + 2), text: name.to_owned() };
        std::iter::repeat_n(monster, count.min(LARGEST_GROUP))
    });
    let carried = fight.iter().filter_map(|line| around(line, "treasure: ")).map(|(_, text)| text.to_owned());
    let hidden = Some(lines(contents, "hidden_treasure").join("; ")).filter(|text| !text.is_empty());
    monsters
        .chain(carried.chain(hidden).map(|text| Content { is_monster: false, rank: None, text }))
        .collect()
}
