//! The places that one looks for in a dungeon, and how far each level reaches.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bevy::prelude::*;

use crate::base::geom::{Point, centroid, metres};
use crate::base::seed::Seed;
use crate::dungeon::Dungeon;
use crate::stages::plan::Plan;
use crate::stages::sketch::DoorKind;
use crate::stages::walk::Spot;

/// In how many directions the furthest corner of a level is found.
const BEARINGS: usize = 16;
/// All are light, for dark letters. The first few stay apart for colour-blind eyes.
pub(super) const LOCK_COLOURS: [[u8; 3]; 12] = [
    [250, 210, 50],
    [90, 190, 245],
    [245, 145, 205],
    [255, 145, 70],
    [185, 160, 255],
    [175, 230, 90],
    [70, 225, 205],
    [225, 190, 150],
    [255, 175, 170],
    [195, 215, 255],
    [190, 190, 70],
    [220, 110, 245],
];

pub(super) fn lock_colour(lock: usize) -> [u8; 3] {
    LOCK_COLOURS[lock % LOCK_COLOURS.len()]
}

/// The most important come first. Locks and levels count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Landmark {
    Entrance,
    Exit,
    Key(usize),
    Lock(usize),
    /// An end of a stair, with the level that it leads to.
    Down(usize),
    Up(usize),
    Secret,
    Shortcut,
    Pit(usize),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Signpost {
    pub landmark: Landmark,
    pub space: usize,
    pub level: usize,
    pub at: Vec3,
}

pub(super) struct Landmarks {
    /// In the order of their landmarks.
    pub posts: Vec<Signpost>,
    /// The top of each stair and pit between levels, and where it comes out.
    pub joins: Vec<(Signpost, usize, Vec3)>,
    /// The outermost corners of each level.
    pub hulls: Vec<Vec<Vec3>>,
    /// The layout and the seed of each level. With another, it is another place.
    pub rolls: Vec<(&'static str, Seed)>,
}

pub(super) fn hull(points: impl Iterator<Item = Point>, height: f32) -> Vec<Vec3> {
    let ways: [Vec2; BEARINGS] =
        std::array::from_fn(|way| Vec2::from_angle(way as f32 * std::f32::consts::TAU / BEARINGS as f32));
    let mut furthest = [(f32::MIN, Vec2::ZERO); BEARINGS];
    for at in points.map(|point| point.metres().as_vec2()) {
        for (best, way) in furthest.iter_mut().zip(ways).filter(|(best, way)| way.dot(at) > best.0) {
            *best = (way.dot(at), at);
        }
    }
    furthest.iter().map(|(_, at)| at.extend(height).xzy()).collect()
}

fn post(plan: &Plan, landmark: Landmark, spot: Spot) -> Signpost {
    let (space, at) = (plan.sectors[spot.sector].space, spot.position(plan).as_vec3());
    Signpost { landmark, space, level: plan.spaces[space].level, at }
}

/// For each sector, the last lock that one opens to get there, if they are opened in their order.
pub(super) fn locked_areas(dungeon: &Dungeon) -> Vec<Option<usize>> {
    let (plan, start) = (&*dungeon.plan, dungeon.contents.start.sector);
    let (mut areas, mut is_met) = (vec![None; plan.sectors.len()], vec![false; plan.sectors.len()]);
    let mut waiting = BinaryHeap::from([Reverse((None, start))]);
    while let Some(Reverse((behind, sector))) = waiting.pop() {
        if !std::mem::replace(&mut is_met[sector], true) {
            areas[sector] = behind;
            let lock_at = |next: usize| dungeon.contents.doors[plan.doorway_at(next)?].lock;
            waiting.extend(plan.ways(sector).map(|next| Reverse((behind.max(lock_at(next)), next))));
        }
    }
    areas
}

impl Landmarks {
    pub fn of(dungeon: &Dungeon) -> Self {
        let (plan, contents, recipe) = (&*dungeon.plan, &*dungeon.contents, &dungeon.recipe);
        let middle = |sector: usize| Spot { sector, at: centroid(plan.outline(sector)) };
        let mut spots = vec![(Landmark::Entrance, contents.start), (Landmark::Exit, contents.exit)];
        spots.extend(
            contents.markers.iter().filter_map(|marker| Some((Landmark::Key(marker.lock?), marker.spot))),
        );
        for (door, doorway) in contents.doors.iter().zip(&plan.doorways) {
            let secret = (door.kind == DoorKind::Secret)
                .then_some(Landmark::Secret)
                .or(door.opens_from.map(|_| Landmark::Shortcut));
            let spot = Spot { sector: doorway.sector, at: doorway.span[0].midpoint(doorway.span[1]) };
            spots.extend(door.lock.map(Landmark::Lock).or(secret).map(|landmark| (landmark, spot)));
        }
        let stairs = plan.stairs().filter_map(|stair| {
            let [top, foot] = plan.stair_ends(stair);
            Some((plan.across(top)?, plan.across(foot)?, true))
        });
        let mut joins = Vec::new();
        for (top, foot, is_stair) in stairs.chain(plan.pits.iter().map(|pit| (pit.top, pit.bottom, false))) {
            let (above, below) = (plan.level_of(top), plan.level_of(foot));
            if above != below {
                let down = if is_stair { Landmark::Down(below) } else { Landmark::Pit(below) };
                spots.push((down, middle(top)));
                spots.extend(is_stair.then(|| (Landmark::Up(above), middle(foot))));
                joins.push((post(plan, down, middle(top)), below, middle(foot).position(plan).as_vec3()));
            }
        }
        spots.sort_by_key(|spot| spot.0);
        let hulls = plan.levels.iter().map(|level| {
            let outlines = plan.spaces[level.spaces.clone()].iter().filter_map(|space| space.rings.first());
            let corners = outlines.flatten().map(|&edge| plan.points[edge]);
            hull(corners, metres(level.elevation) as f32)
        });
        Self {
            posts: spots.into_iter().map(|(landmark, spot)| post(plan, landmark, spot)).collect(),
            joins,
            hulls: hulls.collect(),
            rolls: recipe
                .levels()
                .map(|level| (recipe.layout(level).name, recipe.level_seed(level)))
                .collect(),
        }
    }

    /// How many locks there are, each of which may have several doors.
    pub fn locks(&self) -> usize {
        let numbers = self
            .posts
            .iter()
            .filter_map(|post| if let Landmark::Lock(lock) = post.landmark { Some(lock + 1) } else { None });
        numbers.max().unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::recipe;

    #[test]
    fn each_lock_has_its_key_and_each_stair_its_two_ends() {
        let dungeon = recipe("rooms", &["levels.count=2", "play.locks=2"]).generate().unwrap();
        let landmarks = Landmarks::of(&dungeon);
        let mut found = Vec::from_iter(landmarks.posts.iter().map(|post| post.landmark));
        found.dedup();
        use Landmark::*;
        assert_eq!(
            found,
            [Entrance, Exit, Key(0), Key(1), Lock(0), Lock(1), Down(1), Up(0), Secret, Shortcut, Pit(1)]
        );
        let areas = locked_areas(&dungeon);
        let area_of = |landmark| {
            areas[dungeon.contents.spaces
                [landmarks.posts.iter().find(|post| post.landmark == landmark).unwrap().space]
                .centre
                .sector]
        };
        assert!(area_of(Entrance).is_none() && area_of(Key(0)).is_none() && area_of(Key(1)) < Some(1));
        assert!(areas.contains(&Some(0)) && areas.contains(&Some(1)));
        assert_eq!((landmarks.locks(), landmarks.joins.len()), (2, 2));
    }
}
