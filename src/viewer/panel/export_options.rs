//! The menu that says which program an export is meant for, and what goes into it.

use bevy_egui::egui::containers::menu::{MenuButton, MenuConfig};
use bevy_egui::egui::{self, DragValue, Ui};

use super::Panel;
use crate::export::Target;

/// The cap on lights when it is first switched on.
const USUAL_CAP: usize = 64;

impl Panel<'_, '_> {
    pub(super) fn export_menu(&mut self, ui: &mut Ui) {
        let count = self.draft.0.levels().count();
        self.documents.current_mut().export.options.levels.retain(|&number| number <= count);
        let stays_open = MenuConfig::new().close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
        let title = format!("for {} ⏷", self.documents.current_mut().export.options.target.name());
        let (menu, _) = MenuButton::new(title).config(stays_open).ui(ui, |ui| {
            ui.horizontal(|ui| self.targets(ui));
            ui.separator();
            self.export_switches(ui);
            ui.horizontal(|ui| self.light_cap(ui));
            if count > 1 {
                ui.horizontal_wrapped(|ui| self.level_switches(ui, count));
            }
        });
        self.probe
            .see("export options", menu)
            .on_hover_text("The program to export for, and what to put in.");
    }

    fn targets(&mut self, ui: &mut Ui) {
        for target in Target::ALL {
            self.probe.see(
                target.name(),
                ui.selectable_value(
                    &mut self.documents.current_mut().export.options.target,
                    target,
                    target.name(),
                ),
            );
        }
    }

    fn export_switches(&mut self, ui: &mut Ui) {
        let options = &mut self.documents.current_mut().export.options;
        for (name, is_on, tip) in [
            ("Ceilings", &mut options.ceilings, "Without them, glTF is cut open for a view from above."),
            ("Props", &mut options.props, "Furniture, clutter and torches."),
            ("Lights", &mut options.lights, "The light of torches and fires."),
            ("Textures", &mut options.textures, "Without them, each material has a flat colour."),
            ("Merge meshes", &mut options.merge_meshes, "One mesh for each level and material."),
            ("Lightmap UVs", &mut options.lightmap_uvs, "A second UV set, to bake light into."),
            ("Walk graph", &mut options.walk_graph, "In JSON and glTF."),
            ("Room numbers", &mut options.room_numbers, "On the paper map."),
        ] {
            self.probe.see(&format!("export {name}"), ui.checkbox(is_on, name)).on_hover_text(tip);
        }
    }

    fn light_cap(&mut self, ui: &mut Ui) {
        let options = &mut self.documents.current_mut().export.options;
        let (mut is_capped, mut cap) =
            (options.max_lights.is_some(), options.max_lights.unwrap_or(USUAL_CAP));
        ui.add_enabled(options.lights, egui::Checkbox::new(&mut is_capped, "At most"));
        ui.add_enabled(
            options.lights && is_capped,
            DragValue::new(&mut cap).range(1..=100_000).suffix(" lights"),
        );
        options.max_lights = (options.lights && is_capped).then_some(cap);
        if let Some(usual) = options.target.usual_lights().filter(|_| options.lights && !is_capped) {
            ui.weak(format!("glTF keeps {usual}"));
        }
    }

    /// The last level that is on cannot be switched off.
    fn level_switches(&mut self, ui: &mut Ui, count: usize) {
        let options = &mut self.documents.current_mut().export.options;
        let mut chosen: Vec<usize> = (1..=count).filter(|number| options.has_level(number - 1)).collect();
        ui.label("Levels");
        for number in 1..=count {
            let place = chosen.binary_search(&number);
            let switch = ui.selectable_label(place.is_ok(), number.to_string());
            match (self.probe.see(&format!("export level {number}"), switch).clicked(), place) {
                (true, Ok(index)) if chosen.len() > 1 => _ = chosen.remove(index),
                (true, Err(index)) => chosen.insert(index, number),
                _ => {}
            }
        }
        options.levels = if chosen.len() == count { Vec::new() } else { chosen };
    }

    /// The menu as flags of the command line, each after a space.
    pub(super) fn export_flags(&self) -> String {
        self.documents.current().export.options.flags().iter().map(|(flag, _)| format!(" {flag}")).collect()
    }
}
