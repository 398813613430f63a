//! The buttons over the view: where to be, and what to see.

use bevy::prelude::*;
use bevy_egui::egui::containers::menu::{MenuButton, MenuConfig};
use bevy_egui::egui::{self, Color32, Ui};

use super::Panel;
use super::map::MapSize;
use crate::viewer::camera::Mode;
use crate::viewer::input::Jump;
use crate::viewer::levels::Layering;
use crate::viewer::light::Quality;
use crate::viewer::overlays::Overlay;
use crate::viewer::selection::Selection;

impl Panel<'_, '_> {
    fn tool(&mut self, ui: &mut Ui, name: &str, is_on: bool, tip: &str) -> bool {
        self.probe.see(name, ui.add(egui::Button::new(name).selected(is_on))).on_hover_text(tip).clicked()
    }

    pub(super) fn toolbar(&mut self, ui: &mut Ui) {
        for (name, mode, jump, tip) in [
            ("Overview", Some(Mode::Orbit), Jump::Overview, "See everything from above (F)."),
            ("Entrance", None, Jump::Start, "Fly from the entrance, at eye height (G)."),
            ("Walk", Some(Mode::Walk), Jump::Walk, "Walk, with gravity, doors and keys (V)."),
            ("Tour", Some(Mode::Tour), Jump::Tour, "Be flown from the entrance to the exit (T)."),
        ] {
            if self.tool(ui, name, mode == Some(self.rig.mode), tip) {
                self.intent.jump = Some(jump);
            }
        }
        let is_routing = self.selection.ends.is_some();
        if self.tool(ui, "Route", is_routing, "Click two spots on the floor to see the way between them.") {
            *self.selection = Selection { ends: (!is_routing).then(Vec::new), ..default() };
        }
        if self.tool(
            ui,
            "Map",
            self.state.map.size != MapSize::Hidden,
            "The paper map: small, large or hidden (M). Click it to go there.",
        ) {
            self.state.map.size = self.state.map.size.next();
        }
        let stays_open = MenuConfig::new().close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
        let (menu, _) =
            MenuButton::new("Overlays ⏷").config(stays_open).ui(ui, |ui| self.overlay_switches(ui));
        self.probe.see("overlays", menu);
        let (menu, _) = MenuButton::new("Quality ⏷").ui(ui, |ui| self.quality_switches(ui));
        self.probe.see("quality", menu);
        let count = self.shown.as_ref().map_or(1, |shown| shown.dungeon.plan.levels.len());
        if count > 1 {
            self.layering_list(ui, count);
        }
    }

    fn overlay_switches(&mut self, ui: &mut Ui) {
        let (Some(shown), mut overlays) = (&self.shown, self.overlays.clone()) else { return };
        for ((overlay, name, [red, green, blue]), on) in Overlay::ALL.into_iter().zip(&mut overlays.0) {
            if overlay.applies_to(&shown.dungeon) {
                let colour = Color32::from_rgb(red, green, blue).lerp_to_gamma(Color32::WHITE, 0.25);
                self.probe.see(name, ui.checkbox(on, egui::RichText::new(name).color(colour)));
            }
        }
        self.overlays.set_if_neq(overlays);
    }

    fn quality_switches(&mut self, ui: &mut Ui) {
        let mut quality = *self.quality;
        for (choice, name, tip) in Quality::ALL {
            self.probe.see(name, ui.selectable_value(&mut quality, choice, name)).on_hover_text(tip);
        }
        self.quality.set_if_neq(quality);
    }

    fn layering_list(&mut self, ui: &mut Ui, count: usize) {
        let name = |layering| match layering {
            Layering::Together => "All levels".to_owned(),
            Layering::Apart => "Pulled apart".to_owned(),
            Layering::One(level) => format!("Only level {}", level + 1),
        };
        let current = self.stack.layering();
        let list = egui::ComboBox::from_id_salt("layering").selected_text(name(current)).show_ui(ui, |ui| {
            for layering in
                [Layering::Apart, Layering::Together].into_iter().chain((0..count).map(Layering::One))
            {
                if self
                    .probe
                    .see(&name(layering), ui.selectable_label(layering == current, name(layering)))
                    .clicked()
                {
                    (self.stack.chosen, self.intent.jump) = (layering, Some(Jump::Overview));
                }
            }
        });
        self.probe.see("layering", list.response);
    }
}
