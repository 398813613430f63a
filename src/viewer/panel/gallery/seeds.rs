//! The maps that the next seeds give, of the dungeon or of the level that is being edited.

use bevy_egui::egui::{self, Color32, Rect, RichText, Sense, Ui};

use super::hunt::{Hunt, Sought, later_seed, reseeded};
use super::{caption, card, filling};
use crate::base::error::{Error, Result};
use crate::base::words::capital;
use crate::dungeon::figures::{Figure, Figures, Wish};
use crate::dungeon::pipeline::Generator;
use crate::recipe::Recipe;
use crate::viewer::panel::Panel;
use crate::viewer::panel::level_map::LevelMap;
use crate::viewer::panel::results::Results;
use crate::viewer::panel::signs::SignText;
use crate::viewer::panel::style::ACCENT;
use crate::viewer::phrases::figure_text;
use crate::viewer::shown::Shown;
use crate::viewer::tasks;

/// How many seeds are listed at first, and how many more whenever the last comes into sight.
const BATCH: u64 = 12;
/// The longer side of a map, if it is alone on its card. Its tooltip shows it at about that size.
const MAP_PIXELS: f32 = 420.0;
/// Cards that are further than this from the newest are drawn again when they are needed.
const MOST_KEPT: usize = 60;

const WISH_HELP: &str = "Show only seeds that fit. Type ranges with both ends, as in rooms=20-25 locks=2 secret_doors=1- walk=-300, and \
press Enter.\n\nThere are also loops, dead_ends, depth (rooms on the way to the exit), width and height. Lengths are metres.";

struct SeedCard {
    maps: Vec<LevelMap>,
    figures: Figures,
}

#[derive(Default)]
pub(super) struct SeedList {
    /// The seed that it counts on from, which trying others does not change.
    first: Option<String>,
    batches: u64,
    shows_favourites: bool,
    /// As it is being typed, and as it was last entered.
    typed: String,
    wishes: Option<Result<Vec<Wish>>>,
    hunt: Option<Hunt>,
    cards: Results<(String, Recipe), Result<SeedCard>>,
}

impl SeedList {
    /// It keeps only the wishes.
    pub fn restart(&mut self) {
        *self =
            Self { typed: std::mem::take(&mut self.typed), wishes: self.wishes.take(), ..Self::default() };
    }

    /// The figures that a card has room for: those that were wished for, and then the usual ones.
    fn caption(&self, figures: &Figures) -> String {
        let wished = self.wishes.iter().flatten().flatten().map(Wish::figure);
        let mut shown: Vec<Figure> = Vec::new();
        for figure in wished.chain([Figure::Rooms, Figure::Locks, Figure::Walk]) {
            shown.extend((!shown.contains(&figure)).then_some(figure));
        }
        Vec::from_iter(shown.into_iter().map(|figure| figure_text(figures, figure))).join(" · ")
    }
}

/// How many maps stand in a row on a card, and in how many rows.
fn grid(levels: usize) -> [usize; 2] {
    let rows = if levels > 4 { 2 } else { 1 };
    [levels.div_ceil(rows), rows]
}

async fn make(ctx: egui::Context, recipe: Recipe) -> Result<SeedCard> {
    let built = tasks::generate(&mut Generator::default(), &recipe, &Default::default()).await?;
    let shown = Shown::new(built.ok_or_else(|| Error::failed("the build was cancelled"))?);
    let count = shown.dungeon.plan.levels.len();
    let pixels = (MAP_PIXELS / (count as f32).sqrt()) as u32;

    Ok(SeedCard {
        maps: (0..count)
            .map(|level| LevelMap::draw(&ctx, &shown.dungeon, &shown.landmarks, level, pixels))
            .collect(),
        figures: shown.figures.unwrap_or_else(|| shown.dungeon.figures()),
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
        let list = &mut self.state.gallery.seeds;
        let field = egui::TextEdit::singleline(&mut list.typed)
            .hint_text("Wish: rooms=20-25 loops=3-")
            .desired_width((ui.available_width() - 190.0).clamp(60.0, 230.0));
        let field = self.probe.see("wishes", ui.add(field)).on_hover_text(WISH_HELP);
        if field.lost_focus() {
            (list.wishes, list.batches, list.shows_favourites) =
                (Some(Wish::parse_all(&list.typed)), 0, false);
        }
    }

    /// The seeds to show, and what is to be said of the search for them.
    fn listed_seeds(&mut self, current: &str, is_idle: bool) -> (Vec<String>, Option<String>) {
        let (scope, list) = (self.state.scope, &mut self.state.gallery.seeds);
        let (first, count) =
            (list.first.get_or_insert_with(|| current.to_owned()), (list.batches + 1) * BATCH);
        match &list.wishes {
            _ if list.shows_favourites => {
                let favourites = self.documents.current().favourites.clone();
                let help = "Click the star on a seed to keep it here. Favourites are saved with the dungeon.";
                let help = favourites.is_empty().then(|| help.to_owned());
                (favourites, help)
            }
            Some(Err(error)) => (Vec::new(), Some(capital(&error.to_string()))),
            Some(Ok(wishes)) if !wishes.is_empty() => {
                let quarry = Sought {
                    recipe: reseeded(&self.draft.0, scope, first),
                    first: first.clone(),
                    scope,
                    wishes: wishes.clone(),
                };
                list.hunt.take_if(|hunt| hunt.quarry != quarry);
                let hunt = list.hunt.get_or_insert_with(|| Hunt::new(quarry));
                if hunt.work(if is_idle { count as usize } else { 0 }) {
                    self.redraw.request();
                }
                (hunt.found.iter().take(count as usize).cloned().collect(), Some(hunt.report()))
            }
            _ => ((0..count).map(|step| later_seed(first, step)).collect(), None),
        }
    }

    pub(super) fn seed_cards(&mut self, ui: &mut Ui, height: f32) {
        let scope = self.state.scope;
        let current = self.draft.0.own_seed(scope).unwrap_or_else(|| self.draft.0.seed().to_owned());
        // A slider that is dragged has the cores to itself.
        let is_idle = !self.builder.is_busy(&self.draft) && !ui.input(|input| input.pointer.any_down());
        let (seeds, report) = self.listed_seeds(&current, is_idle);
        let [columns, rows] = grid(self.draft.0.levels().count());
        let size = egui::vec2(filling(ui, (height * 1.05 * columns as f32 / rows as f32).max(185.0)), height);
        let mut wanted = Vec::new();
        for seed in &seeds {
            let card = card(ui, size, *seed == current);
            if ui.is_rect_visible(card.rect) {
                let key = (seed.clone(), reseeded(&self.draft.0, scope, seed));
                self.seed_card(ui, card, size, &key);
                wanted.push(key);
            }
        }
        if let Some(report) = report {
            self.probe.see("search report", ui.add(egui::Label::new(RichText::new(report).weak()).wrap()));
        }
        let list = &mut self.state.gallery.seeds;
        let is_whole = seeds.len() as u64 == (list.batches + 1) * BATCH;
        list.batches +=
            u64::from(!list.shows_favourites && is_whole && wanted.last().map(|key| &key.0) == seeds.last());
        list.cards.made.drain(..list.cards.made.len().saturating_sub(MOST_KEPT.max(wanted.len() * 2)));
        if !is_idle {
            wanted.clear();
        }
        let job = |(_, recipe): &(String, Recipe)| {
            let (ctx, recipe) = (ui.ctx().clone(), recipe.clone());
            make(ctx, recipe)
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
                let figures = self.state.gallery.seeds.caption(&made.figures);
                caption(ui, card.rect, seed, if is_fresh { &figures } else { "Drawing…" });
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
