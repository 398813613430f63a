//! Folders of set pieces with every sign and key, for `audit --random`.

use glam::IVec2;

use super::shape::places;
use crate::base::params::Folder;
use crate::base::seed::Stream;

pub(crate) fn any_shapes(random: &mut Stream) -> Folder {
    let keys = ["role: entrance\n", "role: exit\n", "count: 1\n", "count: 0-3\n", ""];
    let chosen = Vec::from_iter(keys.into_iter().filter(|_| random.chance(0.6)).chain(["count: 1-2\n"]));
    let text = chosen
        .iter()
        .enumerate()
        .map(|(index, keys)| format!("name: Piece {index}\n{keys}{}", drawing(random)));
    Folder {
        path: "pieces".to_owned(),
        files: [("pieces.txt".to_owned(), text.collect())].into(),
        ..Folder::default()
    }
}

/// A box that may have lost its corners, with exits in the middles of its walls.
fn drawing(random: &mut Stream) -> String {
    let half = IVec2::new(random.between(1, 4), random.between(1, 4));
    let (is_cut, first) = (half.min_element() > 1 && random.chance(0.5), random.below(4));
    let sign = |at: IVec2| {
        let (off, beyond) = (at - half - 1, (at - half - 1).abs() - half);
        let side = usize::from(off.x == 0) * 2 + usize::from(off.element_sum() > 0);
        let signs = match beyond.max_element() {
            1 if off.x != 0 && off.y != 0 => "#",
            1 if side == first => "+*",
            1 => "#+++*",
            0 if is_cut && beyond == IVec2::ZERO => "#",
            0 => "......~M!",
            // Pillars at every second tile shut nothing in.
            _ if at % 2 == IVec2::ZERO => "..O",
            _ => ".......~~~MT!^",
        };
        let sign = char::from(signs.as_bytes()[random.below(signs.len())]);
        [sign].into_iter().chain((at.x == half.x * 2 + 2).then_some('\n'))
    };
    places(half * 2 + 3).flat_map(sign).collect()
}
