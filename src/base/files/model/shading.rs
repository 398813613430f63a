//! The normals and tangents that a model leaves to its reader.

use glam::{Vec3, Vec4Swizzles};

use super::{Hull, HullCorner};

/// A unit vector stays as it is to the last bit, so that a model which is written and read again is the same.
pub(super) fn unit(way: Vec3) -> Option<Vec3> {
    if (way.length_squared() - 1.0).abs() < 1e-5 { Some(way) } else { way.try_normalize() }
}

impl Hull {
    /// Gives each triangle corners of its own, with its normal where they have none.
    pub(super) fn facet(&mut self) {
        let facet = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|index| self.corners[index as usize]);
            let own = (b.position - a.position).cross(c.position - a.position).normalize_or(Vec3::Y);
            [a, b, c].map(|corner| HullCorner { normal: unit(corner.normal).unwrap_or(own), ..corner })
        };
        self.corners = self.indices.as_chunks().0.iter().flat_map(facet).collect();
        self.indices = (0..self.corners.len() as u32).collect();
    }

    /// Gives each corner that has no tangent the one that its UVs imply.
    pub(super) fn comb(&mut self) {
        let mut sums = vec![[Vec3::ZERO; 2]; self.corners.len()];
        for triangle in self.indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|index| self.corners[index as usize]);
            let ([one, other], [first, second]) =
                ([b, c].map(|corner| corner.position - a.position), [b, c].map(|corner| corner.uv - a.uv));
            // The green of a normal map points towards lesser v.
            let ways = [one * second.y - other * first.y, one * second.x - other * first.x]
                .map(|way| way.normalize_or_zero() * first.perp_dot(second).signum());
            for &index in triangle {
                let [right, up] = sums[index as usize];
                sums[index as usize] = [right + ways[0], up + ways[1]];
            }
        }
        for (HullCorner { normal, tangent, .. }, [right, up]) in self.corners.iter_mut().zip(sums) {
            if tangent.xyz() == Vec3::ZERO {
                let way = right.reject_from_normalized(*normal).normalize_or(normal.any_orthonormal_vector());
                *tangent = way.extend(if normal.cross(way).dot(up) < 0.0 { -1.0 } else { 1.0 });
            }
        }
    }
}
