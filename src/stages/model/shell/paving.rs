//! The grid in which a kit's floor lies in one space. The shell's floor takes its texture from it too, so that
//! what shows between whole pieces goes on from them.

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};

use super::lift;
use crate::base::geom::{Point, fitting};
use crate::stages::model::Part;
use crate::stages::plan::Plan;
use crate::theme::texture::repeats_in_span;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::stages::model) struct Paving {
    /// The corner of the first cell, the way of its rows, and the sides of a cell, in metres.
    pub corner: DVec2,
    pub along: DVec2,
    pub cell: DVec2,
    /// The sides of the kit's piece.
    pub piece: Vec2,
}

impl Paving {
    /// It fills the box around a space, along its longest wall. Corridors on tiles keep to those.
    pub fn of(plan: &Plan, space: usize, piece: Vec2) -> Self {
        let (own, level) = (&plan.spaces[space], &plan.levels[plan.spaces[space].level]);
        let fitted =
            |size: DVec2| size / DVec2::new(fitting(size.x, piece.x.into()), fitting(size.y, piece.y.into()));
        if level.tiles.is_some() && !own.is_room() {
            let cell = fitted(DVec2::splat(2.0 * level.scale));
            return Self { corner: level.origin.metres(), along: DVec2::X, cell, piece };
        }
        let border = || own.rings.iter().flatten().map(|&edge| (edge, plan.ends(edge).map(Point::metres)));
        let walls = border().filter(|&(edge, _)| plan.twin(edge).is_none()).map(|(_, [from, to])| to - from);
        let longest = walls.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        let along = longest.unwrap_or_default().normalize_or(DVec2::X);
        let places = border().map(|(_, [at, _])| DVec2::new(along.dot(at), along.perp_dot(at)));
        let [min, max] = places.fold([DVec2::MAX, DVec2::MIN], |[min, max], at| [min.min(at), max.max(at)]);
        Self { corner: along.rotate(min), along, cell: fitted((max - min).max(DVec2::splat(0.1))), piece }
    }

    /// A place, in cells.
    pub fn own(&self, at: DVec2) -> DVec2 {
        DVec2::new(self.along.dot(at - self.corner), self.along.perp_dot(at - self.corner)) / self.cell
    }

    pub fn world(&self, own: DVec2) -> DVec2 {
        self.corner + self.along.rotate(own * self.cell)
    }

    /// Gives a floor one picture to a cell, and no stain, since the pieces have none.
    pub fn align(&self, floor: &mut Part) {
        let repeats = self.piece.map(repeats_in_span);
        for vertex in &mut floor.vertices {
            vertex.uv = self.own(vertex.position.xz().as_dvec2()).as_vec2() / repeats;
            (vertex.tangent, vertex.colour) = (lift(self.along, 0), Vec3::ONE);
        }
    }
}
