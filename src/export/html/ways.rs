//! Where passages lead.

use std::collections::BTreeSet;

use crate::stages::plan::Plan;
use crate::stages::sketch::SpaceKind;

/// Corridors that open on each other, and the spaces that they reach.
#[derive(Default)]
pub(super) struct CorridorGroup {
    pub rooms: BTreeSet<usize>,
    pub stairs: BTreeSet<usize>,
}

pub(super) struct Ways {
    networks: Vec<CorridorGroup>,
    /// For each space. A room's network is only the room.
    network_of: Vec<usize>,
}

impl Ways {
    pub fn new(plan: &Plan) -> Self {
        let (mut networks, mut network_of) = (Vec::new(), vec![usize::MAX; plan.spaces.len()]);
        for first in 0..plan.spaces.len() {
            if network_of[first] != usize::MAX {
                continue;
            }
            network_of[first] = networks.len();
            let (mut network, mut waiting) = (CorridorGroup::default(), vec![first]);
            while let Some(space) = waiting.pop() {
                match plan.spaces[space].label.kind {
                    SpaceKind::Room => network.rooms.extend([space]),
                    SpaceKind::Stair => network.stairs.extend([space]),
                    SpaceKind::Corridor => {
                        let behind =
                            plan.spaces[space].rings.iter().flatten().filter_map(|&edge| plan.across(edge));
                        for next in behind.map(|sector| plan.sectors[sector].space) {
                            let is_corridor = plan.spaces[next].label.kind == SpaceKind::Corridor;
                            if !is_corridor
                                || std::mem::replace(&mut network_of[next], networks.len()) == usize::MAX
                            {
                                waiting.push(next);
                            }
                        }
                    }
                }
            }
            networks.push(network);
        }
        Self { networks, network_of }
    }

    /// What one reaches by stepping into a space, before passing through any room or stair.
    pub fn through(&self, space: usize) -> &CorridorGroup {
        &self.networks[self.network_of[space]]
    }
}
