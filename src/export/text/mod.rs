//! The floor plan as text, with a blank line between levels: `#` rock, `.` floor, `+` door, `>`
//! stairs down, `<` stairs up and `^` pit.

mod grid;
mod sampling;
mod tiled;

use std::io::{self, Write};

use super::ExportOptions;
use crate::dungeon::Dungeon;

const ROCK: u8 = b'#';
const FLOOR: u8 = b'.';
const DOOR: u8 = b'+';
const DOWN: u8 = b'>';
const UP: u8 = b'<';
const PIT: u8 = b'^';

pub(super) fn write(dungeon: &Dungeon, options: &ExportOptions, out: &mut dyn Write) -> io::Result<()> {
    let frame = tiled::Frame::of(dungeon);
    let levels = dungeon.plan.levels.iter().enumerate().filter(|&(index, _)| options.has_level(index));
    for (written, (index, level)) in levels.enumerate() {
        let grid = match level.tiles {
            Some(_) => frame.read(&dungeon.plan, index),
            None => sampling::sample(&dungeon.plan, index)?,
        };
        if written > 0 {
            writeln!(out)?;
        }
        for row in grid.cells.chunks(grid.width) {
            out.write_all(row)?;
            writeln!(out)?;
        }
    }
    Ok(())
}
