//! Files of room shapes: the shipped ones and the user's own.

use std::path::Path;
use std::sync::LazyLock;

use glam::IVec2;

use super::shape::Shape;
use crate::base::error::nearest;
use crate::base::params::{Conflict, Folder};
use crate::base::tiles::Cell;
use crate::theme::{self, Family};

const FILES: [&str; theme::NAMES.len()] = [
    include_str!("../../../../assets/rooms/castle.txt"),
    include_str!("../../../../assets/rooms/crypt.txt"),
    include_str!("../../../../assets/rooms/mine.txt"),
    include_str!("../../../../assets/rooms/cavern.txt"),
    include_str!("../../../../assets/rooms/sewer.txt"),
];

static SHIPPED: LazyLock<[Vec<NamedShape>; theme::NAMES.len()]> =
    LazyLock::new(|| FILES.map(|text| parse(text, "").expect("the shipped shapes are valid")));

const KEYS: [&str; 3] = ["name", "size", "weight"];
/// Each size class with the longest side that is usual for it, in tiles.
const CLASSES: [(&str, i32); 3] = [("small", 6), ("medium", 10), ("large", 14)];
/// The most rows or columns that a shape is drawn on.
const LARGEST: i32 = 48;
const HEAVIEST: f64 = 1000.0;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct NamedShape {
    pub name: String,
    /// The usual side of its size class, in tiles.
    pub class: i32,
    pub weight: f64,
    pub shape: Shape,
}

/// The shapes of every theme.
pub(super) struct Dictionary {
    /// The shapes of each of the user's files, with the theme that it is named after, if any.
    own: Vec<(Option<Family>, Vec<NamedShape>)>,
}

impl Dictionary {
    pub fn read(folder: &Folder) -> Result<Self, Conflict> {
        let file = |(name, text): (&String, &String)| {
            let entries = parse(text, stem(name)).map_err(|(line, cause)| {
                let path = Path::new(&folder.path).join(name);
                Conflict::new(format!("vaults.shapes: {}:{line}: {cause}", path.display()))
            })?;
            Ok((theme_of(name), entries))
        };
        Ok(Self { own: folder.files.iter().map(file).collect::<Result<_, _>>()? })
    }

    /// The user's shapes for a theme, or else the shipped ones. Never empty.
    pub fn of(&self, theme: Family) -> Vec<&NamedShape> {
        let files = self.own.iter().filter(|(only, _)| only.is_none_or(|only| only == theme));
        let own: Vec<&NamedShape> = files.flat_map(|(_, entries)| entries).collect();
        if own.is_empty() { SHIPPED[theme.index()].iter().collect() } else { own }
    }

    /// The themes that the user's files are named after.
    pub fn named_themes(&self) -> impl Iterator<Item = Family> {
        self.own.iter().filter_map(|&(theme, _)| theme)
    }
}

fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// The theme that a file is named after, and alone serves.
pub(super) fn theme_of(name: &str) -> Option<Family> {
    Family::named(&stem(name).to_lowercase())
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
    /// The line of each row.
    rows: Vec<usize>,
    tiles: Vec<(IVec2, Cell)>,
    doors: Vec<IVec2>,
}

/// A key after a drawing starts the next shape. A shape without a name takes `unnamed`.
pub(super) fn parse(text: &str, unnamed: &str) -> Result<Vec<NamedShape>, ShapeMistake> {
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
                '+' => self.doors.push(at),
                _ => {
                    return Err(format!(
                        "{sign:?} in column {} is no tile; use # or a space for rock, . for floor, O for a \
                         pillar and + for an exit, write a key as in `weight: 2`, and start a comment with ;",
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
        if !self.tiles.iter().any(|&(_, cell)| cell == Cell::Floor) {
            return Err(whole("has no floor; draw it with . below its keys"));
        }
        let (shape, corner) = Shape::new(&self.tiles, self.doors.iter().copied());
        if let Some(stray) = shape.stray_tile() {
            let cause = "is cut off; all floor must join by steps north, east, south and west, around any \
                         pillars, and another shape starts with a line such as `name: Hall`";
            let what = if shape.cell(stray) == Cell::Pillar { "pillar" } else { "floor" };
            return Err(tile(stray + corner, what, cause));
        }
        if let Some(&door) = self.doors.iter().find(|&&door| shape.exit_at(door - corner).is_none()) {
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
        Ok(NamedShape { name, class, weight: self.weight.unwrap_or(1.0), shape })
    }
}
