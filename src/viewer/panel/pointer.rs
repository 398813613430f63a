//! The pointer over the view. It comes through egui, so a drag belongs to whatever it began on.

use bevy::prelude::*;
use bevy_egui::egui::{self, PointerButton};

use crate::viewer::intent::{Intent, Jump, Mode};

/// A place in the window as the camera has it.
pub(super) fn in_view(view: egui::Rect, at: egui::Pos2) -> Vec2 {
    Vec2::new(at.x - view.center().x, view.center().y - at.y) * 2.0 / view.height().max(1.0)
}

/// The inverse.
pub(super) fn in_window(view: egui::Rect, at: Vec2) -> egui::Pos2 {
    view.center() + egui::vec2(at.x, -at.y) * view.height() / 2.0
}

/// Two fingers move and zoom from above, in place of the first one's drag. Inside, a second finger goes ahead.
pub(super) fn read_fingers(intent: &mut Intent, view: &egui::Response, mode: Mode) {
    let fingers = view.ctx.multi_touch().filter(|fingers| view.rect.contains(fingers.start_pos));
    // Until the last is lifted, since the pointer leaps to that when the first is.
    let (id, is_touched) = (view.id.with("fingers"), view.ctx.input(egui::InputState::any_touches));
    let were_two = fingers.is_some() || view.ctx.data(|data| data.get_temp(id)) == Some(true);
    view.ctx.data_mut(|data| data.insert_temp(id, were_two && is_touched));
    if were_two {
        (intent.click, intent.is_plain_drag, intent.is_held) = (None, false, false);
    }
    if were_two && (mode.is_overhead() || fingers.is_none()) {
        intent.look = Vec2::ZERO;
    }
    let Some(fingers) = fingers else { return };
    if mode.is_overhead() {
        intent.pointer = in_view(view.rect, fingers.center_pos);
        intent.pan = intent.pointer - in_view(view.rect, fingers.center_pos - fingers.translation_delta);
        // A notch of the wheel brings it a fifth nearer.
        intent.wheel = fingers.zoom_delta.log(1.25);
    } else {
        intent.travel.z = -1.0;
        intent.tries = true;
    }
}

/// A double click `frames` what its first has selected.
pub(super) fn read(intent: &mut Intent, view: &egui::Response, frames: bool) {
    let place = |at: Option<egui::Pos2>| at.map(|at| in_view(view.rect, at));
    let (pointer, shift) = view.ctx.input(|input| (input.pointer.clone(), input.modifiers.shift));
    intent.pointer = place(pointer.interact_pos()).unwrap_or_default();
    intent.grip = place(pointer.press_origin()).filter(|_| view.drag_started());
    intent.is_over_view =
        pointer.interact_pos().is_some() && (view.hovered() || view.dragged() || view.drag_stopped());
    intent.is_held = view.dragged_by(PointerButton::Primary);
    intent.is_plain_drag = !shift && (intent.is_held || view.drag_stopped_by(PointerButton::Primary));
    if view.double_clicked() && frames {
        intent.jump = Some(Jump::Frame);
    }
    intent.click = place(view.interact_pointer_pos()).filter(|_| view.clicked());
    // From where it was pressed to where it is let go, however few frames that takes.
    if (view.dragged() || view.drag_stopped()) && pointer.interact_pos().is_some() {
        let last = view.ctx.data_mut(|data| {
            let last = data.get_temp::<Vec2>(view.id);
            data.insert_temp(view.id, intent.pointer);
            last
        });
        let drag = intent.pointer - intent.grip.or(last).unwrap_or(intent.pointer);
        let is_middle = view.dragged_by(PointerButton::Middle) || view.drag_stopped_by(PointerButton::Middle);
        *if is_middle || shift { &mut intent.pan } else { &mut intent.look } += drag;
    }
    if view.hovered() {
        let notches = |event: &egui::Event| match event {
            egui::Event::MouseWheel { unit: egui::MouseWheelUnit::Point, delta, .. } => delta.y / 50.0,
            egui::Event::MouseWheel { delta, .. } => delta.y,
            _ => 0.0,
        };
        intent.wheel += view.ctx.input(|input| input.events.iter().map(notches).sum::<f32>());
    }
}
