//! The field for a path, and the question before a file is replaced.

use bevy_egui::egui::text::{CCursor, CCursorRange};
use bevy_egui::egui::{self, Button, Key, RichText, TextEdit, Ui};

use super::Panel;
use super::style::ACCENT;
use crate::base::limits::IS_WEB;
use crate::recipe::is_link;
use crate::viewer::files::{Action, Files, Picking};

impl Panel<'_, '_> {
    /// For opening and saving.
    pub(super) fn path_dialog(&mut self, ui: &mut Ui, action: Action) {
        ui.set_width(480.0_f32.min(ui.available_width()));
        ui.heading(if action == Action::Open { "Open a dungeon" } else { "Save the dungeon" });
        ui.weak(match action {
            Action::Open => {
                "A recipe, a link, a file that Undercroft exported, or a map from Watabou, donjon or a text file. Or your \
                 own models, or a font for names in another script."
            }
            _ => "As a recipe, which opens here again with all its values and its export.",
        });
        if IS_WEB && action == Action::Open {
            ui.horizontal(|ui| {
                for (name, is_folder) in [("Choose files…", false), ("Choose a folder…", true)] {
                    if self.tool(
                        ui,
                        name,
                        false,
                        "With all the files that it uses. They stay on this device.",
                    ) {
                        self.files.picking = Some(Picking { is_folder, ..Picking::default() });
                    }
                }
            });
        }
        self.path_field(ui);
        self.dialog_buttons(ui);
    }

    pub(super) fn path_field(&mut self, ui: &mut Ui) {
        let (mut is_entered, mut browses) = (false, false);
        let Some(prompt) = &mut self.files.prompt else { return };
        ui.horizontal(|ui| {
            ui.label(if IS_WEB && prompt.action == Action::Open { "Link" } else { "File" });
            let id = egui::Id::new("path");
            // It would call up a keyboard that covers the dialog.
            prompt.is_fresh &= !ui.input(|input| input.has_touch_screen());
            if !ui.is_sizing_pass() && std::mem::take(&mut prompt.is_fresh) {
                let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
                state.cursor.set_char_range(Some(CCursorRange::two(
                    CCursor::new(0),
                    CCursor::new(prompt.text.chars().count()),
                )));
                state.store(ui.ctx(), id);
                ui.memory_mut(|memory| memory.request_focus(id));
            }
            let field = TextEdit::singleline(&mut prompt.text)
                .id(id)
                .desired_width(ui.available_width() - if IS_WEB { 8.0 } else { 84.0 });
            let field = self.probe.see("path", ui.add(field));
            if field.changed() && prompt.action == Action::Export {
                prompt.follow_text();
            }
            // Wherever the last click was, but not on a button that Tab has led to.
            let has_keys = ui.memory(|memory| memory.focused().is_none_or(|focused| focused == id));
            is_entered = has_keys && ui.input(|input| input.key_pressed(Key::Enter));
            browses = !IS_WEB
                && ui
                    .button("Browse…")
                    .on_hover_text("The system's file dialog, where there is one.")
                    .clicked();
        });
        if let Some(file) = prompt.file().ok().filter(|_| !IS_WEB && !is_link(&prompt.text)) {
            let fate = if prompt.action != Action::Open && file.is_file() { "Replaces " } else { "" };
            let whole = std::path::absolute(&file).unwrap_or(file);
            ui.add(
                egui::Label::new(RichText::new(format!("{fate}{}", whole.display())).small().weak())
                    .truncate(),
            );
        }
        // If it fails, the next name can be typed at once.
        prompt.is_fresh |= is_entered;
        if browses {
            self.files.picking = Some(Picking::default());
        }
        if is_entered && self.files.question.is_none() {
            self.with_files(Files::confirm);
        }
    }

    /// With how the last try ended.
    pub(super) fn dialog_buttons(&mut self, ui: &mut Ui) {
        self.file_message(ui);
        if self.files.question.is_some() {
            return self.question(ui);
        }
        let Some(action) = self.files.prompt.as_ref().map(|prompt| prompt.action) else { return };
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            let go = Button::new(action.name()).selected(true).min_size(egui::vec2(90.0, 24.0));
            if self.probe.see("confirm", ui.add_enabled(!self.files.is_busy(), go)).clicked() {
                self.with_files(Files::confirm);
            }
            if self
                .probe
                .see("Cancel", ui.add(Button::new("Cancel").min_size(egui::vec2(70.0, 24.0))))
                .clicked()
            {
                (self.files.prompt, self.files.message) = (None, None);
                self.files.cancel();
            }
            if self.files.is_busy() {
                self.file_progress(ui);
            }
        });
    }

    /// No key says yes, so a second Enter replaces nothing.
    pub(super) fn question(&mut self, ui: &mut Ui) {
        for reason in self.files.question.iter().flat_map(|question| &question.reasons) {
            ui.colored_label(ACCENT, format!("{reason}."));
        }
        ui.horizontal(|ui| {
            if self.probe.see("Keep it", ui.button("Keep it")).clicked() {
                self.files.question = None;
                self.files.live = None;
            }
            if self.probe.see("Replace it", ui.button("Replace it")).clicked() {
                self.with_files(Files::replace);
            }
        });
    }
}
