//! Themes, and the materials and props that a dungeon is made of.

mod allowed;
mod architecture;
mod finish;
mod read;
mod bare;
pub(crate) mod texture;
pub(crate) mod mesh;
pub(crate) mod props;
mod library;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use glam::Vec3;
use serde::{Deserialize, Deserializer};

pub(crate) use self::architecture::{Architecture, Ceiling, Make, Ribs};
pub(crate) use self::bare::bare_file;
pub(crate) use self::finish::{Colour, Finish, Pattern, Span, Stain, StainKind};
pub(crate) use self::library::Library;
pub(crate) use self::read::decode;
use crate::base::digest::digest;
use crate::base::error::Result;
use crate::base::files::typed::checked;
use crate::base::params::Bundle;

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

static SHIPPED: LazyLock<[Arc<Theme>; NAMES.len()]> = LazyLock::new(|| {
    std::array::from_fn(|index| {
        let mut file = Bundle::embedded(String::new(), FILES[index].to_owned(), BTreeMap::new());
        let theme = read::theme(&mut file).expect("the shipped themes are valid");
        Arc::new(Theme { name: NAMES[index].to_owned(), digest: digest(NAMES[index]), ..theme })
    })
});

/// One of the shipped themes. Every theme has the kinds of room of one of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Family(u8);

impl Family {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..NAMES.len() as u8).map(Self)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|family| family.name() == name)
    }

    /// Its place in [`NAMES`].
    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn name(self) -> &'static str {
        NAMES[self.index()]
    }

    pub fn theme(self) -> &'static Arc<Theme> {
        &SHIPPED[self.index()]
    }

    /// Whether spaces of the two themes may open on each other.
    pub fn may_touch(self, other: Self) -> bool {
        let lists = |one: Self, other: Self| one.theme().touches.iter().any(|name| name == other.name());
        self == other || (lists(self, other) && lists(other, self))
    }
}

impl<'de> Deserialize<'de> for Family {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        checked(from, format_args!("one of {}", NAMES.join(", ")), |name: String| Self::named(&name))
    }
}

/// A theme's place in a [`Library`], which starts with the shipped ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ThemeId(u8);

impl From<Family> for ThemeId {
    fn from(family: Family) -> Self {
        Self(family.0)
    }
}

/// Checks a user's theme file and fetches its textures. The file keeps the [`Theme`].
pub(crate) fn read_file(file: &mut Bundle) -> Result<()> {
    let theme = read::theme(file)?;
    let stem = Path::new(file.name()).file_stem().unwrap_or_default().to_string_lossy();
    let name = stem.replace(|letter: char| !letter.is_alphanumeric(), "_");
    // The copy in an export is the same theme.
    let Bundle { path, text, images, .. } = bare_file(file, true);
    file.keep(Theme { name, digest: digest(format!("{:?}", (path, text, images))), ..theme });
    Ok(())
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Theme {
    /// A user's theme is named after its file.
    #[serde(skip)]
    pub name: String,
    /// Of its name, its text and its images.
    #[serde(skip)]
    digest: u64,
    /// The shipped theme whose names and purposes its rooms get.
    pub rooms: Family,
    #[serde(default, deserialize_with = "allowed::themes")]
    touches: Vec<String>,
    pub light: Colour,
    /// The names of the props that may lie about in any space.
    #[serde(deserialize_with = "allowed::clutter")]
    pub clutter: Vec<String>,
    pub architecture: Architecture,
    wall: Finish,
    floor: Finish,
    ceiling: Finish,
    trim: Finish,
    hewn: Finish,
}

impl Theme {
    /// About what its walls and floors give back of the light, in linear colour. A picture counts as grey.
    pub fn stone_colour(&self) -> Vec3 {
        let colour = |finish: &Finish| {
            finish.colour_map.as_ref().map_or(finish.colours[0].linear().into(), |_| Vec3::splat(0.25))
        };
        colour(&self.wall).midpoint(colour(&self.floor))
    }
    /// In the order of [`SURFACES`].
    pub fn finishes(&self) -> [&Finish; SURFACES.len()] {
        [&self.wall, &self.floor, &self.ceiling, &self.trim, &self.hewn]
    }
}
