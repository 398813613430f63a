//! Reads `[props]`, `[kit]` and `[furniture]`.

use super::Art;
use super::entries::leaves;
use super::keys::{Facing, Perch, PropKeys};
use super::kit::KitParts;
use super::likeness::Semblance;
use super::pieces::broadside;
use super::shelf::{Heading, Shelf};
use crate::base::error::{Error, Result, nearest};
use crate::base::files::typed::TomlFile;
use crate::base::params::Bundle;
use crate::theme::furnishing::{PURPOSES, Placement, SETS, SetItem};
use crate::theme::props::{self, PropId};
use crate::theme::{CLUTTER, Theme};

pub(super) const MOST_PROPS: usize = 400;
const DOORS: [&str; 2] = ["door", "locked_door"];
/// Other nodes of a room go by these names.
pub(super) const TAKEN: [&str; 9] =
    ["monster", "treasure", "trap", "exit", "kit", "pillar", "arch", "pier", "rail"];
pub(super) const LONGEST_NAME: usize = 32;
/// The share of all rooms that get a new prop which names no purposes.
const USUAL_CHANCE: f64 = 0.25;

pub(crate) fn is_prop_name(name: &str) -> bool {
    let is_plain = |letter: char| letter.is_ascii_lowercase() || letter.is_ascii_digit() || letter == '_';
    (1..=LONGEST_NAME).contains(&name.len()) && name.chars().all(is_plain)
}

/// With the likenesses of its wall and its floor.
pub(in crate::theme) fn read(
    file: &mut Bundle,
    source: &TomlFile,
    theme: &Theme,
) -> Result<(Art, [Option<Semblance>; 2])> {
    let mut shelf = Shelf::new(file);
    let KitParts { cladding, likenesses, leaves: held } = shelf.kit(source, &theme.kit)?;
    let mut art = Art { cladding, ..Art::default() };
    art.leaves[0] = held.into_iter().map(|leaf| leaves(leaf, DOORS[0])).collect();
    if theme.props.len() > MOST_PROPS {
        return Err(source
            .at(&["props"], Error::input(format_args!("has more than the limit of {MOST_PROPS} props"))));
    }
    for (name, keys) in &theme.props {
        add(&mut art, &mut shelf, Heading { source, keys: ["props", name] }, keys)?;
    }
    let own = Vec::from_iter(art.props.iter().filter(|kind| kind.like == kind.id));
    let unknown = |key: &str, typed: &str, known: &[&str]| {
        let guess = nearest(typed, known.iter().copied()).unwrap_or_default();
        Error::input(format_args!(
            "{key} names {typed:?}; the nearest is {guess} (allowed here: {})",
            known.join(", ")
        ))
    };
    let loose =
        Vec::from_iter(CLUTTER.into_iter().chain(own.iter().filter(|it| it.stands()).map(|it| &*it.name)));
    if let Some(typed) = theme.clutter.iter().find(|name| !loose.contains(&name.as_str())) {
        return Err(source.at(&["clutter"], unknown("clutter", typed, &loose)));
    }
    let kinds = Vec::from_iter(props::shipped().iter().chain(own));
    for (purpose, items) in &theme.furniture {
        let keys = ["furniture", purpose.as_str()];
        if !SETS.contains_key(purpose) && !PURPOSES.contains(purpose) {
            return Err(source.at(
                &keys,
                unknown("[furniture]", purpose, &Vec::from_iter(SETS.keys().map(String::as_str))),
            ));
        }
        let mut set = Vec::new();
        for (index, SetItem { at, props, times, run, gap, from, chance, only }) in
            items.iter().cloned().enumerate()
        {
            let id = |name: &String| {
                let known =
                    Vec::from_iter(kinds.iter().filter(|it| !it.like.is_pillar()).map(|it| &*it.name));
                let kind = kinds.iter().find(|kind| kind.name == *name && !kind.like.is_pillar());
                kind.map(|kind| kind.id)
                    .ok_or_else(|| source.at_item(&keys, index, unknown(&keys.join("."), name, &known)))
            };
            set.push(SetItem {
                at,
                props: props.iter().map(id).collect::<Result<_>>()?,
                times,
                run,
                gap,
                from,
                chance,
                only,
            });
        }
        art.sets.insert(purpose.clone(), set);
    }
    Ok((Art { materials: shelf.materials, notes: shelf.notes, ..art }, likenesses))
}

fn add(art: &mut Art, shelf: &mut Shelf, heading: Heading, keys: &PropKeys) -> Result<()> {
    let (name, like) =
        (heading.keys[1], PropId::shipped(heading.keys[1]).map(|id| &props::shipped()[id.index()]));
    let door = DOORS.iter().position(|&door| door == name);
    let is_fitting =
        door.is_some() || ["torch", "key"].contains(&name) || like.is_some_and(|it| it.id.is_pillar());
    let idle = keys
        .rule()
        .or(keys.light.map(|_| "light"))
        .or(keys.flame.filter(|_| name != "torch").map(|_| "flame"));
    if let Some(key) = idle.filter(|_| is_fitting) {
        return Err(heading
            .refuse(key, Error::input(format_args!("the dungeon decides that for a {name}; remove it"))));
    }
    if !is_prop_name(name) || TAKEN.contains(&name) {
        let problem = format!(
            "a prop cannot be named {name:?}; a name has up to {LONGEST_NAME} of a to z, digits and _, and is none of {}",
            TAKEN.join(", ")
        );
        return Err(heading.source.at(&heading.keys, Error::input(problem)));
    }
    match (name, door) {
        ("torch", _) => art.torches = shelf.torches(heading, keys)?,
        ("key", _) => art.keys = shelf.keys(heading, keys)?,
        (_, Some(door)) => {
            let blanks = shelf.variants(heading, &keys.piece())?.into_iter();
            let meshes = blanks.map(|blank| blank.frame_and_leaf.map_or(blank.whole, |[_, leaf]| leaf));
            let turned = meshes.map(|mesh| {
                let mesh = mesh
                    .clone()
                    .posed(keys.facing.map_or_else(|| broadside(&mesh), |_| Facing::South).turn());
                // Its pivot is on the side of its hinge.
                let [min, max] = mesh.corners();
                if keys.facing.is_none() && max.x < -min.x * 0.5 {
                    mesh.posed(Facing::North.turn())
                } else {
                    mesh
                }
            });
            art.leaves[door] = turned.map(|mesh| leaves(mesh, name)).collect();
        }
        _ => {
            let id = PropId::own(art.props.len());
            art.props.push(shelf.prop(heading, keys, id, like)?);
            art.ruled.extend(like.filter(|_| keys.rule().is_some()).map(|like| like.id));
            art.rules.extend((like.is_none() || keys.rule().is_some()).then(|| rule(keys, id)).flatten());
        }
    }
    Ok(())
}

fn rule(keys: &PropKeys, id: PropId) -> Option<(Option<Vec<String>>, SetItem)> {
    let at = match keys.place.unwrap_or(Perch::Wall) {
        Perch::Wall | Perch::Hung => Placement::Wall,
        Perch::Corner => Placement::Corner,
        Perch::Middle | Perch::Ceiling => Placement::Open,
        Perch::Strewn => Placement::Strewn,
    };
    let chance = keys.chance.unwrap_or(if keys.purposes.is_some() { 1.0 } else { USUAL_CHANCE });
    // Without a count, a room gets one.
    let item = SetItem { props: vec![id], chance, ..SetItem::plain(at, keys.times.unwrap_or(0.0), 0.05) };
    (keys.times != Some(0.0)).then(|| (keys.purposes.clone(), item))
}
