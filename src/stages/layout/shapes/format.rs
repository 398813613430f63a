//! Reads a file of room shapes.

use std::ops::RangeInclusive;

use glam::IVec2;

use super::shape::Shape;
use crate::base::error::nearest;
use crate::base::tiles::Cell;
use crate::stages::sketch::{Label, Topic};

const KEYS: [&str; 5] = ["name", "size", "weight", "count", "role"];
/// The most copies of one set piece.
const MOST_COPIES: usize = 100;
/// Each size class with the longest side that is usual for it, in tiles.
const CLASSES: [(&str, i32); 3] = [("small", 6), ("medium", 10), ("large", 14)];
/// The most rows or columns that a shape is drawn on.
const LARGEST: i32 = 48;
const HEAVIEST: f64 = 1000.0;
/// The signs for floor with something on it.
const MARKS: [(char, Topic); 4] =
    [('M', Topic::Monster), ('T', Topic::Treasure), ('!', Topic::Trap), ('^', Topic::Pit)];

/// Where a set piece belongs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PieceRole {
    Entrance,
    Exit,
}

/// Where a shape starts in its file, which is no part of it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FirstLine(pub usize);

impl PartialEq for FirstLine {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct NamedShape {
    pub name: String,
    /// The usual side of its size class, in tiles.
    pub class: i32,
    pub weight: f64,
    /// How often a set piece appears in a dungeon.
    pub count: Option<RangeInclusive<usize>>,
    pub role: Option<PieceRole>,
    pub shape: Shape,
    pub line: FirstLine,
}

impl NamedShape {
    /// Gives the label of a room what its shape decides.
    pub fn describe(&self, label: Label) -> Label {
        let is_stocked =
            self.shape.marks.iter().any(|(_, topic)| matches!(topic, Topic::Monster | Topic::Treasure));
        let is_exit = self.role == Some(PieceRole::Exit);
        let tags = [self.count.is_some().then_some("set_piece"), is_exit.then_some("ending")];
        let label = Label {
            name: Some(self.name.clone()),
            stock: is_stocked.then(Vec::new),
            is_closed: is_exit,
            ..label
        };
        tags.into_iter().flatten().fold(label, Label::tagged)
    }
}

pub(super) fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with(';')
}

/// A line, counted from 1, and what is wrong there.
type ShapeMistake = (usize, String);

/// A shape while its lines are read.
#[derive(Default)]
struct ShapeText {
    first_line: usize,
    name: Option<String>,
    class: Option<i32>,
    weight: Option<f64>,
    count: Option<RangeInclusive<usize>>,
    role: Option<PieceRole>,
    /// The line of each row.
    rows: Vec<usize>,
    tiles: Vec<(IVec2, Cell)>,
    /// Each with whether it must be used.
    doors: Vec<(IVec2, bool)>,
    marks: Vec<(IVec2, Topic)>,
}

/// A key after a drawing starts the next shape. A shape without a name takes `unnamed`.
pub(crate) fn parse(text: &str, unnamed: &str) -> Result<Vec<NamedShape>, ShapeMistake> {
    let (mut entries, mut draft) = (Vec::new(), ShapeText::default());
    for (number, line) in (1..).zip(text.lines().map(str::trim_end)) {
        if line.is_empty() || is_comment(line) {
            continue;
        }
        let setting = line.split_once([':', '=']);
        if setting.is_some() && !draft.rows.is_empty() {
            entries.push(std::mem::take(&mut draft).finish(unnamed)?);
        }
        if draft.first_line == 0 {
            draft.first_line = number;
        }
        match setting {
            Some((key, value)) => draft.set(key.trim(), value.trim()),
            None => draft.draw(line, number),
        }
        .map_err(|cause| (number, cause))?;
    }
    entries.push(draft.finish(unnamed)?);
    Ok(entries)
}

/// The start of what was typed, in quotes.
fn shown(typed: &str) -> String {
    format!("{:?}", typed.chars().take(40).collect::<String>())
}

impl ShapeText {
    fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        let refuse = |allowed: &str| format!("{key} is {}, but must be {allowed}", shown(value));
        let repeated = match key.to_lowercase().as_str() {
            "name" if value.is_empty() => return Err(refuse("some text")),
            "name" => self.name.replace(value.to_owned()).is_some(),
            "size" => {
                let class = CLASSES.iter().find(|(name, _)| name.eq_ignore_ascii_case(value));
                self.class.replace(class.ok_or_else(|| refuse("small, medium or large"))?.1).is_some()
            }
            "weight" => {
                let weight = value.parse().ok().filter(|weight| (1.0 / HEAVIEST..=HEAVIEST).contains(weight));
                let allowed = || refuse(&format!("a number from {} to {HEAVIEST}", 1.0 / HEAVIEST));
                self.weight.replace(weight.ok_or_else(allowed)?).is_some()
            }
            "count" => {
                let (least, most) = value
                    .split_once(['-', '–'])
                    .or(value.split_once(".."))
                    .or(value.split_once("to"))
                    .unwrap_or((value, value));
                let count =
                    least.trim().parse().ok().zip(most.trim().parse().ok()).map(|(least, most)| least..=most);
                let count = count
                    .filter(|count: &RangeInclusive<usize>| !count.is_empty() && *count.end() <= MOST_COPIES);
                let allowed =
                    || refuse(&format!("a whole number up to {MOST_COPIES}, or a range such as 1-3"));
                self.count.replace(count.ok_or_else(allowed)?).is_some()
            }
            "role" => {
                let roles = [("entrance", PieceRole::Entrance), ("exit", PieceRole::Exit)];
                let role = roles.iter().find(|(name, _)| name.eq_ignore_ascii_case(value));
                self.role.replace(role.ok_or_else(|| refuse("entrance or exit"))?.1).is_some()
            }
            _ => {
                let (guess, keys) = (nearest(key, KEYS).unwrap_or_default(), KEYS.join(", "));
                return Err(format!("there is no key {}; the nearest is {guess} (of {keys})", shown(key)));
            }
        };
        if repeated { Err(format!("{key} is set twice; a shape's keys come once, above it")) } else { Ok(()) }
    }

    fn draw(&mut self, line: &str, number: usize) -> Result<(), String> {
        let y = self.rows.len() as i32;
        for (x, sign) in (0..).zip(line.chars()) {
            let at = IVec2::new(x, y);
            match sign {
                '#' | ' ' | '\u{A0}' => {}
                '.' => self.tiles.push((at, Cell::Floor)),
                'O' | 'o' => self.tiles.push((at, Cell::Pillar)),
                '~' => self.tiles.push((at, Cell::Water)),
                '+' | '*' => self.doors.push((at, sign == '*')),
                _ if let Some(&(_, topic)) =
                    MARKS.iter().find(|(known, _)| known.eq_ignore_ascii_case(&sign)) =>
                {
                    self.tiles.push((at, Cell::Floor));
                    self.marks.push((at, topic));
                }
                _ => {
                    return Err(format!(
                        "{sign:?} in column {} is no tile; use # or a space for rock, . for floor, O for a \
                         pillar, + for an exit, * for one that must be used, ~ for water, ^ for a pit, and M, T or ! \
                         for a monster, a treasure or a trap; write a key as in `weight: 2`, and start a comment with ;",
                        x + 1
                    ));
                }
            }
            if at.max_element() >= LARGEST {
                return Err(format!("the shape is too large; it may have {LARGEST} rows and columns"));
            }
        }
        self.rows.push(number);
        Ok(())
    }

    fn finish(self, unnamed: &str) -> Result<NamedShape, ShapeMistake> {
        let name = self.name.unwrap_or_else(|| unnamed.to_owned());
        let whole = |cause: &str| (self.first_line.max(1), format!("the shape {} {cause}", shown(&name)));
        let tile = |at: IVec2, what: &str, cause: &str| {
            (self.rows[at.y as usize], format!("the {what} in column {} {cause}", at.x + 1))
        };
        if !self.tiles.iter().any(|&(_, cell)| cell.is_floor()) {
            return Err(whole("has no floor; draw it with . below its keys"));
        }
        let count = self.count.or(self.role.map(|_| 1..=1));
        if self.role.is_some() && count.as_ref().is_some_and(|count| *count.end() > 1) {
            return Err(whole("has a role, so it can appear only once; write count: 1"));
        }
        let (mut shape, corner) = Shape::new(&self.tiles, self.doors.iter().map(|&(door, _)| door));
        shape.marks = self.marks.iter().map(|&(at, topic)| (at - corner, topic)).collect();
        shape
            .exits
            .iter_mut()
            .for_each(|exit| exit.is_needed = self.doors.contains(&(exit.door + corner, true)));
        if let Some(stray) = shape.stray_tile() {
            let cause = "is cut off; all floor must join by steps north, east, south and west, around any \
                         pillars, and another shape starts with a line such as `name: Hall`";
            let what = if shape.cell(stray) == Cell::Pillar { "pillar" } else { "floor" };
            return Err(tile(stray + corner, what, cause));
        }
        if let Some(&(door, _)) = self.doors.iter().find(|&&(door, _)| shape.exit_at(door - corner).is_none())
        {
            let cause = "leads nowhere; it needs floor behind it, and a straight way out through rock three \
                         tiles wide";
            return Err(tile(door, "exit", cause));
        }
        if shape.exits.is_empty() {
            return Err(whole("has no exit; put at least one + in its wall"));
        }
        let usual = CLASSES.map(|(_, side)| side);
        let fitting = usual.into_iter().min_by_key(|side| side.abs_diff(shape.size.max_element()));
        let class = self.class.or(fitting).unwrap_or_default();
        Ok(NamedShape {
            name,
            class,
            weight: self.weight.unwrap_or(1.0),
            count,
            role: self.role,
            shape,
            line: FirstLine(self.first_line),
        })
    }
}
