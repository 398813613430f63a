//! Is every edge of the shell used exactly once each way?

use glam::Vec3;

use crate::stages::model::Part;

/// The space and one end of each edge that is not. Corners must match to the last bit, which is
/// stricter than any importer's welding.
pub(super) fn loose(parts: &[(usize, &Part)]) -> Vec<(usize, Vec3)> {
    let (corners, welded) = weld(parts);
    // The edges are sorted by their lower corner, by counting: each corner has only a few.
    let mut ends = vec![0; corners.len()];
    each_edge(parts, &welded, |low, _| ends[low] += 1);
    let mut count = 0;
    for end in &mut ends {
        count += std::mem::replace(end, count);
    }
    let mut others = vec![0; count as usize];
    each_edge(parts, &welded, |low, other| {
        others[ends[low] as usize] = other;
        ends[low] += 1_u32;
    });
    let (mut loose, mut start) = (Vec::new(), 0);
    for (&(place, space), end) in corners.iter().zip(ends) {
        let others = &mut others[std::mem::replace(&mut start, end as usize)..end as usize];
        others.sort_unstable();
        let is_loose = |same: &&[u32]| !matches!(same, [one, other] if one != other);
        let unpaired = others.chunk_by(|a, b| a >> 1 == b >> 1).filter(is_loose);
        loose.extend(unpaired.map(|_| (space as usize, place)));
    }
    loose
}

/// Each place that a vertex has, with the first space that has it; and for each vertex, which that is.
fn weld(parts: &[(usize, &Part)]) -> (Vec<(Vec3, u32)>, Vec<u32>) {
    const EMPTY: u32 = u32::MAX;
    let count: usize = parts.iter().map(|(_, part)| part.vertices.len()).sum();
    // A bare table of indices takes a quarter of the memory of a map from places.
    let mut table = vec![EMPTY; count + count / 4 + 1];
    let (mut corners, mut welded) = (Vec::<(Vec3, u32)>::new(), Vec::with_capacity(count));
    for &(space, part) in parts {
        for vertex in &part.vertices {
            // Adding zero turns -0 into 0.
            let place = vertex.position + 0.0;
            let stir = |hash: u64, axis: &f32| {
                (hash.rotate_left(29) ^ u64::from(axis.to_bits())).wrapping_mul(0x9E37_79B9_7F4A_7C15)
            };
            let hash = place.to_array().iter().fold(0, stir);
            let mut slot = (((hash >> 32) * table.len() as u64) >> 32) as usize;
            while table[slot] != EMPTY && corners[table[slot] as usize].0 != place {
                slot = if slot + 1 == table.len() { 0 } else { slot + 1 };
            }
            if table[slot] == EMPTY {
                table[slot] = corners.len() as u32;
                corners.push((place, space as u32));
            }
            welded.push(table[slot]);
        }
    }
    (corners, welded)
}

/// Gives `visit` the lower corner of each edge, and twice the higher, plus one if it runs upwards.
fn each_edge(parts: &[(usize, &Part)], mut welded: &[u32], mut visit: impl FnMut(usize, u32)) {
    for (_, part) in parts {
        for &[a, b, c] in part.indices.as_chunks().0 {
            let [a, b, c] = [welded[a as usize], welded[b as usize], welded[c as usize]];
            for (from, to) in [(a, b), (b, c), (c, a)] {
                visit(from.min(to) as usize, from.max(to) << 1 | u32::from(from < to));
            }
        }
        welded = &welded[part.vertices.len()..];
    }
}
