//! Stairs, pits, locks and keys in the text, on the paper map and on the page.

use resvg::usvg::roxmltree::{Document, Node};

use super::paper::texts;
use super::text::{floor_only, groups};
use super::{CRYPT, typed, written};
use crate::base::geom::centroid;
use crate::dungeon::Dungeon;
use crate::export::flights::flights;
use crate::export::picture;
use crate::recipe::Recipe;
use crate::stages::layout::LAYOUTS;
use crate::tests::{plain, recipe};

fn deep(layout: &str, seed: u32) -> Dungeon {
    plain(recipe(layout, &["levels.count=3", "levels.stairs=2", "play.locks=2"]))
        .set_seed(seed)
        .generate()
        .unwrap()
}

fn places(level: &str, letter: char) -> Vec<usize> {
    level.match_indices(letter).map(|(at, _)| at).collect()
}

#[test]
fn text_marks_every_flight_on_both_levels_and_every_pit() {
    for (layout, seed) in LAYOUTS.iter().flat_map(|layout| [(layout, 0), (layout, 1)]) {
        let dungeon = deep(layout.name, seed);
        let (text, plan, how) =
            (floor_only(&written(&dungeon, "a.txt")), &dungeon.plan, dungeon.recipe.arguments());
        let levels: Vec<&str> = text.split("\n\n").collect();
        assert_eq!(levels.len(), 3);
        for (index, level) in levels.iter().enumerate() {
            let stairs =
                |upper: usize| plan.stairs().filter(|&stair| plan.spaces[stair].level + 1 == upper).count();
            let pits = plan.pits.iter().filter(|pit| plan.level_of(pit.top) == index).count();
            let marks = ["<", ">", "^"].map(|letter| groups(level, letter, false));
            assert_eq!(marks, [stairs(index), stairs(index + 1), pits], "{how}");
            assert_eq!(groups(level, ".+<>", false), 1, "{how}");
            let mut rim = level.lines().take(1).chain(level.lines().last()).flat_map(str::chars);
            assert!(
                rim.all(|letter| letter == '#') && !level.replace("#\n#", "").trim_end().contains('\n'),
                "{how}"
            );
        }
        for pair in levels.windows(2).filter(|_| layout.tiled) {
            assert_eq!(places(pair[0], '>'), places(pair[1], '<'), "{how}");
            assert_eq!(pair[0].find('\n'), pair[1].find('\n'), "{how}");
            assert!(places(pair[0], '^').iter().all(|&at| pair[1].as_bytes()[at] == b'.'), "{how}");
        }
    }
}

#[test]
fn one_tile_level_is_exactly_its_map() {
    // The rooms of `wards` are cut from their tiles.
    for layout in LAYOUTS.iter().filter(|layout| layout.tiled && layout.name != "wards") {
        let dungeon = plain(recipe(layout.name, &["shell.cell_size=1.401"])).generate().unwrap();
        let (text, tiles) =
            (floor_only(&written(&dungeon, "a.txt")), dungeon.plan.levels[0].tiles.as_ref().unwrap());
        let rows: Vec<&[u8]> = text.lines().map(str::as_bytes).collect();
        let pad = (rows.len() - tiles.height() as usize) / 2;
        assert!(pad <= 1 && rows[0].len() == tiles.width() as usize + 2 * pad, "{}", layout.name);
        let is_same =
            |(x, y)| rows[y as usize + pad][x as usize + pad] == b"#.~+#"[tiles.cell(x, y) as usize];
        assert!(tiles.places().all(is_same), "{}", layout.name);
    }
}

#[test]
fn paper_shows_a_flight_on_both_levels_and_a_pit_in_black() {
    let dungeon =
        recipe("chain", &["levels.count=2", "play.way_in=none", "play.traps=0"]).generate().unwrap();
    let (plan, pictures) = (&dungeon.plan, [0, 1].map(|level| picture(&dungeon, level, 1200)));
    for (level, picture) in pictures.iter().enumerate() {
        let [near, far] = flights(plan, level)[0].ends();
        let inked: Vec<bool> = (0..200)
            .map(|step| super::paper::grey(picture, near.lerp(far, f64::from(step) / 300.0)) < 150)
            .collect();
        assert!(inked.chunk_by(PartialEq::eq).count() > 16, "treads on level {level}");
    }
    let beside_middle = centroid(plan.outline(plan.pits[0].top)) + glam::DVec2::X * 0.5;
    let [top, bottom] = pictures.map(|picture| super::paper::grey(&picture, beside_middle));
    assert!(top < 20 && bottom > 150, "{top} {bottom}");
}

#[test]
fn the_legend_has_only_the_signs_in_use_and_made_up_names_stay_off_the_map() {
    let has = |dungeon: &Dungeon| {
        let texts = texts(&written(dungeon, "a.svg"));
        assert!(dungeon.rooms().all(|room| !texts.iter().any(|text| text == room.name())));
        ["entrance", "key 1", "secret door", "up to level 1", "pit"]
            .map(|words| texts.contains(&words.to_owned()))
    };
    assert_eq!(has(&deep("spine", 0)), [true; 5]);
    let bare = recipe("spine", &["play.locks=0", "play.secret_doors=0"]).generate().unwrap();
    assert_eq!(has(&bare), [true, false, false, false, false]);
}

fn words(node: Node) -> String {
    node.descendants().filter(Node::is_text).filter_map(|node| node.text()).collect()
}

#[test]
fn the_page_keys_every_room_and_needs_no_other_file() {
    for layout in ["spine", "maze"] {
        let dungeon = deep(layout, 0);
        let html = written(&dungeon, "a.html").replacen("<!DOCTYPE html>", "", 1);
        let page = Document::parse(&html).unwrap();
        let tagged = |tag| page.descendants().filter(move |node| node.has_tag_name(tag));
        assert_eq!([tagged("svg").count(), tagged("article").count()], [3, dungeon.rooms().count()]);
        for (room, entry) in dungeon.rooms().zip(tagged("article").map(words)) {
            let purpose = dungeon.contents.spaces[room.space].purpose.unwrap();
            assert!(entry.contains(room.name()) && entry.contains(&purpose.text), "{entry}");
            assert_eq!(entry.matches(": ").count(), dungeon.plan.openings(room.space).len(), "{entry}");
            for (_, marker) in dungeon.contents.markers_in(room.space) {
                assert!(marker.rank.is_none_or(|rank| entry.contains(&format!("of rank {rank}"))), "{entry}");
                if let Some(lock) = marker.lock {
                    let number = dungeon.plan.spaces[room.space].number;
                    assert!(words(page.root()).contains(&format!("Key {} lies in {number} (", lock + 1)));
                }
            }
        }
        assert_eq!(html.matches("In the floor, down").count(), dungeon.plan.pits.len());
        assert_eq!(html.matches("<b>Stairs ").count(), 2 * dungeon.plan.stairs().count());
        let links =
            page.descendants().flat_map(|node| node.attributes()).filter(|link| link.name() == "href");
        let ids: Vec<&str> = page.descendants().filter_map(|node| node.attribute("id")).collect();
        assert!(links.into_iter().all(|link| ids.contains(&&link.value()[1..])));
    }
}

#[test]
fn the_page_tells_where_exits_lead_and_keeps_users_text_as_text() {
    let mut recipe: Recipe = recipe("spine", &["play.locks=0", "play.secret_doors=0", "play.arches=1"]);
    recipe.set_seed("</title><script>");
    let html =
        written(&typed(recipe, &[CRYPT], &["<img src=x>&"]), "a.html").replacen("<!DOCTYPE html>", "", 1);
    let page = Document::parse(&html).unwrap();
    assert!(!page.descendants().any(|node| node.has_tag_name("script") || node.has_tag_name("img")));
    let first = words(page.descendants().find(|node| node.has_tag_name("article")).unwrap());
    for wanted in ["1 <img src=x>&", "14 × 10 m, 140 m²", "East: arch to 2 and 3", "South: arch to 3"] {
        assert!(first.contains(wanted), "{wanted} in {first}");
    }
}
