//! What reaches from the floor to the ceiling. Each has a lid where the view from above cuts it.

use glam::Vec3;

use super::kit::{Kit, spoke, turn};
use super::{IRON, OAK};

use crate::theme::mesh::Layer;

pub(super) fn column(kit: &mut Kit, cut: f32, height: f32, radius: f32) {
    let shaft = radius * 0.6;
    let plinth = |y: f32, radius: f32| {
        (0..8).map(|side| spoke((side as f32 + 0.5) / 8.0) * radius + Vec3::Y * y).collect::<Vec<_>>()
    };
    kit.loft(&plinth(0.0, radius), &plinth(0.24, radius));
    let base = [
        (shaft + 0.1, 0.24),
        (shaft + 0.135, 0.3),
        (shaft + 0.09, 0.38),
        (shaft + 0.02, 0.41),
        (shaft, 0.52),
        (shaft, cut),
    ];
    kit.turned([0.0; 3], &base, 12);
    kit.layer(Layer::Cap).turned([0.0, cut, 0.0], &[(shaft, 0.0), (0.0, 0.0)], 12);
    let neck = height - 0.6;
    let capital = [
        (shaft, cut),
        (shaft * 0.9, neck),
        (shaft + 0.04, neck + 0.04),
        (shaft * 0.9, neck + 0.1),
        (shaft + 0.02, neck + 0.28),
        (radius - 0.04, neck + 0.42),
    ];
    kit.layer(Layer::High)
        .turned([0.0; 3], &capital, 12)
        .loft(&plinth(neck + 0.42, radius), &plinth(height, radius));
}

pub(super) fn post(kit: &mut Kit, cut: f32, height: f32, _radius: f32) {
    kit.tapered([0.0; 3], [0.56, 0.16, 0.56], 0.05)
        .paint(OAK)
        .cuboid([0.0, 0.16, 0.0], [0.3, cut - 0.16, 0.3]);
    kit.paint(IRON).cuboid([0.0, 0.4, 0.0], [0.32, 0.07, 0.32]).cuboid([0.0, 1.5, 0.0], [0.32, 0.07, 0.32]);
    kit.layer(Layer::High).paint(OAK).cuboid([0.0, cut, 0.0], [0.3, height - cut, 0.3]);
    // Rough rock hangs lower than the top, so the head is set well under that.
    let head = (height - 0.7).max(2.5).min(height - 0.05);
    kit.cuboid([0.0, head, 0.0], [1.5, (height - head).min(0.24), 0.26]);
    for side in [-1.0, 1.0].into_iter().filter(|_| head > 2.95) {
        kit.posed([side * 0.08, head - 0.55, 0.0], turn(Vec3::Z, -side / 8.0), |kit| {
            _ = kit.cuboid([0.0; 3], [0.12, 0.82, 0.14])
        });
    }
}

/// A stalagmite that has met its stalactite.
pub(super) fn rock_column(kit: &mut Kit, cut: f32, height: f32, radius: f32) {
    let knobbly = |at: Vec3| {
        let swell = 0.88 + 0.12 * spoke(at.y * 0.6 + at.x * 0.9).dot(at.with_y(0.0).normalize_or_zero());
        (at * swell).with_y(at.y) + spoke(at.y * 0.3) * radius * 0.08 * at.y.min(1.0)
    };
    let low = [(1.0, 0.0), (0.76, 0.12), (0.66, 0.35), (0.54, 0.48), (0.5, 0.75), (0.42, 1.0)];
    kit.warped([0.0; 3], &low.map(|(x, y)| (x * radius, y * cut)), 9, knobbly);
    kit.layer(Layer::Cap).warped([0.0; 3], &[(0.42 * radius, cut), (0.0, cut)], 9, knobbly);
    let high = [(0.42, 0.0), (0.38, 0.2), (0.5, 0.42), (0.56, 0.62), (0.8, 0.85), (1.0, 1.0)];
    kit.layer(Layer::High).warped(
        [0.0; 3],
        &high.map(|(x, y)| (x * radius, cut + y * (height - cut))),
        9,
        knobbly,
    );
}
