//! The menu of recent dungeons.

use std::path::PathBuf;

use bevy_egui::egui::{self, Button, RichText, Ui};

use super::Panel;
use super::style::ACCENT;
use super::widgets::lasting_menu;
use crate::base::error::Error;
use crate::viewer::document::Entry;

const WIDTH: f32 = 330.0;

#[derive(Default)]
pub(super) struct Menu {
    /// Read when it opens.
    entries: Option<Vec<Entry>>,
    /// The one that a second click deletes.
    doomed: Option<PathBuf>,
}

/// Such as "5 min ago".
fn age(entry: &Entry) -> String {
    match entry.changed.elapsed().unwrap_or_default().as_secs() / 60 {
        0 => "just now".to_owned(),
        minutes @ ..120 => format!("{minutes} min ago"),
        minutes @ ..2880 => format!("{} hours ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1440),
    }
}

impl Panel<'_, '_> {
    pub(super) fn recent_menu(&mut self, ui: &mut Ui) {
        let (button, shown) = lasting_menu("Recent ⏷").ui(ui, |ui| {
            let listed = || self.keeper.as_ref().map_or(Vec::new(), |keeper| keeper.recent.list());
            let entries = self.state.recent.entries.get_or_insert_with(listed).clone();
            egui::ScrollArea::vertical().max_height(400.0).show(ui, |ui| {
                for (number, entry) in (1..).zip(entries) {
                    ui.horizontal(|ui| self.recent_row(ui, number, entry));
                }
            });
        });
        if shown.is_none() {
            self.state.recent = Menu::default();
        }
        self.probe.see("Recent", button).on_hover_text("The dungeons that you worked on, saved or not.");
    }

    fn recent_row(&mut self, ui: &mut Ui, number: usize, entry: Entry) {
        let about = &entry.about;
        let name = RichText::new(format!("{}{}", if about.is_unsaved { "*" } else { "" }, about.name));
        let name = if about.is_unsaved { name.color(ACCENT) } else { name };
        let dot = if about.summary.is_empty() { "" } else { "  ·  " };
        let details = RichText::new(format!("{}{dot}{}", about.summary, age(&entry))).small().weak();
        let row = Button::new(name).right_text(details).truncate();
        let mut tip =
            about.file.as_ref().map_or("It has no file.".to_owned(), |file| file.display().to_string());
        tip += if about.is_unsaved { "\nIt has unsaved changes." } else { "" };
        tip += if about.is_on_trial { "\nThe viewer may have stopped while building it." } else { "" };
        let row = self.probe.see(&format!("recent {number}"), ui.add_sized([WIDTH, 20.0], row));
        let is_doomed = self.state.recent.doomed.as_deref() == Some(entry.path());
        let bin = ui.small_button(if is_doomed { "Delete?" } else { "🗑" });
        if bin.on_hover_text("Take it off this list. A saved file stays.").clicked() {
            self.state.recent.doomed = Some(entry.path().to_owned());
            if is_doomed || !about.is_unsaved {
                self.state.recent = Menu::default();
                if !entry.delete() {
                    self.files.message =
                        Some(Err(Error::input("a window that is still open has worked on it")));
                }
            }
        } else if row.on_hover_text(tip).clicked() {
            self.with_files(move |files, work| files.resume(entry, work));
            ui.close();
        }
    }
}
