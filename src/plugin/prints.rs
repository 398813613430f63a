//! Tells which parts of a scene are just as they were in the one before. A generator gives the very same
//! mesh for what it has not changed, so no triangle is compared.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use bevy::math::{Affine3A, IVec2};

use super::chunks::{Chunk, Piece};
use crate::dungeon::Dungeon;
use crate::stages::furnish::MarkerKind;
use crate::stages::model::{Light, Model, Role};
use crate::theme::Library;

/// It keeps the mesh's address from being used again, and lets its triangles go.
#[derive(Clone)]
pub(super) struct MeshPrint(Weak<dyn Send + Sync>);

impl MeshPrint {
    pub fn of(model: &Model, mesh: usize) -> Self {
        Self(model.meshes.holder(mesh))
    }

    pub fn is_alive(&self) -> bool {
        self.0.strong_count() > 0
    }
}

impl PartialEq for MeshPrint {
    fn eq(&self, other: &Self) -> bool {
        self.0.ptr_eq(&other.0)
    }
}

impl Eq for MeshPrint {}

impl std::hash::Hash for MeshPrint {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.0.as_ptr().cast::<()>().hash(state);
    }
}

/// All of a node but its numbers and its name, which are put right when it is kept.
#[derive(PartialEq)]
pub(super) struct NodePrint {
    mesh: Option<MeshPrint>,
    placement: Affine3A,
    role: std::mem::Discriminant<Role>,
    light: Option<Light>,
    marker: Option<MarkerKind>,
}

/// One for each of a piece's details.
pub(super) fn of_details(dungeon: &Dungeon, placements: &[Affine3A], piece: &Piece) -> Vec<NodePrint> {
    let model = &*dungeon.model;
    let print = |&index: &usize| {
        let node = &model.nodes[index];
        let light = if let Role::Light(light) = node.role { Some(light) } else { None };
        let marker = if let Role::Marker(marker) = node.role {
            Some(dungeon.contents.markers[marker].kind)
        } else {
            None
        };
        let mesh = node.mesh.map(|mesh| MeshPrint::of(model, mesh));
        NodePrint {
            mesh,
            placement: placements[index],
            role: std::mem::discriminant(&node.role),
            light,
            marker,
        }
    };
    piece.details.iter().map(print).collect()
}

/// What the shells of a scene's chunks are made from.
#[derive(Default)]
pub(crate) struct ShellPrints {
    library: Option<Arc<Library>>,
    /// By level and cell, with the index of the chunk.
    chunks: HashMap<(usize, IVec2), (usize, Vec<MeshPrint>)>,
}

impl ShellPrints {
    pub(super) fn of(dungeon: &Dungeon, chunks: &[Chunk], pieces: &[Piece]) -> Self {
        let print = |(index, chunk): (usize, &Chunk)| {
            let meshes = pieces[chunk.pieces.clone()].iter().flat_map(Piece::shell_meshes);
            (
                (chunk.level, chunk.cell),
                (index, meshes.map(|mesh| MeshPrint::of(&dungeon.model, mesh)).collect()),
            )
        };
        Self {
            library: Some(Arc::clone(&dungeon.contents.library)),
            chunks: chunks.iter().enumerate().map(print).collect(),
        }
    }

    /// Whether a material's id means the same in both.
    pub(super) fn shares_materials(&self, other: &Self) -> bool {
        self.library == other.library
    }

    /// For each chunk that had the same shell `before`, its index there.
    pub(super) fn same_as(&self, before: &Self) -> HashMap<usize, usize> {
        let all = self.chunks.iter().filter(|_| self.shares_materials(before));
        let same = all.filter_map(|(place, (index, meshes))| {
            before.chunks.get(place).filter(|old| old.1 == *meshes).map(|old| (*index, old.0))
        });
        same.collect()
    }
}
