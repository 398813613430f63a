//! The cut tops of walls and their outer faces, which make them look solid from above.

use glam::Vec3;

use super::form::{Form, mitre};
use super::{CUT, lift};
use crate::base::geom::Point;
use crate::stages::model::{Layer, Mesh};
use crate::theme::texture::{MaterialId, Surface};

/// How thick a cut wall looks, in metres. There is always more rock than this.
const CAP_WIDTH: f64 = 0.38;

/// Tops may overlap, but then they look the same.
pub(super) fn cut(form: &Form, space: usize, mesh: &mut Mesh) {
    let (plan, material) = (&*form.plan, form.styles[space].material(Surface::Wall));
    let floor_of = |wall: usize| plan.sectors[plan.sector_of(wall)].floor;
    let walls = plan.spaces[space].rings.iter().flatten().filter(|&&edge| plan.twin(edge).is_none());
    let count = walls.clone().count();
    [MaterialId::CUT, material]
        .into_iter()
        .for_each(|material| mesh.part(material, Layer::Cap).reserve(count * 4, count * 2));
    for &wall in walls {
        let (floor, others) = (floor_of(wall), [plan.previous_wall(wall), plan.next_wall(wall)]);
        let [a, b] = plan.ends(wall).map(Point::metres);
        let [behind_a, behind_b] =
            others.map(|other| -mitre(form.inward[wall], form.inward[other]) * CAP_WIDTH);
        let (back_a, back_b, quad) = (a + behind_a, b + behind_b, [[0, 1, 2], [0, 2, 3]]);
        let top = [a, b, back_b, back_a].map(|at| lift(at, floor + CUT));
        mesh.part(MaterialId::CUT, Layer::Cap).flat(top, quad, Vec3::Y);
        let outside = mesh.part(material, Layer::Cap);
        outside.flat(
            [lift(back_b, floor), lift(back_a, floor), top[3], top[2]],
            quad,
            lift(-form.inward[wall], 0),
        );
        // Beside a stair, the step down to the next top.
        for (other, [from, to]) in others.into_iter().zip([[back_a, a], [b, back_b]]) {
            let (low, high) = (floor_of(other) + CUT, floor + CUT);
            if low < high {
                outside.face(&[lift(from, low), lift(to, low), lift(to, high), lift(from, high)]);
            }
        }
    }
}
