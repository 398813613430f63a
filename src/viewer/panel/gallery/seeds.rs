//! The maps that the next seeds give, of the dungeon or of the level that is being edited.

use bevy_egui::egui::{self, Color32, Rect, RichText, Sense, Ui};

use super::{caption, card, filling};
use crate::base::error::Result;
use crate::base::params::Value;
use crate::recipe::{Recipe, SEED};
use crate::viewer::panel::Panel;
use crate::viewer::panel::level_map::LevelMap;
use crate::viewer::panel::results::Results;
use crate::viewer::panel::signs::SignText;
use crate::viewer::panel::style::ACCENT;
use crate::viewer::phrases::counted;
use crate::viewer::shown::{Shown, length_of};

/// How many seeds are listed at first, and how many more whenever the last comes into sight.
const BATCH: u64 = 12;
/// The longer side of a map, if it is alone on its card. Its tooltip shows it at about that size.
const MAP_PIXELS: f32 = 420.0;
/// Cards that are further than this from the newest are drawn again when they are needed.
const MOST_KEPT: usize = 60;

struct SeedCard {
    maps: Vec<LevelMap>,
    figures: String,
}

#[derive(Default)]
pub(super) struct SeedList {
    /// The seed that it counts on from, which trying others does not change.
    first: Option<String>,
    batches: u64,
    shows_favourites: bool,
    cards: Results<(String, Recipe), Result<SeedCard>>,
}

/// The seed `steps` after one: `crypt` is followed by `crypt-1`, and `41` by `42`.
fn later_seed(seed: &str, steps: u64) -> String {
    let stem = seed.trim_end_matches(|letter: char| letter.is_ascii_digit());
    match seed[stem.len()..].parse::<u64>().ok().and_then(|number| number.checked_add(steps)) {
        _ if steps == 0 => seed.to_owned(),
        Some(number) => format!("{stem}{number}"),
        None => format!("{seed}-{steps}"),
    }
}

/// How many maps stand in a row on a card, and in how many rows.
fn grid(levels: usize) -> [usize; 2] {
    let rows = if levels > 4 { 2 } else { 1 };
    [levels.div_ceil(rows), rows]
}

fn make(ctx: &egui::Context, recipe: &Recipe) -> Result<SeedCard> {
    let shown = Shown::new(recipe.generate()?);
    let count = shown.dungeon.plan.levels.len();
    let pixels = (MAP_PIXELS / (count as f32).sqrt()) as u32;
    let (rooms, locks) = (counted(shown.rooms, "room"), counted(shown.landmarks.locks(), "lock"));
    Ok(SeedCard {
        maps: (0..count)
            .map(|level| LevelMap::draw(ctx, &shown.dungeon, &shown.landmarks, level, pixels))
            .collect(),
        figures: format!("{rooms} · {locks} · {:.0} m to walk", length_of(shown.way())),
    })
}

impl SeedCard {
    fn paint(&self, painter: &egui::Painter, frame: Rect, letters: f32) {
        let [columns, rows] = grid(self.maps.len());
        let cell = frame.size() / egui::vec2(columns as f32, rows as f32);
        for (level, map) in self.maps.iter().enumerate() {
            let corner = frame.min + cell * egui::vec2((level % columns) as f32, (level / columns) as f32);
            map.paint(painter, Rect::from_min_size(corner, cell).shrink(0.5), Some(SignText::Brief(letters)));
            if self.maps.len() > 1 {
                painter.text(
                    corner + egui::vec2(3.0, 1.0),
                    egui::Align2::LEFT_TOP,
                    level + 1,
                    egui::FontId::proportional(11.0),
                    Color32::BLACK,
                );
            }
        }
    }
}

impl Panel<'_, '_> {
    pub(super) fn seeds_heading(&mut self, ui: &mut Ui) {
        let title =
            self.state.scope.map_or("Seeds".to_owned(), |level| format!("Seeds for level {level} alone"));
        ui.label(RichText::new(title).strong().size(14.0));
        let favourites = format!("★ Favourites ({})", self.documents.current().favourites.len());
        self.probe
            .see("favourites", ui.toggle_value(&mut self.state.gallery.seeds.shows_favourites, favourites));
    }

    pub(super) fn seed_cards(&mut self, ui: &mut Ui, height: f32) {
        let (scope, list) = (self.state.scope, &mut self.state.gallery.seeds);
        let current = self.draft.0.own_seed(scope).unwrap_or_else(|| self.draft.0.seed().to_owned());
        let first = list.first.get_or_insert_with(|| current.clone());
        let seeds = match list.shows_favourites {
            true => self.documents.current().favourites.clone(),
            false => (0..(list.batches + 1) * BATCH).map(|step| later_seed(first, step)).collect(),
        };
        if seeds.is_empty() {
            ui.weak("Click the star on a seed to keep it here. Favourites are saved with the dungeon.");
        }
        let [columns, rows] = grid(self.draft.0.levels().count());
        let size = egui::vec2(filling(ui, (height * 1.05 * columns as f32 / rows as f32).max(185.0)), height);
        let mut wanted = Vec::new();
        for seed in &seeds {
            let card = card(ui, size, *seed == current);
            if ui.is_rect_visible(card.rect) {
                let mut recipe = self.draft.0.clone();
                match scope {
                    Some(_) => recipe.put(scope, &SEED, Value::Text(seed.clone())),
                    None => _ = recipe.set_seed(seed),
                }
                let key = (seed.clone(), recipe);
                self.seed_card(ui, card, size, &key);
                wanted.push(key);
            }
        }
        let list = &mut self.state.gallery.seeds;
        list.batches += u64::from(!list.shows_favourites && wanted.last().map(|key| &key.0) == seeds.last());
        list.cards.made.drain(..list.cards.made.len().saturating_sub(MOST_KEPT.max(wanted.len() * 2)));
        // A slider that is dragged has the cores to itself.
        if self.builder.is_busy(&self.draft) || ui.input(|input| input.pointer.any_down()) {
            wanted.clear();
        }
        let job = |(_, recipe): &(String, Recipe)| {
            let (ctx, recipe) = (ui.ctx().clone(), recipe.clone());
            move || make(&ctx, &recipe)
        };
        if list.cards.work(&wanted, |new, old| new.0 == old.0, job) {
            self.redraw.request();
        }
    }

    fn seed_card(&mut self, ui: &mut Ui, mut card: egui::Response, size: egui::Vec2, key: &(String, Recipe)) {
        let (seed, frame) = (&key.0, Rect::from_min_size(card.rect.min + egui::Vec2::splat(4.0), size));
        let made = self.state.gallery.seeds.cards.made.iter().find(|made| made.0.0 == *seed);
        let is_fresh = made.is_some_and(|made| made.0 == *key);
        match made.and_then(|made| made.1.as_ref()) {
            Some(Ok(made)) => {
                made.paint(ui.painter(), frame, 9.5);
                caption(ui, card.rect, seed, if is_fresh { &made.figures } else { "Drawing…" });
                card = card.on_hover_ui(|ui| {
                    let large = ui
                        .allocate_space(size * 2.2_f32.min(ui.ctx().viewport_rect().width() * 0.6 / size.x))
                        .1;
                    made.paint(ui.painter(), large, 12.0);
                });
            }
            Some(Err(error)) => caption(ui, card.rect, seed, &error.to_string()),
            None => caption(ui, card.rect, seed, "Drawing…"),
        }
        if !is_fresh {
            ui.painter().rect_filled(frame, 3.0, Color32::from_black_alpha(150));
        }
        let place =
            Rect::from_center_size(frame.right_bottom() + egui::vec2(-9.0, 12.0), egui::Vec2::splat(22.0));
        let star =
            self.probe.see(&format!("star {seed}"), ui.interact(place, card.id.with("star"), Sense::click()));
        let favourites = &mut self.documents.current_mut().favourites;
        let known = favourites.iter().position(|known| known == seed);
        let (sign, colour) = if known.is_some() { ("★", ACCENT) } else { ("☆", Color32::WHITE) };
        ui.painter().text(
            place.center(),
            egui::Align2::CENTER_CENTER,
            sign,
            egui::FontId::proportional(17.0),
            colour,
        );
        match known {
            _ if !star.on_hover_text("Keep it among the favourites.").clicked() => {}
            Some(known) => _ = favourites.remove(known),
            None => favourites.push(seed.clone()),
        }
        if self.probe.see(&format!("{} {seed}", if is_fresh { "thumbnail" } else { "blank" }), card).clicked()
        {
            self.set_seed(self.state.scope, seed);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::later_seed;

    #[test]
    fn seeds_count_on() {
        let next = ["crypt", "crypt-9", "41", "", "18446744073709551615"].map(|seed| later_seed(seed, 1));
        assert_eq!(next, ["crypt-1", "crypt-10", "42", "-1", "18446744073709551615-1"]);
        assert_eq!(later_seed("007", 0), "007");
    }
}
