//! Each preset as the view from its entrance, with its map.

use bevy_egui::egui::{self, ColorImage, Pos2, Rect, TextureHandle, Ui};

use super::{caption, card, filling};
use crate::base::words::capital;
use crate::recipe::{PRESET_PICTURES, PRESETS, Recipe};
use crate::viewer::document::Document;
use crate::viewer::intent::Jump;
use crate::viewer::landmarks::Landmarks;
use crate::viewer::panel::Panel;
use crate::viewer::panel::level_map::LevelMap;
use crate::viewer::panel::signs::SignText;
use crate::viewer::phrases::counted;
use crate::viewer::tasks;

const MAP_PIXELS: u32 = 420;

pub(super) struct PresetCard {
    photo: TextureHandle,
    map: LevelMap,
    figures: String,
}

fn make(ctx: &egui::Context, index: usize) -> PresetCard {
    let photo = image::load_from_memory(PRESET_PICTURES[index]).expect("a shipped picture").to_rgb8();
    let photo = ColorImage::from_rgb([photo.width(), photo.height()].map(|side| side as usize), &photo);
    let dungeon =
        Recipe::preset(PRESETS[index].0).and_then(|recipe| recipe.generate()).expect("a shipped recipe");
    PresetCard {
        photo: ctx.load_texture("preset", photo, egui::TextureOptions::LINEAR),
        map: LevelMap::draw(ctx, &dungeon, &Landmarks::of(&dungeon), 0, MAP_PIXELS),
        figures: format!(
            "{} · {} · {}",
            capital(&dungeon.theme_of(dungeon.plan.entrance).name),
            counted(dungeon.plan.levels.len(), "level"),
            counted(dungeon.rooms().count(), "room")
        ),
    }
}

impl Panel<'_, '_> {
    pub(super) fn preset_cards(&mut self, ui: &mut Ui, height: f32) {
        let (size, mut wanted) = (egui::vec2(filling(ui, (height * 1.7).max(160.0)), height), Vec::new());
        for (index, &(name, text)) in PRESETS.iter().enumerate() {
            let document = self.documents.current();
            let mut card = card(ui, size, document.name == name && !document.is_unsaved(&self.draft.0));
            wanted.extend(ui.is_rect_visible(card.rect).then_some(index));
            let made = self.state.gallery.presets.get(&index);
            caption(ui, card.rect, &capital(name), made.map_or("", |made| &made.figures));
            if let Some(PresetCard { photo, map, .. }) = made {
                let frame = Rect::from_min_size(card.rect.min + egui::Vec2::splat(4.0), size);
                // Its middle, cut to the card's shape.
                let shares = size / photo.size_vec2();
                let part = Rect::from_center_size(Pos2::new(0.5, 0.5), shares / shares.max_elem());
                ui.painter().image(photo.id(), frame, part, egui::Color32::WHITE);
                let inset = map.size_within(size * egui::vec2(0.36, 0.45));
                map.paint(ui.painter(), Rect::from_two_pos(frame.max, frame.max - inset), None);
                card = card.on_hover_ui(|ui| {
                    ui.label(text.lines().next().unwrap_or_default().trim_start_matches("# "));
                    let large = ui.allocate_space(map.size_within(egui::vec2(280.0, 220.0))).1;
                    map.paint(ui.painter(), large, Some(SignText::Brief(11.0)));
                });
            }
            let card = self
                .probe
                .see(&format!("{} {name}", if made.is_some() { "thumbnail" } else { "blank" }), card);
            if let Some(mut start) = card.clicked().then(|| Recipe::preset(name).ok()).flatten() {
                start.export.options = self.documents.current().export.options.clone();
                self.documents.begin(Document::named(name, &start));
                (self.draft.0, self.intent.jump) = (start, Some(Jump::NextOverview));
            }
        }
        let job = |&index: &usize| {
            let ctx = ui.ctx().clone();
            async move {
                tasks::breathe().await;
                make(&ctx, index)
            }
        };
        if self.state.gallery.presets.work(&wanted, |_, _| false, job) {
            self.redraw.request();
        }
    }
}
