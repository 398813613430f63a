//! The true height of a floor that rolls, from its triangles.

use glam::{DVec2, Vec3, Vec3Swizzles};

use super::Mesh;
use crate::base::geom::{Bounds, Buckets, Point};
use crate::theme::texture::MaterialId;

pub(crate) struct Terrain {
    triangles: Vec<[Vec3; 3]>,
    buckets: Buckets,
}

impl Terrain {
    /// Those triangles of a shell that have a material, and are not upright.
    pub fn of(shell: &Mesh, material: MaterialId) -> Self {
        let all =
            shell.solid_parts().filter(|part| part.material == material).flat_map(|part| part.triangles());
        let all = all.map(|triangle| triangle.map(|corner| corner.position));
        let triangles = Vec::from_iter(all.filter(|&[a, b, c]| (b - a).cross(c - a).y.abs() > 1e-6));
        let bounds =
            |triangle: &[Vec3; 3]| Bounds::of(triangle.map(|corner| Point::near(corner.xz().as_dvec2())));
        Self { buckets: triangles.iter().map(bounds).collect(), triangles }
    }

    /// The height at a place, and the normal there.
    pub fn at(&self, at: DVec2) -> Option<(f32, Vec3)> {
        self.buckets.meeting(Bounds::of([Point::near(at)])).find_map(|index| {
            let [a, b, c] = self.triangles[index];
            let (normal, off) = ((b - a).cross(c - a), at.as_vec2() - a.xz());
            let holds = |(from, to): (Vec3, Vec3)| {
                (to - from).xz().perp_dot(at.as_vec2() - from.xz()) / normal.y <= 1e-4
            };
            [(a, b), (b, c), (c, a)]
                .into_iter()
                .all(holds)
                .then(|| (a.y - normal.xz().dot(off) / normal.y, normal.normalize()))
        })
    }

    /// The mean height of all whose middle is at a place that it `holds`.
    pub fn mean(&self, holds: impl Fn(DVec2) -> bool) -> Option<f64> {
        let weighed = self
            .triangles
            .iter()
            .map(|&[a, b, c]| (((a + b + c) / 3.0).as_dvec3(), f64::from((b - a).cross(c - a).y.abs())));
        let [sum, area] = weighed
            .filter(|(middle, _)| holds(middle.xz()))
            .fold([0.0; 2], |[sum, all], (middle, area)| [sum + middle.y * area, all + area]);
        (area > 0.0).then(|| sum / area)
    }
}
