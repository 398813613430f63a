//! Does each open leaf keep out of the rock and of other spaces, and leave room to pass?

use std::collections::BTreeMap;
use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Quat, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::{Fault, Flaw, ROUTE_HEIGHT, ROUTE_WIDTH};
use crate::base::geom::{self, Bounds, Point, metres};
use crate::dungeon::Dungeon;
use crate::stages::model::Role;
use crate::stages::plan::door_id;
use crate::stages::sketch::Ground;

/// A leaf that reaches no further than this into something only touches it, in metres.
const TOUCH: f32 = 0.015;

/// The box around a leaf that is open.
struct Open {
    outline: [Point; 4],
    /// Its lowest and highest point, in metres.
    heights: [f64; 2],
    /// How far it has turned, in radians.
    angle: f32,
    is_raised: bool,
}

pub(super) fn faults(dungeon: &Dungeon) -> Vec<Fault> {
    let (plan, model, mut boxes) = (&*dungeon.plan, &*dungeon.model, FxHashMap::default());
    // By their doorway and their frame.
    let mut doors = BTreeMap::<_, Vec<Open>>::new();
    for (node, shut) in model.nodes.iter().zip(model.placements()) {
        if let (Role::Leaf { doorway, open_angle, lift, .. }, Some(mesh)) = (node.role, node.mesh) {
            let opening =
                Affine3A::from_rotation_translation(Quat::from_rotation_y(open_angle), Vec3::Y * lift);
            let corners = *boxes.entry(mesh).or_insert_with(|| model.meshes[mesh].corners());
            doors.entry((doorway, node.parent)).or_default().push(Open::new(
                corners,
                shut * opening,
                open_angle.abs(),
                lift > 0.0,
            ));
        }
    }
    let mut faults = Vec::new();
    for ((index, _), leaves) in doors {
        let doorway = &plan.doorways[index];
        let [from, to] = doorway.span;
        let is_narrow = match &leaves[..] {
            [] => false,
            [Open { is_raised: true, .. }, ..] => {
                let lowest = metres(plan.sectors[doorway.sector].floor) + ROUTE_HEIGHT;
                leaves.iter().any(|leaf| leaf.heights[0] < lowest)
            }
            // They take only their own depth, and the width of the frame has a flaw of its own.
            all if all.iter().all(|leaf| leaf.angle >= FRAC_PI_2 - 1e-3) => false,
            [one] => [from, to].iter().all(|&end| geom::gap(&one.outline, &[Point::near(end)]) < ROUTE_WIDTH),
            [one, other, ..] => geom::gap(&one.outline, &other.outline) < ROUTE_WIDTH,
        };
        let strikes = leaves.iter().any(|leaf| leaf.strikes(dungeon, doorway.sector));
        let flaws = [strikes.then_some(Flaw::LeafStrikes), is_narrow.then_some(Flaw::LeafInTheWay)];
        let fault = |flaw| Fault { flaw, id: door_id(index), at: from.midpoint(to) };
        faults.extend(flaws.into_iter().flatten().map(fault));
    }
    faults
}

impl Open {
    fn new([min, max]: [Vec3; 2], placement: Affine3A, angle: f32, is_raised: bool) -> Self {
        // The heel of a leaf, which is behind its hinge, turns in a socket of the wall.
        let min = if is_raised { min } else { min.with_x(min.x.max(0.0)) };
        let (min, max) = (min + TOUCH, max - TOUCH);
        let place = |(x, z)| Point::near(placement.transform_point3(Vec3::new(x, 0.0, z)).xz().as_dvec2());
        Self {
            outline: [(min.x, min.z), (max.x, min.z), (max.x, max.z), (min.x, max.z)].map(place),
            heights: [min.y, max.y].map(|y| f64::from(placement.translation.y + y)),
            angle,
            is_raised,
        }
    }

    /// A portcullis rises into the rock over its own doorway, and any other leaf stands in the air.
    fn strikes(&self, dungeon: &Dungeon, own: usize) -> bool {
        let (plan, model, [bottom, top]) = (&*dungeon.plan, &*dungeon.model, self.heights);
        let is_level_with = |&sector: &usize| {
            metres(plan.sectors[sector].floor) < top && metres(model.ceilings[sector]) > bottom
        };
        let is_met = |sector: usize| geom::overlap(&self.outline, plan.outline(sector));
        let mut near = plan.sectors_near(Bounds::of(self.outline)).filter(is_level_with);
        if self.is_raised {
            return near.any(|sector| sector != own && is_met(sector));
        }
        near.any(|index| {
            let sector = &plan.sectors[index];
            let is_taken = match sector.ground {
                Ground::Doorway(_) => index != own,
                Ground::Pillar => {
                    let middle = Point::near(geom::centroid(plan.outline(index)));
                    geom::gap(&self.outline, &[middle]) < plan.column_radius(index)
                }
                _ => metres(sector.floor) > bottom || metres(model.springs[index]) < top,
            };
            let mut walls = sector.edges.clone().filter(|&edge| plan.twin(edge).is_none());
            is_taken && is_met(index) || walls.any(|wall| geom::gap(&self.outline, &plan.ends(wall)) == 0.0)
        })
    }
}
