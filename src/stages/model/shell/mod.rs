//! Extrudes each space into its floor, walls and ceiling, and dresses it as its theme asks.

mod heights;
mod lowered;
mod paint;
mod paving;
mod form;
mod caps;
mod peg;
mod rim;
mod sheet;
mod border;
mod courses;
mod roll;
mod floor;
mod roof;
mod skin;
mod springs;
mod strips;
mod walls;
mod trim;
mod ribs;
mod frames;
mod walling;
mod workbench;
mod build;
mod kept;
mod extruded;
mod screens;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use glam::{DVec2, Vec3};
use rayon::prelude::*;

pub(super) use self::build::Fabric;
pub(crate) use self::extruded::{AT_ONCE, Extruded};
#[cfg(test)]
pub(super) use self::floor::WATER_DEPTH;
pub(super) use self::floor::lid;
pub(crate) use self::kept::KeptMeshes;
pub(super) use self::paving::Paving;
pub(super) use self::walls::SMOOTH;
use crate::base::geom::metres;
use crate::base::params::parameters;
use crate::stages::furnish::{Contents, Furnished};
use crate::theme::mesh::CUT;
use crate::theme::{Library, Make, ThemeId};

/// This many points of one surface are worth another thread.
const TO_A_THREAD: usize = 1 << 13;
/// How far a rough wall recedes into the rock at most, in metres.
pub(crate) const ROUGHEST: f64 = 0.13;

/// How far the floor of a cave rolls at most, in metres.
pub(crate) const ROLL: f64 = 0.4;
const FLAT: &str = "flat";

parameters! {
    pub(crate) struct Shell in "shell" {
        /// Height of the corridors, to the crown of their vaults. Under another level, ceilings are lowered to fit.
        wall_height as "Corridor ceiling height": f64 = 3.8, Real(2.6, 8.0, "m");
        /// How much taller the rooms are than the corridors. With relief, halls get more and small rooms less. Under another level, `levels.height` has to leave room for it.
        room_rise as "Extra height of rooms": f64 = 2.2, Real(0.2, 8.0, "m");
        /// `theme` gives the theme's vaults and rough rock. `flat` ceilings have far fewer triangles.
        ceilings as "Ceilings": String = "theme".to_owned(), Choice(&["theme", FLAT]);
        /// Whether there are ribs, arches, niches, posts, beams and skirting, where the theme has them.
        trim as "Ribs and skirting": bool = true, Switch;
    }
}

pub(crate) fn lift(at: DVec2, height: i32) -> Vec3 {
    Vec3::new(at.x as f32, metres(height) as f32, at.y as f32)
}

/// All that the shells take from the contents. While it stays the same, so do they.
#[derive(PartialEq)]
pub(crate) struct Dressing {
    library: Arc<Library>,
    /// One for each space.
    themes: Vec<ThemeId>,
    /// For each space, how tall its purpose would have it.
    loftiness: Vec<f64>,
    /// For each level, from 0 to 1.
    ruin: Vec<f64>,
    /// Each torch with its wall, in the order of the walls.
    torches: Vec<(usize, DVec2)>,
    /// For each space that is natural, the middle and the radius of each prop that holds water, and so needs level ground.
    ponds: Vec<Vec<(DVec2, f64)>>,
}

impl Dressing {
    pub fn of(contents: &Contents) -> Self {
        let torches = contents.spaces.iter().flat_map(|space| &space.torches);
        let mut torches: Vec<_> = torches.map(|torch| (torch.edge, torch.at)).collect();
        torches.sort_by_key(|&(edge, _)| edge);
        let library = &*contents.library;
        let ponds = |space: &Furnished| {
            let is_natural = library[space.theme].architecture.make() == Make::Natural;
            let props = if is_natural { &space.props[..] } else { &[] };
            let wet = props.iter().filter(|prop| library[prop.kind].water_level.is_some());
            wet.map(|prop| (prop.at, library[prop.kind].half().max_element())).collect()
        };
        Self {
            ponds: contents.spaces.iter().map(ponds).collect(),
            library: Arc::clone(&contents.library),
            themes: contents.spaces.iter().map(|space| space.theme).collect(),
            loftiness: contents.spaces.iter().map(|space| space.loftiness).collect(),
            ruin: contents.ruin.clone(),
            torches,
        }
    }
}

/// Adds what `make` gives for each item, on all threads if there are many.
fn extend_mapped<A: Sync, B: Send>(made: &mut Vec<B>, items: &[A], make: impl Fn(&A) -> B + Send + Sync) {
    if items.len() > TO_A_THREAD {
        made.par_extend(items.par_iter().with_min_len(TO_A_THREAD).map(make));
    } else {
        made.extend(items.iter().map(make));
    }
}
