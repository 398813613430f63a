//! Posts with a beam across: the timbering of a mine, or stone under a ceiling that has no vault.

use glam::{DVec2, IVec2, Vec2, Vec3};
use rustc_hash::FxHashSet;

use super::form::Form;
use super::ribs::CLEAR;
use super::rim::RimLine;
use super::roof::Roof;
use super::trim::sweep;
use super::{CUT, ROUGHEST, lift};
use crate::base::geom::metres;
use crate::stages::model::{Layer, Mesh, Part, Vertex};
use crate::theme::texture::{MaterialId, SPAN};
use crate::theme::{Ceiling, Ribs};

/// The distance between frames, and the longest beam, in metres.
const SPACING: f64 = 3.6;
const LONGEST: f64 = 8.5;
/// Half the width of a post, and how far it stands off its wall, in metres.
const HALF: f32 = 0.12;
const PROUD: f32 = 0.13;
/// How far timber reaches into a wall, which may recede, in metres.
const SUNK: f32 = ROUGHEST as f32 + 0.02;
/// No part of a brace is lower than this over the floor, in metres.
const HEADROOM: f32 = 2.3;

pub(super) fn raise(form: &Form, roof: &Roof, mesh: &mut Mesh) {
    let (plan, style, rim) = (&*form.plan, &form.styles[roof.space], &roof.sheet.rim);
    let material = match style.ribs {
        Ribs::Timber => MaterialId::OAK,
        Ribs::Stone if roof.kind != Ceiling::Vaulted => style.stone(),
        _ => return,
    };
    let foot = |line: &RimLine, at: DVec2| lift(at, plan.sectors[plan.sector_of(line.edge)].floor);
    let is_free = |line: &RimLine, at: DVec2| {
        let (along, margin) = (line.place(at).x, CLEAR.min(line.length / 2.0 - 0.01).max(0.2));
        plan.twin(line.edge).is_none()
            && (margin..line.length - margin).contains(&along)
            && !form.has_torch(line.edge, at, CLEAR)
    };
    // The squares of a metre that beams pass through. Keeping out of them, no two cross.
    let mut taken = FxHashSet::default();
    let top = metres(roof.spring) as f32;
    for line in &rim.lines {
        let count = (line.length / SPACING).round().max(1.0);
        let mut posts = Vec::new();
        for index in 0..count as u32 {
            let from = line.from + line.along() * line.length * (f64::from(index) + 0.5) / count;
            let mut hit: Option<(f64, RimLine)> = None;
            rim.near(from + line.inward * LONGEST / 2.0, LONGEST / 2.0, |other| {
                let way = other.place(from).y / -other.inward.dot(line.inward);
                let is_first = way > 0.1 && way < hit.map_or(LONGEST, |(way, _)| way);
                if is_first && (0.0..=other.length).contains(&other.place(from + line.inward * way).x) {
                    hit = Some((way, *other));
                }
            });
            let Some((span, other)) = hit else {
                posts.extend(is_free(line, from).then(|| foot(line, from)));
                continue;
            };
            let to = from + line.inward * span;
            let square = |step: u32| from.lerp(to, f64::from(step) / span.ceil()).floor().as_ivec2();
            let squares = (0..=span.ceil() as u32).map(square);
            let is_crowded =
                |at: IVec2| (0..25).any(|near| taken.contains(&(at.x + near % 5 - 2, at.y + near / 5 - 2)));
            let fits = span > 1.3
                && other.inward.dot(line.inward) < -0.99
                && is_free(line, from)
                && is_free(&other, to);
            if fits && !squares.clone().any(is_crowded) {
                taken.extend(squares.map(|at| (at.x, at.y)));
                frame([foot(line, from), foot(&other, to)], top, material, mesh);
            }
        }
        // With no wall opposite, posts carry a plate along their own.
        if let [first, .., last] = posts[..] {
            let (inward, along, height) = (lift(line.inward, 0), lift(line.along(), 0), top - first.y);
            posts.iter().for_each(|&foot| post(foot, inward, height - 0.15, along, material, mesh));
            let (shift, part) = (Vec3::Y * (height - 0.15) + inward * 0.01, mesh.part(material, Layer::High));
            let ends = [first - along * 0.48 + shift, last + along * 0.48 + shift];
            timber(part, ends, inward * (PROUD + 0.02), 0.1);
            for (end, sign) in ends.into_iter().zip([1.0, -1.0]) {
                let (out, up) = (inward * (PROUD + 0.02) * sign, Vec3::Y * 0.1);
                part.face(&[end - out - up, end + out - up, end + out + up, end - out + up]);
            }
        }
    }
}

/// `top` is the height of the ceiling's rim.
fn frame([from, to]: [Vec3; 2], top: f32, material: MaterialId, mesh: &mut Mesh) {
    let (way, beam) = ((to - from).with_y(0.0).normalize(), top - 0.14);
    let ends = [from - way * SUNK, to + way * SUNK].map(|end| end.with_y(beam));
    timber(mesh.part(material, Layer::High), ends, way.cross(Vec3::Y) * (HALF + 0.02), 0.13);
    for (foot, inward) in [(from, way), (to, -way)] {
        post(foot, inward, beam - foot.y, inward, material, mesh);
    }
}

/// A post against a wall, with a brace along `beam`, and the other way too if that is along the wall.
fn post(foot: Vec3, inward: Vec3, height: f32, beam: Vec3, material: MaterialId, mesh: &mut Mesh) {
    let (up, cut, side) = (Vec3::Y, metres(CUT) as f32, Vec3::Y.cross(inward) * HALF);
    let (middle, deep) = (foot + inward * (PROUD - SUNK) / 2.0, (PROUD + SUNK) / 2.0);
    timber(mesh.part(material, Layer::Low), [middle, middle + up * cut], side, deep);
    let (high, top) = (mesh.part(material, Layer::High), foot + up * height);
    timber(high, [middle + up * cut, middle + up * height], side, deep);
    let knee = (height - HEADROOM).min(0.45);
    let ways = if beam == inward { &[beam][..] } else { &[beam, -beam] };
    for &way in ways.iter().filter(|_| knee > 0.25) {
        timber(high, [top - up * knee, top + way * knee], way.cross(up) * (HALF - 0.04), 0.06);
    }
    let out = inward * PROUD;
    mesh.part(material, Layer::Cap)
        .face(&[-side, out - side, out + side, side].map(|corner| foot + up * cut + corner));
}

/// A squared piece without ends, with its grain along it. It reaches `side` each way, and `half`
/// each way across that.
fn timber(part: &mut Part, [from, to]: [Vec3; 2], side: Vec3, half: f32) {
    let (way, length) = ((to - from).normalize(), from.distance(to));
    let other = way.cross(side).normalize() * half;
    for (out, across) in [(side, other), (other, -side), (-side, -other), (-other, side)] {
        let (normal, tangent, width) = (out.normalize(), across.normalize(), across.length());
        let vertex = |(end, along): (Vec3, f32), sign: f32| Vertex {
            position: end + out + across * sign,
            normal,
            tangent,
            uv: Vec2::new(from.x.fract() * SPAN + width * sign, -along) / SPAN,
            colour: Vec3::splat(0.85),
        };
        sweep(part, [(from, 0.0), (to, length)].map(|end| [vertex(end, -1.0), vertex(end, 1.0)]));
    }
}
