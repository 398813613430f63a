//! The floor of a cave rolls, and climbs to its walls. Where it meets another floor, and under a pond, it is at the plan's height.

use glam::{DVec2, Vec3};

use super::ROLL;
use super::form::Form;
use super::rim::{Rim, RimLine};
use super::sheet::{Provenance, Sheet};
use crate::base::geom::metres;
use crate::stages::model::Part;
use crate::stages::plan::Sector;
use crate::stages::sketch::Ground;

/// The least and the most that it climbs at a wall, in millimetres. Walls have their next points higher.
const FEET: [f64; 2] = [90.0, 280.0];
/// Over how many metres it climbs, and over how many it evens out towards another floor.
const CLIMB: f64 = 1.2;
const EASE: f64 = 1.6;
/// How far from a door or a step it does not rise, in metres.
const APRON: f64 = 1.3;
/// How far around a pond it is level, in metres. That is half the width of its triangles.
const BANK: f64 = 0.65;

impl Form {
    pub fn rolls(&self, sector: usize) -> bool {
        self.style(sector).roll > 0.0
            && matches!(self.plan.sectors[sector], Sector { ground: Ground::Floor, is_wet: false, .. })
    }

    fn foot_at(&self, at: DVec2, roll: f64) -> f64 {
        roll.min(0.7) / 0.7 * (FEET[0] + (FEET[1] - FEET[0]) * self.paint.noise(at, 1.9))
    }

    /// How far over the floor a wall starts at a point, in millimetres.
    pub fn foot(&self, origin: Provenance, at: DVec2) -> i32 {
        let (Provenance::Corner(edge) | Provenance::Station(edge)) = origin else { return 0 };
        let (plan, own) = (&*self.plan, self.plan.sector_of(edge));
        let mut roll = if self.rolls(own) { self.style(own).roll } else { return 0 };
        match origin {
            Provenance::Corner(_) if self.starts_at_wall(edge) => plan.around_start(edge, |other| {
                let is_alike = self.rolls(other) && plan.sectors[other].floor == plan.sectors[own].floor;
                roll = if is_alike { roll } else { 0.0 };
            }),
            Provenance::Station(_) if plan.twin(edge).is_none() => {}
            _ => return 0,
        }
        self.foot_at(at, roll) as i32
    }

    /// Moves the vertices of a sheet over `sectors`, which are the last of a part, with their triangles.
    pub fn roll(&self, sectors: impl Iterator<Item = usize> + Clone, sheet: &Sheet, part: &mut Part) {
        let (plan, Some(own)) = (&*self.plan, sectors.clone().next()) else { return };
        let (style, Sector { space, floor, .. }) = (self.style(own), plan.sectors[own].clone());
        let edges = sectors.flat_map(|sector| plan.sectors[sector].edges.clone());
        let line = |edge: usize| RimLine {
            edge,
            from: plan.points[edge].metres(),
            inward: self.inward[edge],
            length: self.length(edge),
        };
        let beyond = |ends: &dyn Fn(usize) -> bool| {
            Rim::new(edges.clone().filter(|&edge| plan.across(edge).is_some_and(ends)).map(line).collect())
        };
        let is_level = |other: usize| !self.rolls(other) || plan.sectors[other].floor != floor;
        let [seams, aprons] =
            [beyond(&|other| plan.sectors[other].space != space || is_level(other)), beyond(&is_level)];
        let walls = Rim::new(edges.filter(|&edge| plan.twin(edge).is_none()).map(line).collect());
        let first = part.vertices.len() - sheet.nodes.len();
        let vertices = &mut part.vertices[first..];
        for (index, (vertex, node)) in vertices.iter_mut().zip(&sheet.nodes).enumerate() {
            let at = sheet.at(index);
            let over = if node.is_on_border {
                self.foot(node.origin, at)
            } else {
                let near = 1.0 - walls.distance(at, CLIMB) / CLIMB;
                let wave = (self.paint.noise(at, 3.9) - 0.5) * 1.9 + (self.paint.noise(at, 1.7) - 0.5) * 0.5;
                let wave = if style.dips { wave } else { wave * 0.6 + 0.4 }
                    .clamp(-f64::from(u8::from(style.dips)), 1.0);
                let over = wave * ROLL * style.roll * (1.0 - near) * 1000.0
                    + self.foot_at(at, style.roll) * near * near;
                let eased = seams.distance(at, EASE) / EASE;
                let clear = if over > 0.0 {
                    ((aprons.distance(at, APRON + EASE) - APRON) / EASE).max(0.0)
                } else {
                    1.0
                };
                let dry =
                    |&(middle, radius): &(DVec2, f64)| (at.distance(middle) - radius - BANK).max(0.0) / EASE;
                (over * self.ponds[space].iter().map(dry).fold(eased.min(clear), f64::min)) as i32
            };
            (vertex.position.y, vertex.normal) = (metres(floor + over) as f32, Vec3::ZERO);
        }
        for triangle in sheet.net.triangles() {
            let [a, b, c] = triangle.map(|corner| vertices[corner as usize].position);
            triangle.iter().for_each(|&corner| vertices[corner as usize].normal += (c - a).cross(b - a));
        }
        for (vertex, node) in vertices.iter_mut().zip(&sheet.nodes) {
            // Both sides of a seam have to be lit alike.
            let is_shared = node.is_on_border && node.rim.iter().any(Option::is_none);
            vertex.normal = if is_shared { Vec3::Y } else { vertex.normal.normalize_or(Vec3::Y) };
            vertex.tangent = Vec3::X.reject_from_normalized(vertex.normal).normalize();
        }
    }
}
