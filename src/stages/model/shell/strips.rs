//! The triangles between two upright columns of points.

use glam::{Vec3, Vec3Swizzles};

use crate::base::geom::metres;
use crate::stages::model::{Layer, Mesh, Part, Vertex};
use crate::theme::texture::{MaterialId, SPAN};

pub(super) struct Strip<'a> {
    pub mesh: &'a mut Mesh,
    pub material: MaterialId,
    /// The vertices of the left and the right column, from the bottom up.
    pub sides: [Vec<Vertex>; 2],
}

impl Strip<'_> {
    /// Joins the two sides between two heights.
    pub fn join(&mut self, bottom: i32, top: i32, cut: i32) {
        for (bottom, top, layer) in [(bottom, top.min(cut), Layer::Low), (bottom.max(cut), top, Layer::High)]
        {
            if bottom < top {
                let sides = self.sides.each_ref().map(|side| within(side, bottom, top));
                zip(self.mesh.part(self.material, layer), sides);
            }
        }
    }

    /// Adds points between the two sides and in their plane, and gives the index of the first.
    fn add_line(&mut self, line: &[Vec3]) -> u32 {
        let [left, right] = self.sides.each_ref().map(|side| side[side.len() - 1]);
        let part = self.mesh.part(self.material, Layer::High);
        part.vertices.extend(line.iter().map(|&position| {
            let way =
                left.position.xz().distance(position.xz()) / left.position.xz().distance(right.position.xz());
            let uv = left.uv.lerp(right.uv, way).with_y(left.uv.y + (left.position.y - position.y) / SPAN);
            Vertex { position, uv, normal: left.tangent.cross(Vec3::Y), ..left }
        }));
        (part.vertices.len() - line.len()) as u32
    }

    /// The wall under an arch, down to the line that it springs from.
    pub fn lunette(&mut self, arch: &[Vec3]) {
        let first = self.add_line(arch);
        let fan = (2..arch.len() as u32).flat_map(|last| [first, first + last, first + last - 1]);
        self.mesh.part(self.material, Layer::High).indices.extend(fan);
    }

    /// A header with the next space's `arch` cut out of it.
    pub fn spandrels(&mut self, mut arch: Vec<Vec3>, lintel: i32, top: i32) {
        arch.reverse();
        let (first, half) = (self.add_line(&arch), arch.len() as u32 / 2);
        let Part { vertices, indices, .. } = self.mesh.part(self.material, Layer::High);
        let tips = [0, 1].map(|side| {
            let bottom = vertices.len() as u32;
            vertices.extend(within(&self.sides[side], lintel, top));
            let tip = vertices.len() as u32 - 1;
            let on_arch = |step: u32| first + if side == 0 { step } else { 2 * half - step };
            let upright = (bottom..tip).map(|below| [below, on_arch(1), below + 1]);
            let triangles = upright.chain((1..half).map(|step| [tip, on_arch(step), on_arch(step + 1)]));
            indices.extend(triangles.flat_map(|[a, b, c]| if side == 0 { [a, b, c] } else { [a, c, b] }));
            tip
        });
        indices.extend([tips[0], first + half, tips[1]]);
    }
}

fn within(side: &[Vertex], bottom: i32, top: i32) -> &[Vertex] {
    let [bottom, top] = [bottom, top].map(|height| metres(height) as f32);
    let heights = || side.iter().map(|vertex| vertex.position.y);
    &side[heights().take_while(|&y| y < bottom).count()..heights().take_while(|&y| y <= top).count()]
}

/// Adds the triangles between two columns. The left one is shared if it is there already.
pub(super) fn zip(part: &mut Part, [left, right]: [&[Vertex]; 2]) {
    let Part { vertices, indices, .. } = part;
    if !vertices.ends_with(left) {
        vertices.extend_from_slice(left);
    }
    let middle = vertices.len();
    vertices.extend_from_slice(right);
    let (mut on_left, mut on_right) = ((middle - left.len()) as u32, middle as u32);
    // The points that are still to be climbed to.
    let (mut left, mut right) = (&left[1..], &right[1..]);
    let next_height = |side: &[Vertex]| side.first().map_or(f32::MAX, |vertex| vertex.position.y);
    while !(left.is_empty() && right.is_empty()) {
        if next_height(left) < next_height(right) {
            indices.extend_from_slice(&[on_left, on_right, on_left + 1]);
            (on_left, left) = (on_left + 1, &left[1..]);
        } else {
            indices.extend_from_slice(&[on_left, on_right, on_right + 1]);
            (on_right, right) = (on_right + 1, &right[1..]);
        }
    }
}
