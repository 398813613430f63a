//! Small parts that the panel is laid out with.

use bevy_egui::egui::containers::menu::{MenuButton, MenuConfig};
use bevy_egui::egui::{self, Label, RichText, Ui};

use super::Panel;
use super::style::ACCENT;
use crate::viewer::keyboard::true_tip;

/// Lays `contents` out in exactly `width`, so that rows line up.
pub(super) fn cell<R>(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let fill = |ui: &mut Ui| {
        ui.set_width(width);
        contents(ui)
    };
    ui.allocate_ui_with_layout(
        egui::vec2(width, 18.0),
        egui::Layout::left_to_right(egui::Align::Center),
        fill,
    )
    .inner
}

/// With what came of the section, and with the `rest` at its right end.
pub(super) fn heading(ui: &mut Ui, name: &str, outcome: &str, rest: impl FnOnce(&mut Ui)) {
    ui.add_space(3.0);
    ui.horizontal(|ui| {
        ui.label(RichText::new(name).color(ACCENT).size(15.0));
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            rest(ui);
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                ui.add(Label::new(RichText::new(outcome).small().weak()).truncate())
            });
        });
    });
}

/// Whether the window has no room for the side panel beside the view, as on a phone.
pub(super) fn is_narrow(ctx: &egui::Context) -> bool {
    ctx.viewport_rect().width() < 700.0
}

/// The same, or as low as a phone on its side.
pub(super) fn is_cramped(ctx: &egui::Context) -> bool {
    is_narrow(ctx) || ctx.viewport_rect().height() < 480.0
}

/// Side by side, or one under the other in a narrow window.
pub(super) fn abreast(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    if is_narrow(ui.ctx()) {
        ui.vertical(contents)
    } else {
        ui.horizontal_top(contents)
    };
}

/// One that a click within it leaves open.
pub(super) fn lasting_menu(title: &str) -> MenuButton<'_> {
    MenuButton::new(title)
        .config(MenuConfig::new().close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside))
}

/// Whether each word of a search is in a text, in any case.
pub(super) fn matches(search: &str, text: &str) -> bool {
    let text = text.to_lowercase();
    search.to_lowercase().split_whitespace().all(|word| text.contains(word))
}

impl Panel<'_, '_> {
    /// A button that may be lit. Tells whether it was clicked.
    pub(super) fn tool(&mut self, ui: &mut Ui, name: &str, is_on: bool, tip: &str) -> bool {
        self.probe
            .see(name, ui.add(egui::Button::new(name).selected(is_on)))
            .on_hover_text(true_tip(tip))
            .clicked()
    }
}

/// The point of a rectangle that is nearest to `at`. Unlike `Rect::clamp`, it takes one that has shrunk to nothing.
pub(super) fn within(rect: egui::Rect, at: egui::Pos2) -> egui::Pos2 {
    at.max(rect.min).min(rect.max)
}
