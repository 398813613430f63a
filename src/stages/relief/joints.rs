//! What lies behind each edge of a level's patches.

use rustc_hash::FxHashMap;

use crate::base::geom::{self, Point};
use crate::stages::sketch::Patch;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Behind {
    Rock,
    Patch(usize),
    /// A flight from the level above.
    Stair,
}

pub(super) struct Joints(FxHashMap<(Point, Point), Behind>);

impl Joints {
    pub fn new(patches: &[Patch], treads: &[(Point, Point)]) -> Self {
        Self::among(patches, 0..patches.len(), treads)
    }

    /// It takes all other patches for rock.
    pub fn among(
        patches: &[Patch],
        chosen: impl Iterator<Item = usize> + Clone,
        treads: &[(Point, Point)],
    ) -> Self {
        let mut joints = FxHashMap::default();
        joints.reserve(chosen.clone().map(|patch| patches[patch].outline.len()).sum());
        joints.extend(treads.iter().map(|&(from, to)| ((to, from), Behind::Stair)));
        for patch in chosen {
            joints.extend(
                geom::edges(&patches[patch].outline).map(|(from, to)| ((to, from), Behind::Patch(patch))),
            );
        }
        Self(joints)
    }

    pub fn behind(&self, edge: (Point, Point)) -> Behind {
        self.0.get(&edge).copied().unwrap_or(Behind::Rock)
    }
}
