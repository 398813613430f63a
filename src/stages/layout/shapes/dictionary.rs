//! Files of room shapes: the shipped ones and the user's own.

use std::path::Path;
use std::sync::LazyLock;

use super::format::{NamedShape, is_comment, parse};
use crate::base::params::{Conflict, Folder, Scope, Value, Values};
use crate::theme::{self, Family};

const FILES: [&str; theme::NAMES.len()] = [
    include_str!("../../../../assets/rooms/castle.txt"),
    include_str!("../../../../assets/rooms/crypt.txt"),
    include_str!("../../../../assets/rooms/mine.txt"),
    include_str!("../../../../assets/rooms/cavern.txt"),
    include_str!("../../../../assets/rooms/sewer.txt"),
];

static SHIPPED: LazyLock<[Vec<NamedShape>; theme::NAMES.len()]> =
    LazyLock::new(|| FILES.map(|text| parse(text, "").expect("the shipped shapes are valid")));

/// The shapes of every theme.
pub(crate) struct Dictionary {
    /// The user's shapes, each with the theme that its file is named after, if any.
    pub(super) own: Vec<(Option<Family>, NamedShape)>,
}

impl Dictionary {
    /// `param` is the parameter that names the folder.
    pub fn read(folder: &Folder, param: &str) -> Result<Self, Conflict> {
        let mut own: Vec<(Option<Family>, NamedShape)> = Vec::new();
        for (name, text) in &folder.files {
            let refuse = |(line, cause)| {
                Conflict::new(format!(
                    "{param}: {}:{line}: {cause}",
                    Path::new(&folder.path).join(name).display()
                ))
            };
            for entry in parse(text, stem(name)).map_err(refuse)? {
                if let Some((_, rival)) =
                    own.iter().find(|(_, other)| entry.role.is_some() && other.role == entry.role)
                {
                    let cause = format!(
                        "{:?} has the role that {:?} has already; only one shape can have each",
                        entry.name, rival.name
                    );
                    return Err(refuse((entry.line.0, cause)));
                }
                own.push((theme_of(name), entry));
            }
        }
        Ok(Self { own })
    }

    /// All of the user's shapes.
    pub fn own(&self) -> impl Iterator<Item = &NamedShape> {
        self.own.iter().map(|(_, entry)| entry)
    }

    /// Those that have no count, each with the theme of its file.
    pub fn uncounted(&self) -> impl Iterator<Item = &(Option<Family>, NamedShape)> {
        self.own.iter().filter(|(_, entry)| entry.count.is_none())
    }

    /// Those of them that are for a theme, or else the shipped ones. Never empty.
    pub fn of(&self, theme: Family) -> Vec<&NamedShape> {
        let own = self.uncounted().filter(|(only, _)| only.is_none_or(|only| only == theme));
        let own = Vec::from_iter(own.map(|(_, entry)| entry));
        if own.is_empty() { SHIPPED[theme.index()].iter().collect() } else { own }
    }

    pub fn is_own(&self, entry: &NamedShape) -> bool {
        self.own().any(|own| std::ptr::eq(own, entry))
    }

    /// The themes that the user's files are named after.
    pub fn named_themes(&self) -> Vec<Family> {
        let mut themes = Vec::from_iter(self.own.iter().filter_map(|&(theme, _)| theme));
        themes.dedup();
        themes
    }
}

fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// The theme that a file is named after.
fn theme_of(name: &str) -> Option<Family> {
    Family::named(&stem(name).to_lowercase())
}

/// The files of the folder `param` that a level draws from, without their comments. In `vaults`, one that is
/// named after a theme serves that alone.
pub(crate) fn bare_shapes(
    values: &Values,
    level: Scope,
    param: &'static str,
    themes: Option<&[String]>,
) -> Vec<(String, String)> {
    let Some(Value::Folder(folder)) = values.set_for(level, param) else { return Vec::new() };
    let is_used = |name: &str| {
        theme_of(name)
            .zip(themes)
            .is_none_or(|(only, themes)| themes.iter().any(|theme| theme == only.name()))
    };
    let bare = |text: &str| text.split_inclusive('\n').filter(|line| !is_comment(line)).collect();
    folder
        .files
        .iter()
        .filter(|(name, _)| is_used(name))
        .map(|(name, text)| (name.clone(), bare(text)))
        .collect()
}
