//! The room that is described, and the route that is measured.

use bevy::prelude::*;

use crate::dungeon::Dungeon;
use crate::stages::sketch::Uid;

#[derive(Resource, Default)]
pub(super) struct Selection {
    /// A space of the plan, with who it is.
    chosen: Option<(usize, Uid)>,
    /// Whether the card was closed, so that walking into a room does not open it.
    pub is_closed: bool,
    /// The ends of a route so far, while clicks pick those.
    pub ends: Option<Vec<Vec3>>,
    pub route: Vec<Vec3>,
}

impl Selection {
    pub fn space(&self) -> Option<usize> {
        self.chosen.map(|chosen| chosen.0)
    }

    pub fn select(&mut self, dungeon: &Dungeon, space: Option<usize>) {
        self.chosen = space.map(|space| (space, dungeon.plan.spaces[space].uid));
        self.is_closed &= space.is_none();
    }

    pub fn close(&mut self) {
        (self.chosen, self.is_closed) = (None, true);
    }

    /// Finds its space in a dungeon that was built anew, if its level `is_same`.
    pub fn carry_over(&mut self, dungeon: &Dungeon, is_same: impl Fn(usize) -> bool) {
        let spaces = &dungeon.plan.spaces;
        let found = self.chosen.and_then(|(_, uid)| spaces.iter().position(|space| space.uid == uid));
        self.select(dungeon, found.filter(|&space| is_same(spaces[space].level)));
        self.find_route(dungeon);
    }

    pub fn find_route(&mut self, dungeon: &Dungeon) {
        let route = match self.ends.as_deref() {
            Some([from, to]) => dungeon.route(from.as_dvec3().into(), to.as_dvec3().into()),
            _ => None,
        };
        self.route = route.into_iter().flatten().map(|corner| glam::DVec3::from(corner).as_vec3()).collect();
    }
}
