//! Reads a user's TOML into types. A mistake is told with its line, its key and what is allowed there,
//! all of which come from the types.

use std::fmt;
use std::marker::PhantomData;
use std::path::Path;

use serde::de::value::{MapDeserializer, SeqDeserializer, StrDeserializer};
use serde::de::{self, DeserializeOwned, Deserializer, IntoDeserializer, Unexpected, Visitor};
use serde::{Deserialize, forward_to_deserialize_any};
use serde_path_to_error::Segment;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{broken_toml, line_at};
use crate::base::error::{Error, Result, nearest};

/// For a field's `deserialize_with`. What is no `T`, or what `accept` refuses, "must be `allowed`".
pub(crate) fn checked<'de, D: Deserializer<'de>, T: Deserialize<'de>, U>(
    from: D,
    allowed: impl fmt::Display,
    accept: impl FnOnce(T) -> Option<U>,
) -> Result<U, D::Error> {
    from.deserialize_newtype_struct("", Attempt(PhantomData))?
        .and_then(accept)
        .ok_or_else(|| de::Error::custom(allowed))
}

/// Gives nothing for a value that is no `T`. A key that is missing has no value, and stays that error.
struct Attempt<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for Attempt<T> {
    type Value = Option<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, from: D) -> Result<Option<T>, D::Error> {
        Ok(T::deserialize(from).ok())
    }
}

#[derive(Clone)]
pub(crate) struct TomlFile<'a> {
    text: &'a str,
    path: &'a Path,
    /// What messages call the whole, such as "the theme".
    subject: &'a str,
    root: DeValue<'a>,
}

impl<'a> TomlFile<'a> {
    pub fn parse(text: &'a str, path: &'a Path, subject: &'a str) -> Result<Self> {
        let table = DeTable::parse(text).map_err(|broken| {
            let line = line_at(text, broken.span().map_or(0, |span| span.start));
            broken_toml(text, &broken).at(format_args!("{}:{line}", path.display()))
        })?;
        Ok(Self { text, path, subject, root: DeValue::Table(table.into_inner()) })
    }

    /// Takes from `base` each key that it lacks, at any depth. No mistake may be in those.
    pub fn fill_from(&mut self, base: &'a str) {
        fn fill<'a>(own: &mut DeValue<'a>, base: DeValue<'a>) {
            let (DeValue::Table(own), DeValue::Table(base)) = (own, base) else { return };
            for (key, value) in base {
                match own.get_mut(key.get_ref().as_ref()) {
                    Some(inner) => fill(inner.get_mut(), value.into_inner()),
                    None => _ = own.insert(key, value),
                }
            }
        }
        DeTable::parse(base)
            .into_iter()
            .for_each(|base| fill(&mut self.root, DeValue::Table(base.into_inner())));
    }

    pub fn is_empty(&self) -> bool {
        self.root.as_table().is_none_or(DeTable::is_empty)
    }

    /// Where the last of these nested keys starts, and its value.
    fn find(&self, keys: &[&str]) -> Option<(usize, &Spanned<DeValue<'a>>)> {
        let (last, tables) = keys.split_last()?;
        let table = tables.iter().try_fold(&self.root, |table, &key| Some(table.get(key)?.get_ref()))?;
        table.as_table()?.get_key_value(*last).map(|(key, value)| (key.span().start, value))
    }

    pub fn has(&self, keys: &[&str]) -> bool {
        self.find(keys).is_some()
    }

    /// Puts an error on the line of a key.
    pub fn at(&self, keys: &[&str], error: Error) -> Error {
        let line = line_at(self.text, self.find(keys).map_or(0, |(start, _)| start));
        error.at(format_args!("{}:{line}", self.path.display()))
    }

    /// Puts an error on the line of one item of a key's list.
    pub fn at_item(&self, keys: &[&str], index: usize, error: Error) -> Error {
        match self.find(keys).and_then(|(_, list)| list.get_ref().as_array()?.get(index)) {
            Some(item) => {
                error.at(format_args!("{}:{}", self.path.display(), line_at(self.text, item.span().start)))
            }
            None => self.at(keys, error),
        }
    }

    pub fn read<T: DeserializeOwned>(&self) -> Result<T> {
        serde_path_to_error::deserialize(TomlValue(&self.root)).map_err(|broken| {
            let keys = Vec::from_iter(broken.path().iter().map_while(|segment| match segment {
                Segment::Map { key } => Some(key.as_str()),
                _ => None,
            }));
            let problem = match broken.inner() {
                Complaint::Lacks(key) => return self.lacks::<T>(&keys, key),
                Complaint::Unknown(known) => {
                    let guess =
                        nearest(keys.last().unwrap_or(&""), known.iter().copied()).unwrap_or_default();
                    let (key, all) = (keys.join("."), known.join(", "));
                    format!("there is no key {key:?}; the nearest is {guess} (allowed here: {all})")
                }
                Complaint::Wants(allowed) => {
                    let written = self.find(&keys).and_then(|(_, value)| self.text.get(value.span()));
                    let words = Vec::from_iter(written.unwrap_or_default().split_whitespace());
                    format!("{} is {:.60}, but must be {allowed}", keys.join("."), words.join(" "))
                }
            };
            self.at(&keys, Error::input(problem))
        })
    }

    /// The error for a key that is missing from a table. What it must be is found by trying a date there.
    pub fn lacks<T: DeserializeOwned>(&self, table: &[&str], key: &'a str) -> Error {
        let mut tried = self.root.clone();
        let inner = table.iter().try_fold(&mut tried, |outer, &name| match outer {
            DeValue::Table(outer) => outer.get_mut(name).map(Spanned::get_mut),
            _ => None,
        });
        if let Some(DeValue::Table(inner)) = inner {
            let date = DeValue::Datetime(toml::value::Datetime { date: None, time: None, offset: None });
            inner.insert(Spanned::new(0..0, key.into()), Spanned::new(0..0, date));
        }
        let allowed = match T::deserialize(TomlValue(&tried)) {
            Err(Complaint::Wants(allowed)) => format!(", which must be {allowed}"),
            _ => String::new(),
        };
        let owner = if table.is_empty() { self.subject.to_owned() } else { format!("[{}]", table.join(".")) };
        self.at(table, Error::input(format_args!("{owner} lacks {key}{allowed}")))
    }
}

/// What a type says of a value, as data.
#[derive(Debug, thiserror::Error)]
#[error("{self:?}")]
enum Complaint {
    /// With the keys that there are.
    Unknown(&'static [&'static str]),
    Lacks(&'static str),
    Wants(String),
}

impl de::Error for Complaint {
    fn custom<T: fmt::Display>(allowed: T) -> Self {
        Self::Wants(allowed.to_string())
    }

    fn invalid_type(_: Unexpected, allowed: &dyn de::Expected) -> Self {
        Self::custom(allowed)
    }

    fn invalid_value(_: Unexpected, allowed: &dyn de::Expected) -> Self {
        Self::custom(allowed)
    }

    fn unknown_variant(_: &str, known: &'static [&'static str]) -> Self {
        Self::custom(format_args!("one of {}", known.join(", ")))
    }

    fn unknown_field(_: &str, known: &'static [&'static str]) -> Self {
        Self::Unknown(known)
    }

    fn missing_field(key: &'static str) -> Self {
        Self::Lacks(key)
    }
}

/// `toml`'s own deserializer keeps only the text of a complaint.
#[derive(Clone, Copy)]
struct TomlValue<'a>(&'a DeValue<'a>);

impl IntoDeserializer<'_, Complaint> for TomlValue<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for TomlValue<'_> {
    type Error = Complaint;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Complaint> {
        match self.0 {
            DeValue::String(text) => visitor.visit_str(text),
            DeValue::Boolean(on) => visitor.visit_bool(*on),
            DeValue::Integer(whole) if let Ok(whole) = i64::from_str_radix(whole.as_str(), whole.radix()) => {
                visitor.visit_i64(whole)
            }
            DeValue::Float(real) if let Ok(real) = real.as_str().parse() => visitor.visit_f64(real),
            DeValue::Array(items) => {
                SeqDeserializer::new(items.iter().map(|item| Self(item.get_ref()))).deserialize_any(visitor)
            }
            DeValue::Table(table) => {
                let members =
                    table.iter().map(|(key, value)| (key.get_ref().as_ref(), Self(value.get_ref())));
                MapDeserializer::new(members).deserialize_any(visitor)
            }
            _ => Err(de::Error::invalid_type(Unexpected::Unit, &visitor)),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Complaint> {
        visitor.visit_bool(self.0.as_bool().ok_or_else(|| Complaint::Wants("true or false".to_owned()))?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Complaint> {
        visitor.visit_str(self.0.as_str().ok_or_else(|| Complaint::Wants("text in quotes".to_owned()))?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Complaint> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Complaint> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Complaint> {
        visitor.visit_enum(StrDeserializer::new(self.0.as_str().unwrap_or_default()))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        keys: &[&str],
        visitor: V,
    ) -> Result<V::Value, Complaint> {
        match self.0 {
            DeValue::Table(_) => self.deserialize_any(visitor),
            _ => Err(Complaint::Wants(format!("a table with the keys {}", keys.join(", ")))),
        }
    }

    forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str bytes byte_buf unit unit_struct seq
        tuple tuple_struct map identifier ignored_any
    }
}
