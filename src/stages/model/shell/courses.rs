//! Where each wall lies along its texture. The texture runs on from a wall or a header to whichever
//! goes on straightest, in any space, so that it can jump only in a corner.

use rayon::prelude::*;

use super::border::Ending;
use super::form::Form;
use crate::theme::texture::SPAN;

/// A loop is stretched by no more than this share to make its ends meet.
const MOST_STRETCH: f64 = 0.15;
/// In place of an edge.
const NONE: u32 = u32::MAX;

impl Form {
    /// The heights at which the walls end on the near and the far side of an open edge.
    pub fn lintels(&self, own: usize, other: usize) -> [i32; 2] {
        let tops =
            if self.is_under_pit(own) || self.is_under_pit(other) { &self.ceilings } else { &self.tops };
        [tops[own], tops[other]]
    }

    /// Whether an edge has a wall, a riser, a header or a lunette.
    pub fn has_face(&self, edge: usize) -> bool {
        let (plan, own) = (&*self.plan, self.plan.sector_of(edge));
        let Some(other) = plan.across(edge) else { return true };
        let [top, lintel] = self.lintels(own, other);
        plan.sectors[other].floor > plan.sectors[own].floor
            || lintel < top
            || lintel == top && self.ending(edge) == Ending::Gable
    }

    /// Where the two ends of each edge lie in the texture, in metres.
    pub fn lay_courses(&self) -> Vec<[f32; 2]> {
        let (count, span) = (self.plan.edges.len(), f64::from(SPAN));
        let edges = || (0..count).into_par_iter().with_min_len(1024);
        let has_face: Vec<bool> = edges().map(|edge| self.has_face(edge)).collect();
        let beside = |edge: usize, is_onward| self.straightest(edge, is_onward, &has_face);
        let (after, before): (Vec<u32>, Vec<u32>) =
            edges().map(|edge| (beside(edge, true), beside(edge, false))).unzip();
        let next = |&edge: &usize| {
            let next = after[edge] as usize;
            (before.get(next) == Some(&(edge as u32))).then_some(next)
        };
        let is_first = |&edge: &usize| after.get(before[edge] as usize) != Some(&(edge as u32));
        let mut courses: Vec<[f32; 2]> = (0..count).map(|edge| [0.0, self.length(edge) as f32]).collect();
        let (mut is_due, mut run) = (has_face, Vec::new());
        // The runs that have an end come first, so all that are left are loops.
        for first in (0..count).filter(is_first).chain(0..count) {
            run.clear();
            run.extend(
                std::iter::successors(Some(first), next)
                    .take_while(|&edge| std::mem::take(&mut is_due[edge])),
            );
            let is_loop = run.last().and_then(next) == Some(first);
            let (stretch, mut along) = (if is_loop { self.close(&mut run) } else { 1.0 }, 0.0);
            for &edge in &run {
                let end = along + self.length(edge) * stretch;
                courses[edge] = [along as f32, end as f32];
                along = if end > span * 32.0 { end % span } else { end };
            }
        }
        courses
    }

    /// Gives the stretch that makes the ends of a loop meet. If there is none, they go to its sharpest corner.
    fn close(&self, ring: &mut [usize]) -> f64 {
        let (total, span): (f64, f64) = (ring.iter().map(|&edge| self.length(edge)).sum(), SPAN.into());
        let stretch = (total / span).round() * span / total;
        if (stretch - 1.0).abs() < MOST_STRETCH {
            return stretch;
        }
        let turn =
            |at: usize| self.inward[ring[at]].dot(self.inward[ring[(at + ring.len() - 1) % ring.len()]]);
        let sharpest = (0..ring.len()).min_by(|&a, &b| turn(a).total_cmp(&turn(b)));
        ring.rotate_left(sharpest.unwrap_or(0));
        1.0
    }

    /// Of the faces that start where that of `edge` ends, or end where it starts, the one that turns least.
    fn straightest(&self, edge: usize, is_onward: bool, has_face: &[bool]) -> u32 {
        if !has_face[edge] {
            return NONE;
        }
        let step = |at: usize| if is_onward { self.plan.next(at) } else { self.plan.previous(at) };
        let around = std::iter::successors(Some(step(edge)), |&at| {
            self.plan.twin(at).filter(|&twin| twin != edge).map(step)
        });
        let turn = |other: usize| self.inward[edge].dot(self.inward[other]);
        let best = around.filter(|&other| has_face[other]).max_by(|&a, &b| turn(a).total_cmp(&turn(b)));
        best.map_or(NONE, |other| other as u32)
    }
}
