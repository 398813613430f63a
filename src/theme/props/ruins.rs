//! What has fallen down.

use glam::Vec3;

use super::STONE;
use super::kit::{Kit, spoke, turn};

/// Dressed blocks that lie on each other.
pub(super) fn fallen(kit: &mut Kit) {
    for (at, turns, lean) in
        [([-0.22, 0.0, 0.1], 0.04, 0.0), ([0.3, 0.0, -0.16], 0.2, 0.0), ([0.02, 0.29, 0.0], -0.08, 0.03)]
    {
        let shade = kit.any(0.55, 0.85);
        kit.paint(STONE.shade(shade)).posed(at, turn(Vec3::Y, turns) * turn(Vec3::Z, lean), |kit| {
            _ = kit.tapered([0.0; 3], [0.62, 0.3, 0.36], 0.02)
        });
    }
    for stone in 0..6 {
        let size = kit.any(0.08, 0.15);
        kit.paint(STONE.shade(0.7)).rock(spoke(stone as f32 * 0.382) * (0.7 - size), size, size, 4);
    }
}

/// The foot of a column, with one of its drums beside it.
pub(super) fn stump(kit: &mut Kit) {
    let foot = [-0.66, 0.0, 0.0];
    kit.paint(STONE.shade(0.8)).turned(foot, &[(0.47, 0.0), (0.47, 0.2), (0.38, 0.2)], 8);
    let broken = |at: Vec3| {
        if at.y > 0.7 { at + Vec3::Y * (at.x * 0.7 + 0.25 * (at.z * 9.0).fract().abs()) * 0.6 } else { at }
    };
    kit.warped(
        foot,
        &[(0.38, 0.2), (0.4, 0.28), (0.3, 0.42), (0.29, 1.05), (0.16, 1.0), (0.0, 1.08)],
        10,
        broken,
    );
    kit.paint(STONE.shade(0.7)).spindle(
        [0.05, 0.28, -0.1],
        [1.0, 0.28, 0.12],
        &[(0.0, 0.04), (0.28, 0.0), (0.28, 0.94), (0.15, 1.0), (0.0, 0.96)],
        10,
    );
    kit.rock([-0.08, 0.0, 0.33], 0.14, 0.13, 4).rock([0.7, 0.0, -0.35], 0.12, 0.1, 4);
}
