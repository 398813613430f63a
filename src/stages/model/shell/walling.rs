//! What is set into the walls between their pilasters, what age has hung on them, and the rails of a mine.

use glam::{DVec2, Vec2, Vec3};

use super::form::{BAY, Form, mitre};
use super::lift;
use super::roof::Roof;
use crate::base::geom::{self, Point, metres, nearest_on};
use crate::stages::model::{Layer, Mesh, Vertex};
use crate::stages::sketch::Ground;
use crate::theme::props::walling::Fixture;
use crate::theme::texture::{MaterialId, SPAN};
use crate::theme::{Ceiling, Make, Ribs};

/// In metres: the narrowest bay, and how far its middle keeps from a torch and from a doorway.
const NARROWEST: f64 = 1.9;
const FROM_TORCH: f64 = 1.25;
const FROM_DOOR: f64 = 2.5;
/// The distance between sleepers, and half that between the rails, in metres.
const SLEEPERS: f64 = 0.9;
const GAUGE: f32 = 0.36;

pub(super) fn dress(form: &Form, roof: &Roof, mesh: &mut Mesh) {
    let (plan, space, style) = (&*form.plan, &form.plan.spaces[roof.space], &form.styles[roof.space]);
    if !style.has_trim {
        return;
    }
    // Posts stand anywhere along a wall, and leave no bay.
    let has_bays = style.make == Make::Built
        && style.recess == 0.0
        && !style.is_clad
        && (style.ribs == Ribs::None || roof.kind == Ceiling::Vaulted);
    let mut points = Vec::new();
    let is_plain_wall = |&&edge: &&usize| {
        plan.twin(edge).is_none() && plan.sectors[plan.sector_of(edge)].ground == Ground::Floor
    };
    for &wall in space.rings.iter().flatten().filter(is_plain_wall) {
        let (sector, inward, [from, to]) = (plan.sector_of(wall), form.inward[wall], plan.ends(wall));
        let mut put = |fixture: Fixture, at: DVec2, inward: DVec2, height: i32| {
            stamp(form, roof.space, fixture, lift(at, height), inward, mesh)
        };
        let floor = plan.sectors[sector].floor;
        points.splice(.., [from]);
        match style.make {
            Make::Built => form.stations(wall, &mut points),
            _ => form.divide(wall, (form.length(wall) / 2.6) as i32, &mut points),
        }
        points.push(to);
        for [from, to] in points.windows(2).map(|pair| [pair[0].metres(), pair[1].metres()]) {
            let (middle, width) = (from.midpoint(to), from.distance(to));
            let [luck, age, place] = form.paint.grains(Point::near(middle), 7);
            let is_by_door = |edge: usize| {
                plan.across(edge)
                    .is_some_and(|other| matches!(plan.sectors[other].ground, Ground::Doorway(_)))
                    && nearest_on(plan.ends(edge).map(Point::metres), middle).distance(middle) < FROM_DOOR
            };
            if form.has_torch(wall, middle, FROM_TORCH) || plan.sectors[sector].edges.clone().any(is_by_door)
            {
                continue;
            }
            // Walls that face each other have the same beat.
            let beat = (middle.dot(inward.perp().abs()) / metres(BAY)).floor() as i64 & 1 == 0;
            let fixture = match style.make {
                _ if width < NARROWEST => None,
                Make::Built if has_bays && (space.is_room() || beat) => {
                    Some(Fixture::of_bay(style.family, space.is_room(), beat, width))
                }
                Make::Dug if luck < 0.4 => Some(Fixture::Shoring),
                _ => None,
            };
            fixture.into_iter().for_each(|fixture| put(fixture, middle, inward, floor));
            if age < style.ruin * 0.09 * width {
                put(
                    Fixture::Roots,
                    from.lerp(to, 0.3 + 0.4 * place),
                    inward,
                    form.tops[sector].min(floor + 3900),
                );
            }
        }
        let before = plan.previous_wall(wall);
        let is_corner =
            form.inward[before].perp_dot(inward) > 0.9 && form.length(wall).min(form.length(before)) > 1.0;
        if is_corner
            && plan.sectors[plan.sector_of(before)].space == roof.space
            && form.paint.grains(from, 3)[0] < style.ruin * 1.1
        {
            put(
                Fixture::Cobweb,
                from.metres(),
                mitre(form.inward[before], inward).normalize(),
                form.tops[sector].min(floor + 3300),
            );
        }
    }
    if style.make == Make::Dug && !space.is_room() && !style.is_flooded {
        space.sectors.clone().for_each(|sector| lay_rails(form, sector, mesh));
    }
}

/// Copies a fixture to a place on a wall.
fn stamp(form: &Form, space: usize, fixture: Fixture, at: Vec3, inward: DVec2, mesh: &mut Mesh) {
    let (front, along, stain) =
        (lift(inward, 0), lift(-inward.perp(), 0), form.paint.stain(DVec2::new(at.x.into(), at.z.into())));
    let (turn, shift) =
        (|own: Vec3| along * own.x + Vec3::Y * own.y + front * own.z, Vec2::X * (at.x + at.z).fract());
    for own in &fixture.mesh().parts {
        let is_stone = own.material == MaterialId::CUT;
        let part = mesh.part(if is_stone { form.styles[space].stone() } else { own.material }, own.layer);
        let (first, tint) = (part.vertices.len() as u32, if is_stone { stain } else { Vec3::ONE });
        part.indices.extend(own.indices.iter().map(|index| first + index));
        part.vertices.extend(own.vertices.iter().map(|vertex| Vertex {
            position: at + turn(vertex.position),
            normal: turn(vertex.normal),
            tangent: turn(vertex.tangent),
            uv: vertex.uv + shift * SPAN.recip(),
            colour: vertex.colour * tint,
        }));
    }
}

/// Down the middle of a straight stretch.
fn lay_rails(form: &Form, sector: usize, mesh: &mut Mesh) {
    let (plan, own) = (&*form.plan, &form.plan.sectors[sector]);
    let mut open = own.edges.clone().filter(|&edge| plan.twin(edge).is_some());
    let (Some(one), Some(other), None, Ground::Floor, false) =
        (open.next(), open.next(), open.next(), own.ground, own.is_wet)
    else {
        return;
    };
    let [from, to] = [one, other].map(|edge| plan.ends(edge).map(Point::metres)).map(|[a, b]| a.midpoint(b));
    let (way, length) = (to - from).normalize_and_length();
    if length < 3.0
        || way.dot(form.inward[one]).min(-way.dot(form.inward[other])) < 0.9
        || geom::depth_in(plan.outline(sector), from.midpoint(to)) < 0.65
    {
        return;
    }
    let (ahead, side) = (lift(way, 0), lift(way.perp(), 0));
    let mut beam = |material, middle: Vec3, [long, wide]: [Vec3; 2], heights: [f32; 2], colour: f32| {
        let part = mesh.part(material, Layer::Low);
        let (first, [low, high]) = (part.vertices.len(), heights.map(|height| middle + Vec3::Y * height));
        let section = [low - wide, high - wide * 0.8, high + wide * 0.8, low + wide];
        section
            .windows(2)
            .for_each(|pair| part.face(&[pair[0] - long, pair[1] - long, pair[1] + long, pair[0] + long]));
        part.vertices[first..].iter_mut().for_each(|vertex| vertex.colour *= colour);
    };
    let count = ((length - 0.8) / SLEEPERS).round();
    for sleeper in 0..count as u32 {
        let at = from + way * (0.4 + (length - 0.8) * (f64::from(sleeper) + 0.5) / count);
        beam(MaterialId::OAK, lift(at, own.floor), [side * 0.52, -ahead * 0.09], [0.0, 0.035], 0.55);
    }
    for offset in [-GAUGE, GAUGE] {
        let middle = lift(from.midpoint(to), own.floor) + side * offset;
        beam(
            MaterialId::MATTE,
            middle,
            [ahead * (length as f32 / 2.0 - 0.45), side * 0.028],
            [0.02, 0.085],
            0.13,
        );
    }
}
