//! A parameter's value, and the field types that hold one.

use std::fmt;

use serde::{Serialize, Serializer};

use super::{Bundle, Folder, Place};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Whole(i64),
    Real(f64),
    Switch(bool),
    Text(String),
    List(Vec<String>),
    Folder(Folder),
    File(Bundle),
}

impl Value {
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Whole(whole) => Some(whole as f64),
            Self::Real(real) => Some(real),
            _ => None,
        }
    }

    /// The path of a file or a folder as it was given, and where that is.
    pub fn location(&mut self) -> Option<(&mut String, &mut Place)> {
        match self {
            Self::Folder(Folder { path, place, .. }) | Self::File(Bundle { path, place, .. }) => {
                Some((path, place))
            }
            _ => None,
        }
    }

    /// Text, or the digits of a whole number, even one that is written as `3.0`.
    pub fn word(&self) -> Option<String> {
        // A larger one has lost some of its digits.
        const EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
        match *self {
            Self::Text(_) | Self::Whole(_) => Some(self.to_string()),
            Self::Real(real) if real.fract() == 0.0 && real.abs() < EXACT => Some((real as i64).to_string()),
            _ => None,
        }
    }
}

/// As `--set` takes it.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole(whole) => whole.fmt(f),
            Self::Real(real) => real.fmt(f),
            Self::Switch(on) => on.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::List(items) if items.iter().any(|item| item.contains([',', '['])) => {
                toml::Value::from(items.clone()).fmt(f)
            }
            Self::List(items) => items.join(", ").fmt(f),
            Self::Folder(folder) => folder.place.or(&folder.path).display().fmt(f),
            Self::File(bundle) => bundle.place.or(&bundle.path).display().fmt(f),
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Whole(whole) => whole.serialize(to),
            Self::Real(real) => real.serialize(to),
            Self::Switch(on) => on.serialize(to),
            Self::Text(text) => text.serialize(to),
            Self::List(items) => items.serialize(to),
            Self::Folder(folder) if folder.files.is_empty() => "".serialize(to),
            Self::Folder(folder) => folder.serialize(to),
            Self::File(bundle) if bundle.path.is_empty() => "".serialize(to),
            Self::File(bundle) => bundle.serialize(to),
        }
    }
}

/// A type that a parameter's field can have.
pub(crate) trait Field: Sized {
    fn into_value(self) -> Value;
    fn from_value(value: Value) -> Option<Self>;
}

macro_rules! fields {
    ($($ty:ty: $variant:ident),+) => {$(
        impl Field for $ty {
            fn into_value(self) -> Value {
                Value::$variant(self.into())
            }

            fn from_value(value: Value) -> Option<Self> {
                let Value::$variant(inner) = value else { return None };
                Self::try_from(inner).ok()
            }
        }
    )+};
}

fields!(u32: Whole, i32: Whole, f64: Real, bool: Switch, String: Text, Vec<String>: List, Folder: Folder, Bundle: File);
