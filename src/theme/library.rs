//! All the themes, materials and props that one recipe can use.

use std::ops::Index;
use std::sync::{Arc, LazyLock};

use super::art::Art;
use super::props::{self, PropId, PropKind};
use super::texture::{Material, MaterialId, Surface};
use super::{Family, Make, OwnThemes, Theme, ThemeId, theme_of};
use crate::base::params::Bundle;

/// What every library starts with. It is a constant, whose textures are painted when they are first used.
static SHIPPED: LazyLock<Library> = LazyLock::new(|| {
    let themes: Vec<Arc<Theme>> = Family::all().map(|family| Arc::clone(family.theme())).collect();
    let themed = themes.iter().flat_map(|theme| Material::all_of(theme));
    let materials = Material::common().into_iter().chain(themed).map(Arc::new).collect();
    let arts = vec![Arc::default(); themes.len()];
    Library { themes, materials, arts, own_materials: Vec::new() }
});

/// The shipped things come first, and then the user's in the order in which the levels use them.
#[derive(Clone, Debug)]
pub(crate) struct Library {
    themes: Vec<Arc<Theme>>,
    materials: Vec<Arc<Material>>,
    /// One for each theme, with the ids that its things have here.
    arts: Vec<Arc<Art>>,
    /// Those of all models.
    own_materials: Vec<Arc<Material>>,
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
        let (mut library, mut sets) = (Self::default(), Vec::new());
        for own in files.into_iter().filter_map(Bundle::kept::<OwnThemes>) {
            if library.id_of(&own.0[0]).is_none() {
                library.themes.extend(own.0.iter().cloned());
                sets.push(own);
            }
        }
        if library == *before {
            return before.clone();
        }
        for own in sets {
            let keep = |fresh: Material| {
                let known = before.materials.iter().find(|known| known.digest == fresh.digest);
                known.map_or_else(|| Arc::new(fresh), Arc::clone)
            };
            library.materials.extend(own.0.iter().flat_map(|theme| Material::all_of(theme)).map(keep));
            let art = library.take_in(&own.0[0].art);
            library.arts.extend(own.0.iter().map(|_| Arc::clone(&art)));
        }
        library
    }

    /// Gives the materials and the props of some art their places.
    fn take_in(&mut self, art: &Arc<Art>) -> Arc<Art> {
        let (first_material, first_prop) =
            (self.own_materials.len(), self.props().count() - props::shipped().len());
        self.own_materials.extend(art.materials.iter().cloned());
        let mut art = Art::clone(art);
        for (source, shape) in
            art.meshes().filter_map(|mesh| mesh.source.as_mut()).zip((self.arts.len() as u32) << 16..)
        {
            source.shape = shape;
        }
        for part in art.meshes().flat_map(|mesh| &mut mesh.parts) {
            part.material =
                part.material.own_index().map_or(part.material, |own| MaterialId::own(first_material + own));
        }
        for (index, kind) in art.props.iter_mut().enumerate() {
            kind.id = PropId::own(first_prop + index);
        }
        Arc::new(art)
    }

    fn id_of(&self, theme: &Theme) -> Option<ThemeId> {
        self.themes.iter().position(|own| own.digest == theme.digest).map(|index| ThemeId(index as u8))
    }

    /// The theme of a space on a level with this file, which would be of the `usual` family without it.
    pub fn theme_in(&self, file: &Bundle, usual: Family) -> ThemeId {
        self.id_of(&theme_of(file, usual)).unwrap_or(usual.into())
    }

    pub fn art(&self, theme: ThemeId) -> &Art {
        &self.arts[usize::from(theme.0)]
    }

    /// The art of each file, once.
    pub fn arts(&self) -> impl Iterator<Item = &Art> {
        self.arts.chunk_by(Arc::ptr_eq).map(|same| &*same[0])
    }

    /// In the order of their ids.
    pub fn props(&self) -> impl Iterator<Item = &PropKind> {
        props::shipped().iter().chain(self.arts().flat_map(|art| &art.props))
    }

    /// What a theme has for a prop that is shipped, or that its own furniture names.
    pub fn prop(&self, theme: ThemeId, id: PropId) -> &PropKind {
        let own = &self.art(theme).props;
        match id.index().checked_sub(props::shipped().len()) {
            Some(index) => &own[index],
            None => own.iter().find(|kind| kind.like == id).unwrap_or(&props::shipped()[id.index()]),
        }
    }

    /// A theme's own prop of this name, or else the shipped one, or else that of another theme.
    pub fn prop_named(&self, theme: ThemeId, name: &str) -> Option<&PropKind> {
        self.art(theme).props.iter().chain(self.props()).find(|kind| kind.name == name)
    }

    /// What holds up a theme's ceilings.
    pub fn pillar_of(&self, theme: ThemeId) -> &PropKind {
        let shipped = match self[theme].architecture.make() {
            Make::Built => PropId::COLUMN,
            Make::Dug => PropId::POST,
            Make::Natural => PropId::ROCK_COLUMN,
        };
        self.prop(theme, shipped)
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
        id.among(&self.own_materials).unwrap_or_else(|| &self.materials[id.index()])
    }
}

impl Index<PropId> for Library {
    type Output = PropKind;

    fn index(&self, id: PropId) -> &PropKind {
        let own = || self.arts().flat_map(|art| &art.props).nth(id.index() - props::shipped().len());
        props::shipped().get(id.index()).or_else(own).expect("a prop is in the library that gave its id")
    }
}
