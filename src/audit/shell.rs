//! Do the shell's triangles close around the air that the plan has, and leave headroom in it?

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};

use super::{Fault, Flaw, ROUTE_HEIGHT};
use crate::dungeon::Dungeon;
use crate::geom::{self, Point, metres};
use crate::model::{Part, ROUGHEST, Role, Vertex};
use crate::plan::Plan;
use crate::sketch::{Ground, SpaceKind};

/// A triangle lower than this over its longest side has no area, in metres.
const THINNEST: f64 = 1e-5;
/// How far a wall may lean over its floor, in metres.
const LEEWAY: f64 = 0.02;

pub(super) fn faults(dungeon: &Dungeon) -> Vec<Fault> {
    let (plan, model) = (&*dungeon.plan, &*dungeon.model);
    let fault =
        |flaw, space: usize, at: Vec3| Fault { flaw, id: plan.spaces[space].id(), at: at.xz().as_dvec2() };
    let (mut faults, mut parts, mut air) = (Vec::new(), Vec::new(), 0.0);
    for node in &model.nodes {
        let (Role::Shell(space), Some(mesh)) = (node.role, node.mesh) else { continue };
        parts.extend(model.meshes[mesh].solid_parts().map(|part| (space, part)));
    }
    for &(space, part) in &parts {
        let sectors = plan.spaces[space].sectors.clone();
        let lowest =
            metres(sectors.clone().map(|sector| plan.sectors[sector].floor).min().unwrap_or_default());
        let highest = metres(sectors.map(|sector| model.ceilings[sector]).max().unwrap_or_default());
        let strays = |vertex: &&Vertex| !(lowest as f32..=highest as f32).contains(&vertex.position.y);
        faults.extend(
            part.vertices.iter().find(strays).map(|stray| fault(Flaw::WrongVolume, space, stray.position)),
        );
        for corners in part.triangles() {
            let [a, b, c] = corners.map(|corner| corner.position.as_dvec3());
            let doubled_area: DVec3 = (b - a).cross(c - a);
            let longest = a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a));
            let faces_right = corners.iter().all(|corner| corner.normal.as_dvec3().dot(doubled_area) > 0.0);
            if !(faces_right && doubled_area.length_squared() / longest >= THINNEST * THINNEST) {
                faults.push(fault(Flaw::BadTriangle, space, corners[0].position));
            }
            if doubled_area.y < -0.2 * doubled_area.length() && hangs_low(plan, space, [a, b, c]) {
                faults.push(fault(Flaw::LowCeiling, space, corners[0].position));
            }
            air -= doubled_area.y * (a.y + b.y + c.y) / 6.0;
        }
    }
    faults.extend(loose_edges(&parts).into_iter().map(|(space, at)| fault(Flaw::OpenShell, space, at)));
    let under = |tops: &[i32]| -> f64 {
        let prism = |sector: usize| {
            geom::area(plan.outline(sector)) * metres(tops[sector] - plan.sectors[sector].floor)
        };
        (0..tops.len()).map(prism).sum()
    };
    let springs = &model.springs;
    let recess = |wall: usize| {
        let ([from, to], sector) = (plan.ends(wall).map(Point::metres), plan.sector_of(wall));
        from.distance(to) * metres(springs[sector] - plan.sectors[sector].floor) * ROUGHEST
    };
    let recesses: f64 = (0..plan.edges.len()).filter(|&edge| plan.twin(edge).is_none()).map(recess).sum();
    if !(under(springs) * 0.999..=under(&model.ceilings) * 1.001 + recesses).contains(&air) {
        faults.push(Fault { flaw: Flaw::WrongVolume, id: "dungeon".to_owned(), at: DVec2::ZERO });
    }
    faults
}

/// Whether a triangle that faces down is too near the floor under it. A rough wall has no floor
/// under it, since it only recedes.
fn hangs_low(plan: &Plan, space: usize, [a, b, c]: [DVec3; 3]) -> bool {
    let (space, bottom, middle) = (&plan.spaces[space], a.y.min(b.y).min(c.y), (a + b + c).xz() / 3.0);
    let is_low = |floor: i32| bottom < metres(floor) + ROUTE_HEIGHT;
    let is_over = |index: usize| {
        let sector = &plan.sectors[index];
        space.sectors.contains(&index)
            && sector.ground != Ground::Pit
            && is_low(sector.floor)
            && geom::depth_in(plan.outline(index), middle) > LEEWAY
    };
    (space.label.kind == SpaceKind::Stair || is_low(plan.levels[space.level].elevation))
        && plan.sectors_at(Point::near(middle)).any(is_over)
}

/// The space and the start of each edge that is not used exactly once each way. Corners must match
/// to the last bit, which is stricter than any importer's welding.
fn loose_edges(parts: &[(usize, &Part)]) -> Vec<(usize, Vec3)> {
    let mut places: Vec<(u128, u32)> = Vec::new();
    for vertex in parts.iter().flat_map(|(_, part)| &part.vertices) {
        let [x, y, z] = (vertex.position + 0.0).to_array().map(|axis| u128::from(axis.to_bits()));
        places.push((x << 64 | y << 32 | z, places.len() as u32));
    }
    places.sort_unstable_by_key(|&(place, _)| place);
    let mut welded = vec![0; places.len()];
    for same in places.chunk_by(|a, b| a.0 == b.0) {
        same.iter().for_each(|&(_, vertex)| welded[vertex as usize] = u64::from(same[0].1));
    }
    let (mut edges, mut firsts) = (Vec::new(), vec![0]);
    for (_, part) in parts {
        let first = firsts[firsts.len() - 1];
        for triangle in part.indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|index| welded[first + index as usize]);
            edges.extend(
                [(a, b), (b, c), (c, a)].map(|(a, b)| a.min(b) << 33 | a.max(b) << 1 | u64::from(a < b)),
            );
        }
        firsts.push(first + part.vertices.len());
    }
    edges.sort_unstable();
    let place = |same: &[u64]| {
        let vertex = (same[0] >> 33) as usize;
        let part = firsts.partition_point(|&first| first <= vertex) - 1;
        (parts[part].0, parts[part].1.vertices[vertex - firsts[part]].position)
    };
    let is_loose = |same: &&[u64]| !matches!(same, [one, other] if one != other);
    edges.chunk_by(|a, b| a >> 1 == b >> 1).filter(is_loose).map(place).collect()
}
