//! A small step of a slider leaves things who they are.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use serde_json::Value as Json;

use super::{recipe, sound};
use crate::base::geom::{self, Bounds, Point};
use crate::base::params::{Kind, Param, Value};
use crate::dungeon::Dungeon;
use crate::dungeon::pipeline::Generator;
use crate::recipe::{Recipe, params_of};
use crate::stages::layout::LAYOUTS;
use crate::stages::plan::Plan;
use crate::stages::sketch::WAY_IN;

/// One for a count, and a fiftieth of its range for any other number.
pub(super) fn nudged(recipe: &Recipe, param: &'static Param) -> Option<Recipe> {
    let value = match (param.kind, recipe.get(None, param)) {
        (Kind::Whole(_, max, _), Value::Whole(now)) => {
            Value::Whole(if now < max { now + 1 } else { now - 1 })
        }
        (Kind::Real(min, max, _), Value::Real(now)) => {
            Value::Real(now + (max - min) / if now < max * 0.98 { 50.0 } else { -50.0 })
        }
        _ => return None,
    };
    let mut recipe = recipe.clone();
    recipe.put_and_suit(None, param, value);
    Some(recipe)
}

/// Without what takes time and decides no name.
fn bare(layout: &str, levels: u32, seed: usize) -> Recipe {
    let mut recipe =
        recipe(layout, &["look.props=0", "shell.ceilings=flat", "shell.trim=false", "look.theme=crypt"]);
    recipe.set_seed(seed).set("levels.count", levels).unwrap();
    recipe
}

/// The uid, name and purpose of each room, by its outline and exits without their scale.
fn rooms_by_form(dungeon: &Dungeon) -> BTreeMap<String, [String; 3]> {
    let plan = &*dungeon.plan;
    let mut outlines = vec![Vec::new(); plan.spaces.len()];
    for level in &plan.levels {
        if let Some(tiles) = &level.tiles {
            let labelled = tiles.places().filter_map(|(x, y)| Some((tiles.label(x, y)?, [x, y])));
            labelled.for_each(|(label, tile)| outlines[level.spaces.start + label].push(tile));
            continue;
        }
        for space in level.spaces.clone() {
            let ring = plan.rings(space).remove(0);
            let own = |corner: &Point| {
                ((corner.metres() - ring[0].metres()) / level.scale * 5.0).round().as_ivec2().to_array()
            };
            outlines[space] = ring.iter().map(own).collect();
        }
    }
    let mut rooms: BTreeMap<String, Vec<[String; 3]>> = BTreeMap::new();
    for room in dungeon.rooms() {
        let exits = Vec::from_iter(plan.openings(room.space).iter().map(|opening| opening.compass()));
        let form = format!("{} {:?} {exits:?}", plan.spaces[room.space].level, outlines[room.space]);
        rooms.entry(form).or_default().push([room.uid(), room.name().to_owned(), room.purpose().to_owned()]);
    }
    // Rooms that look alike cannot be told apart.
    rooms
        .into_iter()
        .filter(|(_, same)| same.len() == 1)
        .map(|(form, mut same)| (form, same.remove(0)))
        .collect()
}

/// Whether the first stair stays, if the spaces that it opens on do, and no floor has come into its way.
fn stair_stays(before: &Plan, after: &Plan) -> Option<bool> {
    let place = |plan: &Plan, space: usize| {
        let Bounds { min, max } = plan.bounds_of(space);
        [min, max].map(|corner| {
            (corner.metres() / plan.levels[0].tiles.as_ref().map_or(1.0, |_| plan.levels[0].scale)).round()
        })
    };
    let first = |plan: &Plan| plan.stairs().find(|&stair| !plan.spaces[stair].has_tag(WAY_IN));
    let is_carved =
        |plan: &Plan, space: usize| plan.spaces[space].has_tag("landing") || first(plan) == Some(space);
    let is_scaled = before.levels[0].tiles.is_some() && before.levels[0].scale != after.levels[0].scale;
    for space in (0..before.spaces.len()).filter(|&space| is_carved(before, space)) {
        for old in
            before.openings(space).iter().map(|opening| opening.to).filter(|&to| !is_carved(before, to))
        {
            let new = after.spaces.iter().position(|other| other.uid == before.spaces[old].uid)?;
            (place(before, old) == place(after, new)).then_some(())?;
        }
        for outline in
            before.spaces[space].sectors.clone().map(|sector| before.outline(sector)).filter(|_| !is_scaled)
        {
            let is_in_way = |sector: usize| {
                let own = after.sectors[sector].space;
                let is_level = !before.spaces[space].has_tag("landing")
                    || after.spaces[own].level == before.spaces[space].level;
                is_level && !is_carved(after, own) && geom::overlap(outline, after.outline(sector))
            };
            (!after.sectors_near(Bounds::of(outline.iter().copied())).any(is_in_way)).then_some(())?;
        }
    }
    Some(place(before, first(before)?) == place(after, first(after)?))
}

/// How many were compared, and how many of those stayed.
#[derive(Clone, Copy, Debug, Default)]
struct Share(usize, usize);

impl Share {
    fn add(&mut self, stays: bool) {
        *self = Self(self.0 + 1, self.1 + usize::from(stays));
    }

    fn is_at_least(self, percent: usize) -> bool {
        self.1 * 100 >= self.0 * percent
    }
}

#[test]
fn after_a_small_step_of_any_slider_rooms_keep_uid_name_and_purpose_and_stairs_their_place() {
    let seeds = super::sweeps::rounds(6);
    let measure = |(layout, seed): (&'static str, usize)| {
        let (mut generator, mut found) = (Generator::default(), Vec::new());
        let recipe = bare(layout, 1 + seed as u32 % 2, seed);
        let before = generator.generate(&recipe).unwrap();
        let rooms = rooms_by_form(&before);
        for param in params_of(recipe.layout(None)) {
            let Some(after) = nudged(&recipe, param).map(|recipe| generator.generate(&recipe).unwrap())
            else {
                continue;
            };
            let kept = Vec::from_iter(
                rooms_by_form(&after).iter().filter_map(|(form, room)| Some(rooms.get(form)? == room)),
            );
            found.push(((layout, param.name), kept, stair_stays(&before.plan, &after.plan)));
        }
        found
    };
    let cases = Vec::from_iter(LAYOUTS.iter().flat_map(|layout| (0..seeds).map(|seed| (layout.name, seed))));
    let (mut rooms, mut stairs) = (BTreeMap::<_, Share>::new(), BTreeMap::<_, Share>::new());
    for ((layout, param), kept, stays) in cases.into_par_iter().flat_map_iter(measure).collect::<Vec<_>>() {
        kept.into_iter().for_each(|stays| rooms.entry((layout, param)).or_default().add(stays));
        stays.into_iter().for_each(|stays| stairs.entry((layout, param)).or_default().add(stays));
    }
    let sum = |all: &BTreeMap<_, Share>| {
        all.values().fold(Share::default(), |sum, share| Share(sum.0 + share.0, sum.1 + share.1))
    };
    let (all_rooms, all_stairs) = (sum(&rooms), sum(&stairs));
    rooms.retain(|_, share| !share.is_at_least(95));
    println!("compared and kept: rooms {all_rooms:?}, stairs {all_stairs:?}; under 95%: {rooms:?}");
    assert!(
        all_rooms.0 > seeds * 3000
            && all_rooms.is_at_least(99)
            && all_stairs.0 > seeds * 50
            && all_stairs.is_at_least(95)
    );
    // A slider that digs a maze anew, or redraws most rooms, moves the climax, which renames two of the few that are left.
    let least = |layout: &str| if matches!(layout, "maze" | "rooms") { 90 } else { 95 };
    assert!(
        rooms.iter().all(|((layout, _), &Share(all, kept))| Share(all, kept + 2).is_at_least(least(layout)))
    );
}

#[test]
fn where_a_door_stands_moves_no_stair() {
    for seed in 0..10 {
        let mut recipe = bare("spine", 2, seed);
        let before = recipe.generate().unwrap();
        let after = recipe.set("spine.door_position", 0.31).unwrap().generate().unwrap();
        assert_eq!(stair_stays(&before.plan, &after.plan), Some(true), "seed {seed}");
    }
}

fn json_of(dungeon: &Dungeon) -> Json {
    serde_json::from_slice(&dungeon.export_files("a.json", &Default::default()).unwrap()[0].1).unwrap()
}

/// The uid of each thing of these kinds in a JSON export.
fn uids(json: &Json, kinds: &[&str]) -> BTreeSet<String> {
    let things = json["levels"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|level| kinds.iter().flat_map(|&kind| level[kind].as_array().unwrap()));
    things.map(|thing| thing["uid"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn fewer_dead_ends_take_away_rooms_with_their_doors_and_change_no_other_uid() {
    let mut recipe = bare("spine", 1, 0);
    let before = json_of(&recipe.generate().unwrap());
    let after = json_of(&recipe.set("spine.dead_end_rooms", 0.5).unwrap().generate().unwrap());
    for kind in ["rooms", "doors"] {
        let [before, after] = [&before, &after].map(|json| uids(json, &[kind]));
        assert!(after.len() < before.len() && after.is_subset(&before), "{kind}");
    }
    assert_eq!(uids(&before, &["corridors"]), uids(&after, &["corridors"]));
    assert!(uids(&after, &["rooms"]).contains("1/point/0,0"));
}

#[test]
fn the_size_of_a_tile_changes_no_uid_of_a_layout_or_a_map() {
    let map =
        Recipe::load_files([("tomb.json", include_str!("../stages/import/tests/files/tomb.json"))]).unwrap();
    let tiled = LAYOUTS.iter().filter(|layout| layout.tiled).map(|layout| bare(layout.name, 1, 1));
    for mut recipe in tiled.chain([map]) {
        let all =
            |recipe: &Recipe| uids(&json_of(&sound(recipe)), &["rooms", "corridors", "doors", "stairs"]);
        assert_eq!(
            all(&recipe),
            all(recipe.set("shell.cell_size", 3.1).unwrap()),
            "{}",
            recipe.layout(None).name
        );
    }
}

#[test]
fn a_gltf_file_has_the_uids_of_the_json_and_treasure_renames_no_monster() {
    let nodes = |dungeon: &Dungeon| {
        let file = dungeon
            .export_files("a.gltf", &crate::ExportOptions::default().textures(false))
            .unwrap()
            .remove(0)
            .1;
        let nodes = serde_json::from_slice::<Json>(&file).unwrap()["nodes"].take();
        let named = |node: &Json| {
            Some((node["name"].as_str()?.to_owned(), node["extras"]["uid"].as_str()?.to_owned()))
        };
        Vec::from_iter(nodes.as_array().unwrap().iter().filter_map(named))
    };
    let mut recipe = bare("rows", 2, 0);
    let dungeon = sound(&recipe);
    let (before, json) = (nodes(&dungeon), json_of(&dungeon));
    let kinds = ["rooms", "corridors", "doors", "stairs", "pits", "markers"];
    assert!(kinds.iter().all(|&kind| !uids(&json, &[kind]).is_empty()));
    assert_eq!(BTreeSet::from_iter(before.iter().map(|node| node.1.clone())), uids(&json, &kinds));

    let after = nodes(&sound(recipe.set("play.treasure", 3).unwrap()));
    let monsters = |nodes: &[(String, String)]| {
        Vec::from_iter(nodes.iter().filter(|node| node.0.contains("monster")).cloned())
    };
    assert!(after.len() > before.len() && monsters(&before).len() > 10);
    assert_eq!(monsters(&before), monsters(&after));
}

#[test]
fn version_1_is_migrated_by_ordinary_parameters_and_no_other_recipe_is() {
    let numbered = super::plain(recipe("cave", &["play.dice=number"]));
    let first = Recipe::from_toml("version = 1\nlayout = 'cave'\n[revisions]\ncave = 1").unwrap();
    assert!(first == numbered && first.warnings().is_empty());
    let saved = first.to_toml();
    assert!(
        saved.contains("version = 2") && saved.contains("dice = \"number\"") && !saved.contains("revisions")
    );
    assert_eq!(Recipe::from_toml(&saved).unwrap(), numbered);
    for text in ["layout = 'cave'", "version = 2\nlayout = 'cave'"] {
        assert_eq!(Recipe::from_toml(text).unwrap(), recipe("cave", &[]), "{text}");
    }
    let typed = Recipe::from_toml("version = 1\nlayout = 'cave'\nplay.dice = 'uid'\nplay.traps = 3").unwrap();
    assert_eq!(&typed, super::plain(recipe("cave", &[])).set("play.traps", 3).unwrap());
}

#[test]
fn one_more_room_leaves_the_corridors_that_are_far_from_it() {
    for (layout, slider) in [("rooms", "rooms.max_rooms"), ("vaults", "vaults.rooms")] {
        let (width, height) = (format!("{layout}.width=260"), format!("{layout}.height=160"));
        let moved = |dice: &str| -> usize {
            let mut recipe = recipe(layout, &[&width, &height, dice, "vaults.linking=entrance"]);
            let floors = Vec::from_iter(
                (120..126).map(|rooms| recipe.set(slider, rooms).unwrap().tile_map().unwrap().floor),
            );
            let differing = |pair: &[crate::base::tiles::Bits]| {
                pair[0].bounds().places().filter(|&(x, y)| pair[0].get(x, y) != pair[1].get(x, y)).count()
            };
            floors.windows(2).map(differing).sum()
        };
        let [by_uid, by_number] = ["play.dice=uid", "play.dice=number"].map(moved);
        assert!(by_uid > 0 && by_uid * 2 < by_number, "{layout}: {by_uid} and {by_number}");
    }
}

#[test]
fn a_level_is_rolled_alone_and_the_others_keep_their_rooms() {
    // Stairs and pits cut rooms and may shift a level, but leave the size of a room's box.
    let rooms_on = |recipe: &Recipe, level: usize| {
        let dungeon = super::sound(recipe);
        let on_it = dungeon.rooms().filter(|room| dungeon.plan.spaces[room.space].level == level);
        let describe = |room: crate::Room| {
            let bounds = dungeon.plan.bounds_of(room.space);
            let size = (bounds.max.metres() - bounds.min.metres()).round();
            (room.uid(), size, room.name().to_owned())
        };
        Vec::from_iter(on_it.map(describe))
    };
    for layout in ["spine", "vaults", "maze", "rooms", "chain", "rows", "rectangle"] {
        let before = recipe(layout, &["levels.count=3", "look.props=0"]);
        let mut after = before.clone();
        after.set("Level.2.Seed", "again").unwrap();
        assert_ne!(rooms_on(&before, 1), rooms_on(&after, 1), "{layout}");
        for level in [0, 2] {
            let shapes =
                |recipe| Vec::from_iter(rooms_on(recipe, level).into_iter().map(|room| (room.0, room.1)));
            assert_eq!(shapes(&before), shapes(&after), "{layout}");
        }
    }
}
