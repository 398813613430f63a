//! The JSON of donjon's Random Dungeon Generator, in which each cell is a set of bits.

mod stock;
mod rooms;

use std::collections::BTreeMap;

use glam::IVec2;
use serde_json::Value;

use super::json::{self, JsonPlace};
use super::title;
use crate::base::error::{Error, Result};
use crate::base::tiles::Rect;
use crate::base::words::capital;
use crate::stages::import::Map;
use crate::stages::import::plot::{Plot, Sign, places};
use crate::stages::sketch::{DoorKind, Label, SpaceKind, Topic};

const KEYS: [&str; 9] = [
    "cell_bit",
    "cells",
    "corridor_features",
    "details",
    "egress",
    "rooms",
    "settings",
    "stairs",
    "wandering_monsters",
];
/// The bits that put something on a cell. The first that is set wins.
const SIGNS: [(&str, Sign); 8] = [
    ("secret", Sign::Door(DoorKind::Secret)),
    ("locked", Sign::Door(DoorKind::Locked)),
    ("portcullis", Sign::Door(DoorKind::Portcullis)),
    ("trapped", Sign::Door(DoorKind::Plain)),
    ("door", Sign::Door(DoorKind::Plain)),
    ("arch", Sign::Door(DoorKind::Arch)),
    ("stair_down", Sign::Down),
    ("stair_up", Sign::Up),
];
const OTHER_BITS: [&str; 8] =
    ["room", "corridor", "room_id", "nothing", "block", "perimeter", "aperture", "label"];

pub(super) fn read(root: &JsonPlace) -> Result<Map> {
    let mut map = Map::default();
    root.check_keys(&KEYS, &mut map.warnings);
    let (mut plot, areas) = cells(root, &mut map.warnings)?;
    let mut margin = 0;
    if let Some(settings) = root.get("settings") {
        // Its own key `seed` is one slip from `bleed`.
        let used = ["name", "bleed", "dungeon_layout", "seed"];
        settings.check_slips(&used, &mut map.warnings);
        map.title = settings.text("name")?;
        let is_cave =
            settings.text("dungeon_layout")?.is_some_and(|layout| layout.eq_ignore_ascii_case("cavernous"));
        map.theme = is_cave.then_some("cavern").or(map.title.as_deref().and_then(title::theme));
        margin = if settings.text("bleed")?.is_some() { settings.whole("bleed")? } else { 0 };
    }
    let rooms: Vec<(u32, JsonPlace)> = root.get("rooms").iter().flat_map(numbered).collect();
    if rooms.iter().any(|(_, room)| room.get("contents").is_some()) {
        plot.areas[1..].iter_mut().for_each(|area| area.label.stock = Some(Vec::new()));
    }
    for (id, room) in &rooms {
        let Some((area, tiles)) = areas.get(id) else { continue };
        plot.areas[*area as usize].label.note = describe(room, &mut map.warnings)?;
        rooms::fill(&mut plot, room, *area as usize, tiles)?;
        rooms::doors(&mut plot, room, margin)?;
    }
    let features = root.get("corridor_features");
    for feature in features.iter().flat_map(|all| all.keys().into_iter().filter_map(|key| all.get(key))) {
        feature.check_keys(&["detail", "key", "marks", "summary"], &mut map.warnings);
        let text = feature.text("detail")?.or(feature.text("summary")?);
        for mark in feature.list("marks")? {
            let at = IVec2::new(mark.whole("col")?, mark.whole("row")?);
            if let Some(text) = text.as_ref().filter(|_| plot.is_open(at)) {
                plot.annotate(at, text);
                plot.remarks.extend(is_trap(text).then(|| (at, Topic::Trap, text.clone())));
            }
        }
    }
    let has_stair_up = places(plot.rect).any(|at| plot.sign(at) == Sign::Up);
    if let Some(way_out) = root.list("egress")?.next().filter(|_| !has_stair_up) {
        plot.start = Some(IVec2::new(way_out.whole("col")?, way_out.whole("row")?) + margin)
            .filter(|&at| plot.is_open(at));
    }
    let mut story = root.get("details").map_or(Vec::new(), |details| facts(details.value));
    story.extend(root.get("wandering_monsters").iter().flat_map(wandering));
    map.story = paragraph(story);
    Ok(Map { levels: vec![plot], ..map })
}

/// A feature of a corridor is a trap if it can be disabled, or has only a name, such as "Ceiling Pendulum".
fn is_trap(text: &str) -> bool {
    let mut long_words =
        text.split([':', ';']).take(1).flat_map(str::split_whitespace).filter(|word| word.len() > 4);
    let is_name = text.contains(' ')
        && !text.starts_with("A ")
        && !text.starts_with("An ")
        && !text.starts_with("The ");
    text.contains("to disable") || is_name && long_words.all(|word| word.starts_with(char::is_uppercase))
}

/// A heading, and a line for each roll of the die.
fn wandering(table: &JsonPlace) -> Vec<String> {
    let mut rolls: Vec<(&String, &Value)> = table.value.as_object().into_iter().flatten().collect();
    rolls.sort_by_key(|(roll, _)| roll.parse::<u32>().ok());
    let lines =
        rolls.iter().filter_map(|(roll, met)| Some(json::one_line(&format!("{roll}. {}", met.as_str()?))));
    (!rolls.is_empty()).then(|| "Wandering monsters:".to_owned()).into_iter().chain(lines).collect()
}

/// Each room with its id, which is its place in the list.
fn numbered<'a>(rooms: &JsonPlace<'a>) -> Vec<(u32, JsonPlace<'a>)> {
    let ids = (0..).zip(rooms.value.as_array().into_iter().flatten()).filter(|(_, room)| !room.is_null());
    ids.map(|(id, _)| id).zip(rooms.items().into_iter().flatten()).collect()
}

/// A set of 32 bits, which some programs write with a sign.
fn bits(value: &Value) -> Option<u32> {
    let is_word =
        |number: &f64| number.fract() == 0.0 && (f64::from(i32::MIN)..=u32::MAX.into()).contains(number);
    json::number(value).filter(is_word).map(|number| number as i64 as u32)
}

/// For each room's id, its area and its tiles.
type DonjonRooms = BTreeMap<u32, (u32, Vec<IVec2>)>;

fn cells(root: &JsonPlace, warnings: &mut Vec<String>) -> Result<(Plot, DonjonRooms)> {
    const BITS: &str = "a whole number of 32 bits";
    let masks = root.need("cell_bit")?;
    masks.check_keys(&[SIGNS.map(|(name, _)| name), OTHER_BITS].concat(), warnings);
    let mask = |name| masks.need(name).and_then(|mask| bits(mask.value).ok_or_else(|| mask.refuse(BITS)));
    let signs: Vec<(u32, Sign)> =
        SIGNS.iter().map(|&(name, sign)| Ok((mask(name)?, sign))).collect::<Result<_>>()?;
    let (room, corridor, room_id) = (mask("room")?, mask("corridor")?, mask("room_id")?);

    let cells = root.need("cells")?;
    let rows = cells.value.as_array().ok_or_else(|| cells.refuse("a list of rows"))?;
    let width = rows.first().and_then(Value::as_array).map_or(0, Vec::len);
    let mut plot = Plot::new(Rect::new(0, 0, width as i32, rows.len() as i32))?;
    let mut rooms: BTreeMap<u32, Vec<IVec2>> = BTreeMap::new();
    for (y, row) in (0..).zip(rows) {
        let uneven =
            || Error::input(format_args!("cells[{y}] must be a list of {width} cells, as the first row is"));
        for (x, value) in (0..).zip(row.as_array().filter(|row| row.len() == width).ok_or_else(uneven)?) {
            let wrong = || {
                Error::input(format_args!("cells[{y}][{x}] is {:.40}, but must be {BITS}", value.to_string()))
            };
            let (at, cell) = (IVec2::new(x, y), bits(value).ok_or_else(wrong)?);
            let sign = signs.iter().find(|(mask, _)| cell & mask != 0).map(|&(_, sign)| sign);
            if cell & (room | corridor) != 0 {
                plot.set(at, sign.unwrap_or(Sign::Floor));
            }
            if cell & room != 0 && !matches!(sign, Some(Sign::Door(_))) {
                rooms
                    .entry((cell & room_id).checked_shr(room_id.trailing_zeros()).unwrap_or(0))
                    .or_default()
                    .push(at);
            }
        }
    }
    let mut areas = BTreeMap::new();
    for (id, tiles) in rooms {
        let area = plot.add_area(Label::new(SpaceKind::Room));
        tiles.iter().for_each(|&at| plot.change(at, |tile| tile.area = area));
        areas.insert(id, (area, tiles));
    }
    Ok((plot, areas))
}

/// What is in a room, and the traps on its doors.
fn describe(room: &JsonPlace, warnings: &mut Vec<String>) -> Result<Option<String>> {
    room.check_slips(&["contents", "doors"], warnings);
    let mut lines = Vec::new();
    if let Some(contents) = room.get("contents") {
        contents.check_slips(&["summary", "detail"], warnings);
        lines = contents.get("detail").map_or(Vec::new(), |detail| facts(detail.value));
        if lines.is_empty() {
            lines.extend(contents.text("summary")?.filter(|summary| !summary.eq_ignore_ascii_case("empty")));
        }
    }
    let Some(doors) = room.get("doors") else { return Ok(paragraph(lines)) };
    doors.check_keys(&["north", "east", "south", "west"], warnings);
    for side in doors.keys() {
        for door in doors.list(side)? {
            door.check_slips(&["trap", "desc", "secret"], warnings);
            lines.extend(door.text("trap")?.map(|trap| format!("A door to the {side} is trapped. {trap}")));
        }
    }
    Ok(paragraph(lines))
}

/// A line such as "Room features: A well" for each key of an object that holds words.
fn facts(object: &Value) -> Vec<String> {
    let fact = |(key, value): (&String, &Value)| {
        let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let parts =
            items.iter().filter_map(Value::as_str).filter(|part| part.contains(char::is_alphanumeric));
        let parts: Vec<String> = parts.map(json::one_line).collect();
        let name = capital(&json::one_line(&key.replace('_', " ")));
        (!name.is_empty() && !parts.is_empty()).then(|| format!("{name}: {}", parts.join("; ")))
    };
    object.as_object().into_iter().flatten().filter_map(fact).collect()
}

fn paragraph(lines: Vec<String>) -> Option<String> {
    (!lines.is_empty()).then(|| lines.join("\n"))
}
