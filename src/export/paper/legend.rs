//! Explains the signs that are in use.

use std::collections::BTreeMap;

use glam::DVec2;

use super::TILE;
use super::inks::Inks;
use super::lettering::{self, text};
use super::sheet::MapSheet;
use super::sign::{Frame, Meaning, PaperSign};
use super::signs;
use crate::stages::sketch::{DoorKind, Ground};

const ROW: f64 = 28.0;
const FONT: f64 = 11.0;
/// From a sign to its words, and from those to the next sign.
const GAPS: [f64; 2] = [7.0, 20.0];

/// Signs that are placed from the legend's corner, each with its words.
#[derive(Default)]
pub(super) struct Legend(Vec<(PaperSign, String)>);

impl Legend {
    pub fn new(sheets: &[MapSheet], width: f64) -> Self {
        let mut numbers = BTreeMap::new();
        for sign in sheets.iter().flat_map(signs::all) {
            let lowest = numbers.entry(sign.meaning).or_insert(sign.number);
            *lowest = sign.number.min(*lowest);
        }
        if sheets.iter().any(|sheet| sheet.sectors().any(|sector| sheet.plan.sectors[sector].is_wet)) {
            numbers.insert(Meaning::Water, 0);
        }
        if sheets
            .iter()
            .any(|sheet| sheet.sectors().any(|sector| sheet.plan.sectors[sector].ground == Ground::Step))
        {
            numbers.insert(Meaning::Steps, 0);
        }
        let mut at = DVec2::new(0.0, ROW / 2.0);
        let entry = |(meaning, number)| {
            let (words, half) = explained(meaning, number);
            let length = 2.0 * half.x + GAPS[0] + lettering::width(&words) * FONT;
            if at.x + length > width {
                at = DVec2::new(0.0, at.y + ROW);
            }
            let frame = Frame { middle: at + DVec2::X * half.x, x_axis: DVec2::X };
            at.x += (length + GAPS[1]).round();
            (PaperSign { meaning, frame, half, number }, words)
        };
        Self(numbers.into_iter().map(entry).collect())
    }

    pub fn height(&self) -> f64 {
        self.0.last().map_or(0.0, |(sign, _)| sign.frame.middle.y + ROW / 2.0 + 12.0).ceil()
    }

    pub fn svg(&self, corner: DVec2) -> String {
        let (mut inks, mut texts) = (Inks::default(), String::new());
        for (sign, words) in &self.0 {
            inks.draw(*sign);
            texts += &text(sign.frame.middle + DVec2::new(sign.half.x + GAPS[0], 4.0), "", words);
        }
        let (x, y, signs) = (corner.x, corner.y, inks.svg());
        format!("<g transform=\"translate({x} {y})\" font-size=\"{FONT}\">\n{signs}{texts}</g>\n")
    }
}

/// A sign's words, and half the size of its sample.
fn explained(meaning: Meaning, number: usize) -> (String, DVec2) {
    let (words, half) = match meaning {
        Meaning::Entrance => ("entrance".to_owned(), 9.0),
        Meaning::Gate => ("outer gate".to_owned(), TILE / 2.0 + 3.0),
        Meaning::Door(DoorKind::OneWay) => ("opens only the way of the arrow".to_owned(), TILE / 2.0),
        Meaning::Exit => ("exit".to_owned(), 9.0),
        Meaning::Door(DoorKind::Locked) => (format!("locked, opens to key {number}"), TILE / 2.0),
        Meaning::Door(kind) => (kind.noun().to_owned(), TILE / 2.0),
        Meaning::Key => (format!("key {number}"), 14.0),
        Meaning::StairsDown if number == 0 => ("stairs down".to_owned(), TILE / 2.0),
        Meaning::StairsUp if number == 0 => ("stairs up".to_owned(), TILE / 2.0),
        Meaning::StairsDown => (format!("down to level {number}"), TILE),
        Meaning::StairsUp => (format!("up to level {number}"), TILE),
        Meaning::Trap(kind) => (kind.map_or("trap".to_owned(), |kind| format!("trap: {}", kind.name())), 8.0),
        Meaning::Lid => ("pit under a lid".to_owned(), 8.0),
        Meaning::Steps => ("steps".to_owned(), TILE / 2.0),
        Meaning::Water => ("water".to_owned(), 9.0),
        Meaning::Pit => ("pit".to_owned(), 8.0),
        Meaning::UnderPit => ("below a pit".to_owned(), 8.0),
        Meaning::Column => ("column".to_owned(), 6.0),
    };
    (words, DVec2::new(half, 9.0))
}

impl DoorKind {
    /// What a reader calls it.
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Plain => "door",
            Self::Arch => "arch",
            Self::Portcullis => "portcullis",
            Self::Locked => "locked door",
            Self::Secret => "secret door",
            Self::OneWay => "one-way door",
        }
    }
}
