//! Unreal takes each mesh named `UCX_<mesh>_<number>` for a convex piece of that mesh's collision.
//! The hull of a room would be solid, so a shell gets a slab for each floor, ceiling and wall.

use std::f64::consts::TAU;
use std::ops::Range;

use glam::{DVec2, Vec3, Vec3Swizzles};

use super::collider;
use crate::dungeon::Dungeon;
use crate::export::ExportOptions;
use crate::export::gltf::scene::{Member, Scene, Solid};
use crate::geom::{Point, corners, edges, heading, mm, turn};
use crate::model::{Layer, Mesh, lift};
use crate::plan::Plan;
use crate::sketch::ROCK;
use crate::texture::MaterialId;

/// How thick a slab is, in millimetres. A floor's reaches down to the next step.
const THICKNESS: i32 = 250;
/// The most sides of the prism round a prop.
const SIDES: u32 = 12;
/// A frame is as narrow as its jambs up to this height, in metres.
const JAMBS: f32 = 2.0;

/// An upright prism on a convex outline that runs as a sector's does. Heights are millimetres.
struct Prism(Vec<DVec2>, Range<i32>);

pub(super) fn adapt(scene: &mut Scene, dungeon: &Dungeon, options: &ExportOptions) {
    let mut is_done = vec![false; scene.shapes.len()];
    for index in 0..scene.nodes.len() {
        let Some(shape) = scene.nodes[index].shape else { continue };
        if std::mem::replace(&mut is_done[shape], true) {
            continue;
        }
        let shape = &scene.shapes[shape];
        let prisms = shape.members.iter().flat_map(|member| match member.solid {
            Solid::No | Solid::Seal => Vec::new(),
            Solid::Space(space) => slabs(dungeon, options, space),
            Solid::Convex => around(member, |_| true).into_iter().collect(),
            Solid::Frame => [-1.0, 1.0]
                .into_iter()
                .filter_map(|side| around(member, |at| at.x * side > 0.0 && at.y < JAMBS))
                .collect(),
        });
        let named = |(number, prism): (u32, Prism)| prism.mesh(format!("UCX_{}_{number:02}", shape.name));
        for mesh in (1..).zip(prisms).map(named).collect::<Vec<_>>() {
            scene.add_shape(index, "collider", collider(mesh));
        }
    }
}

fn slabs(dungeon: &Dungeon, options: &ExportOptions, space: usize) -> Vec<Prism> {
    let (plan, ceilings) = (&*dungeon.plan, &dungeon.model.ceilings);
    let is_written = |sector: usize| options.has_level(plan.level_of(sector));
    let mut slabs = Vec::new();
    for sector in plan.spaces[space].sectors.clone() {
        let (floor, ceiling) = (plan.sectors[sector].floor, ceilings[sector]);
        let outline = || {
            let bends = corners(plan.outline(sector)).filter(|&[a, b, c]| turn(a, b, c) != 0);
            bends.map(|[_, corner, _]| corner.metres()).collect()
        };
        if !plan.pits.iter().any(|pit| pit.top == sector && is_written(pit.bottom)) {
            slabs.push(Prism(outline(), floor - THICKNESS..floor));
        }
        if options.ceilings && !plan.pits.iter().any(|pit| pit.bottom == sector && is_written(pit.top)) {
            slabs.push(Prism(outline(), ceiling..ceiling + THICKNESS));
        }
        for edge in plan.sectors[sector].edges.clone() {
            let bottom = match plan.across(edge).filter(|&other| is_written(other)) {
                None => floor - THICKNESS,
                Some(other) if options.ceilings && ceilings[other] + THICKNESS < ceiling => ceilings[other],
                Some(_) => continue,
            };
            slabs.push(Prism(behind(plan, edge), bottom..ceiling));
        }
    }
    slabs
}

/// The rock behind an edge. It is mitred where a wall turns away, or it would stick out of the next.
fn behind(plan: &Plan, edge: usize) -> Vec<DVec2> {
    let way = |edge: usize| {
        let [a, b] = plan.ends(edge).map(Point::metres);
        (b - a).normalize()
    };
    let ([a, b], along) = (plan.ends(edge).map(Point::metres), way(edge));
    // The tangent of half the turn.
    let mitre = |from: DVec2, to: DVec2| (-from.perp_dot(to) / (1.0 + from.dot(to)).max(1e-3)).max(0.0);
    let [first, last] = match plan.twin(edge) {
        None => [mitre(way(plan.previous_wall(edge)), along), mitre(along, way(plan.next_wall(edge)))],
        Some(_) => [0.0; 2],
    };
    let depth = (ROCK / 2.0).min(0.9 * a.distance(b) / (first + last).max(1e-6));
    let back = -along.perp() * depth;
    vec![b, a, a + back + along * first * depth, b + back - along * last * depth]
}

/// The prism round those vertices of a mesh that `holds` accepts.
fn around(member: &Member, holds: impl Fn(Vec3) -> bool) -> Option<Prism> {
    let own = member.parts().flat_map(|part| &part.vertices).map(|vertex| vertex.position);
    let points: Vec<Vec3> = own.filter(|&at| holds(at)).map(|at| member.pose.transform_point3(at)).collect();
    let furthest = |side: u32| {
        // Off the axes, so that no side of a box is a tie.
        let way = heading(TAU * (f64::from(side) + 0.5) / f64::from(SIDES));
        points.iter().map(|at| at.xz().as_dvec2()).max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)))
    };
    let mut outline: Vec<DVec2> = (0..SIDES).filter_map(furthest).collect();
    outline.dedup();
    if outline.first() == outline.last() {
        outline.pop();
    }
    let heights = points.iter().map(|at| mm(at.y.into()));
    (outline.len() > 2).then_some(Prism(outline, heights.clone().min()?..heights.max()?))
}

impl Prism {
    fn mesh(self, name: String) -> Mesh {
        let (Self(outline, heights), mut mesh) = (self, Mesh::new(name));
        let count = outline.len() as u32;
        let ring = |height: i32| outline.iter().map(move |&at| lift(at, height));
        let ends =
            (2..count).flat_map(|last| [[0, last - 1, last], [0, last, last - 1].map(|top| top + count)]);
        let places: Vec<u32> = (0..count).collect();
        let sides = edges(&places).flat_map(|(a, b)| [[b, a, a + count], [b, a + count, b + count]]);
        let part = mesh.part(MaterialId::MATTE, Layer::Low);
        part.flat(ring(heights.start).chain(ring(heights.end)), ends.chain(sides), Vec3::Y);
        mesh
    }
}
