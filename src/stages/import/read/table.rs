//! donjon's TSV: a line for each row, and a short code for each cell that is not rock.

use glam::IVec2;

use super::rooms;
use crate::base::error::{Error, Result};
use crate::base::tiles::Rect;
use crate::stages::import::Map;
use crate::stages::import::plot::{Plot, Sign};
use crate::stages::sketch::DoorKind;

/// A spreadsheet may save it with either of the last two.
const SEPARATORS: [char; 3] = ['\t', ',', ';'];

fn code(cell: &str) -> &str {
    cell.trim().trim_matches('"').trim()
}

fn sign(code: &str) -> Option<Sign> {
    if code.len() > 3 {
        return None;
    }
    Some(match code.to_ascii_uppercase().as_bytes() {
        b"" => Sign::Rock,
        b"F" => Sign::Floor,
        b"SU" | b"SUU" => Sign::Up,
        b"SD" | b"SDD" => Sign::Down,
        [b'D', kind @ .., b'T' | b'B' | b'L' | b'R'] => Sign::Door(match kind {
            b"" => DoorKind::Plain,
            b"S" => DoorKind::Secret,
            b"P" => DoorKind::Portcullis,
            _ => return None,
        }),
        _ => return None,
    })
}

/// What parts the cells, if most of those that are filled hold a code.
pub(super) fn separator(text: &str) -> Option<char> {
    SEPARATORS.into_iter().filter(|&separator| text.contains(separator)).find(|&separator| {
        let filled = text.split([separator, '\n']).map(code).filter(|code| !code.is_empty()).take(1000);
        filled.map(|code| if sign(code).is_some() { 1 } else { -1 }).sum::<i32>() > 0
    })
}

pub(super) fn read(text: &str, separator: char) -> Result<Map> {
    let width = |line: &str| line.matches(separator).count() + 1;
    let is_blank = |line: &str| !line.contains(separator) && line.trim().is_empty();
    let lines = || (1..).zip(text.lines());
    let widths = || lines().filter(|(_, line)| !is_blank(line)).map(|(_, line)| width(line));
    let (widest, count) = (widths().max().unwrap_or(0), widths().count());
    let full = widths().take_while(|&width| width == widest).count();
    if count > 2 && full + 1 == count && !text.ends_with('\n') {
        return Err(Error::input(format_args!("was cut short: its last row has fewer than {widest} cells")));
    }
    // Once an editor has trimmed the tabs off the ends of lines, a blank line is a row of rock.
    let rows = || lines().filter(|(_, line)| full < count || !is_blank(line));
    let mut plot = Plot::new(Rect::new(0, 0, widest as i32, rows().count() as i32))?;
    for (y, (number, line)) in (0..).zip(rows()) {
        plot.lines.push(number);
        for (x, code) in (0..).zip(line.split(separator).map(code)) {
            let unknown = || {
                Error::input(format_args!(
                    "line {number}, column {}: {:?} is no code of donjon's; a cell is empty, F, SU, SUU, SD, SDD, \
                     or D, DS or DP before T, B, L or R",
                    x + 1,
                    format!("{code:.40}")
                ))
            };
            plot.set(IVec2::new(x, y), sign(code).ok_or_else(unknown)?);
        }
    }
    rooms::find(&mut plot);
    Ok(Map { levels: vec![plot], ..Map::default() })
}
