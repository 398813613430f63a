//! The search over parts finds the shortest route, and routes stay on the floor.

use glam::DVec3;
use rayon::prelude::*;

use super::damage::built;
use super::sweeps::rounds;
use super::unsolvable::drawn;
use super::{DEEP, recipe};
use crate::base::geom;
use crate::base::seed::{Seed, Stream};
use crate::stages::layout::NAMES;
use crate::stages::plan::Plan;
use crate::stages::walk::Spot;

pub(super) fn any_spot(plan: &Plan, random: &mut Stream) -> Spot {
    let mut sectors = std::iter::repeat_with(|| random.below(plan.sectors.len()));
    let sector = sectors.find(|&sector| plan.sectors[sector].ground.is_walkable()).unwrap();
    Spot { sector, at: geom::centroid(plan.outline(sector)) }
}

/// Whether a straight line is nowhere more than a step from a floor that one can walk on.
fn is_on_floor(plan: &Plan, from: DVec3, to: DVec3) -> bool {
    let samples = (from.distance(to) / 0.3).ceil() as u32;
    (0..samples)
        .map(|step| from.lerp(to, f64::from(step) / f64::from(samples)))
        .all(|at| Spot::under(plan, at).is_some_and(|spot| (spot.position(plan).y - at.y).abs() < 0.3))
}

#[test]
fn a_search_over_parts_is_as_short_as_a_flat_one_and_stays_on_the_floor() {
    NAMES.into_par_iter().for_each(|layout| {
        let dungeon = recipe(layout, &DEEP).generate().unwrap();
        let (plan, parts, mut random) = (&*dungeon.plan, dungeon.walk(), Seed::new(layout).stream());
        for _ in 0..rounds(25) {
            let spots = [any_spot(plan, &mut random), any_spot(plan, &mut random)];
            let [from, to] = spots.map(|spot| spot.position(plan));
            let length = |nodes: &[u32]| {
                let places = nodes.iter().map(|&node| parts.graph.nodes[node as usize].at).chain([to]);
                places.fold((from, 0.0), |(last, sum), at| (at, sum + at.distance(last))).1
            };
            let (quick, flat) =
                (parts.search(plan, spots).unwrap(), parts.graph.search(plan, spots, |_, _| true).unwrap());
            // Costs are whole millimetres, so routes of equal cost may differ by one for each link.
            assert!(
                (length(&quick) - length(&flat)).abs() <= flat.len() as f64 * 0.001 + 0.001,
                "{layout}: {spots:?}"
            );
            let path = parts.graph.path(plan, spots, &quick);
            assert_eq!([path[0], path[path.len() - 1]], [from, to]);
            for leg in path.windows(2) {
                assert!(is_on_floor(plan, leg[0], leg[1]), "{layout}: {leg:?}");
            }
        }
    });
}

#[test]
fn a_route_keeps_off_a_wall_that_is_in_line_with_its_gates() {
    let dungeon = built(&[drawn("........\n00####11\n00####11")]);
    let route = dungeon.route([1.0, 0.0, 5.0], [15.0, 0.0, 5.0]).unwrap();
    let beside_wall: Vec<_> = route.iter().filter(|[x, ..]| (4.0..=12.0).contains(x)).collect();
    assert_eq!(beside_wall, [&[4.0, 0.0, 1.45], &[12.0, 0.0, 1.45]]);
}

#[test]
fn there_is_no_route_to_rock_or_to_nowhere() {
    let dungeon = recipe("rooms", &[]).generate().unwrap();
    assert_eq!(dungeon.route(dungeon.start(), dungeon.start()), Some(vec![dungeon.start()]));
    for nowhere in [[-5.0, 0.0, -5.0], [f64::NAN; 3], [1e300, 0.0, 0.0]] {
        assert_eq!(dungeon.route(dungeon.start(), nowhere), None);
    }
}
