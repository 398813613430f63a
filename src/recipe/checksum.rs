//! A number that stands for the dungeon in a JSON export, and shows whether that was edited. It goes by
//! the values, so spacing, the order of keys and `3` for `3.0` do not change it.

use std::fmt;

use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value as Json;

use crate::base::digest::{digest, digest_pair};

/// Its key in the export.
pub(crate) const CHECKSUM: &str = "checksum";

/// The keys whose values are read. All else is only summed or skipped, since it may be huge.
pub(super) const READ: [&str; 6] = ["format", "version", "recipe", "asset", "lacks", CHECKSUM];

/// Whether a key at the top of an export is part of the dungeon, and not of what is read back.
pub(crate) fn is_summed(key: &str) -> bool {
    !READ.iter().any(|read| read.eq_ignore_ascii_case(key.trim()))
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Checksum(u64);

impl Checksum {
    pub fn of_export(document: &Json) -> Self {
        let mut sum = Self::default();
        for (key, value) in document.as_object().into_iter().flatten().filter(|(key, _)| is_summed(key)) {
            sum.add(key, Self::deserialize(value).unwrap_or_default());
        }
        sum
    }

    /// Adds a member of an object.
    pub(super) fn add(&mut self, key: &str, value: Self) {
        self.0 = self.0.wrapping_add(Self::of_text(key).then(value.0).0);
    }

    fn of_text(text: &str) -> Self {
        Self(digest(text))
    }

    fn then(self, word: u64) -> Self {
        Self(digest_pair(self.0, word))
    }
}

impl fmt::Display for Checksum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl<'de> Deserialize<'de> for Checksum {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for Checksum {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(Self(1))
    }

    fn visit_bool<E>(self, on: bool) -> Result<Self, E> {
        Ok(Self(2 + u64::from(on)))
    }

    fn visit_i64<E: serde::de::Error>(self, number: i64) -> Result<Self, E> {
        self.visit_f64(number as f64)
    }

    fn visit_u64<E: serde::de::Error>(self, number: u64) -> Result<Self, E> {
        self.visit_f64(number as f64)
    }

    fn visit_f64<E>(self, number: f64) -> Result<Self, E> {
        // Adding zero turns -0 into 0.
        Ok(Self(4).then((number + 0.0).to_bits()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Self, E> {
        Ok(Self::of_text(text))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        let mut sum = Self(5);
        while let Some(Self(item)) = items.next_element()? {
            sum = sum.then(item);
        }
        Ok(sum)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut members: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = members.next_entry::<String, Self>()? {
            self.add(&key, value);
        }
        Ok(self)
    }
}
