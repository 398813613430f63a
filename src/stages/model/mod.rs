//! Meshes, lights and a node tree in plain types. The viewer and the glTF writer both read this.

mod doors;
mod portcullis;
mod shell;
mod meshes;

mod arcades;
mod articles;
mod runs;
mod shared;
mod swing;
mod terrain;
mod branch;
mod tree;
#[cfg(test)]
mod tests;

use glam::{Affine3A, Quat, Vec3};

pub(crate) use self::meshes::Meshes;
pub(crate) use self::shared::Stock;
pub(crate) use self::shell::{AT_ONCE, Dressing, Extruded, KeptMeshes, ROLL, ROUGHEST, Shell, lift};
pub(crate) use self::terrain::Terrain;
pub(crate) use self::tree::assemble;
use crate::base::params::Note;
pub(crate) use crate::theme::mesh::{Layer, Mesh, Part, Vertex};

/// The width that a route keeps, in metres.
const ROUTE: f64 = 1.0;

#[derive(Clone, PartialEq)]
pub(crate) struct Model {
    /// A rebuild shares those that it did not change with the model before it.
    pub meshes: Meshes,
    /// A parent comes before its children, and the first node is the root.
    pub nodes: Vec<Node>,
    /// The greatest height of the ceiling over each sector of the plan, in millimetres.
    pub ceilings: Vec<i32>,
    /// The least, which is where its vault springs.
    pub springs: Vec<i32>,
    pub notes: Vec<Note>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Node {
    /// Plain, because importers rewrite or act on other names.
    pub name: String,
    pub role: Role,
    pub parent: Option<usize>,
    pub translation: Vec3,
    pub rotation: Quat,
    /// Only a piece of a kit has another than 1.
    pub scale: Vec3,
    pub mesh: Option<usize>,
}

/// What a node is. Numbers are indices into the plan.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    Root,
    Level(usize),
    /// The floor, walls and ceiling of a space. They are in world coordinates, so that corners
    /// which spaces share have the very same numbers.
    Shell(usize),
    /// More of the shell that is its parent, whose space is so large that it is cut up.
    Bay(usize),
    /// What adorns a space and is in nobody's way. Its ribs, niches and skirting are in world coordinates.
    Trim,
    /// The water on the floor of a space, in world coordinates, or in the pool that is its parent.
    Water,
    /// The stone frame in a doorway, or the piece of wall that hides the way to a secret one.
    Frame(usize),
    /// Its origin is on the hinge, and it opens by turning `open_angle` radians about +Y, or if it
    /// is a portcullis, by rising `lift` metres.
    Leaf {
        doorway: usize,
        open_angle: f32,
        lift: f32,
        /// Whether it would strike something if it turned as far the other way.
        swings_one_way: bool,
    },
    /// The outer gate, which stays shut. The shell has a wall behind it.
    Gate,
    /// What hides a pit, in world coordinates. It bears nobody.
    Lid,
    /// It stands on a patch that the plan keeps for it.
    Column,
    /// An arch or a pier on the columns that the plan has.
    Arch,
    /// It stands along a ledge.
    Rail,
    /// A piece of a kit, which is too thin to be in the way. One that `is_high` is not seen from above.
    Cladding {
        is_high: bool,
    },
    /// A prop that blocks the way.
    Obstacle,
    Prop,
    Light(Light),
    /// Its -Z looks into the dungeon.
    Start,
    /// A spot on the free floor of a room.
    Room(usize),
    /// The middle of a pit, at the height of the floor around it.
    Pit(usize),
    /// One of the contents' markers.
    Marker(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Light {
    /// Linear.
    pub colour: [f32; 3],
    pub candela: f32,
    /// In metres.
    pub range: f32,
}

/// Both stages in one, with the parameters of each level.
#[cfg(test)]
pub(crate) fn extrude(
    plan: &crate::stages::plan::Plan,
    contents: &crate::stages::furnish::Contents,
    shells: &[Shell],
    at_once: usize,
) -> Model {
    let (progress, given) = (Default::default(), (&plan.clone().into(), &Dressing::of(contents), shells));
    let extruded = Extruded::new(given, at_once, None, &progress).unwrap();
    assemble(plan, contents, &extruded.into(), &mut Stock::default(), &progress).unwrap()
}

/// The place in the world of each node of a tree, from its parent, which comes before it, and its
/// scale, rotation and translation there.
pub(crate) fn place_all(
    nodes: impl ExactSizeIterator<Item = (Option<usize>, Vec3, Quat, Vec3)>,
) -> Vec<Affine3A> {
    let mut placed: Vec<Affine3A> = Vec::with_capacity(nodes.len());
    for (parent, scale, rotation, translation) in nodes {
        let own = Affine3A::from_scale_rotation_translation(scale, rotation, translation);
        placed.push(parent.map_or(own, |parent| placed[parent] * own));
    }
    placed
}

impl Role {
    /// When a part of its node is seen.
    pub fn layer_of(self, part: &Part) -> Layer {
        if self == (Self::Cladding { is_high: true }) { Layer::High } else { part.layer }
    }
}

impl Model {
    /// Each node's place in the world.
    pub fn placements(&self) -> Vec<Affine3A> {
        place_all(self.nodes.iter().map(|node| (node.parent, node.scale, node.rotation, node.translation)))
    }

    /// As exported: a shared mesh counts each time it is placed. It is not known while meshes are due.
    #[cfg(feature = "viewer")]
    pub fn triangles(&self) -> Option<usize> {
        let parts =
            self.nodes.iter().filter_map(|node| node.mesh).flat_map(|mesh| self.meshes[mesh].solid_parts());
        self.meshes.is_whole().then(|| parts.map(|part| part.indices.len() / 3).sum())
    }
}
