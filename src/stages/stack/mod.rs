//! Lays the levels over each other, carves the way in, short cuts, stairs and pits into them, and rounds
//! natural walls. It works on patches, so it is the same for every layout and for any mix of them.

mod rounding;
mod site;
mod adit;
mod bypass;
mod annex;
mod lair;
mod way_in;
mod pits;
mod tunnel;
mod shafts;
mod spots;
mod stairs;

use glam::{DVec2, IVec2};

pub(crate) use self::adit::{NARROWEST, quad, section};
pub(crate) use self::pits::PitWish;
use self::site::Site;
pub(crate) use self::site::{are_apart, span, tile_at};

use crate::base::geom::{Bounds, Point};

use crate::base::params::{Note, parameters};
use crate::base::seed::Seed;
use crate::stages::sketch::{Dice, DoorKind, Ground, Levels, Patch, Sketch};

/// Where no level has tiles, in millimetres.
pub(crate) const STAIR_WIDTH: i32 = 2000;
pub(crate) const NO_WAY_IN: &str = "none";

parameters! {
    pub(crate) struct Access in "play" {
        /// How one comes in from outside: by a `gate` in the entrance's wall, or down a `stair`. `auto` takes what suits the place.
        way_in as "Way in": String = "auto".to_owned(), Choice(&["auto", "gate", "stair", NO_WAY_IN]);
        /// Whether the exit lies in a large, deep room behind the last lock, with the strongest monster and the best treasure. A quiet room comes before it, and every dead end has treasure.
        climax as "End in a climax": bool = true, Switch;
        /// How many doors open from one side only, as a short cut back from a key. A level with too few loops for them gets more passages.
        shortcuts as "One-way short cuts": u32 = 1, Whole(0, 12, "doors");
    }
}

/// All that stacking reads, but for the sketches.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Stacking {
    /// None for one level.
    pub levels: Option<Levels>,
    pub access: Access,
    pub seed: Seed,
    pub dice: Dice,
    /// The width of a tile in millimetres, if any level has tiles. All levels share that lattice.
    pub cell: Option<i32>,
}

/// All but the rounding and the pits, which [`finish`] adds after any edits.
pub(crate) fn stack(drawn: &[Sketch], stacking: &Stacking) -> Vec<Sketch> {
    let &Stacking { ref levels, seed, dice, cell, .. } = stacking;
    let cell = cell.unwrap_or(STAIR_WIDTH);
    let sketches = Vec::from_iter((0..drawn.len()).map(|level| opened(drawn, level, stacking, cell)));
    let has_lair = stacking.access.climax && drawn.last().is_some_and(|last| last.natural.is_some());
    let Some(levels) = levels else {
        let finish = |(mut sketch, drawn): (Sketch, &Sketch)| {
            if has_lair {
                let mut site = Site::new(sketch, cell);
                lair::dig(&mut site, entrance_of(drawn), seed.child("lair"));
                sketch = site.sketch;
            }
            sketch
        };
        return sketches.into_iter().zip(drawn).map(finish).collect();
    };
    let storey = levels.storey();
    let middle = |sketch: &Sketch| {
        let Bounds { min, max } = sketch.bounds();
        sketch
            .middle
            .filter(|_| dice == Dice::ByUid)
            .map_or(min.metres().midpoint(max.metres()), Point::metres)
    };
    let mut sites: Vec<Site> = Vec::new();
    let (mut tiles, mut moved, mut arrival) = (IVec2::ZERO, IVec2::ZERO, DVec2::ZERO);
    for (index, sketch) in sketches.iter().enumerate() {
        let placed = |tiles: IVec2| {
            let mut sketch = sketch.clone();
            sketch.shift(Point::new(tiles.x * cell, tiles.y * cell));
            sketch.elevation = -storey * index as i32;
            Site::new(sketch, cell)
        };
        if !sketch.is_joined {
            tiles =
                ((middle(&drawn[0]) - middle(&drawn[index])) * 1000.0 / f64::from(cell)).round().as_ivec2()
                    + moved;
        }
        let mut site = placed(tiles);
        match sites.last_mut() {
            None => arrival = entrance_of(&drawn[0]),
            Some(upper) if sketch.is_joined => site.reserve_flights_of(&upper.sketch),
            Some(upper) => {
                let by = shafts::shift(upper, &site);
                if by != IVec2::ZERO {
                    (tiles, moved) = (tiles + by, moved + by);
                    site = placed(tiles);
                }
                arrival =
                    join(upper, &mut site, arrival, levels.stairs, dice, seed.child("stairs").nth(index));
            }
        }
        sites.push(site);
    }
    sites
        .last_mut()
        .filter(|_| has_lair)
        .into_iter()
        .for_each(|last| lair::dig(last, arrival, seed.child("lair")));
    sites.into_iter().map(|site| site.sketch).collect()
}

/// Whether [`finish`] would leave them as they are.
pub(crate) fn is_finished(sketches: &[Sketch]) -> bool {
    matches!(sketches, [only] if only.natural.is_none())
}

/// Rounds caves and digs pits. `wishes` are those of each level, and the ones whose pits are gone are left there.
pub(crate) fn finish(sketches: Vec<Sketch>, stacking: &Stacking, wishes: &mut [Vec<PitWish>]) -> Vec<Sketch> {
    let &Stacking { ref levels, seed, dice, cell, .. } = stacking;
    let rounded = sketches.into_iter().map(rounding::round);
    let Some(levels) = levels else { return rounded.collect() };
    let mut sites = Vec::from_iter(rounded.map(|sketch| Site::new(sketch, cell.unwrap_or(STAIR_WIDTH))));
    // Last, so that the number of pits moves no stair or wall, and their ledges are as wide as measured.
    for below in Vec::from_iter((1..sites.len()).filter(|&below| !sites[below].sketch.is_joined)) {
        let Ok([upper, lower]) = sites.get_disjoint_mut([below - 1, below]) else { continue };
        // A fall past a lock that a map drew could leave one shut in without its key.
        let is_locked = |patch: &Patch| patch.ground == Ground::Doorway(Some(DoorKind::Locked));
        let (dug, why) = if upper.sketch.patches.iter().chain(&lower.sketch.patches).any(is_locked) {
            (0, "a fall could lead past a lock that the map has; map.doors = rolled allows pits")
        } else {
            pits::dig_drawn(upper, lower);
            let mut cup = dice.cup(seed.child("pits").nth(below));
            (
                pits::dig(upper, lower, levels.pits, &mut cup, &mut wishes[below - 1]),
                "a pit needs a large room with another below it",
            )
        };
        upper.sketch.notes.extend(Note::shortfall("levels.pits", dug, levels.pits, why));
    }
    let sketches = sites.into_iter().map(|site| site.sketch);
    let number_notes = |(index, mut sketch): (usize, Sketch)| {
        sketch.notes.iter_mut().for_each(|note| note.text = format!("level {}: {}", index + 1, note.text));
        sketch
    };
    sketches.enumerate().map(number_notes).collect()
}

/// A corner of its entrance.
fn entrance_of(sketch: &Sketch) -> DVec2 {
    let entrance = sketch.patches.iter().find(|patch| patch.space == sketch.entrance);
    entrance.map_or(DVec2::ZERO, |patch| patch.outline[0].metres())
}

/// One level with its way in, if it is the first, and with loops for its share of the short cuts.
fn opened(drawn: &[Sketch], level: usize, Stacking { access, seed, .. }: &Stacking, cell: i32) -> Sketch {
    let sketch = drawn[level].clone();
    let count = |levels: &[Sketch]| levels.iter().filter(|sketch| !sketch.is_as_drawn).count();
    let share =
        (access.shortcuts as usize).saturating_sub(count(&drawn[..level])).div_ceil(count(drawn).max(1));
    let has_way_in = level == 0 && access.way_in != NO_WAY_IN;
    if sketch.is_as_drawn || share == 0 && !has_way_in {
        return sketch;
    }
    let mut site = Site::new(sketch, cell);
    if let Some(upper) = drawn[..level].last().filter(|_| site.sketch.is_joined) {
        site.reserve_flights_of(upper);
    }
    if has_way_in {
        let is_stair = (access.way_in != "auto").then(|| access.way_in == "stair");
        way_in::carve(&mut site, is_stair, seed.child("way in"));
    }
    if share > 0 {
        bypass::dig(&mut site, share, entrance_of(&drawn[level]));
    }
    site.sketch
}

/// Joins two levels by the stairs that a map drew, and by more if those are fewer than `count`.
/// `arrival` is where one comes to the upper level, and the result is where one comes to the lower.
fn join(upper: &mut Site, lower: &mut Site, arrival: DVec2, count: u32, dice: Dice, seed: Seed) -> DVec2 {
    // The first stair lies far from where one arrives, and each other far from those before it.
    let (mut shunned, mut cup) = ([vec![arrival], shafts::join(upper, lower)].concat(), dice.cup(seed));
    while shunned.len() <= count as usize {
        let Some(foot) = stairs::carve(upper, lower, &shunned, (dice, seed, &mut cup)) else { break };
        shunned.push(foot);
    }
    if shunned.len() == 1 {
        let cause = "no stair fits between it and the next level; give each a room with a wall of 2 m, or set levels.count to 1";
        upper.sketch.refusal = Some(cause.to_owned());
    }
    let note = Note::shortfall("levels.stairs", shunned.len() - 1, count, "the rock has no room for more");
    upper.sketch.notes.extend(note);
    shunned.get(1).copied().unwrap_or(arrival)
}
