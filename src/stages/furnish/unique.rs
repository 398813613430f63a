//! Sees that no two rooms have one name.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::seed::Stream;
use crate::stages::plan::Plan;
use crate::stages::sketch::Dice;

/// How many names are drawn before one that is taken gets a number.
const TRIES: u32 = 6;

/// The names that a room may draw.
pub(super) struct Candidates<'a> {
    pub room: usize,
    /// Two lists that count as one.
    pub adjectives: [&'a [String]; 2],
    pub nouns: &'a [String],
    pub random: Stream,
}

type Wording<'a> = (&'a str, &'a str);

impl<'a> Candidates<'a> {
    fn draw(&mut self) -> Wording<'a> {
        let [first, more] = self.adjectives;
        let index = self.random.below(first.len() + more.len());
        let adjective = first.get(index).unwrap_or_else(|| &more[index - first.len()]);
        (adjective, &self.nouns[self.random.below(self.nouns.len())])
    }
}

fn spell((adjective, noun): Wording, number: u32) -> String {
    if number == 1 { [adjective, " ", noun].concat() } else { format!("{adjective} {noun} {number}") }
}

/// Calls `name` with each room and its name.
pub(super) fn draw(plan: &Plan, rooms: Vec<Candidates>, dice: Dice, name: impl FnMut(usize, String)) {
    match dice {
        Dice::ByUid => in_rounds(plan, rooms, name),
        Dice::ByNumber => in_turn(rooms, name),
    }
}

/// Each room draws until it has a name of its own, which may be the one that a later room would have had.
fn in_turn(rooms: Vec<Candidates>, mut name: impl FnMut(usize, String)) {
    let mut uses: FxHashMap<Wording, u32> = FxHashMap::default();
    for mut room in rooms {
        let free = (0..TRIES).map(|_| room.draw()).find(|wording| !uses.contains_key(wording));
        let wording = free.unwrap_or_else(|| room.draw());
        name(room.room, spell(wording, *uses.entry(wording).and_modify(|count| *count += 1).or_insert(1)));
    }
}

/// All rooms of a level draw once. Of two with one name, the lower uid keeps it and the other draws again,
/// from what is left after that round, so no third room loses its first draw. Numbers are drawn too.
fn in_rounds(plan: &Plan, mut rooms: Vec<Candidates>, mut name: impl FnMut(usize, String)) {
    rooms.sort_by_key(|room| plan.spaces[room.room].uid);
    let mut taken = FxHashSet::default();
    for level in rooms.chunk_by_mut(|a, b| plan.spaces[a.room].level == plan.spaces[b.room].level) {
        let (mut waiting, mut round) = (Vec::from_iter(level), 0);
        while !waiting.is_empty() {
            waiting.retain_mut(|room| {
                let (wording, most) = (room.draw(), 2 << (round.clamp(TRIES, TRIES + 20) - TRIES));
                let number = if round < TRIES { 1 } else { 2 + room.random.below(most) as u32 };
                let is_free = taken.insert((wording, number));
                if is_free {
                    name(room.room, spell(wording, number));
                }
                !is_free
            });
            round += 1;
        }
    }
}

/// A layout names each level by itself, so a name that an earlier room has gets the next free number.
pub(super) fn number_twins<'a>(names: impl Iterator<Item = &'a mut String>) {
    let mut taken = FxHashSet::default();
    let twins: Vec<&mut String> = names.filter(|name| !taken.insert(name.to_string())).collect();
    let mut numbers: FxHashMap<String, u32> = FxHashMap::default();
    for name in twins {
        let numbered = name.rsplit_once(' ').filter(|(_, number)| number.parse::<u32>().is_ok());
        let stem = numbered.map_or(name.as_str(), |(stem, _)| stem).to_owned();
        let number = numbers.entry(stem.clone()).or_insert(1);
        while !taken.insert(name.clone()) {
            *number += 1;
            *name = format!("{stem} {number}");
        }
    }
}
