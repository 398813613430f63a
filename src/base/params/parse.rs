//! Turns what a user typed into a value that a parameter allows.

use super::{Bundle, Folder, Kind, Param, Value};
use crate::base::error::{Error, Result};
use crate::base::files::Home;

/// Without the space, seen or unseen, that comes along when text is pasted.
pub(crate) fn trimmed(text: &str) -> &str {
    text.trim_matches(|letter: char| letter.is_whitespace() || "\u{200B}\u{2060}\u{FEFF}".contains(letter))
}

impl Param {
    /// Reads a value as `--set` or a field gives it.
    pub fn parse(&self, text: &str) -> Result<Value> {
        let trimmed = trimmed(text);
        let value = match self.kind {
            Kind::Choices(_) | Kind::List if trimmed.starts_with('[') => {
                let items = trimmed.parse::<toml::Value>().ok().and_then(|list| list.try_into().ok());
                Value::List(items.ok_or_else(|| self.refuse(&Value::Text(text.to_owned())))?)
            }
            Kind::Text => Value::Text(trimmed.to_owned()),
            _ => Value::Text(text.to_owned()),
        };
        self.accept(value)
    }

    /// Gives `value` in this parameter's own type, if it is allowed.
    pub fn accept(&self, value: Value) -> Result<Value> {
        self.accept_in(value, &Home::default())
    }

    /// The same with paths that are relative to `home`.
    pub fn accept_in(&self, value: Value, home: &Home) -> Result<Value> {
        let number = match &value {
            Value::Text(text) if self.range().is_some() => self.number(trimmed(text))?,
            other => other.number(),
        };
        let list = match &value {
            Value::Text(text) => Some(
                text.split(',').map(str::trim).filter(|item| !item.is_empty()).map(String::from).collect(),
            ),
            Value::List(items) => Some(items.clone()),
            _ => None,
        };
        let choose = |choices: &[&str], text: &str| {
            choices.iter().find(|choice| choice.eq_ignore_ascii_case(text.trim())).map(ToString::to_string)
        };
        let accepted = match (self.kind, &value) {
            (Kind::Whole(min, max, _), _) => number
                .filter(|n| n.fract() == 0.0 && (min as f64..=max as f64).contains(n))
                .map(|n| Value::Whole(n as i64)),
            // Adding zero turns -0 into 0.
            (Kind::Real(min, max, _), _) => {
                number.filter(|n| (min..=max).contains(n)).map(|n| Value::Real(n + 0.0))
            }
            (Kind::Switch, _) => match value.to_string().trim().to_lowercase().as_str() {
                "true" | "yes" | "on" | "1" => Some(Value::Switch(true)),
                "false" | "no" | "off" | "0" => Some(Value::Switch(false)),
                _ => None,
            },
            (Kind::Choice(choices), _) => {
                value.word().and_then(|word| choose(choices, &word)).map(Value::Text)
            }
            (Kind::Name(_), _) => value.word().map(|word| Value::Text(trimmed(&word).to_lowercase())),
            (Kind::Choices(choices), _) => list
                .filter(|items: &Vec<String>| !items.is_empty())
                .and_then(|items| items.iter().map(|item| choose(choices, item)).collect())
                .map(Value::List),
            (Kind::Text, _) => value.word().map(Value::Text),
            (Kind::List, _) => list.map(Value::List),
            (Kind::Folder, Value::Text(path)) => {
                Some(Value::Folder(Folder::read(path, home).map_err(|error| error.at(self.name))?))
            }
            (Kind::Folder, Value::Folder(folder)) => {
                let mut folder = folder.clone();
                folder.place.settle(&home.folder, &folder.path);
                folder.check_size().map_err(|error| error.at(self.name))?;
                Some(Value::Folder(folder))
            }
            (Kind::File(reader), Value::Text(path)) => {
                Some(Value::File(Bundle::read(path, home, reader).map_err(|error| error.at(self.name))?))
            }
            (Kind::File(reader), Value::File(bundle)) => Some(Value::File(
                bundle.clone().checked(&home.folder, reader).map_err(|error| error.at(self.name))?,
            )),
            _ => None,
        };
        accepted.ok_or_else(|| self.refuse(&value))
    }

    /// A comma may stand for the point, unless it could as well part thousands.
    fn number(&self, text: &str) -> Result<Option<f64>> {
        let Some((whole, fraction)) = text.split_once(',') else { return Ok(text.parse().ok()) };
        let (number, digits) =
            (format!("{whole}.{fraction}").parse().ok(), whole.trim_start_matches(['+', '-']));
        if number.is_some()
            && fraction.len() == 3
            && (1..=3).contains(&digits.len())
            && !digits.starts_with('0')
        {
            return Err(Error::input(format_args!(
                "{} is {text}, whose comma may part thousands or decimals; write {whole}{fraction} or \
                 {whole}.{fraction}",
                self.name
            )));
        }
        Ok(number)
    }

    /// What this parameter may be, in words.
    pub fn allowed(&self) -> String {
        let text = match self.kind {
            Kind::Whole(min, max, unit) => format!("a whole number from {min} to {max} {unit}"),
            Kind::Real(min, max, unit) => format!("a number from {min} to {max} {unit}"),
            Kind::Switch => "true or false".to_owned(),
            Kind::Choice(choices) => format!("one of {}", choices.join(", ")),
            Kind::Name(choices) => format!("one of {}, or a name from your own file", choices.join(", ")),
            Kind::Choices(choices) => format!("one or more of {}", choices.join(", ")),
            Kind::Text => "text".to_owned(),
            Kind::List => "a list of texts".to_owned(),
            Kind::Folder => "the path of a folder".to_owned(),
            Kind::File(_) => "the path of a file".to_owned(),
        };
        text.trim_end().to_owned()
    }

    fn refuse(&self, value: &Value) -> Error {
        let text: String = value.to_string().chars().take(60).collect();
        let shown = if text.parse::<f64>().is_ok() { text } else { format!("{text:?}") };
        Error::input(format_args!("{} is {shown}, but must be {}", self.name, self.allowed()))
    }
}
