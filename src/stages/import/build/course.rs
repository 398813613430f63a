//! Where one enters a map, where it ends, and what can be reached in between.

use glam::IVec2;

use super::flight::{Flight, Leads};
use crate::stages::import::plot::{Plot, Sign, WAYS, places};
use crate::stages::sketch::{Label, SpaceKind};

pub(super) struct Approach {
    /// A tile of the room on the first level in which one arrives.
    pub start: IVec2,
    /// The way that one looks from that very tile, if the map has an entrance.
    pub facing: Option<IVec2>,
    /// For each level and tile, whether one can walk there.
    reached: Vec<Vec<bool>>,
}

impl Approach {
    pub fn reaches(&self, plots: &[Plot], level: usize, at: IVec2) -> bool {
        plots[level].index(at).is_some_and(|index| self.reached[level][index])
    }
}

/// Also makes a room of the start, tags the ending, and warns of each part that is out of reach.
pub(super) fn plot(plots: &mut [Plot], flights: &[Flight]) -> Approach {
    let parts: Vec<Vec<Vec<IVec2>>> =
        plots.iter().map(|plot| plot.groups(|at| plot.is_open(at).then_some(()))).collect();
    let (start, facing) = start(&plots[0], &parts[0], flights);
    if !plots[0].is_room(start) || plots[0].sign(start) != Sign::Floor {
        let old = &plots[0].area(start).label;
        let keys = if old.kind == SpaceKind::Room { 0 } else { old.keys };
        let label = Label { note: old.note.clone(), keys, ..Label::new(SpaceKind::Room) };
        let area = plots[0].add_area(label);
        plots[0].change(start, |tile| (tile.sign, tile.area) = (Sign::Floor, area));
    }
    let mut course = Approach {
        start,
        facing,
        reached: plots.iter().map(|plot| vec![false; plot.tile_count()]).collect(),
    };
    let mut waiting = vec![(0, start)];
    while let Some((level, at)) = waiting.pop() {
        if course.reaches(plots, level, at) {
            continue;
        }
        let part = parts[level].iter().find(|part| part.contains(&at)).into_iter().flatten();
        part.filter_map(|&at| plots[level].index(at)).for_each(|index| course.reached[level][index] = true);
        let joined = flights
            .iter()
            .filter(|flight| flight.landings().any(|(level, at, _)| course.reaches(plots, level, at)));
        waiting.extend(joined.flat_map(Flight::landings).map(|(level, at, _)| (level, at)));
    }
    for (level, parts) in parts.iter().enumerate() {
        for part in parts {
            if !course.reaches(plots, level, part[0]) {
                plots[level]
                    .warn(part[0], "a part cannot be reached from the entrance, and is kept as drawn");
            }
        }
    }
    end_at_stairs(plots, flights);
    course
}

/// The floor nearest to the map's own start, to stairs from above, or to a door in the outer
/// wall. Without any, it is the first room of the largest part.
fn start(plot: &Plot, parts: &[Vec<IVec2>], flights: &[Flight]) -> (IVec2, Option<IVec2>) {
    let largest = parts.iter().rev().max_by_key(|part| part.len()).map_or(&[][..], Vec::as_slice);
    let ways_on = |at: IVec2| WAYS.into_iter().filter(move |&way| plot.is_open(at + way));
    let from_above =
        flights.iter().filter(|flight| matches!(flight.leads, Leads::UpAndOut | Leads::UpToOther));
    let stair = from_above.min_by_key(|flight| plot.start.map(|start| flight.top.distance_squared(start)));
    let outer_door = largest.iter().copied().find(|&at| {
        matches!(plot.sign(at), Sign::Door(_))
            && ways_on(at).filter(|&way| plot.sign(at + way) == Sign::Floor).count() == 1
            && ways_on(at).all(|way| plot.sign(at + way) != Sign::Floor || plot.sign(at - way) == Sign::Rock)
    });
    let entrance = (plot.start.filter(|&at| plot.is_open(at)).map(|at| (at, None)))
        .or_else(|| stair?.landings().next().map(|(_, landing, onto)| (landing, Some(-onto))))
        .or_else(|| {
            outer_door.map(|door| (door, ways_on(door).find(|&way| plot.sign(door + way) == Sign::Floor)))
        });
    let is_floor = |at: &IVec2| plot.sign(*at) == Sign::Floor;
    if let Some((from, way)) = entrance
        && let Some(at) = plot.walk(from, |_| true).find(is_floor)
    {
        let view = |way: &IVec2| (1..12).take_while(|&step| plot.is_open(at + way * step)).count();
        return (at, way.filter(|way| view(way) > 0).or(WAYS.into_iter().max_by_key(view)));
    }
    let floor = || largest.iter().copied().filter(is_floor);
    let room = floor().filter(|&at| plot.is_room(at)).min_by_key(|&at| plot.tile(at).area);
    let anywhere = || floor().chain(places(plot.rect).filter(is_floor)).chain(largest.iter().copied()).next();
    (room.or_else(anywhere).unwrap_or_default(), None)
}

/// Unless the map names its last room, that is the one nearest to its stairs down and out.
fn end_at_stairs(plots: &mut [Plot], flights: &[Flight]) {
    let mut down =
        flights.iter().filter(|flight| flight.leads == Leads::DownAndOut).flat_map(Flight::landings);
    let Some((level, landing, _)) = down.next() else { return };
    let plot = &mut plots[level];
    let nearest = plot.walk(landing, |_| true).find(|&at| plot.is_room(at)).map(|at| plot.tile(at).area);
    if let Some(area) = nearest.filter(|_| plot.areas.iter().all(|area| !area.label.tags.contains(&"ending")))
    {
        plot.areas[area as usize].label.tags.push("ending");
    }
}
