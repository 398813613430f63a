//! Lights, heraldry, and what is left of the dead.

use glam::{Quat, Vec3};

use super::BRACKET;
use super::kit::{Kit, spoke, turn};
use super::{BONE, BRAID, BRASS, CLOTH, DARK_OAK, IRON, LINEN, SOOT, STONE, matte};
use crate::theme::mesh::Layer;

pub(super) fn candle(kit: &mut Kit, foot: impl Into<Vec3>, height: f32) {
    let foot = foot.into();
    kit.paint(LINEN)
        .turned(foot, &[(0.028, 0.0), (0.024, height), (0.0, height)], 5)
        .flame(foot + Vec3::Y * height, 0.1);
}

pub(super) fn candles(kit: &mut Kit) {
    kit.paint(IRON).turned(
        [0.0; 3],
        &[(0.22, 0.0), (0.03, 0.12), (0.018, 0.6), (0.045, 0.66), (0.018, 0.72), (0.02, 1.32)],
        6,
    );
    candle(kit, [0.0, 1.32, 0.0], 0.2);
    for arm in 0..4 {
        let tip = spoke(arm as f32 / 4.0) * 0.21 + Vec3::Y * 1.18;
        kit.paint(IRON).rod([0.0, 1.0, 0.0], tip, 0.012, 3).paint(BRASS).turned(
            tip,
            &[(0.0, -0.02), (0.06, 0.01), (0.0, 0.01)],
            5,
        );
        let height = kit.any(0.12, 0.2);
        candle(kit, tip, height);
    }
}

pub(super) fn brazier(kit: &mut Kit) {
    for leg in [0.0, 1.0, 2.0].map(|leg| spoke(leg / 3.0)) {
        let knee = leg * 0.12 + Vec3::Y * 0.42;
        kit.paint(IRON).rod(leg * 0.34 + Vec3::Y * 0.012, knee, 0.028, 4).rod(
            knee,
            leg * 0.26 + Vec3::Y * 0.82,
            0.028,
            4,
        );
    }
    kit.turned([0.0, 0.7, 0.0], &[(0.0, 0.0), (0.24, 0.07), (0.36, 0.24)], 10);
    kit.paint(BRASS).turned([0.0, 0.7, 0.0], &[(0.36, 0.24), (0.39, 0.28), (0.33, 0.28)], 10).turned(
        [0.0, 0.38, 0.0],
        &[(0.15, 0.0), (0.15, 0.07)],
        6,
    );
    kit.paint(SOOT)
        .turned([0.0, 0.7, 0.0], &[(0.33, 0.28), (0.3, 0.24), (0.0, 0.3)], 10)
        .flame([0.0, 0.96, 0.0], 0.55);
    for (way, height) in [(0.1, 0.34), (0.45, 0.28), (0.75, 0.38)] {
        kit.flame(spoke(way) * 0.16 + Vec3::Y * 0.95, height);
    }
}

/// Its brackets reach back into the wall.
pub(super) fn banner(kit: &mut Kit) {
    let cloth = |kit: &mut Kit, top: f32, hem: &dyn Fn(f32) -> f32| {
        let folds = [
            (-0.38, 0.0),
            (-0.32, 0.01),
            (-0.16, -0.025),
            (0.0, 0.005),
            (0.16, -0.025),
            (0.32, 0.01),
            (0.38, 0.0),
        ];
        for (index, pair) in folds.windows(2).enumerate() {
            let [(left, near), (right, far)] = [pair[0], pair[1]];
            let mut corners =
                [(left, hem(left), near), (right, hem(right), far), (right, top, far), (left, top, near)]
                    .map(Vec3::from);
            kit.paint(if index % 5 == 0 { BRAID } else { CLOTH }).face(&corners);
            corners.reverse();
            kit.paint(CLOTH.shade(0.6)).face(&corners.map(|at| at - Vec3::Z * 0.004));
        }
    };
    let theme = kit.theme();
    // A shield, a swallow's tail, a plain sheet, a hide, and a rag.
    let hem = |x: f32| match theme {
        "castle" => 0.62 + x.abs() * 0.7,
        "crypt" => 0.95 - x.abs() * 1.1,
        "mine" => 1.0,
        "cavern" => 0.85 + if x.abs() > 0.3 { -0.15 } else { x.abs() },
        _ => 0.9 + (x * 37.0).rem_euclid(0.3),
    };
    cloth(kit, 1.8, &hem);
    let mut emblem = |paint, corners: [(f32, f32); 4], z: f32| {
        _ = kit.paint(paint).face(&corners.map(|(x, y)| Vec3::new(x, 1.44 + y, z)))
    };
    let lozenge = |width: f32, height: f32| [(0.0, -height), (width, 0.0), (0.0, height), (-width, 0.0)];
    match theme {
        "castle" => [(BRAID, 0.2), (SOOT, 0.13), (LINEN, 0.06)]
            .into_iter()
            .for_each(|(paint, size)| emblem(paint, lozenge(size, size * 1.5), 0.03 - size * 0.07)),
        "crypt" => [(lozenge(0.035, 0.3), 0.015), (lozenge(0.19, 0.035), 0.02)]
            .into_iter()
            .for_each(|(arm, z)| emblem(BRAID, arm, z)),
        "mine" => [1.0, -1.0].into_iter().for_each(|way| {
            emblem(
                BRAID,
                [
                    (-0.2 * way - 0.03, -0.22),
                    (-0.2 * way + 0.03, -0.22),
                    (0.2 * way + 0.03, 0.22),
                    (0.2 * way - 0.03, 0.22),
                ],
                0.018 + 0.003 * way,
            )
        }),
        _ => emblem(BRAID, lozenge(0.16, 0.1), 0.015),
    }
    cloth(kit.layer(Layer::High), 2.15, &|_| 1.8);
    kit.paint(BRASS).spindle(
        [-0.46, 2.15, 0.0],
        [0.46, 2.15, 0.0],
        &[(0.0, 0.0), (0.04, 0.04), (0.02, 0.08), (0.02, 0.92), (0.04, 0.96), (0.0, 1.0)],
        5,
    );
    for x in [-0.3, 0.3] {
        kit.paint(IRON).rod([x, 2.15, -BRACKET as f32], [x, 2.15, 0.0], 0.014, 4);
    }
}

pub(super) fn urn(kit: &mut Kit) {
    let clay = matte(0.38, 0.15, 0.065);
    kit.paint(clay).turned([0.0; 3], &[(0.16, 0.0), (0.12, 0.07), (0.23, 0.28), (0.28, 0.48)], 9);
    kit.paint(clay.shade(0.2)).turned([0.0; 3], &[(0.28, 0.48), (0.265, 0.58)], 9);
    kit.paint(clay).turned(
        [0.0; 3],
        &[(0.265, 0.58), (0.18, 0.69), (0.11, 0.74), (0.17, 0.85), (0.13, 0.85)],
        9,
    );
    kit.paint(SOOT).turned([0.0; 3], &[(0.13, 0.85), (0.0, 0.78)], 9);
}

fn skull(kit: &mut Kit, foot: impl Into<Vec3>, rotation: Quat) {
    let shade = kit.any(0.7, 1.0);
    kit.posed(foot, rotation, |kit| {
        kit.paint(BONE.shade(shade))
            .turned([0.0; 3], &[(0.06, 0.0), (0.11, 0.1), (0.085, 0.18), (0.0, 0.21)], 6)
            .paint(SOOT);
        // The facet that faces +x is flat, so the face is drawn on that.
        for z in [-0.032, 0.032] {
            kit.face(&[
                Vec3::new(0.101, 0.085, z),
                Vec3::new(0.092, 0.14, z - 0.026),
                Vec3::new(0.092, 0.14, z + 0.026),
            ]);
        }
        kit.face(&[
            Vec3::new(0.074, 0.04, 0.03),
            Vec3::new(0.074, 0.04, -0.03),
            Vec3::new(0.087, 0.068, 0.0),
        ]);
    });
}

fn bone(kit: &mut Kit, from: [f32; 3], to: [f32; 3]) {
    kit.paint(BONE).spindle(
        from,
        to,
        &[(0.0, 0.0), (0.038, 0.05), (0.017, 0.2), (0.017, 0.8), (0.038, 0.95), (0.0, 1.0)],
        4,
    );
}

pub(super) fn bones(kit: &mut Kit) {
    skull(kit, [0.3, 0.0, 0.08], turn(Vec3::Y, -0.1));
    bone(kit, [-0.2, 0.03, 0.4], [0.2, 0.03, 0.3]);
    bone(kit, [-0.42, 0.03, -0.2], [-0.05, 0.03, -0.42]);
    bone(kit, [0.05, 0.03, -0.22], [0.36, 0.03, -0.32]);
    kit.rod([-0.36, 0.02, 0.02], [0.17, 0.02, 0.04], 0.02, 4);
    for (x, reach) in [(-0.2, 0.12), (-0.11, 0.16), (-0.02, 0.17), (0.07, 0.14)] {
        for side in [-reach, reach] {
            let bend = [x - 0.02, 0.08, 0.03 + side];
            kit.rod([x, 0.02, 0.03], bend, 0.012, 3).rod(bend, [x - 0.04, 0.18, 0.03 + side * 0.4], 0.011, 3);
        }
    }
}

/// Stacked on a ledge.
pub(super) fn skulls(kit: &mut Kit) {
    kit.paint(STONE).tapered([0.0; 3], [1.2, 0.4, 0.6], 0.04).cuboid([0.0, 0.4, -0.15], [1.08, 0.2, 0.22]);
    for (count, y, z) in [(4, 0.4, 0.11), (3, 0.6, -0.15), (2, 0.77, -0.15)] {
        for place in 0..count {
            let rotation = turn(Vec3::Y, kit.any(-0.3, -0.2));
            skull(kit, [(place as f32 - (count - 1) as f32 / 2.0) * 0.23, y, z], rotation);
        }
    }
}

pub(super) fn cage(kit: &mut Kit) {
    kit.paint(DARK_OAK).cuboid([0.0; 3], [1.2, 0.1, 1.2]);
    skull(kit, [0.15, 0.1, -0.15], turn(Vec3::Y, -0.3));
    bone(kit, [-0.35, 0.13, 0.0], [0.1, 0.13, 0.25]);
    for side in 0..4 {
        kit.paint(IRON).posed([0.0; 3], turn(Vec3::Y, side as f32 / 4.0), |kit| {
            for x in [-0.55, -0.33, -0.11, 0.11, 0.33] {
                kit.rod([x, 0.1, 0.55], [x, 1.55, 0.55], if x < -0.5 { 0.035 } else { 0.016 }, 3);
            }
            kit.rod([-0.55, 1.55, 0.55], [0.0, 1.77, 0.0], 0.022, 3);
            // Each rail fills one corner, and stops short of the other.
            kit.cuboid([0.02, 0.8, 0.55], [1.1, 0.05, 0.04]).cuboid([0.025, 1.52, 0.55], [1.1, 0.06, 0.05]);
        });
    }
}
