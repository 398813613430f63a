//! What lies behind each edge of a level's patches.

use crate::base::geom::{Owners, Point};
use crate::stages::sketch::Patch;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Behind {
    Rock,
    Patch(usize),
    /// A flight from the level above.
    Stair,
}

/// The owner of a tread's edges, which is no patch of this level.
const TREAD: usize = usize::MAX;

pub(super) struct Joints(Owners);

impl Joints {
    pub fn new(patches: &[Patch], treads: &[&[Point]]) -> Self {
        Self::among(patches, 0..patches.len(), treads)
    }

    /// It takes all other patches for rock.
    pub fn among(
        patches: &[Patch],
        chosen: impl Iterator<Item = usize> + Clone,
        treads: &[&[Point]],
    ) -> Self {
        let treads = treads.iter().map(|&outline| (TREAD, outline));
        Self(Owners::of(treads.chain(chosen.map(|patch| (patch, &patches[patch].outline[..])))))
    }

    pub fn behind(&self, (from, to): (Point, Point)) -> Behind {
        match self.0.get([to, from]) {
            None => Behind::Rock,
            Some(TREAD) => Behind::Stair,
            Some(patch) => Behind::Patch(patch),
        }
    }
}
