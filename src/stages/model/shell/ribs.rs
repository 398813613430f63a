//! Stone pilasters, and the ribs that rise from them along a vault.

use std::f64::consts::TAU;
use std::sync::LazyLock;

use glam::{DVec2, Vec2, Vec3};

use super::form::{Form, mitre};
use super::roof::Roof;
use super::trim::sweep;
use super::{CUT, lift};
use crate::base::geom::{heading, metres, mm};
use crate::stages::model::{Layer, Mesh, Vertex};
use crate::theme::texture::{MaterialId, SPAN};
use crate::theme::{Ceiling, Ribs};

/// Half the width of a rib and how far it stands out, in metres.
const SIZE: Vec2 = Vec2::new(0.17, 0.13);
/// The least distance between two pilasters, and from one to a torch or the end of its wall, in metres.
const APART: f64 = 4.2;
pub(super) const CLEAR: f64 = 0.5;

/// The ways out from the middle of a boss, with the first again at the end.
static SPOKES: LazyLock<[Vec3; 9]> =
    LazyLock::new(|| std::array::from_fn(|side| lift(heading(side as f64 * TAU / -8.0), 0)));

/// A place on the line of a rib.
#[derive(Clone, Copy)]
struct Joint {
    at: Vec3,
    /// Off the wall or the vault.
    out: Vec3,
    size: Vec2,
    light: f32,
}

/// Where a pilaster can stand: its point of the rim, the point that a rib would climb to, and its
/// way off the wall.
#[derive(Clone, Copy)]
struct Footing {
    node: usize,
    target: usize,
    step: DVec2,
}

/// No rib ends in mid-vault: each meets the one from the wall opposite, or others at a boss.
pub(super) fn raise(form: &Form, roof: &Roof, mesh: &mut Mesh) {
    let sheet = &roof.sheet;
    if form.styles[roof.space].ribs != Ribs::Stone || roof.kind != Ceiling::Vaulted {
        return;
    }
    let mut sites: Vec<Footing> = (0..sheet.nodes.len()).filter_map(|node| site(form, roof, node)).collect();
    if let Some(apex) = roof.apex {
        // Corners first, since the groins start there.
        sites.sort_by_key(|site| site.step.length_squared() < 1.1);
        let mut taken: Vec<DVec2> = Vec::new();
        for site in sites {
            if taken.iter().all(|other| other.distance(sheet.at(site.node)) > APART) {
                taken.push(sheet.at(site.node));
                rib(form, roof, site, Some(apex), mesh);
            }
        }
        return boss(form, roof, apex, mesh);
    }
    let is_room = form.plan.spaces[roof.space].is_room();
    for (layer, rings) in [(Layer::Low, 2), (Layer::High, 6)] {
        let part = mesh.part(form.styles[roof.space].stone(), layer);
        part.reserve(sites.len() * rings * 4, sites.len() * (rings - 1) * 6);
    }
    let has_shaft = form.plan.spaces[roof.space].sectors.clone().any(|sector| form.is_under_pit(sector));
    // Sites that face each other lie next to each other in this order.
    let line = |site: &Footing| {
        let (at, way) = (sheet.at(site.target), site.step.normalize());
        let way = if way.dot(DVec2::new(1.0, 0.37)) < 0.0 { -way } else { way };
        let line = [way.y * 8.0, way.perp_dot(at - sheet.at(0)) * 2.0]
            .map(|measure| (measure + 0.13).round() as i32);
        (line, mm(way.dot(sheet.at(site.node) - sheet.at(0))))
    };
    if is_room {
        sites.sort_by_cached_key(line);
    } else {
        sites.sort_by_key(|site| site.target);
    }
    let is_arch = |one: Footing, other: Footing| {
        let (from, to) = (sheet.at(one.target), sheet.at(other.target));
        let is_level = |step: u32| {
            let (at, depth) =
                (from.lerp(to, f64::from(step) / from.distance(to)), sheet.nodes[one.target].depth);
            sheet.rim.distance(at, depth) > depth * 0.97
        };
        let is_ahead = || (to - from).normalize().dot(one.step.normalize()) > 0.998;
        one.step.normalize().dot(other.step.normalize()) < -0.97
            && (one.target == other.target
                || (is_room && !has_shaft && is_ahead() && (1..=from.distance(to) as u32).all(is_level)))
    };
    let (mut rest, mut lone, mut crowns) = (sites.as_slice(), Vec::new(), Vec::new());
    while let [one, ref others @ ..] = *rest {
        rest = others;
        match *others {
            [other, ..] if is_arch(one, other) => {
                rib(form, roof, one, Some(other.target), mesh);
                rib(form, roof, other, Some(other.target), mesh);
                crowns.extend([one.target, other.target]);
                rest = &others[1..];
            }
            _ if is_room => lone.push(one),
            _ => {}
        }
    }
    crowns.sort_unstable();
    lone.sort_by_key(|site| site.target);
    for meeting in lone.chunk_by(|a, b| a.target == b.target) {
        let target = meeting[0].target;
        let is_met = meeting.len() > 1 || crowns.binary_search(&target).is_ok();
        meeting.iter().for_each(|&site| rib(form, roof, site, is_met.then_some(target), mesh));
        if is_met {
            boss(form, roof, target, mesh);
        }
    }
}

fn site(form: &Form, roof: &Roof, node: usize) -> Option<Footing> {
    let sheet = &roof.sheet;
    let (at, target, [before, after]) = (sheet.at(node), sheet.nodes[node].target?, sheet.nodes[node].rim);
    let walls = [before?, after?];
    let is_free = |&wall: &usize| {
        form.plan.twin(wall).is_none() && form.length(wall) > CLEAR && !form.has_torch(wall, at, CLEAR)
    };
    let [before, after] = walls.map(|wall| form.inward[wall]);
    let (step, way) = (mitre(before, after), (sheet.at(target) - at).normalize());
    let is_straight = roof.apex.is_some() || step.normalize().dot(way) > 0.97;
    let is_crown = roof.pegs[target].share == 1.0;
    (is_crown && is_straight && before.perp_dot(after) > -0.1 && walls.iter().all(is_free))
        .then_some(Footing { node, target, step })
}

/// The round stone in which ribs meet.
fn boss(form: &Form, roof: &Roof, apex: usize, mesh: &mut Mesh) {
    let top = roof.pegs[apex].position(roof.spring);
    let rings = [(0.34, 0.0), (0.24, 0.42), (0.0, 0.55)].map(|(down, radius)| (top - Vec3::Y * down, radius));
    let ring = |(index, (middle, radius)): (usize, (Vec3, f32))| {
        SPOKES.map(|spoke| {
            let (position, normal) =
                (middle + spoke * (radius + 0.01), (spoke * index as f32 - Vec3::Y).normalize());
            let uv = Vec2::new(position.x, -position.z) / SPAN;
            Vertex {
                position,
                normal,
                tangent: Vec3::X.reject_from(normal).normalize(),
                uv,
                colour: Vec3::splat(0.85),
            }
        })
    };
    sweep(mesh.part(form.styles[roof.space].stone(), Layer::High), rings.into_iter().enumerate().map(ring));
}

/// A pilaster. With an `end`, a rib climbs from it to the crown, and runs on to that point.
fn rib(form: &Form, roof: &Roof, site: Footing, end: Option<usize>, mesh: &mut Mesh) {
    let ([foot, crown], step) = ([site.node, site.target].map(|node| roof.pegs[node]), site.step);
    let floors = roof.sheet.nodes[site.node]
        .rim
        .into_iter()
        .flatten()
        .map(|wall| form.plan.sectors[form.plan.sector_of(wall)].floor);
    let floor = floors.min().unwrap_or_default();
    let (way, stain) = (lift((crown.at - foot.at).normalize(), 0), form.paint.stain(foot.at));
    let (facing, span) = (lift(step.normalize(), 0), foot.at.distance(crown.at) as f32);
    // In a corner it has further to come.
    let size = SIZE * Vec2::new(1.0, step.length_squared() as f32);
    let upright =
        |height: i32, size: Vec2, light: f32| Joint { at: lift(foot.at, height), out: facing, size, light };
    let beyond = end.filter(|&end| end != site.target).map(|end| roof.pegs[end]);
    // Ribs that cross differ in depth, so they share no plane.
    let depth = SIZE.y + 0.03 * way.x.abs() + 0.012 * way.x * way.z;
    let curve =
        foot.towards(crown, false).chain([crown]).chain(beyond).filter(|_| end.is_some()).map(|peg| {
            let out =
                way * ((1.0 - peg.share) * peg.rise / 1000.0) as f32 - Vec3::Y * peg.lifted() as f32 * span;
            Joint {
                at: peg.position(roof.spring),
                out: out.normalize(),
                size: size.with_y(depth),
                light: 0.95,
            }
        });
    let (cut, corbel) = (upright(floor + CUT, size, 1.0), size + Vec2::new(0.09, 0.1));
    let capital = [
        upright(roof.spring - 380, size, 0.7),
        upright(roof.spring - 60, corbel, 1.0),
        upright(roof.spring + 30, if end.is_some() { size } else { size.with_y(0.0) }, 0.7),
    ];
    // The ribs of a corridor are plain.
    let capital = &capital[if form.plan.spaces[roof.space].is_room() { 0 } else { 2 }..];
    let (mut run, shift) = (0.0, foot.at.x.fract() as f32 * SPAN);
    let mut last = lift(foot.at, floor);
    let mut ring = |Joint { at, out, size, light }: Joint| {
        let across = Vec3::Y.cross(if out == facing { facing } else { way });
        run += at.distance(std::mem::replace(&mut last, at));
        // Its back is sunk, so that no crack shows where the wall curves or recedes.
        let sunk = -0.03 - form.styles[roof.space].recess as f32;
        // `across` and `out` are square to each other, so a unit `lean` between them gives a unit normal.
        let vertex = |side: f32, depth: f32, lean: Vec2, shade: f32| Vertex {
            position: at + across * (side * size.x) + out * depth,
            normal: across * (lean.x * side.signum()) + out * lean.y,
            tangent: across * lean.y - out * (lean.x * side.signum()),
            uv: Vec2::new(shift + side * size.x + (size.y - depth) * side.signum(), -run) / SPAN,
            colour: stain * (light * shade),
        };
        let (back, front) = (Vec2::new(1.0, 0.25).normalize(), Vec2::new(1.0, 3.0).normalize());
        [
            vertex(-1.15, sunk, back, 0.6),
            vertex(-0.85, size.y, front, 1.0),
            vertex(0.85, size.y, front, 1.0),
            vertex(1.15, sunk, back, 0.6),
        ]
    };
    let (stone, low) = (form.styles[roof.space].stone(), [upright(floor, size, 0.55), cut].map(&mut ring));
    sweep(mesh.part(stone, Layer::Low), low);
    sweep(
        mesh.part(stone, Layer::High),
        [cut].into_iter().chain(capital.iter().copied()).chain(curve).map(ring),
    );
    let top = low[1].map(|vertex| vertex.position.with_y(metres(floor + CUT) as f32));
    mesh.part(MaterialId::CUT, Layer::Cap).flat(top, [[0, 1, 2], [0, 2, 3]], Vec3::Y);
}
