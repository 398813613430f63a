//! The row at the top of the window: files, undo, the galleries and help.

use bevy::prelude::*;
use bevy_egui::egui::{self, Button, RichText, Ui};

use super::Panel;
use super::commands::any_number;
use super::gallery::GalleryPage;
use super::widgets::is_cramped;
use crate::base::limits::IS_WEB;
use crate::base::seed::Seed;
use crate::viewer::keyboard::{BEFORE, Shortcut, true_tip};
use crate::viewer::light::Quality;
use crate::viewer::randomise::randomise;

const GALLERIES: [(&str, GalleryPage, &str); 2] = [
    ("Presets", GalleryPage::Presets, "Start from a finished dungeon."),
    ("Compare seeds", GalleryPage::Seeds, "See the maps of many seeds, and try them."),
];

impl Panel<'_, '_> {
    pub(super) fn menu_bar(&mut self, ui: &mut Ui) {
        let (is_folded, is_cramped) = (self.is_folded(ui.ctx()), is_cramped(ui.ctx()));
        if self.tool(
            ui,
            if is_folded || is_cramped { "☰ Sliders" } else { "☰" },
            !is_folded,
            "Fold the panel away, or bring it back.",
        ) {
            self.state.is_folded = Some(!is_folded);
        }
        if is_cramped {
            self.state.shows_menus ^=
                self.tool(ui, "Menu", self.state.shows_menus, "Files, history and galleries.");
            if !self.state.shows_menus {
                self.gallery_button(ui, GALLERIES[0]);
                if self.tool(ui, "🎲 New seed", false, "Another seed (N).") {
                    self.obey(Shortcut::NewSeed);
                }
                return self.link_button(ui);
            }
        }
        self.recent_menu(ui);
        for (name, text, shortcut, tip) in [
            (
                "Open",
                "Open…",
                Shortcut::Open,
                "Open a recipe, an export, or a map from Watabou, donjon or a text file (Ctrl+O).",
            ),
            ("Save now", "Save", Shortcut::Save, "Save the recipe (Ctrl+S)."),
            ("Save", "Save as…", Shortcut::SaveAs, "Save the recipe under a name (Ctrl+Shift+S)."),
            (
                "Export",
                "Export…",
                Shortcut::Export,
                "Write a model for an engine, or a map for the table (Ctrl+Shift+E).",
            ),
        ] {
            // A download has no file to go back to.
            let is_offered = !IS_WEB || shortcut != Shortcut::Save;
            if is_offered && self.probe.see(name, ui.button(text)).on_hover_text(true_tip(tip)).clicked() {
                self.obey(shortcut);
            }
        }
        if IS_WEB {
            self.link_button(ui);
        }
        ui.separator();
        self.undo_buttons(ui);
        ui.separator();
        GALLERIES.into_iter().for_each(|gallery| self.gallery_button(ui, gallery));
        if self.tool(ui, "Randomise sliders", false, "Roll every parameter that is not pinned.") {
            let mut random = Seed::new(&any_number().to_string()).stream();
            randomise(&mut self.draft.0, self.state.scope, &self.state.locked, &mut random);
        }
        ui.separator();
        let menu = ui.menu_button("Quality ⏷", |ui| self.quality_switches(ui));
        self.probe.see("quality", menu.response);
        if self.tool(ui, "? Controls", false, "All keys and mouse buttons (?).") {
            self.obey(Shortcut::Help);
        }
    }

    pub(super) fn link_button(&mut self, ui: &mut Ui) {
        if self.tool(ui, "Copy link", false, "An address that opens this dungeon, with its edits.") {
            self.copy_link(ui.ctx());
        }
    }

    fn gallery_button(&mut self, ui: &mut Ui, (name, page, tip): (&str, GalleryPage, &str)) {
        if self.tool(ui, name, self.state.gallery.page == Some(page), tip) {
            self.toggle_gallery(page);
        }
    }

    fn undo_buttons(&mut self, ui: &mut Ui) {
        let (names, place) = (Vec::from_iter(self.history.names()), self.history.place);
        let can_undo = self.history.before(&self.draft.0, &self.documents).is_some();
        let mut by = 0;
        for (name, step, what, keys) in [
            (
                "Undo",
                -1,
                can_undo.then(|| names[place]),
                format!("Ctrl+Z. Hold {BEFORE} to see what it would give."),
            ),
            ("Redo", 1, names.get(place + 1).copied(), "Ctrl+Shift+Z".to_owned()),
        ] {
            let button = self.probe.see(name, ui.add_enabled(what.is_some(), Button::new(name)));
            if button.on_hover_text(format!("{}\n{keys}", what.unwrap_or_default())).clicked() {
                by = step;
            }
        }
        let menu = ui.menu_button("History ⏷", |ui| {
            ui.set_width(300.0);
            egui::ScrollArea::vertical().max_height(400.0).show(ui, |ui| {
                for (index, &name) in names.iter().enumerate().rev() {
                    let text = if index > place {
                        RichText::new(name).weak().italics()
                    } else {
                        RichText::new(name)
                    };
                    if self
                        .probe
                        .see(
                            &format!("step {index}"),
                            ui.add(Button::selectable(index == place, text).truncate()),
                        )
                        .clicked()
                    {
                        by = index as isize - place as isize;
                    }
                }
            });
            ui.label(
                RichText::new(format!("Hold {BEFORE} to see the dungeon before the last step."))
                    .small()
                    .weak(),
            );
        });
        self.probe.see("History", menu.response);
        if by != 0 {
            self.history.step(by, &mut self.draft.0, &mut self.documents);
        }
    }

    fn quality_switches(&mut self, ui: &mut Ui) {
        let mut quality = *self.quality;
        for (choice, name, tip) in Quality::ALL {
            self.probe.see(name, ui.selectable_value(&mut quality, choice, name)).on_hover_text(tip);
        }
        self.quality.set_if_neq(quality);
    }
}
