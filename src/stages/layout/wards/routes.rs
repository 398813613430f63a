//! Every straight, L, U and Z passage that could be dug between two ports.

use glam::IVec2;

use super::precinct::{Cutting, Precinct};
use super::space::WardPort;
use crate::base::seed::Seed;

/// How far a ray runs from a port, in tiles.
const REACH: i32 = 11;
/// After how many tiles a U or a Z turns.
const LEGS: [i32; 2] = [2, 5];
/// A tile costs 1. This is for an end that is not in the middle of its wall, and twice that in a bent passage.
const OFF_CENTRE: f64 = 2.5;
const BENDS: [f64; 2] = [2.0, 5.0];
pub(super) const DEAREST: f64 = 20.0;

pub(super) struct WardRoute {
    pub cost: f64,
    pub ends: [usize; 2],
    pub cutting: Cutting,
}

#[derive(Clone, Copy)]
struct Ray {
    port: WardPort,
    space: usize,
    price: f64,
    /// The tiles from the second up to this one are free.
    length: i32,
}

/// The cheapest first. None runs further south than `front`.
pub(super) fn list(site: &Precinct, front: i32, seed: Seed) -> Vec<WardRoute> {
    let (min, max) =
        (site.claims.taken[0] - LEGS[1], (site.claims.taken[1] + LEGS[1]).min(IVec2::new(i32::MAX, front)));
    let is_free = |at: IVec2| at.cmpge(min).all() && at.cmple(max).all() && site.claims.is_free(at);
    let (mut rays, mut routes) = (Vec::new(), Vec::new());
    let mut offer = |from: &Ray, space: usize, cutting: Cutting, extra: f64| {
        let [one, other] = cutting.ends.map(|end| end.tile);
        let cost = f64::from(cutting.length()) + extra;
        if cost < DEAREST && space != from.space {
            routes.push(WardRoute {
                cost: cost + seed.at(one.x, one.y).at(other.x, other.y).unit(),
                ends: [from.space, space],
                cutting,
            });
        }
    };
    let price = |is_centred: bool| if is_centred { 0.0 } else { OFF_CENTRE };
    for (space, own) in site.spaces.iter().enumerate().filter(|(_, own)| !own.is_sealed) {
        own.ports(|port, is_centred| {
            if site.claims.owner(port.out(1)).is_some() {
                return;
            }
            let length = (2..=REACH).take_while(|&steps| is_free(port.out(steps))).last().unwrap_or(1);
            let ray = Ray { port, space, price: price(is_centred), length };
            // Each straight one is found from its western or northern end.
            for cutting in [length, length + 1]
                .map(|length| Cutting::straight(port, length))
                .into_iter()
                .filter(|_| port.way.element_sum() > 0)
            {
                if let Some((other, is_centred)) =
                    site.host_at(cutting.ends[1]).filter(|&(other, _)| !site.spaces[other].is_sealed)
                {
                    offer(&ray, other, cutting, ray.price + price(is_centred));
                }
            }
            rays.extend((length > 1).then_some(ray));
        });
    }
    // For each tile, the ray that crosses it in each of the four directions, counted from 1.
    let width = max.x - min.x + 1;
    let mut crossing = vec![0_u32; 4 * (width * (max.y - min.y + 1)).max(0) as usize];
    let slot = |at: IVec2, way: IVec2| {
        4 * ((at.y - min.y) * width + at.x - min.x) as usize
            + usize::from(way.x == 0) * 2
            + usize::from(way.element_sum() > 0)
    };
    for (number, ray) in (1..).zip(&rays) {
        (2..=ray.length).for_each(|steps| crossing[slot(ray.port.out(steps), ray.port.way)] = number);
    }
    let meeting = |at: IVec2, heading: IVec2| {
        [heading.perp(), -heading.perp()]
            .map(|way| crossing[slot(at, way)])
            .into_iter()
            .filter_map(|number| rays.get(number.checked_sub(1)? as usize))
    };
    for ray in &rays {
        let WardPort { way, .. } = ray.port;
        for bend in (2..=ray.length).map(|steps| ray.port.out(steps)).filter(|_| way.y == 0) {
            for other in meeting(bend, way) {
                offer(
                    ray,
                    other.space,
                    Cutting { ends: [ray.port, other.port], bends: [bend; 2] },
                    BENDS[0] + 2.0 * (ray.price + other.price),
                );
            }
        }
        let may_turn = ray.price == 0.0 && !site.spaces[ray.space].is_private();
        for (leg, turn) in LEGS
            .into_iter()
            .filter(|&leg| may_turn && leg <= ray.length)
            .flat_map(|leg| [(leg, way.perp()), (leg, -way.perp())])
        {
            let first = ray.port.out(leg);
            for second in (1..(DEAREST - BENDS[1]) as i32 - leg - 2)
                .map(|steps| first + turn * steps)
                .take_while(|&at| is_free(at))
                .skip(1)
            {
                for other in meeting(second, turn) {
                    offer(
                        ray,
                        other.space,
                        Cutting { ends: [ray.port, other.port], bends: [first, second] },
                        BENDS[1] + 2.0 * other.price,
                    );
                }
            }
        }
    }
    routes.sort_unstable_by_key(|route| route.cost.to_bits());
    routes
}
