//! Does each piece of a kit lie on its own floor or against its own wall, and leave a route its width?

use glam::{Affine3A, DVec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::{Fault, Flaw, ROUTE_WIDTH};
use crate::base::geom::{self, Bounds, Buckets, Point, metres};
use crate::dungeon::Dungeon;
use crate::stages::model::{Mesh, Role};
use crate::stages::plan::Plan;

/// In metres: how far a piece may stand off its wall or over its floor, how near to it no face of it may be, and what
/// rounding may take.
const PROUD: f64 = 0.105;
const NEAREST: f32 = 0.001;
const ROUNDING: f64 = 0.008;
/// A piece that is lower than this lies on the floor, in metres.
const LOW: f32 = 0.25;

/// The outer line of a piece of wall.
struct Front {
    level: usize,
    ends: [DVec2; 2],
}

fn is_air(plan: &Plan, space: usize, at: DVec2, holds: impl Fn(usize) -> bool) -> bool {
    let near =
        plan.sectors_near(Bounds::around(at, 0.05)).filter(|&sector| plan.sectors[sector].space == space);
    near.filter(|&sector| holds(sector)).any(|sector| geom::depth_in(plan.outline(sector), at) > -ROUNDING)
}

pub(super) fn faults(dungeon: &Dungeon) -> Vec<Fault> {
    let (plan, model, mut boxes) = (&*dungeon.plan, &*dungeon.model, FxHashMap::default());
    let (mut faults, mut fronts) = (Vec::new(), Vec::new());
    for (node, placement) in model.nodes.iter().zip(model.placements()) {
        let owner = node.parent.map(|parent| model.nodes[parent].role);
        let (Role::Cladding { .. }, Some(mesh), Some(Role::Shell(space))) = (node.role, node.mesh, owner)
        else {
            continue;
        };
        let corners = *boxes.entry(mesh).or_insert_with(|| Mesh::corners(&model.meshes[mesh]));
        let fault = |flaw| Fault { flaw, id: node.name.clone(), at: placement.translation.xz().as_dvec2() };
        match seat(plan, space, corners, placement) {
            Err(flaw) => faults.push(fault(flaw)),
            Ok(front) => fronts.extend(front.map(|front| (front, fault(Flaw::NarrowWay)))),
        }
    }
    let buckets: Buckets = fronts.iter().map(|(front, _)| Bounds::of(front.ends.map(Point::near))).collect();
    for (front, fault) in &fronts {
        let reach = Bounds::of(front.ends.map(Point::near)).grown(1000);
        let edges = plan
            .sectors_near(reach)
            .filter(|&it| plan.level_of(it) == front.level)
            .flat_map(|it| plan.sectors[it].edges.clone());
        let walls =
            edges.filter(|&edge| plan.twin(edge).is_none()).map(|wall| plan.ends(wall).map(Point::metres));
        let pieces =
            buckets.meeting(reach).map(|other| &fronts[other].0).filter(|it| it.level == front.level);
        let along = (front.ends[1] - front.ends[0]).normalize();
        let pinches = |ends: [DVec2; 2]| {
            let way = (ends[1] - ends[0]).normalize();
            // Walls that stand back to back have no way between them.
            way.dot(along) < -0.9
                && front.ends.iter().any(|&end| way.perp_dot(end - ends[0]) > 0.0)
                && ends.iter().all(|&end| along.perp_dot(end - front.ends[0]) > 0.0)
                && geom::gap(&ends.map(Point::near), &front.ends.map(Point::near)) < ROUTE_WIDTH - ROUNDING
        };
        faults.extend(walls.chain(pieces.map(|other| other.ends)).any(pinches).then(|| fault.clone()));
    }
    faults
}

/// Gives the front of a piece of straight wall.
fn seat(
    plan: &Plan,
    space: usize,
    [min, max]: [Vec3; 2],
    placement: Affine3A,
) -> Result<Option<Front>, Flaw> {
    let world = |own: Vec3| placement.transform_point3(own);
    let flat = |x: f32, z: f32| world(Vec3::new(x, 0.0, z)).xz().as_dvec2();
    let [low, high] = [min, max].map(|corner| world(corner).y);
    if high - low < LOW {
        // The lip of a step is over the next.
        let is_under =
            |sector: usize| (0.0..=PROUD).contains(&(f64::from(high) - metres(plan.sectors[sector].floor)));
        let [near, far] = [0.25, 0.75].map(|share| min.z + (max.z - min.z) * share);
        let depths = if min.y < 0.0 { [near, far] } else { [min.z, max.z] };
        let lies =
            [min.x, max.x].iter().all(|&x| depths.iter().all(|&z| is_air(plan, space, flat(x, z), is_under)));
        return if lies { Ok(None) } else { Err(Flaw::PieceAstray) };
    }
    // A corner starts at its origin, and reaches along two walls.
    let (is_corner, origin) = (min.x >= 0.0, flat(0.0, 0.0));
    let is_by_wall = |at: DVec2| {
        let near =
            plan.sectors_near(Bounds::around(at, 0.05)).filter(|&sector| plan.sectors[sector].space == space);
        let mut walls = near
            .flat_map(|sector| plan.sectors[sector].edges.clone())
            .filter(|&edge| plan.twin(edge).is_none());
        walls.any(|wall| {
            geom::nearest_on(plan.ends(wall).map(Point::metres), at).distance(at) < 3.0 * ROUNDING
        })
    };
    let ends =
        if is_corner { [flat(max.x, 0.0), flat(0.0, max.z)] } else { [flat(min.x, 0.0), flat(max.x, 0.0)] };
    let is_thin = is_corner || flat(0.0, max.z).distance(origin) <= PROUD;
    let above = plan.spaces[space]
        .level
        .checked_sub(1)
        .map_or(f64::MAX, |above| metres(plan.levels[above].floors[0]));
    let is_off = (flat(0.0, min.z) - origin).dot((flat(0.0, 1.0) - origin).normalize()) >= NEAREST.into();
    if !(is_thin
        && is_off
        && is_by_wall(origin)
        && ends.into_iter().all(is_by_wall)
        && f64::from(high) < above)
    {
        return Err(Flaw::PieceAstray);
    }
    Ok((!is_corner)
        .then(|| Front { level: plan.spaces[space].level, ends: [flat(min.x, max.z), flat(max.x, max.z)] }))
}
