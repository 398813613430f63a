//! The meshes that many nodes use.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Mesh;
use super::doors::{DoorSize, Fastening};
use super::portcullis::Grate;
use crate::base::geom::metres;
use crate::theme::Library;
use crate::theme::props::{self, PropId};
use crate::theme::texture::MaterialId;

/// Those of the last model, so that the next need not make them again.
#[derive(Default)]
pub(crate) struct Stock(pub(super) FxHashMap<Shared, Arc<Mesh>>);

/// All that such a mesh depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Shared {
    Torch,
    /// With its stone, if it has any.
    Prop(PropId, Option<MaterialId>),
    /// What a pool holds.
    Water(PropId),
    /// With its height and the radius of its foot in millimetres.
    Pillar(PropId, MaterialId, [i32; 2]),
    Frame(MaterialId, DoorSize),
    /// With the number of leaves in its door.
    Leaf(DoorSize, usize, Fastening),
    Gate(MaterialId, DoorSize),
    Portcullis(Grate),
    Slab(MaterialId, DoorSize, usize),
}

impl Shared {
    pub fn mesh(self, library: &Library) -> Mesh {
        match self {
            Self::Torch => props::torch(),
            Self::Prop(kind, stone) => library[kind].mesh_in(stone),
            Self::Water(kind) => library[kind].water(),
            Self::Pillar(kind, stone, size) => {
                library[kind].pillar(stone, size.map(|length| metres(length) as f32))
            }
            Self::Frame(stone, size) => size.frame(stone),
            Self::Leaf(size, leaves, fastening) => size.leaf(leaves, fastening),
            Self::Gate(stone, size) => size.gate(stone),
            Self::Portcullis(panel) => panel.mesh(),
            Self::Slab(wall, size, leaves) => size.slab(leaves, wall),
        }
    }
}
