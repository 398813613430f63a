//! The straight runs of a space's walls, and which pieces of a kit fill each.

use glam::DVec2;

use super::ROUTE;
use super::shell::{Extruded, SMOOTH};
use crate::base::geom::{self, Bounds, Point, fitting, mm};
use crate::stages::plan::Plan;
use crate::stages::sketch::Ground;
use crate::theme::art::{KitPiece, WALL_RELIEF};

/// The least and the most that a piece is stretched.
pub(super) const STRETCH: [f64; 2] = [0.7, 1.42];
/// A run that bends gently at an end, and is shorter than this, is part of a curve, in metres.
const FACET: f64 = 3.0;
/// How far pieces stand out in a corridor, where open leaves lie along the walls, and the least that is worth it.
const RELIEFS: [f64; 2] = [0.06, 0.035];
/// How far the corners of a run may be off its line, in metres.
const STRAIGHT: f64 = 0.002;
/// Two widths that differ by less than this share are variants of one piece.
const ALIKE: f32 = 0.05;

pub(super) struct StraightWall {
    pub ends: [Point; 2],
    pub along: DVec2,
    pub length: f64,
    /// That of its first wall.
    pub sector: usize,
    /// The height on which its pieces stand, in millimetres.
    pub foot: i32,
    /// How far its pieces may stand out, in metres.
    pub relief: f64,
}

/// Those of one ring, in its order.
pub(super) fn of_ring(plan: &Plan, extruded: &Extruded, ring: &[usize]) -> Vec<StraightWall> {
    let kind = |edge: usize| {
        let sector = plan.sector_of(edge);
        let (own, foot) = (&plan.sectors[sector], extruded.foot(sector));
        let is_plain =
            matches!(own.ground, Ground::Floor | Ground::Pillar | Ground::Step) && own.floor >= foot;
        (is_plain && plan.twin(edge).is_none()).then_some((foot, extruded.springs()[sector]))
    };
    let way = |edge: usize| {
        let [from, to] = plan.ends(edge).map(Point::metres);
        (to - from).normalize_or_zero()
    };
    let is_on = |[from, to]: [Point; 2], at: Point| {
        geom::nearest_on([from.metres(), to.metres()], at.metres()).distance(at.metres()) < STRAIGHT
    };
    let is_in_line =
        |one: usize, other: usize| is_on([plan.points[one], plan.ends(other)[1]], plan.points[other]);
    let goes_on = |&one: &usize, &other: &usize| kind(one) == kind(other) && is_in_line(one, other);
    let first = (0..ring.len()).find(|&at| !goes_on(&ring[(at + ring.len() - 1) % ring.len()], &ring[at]));
    let turned = [&ring[first.unwrap_or(0)..], &ring[..first.unwrap_or(0)]].concat();
    let run = |walls: &[usize]| {
        let (first, last) = (walls[0], walls[walls.len() - 1]);
        let (foot, _) = kind(first)?;
        let ends = [plan.ends(first)[0], plan.ends(last)[1]];
        let (along, length) = (ends[1].metres() - ends[0].metres()).normalize_and_length();
        walls.iter().all(|&wall| is_on(ends, plan.points[wall])).then_some(())?;
        let bends = |other: usize| (SMOOTH..0.9999).contains(&way(other).dot(along));
        (length >= FACET || !(bends(plan.previous_wall(first)) || bends(plan.next_wall(last))))
            .then_some(())?;
        let mut run = StraightWall {
            ends,
            along,
            length,
            sector: plan.sector_of(first),
            foot,
            relief: WALL_RELIEF.into(),
        };
        if !plan.spaces[plan.sectors[run.sector].space].is_room() {
            run.relief = RELIEFS[0];
        }
        run.relief = run.relief.min((run.clearance(plan) - ROUTE) / 2.0);
        (run.relief >= RELIEFS[1]).then_some(run)
    };
    turned.chunk_by(goes_on).filter_map(run).collect()
}

impl StraightWall {
    /// How far it is from the nearest wall that faces it, if that matters.
    fn clearance(&self, plan: &Plan) -> f64 {
        let (reach, level) = (ROUTE + 2.0 * f64::from(WALL_RELIEF), plan.level_of(self.sector));
        let near = plan
            .sectors_near(Bounds::of(self.ends).grown(mm(reach)))
            .filter(|&it| plan.level_of(it) == level);
        let walls = near
            .flat_map(|sector| plan.sectors[sector].edges.clone())
            .filter(|&edge| plan.twin(edge).is_none());
        let faces = |ends: &[Point; 2]| {
            let [from, to] = ends.map(Point::metres);
            (to - from).dot(self.along) < -0.3 * from.distance(to)
                && [from, to].iter().all(|&end| self.along.perp_dot(end - self.ends[0].metres()) > 0.01)
        };
        walls
            .map(|wall| plan.ends(wall))
            .filter(faces)
            .map(|ends| geom::gap(&self.ends, &ends))
            .fold(reach, f64::min)
    }
}

/// The widths of the pieces that fill a length with the least stretch, and that stretch: all of one width, with
/// at most one narrower. Wider pieces win where it matters little.
pub(super) fn fill(walls: &[KitPiece], length: f64) -> Option<(Vec<f32>, f64)> {
    let mut best = None::<(f64, [f32; 2], f64)>;
    for wide in walls.iter().map(|wall| wall.size.x) {
        let narrower = walls.iter().map(|wall| wall.size.x).filter(|&other| other < wide * (1.0 - ALIKE));
        for odd in [0.0].into_iter().chain(narrower) {
            let count = fitting(length - f64::from(odd), wide.into());
            let stretch = length / (count * f64::from(wide) + f64::from(odd));
            let cost = stretch.max(stretch.recip()) + 0.3 / f64::from(wide);
            if (STRETCH[0]..=STRETCH[1]).contains(&stretch) && best.is_none_or(|(least, ..)| cost < least) {
                best = Some((cost, [wide, odd], count));
            }
        }
    }
    let (_, [wide, odd], count) = best?;
    let mut widths = vec![wide; count as usize];
    if odd > 0.0 {
        widths.insert(widths.len().div_ceil(2), odd);
    }
    Some((widths, length / (count * f64::from(wide) + f64::from(odd))))
}

/// The places in a list of the pieces that have a width.
pub(super) fn of_width(walls: &[KitPiece], width: f32) -> impl Iterator<Item = usize> + Clone {
    (0..walls.len()).filter(move |&index| (walls[index].size.x / width - 1.0).abs() < ALIKE)
}
