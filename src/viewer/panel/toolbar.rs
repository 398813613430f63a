//! The buttons over the view: where to be, and what to see.

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};

use super::Panel;
use super::map::MapSize;
use super::widgets::{is_narrow, lasting_menu};
use crate::base::limits::IS_WEB;
use crate::viewer::intent::{Jump, Layering, Mode};
use crate::viewer::overlays::Overlay;

impl Panel<'_, '_> {
    pub(super) fn toolbar(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (name, mode, tip) in [
            ("Overview", Mode::Overview, "See everything from above (1)."),
            ("Top", Mode::Top, "Look straight down, without perspective (2)."),
            ("Fly", Mode::Fly, "Fly from the selected room, or from the entrance (3)."),
            ("Walk", Mode::Walk, "Walk from the selected room, with doors and keys (4)."),
            ("Tour", Mode::Tour, "Be led from the entrance by the keys to the exit (5)."),
        ] {
            let is_on = mode == self.rig.mode;
            if self.tool(ui, name, is_on, tip) && !(is_on && mode == Mode::Walk) {
                self.intent.jump = Some(Jump::Mode(mode));
            }
        }
        ui.spacing_mut().item_spacing.x = 6.0;
        ui.add_space(14.0);
        if self.tool(ui, "Edit", self.editor.is_on, "Change rooms, doors, props and names by hand (6).") {
            self.toggle_editing();
        }
        self.rooms_menu(ui);
        let (menu, _) = lasting_menu("Show ⏷").ui(ui, |ui| self.overlay_switches(ui));
        self.probe.see("overlays", menu).on_hover_text("Signs, the way through, monsters and more.");
        let is_routing = self.selection.ends.is_some();
        if self.tool(ui, "Measure", is_routing, "Click two spots on the floor to see the way between them.") {
            self.editor.is_on = false;
            (self.selection.ends, self.selection.route) = ((!is_routing).then(Vec::new), Vec::new());
        }
        let is_clicked = self.tool(
            ui,
            "Map",
            self.state.map.size != MapSize::Hidden,
            "The paper map: small, large or hidden (M).",
        );
        if is_clicked {
            self.state.map.size = self.state.map.size.next();
        }
        // On a phone the small one would be all signs.
        if IS_WEB && is_narrow(ui.ctx()) && self.state.map.size == MapSize::Small {
            self.state.map.size = if is_clicked { MapSize::Large } else { MapSize::Hidden };
        }
        self.state.takes_picture |= IS_WEB && self.tool(ui, "📷", false, "Download a picture of the view.");
        if self.stack.count() > 1 {
            self.layering_list(ui);
        }
    }

    fn rooms_menu(&mut self, ui: &mut Ui) {
        let button =
            self.probe.see("Rooms", ui.button("Rooms ⏷")).on_hover_text("Find a room, and go there (L).");
        let mut menu =
            egui::Popup::menu(&button).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
        if std::mem::take(&mut self.state.opens_rooms) {
            menu = menu.open_memory(egui::SetOpenCommand::Bool(true));
        }
        if menu.show(|ui| self.room_list(ui)).is_none() {
            self.state.rooms = default();
            self.state.rooms.is_fresh = true;
        }
    }

    fn overlay_switches(&mut self, ui: &mut Ui) {
        let Some(shown) = &self.shown else { return };
        for ((overlay, name, tip, _), is_on) in Overlay::ALL.into_iter().zip(&mut self.overlays.0) {
            if overlay == Overlay::Outlines {
                ui.separator();
                ui.weak("How it is built");
            }
            if overlay.applies_to(&shown.dungeon) {
                self.probe.see(name, ui.checkbox(is_on, name)).on_hover_text(tip);
            }
        }
    }

    fn layering_list(&mut self, ui: &mut Ui) {
        let name = |layering| match layering {
            Layering::Together => "Levels stacked".to_owned(),
            Layering::Apart => "Levels apart".to_owned(),
            Layering::One(level) => format!("Only level {}", level + 1),
        };
        let current = self.stack.layering();
        let list = ui.menu_button(name(current) + " ⏷", |ui| {
            for layering in [Layering::Apart, Layering::Together]
                .into_iter()
                .chain((0..self.stack.count()).map(Layering::One))
            {
                if self
                    .probe
                    .see(&name(layering), ui.selectable_label(layering == current, name(layering)))
                    .clicked()
                {
                    self.intent.jump = Some(Jump::Layering(layering));
                }
            }
        });
        self.probe.see("layering", list.response);
    }
}
