//! Joins a cave's areas by the shortest tunnels.

use super::TilePlace;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::areas::Areas;
use crate::base::seed::{Seed, Stream};
use crate::base::tiles::{Bits, STEPS, Sets};

/// The most tiles that a slanting tunnel runs straight.
const LONGEST_LEG: i32 = 3;

/// The floor with its tunnels.
///
/// The smallest group of joined areas always digs next, to the nearest floor outside it. So it at
/// least doubles, and the main cave is never searched from.
pub(super) fn join(floor: &Bits, areas: &Areas, seed: Seed) -> Bits {
    let (mut joined, mut sets) = (floor.clone(), Sets::new(areas.list.len()));
    let mut search =
        TunnelSearch { floor, seen: Bits::new(floor.width(), floor.height()), reached: Vec::new() };
    let mut members: Vec<Vec<usize>> = (0..areas.list.len()).map(|area| vec![area]).collect();
    let mut sizes: Vec<usize> = areas.list.iter().map(|area| area.tile_count()).collect();
    let mut waiting: BinaryHeap<_> = sizes.iter().copied().zip(0..).map(Reverse).collect();
    while let Some(Reverse((size, group))) = waiting.pop() {
        if sets.find(group) != group || sizes[group] != size {
            continue;
        }
        if members[group].len() == areas.list.len() {
            break;
        }
        let runs = members[group].iter().flat_map(|&area| &areas.list[area].runs);
        let Some([from, to]) = search.nearest_floor(runs.flat_map(|run| run.places())) else { break };
        dig(&mut joined, from, to, &mut seed.at(from.0, from.1).stream());
        let other = sets.find(areas.at(to.0, to.1));
        let [few, mut many] = [group, other].map(|set| std::mem::take(&mut members[set]));
        many.extend(few);
        let both = sets.join(group, other);
        (members[both], sizes[both]) = (many, size + sizes[other]);
        waiting.push(Reverse((sizes[both], both)));
    }
    joined
}

struct TunnelSearch<'a> {
    floor: &'a Bits,
    /// Clear between searches.
    seen: Bits,
    /// Each tile reached, in order of distance, after the tile that its way started from.
    reached: Vec<[TilePlace; 2]>,
}

impl TunnelSearch<'_> {
    /// The ends of the shortest way from one of `starts` to any other floor.
    fn nearest_floor(&mut self, starts: impl Iterator<Item = TilePlace>) -> Option<[TilePlace; 2]> {
        starts.for_each(|start| self.reach(start, start));
        let (inner, mut next, mut found) = (self.floor.bounds().grown(-1), 0, None);
        while found.is_none()
            && let Some(&[start, (x, y)]) = self.reached.get(next)
        {
            next += 1;
            for (x, y) in STEPS.map(|(dx, dy)| (x + dx, y + dy)) {
                if inner.contains(x, y) && !self.seen.get(x, y) {
                    self.reach(start, (x, y));
                    found = found.or(self.floor.get(x, y).then_some([start, (x, y)]));
                }
            }
        }
        self.reached.drain(..).for_each(|[_, (x, y)]| self.seen.set(x, y, false));
        found
    }

    fn reach(&mut self, start: TilePlace, (x, y): TilePlace) {
        self.seen.set(x, y, true);
        self.reached.push([start, (x, y)]);
    }
}

/// Digs in short legs, each of which leads nearer to the end.
fn dig(floor: &mut Bits, (mut x, mut y): TilePlace, to: TilePlace, random: &mut Stream) {
    while (x, y) != to {
        let (dx, dy) = (to.0 - x, to.1 - y);
        let across = random.between(1, dx.abs() + dy.abs()) <= dx.abs();
        let (step, left) = if across { ((dx.signum(), 0), dx.abs()) } else { ((0, dy.signum()), dy.abs()) };
        for _ in 0..random.between(2, LONGEST_LEG).min(left) {
            (x, y) = (x + step.0, y + step.1);
            floor.set(x, y, true);
        }
    }
}
