//! The true height of a floor that rolls, from its triangles.

use glam::{DVec2, Vec3, Vec3Swizzles};

use super::Mesh;
use crate::base::geom::{Bounds, Buckets, Point};
use crate::theme::texture::MaterialId;

pub(crate) struct Terrain {
    triangles: Vec<[Vec3; 3]>,
    buckets: Option<Buckets>,
}

impl Terrain {
    /// Those triangles of a shell that have a material, and are not upright.
    pub fn of(shell: &Mesh, material: MaterialId) -> Self {
        let all =
            shell.solid_parts().filter(|part| part.material == material).flat_map(|part| part.triangles());
        let all = all.map(|triangle| triangle.map(|corner| corner.position));
        let triangles = Vec::from_iter(all.filter(|&[a, b, c]| (b - a).cross(c - a).y.abs() > 1e-6));
        Self { triangles, buckets: None }
    }

    /// For one that is asked about many places.
    pub fn indexed(self) -> Self {
        let bounds =
            |triangle: &[Vec3; 3]| Bounds::of(triangle.map(|corner| Point::near(corner.xz().as_dvec2())));
        Self { buckets: Some(self.triangles.iter().map(bounds).collect()), ..self }
    }

    /// The height at a place, and the normal there.
    pub fn at(&self, at: DVec2) -> Option<(f32, Vec3)> {
        let at = at.as_vec2();
        let on = |&[a, b, c]: &[Vec3; 3]| {
            let normal = (b - a).cross(c - a);
            let holds = |from: Vec3, to: Vec3| (to - from).xz().perp_dot(at - from.xz()) / normal.y <= 1e-4;
            (holds(a, b) && holds(b, c) && holds(c, a))
                .then(|| (a.y - normal.xz().dot(at - a.xz()) / normal.y, normal.normalize()))
        };
        let Some(buckets) = &self.buckets else { return self.triangles.iter().find_map(on) };
        buckets.meeting(Bounds::of([Point::near(at.as_dvec2())])).find_map(|index| on(&self.triangles[index]))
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
