//! Thumbnails of the next seeds and of the presets. A click goes to one.

use bevy_egui::egui::{self, Button, Ui};

use super::Panel;
use super::pictures::Pictures;
use crate::export::picture;
use crate::recipe::{PRESETS, Recipe};
use crate::viewer::document::Document;
use crate::viewer::input::Jump;

const SEEDS: u64 = 12;
/// In points.
const THUMBNAIL: egui::Vec2 = egui::vec2(176.0, 124.0);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum GalleryPage {
    /// With how many seeds are skipped.
    Seeds(u64),
    Presets,
}

#[derive(Default)]
pub(super) struct Gallery {
    pub page: Option<GalleryPage>,
    pictures: Pictures<Recipe>,
}

/// The seed `steps` after one: `crypt` is followed by `crypt-1`, and `41` by `42`.
fn later_seed(seed: &str, steps: u64) -> String {
    let stem = seed.trim_end_matches(|letter: char| letter.is_ascii_digit());
    match seed[stem.len()..].parse::<u64>().ok().and_then(|number| number.checked_add(steps)) {
        Some(number) => format!("{stem}{number}"),
        None => format!("{seed}-{steps}"),
    }
}

/// Each recipe of a page, with its name and its tooltip.
fn entries(page: GalleryPage, draft: &Recipe) -> Vec<(Recipe, String, &'static str)> {
    match page {
        GalleryPage::Seeds(skipped) => {
            let seeds = (1..=SEEDS).map(|step| later_seed(draft.seed(), skipped + step));
            seeds
                .map(|seed| (draft.clone().set_seed(&seed).clone(), seed, "The same values with this seed."))
                .collect()
        }
        GalleryPage::Presets => {
            let about = |text: &'static str| text.lines().next().unwrap_or_default().trim_start_matches("# ");
            PRESETS
                .iter()
                .filter_map(|&(name, text)| Some((Recipe::preset(name).ok()?, name.to_owned(), about(text))))
                .collect()
        }
    }
}

impl Panel<'_, '_> {
    /// Covers the view while it is open.
    pub(super) fn gallery(&mut self, ctx: &egui::Context, view: egui::Rect) {
        let Some(page) = self.state.gallery.page else { return };
        let entries = entries(page, &self.draft.0);
        let wanted: Vec<Recipe> = entries.iter().map(|entry| entry.0.clone()).collect();
        let draw = |recipe: &Recipe| {
            let recipe = recipe.clone();
            move || Some(picture(&recipe.generate().ok()?, 0, THUMBNAIL.x as u32 * 2))
        };
        if self.state.gallery.pictures.work(ctx, &wanted, draw) {
            self.redraw.request();
        }
        egui::Area::new("gallery".into())
            .fade_in(false)
            .order(egui::Order::Foreground)
            .fixed_pos(view.min)
            .show(ctx, |ui| {
                egui::Frame::new().fill(ui.visuals().panel_fill).inner_margin(12.0).show(ui, |ui| {
                    ui.set_width((view.width() - 24.0).max(0.0));
                    ui.set_height((view.height() - 24.0).max(0.0));
                    ui.horizontal(|ui| self.gallery_header(ui, page));
                    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                        for row in
                            entries.chunks(((ui.available_width() / (THUMBNAIL.x + 18.0)) as usize).max(1))
                        {
                            ui.horizontal_top(|ui| {
                                row.iter().for_each(|entry| _ = ui.vertical(|ui| self.thumbnail(ui, entry)))
                            });
                        }
                    });
                });
            });
    }

    fn gallery_header(&mut self, ui: &mut Ui, page: GalleryPage) {
        ui.heading(if page == GalleryPage::Presets { "Presets" } else { "The next seeds" });
        if let GalleryPage::Seeds(skipped) = page
            && ui.button("More").clicked()
        {
            self.state.gallery.page = Some(GalleryPage::Seeds(skipped + SEEDS));
        }
        if ui.button("Close").clicked() || ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            self.state.gallery.page = None;
        }
    }

    fn thumbnail(&mut self, ui: &mut Ui, (recipe, name, tip): &(Recipe, String, &str)) {
        ui.set_width(THUMBNAIL.x + 12.0);
        let button = match self.state.gallery.pictures.get(recipe).and_then(|drawn| drawn.map.as_ref()) {
            Some((_, texture)) => {
                Button::new(egui::Image::new(texture).fit_to_exact_size(THUMBNAIL)).fill(egui::Color32::WHITE)
            }
            None => Button::new("…"),
        };
        let is_drawn = self.state.gallery.pictures.get(recipe).is_some();
        let button = ui.add_sized(THUMBNAIL + egui::vec2(12.0, 8.0), button).on_hover_text(*tip);
        if self
            .probe
            .see(&format!("{} {name}", if is_drawn { "thumbnail" } else { "blank" }), button)
            .clicked()
        {
            if self.state.gallery.page == Some(GalleryPage::Presets) {
                let mut start = recipe.clone();
                start.export.options = self.documents.current().export.options.clone();
                self.documents.begin(Document::named(name, &start));
            }
            (self.draft.0, self.state.gallery.page, self.intent.jump) =
                (recipe.clone(), None, Some(Jump::NextOverview));
        }
        ui.add(egui::Label::new(name).truncate());
    }
}

#[cfg(test)]
mod tests {
    use super::later_seed;

    #[test]
    fn seeds_count_on() {
        let next = ["crypt", "crypt-9", "41", "", "18446744073709551615"].map(|seed| later_seed(seed, 1));
        assert_eq!(next, ["crypt-1", "crypt-10", "42", "-1", "18446744073709551615-1"]);
    }
}
