//! Themes: what a space is made of, and which other themes it may touch.

mod architecture;
mod finish;
mod mistakes;
mod read;
mod bare;
pub(crate) mod texture;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{LazyLock, PoisonError, RwLock};

use serde::Deserialize;

pub(crate) use self::architecture::{Architecture, Ceiling, Ribs};
pub(crate) use self::bare::bare_file;
pub(crate) use self::finish::{Colour, Finish, Pattern, Span, Stain, StainKind};
pub(crate) use self::read::decode;
use crate::base::error::Result;
use crate::base::params::{Bundle, digest};

pub(crate) const NAMES: [&str; 5] = ["castle", "crypt", "mine", "cavern", "sewer"];
/// The tables of a theme file that each hold a [`Finish`].
pub(crate) const SURFACES: [&str; 5] = ["wall", "floor", "ceiling", "trim", "hewn"];
/// The names that a theme's `clutter` may use.
pub(crate) const CLUTTER: [&str; 12] = [
    "barrel",
    "crate",
    "sacks",
    "urn",
    "bones",
    "skulls",
    "rubble",
    "boulder",
    "stalagmite",
    "mushrooms",
    "crystals",
    "candles",
];

const FILES: [&str; NAMES.len()] = [
    include_str!("../../assets/themes/castle.toml"),
    include_str!("../../assets/themes/crypt.toml"),
    include_str!("../../assets/themes/mine.toml"),
    include_str!("../../assets/themes/cavern.toml"),
    include_str!("../../assets/themes/sewer.toml"),
];

static SHIPPED: LazyLock<[Theme; NAMES.len()]> = LazyLock::new(|| {
    std::array::from_fn(|index| {
        let mut file = Bundle::embedded(String::new(), FILES[index].to_owned(), BTreeMap::new());
        Theme {
            name: NAMES[index].to_owned(),
            ..read::theme(&mut file).expect("the shipped themes are valid")
        }
    })
});

/// Each version of a user's theme that was read. It stays, so that ids can be copied freely, but it
/// holds no image and takes about a kilobyte.
static USERS: RwLock<BTreeMap<ThemeId, &'static Theme>> = RwLock::new(BTreeMap::new());

/// A shipped theme by its place in [`NAMES`], or a user's by the digest of its files. So the order
/// of ids does not depend on what was read before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ThemeId(u64);

impl ThemeId {
    /// The shipped themes.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..NAMES.len() as u64).map(Self)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|id| NAMES[id.0 as usize] == name)
    }

    /// The theme in a file that [`read_file`] accepted, if there is a file.
    pub fn of_file(file: &Bundle) -> Option<Self> {
        file.kept().map(|id| *id)
    }

    pub fn is_shipped(self) -> bool {
        self.0 < NAMES.len() as u64
    }

    /// The shipped theme whose kinds of room it has: itself, if it is one.
    pub fn family(self) -> Self {
        Self::named(&self.get().rooms).unwrap_or_default()
    }

    /// The place of its family in [`NAMES`].
    pub fn index(self) -> usize {
        self.family().0 as usize
    }

    /// A user's theme is named after its file.
    pub fn name(self) -> &'static str {
        &self.get().name
    }

    pub fn get(self) -> &'static Theme {
        if self.is_shipped() {
            return &SHIPPED[self.0 as usize];
        }
        USERS.read().unwrap_or_else(PoisonError::into_inner).get(&self).copied().unwrap_or(&SHIPPED[0])
    }

    /// Whether spaces of the two themes may open on each other.
    pub fn may_touch(self, other: Self) -> bool {
        let lists = |one: Self, other: Self| one.get().touches.iter().any(|name| name == other.name());
        self == other || (lists(self, other) && lists(other, self))
    }
}

/// Checks a user's theme file, fetches its textures, and gives it a [`ThemeId`].
pub(crate) fn read_file(file: &mut Bundle) -> Result<()> {
    let theme = read::theme(file)?;
    let stem = Path::new(file.name()).file_stem().unwrap_or_default().to_string_lossy();
    let name = stem.replace(|letter: char| !letter.is_alphanumeric(), "_");
    // The copy in an export is the same theme.
    let bare = bare_file(file, true);
    let images = Vec::from_iter(bare.images.values().map(|image| image.digest));
    let id = ThemeId(digest((&bare.path, &bare.text, images)) | 1 << 63);
    let path = file.place.or(&file.path).display().to_string();
    let mut users = USERS.write().unwrap_or_else(PoisonError::into_inner);
    users.entry(id).or_insert_with(|| Box::leak(Box::new(Theme { name, path, ..theme })));
    file.keep(id);
    Ok(())
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Theme {
    #[serde(skip)]
    name: String,
    /// Of the user's file. All versions of a theme that is being edited share it.
    #[serde(skip)]
    pub path: String,
    /// The shipped theme whose names and purposes its rooms get.
    rooms: String,
    #[serde(default)]
    touches: Vec<String>,
    pub light: Colour,
    /// The names of the props that may lie about in any space.
    pub clutter: Vec<String>,
    pub architecture: Architecture,
    wall: Finish,
    floor: Finish,
    ceiling: Finish,
    trim: Finish,
    hewn: Finish,
}

impl Theme {
    /// In the order of [`SURFACES`].
    pub fn finishes(&self) -> [&Finish; SURFACES.len()] {
        [&self.wall, &self.floor, &self.ceiling, &self.trim, &self.hewn]
    }
}
