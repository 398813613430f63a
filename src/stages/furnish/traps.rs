//! Lids on pits, and traps where one walks on the way to what is worth having.

use super::Terms;
use super::course::Course;
use super::marker::{MarkerKind, PlacedMarker, TrapKind};
use super::spots::PlainFloor;
use crate::base::geom;
use crate::base::seed::Stream;
use crate::stages::plan::Plan;
use crate::stages::sketch::{SpaceKind, WAY_IN};
use crate::stages::walk::Spot;

/// The most traps in one space. None has a second before all have one.
const MOST_IN_A_SPACE: usize = 4;
/// How far from an opening a room's trap lies, in metres.
const INSIDE: f64 = 1.3;
/// The least floor around a corridor's trap, in metres.
const CLEARANCE: f64 = 0.5;

pub(super) fn any_kind(random: &mut Stream) -> TrapKind {
    TrapKind::ROLLED[random.below(TrapKind::ROLLED.len())]
}

/// As many as were asked for, if they find a place. `markers` are in the order of their spaces.
pub(super) fn lay(
    plan: &Plan,
    course: &Course,
    markers: &[PlacedMarker],
    terms: &Terms,
) -> Vec<PlacedMarker> {
    let (count, seed) = (terms.play.traps as usize, terms.rolled().child("traps"));
    if count == 0 {
        return Vec::new();
    }
    let quiet = course.climax.and_then(|climax| climax.quiet);
    let may_have_one = |space: usize| {
        let own = &plan.spaces[space];
        own.label.kind != SpaceKind::Stair
            && !plan.is_as_drawn(space)
            && !own.has_tag(WAY_IN)
            && !own.has_tag("unreachable")
            && Some(space) != quiet
    };
    let trap = |kind, spot: Spot| PlacedMarker {
        trap: Some(kind),
        ..PlacedMarker::new(MarkerKind::Trap, plan.sectors[spot.sector].space, spot)
    };

    let mut pits = Vec::from_iter(plan.pits.iter().filter(|pit| may_have_one(plan.sectors[pit.top].space)));
    pits.sort_by_cached_key(|pit| seed.keyed(pit.uid.word()).unit().to_bits());
    let lids = pits
        .iter()
        .map(|pit| trap(TrapKind::Pit, Spot { sector: pit.top, at: geom::centroid(plan.outline(pit.top)) }));
    let mut traps = Vec::from_iter(lids.take(count.div_ceil(2)));

    let rank = |space: usize| {
        let (own, danger) = (&plan.spaces[space], course.dangers[space]);
        let shunned = u8::from(danger == 0.0) + u8::from(space == plan.entrance);
        (f64::from(shunned) * 2.0 - danger * 0.6 - terms.dice.seed(seed, own.uid, space).unit(), space)
    };
    let mut spaces = Vec::from_iter((0..plan.spaces.len()).filter(|&space| may_have_one(space)).map(rank));
    spaces.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (round, &(_, space)) in
        (0..MOST_IN_A_SPACE).flat_map(|round| spaces.iter().map(move |space| (round, space)))
    {
        if traps.len() == count {
            break;
        }
        let mut random = terms.dice.seed(seed, plan.spaces[space].uid, space).nth(round).stream();
        let first = markers.partition_point(|marker| marker.space < space);
        let others = markers[first..].iter().take_while(|marker| marker.space == space).chain(&traps);
        let others = Vec::from_iter(others.filter(|marker| marker.space == space).cloned());
        let kind = any_kind(&mut random);
        traps.extend(spot(plan, space, &others, &mut random).map(|spot| trap(kind, spot)));
    }
    traps
}

/// Just inside a way into a room, or in the middle of a stretch of corridor.
fn spot(plan: &Plan, space: usize, others: &[PlacedMarker], random: &mut Stream) -> Option<Spot> {
    let (floor, own) = (PlainFloor::of(plan, space), &plan.spaces[space]);
    let mut places = match own.is_room() {
        true => {
            Vec::from_iter(plan.openings(space).iter().map(|opening| opening.at - opening.outward * INSIDE))
        }
        false => {
            let middles = own
                .sectors
                .clone()
                .map(|sector| (plan.outline(sector), geom::centroid(plan.outline(sector))));
            middles
                .filter(|&(outline, at)| geom::depth_in(outline, at) >= CLEARANCE)
                .map(|(_, at)| at)
                .collect()
        }
    };
    random.shuffle(&mut places);
    let planned = places.into_iter().find_map(|at| floor.at(at, others));
    planned.or_else(|| own.is_room().then(|| floor.free_spot(MarkerKind::Trap, others, random))?)
}
