//! The tools that props are modelled with. x runs along a prop's width, y up from the floor, and z
//! from its back to its front.

use std::f64::consts::TAU;

use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles};

use crate::base::geom::{edges, heading};
use crate::base::seed::{Seed, Stream};
use crate::theme::mesh::{Layer, Mesh, Part, Vertex};
use crate::theme::texture::{MaterialId, SPAN};
use crate::theme::{Family, NAMES};

#[derive(Clone, Copy)]
pub(super) enum Paint {
    /// A material, and the linear colour that multiplies it.
    Plain(MaterialId, [f32; 3]),
    /// What a kind of theme has for something, and how bright.
    Dyed(Dye, f32),
}

#[derive(Clone, Copy)]
pub(super) enum Dye {
    Cloth,
    Border,
    Braid,
    Board,
}

/// Those of each shipped theme. Boards are of oak, but in a crypt and in a cavern of stone.
const DYES: [[[f32; 3]; 4]; NAMES.len()] = [
    [[0.2, 0.02, 0.02], [0.03, 0.055, 0.115], [0.4, 0.26, 0.075], [1.0; 3]],
    [[0.045, 0.022, 0.075], [0.018, 0.018, 0.022], [0.36, 0.36, 0.34], [0.75; 3]],
    [[0.26, 0.19, 0.1], [0.1, 0.065, 0.035], [0.16, 0.05, 0.025], [0.7, 0.72, 0.75]],
    [[0.15, 0.085, 0.04], [0.06, 0.04, 0.025], [0.34, 0.27, 0.17], [0.9; 3]],
    [[0.05, 0.085, 0.045], [0.04, 0.04, 0.03], [0.2, 0.19, 0.08], [0.42, 0.55, 0.42]],
];

impl Paint {
    pub const fn shade(self, by: f32) -> Self {
        match self {
            Self::Plain(material, [red, green, blue]) => {
                Self::Plain(material, [red * by, green * by, blue * by])
            }
            Self::Dyed(dye, light) => Self::Dyed(dye, light * by),
        }
    }
}

/// The radius and the height of a ring of a turned shape.
pub(super) type Ring = (f32, f32);

/// Where rings meet at a smaller cosine than this, the edge between them is sharp.
const CREASE: f32 = 0.6;

pub(in crate::theme) struct Kit {
    mesh: Mesh,
    paint: Paint,
    layer: Layer,
    pose: Affine3A,
    random: Stream,
    family: Family,
    /// Whether it has made anything that another theme would have otherwise.
    pub is_themed: bool,
}

/// The level unit vector at a share of a full turn, counter-clockwise from above.
pub(super) fn spoke(turns: f32) -> Vec3 {
    let way = heading(-TAU * f64::from(turns)).as_vec2();
    Vec3::new(way.x, 0.0, way.y)
}

/// A share of a full turn about an axis, the same on every platform.
pub(super) fn turn(axis: Vec3, turns: f32) -> Quat {
    let half = heading(TAU * f64::from(turns) / 2.0).as_vec2();
    Quat::from_vec4((axis * half.y).extend(half.x))
}

impl Kit {
    pub fn new(name: &str) -> Self {
        let paint = Paint::Plain(MaterialId::MATTE, [1.0; 3]);
        Self {
            mesh: Mesh::new(name),
            paint,
            layer: Layer::Low,
            pose: Affine3A::IDENTITY,
            random: Seed::new(name).stream(),
            family: Family::default(),
            is_themed: false,
        }
    }

    pub fn of(name: &str, family: Family) -> Self {
        Self { family, ..Self::new(name) }
    }

    /// The name of the shipped theme that it works for.
    pub fn theme(&mut self) -> &'static str {
        self.is_themed = true;
        self.family.name()
    }

    /// As it is, for what hangs from its origin.
    pub fn hung(self) -> Mesh {
        self.mesh
    }

    /// Darkens all towards the floor, so that it looks seated.
    pub fn finish(mut self) -> Mesh {
        let lit = self.mesh.parts.iter_mut().filter(|part| part.material != MaterialId::FLAME);
        for vertex in lit.flat_map(|part| &mut part.vertices) {
            let upright = 1.0 - vertex.normal.y.max(0.0) * vertex.normal.y.max(0.0);
            vertex.colour *= 1.0 - 0.55 * upright * (1.0 - vertex.position.y / 0.4).clamp(0.0, 1.0);
        }
        self.mesh
    }

    pub(super) fn paint(&mut self, paint: Paint) -> &mut Self {
        self.paint = paint;
        self
    }

    pub fn layer(&mut self, layer: Layer) -> &mut Self {
        self.layer = layer;
        self
    }

    pub fn any(&mut self, low: f32, high: f32) -> f32 {
        self.random.real(low.into(), high.into()) as f32
    }

    /// Builds something that is turned and then moved.
    pub fn posed(&mut self, at: impl Into<Vec3>, rotation: Quat, build: impl FnOnce(&mut Self)) -> &mut Self {
        let before = self.pose;
        self.pose = before * Affine3A::from_rotation_translation(rotation, at.into());
        build(self);
        self.pose = before;
        self
    }

    fn add(&mut self, build: impl FnOnce(&mut Part)) -> &mut Self {
        let (material, colour) = match self.paint {
            Paint::Plain(material, colour) => (material, Vec3::from(colour)),
            Paint::Dyed(dye, light) => {
                let material = match (dye, self.theme()) {
                    (Dye::Board, "crypt" | "cavern") => MaterialId::CUT,
                    (Dye::Board, _) => MaterialId::OAK,
                    _ => MaterialId::MATTE,
                };
                (material, Vec3::from(DYES[self.family.index()][dye as usize]) * light)
            }
        };
        self.is_themed |= material == MaterialId::CUT;
        let part = self.mesh.part(material, self.layer);
        let first = part.vertices.len();
        build(part);
        for vertex in &mut part.vertices[first..] {
            vertex.position = self.pose.transform_point3(vertex.position);
            vertex.normal = self.pose.transform_vector3(vertex.normal).normalize();
            vertex.tangent = self.pose.transform_vector3(vertex.tangent).normalize();
            vertex.colour *= colour;
        }
        self
    }

    /// A flat convex face, counter-clockwise from the front. The grain of wood follows its longest edge.
    pub fn face(&mut self, corners: &[Vec3]) -> &mut Self {
        let grain = edges(corners)
            .map(|(a, b)| b - a)
            .max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        self.add(|part| {
            let first = part.vertices.len();
            part.face(corners);
            for vertex in &mut part.vertices[first..] {
                let up = grain.unwrap_or_default().reject_from(vertex.normal).normalize();
                vertex.tangent = up.cross(vertex.normal);
                vertex.uv = Vec2::new(vertex.position.dot(vertex.tangent), -vertex.position.dot(up)) / SPAN;
            }
        })
    }

    /// A solid between two convex rings that are counter-clockwise from above. It has no underside
    /// if it stands on the floor.
    pub fn loft(&mut self, bottom: &[Vec3], top: &[Vec3]) -> &mut Self {
        for ((a, b), (d, c)) in edges(bottom).zip(edges(top)) {
            self.face(&[a, b, c, d]);
        }
        if bottom.iter().any(|&corner| self.pose.transform_point3(corner).y > 0.001) {
            self.face(&bottom.iter().rev().copied().collect::<Vec<_>>());
        }
        self.face(top)
    }

    /// A box on `foot` whose top is `inset` smaller on every side.
    pub fn tapered(
        &mut self,
        foot: impl Into<Vec3>,
        [width, height, depth]: [f32; 3],
        inset: f32,
    ) -> &mut Self {
        let foot = foot.into();
        let ring = |y: f32, inset: f32| {
            [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)]
                .map(|(x, z)| foot + Vec3::new(x * (width / 2.0 - inset), y, z * (depth / 2.0 - inset)))
        };
        self.loft(&ring(0.0, 0.0), &ring(height, inset))
    }

    /// A box, by the middle of its underside and its size.
    pub fn cuboid(&mut self, foot: impl Into<Vec3>, size: [f32; 3]) -> &mut Self {
        self.tapered(foot, size, 0.0)
    }

    /// A smooth shape round an upright axis. Its rings go up the outside, and may come down the inside.
    pub fn turned(&mut self, foot: impl Into<Vec3>, rings: &[Ring], sides: u32) -> &mut Self {
        self.warped(foot, rings, sides, |at| at)
    }

    /// The same, with each point moved a little.
    pub fn warped(
        &mut self,
        foot: impl Into<Vec3>,
        rings: &[Ring],
        sides: u32,
        warp: impl Fn(Vec3) -> Vec3,
    ) -> &mut Self {
        let (foot, rings): (Vec3, Vec<Vec2>) = (foot.into(), rings.iter().map(|&ring| ring.into()).collect());
        let normals: Vec<Vec2> =
            rings.windows(2).map(|pair| -(pair[1] - pair[0]).normalize().perp()).collect();
        let spokes: Vec<Vec3> =
            (0..=sides).map(|side| spoke(((side % sides) as f32 + 0.5) / sides as f32)).collect();
        let girth = rings.iter().fold(0.0, |widest, ring| ring.x.max(widest)) * TAU as f32;
        self.add(|part| {
            let mut add_ring = |ring: Vec2, normal: Vec2, along: f32| {
                let first = part.vertices.len() as u32;
                part.vertices.extend((0u8..).zip(&spokes).map(|(side, &spoke)| {
                    let position = foot + warp(spoke * ring.x + Vec3::Y * ring.y);
                    let (tangent, uv) = if normal.x == 0.0 {
                        (Vec3::X, position.xz() * Vec2::new(1.0, normal.y))
                    } else {
                        (Vec3::Y.cross(spoke), Vec2::new(girth * f32::from(side) / sides as f32, -along))
                    };
                    Vertex {
                        position,
                        normal: spoke * normal.x + Vec3::Y * normal.y,
                        tangent,
                        uv: uv / SPAN,
                        colour: Vec3::ONE,
                    }
                }));
                first
            };
            let (mut along, mut shared) = (foot.y + rings[0].y, None);
            for (index, (pair, &normal)) in rings.windows(2).zip(&normals).enumerate() {
                let low = shared.unwrap_or_else(|| add_ring(pair[0], normal, along));
                let smooth = normals
                    .get(index + 1)
                    .filter(|next| next.dot(normal) > CREASE && next.x * normal.x > 0.0);
                along += pair[0].distance(pair[1]);
                let high =
                    add_ring(pair[1], smooth.map_or(normal, |&next| (normal + next).normalize()), along);
                shared = smooth.map(|_| high);
                for (low, high) in (low..low + sides).zip(high..) {
                    part.indices
                        .extend((pair[0].x > 0.0).then_some([low, low + 1, high + 1]).into_iter().flatten());
                    part.indices
                        .extend((pair[1].x > 0.0).then_some([low, high + 1, high]).into_iter().flatten());
                }
            }
        })
    }

    /// A turned shape whose axis points from `from` to `to`. The heights of its rings are shares of that.
    pub fn spindle(
        &mut self,
        from: impl Into<Vec3>,
        to: impl Into<Vec3>,
        rings: &[Ring],
        sides: u32,
    ) -> &mut Self {
        let (from, to) = (from.into(), to.into());
        let rings: Vec<Ring> =
            rings.iter().map(|&(radius, share)| (radius, share * from.distance(to))).collect();
        self.posed(from, Quat::from_rotation_arc(Vec3::Y, (to - from).normalize()), |kit| {
            _ = kit.turned(Vec3::ZERO, &rings, sides)
        })
    }

    /// It is open at both ends.
    pub fn rod(&mut self, from: impl Into<Vec3>, to: impl Into<Vec3>, radius: f32, sides: u32) -> &mut Self {
        self.spindle(from, to, &[(radius, 0.0), (radius, 1.0)], sides)
    }

    /// A lump with flat facets that lies on `foot`.
    pub fn rock(&mut self, foot: impl Into<Vec3>, radius: f32, height: f32, sides: u32) -> &mut Self {
        let (foot, start, paint) = (foot.into(), self.any(0.0, 1.0), self.paint);
        let mut ring = |reach: f32, low: f32, high: f32, twist: f32| -> Vec<Vec3> {
            let corner = |side: u32| {
                let way = spoke(start + (side as f32 + twist + self.any(-0.15, 0.15)) / sides as f32);
                foot + way * radius * reach * self.any(0.8, 1.0) + Vec3::Y * height * self.any(low, high)
            };
            (0..sides).map(corner).collect()
        };
        let (base, waist) = (ring(1.0, 0.0, 0.0, 0.0), ring(0.85, 0.55, 0.85, 0.5));
        let shade = self.any(0.7, 1.0);
        self.paint(paint.shade(shade));
        for ((a, b), (c, d)) in edges(&base).zip(edges(&waist)) {
            self.face(&[a, b, c]).face(&[b, d, c]).face(&[c, d, foot + Vec3::Y * height]);
        }
        self.paint(paint)
    }

    /// Tongues that lean and twist. The green of a vertex falls from 1 at the foot of its tongue to 0 at the tip.
    pub fn flame(&mut self, foot: impl Into<Vec3>, height: f32) -> &mut Self {
        let (paint, foot, is_small) = (self.paint, foot.into(), height < 0.15);
        let tongues: &[(f32, f32)] =
            if is_small { &[(1.0, 0.0)] } else { &[(1.15, 0.0), (0.72, 0.13), (0.55, 0.15)] };
        let rings: &[Ring] = if is_small {
            &[(0.06, 0.0), (0.17, 0.3), (0.0, 1.0)]
        } else {
            &[(0.1, 0.0), (0.2, 0.2), (0.14, 0.48), (0.05, 0.76), (0.0, 1.0)]
        };
        for &(share, aside) in tongues {
            let (tall, start) = (height * share, self.any(0.0, 1.0));
            let first = self.mesh.part(MaterialId::FLAME, self.layer).vertices.len();
            let sway = |at: Vec3| {
                at + spoke(start + at.y / tall * 0.7) * at.y * 0.14 + spoke(start) * aside * height
            };
            let rings = Vec::from_iter(rings.iter().map(|&(x, y)| (x * tall, y * tall)));
            self.paint(Paint::Plain(MaterialId::FLAME, [1.0; 3])).warped(
                foot,
                &rings,
                if is_small { 3 } else { 5 },
                sway,
            );
            let bottom = self.pose.transform_point3(foot).y;
            for vertex in &mut self.mesh.part(MaterialId::FLAME, self.layer).vertices[first..] {
                vertex.colour.y = (1.0 - (vertex.position.y - bottom) / tall).clamp(0.0, 1.0);
            }
        }
        self.paint(paint)
    }
}
