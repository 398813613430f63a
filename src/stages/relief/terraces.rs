//! Rooms lie higher or lower, as far as the corridors between them have room for steps.
//!
//! Each straight stretch of corridor could take a flight. Those stretches part a level into terraces, and each
//! terrace takes the height that its first room rolls, or the nearest that its flights allow.

use std::collections::VecDeque;

use glam::DVec2;
use rayon::prelude::*;

use super::joints::{Behind, Joints};
use super::plot::{Parcels, extent};
use super::{Latitude, STEP};
use crate::base::geom::{self, Bounds, Buckets, Point};
use crate::base::tiles::Sets;
use crate::stages::sketch::{Ground, Patch, Sketch, SpaceKind, WAY_IN, leaf_reach};

/// The depth of a tread, in metres.
const TREAD: f64 = 0.32;
/// How far a flight keeps from the ends of its stretch, and how far if a map or a plan drew it, in metres.
const MARGINS: [f64; 2] = [0.75, 0.2];
/// The most steps in a flight, and those of one that was drawn.
const LONGEST: i32 = 6;
const DRAWN: i32 = 3;
/// Fewer patches than this are not worth another thread.
const TO_A_THREAD: usize = 64;

/// A place for steps.
pub(super) struct Steps {
    patch: usize,
    way: DVec2,
    /// Along that way, in metres.
    middle: f64,
    most: i32,
    is_drawn: bool,
    /// How many steps it climbs along its way.
    climb: i32,
}

impl Steps {
    /// `is_asked` tells whether an edit gives some room a height.
    fn find(
        sketch: &Sketch,
        joints: &Joints,
        doors: &(Vec<[Point; 2]>, Buckets),
        patch: usize,
        (latitude, is_asked): (Latitude, bool),
    ) -> Option<Self> {
        let Patch { space, ground: Ground::Floor, is_wet: false, ref outline, .. } = sketch.patches[patch]
        else {
            return None;
        };
        let label = &sketch.spaces[space];
        let is_drawn = label.tags.contains(&"steps") && latitude.steps > 0;
        let margin = MARGINS[usize::from(is_drawn)];
        if label.kind != SpaceKind::Corridor
            || !is_drawn && !is_asked && (sketch.is_as_drawn || sketch.natural.is_some())
            || is_level(sketch, space)
        {
            return None;
        }
        let is_long =
            |&(from, to): &(Point, Point)| from.metres().distance(to.metres()) > 2.0 * margin + TREAD;
        let walls = Vec::from_iter(
            geom::edges(outline).filter(is_long).filter(|&edge| joints.behind(edge) == Behind::Rock),
        );
        let stretch = |([a, b], [c, d]): ([Point; 2], [Point; 2])| {
            let way = (b.metres() - a.metres()).normalize();
            (way.dot((d.metres() - c.metres()).normalize()) < -0.995).then_some(())?;
            let [one, other] = [[a, b], [c, d]].map(|wall| extent(&wall, way));
            let [mut from, mut to] = [one[0].max(other[0]) + margin, one[1].min(other[1]) - margin];
            let (middle, side) = (from.midpoint(to), way.perp().dot(a.metres().midpoint(d.metres())));
            let line = [from, to].map(|along| Point::near(way * along + way.perp() * side));
            for span in doors.1.meeting(Bounds::of(line)).map(|door| doors.0[door]) {
                let (reach, [low, high]) =
                    (leaf_reach(span[0].metres().distance(span[1].metres())) + 0.1, extent(&span, way));
                match low.midpoint(high) {
                    _ if geom::gap(&line, &span) >= reach => {}
                    at if at < middle => from = from.max(high + reach),
                    _ => to = to.min(low - reach),
                }
            }
            let most = (((to - from) / TREAD).floor() as i32 + 1).min(LONGEST);
            (most > 1).then_some(Self { patch, way, middle: from.midpoint(to), most, is_drawn, climb: 0 })
        };
        let pairs = (0..walls.len()).flat_map(|one| walls[..one].iter().map(move |&other| (one, other)));
        pairs
            .filter_map(|(one, other)| stretch((walls[one].into(), other.into())))
            .max_by_key(|flight| flight.most)
            .filter(|_| geom::is_convex(outline))
    }

    fn parcels(&self, sketch: &Sketch) -> Option<Vec<Patch>> {
        let mut parcels = Parcels { all: vec![sketch.patches[self.patch].clone()], holes: Vec::new() };
        let count = self.climb.abs();
        let risers =
            (0..count).map(|riser| self.middle + (f64::from(riser) - f64::from(count - 1) / 2.0) * TREAD);
        parcels.flight(0, self.way, risers, STEP * self.climb.signum()).map(|_| parcels.all)
    }
}

/// The patch of each flight is left without an outline.
pub(super) fn cut(sketch: &mut Sketch, flights: &[Steps]) {
    let all: Vec<_> =
        flights.par_iter().with_min_len(TO_A_THREAD).map(|flight| flight.parcels(sketch)).collect();
    for (flight, mut parcels) in flights.iter().zip(all).filter_map(|(flight, it)| Some((flight, it?))) {
        sketch.patches[flight.patch].outline.clear();
        sketch.patches.append(&mut parcels);
    }
}

/// Whether a space has to stay at its level's height.
fn is_level(sketch: &Sketch, space: usize) -> bool {
    space == sketch.entrance && sketch.elevation == 0
        || sketch.spaces[space].tags.iter().any(|tag| ["landing", WAY_IN].contains(tag))
}

/// Sets the heights of the patches, and gives the flights that are still to be cut. The patch of each has the
/// height of its near end.
pub(super) fn raise(sketch: &mut Sketch, joints: &Joints, latitude: Latitude) -> Vec<Steps> {
    let (patches, count) = (&sketch.patches, sketch.patches.len());
    let doors = patches.iter().filter(|patch| matches!(patch.ground, Ground::Doorway(_)));
    let spans = Vec::from_iter(doors.map(|door| {
        [[0, 3], [1, 2]]
            .map(|[a, b]| Point::near(door.outline[a].metres().midpoint(door.outline[b].metres())))
    }));
    let reach = |span: &[Point; 2]| {
        Bounds::of(*span).grown(geom::mm(span[0].metres().distance(span[1].metres())) + 100)
    };
    let doors = (spans.clone(), spans.iter().map(reach).collect());
    let is_asked = sketch
        .spaces
        .iter()
        .any(|label| label.hand().floor.is_some_and(|(edit, height)| edit.is_some() || height != 0));
    let all = || (0..count).into_par_iter().with_min_len(TO_A_THREAD);
    let mut flights: Vec<Steps> =
        all().filter_map(|patch| Steps::find(sketch, joints, &doors, patch, (latitude, is_asked))).collect();
    if flights.is_empty() && !is_asked {
        return flights;
    }

    // The far end of each flight's patch counts as one more patch.
    let part = |patch: usize, (from, to): (Point, Point)| match flights
        .binary_search_by_key(&patch, |flight| flight.patch)
    {
        Ok(index) if flights[index].way.dot(from.metres().midpoint(to.metres())) > flights[index].middle => {
            count + index
        }
        _ => patch,
    };
    // Each part with one that it is joined to, or with none if a stair comes down to it.
    let meetings = all().flat_map_iter(|index| {
        geom::edges(&patches[index].outline).filter_map(move |edge| match joints.behind(edge) {
            Behind::Patch(other) if other < index => Some((part(index, edge), Some(part(other, edge)))),
            Behind::Stair => Some((part(index, edge), None)),
            _ => None,
        })
    });
    let is_pinned = |&index: &usize| {
        matches!(patches[index].ground, Ground::Tread | Ground::Pit | Ground::UnderPit)
            || is_level(sketch, patches[index].space)
    };
    let (mut sets, mut pinned) =
        (Sets::new(count + flights.len()), Vec::from_iter((0..count).filter(is_pinned)));
    for (one, other) in meetings.collect::<Vec<_>>() {
        match other {
            Some(other) => _ = sets.join(one, other),
            None => pinned.push(one),
        }
    }
    let terraces = Vec::from_iter((0..count + flights.len()).map(|part| sets.find(part)));
    let ends =
        Vec::from_iter((count..).zip(&flights).map(|(far, flight)| [terraces[flight.patch], terraces[far]]));
    let mut heights = wishes(sketch, &terraces, (&flights, &ends), latitude);
    // Lowers each until no flight has to climb more than it can.
    let settle = |heights: &mut [i32]| loop {
        let mut has_moved = false;
        for (flight, &[one, other]) in flights.iter().zip(&ends) {
            let [low, high] = if heights[one] < heights[other] { [one, other] } else { [other, one] };
            has_moved |= heights[high] > heights[low] + flight.most;
            heights[high] = heights[high].min(heights[low] + flight.most);
        }
        if !has_moved {
            break;
        }
    };
    let [down, up] = latitude.range.map(|end| {
        let mut most = vec![end.abs(); terraces.len()];
        pinned.iter().for_each(|&part| most[terraces[part]] = 0);
        settle(&mut most);
        most
    });
    heights
        .iter_mut()
        .enumerate()
        .for_each(|(terrace, height)| *height = (*height).clamp(-down[terrace], up[terrace]));
    settle(&mut heights);
    let mut asked = Vec::from_iter(
        patches
            .iter()
            .zip(&terraces)
            .filter_map(|(patch, &terrace)| Some((sketch.spaces[patch.space].hand().floor?, terrace))),
    );
    asked.sort_unstable();
    asked.dedup();
    for ((edit, height), terrace) in asked {
        // No other terrace gives way.
        let beside =
            flights.iter().zip(&ends).filter(|(_, ends)| ends.contains(&terrace) && ends[0] != ends[1]);
        let [low, high] = beside.fold([-down[terrace], up[terrace]], |[low, high], (flight, ends)| {
            let other = heights[ends[0] + ends[1] - terrace];
            [low.max(other - flight.most), high.min(other + flight.most)]
        });
        let steps = (f64::from(height) / f64::from(STEP)).round() as i32;
        match edit.filter(|_| !(low..=high).contains(&steps)) {
            None => heights[terrace] = steps.clamp(low, high),
            Some(edit) if low == high => {
                sketch.lapses.push((edit, "its passages have no room for steps".to_owned()))
            }
            Some(edit) => {
                let [low, high] = [low, high].map(|steps| geom::metres(steps * STEP));
                sketch
                    .lapses
                    .push((edit, format!("its passages have room for steps only from {low} to {high} m")));
            }
        }
    }

    for (patch, &terrace) in sketch.patches.iter_mut().zip(&terraces) {
        patch.height += heights[terrace] * STEP;
        let label = &mut sketch.spaces[patch.space];
        if label.kind == SpaceKind::Room {
            label.floor = heights[terrace] * STEP;
        }
    }
    flights
        .iter_mut()
        .zip(ends)
        .for_each(|(flight, [near, far])| flight.climb = heights[far] - heights[near]);
    flights.retain(|flight| flight.climb != 0);
    flights
}

/// The height that each terrace would like, in steps. Drawn steps lead down from the entrance while they can,
/// and a terrace without a room goes with the one before it.
fn wishes(
    sketch: &Sketch,
    terraces: &[usize],
    (flights, ends): (&[Steps], &[[usize; 2]]),
    latitude: Latitude,
) -> Vec<i32> {
    let (mut words, mut first) = (vec![None::<u64>; terraces.len()], 0);
    for (patch, &terrace) in sketch.patches.iter().zip(terraces) {
        let label = &sketch.spaces[patch.space];
        if label.kind == SpaceKind::Room && !sketch.is_as_drawn {
            let word = label.axis.map_or(label.word(), |axis| axis.pattern);
            words[terrace] = Some(words[terrace].map_or(word, |known| known.min(word)));
        }
        first = if patch.space == sketch.entrance { terrace } else { first };
    }
    let ways = flights
        .iter()
        .zip(ends)
        .flat_map(|(flight, &[a, b])| [(a, b, flight.is_drawn), (b, a, flight.is_drawn)]);
    let mut ways = Vec::from_iter(ways);
    ways.sort_unstable();
    let (mut wishes, mut waiting) = (vec![None; terraces.len()], VecDeque::from([(first, 0)]));
    wishes[first] = Some(0);
    while let Some((terrace, height)) = waiting.pop_front() {
        let onward =
            ways[ways.partition_point(|way| way.0 < terrace)..].iter().take_while(|way| way.0 == terrace);
        for &(_, next, is_drawn) in onward {
            if wishes[next].is_none() {
                let rolled = words[next]
                    .map(|word| ((latitude.seed.keyed(word).unit() * 3.0) as i32 - 1) * latitude.steps);
                let wish = match is_drawn {
                    true if height - DRAWN >= latitude.range[0] => height - DRAWN,
                    true => height + DRAWN,
                    false => rolled.unwrap_or(height),
                };
                wishes[next] = Some(wish);
                waiting.push_back((next, wish));
            }
        }
    }
    wishes.into_iter().map(Option::unwrap_or_default).collect()
}
