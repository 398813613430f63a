//! The buttons that open, save and export, the path field beside the dialog, and the
//! question before a file is replaced.

use bevy_egui::egui::{self, Button, Color32, Key, Modifiers, TextEdit, Ui};

use super::{ACCENT, Panel};
use crate::viewer::files::{Action, Files, Work};

impl Panel<'_, '_> {
    /// Starts a job on files, unless one is running.
    pub(super) fn with_files(&mut self, job: impl FnOnce(&mut Files, Work)) {
        let had = self.files.prompt.as_ref().map(|prompt| prompt.0);
        if !self.files.is_busy() {
            job(
                &mut self.files,
                Work { documents: &self.documents, draft: &self.draft.0, shown: self.shown.as_deref() },
            );
        }
        self.state.wants_path |= self.files.prompt.as_ref().map(|prompt| prompt.0) != had;
    }

    /// They also work while a field is typed in.
    pub(super) fn file_shortcuts(&mut self, ctx: &egui::Context) {
        let pressed = |modifiers, key| ctx.input_mut(|input| input.consume_key(modifiers, key));
        if pressed(Modifiers::COMMAND | Modifiers::SHIFT, Key::S) {
            self.with_files(|files, work| files.begin(Action::Save, work));
        } else if pressed(Modifiers::COMMAND, Key::S) {
            self.with_files(Files::save);
        } else if pressed(Modifiers::COMMAND, Key::O) {
            self.with_files(|files, work| files.begin(Action::Open, work));
        }
    }

    pub(super) fn file_bar(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            self.recent_menu(ui);
            for (action, tip) in [
                (
                    Action::Open,
                    "Open a recipe, an export, or a map from Watabou, donjon or a text file. Ctrl+O",
                ),
                (Action::Save, "Save the recipe under a name. Ctrl+S saves it to its own file at once."),
                (Action::Export, "Write the dungeon. The extension picks the format, such as .glb."),
            ] {
                let button =
                    ui.add_enabled(!self.files.is_busy(), Button::new(format!("{}…", action.name())));
                if self.probe.see(action.name(), button).on_hover_text(tip).clicked() {
                    self.with_files(|files, work| files.begin(action, work));
                }
            }
            self.export_menu(ui);
        });
        if self.files.question.is_some() {
            self.question(ui);
        } else if self.files.prompt.is_some() {
            ui.horizontal(|ui| self.path_field(ui));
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

    /// No key answers it, so a second Enter replaces nothing.
    fn question(&mut self, ui: &mut Ui) {
        for reason in self.files.question.iter().flat_map(|question| &question.reasons) {
            ui.colored_label(ACCENT, format!("{reason}."));
        }
        ui.horizontal(|ui| {
            if self.probe.see("Keep it", ui.button("Keep it")).clicked() {
                (self.files.question, self.state.wants_path) = (None, true);
            }
            if self.probe.see("Replace it", ui.button("Replace it")).clicked() {
                self.with_files(Files::replace);
            }
        });
    }

    fn path_field(&mut self, ui: &mut Ui) {
        let Some((action, path)) = &mut self.files.prompt else { return };
        let field =
            self.probe.see("path", ui.add(TextEdit::singleline(path).id("path".into()).desired_width(220.0)));
        if std::mem::take(&mut self.state.wants_path) {
            field.request_focus();
        }
        let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if ui.button(action.name()).clicked() || entered {
            self.with_files(Files::confirm);
        }
        if ui.button("Cancel").clicked() {
            (self.files.prompt, self.files.message) = (None, None);
        }
    }
}
