//! Looks at a mesh from +z, through a grid of parallel rays.

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};

use super::mesh::{Mesh, Vertex};
use super::texture::MaterialId;

pub(crate) struct Scan {
    /// The least and the greatest corner of what it covers.
    pub window: [Vec2; 2],
    pub size: UVec2,
    /// The nearest surface that faces each ray, in rows from the bottom.
    pub hits: Vec<Option<(MaterialId, Vertex)>>,
}

impl Scan {
    /// Of all of it.
    pub fn of(mesh: &Mesh, size: UVec2) -> Self {
        Self::through(mesh, mesh.corners().map(Vec3::xy), size)
    }

    pub fn through(mesh: &Mesh, window: [Vec2; 2], size: UVec2) -> Self {
        let mut hits: Vec<Option<(MaterialId, Vertex)>> = vec![None; size.element_product() as usize];
        let scale = size.as_vec2() / (window[1] - window[0]).max(Vec2::splat(1e-6));
        for part in mesh.solid_parts() {
            for corners in part.triangles() {
                let [a, b, c] = corners.map(|corner| (corner.position.xy() - window[0]) * scale);
                let area = (b - a).perp_dot(c - a);
                if area <= 0.0 {
                    continue;
                }
                let [low, high] =
                    [a.min(b).min(c), a.max(b).max(c)].map(|at| at.round().as_uvec2().min(size));
                for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
                    let at = UVec2::new(x, y).as_vec2() + 0.5;
                    let shares = Vec3::new(
                        (c - b).perp_dot(at - b),
                        (a - c).perp_dot(at - c),
                        (b - a).perp_dot(at - a),
                    );
                    if shares.min_element() < -1e-4 * area {
                        continue;
                    }
                    let shares = shares / area;
                    let mixed = |[a, b, c]: [Vec3; 3]| a * shares.x + b * shares.y + c * shares.z;
                    let (hit, position) =
                        (&mut hits[(y * size.x + x) as usize], mixed(corners.map(|it| it.position)));
                    if hit.is_none_or(|(_, known)| known.position.z < position.z) {
                        let vertex = Vertex {
                            position,
                            normal: mixed(corners.map(|it| it.normal)).normalize_or(Vec3::Z),
                            uv: mixed(corners.map(|it| it.uv.extend(0.0))).xy(),
                            colour: mixed(corners.map(|it| it.colour)),
                            ..corners[0]
                        };
                        *hit = Some((part.material, vertex));
                    }
                }
            }
        }
        Self { window, size, hits }
    }

    pub fn depth(&self, x: u32, y: u32) -> Option<f32> {
        self.hits[(y * self.size.x + x) as usize].map(|(_, vertex)| vertex.position.z)
    }

    /// Where the line between two columns and two rows of rays is.
    pub fn place(&self, x: u32, y: u32) -> Vec2 {
        self.window[0] + (self.window[1] - self.window[0]) * UVec2::new(x, y).as_vec2() / self.size.as_vec2()
    }

    /// The share of the rays that meet something.
    pub fn cover(&self) -> f32 {
        self.hits.iter().flatten().count() as f32 / self.hits.len() as f32
    }

    /// For each share, the z behind which that much of what is seen lies.
    pub fn depths<const N: usize>(&self, shares: [f32; N]) -> Option<[f32; N]> {
        let mut all = Vec::from_iter(self.hits.iter().flatten().map(|(_, vertex)| vertex.position.z));
        all.sort_unstable_by(f32::total_cmp);
        let last = all.len().checked_sub(1)?;
        Some(shares.map(|share| all[(last as f32 * share) as usize]))
    }
}
