//! The floor plan and its meaning as JSON.

mod edits;
mod floors;
mod walk;

use std::io::{self, Write};

use glam::DVec2;
use serde_json::{Value, json};

pub(crate) use self::edits::typed_changes;
pub(super) use self::walk::walk_graph;
use super::ExportOptions;
use crate::base::geom::{Point, metres};
use crate::dungeon::{Door, Dungeon, Marker, Room};
use crate::recipe::{CHECKSUM, Checksum, DUNGEON_FORMAT, DUNGEON_VERSION};
use crate::stages::furnish::TrapKind;
use crate::stages::plan::{Plan, door_id, pit_id};
use crate::stages::sketch::SpaceKind;

pub(super) fn write(dungeon: &Dungeon, options: &ExportOptions, out: &mut dyn Write) -> io::Result<()> {
    let options = options.clone().levels([]);
    let (mut document, embedded) = (document(dungeon, &options), dungeon.recipe.embedded(&options));
    document["recipe"] = json!(embedded.table);
    if let Some(lacks) = embedded.lacks {
        document["lacks"] = json!(lacks);
    }
    document[CHECKSUM] = json!(Checksum::of_export(&document).to_string());
    serde_json::to_writer(&mut *out, &document)?;
    writeln!(out)
}

/// The dungeon, with a place for its recipe.
fn document(dungeon: &Dungeon, options: &ExportOptions) -> Value {
    let (plan, contents) = (&dungeon.plan, &dungeon.contents);
    let passages = plan.passages();
    let level = |index: usize| {
        let spaces = |kind| {
            plan.levels[index].spaces.clone().filter(move |&space| plan.spaces[space].label.kind == kind)
        };
        let doors = dungeon.doors().filter(|door| plan.level_of(plan.doorways[door.doorway].sector) == index);
        let pits = (0..plan.pits.len()).filter(|&pit| plan.level_of(plan.pits[pit].top) == index);
        let markers = dungeon
            .markers()
            .filter(|marker| plan.spaces[contents.markers[marker.index].space].level == index);
        json!({
            "elevation": metres(plan.levels[index].elevation),
            "layout": dungeon.recipe.layout(Some(index as u32 + 1)).name,
            "rooms": spaces(SpaceKind::Room).map(|index| room(dungeon, &passages, index)).collect::<Value>(),
            "corridors": spaces(SpaceKind::Corridor).map(|index| space(dungeon, index)).collect::<Value>(),
            "doors": doors.map(door).collect::<Value>(),
            "stairs": spaces(SpaceKind::Stair).map(|index| stair(dungeon, index)).collect::<Value>(),
            "pits": pits.map(|index| pit(dungeon, index)).collect::<Value>(),
            "markers": markers.map(marker).collect::<Value>(),
        })
    };
    let mut document = json!({
        "format": DUNGEON_FORMAT,
        "version": DUNGEON_VERSION,
        "recipe": null,
        "title": dungeon.title(),
        "story": dungeon.story(),
        "start": {"room": plan.spaces[plan.entrance].id(), "at": point(contents.start.at), "facing": point(contents.facing)},
        "exit": {"room": space_id(plan, contents.exit.sector), "at": point(contents.exit.at)},
        "way_in": plan.gate.map(|wall| way_in(plan, wall)),
        "climax": contents.climax.map(|climax| json!({"room": plan.spaces[climax.room].id(), "quiet": climax.quiet.map(|room| plan.spaces[room].id())})),
        "figures": dungeon.figures(),
        "levels": (0..plan.levels.len()).map(level).collect::<Value>(),
    });
    if options.walk_graph {
        document["walk_graph"] = walk_graph(dungeon, options);
    }
    document
}

/// `from` and `to` are the ends of the wall that has the gate.
fn way_in(plan: &Plan, wall: usize) -> Value {
    let (space, [from, to]) = (
        &plan.spaces[plan.sectors[plan.sector_of(wall)].space],
        plan.ends(wall).map(|end| end.metres().to_array()),
    );
    json!({"kind": if space.label.kind == SpaceKind::Stair { "stair" } else { "gate" }, "space": space.id(), "from": from, "to": to})
}

fn space_id(plan: &Plan, sector: usize) -> String {
    plan.spaces[plan.sectors[sector].space].id()
}

/// To the nearest millimetre.
fn point(at: DVec2) -> [f64; 2] {
    Point::near(at).metres().to_array()
}

fn space(dungeon: &Dungeon, index: usize) -> Value {
    let space = &dungeon.plan.spaces[index];
    let ring =
        |ring: Vec<Point>| ring.into_iter().map(|corner| corner.metres().to_array()).collect::<Vec<_>>();
    let mut rings = dungeon.plan.rings(index).into_iter().map(ring);
    json!({
        "id": space.id(),
        "uid": space.uid.to_string(),
        "theme": dungeon.theme_of(index).name,
        "tags": space.label.tags,
        "note": space.label.note,
        "outline": rings.next(),
        "holes": rings.collect::<Vec<_>>(), "floors": floors::of(dungeon, index),
    })
}

fn room(dungeon: &Dungeon, passages: &[Option<[usize; 2]>], index: usize) -> Value {
    let (plan, furnished) = (&dungeon.plan, &dungeon.contents.spaces[index]);
    let exits = plan.openings(index).into_iter().map(|opening| {
        json!({
            "direction": opening.compass(),
            "at": point(opening.at),
            "to": plan.spaces[opening.to].id(),
            "door": opening.doorway.map(door_id),
            "room": plan.destination(passages, index, &opening).map(|room| plan.spaces[room].id()),
        })
    });
    let mut room = space(dungeon, index);
    room["name"] = json!(furnished.name);
    room["centre"] = json!(point(furnished.centre.at));
    room["purpose"] = json!(Room { dungeon, space: index }.purpose());
    room["danger"] = json!(Room { dungeon, space: index }.danger());
    room["exits"] = exits.collect();
    room
}

fn door(door: Door) -> Value {
    let [from, to] = door.span();
    json!({
        "id": door.id(), "uid": door.uid(), "kind": door.kind().name(), "key": door.key(),
        "opens_from": door.opens_from(), "from": from, "to": to, "between": door.between(), "note": door.note(),
    })
}

/// `from` is the middle of its top, and `to` of its foot. An end that leads out has null in `between`.
fn stair(dungeon: &Dungeon, index: usize) -> Value {
    let (plan, ends) = (&dungeon.plan, dungeon.plan.stair_ends(index));
    let [from, to] = ends.map(|edge| point(plan.ends(edge).map(Point::metres).iter().sum::<DVec2>() / 2.0));
    let mut stair = space(dungeon, index);
    (stair["from"], stair["to"]) = (json!(from), json!(to));
    stair["steps"] = json!(plan.spaces[index].sectors.len() + 1);
    stair["between"] = json!(ends.map(|edge| plan.across(edge).map(|landing| space_id(plan, landing))));
    stair
}

fn pit(dungeon: &Dungeon, index: usize) -> Value {
    let (plan, pit) = (&*dungeon.plan, dungeon.plan.pits[index]);
    let outline: Vec<_> = plan.outline(pit.top).iter().map(|corner| corner.metres().to_array()).collect();
    json!({
        "id": pit_id(index), "uid": pit.uid.to_string(), "outline": outline, "lid": dungeon.contents.has_lid(plan, pit.top),
        "between": ([pit.top, pit.bottom].map(|sector| space_id(plan, sector))),
    })
}

fn marker(marker: Marker) -> Value {
    let spot = marker.dungeon.contents.markers[marker.index].spot;
    let room = space_id(&marker.dungeon.plan, spot.sector);
    let door = marker.dungeon.plan.doorway_at(spot.sector).map(door_id);
    json!({
        "uid": marker.uid(),
        "kind": marker.kind().name(), "at": point(spot.at), "room": room, "rank": marker.rank(), "key": marker.key(),
        "trap": marker.trap().map(TrapKind::name), "door": door, "note": marker.note(),
    })
}
