//! Vertex colours and normals: dark corners, slow stains, and the grain of rough rock.

use glam::{DVec2, FloatExt, Vec3};

use crate::geom::Point;
use crate::model::Part;
use crate::seed::Seed;

/// How much light reaches the line where two surfaces meet.
pub(super) const CORNER: f32 = 0.5;
/// The size of a stain, in metres. It is no multiple of the textures' repeat.
const STAIN: f64 = 5.3;
const STAINED: Vec3 = Vec3::new(0.7, 0.72, 0.7);

pub(super) struct Paint(Seed);

impl Paint {
    pub fn new() -> Self {
        Self(Seed::new("paint"))
    }

    /// From 0 to 1, with features about `size` metres wide.
    pub fn noise(&self, at: DVec2, size: f64) -> f64 {
        // Turned, so that its lattice does not follow the tiles.
        let at = DVec2::new(0.8, 0.6).rotate(at) / size + 65536.0;
        let cell = at.as_ivec2();
        let share = at - cell.as_dvec2();
        let share = share * share * (3.0 - 2.0 * share);
        let row = |z: i32| self.0.at(cell.x, z).unit().lerp(self.0.at(cell.x + 1, z).unit(), share.x);
        row(cell.y).lerp(row(cell.y + 1), share.y)
    }

    pub fn stain(&self, at: DVec2) -> Vec3 {
        STAINED.lerp(Vec3::ONE, (self.noise(at, STAIN) as f32 * 1.4).min(1.0))
    }

    /// A number from 0 to 1 of a place's own. `which` picks one of several.
    pub fn grain(&self, at: Point, height: i32, which: i32) -> f64 {
        self.0.at(at.x, at.z).at(height, which).unit()
    }
}

/// Gives a triangle its own normal at each corner where the shared one leans behind it.
pub(super) fn crease(part: &mut Part) {
    let Part { vertices, indices, .. } = part;
    for triangle in indices.as_chunks_mut::<3>().0 {
        let [a, b, c] = triangle.map(|index| vertices[index as usize].position);
        let area = (b - a).cross(c - a);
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
