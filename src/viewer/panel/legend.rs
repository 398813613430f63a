//! What the signs, lines and colours over the dungeon mean.

use bevy::color::{ColorToPacked, Srgba};
use bevy_egui::egui::{self, RichText, Ui};

use super::Panel;
use super::signs::{self, SignText};
use super::style::colour;
use crate::dungeon::figures::Figure;
use crate::viewer::landmarks::{Landmark, lock_colour};
use crate::viewer::overlays::{CHOSEN, Overlay, TO_THE_EXIT};
use crate::viewer::shown::length_of;
use crate::viewer::tints::DANGER;
use crate::viewer::tokens::TOKENS;

pub(super) enum LegendMark {
    Sign(Landmark),
    Colour([u8; 3]),
}

impl Panel<'_, '_> {
    pub(super) fn legend_entries(&self) -> Vec<(LegendMark, String)> {
        let (Some(shown), mut entries) = (&self.shown, Vec::new()) else { return Vec::new() };
        let coloured = |colour: [u8; 3], text: &str| (LegendMark::Colour(colour), text.to_owned());
        for (overlay, _, text, colour) in Overlay::ALL {
            match overlay {
                _ if !self.overlays.shows(overlay) || !overlay.applies_to(&shown.dungeon) => {}
                Overlay::Signs if !self.vantage.is_cut => {}
                Overlay::Signs => {
                    let mut kinds = Vec::from_iter(shown.landmarks.posts.iter().map(|post| post.landmark));
                    kinds.dedup_by_key(|kind| std::mem::discriminant(kind));
                    let name = |kind: Landmark| match kind {
                        Landmark::Entrance => "Entrance",
                        Landmark::Exit => "Exit",
                        Landmark::Key(_) => "Key",
                        Landmark::Lock(_) => "Doors it opens",
                        Landmark::Down(_) => "Down",
                        Landmark::Up(_) => "Up",
                        Landmark::Secret => "Secret",
                        Landmark::Shortcut => "One-way",
                        Landmark::Pit(_) => "Pit",
                    };
                    entries.extend(
                        kinds.into_iter().map(|kind| (LegendMark::Sign(kind), name(kind).to_owned())),
                    );
                }
                Overlay::Way => {
                    let mut keys =
                        Vec::from_iter(shown.landmarks.posts.iter().filter_map(|post| match post.landmark {
                            Landmark::Key(lock)
                                if shown.way().iter().any(|at| at.distance(post.at) < 0.01) =>
                            {
                                Some(lock)
                            }
                            _ => None,
                        }));
                    keys.dedup();
                    entries.extend(
                        keys.into_iter()
                            .map(|lock| coloured(lock_colour(lock), &format!("Way to key {}", lock + 1))),
                    );
                    let length =
                        shown.figures.map(|figures| format!(", {} m in all", figures.get(Figure::Walk)));
                    entries.push(coloured(
                        TO_THE_EXIT,
                        &format!("Way to the exit{}", length.unwrap_or_default()),
                    ));
                }
                Overlay::Locked => entries.extend(
                    (0..shown.landmarks.locks())
                        .map(|lock| coloured(lock_colour(lock), &format!("Behind lock {}", lock + 1))),
                ),
                Overlay::Danger => {
                    let steps =
                        DANGER.map(Srgba::to_u8_array_no_alpha).into_iter().zip(["Safe", "Risky", "Deadly"]);
                    entries.extend(steps.map(|(colour, text)| coloured(colour, text)));
                }
                Overlay::Markers => {
                    let is_there =
                        |kind| shown.dungeon.contents.markers.iter().any(|marker| marker.kind == kind);
                    entries.extend(
                        TOKENS
                            .iter()
                            .filter(|token| is_there(token.0))
                            .map(|token| coloured(token.2, token.1)),
                    );
                }
                _ => entries.push(coloured(colour, text)),
            }
        }
        entries.extend(self.selection.ends.as_ref().map(|ends| {
            match (ends.len(), length_of(&self.selection.route)) {
                (2, 0.0) => coloured(CHOSEN, "No way leads from the one to the other"),
                (2, length) => coloured(CHOSEN, &format!("The route is {length:.0} m long")),
                _ => coloured(CHOSEN, "Click the two ends of a route"),
            }
        }));
        entries
    }
}

pub(super) fn show(ui: &mut Ui, entries: Vec<(LegendMark, String)>) {
    ui.spacing_mut().interact_size.y = 14.0;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for (swatch, text) in entries {
            let words = egui::WidgetText::from(RichText::new(text).small());
            let words = words.into_galley(
                ui,
                Some(egui::TextWrapMode::Extend),
                f32::INFINITY,
                egui::TextStyle::Small,
            );
            // A swatch stays with its words.
            if ui.available_size_before_wrap().x < words.size().x + 40.0 {
                ui.end_row();
            }
            match swatch {
                LegendMark::Sign(kind) => _ = signs::chip(ui, kind, signs::words(kind, SignText::Brief(0.0))),
                LegendMark::Colour(fill) => {
                    let place = ui.allocate_space(egui::vec2(14.0, 8.0)).1;
                    ui.painter().rect_filled(place, 2.0, colour(fill));
                }
            }
            ui.label(words);
            ui.add_space(5.0);
        }
    });
}
