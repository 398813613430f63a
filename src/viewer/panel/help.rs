//! The list of all controls.

use bevy_egui::egui::{self, RichText, Ui};

use super::Panel;
use super::style::ACCENT;
use super::widgets::abreast;
use crate::base::limits::IS_WEB;
use crate::viewer::keyboard::{BEFORE, FOR_EDITING, SHORTCUTS, is_ours};

const MOVING: [(&str, &str); 11] = [
    ("Drag", "Look around, or turn about the spot"),
    ("Shift- or middle-drag", "Move sideways"),
    ("Wheel", "Zoom to the pointer, or set flight speed"),
    ("Click", "Select a room"),
    ("Double click", "Frame a room, or everything"),
    ("Click on the map", "Go there"),
    ("WASD", "Fly or walk. These go by their place."),
    ("Q, E", "Down and up, as do Page Down and Up"),
    ("Arrows", "Look around"),
    ("Shift", "Faster"),
    ("Space", "Find a secret door, or pause the tour"),
];

const ALSO: [(&str, &str); 3] = [
    ("Ctrl +, Ctrl −", "Scale the panel"),
    ("Drop a file", "Open a recipe, an export or a map, or build with your models"),
    if IS_WEB {
        ("Two fingers", "Move and zoom, or go ahead")
    } else {
        ("Edit a file", "An open recipe, map or theme reloads")
    },
];

fn list(ui: &mut Ui, title: &str, rows: impl IntoIterator<Item = (String, &'static str)>) {
    ui.label(RichText::new(title).strong().size(14.0));
    ui.end_row();
    for (keys, what) in rows.into_iter().filter(|row| !row.0.is_empty()) {
        ui.colored_label(ACCENT, keys);
        ui.label(what);
        ui.end_row();
    }
}

impl Panel<'_, '_> {
    pub(super) fn help(&mut self, ui: &mut Ui) {
        let owned = |(keys, what): (&str, &'static str)| (keys.to_owned(), what);
        let grid = |name: &str| egui::Grid::new(name).min_row_height(15.0).spacing([12.0, 3.0]);
        let shortcuts = SHORTCUTS.map(|(keys, _, what)| {
            (Vec::from_iter(keys.iter().copied().filter(|keys| is_ours(keys))).join(", "), what)
        });
        let (general, editing) = shortcuts.split_at(shortcuts.len() - FOR_EDITING);
        abreast(ui, |ui| {
            grid("moving").show(ui, |ui| {
                list(ui, "Moving", MOVING.map(owned));
                let before = (format!("Hold {BEFORE}"), "See the dungeon before the last step");
                list(ui, "Also", [before].into_iter().chain(ALSO.map(owned)));
                list(ui, "Editing", editing.to_vec());
            });
            ui.add_space(16.0);
            grid("keys").show(ui, |ui| list(ui, "Shortcuts", general.to_vec()));
        });
        self.state.shows_help &= !self.probe.see("Close help", ui.button("Close")).clicked();
    }
}
