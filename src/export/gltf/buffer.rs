//! The binary data: all vertices, then all indices, then the images. It only borrows the meshes.

use std::io::{self, Write};

use crate::model::Part;

/// Position, normal, tangent, UV and colour.
pub(super) const VERTEX_BYTES: usize = 52;

#[derive(Default)]
pub(super) struct Buffer<'a> {
    /// Each part, with how many vertices come before it in its primitive.
    parts: Vec<(&'a Part, u32)>,
    pub images: Vec<Vec<u8>>,
    pub vertex_bytes: usize,
    pub index_bytes: usize,
}

impl<'a> Buffer<'a> {
    /// Adds the parts of one primitive, and gives how many vertices and indices it has.
    pub fn add(&mut self, parts: impl Iterator<Item = &'a Part>) -> (usize, usize) {
        let (mut vertices, mut indices) = (0, 0);
        for part in parts {
            self.parts.push((part, vertices as u32));
            vertices += part.vertices.len();
            indices += part.indices.len();
        }
        self.vertex_bytes += vertices * VERTEX_BYTES;
        self.index_bytes += indices * 4;
        (vertices, indices)
    }

    fn unpadded(&self) -> usize {
        self.vertex_bytes + self.index_bytes + self.images.iter().map(Vec::len).sum::<usize>()
    }

    pub fn len(&self) -> usize {
        self.unpadded().next_multiple_of(4)
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        for vertex in self.parts.iter().flat_map(|(part, _)| &part.vertices) {
            let (p, n, t, uv) = (vertex.position, vertex.normal, vertex.tangent, vertex.uv);
            let floats = [p.x, p.y, p.z, n.x, n.y, n.z, t.x, t.y, t.z, 1.0, uv.x, uv.y];
            out.write_all(floats.map(f32::to_le_bytes).as_flattened())?;
            out.write_all(
                &(vertex.colour.extend(1.0) * 255.0 + 0.5).to_array().map(|channel| channel as u8),
            )?;
        }
        for &(part, first) in &self.parts {
            let bytes: Vec<_> = part.indices.iter().map(|index| (first + index).to_le_bytes()).collect();
            out.write_all(bytes.as_flattened())?;
        }
        self.images.iter().try_for_each(|image| out.write_all(image))?;
        out.write_all(&[0; 3][..self.len() - self.unpadded()])
    }
}
