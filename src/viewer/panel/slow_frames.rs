//! Mends egui's input where a whole click or chord falls into one slow frame.

use bevy::prelude::*;
use bevy_egui::helpers::bevy_to_egui_physical_key;
use bevy_egui::{EguiInput, EguiPreUpdateSet, egui};

use crate::viewer::keyboard::{self, Keyboard};
use crate::viewer::redraw::Redraw;

pub(super) fn plugin(app: &mut App) {
    let in_time = (restore_chords, part_clicks)
        .chain()
        .after(keyboard::read)
        .after(EguiPreUpdateSet::ProcessInput)
        .before(EguiPreUpdateSet::BeginPass);
    app.init_resource::<SlowClicks>().add_systems(PreUpdate, in_time);
}

/// A slider misses a click that begins and ends within one slow frame, so its end is put off to the next.
#[derive(Resource, Default)]
pub(super) struct SlowClicks {
    /// There it is not, so that a double click still counts as one.
    pub is_over_view: bool,
    later: Vec<egui::Event>,
}

fn part_clicks(
    mut clicks: ResMut<SlowClicks>,
    mut input: Single<&mut EguiInput>,
    mut redraw: ResMut<Redraw>,
) {
    let events = &mut input.events;
    events.splice(0..0, std::mem::take(&mut clicks.later));
    let is = |event: &egui::Event, down: bool| match event {
        egui::Event::PointerButton { pressed, .. } => *pressed == down,
        _ => false,
    };
    let press = events.iter().position(|event| is(event, true)).filter(|_| !clicks.is_over_view);
    if let Some(press) = press.filter(|&press| events[press..].iter().any(|event| is(event, false))) {
        clicks.later = events.split_off(press + 1);
        redraw.request();
    }
}

/// egui is given the modifiers that are held when a frame ends, so a quick Ctrl+A would type an A.
fn restore_chords(keyboard: Res<Keyboard>, mut input: Single<&mut EguiInput>) {
    let mut index = 0;
    while let Some(event) = input.events.get_mut(index) {
        if let egui::Event::Key { physical_key, pressed: true, modifiers, .. } = event
            && !modifiers.command
            && keyboard.chorded.iter().any(|place| bevy_to_egui_physical_key(place) == *physical_key)
        {
            *modifiers |= egui::Modifiers::COMMAND;
            // Its letter comes just before it.
            if index > 0 && matches!(input.events[index - 1], egui::Event::Text(_)) {
                input.events.remove(index - 1);
                continue;
            }
        }
        index += 1;
    }
}
