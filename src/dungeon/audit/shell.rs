//! Do the shell's triangles close around the air that the plan has, and leave headroom in it?

use glam::{DVec3, Vec3, Vec3Swizzles};

use super::{Fault, Flaw, ROUTE_HEIGHT, seams};
use crate::base::geom::{self, Point, metres};
use crate::dungeon::Dungeon;
use crate::stages::model::{ROLL, ROUGHEST, Role, Vertex};
use crate::stages::plan::Plan;
use crate::stages::sketch::{Ground, SpaceKind};

/// A triangle lower than this over its longest side has no area, in metres.
const THINNEST: f64 = 1e-5;
/// How far a wall may lean over its floor, in metres.
const LEEWAY: f64 = 0.02;
/// How far whole millimetres and single precision may move a wall, in metres.
const ROUNDING: f64 = 0.0015;

pub(super) fn faults(dungeon: &Dungeon) -> Vec<Fault> {
    let (plan, model) = (&*dungeon.plan, &*dungeon.model);
    let fault =
        |flaw, space: usize, at: Vec3| Fault { flaw, id: plan.spaces[space].id(), at: at.xz().as_dvec2() };
    let (mut faults, mut parts) = (Vec::new(), Vec::new());
    for node in &model.nodes {
        let (Role::Shell(space) | Role::Bay(space), Some(mesh)) = (node.role, node.mesh) else { continue };
        parts.extend(model.meshes[mesh].solid_parts().map(|part| (space, part)));
    }
    let mut held = vec![Held::default(); plan.spaces.len()];
    for &(space, part) in &parts {
        let sectors = plan.spaces[space].sectors.clone();
        let lowest =
            metres(sectors.clone().map(|sector| plan.sectors[sector].floor).min().unwrap_or_default());
        let highest = metres(sectors.map(|sector| model.ceilings[sector]).max().unwrap_or_default());
        let rolling = dungeon.rolling(space);
        let lowest = lowest - rolling.map_or(0.0, |_| ROLL + ROUNDING);
        let strays = |vertex: &&Vertex| !(lowest as f32..=highest as f32).contains(&vertex.position.y);
        faults.extend(
            part.vertices.iter().find(strays).map(|stray| fault(Flaw::WrongVolume, space, stray.position)),
        );
        let elevation = metres(plan.levels[plan.spaces[space].level].elevation);
        for &[a, b, c] in part.indices.as_chunks().0 {
            let corners =
                [&part.vertices[a as usize], &part.vertices[b as usize], &part.vertices[c as usize]];
            let [a, b, c] = [
                corners[0].position.as_dvec3(),
                corners[1].position.as_dvec3(),
                corners[2].position.as_dvec3(),
            ];
            let doubled_area: DVec3 = (b - a).cross(c - a);
            let longest = a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a));
            let faces_right = corners.iter().all(|corner| corner.normal.as_dvec3().dot(doubled_area) > 0.0);
            if !(faces_right && doubled_area.length_squared() >= longest * THINNEST * THINNEST) {
                faults.push(fault(Flaw::BadTriangle, space, corners[0].position));
            }
            let faces_down = doubled_area.y < 0.0 && doubled_area.y < -0.2 * doubled_area.length();
            if faces_down && hangs_low(plan, space, [a, b, c]) {
                faults.push(fault(Flaw::LowCeiling, space, corners[0].position));
            }
            held[space].air -= doubled_area.y * (a.y + b.y + c.y - 3.0 * elevation) / 6.0;
            if (a.y == b.y && b.y == c.y || rolling == Some(part.material)) && doubled_area.y > 0.0 {
                held[space].floor += doubled_area.y / 2.0;
            }
        }
    }
    faults.extend(seams::loose(&parts).into_iter().map(|(space, at)| fault(Flaw::OpenShell, space, at)));
    for space in (0..held.len()).filter(|&space| !held[space].is_as_planned(dungeon, space)) {
        let at = dungeon.contents.spaces[space].centre.at;
        faults.push(Fault { flaw: Flaw::WrongVolume, id: plan.spaces[space].id(), at });
    }
    faults
}

/// What the triangles of one space add up to.
#[derive(Clone, Copy, Default)]
struct Held {
    /// The area of those that face up, and are level or belong to a floor that rolls.
    floor: f64,
    /// The volume under the ceilings less that under the floors, both from the level's elevation.
    air: f64,
}

impl Held {
    /// The floor has to be the plan's. So has the air, but for what vaults and rough rock take and add.
    fn is_as_planned(self, dungeon: &Dungeon, index: usize) -> bool {
        let (plan, model, space) = (&*dungeon.plan, &*dungeon.model, &dungeon.plan.spaces[index]);
        let over = |height: i32| metres(height - plan.levels[space.level].elevation);
        let (mut floor, mut least, mut most, mut border, mut walls) = (0.0, 0.0, 0.0, 0.0, 0.0);
        for index in space.sectors.clone() {
            let (sector, area) = (&plan.sectors[index], geom::area(plan.outline(index)));
            // A pit has no floor, and the place under it no ceiling.
            let [below, above] =
                [Ground::Pit, Ground::UnderPit].map(|open| if sector.ground == open { 0.0 } else { area });
            floor += below;
            least += above * over(model.springs[index]) - below * over(sector.floor);
            most += above * over(model.ceilings[index]) - below * over(sector.floor);
        }
        for &edge in space.rings.iter().flatten() {
            let ([from, to], sector) = (plan.ends(edge).map(Point::metres), plan.sector_of(edge));
            border += from.distance(to);
            walls += from.distance(to) * metres(model.ceilings[sector] - plan.sectors[sector].floor);
        }
        let is_rough = space.has_tag("hewn") || dungeon.theme_of(index).architecture.roughness > 0.0;
        let recesses = if is_rough { walls * ROUGHEST } else { 0.0 };
        let slack = walls * ROUNDING + dungeon.rolling(index).map_or(0.0, |_| floor * ROLL);
        (self.floor - floor).abs() <= border * ROUNDING
            && (least - slack..=most + slack + recesses).contains(&self.air)
    }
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
    (space.label.kind == SpaceKind::Stair || is_low(plan.levels[space.level].floors[1]))
        && plan.sectors_at(Point::near(middle)).any(is_over)
}
