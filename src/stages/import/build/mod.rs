//! Turns a map's tiles into sketches: fits the stairs and pits, finds the start and what can be
//! reached from it, and cuts the floor into patches.

mod flight;
mod course;
mod digging;
mod doors;
mod round;
mod shaped;
mod patches;
mod stairs;

use glam::IVec2;

use self::flight::Flight;
use super::Map;
use super::plot::{Plot, Sign, around, places};
use crate::base::tiles::{Cell, Rect, TileMap, Tiles};
use crate::stages::sketch::Sketch;

/// The rock that is left around the longest flight outside a map, in tiles.
const MARGIN: i32 = 5;

/// Where in the dungeon a map stands.
#[derive(Clone, Copy)]
pub(super) struct Setting {
    /// How many of its levels are built.
    pub levels: usize,
    /// The height from one floor to the next, in millimetres.
    pub storey: i32,
    /// Whether no other level lies over it, and none under it, so that its stairs lead out there.
    pub is_top: bool,
    pub is_bottom: bool,
}

/// One level, and the warnings about it. `cell` is the width of a tile in millimetres.
pub(super) fn sketch(map: &Map, level: usize, setting: Setting, cell: i32) -> (Sketch, Vec<String>) {
    let length = flight::tiles_to_climb(setting.storey, cell);
    let margin =
        if setting.levels > 1 || !setting.is_top || !setting.is_bottom { length + MARGIN } else { 0 };
    let drawn = &map.levels[..setting.levels.min(map.levels.len())];
    let mut plots: Vec<Plot> = drawn.iter().map(|plot| plot.widened(plot.rect.grown(margin))).collect();
    let flights = stairs::fit(&mut plots, setting, length);
    dig_pits(&mut plots);
    let course = course::plot(&mut plots, &flights);
    let mut sketch =
        patches::cut(&mut plots, level, &flights, &course, drawn[level].rect, [cell, setting.storey]);
    sketch.spaces.iter_mut().for_each(|label| label.theme = map.theme.map(String::from));
    sketch.is_joined = level > 0;
    (sketch, plots[level].warnings().collect())
}

/// The fewest tiles of any flight that is drawn in the same place on both of its levels.
pub(super) fn shortest_flight(map: &Map) -> Option<i32> {
    let on_both = map.levels.windows(2).flat_map(|pair| {
        pair[0].groups(|at| (pair[0].sign(at) == Sign::Down && pair[1].sign(at) == Sign::Up).then_some(()))
    });
    on_both.map(around).map(|rect| rect.width.max(rect.height)).min()
}

fn dig_pits(plots: &mut [Plot]) {
    for level in 0..plots.len() {
        let (above, below) = plots.split_at_mut(level + 1);
        let plot = &mut above[level];
        for at in places(plot.rect) {
            if plot.sign(at) != Sign::Pit {
                continue;
            }
            let Some(lower) = below.first_mut().filter(|lower| lower.is_plain(at)) else {
                plot.set(at, Sign::Floor);
                plot.warn(at, "a pit with no plain floor under it is filled in");
                continue;
            };
            lower.set(at, Sign::UnderPit);
            if !plot.has_way_round(Rect::new(at.x, at.y, 1, 1)) {
                plot.warn(at, "a pit leaves no way round it, so it has to be jumped");
            }
        }
    }
}

/// A level's floor as it was drawn, counted from the corner of the map.
pub(super) fn tile_map(plot: &Plot) -> TileMap {
    let (corner, mut tiles) =
        (IVec2::new(plot.rect.x, plot.rect.y), Tiles::new(plot.rect.width, plot.rect.height));
    for at in places(plot.rect) {
        let cell = match plot.sign(at) {
            Sign::Rock => Cell::Rock,
            Sign::Door(_) => Cell::Door,
            Sign::Column => Cell::Pillar,
            _ => Cell::Floor,
        };
        tiles.set(at.x - corner.x, at.y - corner.y, cell, plot.tile(at).area as usize);
    }
    let mut rooms = plot.groups(|at| plot.is_room(at).then(|| plot.tile(at).area));
    rooms.sort_by_key(|room| plot.tile(room[0]).area);
    let rects: Vec<Rect> =
        rooms.into_iter().map(|room| around(room.into_iter().map(|at| at - corner))).collect();
    TileMap::from_tiles(&tiles, &rects)
}
