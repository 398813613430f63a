//! Set pieces, in both layouts that take them.

use rayon::prelude::*;

use super::sweeps::rounds;
use super::{recipe, sound};
use crate::base::params::Value;
use crate::base::seed::Seed;
use crate::dungeon::Dungeon;
use crate::recipe::{Recipe, params_of};
use crate::stages::furnish::{MarkerKind, TrapKind};
use crate::stages::layout::any_shapes;

const LAYOUTS: [&str; 2] = ["vaults", "wards"];
const PIECES: &str = "name: Throne Room\nrole: exit\n#.......#\n#.O.M.O.#\n#...T...#\n#~~...~~#\n####*####\n\
    name: Toll House\nROLE: Entrance\ncount: 1\n##+##\n#...#\n+...+\n#...#\n\
    name: Ford\ncount: 2-3\n###*###\n#.....#\n*.^.!.*\n#.....#\n";

fn with_pieces(layout: &str, text: &str, settings: &[&str]) -> Recipe {
    let mut recipe = recipe(layout, settings);
    recipe.set_files(&format!("{layout}.shapes"), [("mine/pieces.txt", text)]).unwrap();
    recipe
}

fn named(dungeon: &Dungeon, name: &str) -> Vec<usize> {
    dungeon.rooms().filter(|room| room.name().starts_with(name)).map(|room| room.space).collect()
}

#[test]
fn each_appears_as_often_as_it_says_where_it_belongs_beside_the_shipped_rooms() {
    for layout in LAYOUTS {
        let fords = (0..rounds(12)).into_par_iter().map(|seed| {
            let dungeon = sound(
                with_pieces(layout, PIECES, &[&format!("levels.count={}", 1 + seed % 3)]).set_seed(seed),
            );
            let (plan, contents, fords) = (&*dungeon.plan, &*dungeon.contents, named(&dungeon, "Ford"));
            let exit = plan.sectors[contents.exit.sector].space;
            assert_eq!(
                [named(&dungeon, "Toll House"), named(&dungeon, "Throne Room")],
                [[plan.entrance], [exit]],
                "{layout} {seed}"
            );
            assert!(plan.rooms().count() >= 10 * plan.levels.len(), "{layout} {seed}");
            let kinds = Vec::from_iter(
                contents.markers_in(exit).filter_map(|(_, marker)| Some((marker.kind, marker.rank?))),
            );
            assert!(
                kinds.len() == 2
                    && kinds.contains(&(MarkerKind::Monster, 5))
                    && kinds.contains(&(MarkerKind::Treasure, 5)),
                "{kinds:?}"
            );
            assert!(plan.spaces[exit].sectors.clone().any(|sector| plan.sectors[sector].is_wet));
            for &ford in &fords {
                let has_hole = plan.pits.iter().any(|pit| plan.sectors[pit.top].space == ford);
                let traps = Vec::from_iter(contents.markers_in(ford).filter_map(|(_, marker)| marker.trap));
                assert!(plan.openings(ford).len() >= 3, "{layout} {seed}");
                assert!(
                    (has_hole || traps.contains(&TrapKind::Pit))
                        && traps.iter().any(|&trap| trap != TrapKind::Pit),
                    "{layout} {seed}"
                );
            }
            fords.len()
        });
        let counts: std::collections::BTreeSet<usize> = fords.collect();
        assert_eq!(counts, [2, 3].into(), "{layout}");
    }
}

#[test]
fn one_that_cannot_fit_says_what_to_enlarge() {
    let refusal = |layout, text: &str, settings: &[&str]| {
        with_pieces(layout, text, settings).generate().unwrap_err().to_string()
    };
    let hall =
        |count: &str| format!("name: Hall\ncount: {count}\n+{}", format!("{}\n#", ".".repeat(20)).repeat(20));
    assert_eq!(
        refusal("vaults", &hall("1"), &["vaults.height=20"]),
        "the set piece \"Hall\" needs a map of 28 by 28 tiles, so vaults.height = 20 has to be enlarged; set vaults.height to 28"
    );
    assert!(
        refusal("vaults", &hall("12"), &[]).ends_with("before it; enlarge vaults.width or vaults.height")
    );
    assert!(refusal("vaults", &hall("14"), &[]).ends_with("has to be enlarged; set vaults.rooms to 14"));
    assert!(
        refusal("wards", &hall("20"), &[])
            .contains("so wards.rooms = 25 has to be enlarged; set wards.rooms to ")
    );
    assert!(
        refusal("vaults", "count: 1\n*..\n#..*", &[])
            .contains("not every * of \"pieces\", from line 1, can be used")
    );
    assert_eq!(named(&sound(&with_pieces("vaults", &hall("3"), &[])), "Hall").len(), 3);
    for (text, expected) in [
        ("count: many\n+..", ":1: count is \"many\", but must be a whole number up to 100, or a range"),
        ("count: 3-1\n+..", ":1: count is \"3-1\""),
        ("role: boss\n+..", ":1: role is \"boss\", but must be entrance or exit"),
        ("role: exit\ncount: 2\n+..", ":1: the shape \"pieces\" has a role, so it can appear only once"),
        ("role: exit\n+..\nname: B\nrole: exit\n+..", ":3: \"B\" has the role that \"pieces\" has already"),
    ] {
        assert!(refusal("wards", text, &[]).contains(expected), "{}", refusal("wards", text, &[]));
    }
}

#[test]
fn a_shape_without_a_count_is_dealt_like_a_ward() {
    let dungeon = sound(&with_pieces("wards", "name: Nook\n#+#\n...\n...", &["wards.rooms=120"]));
    assert!((1..30).contains(&named(&dungeon, "Nook").len()));
}

#[test]
fn a_level_that_has_only_the_exit_piece_is_still_reached() {
    let cramped = ["levels.count=2", "vaults.rooms=1"];
    assert_eq!(sound(&with_pieces("vaults", "role: exit\n#+#\n...\n...\n...", &cramped)).rooms().count(), 2);
}

#[test]
fn random_pieces_are_accepted_and_sound() {
    (0..rounds(30)).into_par_iter().for_each(|round| {
        let mut recipe = recipe(
            LAYOUTS[round % 2],
            &[["levels.count=1", "levels.count=2", "shell.cell_size=1.4"][round % 3]],
        );
        let param = params_of(recipe.layout(None)).find(|param| param.split().1 == "shapes").unwrap();
        recipe.put_and_suit(
            None,
            param,
            Value::Folder(any_shapes(&mut Seed::new("pieces").nth(round).stream())),
        );
        sound(recipe.set_seed(round));
    });
}
