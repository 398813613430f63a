//! Tells of the heights that were asked for, but do not fit under the level above.

use super::Shell;
use super::heights::{SLAB, whole};
use crate::base::geom::metres;
use crate::base::params::{Group, Note, Values};
use crate::stages::plan::Plan;
use crate::stages::relief::MOST_SINKING;
use crate::stages::sketch::TALLEST_STOREY;

/// One for all levels that are alike. A default asks for nothing, so it gives way in silence.
pub(super) fn notes(plan: &Plan, shells: &[Shell]) -> Vec<Note> {
    let (usual, mut found) = (Shell::read(&Values::default(), None), Vec::<(Note, Vec<String>)>::new());
    for (number, (pair, shell)) in (2..).zip(plan.levels.windows(2).zip(shells.iter().skip(1))) {
        let most = pair[0].floors[0] - pair[1].elevation - SLAB;
        let sinking = if pair[0].relief > 0.0 { MOST_SINKING } else { 0 };
        let [corridors, rooms] = [shell.wall_height, shell.wall_height + shell.room_rise].map(whole);
        let heights = [
            ("shell.wall_height", shell.wall_height != usual.wall_height, 0, corridors),
            ("shell.room_rise", shell.room_rise != usual.room_rise, corridors, rooms),
        ];
        for (param, _, from, to) in heights.into_iter().filter(|&(_, is_asked, _, to)| is_asked && to > most)
        {
            let [made, asked, storey] = [(most - from).max(0), to - from, to + SLAB + sinking].map(metres);
            let remedy = if storey <= TALLEST_STOREY {
                format!("levels.height = {storey}")
            } else {
                "no levels.height".to_owned()
            };
            let text = format!(
                "made {made} m of {asked} m, to fit under the level above; {remedy} leaves room for it"
            );
            let note = Note { param, text };
            match found.iter_mut().find(|(known, _)| *known == note) {
                Some((_, levels)) => levels.push(number.to_string()),
                None => found.push((note, vec![number.to_string()])),
            }
        }
    }
    let with_levels = |(note, levels): (Note, Vec<String>)| {
        let word = if levels.len() == 1 { "level" } else { "levels" };
        Note { text: format!("{word} {}: {}", levels.join(", "), note.text), ..note }
    };
    found.into_iter().map(with_levels).collect()
}
