//! The floor plan and its meaning as JSON.

use std::io::{self, Write};

use glam::{DVec2, Vec3Swizzles};
use serde_json::{Value, json};

use super::ExportOptions;
use crate::dungeon::{Door, Dungeon, Marker, Room};
use crate::geom::{Point, metres};
use crate::plan::{Plan, door_id, pit_id};
use crate::recipe::{DUNGEON_FORMAT, DUNGEON_VERSION};
use crate::sketch::SpaceKind;

pub(super) fn write(dungeon: &Dungeon, options: &ExportOptions, out: &mut dyn Write) -> io::Result<()> {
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
            "pits": pits.map(|index| pit(plan, index)).collect::<Value>(),
            "markers": markers.map(marker).collect::<Value>(),
        })
    };
    let mut document = json!({
        "format": DUNGEON_FORMAT,
        "version": DUNGEON_VERSION,
        "recipe": dungeon.recipe.table(),
        "title": dungeon.title(),
        "story": dungeon.story(),
        "start": {"room": plan.spaces[plan.entrance].id(), "at": point(contents.start.at), "facing": point(contents.facing)},
        "exit": {"room": space_id(plan, contents.exit.sector), "at": point(contents.exit.at)},
        "levels": (0..plan.levels.len()).map(level).collect::<Value>(),
    });
    if options.walk_graph {
        document["walk_graph"] = walk_graph(dungeon);
    }
    serde_json::to_writer(&mut *out, &document)?;
    writeln!(out)
}

pub(super) fn walk_graph(dungeon: &Dungeon) -> Value {
    let (plan, walk) = (&dungeon.plan, dungeon.walk());
    let node = |(index, node): (u32, &crate::walk::Node)| {
        let [x, z] = point(node.at.xz());
        let spaces = node.sectors.map(|sector| space_id(plan, sector as usize));
        json!({"at": [x, node.at.y, z], "spaces": spaces, "parts": walk.parts_at(index), "door": node.doorway.map(|doorway| door_id(doorway as usize))})
    };
    json!({
        "nodes": (0..).zip(&walk.graph.nodes).map(node).collect::<Value>(),
        "links": walk.graph.links().collect::<Vec<_>>(),
        "parts": walk.summaries().map(|(openings, costs)| json!({"openings": openings, "costs": costs})).collect::<Value>(),
    })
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
        "theme": dungeon.contents.spaces[index].theme.name(),
        "tags": space.label.tags,
        "note": space.label.note,
        "outline": rings.next(),
        "holes": rings.collect::<Vec<_>>(),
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
    json!({"id": door.id(), "kind": door.kind().name(), "key": door.key(), "from": from, "to": to, "between": door.between(), "note": door.note()})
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

fn pit(plan: &Plan, index: usize) -> Value {
    let pit = plan.pits[index];
    let outline: Vec<_> = plan.outline(pit.top).iter().map(|corner| corner.metres().to_array()).collect();
    json!({"id": pit_id(index), "outline": outline, "between": ([pit.top, pit.bottom].map(|sector| space_id(plan, sector)))})
}

fn marker(marker: Marker) -> Value {
    let spot = marker.dungeon.contents.markers[marker.index].spot;
    let room = space_id(&marker.dungeon.plan, spot.sector);
    let door = marker.dungeon.plan.doorway_at(spot.sector).map(door_id);
    json!({
        "kind": marker.kind().name(), "at": point(spot.at), "room": room, "rank": marker.rank(), "key": marker.key(),
        "door": door, "note": marker.note(),
    })
}
