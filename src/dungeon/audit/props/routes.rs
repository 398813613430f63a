//! Do the props leave a route to everything?
//!
//! Two things that are closer than a route is wide make a fence. A spot is cut off from its room's
//! centre just if the line between the two crosses some closed fence an odd number of times.

use glam::DVec2;
use rustc_hash::FxHashMap;

use super::super::{Fault, Flaw, ROUTE_WIDTH};
use super::Thing;
use crate::base::geom::{self, Buckets, Point, mm};
use crate::dungeon::Dungeon;
use crate::stages::model::Role;
use crate::stages::plan::Plan;
use crate::stages::sketch::Ground;

/// How far inside an opening the spot that stands for it is, in metres.
const INSIDE: f64 = 0.01;

pub(super) fn faults(dungeon: &Dungeon, things: &[Thing], buckets: &Buckets) -> Vec<Fault> {
    let (plan, mut faults) = (&*dungeon.plan, Vec::new());
    let neighbours = |index: usize| {
        let thing = &things[index];
        buckets.meeting(thing.bounds.grown(mm(ROUTE_WIDTH))).filter(move |&other| {
            other != index
                && things[other].blocks()
                && things[other].space == thing.space
                && thing.is_within(ROUTE_WIDTH, &things[other].outline)
        })
    };
    let blocking: Vec<usize> = (0..things.len()).filter(|&index| things[index].blocks()).collect();
    for group in blocking.chunk_by(|&one, &other| things[one].space == things[other].space) {
        let space = things[group[0]].space;
        let spots = if plan.spaces[space].is_room() { spots(dungeon, space) } else { Vec::new() };
        let (mut fixed, mut added) = (Vec::new(), Vec::new());
        for &index in group {
            let (thing, is_own) = (&things[index], |edge| plan.sectors[plan.sector_of(edge)].space == space);
            let middle = geom::centroid(&thing.outline);
            let walls = thing.edges_near(plan, ROUTE_WIDTH, |edge| is_own(edge) && plan.twin(edge).is_none());
            let fences = if thing.role == Role::Column { &mut fixed } else { &mut added };
            for &wall in &walls {
                let [near, far] = nearest(&thing.outline, &plan.ends(wall));
                fences.push((index, vec![middle, near, far, plan.points[wall].metres()]));
            }
            let others: Vec<usize> = neighbours(index).collect();
            // A fence between a column and a prop is the prop's.
            for other in others
                .iter()
                .map(|&other| &things[other])
                .filter(|other| thing.role != Role::Column || other.role == thing.role)
            {
                let [near, far] = nearest(&thing.outline, &other.outline);
                fences.push((index, vec![middle, near, far, geom::centroid(&other.outline)]));
            }
            let is_in_the_way = || {
                // Whatever is in the next space keeps as far off, so a route fits between.
                let opens = |edge| plan.across(edge).is_some_and(|next| plan.sectors[next].space != space);
                let is_pit = |edge| plan.sectors[plan.sector_of(edge)].ground == Ground::Pit;
                !thing.edges_near(plan, ROUTE_WIDTH / 2.0, |edge| is_own(edge) && opens(edge)).is_empty()
                    || !thing.edges_near(plan, ROUTE_WIDTH, |edge| is_own(edge) && is_pit(edge)).is_empty()
                    || spots.iter().any(|&spot| thing.is_within(ROUTE_WIDTH / 2.0, &[Point::near(spot)]))
                    || spots.is_empty() && !(others.is_empty() && are_on_one_side(plan, thing, &walls))
            };
            faults.extend(
                (thing.role != Role::Column && is_in_the_way()).then(|| thing.fault(Flaw::PropInTheWay)),
            );
        }
        let Some((&centre, spots)) = spots.split_first() else { continue };
        let culprit = spots.chunks(u64::BITS as usize).find_map(|spots| {
            let mut fences = Fences { centre, spots, posts: FxHashMap::default() };
            let border =
                plan.spaces[space].rings.iter().flatten().map(|&edge| plan.ends(edge).map(Point::metres));
            border.for_each(|ends| _ = fences.add(&ends));
            let lost = fixed.iter().fold(0, |lost, (_, line)| lost | fences.add(line));
            added.iter().find(|(_, line)| fences.add(line) & !lost != 0)
        });
        faults.extend(culprit.map(|&(index, _)| things[index].fault(Flaw::PropInTheWay)));
    }
    faults
}

/// A room's centre, and then all that has to be reached from it.
fn spots(dungeon: &Dungeon, room: usize) -> Vec<DVec2> {
    let (plan, contents) = (&*dungeon.plan, &*dungeon.contents);
    let open = plan.spaces[room].rings.iter().flatten().filter(|&&edge| plan.twin(edge).is_some());
    let openings = open
        .map(|&edge| plan.ends(edge).map(Point::metres))
        .map(|[from, to]| from.midpoint(to) + (to - from).normalize().perp() * INSIDE);
    let landings =
        plan.spaces[room].sectors.clone().filter(|&sector| plan.sectors[sector].ground == Ground::UnderPit);
    let mut spots = vec![contents.spaces[room].centre.at];
    spots.extend((room == plan.entrance).then_some(contents.start.at));
    let markers = contents.markers_in(room).map(|(_, marker)| marker.spot);
    spots.extend(markers.filter(|spot| plan.sectors[spot.sector].ground.is_walkable()).map(|spot| spot.at));
    spots.extend(openings.chain(landings.map(|sector| geom::centroid(plan.outline(sector)))));
    spots
}

/// Whether one can pass in front of a thing that stands near these walls.
fn are_on_one_side(plan: &Plan, thing: &Thing, walls: &[usize]) -> bool {
    let middle = geom::centroid(&thing.outline);
    let behind =
        |wall: usize, front: DVec2| (nearest(&thing.outline, &plan.ends(wall))[1] - middle).dot(front) < 0.0;
    let fronts =
        walls.iter().map(|&wall| plan.ends(wall).map(Point::metres)).map(|[from, to]| (to - from).perp());
    walls.is_empty() || fronts.into_iter().any(|front| walls.iter().all(|&wall| behind(wall, front)))
}

/// The point of each of two outlines that is nearest to the other.
fn nearest(one: &[Point], other: &[Point]) -> [DVec2; 2] {
    let from_corners = |corners: &[Point], ring: &[Point]| {
        let mut shortest = (f64::MAX, [DVec2::ZERO; 2]);
        for edge in geom::edges(ring).map(|(a, b)| [a.metres(), b.metres()]) {
            for at in corners.iter().map(|corner| corner.metres()) {
                let foot = geom::nearest_on(edge, at);
                if foot.distance_squared(at) < shortest.0 {
                    shortest = (foot.distance_squared(at), [at, foot]);
                }
            }
        }
        shortest
    };
    let ((length, line), (back, [far, near])) = (from_corners(one, other), from_corners(other, one));
    if length <= back { line } else { [near, far] }
}

/// Sets of posts that fences join. One bit stands for each spot.
struct Fences<'a> {
    centre: DVec2,
    spots: &'a [DVec2],
    /// The next post towards the first of its set, and whose lines the fence to that one crosses.
    posts: FxHashMap<Point, (Point, u64)>,
}

impl Fences<'_> {
    /// Gives the spots that it cuts off, if it closes a fence.
    fn add(&mut self, line: &[DVec2]) -> u64 {
        let crossed = line.windows(2).fold(0, |bits, ends| bits ^ self.crossed(ends[0], ends[1]));
        let [(one, before), (other, after)] =
            [line[0], line[line.len() - 1]].map(|end| self.first(Point::near(end)));
        if one == other {
            return before ^ crossed ^ after;
        }
        self.posts.insert(other, (one, before ^ crossed ^ after));
        0
    }

    fn first(&mut self, post: Point) -> (Point, u64) {
        let (mut first, mut bits) = (post, 0);
        while let Some(&(next, crossed)) = self.posts.get(&first) {
            (first, bits) = (next, bits ^ crossed);
        }
        if first != post {
            self.posts.insert(post, (first, bits));
        }
        (first, bits)
    }

    fn crossed(&self, from: DVec2, to: DVec2) -> u64 {
        let parts = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| {
            ((b - a).perp_dot(c - a) > 0.0) != ((b - a).perp_dot(d - a) > 0.0)
        };
        let crosses =
            |spot: DVec2| parts([self.centre, spot], [from, to]) && parts([from, to], [self.centre, spot]);
        self.spots.iter().fold(0, |bits, &spot| bits << 1 | u64::from(crosses(spot)))
    }
}
