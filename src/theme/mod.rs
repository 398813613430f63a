//! Themes, and the materials and props that a dungeon is made of.

mod allowed;
mod architecture;
mod finish;
pub(crate) mod texture;
pub(crate) mod mesh;
mod carving;
pub(crate) mod scan;
pub(crate) mod props;
pub(crate) mod furnishing;
pub(crate) mod art;
mod read;
mod bare;
mod library;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use glam::Vec3;
use serde::{Deserialize, Deserializer};

pub(crate) use self::architecture::{Architecture, Ceiling, Make, Ribs};
use self::art::Art;
use self::art::keys::{KitKeys, PropKeys};
pub(crate) use self::bare::bare_file;
pub(crate) use self::finish::{Colour, Effigy, Finish, Pattern, Span, Stain, StainKind};
use self::furnishing::SetItem;
pub(crate) use self::library::Library;
use crate::base::digest::{digest, digest_pair};
use crate::base::error::Result;
use crate::base::files::typed::checked;
use crate::base::params::Bundle;

pub(crate) const NAMES: [&str; 5] = ["castle", "crypt", "mine", "cavern", "sewer"];
/// The tables of a theme file that each hold a [`Finish`].
pub(crate) const SURFACES: [&str; 5] = ["wall", "floor", "ceiling", "trim", "hewn"];
/// The shipped props that a theme's `clutter` may name.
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
        let theme = read::themes(&mut file).expect("the shipped themes are valid").swap_remove(0);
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

/// What a user's file holds: one theme, or one in the place of each shipped theme.
struct OwnThemes(Vec<Arc<Theme>>);

/// Checks a user's theme file and fetches its textures and models. The file keeps what it means.
pub(crate) fn read_file(file: &mut Bundle) -> Result<()> {
    if file.kept::<OwnThemes>().is_some() {
        return Ok(());
    }
    let all = read::themes(file)?;
    let stem = Path::new(file.name()).file_stem().unwrap_or_default().to_string_lossy();
    let (stem, is_one) = (stem.replace(|letter: char| !letter.is_alphanumeric(), "_"), all.len() == 1);
    // The copy in an export is the same theme.
    let Bundle { path, text, images, models, .. } = bare_file(file, true);
    let whole = digest(format!("{:?}", (path, text, images, models)));
    let named = |theme: Theme| {
        let name = if is_one { stem.clone() } else { theme.rooms.name().to_owned() };
        Arc::new(Theme { digest: digest_pair(whole, digest(&name)), name, ..theme })
    };
    file.keep(OwnThemes(all.into_iter().map(named).collect()));
    Ok(())
}

/// The theme of a space that would be of the `usual` family without a file.
pub(crate) fn theme_of(file: &Bundle, usual: Family) -> Arc<Theme> {
    match file.kept::<OwnThemes>() {
        Some(own) => Arc::clone(own.0.get(usual.index()).unwrap_or(&own.0[0])),
        None => Arc::clone(usual.theme()),
    }
}

/// Whether a file has a look of its own, and does not only add to the shipped ones.
pub(crate) fn has_own_look(file: &Bundle) -> bool {
    file.kept::<OwnThemes>().is_some_and(|own| own.0.len() == 1)
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Theme {
    /// A user's theme is named after its file.
    #[serde(skip)]
    pub name: String,
    /// Of its name, its text, its images and its models.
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
    /// These four are as the file has them, and are read into its art.
    #[expect(dead_code)]
    based_on: Option<Family>,
    #[serde(default)]
    props: BTreeMap<String, PropKeys>,
    #[serde(default)]
    kit: KitKeys,
    #[serde(default)]
    furniture: BTreeMap<String, Vec<SetItem<String>>>,
    #[serde(skip)]
    art: Arc<Art>,
}

impl Theme {
    /// About what its walls and floors give back of the light, in linear colour. A picture counts as grey.
    pub fn stone_colour(&self) -> Vec3 {
        let colour = |finish: &Finish| {
            let is_painted = !finish.has_picture() || !self.art.cladding.walls.is_empty();
            if is_painted { finish.colours[0].linear().into() } else { Vec3::splat(0.25) }
        };
        colour(&self.wall).midpoint(colour(&self.floor))
    }
    /// In the order of [`SURFACES`].
    pub fn finishes(&self) -> [&Finish; SURFACES.len()] {
        [&self.wall, &self.floor, &self.ceiling, &self.trim, &self.hewn]
    }
}
