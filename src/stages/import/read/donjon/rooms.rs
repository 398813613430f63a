//! What donjon says of a room beyond its cells: its shape, its contents and its doors.

use glam::IVec2;

use super::stock;
use crate::base::error::Result;
use crate::base::words::words_of;
use crate::stages::import::plot::{Plot, RoomForm, Sign, around, places};
use crate::stages::import::read::json::JsonPlace;
use crate::stages::sketch::{DoorKind, Topic};

/// Gives a room its shape and its contents.
pub(super) fn fill(plot: &mut Plot, room: &JsonPlace, area: usize, tiles: &[IVec2]) -> Result<()> {
    let rect = around(tiles.iter().copied());
    let middle = IVec2::new(rect.x * 2 + rect.width, rect.y * 2 + rect.height) / 2;
    let shape = match room.text("shape")?.unwrap_or_default().to_lowercase().as_str() {
        "circle" => Some(RoomForm::Circle),
        "polygon" => Some(RoomForm::Polygon(room.whole("polygon")?.clamp(3, 24) as u32)),
        _ => None,
    };
    let is_own = |at: IVec2| plot.sign(at) == Sign::Floor && plot.tile(at).area as usize == area;
    let fits = |at: IVec2| if rect.contains(at.x, at.y) { is_own(at) } else { !plot.is_room(at) };
    if shape.is_some() && rect.width == rect.height && rect.width > 2 && places(rect.grown(1)).all(fits) {
        (plot.areas[area].round, plot.areas[area].shape) = (Some(rect), shape);
    } else if shape.is_some() {
        plot.warn(middle, "a round or many-sided room keeps its cells, as they are no square of bare floor");
    }
    let Some(contents) = room.get("contents") else { return Ok(()) };
    plot.areas[area].label.stock = Some(stock::things(&contents));
    let nearest = tiles.iter().min_by_key(|at| at.distance_squared(middle + 1)).copied().unwrap_or(middle);
    plot.remarks.extend(stock::traps(&contents).into_iter().map(|text| (nearest, Topic::Trap, text)));
    Ok(())
}

/// Keeps what is written about a room's doors. A trapped door's lock is only in its description.
pub(super) fn doors(plot: &mut Plot, room: &JsonPlace, margin: i32) -> Result<()> {
    let Some(sides) = room.get("doors") else { return Ok(()) };
    for side in sides.keys() {
        for door in sides.list(side)? {
            let at = IVec2::new(door.whole("col")?, door.whole("row")?) + margin;
            // A door between two rooms is in the lists of both.
            if !matches!(plot.sign(at), Sign::Door(_)) || plot.remarks.iter().any(|remark| remark.0 == at) {
                continue;
            }
            let (description, trap) = (door.text("desc")?, door.text("trap")?);
            let is_locked = description.iter().flat_map(|text| words_of(text)).any(|word| word == "locked");
            if is_locked && plot.sign(at) == Sign::Door(DoorKind::Plain) {
                plot.set(at, Sign::Door(DoorKind::Locked));
            }
            let told = [description, door.text("secret")?, trap.as_ref().map(|trap| format!("Trap: {trap}"))];
            let note =
                Some(Vec::from_iter(told.into_iter().flatten()).join(". ")).filter(|note| !note.is_empty());
            plot.remarks.extend(note.map(|note| (at, Topic::Door, note)));
            plot.remarks.extend(trap.map(|trap| (at, Topic::Trap, trap)));
        }
    }
    Ok(())
}
