//! The plates at the foot of the view: messages, what the walk has to tell, the tour's controls and the legend.

use bevy_egui::egui::{self, Color32, Rect, RichText, Ui};

use super::signs::{self, SignText};
use super::style::{GOOD, MARGIN, plate};
use super::{Panel, legend};
use crate::dungeon::game::News;
use crate::viewer::intent::{Jump, Mode};
use crate::viewer::landmarks::Landmark;

/// A longer message scrolls, in points.
const TALLEST_MESSAGE: f32 = 84.0;

impl Panel<'_, '_> {
    /// Stacks them from the bottom up. Gives the places of those that stay, and then of those that come and go.
    pub(super) fn hud(&mut self, ctx: &egui::Context, view: Rect) -> [Vec<Rect>; 2] {
        let mut foot = view.left_bottom() + egui::vec2(MARGIN, -MARGIN);
        let width = (view.width() - 2.0 * MARGIN - 18.0).max(40.0);
        let mut stack = |panel: &mut Self, name: &str, contents: &mut dyn FnMut(&mut Self, &mut Ui)| {
            let area = egui::Area::new(egui::Id::new(name))
                .fade_in(false)
                .pivot(egui::Align2::LEFT_BOTTOM)
                .fixed_pos(foot);
            let shown = area.show(ctx, |ui| {
                plate().show(ui, |ui| {
                    ui.set_max_width(width);
                    contents(panel, ui);
                })
            });
            let place = panel.probe.see(name, shown.inner.response).rect;
            foot.y -= place.height() + 4.0;
            place
        };
        let (mut lasting, mut passing, mut entries) = (Vec::new(), Vec::new(), self.legend_entries());
        if !entries.is_empty() {
            lasting.push(stack(self, "legend", &mut |_, ui| legend::show(ui, std::mem::take(&mut entries))));
        }
        match self.rig.mode {
            Mode::Tour => lasting.push(stack(self, "tour bar", &mut Self::tour_bar)),
            Mode::Walk => lasting.push(stack(self, "keys held", &mut Self::keys_held)),
            _ => {}
        }
        if self.rig.is_lost {
            passing.push(stack(self, "lost", &mut Self::way_back));
        }
        if let Some(news) = self.news() {
            passing.push(stack(self, "news", &mut |_, ui| {
                _ = ui.label(RichText::new(&news).size(16.0).color(Color32::WHITE))
            }));
        }
        if self.files.message.is_some() && self.files.prompt.is_none() {
            passing.push(stack(self, "message", &mut Self::message));
        }
        [lasting, passing]
    }

    fn message(&mut self, ui: &mut Ui) {
        ui.horizontal_top(|ui| {
            if ui.small_button("🗙").on_hover_text("Dismiss").clicked() {
                self.files.message = None;
            }
            let scroll =
                egui::ScrollArea::vertical().max_height(TALLEST_MESSAGE).min_scrolled_height(TALLEST_MESSAGE);
            scroll.show(ui, |ui| ui.vertical(|ui| self.file_message(ui)));
        });
    }

    /// It can be selected, to copy a path or a line of script.
    pub(super) fn file_message(&self, ui: &mut Ui) {
        let text = match &self.files.message {
            Some(Ok(done)) => RichText::new(done).color(GOOD),
            Some(Err(error)) => RichText::new(error.to_string()).color(ui.visuals().error_fg_color),
            None => return,
        };
        ui.add(egui::Label::new(text).wrap().selectable(true));
    }

    fn way_back(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.label("The dungeon is out of sight.");
            for (name, jump) in [("Show it all", Jump::Everything), ("Fly back in", Jump::Mode(Mode::Fly))] {
                if ui.button(name).clicked() {
                    self.intent.jump = Some(jump);
                }
            }
        });
    }

    fn tour_bar(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            let button = egui::Button::new(if self.tour.is_paused { "▶ Play" } else { "⏸ Pause" })
                .min_size(egui::vec2(66.0, 0.0));
            self.intent.pauses |= self.probe.see("pause", ui.add(button)).clicked();
            ui.spacing_mut().slider_width = (ui.available_width() - 110.0).clamp(40.0, 600.0);
            let mut at = self.tour.at;
            let slider =
                ui.add(egui::Slider::new(&mut at, 0.0..=self.tour.length).show_value(false).smart_aim(false));
            if self.probe.see("scrub", slider).changed() {
                self.intent.seek = Some(at);
            }
            ui.label(format!("{at:.0} of {:.0} m", self.tour.length));
        });
    }

    fn keys_held(&mut self, ui: &mut Ui) {
        let keys = self.walker.game.as_ref().map_or(&[][..], |game| &game.keys);
        ui.horizontal_wrapped(|ui| {
            ui.label(if keys.is_empty() { "You hold no key" } else { "You hold" });
            for key in keys.iter().map(|&lock| Landmark::Key(lock)) {
                signs::chip(ui, key, signs::words(key, SignText::FULL));
            }
        });
    }

    fn news(&self) -> Option<String> {
        let keys = &self.walker.game.as_ref()?.keys;
        Some(match self.walker.news?.0 {
            News::FoundKey(lock) if keys.contains(&lock) => format!("You found key {}.", lock + 1),
            News::FoundKey(lock) => {
                format!("You found one of the keys to lock {}. There are more.", lock + 1)
            }
            News::GivenKey(lock) => {
                format!("This place lies behind lock {}, so you start with its key.", lock + 1)
            }
            News::NeedsKey(lock) => format!("Locked. It needs key {}.", lock + 1),
            News::Unlocked(lock) => format!("Key {} turns.", lock + 1),
            News::FoundSecret => "A secret door!".to_owned(),
            News::Barred => "It is barred from the other side.".to_owned(),
            News::Unbarred => "You lift the bar. The door stays open now.".to_owned(),
            News::Sprung(trap) => format!("A trap: {}!", trap.name()),
            News::Fell => "You fell down a pit.".to_owned(),
            News::Finished => "You found the exit.".to_owned(),
        })
    }
}
