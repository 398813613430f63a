//! Iron bars that slide up into the rock over their doorway. Where the level above leaves too little
//! of that, they come in panels which rise one behind the other.

use glam::Vec2;

use super::doors::{DoorSize, JAMB};
use super::{Layer, Mesh};
use crate::theme::texture::MaterialId;

/// The least height of the way under raised bars, and the rock between them and the floor above, in metres.
const HEADROOM: f32 = 2.25;
const COVER: f32 = 0.1;
/// The heights of the rails, half the height of one, and its depth, in metres.
const RAILS: [f32; 3] = [0.4, 1.3, 2.2];
const RAIL: Vec2 = Vec2::new(0.035, 0.065);
/// The lowest storey needs this many.
const MOST_PANELS: u8 = 3;

/// It stands in the coordinates of its door.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Grate {
    size: DoorSize,
    /// From the bottom.
    index: u8,
    count: u8,
}

/// The panels of a portcullis, each with the metres that it rises. `storey` is how far over the
/// doorway's floor that of the next level is.
pub(super) fn panels(size: DoorSize, storey: f32) -> impl Iterator<Item = (Grate, f32)> {
    let raised =
        move |count: u8| (size.top() - JAMB * 2.0).min(storey - COVER - size.top() / f32::from(count));
    let count = (1..MOST_PANELS).find(|&count| raised(count) >= HEADROOM).unwrap_or(MOST_PANELS);
    (0..count)
        .map(move |index| Grate { size, index, count })
        .map(move |panel| (panel, raised(count) - panel.heights()[0]))
}

impl Grate {
    fn heights(self) -> [f32; 2] {
        [self.index, self.index + 1].map(|joint| self.size.top() * f32::from(joint) / f32::from(self.count))
    }

    /// Its place in the depth of the doorway.
    pub fn z(self) -> f32 {
        (f32::from(self.index) - f32::from(self.count - 1) / 2.0) * (RAIL.y + 0.005)
    }

    pub fn mesh(self) -> Mesh {
        let (mut mesh, [bottom, top]) = (Mesh::new("portcullis"), self.heights());
        let (iron, half) = (mesh.part(MaterialId::IRON, Layer::Low), self.size.half_opening() + JAMB / 2.0);
        let (bars, shoulder) = ((half * 2.0 / 0.22).round(), bottom + 0.12);
        for x in (1..bars as u32).map(|bar| half * (2.0 * bar as f32 / bars - 1.0)) {
            let bar = [(0.0, bottom), (0.022, shoulder), (0.022, top), (-0.022, top), (-0.022, shoulder)];
            iron.prism(&bar.map(|(dx, y)| Vec2::new(x + dx, y)), 0.04);
        }
        for y in RAILS.into_iter().filter(|&y| bottom < y && y <= top) {
            iron.block(Vec2::new(-half, y - RAIL.x), Vec2::new(half, y + RAIL.x), RAIL.y);
        }
        mesh
    }
}
