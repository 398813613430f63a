//! Puts a chart in a tight box, or in several where one would be mostly empty, as round a bend.

use glam::Vec2;

use super::charts::FlatTriangle;
use super::{DENSITY, GAP};
use crate::base::geom::edges;

/// A box that is this full is left whole.
const FULL: f32 = 0.72;
/// A cut is a seam in the light, so it must save more than it costs by this factor.
const SEAM: f32 = 1.12;
/// How many of a chart's triangles suggest a way to turn it.
const TRIED: usize = 5;

pub(super) struct Boxed {
    /// Their corners lie from zero to `size`.
    pub flats: Vec<FlatTriangle>,
    /// In metres. It is no higher than it is wide.
    pub size: Vec2,
}

pub(super) fn fit(flats: Vec<FlatTriangle>) -> Vec<Boxed> {
    let whole = Boxed::new(flats);
    let area = |flat: &FlatTriangle| {
        (flat.corners[1] - flat.corners[0]).perp_dot(flat.corners[2] - flat.corners[0]) / 2.0
    };
    if whole.flats.len() < 3
        || whole.flats.iter().map(area).sum::<f32>() >= FULL * whole.size.element_product()
    {
        return vec![whole];
    }
    let middle = |flat: &FlatTriangle| flat.corners.iter().map(|corner| corner.x).sum::<f32>();
    let mut left = whole.flats.clone();
    left.sort_by(|a, b| middle(a).total_cmp(&middle(b)));
    // At the middle of the box, but so that both sides shrink.
    let cut = left.partition_point(|flat| middle(flat) < 1.5 * whole.size.x);
    let least = left.len().div_ceil(8);
    let right = left.split_off(cut.clamp(least, left.len() - least));
    let pieces: Vec<Boxed> = [left, right].into_iter().flat_map(fit).collect();
    if pieces.iter().map(Boxed::cost).sum::<f32>() * SEAM < whole.cost() { pieces } else { vec![whole] }
}

impl Boxed {
    fn new(mut flats: Vec<FlatTriangle>) -> Self {
        let bounds = |along: Vec2| {
            let turned = flats.iter().flat_map(|flat| flat.corners).map(|corner| turn(corner, along));
            turned.fold((Vec2::MAX, Vec2::MIN), |(min, max), at| (min.min(at), max.max(at)))
        };
        let area = |&(_, (min, max)): &(Vec2, (Vec2, Vec2))| (max - min).element_product();
        let tried = flats.iter().step_by(flats.len().div_ceil(TRIED));
        let ways = tried.flat_map(|flat| edges(&flat.corners)).filter_map(|(a, b)| (b - a).try_normalize());
        let boxes = [Vec2::X].into_iter().chain(ways).map(|along| (along, bounds(along)));
        let (mut along, (min, max)) = boxes.min_by(|a, b| area(a).total_cmp(&area(b))).unwrap_or_default();
        if max.y - min.y > max.x - min.x {
            along = along.perp();
        }
        let (min, max) = bounds(along);
        for corner in flats.iter_mut().flat_map(|flat| &mut flat.corners) {
            *corner = turn(*corner, along) - min;
        }
        Self { flats, size: max - min }
    }

    /// The square metres that it takes up, with its gaps.
    fn cost(&self) -> f32 {
        (self.size + GAP as f32 / DENSITY).element_product()
    }
}

/// Where a point is once `along` is turned to +x.
fn turn(at: Vec2, along: Vec2) -> Vec2 {
    Vec2::new(along.dot(at), along.perp_dot(at))
}
