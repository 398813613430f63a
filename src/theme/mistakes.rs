//! Says on which line a theme file is wrong, and what is allowed there.

use std::ops::Range;
use std::path::Path;

use toml::de::{DeTable, DeValue};

use super::{CLUTTER, NAMES};
use crate::base::error::{Error, Result, nearest};
use crate::base::files::{broken_toml, line_at};

/// What a key may hold, where its type does not say it all.
enum Rule {
    /// What it is, and the range of each number in it.
    Numbers(&'static str, f64, f64),
    /// What it is, and the choices for each name in it.
    Names(&'static str, &'static [&'static str]),
    Words(&'static str),
}

impl Rule {
    fn of(key: &str) -> Option<Self> {
        Some(match key.rsplit('.').next()? {
            "size" => Self::Numbers("a width and a height in metres, such as [0.8, 0.4], each", 0.06, 4.0),
            "span" => {
                Self::Numbers("a width in metres, or a width and a height such as [2, 1], each", 0.1, 4.0)
            }
            "roughness" | "cover" => Self::Numbers("a number", 0.0, 1.0),
            "relief" => Self::Numbers("a number", 0.0, 3.0),
            "rooms" => Self::Names("one of", &NAMES),
            "touches" => Self::Names("a list of any of", &NAMES),
            "clutter" => Self::Names("a list of any of", &CLUTTER),
            "light" | "joint" | "colour" => Self::Words("a colour such as \"#a08060\""),
            "colours" => Self::Words("two colours such as [\"#a08060\", \"#706050\"]"),
            "skirting" | "flooded" | "pixel_art" => Self::Words("true or false"),
            "pattern" => {
                Self::Words("one of blocks, bricks, cobbles, planks, dressed, rock, flowstone, earth")
            }
            "stain" => Self::Words("a table such as { kind = \"moss\", colour = \"#405030\", cover = 0.3 }"),
            "colour_map" | "normal_map" | "roughness_map" => {
                Self::Words("the path of a PNG or JPEG file, in quotes")
            }
            _ => return None,
        })
    }

    fn allows(&self, value: &DeValue) -> bool {
        match (self, value) {
            (_, DeValue::Array(items)) => items.iter().all(|item| self.allows(item.get_ref())),
            (&Self::Numbers(_, min, max), _) => {
                let digits = value
                    .as_float()
                    .map(|real| real.as_str())
                    .or(value.as_integer().map(|whole| whole.as_str()));
                digits
                    .and_then(|digits| digits.parse().ok())
                    .is_some_and(|number| (min..=max).contains(&number))
            }
            (Self::Names(_, names), _) => value.as_str().is_some_and(|name| names.contains(&name)),
            (Self::Words(_), _) => true,
        }
    }

    fn words(&self) -> String {
        match self {
            Self::Numbers(what, min, max) => format!("{what} from {min} to {max}"),
            Self::Names(what, names) => format!("{what} {}", names.join(", ")),
            Self::Words(words) => (*words).to_owned(),
        }
    }
}

struct Entry<'a> {
    /// With the names of the tables around it.
    key: String,
    /// Where its key starts.
    start: usize,
    span: Range<usize>,
    value: DeValue<'a>,
}

pub(super) struct Source<'a> {
    text: &'a str,
    path: &'a Path,
    /// A table comes before what it holds.
    entries: Vec<Entry<'a>>,
}

impl<'a> Source<'a> {
    pub fn parse(text: &'a str, path: &'a Path) -> Result<Self> {
        let mut source = Self { text, path, entries: Vec::new() };
        let table = DeTable::parse(text).map_err(|broken| {
            source.on_line(broken.span().map_or(0, |span| span.start), broken_toml(text, &broken))
        })?;
        source.add(table.get_ref(), "");
        if source.entries.is_empty() {
            return Err(Error::input("is empty; start from a copy of a file in assets/themes").in_file(path));
        }
        Ok(source)
    }

    fn add(&mut self, table: &DeTable<'a>, prefix: &str) {
        for (name, value) in table {
            let (key, start) = (format!("{prefix}{}", name.get_ref()), name.span().start);
            self.entries.push(Entry {
                key: key.clone(),
                start,
                span: value.span(),
                value: value.get_ref().clone(),
            });
            if let DeValue::Table(inner) = value.get_ref() {
                self.add(inner, &format!("{key}."));
            }
        }
    }

    pub fn has(&self, key: &str) -> bool {
        self.entries.iter().any(|entry| entry.key == key)
    }

    fn on_line(&self, offset: usize, error: Error) -> Error {
        error.at(format_args!("{}:{}", self.path.display(), line_at(self.text, offset)))
    }

    /// Puts an error on the line of a key.
    pub fn at(&self, key: &str, error: Error) -> Error {
        self.on_line(self.entries.iter().find(|entry| entry.key == key).map_or(0, |entry| entry.start), error)
    }

    /// `table` is empty for the top of the file.
    pub fn lacks(&self, table: &str, key: &str) -> Error {
        let owner = if table.is_empty() { "the theme".to_owned() } else { format!("[{table}]") };
        let allowed = Rule::of(key).map(|rule| format!(", which must be {}", rule.words()));
        self.at(table, Error::input(format_args!("{owner} lacks {key}{}", allowed.unwrap_or_default())))
    }

    fn refuse(&self, entry: &Entry, allowed: &str) -> Error {
        let written = self.text.get(entry.span.clone()).unwrap_or_default();
        let shown: String =
            written.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(60).collect();
        self.on_line(
            entry.start,
            Error::input(format_args!("{} is {shown}, but must be {allowed}", entry.key)),
        )
    }

    /// Checks ranges, names and the length of pairs.
    pub fn check_values(&self) -> Result<()> {
        for entry in &self.entries {
            let is_pair = [".size", ".span", ".colours"].iter().any(|name| entry.key.ends_with(name));
            let is_long = is_pair && entry.value.as_array().is_some_and(|items| items.len() != 2);
            if let Some(rule) = Rule::of(&entry.key).filter(|rule| is_long || !rule.allows(&entry.value)) {
                return Err(self.refuse(entry, &rule.words()));
            }
        }
        Ok(())
    }

    /// Rewords a complaint of `serde`, which puts the name in question and then the choices in backticks.
    pub fn explain(&self, broken: &toml::de::Error) -> Error {
        let (message, span) = (broken.message(), broken.span().unwrap_or_default());
        let choices: Vec<&str> = message
            .rsplit_once(", expected ")
            .map_or(Vec::new(), |(_, rest)| rest.split('`').skip(1).step_by(2).collect());
        let holds = |entry: &&Entry| entry.start == span.start || entry.span.contains(&span.start);
        let entry = self.entries.iter().rfind(holds).filter(|_| !span.is_empty());
        if let Some(key) = message.strip_prefix("missing field ") {
            return self.lacks(entry.map_or("", |entry| &entry.key), key.trim_matches('`'));
        }
        let Some(entry) = entry else { return self.on_line(span.start, Error::input(message)) };
        if message.starts_with("unknown field") {
            let typed = entry.key.rsplit('.').next().unwrap_or_default();
            let (guess, all) =
                (nearest(typed, choices.iter().copied()).unwrap_or_default(), choices.join(", "));
            let problem =
                format!("there is no key {:?}; the nearest is {guess} (allowed here: {all})", entry.key);
            return self.on_line(entry.start, Error::input(problem));
        }
        match Rule::of(&entry.key) {
            Some(rule) => self.refuse(entry, &rule.words()),
            None if !choices.is_empty() => self.refuse(entry, &format!("one of {}", choices.join(", "))),
            None if entry.key.contains('.') => self.refuse(entry, "a name in quotes"),
            None => self.refuse(entry, &format!("a table that starts with [{}]", entry.key)),
        }
    }
}
