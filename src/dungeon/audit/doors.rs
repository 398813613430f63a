//! Does each door reach from wall to wall, and leave room to pass when it is open?

use glam::{Affine3A, DVec2, Vec2, Vec3Swizzles};

use super::{Fault, Flaw, ROUTE_HEIGHT, ROUTE_WIDTH};
use crate::base::geom::{edges, metres};
use crate::dungeon::Dungeon;
use crate::stages::model::{Layer, Mesh, Part, Role};
use crate::stages::plan::door_id;
use crate::stages::sketch::DoorKind;
use crate::theme::texture::MaterialId;

/// How many places across a doorway are tried. Even, so none is the joint between two leaves.
const SAMPLES: u32 = 12;
/// How far off a triangle a place may be and still count as covered, in metres. A frame and its leaves are placed one by
/// one in `f32`, so the joint between them is not exact.
const HAIRLINE: f32 = 0.0005;

pub(super) fn faults(dungeon: &Dungeon) -> Vec<Fault> {
    let (plan, model) = (&*dungeon.plan, &*dungeon.model);
    // The frame and the leaves of each door.
    let mut nodes = vec![[Vec::new(), Vec::new()]; plan.doorways.len()];
    for (node, placement) in model.nodes.iter().zip(model.placements()) {
        match (node.role, node.mesh) {
            (Role::Frame(doorway), Some(mesh)) => nodes[doorway][0].push((mesh, placement)),
            (Role::Leaf { doorway, .. }, Some(mesh)) => nodes[doorway][1].push((mesh, placement)),
            _ => {}
        }
    }
    let mut faults = Vec::new();
    for (index, (doorway, nodes)) in plan.doorways.iter().zip(nodes).enumerate() {
        let (sector, [from, to]) = (&plan.sectors[doorway.sector], doorway.span);
        let (width, height) = (from.distance(to), metres(model.ceilings[doorway.sector] - sector.floor));
        let [frame, leaves] = [0, 1]
            .map(|kind| silhouette(dungeon, &nodes[kind], kind == 1, doorway.span, metres(sector.floor)));
        let spread = |low: f64, high: f64| {
            (0..SAMPLES).map(move |step| low + (high - low) * f64::from(step) / f64::from(SAMPLES - 1))
        };
        let across = |low, high, heights: [f64; 3]| {
            spread(low, high).flat_map(move |x| heights.map(|y| DVec2::new(x, y).as_vec2()))
        };

        let walled =
            sector.edges.clone().map(|edge| plan.twin(edge).is_some()).eq([true, false, true, false]);
        let is_arch = dungeon.contents.doors[index].kind == DoorKind::Arch;
        // A portcullis and a grille are solid only along their rails.
        let is_grate = matches!(dungeon.contents.doors[index].kind, DoorKind::Portcullis | DoorKind::OneWay);
        let must_fill = |at: &Vec2| {
            !(is_arch || is_grate && at.y != 1.3)
                || f64::from(at.y) > height - 0.1
                || (f64::from(at.x) - width / 2.0).abs() > width / 2.0 - 0.1
        };
        let mut samples = across(0.005, width - 0.005, [0.01, 1.3, height - 0.005]).filter(must_fill);
        let spans = walled && samples.all(|at| [&frame, &leaves].iter().any(|it| covers(it, at, HAIRLINE)));
        let mut route = across(
            (width - ROUTE_WIDTH) / 2.0,
            (width + ROUTE_WIDTH) / 2.0,
            [0.01, 1.3, ROUTE_HEIGHT - 0.001],
        );
        let blocked = width < ROUTE_WIDTH || route.any(|at| covers(&frame, at, 0.0));
        let flaws = [(!spans).then_some(Flaw::DoorGap), blocked.then_some(Flaw::NarrowDoor)];
        faults.extend(flaws.into_iter().flatten().map(|flaw| Fault {
            flaw,
            id: door_id(index),
            at: from.midpoint(to),
        }));
    }
    faults
}

/// The triangles that stand in a doorway, as seen through it: across from its start, and up.
fn silhouette(
    dungeon: &Dungeon,
    nodes: &[(usize, Affine3A)],
    are_leaves: bool,
    [from, to]: [DVec2; 2],
    floor: f64,
) -> Vec<[Vec2; 3]> {
    let along = (to - from).normalize();
    let mut seen = Vec::new();
    for &(mesh, placement) in nodes {
        let placement = placement.as_daffine3();
        let (own, mut slab) = (&dungeon.model.meshes[mesh], Mesh::default());
        // A user's leaf may be a grate, so its box stands for it.
        if are_leaves && own.source.is_some() {
            let [min, max] = own.corners().map(|corner| corner.xy());
            slab.part(MaterialId::OAK, Layer::Low).block(min, max, 0.1);
        }
        for triangle in own.solid_parts().chain(&slab.parts).flat_map(Part::triangles) {
            let corners = triangle.map(|corner| placement.transform_point3(corner.position.as_dvec3()));
            let flat =
                corners.map(|corner| DVec2::new((corner.xz() - from).dot(along), corner.y - floor).as_vec2());
            let in_doorway = corners.iter().all(|corner| along.perp_dot(corner.xz() - from).abs() < 0.3);
            seen.extend(
                (in_doorway && (flat[1] - flat[0]).perp_dot(flat[2] - flat[0]) > 1e-6).then_some(flat),
            );
        }
    }
    seen
}

fn covers(triangles: &[[Vec2; 3]], at: Vec2, slack: f32) -> bool {
    let is_inside = |(a, b): (Vec2, Vec2)| (b - a).perp_dot(at - a) >= -1e-6 - slack * a.distance(b);
    triangles.iter().any(|triangle| edges(triangle).all(is_inside))
}
