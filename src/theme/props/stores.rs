//! What holds goods, and what is worked with.

use glam::Vec3;

use super::kit::{Kit, spoke, turn};
use super::{BRASS, DARK_OAK, IRON, OAK, STEEL, STONE, matte};

/// Upright, with both heads.
fn staves(kit: &mut Kit, radius: f32, height: f32) {
    let sized = |rings: &[(f32, f32)]| {
        rings.iter().map(|ring| (ring.0 * radius, ring.1 * height)).collect::<Vec<_>>()
    };
    kit.paint(OAK).turned(
        [0.0; 3],
        &sized(&[(0.0, 0.0), (0.78, 0.0), (0.96, 0.33), (0.96, 0.67), (0.78, 1.0), (0.7, 1.0)]),
        10,
    );
    kit.paint(OAK.shade(0.75))
        .turned([0.0; 3], &sized(&[(0.7, 1.0), (0.7, 0.96), (0.0, 0.96)]), 10)
        .paint(IRON);
    for hoop in [
        [(0.83, 0.05), (0.865, 0.11)],
        [(0.965, 0.29), (0.99, 0.35)],
        [(0.99, 0.65), (0.965, 0.71)],
        [(0.865, 0.89), (0.83, 0.95)],
    ] {
        kit.turned([0.0; 3], &sized(&hoop), 10);
    }
}

pub(super) fn barrel(kit: &mut Kit) {
    staves(kit, 0.36, 0.92);
}

pub(super) fn cask(kit: &mut Kit) {
    kit.paint(DARK_OAK).tapered([0.0, 0.0, -0.4], [1.05, 0.36, 0.18], 0.04).tapered(
        [0.0, 0.0, 0.3],
        [1.05, 0.36, 0.18],
        0.04,
    );
    kit.posed([0.0, 0.66, -0.7], turn(Vec3::X, 0.25), |kit| staves(kit, 0.55, 1.3));
    kit.paint(BRASS)
        .cuboid([0.0, 0.42, 0.62], [0.04, 0.04, 0.16])
        .cuboid([0.0, 0.36, 0.68], [0.03, 0.16, 0.03]);
}

/// A cube of planks in a frame, with a brace across each face.
fn boxed(kit: &mut Kit, foot: [f32; 3], size: f32, turns: f32) {
    let (half, inner) = (size / 2.0, size * 0.38);
    let sides = [0.0, 0.25, 0.5, 0.75].map(|side| turn(Vec3::Y, turns + side));
    for rotation in sides.into_iter().chain([turn(Vec3::Y, turns) * turn(Vec3::X, -0.25)]) {
        kit.posed(Vec3::from(foot) + Vec3::Y * half, rotation, |kit| {
            let square = |reach: f32, z: f32| {
                [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
                    .map(|(x, y)| Vec3::new(x * reach, y * reach, z))
            };
            let (outer, panel) = (square(half, half), square(inner, half - 0.02));
            kit.paint(OAK.shade(0.6)).face(&panel).paint(OAK);
            for side in 0..4 {
                kit.face(&[outer[side], outer[(side + 1) % 4], panel[(side + 1) % 4], panel[side]]);
            }
            let brace = [(-1.0, -1.0), (-0.75, -1.0), (1.0, 0.75), (1.0, 1.0), (0.75, 1.0), (-1.0, -0.75)];
            kit.face(&brace.map(|(x, y)| Vec3::new(x * inner, y * inner, half - 0.008)));
        });
    }
}

pub(super) fn one_crate(kit: &mut Kit) {
    boxed(kit, [0.0; 3], 0.72, 0.0);
}

pub(super) fn crates(kit: &mut Kit) {
    boxed(kit, [-0.37, 0.0, -0.03], 0.76, 0.005);
    boxed(kit, [0.41, 0.0, 0.05], 0.62, -0.025);
    boxed(kit, [-0.3, 0.76, -0.03], 0.54, 0.06);
}

pub(super) fn sacks(kit: &mut Kit) {
    for (way, size, shade) in [(0.0, 1.0, 1.0), (0.34, 0.85, 0.75), (0.67, 0.92, 0.55)] {
        let rings = [(0.19, 0.0), (0.26, 0.16), (0.22, 0.42), (0.06, 0.58), (0.11, 0.68), (0.0, 0.65)];
        let slump = |at: Vec3| at * size - spoke(way) * at.y * at.y * 0.2;
        kit.paint(matte(0.42, 0.31, 0.17).shade(shade)).warped(spoke(way) * 0.25, &rings, 7, slump);
    }
}

pub(super) fn chest(kit: &mut Kit) {
    let lid = |kit: &mut Kit, x: f32, width: f32, grown: f32| {
        let arch = [
            (0.28, 0.0),
            (0.28, 0.4),
            (0.21, 0.54),
            (0.08, 0.6),
            (-0.08, 0.6),
            (-0.21, 0.54),
            (-0.28, 0.4),
            (-0.28, 0.0),
        ];
        let end = |x: f32| {
            arch.map(|(z, y)| Vec3::new(x, y * (1.0 + grown * 1.2) - grown * 0.12, z * (1.0 + grown * 2.0)))
        };
        kit.loft(&end(x + width / 2.0), &end(x - width / 2.0));
    };
    lid(kit.paint(OAK), 0.0, 0.88, 0.0);
    for x in [-0.41, 0.0, 0.41] {
        lid(kit.paint(if x == 0.0 { IRON } else { BRASS.shade(0.7) }), x * 0.85, 0.07, 0.025);
    }
    kit.paint(IRON).cuboid([0.0, 0.36, 0.0], [0.9, 0.04, 0.58]).cuboid([0.0; 3], [0.92, 0.06, 0.6]);
    kit.paint(BRASS).cuboid([0.0, 0.28, 0.3], [0.13, 0.16, 0.03]);
}

pub(super) fn coins(kit: &mut Kit) {
    kit.paint(BRASS).rock([0.0; 3], 0.24, 0.13, 8).rock([0.17, 0.0, 0.12], 0.14, 0.07, 6);
    for coin in 0..12 {
        let (at, height) = (spoke(coin as f32 * 0.382) * kit.any(0.24, 0.36), kit.any(0.01, 0.06));
        kit.turned(at, &[(0.035, 0.0), (0.035, height), (0.0, height)], 5);
    }
    kit.paint(matte(0.5, 0.01, 0.04)).rock([0.05, 0.1, 0.03], 0.045, 0.06, 4);
}

pub(super) fn anvil(kit: &mut Kit) {
    kit.paint(OAK).turned([0.0; 3], &[(0.36, 0.0), (0.3, 0.12), (0.29, 0.48), (0.0, 0.48)], 8);
    kit.paint(STEEL.shade(0.25)).tapered([0.0, 0.48, 0.0], [0.38, 0.12, 0.26], 0.07);
    kit.tapered([0.0, 0.6, 0.0], [0.24, 0.09, 0.12], -0.03)
        .paint(STEEL.shade(0.5))
        .cuboid([-0.06, 0.69, 0.0], [0.46, 0.1, 0.18]);
    kit.spindle([0.17, 0.73, 0.0], [0.44, 0.78, 0.0], &[(0.06, 0.0), (0.0, 1.0)], 6);
}

/// Full of ore, on a length of rails.
pub(super) fn cart(kit: &mut Kit) {
    for x in [-1.1, -0.55, 0.0, 0.55, 1.1] {
        kit.paint(DARK_OAK).cuboid([x, 0.0, 0.0], [0.16, 0.05, 1.02]);
    }
    for z in [-0.36, 0.36] {
        kit.paint(STEEL.shade(0.5)).cuboid([0.0, 0.05, z], [2.6, 0.05, 0.05]).paint(IRON);
        for x in [-0.36, 0.36] {
            kit.spindle([x, 0.27, z * 0.85], [x, 0.27, z * 1.15], &[(0.18, 0.0), (0.18, 0.7), (0.0, 1.0)], 8);
        }
    }
    kit.paint(OAK).tapered([0.0, 0.3, 0.0], [1.05, 0.55, 0.58], -0.12);
    kit.paint(IRON).tapered([0.0, 0.79, 0.0], [1.3, 0.08, 0.83], -0.015).paint(STONE);
    for (x, z) in [(-0.33, 0.04), (0.05, -0.1), (0.35, 0.06)] {
        kit.rock([x, 0.87, z], 0.3, 0.24, 5);
    }
    kit.paint(BRASS).rock([0.02, 0.87, 0.23], 0.13, 0.15, 4).rock([-0.3, 0.87, -0.25], 0.1, 0.13, 4);
}
