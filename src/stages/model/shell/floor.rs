//! Floors, which darken towards their walls, and the water that stands on them.

use glam::{DVec2, Vec3, Vec3Swizzles};

use super::form::{BAY, Form};
use super::lift;
use super::paint::{CORNER, SLOPE, Weathering};
use super::sheet::{Provenance, Sheet};
use crate::base::geom::{Point, centroid, depth_in, metres, triangulate};
use crate::stages::model::{Layer, Mesh, Vertex};
use crate::stages::plan::Sector;
use crate::stages::sketch::Ground;
use crate::theme::Make;
use crate::theme::texture::{MaterialId, SPAN, Surface};

/// How far the shade of a wall reaches over the floor, in metres.
const SHADE: f64 = 0.9;
/// A floor that reaches further than this from its middle, in metres, needs points for its stains.
const SIMPLE: f64 = 6.5;
/// In millimetres. Props are modelled in centimetres, so none has a face in the surface.
pub(in crate::stages::model) const WATER_DEPTH: i32 = 125;

/// How far apart the points of a floor that rolls are, in metres.
const ROLLING: f64 = 1.25;

/// Whether a sector has a floor that is no step.
fn is_level(form: &Form, sector: usize) -> bool {
    !matches!(form.plan.sectors[sector].ground, Ground::Pit | Ground::Tread | Ground::Step)
}

/// What rises from the floor of a flooded room is dry.
pub(super) fn is_wet(form: &Form, sector: usize) -> bool {
    let Sector { space, floor, is_wet, .. } = form.plan.sectors[sector];
    let is_raised = || form.plan.spaces[space].is_room() && floor > form.plan.threshold(space);
    (form.style(sector).is_flooded && !is_raised() || is_wet) && is_level(form, sector)
}

pub(super) fn lay(form: &Form, space: usize, mesh: &mut Mesh) {
    let (plan, style) = (&*form.plan, &form.styles[space]);
    let mut heights = Vec::new();
    for sector in plan.spaces[space].sectors.clone() {
        let Sector { ground, floor, .. } = plan.sectors[sector];
        match ground {
            Ground::Step if style.make == Make::Natural => {
                cover(form, sector, 0, style.material(Surface::Floor), mesh)
            }
            Ground::Tread | Ground::Step => cover(form, sector, 0, style.material(Surface::Trim), mesh),
            _ => heights.extend((is_level(form, sector) && !heights.contains(&floor)).then_some(floor)),
        }
    }
    heights.into_iter().for_each(|height| lay_at(form, space, height, mesh));
    style
        .paving
        .iter()
        .for_each(|paving| paving.align(mesh.part(style.material(Surface::Floor), Layer::Low)));
}

/// All of a space's floor that has one height.
fn lay_at(form: &Form, space: usize, elevation: i32, mesh: &mut Mesh) {
    let (plan, style) = (&*form.plan, &form.styles[space]);
    let holds = |sector: usize| is_level(form, sector) && plan.sectors[sector].floor == elevation;
    let sectors = plan.spaces[space].sectors.clone().filter(|&sector| holds(sector));
    let rolls = sectors.clone().all(|sector| form.rolls(sector));
    let border = |edge: usize, points: &mut Vec<Point>| {
        match plan.across(edge) {
            None => form.stations(edge, points),
            Some(other) if holds(other) && form.length(edge) > SHADE => {
                form.divide(edge, ((form.length(edge) / metres(BAY)) as i32).max(2), points);
            }
            Some(_) => {}
        }
        plan.twin(edge).is_none() || plan.rise(edge) > 0
    };
    let vertex = |at: DVec2, depth: f64| {
        let corner = if rolls { SLOPE } else { CORNER };
        let light = corner + (1.0 - corner) * (depth / SHADE).min(1.0) as f32;
        let (position, colour) = (lift(at, elevation), form.paint.stain(at) * light);
        Vertex { position, normal: Vec3::Y, tangent: Vec3::X, uv: position.xz() / SPAN, colour }
    };
    let part = mesh.part(style.material(Surface::Floor), Layer::Low);
    if let Some(middle) = simple_middle(form, space).filter(|_| !rolls) {
        // Its outline, a ring inside that, and its middle.
        let mut points = Vec::new();
        for edge in plan.sectors[plan.spaces[space].sectors.start].edges.clone() {
            points.clear();
            let depth = if border(edge, &mut points) { 0.0 } else { SHADE };
            part.vertices.push(vertex(
                plan.points[edge].metres(),
                if form.starts_at_wall(edge) { 0.0 } else { SHADE },
            ));
            part.vertices.extend(points.iter().map(|point| vertex(point.metres(), depth)));
        }
        let count = part.vertices.len() as u32;
        for outer in 0..count {
            let (at, next) = (part.vertices[outer as usize].position.xz().as_dvec2(), (outer + 1) % count);
            part.vertices.push(vertex(at.lerp(middle, 0.25), SHADE));
            let (inner, inner_next) = (outer + count, next + count);
            part.indices.extend([outer, inner, next, next, inner, inner_next, inner, 2 * count, inner_next]);
        }
        return part.vertices.push(vertex(middle, SHADE));
    }
    let mut sheet = Sheet::new(form, space, holds, None, border);
    let spokes = sheet.spokes(form, SHADE * 1.6);
    for spoke in spokes.iter().filter(|spoke| spoke.room > SHADE / 2.0) {
        // A narrow floor gets one line of points, down its middle.
        sheet.follow(spoke, if spoke.room < SHADE * 1.6 { spoke.room } else { SHADE }, SHADE * 1.2);
    }
    if rolls {
        sheet.scatter(form, sectors.clone(), ROLLING, SHADE * 1.5);
    } else if plan.spaces[space].is_room() {
        sheet.scatter(form, sectors.clone(), metres(BAY) * 0.8, SHADE * 2.5);
    }
    sheet.finish();
    let first = part.vertices.len() as u32;
    part.vertices.extend(sheet.nodes.iter().enumerate().map(|(index, node)| match node.origin {
        Provenance::Corner(edge) if node.depth > 0.0 && form.starts_at_wall(edge) => {
            vertex(sheet.at(index), 0.0)
        }
        _ => vertex(sheet.at(index), node.depth),
    }));
    sheet
        .net
        .triangles()
        .iter()
        .for_each(|&[a, b, c]| part.indices.extend([a, c, b].map(|corner| first + corner)));
    if rolls {
        form.roll(sectors, &sheet, part);
    }
}

/// A piece of floor over a pit, which matches that around it. `height` is in millimetres.
pub(in crate::stages::model) fn lid(
    outline: &[Point],
    height: i32,
    material: MaterialId,
    is_wet: bool,
) -> Mesh {
    let (mut mesh, paint) = (Mesh::default(), Weathering::new());
    for (material, over) in
        [(material, 0)].into_iter().chain(is_wet.then_some((MaterialId::WATER, WATER_DEPTH)))
    {
        let corners = Vec::from_iter(outline.iter().rev().map(|corner| lift(corner.metres(), height + over)));
        mesh.part(material, Layer::Low).face(&corners);
    }
    for vertex in &mut mesh.parts[0].vertices {
        vertex.colour = paint.stain(vertex.position.xz().as_dvec2());
    }
    // Whoever has fallen sees it shut again.
    let under = Vec::from_iter(outline.iter().map(|corner| lift(corner.metres(), height - 60)));
    mesh.part(MaterialId::OAK, Layer::Low).face(&under);
    mesh
}

/// The middle of a space that is one small, compact piece of floor.
fn simple_middle(form: &Form, space: usize) -> Option<DVec2> {
    let sectors = &form.plan.spaces[space].sectors;
    let outline =
        (sectors.len() == 1 && is_level(form, sectors.start)).then(|| form.plan.outline(sectors.start))?;
    let middle = centroid(outline);
    let is_near = |corner: &Point| corner.metres().distance(middle) < SIMPLE;
    (depth_in(outline, middle) > SHADE && outline.iter().all(is_near)).then_some(middle)
}

pub(super) fn flood(form: &Form, space: usize, mesh: &mut Mesh) {
    for sector in form.plan.spaces[space].sectors.clone().filter(|&sector| is_wet(form, sector)) {
        cover(form, sector, WATER_DEPTH, MaterialId::WATER, mesh);
    }
}

/// A plain surface that faces up, `height` millimetres over a sector's floor.
fn cover(form: &Form, sector: usize, height: i32, material: MaterialId, mesh: &mut Mesh) {
    let (outline, height) = (form.plan.outline(sector), form.plan.sectors[sector].floor + height);
    let corners = outline.iter().map(|corner| lift(corner.metres(), height));
    let upward = triangulate(outline).into_iter().map(|[a, b, c]| [a, c, b]);
    mesh.part(material, Layer::Low).flat(corners, upward, Vec3::Y);
}
