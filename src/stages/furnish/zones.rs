//! The dungeon as doors cut it up. A zone is floor that one crosses without a door, and the doors
//! by which each zone is first reached make a tree. To lock a branch of that tree, with every other
//! door into it, is to lock a part that nobody can walk around and that strands nobody outside.

use crate::stages::plan::Plan;
use crate::stages::sketch::Ground;
use crate::stages::walk::{Footways, Reach, Spot};

/// The most doors that one key opens.
const DOORS_TO_A_LOCK: i32 = 6;

/// Counts for a pit among a branch's other ways in, since a pit cannot be locked.
const UNLOCKABLE: i32 = 1 << 16;

pub(super) struct Zones {
    /// In the order in which they are reached, so a parent comes before its children.
    pub zones: Vec<Zone>,
    /// None for a door, and for what cannot be reached.
    of_sector: Vec<Option<usize>>,
    /// For each doorway whose kind is open, the zones on its two sides.
    pub sides: Vec<Option<[usize; 2]>>,
}

/// Its counts are for its whole branch.
#[derive(Clone, Default)]
pub(super) struct Zone {
    /// The zone and the doorway that it is first reached by.
    pub parent: Option<(usize, usize)>,
    pub rooms: usize,
    /// The ways into the branch besides the one from its parent.
    pub other_ways: i32,
    /// The branch is the zones whose `first` is from its own up to `first + size`.
    first: usize,
    size: usize,
}

impl Zones {
    /// `centres` has a spot in each space.
    pub fn new(plan: &Plan, ways: &Footways, from_start: &Reach, centres: &[Spot]) -> Self {
        let doors = Vec::from_iter(plan.sectors.iter().map(|sector| sector.ground == Ground::Doorway(None)));
        let is_door = |sector: usize| doors[sector];
        let (mut of_sector, mut zones, mut waiting) =
            (vec![None; plan.sectors.len()], Vec::new(), Vec::new());
        for sector in from_start.order.iter().map(|&sector| sector as usize) {
            if is_door(sector) || of_sector[sector].is_some() {
                continue;
            }
            let mut before = from_start.way_back(sector).skip(1);
            let doorway = before.next().and_then(|door| plan.doorway_at(door));
            let parent = before.find_map(|sector| of_sector[sector]).zip(doorway);
            waiting.push(sector);
            while let Some(sector) = waiting.pop() {
                of_sector[sector] = Some(zones.len());
                waiting.extend(ways.from(sector).filter(|&next| !is_door(next) && of_sector[next].is_none()));
            }
            zones.push(Zone { parent, size: 1, ..Zone::default() });
        }
        let sides_of = |sector: usize| {
            let mut sides = ways.from(sector).map(|next| of_sector[next]);
            is_door(sector).then_some([sides.next()??, sides.next()??])
        };
        let sides = plan.doorways.iter().map(|doorway| sides_of(doorway.sector)).collect();
        let mut all = Self { zones, of_sector, sides };
        all.sum_branches(plan, centres);
        all
    }

    pub fn at(&self, sector: usize) -> Option<usize> {
        self.of_sector[sector]
    }

    /// Whether `zone` is in the branch that starts at `root`.
    pub fn holds(&self, root: usize, zone: usize) -> bool {
        let Zone { first, size, .. } = self.zones[root];
        (first..first + size).contains(&self.zones[zone].first)
    }

    /// The zone that is first reached by a doorway, if any is.
    pub fn behind(&self, doorway: usize) -> Option<usize> {
        self.sides[doorway]?
            .into_iter()
            .find(|&zone| self.zones[zone].parent.is_some_and(|(_, door)| door == doorway))
    }

    /// From a zone up to the first.
    pub fn way_back(&self, zone: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(zone), |&zone| self.zones[zone].parent.map(|(parent, _)| parent))
    }

    /// Whether one key can shut off the branch that starts at a zone.
    pub fn can_lock(&self, root: usize) -> bool {
        let zone = &self.zones[root];
        zone.parent.is_some_and(|(_, door)| self.sides[door].is_some())
            && zone.rooms > 0
            && zone.other_ways < DOORS_TO_A_LOCK
    }

    /// The smallest such branch that holds a sector.
    pub fn lockable_around(&self, sector: usize) -> Option<usize> {
        self.way_back(self.at(sector)?).find(|&root| self.can_lock(root))
    }

    fn sum_branches(&mut self, plan: &Plan, centres: &[Spot]) {
        for zone in plan.rooms().filter_map(|room| self.of_sector[centres[room].sector]) {
            self.zones[zone].rooms += 1;
        }
        let loops = (0..self.sides.len())
            .filter(|&doorway| self.behind(doorway).is_none())
            .filter_map(|doorway| Some((self.sides[doorway]?, 1)));
        let pits = plan.pits.iter().filter_map(|pit| {
            Some(([plan.ledges(pit.top).find_map(|ledge| self.at(ledge))?, self.at(pit.bottom)?], UNLOCKABLE))
        });
        // A way leads into every branch between its two ends and the zone where they meet.
        for (mut ends, weight) in loops.chain(pits).collect::<Vec<_>>() {
            ends.into_iter().for_each(|end| self.zones[end].other_ways += weight);
            while ends[0] != ends[1] {
                let later = usize::from(ends[1] > ends[0]);
                ends[later] = self.zones[ends[later]].parent.map_or(0, |(parent, _)| parent);
            }
            self.zones[ends[0]].other_ways -= 2 * weight;
        }
        for zone in (0..self.zones.len()).rev() {
            let Zone { parent: Some((parent, _)), rooms, other_ways, size, .. } = self.zones[zone] else {
                continue;
            };
            // For now `first` counts from the parent's.
            self.zones[zone].first = self.zones[parent].size;
            let parent = &mut self.zones[parent];
            (parent.rooms, parent.other_ways, parent.size) =
                (parent.rooms + rooms, parent.other_ways + other_ways, parent.size + size);
        }
        for zone in 0..self.zones.len() {
            self.zones[zone].first +=
                self.zones[zone].parent.map_or(0, |(parent, _)| self.zones[parent].first);
        }
    }
}
