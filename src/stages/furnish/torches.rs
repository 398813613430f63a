//! Spreads torches along the walls of a space.

use glam::DVec2;

use super::Look;
use super::shape::Footprint;
use super::swings::is_swept;
use crate::base::geom::Point;
use crate::base::seed::Seed;
use crate::stages::plan::Plan;
use crate::stages::sketch::{Ground, SpaceKind, WAY_IN};

/// A wall shorter than this holds no torch, in metres.
const SHORTEST_WALL: f64 = 0.3;
/// On a wall up to this long a torch hangs in the middle, and on others half this from the ends.
const CENTRED_WALL: f64 = 3.0;
/// How far a torch reaches from the foot of its wall, in metres.
const REACH: f64 = 0.45;
/// A corridor has two walls, and is darker than a room.
const CORRIDOR_THINNING: f64 = 2.6;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Torch {
    /// The wall that it hangs on.
    pub edge: usize,
    pub at: DVec2,
    /// In candela.
    pub strength: f64,
}

pub(super) fn place(plan: &Plan, space: usize, look: &Look, seed: Seed) -> Vec<Torch> {
    let space = &plan.spaces[space];
    // Daylight comes in there.
    if space.has_tag(WAY_IN) {
        return Vec::new();
    }
    if space.label.kind == SpaceKind::Stair {
        let middle = space.sectors.start + space.sectors.len() / 2;
        let edge = plan.sectors[middle].edges.start + 1;
        let [from, to] = plan.ends(edge).map(Point::metres);
        let torch = Torch { edge, at: from.midpoint(to), strength: look.torch_strength };
        // A map may have a door right before a short flight.
        return Vec::from_iter((!is_swept(plan, middle, torch.at, REACH)).then_some(torch));
    }
    let walls = space.rings.iter().flatten().filter_map(|&edge| {
        let [from, to] = plan.ends(edge).map(Point::metres);
        let is_plain_wall =
            plan.twin(edge).is_none() && plan.sectors[plan.sector_of(edge)].ground == Ground::Floor;
        let length = from.distance(to);
        (is_plain_wall && length >= SHORTEST_WALL).then_some((edge, from, to, length))
    });
    let Some((first, ..)) = walls.clone().next() else { return Vec::new() };
    let total: f64 = walls.clone().map(|(.., length)| length).sum();
    let count = if space.is_room() {
        (total / look.torch_spacing).round().max(1.0)
    } else {
        (total / (look.torch_spacing * CORRIDOR_THINNING) + 0.2)
            .round()
            .max(f64::from(u8::from(space.has_tag("landing"))))
    };
    let (step, Point { x, z }) = (total / count, plan.points[first]);
    let mut ahead = step * (0.2 + 0.6 * seed.at(x, z).unit());
    let mut torches: Vec<Torch> = Vec::new();
    for (edge, from, to, length) in walls {
        while ahead < length {
            let margin = length.min(CENTRED_WALL) / 2.0;
            let at = from.lerp(to, ahead.min(length - margin).max(margin) / length);
            if is_swept(plan, plan.sector_of(edge), at, REACH) {
                ahead += REACH;
                continue;
            }
            if torches.last().is_none_or(|last| last.at.distance(at) > 1.0) {
                torches.push(Torch { edge, at, strength: look.torch_strength });
            }
            ahead += step;
        }
        ahead -= length;
    }
    torches
}

/// Takes down those that a leaf would strike. They are hung before it is known which doors are secret.
pub(super) fn clear(torches: &mut Vec<Torch>, swing: &Footprint) {
    torches.retain(|torch| !swing.is_within(0.0, &Footprint::disc(torch.at, REACH)));
}
