//! One more room, dug into the rock at the end of a neck with a door.

use super::adit::{Adit, quad};
use super::site::Site;
use crate::base::geom::{Point, metres};
use crate::stages::sketch::{DOORWAY_DEPTH, Ground, Label, Patch, SpaceKind, Uid};

pub(super) struct Annex {
    pub adit: Adit,
    /// In metres.
    pub neck: f64,
    /// It starts with the end of the neck.
    pub outline: Vec<Point>,
}

impl Annex {
    pub fn fits(&self, site: &Site) -> bool {
        self.adit.is_solid_to(site, self.adit.section(self.neck)) && site.is_solid(&self.outline)
    }

    /// Gives the room's space.
    pub fn carve(self, site: &mut Site, room: Label) -> usize {
        let Self { adit, neck, outline } = self;
        let (first, theme, key) =
            (site.sketch.spaces.len(), site.label(adit.wall).theme.clone(), room.word());
        let corridor = Label {
            theme: theme.clone(),
            is_closed: room.is_closed,
            ..Label::born(SpaceKind::Corridor, Uid::derived("neck", key))
        };
        site.sketch.spaces.extend([Label { theme, ..room }, corridor]);
        site.add(Patch::dry(first, Ground::Floor, outline));
        let door = neck - (metres(site.cell) + metres(DOORWAY_DEPTH)) / 2.0;
        let sections = [0.0, door, door + metres(DOORWAY_DEPTH), neck].map(|depth| adit.section(depth));
        for (pair, ground) in sections.windows(2).zip([Ground::Floor, Ground::Doorway(None), Ground::Floor]) {
            site.add(Patch { key, ..Patch::dry(first + 1, ground, quad(pair[0], pair[1]).to_vec()) });
        }
        site.open(adit.wall, sections[0]);
        first
    }
}
