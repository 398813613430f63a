//! The nodes and meshes that go into the file. They start as those of the model, whose triangles
//! they only borrow, and each option then changes them.

use std::borrow::Cow;
use std::ops::Deref;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

use crate::stages::model::{Layer, Mesh, Meshes, Model, Part, Role};
use crate::theme::mesh::ModelOrigin;
use crate::theme::texture::MaterialId;

/// What is seen from inside.
const INSIDE: &[Layer] = &[Layer::Low, Layer::High];

/// A node's translation and rotation.
type Placing = (Vec3, Quat);

pub(super) struct Scene<'a> {
    /// A parent comes before its children, and the first node is the root.
    pub nodes: Vec<GltfNode<'a>>,
    pub shapes: Vec<GltfMesh<'a>>,
}

pub(super) struct GltfNode<'a> {
    pub name: Cow<'a, str>,
    pub kind: NodeKind,
    /// Only the root has none.
    pub level: Option<usize>,
    pub parent: Option<usize>,
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
    /// The user's file that its mesh is from.
    pub model: Option<&'a str>,
    pub shape: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum NodeKind {
    /// A node of the model.
    Model(Role),
    /// A node that only this file has, with its `role`.
    Added(&'static str),
}

/// A mesh of the file.
#[derive(Clone)]
pub(super) struct GltfMesh<'a> {
    pub name: Cow<'a, str>,
    /// Only a merged one has several.
    pub members: Vec<Member<'a>>,
    /// One that is only for collision needs nothing but positions.
    pub is_drawn: bool,
    /// One for each of its primitives, once it is measured.
    pub measures: Box<[Measure]>,
}

/// All that the JSON has to know of a primitive.
#[derive(Clone, Copy)]
pub(super) struct Measure {
    /// None if it is not drawn.
    pub material: Option<MaterialId>,
    pub vertices: usize,
    pub indices: usize,
    pub bounds: [Vec3; 2],
    pub is_white: bool,
}

impl Measure {
    pub fn index_width(&self) -> usize {
        index_width(self.vertices)
    }
}

/// In bytes. glTF keeps the greatest value of each width for itself.
pub(super) fn index_width(vertices: usize) -> usize {
    if vertices <= usize::from(u16::MAX) { 2 } else { 4 }
}

/// To look into one that is due makes it, and the model then keeps it.
#[derive(Clone)]
pub(super) enum MeshRef<'a> {
    Held(Arc<Mesh>),
    Due(&'a Meshes, usize),
}

impl Deref for MeshRef<'_> {
    type Target = Mesh;

    fn deref(&self) -> &Mesh {
        match *self {
            Self::Held(ref mesh) => mesh,
            Self::Due(all, mesh) => &all[mesh],
        }
    }
}

impl MeshRef<'_> {
    pub fn due_triangles(&self) -> usize {
        if let Self::Due(all, mesh) = *self { all.likely_triangles(mesh) } else { 0 }
    }
}

#[derive(Clone)]
pub(super) struct Member<'a> {
    pub mesh: MeshRef<'a>,
    pub layers: &'static [Layer],
    pub pose: Affine3A,
    pub solid: Solid,
}

/// How a mesh blocks the way.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Solid {
    No,
    /// It is the shell of this space.
    Space(usize),
    /// It is more of the shell of a space that is cut up.
    Bay,
    /// It closes the way to a level that is left out.
    Seal,
    /// One walks through its middle.
    Frame,
    /// Its convex hull will do.
    Convex,
}

impl NodeKind {
    /// What users' scripts go by.
    pub fn role(self) -> Option<&'static str> {
        Some(match self {
            Self::Added(role) => role,
            Self::Model(Role::Root | Role::Level(_) | Role::Light(_)) => return None,
            Self::Model(Role::Shell(_) | Role::Bay(_)) => "shell",
            Self::Model(Role::Frame(_) | Role::Column | Role::Rail | Role::Obstacle) => "obstacle",
            Self::Model(Role::Prop | Role::Trim | Role::Arch | Role::Cladding { .. }) => "prop",
            Self::Model(Role::Water) => "water",
            Self::Model(Role::Leaf { .. }) => "door",
            Self::Model(Role::Start) => "start",
            Self::Model(Role::Pit(_)) => "pit",
            Self::Model(Role::Lid) => "lid",
            Self::Model(Role::Gate) => "gate",
            Self::Model(Role::Room(_)) => "room",
            Self::Model(Role::Marker(_)) => "marker",
        })
    }
}

impl Solid {
    pub fn is_shell(self) -> bool {
        matches!(self, Self::Space(_) | Self::Bay)
    }

    fn of(role: Role) -> Self {
        match role {
            Role::Shell(space) => Self::Space(space),
            Role::Bay(_) => Self::Bay,
            Role::Frame(_) => Self::Frame,
            Role::Column | Role::Rail | Role::Obstacle | Role::Leaf { .. } => Self::Convex,
            _ => Self::No,
        }
    }
}

impl<'a> GltfMesh<'a> {
    fn new(name: Cow<'a, str>, mesh: MeshRef<'a>, solid: Solid) -> Self {
        Self::of(name, vec![Member { mesh, layers: INSIDE, pose: Affine3A::IDENTITY, solid }])
    }

    pub fn of(name: Cow<'a, str>, members: Vec<Member<'a>>) -> Self {
        Self { name, members, is_drawn: true, measures: Box::default() }
    }

    /// One with a mesh that the model does not have.
    pub fn made(mesh: Mesh, solid: Solid) -> Self {
        Self::new(mesh.name.clone().into(), MeshRef::Held(mesh.into()), solid)
    }

    /// The user's model that it is, if it is one.
    pub fn source(&self) -> Option<&ModelOrigin> {
        let [Member { mesh: MeshRef::Held(mesh), pose, .. }] = &self.members[..] else { return None };
        mesh.source.as_deref().filter(|_| *pose == Affine3A::IDENTITY)
    }

    pub fn parts(&self) -> impl Iterator<Item = (&Part, &Affine3A)> {
        self.members.iter().flat_map(|member| member.parts().map(|part| (part, &member.pose)))
    }
}

impl Member<'_> {
    pub fn parts(&self) -> impl Iterator<Item = &Part> {
        self.mesh.parts.iter().filter(|part| self.layers.contains(&part.layer) && !part.indices.is_empty())
    }
}

impl<'a> Scene<'a> {
    pub fn of(model: &'a Model) -> Self {
        let shape = |index: usize| match model.meshes.given(index) {
            Some(mesh) => {
                GltfMesh::new(mesh.name.as_str().into(), MeshRef::Held(Arc::clone(mesh)), Solid::No)
            }
            None => GltfMesh::new("".into(), MeshRef::Due(&model.meshes, index), Solid::No),
        };
        let mut shapes = Vec::from_iter((0..model.meshes.count()).map(shape));
        let mut nodes: Vec<GltfNode> = Vec::with_capacity(model.nodes.len());
        for node in &model.nodes {
            if let Some(mesh) = node.mesh {
                shapes[mesh].members[0].solid = Solid::of(node.role);
                if shapes[mesh].name.is_empty() {
                    shapes[mesh].name = node.name.as_str().into();
                }
            }
            let level = match node.role {
                Role::Level(level) => Some(level),
                _ => node.parent.and_then(|parent| nodes[parent].level),
            };
            nodes.push(GltfNode {
                name: node.name.as_str().into(),
                kind: NodeKind::Model(node.role),
                level,
                parent: node.parent,
                translation: node.translation,
                rotation: node.rotation,
                scale: node.scale,
                model: node.mesh.and_then(|mesh| Some(&*model.meshes.given(mesh)?.source.as_ref()?.file)),
                shape: node.mesh,
            });
        }
        Self { nodes, shapes }
    }

    /// Adds a node at the origin of its parent.
    pub fn add(
        &mut self,
        parent: usize,
        name: String,
        kind: NodeKind,
        shape: Option<usize>,
    ) -> &mut GltfNode<'a> {
        let (level, parent, index) = (self.nodes[parent].level, Some(parent), self.nodes.len());
        let (translation, rotation, scale, name) = (Vec3::ZERO, Quat::IDENTITY, Vec3::ONE, name.into());
        self.nodes.push(GltfNode {
            name,
            kind,
            level,
            parent,
            translation,
            rotation,
            scale,
            model: None,
            shape,
        });
        &mut self.nodes[index]
    }

    /// Adds a node with a mesh of its own, and of the same name.
    pub fn add_shape(&mut self, parent: usize, role: &'static str, shape: GltfMesh<'a>) -> &mut GltfNode<'a> {
        let name = shape.name.to_string();
        self.shapes.push(shape);
        self.add(parent, name, NodeKind::Added(role), Some(self.shapes.len() - 1))
    }

    pub fn find(&self, role: Role) -> Option<usize> {
        self.nodes.iter().position(|node| node.kind == NodeKind::Model(role))
    }

    /// Each node's place in the world.
    pub fn placements(&self) -> Vec<Affine3A> {
        crate::stages::model::place_all(
            self.nodes.iter().map(|node| (node.parent, node.scale, node.rotation, node.translation)),
        )
    }

    /// Removes the nodes that `keep` refuses. Their children go to their parents, and stay in place.
    pub fn retain(&mut self, keep: impl Fn(usize, &GltfNode) -> bool) {
        // For each node so far, the new parent of its children, and its place there if it is gone.
        let mut homes: Vec<(Option<usize>, Option<Placing>)> = Vec::with_capacity(self.nodes.len());
        let mut kept = 0;
        self.nodes.retain_mut(|node| {
            let is_kept = keep(homes.len(), node);
            let (parent, place) = node.parent.map_or((None, None), |parent| homes[parent]);
            if let Some((translation, rotation)) = place {
                node.translation = translation + rotation * node.translation;
                node.rotation = rotation * node.rotation;
            }
            node.parent = parent;
            homes.push(if is_kept {
                (Some(kept), None)
            } else {
                (parent, Some((node.translation, node.rotation)))
            });
            kept += usize::from(is_kept);
            is_kept
        });
    }

    /// Removes the meshes that no node uses, and those that `keep` refuses.
    pub fn prune(&mut self, keep: impl Fn(&GltfMesh) -> bool) {
        let mut is_used = vec![false; self.shapes.len()];
        self.nodes.iter().filter_map(|node| node.shape).for_each(|shape| is_used[shape] = true);
        let (mut places, mut kept) = (Vec::with_capacity(is_used.len()), 0);
        self.shapes.retain(|shape| {
            let is_kept = is_used[places.len()] && keep(shape);
            places.push(is_kept.then_some(kept));
            kept += usize::from(is_kept);
            is_kept
        });
        for node in &mut self.nodes {
            node.shape = node.shape.and_then(|shape| places[shape]);
        }
    }
}
