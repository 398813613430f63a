//! Walls, and the risers and headers over open edges. Each is a row of upright columns of points,
//! and a column at a corner has every height that meets there, so no T-junction arises.

use glam::{DVec2, Vec2, Vec3};

use super::border::{Ending, MOST_SWELL};
use super::form::Form;
use super::paint::{CORNER, SLOPE};
use super::sheet::Provenance;
use super::strips::Strip;
use super::{CUT, lift};
use crate::base::geom::{Point, metres};
use crate::stages::model::{Mesh, Vertex};
use crate::stages::plan::Sector;
use crate::theme::texture::{SPAN, Surface};

/// Two walls are shaded as one if the cosine of the turn between them is over this.
pub(in crate::stages::model) const SMOOTH: f64 = 0.85;
/// Rough walls stay flat this near a torch, in metres, and this near the floor, in millimetres.
const TORCH_SEAT: f64 = 1.0;
const FOOT: i32 = 300;
/// Few columns have more points than this.
const COLUMN: usize = 12;

#[derive(Clone, Copy)]
struct Column {
    point: Point,
    inward: DVec2,
    /// Its place in the texture, in metres.
    along: f64,
    /// How far it recedes at most, in metres.
    recess: f64,
    /// How far it goes on over the top of its wall, in millimetres.
    swell: i32,
    /// How far over the floor it starts, in millimetres.
    foot: i32,
    light: f32,
}

struct Mason<'a> {
    form: &'a Form,
    strip: Strip<'a>,
    points: Vec<Point>,
    heights: Vec<i32>,
}

pub(super) fn raise(form: &Form, space: usize, mesh: &mut Mesh) {
    let (plan, material) = (&*form.plan, form.styles[space].material(Surface::Wall));
    let strip = Strip { mesh, material, sides: [Vec::with_capacity(COLUMN), Vec::with_capacity(COLUMN)] };
    let mut mason =
        Mason { form, strip, points: Vec::with_capacity(COLUMN), heights: Vec::with_capacity(COLUMN * 2) };
    for edge in plan.spaces[space].sectors.clone().flat_map(|sector| plan.sectors[sector].edges.clone()) {
        if plan.across(edge).is_some_and(|other| plan.sectors[other].space == space) {
            mason.edge(edge);
        }
    }
    plan.spaces[space].rings.iter().flatten().for_each(|&edge| mason.edge(edge));
}

impl Mason<'_> {
    /// A wall, or where the edge is open, a riser and a header as far as the heights differ.
    fn edge(&mut self, edge: usize) {
        let (form, plan, own) = (self.form, &*self.form.plan, self.form.plan.sector_of(edge));
        let along = form.courses[edge].map(f64::from);
        let Some(twin) = plan.twin(edge) else { return self.wall(edge, along) };
        if !form.has_face(edge) {
            return;
        }
        let other = plan.sector_of(twin);
        let ([floor, sill], [top, lintel]) =
            ([own, other].map(|sector| plan.sectors[sector].floor), form.lintels(own, other));
        for (side, corner) in [edge, plan.next(edge)].into_iter().enumerate() {
            self.corner_heights(corner);
            let (point, inward) = (plan.points[corner], form.inward[edge]);
            self.column(
                side,
                own,
                Column { point, inward, along: along[side], recess: 0.0, swell: 0, foot: 0, light: 1.0 },
            );
        }
        self.strip.join(floor, sill, floor + CUT);
        if lintel < top && form.ending(twin) == Ending::Gable {
            self.strip.spandrels(form.arch(twin), lintel, top);
        } else {
            self.strip.join(lintel, top, floor + CUT);
        }
        if lintel <= top && form.ending(edge) == Ending::Gable {
            self.strip.lunette(&form.arch(edge));
        }
    }

    fn wall(&mut self, wall: usize, along: [f64; 2]) {
        let (form, plan, own) = (self.form, &*self.form.plan, self.form.plan.sector_of(wall));
        let (floor, top, from) = (plan.sectors[own].floor, form.tops[own], plan.points[wall].metres());
        self.corner_heights(wall);
        self.column(1, own, self.joint(wall, [plan.previous_wall(wall), wall], along[0]));
        self.points.clear();
        form.stations(wall, &mut self.points);
        for station in 0..=self.points.len() {
            let column = if let Some(&point) = self.points.get(station) {
                self.heights.clear();
                form.rows(own, &mut self.heights);
                self.heights.sort_unstable();
                let along =
                    along[0] + (along[1] - along[0]) * from.distance(point.metres()) / form.length(wall);
                let recess =
                    if form.has_torch(wall, point.metres(), TORCH_SEAT) { 0.0 } else { form.recess(own) };
                let swell = form.swell(Provenance::Station(wall), point.metres());
                Column {
                    point,
                    inward: form.inward[wall],
                    along,
                    recess,
                    swell,
                    foot: form.foot(Provenance::Station(wall), point.metres()),
                    light: 1.0,
                }
            } else {
                self.corner_heights(plan.next(wall));
                self.joint(wall, [wall, plan.next_wall(wall)], along[1])
            };
            self.strip.sides.swap(0, 1);
            self.column(1, own, column);
            self.strip.join(floor, top + MOST_SWELL, floor + CUT);
        }
    }

    /// The column of `wall` where the two `walls` meet. It recedes only where all around it is alike.
    fn joint(&self, wall: usize, walls: [usize; 2], along: f64) -> Column {
        let (form, plan) = (self.form, &*self.form.plan);
        let ([before, after], point) = (walls.map(|wall| form.inward[wall]), plan.points[walls[1]]);
        let (sector, turn) = (plan.sector_of(walls[1]), before.dot(after));
        let mut recess = form.recess(sector);
        if recess > 0.0 {
            let kind =
                |sector: usize| (plan.sectors[sector].floor, form.tops[sector], form.style(sector).theme);
            plan.around_start(walls[1], |other| {
                recess = if kind(other) == kind(sector) && turn > -0.3 {
                    recess.min(form.recess(other))
                } else {
                    0.0
                };
            });
        }
        let is_smooth = turn > SMOOTH || recess > 0.0;
        for wall in walls.into_iter().filter(|_| is_smooth) {
            let is_seat = recess > 0.0 && form.has_torch(wall, point.metres(), TORCH_SEAT);
            recess *= if is_seat { 0.0 } else { (form.length(wall) / 0.5).min(1.0) };
        }
        let light = if before.perp_dot(after) > 0.0 && turn < SMOOTH {
            0.66 + 0.3 * turn.max(0.0) as f32
        } else {
            1.0
        };
        let inward = if is_smooth { (before + after).normalize() } else { form.inward[wall] };
        Column {
            point,
            inward,
            along,
            recess,
            swell: form.swell(Provenance::Corner(walls[1]), point.metres()),
            foot: form.foot(Provenance::Corner(walls[1]), point.metres()),
            light,
        }
    }

    fn corner_heights(&mut self, corner: usize) {
        let (form, heights, mut is_shaft) = (self.form, &mut self.heights, false);
        let mut last = None;
        heights.clear();
        form.plan.around_start(corner, |sector| {
            is_shaft |= form.is_under_pit(sector);
            // Most often they are pieces of one floor, with the same rows.
            let (Sector { space, ground, floor, .. }, top) = (&form.plan.sectors[sector], form.tops[sector]);
            if last.replace((space, ground, floor, top)) != Some((space, ground, floor, top)) {
                form.rows(sector, heights);
            }
        });
        if is_shaft {
            form.plan.around_start(corner, |sector| heights.push(form.ceilings[sector]));
        }
        heights.sort_unstable();
        heights.dedup();
    }

    /// Makes one of the two sides from the heights in hand.
    fn column(&mut self, side: usize, sector: usize, column: Column) {
        let Column { point, inward, along, recess, swell, foot, light } = column;
        let (form, at) = (self.form, point.metres());
        let (floor, top) = (form.plan.sectors[sector].floor, form.tops[sector]);
        let (tangent, stain) = (lift(-inward.perp(), 0), form.paint.stain(at) * light);
        let (normal, is_rock) = (lift(inward, 0), form.recess(sector) > 0.0);
        let datum = form.style(sector).datum(&form.plan, sector);
        let vertex = |&height: &i32| {
            let is_foot = height == floor && foot > 0;
            let height = if height == top { top + swell } else { height + foot * i32::from(is_foot) };
            let uv = Vec2::new(along as f32, metres(datum - height) as f32) / SPAN;
            let light = if is_foot {
                SLOPE
            } else if height <= floor {
                CORNER
            } else if height >= top {
                if is_rock { CORNER } else { CORNER + 0.15 }
            } else {
                1.0
            };
            let plain = Vertex { position: lift(at, height), normal, tangent, uv, colour: stain * light };
            if is_rock && height >= top && form.is_curved(sector) {
                return Vertex { normal: (normal - Vec3::Y * 0.6).normalize(), ..plain };
            } else if is_foot {
                return Vertex { normal: (normal + Vec3::Y * 1.2).normalize(), ..plain };
            } else if recess == 0.0 || height <= floor + FOOT || height >= top {
                return plain;
            }
            let [depth, sideways, upward] = form.paint.grains(point, height);
            let lean =
                (tangent * (sideways - 0.5) as f32 + Vec3::Y * (upward - 0.5) as f32) * recess as f32 * 6.0;
            let normal = (normal + lean).normalize();
            Vertex {
                position: lift(at - inward * recess * depth, height),
                normal,
                tangent: tangent.reject_from_normalized(normal).normalize(),
                uv,
                colour: plain.colour * (1.0 - 2.4 * (recess * depth) as f32),
            }
        };
        self.strip.sides[side].clear();
        self.strip.sides[side].extend(self.heights.iter().take_while(|&&height| height <= top).map(vertex));
    }
}
