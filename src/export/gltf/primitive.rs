//! The triangles of one mesh in one material, and the bytes of their vertices.

use glam::{Affine3A, Vec2, Vec3};

use super::scene::{GltfMesh, Measure};
use crate::stages::model::{Part, Vertex};
use crate::theme::texture::MaterialId;

/// Godot compresses positions to 16 bits, which opens seams between rooms, unless it finds a tangent
/// that is more than 0.0001 off square to its normal. This much is far too little to be seen.
const LEAN: f32 = 0.001;

pub(super) struct Primitive<'a> {
    /// None if it is not drawn.
    pub material: Option<MaterialId>,
    is_mirrored: bool,
    /// Borrowed, and put in place only as they are written.
    parts: Vec<(&'a Part, &'a Affine3A)>,
    /// If it has lightmap UVs, this stands for the parts.
    pub unwrapped: Option<Box<Unwrapped>>,
}

/// The same triangles, with their vertices doubled along the seams of the lightmap.
#[derive(Default)]
pub(super) struct Unwrapped {
    pub vertices: Vec<(Vertex, Vec2)>,
    pub indices: Vec<u32>,
}

/// What a vertex holds besides its position.
#[derive(Clone, Copy, Default)]
pub(super) struct VertexLayout {
    pub normal: bool,
    pub tangent: bool,
    /// Whether the tangent is off square by [`LEAN`].
    pub leans: bool,
    /// Whether the handedness of the tangent is -1.
    pub is_mirrored: bool,
    pub uv: bool,
    pub lightmap: bool,
    pub colour: bool,
    /// Whether that has two bytes to a channel, which baked light needs in the dark.
    pub is_fine: bool,
}

pub(super) struct Attribute {
    pub name: &'static str,
    pub shape: &'static str,
    pub bytes: usize,
}

impl VertexLayout {
    /// In the order in which they are written. All but the colour are floats.
    pub fn attributes(self) -> impl Iterator<Item = Attribute> {
        let all = [
            (true, "POSITION", "VEC3", 12),
            (self.normal, "NORMAL", "VEC3", 12),
            (self.tangent, "TANGENT", "VEC4", 16),
            (self.uv, "TEXCOORD_0", "VEC2", 8),
            (self.lightmap, "TEXCOORD_1", "VEC2", 8),
            (self.colour, "COLOR_0", "VEC4", if self.is_fine { 8 } else { 4 }),
        ];
        all.into_iter()
            .filter_map(|(is_held, name, shape, bytes)| is_held.then_some(Attribute { name, shape, bytes }))
    }

    pub fn stride(self) -> usize {
        self.attributes().map(|attribute| attribute.bytes).sum()
    }

    pub fn encode(self, vertex: Vertex, lightmap: Vec2, bytes: &mut Vec<u8>) {
        fn put<const N: usize>(bytes: &mut Vec<u8>, is_held: bool, floats: [f32; N]) {
            if is_held {
                bytes.extend_from_slice(floats.map(f32::to_le_bytes).as_flattened());
            }
        }
        let Vertex { position, normal, mut tangent, uv, colour } = vertex;
        if self.leans {
            tangent =
                (tangent.reject_from_normalized(normal).normalize_or(tangent) + normal * LEAN).normalize();
        }
        put(bytes, true, position.to_array());
        put(bytes, self.normal, normal.to_array());
        put(bytes, self.tangent, tangent.extend(if self.is_mirrored { -1.0 } else { 1.0 }).to_array());
        put(bytes, self.uv, uv.to_array());
        put(bytes, self.lightmap, lightmap.to_array());
        if self.colour && self.is_fine {
            bytes.extend(
                (colour.extend(1.0) * 65535.0 + 0.5)
                    .to_array()
                    .map(|channel| (channel as u16).to_le_bytes())
                    .as_flattened(),
            );
        } else if self.colour {
            bytes.extend((colour.extend(1.0) * 255.0 + 0.5).to_array().map(|channel| channel as u8));
        }
    }
}

impl<'a> Primitive<'a> {
    /// One for each material of the shape.
    pub fn all_of(shape: &'a GltfMesh) -> Vec<Self> {
        let mut parts: Vec<_> = shape.parts().collect();
        parts.sort_by_key(|(part, _)| (part.material, part.is_mirrored));
        let same =
            parts.chunk_by(|(a, _), (b, _)| (a.material, a.is_mirrored) == (b.material, b.is_mirrored));
        let mut all: Vec<Self> = same
            .map(|parts| Self {
                material: shape.is_drawn.then_some(parts[0].0.material),
                is_mirrored: parts[0].0.is_mirrored,
                parts: parts.to_vec(),
                unwrapped: None,
            })
            .collect();
        all.shrink_to_fit();
        all
    }

    /// How its vertices are written in a view of this layout.
    pub fn layout(&self, view: VertexLayout) -> VertexLayout {
        VertexLayout { is_mirrored: self.is_mirrored, ..view }
    }

    pub fn vertex_count(&self) -> usize {
        let whole = || self.parts.iter().map(|(part, _)| part.vertices.len()).sum();
        self.unwrapped.as_ref().map_or_else(whole, |unwrapped| unwrapped.vertices.len())
    }

    pub fn index_count(&self) -> usize {
        self.parts.iter().map(|(part, _)| part.indices.len()).sum()
    }

    pub fn measure(&self) -> Measure {
        let ([mut min, mut max], mut is_white) = ([Vec3::MAX, Vec3::MIN], true);
        self.each_vertex(|Vertex { position, colour, .. }, _| {
            (min, max, is_white) = (min.min(position), max.max(position), is_white && colour == Vec3::ONE);
        });
        let (vertices, indices) = (self.vertex_count(), self.index_count());
        Measure { material: self.material, vertices, indices, bounds: [min, max], is_white }
    }

    pub fn index_width(&self) -> usize {
        super::scene::index_width(self.vertex_count())
    }

    /// Calls `visit` with each vertex and its place in the lightmap.
    pub fn each_vertex(&self, mut visit: impl FnMut(Vertex, Vec2)) {
        if let Some(unwrapped) = &self.unwrapped {
            return unwrapped.vertices.iter().for_each(|&(vertex, lightmap)| visit(vertex, lightmap));
        }
        for &(part, pose) in &self.parts {
            if *pose == Affine3A::IDENTITY {
                part.vertices.iter().for_each(|&vertex| visit(vertex, Vec2::ZERO));
                continue;
            }
            let across = pose.matrix3.inverse().transpose();
            for &vertex in &part.vertices {
                let [normal, tangent] =
                    [across * vertex.normal, pose.matrix3 * vertex.tangent].map(Vec3::normalize);
                let position = pose.transform_point3(vertex.position);
                visit(Vertex { position, normal, tangent, ..vertex }, Vec2::ZERO);
            }
        }
    }

    pub fn each_index(&self, mut visit: impl FnMut(u32)) {
        if let Some(unwrapped) = &self.unwrapped {
            return unwrapped.indices.iter().copied().for_each(visit);
        }
        let mut first = 0;
        for (part, _) in &self.parts {
            part.indices.iter().for_each(|&index| visit(first + index));
            first += part.vertices.len() as u32;
        }
    }
}
