//! What the keys of a theme file may hold, where their types do not say it all.

use serde::{Deserialize, Deserializer};

use super::NAMES;
use crate::base::files::typed::checked;

/// `what` is a number or several, which `each` gives.
pub(super) fn numbers<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    from: D,
    what: &str,
    [min, max]: [f32; 2],
    each: fn(&T) -> Vec<f32>,
) -> Result<T, D::Error> {
    let is_allowed = |value: &T| each(value).iter().all(|number| (min..=max).contains(number));
    checked(from, format_args!("{what} from {min} to {max}"), |value| is_allowed(&value).then_some(value))
}

pub(super) fn share<'de, D: Deserializer<'de>, T: Deserialize<'de> + Copy + Into<f64>>(
    from: D,
) -> Result<T, D::Error> {
    numbers(from, "a number", [0.0, 1.0], |&share: &T| vec![share.into() as f32])
}

pub(super) fn relief<'de, D: Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
    numbers(from, "a number", [0.0, 3.0], |&relief| vec![relief])
}

pub(super) fn size<'de, D: Deserializer<'de>>(from: D) -> Result<[f32; 2], D::Error> {
    let what = "a width and a height in metres, such as [0.8, 0.4], each";
    numbers(from, what, [0.06, 4.0], |size: &[f32; 2]| size.to_vec())
}

pub(super) fn image<'de, D: Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
    checked(from, "the path of a PNG or JPEG file, in quotes", Some)
}

pub(super) fn names<'de, D: Deserializer<'de>>(from: D, known: &[&str]) -> Result<Vec<String>, D::Error> {
    checked(from, format_args!("a list of any of {}", known.join(", ")), |names: Vec<String>| {
        names.iter().all(|name| known.contains(&name.as_str())).then_some(names)
    })
}

pub(super) fn themes<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    names(from, &NAMES)
}

pub(super) fn clutter<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    checked(from, "a list of the names of props, such as [\"barrel\", \"bones\"]", Some)
}
