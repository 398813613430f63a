//! Gives each room a purpose that suits its shape and place, and a name to match.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

use super::Furnished;
use super::course::Course;
use crate::base::geom::{self, Bounds, Point};
use crate::base::seed::Seed;
use crate::base::words::words_of;
use crate::stages::plan::Plan;
use crate::stages::sketch::Ground;
use crate::theme::Library;

/// Rooms are small under this many square metres, and large over the next.
const SMALL: f64 = 45.0;
const LARGE: f64 = 110.0;
/// How many names are drawn before one that is taken gets a number.
const TRIES: usize = 6;
/// The purpose of a room whose given name says nothing that is known.
const NEUTRAL: &str = "chamber";

static WORDS: LazyLock<Words> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../assets/names.toml")).expect("the shipped names are valid")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Words {
    /// By theme.
    adjectives: HashMap<String, Vec<String>>,
    /// Words of a given name that tell only a shape.
    shapes: Vec<String>,
    /// By purpose, the words of a given name that call for it, and those of a map's note.
    names: BTreeMap<String, Vec<String>>,
    fixtures: BTreeMap<String, Vec<String>>,
    purposes: Vec<Purpose>,
}

impl Words {
    /// The purpose of that name, in the words of the theme if it has any for it.
    fn purpose(&self, name: &str, theme: &str) -> Option<&Purpose> {
        let all = || self.purposes.iter().filter(|purpose| purpose.name == name);
        all().find(|purpose| purpose.is_for(theme)).or_else(|| all().next())
    }

    /// The purpose that a given name calls for, unless it tells only a shape. Its last telling word
    /// decides, but those before "of" come first: a "Wine Cellar" is a store, a "Hall of Bones" a hall.
    fn called_for(&self, name: &str) -> Option<&str> {
        let words: Vec<String> = words_of(name).collect();
        let mut heads_first = words.split(|word| word == "of").flat_map(|part| part.iter().rev());
        let told = heads_first.find_map(|word| listed(&self.names, word));
        told.or((!words.iter().any(|word| self.shapes.contains(word))).then_some(NEUTRAL))
    }
}

/// The first list that has a word.
fn listed<'a>(lists: &'a BTreeMap<String, Vec<String>>, word: &str) -> Option<&'a str> {
    let has =
        |list: &[String]| list.iter().any(|known| known == word || word.strip_suffix('s') == Some(known));
    lists.iter().find(|(_, list)| has(list)).map(|(name, _)| name.as_str())
}

impl Purpose {
    fn is_for(&self, theme: &str) -> bool {
        self.themes.is_empty() || self.themes.iter().any(|name| name == theme)
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Purpose {
    pub name: String,
    /// A sentence for the game master.
    pub text: String,
    suits: Vec<Trait>,
    /// Any theme, if empty.
    #[serde(default)]
    themes: Vec<String>,
    nouns: Vec<String>,
}

/// What stands out most about a room.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
enum Trait {
    Entrance,
    Exit,
    Guarded,
    Pit,
    Stair,
    Pillared,
    Long,
    Junction,
    DeadEnd,
    Small,
    Large,
    Round,
    Plain,
}

fn trait_of(plan: &Plan, course: &Course, guarded: bool, room: usize) -> Trait {
    let sectors = || plan.spaces[room].sectors.clone();
    let has = |ground| sectors().any(|sector| plan.sectors[sector].ground == ground);
    let outline: Vec<Point> =
        plan.spaces[room].rings.first().into_iter().flatten().map(|&edge| plan.points[edge]).collect();
    let (area, Bounds { min, max }) = (geom::area(&outline), Bounds::of(outline.iter().copied()));
    let (size, openings) = (max.metres() - min.metres(), plan.openings(room));
    let perimeter: f64 = geom::edges(&outline).map(|(a, b)| a.metres().distance(b.metres())).sum();
    [
        (Trait::Entrance, room == plan.entrance),
        (Trait::Exit, room == plan.sectors[course.exit.sector].space),
        (Trait::Guarded, guarded),
        (Trait::Pit, has(Ground::Pit)),
        (Trait::Stair, openings.iter().any(|opening| plan.spaces[opening.to].has_tag("landing"))),
        (Trait::Pillared, has(Ground::Pillar)),
        (Trait::Long, size.max_element() >= size.min_element() * 2.0),
        (Trait::Junction, openings.len() >= 4),
        (Trait::DeadEnd, openings.len() == 1 && area < LARGE),
        (Trait::Small, area < SMALL),
        (Trait::Large, area >= LARGE),
        // A circle has 1 and a square 0.79.
        (Trait::Round, area * 4.0 * std::f64::consts::PI / (perimeter * perimeter) > 0.93),
    ]
    .into_iter()
    .find_map(|(found, holds)| holds.then_some(found))
    .unwrap_or(Trait::Plain)
}

/// A name that the layout gave is kept, and decides the purpose.
pub(super) fn give(
    plan: &Plan,
    library: &Library,
    course: &Course,
    guarded: &[bool],
    spaces: &mut [Furnished],
    seed: Seed,
) {
    let (words, seed): (&'static Words, _) = (&WORDS, seed.child("names"));
    let mut uses: FxHashMap<(&str, &str), u32> = FxHashMap::default();
    let rooms: Vec<usize> = plan.rooms().collect();
    let traits: Vec<Trait> =
        rooms.par_iter().with_min_len(64).map(|&room| trait_of(plan, course, guarded[room], room)).collect();
    for (room, found) in rooms.into_iter().zip(traits) {
        let furnished = &mut spaces[room];
        let (theme, mut random) = (library[furnished.theme].rooms.name(), seed.nth(room).stream());
        let suits = |purpose: &&Purpose| purpose.suits.contains(&found) && purpose.is_for(theme);
        let purposes: Vec<&Purpose> = words.purposes.iter().filter(suits).collect();
        let rolled = purposes.get(random.below(purposes.len())).copied();
        let label = &plan.spaces[room].label;
        // The note of a stocked room lists much that is beside the point.
        let note = label.note.as_deref().filter(|_| label.stock.is_none()).unwrap_or_default();
        let called_for = match &label.name {
            Some(name) => words.called_for(name),
            None => words_of(note).find_map(|word| listed(&words.fixtures, &word)),
        };
        furnished.purpose = called_for.and_then(|name| words.purpose(name, theme)).or(rolled);
        let (Some(purpose), Some(adjectives), true) =
            (furnished.purpose, words.adjectives.get(theme), furnished.name.is_empty())
        else {
            continue;
        };
        let mut draw = || {
            (
                adjectives[random.below(adjectives.len())].as_str(),
                purpose.nouns[random.below(purpose.nouns.len())].as_str(),
            )
        };
        let (adjective, noun) =
            (0..TRIES).map(|_| draw()).find(|name| !uses.contains_key(name)).unwrap_or_else(draw);
        furnished.name = match *uses.entry((adjective, noun)).and_modify(|count| *count += 1).or_insert(1) {
            1 => format!("{adjective} {noun}"),
            count => format!("{adjective} {noun} {count}"),
        };
    }
    if plan.spaces.iter().any(|space| space.label.name.is_some()) {
        number_twins(spaces);
    }
}

/// A layout names each level by itself, so a name that an earlier room has gets the next free number.
fn number_twins(spaces: &mut [Furnished]) {
    let mut taken = FxHashSet::default();
    let twins: Vec<&mut String> = spaces
        .iter_mut()
        .filter(|space| space.purpose.is_some() && !taken.insert(space.name.clone()))
        .map(|space| &mut space.name)
        .collect();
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

#[cfg(test)]
mod tests {
    use super::Trait::*;
    use super::*;

    #[test]
    fn every_shipped_room_shape_has_a_name_that_is_understood() {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/rooms");
        for file in std::fs::read_dir(folder).unwrap() {
            let text = std::fs::read_to_string(file.unwrap().path()).unwrap();
            for name in text.lines().filter_map(|line| line.strip_prefix("name: ")) {
                assert_ne!(WORDS.called_for(name), Some(NEUTRAL), "{name}");
            }
        }
        assert_eq!(WORDS.called_for("Cell block 2"), Some("cell"));
        assert!(
            WORDS
                .names
                .keys()
                .chain(WORDS.fixtures.keys())
                .all(|name| WORDS.purpose(name, "castle").is_some())
        );
    }

    #[test]
    fn every_theme_has_words_for_every_kind_of_room() {
        for theme in crate::theme::NAMES {
            assert!(!WORDS.adjectives[theme].is_empty());
            for found in [
                Entrance, Exit, Guarded, Pit, Stair, Pillared, Long, Junction, DeadEnd, Small, Large, Round,
                Plain,
            ] {
                let mut purposes = WORDS
                    .purposes
                    .iter()
                    .filter(|purpose| purpose.suits.contains(&found) && !purpose.nouns.is_empty());
                assert!(
                    purposes.any(|purpose| purpose.themes.is_empty()
                        || purpose.themes.iter().any(|name| name == theme)),
                    "{theme} {found:?}"
                );
            }
        }
    }
}
