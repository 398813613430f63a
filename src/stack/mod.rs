//! Lays the levels over each other, carves stairs and pits into them, and rounds natural walls. It
//! works on patches, so it is the same for every layout and for any mix of them.

mod pits;
mod rounding;
mod site;
mod stairs;
mod tunnel;

use glam::{DVec2, IVec2};

use self::site::Site;
pub(crate) use self::stairs::{GOING, RISE};
use crate::geom::{Bounds, Point, mm};
use crate::limits::MOST_LEVELS;
use crate::params::{Note, parameters};
use crate::seed::Seed;
use crate::sketch::Sketch;

/// Where no level has tiles, in millimetres.
const STAIR_WIDTH: i32 = 2000;
/// In metres.
pub(crate) const TALLEST_STOREY: f64 = 10.0;

parameters! {
    pub(crate) struct Levels in "levels" {
        /// How many levels lie over each other.
        count: u32 = 1, Whole(1, MOST_LEVELS as i64, "levels");
        /// How many stairs join each level to the next.
        stairs: u32 = 1, Whole(1, 8, "stairs");
        /// How many pit traps drop from each level into a room of the next.
        pits: u32 = 1, Whole(0, 12, "pits");
        /// Height from one floor to the next. Ceilings are lowered to fit.
        height: f64 = 6.0, Real(3.6, TALLEST_STOREY, "m");
    }
}

impl Levels {
    /// The height from one floor to the next, in millimetres.
    pub fn storey(&self) -> i32 {
        mm(self.height) / 10 * 10
    }
}

/// All that stacking reads, but for the sketches.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Stacking {
    pub levels: Levels,
    pub seed: Seed,
    /// The width of a tile in millimetres, if any level has tiles. All levels share that lattice.
    pub cell: Option<i32>,
}

/// One level needs no `stacking`.
pub(crate) fn stack(sketches: &[Sketch], stacking: Option<&Stacking>) -> Vec<Sketch> {
    let Some(&Stacking { ref levels, seed, cell }) = stacking else {
        return sketches.iter().map(|sketch| rounding::round(sketch.clone(), sketch.patches.len())).collect();
    };
    let cell = cell.unwrap_or(STAIR_WIDTH);
    let storey = levels.storey();
    let middle = |sketch: &Sketch| {
        let Bounds { min, max } = sketch.bounds();
        min.metres().midpoint(max.metres())
    };
    let mut sites: Vec<Site> = Vec::new();
    let mut tiles = IVec2::ZERO;
    for (index, sketch) in sketches.iter().enumerate() {
        if !sketch.is_joined {
            tiles = ((middle(&sketches[0]) - middle(sketch)) * 1000.0 / f64::from(cell)).round().as_ivec2();
        }
        let mut sketch = sketch.clone();
        sketch.shift(Point::new(tiles.x * cell, tiles.y * cell));
        sketch.elevation = -storey * index as i32;
        sites.push(Site::new(sketch, cell));
    }
    let entrance = sites
        .first()
        .and_then(|top| top.sketch.patches.iter().find(|patch| patch.space == top.sketch.entrance));
    let mut arrival = entrance.map_or(DVec2::ZERO, |patch| patch.outline[0].metres());
    let unjoined = || (1..sketches.len()).filter(|&below| !sketches[below].is_joined);
    for below in unjoined() {
        let Ok([upper, lower]) = sites.get_disjoint_mut([below - 1, below]) else { continue };
        let mut random = seed.child("stairs").nth(below).stream();
        // The first stair lies far from where one arrives, and each other far from those before it.
        let mut shunned = vec![arrival];
        for _ in 0..levels.stairs {
            let Some(foot) = stairs::carve(upper, lower, &shunned, &mut random) else { break };
            shunned.push(foot);
        }
        arrival = shunned.get(1).copied().unwrap_or(arrival);
        upper.sketch.notes.extend(Note::shortfall(
            "levels.stairs",
            shunned.len() - 1,
            levels.stairs,
            "the rock has no room for more",
        ));
    }
    let round = |(site, drawn): (Site, &Sketch)| match drawn.natural {
        Some(_) => Site::new(rounding::round(site.sketch, drawn.patches.len()), cell),
        None => site,
    };
    let mut sites: Vec<Site> = sites.into_iter().zip(sketches).map(round).collect();
    // Last, so that the number of pits moves no stair or wall, and their ledges are as wide as measured.
    for below in unjoined() {
        let Ok([upper, lower]) = sites.get_disjoint_mut([below - 1, below]) else { continue };
        let dug = pits::dig(upper, lower, levels.pits, &mut seed.child("pits").nth(below).stream());
        upper.sketch.notes.extend(Note::shortfall(
            "levels.pits",
            dug,
            levels.pits,
            "a pit needs a large room with another below it",
        ));
    }
    let sketches = sites.into_iter().map(|site| site.sketch);
    let number_notes = |(index, mut sketch): (usize, Sketch)| {
        sketch.notes.iter_mut().for_each(|note| note.text = format!("level {}: {}", index + 1, note.text));
        sketch
    };
    sketches.enumerate().map(number_notes).collect()
}
