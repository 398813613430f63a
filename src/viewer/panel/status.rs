//! The lines at the foot of the window: progress and figures, and how to move.

use bevy_egui::egui::{self, Label, RichText, Ui};

use super::style::ACCENT;
use super::widgets::{cell, is_narrow};
use super::{Panel, WIDTH};
use crate::base::limits::IS_WEB;
use crate::viewer::files::system::news;
use crate::viewer::intent::Mode;
use crate::viewer::phrases::{counted, figures_text};

impl Panel<'_, '_> {
    /// Progress comes first, so that no window is too narrow for it.
    pub(super) fn status_line(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            let is_working = self.builder.long_build().is_some() || self.files.is_busy();
            if !is_narrow(ui.ctx()) || is_working {
                cell(ui, WIDTH - 8.0, |ui| self.progress(ui));
            }
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                let figures = self
                    .shown
                    .as_ref()
                    .and_then(|shown| shown.figures.as_ref())
                    .map(figures_text)
                    .unwrap_or_default();
                self.probe.see("figures", ui.add(Label::new(RichText::new(figures).size(12.0)).truncate()));
                let hint = ui.add(
                    Label::new(
                        RichText::new(self.hint(ui.input(|input| input.has_touch_screen())))
                            .size(12.0)
                            .strong(),
                    )
                    .truncate(),
                );
                self.probe.see("hint", hint);
            });
        });
    }

    fn progress(&mut self, ui: &mut Ui) {
        if let Some(progress) = self.builder.long_build() {
            let width = (ui.ctx().viewport_rect().width() - 16.0).min(WIDTH - 24.0) - 60.0;
            let bar = egui::ProgressBar::new(progress.fraction())
                .desired_width(width.max(20.0))
                .desired_height(16.0);
            self.probe.see("progress", ui.add(bar.text(format!("Building: {}", progress.stage()))));
            if self.tool(ui, "Stop", false, "Go back to the last dungeon.") {
                self.cancel_build();
            }
        } else if self.files.is_busy() {
            self.file_progress(ui);
            if IS_WEB
                && self.files.prompt.is_none()
                && self.tool(ui, "Stop", false, "Nothing is downloaded then.")
            {
                self.files.cancel();
            }
        } else if let Some(shown) = &self.shown {
            let triangles =
                shown.triangles.map(|count| counted(count, "triangle") + "  ·  ").unwrap_or_default();
            let time = shown.build_time.as_secs_f64() * 1e3;
            ui.add(Label::new(RichText::new(format!("{triangles}built in {time:.0} ms")).weak()).truncate());
        }
    }

    pub(super) fn file_progress(&mut self, ui: &mut Ui) {
        ui.spinner();
        let words = news().unwrap_or_else(|| "Working on a file".to_owned());
        self.probe.see("working", ui.colored_label(ACCENT, format!("{words}…")));
    }

    fn hint(&self, has_fingers: bool) -> String {
        let speed =
            format!("Drag to look  ·  WASD to fly  ·  Q, E down and up  ·  Wheel: {:.1} m/s", self.rig.speed);
        let moves = match self.rig.mode {
            _ if self.builder.instead.is_some() => {
                return "This is the dungeon before the last step.".to_owned();
            }
            _ if self.editor.is_on => return self.edit_hint(),
            Mode::Overview if has_fingers => {
                return "One finger turns  ·  Two move and zoom  ·  Tap a room".to_owned();
            }
            Mode::Top if has_fingers => return "One finger moves  ·  Two zoom  ·  Tap a room".to_owned(),
            Mode::Fly | Mode::Walk if has_fingers => {
                return "One finger looks  ·  A second finger goes ahead".to_owned();
            }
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
