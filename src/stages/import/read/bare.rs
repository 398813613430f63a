//! A map as an export carries it: what its reader takes from it, and nothing else.

use serde_json::Value;

use super::json::{self, Asked, JsonPlace};
use super::{Format, json_map, text, text_format};
use crate::stages::import::Map;

/// The text of a map that can be read, cut down to its first `levels` levels.
pub(crate) fn bare_text(text: &str, levels: usize) -> String {
    match json::parse(text) {
        Ok(document) if document.is_object() => bare_json(&document).to_string(),
        _ if text_format(text) == Some(Format::Text) => text::bare(text, levels),
        // A table holds only codes.
        _ => text.to_owned(),
    }
}

fn meaning(document: &Value, asked: &Asked) -> Option<Map> {
    let map = json_map(&JsonPlace::root(document, asked)).ok()?;
    Some(Map { warnings: Vec::new(), ..map })
}

/// Without the keys that the reader never asks for. It may also take an object whole, so the map is
/// read again to see that nothing was lost, and else is cut less deeply.
fn bare_json(document: &Value) -> Value {
    let asked = Asked::default();
    let whole = meaning(document, &asked);
    let mut tries = [usize::MAX, 3, 2, 1].into_iter().map(|depth| pruned(document, &asked, depth));
    tries.find(|bare| meaning(bare, &Asked::default()) == whole).unwrap_or_else(|| document.clone())
}

/// An object that was asked for no key at all stays whole.
fn pruned(value: &Value, asked: &Asked, depth: usize) -> Value {
    match value {
        Value::Array(items) => items.iter().map(|item| pruned(item, asked, depth)).collect(),
        Value::Object(members) if depth > 0 && asked.was_asked(value) => {
            let kept = members.iter().filter(|(_, member)| asked.was_given(member));
            kept.map(|(key, member)| (key.clone(), pruned(member, asked, depth - 1))).collect()
        }
        _ => value.clone(),
    }
}
