//! What is set into a wall, or grows on one. The wall is at z = 0, and none that is in reach stands more than
//! a pilaster out of it.

use std::sync::LazyLock;

use glam::{Vec2, Vec3};

use super::kit::{Kit, Paint, spoke};
use super::{BONE, DARK_OAK, IRON, LINEN, OAK, SOOT, STONE, matte};
use crate::theme::Family;
use crate::theme::mesh::{Layer, Mesh};

/// How far a frame stands out, in metres.
const PROUD: f32 = 0.13;
const SHADOW: Paint = STONE.shade(0.1);

#[derive(Clone, Copy)]
pub(crate) enum Fixture {
    Niche,
    Alcove,
    Buttress,
    Shelves,
    Outfall,
    Shoring,
    /// These two hang from their origin, and a cobweb across a corner.
    Roots,
    Cobweb,
}

static MESHES: LazyLock<[Mesh; 8]> = LazyLock::new(|| {
    let models: [fn(&mut Kit); 8] = [niche, alcove, buttress, shelves, outfall, shoring, roots, cobweb];
    models.map(|model| {
        let mut kit = Kit::new("fixture");
        model(&mut kit);
        kit.hung()
    })
});

impl Fixture {
    /// What a kind of theme has in a bay that is `width` metres wide. Every second bay is on the `beat`.
    pub fn of_bay(family: Family, is_room: bool, beat: bool, width: f64) -> Self {
        match family.name() {
            "crypt" if width > 2.2 && (beat || is_room) => Self::Shelves,
            "sewer" if beat => Self::Outfall,
            "sewer" => Self::Buttress,
            _ if is_room && !beat && width > 2.4 => Self::Alcove,
            _ if is_room && !beat => Self::Buttress,
            _ => Self::Niche,
        }
    }

    /// Its stone is `MaterialId::CUT`.
    pub fn mesh(self) -> &'static Mesh {
        &MESHES[self as usize]
    }
}

/// A moulding along a line of corners, each given with its way out from what it frames.
fn moulding(kit: &mut Kit, line: &[(Vec2, Vec2)], width: f32, depth: f32) {
    for pair in line.windows(2) {
        let [[a, b, c, d], [e, f, g, h]] = [pair[0], pair[1]].map(|(at, out)| {
            [
                at.extend(0.0),
                at.extend(depth),
                (at + out * width).extend(depth * 0.8),
                (at + out * width * 1.2).extend(0.0),
            ]
        });
        kit.paint(STONE.shade(0.4))
            .face(&[a, e, f, b])
            .paint(STONE.shade(0.9))
            .face(&[b, f, g, c])
            .paint(STONE.shade(0.7))
            .face(&[c, g, h, d]);
    }
}

/// The corners of a half circle from left to right, with their ways out.
fn arch(radius: f32, spring: f32, pieces: u32) -> Vec<(Vec2, Vec2)> {
    let out = |piece: u32| spoke(0.5 - 0.5 * piece as f32 / pieces as f32);
    (0..=pieces)
        .map(out)
        .map(|out| Vec2::new(out.x, -out.z))
        .map(|out| (Vec2::Y * spring + out * radius, out))
        .collect()
}

/// A line that starts and ends at `foot`, under the ends of another.
fn on_legs(mut line: Vec<(Vec2, Vec2)>, foot: f32) -> Vec<(Vec2, Vec2)> {
    let [first, last] = [line[0], line[line.len() - 1]].map(|(at, out)| (at.with_y(foot), out));
    line.insert(0, first);
    line.push(last);
    line
}

fn panel(kit: &mut Kit, paint: Paint, line: &[(Vec2, Vec2)]) {
    kit.paint(paint).face(&Vec::from_iter(line.iter().rev().map(|(at, _)| at.extend(0.012))));
}

/// A shelf that is seen from the front, from above and from below.
fn ledge(kit: &mut Kit, half: f32, [bottom, top]: [f32; 2], depth: f32) {
    kit.cuboid([0.0, bottom, depth / 2.0 - 0.01], [2.0 * half, top - bottom, depth + 0.02]);
}

fn niche(kit: &mut Kit) {
    let line = on_legs(arch(0.3, 1.38, 4), 0.88);
    panel(kit, SHADOW, &line);
    moulding(kit, &line, 0.09, PROUD - 0.02);
    ledge(kit.paint(STONE.shade(0.85)), 0.47, [0.79, 0.88], PROUD);
    let vase = [(0.05, 0.0), (0.11, 0.2), (0.045, 0.33), (0.07, 0.39)];
    kit.paint(matte(0.3, 0.16, 0.07)).warped([0.0, 0.88, 0.06], &vase, 5, |at| at.with_z(at.z * 0.5));
}

/// A blind arch from the skirting to over head height.
fn alcove(kit: &mut Kit) {
    let top = arch(0.68, 1.8, 6);
    let legs = on_legs(vec![top[0], top[6]], 0.3);
    panel(kit, STONE.shade(0.3), &legs);
    [&legs[..2], &legs[2..]].into_iter().for_each(|leg| moulding(kit, leg, 0.14, PROUD));
    panel(kit.layer(Layer::High), STONE.shade(0.2), &top);
    moulding(kit, &top, 0.1, PROUD);
}

fn buttress(kit: &mut Kit) {
    // Courses that step back, with a dark joint behind them.
    ledge(kit.paint(SHADOW.shade(2.0)), 0.24, [0.0, 1.4], 0.04);
    for (course, (half, shade)) in
        [(0.44, 0.55), (0.38, 0.8), (0.38, 0.65), (0.31, 0.85)].into_iter().enumerate()
    {
        let y = 0.36 * course as f32;
        ledge(kit.paint(STONE.shade(shade)), half, [y, y + 0.335], PROUD - 0.015 * course as f32);
    }
    let ring = |y: f32, half: f32, depth: f32| {
        [(half, depth), (half, -0.02), (-half, -0.02), (-half, depth)].map(|(x, z)| Vec3::new(x, y, z))
    };
    kit.paint(STONE.shade(0.6)).loft(&ring(1.44, 0.34, PROUD - 0.02), &ring(1.78, 0.22, 0.02));
}

/// Three tiers of the dead.
fn shelves(kit: &mut Kit) {
    let corners =
        [(-0.85, 0.4), (-0.85, 1.7), (0.85, 1.7), (0.85, 0.4)].map(|at| (Vec2::from(at), Vec2::ZERO));
    panel(kit, SHADOW.shade(0.6), &corners);
    kit.paint(STONE.shade(0.7));
    [0.35, 0.8, 1.25, 1.7].into_iter().for_each(|y| ledge(kit, 0.85, [y, y + 0.08], PROUD - 0.01));
    [-0.9, 0.9]
        .into_iter()
        .for_each(|x| _ = kit.cuboid([x, 0.3, PROUD / 2.0 - 0.01], [0.11, 1.49, PROUD + 0.02]));
    let flat = |at: Vec3| at.with_z(at.z * 0.5);
    for (x, y) in [(-0.6, 0.88), (0.55, 1.33), (0.28, 1.33), (0.62, 0.43)] {
        kit.paint(BONE)
            .warped([x, y, 0.06], &[(0.055, 0.0), (0.105, 0.11), (0.0, 0.21)], 4, flat)
            .paint(SOOT);
        for eye in [-0.035, 0.035] {
            kit.face(
                &[(-0.024, 0.125), (0.0, 0.075), (0.024, 0.125)]
                    .map(|(dx, dy)| Vec3::new(x + eye + dx, y + dy, 0.101)),
            );
        }
    }
    for ([from, to], y) in [([-0.47, 0.75], 0.88), ([0.48, -0.75], 0.43)] {
        let body = [(from, 0.0), (from, 0.17), (from + (to - from) * 0.4, 0.15), (to, 0.08), (to, 0.0)]
            .map(|(x, dy)| Vec3::new(x, y + dy, 0.09 - dy * 0.35));
        let mut body = body.to_vec();
        if to > from {
            body.reverse();
        }
        kit.paint(LINEN.shade(0.45)).face(&body);
    }
}

/// The mouth of a drain behind bars, with what has run from it.
fn outfall(kit: &mut Kit) {
    let out = |piece: u32| spoke(0.5 - piece as f32 / 8.0);
    let ring = Vec::from_iter(
        (0..=8).map(out).map(|out| Vec2::new(out.x, -out.z)).map(|out| (Vec2::Y * 1.15 + out * 0.38, out)),
    );
    panel(kit, SOOT.shade(0.4), &ring[..8]);
    moulding(kit, &ring, 0.13, PROUD);
    for x in [-0.2, 0.0, 0.2] {
        kit.paint(IRON).rod([x, 0.8, 0.07], [x, 1.5, 0.07], 0.016, 3);
    }
    kit.paint(matte(0.02, 0.04, 0.012))
        .face(&[(-0.26, 0.34), (0.22, 0.34), (0.1, 0.7), (-0.12, 0.7)].map(|(x, y)| Vec3::new(x, y, 0.008)));
}

/// Planks that hold back loose rock.
fn shoring(kit: &mut Kit) {
    for (index, y) in [0.3, 0.62, 0.98, 1.42].into_iter().enumerate() {
        let (shade, shift) = (kit.any(0.55, 0.9), kit.any(-0.08, 0.08));
        kit.paint(OAK.shade(shade)).cuboid([shift, y, -0.04], [1.7 - 0.1 * (index % 2) as f32, 0.22, 0.17]);
    }
    [-0.6, 0.6].into_iter().for_each(|x| _ = kit.paint(DARK_OAK).cuboid([x, 0.0, -0.02], [0.11, 1.78, 0.22]));
}

fn roots(kit: &mut Kit) {
    kit.layer(Layer::High).paint(matte(0.07, 0.045, 0.022));
    for (x, length) in [(-0.32, 0.9), (-0.12, 1.5), (0.06, 1.2), (0.22, 1.7), (0.4, 0.7)] {
        let (start, rings) = (
            kit.any(0.0, 1.0),
            [(0.0, -1.0), (0.007, -0.75), (0.011, -0.5), (0.017, -0.25), (0.028, 0.0), (0.035, 0.1)],
        );
        let wander = |at: Vec3| {
            at + spoke(start + at.y * 0.9) * Vec3::new(0.09, 0.0, 0.03)
                - Vec3::Z * (at.y + 0.2).max(0.0) * 0.5
        };
        kit.warped([x, 0.0, 0.05], &rings.map(|(radius, y)| (radius, y * length)), 3, wander);
    }
}

/// Threads from a hub to the two walls, which run out at 45°, and those that join them.
fn cobweb(kit: &mut Kit) {
    let on_wall = |side: f32, out: f32, y: f32| Vec3::new(side * out, y, out);
    let ends =
        [(-1.0, 0.75, -0.05), (-1.0, 0.5, -0.55), (-1.0, 0.02, -1.0), (1.0, 0.45, -0.6), (1.0, 0.7, -0.02)]
            .map(|(side, out, y)| on_wall(side, out, y));
    let hub = Vec3::new(0.0, -0.35, 0.42);
    kit.layer(Layer::High).paint(matte(0.5, 0.5, 0.47));
    let mut thread = |from: Vec3, to: Vec3| {
        let aside = (to - from).cross(Vec3::Z).normalize() * 0.005;
        kit.face(&[from - aside, from + aside, to + aside, to - aside]);
    };
    for (index, &end) in ends.iter().enumerate() {
        thread(hub, end);
        [0.3, 0.55, 0.8].into_iter().for_each(|share| {
            thread(hub.lerp(end, share), hub.lerp(ends[(index + 1) % ends.len()], share * 0.92))
        });
    }
}
