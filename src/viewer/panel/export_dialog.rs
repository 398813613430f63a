//! The dialog for an export, which tells what the file will hold, and the panel's section for repeating it.

use std::path::Path;

use bevy_egui::egui::{self, Button, RichText, Ui};

use super::Panel;
use super::export_choices::{FORMAT_NAMES, targets};
use super::results::Results;
use super::widgets::{abreast, heading, is_narrow};
use crate::base::error::Result;
use crate::base::files::extension;
use crate::base::limits::IS_WEB;
use crate::export::ExportOptions;
use crate::recipe::Recipe;
use crate::viewer::files::{Preview, system};
use crate::viewer::keyboard::Shortcut;

pub(super) type Summaries = Results<(Recipe, ExportOptions, &'static str), Result<Preview>>;

impl Panel<'_, '_> {
    pub(super) fn export_dialog(&mut self, ui: &mut Ui) {
        ui.set_width(if is_narrow(ui.ctx()) { 336.0 } else { 700.0 });
        ui.heading("Export");
        let Some(prompt) = &self.files.prompt else { return };
        let format = prompt.extension;
        abreast(ui, |ui| {
            ui.vertical(|ui| {
                for (extension, name, what) in FORMAT_NAMES {
                    let about = RichText::new(format!("{what} (.{extension})")).small();
                    let row = Button::selectable(extension == format, name)
                        .right_text(about)
                        .min_size(egui::vec2(330.0, 21.0));
                    if self.probe.see(&format!("format {extension}"), ui.add(row)).clicked() {
                        self.files.prompt.iter_mut().for_each(|prompt| prompt.set_extension(extension));
                    }
                }
            });
            ui.add_space(14.0);
            ui.vertical(|ui| self.export_choices(ui, format));
        });
        ui.separator();
        // It keeps its height, so that no button moves while the figures come.
        egui::ScrollArea::vertical()
            .id_salt("summary")
            .max_height(84.0)
            .min_scrolled_height(84.0)
            .auto_shrink(false)
            .show(ui, |ui| self.summary(ui, format));
        ui.separator();
        self.path_field(ui);
        self.live_switch(ui, "live in dialog");
        self.dialog_buttons(ui);
    }

    fn summary(&mut self, ui: &mut Ui, format: &'static str) {
        let key = (self.draft.0.clone(), self.documents.current().export.options.clone(), format);
        if let Some(shown) = self.shown.as_ref().filter(|shown| shown.dungeon.recipe == key.0) {
            let job = |(_, options, format): &(Recipe, ExportOptions, &str)| {
                system::preview(
                    shown.dungeon.clone(),
                    Path::new("dungeon").with_extension(format),
                    options.clone(),
                )
            };
            if self.state.summaries.work(std::slice::from_ref(&key), |_, _| true, job) {
                self.redraw.request();
            }
        }
        match self.state.summaries.get(&key) {
            Some(Ok((summary, notes))) => {
                self.files.told.clone_from(notes);
                self.probe.see("summary", ui.strong(format!("It will hold  {summary}")));
                for note in notes {
                    ui.label(RichText::new(format!("{note}.")).small());
                }
            }
            Some(Err(error)) => _ = ui.colored_label(ui.visuals().error_fg_color, error.to_string()),
            None => match &self.builder.error {
                Some(error) => _ = ui.colored_label(ui.visuals().error_fg_color, error.to_string()),
                None => _ = ui.weak("Measuring…"),
            },
        }
    }

    fn live_switch(&mut self, ui: &mut Ui, name: &str) {
        // Each would be another download.
        if IS_WEB {
            return;
        }
        let mut is_live = self.files.live.is_some();
        let switch = self.probe.see(name, ui.checkbox(&mut is_live, "Export again after every change"));
        if switch.on_hover_text("So Godot or Blender can follow beside this window.").changed() {
            self.files.live = is_live.then_some(self.documents.index);
        }
    }

    pub(super) fn export_section(&mut self, ui: &mut Ui) {
        let export = self.documents.current().export.clone();
        let last = export.path.as_ref().map(|path| {
            let target = targets(&extension(path))
                .iter()
                .find(|known| known.0 == export.options.target && known.0 != Default::default());
            format!(
                "{}{}",
                path.file_name().unwrap_or_default().display(),
                target.map_or(String::new(), |known| format!(", for {}", known.1))
            )
        });
        heading(ui, "Export", last.as_deref().unwrap_or_default(), |_| {});
        ui.horizontal_wrapped(|ui| {
            if self.probe.see("export here", ui.button("Export…")).clicked() {
                self.obey(Shortcut::Export);
            }
            if last.is_some()
                && self.tool(ui, "Export again", false, "The same file, with the same options (Ctrl+E).")
            {
                self.obey(Shortcut::ExportAgain);
            }
            if self.tool(ui, "Copy command", false, "Copy the command line that exports this dungeon.") {
                let format = export.path.as_deref().map_or("glb".to_owned(), extension);
                let flags = export.options.flags().into_iter().filter(|flag| flag.1.contains(&&*format));
                let flags: String = flags.map(|(flag, _)| format!(" {flag}")).collect();
                let arguments = self.documents.current().recipe(&self.draft.0).arguments();
                let command = format!("undercroft export {arguments}{flags} -o dungeon.{format}");
                self.files.message = Some(Ok(format!("Copied: {command}")));
                ui.ctx().copy_text(command);
            }
            // There it is in the menu bar.
            if !IS_WEB {
                self.link_button(ui);
            }
        });
        if last.is_some() {
            self.live_switch(ui, "live");
        }
    }
}
