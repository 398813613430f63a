//! Where one can walk from each sector. A search of a huge level goes faster through this small table than
//! through the plan's edges.

use glam::DVec2;
use rayon::prelude::*;

use crate::base::geom;
use crate::stages::plan::Plan;

/// Fewer sectors than this are not worth another thread.
const TO_A_THREAD: usize = 2048;

/// What [`Plan::ways`] gives, in the same order.
pub(crate) struct Footways {
    /// For each sector and one more, its first way.
    firsts: Vec<u32>,
    /// The sector that each leads to, and how far it is from middle to middle, in millimetres.
    onward: Vec<[u32; 2]>,
}

impl Footways {
    pub fn new(plan: &Plan) -> Self {
        let sectors = || (0..plan.sectors.len()).into_par_iter().with_min_len(TO_A_THREAD);
        let middles: &Vec<DVec2> = &sectors().map(|sector| geom::centroid(plan.outline(sector))).collect();
        let add = |(mut counts, mut onward): (Vec<u32>, Vec<[u32; 2]>), sector: usize| {
            let (before, length) = (onward.len(), |next: usize| middles[sector].distance(middles[next]));
            onward.extend(plan.ways(sector).map(|next| [next as u32, (length(next) * 1000.0) as u32 + 1]));
            counts.push((onward.len() - before) as u32);
            (counts, onward)
        };
        let (counts, onward): (Vec<_>, Vec<_>) = sectors().fold(Default::default, add).unzip();
        let mut firsts = vec![0];
        counts.into_iter().flatten().for_each(|count| firsts.push(firsts[firsts.len() - 1] + count));
        Self { firsts, onward: onward.concat() }
    }

    pub fn sectors(&self) -> usize {
        self.firsts.len() - 1
    }

    /// Each with its length.
    #[inline]
    pub fn measured(&self, sector: usize) -> impl Iterator<Item = (usize, u64)> {
        let own = &self.onward[self.firsts[sector] as usize..self.firsts[sector + 1] as usize];
        own.iter().map(|&[next, length]| (next as usize, length.into()))
    }

    #[inline]
    pub fn from(&self, sector: usize) -> impl Iterator<Item = usize> {
        self.measured(sector).map(|(next, _)| next)
    }
}
