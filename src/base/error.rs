//! The one error type.

use std::fmt;
use std::path::Path;

/// Whose side a failure is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A recipe, file or parameter cannot be used as given.
    Input,
    /// The input was fine, but the work failed, as when a file cannot be written.
    Failed,
}

/// What went wrong. Its text names the file or parameter, the cause and what is allowed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// Whose side the failure is on.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn input(message: impl fmt::Display) -> Self {
        Self { kind: ErrorKind::Input, message: message.to_string() }
    }

    pub(crate) fn failed(message: impl fmt::Display) -> Self {
        Self { kind: ErrorKind::Failed, message: message.to_string() }
    }

    /// Puts the place where it happened before the message.
    pub(crate) fn at(self, place: impl fmt::Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    pub(crate) fn in_file(self, path: &Path) -> Self {
        self.at(path.display())
    }
}

/// The one of `known` that `typed` most likely meant.
pub(crate) fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed: String = typed.to_lowercase().chars().take(80).collect();
    let last = |name: &str| name.rsplit('.').next().unwrap_or_default().to_owned();
    known.into_iter().min_by_key(|name| {
        let whole = strsim::damerau_levenshtein(&typed, name);
        // A name without its group, or under the wrong one, is nearly as good as the whole.
        (whole.min(strsim::damerau_levenshtein(&last(&typed), &last(name)) + 2), whole)
    })
}

/// Whether `typed` looks like a misspelling of `key`.
pub(crate) fn is_slip(typed: &str, key: &str) -> bool {
    let most = key.len().div_ceil(4).min(key.len() - 1);
    typed != key && typed.len() <= key.len() + most && strsim::damerau_levenshtein(typed, key) <= most
}
