//! The buttons that open, save and export, and the path field that stands in for a dialog.

use bevy_egui::egui::{Button, Color32, Key, RichText, TextEdit, Ui};

use super::{ACCENT, Panel};

use crate::viewer::files::{Action, typed_path};

impl Panel<'_, '_> {
    pub(super) fn file_bar(&mut self, ui: &mut Ui) {
        let mut begun = false;
        ui.horizontal(|ui| {
            ui.label(RichText::new("Undercroft").size(16.0).color(ACCENT));
            for (action, tip) in [
                (Action::Open, "Open a recipe, an export, or a map from Watabou, donjon or a text file."),
                (Action::Save, "Save the recipe as TOML."),
                (Action::Export, "Write the dungeon. The extension picks the format, such as .glb."),
            ] {
                let button =
                    ui.add_enabled(!self.files.is_busy(), Button::new(format!("{}…", action.name())));
                if self.probe.see(action.name(), button).on_hover_text(tip).clicked() {
                    self.files.begin(action, &self.draft.0, self.shown.as_deref());
                    begun = true;
                }
            }
            self.export_menu(ui);
        });
        if self.files.prompt.is_some() {
            ui.horizontal(|ui| self.path_field(ui, begun));
        }
    }

    pub(super) fn file_message(&self, ui: &mut Ui) {
        match &self.files.message {
            Some(Ok(done)) => _ = ui.colored_label(Color32::from_rgb(130, 205, 160), done),
            Some(Err(error)) => _ = ui.colored_label(ui.visuals().error_fg_color, error.to_string()),
            None if self.files.is_busy() => _ = ui.weak("Working…"),
            None => {}
        }
    }

    fn path_field(&mut self, ui: &mut Ui, focus: bool) {
        let is_busy = self.files.is_busy();
        let Some((action, path)) = &mut self.files.prompt else { return };
        let field =
            self.probe.see("path", ui.add(TextEdit::singleline(path).id("path".into()).desired_width(220.0)));
        if focus {
            field.request_focus();
        }
        let verb =
            if *action != Action::Open && typed_path(path).exists() { "Replace" } else { action.name() };
        let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if (ui.button(verb).clicked() || entered) && !is_busy {
            self.files.confirm(&self.draft.0, self.shown.as_deref());
        }
        if ui.button("Cancel").clicked() {
            (self.files.prompt, self.files.message) = (None, None);
        }
    }
}
