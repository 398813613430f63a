//! Does the dungeon start at a gate and end in a climax, where it was asked to and no note says otherwise?

use glam::Vec3Swizzles;

use super::{Fault, Flaw};
use crate::base::geom::{self, Point};
use crate::dungeon::Dungeon;
use crate::stages::furnish::{MarkerKind, Play};
use crate::stages::model::Role;
use crate::stages::sketch::Ground;
use crate::stages::stack::{Access, NO_WAY_IN};

/// How far the gate may stand from its wall, in metres.
const AT_WALL: f64 = 0.3;

pub(super) fn faults(dungeon: &Dungeon) -> Vec<Fault> {
    let (plan, contents) = (&*dungeon.plan, &*dungeon.contents);
    let fault = |flaw, space: usize| Fault {
        flaw,
        id: plan.spaces[space].id(),
        at: contents.spaces[space].centre.at,
    };
    let exit = plan.sectors[contents.exit.sector].space;
    let flaws = [
        (!has_way_in(dungeon)).then(|| fault(Flaw::NoWayIn, plan.entrance)),
        (!has_climax(dungeon, exit)).then(|| fault(Flaw::NoClimax, exit)),
    ];
    flaws.into_iter().flatten().collect()
}

fn has_way_in(dungeon: &Dungeon) -> bool {
    let (plan, model) = (&*dungeon.plan, &*dungeon.model);
    let is_excused = dungeon.recipe.group::<Access>(None).way_in == NO_WAY_IN
        || plan.is_as_drawn(plan.entrance)
        || dungeon.notes().any(|note| note.param == "play.way_in");
    let mut gates = model.nodes.iter().filter(|node| node.role == Role::Gate);
    let is_at = |wall: usize| {
        let is_near = |at| geom::nearest_on(plan.ends(wall).map(Point::metres), at).distance(at) < AT_WALL;
        let space = plan.sectors[plan.sector_of(wall)].space;
        plan.twin(wall).is_none()
            && gates.any(|gate| is_near(gate.translation.xz().as_dvec2()))
            && plan.openings(space).iter().any(|opening| opening.to == plan.entrance)
    };
    let has_own_stair =
        || plan.sectors.iter().any(|sector| sector.ground == Ground::Tread && sector.floor > 0);
    is_excused || plan.gate.map_or_else(has_own_stair, is_at)
}

fn has_climax(dungeon: &Dungeon, exit: usize) -> bool {
    let (plan, contents, play) = (&*dungeon.plan, &*dungeon.contents, dungeon.recipe.group::<Play>(None));
    if !dungeon.recipe.group::<Access>(None).climax || plan.is_as_drawn(exit) {
        return true;
    }
    // The user has the last word on what a room holds.
    let is_touched = |space: usize| !plan.spaces[space].label.hand().touches.is_empty();
    let is_best_there = |(kind, most): (MarkerKind, f64)| {
        let all = || contents.markers.iter().filter(|marker| marker.kind == kind);
        let there = all().filter(|marker| marker.space == exit).filter_map(|marker| marker.rank).max();
        // What a map has stocked keeps its rank.
        let mut rolled = all().filter(|marker| {
            marker.space != exit
                && marker.note.is_none()
                && !plan.is_as_drawn(marker.space)
                && !is_touched(marker.space)
        });
        most == 0.0
            || is_touched(exit)
            || plan.spaces[exit].label.stock.is_some()
            || there.is_some() && rolled.all(|marker| marker.rank < there)
    };
    let is_loud = |room: usize| {
        plan.spaces[room].label.stock.is_none()
            && !is_touched(room)
            && contents.markers_in(room).any(|(_, marker)| marker.kind == MarkerKind::Monster)
    };
    [(MarkerKind::Monster, play.monsters), (MarkerKind::Treasure, play.treasure)]
        .into_iter()
        .all(is_best_there)
        && !contents.climax.and_then(|climax| climax.quiet).is_some_and(is_loud)
}
