//! The side panel: which level is edited, its seed, and the parameters by chapter.

use bevy_egui::egui::{self, Button, RichText, TextEdit, Ui};

use super::Panel;
use super::chapters::{Chapter, listed};
use super::gallery::GalleryPage;

use super::style::{ACCENT, OWN};
use super::widgets::cell;
use crate::base::params::trimmed;
use crate::recipe::SEED;
use crate::viewer::phrases::{advice_in, counted, value_text, with_labels};

impl Panel<'_, '_> {
    pub(super) fn side(&mut self, ui: &mut Ui) {
        let count = self.draft.0.levels().count() as u32;
        self.state.scope.take_if(|level| count == 1 || *level > count);
        ui.add_space(5.0);
        ui.horizontal(|ui| self.scope_row(ui));
        self.seed_row(ui);
        let search = TextEdit::singleline(&mut self.state.search)
            .hint_text("🔍 Search all parameters")
            .desired_width(f32::INFINITY);
        let search = self.probe.see("search", ui.add(search));
        if std::mem::take(&mut self.state.opens_search) {
            search.request_focus();
        }
        self.notes(ui);
        egui::ScrollArea::vertical().id_salt("parameters").auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            if self.editor.is_on && self.state.search.trim().is_empty() {
                self.inspector(ui);
                self.edit_list(ui);
            }
            let params = listed(&self.draft.0, self.state.scope, &self.state.search);
            Chapter::ALL.into_iter().for_each(|chapter| self.chapter(ui, chapter, &params));
            if self.state.search.trim().is_empty() {
                self.export_section(ui);
            } else if ui
                .button(if params.is_empty() {
                    "Nothing is like that. Clear the search"
                } else {
                    "Clear the search"
                })
                .clicked()
            {
                self.state.search.clear();
            }
        });
    }

    /// It has a line for one level too, so that the slider which adds another stays under the pointer.
    fn scope_row(&mut self, ui: &mut Ui) {
        let count = self.draft.0.levels().count();
        if count == 1 {
            let hint = RichText::new("With more levels, each can be edited and rolled alone.");
            ui.label(hint.small().weak());
            return;
        }
        cell(ui, 34.0, |ui| ui.label("Edit"));
        ui.spacing_mut().item_spacing.x = if count > 4 { 0.0 } else { 3.0 };
        ui.spacing_mut().button_padding.x = if count > 10 { 1.0 } else { 5.0 };
        ui.style_mut().override_text_style = (count > 14).then_some(egui::TextStyle::Small);
        for scope in [None].into_iter().chain(self.draft.0.levels()) {
            let name = match (scope, count) {
                (None, ..=4) => "All levels".to_owned(),
                (None, _) => "All".to_owned(),
                (Some(level), ..=4) => format!("Level {level}"),
                (Some(level), _) => level.to_string(),
            };
            let has_own = scope.is_some() && self.draft.0.values().0.keys().any(|key| key.0 == scope);
            let text = match (has_own, self.state.scope == scope) {
                (true, false) => RichText::new(name).color(OWN).underline(),
                (true, true) => RichText::new(name).underline(),
                _ => RichText::new(name),
            };
            let tab = ui.add(Button::selectable(self.state.scope == scope, text));
            let tip = "A level can have its own seed, layout, theme and values. Those show in blue.";
            if self.probe.see(&format!("edit {}", scope.unwrap_or(0)), tab).on_hover_text(tip).clicked() {
                self.state.scope = scope;
            }
        }
    }

    fn seed_row(&mut self, ui: &mut Ui) {
        let (scope, root) = (self.state.scope, self.draft.0.seed().to_owned());
        let own = self.draft.0.own_seed(scope);
        ui.horizontal(|ui| {
            cell(ui, 34.0, |ui| {
                ui.label(if own.is_some() { RichText::new("Seed").color(OWN) } else { RichText::new("Seed") })
            });
            // The field keeps the space after a word while the next is typed.
            let (id, given) = (
                egui::Id::new("typed seed"),
                if scope.is_some() { own.clone().unwrap_or_default() } else { root.clone() },
            );
            let mut seed = ui
                .data_mut(|data| data.remove_temp::<String>(id))
                .filter(|typed| trimmed(typed) == given)
                .unwrap_or(given);
            let field =
                TextEdit::singleline(&mut seed).id("seed".into()).hint_text(root).desired_width(104.0);
            let field = self.probe.see("seed", ui.add(field)).on_hover_text(SEED.help());
            if field.changed() {
                self.set_seed(scope, trimmed(&seed));
            }
            if field.has_focus() {
                ui.data_mut(|data| data.insert_temp(id, seed));
            }
            let roll = scope.map_or("🎲 New seed".to_owned(), |level| format!("🎲 Roll level {level}"));
            if self
                .probe
                .see("New seed", ui.button(roll))
                .on_hover_text("Another seed, with the sliders as they are (N).")
                .clicked()
            {
                self.new_seed(scope);
            }
            if self.tool(
                ui,
                "Compare",
                self.state.gallery.page == Some(GalleryPage::Seeds),
                "See the maps of many seeds, and try them.",
            ) {
                self.toggle_gallery(GalleryPage::Seeds);
            }
            if own.is_some()
                && ui
                    .add(Button::new(RichText::new("⟲").color(OWN)).frame(false))
                    .on_hover_text("Follow the dungeon's seed again.")
                    .clicked()
            {
                self.set_seed(scope, "");
            }
        });
        self.overrides(ui, &SEED);
    }

    /// With a button for the value that it advises, if it has one.
    fn note(&mut self, ui: &mut Ui, text: &str, colour: egui::Color32) {
        let advice = advice_in(text);
        let text = advice.as_ref().map_or(text, |advice| advice.0);
        ui.horizontal_wrapped(|ui| {
            ui.label(RichText::new(with_labels(text)).small().color(colour));
            if let Some((_, param, value)) = advice {
                let fix =
                    RichText::new(format!("Set “{}” to {}", param.label, value_text(param, &value))).small();
                if self.probe.see("take advice", ui.small_button(fix)).clicked() {
                    self.draft.0.put_and_suit(None, param, value);
                }
            }
        });
    }

    /// Under the parameters, so that a note which comes or goes moves no slider from under the pointer.
    fn notes(&mut self, ui: &mut Ui) {
        let error = self.builder.error.iter().map(|error| (error.to_string(), ui.visuals().error_fg_color));
        let of_dungeon = self.shown.iter().flat_map(|shown| shown.dungeon.remarks());
        // Edit mode lists them.
        let asleep = self
            .shown
            .as_ref()
            .filter(|_| !self.editor.is_on)
            .map_or(0, |shown| shown.dungeon.sleeping_edits().len());
        let of_dungeon = of_dungeon
            .chain((asleep > 0).then(|| format!("{} asleep. Edit tells why.", counted(asleep, "edit"))));
        let warnings = self.draft.0.warnings().into_iter().chain(of_dungeon).map(|warning| (warning, ACCENT));
        let lines = Vec::from_iter(error.chain(warnings));
        if !lines.is_empty() {
            let notes = egui::Panel::bottom("notes")
                .frame(egui::Frame::NONE.inner_margin(egui::vec2(0.0, 4.0)))
                .show(ui, |ui| {
                    let scroll = egui::ScrollArea::vertical()
                        .max_height(96.0)
                        .min_scrolled_height(96.0)
                        .auto_shrink([false, true]);
                    scroll.show(ui, |ui| {
                        lines.into_iter().for_each(|(text, colour)| self.note(ui, &text, colour))
                    });
                });
            self.probe.see("notes", notes.response);
        }
    }
}
