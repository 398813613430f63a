//! Gives each level heights of its own: rooms that lie higher or lower, and daises, pools, galleries and
//! channels in them. It only cuts patches and sets their heights, so every outline stays as it was.

mod joints;
mod plot;
mod doorways;
mod terraces;
mod features;
mod rooms;

use rayon::prelude::*;

use self::joints::Joints;
use crate::base::geom::Point;
use crate::base::params::{Note, parameters};
use crate::base::seed::Seed;
use crate::stages::sketch::{Ground, Sketch};

/// The height of one step, in millimetres.
pub(crate) const STEP: i32 = 170;
/// How many steps rooms lie higher or lower at the most relief.
const MOST_STEPS: f64 = 6.0;
/// How many steps any floor may be from its level's, and how many down where another level lies below.
const FURTHEST: i32 = 10;
const DEEPEST: i32 = 4;
pub(crate) const MOST_SINKING: i32 = DEEPEST * STEP;
/// The least height from any floor to any of the level above, in millimetres.
const LEAST_STOREY: i32 = 3600;
const USUAL: f64 = 0.5;

parameters! {
    pub(crate) struct Relief in "shell" {
        /// How much height there is inside a level: rooms that lie higher or lower, daises, pools, galleries, channels, tall halls and rolling cave floors. At 0 all is level.
        relief as "Relief": f64 = USUAL, Real(0.0, 1.0, "of the most");
        /// Whether two doors that would stand under 1.2 m apart become one, in a deep doorway.
        deep_doorways as "Merge doors that are close": bool = true, Switch;
    }
}

/// All that this stage reads, but for the sketches.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sculpting {
    /// One for each level.
    pub levels: Vec<Relief>,
    pub seed: Seed,
}

/// What one level may do.
#[derive(Clone, Copy)]
struct Latitude {
    relief: f64,
    /// How many steps its rooms lie higher or lower.
    steps: i32,
    /// The lowest and the highest floor, in steps.
    range: [i32; 2],
    seed: Seed,
}

pub(crate) fn sculpt(stacked: &[Sketch], Sculpting { levels, seed }: &Sculpting) -> Vec<Sketch> {
    let level = |index: usize| {
        let (mut sketch, Relief { relief, deep_doorways }) = (stacked[index].clone(), levels[index].clone());
        let above = index.checked_sub(1).map(|above| &stacked[above]);
        if deep_doorways && !sketch.is_as_drawn {
            doorways::merge(&mut sketch);
        }
        if relief == 0.0 && sketch.spaces.iter().all(|label| label.hand().floor.is_none()) {
            return sketch;
        }
        // A level may sink by a third of what its storey can spare, and the one below rise by the rest.
        let spare =
            |upper: &Sketch, lower: &Sketch| (upper.elevation - lower.elevation - LEAST_STOREY) / STEP;
        let sinking = |spare: i32| (spare / 3).min(DEEPEST);
        let down = stacked.get(index + 1).map_or(FURTHEST, |below| sinking(spare(&sketch, below)));
        let up = above
            .map(|above| spare(above, &sketch))
            .map_or(FURTHEST, |spare| (spare - sinking(spare)).min(FURTHEST));
        let steps = (relief * MOST_STEPS).ceil() as i32;
        if relief != USUAL && down + up < 2 * steps {
            let text =
                format!("level {}: it has less, to fit between the others; raise levels.height", index + 1);
            sketch.notes.push(Note { param: "shell.relief", text });
        }
        let seed = seed.child("relief").nth(index).keyed(sketch.salt.into());
        let (latitude, feet) =
            (Latitude { relief, steps, range: [-down, up], seed }, feet(above, sketch.elevation));
        let joints = Joints::new(&sketch.patches, &feet);
        let flights = terraces::raise(&mut sketch, &joints, latitude);
        rooms::fit_pinned(&mut sketch, latitude);
        if !sketch.is_as_drawn && relief > 0.0 {
            sketch.relief = relief;
            rooms::shape(&mut sketch, &joints, latitude);
        }
        terraces::cut(&mut sketch, &flights);
        sketch.patches.retain(|patch| !patch.outline.is_empty());
        sketch
    };
    (0..stacked.len()).into_par_iter().map(level).collect()
}

/// The outlines of the treads that come down to a level.
fn feet(above: Option<&Sketch>, elevation: i32) -> Vec<&[Point]> {
    let treads = above.into_iter().flat_map(|above| {
        let is_last = move |height: i32| above.elevation + height - elevation <= 2 * STEP;
        above.patches.iter().filter(move |patch| patch.ground == Ground::Tread && is_last(patch.height))
    });
    treads.map(|tread| &tread.outline[..]).collect()
}
