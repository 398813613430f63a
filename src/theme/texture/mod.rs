//! Materials, and the seamless maps that are painted for them on first use.

mod grain;
mod pictures;
mod pieces;
mod patterns;
mod maps;
mod coats;

#[cfg(test)]
mod tests;

use std::sync::{Arc, OnceLock};

pub(crate) use self::coats::{Coating, SAMPLE_STEP, Texels};
pub(crate) use self::maps::Maps;
pub(crate) use self::pictures::repeats_in_span;
use crate::base::digest::digest;
use crate::base::seed::Seed;
use crate::theme::{Colour, Finish, Pattern, SURFACES, Theme, ThemeId};

/// After how many metres every material repeats. It is one unit of UV on every surface of a model.
pub(crate) const SPAN: f32 = 4.0;

/// How many times brighter than white a glowing material is.
pub(crate) const GLOW: f32 = 5.0;

/// How many pixels wide the colour and the normals of each of [`SURFACES`] are.
const SIZES: [[u32; 2]; SURFACES.len()] = [[1024; 2], [1024, 512], [512; 2], [512; 2], [512; 2]];

static OAK: Finish = Finish::plain(
    Pattern::Planks,
    [0.17, 4.0],
    [Colour([0x82, 0x5B, 0x37]), Colour([0x62, 0x43, 0x29])],
    Colour([0x1C, 0x12, 0x0A]),
);

/// The surfaces that each theme has a material for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Surface {
    Wall,
    Floor,
    Ceiling,
    Trim,
    Hewn,
}

/// How many materials belong to no theme.
const COMMON: u16 = 9;
/// The first of the models' materials. All those of themes come before it.
const OWN: u16 = 2048;

/// A material's place in a library: first the common ones, then those of each theme, and then those of models.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct MaterialId(u16);

impl MaterialId {
    pub const OAK: Self = Self(0);
    pub const IRON: Self = Self(1);
    pub const FLAME: Self = Self(2);
    /// The tops of walls in the view from above.
    pub const CUT: Self = Self(3);
    pub const BRASS: Self = Self(4);
    /// White, for things that their vertices colour.
    pub const MATTE: Self = Self(5);
    pub const WATER: Self = Self(6);
    /// The sky behind a grate, and crystals that shine.
    pub const COOL: Self = Self(7);
    /// Dust in a shaft of daylight.
    pub const BEAM: Self = Self(8);

    #[cfg(feature = "plugin")]
    pub fn common() -> impl Iterator<Item = Self> {
        (0..COMMON).map(Self)
    }

    pub fn of(theme: ThemeId, surface: Surface) -> Self {
        Self(COMMON + u16::from(theme.0) * SURFACES.len() as u16 + surface as u16)
    }

    /// One of the models' materials.
    pub(super) fn own(index: usize) -> Self {
        Self(OWN + index as u16)
    }

    /// Its place among the models' materials, if it is one of them.
    pub(super) fn own_index(self) -> Option<usize> {
        self.0.checked_sub(OWN).map(usize::from)
    }

    pub(super) fn among(self, own: &[Arc<Material>]) -> Option<&Material> {
        own.get(self.own_index()?).map(Arc::as_ref)
    }

    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// Only that of a model is ever metal, which is black with nothing to reflect.
#[derive(Debug)]
pub(crate) struct Material {
    pub name: String,
    /// The same for materials that are alike, in any library.
    pub digest: u64,
    /// Linear, and white where there are maps.
    pub colour: [f32; 3],
    pub emissive: [f32; 3],
    pub roughness: f32,
    pub opacity: f32,
    pub coating: Option<Coating>,
    painting: Option<Painting>,
    maps: OnceLock<Arc<Maps>>,
}

/// What a material's maps show.
#[derive(Debug)]
struct Painting {
    finish: Finish,
    /// In pixels.
    sizes: [u32; 2],
    /// It seeds the pattern, so a copy of a theme looks just like it.
    surface: &'static str,
}

impl Material {
    /// Those that belong to no theme, in the order of their ids.
    pub(super) fn common() -> [Self; COMMON as usize] {
        [
            Self::painted("oak", Painting { finish: OAK.clone(), sizes: [1024; 2], surface: "oak" }),
            Self::plain("iron", [0.035, 0.033, 0.035], [0.0; 3]),
            Self::plain("flame", [0.0; 3], [1.0, 0.33, 0.04]),
            Self::plain("cut_stone", [0.6, 0.57, 0.5], [0.0; 3]),
            Self::plain("brass", [0.75, 0.5, 0.1], [0.0; 3]),
            Self { roughness: 0.9, ..Self::plain("matte", [1.0; 3], [0.0; 3]) },
            Self { roughness: 0.08, opacity: 0.7, ..Self::plain("water", [0.022, 0.042, 0.024], [0.0; 3]) },
            Self::plain("cool_light", [0.0; 3], [0.07, 0.22, 0.5]),
            Self { opacity: 0.04, ..Self::plain("beam", [0.0; 3], [0.12, 0.17, 0.26]) },
        ]
    }

    /// One for each of [`SURFACES`].
    pub(super) fn all_of(theme: &Theme) -> [Self; SURFACES.len()] {
        std::array::from_fn(|index| {
            let (finish, surface) = (theme.finishes()[index].clone(), SURFACES[index]);
            Self::painted(
                &format!("{}_{surface}", theme.name),
                Painting { finish, sizes: SIZES[index], surface },
            )
        })
    }

    fn plain(name: &str, colour: [f32; 3], emissive: [f32; 3]) -> Self {
        let (name, digest) = (name.to_owned(), digest(name));
        Self {
            name,
            digest,
            colour,
            emissive,
            roughness: 0.55,
            opacity: 1.0,
            coating: None,
            painting: None,
            maps: OnceLock::new(),
        }
    }

    fn painted(name: &str, painting: Painting) -> Self {
        let digest = digest(format!("{name} {painting:?}"));
        Self { digest, painting: Some(painting), roughness: 1.0, ..Self::plain(name, [1.0; 3], [0.0; 3]) }
    }

    pub fn has_maps(&self) -> bool {
        self.painting.is_some() || self.coat().is_some_and(|coat| coat.maps.iter().any(Option::is_some))
    }

    /// Whether any of its maps is an image of the user's.
    pub fn is_pictured(&self) -> bool {
        let is_pictured = |finish: &Finish| finish.has_picture() || finish.images.iter().any(Option::is_some);
        self.painting.as_ref().is_some_and(|painting| is_pictured(&painting.finish))
    }

    /// The greatest channel of the colours that its pattern is painted in, if it has one.
    pub fn brightest(&self) -> Option<f32> {
        self.painting.as_ref()?.finish.colours.iter().flat_map(|colour| colour.linear()).reduce(f32::max)
    }

    /// They are painted on first use.
    pub fn maps(&self) -> Option<Arc<Maps>> {
        let Painting { finish, sizes, surface } = self.painting.as_ref()?;
        // No thread waits for another here, since one that paints may take up a task that wants these very maps.
        let maps = self
            .maps
            .get()
            .cloned()
            .unwrap_or_else(|| Arc::new(Maps::new(finish, *sizes, Seed::new(surface))));
        Some(Arc::clone(self.maps.get_or_init(|| maps)))
    }
}
