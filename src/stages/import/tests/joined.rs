//! Maps over and under levels of other layouts.

use rayon::prelude::*;

use super::contents::gated;
use super::*;
use crate::base::geom::Point;

/// A map on one level, and a layout on the others.
fn stacked(map: &str, level: usize, count: usize, layout: &str) -> Recipe {
    let mut recipe = open(map).unwrap();
    recipe
        .set("levels.count", count)
        .unwrap()
        .set("shell.cell_size", 2)
        .unwrap()
        .set("look.props", 0)
        .unwrap();
    for other in (1..=count).filter(|&other| other != level) {
        recipe.set(&format!("level.{other}.layout"), layout).unwrap();
    }
    recipe
}

/// The middle of the top and of the foot of each stair between two levels, from the map's corner.
fn ends(dungeon: &Dungeon, map_level: usize) -> Vec<[[f64; 2]; 2]> {
    let (plan, mut all) = (&dungeon.plan, Vec::new());
    let origin = plan.levels[map_level].origin.metres();
    for ends in plan.stairs().map(|stair| plan.stair_ends(stair)) {
        let middle = |edge| plan.ends(edge).map(Point::metres).iter().sum::<glam::DVec2>() / 2.0 - origin;
        all.extend(
            ends.iter()
                .all(|&end| plan.across(end).is_some())
                .then(|| ends.map(|end| middle(end).to_array())),
        );
    }
    all
}

#[test]
fn drawn_locks_over_rolled_ones_can_always_be_opened() {
    let maps = [gated(&[]), gated(&[[3.5, 0.5], [3.5, -4.5]]), DONJON.to_owned()];
    (0..36).into_par_iter().for_each(|seed| {
        let mut recipe = stacked(&maps[seed % 3], 1, 2 + seed % 2, ["cave", "rooms"][seed / 18]);
        recipe.set("play.locks", 2).unwrap().set("levels.stairs", 1 + seed / 3 % 2).unwrap();
        let dungeon = sound(recipe.set("play.secret_doors", 6).unwrap().set_seed(seed));
        let tour = crate::dungeon::game::walkthrough(&dungeon);
        assert_eq!(tour.last(), Some(&dungeon.contents.exit.position(&dungeon.plan)), "{seed}");
    });
}

#[test]
fn the_drawn_stairs_lead_to_the_level_below_and_come_from_the_one_above() {
    crate::stages::layout::NAMES.into_par_iter().for_each(|layout| {
        // The tomb's corner is at the cell (-1, -7), and its stairs are on (19, 6) and (0, 0).
        let tops =
            Vec::from_iter(ends(&sound(&stacked(WATABOU, 1, 2, layout)), 0).iter().map(|ends| ends[0]));
        assert_eq!(tops, [[40.0, 27.0]], "{layout}");
        let feet =
            Vec::from_iter(ends(&sound(&stacked(WATABOU, 2, 2, layout)), 1).iter().map(|ends| ends[1]));
        assert_eq!(feet, [[4.0, 15.0]], "{layout}");
    });
}

#[test]
fn drawn_stairs_count_among_those_that_are_asked_for() {
    let mut recipe = stacked(WATABOU, 1, 2, "rooms");
    assert_eq!(ends(&sound(recipe.set("levels.stairs", 3).unwrap()), 0).len(), 3);
}

#[test]
fn a_drawn_lock_that_stops_pits_is_named_as_the_cause() {
    let warnings = sound(&stacked(&gated(&[]), 1, 2, "rectangle")).warnings().join("\n");
    assert!(warnings.contains("made 0 of 1, because a fall could lead past a lock"), "{warnings}");
}

#[test]
fn stairs_that_share_a_cell_with_a_door_lead_down_from_behind_it() {
    let stairs = r#"{"x": 19, "y": 6, "dir": {"x": 1, "y": 0}, "type": 8}"#;
    let map = WATABOU.replace(stairs, &format!("{stairs}, {}", stairs.replace(": 8", ": 4")));
    let dungeon = sound(&stacked(&map, 1, 2, "rooms"));
    assert_eq!(ends(&dungeon, 0)[0][0], [42.0, 27.0]);
    assert!(dungeon.warnings().iter().all(|warning| !warning.contains("only one is built")));
}
