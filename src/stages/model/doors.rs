//! Door frames and leaves. x runs across the passage, y up from the floor and z through the door.

use glam::{Vec2, Vec3};

use super::{Layer, Mesh, Part};
use crate::base::geom::heading;
use crate::theme::texture::MaterialId;

pub(super) const JAMB: f32 = crate::stages::sketch::JAMB as f32;
/// How far a frame reaches into the rock, so that no crack shows.
const EMBED: f32 = 0.03;
/// The stones of an arch. Even, so that two leaves meet at a joint.
const ARCH_STONES: usize = 8;
/// A wider opening gets two leaves.
const WIDEST_LEAF: f32 = 1.5;
const LEAF_DEPTH: f32 = 0.07;
const HANDLE_DEPTH: f32 = LEAF_DEPTH + 0.1;
/// A little less than that of a doorway, so that a slab shares no plane with the wall beside it.
const SLAB_DEPTH: f32 = 0.29;
/// Fittings end this far from the edge of a leaf, so that they share no plane with it.
const SHORT: f32 = 0.005;

/// The size of a doorway in whole centimetres, so that doors of one size share their meshes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct DoorSize {
    pub width: i32,
    pub height: i32,
    /// Whether its frame is the user's, whose opening a leaf fills only if it has no arch.
    pub is_square: bool,
}

/// What keeps a leaf shut.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Fastening {
    Latch,
    Lock,
    /// A beam across one face: that towards +z if it is true. Such a leaf is a grille, which shows what it bars.
    Bar(bool),
}

/// Where a leaf hangs, and how far it reaches from there: along the door, and to either side.
#[derive(Clone, Copy)]
pub(super) struct Hinge {
    pub x: f32,
    pub length: f32,
    pub half_depth: f32,
}

impl Hinge {
    /// 1 if the shut leaf reaches along +x, and -1 if it is turned round.
    pub fn direction(&self) -> f32 {
        -self.x.signum()
    }
}

impl DoorSize {
    /// Half the width between the jambs.
    pub fn half_opening(self) -> f32 {
        self.width as f32 / 200.0 - JAMB
    }

    pub fn top(self) -> f32 {
        self.height as f32 / 100.0
    }

    /// The underside of the arch from left to right. It is nowhere under 2.2 m.
    fn arch(self) -> [Vec2; ARCH_STONES + 1] {
        let crown = self.top() - JAMB;
        let rise = if self.is_square { 0.0 } else { (crown - 2.2).min(self.half_opening() * 0.45) };
        std::array::from_fn(|joint| {
            let across = joint as f32 / (ARCH_STONES / 2) as f32 - 1.0;
            Vec2::new(across * self.half_opening(), crown - rise * across * across)
        })
    }

    /// The ways in which it can be hung, the usual one first. A pair of leaves needs the least room.
    pub fn hangings(self, is_secret: bool) -> Vec<Vec<Hinge>> {
        let (half, half_depth) =
            (self.half_opening(), if is_secret { SLAB_DEPTH } else { HANDLE_DEPTH } / 2.0);
        let hinges = |length: f32| [-half, half].map(|x| Hinge { x, length, half_depth });
        let singles = hinges(half * 2.0 + if is_secret { JAMB } else { 0.0 }).map(|hinge| vec![hinge]);
        singles.into_iter().filter(|_| half * 2.0 <= WIDEST_LEAF).chain([hinges(half).to_vec()]).collect()
    }

    /// A leaf that is a piece of wall. It has no frame, so it reaches past its hinge to the wall, and
    /// lies along that when it is open.
    pub fn slab(self, leaves: usize, wall: MaterialId) -> Mesh {
        let mut mesh = Mesh::new("secret_door");
        let width = self.width as f32 / 100.0 / leaves as f32;
        let [min, max] = [Vec2::new(-JAMB - 0.005, 0.0), Vec2::new(width - JAMB, self.top())];
        mesh.part(wall, Layer::Low).block(min, max, SLAB_DEPTH);
        mesh
    }

    /// Stones of two depths in turn, which stand a little proud of the doorway.
    pub fn frame(self, stone: MaterialId) -> Mesh {
        let mut mesh = Mesh::new("door_frame");
        let part = mesh.part(stone, Layer::Low);
        let (arch, inner, top) = (self.arch(), self.half_opening(), self.top() + EMBED);
        let depth = |proud: bool| if proud { 0.44 } else { 0.37 };
        let outer = inner + JAMB + EMBED;
        for (left, right) in [(-outer, -inner), (inner, outer)] {
            let joints = [0.0, 0.2, 0.5, 0.88].map(|share| share * arch[0].y);
            for (index, (&from, to)) in joints.iter().zip([joints[1], joints[2], joints[3], top]).enumerate()
            {
                part.block(
                    Vec2::new(left, from),
                    Vec2::new(right, to),
                    if index % 3 == 0 { 0.48 } else { depth(index == 1) },
                );
            }
        }
        for (index, pair) in arch.windows(2).enumerate() {
            let from_side = index.min(ARCH_STONES - 1 - index);
            part.prism(
                &[pair[0], pair[1], pair[1].with_y(top), pair[0].with_y(top)],
                depth(from_side % 2 == 1),
            );
        }
        mesh
    }

    /// Planks with iron straps, reaching from the hinge along +x. But for a bar, both faces are
    /// alike, so the same mesh turned round is the other leaf.
    pub fn leaf(self, leaves: usize, fastening: Fastening) -> Mesh {
        let mut mesh = Mesh::new(match fastening {
            Fastening::Latch => "door_leaf",
            Fastening::Lock => "locked_leaf",
            Fastening::Bar(_) => "barred_leaf",
        });
        let arch = self.arch().map(|joint| joint + Vec2::X * self.half_opening());
        let top = &arch[..=ARCH_STONES / leaves];
        let width = top[top.len() - 1].x;
        if let Fastening::Bar(_) = fastening {
            grille(mesh.part(MaterialId::IRON, Layer::Low), top);
        } else {
            planks(&mut mesh, top);
        }
        if let Fastening::Bar(is_in_front) = fastening {
            let (mut bar, depth) = (Mesh::default(), (HANDLE_DEPTH - LEAF_DEPTH) / 2.0);
            bar.part(MaterialId::OAK, Layer::Low).block(
                Vec2::new(SHORT, 1.34),
                Vec2::new(width - SHORT * 2.0, 1.52),
                depth - SHORT,
            );
            for x in [0.18, 0.7].map(|share| share * width) {
                bar.part(MaterialId::IRON, Layer::Low).block(
                    Vec2::new(x, 1.29),
                    Vec2::new(x + 0.07, 1.57),
                    depth + SHORT,
                );
            }
            let out = (LEAF_DEPTH + depth) / 2.0 - SHORT;
            mesh.absorb(moved(bar, 1.0, Vec3::Z * if is_in_front { out } else { -out }));
        }
        if fastening == Fastening::Lock {
            padlock(&mut mesh, width, leaves);
        }
        mesh
    }
}

/// `top` is the upper edge of a leaf, from its hinge on.
fn planks(mesh: &mut Mesh, top: &[Vec2]) {
    let width = top[top.len() - 1].x;
    let profile: Vec<Vec2> =
        [Vec2::ZERO, Vec2::X * width].into_iter().chain(top.iter().rev().copied()).collect();
    mesh.part(MaterialId::OAK, Layer::Low).prism(&profile, LEAF_DEPTH);
    let iron = mesh.part(MaterialId::IRON, Layer::Low);
    for y in [0.45, 1.85] {
        let (shoulder, tip) = (width * 0.74, width * 0.84);
        let strap = [(SHORT, -0.045), (shoulder, -0.035), (tip, 0.0), (shoulder, 0.035), (SHORT, 0.045)];
        iron.prism(&strap.map(|(x, dy)| Vec2::new(x, y + dy)), LEAF_DEPTH + 0.02);
    }
    iron.block(Vec2::new(width - 0.17, 0.98), Vec2::new(width - 0.09, 1.26), LEAF_DEPTH + 0.02);
    iron.block(Vec2::new(width - 0.145, 1.03), Vec2::new(width - 0.115, 1.21), HANDLE_DEPTH);
}

fn grille(iron: &mut Part, top: &[Vec2]) {
    let width = top[top.len() - 1].x;
    for [bottom, rail] in [[0.0, 0.1], [0.62, 0.68], [1.25, 1.35], [2.02, 2.08]] {
        iron.block(Vec2::new(0.0, bottom), Vec2::new(width, rail), LEAF_DEPTH);
    }
    for pair in top.windows(2) {
        iron.prism(&[pair[0] - Vec2::Y * 0.08, pair[1] - Vec2::Y * 0.08, pair[1], pair[0]], LEAF_DEPTH);
        let count = ((pair[1].x - pair[0].x) / 0.15).round().max(1.0);
        for end in (0..count as u32).map(|bar| pair[0].lerp(pair[1], (bar as f32 + 0.5) / count)) {
            iron.block(Vec2::new(end.x - 0.014, 0.05), end + Vec2::new(0.014, -0.04), 0.028);
        }
    }
}

/// An iron bar across a leaf, from which a padlock hangs on each face.
pub(super) fn padlock(mesh: &mut Mesh, width: f32, leaves: usize) {
    let x = width - if leaves == 1 { 0.36 } else { 0.3 };
    let at = |corners: &[(f32, f32)]| Vec::from_iter(corners.iter().map(|&(dx, y)| Vec2::new(x + dx, y)));
    let iron = mesh.part(MaterialId::IRON, Layer::Low);
    iron.block(Vec2::new(SHORT, 1.42), Vec2::new(width - SHORT * 2.0, 1.53), LEAF_DEPTH + 0.025);
    let keyhole: [&[(f32, f32)]; 2] = [
        &[(-0.02, 1.19), (-0.011, 1.174), (0.011, 1.174), (0.02, 1.19), (0.011, 1.208), (-0.011, 1.208)],
        &[(-0.016, 1.125), (0.016, 1.125), (0.006, 1.174), (-0.006, 1.174)],
    ];
    keyhole.into_iter().for_each(|piece| iron.prism(&at(piece), HANDLE_DEPTH - 0.002));
    let steel = mesh.part(MaterialId::MATTE, Layer::Low);
    let joint = |index: u32, radius: f32| {
        heading(std::f64::consts::PI * f64::from(index) / 6.0).as_vec2() * Vec2::new(radius, radius + 0.11)
            + Vec2::new(x, 1.29)
    };
    (0..6).for_each(|index| {
        steel.prism(
            &[joint(index, 0.048), joint(index, 0.075), joint(index + 1, 0.075), joint(index + 1, 0.048)],
            LEAF_DEPTH + 0.06,
        )
    });
    steel.vertices.iter_mut().for_each(|vertex| vertex.colour = Vec3::new(0.3, 0.31, 0.34));
    let body = [
        (-0.07, 1.07),
        (0.07, 1.07),
        (0.105, 1.12),
        (0.105, 1.28),
        (0.085, 1.3),
        (-0.085, 1.3),
        (-0.105, 1.28),
        (-0.105, 1.12),
    ];
    let brass = mesh.part(MaterialId::BRASS, Layer::Low);
    brass.prism(&at(&body), HANDLE_DEPTH - 0.012);
    brass.vertices.iter_mut().for_each(|vertex| vertex.colour = Vec3::splat(0.55));
}

/// A mesh that is turned round if `way` is -1, and then moved.
pub(super) fn moved(mut mesh: Mesh, way: f32, by: Vec3) -> Mesh {
    let turn = Vec3::new(way, 1.0, way);
    for vertex in mesh.parts.iter_mut().flat_map(|part| &mut part.vertices) {
        (vertex.position, vertex.normal, vertex.tangent) =
            (vertex.position * turn + by, vertex.normal * turn, vertex.tangent * turn);
    }
    mesh
}
