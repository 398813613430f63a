//! What each sign looks like, on the map and in the legend.

use std::f64::consts::PI;

use glam::DVec2;

use super::floor::WATER;
use super::lettering::text;
use super::pen::Pen;
use super::sign::{Frame, Meaning, PaperSign};
use crate::base::geom::heading;
use crate::stages::sketch::DoorKind;

/// How far a door's post stands out from the wall.
const POST: f64 = 3.0;
/// From one line of a flight to the next.
const TREAD: f64 = 5.0;
/// The length at the far end of a flight that tells where it leads.
const FLIGHT_END: f64 = 24.0;

/// The pens that signs are drawn with, from the bottom up.
#[derive(Default)]
pub(super) struct Inks {
    /// Filled with white, which hides the grid.
    blank: Pen,
    water: Pen,
    /// Filled with grey.
    shade: Pen,
    /// Broken grey lines.
    faint: Pen,
    /// Thin lines.
    fine: Pen,
    /// Lines as heavy as walls, filled with white.
    outlined: Pen,
    /// Filled with black.
    solid: Pen,
    /// Thin white lines.
    chalk: Pen,
    letters: String,
}

impl Inks {
    pub fn draw(&mut self, PaperSign { meaning, frame, half, number }: PaperSign) {
        let middle = frame.middle;
        match meaning {
            Meaning::Entrance => {
                self.outlined.circle(middle, 8.0);
                self.solid
                    .ring([(6.0, 0.0), (-4.5, 4.5), (-2.0, 0.0), (-4.5, -4.5)].map(|(x, y)| frame.at(x, y)));
            }
            Meaning::Gate => {
                // The ground before it is clear of rock.
                let reach = half.x + 3.0;
                self.blank.ring(
                    [(-reach, 0.0), (-reach - 8.0, -half.y), (reach + 8.0, -half.y), (reach, 0.0)]
                        .map(|(x, y)| frame.at(x, y)),
                );
                for side in [-1.0, 1.0] {
                    self.outlined.ring(frame.bar(0.0, side * (half.x - 2.0), 5.0));
                    self.solid.ring(frame.bar(side * (half.x - 2.0), side * reach, 8.0));
                }
            }
            Meaning::Exit => {
                self.outlined.circle(middle, 8.0);
                let point = |step: u8| {
                    heading(PI * (f64::from(step) / 5.0 - 0.5)) * [6.8, 2.8][usize::from(step % 2)]
                };
                self.solid.ring((0..10).map(|step| middle + point(step)));
            }
            Meaning::Door(kind) => self.door(kind, frame, half.x, number),
            Meaning::Key => {
                self.blank.ring(frame.bar(-14.0, 14.0, 10.0));
                self.badge(frame.at(-7.0, 0.0), number);
                let blade =
                    [(-2, -1), (14, -1), (14, 6), (11, 6), (11, 2), (9, 2), (9, 5), (6, 5), (6, 2), (-2, 2)];
                self.solid.ring(blade.map(|(x, y)| frame.at(x.into(), f64::from(y) - 0.5)));
            }
            Meaning::StairsDown | Meaning::StairsUp => {
                self.flight(meaning == Meaning::StairsDown, frame, half, number)
            }
            Meaning::Trap(kind) => {
                self.solid.ring([(0.0, -9.0), (8.5, 6.0), (-8.5, 6.0)].map(|(x, y)| frame.at(x, y)));
                let initial = kind.map_or("!".to_owned(), |kind| kind.name()[..1].to_uppercase());
                self.letter(frame.at(0.0, 1.2), 8.5, "#fff", &initial);
            }
            Meaning::Lid => {
                let [a, b, c, d] = frame.bar(-half.x, half.x, 2.0 * half.x);
                self.outlined.ring([a, b, c, d]);
                self.solid.ring([a, b, middle]);
                self.solid.ring([c, d, middle]);
            }
            Meaning::Steps => {
                for x in [-1.5, -0.5, 0.5, 1.5].map(|step| step * TREAD) {
                    self.solid.ring(frame.bar(x - 0.5, x + 0.5, 2.0 * half.y));
                }
            }
            Meaning::Water => self.water.ring(frame.bar(-half.x, half.x, 2.0 * half.y)),
            Meaning::Pit | Meaning::UnderPit => {
                let [a, b, c, d] = frame.bar(-half.x, half.x, 2.0 * half.x);
                let pen = if meaning == Meaning::Pit { &mut self.chalk } else { &mut self.faint };
                pen.line([a, c]);
                pen.line([b, d]);
                if meaning == Meaning::Pit { &mut self.solid } else { &mut self.faint }.ring([a, b, c, d]);
            }
            Meaning::Column => {
                self.shade.circle(middle + 2.0, half.x + 1.0);
                self.outlined.circle(middle, half.x);
            }
        }
    }

    /// The walls of the passage are `half` away on both sides.
    fn door(&mut self, kind: DoorKind, frame: Frame, half: f64, key: usize) {
        match kind {
            DoorKind::Plain | DoorKind::Locked | DoorKind::OneWay => {
                for side in [-1.0, 1.0] {
                    self.outlined.line([half, half - POST].map(|x| frame.at(side * x, 0.0)));
                }
                self.outlined.ring(frame.bar(POST - half, half - POST, 4.0));
                if kind == DoorKind::OneWay {
                    let arrow = [
                        (0.0, 10.0),
                        (-6.0, 2.0),
                        (-1.5, 2.0),
                        (-1.5, -9.0),
                        (1.5, -9.0),
                        (1.5, 2.0),
                        (6.0, 2.0),
                    ];
                    self.solid.ring(arrow.map(|(x, y)| frame.at(x, y)));
                }
                if kind == DoorKind::Locked {
                    self.solid.ring(frame.bar(POST - half, half - POST, 4.0));
                    self.badge(frame.middle, key);
                }
            }
            DoorKind::Arch => {
                let gap = half - POST - 2.0;
                for side in [-1.0, 1.0] {
                    self.solid.ring(frame.bar(side * gap, side * half, 6.0));
                    self.dashes(frame.at(-gap, side * 2.5), frame.at(gap, side * 2.5));
                }
            }
            DoorKind::Portcullis => {
                self.blank.ring(frame.bar(1.0 - half, half - 1.0, 6.0));
                let bars = (half / 3.0).round().max(3.0);
                for bar in (0..bars as u32).map(f64::from) {
                    self.solid.circle(frame.at((half - 1.0) * ((2.0 * bar + 1.0) / bars - 1.0), 0.0), 2.0);
                }
            }
            DoorKind::Secret => {
                self.blank.circle(frame.middle, 7.0);
                for side in [-1.0, 1.0] {
                    self.solid.ring(frame.bar(side * half.min(6.5), side * half, 4.0));
                }
                self.letter(frame.middle, 15.0, "#000", "S");
            }
        }
    }

    /// The treads narrow downwards. The far end has an arrowhead, up or down, and a level's number.
    fn flight(&mut self, is_down: bool, frame: Frame, half: DVec2, level: usize) {
        self.blank.ring(frame.bar(-half.x, half.x - 1.0, 2.0 * half.y - 2.0));
        // A flight that leads out has no level to name.
        let left_blank = if level == 0 { 3.0 } else { FLIGHT_END };
        let treads = ((2.0 * half.x - left_blank) / TREAD).floor().max(1.0);
        for tread in (0..=treads as u32).map(f64::from) {
            let depth = if is_down { tread / treads } else { 1.0 - tread / treads };
            let x = tread * TREAD - half.x;
            self.solid.ring(frame.bar(x - 0.75, x + 0.75, 2.0 * half.y * (1.0 - 0.75 * depth)));
        }
        if level == 0 {
            return;
        }
        let (end, tip) = (frame.at(half.x - FLIGHT_END / 2.0, 0.0), if is_down { 3.5 } else { -3.5 });
        let (size, left) = if level < 10 { (11.0, -5.0) } else { (8.0, -6.5) };
        self.solid.ring([(-4.0, -tip), (4.0, -tip), (0.0, tip)].map(|(x, y)| end + DVec2::new(left + x, y)));
        self.letter(end + DVec2::X * 4.5, size, "#000", &level.to_string());
    }

    /// A key's number, white on black.
    fn badge(&mut self, middle: DVec2, number: usize) {
        self.solid.circle(middle, 7.0);
        self.letter(middle, if number < 10 { 11.0 } else { 8.5 }, "#fff", &number.to_string());
    }

    fn letter(&mut self, middle: DVec2, size: f64, fill: &str, words: &str) {
        self.letters +=
            &text(middle + DVec2::Y * size * 0.36, &format!("font-size=\"{size}\" fill=\"{fill}\""), words);
    }

    /// A thin broken line that starts and ends with a gap.
    fn dashes(&mut self, from: DVec2, to: DVec2) {
        let count = (from.distance(to) / 5.0).round().max(1.0);
        for dash in (0..count as u32).map(f64::from) {
            self.fine.line([0.25, 0.75].map(|share| from.lerp(to, (dash + share) / count)));
        }
    }

    pub fn svg(&self) -> String {
        [
            self.blank.path("fill=\"#fff\""),
            self.water.path(WATER),
            self.shade.path("fill=\"#bfbfbf\""),
            self.faint.path("fill=\"none\" stroke=\"#666\" stroke-dasharray=\"3 2\""),
            self.fine.path("fill=\"none\" stroke=\"#000\""),
            self.outlined.path("fill=\"#fff\" stroke=\"#000\" stroke-width=\"2\""),
            self.solid.path("fill=\"#000\""),
            self.chalk.path("fill=\"none\" stroke=\"#fff\""),
            format!("<g font-weight=\"bold\" text-anchor=\"middle\">\n{}</g>\n", self.letters),
        ]
        .concat()
    }
}
