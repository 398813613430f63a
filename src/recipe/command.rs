//! Writes a recipe as arguments of the command line, which give it again on this machine.

use super::names::{find, full_name};
use super::{LAYOUT, Recipe, SEED};
use crate::base::files::Store;
use crate::base::params::Value;

type Settings = Vec<(String, String)>;

/// Quotes a word for a POSIX shell, if it needs it.
fn quoted(word: &str) -> String {
    let plain = |c: char| c.is_ascii_alphanumeric() || "._-=/".contains(c);
    if !word.is_empty() && word.chars().all(plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', "'\\''"))
    }
}

fn flag((name, value): &(String, String)) -> String {
    match name.as_str() {
        "layout" => format!("--layout {value}"),
        "seed" => quoted(&format!("--seed={value}")),
        _ => format!("--set {}", quoted(&format!("{name}={value}"))),
    }
}

impl Recipe {
    /// Flags alone if the files that it embeds are still on the disk as they were, or else the file
    /// that it was opened from with flags, or else the recipe itself.
    pub(crate) fn arguments(&self) -> String {
        let alone = || {
            let always = [(LAYOUT.name, self.layout(None).name), ("seed", &self.seed)];
            self.flags_from(&Self::default(), always.map(|(name, value)| (name.into(), value.into())).into())
        };
        let opened = || {
            let file = self.origin().filter(|file| file.is_file())?;
            let flags = self.flags_from(&Self::read_file(&Store::Disk, file).ok()?.0, Vec::new())?;
            let dot = if file.to_str()?.starts_with('-') { "./" } else { "" };
            Some([vec![quoted(&format!("{dot}{}", file.display()))], flags].concat())
        };
        let inline = || format!("--toml {}", quoted(self.shortest_toml().trim_end()));
        alone().or_else(opened).map_or_else(inline, |words| words.join(" "))
    }

    /// `settings` and as many more as make this recipe of `base`, if any do. They are tried.
    fn flags_from(&self, base: &Self, mut settings: Settings) -> Option<Vec<String>> {
        let mut tried = base.clone();
        // A map, or a value for all levels, changes others, which later rounds set back.
        for _ in 0..3 {
            for change in self.changes_from(&tried)? {
                if !settings.contains(&change) {
                    settings.push(change);
                }
            }
            tried = base.clone();
            if tried.override_with(&settings).ok()? == self {
                return Some(settings.iter().map(flag).collect());
            }
        }
        None
    }

    /// None if it takes a file that cannot be read again, such as a pipe.
    fn changes_from(&self, base: &Self) -> Option<Settings> {
        let mut changes = Settings::new();
        changes.extend((self.seed != base.seed).then(|| ("seed".to_owned(), self.seed.clone())));
        let gone = base.values.0.keys().filter(|key| !self.values.0.contains_key(key));
        let changed = self.values.0.iter().filter(|(key, value)| base.values.0.get(key) != Some(value));
        // A value for all levels takes those of single levels away, but for their seeds.
        let gone = gone.map(|&(scope, name)| (scope.filter(|_| name == SEED.name), name));
        for (scope, name) in gone.chain(changed.map(|(key, _)| *key)) {
            let value = self.get(scope, find(name).ok()?.1);
            let is_there = match &value {
                Value::File(file) => file.path.is_empty() || file.place.0.is_file(),
                _ => true,
            };
            changes.push(is_there.then(|| (full_name(scope, name), value.to_string()))?);
        }
        Some(changes)
    }
}
