//! Maps that are typed, a character for each tile, with a blank line between levels.

use glam::IVec2;

use super::rooms;
use crate::base::error::{Error, Result};
use crate::base::files::kinds;
use crate::base::limits::MOST_LEVELS;
use crate::base::tiles::Rect;
use crate::stages::import::Map;
use crate::stages::import::plot::{Plot, Sign, WAYS, check_tiles, places};
use crate::stages::sketch::DoorKind;

const START: char = '@';
const WATER: char = '~';

/// A line of the file with its number.
type NumberedLine<'a> = (usize, &'a str);

fn sign(letter: char) -> Option<Sign> {
    Some(match letter {
        '#' | ' ' | '\u{A0}' => Sign::Rock,
        '.' | START | WATER => Sign::Floor,
        '+' => Sign::Door(DoorKind::Plain),
        '>' => Sign::Down,
        '<' => Sign::Up,
        '^' => Sign::Pit,
        'O' | 'o' => Sign::Column,
        _ => return None,
    })
}

fn rows(text: &str) -> impl Iterator<Item = NumberedLine<'_>> {
    (1..).zip(text.lines().map(str::trim_end)).filter(|(_, line)| !line.trim_start().starts_with(';'))
}

/// Whether it is mostly tiles and sets no key, or is drawn with the walls of another program. A recipe's
/// comments may be full of `#`.
pub(super) fn is_map(text: &str) -> bool {
    let sets_key = |line: &str| {
        line.trim_start().starts_with(|first: char| first.is_alphabetic() || first == '[')
            && line.contains(['=', ']'])
    };
    let letters = rows(text).flat_map(|(_, line)| line.chars()).filter(|letter| !letter.is_whitespace());
    let is_typed = || {
        !rows(text).any(|(_, line)| sets_key(line))
            && letters.map(|letter| if sign(letter).is_some() { 1 } else { -1 }).sum::<i64>() > 0
    };
    kinds::of_text(text).is_none() && (is_typed() || has_other_walls(text))
}

/// Whether two rows repeat an unknown sign, as in `xxx` or `---`, and no row is a setting.
fn has_other_walls(text: &str) -> bool {
    let has_wall = |(_, line): &NumberedLine| {
        let letters: Vec<char> = line.chars().take_while(|&letter| letter != '#').collect();
        let is_wall = |run: &[char]| run.len() >= 3 && sign(run[0]).is_none() && !run[0].is_numeric();
        letters.chunk_by(PartialEq::eq).any(is_wall)
    };
    let is_setting =
        |(_, line): NumberedLine| line.parse::<toml::Table>().is_ok_and(|table| !table.is_empty());
    !rows(text).any(is_setting) && rows(text).filter(has_wall).nth(1).is_some()
}

/// The rows of each level, up to one level more than the limit.
fn levels(text: &str) -> Vec<Vec<NumberedLine<'_>>> {
    let (mut levels, mut is_parted): (Vec<Vec<NumberedLine>>, _) = (Vec::new(), true);
    for row in rows(text) {
        if row.1.is_empty() {
            is_parted = true;
        } else if let Some(level) = levels.last_mut().filter(|_| !std::mem::take(&mut is_parted)) {
            level.push(row);
        } else if levels.len() > MOST_LEVELS as usize {
            break;
        } else {
            is_parted = false;
            levels.push(vec![row]);
        }
    }
    levels
}

/// The width and the height that hold every level.
fn extent(levels: &[Vec<NumberedLine>]) -> [usize; 2] {
    let width = levels.iter().flatten().map(|(_, line)| line.chars().count()).max();
    [width, levels.iter().map(Vec::len).max()].map(Option::unwrap_or_default)
}

/// Its first `count` levels, without comments. Rock keeps the extent that the others gave it.
pub(super) fn bare(text: &str, count: usize) -> String {
    let all = levels(text);
    let kept = &all[..count.min(all.len())];
    let ([width, height], [kept_width, kept_height]) = (extent(&all), extent(kept));
    let mut drawn: Vec<Vec<String>> =
        kept.iter().map(|rows| rows.iter().map(|(_, line)| line.to_string()).collect()).collect();
    if let Some(top) = drawn.first_mut() {
        if kept_height < height {
            top.resize(height, "#".repeat(width));
        } else if kept_width < width {
            top[0] = format!("{:#<width$}", top[0]);
        }
    }
    Vec::from_iter(drawn.iter().map(|rows| rows.join("\n") + "\n")).join("\n")
}

pub(super) fn read(text: &str) -> Result<Map> {
    let levels = levels(text);
    if levels.len() > 2 && levels.iter().all(|rows| rows.len() == 1) {
        return Err(Error::input(
            "is ambiguous: a blank line parts levels, and it has one after every row; remove them",
        ));
    }
    if levels.len() > MOST_LEVELS as usize {
        return Err(Error::input(format_args!(
            "has more levels than the limit of {MOST_LEVELS}; a blank line parts levels"
        )));
    }
    let [width, height] = extent(&levels);
    check_tiles(width as u64 * height as u64 * levels.len() as u64)?;
    let rect = Rect::new(0, 0, width as i32, height as i32);
    let plots = levels.iter().enumerate().map(|(index, rows)| level(rows, rect, index == 0));
    let warnings = levels
        .last()
        .filter(|rows| looks_cut(rows))
        .map(|_| "its border has no last row, so the file may have been cut short".to_owned());
    Ok(Map {
        levels: plots.collect::<Result<_>>()?,
        warnings: warnings.into_iter().collect(),
        ..Map::default()
    })
}

/// Whether a level has a whole border but for its foot.
fn looks_cut(rows: &[NumberedLine]) -> bool {
    let [(_, first), middle @ .., (_, last)] = rows else { return false };
    let is_border = |row: &str| row.len() == first.len() && row.bytes().all(|letter| letter == b'#');
    let is_framed =
        |(_, row): &NumberedLine| row.len() == first.len() && row.starts_with('#') && row.ends_with('#');
    is_border(first) && middle.iter().all(is_framed) && last.starts_with('#') && !is_border(last)
}

fn level(rows: &[NumberedLine], rect: Rect, is_top: bool) -> Result<Plot> {
    let mut plot = Plot::new(rect)?;
    for (y, &(number, line)) in (0..).zip(rows) {
        plot.lines.push(number);
        for (x, letter) in (0..).zip(line.chars()) {
            let refuse = |cause: &str| {
                Error::input(format_args!("line {number}, column {}: {letter:?} {cause}", x + 1))
            };
            let sign = sign(letter).ok_or_else(|| match letter {
                '\t' => refuse("is ambiguous, as a tab has no one width; use spaces"),
                _ => refuse(
                    "is no tile; use # or a space for rock, . for floor, + for a door, < and > for stairs, ^ for a \
                     pit, O for a column, ~ for water and @ for the start, and begin a comment with ;",
                ),
            })?;
            plot.change(IVec2::new(x, y), |tile| (tile.sign, tile.is_wet) = (sign, letter == WATER));
            if letter == START && (plot.start.replace(IVec2::new(x, y)).is_some() || !is_top) {
                return Err(refuse("is the start, and there is only one, on the first level"));
            }
        }
    }
    // One that nobody could walk around is as good as rock.
    let is_free = |at: IVec2| {
        WAYS.iter().all(|&way| plot.sign(at + way) == Sign::Floor)
            && plot.has_way_round(Rect::new(at.x, at.y, 1, 1))
    };
    let walled: Vec<IVec2> =
        places(rect).filter(|&at| plot.sign(at) == Sign::Column && !is_free(at)).collect();
    walled.into_iter().for_each(|at| plot.set(at, Sign::Rock));
    rooms::find(&mut plot);
    Ok(plot)
}
