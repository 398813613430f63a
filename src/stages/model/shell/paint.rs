//! Vertex colours and normals: dark corners, slow stains, and the grain of rough rock.

use std::sync::LazyLock;

use glam::{DVec2, FloatExt, Vec3, Vec3A};

use crate::base::geom::Point;
use crate::base::seed::Seed;
use crate::stages::model::Part;

/// How much light reaches the line where two surfaces meet.
pub(super) const CORNER: f32 = 0.5;
/// The same where the floor of a cave climbs to its wall.
pub(super) const SLOPE: f32 = 0.8;
/// The size of a stain, in metres. It is no multiple of the textures' repeat.
const STAIN: f64 = 5.3;
const STAINED: Vec3 = Vec3::new(0.7, 0.72, 0.7);

/// Noise repeats after this many features, which is too far to see.
const PERIOD: usize = 64;

static LATTICE: LazyLock<[[f64; PERIOD]; PERIOD]> = LazyLock::new(|| {
    let seed = Seed::new("paint");
    std::array::from_fn(|z| std::array::from_fn(|x| seed.at(x as i32, z as i32).unit()))
});

pub(super) struct Weathering {
    seed: Seed,
    lattice: &'static [[f64; PERIOD]; PERIOD],
}

impl Weathering {
    pub fn new() -> Self {
        Self { seed: Seed::new("paint"), lattice: &LATTICE }
    }

    /// From 0 to 1, with features about `size` metres wide.
    #[inline]
    pub fn noise(&self, at: DVec2, size: f64) -> f64 {
        // Turned, so that its lattice does not follow the tiles.
        let at = (DVec2::new(0.8, 0.6) / size).rotate(at) + 65536.0;
        let cell = at.as_ivec2();
        let share = at - cell.as_dvec2();
        let share = share * share * (3.0 - 2.0 * share);
        let corner = |x: i32, z: i32| self.lattice[z as usize % PERIOD][x as usize % PERIOD];
        let row = |z: i32| corner(cell.x, z).lerp(corner(cell.x + 1, z), share.x);
        row(cell.y).lerp(row(cell.y + 1), share.y)
    }

    pub fn stain(&self, at: DVec2) -> Vec3 {
        STAINED.lerp(Vec3::ONE, (self.noise(at, STAIN) as f32 * 1.4).min(1.0))
    }

    /// Three numbers from 0 to 1 of a place's own.
    #[inline]
    pub fn grains(&self, at: Point, height: i32) -> [f64; 3] {
        // One hash has bits enough for all.
        let bits =
            (self.seed.at(at.x, at.z).nth(height as u32 as usize).unit() * (1_i64 << 48) as f64) as i64;
        let share = |shift: u32| f64::from((bits >> shift) as u16) / 65536.0;
        [share(0), share(16), share(32)]
    }
}

/// Gives a triangle its own normal at each corner where the shared one leans behind it.
pub(super) fn crease(part: &mut Part) {
    let Part { vertices, indices, .. } = part;
    for triangle in indices.as_chunks_mut::<3>().0 {
        let corner = |corner: usize| Vec3A::from(vertices[triangle[corner] as usize].position);
        let area = Vec3::from((corner(1) - corner(0)).cross(corner(2) - corner(0)));
        let least = 0.01 * area.length_squared();
        for index in triangle {
            let facing = vertices[*index as usize].normal.dot(area);
            if facing * facing.abs() < least {
                let mut own = vertices[*index as usize];
                own.normal = area.normalize();
                own.tangent =
                    own.tangent.reject_from(own.normal).normalize_or(own.normal.any_orthonormal_vector());
                *index = vertices.len() as u32;
                vertices.push(own);
            }
        }
    }
}
