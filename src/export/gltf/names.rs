//! Names that no importer rewrites, acts on or mixes up.

use std::borrow::Cow;
use std::collections::HashMap;

/// The most letters of a user's word that go into a name. Godot makes file names of them.
const LONGEST: usize = 48;

/// A material's name holds that of its theme, which may be anything. It ends in the name of a
/// surface, so once `$` is gone, nothing in it is a hint to Godot.
pub(super) fn plain(name: &str) -> String {
    let letter = |c: char| if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { '_' };
    name.chars().skip(name.chars().count().saturating_sub(LONGEST)).map(letter).collect()
}

/// Numbers each name that came before: `door_frame`, `door_frame_2`. None that repeats ends in a number.
pub(super) fn make_unique<'a, 'b: 'a>(names: impl Iterator<Item = &'a mut Cow<'b, str>>) {
    let mut counts: HashMap<Cow<str>, u32> = HashMap::new();
    for name in names.filter(|name| !name.ends_with(|c: char| c.is_ascii_digit())) {
        let count = counts.entry(name.clone()).or_default();
        *count += 1;
        if *count > 1 {
            *name = format!("{name}_{count}").into();
        }
    }
}
