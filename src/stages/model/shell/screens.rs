//! A piece of wall across the mouth of the way to a secret door, with two leaves in it. Its stones, stains and
//! skirting go on from the wall beside it.

use glam::{Vec2, Vec3};

use super::CUT;
use super::extruded::Extruded;
use super::paint::CORNER;
use super::trim::{SKIRTING, sweep};
use crate::base::geom::{Point, metres};
use crate::stages::model::{Layer, Mesh, Vertex};
use crate::theme::texture::{MaterialId, SPAN, Surface};

/// In metres.
const THICKNESS: f32 = 0.1;
const LEAF_HEIGHT: f32 = 2.35;
/// How far behind the face of its wall it stands, which hides what it has to spare.
const SET_BACK: f32 = 0.002;

impl Extruded {
    /// The part that stays, and the two leaves. `face` is the edge that looks at it, along which x runs from its middle.
    pub(in crate::stages::model) fn screen(&self, face: usize, half_opening: f32) -> [Mesh; 3] {
        let (form, plan) = (&self.form, &*self.form.plan);
        let (sector, [from, to], paint) =
            (plan.sector_of(face), plan.ends(face).map(Point::metres), &form.paint);
        let (space, floor) = (plan.sectors[sector].space, plan.sectors[sector].floor);
        let (style, half, cut) = (&form.styles[space], from.distance(to) as f32 / 2.0, metres(CUT) as f32);
        let [top, spring] = [form.ceilings[plan.across(face).unwrap_or(sector)], form.tops[sector]]
            .map(|height| metres(height - floor) as f32);
        let datum = metres(style.datum(plan, sector) - floor) as f32;
        let [start, end] = [form.courses[plan.previous_wall(face)][1], form.courses[plan.next_wall(face)][0]];
        // Where the wall runs on over the opening it may be stretched, and elsewhere it starts anew at the end.
        let stretch =
            Some((end - start) / (2.0 * half)).filter(|stretch| (stretch - 1.0).abs() < 0.2).unwrap_or(1.0);
        let stain = |x: f32| paint.stain(from).lerp(paint.stain(to), (x / half + 1.0) / 2.0);
        let lit = if style.has_skirting {
            cut
        } else if style.recess > 0.0 {
            0.3
        } else {
            0.6
        };
        let light = |y: f32| {
            if y <= cut {
                CORNER + (1.0 - CORNER) * (y / lit).min(1.0)
            } else {
                1.0 - (0.85 - CORNER) * ((y - cut) / (spring - cut)).min(1.0)
            }
        };
        let masonry = |mesh: &mut Mesh, [left, right]: [f32; 2], [bottom, top]: [f32; 2]| {
            let rows = [bottom, lit.clamp(bottom, top), cut.clamp(bottom, top), top];
            for pair in rows.windows(2).filter(|pair| pair[0] < pair[1]) {
                let part = mesh.part(
                    style.material(Surface::Wall),
                    if pair[1] <= cut { Layer::Low } else { Layer::High },
                );
                let first = part.vertices.len();
                part.block(Vec2::new(left, pair[0]), Vec2::new(right, pair[1]), THICKNESS);
                for Vertex { position, normal, uv, colour, .. } in &mut part.vertices[first..] {
                    position.z -= THICKNESS / 2.0 + SET_BACK;
                    *colour = stain(position.x) * light(position.y);
                    if normal.z > 0.5 {
                        *uv = Vec2::new(start + (position.x + half) * stretch, datum - position.y) / SPAN;
                    }
                }
            }
            // The skirting of the wall beside it comes round the corner.
            let (corner, stone) = (half - SKIRTING[0].0 as f32, style.stone());
            let [left, right] = [left.max(-corner), right.min(corner)];
            for pair in
                SKIRTING.windows(2).filter(|_| style.has_skirting && bottom == 0.0 && right - left > 0.02)
            {
                let vertex = |x: f32, (out, up, slope, light): (f64, f32, f32, f32)| Vertex {
                    position: Vec3::new(x, up, out as f32),
                    normal: Vec3::new(0.0, slope, 1.0).normalize(),
                    tangent: Vec3::X,
                    uv: Vec2::new(start + (x + half) * stretch, -up) / SPAN,
                    colour: stain(x) * light,
                };
                sweep(
                    mesh.part(stone, Layer::Low),
                    [pair[0], pair[1]].map(|row| [vertex(left, row), vertex(right, row)]),
                );
            }
        };
        let mut meshes = <[Mesh; 3]>::default();
        let [fixed, left, right] = &mut meshes;
        [[-half, -half_opening], [half_opening, half]]
            .into_iter()
            .for_each(|side| masonry(fixed, side, [0.0, top]));
        masonry(fixed, [-half_opening, half_opening], [LEAF_HEIGHT, top]);
        masonry(left, [-half_opening, 0.0], [0.0, LEAF_HEIGHT]);
        masonry(right, [0.0, half_opening], [0.0, LEAF_HEIGHT]);
        let cap = [(-half, 0.0), (half, 0.0), (half, -0.38), (-half, -0.38)];
        fixed.part(MaterialId::CUT, Layer::Cap).face(&cap.map(|(x, z)| Vec3::new(x, cut + SET_BACK, z)));
        meshes
    }
}
