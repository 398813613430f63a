//! Gives each room a purpose that suits its shape and place, and a name to match.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use rustc_hash::FxHashMap;

use super::Furnished;
use super::traits::Trait;
use super::unique::{self, Candidates};
use crate::base::seed::Seed;
use crate::base::words::words_of;
use crate::stages::plan::Plan;
use crate::stages::sketch::{Dice, NAMES_FILE};
use crate::theme::Library;

/// The purpose of a room whose given name says nothing that is known.
const NEUTRAL: &str = "chamber";

static WORDS: LazyLock<Words> =
    LazyLock::new(|| toml::from_str(NAMES_FILE).expect("the shipped names are valid"));

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Words {
    /// By theme.
    adjectives: FxHashMap<String, Vec<String>>,
    more_adjectives: FxHashMap<String, Vec<String>>,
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
    /// How tall its rooms are, as a share of the usual.
    #[serde(default = "usual")]
    pub loftiness: f64,
    suits: Vec<Trait>,
    /// Any theme, if empty.
    #[serde(default)]
    themes: Vec<String>,
    nouns: Vec<String>,
}

fn usual() -> f64 {
    1.0
}

/// A name that the layout gave is kept, and decides the purpose unless the layout gave that too.
pub(super) fn give(
    plan: &Plan,
    library: &Library,
    traits: &[(usize, Trait)],
    spaces: &mut [Furnished],
    dice: Dice,
    seed: Seed,
) {
    let (words, seed): (&'static Words, _) = (&WORDS, seed.child("names"));
    let mut unnamed = Vec::new();
    for &(room, found) in traits {
        let furnished = &mut spaces[room];
        let (theme, mut random) =
            (library[furnished.theme].rooms.name(), dice.seed(seed, plan.spaces[room].uid, room).stream());
        let suits = |purpose: &&Purpose| purpose.suits.contains(&found) && purpose.is_for(theme);
        let purposes: Vec<&Purpose> = words.purposes.iter().filter(suits).collect();
        let rolled = purposes.get(random.below(purposes.len())).copied();
        let label = &plan.spaces[room].label;
        // The note of a stocked room lists much that is beside the point.
        let note = label
            .hand()
            .first_note
            .as_ref()
            .unwrap_or(&label.note)
            .as_deref()
            .filter(|_| label.stock.is_none())
            .unwrap_or_default();
        let called_for = match &label.name {
            Some(name) => words.called_for(name),
            None => words_of(note).find_map(|word| listed(&words.fixtures, &word)),
        };
        furnished.purpose = label
            .hand()
            .purpose
            .or(label.purpose)
            .or(called_for)
            .and_then(|name| words.purpose(name, theme))
            .or(rolled);
        let nouns = match (&label.name, furnished.purpose) {
            (Some(name), _) if label.takes_adjective => std::slice::from_ref(name),
            (None, Some(purpose)) => &purpose.nouns,
            _ => continue,
        };
        let more = if dice == Dice::ByUid { &words.more_adjectives[theme][..] } else { &[] };
        unnamed.push(Candidates { room, adjectives: [&words.adjectives[theme], more], nouns, random });
    }
    unique::draw(plan, unnamed, dice, |room, name| spaces[room].name = name);
    if plan.spaces.iter().any(|space| space.label.name.is_some()) {
        let mut rooms =
            Vec::from_iter(plan.spaces.iter().zip(&mut *spaces).filter(|(space, _)| space.is_room()));
        dice.line_up(&mut rooms, |(space, _)| space.uid);
        unique::number_twins(rooms.into_iter().map(|(_, furnished)| &mut furnished.name));
    }
    // Last, so that no other room draws another name.
    for (space, furnished) in plan.spaces.iter().zip(spaces) {
        space.label.hand().name.iter().for_each(|name| furnished.name.clone_from(name));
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
            let mut adjectives = [&WORDS.adjectives[theme][..], &WORDS.more_adjectives[theme]].concat();
            adjectives.sort();
            assert!(adjectives.len() > 50 && adjectives.windows(2).all(|pair| pair[0] != pair[1]), "{theme}");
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
