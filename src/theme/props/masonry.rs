//! What masons make: daises with what stands on them, tombs, statues, and kerbs round water.

use glam::Vec3;

use super::kit::{Kit, spoke, turn};
use super::relics::candle;
use super::{BRAID, BRASS, CLOTH, DARK_OAK, IRON, LINEN, OAK, SOOT, STONE, matte};

const STEP: f32 = 0.15;

/// Two steps with cut corners, and a runner down their front.
fn dais(kit: &mut Kit, half_depth: f32) {
    for (y, inset, shade) in [(0.0, 0.0, 0.7), (STEP, 0.32, 0.85)] {
        let (x, front) = (1.4 - inset, half_depth - inset - 0.01);
        let ring = |y: f32| {
            [
                (x - 0.35, front),
                (x, front - 0.35),
                (x, -half_depth),
                (-x, -half_depth),
                (-x, front - 0.35),
                (0.35 - x, front),
            ]
            .map(|(x, z)| Vec3::new(x, y, z))
        };
        kit.paint(STONE.shade(shade)).loft(&ring(y), &ring(y + STEP));
        kit.paint(BRAID).cuboid([0.0, y, front - 0.245], [0.9, STEP + 0.005, 0.5]);
        kit.paint(CLOTH).cuboid([0.0, y, front - 0.24], [0.78, STEP + 0.01, 0.5]);
    }
}

pub(super) fn throne(kit: &mut Kit) {
    dais(kit, 1.05);
    kit.posed([0.0, STEP * 2.0, -0.45], turn(Vec3::Y, 0.0), |kit| {
        let back = |z: f32, half: f32, foot: f32, top: f32| {
            [(-half, foot), (half, foot), (half, top - 0.28), (0.0, top), (-half, top - 0.28)]
                .map(|(x, y)| Vec3::new(x, y, z))
        };
        kit.paint(DARK_OAK)
            .cuboid([0.0; 3], [0.76, 0.4, 0.66])
            .loft(&back(-0.4, 0.4, 0.0, 1.44), &back(-0.3, 0.4, 0.0, 1.44));
        kit.paint(BRASS).loft(&back(-0.3, 0.33, 0.4, 1.36), &back(-0.285, 0.33, 0.4, 1.36));
        kit.paint(CLOTH).loft(&back(-0.3, 0.29, 0.4, 1.3), &back(-0.25, 0.26, 0.4, 1.26)).tapered(
            [0.0, 0.4, 0.03],
            [0.7, 0.1, 0.62],
            0.04,
        );
        for x in [-0.44, 0.44] {
            kit.paint(DARK_OAK)
                .cuboid([x, 0.0, 0.02], [0.13, 0.68, 0.66])
                .cuboid([x, 0.0, -0.35], [0.12, 1.26, 0.14]);
            kit.paint(BRASS).tapered([x, 0.68, 0.04], [0.16, 0.05, 0.68], 0.02);
            kit.turned([x, 1.26, -0.35], &[(0.04, 0.0), (0.085, 0.08), (0.0, 0.23)], 5);
        }
    });
}

pub(super) fn altar(kit: &mut Kit) {
    dais(kit, 0.95);
    kit.posed([0.0, STEP * 2.0, -0.42], turn(Vec3::Y, 0.0), |kit| {
        kit.paint(STONE).tapered([0.0; 3], [1.6, 0.14, 0.8], 0.07).tapered(
            [0.0, 0.68, 0.0],
            [1.56, 0.14, 0.72],
            -0.07,
        );
        kit.paint(STONE.shade(0.65)).cuboid([0.0, 0.14, 0.0], [1.36, 0.54, 0.56]);
        kit.paint(LINEN)
            .cuboid([0.0, 0.42, 0.0], [0.7, 0.41, 0.88])
            .paint(CLOTH)
            .cuboid([0.0, 0.34, 0.0], [0.36, 0.495, 0.89]);
        kit.paint(BRASS).turned([0.0, 0.83, -0.2], &[(0.13, 0.0), (0.03, 0.07), (0.025, 0.3)], 6);
        kit.spindle([0.0, 1.28, -0.23], [0.0, 1.28, -0.17], &[(0.0, 0.0), (0.2, 0.5), (0.0, 1.0)], 8);
        kit.turned([0.0, 0.83, 0.17], &[(0.06, 0.0), (0.15, 0.08), (0.0, 0.04)], 7);
        for (x, z, height) in [(0.5, -0.2, 0.32), (0.68, 0.08, 0.19)] {
            candle(kit, [x, 0.82, z], height);
            candle(kit, [-x, 0.82, z], height);
        }
    });
}

/// With a sleeper carved on its lid.
pub(super) fn sarcophagus(kit: &mut Kit) {
    let ring = |y: f32, inset: f32| {
        let half = [(0.36, 1.08), (0.5, -0.5), (0.36, -1.08)]
            .map(|(x, z): (f32, f32)| Vec3::new(x - inset, y, z - inset * z.signum()));
        [
            half[0],
            half[1],
            half[2],
            half[2].with_x(-half[2].x),
            half[1].with_x(-half[1].x),
            half[0].with_x(-half[0].x),
        ]
    };
    kit.paint(STONE.shade(0.8)).loft(&ring(0.0, 0.0), &ring(0.14, 0.03));
    kit.paint(STONE.shade(0.55)).loft(&ring(0.14, 0.09), &ring(0.62, 0.07));
    kit.paint(STONE.shade(0.8))
        .loft(&ring(0.62, 0.0), &ring(0.7, 0.0))
        .loft(&ring(0.7, 0.0), &ring(0.77, 0.07));
    kit.paint(matte(0.5, 0.49, 0.43)).tapered([0.0, 0.77, -0.76], [0.44, 0.05, 0.28], 0.02);
    let body = [(0.0, 0.0), (0.26, 0.07), (0.22, 0.35), (0.17, 0.7), (0.12, 0.95), (0.0, 1.0)];
    kit.posed([0.0, 0.78, -0.62], turn(Vec3::X, 0.25), |kit| {
        kit.warped([0.0; 3], &body.map(|(x, y)| (x, y * 1.5)), 8, |at| at.with_z(at.z * 0.6));
    });
    kit.spindle(
        [0.0, 0.89, -0.87],
        [0.0, 0.89, -0.59],
        &[(0.0, 0.0), (0.1, 0.25), (0.1, 0.7), (0.0, 1.0)],
        6,
    );
    kit.tapered([0.0, 0.77, 0.84], [0.24, 0.2, 0.12], 0.03);
    kit.paint(BRASS.shade(0.6))
        .cuboid([0.0, 0.87, 0.1], [0.05, 0.065, 0.95])
        .cuboid([0.0, 0.9, -0.2], [0.28, 0.04, 0.05]);
}

/// A hooded warden whose hands rest on a sword.
pub(super) fn statue(kit: &mut Kit) {
    kit.paint(STONE.shade(0.75))
        .tapered([0.0; 3], [0.84, 0.12, 0.84], 0.04)
        .cuboid([0.0, 0.12, 0.0], [0.66, 0.16, 0.66]);
    kit.tapered([0.0, 0.28, 0.0], [0.68, 0.07, 0.68], -0.04).paint(matte(0.5, 0.49, 0.43));
    let robe = [(0.3, 0.0), (0.22, 0.45), (0.18, 0.75), (0.26, 1.03), (0.2, 1.12), (0.07, 1.17)];
    kit.warped([0.0, 0.35, -0.06], &robe, 10, |at| at.with_z(at.z * 0.72));
    kit.posed([0.0, 1.47, -0.04], turn(Vec3::Y, -0.25), |kit| {
        kit.warped([0.0; 3], &[(0.11, 0.0), (0.14, 0.12), (0.1, 0.24), (0.0, 0.32)], 6, |at| {
            at - Vec3::X * at.y * 0.1
        });
    });
    for side in [-1.0, 1.0] {
        let elbow = [side * 0.27, 1.1, 0.03];
        kit.spindle(
            elbow,
            [side * 0.2, 1.46, -0.06],
            &[(0.0, -0.15), (0.08, 0.0), (0.085, 0.85), (0.0, 1.0)],
            5,
        );
        kit.spindle(elbow, [0.0, 1.16, 0.26], &[(0.075, 0.0), (0.055, 0.9), (0.0, 1.1)], 5);
    }
    kit.tapered([0.0, 0.35, 0.26], [0.04, 0.66, 0.006], -0.018);
    kit.paint(BRASS.shade(0.6))
        .cuboid([0.0, 1.0, 0.26], [0.3, 0.04, 0.05])
        .cuboid([0.0, 1.04, 0.26], [0.04, 0.22, 0.04]);
    kit.paint(SOOT).face(
        &[(0.0, 1.52, 0.068), (0.055, 1.59, 0.074), (0.0, 1.69, 0.05), (-0.055, 1.59, 0.074)].map(Vec3::from),
    );
}

/// A ring of `stones` blocks.
fn kerb(kit: &mut Kit, [inner, outer]: [f32; 2], [low, high]: [f32; 2], stones: u32, start: f32) {
    for stone in 0..stones {
        let [a, b] = [0.012, 0.988].map(|end| spoke((stone as f32 + start + end) / stones as f32));
        let ring = |y: f32, bevel: f32| {
            [a * (inner + bevel), a * (outer - bevel), b * (outer - bevel), b * (inner + bevel)]
                .map(|at| at + Vec3::Y * y)
        };
        let shade = kit.any(0.7, 1.0);
        kit.paint(STONE.shade(shade)).loft(&ring(low, 0.0), &ring(high, 0.02));
    }
}

/// With a fountain in its middle.
pub(super) fn pool(kit: &mut Kit) {
    kerb(kit, [1.0, 1.3], [0.0, 0.42], 12, 0.5);
    kit.paint(matte(0.05, 0.26, 0.3)).turned([0.0, 0.14, 0.0], &[(1.05, 0.0), (0.0, 0.0)], 12);
    let bowl = [
        (0.26, 0.1),
        (0.22, 0.36),
        (0.1, 0.48),
        (0.1, 0.75),
        (0.42, 0.95),
        (0.36, 0.95),
        (0.07, 0.88),
        (0.05, 1.12),
        (0.1, 1.2),
        (0.0, 1.34),
    ];
    kit.paint(STONE).turned([0.0; 3], &bowl, 8);
}

pub(super) fn well(kit: &mut Kit) {
    kerb(kit, [0.6, 0.86], [0.0, 0.6], 9, 0.0);
    kerb(kit, [0.57, 0.93], [0.6, 0.76], 9, 0.5);
    kit.paint(matte(0.01, 0.06, 0.08)).turned([0.0, 0.3, 0.0], &[(0.66, 0.0), (0.0, 0.0)], 9);
    kit.paint(DARK_OAK)
        .cuboid([-0.72, 0.76, 0.0], [0.11, 0.98, 0.13])
        .cuboid([0.72, 0.76, 0.0], [0.11, 0.98, 0.13]);
    kit.paint(OAK).rod([-0.7, 1.56, 0.0], [0.7, 1.56, 0.0], 0.07, 6).turned(
        [0.0, 0.9, 0.0],
        &[(0.0, 0.0), (0.11, 0.0), (0.15, 0.24), (0.0, 0.16)],
        7,
    );
    kit.paint(LINEN.shade(0.5)).rod([-0.2, 1.56, 0.0], [0.2, 1.56, 0.0], 0.095, 6).rod(
        [0.0, 1.05, 0.0],
        [0.0, 1.5, 0.0],
        0.013,
        3,
    );
    kit.paint(IRON).rod([0.75, 1.56, 0.0], [0.82, 1.32, 0.0], 0.018, 3).rod(
        [0.81, 1.32, 0.0],
        [0.94, 1.32, 0.0],
        0.02,
        3,
    );
}
