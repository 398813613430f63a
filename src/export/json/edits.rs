//! Finds what was typed into a JSON export, which does not change its dungeon.

use serde_json::Value;

use super::document;
use crate::export::ExportOptions;
use crate::recipe::{CHECKSUM, Checksum, Recipe, is_summed};

const MOST_NAMED: usize = 5;

/// The start of a sentence that names the changes to `text`, such as "the change to title has".
pub(crate) fn typed_changes(recipe: &Recipe, text: &str) -> Option<String> {
    let edited: Value = serde_json::from_str(text).ok()?;
    let options = ExportOptions::default().walk_graph(edited.get("walk_graph").is_some());
    let fresh = document(&recipe.generate().ok()?, &options);
    // If the recipe no longer gives what was written, the differences are not all the user's.
    if edited.get(CHECKSUM).is_some_and(|written| *written != Checksum::of_export(&fresh).to_string()) {
        return Some("the changes outside \"recipe\" have".to_owned());
    }
    let mut places = Vec::new();
    for key in keys(&fresh, &edited).filter(|key| is_summed(key)) {
        compare(&fresh[key], &edited[key], key, &mut places);
    }
    let more = places.len().saturating_sub(MOST_NAMED);
    places.truncate(MOST_NAMED);
    match &places[..] {
        [] => None,
        [only] => Some(format!("the change to {only} has")),
        _ if more > 0 => Some(format!("the changes to {} and {more} more have", places.join(", "))),
        _ => Some(format!("the changes to {} have", places.join(", "))),
    }
}

/// Those that either object has.
fn keys<'a>(one: &'a Value, other: &'a Value) -> impl Iterator<Item = &'a str> {
    let of = |object: &'a Value| object.as_object().into_iter().flatten().map(|(key, _)| key.as_str());
    of(one).chain(of(other).filter(move |key| one.get(key).is_none()))
}

fn compare(fresh: &Value, edited: &Value, place: &str, places: &mut Vec<String>) {
    match (fresh, edited) {
        (Value::Object(_), Value::Object(_)) => {
            for key in keys(fresh, edited) {
                compare(&fresh[key], &edited[key], &format!("{place}.{key:.40}"), places);
            }
        }
        (Value::Array(items), Value::Array(others)) if items.len() == others.len() => {
            for (index, (item, other)) in items.iter().zip(others).enumerate() {
                compare(item, other, &format!("{place}[{index}]"), places);
            }
        }
        (Value::Number(one), Value::Number(other)) if one.as_f64() == other.as_f64() => {}
        _ => places.extend((fresh != edited).then(|| place.to_owned())),
    }
}
