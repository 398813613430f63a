//! The floor plan as text, with a blank line between levels: `#` rock, `.` floor, `+` door, `>`
//! stairs down, `<` stairs up, `^` pit, `~` water, `O` column and `@` the start.

mod grid;
mod features;
mod sampling;
mod tiled;

use std::io::{self, Write};

use glam::DVec2;

use super::ExportOptions;
use crate::dungeon::Dungeon;
use crate::stages::plan::{Plan, Storey};

const ROCK: u8 = b'#';
const FLOOR: u8 = b'.';
const DOOR: u8 = b'+';
const DOWN: u8 = b'>';
const UP: u8 = b'<';
const PIT: u8 = b'^';
const WATER: u8 = b'~';
const COLUMN: u8 = b'O';
const START: u8 = b'@';

pub(super) fn write(dungeon: &Dungeon, options: &ExportOptions, out: &mut dyn Write) -> io::Result<()> {
    let frame = tiled::TileFrame::of(dungeon);
    let levels = dungeon.plan.levels.iter().enumerate().filter(|&(index, _)| options.has_level(index));
    for (written, (index, level)) in levels.enumerate() {
        let mut grid = match level.tiles {
            Some(_) => frame.read(&dungeon.plan, index),
            None => sampling::sample(&dungeon.plan, index)?,
        };
        grid.mark_features(dungeon, index);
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

/// Where each door of a level meets its two walls.
fn door_spans(plan: &Plan, level: &Storey) -> impl Iterator<Item = [DVec2; 2]> {
    plan.sectors_on(level).filter_map(|sector| Some(plan.doorways[plan.doorway_at(sector)?].span))
}

/// The sectors of the tunnels that lead to a level's stairs.
fn tunnels(plan: &Plan, level: &Storey) -> impl Iterator<Item = usize> {
    plan.sectors_on(level).filter(|&sector| plan.spaces[plan.sectors[sector].space].has_tag("landing"))
}
