//! Gathers what is alike in many primitives, and compresses each such stream into a view.

use optimesh::indexcodec::{encode_index_buffer, encode_index_buffer_bound};
use optimesh::vertexcodec::{encode_vertex_buffer_bound, encode_vertex_buffer_level};

use super::values::Coding;
use crate::export::gltf::{UNSIGNED_INT, UNSIGNED_SHORT};

pub(super) const INDICES: &str = "indices";
/// The only one that `EXT_meshopt_compression` allows.
const VERTEX_CODEC_VERSION: i32 = 0;

/// Each with the name of its attribute. Indices have four bytes here, whatever their stride.
#[derive(Default)]
pub(super) struct Streams(Vec<(&'static str, Coding, Vec<u8>)>);

/// Where the values of one accessor are.
#[derive(Clone, Copy)]
pub(super) struct StreamSlice {
    pub stream: usize,
    /// In bytes, once the stream is decoded.
    pub offset: usize,
    pub count: usize,
    pub component: u32,
}

pub(super) struct CodedView {
    pub has_indices: bool,
    pub coding: Coding,
    pub count: usize,
    pub bytes: Vec<u8>,
}

fn width(name: &str, coding: Coding) -> usize {
    if name == INDICES { 4 } else { coding.stride }
}

impl Streams {
    pub fn add(&mut self, name: &'static str, (coding, bytes): (Coding, Vec<u8>)) -> StreamSlice {
        let known = self.0.iter().position(|stream| (stream.0, stream.1) == (name, coding));
        let stream = known.unwrap_or_else(|| {
            self.0.push((name, coding, Vec::new()));
            self.0.len() - 1
        });
        let (all, width) = (&mut self.0[stream].2, width(name, coding));
        let (offset, count) = (all.len() / width * coding.stride, bytes.len() / width);
        all.extend(bytes);
        StreamSlice { stream, offset, count, component: coding.component }
    }

    /// `stride` is how many bytes the reader gives each.
    pub fn add_indices(&mut self, indices: &[u32], stride: usize) -> StreamSlice {
        let component = if stride == 2 { UNSIGNED_SHORT } else { UNSIGNED_INT };
        let bytes = indices.iter().flat_map(|index| index.to_le_bytes()).collect();
        self.add(INDICES, (Coding { filter: None, component, stride }, bytes))
    }

    pub fn compress(self) -> Vec<CodedView> {
        let view = |(name, coding, plain): (&str, Coding, Vec<u8>)| {
            let (has_indices, count) = (name == INDICES, plain.len() / width(name, coding));
            let mut bytes;
            let length = if has_indices {
                let indices = Vec::from_iter(plain.as_chunks().0.iter().copied().map(u32::from_le_bytes));
                let vertices = indices.iter().max().map_or(0, |&last| last as usize + 1);
                bytes = vec![0; encode_index_buffer_bound(count, vertices)];
                encode_index_buffer(&mut bytes, &indices)
            } else {
                bytes = vec![0; encode_vertex_buffer_bound(count, coding.stride)];
                encode_vertex_buffer_level(&mut bytes, &plain, count, coding.stride, 0, VERTEX_CODEC_VERSION)
            };
            CodedView { has_indices, coding, count, bytes: bytes[..length].to_vec() }
        };
        self.0.into_iter().map(view).collect()
    }
}
