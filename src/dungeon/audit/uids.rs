//! Has every thing a uid of its own, and every room a name of its own?

use glam::DVec2;
use rustc_hash::FxHashSet;

use super::{Fault, Flaw};
use crate::dungeon::Dungeon;

pub(super) fn faults(dungeon: &Dungeon) -> Vec<Fault> {
    let (plan, contents) = (&dungeon.plan, &dungeon.contents);
    let spaces = plan
        .spaces
        .iter()
        .zip(&contents.spaces)
        .map(|(space, furnished)| (space.uid.to_string(), furnished.centre.at));
    let doors = plan.doorways.iter().map(|doorway| (doorway.uid.to_string(), doorway.span[0]));
    let pits = plan.pits.iter().map(|pit| (pit.uid.to_string(), plan.outline(pit.top)[0].metres()));
    let markers = dungeon.markers().map(|marker| (marker.uid(), contents.markers[marker.index].spot.at));
    // The user may give two rooms one name.
    let names = dungeon
        .rooms()
        .filter(|room| plan.spaces[room.space].label.hand().name.is_none())
        .map(|room| (room.name().to_owned(), contents.spaces[room.space].centre.at));
    repeated(Flaw::SharedUid, spaces.chain(doors).chain(pits).chain(markers))
        .chain(repeated(Flaw::SharedName, names))
        .collect()
}

fn repeated(flaw: Flaw, things: impl Iterator<Item = (String, DVec2)>) -> impl Iterator<Item = Fault> {
    let mut seen = FxHashSet::default();
    things.filter(move |(id, _)| !seen.insert(id.clone())).map(move |(id, at)| Fault { flaw, id, at })
}
