//! Signs for landmarks. They have one size at any zoom, and make way for each other.

use bevy_egui::egui::{self, Color32, FontId, Painter, Pos2, Rect, Stroke, Vec2};

use super::style::{GROUND, colour};
use crate::viewer::landmarks::{Landmark, lock_colour};

/// Only a map that was drawn so can have more in view, and then none could be read.
const MOST_SIGNS: usize = 150;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum SignText {
    /// At most this many have their words, and of the doors of one lock the first.
    Labelled(usize),
    /// Its symbol and its number, with letters of this size.
    Brief(f32),
}

impl SignText {
    pub const FULL: Self = Self::Labelled(usize::MAX);
}

pub(super) fn words(landmark: Landmark, wording: SignText) -> String {
    let (symbol, number, label) = match landmark {
        Landmark::Entrance => ("▶", None, "Entrance"),
        Landmark::Exit => ("🚩", None, "Exit"),
        Landmark::Key(lock) => ("🔑", Some(lock), "Key"),
        Landmark::Lock(lock) => ("🔒", Some(lock), "Lock"),
        Landmark::Down(level) => ("⬇", Some(level), "Down to"),
        Landmark::Up(level) => ("⬆", Some(level), "Up to"),
        Landmark::Secret => ("?", None, "Secret door"),
        Landmark::Shortcut => ("↩", None, "One-way door"),
        Landmark::Pit(level) => ("⏬", Some(level), "Pit to"),
    };
    let number = number.map_or(String::new(), |number| (number + 1).to_string());
    match (wording, landmark) {
        (SignText::Labelled(_), _) => format!("{symbol} {label} {number}").trim_end().to_owned(),
        (_, Landmark::Key(_) | Landmark::Lock(_)) => format!("{symbol}{number}"),
        _ => symbol.to_owned(),
    }
}

/// Of its plate and of its letters.
pub(super) fn colours(landmark: Landmark) -> (Color32, Color32) {
    match landmark {
        Landmark::Key(lock) | Landmark::Lock(lock) => (colour(lock_colour(lock)), Color32::BLACK),
        Landmark::Entrance => (Color32::from_rgb(0, 120, 70), Color32::WHITE),
        Landmark::Exit => (Color32::from_rgb(185, 35, 35), Color32::WHITE),
        Landmark::Down(_) | Landmark::Up(_) => (Color32::from_rgb(35, 85, 175), Color32::WHITE),
        Landmark::Secret => (Color32::from_rgb(115, 60, 160), Color32::WHITE),
        Landmark::Shortcut => (Color32::from_rgb(0, 110, 125), Color32::WHITE),
        Landmark::Pit(_) => (Color32::from_gray(70), Color32::WHITE),
    }
}

/// One in a line of text.
pub(super) fn chip(ui: &mut egui::Ui, landmark: Landmark, text: String) -> egui::Response {
    let (fill, ink) = colours(landmark);
    let galley = ui.painter().layout_no_wrap(text, FontId::proportional(12.0), ink);
    let (place, response) =
        ui.allocate_exact_size(galley.size() + egui::vec2(8.0, 2.0), egui::Sense::hover());
    ui.painter().rect_filled(place, 4.0, fill);
    ui.painter().galley(place.center() - galley.size() / 2.0, galley, ink);
    response
}

/// The places on and around a spot for a sign of this size, the nearest first.
fn places(spot: Pos2, size: Vec2) -> impl Iterator<Item = Rect> {
    let ways = [
        (0.0, -1.0),
        (0.0, 1.0),
        (1.0, 0.0),
        (-1.0, 0.0),
        (1.0, -1.0),
        (-1.0, -1.0),
        (1.0, 1.0),
        (-1.0, 1.0),
    ];
    let around = [5.0, 16.0, 30.0].into_iter().flat_map(move |gap| {
        ways.map(|way| Rect::from_center_size(spot + Vec2::from(way) * (size / 2.0 + Vec2::splat(gap)), size))
    });
    [Rect::from_center_size(spot, size)].into_iter().chain(around)
}

/// Paints a dot on each spot that is `within` a rectangle and clear of `taken`, and a sign by as many as have
/// room, the first first. Gives the signs' places.
pub(super) fn paint(
    painter: &Painter,
    within: Rect,
    spots: impl Iterator<Item = (Landmark, Pos2)>,
    taken: &[Rect],
    mut wording: SignText,
) -> Vec<(Landmark, Rect)> {
    let is_seen =
        |&(_, spot): &(Landmark, Pos2)| within.contains(spot) && !taken.iter().any(|it| it.contains(spot));
    let spots = Vec::from_iter(spots.filter(is_seen).take(MOST_SIGNS));
    let (mut taken, mut signs) = (taken.to_vec(), Vec::new());
    // On a small map a sign stands on its spot if it can. In the view it would hide the thing.
    let is_labelled = matches!(wording, SignText::Labelled(_));
    taken.extend(
        spots.iter().filter(|_| is_labelled).map(|spot| Rect::from_center_size(spot.1, Vec2::splat(5.0))),
    );
    for &(landmark, spot) in &spots {
        let (fill, ink) = colours(landmark);
        let brief = if is_labelled { SignText::Brief(12.0) } else { wording };
        let has_words = match &mut wording {
            SignText::Labelled(left)
                if *left > 0 && signs.last().is_none_or(|last: &(Landmark, _, _)| last.0 != landmark) =>
            {
                *left -= 1;
                true
            }
            _ => false,
        };
        let found = has_words.then_some(wording).into_iter().chain([brief]).find_map(|wording| {
            let letters = if let SignText::Brief(size) = wording { size } else { 12.5 };
            let galley = painter.layout_no_wrap(words(landmark, wording), FontId::proportional(letters), ink);
            let size = galley.size() + egui::vec2(letters * if is_labelled { 0.5 } else { 0.2 }, 0.0);
            let is_free = |place: &Rect| {
                within.contains_rect(*place) && !taken.iter().any(|it| it.intersects(place.expand(1.0)))
            };
            Some((places(spot, size.max(Vec2::splat(size.y))).find(is_free)?, galley))
        });
        if let Some((place, galley)) = found {
            for stroke in [Stroke::new(3.0, GROUND), Stroke::new(1.5, fill)] {
                painter.line_segment([spot, place.clamp(spot)], stroke);
            }
            taken.push(place);
            signs.push((landmark, place, galley));
        }
    }
    for &(landmark, spot) in spots.iter().rev() {
        let (radius, rim) = if is_labelled { (3.5, Color32::WHITE) } else { (2.5, GROUND) };
        painter.circle(spot, radius, colours(landmark).0, Stroke::new(1.0, rim));
    }
    let finish = |(landmark, place, galley): (Landmark, Rect, std::sync::Arc<egui::Galley>)| {
        let (fill, ink) = colours(landmark);
        painter.rect(place, 4.0, fill, Stroke::new(1.0, GROUND), egui::StrokeKind::Outside);
        painter.galley(place.center() - galley.size() / 2.0, galley, ink);
        (landmark, place)
    };
    signs.into_iter().map(finish).collect()
}
