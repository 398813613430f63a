//! Which edits are awake. One belongs to the seed and the layout that its level had, unless its room is pinned.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::change::{Change, Edit};
use crate::stages::sketch::{Lapse, Uid};

/// What an edit has to know of a level.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Canvas {
    pub seed: String,
    pub layout: &'static str,
    pub is_tiled: bool,
}

impl Canvas {
    pub fn is_that_of(&self, edit: &Edit) -> bool {
        edit.seed.as_ref().is_none_or(|seed| *seed == self.seed)
            && edit.layout.as_ref().is_none_or(|layout| layout == self.layout)
    }
}

/// Edits with their places in the recipe, and the levels that they are for.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Agenda {
    pub edits: Vec<(usize, Edit)>,
    /// Whether each level is drawn on tiles.
    pub tiled: Vec<bool>,
    /// The edits that sleep before any is tried.
    pub lapses: Vec<Lapse>,
}

impl Agenda {
    /// The pins that were made under another seed, which are carved before levels are stacked, and then all
    /// other edits. Those that are `barred` sleep for that reason.
    pub fn both(edits: &[Edit], levels: &[Canvas], barred: &BTreeMap<usize, String>) -> [Self; 2] {
        let tiled = Vec::from_iter(levels.iter().map(|level| level.is_tiled));
        let [mut early, mut late] = [(); 2].map(|()| Self { tiled: tiled.clone(), ..Self::default() });
        let live =
            || edits.iter().enumerate().filter(|(index, edit)| !edit.off && !barred.contains_key(index));
        let is_own = |edit: &Edit| levels.get(edit.level()).is_some_and(|level| level.is_that_of(edit));
        // By the word of a room or of its door: the first pin, and the last that is of another seed.
        let mut pins = FxHashMap::<u64, (usize, Option<usize>)>::default();
        for (index, edit) in live() {
            let Some((room, kept)) = edit.subject().zip(edit.keepsake()) else { continue };
            for uid in kept.doors.iter().filter_map(|door| Uid::parse(&door.1)).chain([room]) {
                let known = pins.entry(uid.word()).or_insert((index, None));
                known.1 = (!is_own(edit)).then_some(index).or(known.1);
            }
        }
        for (index, edit) in live() {
            let pinned = edit.subject().and_then(|uid| pins.get(&uid.word()).copied());
            let (is_after_pin, carved) =
                pinned.map_or((false, None), |(first, carved)| (first < index, carved));
            let is_door_kind = matches!(edit.change, Change::Door { at: None, .. });
            match levels.get(edit.level()) {
                None => late.lapses.push((index, format!("there is no level {}", edit.level() + 1))),
                Some(_) if carved == Some(index) => early.edits.push((index, edit.clone())),
                // The pin holds what it did.
                Some(_) if carved > Some(index) && !is_door_kind => {}
                Some(_) if is_own(edit) || is_after_pin || carved.is_some() => {
                    late.edits.push((index, edit.clone()))
                }
                Some(level) => late.lapses.push((
                    index,
                    match (&edit.seed, &edit.layout) {
                        (Some(seed), _) if *seed != level.seed => {
                            format!("it belongs to the seed {seed:.40?}")
                        }
                        (_, layout) => {
                            format!("it belongs to the layout {}", layout.as_deref().unwrap_or_default())
                        }
                    },
                )),
            }
        }
        late.lapses.extend(barred.iter().map(|(&index, why)| (index, why.clone())));
        [early, late]
    }

    pub fn moves_ways(&self) -> bool {
        self.edits.iter().any(|(_, edit)| edit.moves_ways())
    }
}
