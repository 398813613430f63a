//! What a thing's dice are keyed by: who it is, or its number.

use super::uid::Uid;
use crate::base::params::parameters;
use crate::base::seed::{Seed, Stream};

pub(crate) const BY_NUMBER: &str = "number";

parameters! {
    pub(crate) struct Rolling in "play" {
        /// With `uid`, a room keeps its name and contents, and a stair its place, while sliders move. With `number`, they are rolled again when the rooms are renumbered, as in recipes of version 1.
        dice as "While sliders move": String = "uid".to_owned(), Choice(&["uid", BY_NUMBER]);
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Dice {
    #[default]
    ByUid,
    ByNumber,
}

impl From<Rolling> for Dice {
    fn from(rolling: Rolling) -> Self {
        if rolling.dice == BY_NUMBER { Self::ByNumber } else { Self::ByUid }
    }
}

impl Dice {
    /// What tells one thing's dice from another's.
    pub fn key(self, uid: Uid, number: usize) -> u64 {
        match self {
            Self::ByUid => uid.word(),
            Self::ByNumber => number as u64,
        }
    }

    /// The seed of one thing.
    pub fn seed(self, seed: Seed, uid: Uid, number: usize) -> Seed {
        seed.keyed(self.key(uid, number))
    }

    pub fn cup(self, seed: Seed) -> Cup {
        Cup { dice: self, seed, stream: seed.stream() }
    }

    /// Puts things that are in the order of their numbers into the order in which they take turns.
    pub fn line_up<T>(self, things: &mut [T], uid: impl Fn(&T) -> Uid) {
        if self == Self::ByUid {
            things.sort_by_key(uid);
        }
    }
}

/// Dice that go from one thing to the next. By number, each thing gets what those before it have left.
pub(crate) struct Cup {
    dice: Dice,
    seed: Seed,
    stream: Stream,
}

impl Cup {
    /// The rolls of the thing with this [word](Uid::word).
    pub fn pass(&mut self, word: u64) -> &mut Stream {
        if self.dice == Dice::ByUid {
            self.stream = self.seed.keyed(word).stream();
        }
        &mut self.stream
    }

    pub fn shuffle<T>(&mut self, things: &mut [T], word: impl Fn(&T) -> u64) {
        match self.dice {
            Dice::ByUid => things.sort_by_cached_key(|thing| self.seed.keyed(word(thing)).unit().to_bits()),
            Dice::ByNumber => self.stream.shuffle(things),
        }
    }
}
