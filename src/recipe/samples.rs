//! Small recipes that stand for the levels of a large one, and are built in a moment.

use super::{Recipe, SEED, find};
use crate::base::params::{Scope, Value};

/// A small map of tiles has few rooms and much edge. In random recipes, that made it up to twice as
/// dear for its area as the whole, where samples of points were at most a sixth dearer.
const WORTH_OF_TILES: f64 = 0.5;

/// One level, cut down.
pub(crate) struct Sample {
    pub recipe: Recipe,
    /// How many of it the whole dungeon holds, erring on the low side.
    pub times: f64,
}

impl Recipe {
    /// Samples of `levels` that are each expected to take about `memory` bytes. Levels that are alike
    /// share one. A level has none if it is small already, or cannot be cut down, as an imported map.
    pub(crate) fn samples(&self, levels: impl Iterator<Item = Scope>, memory: f64) -> Vec<Sample> {
        let mut samples: Vec<Sample> = Vec::new();
        for sample in levels.filter_map(|level| self.alone(level)?.sample(memory)) {
            match samples.iter_mut().find(|known| known.recipe == sample.recipe) {
                Some(known) => known.times += sample.times,
                None => samples.push(sample),
            }
        }
        samples
    }

    /// A recipe of one level with the values of `level`.
    fn alone(&self, level: Scope) -> Option<Self> {
        let mut alone = self.clone();
        alone.edits.clear();
        alone.values.0.retain(|(scope, _), _| scope.is_none());
        for ((_, name), value) in
            self.values.0.iter().filter(|((scope, name), _)| *scope == level && *name != SEED.name)
        {
            alone.put(None, find(name).ok()?.1, value.clone());
        }
        alone.set("levels.count", 1).ok()?;
        Some(alone)
    }

    fn sample(&self, memory: f64) -> Option<Sample> {
        let (size, whole, mut small) = (self.size(None), self.expected_memory(None), self.clone());
        // Gives the share that is left, which the parameter's range may keep above `share`.
        let mut shrink = |name: &str, share: f64| {
            let param = find(name).ok()?.1;
            let (given, least) = (self.get(None, param).number()?, param.range()?[0].number()?);
            let left = (given * share).round().clamp(least, given);
            small.put(None, param, Value::Whole(left as i64));
            Some(left / given)
        };
        // It is made as square as it can be, since a map's edges are not like the rest.
        let length = |name: &str| Some(self.get(None, find(name).ok()?.1).number()? as u64);
        let mut axes: Vec<(u64, &str)> =
            size.axes.iter().filter_map(|&name| Some((length(name)?, name))).collect();
        axes.sort_unstable();
        let (mut area, mut share) = ((size.points + size.tiles) as f64 * memory / whole, 1.0);
        for (index, &(length, name)) in axes.iter().enumerate() {
            let kept = shrink(name, area.powf(1.0 / (axes.len() - index) as f64) / length as f64)?;
            (area, share) = (area / (length as f64 * kept), share * kept);
        }
        size.counts.iter().try_for_each(|name| shrink(name, share).map(drop))?;
        small.check().ok()?;
        let times = (whole / small.expected_memory(None)).min(1.0 / share);
        let worth = if size.tiles > 0 { WORTH_OF_TILES } else { 1.0 };
        (times >= 2.0).then_some(Sample { recipe: small, times: times * worth })
    }
}
