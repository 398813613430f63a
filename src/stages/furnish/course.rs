//! Where one starts and ends, the safe route between, and how far each space is from it.

use glam::DVec2;

use super::climax::{self, Climax};
use super::zones::Zones;
use crate::base::geom::{self, Bounds};
use crate::stages::plan::Plan;
use crate::stages::sketch::{Dice, DoorKind, Ground};
use crate::stages::walk::{Footways, Reach, Spot};

/// How far a marker keeps from the edges of its sector, in metres.
pub(super) const MARGIN: f64 = 0.6;
/// The exit ends the trunk, if that is at least this share of the longest walk on the last level.
const FAR_ENOUGH: f64 = 0.4;

pub(super) struct Course {
    /// A spot on the free floor of each space.
    pub centres: Vec<Spot>,
    pub start: Spot,
    pub facing: DVec2,
    pub exit: Spot,
    pub ways: Footways,
    pub from_start: Reach,
    pub zones: Zones,
    /// The rooms on the shortest way from the start to the exit, with both of those.
    pub route: Vec<usize>,
    pub climax: Option<Climax>,
    /// For each space, from 0 on the safe route to 1 in the room that is furthest from it, and at the climax.
    pub dangers: Vec<f64>,
}

impl Course {
    pub fn new(plan: &Plan, dice: Dice, has_climax: bool) -> Self {
        let ways = Footways::new(plan);
        let spots =
            (0..plan.spaces.len()).map(|space| plan.centre(space)).map(|(sector, at, _)| Spot { sector, at });
        let (start, facing) = start(plan);
        let (from_start, centres) =
            rayon::join(|| Reach::new(&ways, [start.sector]), || Vec::from_iter(spots));
        let zones = Zones::new(plan, &ways, &from_start, &centres);
        let walks = last_walks(plan, &centres, &from_start);
        let has_climax = has_climax && walks.first().is_some_and(|walk| !plan.is_as_drawn(walk.0));
        let hand = |room: usize| plan.spaces[room].label.hand();
        let may_claim =
            |&room: &usize| hand(room).exit_claim > 0 && (room != plan.entrance || hand(room).has_both_ends);
        let claimed =
            walks.iter().map(|walk| walk.0).filter(may_claim).max_by_key(|&room| hand(room).exit_claim);
        let walks = unhidden(plan, &centres, &from_start, walks);
        let chosen = match dice {
            _ if claimed.is_some() => claimed,
            _ if has_climax => climax::room(plan, &zones, &centres, &walks),
            Dice::ByUid => far_end(plan, &walks, start),
            Dice::ByNumber => longest_walk(plan, &walks),
        };
        let exit = chosen
            .filter(|&room| room != plan.entrance)
            .map_or_else(|| far_corner(plan, start), |room| centres[room]);

        let mut is_safe: Vec<bool> = plan.spaces.iter().map(|space| space.has_tag("spine")).collect();
        let main_route: Vec<usize> = from_start.way_back(exit.sector).collect();
        let spaces = main_route.iter().rev().map(|&sector| plan.sectors[sector].space);
        let mut route = Vec::from_iter(spaces.filter(|&space| plan.spaces[space].is_room()));
        route.dedup();
        let climax = has_climax
            .then(|| Climax::new(plan, &centres, &from_start, &route, plan.sectors[exit.sector].space));
        route
            .iter()
            .copied()
            .chain(climax.and_then(|climax| climax.quiet))
            .for_each(|room| is_safe[room] = true);
        let safe_floor = (0..plan.sectors.len()).filter(|&sector| {
            is_safe[plan.sectors[sector].space] && plan.sectors[sector].ground.is_walkable()
        });
        let from_safety = Reach::new(&ways, safe_floor.chain(main_route));
        let detour = |space: usize| {
            plan.spaces[space]
                .sectors
                .clone()
                .filter_map(|sector| from_safety.distance(sector))
                .reduce(f64::min)
                .unwrap_or(0.0)
        };
        let longest = plan.rooms().map(detour).fold(1.0, f64::max);
        let mut dangers =
            Vec::from_iter((0..plan.spaces.len()).map(|space| (detour(space) / longest).min(1.0)));
        climax.into_iter().for_each(|climax| dangers[climax.room] = 1.0);
        Self { centres, start, facing, exit, ways, from_start, zones, route, climax, dangers }
    }
}

/// Where the layout says, or a step back from the middle of the entrance, facing its ways out, the trunk above all.
fn start(plan: &Plan) -> (Spot, DVec2) {
    if let Some([at, toward]) = plan.arrival
        && let Some(sector) = plan.sectors_at(at).find(|&sector| plan.sectors[sector].space == plan.entrance)
    {
        return (Spot { sector, at: at.metres() }, (toward.metres() - at.metres()).normalize_or(DVec2::X));
    }
    let (sector, centre, clearance) = plan.centre(plan.entrance);
    let openings = plan.openings(plan.entrance);
    let main = openings.iter().max_by_key(|opening| plan.spaces[opening.to].has_tag("spine"));
    let toward = |at: DVec2| (at - centre).normalize_or(DVec2::X);
    let ahead = main.map_or(DVec2::X, |opening| toward(opening.at));
    // Turn to take in the other ways out that are less than about a right angle off.
    let in_view = openings.iter().map(|opening| toward(opening.at)).filter(|way| way.dot(ahead) > -0.2);
    let facing = in_view.sum::<DVec2>().normalize_or(ahead);
    (Spot { sector, at: centre - facing * (clearance - 0.8).clamp(0.0, 3.0) }, facing)
}

/// The rooms of the last level, and how far each is from the start.
fn last_walks(plan: &Plan, centres: &[Spot], from_start: &Reach) -> Vec<(usize, f64)> {
    let mut walks: Vec<(usize, f64)> =
        plan.rooms().filter_map(|room| Some((room, from_start.distance(centres[room].sector)?))).collect();
    let last_level = walks.last().map(|&(room, _)| plan.spaces[room].level);
    walks.retain(|&(room, _)| Some(plan.spaces[room].level) == last_level);
    walks
}

/// Without the rooms that are reached through a door which an edit has made secret, unless that leaves none.
fn unhidden(
    plan: &Plan,
    centres: &[Spot],
    from_start: &Reach,
    walks: Vec<(usize, f64)>,
) -> Vec<(usize, f64)> {
    let secret = plan.doorways.iter().filter(|door| door.is_chosen && door.kind == Some(DoorKind::Secret));
    let secret = Vec::from_iter(secret.map(|door| door.sector));
    let is_open = |&(room, _): &(usize, f64)| {
        secret.is_empty() || !from_start.way_back(centres[room].sector).any(|sector| secret.contains(&sector))
    };
    let open = Vec::from_iter(walks.iter().copied().filter(is_open));
    if open.is_empty() { walks } else { open }
}

/// Where the exit lies if it is in the entrance.
fn far_corner(plan: &Plan, start: Spot) -> Spot {
    let floor = plan.spaces[plan.entrance]
        .sectors
        .clone()
        .filter(|&sector| plan.sectors[sector].ground == Ground::Floor);
    let corners = floor.flat_map(|sector| {
        let middle = geom::centroid(plan.outline(sector));
        let depth = geom::depth_in(plan.outline(sector), middle);
        plan.outline(sector).iter().map(move |corner| {
            // In a long sector, the way to the middle leaves the wall only slowly.
            let step = (corner.metres().distance(middle) * MARGIN / depth.max(MARGIN)).max(1.5);
            (depth >= MARGIN, Spot { sector, at: corner.metres().move_towards(middle, step) })
        })
    });
    let walk = |spot: Spot| spot.at.distance(start.at);
    corners.max_by(|a, b| a.0.cmp(&b.0).then(walk(a.1).total_cmp(&walk(b.1)))).map_or(start, |best| best.1)
}

/// Far in a straight line from where one arrives on its level, which no corridor changes.
fn far_end(plan: &Plan, walks: &[(usize, f64)], start: Spot) -> Option<usize> {
    let level = plan.spaces[walks.first()?.0].level;
    let mut feet = plan.stairs().filter_map(|stair| plan.twin(plan.stair_ends(stair)[1]));
    let foot = feet.find(|&foot| level > 0 && plan.level_of(plan.sector_of(foot)) == level);
    let arrival = foot.map_or(start.at, |foot| plan.points[foot].metres());
    let distance = |room: usize| {
        let Bounds { min, max } = plan.bounds_of(room);
        min.metres().midpoint(max.metres()).distance(arrival)
    };
    let rooms: Vec<(usize, f64)> = walks.iter().map(|&(room, _)| (room, distance(room))).collect();
    let furthest = rooms.iter().map(|room| room.1).fold(1.0, f64::max);
    let rank = |&(room, distance): &(usize, f64)| {
        let space = &plan.spaces[room];
        space.label.rank_as_far_end(distance / furthest, true)
            - if space.has_tag("ending") { 4.0 } else { 0.0 }
    };
    rooms.iter().map(|room| (rank(room), room.0)).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, room)| room)
}

fn longest_walk(plan: &Plan, walks: &[(usize, f64)]) -> Option<usize> {
    let (nearest, furthest) =
        walks.iter().fold((f64::MAX, 0.0), |(low, high), walk| (walk.1.min(low), walk.1.max(high)));
    let ends_trunk = |&(room, walk): &(usize, f64)| {
        plan.spaces[room].has_tag("ending")
            || plan.spaces[room].has_tag("spine") && walk - nearest >= (furthest - nearest) * FAR_ENOUGH
    };
    walks.iter().max_by(|a, b| ends_trunk(a).cmp(&ends_trunk(b)).then(a.1.total_cmp(&b.1))).map(|walk| walk.0)
}
