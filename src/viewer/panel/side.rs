//! The side panel: which level is edited, its seed, and the parameters by topic.

use bevy_egui::egui::{self, Button, Label, RichText, TextEdit, Ui};

use super::Panel;
use super::gallery::GalleryPage;
use super::param_row::{Edit, ParamRow};
use super::style::{ACCENT, OWN};
use super::topics::{Topic, is_main, is_of_a_layout, listed};
use super::widgets::{cell, heading};
use crate::base::params::{Param, Scope, trimmed};
use crate::base::words::capital;
use crate::recipe::{SEED, varies_by_level};
use crate::stages::furnish::{Look, MarkerKind};
use crate::viewer::phrases::{counted, value_text, with_labels};

impl Panel<'_, '_> {
    pub(super) fn side(&mut self, ui: &mut Ui) {
        let count = self.draft.0.levels().count() as u32;
        self.state.scope.take_if(|level| count == 1 || *level > count);
        ui.add_space(5.0);
        self.scope_row(ui);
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
            let params = listed(&self.draft.0, self.state.scope, &self.state.search);
            Topic::ALL.into_iter().for_each(|topic| self.topic(ui, topic, &params));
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

    /// It is there for one level too, so that the slider which adds another stays under the pointer.
    fn scope_row(&mut self, ui: &mut Ui) {
        let levels = Vec::from_iter(self.draft.0.levels());
        egui::ScrollArea::horizontal().id_salt("levels").scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden).show(ui, |ui| {
            ui.style_mut().always_scroll_the_only_direction = true;
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = if levels.len() > 4 { 0.0 } else { 3.0 };
                ui.spacing_mut().button_padding.x = if levels.len() > 10 { 1.0 } else { 5.0 };
                ui.style_mut().override_text_style = (levels.len() > 14).then_some(egui::TextStyle::Small);
                if levels.len() == 1 { ui.label(RichText::new("With more levels, each can be edited and rolled alone.").small().weak()); return; }
cell(ui, 34.0, |ui| ui.label("Edit"));
for scope in [None].into_iter().chain(levels.iter().copied()) {
let name = match (scope, levels.len()) {
                        
                        (None, ..=4) => "All levels".to_owned(),
                        (None, _) => "All".to_owned(),
                        (Some(level), ..=4) => format!("Level {level}"),
                        (Some(level), _) => level.to_string(),
                    };
                    let has_own = scope.is_some() && self.draft.0.values().0.keys().any(|key| key.0 == scope);
                    let text = if has_own { RichText::new(name).color(OWN).underline() } else { RichText::new(name) };
                    let tab = ui.add(Button::selectable(self.state.scope == scope, text));
                    let tab = self.probe.see(&format!("edit {}", scope.unwrap_or(0)), tab);
                    if tab.on_hover_text("A level can have its own seed, layout, theme and values. Those show in blue.").clicked() {
                        self.state.scope = scope;
                    }
                }
            });
        });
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
                .on_hover_text("Another dungeon with the same values (N).")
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

    /// Under a value for all levels, those that single levels have instead.
    fn overrides(&mut self, ui: &mut Ui, param: &'static Param) {
        let levels = self.draft.0.levels().filter(|_| self.state.scope.is_none());
        let own = |level: Scope| {
            Some((level?, value_text(param, self.draft.0.values().0.get(&(level, param.name))?)))
        };
        for (level, value) in Vec::from_iter(levels.filter_map(own)) {
            ui.horizontal(|ui| {
                ui.add_space(12.0);
                let undo = ui
                    .add(Button::new(RichText::new("⟲").color(OWN)).frame(false))
                    .on_hover_text("Let it follow the other levels again.");
                let line = Label::new(
                    RichText::new(format!("Level {level} has its own: {value}")).small().color(OWN),
                )
                .truncate();
                self.probe.see(&format!("override {level} {}", param.name), ui.add(line));
                if undo.clicked() {
                    let usual = self.draft.0.get(None, param);
                    self.draft.0.put_and_suit(Some(level), param, usual);
                    self.draft.0.unset(Some(level), param);
                }
            });
        }
    }

    /// What the parameters of a topic came to.
    fn outcome(&self, topic: Topic) -> String {
        let Some(shown) = &self.shown else { return String::new() };
        let markers = |kind: MarkerKind| {
            counted(
                shown.dungeon.contents.markers.iter().filter(|marker| marker.kind == kind).count(),
                kind.name(),
            )
        };
        match topic {
            Topic::Shape => format!(
                "{} on {}",
                counted(shown.rooms, "room"),
                counted(shown.dungeon.plan.levels.len(), "level")
            ),
            Topic::Look => String::new(),
            Topic::Play => format!(
                "{}, {} and {} in all",
                counted(shown.landmarks.locks(), "lock"),
                markers(MarkerKind::Monster),
                markers(MarkerKind::Treasure)
            ),
        }
    }

    fn topic(&mut self, ui: &mut Ui, topic: Topic, params: &[&'static Param]) {
        let params = Vec::from_iter(params.iter().copied().filter(|param| Topic::of(param) == topic));
        let (is_searching, name) = (!self.state.search.trim().is_empty(), format!("{topic:?}"));
        if params.is_empty() {
            return;
        }
        // What a level has for itself is never out of sight.
        let values = &self.draft.0.values().0;
        let is_first =
            |param: &Param| is_main(param) || values.keys().any(|key| key.0.is_some() && key.1 == param.name);
        let (first, outcome) =
            (Vec::from_iter(params.iter().copied().filter(|param| is_first(param))), self.outcome(topic));
        let shows_all = &mut self.state.shows_all[topic as usize];
        heading(ui, &name, &outcome, |ui| {
            let more = if *shows_all {
                "Fewer ⏶".to_owned()
            } else {
                format!("{} more ⏷", params.len() - first.len())
            };
            *shows_all ^=
                !is_searching && self.probe.see(&format!("more {name}"), ui.small_button(more)).clicked();
        });
        let params = if *shows_all || is_searching { params } else { first };
        let groups = Vec::from_iter(params.chunk_by(|a, b| a.split().0 == b.split().0));
        let is_mixed = is_searching || groups.iter().filter(|group| is_of_a_layout(group[0])).count() > 1;
        for group in groups {
            if is_mixed && is_of_a_layout(group[0]) {
                ui.label(
                    RichText::new(format!("For the layout {}", capital(group[0].split().0))).small().weak(),
                );
            }
            group.iter().for_each(|param| self.parameter(ui, param));
        }
    }

    /// The themes that the shown dungeon has where none was chosen.
    fn automatic_themes(&self, scope: Scope) -> Option<String> {
        let dungeon = &self.shown.as_ref()?.dungeon;
        let is_automatic = |level: Scope| {
            (scope.is_none() || scope == level) && dungeon.recipe.group::<Look>(level).theme == "auto"
        };
        let levels =
            dungeon.recipe.levels().zip(&dungeon.plan.levels).filter(|(level, _)| is_automatic(*level));
        let mut names = Vec::new();
        for name in
            levels.flat_map(|(_, level)| level.spaces.clone()).map(|space| &dungeon.theme_of(space).name)
        {
            names.extend((!names.contains(&name)).then_some(name));
        }
        match names[..] {
            [] => None,
            [one] => Some(one.clone()),
            [one, other] => Some(format!("{one}, {other}")),
            [one, ..] => Some(format!("{one} + {} more", names.len() - 1)),
        }
    }

    fn parameter(&mut self, ui: &mut Ui, param: &'static Param) {
        let (recipe, scope) = (&self.draft.0, self.state.scope.filter(|_| varies_by_level(param)));
        let value = recipe.get(scope, param);
        let row = ParamRow {
            param,
            chosen: (param.name == "look.theme" && value == (param.default)())
                .then(|| self.automatic_themes(scope))
                .flatten(),
            value,
            usual: if scope.is_some() { recipe.get(None, param) } else { (param.default)() },
            is_own: scope.is_some() && recipe.values().0.contains_key(&(scope, param.name)),
            is_locked: self.state.locked.contains(param.name),
            has_note: self
                .shown
                .iter()
                .flat_map(|shown| shown.dungeon.notes())
                .any(|note| note.param == param.name),
            why_idle: recipe.why_idle(
                &scope.map_or(param.name.to_owned(), |level| format!("level.{level}.{}", param.name)),
            ),
        };
        let (recipe, locked) = (&mut self.draft.0, &mut self.state.locked);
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
        self.overrides(ui, param);
    }

    /// Under the parameters, so that a note which comes or goes moves no slider from under the pointer.
    fn notes(&mut self, ui: &mut Ui) {
        let error = self
            .builder
            .error
            .iter()
            .map(|error| RichText::new(error.to_string()).color(ui.visuals().error_fg_color));
        let of_dungeon = self.shown.iter().flat_map(|shown| shown.dungeon.warnings());
        let warnings = self
            .draft
            .0
            .warnings()
            .into_iter()
            .chain(of_dungeon)
            .map(|warning| RichText::new(with_labels(warning)).small().color(ACCENT));
        let lines = Vec::from_iter(error.chain(warnings));
        if !lines.is_empty() {
            let notes = egui::Panel::bottom("notes")
                .frame(egui::Frame::NONE.inner_margin(egui::vec2(0.0, 4.0)))
                .show(ui, |ui| {
                    let scroll = egui::ScrollArea::vertical()
                        .max_height(96.0)
                        .min_scrolled_height(96.0)
                        .auto_shrink([false, true]);
                    scroll.show(ui, |ui| lines.into_iter().for_each(|line| _ = ui.label(line)));
                });
            self.probe.see("notes", notes.response);
        }
    }
}
