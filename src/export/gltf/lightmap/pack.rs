//! Packs boxes into a square. The allocators made for glyph atlases take boxes one at a time, and
//! so cannot pick the one that suits a hole.

use std::collections::BTreeSet;

use glam::UVec2;

/// The corner of each box, if all fit. Each hole gets the highest box that fits it, which leaves a
/// hole beside that box and one under it.
pub(super) fn square(side: u32, sizes: impl Iterator<Item = UVec2>) -> Option<Vec<UVec2>> {
    let mut waiting: BTreeSet<(u32, u32, usize)> =
        sizes.enumerate().map(|(index, size)| (size.y, size.x, index)).collect();
    let mut corners = vec![UVec2::ZERO; waiting.len()];
    let mut holes = vec![(UVec2::ZERO, UVec2::splat(side))];
    while let Some((corner, room)) = holes.pop() {
        let Some(found @ (height, width, index)) = highest(&waiting, room) else { continue };
        waiting.remove(&found);
        corners[index] = corner;
        holes.push((corner + UVec2::Y * height, UVec2::new(room.x, room.y - height)));
        holes.push((corner + UVec2::X * width, UVec2::new(room.x - width, height)));
    }
    waiting.is_empty().then_some(corners)
}

fn highest(waiting: &BTreeSet<(u32, u32, usize)>, room: UVec2) -> Option<(u32, u32, usize)> {
    // No box is higher than it is wide.
    let mut height = room.min_element();
    loop {
        let found = *waiting.range(..=(height, room.x, usize::MAX)).next_back()?;
        if found.1 <= room.x {
            return Some(found);
        }
        height = found.0;
    }
}
