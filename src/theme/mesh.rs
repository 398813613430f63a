//! Triangles with normals, tangents and world-scale UVs, and the shapes that props are made of.

use glam::{Affine3A, Vec2, Vec3};

use crate::base::geom::edges;
use crate::theme::texture::{MaterialId, SPAN};

/// The height over the floor at which the view from above cuts the walls, in millimetres.
pub(crate) const CUT: i32 = 1800;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// Towards greater u.
    pub tangent: Vec3,
    pub uv: Vec2,
    /// Linear, from 0 to 1. It multiplies the material's colour.
    pub colour: Vec3,
}

/// When a part is seen. From above, the dungeon is cut open a little over head height.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Layer {
    /// Always.
    Low,
    /// From inside: ceilings and the tops of walls.
    High,
    /// From above: the cut faces and outsides that make walls look solid.
    Cap,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Part {
    pub material: MaterialId,
    pub layer: Layer,
    /// Whether the handedness of its tangents is -1, as only in a user's model.
    pub is_mirrored: bool,
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Mesh {
    /// Empty if it belongs to one node, whose name it goes by.
    pub name: String,
    pub parts: Vec<Part>,
    pub source: Option<Box<ModelOrigin>>,
}

/// The user's model that a mesh was made from.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ModelOrigin {
    /// Without its folder.
    pub file: String,
    /// From the coordinates of the file to those of the mesh.
    pub matrix: Affine3A,
    /// Those of one library that have one shape differ only by their stretch.
    pub shape: u32,
    pub stretch: Vec3,
}

impl Mesh {
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// The part for this material and layer, made on first use.
    #[inline]
    pub fn part(&mut self, material: MaterialId, layer: Layer) -> &mut Part {
        self.handed_part(material, layer, false)
    }

    #[inline]
    fn handed_part(&mut self, material: MaterialId, layer: Layer, is_mirrored: bool) -> &mut Part {
        let known = self
            .parts
            .iter()
            .position(|part| (part.layer, part.material, part.is_mirrored) == (layer, material, is_mirrored));
        let index = known.unwrap_or_else(|| {
            self.parts.push(Part { material, layer, is_mirrored, vertices: Vec::new(), indices: Vec::new() });
            self.parts.len() - 1
        });
        &mut self.parts[index]
    }

    /// Adds the triangles of another.
    pub fn absorb(&mut self, other: Self) {
        for added in other.parts {
            let part = self.handed_part(added.material, added.layer, added.is_mirrored);
            if part.vertices.is_empty() {
                *part = added;
            } else {
                let first = part.vertices.len() as u32;
                part.vertices.reserve_exact(added.vertices.len());
                part.indices.reserve_exact(added.indices.len());
                part.vertices.extend(added.vertices);
                part.indices.extend(added.indices.iter().map(|index| first + index));
            }
        }
    }

    pub fn triangle_count(&self) -> usize {
        self.parts.iter().map(|part| part.indices.len() / 3).sum()
    }

    /// All but the caps.
    pub fn solid_parts(&self) -> impl Iterator<Item = &Part> + Clone {
        self.parts.iter().filter(|part| part.layer != Layer::Cap)
    }
}

impl Part {
    /// Makes room for more. A maze's one corridor has millions, which should not be copied as they grow.
    pub fn reserve(&mut self, vertices: usize, triangles: usize) {
        self.vertices.reserve(vertices);
        self.indices.reserve(triangles * 3);
    }

    /// The corners of each triangle.
    pub fn triangles(&self) -> impl Iterator<Item = [Vertex; 3]> {
        self.indices.as_chunks().0.iter().map(|triangle| triangle.map(|index| self.vertices[index as usize]))
    }

    /// Adds flat triangles, counter-clockwise from the front, with the texture projected on them.
    #[inline]
    pub fn flat(
        &mut self,
        corners: impl IntoIterator<Item = Vec3>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
        normal: Vec3,
    ) {
        let tangent =
            if normal.y.abs() > 0.999 { Vec3::X.reject_from(normal) } else { Vec3::Y.cross(normal) }
                .normalize();
        let up = normal.cross(tangent);
        let first = self.vertices.len() as u32;
        let uv = |position: Vec3| Vec2::new(position.dot(tangent), -position.dot(up)) / SPAN;
        self.vertices.extend(corners.into_iter().map(|position| Vertex {
            position,
            normal,
            tangent,
            uv: uv(position),
            colour: Vec3::ONE,
        }));
        for [a, b, c] in triangles {
            self.indices.extend_from_slice(&[first + a, first + b, first + c]);
        }
    }

    /// Adds a flat convex face, counter-clockwise from the front.
    pub fn face(&mut self, corners: &[Vec3]) {
        let area: Vec3 = edges(corners).map(|(a, b)| (a - corners[0]).cross(b - corners[0])).sum();
        if let Some(normal) = area.try_normalize() {
            self.flat(
                corners.iter().copied(),
                (2..corners.len() as u32).map(|last| [0, last - 1, last]),
                normal,
            );
        }
    }

    /// Adds a solid with a convex, counter-clockwise profile in x and y, centred on z = 0.
    pub fn prism(&mut self, profile: &[Vec2], depth: f32) {
        let half = depth / 2.0;
        self.face(&profile.iter().map(|corner| corner.extend(half)).collect::<Vec<_>>());
        self.face(&profile.iter().rev().map(|corner| corner.extend(-half)).collect::<Vec<_>>());
        for (a, b) in edges(profile) {
            self.face(&[a.extend(-half), b.extend(-half), b.extend(half), a.extend(half)]);
        }
    }

    /// Adds a box, centred on z = 0.
    pub fn block(&mut self, min: Vec2, max: Vec2, depth: f32) {
        self.prism(&[min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)], depth);
    }
}
