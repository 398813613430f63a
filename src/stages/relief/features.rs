//! What can be cut into the floor of a room. Each keeps its openings, and all that their doors sweep, level.

use std::f64::consts::TAU;

use glam::DVec2;

use super::STEP;
use super::plot::{Parcels, extent};
use crate::base::geom::{self, Point, heading};
use crate::base::seed::Seed;
use crate::stages::sketch::{Ground, Patch, leaf_reach};

/// The depth of a tread, in metres.
const TREAD: f64 = 0.38;
/// The least width of the floor that is left, in metres.
const AISLE: f64 = 2.0;
/// In metres: the widths of a gallery, a channel and its bridge, and the length of the floor at the foot of their steps.
const GALLERY: f64 = 2.3;
const CHANNEL: f64 = 2.2;
const BRIDGE: f64 = 2.4;
const LANDING: f64 = 1.4;

/// A room's floor, with the edges where it opens on other spaces.
#[derive(Clone)]
pub(super) struct RoomPlot<'a> {
    pub parcels: Parcels,
    pub openings: &'a [[Point; 2]],
}

/// The floor that stays level beside an opening, in metres.
fn apron([from, to]: [Point; 2]) -> f64 {
    leaf_reach(from.metres().distance(to.metres())).clamp(1.2, 2.4) + 0.1
}

fn risers(first: f64, count: i32) -> impl Iterator<Item = f64> {
    (0..count).map(move |riser| first + f64::from(riser) * TREAD)
}

impl RoomPlot<'_> {
    fn outline(&self) -> &[Point] {
        &self.parcels.all[0].outline
    }

    /// Whether no opening comes near the band between two places along `way`.
    fn is_clear(&self, way: DVec2, [from, to]: [f64; 2]) -> bool {
        self.openings.iter().all(|opening| {
            let [low, high] = extent(opening, way);
            // A leaf sweeps what lies before its opening, and nothing beside that.
            let facing = (opening[1].metres() - opening[0].metres()).normalize_or_zero().perp_dot(way).abs();
            let reach = 0.5 + apron(*opening) * facing;
            high + reach <= from || to <= low - reach
        })
    }

    /// The far end of the room along `way` rises by some steps. Gives the middle of that.
    pub fn dais(&mut self, way: DVec2, steps: i32) -> Option<DVec2> {
        let [near, far] = extent(self.outline(), way);
        let usual = ((far - near) * 0.27).clamp(2.7, 4.4);
        let (parcels, top) = [0.0, -0.4, 0.4, 0.8, -0.8, 1.2, 1.6].into_iter().find_map(|more| {
            let foot = far - (usual + more) - f64::from(steps - 1) * TREAD;
            (usual + more > 2.2 && foot - near > 1.5 * AISLE && self.is_clear(way, [foot, far]))
                .then_some(())?;
            let mut parcels = self.parcels.clone();
            let top = parcels.flight(0, way, risers(foot, steps), STEP)?;
            let outline = &parcels.all[top].outline;
            let [left, right] = extent(outline, way.perp());
            (right - left > 3.4 && geom::area(outline) > 0.6 * (right - left) * (usual + more))
                .then_some((parcels, top))
        })?;
        self.parcels = parcels;
        Some(geom::centroid(&self.parcels.all[top].outline))
    }

    /// A walk along the wall at the far end of `way`, with a rail, and steps up to it from both its ends.
    pub fn gallery(&mut self, way: DVec2, steps: i32) -> Option<()> {
        let [near, far] = extent(self.outline(), way);
        (far - near > GALLERY + 2.5 * AISLE && self.is_clear(way, [far - GALLERY - 0.8, far]))
            .then_some(())?;
        let (strip, ends) = self.parcels.cut(0, way, far - GALLERY, 1.0)?;
        let [from, to] = extent(&ends, way.perp());
        let (run, outline) = (LANDING + f64::from(steps - 1) * TREAD, &self.parcels.all[strip].outline);
        let is_plain = (geom::area(outline) - (to - from) * GALLERY).abs() < 0.7
            && self.parcels.holes.iter().all(|hole| !geom::contains(outline, hole[0]));
        (is_plain && to - from > 2.0 * run + 2.5).then_some(())?;
        self.parcels.all[strip].is_railed = true;
        let walk = self.parcels.flight(strip, way.perp(), risers(from + LANDING, steps), STEP)?;
        self.parcels.flight(walk, way.perp(), risers(to - run, steps), -STEP).map(drop)
    }

    /// Water that runs across `way` from wall to wall, with a bridge, and steps down to it at both ends.
    pub fn channel(&mut self, way: DVec2, steps: i32) -> Option<()> {
        let [near, far] = extent(self.outline(), way);
        let bank = [0.0, -1.0, 1.0, -2.0, 2.0]
            .into_iter()
            .map(|shift| near.midpoint(far) + shift - CHANNEL / 2.0)
            .find(|&bank| {
                (bank - near).min(far - bank - CHANNEL) > 1.5 * AISLE
                    && self.is_clear(way, [bank - 0.6, bank + CHANNEL + 0.6])
            })?;
        let (bed, one) = self.parcels.cut(0, way, bank, 1.0)?;
        let (_, other) = self.parcels.cut(bed, way, bank + CHANNEL, 1.0)?;
        let [one, other] = [one, other].map(|ends| extent(&ends, way.perp()));
        let [from, to] = [one[0].max(other[0]), one[1].min(other[1])];
        let (outline, run) = (&self.parcels.all[bed].outline, LANDING + f64::from(steps - 2) * TREAD);
        let is_plain = geom::area(outline) > 0.97 * (to - from) * CHANNEL
            && self.parcels.holes.iter().all(|hole| !geom::contains(outline, hole[0]));
        (is_plain && to - from > 2.0 * (run + 1.5) + BRIDGE).then_some(())?;
        let level = self.parcels.all[bed].height;
        self.parcels.all[bed].height -= STEP;
        let first = self.parcels.flight(bed, way.perp(), risers(from + LANDING, steps - 1), -STEP)?;
        let (bridge, _) = self.parcels.cut(first, way.perp(), (from + to - BRIDGE) / 2.0, 0.0)?;
        let (second, _) = self.parcels.cut(bridge, way.perp(), (from + to + BRIDGE) / 2.0, 0.0)?;
        let last = self.parcels.flight(second, way.perp(), risers(to - run, steps - 1), STEP)?;
        let all = &mut self.parcels.all;
        [first, second].into_iter().for_each(|water| all[water].is_wet = true);
        [bed, last].into_iter().for_each(|end| all[end].ground = Ground::Step);
        (all[bridge].height, all[bridge].is_railed) = (level, true);
        Some(())
    }

    /// Whether a ring leaves room before the walls, the openings and all that stands on the floor.
    fn has_room_for(&self, ring: &[Point]) -> bool {
        let keeps_from = |line: [Point; 2], margin: f64| !geom::is_within(margin, ring, &line);
        let keeps_off = |other: &[Point], margin| geom::edges(other).all(|(a, b)| keeps_from([a, b], margin));
        self.openings.iter().all(|&opening| keeps_from(opening, apron(opening)))
            && self.parcels.holes.iter().all(|hole| keeps_off(hole, 0.1))
            && keeps_off(self.outline(), 0.6 * AISLE)
    }

    /// Steps all round, from the first of `rings` in to the last. Each has as many corners.
    fn terrace(&mut self, rings: &[Vec<Point>], rise: i32, is_wet: bool) {
        let floor = Patch { outline: Vec::new(), ..self.parcels.all[0] };
        for (step, pair) in (1..).zip(rings.windows(2)) {
            let treads =
                geom::edges(&pair[0]).zip(geom::edges(&pair[1])).map(|((a, b), (d, c))| vec![a, b, c, d]);
            self.parcels.all.extend(treads.map(|outline| Patch {
                outline,
                ground: Ground::Step,
                height: floor.height + step * rise,
                ..floor
            }));
        }
        self.parcels.all.push(Patch {
            outline: rings[rings.len() - 1].clone(),
            height: floor.height + rings.len() as i32 * rise,
            is_wet,
            ..floor
        });
        self.parcels.holes.push(rings[0].iter().rev().copied().collect());
    }

    /// The middle of the room sinks, or rises if `steps` is over 0. With a `wild` seed it is no regular shape.
    pub fn island(&mut self, steps: i32, is_wet: bool, wild: Option<Seed>) -> Option<()> {
        let (middle, [x, z]) =
            (geom::centroid(self.outline()), [DVec2::X, DVec2::Y].map(|way| extent(self.outline(), way)));
        let size = DVec2::new(x[1] - x[0], z[1] - z[0]);
        let is_square = wild.is_none() && geom::area(self.outline()) > 0.92 * size.element_product();
        let (treads, tread) = (f64::from(steps.abs() - 1), if wild.is_some() { 1.6 * TREAD } else { TREAD });
        let ring = |half: DVec2| -> Vec<Point> {
            let sides = if half.x > 3.0 { 16 } else { 12 };
            let round = |side: u32| {
                let way = heading(TAU * (f64::from(side) + 0.5) / f64::from(sides));
                way * wild.map_or(1.0, |seed| 0.9 + 0.22 * seed.noise(way * 0.9 + 0.37))
            };
            let corners = match is_square {
                true => [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(DVec2::from).to_vec(),
                false => (0..sides).map(round).collect(),
            };
            corners.into_iter().map(|corner| Point::near(middle + corner * half)).collect()
        };
        let widest = (if is_square { size } else { DVec2::splat(size.min_element()) } / 2.0
            - (size.min_element() * 0.24).max(AISLE))
        .min(DVec2::splat(8.0));
        let halves = (0..6)
            .map(|less| widest - 0.5 * f64::from(less))
            .take_while(|half| half.min_element() > treads * tread + 1.1);
        let half = halves.into_iter().find(|&half| {
            geom::contains(self.outline(), Point::near(middle)) && self.has_room_for(&ring(half))
        })?;
        let outer = ring(half);
        let inward = |step: i32| {
            let share = 1.0 - f64::from(step) * tread / half;
            outer.iter().map(|corner| Point::near(middle + (corner.metres() - middle) * share)).collect()
        };
        self.terrace(&Vec::from_iter((0..steps.abs()).map(inward)), STEP * steps.signum(), is_wet);
        Some(())
    }

    /// Sinks the water that fills a hole, with a step all round it if there is room.
    pub fn pool(&mut self, hole: usize, steps: i32) -> Option<()> {
        let shore = Vec::from_iter(self.parcels.holes.remove(hole).into_iter().rev());
        let middle = geom::centroid(&shore);
        let grown = 1.0 + TREAD / geom::depth_in(&shore, middle);
        geom::is_convex(&shore).then_some(())?;
        let outer = Vec::from_iter(
            shore.iter().map(|corner| Point::near(middle + (corner.metres() - middle) * grown)),
        );
        let rings = [outer, shore];
        let first = usize::from(steps < 2 || !self.has_room_for(&rings[0]));
        self.terrace(&rings[first..], -STEP, true);
        Some(())
    }
}
