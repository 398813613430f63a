//! All the themes, materials and props that one recipe can use.

use std::ops::Index;
use std::sync::{Arc, LazyLock};

use super::props::{self, PropId, PropKind};
use super::texture::{Material, MaterialId, Surface};
use super::{Family, Make, Theme, ThemeId};
use crate::base::params::Bundle;

/// What every library starts with. It is a constant, whose textures are painted when they are first used.
static SHIPPED: LazyLock<Library> = LazyLock::new(|| {
    let themes: Vec<Arc<Theme>> = Family::all().map(|family| Arc::clone(family.theme())).collect();
    let themed = themes.iter().flat_map(|theme| Material::all_of(theme));
    let materials = Material::common().into_iter().chain(themed).map(Arc::new).collect();
    Library { themes, materials, props: props::catalogue().into() }
});

/// The shipped things come first, and then the user's in the order in which the levels use them.
#[derive(Clone, Debug)]
pub(crate) struct Library {
    themes: Vec<Arc<Theme>>,
    materials: Vec<Arc<Material>>,
    props: Arc<[PropKind]>,
}

impl Default for Library {
    fn default() -> Self {
        SHIPPED.clone()
    }
}

/// All else follows from the themes.
impl PartialEq for Library {
    fn eq(&self, other: &Self) -> bool {
        self.themes.iter().map(|theme| theme.digest).eq(other.themes.iter().map(|theme| theme.digest))
    }
}

impl Library {
    /// `files` has the theme file of each level. A material that `before` has too is not painted again.
    pub fn new<'a>(files: impl IntoIterator<Item = &'a Bundle>, before: &Self) -> Self {
        let mut library = Self::default();
        for file in files {
            let Some(theme) = file.kept::<Theme>().filter(|_| library.theme_in(file).is_none()) else {
                continue;
            };
            let keep = |fresh: Material| {
                let known = before.materials.iter().find(|known| known.digest == fresh.digest);
                known.map_or_else(|| Arc::new(fresh), Arc::clone)
            };
            library.materials.extend(Material::all_of(&theme).map(keep));
            library.themes.push(theme);
        }
        library
    }

    /// The theme that a file holds, if there is a file.
    pub fn theme_in(&self, file: &Bundle) -> Option<ThemeId> {
        let digest = file.kept::<Theme>()?.digest;
        self.themes.iter().position(|theme| theme.digest == digest).map(|index| ThemeId(index as u8))
    }

    /// In the order of their ids.
    pub fn props(&self) -> &[PropKind] {
        &self.props
    }

    pub fn prop_named(&self, name: &str) -> Option<&PropKind> {
        self.props.iter().find(|kind| kind.name == name)
    }

    /// What holds up a theme's ceilings.
    pub fn pillar_of(&self, theme: ThemeId) -> &PropKind {
        &self[match self[theme].architecture.make() {
            Make::Built => PropId::COLUMN,
            Make::Dug => PropId::POST,
            Make::Natural => PropId::ROCK_COLUMN,
        }]
    }

    /// What a theme's stone props are made of.
    pub fn stone_of(&self, theme: ThemeId) -> MaterialId {
        let surface = match self[theme].architecture.make() {
            Make::Built => Surface::Trim,
            Make::Dug => Surface::Hewn,
            Make::Natural => Surface::Wall,
        };
        MaterialId::of(theme, surface)
    }
}

impl Index<ThemeId> for Library {
    type Output = Theme;

    fn index(&self, id: ThemeId) -> &Theme {
        &self.themes[usize::from(id.0)]
    }
}

impl Index<MaterialId> for Library {
    type Output = Material;

    fn index(&self, id: MaterialId) -> &Material {
        &self.materials[id.index()]
    }
}

impl Index<PropId> for Library {
    type Output = PropKind;

    fn index(&self, id: PropId) -> &PropKind {
        &self.props[id.index()]
    }
}
