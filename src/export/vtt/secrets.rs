//! Makes a secret door look like the wall beside it.
//!
//! Its leaf stands back in a recess, which would give it away from above. So the picture has rock
//! there, and the door that stops sight is moved to the mouth of the recess.

use std::collections::{HashMap, HashSet};

use crate::export::paper::MapSheet;
use crate::stages::sketch::DoorKind;

/// How deep a recess is at most that is painted as rock, in squares: on the side from which players come, and on
/// the other. A deeper one is a passage that ends in a wall.
const DEEPEST: [f64; 2] = [2.0, 0.6];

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
            // They come from the side that is nearer to the start.
            let [one, other] = doorway.between.map(|space| contents.spaces[space].walk);
            let front = plan.sectors[doorway.sector].edges.start + 2 * usize::from(other < one);
            secrets.sectors.insert(doorway.sector);
            secrets.mouths.insert(index, front);
            for recess in contents.recesses.iter().filter(|recess| recess.doorway == index) {
                let is_in_front = plan.across(front)
                    == Some(recess.sectors.first().copied().unwrap_or(plan.sector_of(recess.face)));
                if recess.depth < DEEPEST[usize::from(!is_in_front)] * sheet.square {
                    secrets.sectors.extend(&recess.sectors);
                    secrets
                        .mouths
                        .extend(plan.twin(recess.face).filter(|_| is_in_front).map(|mouth| (index, mouth)));
                }
            }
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
