//! Framing, zooming, orbiting and picking.

use bevy::prelude::*;

use super::Viewing;
use crate::tests::recipe;
use crate::viewer::intent::{Intent, Jump, Layering, Mode, ViewArea};

fn crypt() -> Viewing {
    Viewing::of(&recipe("rooms", &["levels.count=2", "look.props=0"]))
}

/// All are in view and clear of the covers, and they take up much of it.
#[track_caller]
fn assert_fills(viewing: &Viewing, corners: &[Vec2], least: f32) {
    let area = viewing.get::<ViewArea>();
    assert!(
        corners
            .iter()
            .all(|&at| area.whole().contains(at) && !area.covers.iter().any(|cover| cover.contains(at)))
    );
    let size = corners.iter().fold(Rect::EMPTY, |all, &at| all.union_point(at)).size();
    assert!(size.max_element() > least, "{size}");
}

#[test]
fn everything_or_the_selection_is_framed_clear_of_the_covers() {
    let mut viewing = crypt();
    let room = viewing.dungeon().plan.rooms().last().unwrap();
    for mode in [Mode::Top, Mode::Overview] {
        viewing.jump(Jump::Mode(mode));
        assert_eq!((viewing.rig().mode, viewing.pose().is_flat), (mode, mode == Mode::Top));
        for layering in [Layering::One(0), Layering::Together, Layering::Apart] {
            viewing.jump(Jump::Layering(layering));
            assert_fills(&viewing, &viewing.all_corners(), 1.3);
        }
        viewing.act(Intent { click: viewing.pose().project(viewing.middle(room)), ..default() });
        assert_eq!(viewing.selected(), Some(room));
        viewing.jump(Jump::Frame);
        assert_fills(&viewing, &viewing.corners(room), 0.9);
        viewing.jump(Jump::Everything);
    }
}

#[test]
fn what_is_under_the_pointer_stays_there_through_a_zoom_and_an_orbit() {
    let mut viewing = crypt();
    let spot = viewing.middle(viewing.dungeon().plan.rooms().last().unwrap());
    for mode in [Mode::Top, Mode::Overview] {
        viewing.jump(Jump::Mode(mode));
        viewing.jump(Jump::Everything);
        let (before, pointer) = (viewing.pose(), viewing.pose().project(spot).unwrap());
        viewing.act(Intent { pointer, wheel: 3.0, ..default() });
        let mut distances = Vec::new();
        for _ in 0..20 {
            assert!(viewing.pose().project(spot).unwrap().distance(pointer) < 0.002, "{mode:?}");
            distances.push(viewing.pose().distance / before.distance);
            viewing.act(default());
        }
        // It is eased.
        assert!(
            distances[0] > 0.9 && distances.is_sorted_by(|a, b| a >= b) && distances[19] < 0.55,
            "{distances:?}"
        );
    }
    let (before, pointer) = (viewing.pose(), viewing.pose().project(spot).unwrap());
    viewing.act(Intent { grip: Some(pointer), look: Vec2::new(0.7, 0.2), ..default() });
    assert!(viewing.pose().yaw != before.yaw && viewing.pose().pitch != before.pitch);
    assert!(viewing.pose().project(spot).unwrap().distance(pointer) < 0.002);
}

#[test]
fn a_camera_that_is_moved_off_the_dungeon_knows_that_it_is_lost() {
    let mut viewing = crypt();
    assert!(!viewing.rig().is_lost);
    viewing.act(Intent { pan: Vec2::X * 4.0, ..default() });
    assert!(viewing.rig().is_lost);
    viewing.jump(Jump::Everything);
    assert!(!viewing.rig().is_lost);
}

#[test]
fn levels_that_are_apart_are_seen_at_a_like_angle_and_none_covers_another() {
    for count in [2, 3, 6] {
        let viewing = Viewing::of(&recipe("chain", &[&format!("levels.count={count}"), "look.props=0"]));
        let plan = viewing.dungeon().plan;
        let angles = Vec::from_iter(
            plan.levels
                .iter()
                .map(|level| (viewing.middle(level.spaces.start) - viewing.pose().eye).normalize().y.asin()),
        );
        assert!(angles.iter().all(|angle| (angle - angles[0]).abs() < 0.35), "{angles:?}");
        for room in plan.rooms() {
            let ray = viewing.pose().ray(viewing.pose().project(viewing.middle(room)).unwrap());
            let hit = viewing.get::<crate::viewer::levels::Stack>().floor_hit(&plan, ray).unwrap();
            assert_eq!(plan.sectors[hit.sector].space, room);
        }
    }
}
