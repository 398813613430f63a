//! Makes a secret door look like the wall beside it.
//!
//! Its leaf stands back in a recess, which would give it away from above. So the picture has rock
//! there, and the door that stops sight is moved to the mouth of the recess.

use std::collections::{HashMap, HashSet};

use crate::base::geom::{Point, nearest_on};
use crate::export::paper::MapSheet;
use crate::stages::sketch::{DoorKind, Ground};

/// How deep a recess is at most, in squares. That of a door in the middle of a tile is half of one.
const DEEPEST: f64 = 0.6;

#[derive(Default)]
pub(super) struct Secrets {
    sectors: HashSet<usize>,
    /// For each secret doorway, the edge where players find it.
    mouths: HashMap<usize, usize>,
}

impl Secrets {
    pub fn new(sheet: &MapSheet) -> Self {
        let (plan, contents, mut secrets) = (sheet.plan, &sheet.dungeon.contents, Self::default());
        let doorways = sheet.sectors().filter_map(|sector| plan.doorway_at(sector));
        for index in doorways.filter(|&index| contents.doors[index].kind == DoorKind::Secret) {
            let doorway = &plan.doorways[index];
            let first = plan.sectors[doorway.sector].edges.start;
            let mouths = [first, first + 2].map(|side| mouth(sheet, index, side).unwrap_or(side));
            secrets.sectors.extend(mouths.map(|mouth| plan.sector_of(mouth)));
            secrets.sectors.insert(doorway.sector);
            // They come from the side that is nearer to the start.
            let [one, other] = doorway.between.map(|space| contents.spaces[space].walk);
            secrets.mouths.insert(index, mouths[usize::from(other < one)]);
        }
        secrets
    }

    /// Whether a sector is painted as rock.
    pub fn hides(&self, sector: usize) -> bool {
        self.sectors.contains(&sector)
    }

    pub fn mouth(&self, doorway: usize) -> Option<usize> {
        self.mouths.get(&doorway).copied()
    }
}

/// The far edge of the recess on one side of a doorway, if there is one.
fn mouth(sheet: &MapSheet, doorway: usize, side: usize) -> Option<usize> {
    let (plan, span) = (sheet.plan, sheet.plan.doorways[doorway].span);
    let inner = plan.twin(side)?;
    let recess = plan.sector_of(inner);
    let is_near =
        |corner: &Point| nearest_on(span, corner.metres()).distance(corner.metres()) < DEEPEST * sheet.square;
    let mut onward =
        plan.sectors[recess].edges.clone().filter(|&edge| edge != inner && plan.twin(edge).is_some());
    let is_recess = plan.sectors[recess].ground == Ground::Floor && plan.outline(recess).iter().all(is_near);
    onward.next().filter(|_| is_recess && onward.next().is_none())
}
