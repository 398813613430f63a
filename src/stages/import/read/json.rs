//! Other programs' JSON, in any letter case, with the place of each value for messages.

use std::cell::RefCell;
use std::ptr;

use rustc_hash::FxHashSet;
use serde_json::Value;

use crate::base::error::{Error, Result, is_slip, nearest};
use crate::base::files::broken_json;
use crate::base::limits::MOST_TILES;
use crate::stages::import::plot::FURTHEST;

/// How many unknown keys are named.
const MOST_UNKNOWN: usize = 8;

/// A value and where it is, such as `rects[3].w`.
pub(super) struct JsonPlace<'a> {
    pub value: &'a Value,
    place: String,
    asked: &'a Asked,
}

/// The objects of a document that a reader has asked for a key, and the values that it was given.
#[derive(Default)]
pub(super) struct Asked {
    objects: RefCell<FxHashSet<*const Value>>,
    members: RefCell<FxHashSet<*const Value>>,
}

impl Asked {
    pub fn was_asked(&self, object: &Value) -> bool {
        self.objects.borrow().contains(&ptr::from_ref(object))
    }

    pub fn was_given(&self, member: &Value) -> bool {
        self.members.borrow().contains(&ptr::from_ref(member))
    }
}

/// The document, with its keys in lower case.
pub(super) fn parse(text: &str) -> Result<Value> {
    // A value takes thirty times the memory of its text, so they are counted first.
    let (values, most) =
        (text.bytes().filter(|byte| b",[{".contains(byte)).count() as u64, MOST_TILES * 9 / 8);
    if values > most {
        return Err(Error::input(format_args!("has {values} values, but the limit is {MOST_TILES} tiles")));
    }
    let mut document = serde_json::from_str(text).map_err(|broken| broken_json(&broken))?;
    lower_keys(&mut document)?;
    Ok(document)
}

fn lower_keys(value: &mut Value) -> Result<()> {
    match value {
        Value::Array(items) => items.iter_mut().try_for_each(lower_keys),
        Value::Object(object) => std::mem::take(object).into_iter().try_for_each(|(key, mut value)| {
            lower_keys(&mut value)?;
            let twice = object.insert(key.trim().to_lowercase(), value).is_some();
            if twice {
                Err(Error::input(format_args!("has the key {key:?} twice, in two cases")))
            } else {
                Ok(())
            }
        }),
        _ => Ok(()),
    }
}

/// Its words with one space between them. Control characters, which no page can show, count as spaces.
pub(super) fn one_line(text: &str) -> String {
    let words = text.split(|letter: char| letter.is_whitespace() || letter.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// A number, also one in quotes.
pub(super) fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|number| number.is_finite())
}

impl<'a> JsonPlace<'a> {
    pub fn root(value: &'a Value, asked: &'a Asked) -> Self {
        Self { value, place: String::new(), asked }
    }

    pub fn keys(&self) -> Vec<&'a str> {
        self.value.as_object().into_iter().flatten().map(|(key, _)| key.as_str()).collect()
    }

    /// Null counts as left out.
    pub fn get(&self, key: &str) -> Option<Self> {
        let dot = if self.place.is_empty() { "" } else { "." };
        self.asked.objects.borrow_mut().insert(self.value);
        let value = self.value.get(key).filter(|value| !value.is_null())?;
        self.asked.members.borrow_mut().insert(value);
        Some(Self { value, place: format!("{}{dot}{key}", self.place), asked: self.asked })
    }

    pub fn need(&self, key: &str) -> Result<Self> {
        if !self.value.is_object() {
            return Err(self.refuse(&format!("an object with the key {key}")));
        }
        self.get(key).ok_or_else(|| {
            let typed = self.keys().into_iter().find(|typed| is_slip(typed, key));
            let hint = typed.map_or(String::new(), |typed| format!("; is {typed:?} misspelt?"));
            let owner = if self.place.is_empty() { "the map" } else { &self.place };
            Error::input(format_args!("{owner} lacks the key {key:?}{hint}"))
        })
    }

    /// The items of a list, but for any that are null.
    pub fn items(&self) -> Result<impl Iterator<Item = Self> + use<'a>> {
        let (items, place) =
            (self.value.as_array().ok_or_else(|| self.refuse("a list"))?, self.place.clone());
        let items = items.iter().enumerate().filter(|(_, value)| !value.is_null());
        let asked = self.asked;
        Ok(items.map(move |(index, value)| Self { value, place: format!("{place}[{index}]"), asked }))
    }

    /// The items of a list that may be left out.
    pub fn list(&self, key: &str) -> Result<impl Iterator<Item = Self> + use<'a>> {
        Ok(self.get(key).map(|list| list.items()).transpose()?.into_iter().flatten())
    }

    /// A place or a length in tiles.
    pub fn real(&self, key: &str) -> Result<f64> {
        let node = self.need(key)?;
        let number = number(node.value).filter(|number| number.abs() <= FURTHEST.into());
        number.ok_or_else(|| node.refuse(&format!("a number within the limit of {FURTHEST} tiles from 0")))
    }

    pub fn whole(&self, key: &str) -> Result<i32> {
        let number = self.real(key)?;
        if number.fract() == 0.0 { Ok(number as i32) } else { Err(self.need(key)?.refuse("a whole number")) }
    }

    /// Text that is not blank. A number counts as its digits.
    pub fn text(&self, key: &str) -> Result<Option<String>> {
        let Some(node) = self.get(key) else { return Ok(None) };
        let text = match node.value {
            Value::String(text) => one_line(text),
            Value::Number(number) => number.as_f64().unwrap_or_default().to_string(),
            _ => return Err(node.refuse("text")),
        };
        Ok(Some(text).filter(|text| !text.is_empty()))
    }

    /// False if it is left out.
    pub fn switch(&self, key: &str) -> Result<bool> {
        let Some(node) = self.get(key) else { return Ok(false) };
        match node.value.to_string().trim_matches('"').to_lowercase().as_str() {
            "true" | "1" | "1.0" => Ok(true),
            "false" | "0" | "0.0" => Ok(false),
            _ => Err(node.refuse("true or false")),
        }
    }

    pub fn refuse(&self, allowed: &str) -> Error {
        let shown: String = self.value.to_string().chars().take(40).collect();
        Error::input(format_args!("{} is {shown}, but must be {allowed}", self.place))
    }

    /// Warns of each key that is not `known`.
    pub fn check_keys(&self, known: &[&str], warnings: &mut Vec<String>) {
        self.keys()
            .into_iter()
            .filter(|key| !known.contains(key))
            .for_each(|key| self.warn(key, known, warnings));
    }

    /// For an object with many keys that do not matter: warns of those that look like a missing one of `used`.
    pub fn check_slips(&self, used: &[&str], warnings: &mut Vec<String>) {
        let keys = self.keys();
        for wanted in used.iter().filter(|wanted| !keys.contains(wanted)) {
            let slips = keys.iter().filter(|key| !used.contains(key) && is_slip(key, wanted));
            slips.for_each(|key| self.warn(key, &[wanted], warnings));
        }
    }

    fn warn(&self, key: &str, known: &[&str], warnings: &mut Vec<String>) {
        let shown: String = key.chars().take(40).collect();
        let start = format!("the key {shown:?} ");
        if warnings.len() < MOST_UNKNOWN && !warnings.iter().any(|warning| warning.starts_with(&start)) {
            let owner = if self.place.is_empty() { String::new() } else { format!("of {} ", self.place) };
            let guess = nearest(key, known.iter().copied()).unwrap_or_default();
            warnings.push(format!("{start}{owner}is unknown, and ignored; the nearest is {guess}"));
        }
    }
}
