//! Unreal takes each node named `UCX_<node>_<number>` for a convex piece of that node's collision.
//! The hull of a room would be solid, so a shell gets a slab for each floor, ceiling and wall.

use std::f64::consts::TAU;
use std::ops::Range;

use glam::{DVec2, Vec3, Vec3Swizzles};

use super::collider;
use crate::base::geom::{Point, centroid, corners, edges, heading, mm, turn};
use crate::dungeon::Dungeon;
use crate::export::ExportOptions;
use crate::export::gltf::scene::{Member, NodeKind, Scene, Solid};
use crate::stages::model::{Layer, Mesh, Role, lift};
use crate::stages::plan::Plan;
use crate::stages::sketch::ROCK;
use crate::theme::texture::MaterialId;

/// How thick a slab is, in millimetres. A floor's reaches down to the next step.
const THICKNESS: i32 = 250;
/// The most sides of the prism round a prop.
const SIDES: u32 = 12;
/// A frame is as narrow as its jambs up to this height, in metres.
const JAMBS: f32 = 2.0;
/// How far under the floor a buried piece starts and ends, in millimetres.
const BURIED: [i32; 2] = [-150, -100];

/// An upright prism on a convex outline that runs as a sector's does. Heights are millimetres.
struct Prism(Vec<DVec2>, Range<i32>);

/// Each copy of a mesh gets pieces of its own, since Unreal would go by the name of a piece's mesh
/// if that were shared.
pub(super) fn adapt(scene: &mut Scene, dungeon: &Dungeon, options: &ExportOptions) {
    for index in 0..scene.nodes.len() {
        let Some(shape) = scene.nodes[index].shape else { continue };
        let prisms = scene.shapes[shape].members.iter().flat_map(|member| match member.solid {
            Solid::No | Solid::Seal | Solid::Bay => Vec::new(),
            Solid::Space(space) => slabs(dungeon, options, space),
            Solid::Convex => around(member, |_| true).into_iter().collect(),
            Solid::Frame => [-1.0, 1.0]
                .into_iter()
                .filter_map(|side| around(member, |at| at.x * side > 0.0 && at.y < JAMBS))
                .collect(),
        });
        let mut prisms: Vec<Prism> = prisms.collect();
        if prisms.is_empty() {
            prisms.push(buried(scene, &dungeon.plan, index));
        }
        for (number, prism) in (1..).zip(prisms) {
            let mesh = prism.mesh(format!("UCX_{}_{number:02}", scene.nodes[index].name));
            scene.add_shape(index, "collider", collider(mesh));
        }
    }
}

/// Unreal wraps a mesh that has no piece in a hull, and that of a room's trim would fill the room.
/// So what one walks through gets a small piece under the floor.
fn buried(scene: &Scene, plan: &Plan, node: usize) -> Prism {
    // What is in world coordinates hangs on a shell or a level, and all else has its origin at its foot.
    let space =
        match (scene.nodes[node].kind, scene.nodes[node].parent.map(|parent| scene.nodes[parent].kind)) {
            (NodeKind::Model(Role::Prop | Role::Gate | Role::Cladding { .. } | Role::Marker(_)), _) => None,
            _ if scene.nodes[node].translation != Vec3::ZERO
                && scene.nodes[node].kind != NodeKind::Model(Role::Water) =>
            {
                None
            }
            (_, Some(NodeKind::Model(Role::Shell(space)))) => Some(space),
            (_, Some(NodeKind::Model(Role::Level(level)))) => Some(plan.levels[level].spaces.start),
            _ => None,
        };
    let is_floor = |&sector: &usize| plan.sectors[sector].ground.is_walkable();
    let sector = space.and_then(|space| plan.spaces[space].sectors.clone().find(is_floor));

    let (middle, floor) = sector
        .map_or((DVec2::ZERO, 0), |sector| (centroid(plan.outline(sector)), plan.sectors[sector].floor));
    // An arch has its origin in the air.
    let floor =
        match (scene.nodes[node].kind, scene.nodes[node].parent.map(|parent| scene.nodes[parent].kind)) {
            (NodeKind::Model(Role::Arch | Role::Trim), Some(NodeKind::Model(Role::Shell(own))))
                if sector.is_none() =>
            {
                let at = scene.nodes[node].translation.as_dvec3();
                let under =
                    plan.sectors_at(Point::near(at.xz())).find(|&sector| plan.sectors[sector].space == own);
                under.map_or(0, |sector| plan.sectors[sector].floor - mm(at.y))
            }
            _ => floor,
        };
    let outline = (0..3).map(|corner| middle + heading(TAU * f64::from(corner) / 3.0) * 0.05).collect();
    Prism(outline, floor + BURIED[0]..floor + BURIED[1])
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
            let lowest = plan.sectors[sector]
                .edges
                .clone()
                .filter(|&edge| plan.is_brink(edge))
                .map(|edge| floor + plan.rise(edge))
                .min();
            slabs.push(Prism(outline(), lowest.unwrap_or(floor).min(floor - THICKNESS)..floor));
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
