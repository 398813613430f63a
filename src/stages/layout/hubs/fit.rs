//! Works out how large each room can be and where each link's mouths lie.

use std::f64::consts::{PI, TAU};

use glam::DVec2;

use super::{HubWalls, Network, SHORTEST_LINK};
use crate::base::geom::{Point, angle_of, edges};
use crate::stages::sketch::ROCK;

/// The reach of a hub that just holds its corridor's corners, in half widths: a little over √2.
const CORNER_REACH: f64 = 1.42;

/// One end of a link. Distances run from its hub along the link, in metres.
pub(super) struct End {
    pub hub: usize,
    pub direction: DVec2,
    pub angle: f64,
    /// The angle from this end round to the next at its hub.
    pub wedge: f64,
    pub length: f64,
    /// The nearest that the mouth can be without cutting into the links beside it.
    need: f64,
    /// The farthest that the mouth or a door can be.
    pub farthest: f64,
    pub mouth: f64,
}

impl End {
    /// The two corners across the corridor at `distance`, in the order of the hub's outline.
    pub fn section(&self, network: &Network, distance: f64) -> [Point; 2] {
        let middle = network.hubs[self.hub].at + self.direction * distance;
        [-0.5, 0.5].map(|side| Point::near(middle + self.direction.perp() * (side * network.corridor_width)))
    }
}

pub(super) struct Fit {
    /// Link `n` has the ends `2n` and `2n + 1`.
    pub ends: Vec<End>,
    /// The ends at each hub, by angle.
    pub around: Vec<Vec<usize>>,
    /// 0 for a hub that is not round.
    pub radii: Vec<f64>,
}

impl Fit {
    pub fn new(network: &Network) -> Self {
        let half = network.corridor_width / 2.0;
        let is_room = |hub: usize| network.hubs[hub].room.is_some();
        let mut around = vec![Vec::new(); network.hubs.len()];
        let mut ends = Vec::with_capacity(network.links.len() * 2);
        for [hub, other] in network.links.iter().flat_map(|&[a, b]| [[a, b], [b, a]]) {
            let (direction, length) = (network.hubs[other].at - network.hubs[hub].at).normalize_and_length();
            let need = if is_room(hub) { half + 0.2 } else { 0.3 };
            around[hub].push(ends.len());
            ends.push(End {
                hub,
                direction,
                angle: angle_of(direction),
                wedge: TAU,
                length,
                need,
                farthest: 0.0,
                mouth: 0.0,
            });
        }
        for list in around.iter_mut().filter(|list| list.len() > 1) {
            list.sort_by(|&a, &b| ends[a].angle.total_cmp(&ends[b].angle));
            for (end, next) in edges(list) {
                let wedge = (ends[next].angle - ends[end].angle).rem_euclid(TAU);
                ends[end].wedge = wedge;
                if wedge < PI {
                    let slope = 1.0 / libm::tan(wedge / 2.0);
                    let need = half * slope + 0.2 * slope.max(1.0);
                    [end, next].into_iter().for_each(|end| ends[end].need = ends[end].need.max(need));
                }
            }
        }
        for end in 0..ends.len() {
            let (own, far) = (&ends[end], &ends[end ^ 1]);
            let share = if is_room(far.hub) { 0.5 } else { 1.0 };
            ends[end].farthest = own.need + share * (own.length - own.need - far.need - SHORTEST_LINK);
        }
        let mut fit = Self { ends, around, radii: Vec::new() };
        fit.radii = (0..network.hubs.len()).map(|hub| fit.radius(network, hub)).collect();
        for end in &mut fit.ends {
            end.mouth = match network.hubs[end.hub].walls() {
                Some(HubWalls::Given(corners)) => wall_ahead(corners, end.direction),
                _ => end.need.max(rim(fit.radii[end.hub], half)),
            };
        }
        fit
    }

    fn radius(&self, network: &Network, hub: usize) -> f64 {
        let Some(&HubWalls::Round { radius, .. }) = network.hubs[hub].walls() else { return 0.0 };
        let (half, centre) = (network.corridor_width / 2.0, network.hubs[hub].at);
        let mut radius = radius.max(CORNER_REACH * half).min(network.spacing / 2.0);
        for neighbour in neighbours(network, hub) {
            let other = &network.hubs[neighbour];
            let gap = centre.distance(other.at) - ROCK;
            radius = radius.min(if other.room.is_some() { gap / 2.0 } else { gap - CORNER_REACH * half });
            for &end in self.around[neighbour].iter().filter(|&&end| self.ends[end ^ 1].hub != hub) {
                let End { direction, length, .. } = self.ends[end];
                let nearest = other.at + direction * (centre - other.at).dot(direction).clamp(0.0, length);
                radius = radius.min(centre.distance(nearest) - half - ROCK);
            }
        }
        self.around[hub].iter().map(|&end| libm::hypot(self.ends[end].farthest, half)).fold(radius, f64::min)
    }
}

/// How far along a link its walls meet a circle around the hub.
pub(super) fn rim(radius: f64, half_width: f64) -> f64 {
    (radius * radius - half_width * half_width).max(0.0).sqrt()
}

/// How far from the hub the wall is that stands square across `direction`.
fn wall_ahead(corners: &[DVec2], direction: DVec2) -> f64 {
    let crossed = edges(corners).find(|&(a, b)| direction.perp_dot(a) < 0.0 && direction.perp_dot(b) >= 0.0);
    crossed.map_or(0.0, |(corner, _)| corner.dot(direction))
}

/// The up to eight hubs around one on the grid.
fn neighbours(network: &Network, hub: usize) -> impl Iterator<Item = usize> {
    let stride = network.stride;
    let near = |middle: usize| middle.saturating_sub(1)..=middle + 1;
    near(hub / stride)
        .flat_map(move |line| {
            near(hub % stride).filter(move |&at| at < stride).map(move |at| line * stride + at)
        })
        .filter(move |&other| other != hub && other < network.hubs.len())
}
