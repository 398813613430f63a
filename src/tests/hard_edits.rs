//! Edits that come close to breaking a dungeon, each with the recipe that shows it.

use std::collections::BTreeMap;

use super::sound;
use crate::base::geom::{self, Point};
use crate::dungeon::Dungeon;
use crate::recipe::Recipe;
use crate::stages::furnish::MarkerKind;

/// The sound dungeon of a recipe whose last edit sleeps for a reason, or in which all are made.
#[track_caller]
fn built(text: &str, why: Option<&str>) -> Dungeon {
    let recipe = Recipe::from_toml(text).unwrap();
    let dungeon = sound(&recipe);
    assert_eq!(dungeon.sleeping_edits(), BTreeMap::from_iter(why.map(|why| (recipe.edits().len() - 1, why))));
    dungeon
}

#[test]
fn no_passage_cuts_in_behind_a_short_wall_beside_its_mouth() {
    built(include_str!("edited/pinned_notch.toml"), None);
    built(include_str!("edited/resized_notch.toml"), None);
}

#[test]
fn a_tile_is_not_dug_if_it_would_open_on_a_room_by_a_slit() {
    built(include_str!("edited/slit.toml"), Some("it would leave a way under a metre wide"));
}

#[test]
fn a_room_does_not_shrink_until_its_columns_part_it() {
    built(include_str!("edited/columns.toml"), Some("a column would stand in the way"));
}

#[test]
fn traps_on_the_line_between_two_floors_go_with_their_room() {
    let dungeon = built(include_str!("edited/traps.toml"), None);
    let traps =
        Vec::from_iter(dungeon.contents.markers.iter().filter(|marker| marker.kind == MarkerKind::Trap));
    assert!(traps.len() > 3);
    for trap in traps {
        let walls = dungeon.plan.rings(trap.space);
        let sides = walls.iter().flat_map(|ring| geom::edges(ring));
        assert!(
            sides.map(|(from, to)| geom::gap(&[from, to], &[Point::near(trap.spot.at)])).all(|gap| gap > 0.3)
        );
    }
}

#[test]
fn a_screen_gets_no_leaves_that_a_jutting_corner_would_stop() {
    let dungeon = built(include_str!("edited/screen.toml"), None);
    let is_its = |doorway: usize| dungeon.plan.doorways[doorway].uid.to_string() == "4/door/e69991c779db3ca4";
    let own = Vec::from_iter(dungeon.contents.recesses.iter().filter(|recess| is_its(recess.doorway)));
    assert!(!own.is_empty() && own.iter().all(|recess| recess.half_opening.is_none()), "{own:?}");
}

#[test]
fn no_door_is_locked_if_a_fall_would_shut_in_whoever_came_by_a_secret_way() {
    let why = "the dungeon could not be finished: whoever falls down pit_001 is shut in";
    let dungeon = built(include_str!("edited/pit.toml"), Some(why));
    assert_eq!(dungeon.recipe().figures().unwrap(), dungeon.figures());
}
