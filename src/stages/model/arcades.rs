//! The arches that columns carry, and the rails along ledges.

use glam::{DVec2, Vec2};

use super::{Layer, Mesh};
use crate::base::geom::{Bounds, Buckets, Point, heading, metres};
use crate::theme::texture::MaterialId;

/// The shortest and the longest arch, in metres.
const SPANS: [f64; 2] = [1.9, 6.2];
/// In millimetres: the lowest that an arch springs, and the least that it rises.
const LOWEST: i32 = 2600;
const FLATTEST: i32 = 450;
/// Half the width of the pier over a capital, and the depths of the wall and of the ring of an arch, in metres.
const PIER: f32 = 0.27;
const DEPTHS: [f32; 2] = [0.36, 0.46];
const STONES: usize = 10;

/// The arches of one room. Heights are millimetres in the world.
pub(super) struct Arcade {
    /// Of the columns that each joins.
    pub arches: Vec<[usize; 2]>,
    pub spring: i32,
    pub crown: i32,
}

/// In centimetres, so that arches share their meshes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ArchSize {
    pub span: i32,
    pub rise: i32,
    /// From where it springs to the ceiling.
    pub height: i32,
}

impl Arcade {
    /// Joins each column, which comes with the height of its floor, to those that are about as near as its nearest.
    pub fn over(columns: &[(DVec2, i32)], [rim, ceiling]: [i32; 2]) -> Option<Self> {
        let buckets: Buckets = columns.iter().map(|column| Bounds::of([Point::near(column.0)])).collect();
        let distance = |one: usize, other: usize| columns[one].0.distance(columns[other].0);
        let near = |one: usize| {
            buckets.meeting(Bounds::around(columns[one].0, SPANS[1])).filter(move |&other| other != one)
        };
        let nearest = Vec::from_iter(
            (0..columns.len())
                .map(|one| near(one).map(|other| distance(one, other)).fold(f64::MAX, f64::min)),
        );
        let pairs = (0..columns.len())
            .flat_map(|one| near(one).filter(move |&other| other > one).map(move |other| [one, other]));
        let is_bay = |&[one, other]: &[usize; 2]| {
            (SPANS[0]..=SPANS[1].min(nearest[one].min(nearest[other]) * 1.12)).contains(&distance(one, other))
        };
        let mut arches = Vec::from_iter(pairs.filter(is_bay));
        arches.sort_unstable();
        let widest = arches.iter().map(|&[one, other]| distance(one, other)).reduce(f64::max)?;
        let crown = ((rim + ceiling) / 2).min(ceiling - 400) / 10 * 10;
        let spring =
            (crown - (widest * 42.0) as i32 * 10).max(columns.iter().map(|column| column.1).max()? + LOWEST);
        (crown - spring >= FLATTEST).then_some(Self { arches, spring, crown })
    }
}

impl ArchSize {
    /// A ring of stones with the wall that it bears. Its origin is where it springs, half way between its columns.
    pub fn mesh(self, [wall, stone]: [MaterialId; 2]) -> Mesh {
        let [span, rise, height] = [self.span, self.rise, self.height].map(|length| length as f32 / 100.0);
        let (mut mesh, half) = (Mesh::new("arch"), Vec2::new(span / 2.0 - PIER + 0.04, rise));
        let joint = |index: usize, more: f32| {
            heading(std::f64::consts::PI * (1.0 - index as f64 / STONES as f64)).as_vec2() * (half + more)
        };
        for index in 0..STONES {
            let [[a, b], [d, c]] = [0.0, 0.22].map(|more| [index, index + 1].map(|index| joint(index, more)));
            mesh.part(stone, Layer::High).prism(&[a, b, c, d], DEPTHS[1] + 0.03 * (index % 2) as f32);
            for side in [1.0, -1.0] {
                let mut face = [d, c, c.with_y(height), d.with_y(height)]
                    .map(|corner| corner.extend(side * DEPTHS[0] / 2.0));
                face.rotate_left(1);
                if side < 0.0 {
                    face.reverse();
                }
                mesh.part(wall, Layer::High).face(&face);
            }
        }
        mesh
    }
}

/// What stands on a capital between the arches, up to the ceiling.
pub(super) fn pier(stone: MaterialId, height: i32) -> Mesh {
    let mut mesh = Mesh::new("pier");
    mesh.part(stone, Layer::High).block(
        Vec2::new(-PIER, 0.0),
        Vec2::new(PIER, metres(height) as f32),
        2.0 * PIER,
    );
    mesh
}

/// `length` is in centimetres. Along a step it is one post.
pub(super) fn rail(material: MaterialId, length: i32) -> Mesh {
    let (mut mesh, half) = (Mesh::new("rail"), length as f32 / 200.0);
    let (part, is_timber) = (mesh.part(material, Layer::Low), material == MaterialId::OAK);
    let mut block = |[left, right]: [f32; 2], [bottom, top]: [f32; 2], depth: f32| {
        part.block(Vec2::new(left, bottom), Vec2::new(right, top), depth)
    };
    block([-half, half], [0.82, 0.94], if is_timber { 0.1 } else { 0.2 });
    block(
        [-half, half],
        if is_timber { [0.4, 0.48] } else { [0.0, 0.14] },
        if is_timber { 0.05 } else { 0.18 },
    );
    let count = (2.0 * half / if is_timber { 1.1 } else { 0.36 }).round().clamp(1.0, 200.0);
    for x in (0..count as u32).map(|post| half * ((2 * post + 1) as f32 / count - 1.0)) {
        block([x - 0.05, x + 0.05], [if is_timber { 0.0 } else { 0.14 }, 0.82], 0.09);
    }
    mesh
}
