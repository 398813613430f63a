//! Groups a model by place, so that it is drawn in few batches and can be culled.

use std::collections::BTreeMap;

use bevy::math::Affine3A;
use bevy::prelude::*;
use rayon::prelude::*;

use super::assets;
use crate::model::{Layer, Model, Part, Role};
use crate::texture::MaterialId;

/// In metres.
const CHUNK_WIDTH: f32 = 64.0;

pub(super) struct Chunk {
    pub level: usize,
    pub centre: Vec2,
    /// The shell, one mesh for each material and layer, until it is spawned.
    pub batches: Vec<(MaterialId, Layer, Mesh)>,
    /// Every other node.
    pub details: Vec<usize>,
}

#[derive(Default)]
struct Gathered<'a> {
    parts: BTreeMap<(MaterialId, Layer), Vec<&'a Part>>,
    details: Vec<usize>,
}

pub(super) fn split(model: &Model, placements: &[Affine3A]) -> Vec<Chunk> {
    let mut gathered: BTreeMap<(usize, [i32; 2]), Gathered> = BTreeMap::new();
    let cell = |at: Vec3| (at.xz() / CHUNK_WIDTH).floor().as_ivec2().to_array();
    let mut levels = Vec::with_capacity(model.nodes.len());
    for (index, node) in model.nodes.iter().enumerate() {
        let level = if let Role::Level(level) = node.role {
            level
        } else {
            node.parent.map_or(0, |parent| levels[parent])
        };
        levels.push(level);
        match (node.role, node.mesh) {
            (Role::Root | Role::Level(_), _) => {}
            (Role::Shell(_) | Role::Trim | Role::Water, Some(mesh))
                if placements[index] == Affine3A::IDENTITY =>
            {
                for (part, first) in
                    model.meshes[mesh].parts.iter().filter_map(|part| Some((part, part.vertices.first()?)))
                {
                    let chunk = gathered.entry((level, cell(first.position))).or_default();
                    chunk.parts.entry((part.material, part.layer)).or_default().push(part);
                }
            }
            _ => gathered
                .entry((level, cell(placements[index].translation.into())))
                .or_default()
                .details
                .push(index),
        }
    }
    let chunk = |((level, cell), gathered): ((usize, [i32; 2]), Gathered)| Chunk {
        level,
        centre: (IVec2::from(cell).as_vec2() + 0.5) * CHUNK_WIDTH,
        batches: gathered
            .parts
            .into_iter()
            .map(|((material, layer), parts)| (material, layer, assets::mesh(&parts)))
            .collect(),
        details: gathered.details,
    };
    gathered.into_par_iter().map(chunk).collect()
}
