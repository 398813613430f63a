//! Measures, moves and cuts whole meshes.

use glam::{Affine3A, Vec3};

use super::mesh::{CUT, Layer, Mesh, Part, Vertex};
use crate::base::geom::box_around;
use crate::base::geom::metres;

impl Vertex {
    fn towards(self, other: Self, share: f32) -> Self {
        let normal = self.normal.lerp(other.normal, share).normalize_or(self.normal);
        Self {
            position: self.position.lerp(other.position, share),
            normal,
            tangent: self
                .tangent
                .reject_from_normalized(normal)
                .normalize_or(normal.any_orthonormal_vector()),
            uv: self.uv.lerp(other.uv, share),
            colour: self.colour.lerp(other.colour, share),
        }
    }
}

impl Part {
    /// What lies where `way.dot(position)` is at least `least`.
    fn beyond(&self, way: Vec3, least: f32) -> Self {
        let mut kept = Self { vertices: Vec::new(), indices: Vec::new(), ..*self };
        let (mut places, mut ring) = (vec![None; self.vertices.len()], Vec::new());
        let depth = |index: u32| way.dot(self.vertices[index as usize].position) - least;
        for &[a, b, c] in self.indices.as_chunks::<3>().0 {
            if [a, b, c].into_iter().all(|index| depth(index) <= 0.0) {
                continue;
            }
            ring.clear();
            for (from, to) in [(a, b), (b, c), (c, a)] {
                let mut add = |vertex: Vertex| {
                    kept.vertices.push(vertex);
                    kept.vertices.len() as u32 - 1
                };
                if depth(from) >= 0.0 {
                    ring.push(
                        *places[from as usize].get_or_insert_with(|| add(self.vertices[from as usize])),
                    );
                }
                if depth(from) * depth(to) < 0.0 {
                    // From the same end for both triangles of an edge.
                    let [inner, outer] = if depth(from) > 0.0 { [from, to] } else { [to, from] };
                    let share = depth(inner) / (depth(inner) - depth(outer));
                    ring.push(add(
                        self.vertices[inner as usize].towards(self.vertices[outer as usize], share)
                    ));
                }
            }
            (2..ring.len()).for_each(|last| kept.indices.extend([ring[0], ring[last - 1], ring[last]]));
        }
        kept
    }
}

impl Mesh {
    pub fn vertices(&self) -> impl Iterator<Item = &Vertex> + Clone {
        self.solid_parts().flat_map(|part| &part.vertices)
    }

    /// The least and the greatest corner of its box.
    pub fn corners(&self) -> [Vec3; 2] {
        box_around(self.vertices().map(|vertex| vertex.position))
    }

    pub fn size(&self) -> Vec3 {
        let [min, max] = self.corners();
        (max - min).max(Vec3::ZERO)
    }

    /// Moves its corners alone, so that a relief which is pressed flat still catches the light.
    pub fn pressed(mut self, by: Affine3A) -> Self {
        let all = self.parts.iter_mut().flat_map(|part| &mut part.vertices);
        all.for_each(|vertex| vertex.position = by.transform_point3(vertex.position));
        self.source.iter_mut().for_each(|source| source.matrix = by * source.matrix);
        self
    }

    /// `by` mirrors nothing.
    pub fn posed(mut self, by: Affine3A) -> Self {
        let across = by.matrix3.inverse().transpose();
        for Vertex { normal, tangent, .. } in self.parts.iter_mut().flat_map(|part| &mut part.vertices) {
            *normal = (across * *normal).normalize_or(*normal);
            *tangent = (by.matrix3 * *tangent).normalize_or(*tangent);
        }
        self.pressed(by)
    }

    pub fn shifted(self, by: Vec3) -> Self {
        self.pressed(Affine3A::from_translation(by))
    }

    pub fn scaled(self, by: Vec3) -> Self {
        self.posed(Affine3A::from_scale(by))
    }

    /// The same for one of many sizes of one shape, which an export may hold once.
    pub fn stretched(&self, by: Vec3) -> Self {
        let mut mesh = self.clone().scaled(by);
        mesh.source.iter_mut().for_each(|source| source.stretch *= by);
        mesh
    }

    /// With the middle of its foot at the origin.
    pub fn stood(self) -> Self {
        let [min, max] = self.corners();
        self.shifted(-min.midpoint(max).with_y(min.y))
    }

    /// What lies where `way.dot(position)` is at least `least`. The cut stays open.
    pub fn beyond(self, way: Vec3, least: f32) -> Self {
        let parts = self.parts.iter().map(|part| part.beyond(way, least));
        Self { parts: parts.filter(|part| !part.indices.is_empty()).collect(), ..self }
    }

    /// With all over the cut left to the view from inside.
    pub fn layered(self) -> Self {
        let cut = metres(CUT) as f32;
        let high = self.clone().beyond(Vec3::Y, cut).parts;
        let mut low = self.beyond(Vec3::NEG_Y, -cut);
        low.parts.extend(high.into_iter().map(|part| Part { layer: Layer::High, ..part }));
        low
    }
}
