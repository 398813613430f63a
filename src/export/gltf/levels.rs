//! Leaves levels out, and keeps what remains closed and with a start.

use std::collections::HashSet;
use std::sync::Arc;

use glam::{DVec2, DVec3, Quat, Vec3, Vec3Swizzles};

use super::scene::{GltfMesh, NodeKind, Scene, Solid};
use crate::base::geom::{Bounds, Point, angle_of, centroid, edges};
use crate::dungeon::Dungeon;
use crate::export::ExportOptions;
use crate::stages::model::{Layer, Mesh, Role, lift};
use crate::stages::plan::{Plan, pit_id};
use crate::theme::texture::{MaterialId, Surface};

/// How far from the foot of a stair one arrives, in metres.
const ARRIVAL: f64 = 0.8;
/// How far the rim of an opening may stray from its place on the plan, in millimetres.
const STRAY: i32 = 150;

/// Where a stair or a pit opens on the next level.
struct Descent {
    id: String,
    /// The sectors over and under it.
    sectors: [usize; 2],
    bounds: Bounds,
    /// What closes it for the upper level, and for the lower.
    surfaces: [Surface; 2],
}

pub(super) fn pick(scene: &mut Scene, dungeon: &Dungeon, options: &ExportOptions) {
    let plan = &dungeon.plan;
    // The node of each space, and then those of its other bays.
    let mut shells = vec![Vec::new(); plan.spaces.len()];
    for (index, node) in scene.nodes.iter().enumerate() {
        if let NodeKind::Model(Role::Shell(space) | Role::Bay(space)) = node.kind {
            shells[space].push(index);
        }
    }
    for crossing in crossings(plan) {
        let is_kept = crossing.sectors.map(|sector| options.has_level(plan.level_of(sector)));
        if is_kept[0] == is_kept[1] {
            continue;
        }
        let side = usize::from(is_kept[1]);
        let spaces = [side, 1 - side].map(|side| plan.sectors[crossing.sectors[side]].space);
        let meshes = |space: usize| {
            Vec::from_iter(shells[space].iter().filter_map(|&node| dungeon.model.nodes[node].mesh))
        };
        let [kept, gone] = spaces.map(|space| dungeon.model.meshes.lend(&meshes(space)));
        let material = MaterialId::of(dungeon.contents.spaces[spaces[0]].theme, crossing.surfaces[side]);
        let mesh = seal(&crossing, &kept, &gone, material);
        let mesh = Mesh { name: format!("{}_seal_{}", crossing.id, plan.spaces[spaces[0]].id()), ..mesh };
        scene.add_shape(shells[spaces[0]][0], "shell", GltfMesh::made(mesh, Solid::Seal));
    }
    scene.retain(|_, node| node.level.is_none_or(|level| options.has_level(level)));
    if scene.find(Role::Start).is_none()
        && let Some(level) = (0..plan.levels.len()).find(|&level| options.has_level(level))
        && let Some(parent) = scene.find(Role::Level(level))
    {
        let (at, facing) = arrival(dungeon, level);
        let under = plan.sectors_at(Point::near(at)).find(|&sector| plan.level_of(sector) == level);
        let start = scene.add(parent, "start".to_owned(), NodeKind::Model(Role::Start), None);
        start.translation =
            lift(at, under.map_or(plan.levels[level].elevation, |sector| plan.sectors[sector].floor));
        start.rotation = Quat::from_rotation_y(-angle_of(facing.perp()) as f32);
    }
}

fn crossings(plan: &Plan) -> impl Iterator<Item = Descent> {
    let stairs = plan.stairs().filter_map(|stair| {
        let [_, foot] = plan.stair_ends(stair);
        Some(Descent {
            id: plan.spaces[stair].id(),
            sectors: [plan.sector_of(foot), plan.across(foot)?],
            bounds: Bounds::of(plan.ends(foot)),
            surfaces: [Surface::Wall; 2],
        })
    });
    let pits = plan.pits.iter().enumerate().map(|(index, pit)| Descent {
        id: pit_id(index),
        sectors: [pit.top, pit.bottom],
        bounds: Bounds::of(plan.outline(pit.top).iter().copied()),
        surfaces: [Surface::Floor, Surface::Ceiling],
    });
    stairs.chain(pits)
}

/// A fan of triangles on the very edges that the shell which is `gone` had with the one that is `kept`.
fn seal(crossing: &Descent, kept: &[Arc<Mesh>], gone: &[Arc<Mesh>], material: MaterialId) -> Mesh {
    let near = crossing.bounds.grown(STRAY);
    let edges_near = |shell: &[Arc<Mesh>]| -> Vec<(Vec3, Vec3)> {
        let is_near = |at: Vec3| near.meets(Bounds::of([Point::near(at.xz().as_dvec2())]));
        let mut found = Vec::new();
        for triangle in shell.iter().flat_map(|mesh| mesh.solid_parts()).flat_map(|part| part.triangles()) {
            let corners = triangle.map(|corner| corner.position);
            found.extend(edges(&corners).filter(|&(a, b)| is_near(a) && is_near(b)));
        }
        found
    };
    let key = |a: Vec3, b: Vec3| [a, b].map(|at| (at + 0.0).to_array().map(f32::to_bits));
    let open: HashSet<_> = edges_near(kept).into_iter().map(|(a, b)| key(b, a)).collect();
    let rim: Vec<_> = edges_near(gone).into_iter().filter(|&(a, b)| open.contains(&key(a, b))).collect();
    let middle = (rim.iter().map(|(a, _)| a.as_dvec3()).sum::<DVec3>() / rim.len() as f64).as_vec3();
    let normal = rim.iter().map(|&(a, b)| (a - middle).cross(b - middle)).sum::<Vec3>().normalize_or(Vec3::Y);
    let mut mesh = Mesh::default();
    // From above, only the floor over a pit belongs in the picture.
    let part = mesh.part(material, if normal.y > 0.5 { Layer::Low } else { Layer::High });
    rim.into_iter().for_each(|(a, b)| part.flat([a, b, middle], [[0, 1, 2]], normal));
    mesh
}

/// Where one comes down to a level, and the way one faces. Without a stair, the middle of a room.
fn arrival(dungeon: &Dungeon, level: usize) -> (DVec2, DVec2) {
    let plan = &dungeon.plan;
    let mut feet = plan.stairs().filter_map(|stair| plan.twin(plan.stair_ends(stair)[1]));
    if let Some(foot) = feet.find(|&foot| plan.level_of(plan.sector_of(foot)) == level) {
        let [a, b] = plan.ends(foot).map(Point::metres);
        let facing = (b - a).normalize().perp();
        let at = a.midpoint(b) + facing * ARRIVAL;
        let is_floor =
            |sector: usize| plan.level_of(sector) == level && plan.sectors[sector].ground.is_walkable();
        let is_free = plan.sectors_at(Point::near(at)).any(is_floor);
        return (if is_free { at } else { centroid(plan.outline(plan.sector_of(foot))) }, facing);
    }
    let spaces = &plan.levels[level].spaces;
    let room = spaces.clone().find(|&space| plan.spaces[space].is_room()).unwrap_or(spaces.start);
    (dungeon.contents.spaces[room].centre.at, DVec2::NEG_Y)
}
