//! Skirting and cornices along the walls, and thresholds and kerbs across the ways.

use glam::{Vec2, Vec3};

use super::floor::{WATER_DEPTH, is_wet};
use super::form::{Form, mitre};
use super::lift;
use super::roof::Roof;
use super::strips::zip;
use super::walls::SMOOTH;
use crate::base::geom::{Point, corners, metres};
use crate::stages::model::{Layer, Mesh, Part, Vertex};
use crate::stages::sketch::Ground;
use crate::theme::texture::SPAN;
use crate::theme::{Ceiling, Make};

/// A moulding from the bottom up: how far off the wall and how high, in metres, the slope of its
/// normal, and its light.
type Profile = [(f64, f32, f32, f32); 3];

pub(super) const SKIRTING: Profile = [(0.07, 0.0, 0.0, 0.45), (0.07, 0.27, 0.3, 0.85), (0.0, 0.34, 2.0, 0.7)];
const CORNICE: Profile = [(0.0, -0.22, -1.2, 0.5), (0.12, -0.04, -0.4, 0.9), (0.0, 0.02, 1.0, 0.6)];
/// Half the width of a threshold and its height, in metres.
const THRESHOLD: Vec2 = Vec2::new(0.16, 0.03);
/// How far a kerb stands out of the water, in metres.
const FREEBOARD: f32 = 0.05;

/// Adds a moulding through `rings`. Seen from its front with the first ring at the bottom, each
/// runs from left to right.
pub(super) fn sweep<const N: usize>(part: &mut Part, rings: impl IntoIterator<Item = [Vertex; N]>) {
    let (first, back) = (part.vertices.len() as u32, N as u32);
    rings.into_iter().for_each(|ring| part.vertices.extend_from_slice(&ring));
    for ring in (first + back..part.vertices.len() as u32).step_by(N) {
        for at in ring..ring + back - 1 {
            part.indices.extend_from_slice(&[at - back, at - back + 1, at + 1, at - back, at + 1, at]);
        }
    }
}

/// Skirting, and in a vaulted room a cornice under the vault.
pub(super) fn mouldings(form: &Form, roof: &Roof, mesh: &mut Mesh) {
    let (plan, space, style) = (&*form.plan, &form.plan.spaces[roof.space], &form.styles[roof.space]);
    if !style.has_skirting {
        return;
    }
    let floor = |edge: usize| plan.sectors[plan.sector_of(edge)].floor;
    let is_skirted = |edge: usize| plan.twin(edge).is_none() && form.is_roofed(plan.sector_of(edge));
    // It runs on over an opening, where there is wall enough.
    let is_corniced = |edge: usize| {
        let is_low = |other: usize| form.ceilings[other] <= roof.spring - 230;
        form.is_roofed(plan.sector_of(edge)) && plan.across(edge).is_none_or(is_low)
    };
    let edges: usize = space.rings.iter().map(Vec::len).sum();
    mesh.part(style.stone(), Layer::Low).reserve(edges * 6, edges * 4);
    for ring in &space.rings {
        run(form, ring, is_skirted, SKIRTING, floor, mesh.part(style.stone(), Layer::Low));
        if space.is_room() && roof.kind == Ceiling::Vaulted {
            run(form, ring, is_corniced, CORNICE, |_| roof.spring, mesh.part(style.stone(), Layer::High));
        }
    }
}

/// Runs a moulding along those edges of a ring that `has` it.
fn run(
    form: &Form,
    ring: &[usize],
    has: impl Fn(usize) -> bool,
    profile: Profile,
    height_of: impl Fn(usize) -> i32,
    part: &mut Part,
) {
    let plan = &*form.plan;
    let leans = profile.map(|(.., slope, _)| Vec2::new(1.0, slope).normalize());
    for [before, edge, after] in corners(ring).filter(|&[_, edge, _]| has(edge)) {
        let (ends, own, height) = (plan.ends(edge).map(Point::metres), form.inward[edge], height_of(edge));
        // Where the wall goes on in another space, so may the moulding.
        let goes_on = |wall: usize| {
            let sector = plan.sector_of(wall);
            profile == SKIRTING && form.style(sector).has_skirting && form.is_roofed(sector)
        };
        let others = [(before, false), (after, true)].map(|(other, is_end)| {
            let wall = || if is_end { plan.next_wall(edge) } else { plan.previous_wall(edge) };
            if has(other) {
                Some(other)
            } else {
                plan.twin(edge).is_none().then(wall).filter(|&wall| goes_on(wall))
            }
            .filter(|&other| height_of(other) == height)
        });
        let [start, end] = [0, 1].map(|side| {
            let other = others[side].map_or(own, |other| form.inward[other]);
            let (step, stain) = (mitre(own, other), form.paint.stain(ends[side]));
            let inward = if own.dot(other) > SMOOTH { (own + other).normalize() } else { own };
            let vertex = |(out, up, _, light): (f64, f32, f32, f32), lean: Vec2| Vertex {
                position: lift(ends[side] + step * out, height) + Vec3::Y * up,
                normal: (lift(inward, 0) * lean.x).with_y(lean.y),
                tangent: lift(-inward.perp(), 0),
                uv: Vec2::new(form.courses[edge][side], -up) / SPAN,
                colour: stain * light,
            };
            [vertex(profile[0], leans[0]), vertex(profile[1], leans[1]), vertex(profile[2], leans[2])]
        });
        zip(part, [&start, &end]);
        for (side, section) in
            [&start, &end].into_iter().enumerate().filter(|&(side, _)| others[side].is_none())
        {
            // At a door, the frame hides the end.
            let next = [before, after][side];
            let is_door = |sector: usize| matches!(plan.sectors[sector].ground, Ground::Doorway(_));
            if is_door(plan.sector_of(next))
                || (profile == SKIRTING && plan.across(next).is_some_and(is_door))
            {
                continue;
            }
            let [a, b, c] = section.map(|vertex| vertex.position);
            let foot = lift(ends[side], height) + Vec3::Y * profile[0].1;
            let mut face = if side == 0 { vec![foot, a, b, c] } else { vec![c, b, a, foot] };
            face.dedup();
            part.face(&face);
        }
    }
}

/// The lip of a step or a ledge. It slopes, so two that meet at a corner share no plane.
fn nosing(form: &Form, edge: usize, part: &mut Part) {
    let (floor, inward) = (form.plan.sectors[form.plan.sector_of(edge)].floor, lift(form.inward[edge], 0));
    let section = [(0.0, -0.075), (-0.035, -0.055), (-0.03, 0.012), (0.26, -0.003)];
    let [start, end] = form
        .plan
        .ends(edge)
        .map(|end| section.map(|(out, up)| lift(end.metres(), floor) + inward * out + Vec3::Y * up));
    (0..3).for_each(|side| part.face(&[start[side], start[side + 1], end[side + 1], end[side]]));
}

/// The lips of steps, a threshold where the theme changes, and a kerb wherever water ends at an open edge.
pub(super) fn thresholds(form: &Form, space: usize, mesh: &mut Mesh) {
    let (plan, style) = (&*form.plan, &form.styles[space]);
    for edge in plan.spaces[space].sectors.clone().flat_map(|sector| plan.sectors[sector].edges.clone()) {
        let (own, Some(other)) = (plan.sector_of(edge), plan.across(edge)) else { continue };
        let step = plan.sectors[other].floor - plan.sectors[own].floor;
        if plan.is_brink(edge)
            && style.has_trim
            && !style.has_steps
            && style.make == Make::Built
            && !is_wet(form, own)
        {
            nosing(form, edge, mesh.part(style.stone(), Layer::Low));
        }
        let height = match (is_wet(form, own), is_wet(form, other)) {
            (true, false) if step <= WATER_DEPTH => metres(WATER_DEPTH) as f32 + FREEBOARD,
            (false, false) if style.theme != form.style(other).theme && (step, own) < (0, other) => {
                THRESHOLD.y
            }
            _ => continue,
        };
        // Its top is ridged, so two that meet at a corner share no plane.
        let (half, eaves) = (THRESHOLD.x, height - 0.02);
        let section =
            [(-half, step.min(0) as f32 / 1000.0), (-half, eaves), (0.0, height), (half, eaves), (half, 0.0)];
        let [start, end] = plan.ends(edge).map(|end| {
            let (foot, inward) = (lift(end.metres(), plan.sectors[own].floor), lift(form.inward[edge], 0));
            section.map(|(out, up)| foot + inward * out + Vec3::Y * up)
        });
        let part = mesh.part(style.stone(), Layer::Low);
        (0..4).for_each(|side| part.face(&[start[side], start[side + 1], end[side + 1], end[side]]));
        part.face(&end);
        part.face(&[4, 3, 2, 1, 0].map(|corner| start[corner]));
    }
}
