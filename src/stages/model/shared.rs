//! The meshes that many nodes use.

use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::Mesh;
use super::arcades::{self, ArchSize};
use super::articles::Article;
use super::doors::{DoorSize, Fastening};
use super::portcullis::Grate;
use crate::base::geom::metres;
use crate::theme::props::{self, PropId};
use crate::theme::texture::MaterialId;
use crate::theme::{Family, Library, ThemeId};

/// Those of the last model, so that the next need not make them again.
#[derive(Default)]
pub(crate) struct Stock {
    pub(super) meshes: FxHashMap<Shared, Arc<Mesh>>,
    /// What the ids in their keys mean.
    pub(super) library: Arc<Library>,
}

/// All that such a mesh depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Shared {
    Torch,
    /// With its stone and its kind of theme, if it differs by those.
    Prop(PropId, Option<(MaterialId, Family)>),
    /// One of the user's, with its variant and its size in hundredths.
    Model(PropId, usize, u8),
    Article(ThemeId, Article),
    /// Of a wall and of stone.
    Arch([MaterialId; 2], ArchSize),
    /// Both with a length, in millimetres and in centimetres.
    Pier(MaterialId, i32),
    Rail(MaterialId, i32),
    /// With its height in decimetres.
    Daylight(i32),
    /// What a pool holds.
    Water(PropId),
    /// With its height and the radius of its foot in millimetres, and its variant.
    Pillar(PropId, MaterialId, [i32; 2], usize),
    Frame(MaterialId, DoorSize),
    /// With the number of leaves in its door.
    Leaf(DoorSize, usize, Fastening),
    Portcullis(Grate),
    Slab(MaterialId, DoorSize, usize),
}

impl Shared {
    pub fn mesh(self, library: &Library) -> Mesh {
        match self {
            Self::Torch => props::torch(),
            Self::Prop(kind, look) => library[kind].mesh_in(look),
            Self::Model(kind, variant, size) => {
                library[kind].models[variant].stretched(Vec3::splat(f32::from(size) / 100.0))
            }
            Self::Article(theme, article) => article.mesh(library.art(theme)),
            Self::Arch(materials, size) => size.mesh(materials),
            Self::Pier(stone, height) => arcades::pier(stone, height),
            Self::Rail(material, length) => arcades::rail(material, length),
            Self::Daylight(height) => props::daylight(height as f32 / 10.0),
            Self::Water(kind) => library[kind].water(),
            Self::Pillar(kind, stone, size, variant) => {
                library[kind].pillar(stone, size.map(|length| metres(length) as f32), variant)
            }
            Self::Frame(stone, size) => size.frame(stone),
            Self::Leaf(size, leaves, fastening) => size.leaf(leaves, fastening),
            Self::Portcullis(panel) => panel.mesh(),
            Self::Slab(wall, size, leaves) => size.slab(leaves, wall),
        }
    }
}
