//! The vertices and indices of a compressed file, with `KHR_mesh_quantization` and `EXT_meshopt_compression`.

mod grid;
mod values;
mod streams;

use std::io::{self, Write};

use glam::{Vec2, Vec3};
use optimesh::vfetchoptimizer::optimize_vertex_fetch;
use rayon::prelude::*;

use self::grid::{CornerGrid, rounded};
use self::streams::{CodedView, StreamSlice, Streams};
use self::values::Coding;
use super::json::{List, Object};
use super::primitive::{Attribute, Primitive, VertexLayout};
use super::runs::runs;
use super::{ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER, FLOAT, UNSIGNED_BYTE, UNSIGNED_SHORT};
use crate::base::geom::box_around;
use crate::stages::model::Vertex;

const MESHOPT: &str = "EXT_meshopt_compression";
pub(super) const EXTENSIONS: [&str; 2] = [MESHOPT, "KHR_mesh_quantization"];
/// UVs are rounded to one part in 2 to the power of this, which is a quarter of a painted texture's pixel.
const UV_BITS: i32 = 12;
/// About how many vertices share their views, and so are in memory together before they are compressed.
const RUN: usize = 1 << 18;

/// A primitive, what its vertices hold, and by how much its UVs are multiplied.
pub(super) type LaidOut<'a> = (&'a Primitive<'a>, VertexLayout, Vec2);

#[derive(Default)]
pub(super) struct Compressed {
    views: Vec<CodedView>,
    /// Each with the first view of its run.
    primitives: Vec<(usize, CodedPrimitive)>,
}

struct CodedPrimitive {
    attributes: Vec<(Attribute, StreamSlice)>,
    indices: StreamSlice,
    bounds: [Vec3; 2],
}

impl Compressed {
    pub fn new(all: &[LaidOut]) -> Self {
        let grid = CornerGrid::fitting(&Vec::from_iter(all.iter().map(|&(primitive, ..)| primitive)));
        let compress = |run: &[LaidOut]| {
            let mut streams = Streams::default();
            let primitives = Vec::from_iter(run.iter().map(|&each| code(each, &grid, &mut streams)));
            (primitives, streams.compress())
        };
        let runs = runs(all.iter().map(|(primitive, ..)| primitive.vertex_count()), RUN);
        let runs: Vec<_> = runs.into_par_iter().map(|run| compress(&all[run])).collect();
        let mut whole = Self::default();
        for (primitives, views) in runs {
            whole.primitives.extend(primitives.into_iter().map(|primitive| (whole.views.len(), primitive)));
            whole.views.extend(views);
        }
        whole
    }

    pub fn view_count(&self) -> usize {
        self.views.len()
    }

    /// In the file.
    pub fn len(&self) -> usize {
        self.views.iter().map(|view| view.bytes.len().next_multiple_of(4)).sum()
    }

    /// The second buffer, which has no data: readers decode the views into it.
    pub fn decoded_buffer(&self) -> Vec<u8> {
        let length: usize = self.views.iter().map(|view| decoded_length(view).next_multiple_of(4)).sum();
        let mut text = Vec::new();
        Object::write(&mut text, |buffer| {
            buffer.put("byteLength", length);
            buffer.put("extensions", serde_json::json!({MESHOPT: {"fallback": true}}));
        });
        text
    }

    pub fn views(&self) -> List {
        let (mut list, mut stored, mut decoded) = (List::default(), 0, 0);
        for view @ &CodedView { has_indices, coding, count, ref bytes } in &self.views {
            list.push(|entry| {
                entry.put("buffer", 1).put("byteOffset", decoded).put("byteLength", decoded_length(view));
                entry.maybe("byteStride", (!has_indices).then_some(coding.stride));
                entry.put("target", if has_indices { ELEMENT_ARRAY_BUFFER } else { ARRAY_BUFFER });
                entry.object("extensions", |extensions| {
                    extensions.object(MESHOPT, |source| {
                        source.put("buffer", 0).put("byteOffset", stored).put("byteLength", bytes.len());
                        source.put("byteStride", coding.stride).put("count", count);
                        source.put("mode", if has_indices { "TRIANGLES" } else { "ATTRIBUTES" });
                        source.maybe("filter", coding.filter);
                    });
                });
            });
            stored += bytes.len().next_multiple_of(4);
            decoded += decoded_length(view).next_multiple_of(4);
        }
        list
    }

    /// Fills in the entry of the primitive with this index, and adds its accessors.
    pub fn describe(&self, index: usize, entry: &mut Object, accessors: &mut List) {
        let (first_view, CodedPrimitive { attributes, indices, bounds: [min, max] }) =
            &self.primitives[index];
        let locate = |accessor: &mut Object, slice: &StreamSlice, shape: &str| {
            accessor.put("bufferView", first_view + slice.stream).put("byteOffset", slice.offset);
            accessor.put("count", slice.count).put("type", shape).put("componentType", slice.component);
        };
        entry.object("attributes", |entry| {
            for (Attribute { name, shape, .. }, slice) in attributes {
                let accessor = accessors.push(|accessor| {
                    locate(accessor, slice, shape);
                    accessor.maybe("normalized", (slice.component != FLOAT).then_some(true));
                    if *name == "POSITION" {
                        accessor.put("min", min.to_array()).put("max", max.to_array());
                    }
                });
                entry.put(name, accessor);
            }
        });
        entry.put("indices", accessors.push(|accessor| locate(accessor, indices, "SCALAR")));
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        self.views.iter().try_for_each(|CodedView { bytes, .. }| {
            out.write_all(bytes)?;
            out.write_all(&[0; 3][..bytes.len().next_multiple_of(4) - bytes.len()])
        })
    }
}

fn decoded_length(view: &CodedView) -> usize {
    view.count * view.coding.stride
}

/// Adds each attribute of a primitive to its stream. Vertices come in the order of their use, which
/// makes indices cheap.
fn code((primitive, layout, repeats): LaidOut, grid: &CornerGrid, streams: &mut Streams) -> CodedPrimitive {
    let (mut plain, mut indices, stride) = (Vec::new(), Vec::new(), layout.stride());
    primitive.each_vertex(|vertex, lightmap| {
        let uv = (vertex.uv * repeats).map(|value| rounded(value, UV_BITS));
        layout.encode(Vertex { position: grid.snap(vertex.position), uv, ..vertex }, lightmap, &mut plain);
    });
    primitive.each_index(|index| indices.push(index));
    let mut vertices = vec![0; plain.len()];
    let count = optimize_vertex_fetch(&mut vertices, &mut indices, &plain, stride);
    let (mut offset, mut bounds) = (0, [Vec3::ZERO; 2]);
    let add = |attribute: Attribute| {
        let own =
            vertices.chunks_exact(stride).take(count).map(|vertex| &vertex[offset..][..attribute.bytes]);
        let bytes = Vec::from_iter(own.flatten().copied());
        let floats = Vec::from_iter(bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes));
        let coded = match attribute.name {
            "POSITION" => {
                bounds = box_around(floats.chunks_exact(3).map(Vec3::from_slice));
                values::multiples(&floats, 3, grid::BITS)
            }
            "NORMAL" | "TANGENT" => values::directions(&floats, attribute.bytes / 4),
            "TEXCOORD_1" => values::shares(&floats),
            "COLOR_0" => {
                let component = if layout.is_fine { UNSIGNED_SHORT } else { UNSIGNED_BYTE };
                (Coding { filter: None, component, stride: attribute.bytes }, bytes)
            }
            _ => values::multiples(&floats, attribute.bytes / 4, UV_BITS),
        };
        offset += attribute.bytes;
        let slice = streams.add(attribute.name, coded);
        (attribute, slice)
    };
    let attributes = layout.attributes().map(add).collect();
    CodedPrimitive { attributes, indices: streams.add_indices(&indices, primitive.index_width()), bounds }
}
