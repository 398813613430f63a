//! A body with gravity and collision. It moves from sector to sector only through open edges, so no
//! speed and no length of frame can take it out of the dungeon.

use glam::{DVec2, DVec3};

use super::{Blocker, Spot};
use crate::base::geom::{self, Point, metres, mm};
use crate::stages::plan::{Crossing, Plan};
use crate::stages::sketch::{Ground, JAMB, RISE};

/// In metres.
pub(crate) const RADIUS: f64 = 0.35;
/// The furthest that it moves between two tests for collision, in metres.
const STRIDE: f64 = 0.08;
const GRAVITY: f64 = 9.81;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Body {
    pub spot: Spot,
    /// The height of its feet.
    height: f64,
    /// Its speed downward while it is in the air.
    falling: Option<f64>,
}

impl Body {
    pub fn new(plan: &Plan, spot: Spot) -> Self {
        Self { spot, height: spot.position(plan).y, falling: None }
    }

    pub fn feet(&self) -> DVec3 {
        DVec3::new(self.spot.at.x, self.height, self.spot.at.y)
    }

    pub fn is_falling(&self) -> bool {
        self.falling.is_some()
    }

    /// Moves at `velocity`, sliding along whatever is in the way, such as `props` or a door
    /// that `is_shut`.
    pub fn advance(
        &mut self,
        plan: &Plan,
        velocity: DVec2,
        seconds: f64,
        props: &[Blocker],
        is_shut: impl Fn(usize) -> bool,
    ) {
        let steps = (velocity.length() * seconds / STRIDE).max(seconds * 120.0).ceil();
        for _ in 0..steps as u32 {
            self.step(plan, velocity * seconds / steps, props, &is_shut);
            self.fall(plan, seconds / steps);
        }
    }

    /// The sector beyond an edge, if the body can get there.
    fn beyond(&self, plan: &Plan, edge: usize) -> Option<usize> {
        match plan.crossing(edge) {
            Crossing::Walk(next) | Crossing::Drop(next) if self.falling.is_none() => Some(next),
            _ => None,
        }
    }

    fn obstacles(&self, plan: &Plan, is_shut: &impl Fn(usize) -> bool) -> Vec<Blocker> {
        let (mut sectors, mut obstacles, mut index) = (vec![self.spot.sector], Vec::new(), 0);
        while let Some(&sector) = sectors.get(index) {
            index += 1;
            for edge in plan.sectors[sector].edges.clone() {
                let ends = plan.ends(edge).map(Point::metres);
                if geom::nearest_on(ends, self.spot.at).distance(self.spot.at) < RADIUS + STRIDE * 2.0 {
                    match self.beyond(plan, edge) {
                        // What lies under a drop is not in the way of who is still above it.
                        Some(next) if plan.crossing(edge) == Crossing::Drop(next) => {}
                        Some(next) => sectors.extend((!sectors.contains(&next)).then_some(next)),
                        None => obstacles.push((ends, 0.0)),
                    }
                }
            }
            if plan.sectors[sector].ground == Ground::Pillar {
                obstacles.push(([geom::centroid(plan.outline(sector)); 2], plan.column_radius(sector)));
            }
            if let Some(doorway) = plan.doorway_at(sector) {
                let span = plan.doorways[doorway].span;
                obstacles.extend(
                    span.map(|jamb| ([jamb; 2], JAMB))
                        .into_iter()
                        .chain(is_shut(doorway).then_some((span, 0.05))),
                );
            }
        }
        obstacles
    }

    fn step(&mut self, plan: &Plan, motion: DVec2, props: &[Blocker], is_shut: &impl Fn(usize) -> bool) {
        let (from, mut obstacles) = (self.spot.at, self.obstacles(plan, is_shut));
        let is_near = |&&(line, margin): &&Blocker| {
            geom::nearest_on(line, from).distance(from) < margin + RADIUS + STRIDE * 2.0
        };
        obstacles.extend(props.iter().filter(is_near));
        // In a shaft the body grows back to its size as it drops, so the rim eases it in.
        let radius = self.falling.map_or(RADIUS, |speed| (0.02 + speed * 0.1).min(RADIUS));
        let mut to = from + motion;
        for &(line, margin) in obstacles.iter().cycle().take(obstacles.len() * 4) {
            let nearest = geom::nearest_on(line, to);
            // The side that it comes from decides which way is out.
            let out = (from - geom::nearest_on(line, from)).normalize_or_zero();
            let away = (to - nearest).try_normalize().filter(|away| away.dot(out) > 0.0).unwrap_or(out);
            if (to - nearest).dot(away) < radius + margin {
                to = nearest + away * (radius + margin);
            }
        }
        let to = from + (to - from).clamp_length_max(STRIDE * 1.5);
        // Wedged between two things, the pushes above cannot both hold.
        let clearance = |at: DVec2| {
            obstacles
                .iter()
                .map(|&(line, margin)| geom::nearest_on(line, at).distance(at) - margin)
                .fold(radius, f64::min)
        };
        if clearance(to) >= (radius * 0.9).min(clearance(from))
            && let Some(sector) = self.cross(plan, from, to)
        {
            self.spot = Spot { sector, at: to };
        }
    }

    /// The sector that a straight move ends in, unless it meets a closed edge.
    fn cross(&self, plan: &Plan, from: DVec2, to: DVec2) -> Option<usize> {
        let mut sector = self.spot.sector;
        // A move is short, so only a corner where many sectors meet takes more than two rounds.
        for _ in 0..16 {
            let leaves_by = |edge: usize| {
                let [a, b] = plan.ends(edge).map(Point::metres);
                let straddles =
                    (to - from).perp_dot(a - from) <= 0.0 && (to - from).perp_dot(b - from) >= 0.0;
                ((b - a).perp_dot(to - a) < 0.0).then_some((straddles, edge))
            };
            match plan.sectors[sector].edges.clone().filter_map(leaves_by).max() {
                Some((_, edge)) => sector = self.beyond(plan, edge)?,
                None => return Some(sector),
            }
        }
        None
    }

    fn fall(&mut self, plan: &Plan, seconds: f64) {
        let sector = &plan.sectors[self.spot.sector];
        let floor = metres(sector.floor);
        let reach = if self.falling.is_none() { RISE } else { 0 };
        if sector.ground != Ground::Pit && mm(self.height) - sector.floor <= reach {
            (self.height, self.falling) = (floor, None);
            return;
        }
        let speed = self.falling.unwrap_or_default() + GRAVITY * seconds;
        (self.height, self.falling) = (self.height - speed * seconds, Some(speed));
        if self.height < floor {
            match plan.pits.iter().find(|pit| pit.top == self.spot.sector) {
                Some(pit) => self.spot.sector = pit.bottom,
                None => (self.height, self.falling) = (floor, None),
            }
        }
    }
}
