//! Finds the sectors that can be seen from a place, by looking through one opening after another.
//!
//! It looks all around and on the floor plan alone, so turning the head changes nothing. It may
//! take a hidden sector for seen, and never the reverse.

use std::collections::{HashMap, VecDeque};

use glam::DVec2;

use crate::base::geom::{self};
use crate::stages::plan::Plan;
use crate::stages::sketch::Ground;

/// An opening this near, in metres, narrows nothing: the lens may already be through it.
const UNDERFOOT: f64 = 0.2;

/// Directions within one quarter of the compass, as the least and greatest `y / (x + y)`.
type Wedge = [f64; 2];

/// The sectors within `range` metres that can be seen from `eye`, which is in `sector`, in order.
pub(super) fn seen_from(plan: &Plan, sector: usize, eye: DVec2, range: f64) -> Vec<usize> {
    let quarters = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y];
    let mut seen: Vec<usize> = quarters
        .into_iter()
        .flat_map(|turn| in_quarter(plan, sector, eye, turn, range).into_keys())
        .collect();
    seen.sort_unstable();
    seen.dedup();
    seen
}

/// Each sector keeps one window that holds all those it is seen through, which bounds the work.
fn in_quarter(plan: &Plan, first: usize, eye: DVec2, turn: DVec2, range: f64) -> HashMap<usize, Wedge> {
    let (mut windows, mut queue) = (HashMap::from([(first, [0.0, 1.0])]), VecDeque::from([first]));
    while let Some(sector) = queue.pop_front() {
        let window = windows[&sector];
        let beside = plan.sectors[sector].edges.clone().filter_map(|edge| {
            let next = plan.across(edge)?;
            let ends = plan.ends(edge).map(|end| turn.rotate(end.metres() - eye));
            Some((next, narrowed(window, ends, range)?))
        });
        for (next, [low, high]) in beside.chain(through_pit(plan, sector).map(|next| (next, window))) {
            let known = windows.entry(next).or_insert([f64::MAX, f64::MIN]);
            if low < known[0] || high > known[1] {
                *known = [low.min(known[0]), high.max(known[1])];
                queue.push_back(next);
            }
        }
    }
    windows
}

/// What is left of a window behind the opening from `a` to `b`, which are relative to the eye.
fn narrowed(window: Wedge, [a, b]: [DVec2; 2], range: f64) -> Option<Wedge> {
    let distance = geom::nearest_on([a, b], DVec2::ZERO).length();
    if distance < UNDERFOOT {
        return Some(window);
    }
    let [first, last] = window.map(|share| DVec2::new(1.0 - share, share));
    let spans = |way: DVec2| a.perp_dot(way) >= 0.0 && way.perp_dot(b) >= 0.0;
    let share = |end: DVec2| {
        let is_inside = first.perp_dot(end) >= 0.0 && end.perp_dot(last) >= 0.0 && end.x + end.y > 0.0;
        is_inside.then(|| end.y / (end.x + end.y))
    };
    if distance > range || a.perp_dot(b) <= 0.0 {
        return None;
    }
    Some([if spans(first) { window[0] } else { share(a)? }, if spans(last) { window[1] } else { share(b)? }])
}

/// The other end of the pit that a sector is an end of.
fn through_pit(plan: &Plan, sector: usize) -> Option<usize> {
    let mut pits =
        matches!(plan.sectors[sector].ground, Ground::Pit | Ground::UnderPit).then(|| plan.pits.iter())?;
    pits.find(|pit| pit.top == sector || pit.bottom == sector).map(|pit| pit.top + pit.bottom - sector)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::geom::Point;
    use crate::tests::recipe;

    /// Steps along rays with no use of the openings, and so checks them from outside.
    #[test]
    fn all_that_a_ray_reaches_is_seen_and_most_of_the_rest_is_not() {
        for layout in ["spine", "maze", "cave", "rows"] {
            let dungeon = recipe(layout, &[]).generate().unwrap();
            let plan = &dungeon.plan;
            for spot in dungeon.contents.spaces.iter().map(|space| space.centre).take(6) {
                let seen = seen_from(plan, spot.sector, spot.at, 60.0);
                for way in (0..90).map(|ray| DVec2::from_angle(f64::from(ray) * 0.0701 + 0.01)) {
                    let steps = (0..2900).map(|step| Point::near(spot.at + way * f64::from(step) * 0.02));
                    for mut under in steps.map(|at| plan.sectors_at(at).peekable()) {
                        if under.peek().is_none() {
                            break;
                        }
                        assert!(under.any(|sector| seen.contains(&sector)), "{layout}: {spot:?} {way}");
                    }
                }
                assert!(seen.len() < plan.sectors.len() / 2, "{layout}: {}", seen.len());
            }
        }
    }

    #[test]
    fn the_level_below_is_seen_down_a_pit() {
        let dungeon = recipe("rooms", &["levels.count=2", "levels.pits=2"]).generate().unwrap();
        let (plan, pit) = (&dungeon.plan, dungeon.plan.pits[0]);
        let beside = plan.neighbours(pit.top).next().unwrap();
        assert!(seen_from(plan, beside, geom::centroid(plan.outline(beside)), 60.0).contains(&pit.bottom));
    }
}
