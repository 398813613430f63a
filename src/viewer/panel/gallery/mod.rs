//! The strip under the view, in which a click tries a preset or a seed. It stays open meanwhile.

mod hunt;
mod presets;
mod seeds;

use bevy_egui::egui::{self, RichText, Ui};

use super::Panel;
use super::results::Results;

/// The height of a card's words, and of the strip around one row of cards, in points.
const CAPTION: f32 = 34.0;
const SURROUND: f32 = 42.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum GalleryPage {
    Presets,
    Seeds,
}

#[derive(Default)]
pub(super) struct Gallery {
    pub page: Option<GalleryPage>,
    presets: Results<usize, presets::PresetCard>,
    seeds: seeds::SeedList,
}

/// Makes room for a card, and paints its ground.
fn card(ui: &mut Ui, size: egui::Vec2, is_current: bool) -> egui::Response {
    let (place, card) = ui.allocate_exact_size(size + egui::vec2(8.0, CAPTION + 6.0), egui::Sense::click());
    let fill =
        if is_current { ui.visuals().selection.bg_fill } else { ui.style().interact(&card).weak_bg_fill };
    ui.painter().rect_filled(place, 5.0, fill);
    card
}

/// Two lines under a card's picture.
fn caption(ui: &Ui, card: egui::Rect, name: &str, details: &str) {
    for (text, size, up, spare) in [(name, 13.5, CAPTION, 34.0), (details, 11.5, CAPTION - 17.0, 10.0)] {
        let mut line = egui::text::LayoutJob::simple_singleline(
            text.to_owned(),
            egui::FontId::proportional(size),
            egui::Color32::WHITE,
        );
        line.wrap = egui::text::TextWrapping::truncate_at_width(card.width() - spare);
        ui.painter().galley(
            card.left_bottom() + egui::vec2(6.0, -up),
            ui.painter().layout_job(line),
            egui::Color32::WHITE,
        );
    }
}

impl Panel<'_, '_> {
    pub(super) fn toggle_gallery(&mut self, page: GalleryPage) {
        let gallery = &mut self.state.gallery;
        gallery.page = (gallery.page != Some(page)).then_some(page);
        gallery.seeds.restart();
    }

    pub(super) fn gallery(&mut self, ui: &mut Ui) {
        let Some(page) = self.state.gallery.page else { return };
        let height = (ui.ctx().viewport_rect().height() * 0.17).clamp(60.0, 170.0).round();
        let least = height + CAPTION + SURROUND;
        let strip = egui::Panel::bottom("gallery")
            .resizable(true)
            .size_range(least..=least.max(ui.available_height() - 150.0));
        let strip = strip.default_size(least).show(ui, |ui| {
            ui.add_space(2.0);
            ui.horizontal(|ui| {
                match page {
                    GalleryPage::Presets => {
                        _ = ui.label(RichText::new("Start from a preset").strong().size(14.0))
                    }
                    GalleryPage::Seeds => self.seeds_heading(ui),
                }
                ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                    if self.probe.see("close gallery", ui.button("🗙 Close")).clicked() {
                        self.state.gallery.page = None;
                    }
                    ui.add(
                        egui::Label::new(
                            RichText::new("Scroll for more, or drag the top edge up").small().weak(),
                        )
                        .truncate(),
                    );
                });
            });
            egui::ScrollArea::vertical().id_salt(page as u8).auto_shrink(false).show(ui, |ui| {
                ui.with_layout(egui::Layout::left_to_right(egui::Align::Min).with_main_wrap(true), |ui| {
                    match page {
                        GalleryPage::Presets => self.preset_cards(ui, height),
                        GalleryPage::Seeds => self.seed_cards(ui, height),
                    }
                });
            });
        });
        self.probe.see("gallery", strip.response);
    }
}

/// The width nearest to `wanted` with which cards fill a row.
fn filling(ui: &Ui, wanted: f32) -> f32 {
    let (row, around) =
        (ui.max_rect().width() + ui.spacing().item_spacing.x, 8.0 + ui.spacing().item_spacing.x);
    (row / (row / (wanted + around)).round().max(1.0) - around - 0.5).max(8.0)
}
