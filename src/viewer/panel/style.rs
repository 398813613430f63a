//! The colours and the spacing of the panel.

use bevy_egui::egui::{self, Color32};

pub(super) const ACCENT: Color32 = Color32::from_rgb(240, 180, 90);
/// Of a value that one level has for itself.
pub(super) const OWN: Color32 = Color32::from_rgb(125, 200, 255);
pub(super) const GOOD: Color32 = Color32::from_rgb(150, 220, 175);
pub(super) const GROUND: Color32 = Color32::from_rgb(26, 27, 32);
pub(super) const PAPER: Color32 = Color32::from_rgb(235, 228, 212);
/// Between the view's edge and what lies over it, in points.
pub(super) const MARGIN: f32 = 8.0;

pub(super) fn colour([red, green, blue]: [u8; 3]) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// Behind words that lie over the view. Nothing shows through it.
pub(super) fn plate() -> egui::Frame {
    let rim = egui::Stroke::new(1.0, Color32::from_gray(70));
    egui::Frame::new().fill(GROUND).stroke(rim).corner_radius(5.0).inner_margin(egui::vec2(8.0, 4.0))
}

pub(super) fn apply(style: &mut egui::Style) {
    style.spacing.item_spacing = egui::vec2(6.0, 4.0);
    style.spacing.button_padding = egui::vec2(6.0, 2.0);
    style.spacing.scroll = egui::style::ScrollStyle::solid();
    style.text_styles.insert(egui::TextStyle::Small, egui::FontId::proportional(11.5));
    style.interaction.selectable_labels = false;
    (style.visuals.panel_fill, style.visuals.window_fill) = (GROUND, GROUND);
    style.visuals.weak_text_color = Some(Color32::from_gray(160));
    style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(210);
    style.visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(225);
    style.visuals.selection.bg_fill = Color32::from_rgb(140, 95, 35);
    style.visuals.selection.stroke.color = Color32::from_rgb(255, 240, 215);
    style.visuals.error_fg_color = Color32::from_rgb(255, 135, 120);
    style.visuals.slider_trailing_fill = true;
    // Each of these would draw frames in an idle window.
    style.visuals.text_cursor.blink = false;
    style.animation_time = 0.0;
}
