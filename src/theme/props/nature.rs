//! What grows, falls or drips.

use glam::Vec3;

use super::kit::{Kit, Paint, spoke};
use super::{DARK_OAK, LINEN, SOOT, STONE, matte};
use crate::theme::texture::MaterialId;

/// The share of a turn by which things spread evenly round a middle.
const GOLDEN: f32 = 0.382;

pub(super) fn rubble(kit: &mut Kit) {
    kit.paint(STONE).rock([0.0; 3], 0.24, 0.24, 6);
    for stone in 0..9 {
        let size = 0.17 - 0.013 * stone as f32;
        let at = spoke(stone as f32 * GOLDEN) * kit.any(0.28, 0.57 - size);
        kit.rock(at, size, size * 0.95, 4);
    }
}

pub(super) fn boulder(kit: &mut Kit) {
    kit.paint(STONE).rock([-0.1, 0.0, 0.0], 0.64, 0.9, 7).rock([0.38, 0.0, 0.18], 0.32, 0.42, 5);
    kit.rock([0.3, 0.0, -0.42], 0.2, 0.2, 5).rock([0.0, 0.0, 0.6], 0.13, 0.13, 4);
}

pub(super) fn stalagmite(kit: &mut Kit) {
    for (at, radius, height) in [
        ([-0.1, 0.0, 0.0], 0.42, 1.75),
        ([0.26, 0.0, 0.15], 0.26, 0.95),
        ([0.16, 0.0, -0.3], 0.2, 0.55),
        ([-0.1, 0.0, 0.4], 0.14, 0.35),
    ] {
        let rings =
            [(1.0, 0.0), (0.66, 0.12), (0.55, 0.33), (0.36, 0.45), (0.3, 0.68), (0.14, 0.85), (0.0, 1.0)];
        let start = kit.any(0.0, 1.0);
        let wobble = |at: Vec3| at + spoke(start + at.y * 0.9) * 0.035 * at.y.min(1.0);
        kit.paint(STONE).warped(at, &rings.map(|(x, y)| (x * radius, y * height)), 6, wobble);
    }
}

pub(super) fn mushrooms(kit: &mut Kit) {
    for (index, size) in [0.55, 0.4, 0.3, 0.25, 0.18, 0.15].into_iter().enumerate() {
        let way = spoke(index as f32 * GOLDEN);
        let (foot, top) = (way * (0.42 - size * 0.62), way * (0.42 - size * 0.42) + Vec3::Y * size * 0.8);
        kit.paint(LINEN)
            .warped(foot, &[(size * 0.14, 0.0), (size * 0.08, size * 0.85)], 5, |at| at + way * at.y * 0.25);
        kit.turned(top, &[(0.0, size * 0.04), (size * 0.48, 0.0)], 8);
        kit.paint([matte(0.08, 0.42, 0.4), matte(0.3, 0.12, 0.42)][index % 2]);
        kit.turned(top, &[(0.48, 0.0), (0.34, 0.17), (0.0, 0.26)].map(|(x, y)| (x * size, y * size)), 8);
    }
}

pub(super) fn crystals(kit: &mut Kit) {
    cluster(kit, matte(0.3, 0.5, 0.95), 1.0);
}

pub(super) fn glowstones(kit: &mut Kit) {
    cluster(kit, Paint::Plain(MaterialId::COOL, [1.0; 3]), 1.55);
}

fn cluster(kit: &mut Kit, paint: Paint, size: f32) {
    kit.paint(STONE).rock([0.0; 3], 0.48 * size, 0.24 * size, 7);
    for (index, length) in [1.05, 0.72, 0.62, 0.55, 0.45, 0.4, 0.34].into_iter().enumerate() {
        let (way, out) = (spoke(index as f32 * GOLDEN), 1.1 - length);
        let (foot, radius) = ((way * out * 0.25 + Vec3::Y * 0.1) * size, (0.04 + length * 0.08) * size);
        let length = length * size;
        let up = (Vec3::Y + way * out * 0.9).normalize();
        let shade = kit.any(0.6, 1.0);
        kit.paint(paint.shade(shade)).posed(foot, glam::Quat::from_rotation_arc(Vec3::Y, up), |kit| {
            let ring = |radius: f32, y: f32| {
                [0.0, 0.2, 0.4, 0.6, 0.8].map(|turns| spoke(turns) * radius + Vec3::Y * y)
            };
            let (base, shoulder) = (ring(radius * 0.7, 0.0), ring(radius, length * 0.75));
            for (a, b) in (0..5).map(|side| (side, (side + 1) % 5)) {
                kit.paint(paint.shade(shade * (0.55 + 0.11 * a as f32)));
                kit.face(&[base[a], base[b], shoulder[b], shoulder[a]]).face(&[
                    shoulder[a],
                    shoulder[b],
                    Vec3::Y * length,
                ]);
            }
        });
    }
}

pub(super) fn campfire(kit: &mut Kit) {
    kit.paint(SOOT).turned([0.0; 3], &[(0.5, 0.0), (0.0, 0.05)], 9).paint(STONE);
    (0..10).for_each(|stone| _ = kit.rock(spoke(stone as f32 / 10.0) * 0.5, 0.18, 0.18, 5));
    for log in (0..5).map(|log| spoke(log as f32 / 5.0)) {
        kit.paint(DARK_OAK).spindle(
            log * 0.34 + Vec3::Y * 0.06,
            Vec3::Y * 0.3,
            &[(0.0, 0.0), (0.055, 0.0), (0.04, 1.0)],
            5,
        );
    }
    kit.flame([0.0, 0.14, 0.0], 0.66).flame([0.13, 0.06, 0.08], 0.42).flame([-0.12, 0.06, -0.08], 0.46);
}

/// A rim of sinter and loose stones.
pub(super) fn pond(kit: &mut Kit) {
    let lobed = |at: Vec3| {
        let way = at.with_y(0.0).normalize_or_zero();
        let inward = 0.07 * (1.0 + way.x * (4.0 * way.x * way.x - 3.0)) + 0.08 * (way.x * way.z + 0.5);
        // The outer foot stays round, so that the bank covers the edge of the water.
        if at.with_y(0.0).length() > 1.35 { at } else { at - way * inward * 1.4 }
    };
    kit.paint(STONE).warped([0.0; 3], &[(1.55, 0.0), (1.4, 0.17), (1.28, 0.2), (1.12, 0.04)], 14, lobed);
    kit.paint(matte(0.04, 0.24, 0.27)).turned([0.0, 0.05, 0.0], &[(1.3, 0.0), (0.0, 0.0)], 14).paint(STONE);
    for stone in 0..9 {
        let size = kit.any(0.17, 0.34);
        kit.rock(spoke(stone as f32 * GOLDEN) * (1.54 - size), size, 0.16 + size * 0.8, 5);
    }
}
