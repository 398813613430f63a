//! Meshes are made in buffers that each thread keeps, and then copied. So no buffer grows step by
//! step, and a finished mesh has no spare capacity.

use std::cell::RefCell;

use crate::stages::model::{Mesh, Part};

/// A buffer for more vertices than this is handed over and not kept.
const MOST_VERTICES: usize = 1 << 13;
/// Each material that comes by leaves a part, and each is looked at in a search.
const MOST_PARTS: usize = 24;

thread_local! {
    static BENCH: RefCell<Mesh> = RefCell::default();
}

/// The parts that `fill` puts triangles in, by material and layer.
pub(super) fn make(fill: impl FnOnce(&mut Mesh)) -> Mesh {
    // Taken out, so that a panic leaves nothing half made behind.
    let mut bench = BENCH.take();
    fill(&mut bench);
    let mut parts: Vec<Part> = bench.parts.iter_mut().filter_map(hand_over).collect();
    // The order on the bench depends on what the thread made before.
    parts.sort_unstable_by_key(|part| (part.material, part.layer));
    if bench.parts.len() <= MOST_PARTS {
        BENCH.set(bench);
    }
    Mesh { parts, ..Mesh::default() }
}

/// Leaves the part empty.
fn hand_over(part: &mut Part) -> Option<Part> {
    let made = (!part.indices.is_empty()).then(|| {
        if part.vertices.len() <= MOST_VERTICES {
            return part.clone();
        }
        let (vertices, indices) = (std::mem::take(&mut part.vertices), std::mem::take(&mut part.indices));
        Part { vertices, indices, ..*part }
    });
    part.vertices.clear();
    part.indices.clear();
    made
}
