//! A path that is being typed.

use std::path::{Path, PathBuf, is_separator};

use super::Action;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::limits::IS_WEB;
use crate::export::FORMATS;

#[derive(Clone)]
pub(in crate::viewer) struct Prompt {
    pub action: Action,
    pub text: String,
    /// What a name gets that has none of ours.
    pub extension: &'static str,
    /// Whether its field has yet to take the keyboard, with its text selected.
    pub is_fresh: bool,
}

fn known_extension(path: &Path) -> Option<&'static str> {
    FORMATS.iter().map(|format| format.0).find(|known| *known == files::extension(path))
}

impl Prompt {
    pub(super) fn new(action: Action, usual: &Path) -> Self {
        let near = std::env::current_dir().ok().and_then(|folder| usual.strip_prefix(folder).ok());
        let extension =
            if action == Action::Export { known_extension(usual).unwrap_or("glb") } else { "toml" };
        let text = match action {
            Action::Open if IS_WEB => String::new(),
            _ => near.unwrap_or(usual).display().to_string(),
        };
        Self { action, text, extension, is_fresh: true }
    }

    /// Takes the format that the text names, if it names one.
    pub fn follow_text(&mut self) {
        self.extension = known_extension(Path::new(self.text.trim())).unwrap_or(self.extension);
    }

    pub fn set_extension(&mut self, extension: &'static str) {
        let path = Path::new(self.text.trim());
        if known_extension(path).is_some() {
            self.text = path.with_extension(extension).display().to_string();
        }
        self.extension = extension;
    }

    pub(super) fn completed(&self, path: PathBuf) -> PathBuf {
        let is_whole = known_extension(&path).is_some() || self.action == Action::Open && path.exists();
        if is_whole { path } else { path.with_added_extension(self.extension) }
    }

    /// It takes `~` for the home folder, as a shell would, and drops the quotes that a copied path may have.
    pub fn file(&self) -> Result<PathBuf> {
        let text = self.text.trim().trim_matches('"');
        if self.action == Action::Open && Path::new(text).is_dir() && !text.ends_with(is_separator) {
            return Ok(text.into());
        } else if text.is_empty() || text.ends_with(is_separator) {
            return Err(Error::input(format_args!(
                "type the name of a file, such as {text}dungeon.{}",
                self.extension
            )));
        }
        Ok(self.completed(match (text.strip_prefix("~/"), std::env::home_dir()) {
            (Some(rest), Some(home)) => home.join(rest),
            _ => text.trim_end_matches('.').into(),
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_extension_is_added_and_one_that_is_typed_picks_the_format() {
        let mut prompt = Prompt::new(Action::Export, Path::new("old.svg"));
        let mut typed = |text: &str| {
            prompt.text = text.to_owned();
            prompt.follow_text();
            prompt.file().map_or_else(|error| error.to_string(), |file| file.display().to_string())
        };
        assert_eq!(
            [" crypt ", "crypt.v2", "crypt.GLB", "\"a b\"", "crypt."].map(&mut typed),
            ["crypt.svg", "crypt.v2.svg", "crypt.GLB", "a b.glb", "crypt.glb"]
        );
        assert_eq!(typed("out/"), "type the name of a file, such as out/dungeon.glb");
    }
}
