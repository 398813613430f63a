//! Who a thing is. Its number is its place in a list, and changes whenever another comes or goes.

use std::fmt;

use crate::base::digest::{digest, digest_pair};

/// Such as `1/point/3,4`: a level, and the key that the thing was born with. Engines store it and dice
/// are rolled from it, so how it is made is never to change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Uid {
    /// Counted from 1. It is 0 in a sketch, which does not know its level.
    level: u8,
    /// That of its level. It changes the thing's dice, and does not show.
    salt: u32,
    kind: KindName,
    key: BirthKey,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum BirthKey {
    Number(u32),
    Place(i32, i32),
    Digest(u64),
}

/// A word of small letters, padded with zeros, so that one which is read from a recipe needs no home.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct KindName([u8; 11]);

impl KindName {
    fn of(word: &str) -> Self {
        let mut letters = [0; 11];
        letters[..word.len()].copy_from_slice(word.as_bytes());
        Self(letters)
    }

    fn letters(&self) -> &[u8] {
        &self.0[..self.0.iter().position(|&letter| letter == 0).unwrap_or(self.0.len())]
    }
}

impl Uid {
    /// The inverse of how it is shown.
    pub fn parse(text: &str) -> Option<Self> {
        let (level, rest) = text.split_once('/')?;
        let (kind, key) = rest.split_once('/')?;
        let key = match key.split_once(',') {
            Some((x, y)) => BirthKey::Place(x.trim().parse().ok()?, y.trim().parse().ok()?),
            None if key.len() == 16 => BirthKey::Digest(u64::from_str_radix(key, 16).ok()?),
            None => BirthKey::Number(key.parse().ok()?),
        };
        let is_word =
            (1..=11).contains(&kind.len()) && kind.bytes().all(|it| it.is_ascii_lowercase() || it == b'_');
        let level = level.parse().ok().filter(|&level| level > 0 && is_word)?;
        Some(Self { level, salt: 0, kind: KindName::of(kind), key })
    }

    /// Counted from 0.
    pub fn level(self) -> usize {
        usize::from(self.level).saturating_sub(1)
    }

    /// As a sketch has it.
    pub fn unplaced(self) -> Self {
        Self { level: 0, salt: 0, ..self }
    }

    pub fn is(self, kind: &str) -> bool {
        self.kind.letters() == kind.as_bytes()
    }

    /// What it was born with, as one number.
    pub fn key(self) -> u64 {
        match self.key {
            BirthKey::Number(number) => number.into(),
            BirthKey::Place(x, y) => u64::from(x as u32) << 32 | u64::from(y as u32),
            BirthKey::Digest(digest) => digest,
        }
    }
    /// `index` counts from 0, and shows as counted from 1.
    pub fn nth(kind: &'static str, index: usize) -> Self {
        Self { level: 0, salt: 0, kind: KindName::of(kind), key: BirthKey::Number(index as u32 + 1) }
    }

    pub fn at(kind: &'static str, x: i32, y: i32) -> Self {
        Self { level: 0, salt: 0, kind: KindName::of(kind), key: BirthKey::Place(x, y) }
    }

    /// For a thing that is known by others, from a digest of their [words](Self::word).
    pub fn derived(kind: &'static str, digest: u64) -> Self {
        Self { level: 0, salt: 0, kind: KindName::of(kind), key: BirthKey::Digest(digest) }
    }

    /// `level` counts from 0.
    pub fn on_level(self, level: usize, salt: u32) -> Self {
        Self { level: level as u8 + 1, salt, ..self }
    }

    /// For the next thing that was born with the same key, as when stairs cut a room in two.
    pub fn twin(self) -> Self {
        Self { key: BirthKey::Digest(self.word()), ..self }
    }

    /// All of it as one number.
    pub fn word(self) -> u64 {
        digest_pair(
            digest(self.kind.letters()) ^ u64::from(self.level) ^ u64::from(self.salt) << 8,
            self.key(),
        )
    }

    /// A digest of it and of something that belongs to it.
    pub fn with(self, other: u64) -> u64 {
        digest_pair(self.word(), other)
    }
}

impl fmt::Display for Uid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}/", self.level, self.kind.letters().escape_ascii())?;
        match self.key {
            BirthKey::Number(number) => write!(f, "{number}"),
            BirthKey::Place(x, y) => write!(f, "{x},{y}"),
            BirthKey::Digest(digest) => write!(f, "{digest:016x}"),
        }
    }
}
