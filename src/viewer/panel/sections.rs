//! The parameters under their headings, with what came of them and what single levels override.

use bevy_egui::egui::{Button, Label, RichText, Ui};

use super::Panel;
use super::chapters::{Chapter, is_main, is_of_a_layout};
use super::param_row::{ParamRow, RowAction};
use super::style::OWN;
use super::widgets::heading;
use crate::base::error::Error;
use crate::base::params::{Kind, Param, Scope};
use crate::base::words::capital;
use crate::recipe::{SEED, varies_by_level};
use crate::stages::furnish::{Look, MarkerKind};
use crate::viewer::files::Picking;
use crate::viewer::phrases::{counted, value_text, with_labels};

impl Panel<'_, '_> {
    /// Under a value for all levels, those that single levels have instead.
    pub(super) fn overrides(&mut self, ui: &mut Ui, param: &'static Param) {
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
                    RichText::new(format!(
                        "Level {level} has its own {}: {value}",
                        if param.name == SEED.name { "seed" } else { "value" }
                    ))
                    .small()
                    .color(OWN),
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

    /// What the parameters of a chapter came to.
    fn outcome(&self, chapter: Chapter) -> String {
        let Some(shown) = &self.shown else { return String::new() };
        let markers = |kind: MarkerKind| {
            counted(
                shown.dungeon.contents.markers.iter().filter(|marker| marker.kind == kind).count(),
                kind.name(),
            )
        };
        match chapter {
            Chapter::Shape => format!(
                "{} on {}",
                counted(shown.rooms, "room"),
                counted(shown.dungeon.plan.levels.len(), "level")
            ),
            Chapter::Look => String::new(),
            Chapter::Play => format!(
                "{}, {} and {} in all",
                counted(shown.landmarks.locks(), "lock"),
                markers(MarkerKind::Monster),
                markers(MarkerKind::Treasure)
            ),
        }
    }

    pub(super) fn chapter(&mut self, ui: &mut Ui, chapter: Chapter, params: &[&'static Param]) {
        let params = Vec::from_iter(params.iter().copied().filter(|param| Chapter::of(param) == chapter));
        let (is_searching, name) = (!self.state.search.trim().is_empty(), format!("{chapter:?}"));
        if params.is_empty() {
            return;
        }
        // What a level has for itself is never out of sight.
        let values = &self.draft.0.values().0;
        let is_first =
            |param: &Param| is_main(param) || values.keys().any(|key| key.0.is_some() && key.1 == param.name);
        let (first, outcome) =
            (Vec::from_iter(params.iter().copied().filter(|param| is_first(param))), self.outcome(chapter));
        let shows_all = &mut self.state.shows_all[chapter as usize];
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
        let full_name = scope.map_or(param.name.to_owned(), |level| format!("level.{level}.{}", param.name));
        let row = ParamRow {
            param,
            chosen: (param.name == "look.theme" && value == (param.default)())
                .then(|| self.automatic_themes(scope))
                .flatten(),
            value,
            usual: if scope.is_some() { recipe.get(None, param) } else { (param.default)() },
            is_own: scope.is_some() && recipe.values().0.contains_key(&(scope, param.name)),
            names: if param.name == "wards.plan" {
                crate::stages::layout::plan_names(recipe.values(), scope)
            } else {
                Vec::new()
            },
            is_locked: self.state.locked.contains(param.name),
            has_note: self
                .shown
                .iter()
                .flat_map(|shown| shown.dungeon.notes())
                .any(|note| note.param == param.name),
            why_idle: recipe.why_idle(&full_name),
        };
        let (recipe, locked) = (&mut self.draft.0, &mut self.state.locked);
        match row.show(ui, &mut self.probe) {
            Some(RowAction::Set(edited)) => match *edited {
                Ok(value) => recipe.put_and_suit(scope, param, value),
                Err(error) => self.files.message = Some(Err(Error::input(with_labels(&error.to_string())))),
            },
            Some(RowAction::Reset) => {
                recipe.put_and_suit(scope, param, row.usual);
                recipe.unset(scope, param);
            }
            Some(RowAction::Pick) => {
                self.files.picking =
                    Some(Picking { param: full_name, is_folder: matches!(param.kind, Kind::Folder) });
            }
            Some(RowAction::Lock) => _ = locked.remove(param.name) || locked.insert(param.name),
            None => {}
        }
        self.overrides(ui, param);
    }
}
