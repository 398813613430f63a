//! Keeps Ctrl and Shift on the keys that were pressed with them.
//!
//! egui is given the modifiers that are held when a frame ends. In a slow frame, a quick Ctrl+S would
//! reach it as a plain S, and nothing would be saved.

use bevy::ecs::system::SystemParam;
use bevy::input::keyboard::KeyboardInput;
use bevy::prelude::*;
use bevy_egui::egui::{self, Modifiers};
use bevy_egui::helpers::bevy_to_egui_physical_key;

#[derive(SystemParam)]
pub(super) struct Chords<'w, 's> {
    strokes: MessageReader<'w, 's, KeyboardInput>,
    keys: Res<'w, ButtonInput<KeyCode>>,
    /// The keys as the last frame left them.
    before: Local<'s, ButtonInput<KeyCode>>,
}

impl Chords<'_, '_> {
    /// Replays this frame's keys in their order, and corrects egui's events by that.
    pub fn restore(&mut self, ctx: &egui::Context) {
        use KeyCode::*;
        let mut held = std::mem::replace(&mut *self.before, self.keys.clone());
        let commands =
            if cfg!(target_os = "macos") { [SuperLeft, SuperRight] } else { [ControlLeft, ControlRight] };
        let mut chords = Vec::new();
        for stroke in self.strokes.read() {
            if !stroke.state.is_pressed() {
                held.release(stroke.key_code);
                continue;
            }
            held.press(stroke.key_code);
            if held.any_pressed(commands) {
                let shift = held.any_pressed([ShiftLeft, ShiftRight]);
                chords.extend(bevy_to_egui_physical_key(&stroke.key_code).map(|key| (key, shift)));
            }
        }
        ctx.input_mut(|input| {
            for event in &mut input.events {
                if let egui::Event::Key { physical_key: Some(key), pressed: true, modifiers, .. } = event
                    && let Some(&(_, shift)) = chords.iter().find(|chord| chord.0 == *key)
                {
                    *modifiers |= Modifiers { shift, ..Modifiers::COMMAND };
                }
            }
        });
    }
}
