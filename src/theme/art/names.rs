//! What the name of a model's file says of it.

use crate::base::files::paths::bare_name;
use crate::theme::props::PropId;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Guess {
    /// A table of `[kit]`.
    Piece(&'static str),
    /// A table of `[props]`.
    Prop(String),
    /// With the reason.
    Unused(&'static str),
}

/// Other words for shipped props.
const SYNONYMS: [(&str, &[&str]); 17] = [
    ("barrel", &["keg"]),
    ("banner", &["flag", "tapestry"]),
    ("brazier", &["firebowl"]),
    ("candles", &["candle", "candelabra", "candlestick"]),
    ("coins", &["coin", "gold"]),
    ("column", &["pillar"]),
    ("crate", &["box"]),
    ("pew", &["bench"]),
    ("rack", &["weaponrack"]),
    ("rubble", &["debris", "bricks", "rocks", "stones"]),
    ("boulder", &["rock"]),
    ("sacks", &["sack", "bag"]),
    ("sarcophagus", &["coffin"]),
    ("shelves", &["shelf", "bookcase", "bookshelf"]),
    ("skulls", &["skull"]),
    ("urn", &["vase", "pot", "jar", "amphora"]),
    ("torch", &["sconce"]),
];

/// In lower case, parted at capitals too, and without numbers or the usual prefixes.
pub(super) fn words(path: &str) -> Vec<String> {
    let (mut spaced, mut last) = (String::new(), ' ');
    for letter in bare_name(path).chars() {
        spaced.extend((letter.is_uppercase() && last.is_lowercase()).then_some(' '));
        spaced.push(letter);
        last = letter;
    }
    let is_noise =
        |word: &String| ["sm", "glb", "gltf", "prop", "modular", "mesh", "lod"].contains(&word.as_str());
    crate::base::words::words_of(&spaced).filter(|word| !is_noise(word) && word.len() > 1).collect()
}

pub(super) fn guess(path: &str) -> Option<Guess> {
    let words = words(path);
    let has = |any: &[&str]| words.iter().any(|word| any.contains(&word.as_str()));
    let prop = |word: &String| {
        let other =
            SYNONYMS.iter().find(|(_, others)| others.contains(&word.as_str())).map(|&(name, _)| name);
        let own = (PropId::shipped(word).is_some() || ["torch", "key"].contains(&word.as_str()))
            .then_some(word.as_str());
        own.or(other).map(str::to_owned)
    };
    let is_wall = has(&["wall", "walls"]);
    // A `wall_torch` is a torch, and a `floor_rocks` is a floor.
    let named =
        words.iter().filter_map(prop).rfind(|name| !is_wall || ["torch", "banner"].contains(&name.as_str()));
    Some(match named {
        _ if has(&["character", "ceiling", "roof", "border", "fence", "barrier"]) => {
            Guess::Unused("no part of a dungeon takes it")
        }
        _ if has(&["stair", "stairs", "steps", "staircase"]) && has(&["corner", "spiral", "curved"]) => {
            Guess::Unused("stairs are straight")
        }
        _ if has(&["stair", "stairs", "steps", "staircase"]) => Guess::Piece("stairs"),
        _ if has(&["floor", "ground"])
            && has(&["corner", "diagonal", "edge", "spikes", "grate", "foundation"]) =>
        {
            Guess::Unused("it is no plain floor")
        }
        _ if has(&["floor", "ground"]) => Guess::Piece("floor"),
        Some(name) if name == "column" && has(&["broken", "damaged", "ruined"]) => {
            Guess::Prop("broken_column".to_owned())
        }
        Some(name) => Guess::Prop(name),
        None if has(&["doorway", "doorframe", "archway", "arch"])
            || is_wall && has(&["door", "gate", "opening", "entrance"]) =>
        {
            Guess::Piece("doorway")
        }
        None if has(&["door"]) => Guess::Prop("door".to_owned()),
        None if is_wall && has(&["corner"]) => Guess::Piece("corner"),
        None if is_wall && has(&["tsplit", "split", "crossing", "cross", "endcap", "end", "junction"]) => {
            Guess::Unused("walls have rock behind them, so none ends or forks")
        }
        None if is_wall => Guess::Piece("wall"),
        None => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_understood_however_it_is_spelt() {
        let prop = |name: &str| Some(Guess::Prop(name.to_owned()));
        for (path, meant) in [
            ("art/SM_WallCorner_01.glb", Some(Guess::Piece("corner"))),
            ("wall-gate.gltf", Some(Guess::Piece("doorway"))),
            ("Wall Torch.GLB", prop("torch")),
            ("floor_rocks.glb", Some(Guess::Piece("floor"))),
            ("box_small.gltf.glb", prop("crate")),
            ("column-damaged.glb", prop("broken_column")),
            ("trophy.glb", None),
        ] {
            assert_eq!(guess(path), meant, "{path}");
        }
    }
}
