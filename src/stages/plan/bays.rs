//! Cuts spaces into bays: the sectors whose middles lie in one square of a grid.

use rayon::prelude::*;

use super::{Edge, Plan, Sector, Space, Storey};
use crate::base::geom::{self, Point};

/// In millimetres.
const BAY_WIDTH: i32 = 32_000;

/// A plan whose spaces are bays, and where its parts came from.
pub(crate) struct Bayed {
    /// It has no doorways, pits or markers.
    pub plan: Plan,
    /// For each of its spaces, sectors and edges, that of the whole plan.
    pub spaces: Vec<usize>,
    pub sectors: Vec<usize>,
    pub edges: Vec<usize>,
}

impl Plan {
    /// Any space that `is_cut` refuses is one bay.
    pub fn in_bays(&self, is_cut: impl Fn(usize) -> bool) -> Bayed {
        let mut bayed =
            Bayed { plan: Self::default(), spaces: Vec::new(), sectors: Vec::new(), edges: Vec::new() };
        for level in &self.levels {
            let first = bayed.spaces.len();
            for space in level.spaces.clone() {
                let is_cut = is_cut(space);
                let square = |sector: usize| {
                    let Point { x, z } = Point::near(geom::centroid(self.outline(sector)));
                    [z, x].map(|along| along.div_euclid(BAY_WIDTH))
                };
                let sectors = self.spaces[space].sectors.clone();
                let mut placed = Vec::from_iter(sectors.map(|it| (is_cut.then(|| square(it)), it)));
                placed.sort_unstable();
                for bay in placed.chunk_by(|one, other| one.0 == other.0) {
                    bayed.add(self, space, bay.iter().map(|&(_, sector)| sector));
                }
            }
            bayed.plan.levels.push(Storey { spaces: first..bayed.spaces.len(), ..level.clone() });
        }
        let mut places = vec![0; self.edges.len()];
        (0..).zip(&bayed.edges).for_each(|(new, &old)| places[old] = new);
        let plan = &mut bayed.plan;
        plan.edges.iter_mut().flat_map(|edge| &mut edge.twin).for_each(|twin| *twin = places[*twin as usize]);
        let rings: Vec<_> =
            (0..plan.spaces.len()).into_par_iter().map(|bay| plan.trace(bay, |_| true)).collect();
        plan.spaces.iter_mut().zip(rings).for_each(|(bay, rings)| bay.rings = rings);
        bayed
    }
}

impl Bayed {
    /// Its edges keep the twins that they have in the whole.
    fn add(&mut self, whole: &Plan, space: usize, sectors: impl Iterator<Item = usize>) {
        let (plan, first) = (&mut self.plan, self.sectors.len());
        for old in sectors {
            let (own, sector) = (&whole.sectors[old], self.sectors.len() as u32);
            let edges = plan.edges.len()..plan.edges.len() + own.edges.len();
            plan.points.extend(whole.outline(old));
            plan.edges.extend(whole.edges[own.edges.clone()].iter().map(|&edge| Edge { sector, ..edge }));
            plan.sectors.push(Sector { space: self.spaces.len(), edges, ..*own });
            self.edges.extend(own.edges.clone());
            self.sectors.push(old);
        }
        let own = &whole.spaces[space];
        let sectors = first..self.sectors.len();
        plan.spaces.push(Space { sectors, rings: Vec::new(), label: own.label.clone(), ..*own });
        self.spaces.push(space);
    }
}
