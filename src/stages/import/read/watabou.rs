//! The JSON of Watabou's One Page Dungeon. The floor is a union of rectangles, and a door is a cell.

use glam::{DVec2, IVec2};

use super::json::JsonPlace;
use super::title;
use crate::base::error::{Error, Result};
use crate::base::limits::MOST_TILES;
use crate::base::tiles::Rect;
use crate::base::words::words_of;
use crate::stages::import::Map;
use crate::stages::import::plot::{Plot, Sign, WAYS, around, places};
use crate::stages::sketch::{DoorKind, Label, SpaceKind};

const KEYS: [&str; 8] = ["version", "title", "story", "rects", "doors", "notes", "columns", "water"];
const NEWEST: u32 = 1;
/// The type of door that stands for steps, which the file gives no height.
const STEPS: i32 = 9;
/// The type of the great door, which is locked if a note speaks of its keyholes.
const GATE: i32 = 5;
/// What each type of door is.
const DOORS: [Sign; 10] = [
    Sign::Floor,
    Sign::Door(DoorKind::Plain),
    Sign::Door(DoorKind::Arch),
    Sign::Up,
    Sign::Door(DoorKind::Portcullis),
    Sign::Door(DoorKind::Plain),
    Sign::Door(DoorKind::Secret),
    Sign::Door(DoorKind::Plain),
    Sign::Down,
    Sign::Floor,
];

struct WatabouRect {
    rect: Rect,
    is_round: bool,
    is_ending: bool,
}

struct WatabouNote {
    at: IVec2,
    text: String,
    number: Option<u32>,
}

pub(super) fn read(root: &JsonPlace) -> Result<Map> {
    let mut map = Map { title: root.text("title")?, story: root.text("story")?, ..Map::default() };
    map.theme = map.title.as_deref().and_then(title::theme);
    let warnings = &mut map.warnings;
    let version = root.text("version")?.unwrap_or_default();
    if version
        .split('.')
        .next()
        .and_then(|major| major.parse::<u32>().ok())
        .is_some_and(|major| major > NEWEST)
    {
        warnings.push(format!(
            "it is from a newer One Page Dungeon, {version:.20}, and is read as version {NEWEST}"
        ));
    }
    root.check_keys(&KEYS, warnings);
    let mut blocks: Vec<WatabouRect> =
        root.need("rects")?.items()?.map(|rect| block(&rect, warnings)).collect::<Result<_>>()?;
    let doors: Vec<(IVec2, i32)> =
        root.need("doors")?.items()?.map(|node| door(&node, warnings)).collect::<Result<_>>()?;
    let notes: Vec<WatabouNote> =
        root.list("notes")?.map(|node| note(&node, warnings)).collect::<Result<_>>()?;

    let corners = blocks
        .iter()
        .flat_map(|WatabouRect { rect, .. }| [(rect.x, rect.y), (rect.right() - 1, rect.bottom() - 1)]);
    let mut plot =
        Plot::new(around(corners.map(IVec2::from).chain(doors.iter().map(|door| door.0))).grown(1))?;
    if blocks.iter().map(|block| block.rect.width as u64 * block.rect.height as u64).sum::<u64>()
        > 2 * MOST_TILES
    {
        return Err(Error::input(format_args!(
            "has rects that overlap to more than the limit of {MOST_TILES} tiles"
        )));
    }
    // Rooms with a note come first, so that they keep their numbers.
    let mut numbers = vec![u32::MAX; plot.tile_count()];
    for note in &notes {
        plot.index(note.at).zip(note.number).into_iter().for_each(|(index, number)| numbers[index] = number);
    }
    blocks.sort_by_cached_key(|block| {
        places(block.rect).filter_map(|at| plot.index(at)).map(|index| numbers[index]).min()
    });
    let areas: Vec<u32> = blocks.iter().map(|block| lay(&mut plot, block)).collect();
    let is_locked = doors.iter().any(|door| door.1 == GATE)
        && notes.iter().any(|note| words_of(&note.text).any(|word| word.starts_with("keyhole")));
    doors.iter().for_each(|&(at, kind)| hang(&mut plot, at, kind, is_locked));
    for (block, area) in blocks.iter().zip(areas).filter(|(block, _)| block.is_round) {
        round(&mut plot, block.rect, area);
    }
    for note in notes.iter().filter(|note| !note.text.is_empty()) {
        write(&mut plot, note, &mut map.story, is_locked);
    }
    for column in root.list("columns")? {
        plot.columns.push(point(&column, warnings)?);
    }
    for water in root.list("water")? {
        plot.change(point(&water, warnings)?.floor().as_ivec2(), |tile| {
            tile.is_wet = tile.sign != Sign::Rock
        });
    }
    plot.start = Some(IVec2::ZERO).filter(|&origin| plot.sign(origin) == Sign::Up);
    Ok(Map { levels: vec![plot], ..map })
}

fn block(node: &JsonPlace, warnings: &mut Vec<String>) -> Result<WatabouRect> {
    node.check_keys(&["x", "y", "w", "h", "rotunda", "ending"], warnings);
    let side = |key| match node.whole(key)? {
        side @ 1.. => Ok(side),
        _ => Err(node.need(key)?.refuse("at least 1")),
    };
    let rect = Rect::new(node.whole("x")?, node.whole("y")?, side("w")?, side("h")?);
    Ok(WatabouRect { rect, is_round: node.switch("rotunda")?, is_ending: node.switch("ending")? })
}

/// Its `dir` is not needed, since the floor beside it tells as much.
fn door(node: &JsonPlace, warnings: &mut Vec<String>) -> Result<(IVec2, i32)> {
    node.check_keys(&["x", "y", "dir", "type"], warnings);
    Ok((IVec2::new(node.whole("x")?, node.whole("y")?), node.whole("type")?))
}

fn note(node: &JsonPlace, warnings: &mut Vec<String>) -> Result<WatabouNote> {
    node.check_keys(&["text", "ref", "pos"], warnings);
    Ok(WatabouNote {
        at: point(&node.need("pos")?, warnings)?.floor().as_ivec2(),
        text: node.text("text")?.unwrap_or_default(),
        number: node.text("ref")?.and_then(|number| number.parse().ok()),
    })
}

fn point(node: &JsonPlace, warnings: &mut Vec<String>) -> Result<DVec2> {
    node.check_keys(&["x", "y"], warnings);
    Ok(DVec2::new(node.real("x")?, node.real("y")?))
}

/// Gives its area. What is one cell wide is corridor.
fn lay(plot: &mut Plot, block: &WatabouRect) -> u32 {
    let tags = if block.is_ending { vec!["ending"] } else { Vec::new() };
    let is_room = block.rect.width.min(block.rect.height) > 1;
    let area = if is_room { plot.add_area(Label { tags, ..Label::new(SpaceKind::Room) }) } else { 0 };
    for at in places(block.rect) {
        plot.change(at, |tile| {
            (tile.sign, tile.area) = (Sign::Floor, if tile.area == 0 { area } else { tile.area })
        });
    }
    area
}

fn hang(plot: &mut Plot, at: IVec2, kind: i32, is_gate_locked: bool) {
    let new = usize::try_from(kind).ok().and_then(|kind| DOORS.get(kind)).copied().unwrap_or_else(|| {
        plot.warn(at, "a door of an unknown type, maybe from a newer version, is a plain door");
        Sign::Door(DoorKind::Plain)
    });
    let new = if kind == GATE && is_gate_locked { Sign::Door(DoorKind::Locked) } else { new };
    let old = plot.sign(at);
    // What bars the way matters most.
    let rank = |sign| match sign {
        Sign::Rock | Sign::Floor => 0,
        Sign::Door(DoorKind::Arch) => 1,
        Sign::Door(DoorKind::Locked) => 4,
        Sign::Door(_) => 3,
        _ => 2,
    };
    // Stairs that share a cell with a door lie behind it, if there is rock for them.
    let stairs = [old, new].into_iter().find(|sign| matches!(sign, Sign::Up | Sign::Down));
    let is_clear = |way: &IVec2| {
        plot.is_open(at - way)
            && (1..=2).all(|far| (-1..=1).all(|side| !plot.is_open(at + way * far + way.perp() * side)))
    };
    let behind =
        WAYS.into_iter().find(is_clear).filter(|_| rank(old).min(rank(new)) == 2 && rank(old) != rank(new));
    if let Some((stairs, way)) = stairs.zip(behind) {
        plot.set(at + way, stairs);
    } else if rank(old).min(rank(new)) > 0 && old != new {
        plot.warn(at, "of two doors or stairs on one cell, only one is built");
    }
    if rank(new) >= rank(old) {
        let area =
            if kind == STEPS { plot.add_area(Label::new(SpaceKind::Corridor).tagged("steps")) } else { 0 };
        plot.change(at, |tile| (tile.sign, tile.area) = (new, area));
    }
}

/// A circle meets the rock around it only at the middles of its sides.
fn round(plot: &mut Plot, rect: Rect, area: u32) {
    let middle = IVec2::new(rect.x, rect.y) + rect.width / 2;
    let mouths = WAYS.map(|way| middle + way * (rect.width / 2 + 1));
    let fits = |at: IVec2| match rect.contains(at.x, at.y) {
        true => plot.sign(at) == Sign::Floor && plot.tile(at).area == area,
        false => !plot.is_open(at) || mouths.contains(&at) && !plot.is_room(at),
    };
    if area > 0 && rect.width == rect.height && rect.width % 2 == 1 && places(rect.grown(1)).all(fits) {
        plot.areas[area as usize].round = Some(rect);
    } else {
        plot.warn(middle, "a round room stays square, as it is not an odd square with doors only mid-side");
    }
}

/// A note that is on no floor goes to the story.
fn write(plot: &mut Plot, note: &WatabouNote, story: &mut Option<String>, has_keys: bool) {
    if !plot.is_open(note.at) {
        let story = story.get_or_insert_default();
        return story.extend([if story.is_empty() { "" } else { "\n" }, &note.text]);
    }
    plot.annotate(note.at, &note.text);
    if has_keys && words_of(&note.text).any(|word| word == "key") {
        let area = plot.tile(note.at).area as usize;
        plot.areas[area].label.keys += 1;
    }
}
