//! Judges a finished map by its tiles alone.

use glam::IVec2;
use pathfinding::prelude::bfs_reach;

use super::super::rock::Extent;
use super::{VaultMap, Vaults, map_of};
use crate::base::tiles::{Cell, STEPS};
use crate::recipe::Recipe;
use crate::stages::layout::shapes::Dictionary;
use crate::stages::layout::shapes::Shape;
use crate::theme::Family;

fn beside(at: IVec2) -> [IVec2; 4] {
    STEPS.map(|step| at + IVec2::from(step))
}

fn walk(map: &VaultMap, start: IVec2, allowed: impl Fn(usize) -> bool) -> impl Iterator<Item = IVec2> {
    let is_open = move |at: &IVec2| {
        map.tiles.cell(at.x, at.y) != Cell::Pillar && map.tiles.label(at.x, at.y).is_some_and(&allowed)
    };
    bfs_reach(start, move |&at| beside(at).into_iter().filter(&is_open).collect::<Vec<_>>())
}

/// The tiles that one can walk to from a room, over `allowed` labels.
pub(super) fn reached(map: &VaultMap, room: usize, allowed: impl Fn(usize) -> bool) -> Vec<IVec2> {
    let is_floor =
        |at: &IVec2| map.tiles.cell(at.x, at.y) == Cell::Floor && map.tiles.label(at.x, at.y) == Some(room);
    walk(map, map.rooms[room].places().find(is_floor).unwrap(), allowed).collect()
}

fn theme_of(map: &VaultMap, label: usize) -> Family {
    Family::named(map.labels[label].theme.as_deref().unwrap()).unwrap()
}

/// The first rule that a tile breaks, if any.
fn broken_at(map: &VaultMap, at: IVec2) -> Option<&'static str> {
    let (cell, label) = (|at: IVec2| map.tiles.cell(at.x, at.y), |at: IVec2| map.tiles.label(at.x, at.y));
    let own = label(at)?;
    let room = |at: IVec2| label(at).filter(|&label| label < map.rooms.len());
    let is_corridor = |at: IVec2| label(at).is_some() && room(at).is_none();
    let mut around = Extent { min: at, max: at }.grown(1).places();
    let [north, east, south, west] = beside(at).map(|at| cell(at) == Cell::Rock);
    let is_door = cell(at) == Cell::Door;
    let size = IVec2::new(map.tiles.width(), map.tiles.height());
    let rules = [
        ("the border is rock", at.min_element() > 0 && (size - at).min_element() > 1),
        ("a door is in a straight passage", !is_door || (north == south && east == west && north != east)),
        (
            "a door leads from a corridor into a room",
            !is_door
                || (is_corridor(at)
                    && beside(at).iter().any(|&at| room(at).is_some() && cell(at) == Cell::Floor)),
        ),
        (
            "nothing but a door touches a room",
            is_door || around.all(|near| room(near).is_none_or(|room| room == own)),
        ),
        ("corridors are one tile wide", !Extent { min: at, max: at + 1 }.places().all(is_corridor)),
        (
            "no corridor is a dead end",
            !is_corridor(at) || [north, east, south, west].iter().filter(|&&rock| rock).count() < 3,
        ),
        (
            "themes keep to the table",
            beside(at)
                .into_iter()
                .filter_map(label)
                .all(|other| theme_of(map, own).may_touch(theme_of(map, other))),
        ),
        (
            "no hewn stretch is a scrap",
            map.labels[own].tags != ["hewn"] || walk(map, at, |label| label == own).take(3).count() == 3,
        ),
    ];
    rules.into_iter().find(|(_, holds)| !holds).map(|(rule, _)| rule)
}

/// Whether a room's floor and doors are those of one of `shapes`.
fn is_one_of(map: &VaultMap, room: usize, mut shapes: impl Iterator<Item = Shape>) -> bool {
    let area = map.rooms[room];
    let own = |at: IVec2| {
        if map.tiles.label(at.x, at.y) == Some(room) { map.tiles.cell(at.x, at.y) } else { Cell::Rock }
    };
    shapes.any(|shape| {
        let fits = |at: IVec2| {
            let is_exit = || shape.exits.iter().any(|exit| exit.door == at - area.min);
            shape.cell(at - area.min) == own(at) && (map.tiles.cell(at.x, at.y) != Cell::Door || is_exit())
        };
        shape.size == area.max - area.min + 1 && area.grown(1).places().all(fits)
    })
}

#[track_caller]
pub(super) fn keeps_the_rules(recipe: &Recipe) {
    let (map, given, repeat) = (map_of(recipe), recipe.group::<Vaults>(None), recipe.arguments());
    let broken = map.tiles.places().find_map(|at| Some((at, broken_at(&map, at.into())?)));
    assert_eq!(broken, None, "{repeat}");
    let floor = map.tiles.places().filter(|&(x, y)| matches!(map.tiles.cell(x, y), Cell::Floor | Cell::Door));
    assert_eq!(reached(&map, 0, |_| true).len(), floor.count(), "{repeat}");
    let dictionary = Dictionary::read(&given.shapes, "shapes").unwrap();
    for room in 0..map.rooms.len() {
        let (theme, symmetries) = (theme_of(&map, room), if given.mirror { 8 } else { 4 });
        assert!(given.themes.iter().any(|name| name == theme.name()), "{repeat}");
        let entries = dictionary.of(theme);
        let named =
            entries.iter().filter(|entry| map.labels[room].name.as_ref().unwrap().starts_with(&entry.name));
        let shapes = named.flat_map(|entry| (0..symmetries).map(|turn| entry.shape.turned(turn)));
        let is_merge = given.merge_chance > 0.0 && map.labels[room].tags == ["merged"];
        assert!(is_merge || is_one_of(&map, room, shapes), "room {room}: {repeat}");
    }
}
