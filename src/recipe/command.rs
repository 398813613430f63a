//! Writes a recipe as arguments of the command line, which give it again on this machine.

use super::names::{find, full_name};
use super::{LAYOUT, Recipe, SEED};
use crate::base::files::Store;
use crate::base::params::Value;

/// cmd.exe takes 8,191 characters in all.
const LONGEST_WORD: usize = 7900;

type Settings = Vec<(String, String)>;

/// What reads a command.
#[derive(Clone, Copy)]
enum Quoting {
    Posix,
    /// cmd.exe and PowerShell, which agree only on double quotes around plain text. POSIX shells take those too.
    Any,
}

impl Quoting {
    /// None if no quotes would keep it as it is.
    fn quoted(self, word: &str) -> Option<String> {
        let plain = |c: char| c.is_ascii_alphanumeric() || "._-=/".contains(c);
        let is_special = |c: char| c.is_control() || "\"“”„%!$`".contains(c);
        match self {
            _ if !word.is_empty() && word.chars().all(plain) => Some(word.to_owned()),
            Self::Posix => Some(format!("'{}'", word.replace('\'', "'\\''"))),
            Self::Any => (!word.contains(is_special) && !word.ends_with('\\')).then(|| format!("\"{word}\"")),
        }
    }

    fn flag(self, (name, value): &(String, String)) -> Option<String> {
        match name.as_str() {
            "layout" => Some(format!("--layout {value}")),
            "seed" => self.quoted(&format!("--seed={value}")),
            _ => Some(format!("--set {}", self.quoted(&format!("{name}={value}"))?)),
        }
    }
}

impl Recipe {
    /// For the shell of this system. A browser may be on any.
    pub(crate) fn arguments(&self) -> String {
        self.arguments_in(if cfg!(unix) { Quoting::Posix } else { Quoting::Any })
    }

    /// Flags alone if the files that it embeds are still on the disk as they were, or else the file
    /// that it was opened from with flags, or else the recipe itself, as text or as a link.
    fn arguments_in(&self, quoting: Quoting) -> String {
        let flags_from = |base: &Self, settings: Settings| -> Option<Vec<String>> {
            self.settings_from(base, settings)?.iter().map(|setting| quoting.flag(setting)).collect()
        };
        let alone = || {
            let always = [(LAYOUT.name, self.layout(None).name), ("seed", &self.seed)];
            flags_from(&Self::default(), always.map(|(name, value)| (name.into(), value.into())).into())
        };
        let opened = || {
            let file = self.origin().filter(|file| file.is_file())?;
            let flags = flags_from(&Self::read_file(&Store::Disk, file).ok()?.0, Vec::new())?;
            let dot = if file.to_str()?.starts_with('-') { "./" } else { "" };
            Some([vec![quoting.quoted(&format!("{dot}{}", file.display()))?], flags].concat())
        };
        let inline = || Some(vec!["--toml".to_owned(), quoting.quoted(self.shortest_toml().trim_end())?]);
        let linked =
            || Some(vec![quoting.quoted(&self.to_link("").ok().filter(|link| link.len() < LONGEST_WORD)?)?]);
        let words = alone().or_else(opened).or_else(inline).or_else(linked);
        words.map_or_else(|| "YOUR-SAVED-RECIPE.toml".to_owned(), |words| words.join(" "))
    }

    /// `settings` and as many more as make this recipe of `base`, if any do. They are tried.
    fn settings_from(&self, base: &Self, mut settings: Settings) -> Option<Settings> {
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
                return Some(settings);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_gets_double_quotes_or_a_link_where_those_would_not_hold() {
        let arguments = |seed: &str| Recipe::default().set_seed(seed).arguments_in(Quoting::Any);
        assert_eq!(arguments("Ada's crypt & co"), "--layout spine \"--seed=Ada's crypt & co\"");
        assert_eq!(arguments("back\\"), "--toml \"seed = 'back\\'\"");
        for seed in ["100%PATH%", "a \"b\"", "$HOME", " two\nlines"] {
            let word = arguments(seed);
            assert!(word.starts_with("\"#recipe=") && word.ends_with('"'), "{word}");
            assert_eq!(Recipe::from_link(&word).unwrap().seed(), seed);
        }
    }
}
