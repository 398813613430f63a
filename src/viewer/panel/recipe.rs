//! The layout, the seed and the parameters.

use std::hash::{BuildHasher, RandomState};

use bevy_egui::egui::{self, Button, RichText, TextEdit, Ui};

use super::gallery::GalleryPage;
use super::widgets::{self, Edit, ParamRow, section};
use super::{ACCENT, Panel};
use crate::base::params::{Param, Value, trimmed};
use crate::base::seed::Seed;
use crate::recipe::{LAYOUT, all_layouts, params_of, varies_by_level};
use crate::stages::import;
use crate::viewer::input::Jump;
use crate::viewer::randomise::randomise;

/// The parameters that are shown first, and the rest on request.
const MAIN: &[&str] = &[
    "columns",
    "rows",
    "width",
    "height",
    "rooms",
    "max_rooms",
    "per_row",
    "room_size",
    "room_max_size",
    "jitter",
    "corridor_width",
    "room_radius_max",
    "loops",
    "fill",
    "linking",
    "branch_chance",
    "keep_dead_end_chance",
    "wall_height",
    "theme",
    "props",
    "count",
    "stairs",
    "locks",
    "monsters",
];

fn is_main(param: &Param) -> bool {
    (MAIN.contains(&param.split().1) && param.name != "levels.height")
        || param.split().0 == import::LAYOUT.name
}

fn any_number() -> u64 {
    RandomState::new().hash_one(()) % 1_000_000
}

impl Panel<'_, '_> {
    pub(super) fn choices(&mut self, ui: &mut Ui) {
        self.state.scope = self.state.scope.filter(|&level| {
            self.draft.0.levels().count() > 1 && self.draft.0.levels().any(|known| known == Some(level))
        });
        ui.horizontal(|ui| {
            widgets::caption(ui, "Layout", 44.0);
            self.layout_list(ui);
            self.scope_list(ui);
            self.gallery_button(ui, "Presets", GalleryPage::Presets);
        });
        ui.horizontal(|ui| {
            widgets::caption(ui, "Seed", 44.0);
            // The field keeps the space after a word while the next is typed.
            let (id, given) = (egui::Id::new("typed seed"), self.draft.0.seed());
            let typed =
                ui.data_mut(|data| data.remove_temp::<String>(id)).filter(|typed| trimmed(typed) == given);
            let mut seed = typed.unwrap_or_else(|| given.to_owned());
            let field = self
                .probe
                .see("seed", ui.add(TextEdit::singleline(&mut seed).id("seed".into()).desired_width(130.0)));
            if field.changed() {
                self.draft.0.set_seed(trimmed(&seed));
            }
            if field.on_hover_text("Any text. The same seed and values give the same dungeon.").has_focus() {
                ui.data_mut(|data| data.insert_temp(id, seed));
            }
            if self.probe.see("New seed", ui.button("New seed")).clicked() {
                self.draft.0.set_seed(any_number());
            }
            self.gallery_button(ui, "Next seeds", GalleryPage::Seeds(0));
        });
        ui.horizontal(|ui| self.edit_buttons(ui));
    }

    fn gallery_button(&mut self, ui: &mut Ui, name: &str, page: GalleryPage) {
        let is_open = self
            .state
            .gallery
            .page
            .is_some_and(|open| (open == GalleryPage::Presets) == (page == GalleryPage::Presets));
        if self
            .probe
            .see(name, ui.add(Button::new(name).selected(is_open)))
            .on_hover_text("Choose from a gallery of maps.")
            .clicked()
        {
            self.state.gallery.page = (!is_open).then_some(page);
        }
    }

    fn edit_buttons(&mut self, ui: &mut Ui) {
        let flags = self.export_flags();
        let (recipe, history, documents) = (&mut self.draft.0, &mut self.history, &mut self.documents);
        let mut button = |name: &str, is_enabled, tip: &str| {
            self.probe.see(name, ui.add_enabled(is_enabled, Button::new(name))).on_hover_text(tip).clicked()
        };
        if button("Undo", history.can_undo(recipe, documents), "Ctrl+Z") {
            history.undo(recipe, documents);
        }
        if button("Redo", history.can_redo(), "Ctrl+Shift+Z") {
            history.redo(recipe, documents);
        }
        if button("Randomise", true, "Roll every parameter that is not locked.") {
            randomise(
                recipe,
                self.state.scope,
                &self.state.locked,
                &mut Seed::new(&any_number().to_string()).stream(),
            );
            self.intent.jump = Some(Jump::NextOverview);
        }
        if button("Copy command", true, "Copy the command line that exports this dungeon.") {
            let command = format!(
                "undercroft export {}{flags} -o dungeon.glb",
                documents.current().recipe(recipe).arguments()
            );
            self.files.message = Some(Ok(format!("Copied: {command}")));
            ui.ctx().copy_text(command);
        }
    }

    fn layout_list(&mut self, ui: &mut Ui) {
        let current = self.draft.0.layout(self.state.scope);
        let list = egui::ComboBox::from_id_salt("layout").width(90.0).selected_text(current.name).show_ui(
            ui,
            |ui| {
                for layout in all_layouts() {
                    let item = ui
                        .selectable_label(layout.name == current.name, layout.name)
                        .on_hover_text(layout.help);
                    if self.probe.see(layout.name, item).clicked() {
                        self.draft.0.put_and_suit(
                            self.state.scope,
                            &LAYOUT,
                            Value::Text(layout.name.to_owned()),
                        );
                        self.intent.jump = Some(Jump::NextOverview);
                    }
                }
            },
        );
        self.probe.see("layout", list.response).on_hover_text(current.help);
    }

    fn scope_list(&mut self, ui: &mut Ui) {
        let name = |scope: Option<u32>| {
            scope.map_or_else(|| "for every level".to_owned(), |level| format!("for level {level}"))
        };
        ui.add_enabled_ui(self.draft.0.levels().count() > 1, |ui| {
            let list = egui::ComboBox::from_id_salt("scope")
                .width(110.0)
                .selected_text(name(self.state.scope))
                .show_ui(ui, |ui| {
                    for scope in [None].into_iter().chain(self.draft.0.levels()) {
                        self.probe.see(
                            &name(scope),
                            ui.selectable_value(&mut self.state.scope, scope, name(scope)),
                        );
                    }
                });
            self.probe
                .see("scope", list.response)
                .on_hover_text("Give one level its own layout, theme or values.");
        });
    }

    pub(super) fn parameters(&mut self, ui: &mut Ui) {
        let (recipe, scope) = (&self.draft.0, self.state.scope);
        // For every level, that includes the layouts that single levels have.
        let mut params: Vec<&'static Param> = Vec::new();
        for param in [scope]
            .into_iter()
            .chain(recipe.levels().filter(|_| scope.is_none()))
            .flat_map(|level| params_of(recipe.layout(level)))
        {
            let is_new = params.iter().all(|known| known.name != param.name);
            let place = params
                .iter()
                .rposition(|known| known.split().0 == param.split().0)
                .map_or(params.len(), |last| last + 1);
            if is_new
                && (scope.is_none() || varies_by_level(param))
                && (self.state.shows_all || is_main(param))
            {
                params.insert(place, param);
            }
        }
        params.sort_by_key(|param| all_layouts().all(|layout| layout.name != param.split().0));
        for group in params.chunk_by(|a, b| a.split().0 == b.split().0) {
            section(ui, group[0].split().0, |ui| group.iter().for_each(|param| self.parameter(ui, param)));
        }
    }

    fn parameter(&mut self, ui: &mut Ui, param: &'static Param) {
        let (recipe, scope, locked) = (&mut self.draft.0, self.state.scope, &mut self.state.locked);
        let row = ParamRow {
            param,
            value: recipe.get(scope, param),
            usual: if scope.is_some() { recipe.get(None, param) } else { (param.default)() },
            is_locked: locked.contains(param.name),
            has_note: self
                .shown
                .iter()
                .flat_map(|shown| shown.dungeon.notes())
                .any(|note| note.param == param.name),
            why_idle: scope.is_none().then(|| recipe.why_idle(param.name)).flatten(),
        };
        match row.show(ui, &mut self.probe) {
            Some(Edit::Set(Ok(value))) => recipe.put_and_suit(scope, param, value),
            Some(Edit::Set(Err(error))) => self.files.message = Some(Err(error)),
            Some(Edit::Reset) => {
                recipe.put_and_suit(scope, param, row.usual);
                recipe.unset(scope, param);
            }
            Some(Edit::Lock) => _ = locked.remove(param.name) || locked.insert(param.name),
            None => {}
        }
    }

    /// Under the parameters, so that a note which comes or goes moves no slider from under the pointer.
    pub(super) fn notes(&mut self, ui: &mut Ui) {
        if let Some(error) = &self.builder.error {
            ui.colored_label(ui.visuals().error_fg_color, error.to_string());
        }
        let of_dungeon = self.shown.iter().flat_map(|shown| shown.dungeon.warnings());
        for warning in self.draft.0.warnings().into_iter().chain(of_dungeon) {
            ui.label(RichText::new(warning).size(11.5).color(ACCENT));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_layout_shows_a_few_parameters_first() {
        assert!(
            all_layouts()
                .all(|layout| (2..=6).contains(&layout.params.iter().filter(|param| is_main(param)).count()))
        );
        assert!(MAIN.iter().all(|name| crate::recipe::all_params().any(|param| param.split().1 == *name)));
    }
}
