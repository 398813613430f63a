//! Tells what is meant by files that are handed over together, with no path to follow from one to the next.

use std::path::PathBuf;

use super::jobs::{is_font, is_model};
use crate::base::error::{Error, Result};
use crate::base::files::{Store, extension, kinds};
use crate::base::limits::LARGEST_INPUT;

#[derive(Debug, PartialEq)]
pub(super) enum HandedOver {
    Fonts(Vec<PathBuf>),
    /// A recipe, a map or an export. The others are what it may name.
    Dungeon(PathBuf),
    /// The file for the parameter of this name.
    Setting(String, PathBuf),
    Models(Vec<PathBuf>),
}

/// `param` is the one that they were picked for, if any.
pub(super) fn meaning(store: &Store, names: &[PathBuf], param: &str) -> Result<HandedOver> {
    let all = |is_wanted: &dyn Fn(&PathBuf) -> bool| {
        Vec::from_iter(names.iter().filter(|name| is_wanted(name)).cloned())
    };
    let ending = |endings: &[&str]| all(&|name| endings.contains(&&*extension(name)));
    let kind =
        |name: &PathBuf| kinds::of_text(&store.open(name).and_then(|file| file.text(LARGEST_INPUT)).ok()?);
    let (themes, others): (Vec<_>, Vec<_>) =
        ending(&["toml"]).into_iter().partition(|name| kind(name) == Some(kinds::THEME));
    let (fonts, models) = (all(&|name| is_font(name)), all(&|name| is_model(store, name)));
    let setting = |param: &str, files| only(files).map(|file| HandedOver::Setting(param.to_owned(), file));
    match () {
        _ if param.ends_with("theme_file") && !themes.is_empty() => setting(param, themes),
        _ if param.ends_with("theme_file") && !models.is_empty() && others.is_empty() => {
            Ok(HandedOver::Models(models))
        }
        _ if param.ends_with("shapes") => setting(param, ending(&["txt"]).into_iter().take(1).collect()),
        _ if !param.is_empty() => setting(param, if others.is_empty() { names.to_vec() } else { others }),
        _ if !others.is_empty() => only(others).map(HandedOver::Dungeon),
        _ if !themes.is_empty() => setting("look.theme_file", themes),
        _ if !models.is_empty() => Ok(HandedOver::Models(models)),
        _ if !fonts.is_empty() => Ok(HandedOver::Fonts(fonts)),
        _ => only(names.to_vec()).map(HandedOver::Dungeon),
    }
}

fn only(mut files: Vec<PathBuf>) -> Result<PathBuf> {
    match &files[..] {
        [] => Err(Error::input("none of those files is of a kind that can be used here")),
        [_] => Ok(files.remove(0)),
        [one, other, ..] => Err(Error::input(format_args!(
            "both {} and {} could be meant; choose one, with the files that it uses",
            one.display(),
            other.display()
        ))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn meant(names: &[&str], param: &str) -> Result<HandedOver> {
        let text = |name: &str| if name.contains("theme") { "based_on = 'mine'" } else { "seed = 'a'" };
        let (store, _) = Store::given(names.iter().map(|&name| (name, text(name))))?;
        meaning(&store, &Vec::from_iter(names.iter().map(PathBuf::from)), param)
    }

    #[test]
    fn the_file_that_names_the_others_is_meant_in_any_order() {
        let theme = HandedOver::Setting("look.theme_file".to_owned(), "theme.TOML".into());
        assert_eq!(
            meant(&["wall.glb", "map.json", "theme.toml", "a.toml"], ""),
            Ok(HandedOver::Dungeon("a.toml".into()))
        );
        assert_eq!(meant(&["wall.png", "wall.glb", "theme.TOML"], ""), Ok(theme));
        assert_eq!(meant(&["License.txt", "wall.glb"], ""), Ok(HandedOver::Models(vec!["wall.glb".into()])));
        assert_eq!(meant(&["OFL.txt", "Noto.otf"], ""), Ok(HandedOver::Fonts(vec!["Noto.otf".into()])));
        assert_eq!(
            meant(&["map"], "level.2.map.file"),
            Ok(HandedOver::Setting("level.2.map.file".to_owned(), "map".into()))
        );
        assert!(
            meant(&["a.json", "b.json"], "").unwrap_err().to_string().starts_with("both a.json and b.json")
        );
    }
}
