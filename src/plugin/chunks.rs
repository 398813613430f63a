//! Groups a model by place, so that it is drawn in few batches, and a part of it can be shown alone.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use bevy::math::Affine3A;
use bevy::prelude::*;
use rayon::prelude::*;

use super::assets;
use crate::base::geom::{Bounds, Point};
use crate::dungeon::Dungeon;
use crate::stages::model::{Layer, Model, Part, Role};
use crate::theme::texture::MaterialId;

/// In metres.
pub(crate) const CHUNK_WIDTH: f32 = 32.0;
/// A space that is wider than this, in millimetres, is shared out among the chunks that it covers.
const WIDEST_PIECE: i32 = 48_000;
/// How far a prop or a door reaches from its origin, in millimetres.
const OVERHANG: i32 = 3000;
/// A node costs about as much to show as this many triangles.
const NODE_WEIGHT: usize = 60;

/// The pieces in one square of one level. Their shells are drawn together.
pub(crate) struct Chunk {
    pub level: usize,
    pub cell: IVec2,
    pub pieces: Range<usize>,
    /// What it costs to show, in triangles.
    pub weight: usize,
}

/// A space, or as much of a wide one as lies in one chunk.
#[derive(Default)]
pub(crate) struct Piece {
    pub space: usize,
    #[cfg_attr(not(feature = "viewer"), expect(dead_code))]
    pub bounds: Bounds,
    shell: Vec<Slice>,
    /// Every node that is not in world coordinates.
    pub details: Vec<usize>,
}

impl Piece {
    /// The mesh of each of its slices.
    pub(super) fn shell_meshes(&self) -> impl Iterator<Item = usize> {
        self.shell.iter().map(|slice| slice.mesh)
    }
}

/// One of the model's meshes, or some triangles of it.
struct Slice {
    mesh: usize,
    /// One of its parts, and indices of that.
    share: Option<(usize, Vec<u32>)>,
}

impl Slice {
    fn parts<'a>(&'a self, model: &'a Model) -> Vec<(&'a Part, &'a [u32])> {
        let parts = &model.meshes[self.mesh].parts;
        match &self.share {
            Some((part, indices)) => vec![(&parts[*part], indices)],
            None => parts.iter().map(|part| (part, &part.indices[..])).collect(),
        }
    }

    fn triangles(&self, model: &Model) -> usize {
        self.share
            .as_ref()
            .map_or_else(|| model.meshes.likely_triangles(self.mesh), |share| share.1.len() / 3)
    }
}

/// A mesh for each material and layer.
pub(super) type Batches = Vec<(MaterialId, Layer, Mesh)>;

pub(super) fn batch(model: &Model, pieces: &[Piece]) -> Batches {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (part, indices) in pieces.iter().flat_map(|piece| &piece.shell).flat_map(|slice| slice.parts(model)) {
        groups.entry((part.material, part.layer)).or_default().push((part, indices));
    }
    groups.into_iter().map(|((material, layer), slices)| (material, layer, assets::mesh(&slices))).collect()
}

pub(crate) fn cell_at(at: Vec2) -> IVec2 {
    (at / CHUNK_WIDTH).floor().as_ivec2()
}

/// The nodes of each space, with the doors that stand in it.
fn nodes_by_space(dungeon: &Dungeon) -> Vec<Vec<usize>> {
    let (plan, nodes) = (&*dungeon.plan, &dungeon.model.nodes);
    let (mut by_space, mut spaces) = (vec![Vec::new(); plan.spaces.len()], Vec::with_capacity(nodes.len()));
    for (index, node) in nodes.iter().enumerate() {
        let space = match node.role {
            Role::Shell(space) => space,
            Role::Frame(doorway) => plan.sectors[plan.doorways[doorway].sector].space,
            _ => node.parent.map_or(plan.entrance, |parent| spaces[parent]),
        };
        spaces.push(space);
        if !matches!(node.role, Role::Root | Role::Level(_)) {
            by_space[space].push(index);
        }
    }
    by_space
}

fn pieces_of(
    dungeon: &Dungeon,
    placements: &[Affine3A],
    space: usize,
    nodes: &[usize],
) -> Vec<(IVec2, Piece)> {
    let (plan, model) = (&*dungeon.plan, &*dungeon.model);
    let bounds = plan.bounds_of(space);
    let (mut shell, mut details) = (Vec::new(), Vec::new());
    for &index in nodes {
        match (model.nodes[index].role, model.nodes[index].mesh) {
            (Role::Shell(_) | Role::Bay(_) | Role::Trim | Role::Water | Role::Lid, Some(mesh))
                if placements[index] == Affine3A::IDENTITY =>
            {
                shell.push(Slice { mesh, share: None });
            }
            _ => details.push(index),
        }
    }
    let whole = Piece { space, bounds, shell, details };
    if (bounds.max.x - bounds.min.x).max(bounds.max.z - bounds.min.z) > WIDEST_PIECE {
        return share_out(&whole, model, placements);
    }
    vec![(cell_at(bounds.min.metres().midpoint(bounds.max.metres()).as_vec2()), whole)]
}

/// Gives each bay, each triangle of a space that has no bays, and each node to the chunk that its middle lies in.
fn share_out(whole: &Piece, model: &Model, placements: &[Affine3A]) -> Vec<(IVec2, Piece)> {
    let mut pieces: HashMap<IVec2, (Piece, Rect)> = HashMap::new();
    let empty = || (Piece { space: whole.space, ..default() }, Rect::EMPTY);
    for &Slice { mesh, .. } in &whole.shell {
        if let Some(Bounds { min, max }) = model.meshes.bay_bounds(mesh, whole.space) {
            let bay = Rect::from_corners(min.metres().as_vec2(), max.metres().as_vec2());
            let (piece, rect) = pieces.entry(cell_at(bay.center())).or_insert_with(empty);
            *rect = rect.union(bay);
            piece.shell.push(Slice { mesh, share: None });
            continue;
        }
        for (number, part) in model.meshes[mesh].parts.iter().enumerate() {
            let corners =
                |triangle: &[u32; 3]| triangle.map(|index| part.vertices[index as usize].position.xz());
            let cell = |triangle: &[u32; 3]| cell_at(corners(triangle).iter().sum::<Vec2>() / 3.0);
            for run in part.indices.as_chunks().0.chunk_by(|a, b| cell(a) == cell(b)) {
                let (piece, rect) = pieces.entry(cell(&run[0])).or_insert_with(empty);
                *rect = run.iter().flat_map(corners).fold(*rect, |rect, corner| rect.union_point(corner));
                match piece.shell.last_mut() {
                    Some(Slice { mesh: last, share: Some((part, taken)) })
                        if (*last, *part) == (mesh, number) =>
                    {
                        taken.extend(run.as_flattened());
                    }
                    _ => piece.shell.push(Slice { mesh, share: Some((number, run.as_flattened().to_vec())) }),
                }
            }
        }
    }
    for &index in &whole.details {
        let at = placements[index].translation.xz();
        let (piece, rect) = pieces.entry(cell_at(at)).or_insert_with(empty);
        *rect = rect.union_point(at);
        piece.details.push(index);
    }
    let bounds =
        |rect: Rect| Bounds::of([rect.min, rect.max].map(|at| Point::near(at.as_dvec2()))).grown(OVERHANG);
    pieces.into_iter().map(|(cell, (piece, rect))| (cell, Piece { bounds: bounds(rect), ..piece })).collect()
}

/// The chunks, sorted by level and cell, and their pieces.
pub(super) fn split(dungeon: &Dungeon, placements: &[Affine3A]) -> (Vec<Chunk>, Vec<Piece>) {
    let level_of = |piece: &Piece| dungeon.plan.spaces[piece.space].level;
    let mut placed: Vec<(IVec2, Piece)> = nodes_by_space(dungeon)
        .par_iter()
        .enumerate()
        .flat_map_iter(|(space, nodes)| pieces_of(dungeon, placements, space, nodes))
        .collect();
    let key = |(cell, piece): &(IVec2, Piece)| (level_of(piece), cell.to_array());
    placed.sort_by_key(key);
    let weight = |(_, piece): &(IVec2, Piece)| {
        piece.shell.iter().map(|slice| slice.triangles(&dungeon.model)).sum::<usize>()
            + piece.details.len() * NODE_WEIGHT
    };
    let mut end = 0;
    let chunk = |run: &[(IVec2, Piece)]| {
        end += run.len();
        let (cell, first) = &run[0];
        Chunk {
            level: level_of(first),
            cell: *cell,
            pieces: end - run.len()..end,
            weight: run.iter().map(weight).sum(),
        }
    };
    let chunks = placed.chunk_by(|a, b| key(a) == key(b)).map(chunk).collect();
    (chunks, placed.into_iter().map(|(_, piece)| piece).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::recipe;

    #[test]
    fn the_chunks_hold_every_triangle_and_node_once_and_cut_a_maze_up() {
        // The lower maze is large enough to be in bays, whose meshes are due.
        for wide in
            [&[][..], &["level.2.maze.width=141", "level.2.maze.height=141", "level.2.maze.trim_passes=0"]]
        {
            hold_all_once(&recipe("maze", &[&["levels.count=2"], wide].concat()).generate().unwrap());
        }
    }

    fn hold_all_once(dungeon: &Dungeon) {
        let (model, (chunks, pieces)) = (&dungeon.model, split(dungeon, &dungeon.model.placements()));
        assert!(pieces.len() > dungeon.plan.spaces.len());
        let triangles = |node: &crate::stages::model::Node| -> usize {
            node.mesh.iter().flat_map(|&mesh| &model.meshes[mesh].parts).map(|part| part.indices.len()).sum()
        };
        let batches = chunks.iter().flat_map(|chunk| batch(model, &pieces[chunk.pieces.clone()]));
        let batched: usize = batches.map(|(.., mesh)| mesh.indices().unwrap().len()).sum();
        let placed =
            pieces.iter().flat_map(|piece| &piece.details).map(|&index| triangles(&model.nodes[index]));
        assert_eq!(batched + placed.sum::<usize>(), model.nodes.iter().map(triangles).sum::<usize>());
    }
}
