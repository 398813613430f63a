//! What a map's title says about its look.

use crate::base::words::words_of;

const THEMES: [(&str, &[&str]); 4] = [
    (
        "crypt",
        &[
            "barrow",
            "catacomb",
            "crypt",
            "mausoleum",
            "necropolis",
            "ossuary",
            "sepulcher",
            "sepulchre",
            "tomb",
        ],
    ),
    ("cavern", &["cave", "cavern", "grotto"]),
    ("mine", &["mine", "quarry"]),
    ("sewer", &["sewer"]),
];

/// Only the words before "of" count, since a "Temple of the Cave Bear" is no cave.
pub(super) fn theme(title: &str) -> Option<&'static str> {
    words_of(title).take_while(|word| word != "of").find_map(|word| {
        let word = word.strip_suffix('s').unwrap_or(&word);
        THEMES.iter().find(|(_, words)| words.contains(&word)).map(|&(theme, _)| theme)
    })
}
