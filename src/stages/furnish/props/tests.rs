use std::collections::HashSet;

use rayon::prelude::*;

use super::*;
use crate::dungeon::Dungeon;
use crate::stages::furnish::MarkerKind;
use crate::stages::layout::LAYOUTS;
use crate::tests::{recipe, sound};
use crate::theme::furnishing::SETS;
use crate::theme::props::BRACKET;
use crate::theme::{self, CLUTTER, Library};

fn props(dungeon: &Dungeon) -> impl Iterator<Item = &Prop> {
    dungeon.contents.spaces.iter().flat_map(|space| &space.props)
}

#[test]
fn the_densest_props_are_sound_in_every_layout_and_theme() {
    let made: Vec<Vec<PropId>> = (0..LAYOUTS.len() * theme::NAMES.len())
        .into_par_iter()
        .map(|round| {
            let (layout, theme) = (&LAYOUTS[round % LAYOUTS.len()], round / LAYOUTS.len());
            let settings = [
                format!("look.theme={}", theme::NAMES[theme]),
                format!("levels.count={}", 1 + theme % 2 * 2),
            ];
            let dungeon =
                sound(recipe(layout.name, &["look.props=1", &settings[0], &settings[1]]).set_seed(round));
            props(&dungeon).map(|prop| prop.kind).collect()
        })
        .collect();
    let made: HashSet<PropId> = made.into_iter().flatten().collect();
    let library = Library::default();
    let unused = library.props().filter(|kind| !made.contains(&kind.id));
    assert_eq!(Vec::from_iter(unused.map(|kind| &kind.name)), [""; 0]);
}

#[test]
fn a_higher_density_keeps_every_prop_of_the_rooms_and_adds_more() {
    for layout in ["spine", "vaults", "cave"] {
        let at = |density: f64| {
            recipe(layout, &[&format!("look.props={density}"), "look.ruin=0"]).generate().unwrap()
        };
        let dungeons = [0.0, 0.2, 0.6, 1.0].map(at);
        assert_eq!(props(&dungeons[0]).count(), 0);
        for pair in dungeons.windows(2) {
            assert!(props(&pair[0]).count() < props(&pair[1]).count());
            for room in pair[0].plan.rooms() {
                assert!(
                    pair[1].contents.spaces[room].props.starts_with(&pair[0].contents.spaces[room].props)
                );
            }
        }
    }
}

#[test]
fn every_treasure_has_a_chest_or_coins() {
    let dungeon = recipe("spine", &[]).generate().unwrap();
    let (mut chests, mut treasures) = (0, 0);
    for marker in dungeon.contents.markers.iter().filter(|marker| marker.kind == MarkerKind::Treasure) {
        let near = dungeon.contents.spaces[marker.space]
            .props
            .iter()
            .filter(|prop| prop.at.distance(marker.spot.at) < 2.1);
        let has = |kind| near.clone().any(|prop| prop.kind == kind);
        assert!(has(PropId::CHEST) || has(PropId::COINS));
        if marker.rank > Some(1) {
            (chests, treasures) = (chests + u32::from(has(PropId::CHEST)), treasures + 1);
        }
    }
    assert!(treasures > 10 && chests * 10 >= treasures * 8, "{chests} of {treasures}");
}

#[test]
fn blockers_leave_the_straight_lines_from_the_centre_of_a_convex_room() {
    let dungeon = recipe("spine", &["look.props=1"]).generate().unwrap();
    let (plan, contents) = (&dungeon.plan, &dungeon.contents);
    for room in plan.rooms() {
        let goals = contents
            .markers_in(room)
            .filter(|(_, marker)| marker.rank.is_none())
            .map(|(_, marker)| marker.spot.at);
        assert!(!contents.blockers_in(room).is_empty());
        for goal in plan.openings(room).iter().map(|opening| opening.at).chain(goals) {
            let lane = [contents.spaces[room].centre.at, goal].map(geom::Point::near);
            for (line, radius) in contents.blockers_in(room) {
                assert!(geom::gap(&lane, &line.map(geom::Point::near)) - radius > 0.54);
            }
        }
    }
}

#[test]
fn the_shipped_files_name_only_what_there_is() {
    for name in CLUTTER {
        assert!(Library::default().prop_named(Default::default(), name).is_some(), "{name}");
    }
    let purposes = include_str!("../../../../assets/names.toml");
    for name in SETS.keys().filter(|&name| !["plain", "focus", "groups", "crystals"].contains(&&**name)) {
        assert!(purposes.contains(&format!("name = \"{name}\"")), "{name}");
    }
}

#[test]
fn a_banner_does_not_hang_past_the_corner_of_its_wall() {
    for seed in [119, 213, 304] {
        let dungeon = sound(recipe("vaults", &[]).set_seed(seed));
        let banners: Vec<&Prop> =
            props(&dungeon).filter(|prop| prop.kind == PropId::shipped("banner").unwrap()).collect();
        assert!(!banners.is_empty(), "seed {seed}");
        for (banner, side) in banners.into_iter().flat_map(|banner| [(banner, -0.3), (banner, 0.3)]) {
            let anchor = banner.at + banner.along * side - banner.along.perp() * (BRACKET - 0.05);
            let air = dungeon.plan.sectors_at(geom::Point::near(anchor)).next();
            assert_eq!(air, None, "seed {seed}: a bracket ends in the air at {anchor}");
        }
    }
}
