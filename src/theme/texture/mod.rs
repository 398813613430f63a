//! Materials, and the seamless maps that are painted for them on first use.

mod grain;
mod pictures;
mod pieces;
mod patterns;
mod maps;
mod store;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

pub(crate) use self::maps::Maps;
use crate::base::params::{ImageFile, digest};
use crate::base::seed::Seed;
use crate::theme::{Colour, Finish, Pattern, SURFACES, ThemeId};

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

/// Those that belong to no theme.
static COMMON: LazyLock<Vec<Material>> = LazyLock::new(|| {
    vec![
        Material::painted(
            "oak".to_owned(),
            Painting { finish: &OAK, sizes: [1024; 2], surface: "oak", file: None },
        ),
        Material::plain("iron", [0.035, 0.033, 0.035], [0.0; 3]),
        Material::plain("flame", [0.0; 3], [1.0, 0.33, 0.04]),
        Material::plain("cut_stone", [0.5, 0.47, 0.41], [0.0; 3]),
        Material::plain("brass", [0.75, 0.5, 0.1], [0.0; 3]),
        Material { roughness: 0.9, ..Material::plain("matte", [1.0; 3], [0.0; 3]) },
        Material {
            roughness: 0.08,
            opacity: 0.7,
            ..Material::plain("water", [0.022, 0.042, 0.024], [0.0; 3])
        },
    ]
});

/// Those of the themes, made on first use. One of a user's theme holds no maps, and so is small.
static THEMED: Mutex<BTreeMap<MaterialId, &'static Material>> = Mutex::new(BTreeMap::new());

/// A theme and one of its surfaces, or a place among the common materials.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct MaterialId(Option<ThemeId>, u8);

impl MaterialId {
    pub const OAK: Self = Self(None, 0);
    pub const IRON: Self = Self(None, 1);
    pub const FLAME: Self = Self(None, 2);
    /// The tops of walls in the view from above.
    pub const CUT: Self = Self(None, 3);
    pub const BRASS: Self = Self(None, 4);
    /// White, for things that their vertices colour.
    pub const MATTE: Self = Self(None, 5);
    pub const WATER: Self = Self(None, 6);

    pub fn of(theme: ThemeId, surface: Surface) -> Self {
        Self(Some(theme), surface as u8)
    }

    /// Whether any of its maps is an image of the user's.
    pub fn is_pictured(self) -> bool {
        self.0.is_some_and(|theme| theme.get().finishes()[usize::from(self.1)].images != [None; 3])
    }

    pub fn get(self) -> &'static Material {
        let index = usize::from(self.1);
        let Some(id) = self.0 else { return &COMMON[index] };
        let make = || -> &'static Material {
            let (theme, surface) = (id.get(), SURFACES[index]);
            let file = (!id.is_shipped()).then_some(theme.path.as_str());
            let paint = Painting { finish: theme.finishes()[index], sizes: SIZES[index], surface, file };
            Box::leak(Box::new(Material::painted(format!("{}_{surface}", id.name()), paint)))
        };
        THEMED.lock().unwrap_or_else(PoisonError::into_inner).entry(self).or_insert_with(make)
    }
}

/// Never metal, which is black with nothing to reflect.
#[derive(Debug)]
pub(crate) struct Material {
    pub name: String,
    /// Linear, and white where there are maps.
    pub colour: [f32; 3],
    pub emissive: [f32; 3],
    pub roughness: f32,
    pub opacity: f32,
    paint: Option<Painting>,
    /// Those of a shipped material, which stay.
    maps: OnceLock<Arc<Maps>>,
}

/// What a material's maps show.
#[derive(Debug)]
struct Painting {
    finish: &'static Finish,
    /// In pixels.
    sizes: [u32; 2],
    /// It seeds the pattern, so a copy of a theme looks just like it.
    surface: &'static str,
    /// The user's theme file.
    file: Option<&'static str>,
}

impl Material {
    fn plain(name: &str, colour: [f32; 3], emissive: [f32; 3]) -> Self {
        Self {
            name: name.to_owned(),
            colour,
            emissive,
            roughness: 0.55,
            opacity: 1.0,
            paint: None,
            maps: OnceLock::new(),
        }
    }

    fn painted(name: String, paint: Painting) -> Self {
        Self { paint: Some(paint), roughness: 1.0, ..Self::plain(&name, [1.0; 3], [0.0; 3]) }
    }

    pub fn has_maps(&self) -> bool {
        self.paint.is_some()
    }

    /// They are painted on first use. A user's textures are there only while a recipe holds them,
    /// as the dungeon's own does.
    pub fn maps(&self) -> Option<Arc<Maps>> {
        let &Painting { finish, sizes, surface, file } = self.paint.as_ref()?;
        let paint = || Maps::new(finish, sizes, Seed::new(surface));
        Some(match file {
            Some(file) => {
                let present = finish.images.map(|image| image.and_then(ImageFile::find).is_some());
                store::fetch((file, surface), digest((format!("{finish:?}"), present)), paint)
            }
            None => self.maps.get_or_init(|| Arc::new(paint())).clone(),
        })
    }
}
