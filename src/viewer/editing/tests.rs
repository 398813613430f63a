//! Drives the editor with the intents that the panel would record, from straight above.

use bevy::prelude::*;
use glam::DVec2;

use super::gestures::Hand;
use super::{Editor, Order, Pick, Subject, Tool};
use crate::dungeon::Dungeon;
use crate::recipe::Recipe;
use crate::stages::sketch::DoorKind;
use crate::tests::{recipe, sound};
use crate::viewer::camera::Pose;
use crate::viewer::intent::Intent;
use crate::viewer::levels::Stack;

struct Desk {
    editor: Editor,
    draft: Recipe,
    dungeon: Dungeon,
}

fn pose() -> Pose {
    Pose {
        eye: Vec3::Y * 60.0,
        pitch: -std::f32::consts::FRAC_PI_2,
        distance: 60.0,
        is_flat: true,
        ..default()
    }
}

impl Desk {
    fn new(draft: Recipe) -> Self {
        Self { editor: Editor { is_on: true, ..default() }, dungeon: sound(&draft), draft }
    }

    /// One frame with the pointer at a place, and then those that it takes to build what was proposed.
    fn frame(&mut self, at: DVec2, record: impl Fn(&mut Intent)) {
        for frame in 0..3 {
            let pointer = pose().project(at.as_vec2().extend(0.0).xzy()).unwrap();
            let (mut intent, mut stack) =
                (Intent { pointer, is_over_view: true, is_plain_drag: true, ..default() }, Stack::default());
            record(&mut intent);
            (intent.grip, intent.click) = if frame == 0 { (intent.grip, intent.click) } else { default() };
            stack.measure(&self.dungeon.plan, 1.0);
            self.editor.step(
                Hand { intent: &mut intent, pose: pose(), stack: &stack, dungeon: &self.dungeon },
                &mut self.draft,
                None,
            );
            let wanted = self.editor.proposal.as_ref().map_or(&self.draft, |proposal| &proposal.recipe);
            if *wanted != self.dungeon.recipe {
                self.dungeon = sound(wanted);
                self.editor.picked =
                    self.editor.picked.take().and_then(|pick| Pick::named(&self.dungeon, &pick.target));
            }
        }
    }

    fn click(&mut self, at: DVec2) {
        self.frame(at, |intent| intent.click = Some(intent.pointer));
    }

    fn hold(&mut self, from: DVec2, to: DVec2) {
        self.frame(from, |intent| (intent.grip, intent.is_held) = (Some(intent.pointer), true));
        self.frame(to, |intent| intent.is_held = true);
    }

    fn drag(&mut self, from: DVec2, to: DVec2) {
        self.hold(from, to);
        self.frame(to, |_| {});
    }

    fn order(&mut self, order: Order) {
        self.editor.orders.push_back(order);
        self.frame(DVec2::ZERO, |_| {});
    }

    fn verbs(&self) -> Vec<String> {
        self.draft.edits.iter().map(|edit| edit.table()["do"].as_str().unwrap().to_owned()).collect()
    }
}

/// One bare room from 2 to 18 m, east and south.
fn hall() -> Desk {
    Desk::new(recipe(
        "rectangle",
        &["rectangle.width=10", "rectangle.height=10", "look.props=0", "shell.relief=0"],
    ))
}

#[test]
fn a_drag_is_shown_while_it_lasts_and_comes_into_the_draft_with_a_pin_when_it_ends() {
    let (mut desk, from) = (hall(), DVec2::new(7.0, 12.0));
    let before = Pick::of_space(&desk.dungeon, 0).at;
    desk.hold(from, from + DVec2::X * 4.3);
    assert_eq!((Pick::of_space(&desk.dungeon, 0).at - before, desk.verbs().len()), (DVec2::X * 4.0, 0));
    assert!(desk.editor.cancel());
    desk.frame(from, |_| {});
    assert_eq!((Pick::of_space(&desk.dungeon, 0).at, desk.verbs().len()), (before, 0));
    desk.drag(from, from + DVec2::X * 2.0);
    desk.drag(from + DVec2::X * 2.0, from + 2.0);
    assert_eq!(Pick::of_space(&desk.dungeon, 0).at - before, DVec2::splat(2.0));
    assert_eq!(desk.verbs(), ["move", "pin"]);
    let handle = desk.editor.picked.as_ref().unwrap().handles().next().unwrap().0;
    desk.drag(handle, handle - 4.0);
    assert_eq!(Pick::of_space(&desk.dungeon, 0).handles().next().unwrap().0, handle - 4.0);
    assert_eq!(desk.verbs(), ["move", "resize", "pin"]);
    desk.order(Order::Switch(1));
    assert_eq!(Pick::of_space(&desk.dungeon, 0).handles().next().unwrap().0, handle);
    assert_eq!(sound(desk.draft.set_seed("another")).rooms().next().unwrap().outline().len(), 4);
}

#[test]
fn rooms_are_drawn_linked_and_copied_and_one_that_has_no_place_is_refused_with_the_reason() {
    let mut desk = hall();
    desk.editor.take_up(Tool::Rectangle);
    desk.hold(DVec2::new(30.0, 4.0), DVec2::new(12.0, 12.0));
    assert_eq!(desk.editor.objection.as_deref(), Some("it needs a tile of rock all round it"));
    desk.frame(DVec2::new(12.0, 12.0), |_| {});
    assert_eq!((desk.verbs().len(), desk.dungeon.rooms().count()), (0, 1));
    desk.drag(DVec2::new(36.0, 2.0), DVec2::new(28.0, 10.0));
    desk.order(Order::Duplicate);
    desk.click(DVec2::new(32.0, 34.0));
    desk.editor.take_up(Tool::Link);
    desk.drag(DVec2::new(31.0, 33.0), DVec2::new(31.0, 5.0));
    (desk.editor.tool, desk.editor.is_secret) = (Tool::Polygon, true);
    [(44.0, 26.0), (56.0, 26.0), (56.0, 38.0), (44.0, 34.0), (44.0, 26.0)]
        .into_iter()
        .for_each(|corner| desk.click(corner.into()));
    assert_eq!(desk.verbs(), ["draw", "pin", "draw", "purpose", "pin", "link", "draw", "door", "pin"]);
    assert_eq!((desk.dungeon.rooms().count(), desk.dungeon.sleeping_edits().len()), (4, 0));
    assert!(
        desk.dungeon
            .plan
            .doorways
            .iter()
            .any(|doorway| doorway.is_chosen && doorway.kind == Some(DoorKind::Secret))
    );
}

#[test]
fn a_prop_is_placed_turned_moved_and_removed_and_a_brush_digs_and_fills() {
    let (mut desk, at) = (hall(), DVec2::new(7.0, 13.0));
    desk.editor.take_up(Tool::Place("statue".to_owned()));
    desk.click(at);
    assert!(desk.editor.cancel());
    desk.click(at);
    assert_eq!(desk.editor.picked.as_ref().map(|pick| pick.subject), Some(Subject::Prop(0)));
    desk.order(Order::Turn(90.0));
    desk.drag(at, at + DVec2::X * 6.0);
    let statue = desk.dungeon.contents.spaces[0].props[0];
    assert!(
        statue.at.distance(at + DVec2::X * 6.0) < 0.05 && statue.along.distance(DVec2::Y) < 1e-6,
        "{statue:?}"
    );
    desk.order(Order::Remove);
    assert!(desk.dungeon.contents.spaces[0].props.is_empty() && desk.editor.picked.is_none());
    let corners = |desk: &Desk| desk.dungeon.rooms().next().unwrap().outline().len();
    desk.editor.take_up(Tool::Dig);
    desk.drag(DVec2::new(13.0, 15.0), DVec2::new(27.0, 15.0));
    assert_eq!(corners(&desk), 8);
    desk.editor.take_up(Tool::Fill);
    desk.drag(DVec2::new(27.0, 15.0), DVec2::new(23.0, 15.0));
    assert_eq!(desk.verbs(), ["place", "move", "move", "remove", "dig", "fill"]);
}
