//! The lines at the foot of the window: progress and figures, and how to move.

use bevy_egui::egui::{self, Label, RichText, Ui};

use super::style::ACCENT;
use super::widgets::cell;
use super::{Panel, WIDTH};
use crate::viewer::intent::Mode;
use crate::viewer::phrases::{counted, figures_text};

impl Panel<'_, '_> {
    /// Progress comes first, so that no window is too narrow for it.
    pub(super) fn status_line(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            cell(ui, WIDTH - 8.0, |ui| self.progress(ui));
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                let figures = self.shown.as_ref().map_or(String::new(), |shown| figures_text(&shown.figures));
                self.probe.see("figures", ui.add(Label::new(RichText::new(figures).size(12.0)).truncate()));
                let hint = ui.add(Label::new(RichText::new(self.hint()).size(12.0).strong()).truncate());
                self.probe.see("hint", hint);
            });
        });
    }

    fn progress(&mut self, ui: &mut Ui) {
        if let Some(progress) = self.builder.long_build() {
            let width = (ui.ctx().viewport_rect().width() - 16.0).min(WIDTH - 24.0);
            let bar = egui::ProgressBar::new(progress.fraction()).desired_width(width).desired_height(16.0);
            self.probe.see("progress", ui.add(bar.text(format!("Building: {}", progress.stage()))));
        } else if self.files.is_busy() {
            ui.colored_label(ACCENT, "Working on a file…");
        } else if let Some(shown) = &self.shown {
            let triangles = counted(shown.triangles, "triangle");
            let time = shown.build_time.as_secs_f64() * 1e3;
            ui.add(
                Label::new(RichText::new(format!("{triangles}  ·  built in {time:.0} ms")).weak()).truncate(),
            );
        }
    }

    fn hint(&self) -> String {
        let speed =
            format!("Drag to look  ·  WASD to fly  ·  Q, E down and up  ·  Wheel: {:.1} m/s", self.rig.speed);
        let moves = match self.rig.mode {
            _ if self.builder.instead.is_some() => {
                return "This is the dungeon before the last step.".to_owned();
            }
            _ if self.editor.is_on => return self.edit_hint(),
            Mode::Overview => "Drag to turn  ·  Shift-drag to move  ·  Wheel to zoom  ·  Click a room",
            Mode::Top => "Drag to move  ·  Wheel to zoom  ·  Click a room",
            Mode::Fly => &speed,
            Mode::Walk => {
                "Drag or arrows to look  ·  WASD to walk  ·  Shift to run  ·  Space finds secret doors"
            }
            Mode::Tour => "Drag to look  ·  Space to pause  ·  Shift to hurry  ·  WASD to fly off",
        };
        format!("{moves}  ·  ? for all controls")
    }
}
