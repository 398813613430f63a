use glam::DVec2;
use resvg::usvg::roxmltree::Document;

use super::{CRYPT, bytes, typed, written};
use crate::export::paper::{escape, level_svg};
use crate::export::{ExportOptions, Picture, picture};
use crate::recipe::Recipe;
use crate::tests::recipe;

const HOSTILE: &str = "<b>&\"x\"";

/// The contents of the `<text>` elements of an SVG, which must be well formed.
pub(super) fn texts(svg: &str) -> Vec<String> {
    let document = Document::parse(svg).unwrap();
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    texts.map(|node| node.text().unwrap().to_owned()).collect()
}

/// How many shapes the path with this stroke holds.
fn shapes(svg: &str, stroke: &str) -> usize {
    let document = Document::parse(svg).unwrap();
    let paths = document.descendants().filter(|node| node.attribute("stroke") == Some(stroke));
    paths.map(|node| node.attribute("d").unwrap().matches('M').count()).sum()
}

pub(super) fn grey(picture: &Picture, world: DVec2) -> u8 {
    let [x, y] = (picture.share_of(world) * DVec2::from(picture.size.map(f64::from))).to_array();
    picture.pixels[4 * (y as usize * picture.size[0] as usize + x as usize)]
}

#[test]
fn every_layer_is_where_the_tiles_are() {
    for tile in [2.0, 1.4, 3.3] {
        let dungeon = typed(recipe("spine", &[&format!("shell.cell_size={tile}")]), &[CRYPT], &[]);
        // The floor is 21 by 12 tiles, with 2 more on each side.
        let picture = picture(&dungeon, 0, 625);
        assert_eq!(picture.size, [625, 400]);
        assert!(picture.world_at(DVec2::ONE).abs_diff_eq(DVec2::new(24.0, 15.0) * tile, 1e-9));
        let at = |x: f64, y: f64| grey(&picture, DVec2::new(x, y) * tile);
        assert_eq!([at(0.98, 3.5), at(1.02, 3.5), at(1.06, 3.5)], [0, 0, 255], "a wall");
        assert_eq!([at(3.98, 1.5), at(4.06, 1.5)], [255; 2], "beside the grid");
        assert!((100..200).contains(&at(4.02, 1.5)), "the grid");
        assert_eq!([at(8.42, 3.5), at(8.5, 3.5), at(8.58, 3.5)], [0, 255, 0], "a door");
        assert_eq!([at(4.5, 6.42), at(4.5, 6.5), at(4.5, 6.58)], [0, 255, 0], "a door the other way");
        assert_eq!(at(2.5, 2.5), 255, "inside a column");
        assert!(at(2.5 + (0.5 / tile).max(0.16), 2.5) < 60, "its rim");
        assert_eq!([at(1.22, 1.3), at(7.98, 3.3), at(-0.5, 3.5)], [0x55, 255, 255], "tick, opening, paper");
        let core: Vec<u8> = (0..60).map(|step| at(16.2 + f64::from(step) * 0.04, 3.2)).collect();
        assert!(core.iter().all(|&grey| grey < 200), "shadow in a hole");
        assert!(core.iter().any(|&grey| grey < 80) && core.iter().any(|&grey| grey > 170), "hatching in it");
    }
}

#[test]
fn a_small_picture_still_shows_the_floor() {
    let dungeon = Recipe::default().generate().unwrap();
    let picture = picture(&dungeon, 0, 400);
    assert_eq!(picture.size.iter().max(), Some(&400));
    let middles = dungeon.rooms().map(|room| DVec2::new(room.centre()[0], room.centre()[2]));
    let marked = middles.filter(|&middle| grey(&picture, middle) != 255).count();
    assert!(marked <= 3, "only the entrance, the exit and the key may cover the middle of a room");
    assert!(picture.pixels.iter().filter(|&&grey| grey < 200).count() > picture.pixels.len() / 10);
}

#[test]
fn only_real_corners_get_ticks() {
    let ticks = |dungeon| shapes(&written(&dungeon, "a.svg"), "#555");
    assert_eq!(ticks(typed(Recipe::default(), &["#####\n#aaa#\n#aaa#\n#####"], &[])), 4);
    assert_eq!(ticks(typed(Recipe::default(), &["aaa#\naaaa\naaaa\n#aa#"], &[])), 0);
    assert_eq!(ticks(recipe("spine", &["spine.faceted_rooms=0"]).generate().unwrap()), 0);
    assert!(ticks(recipe("spine", &["spine.faceted_rooms=1"]).generate().unwrap()) > 0);
}

#[test]
fn users_text_stays_text() {
    let mut recipe = Recipe::default();
    recipe.set_seed("]]>\u{0}\n\u{FFFF}");
    let dungeon = typed(recipe, &[CRYPT], &[HOSTILE, "bell\u{7}", " ", &"Long".repeat(999)]);
    let texts = texts(&written(&dungeon, "a.svg"));
    for wanted in [HOSTILE, "bell�", "The Spine of ]]>� �"] {
        assert!(texts.iter().any(|text| text == wanted), "{wanted} in {texts:?}");
    }
    assert!(texts.iter().any(|text| text.starts_with("LongLong") && text.ends_with('…')), "{texts:?}");
    assert_eq!(escape("'<a>'\t&\""), "&#39;&lt;a&gt;&#39; &amp;&quot;");
}

#[test]
fn room_numbers_can_be_left_out_and_names_stay() {
    let dungeon = typed(recipe("spine", &["play.locks=0"]), &[CRYPT], &["Hall"]);
    let all = texts(&written(&dungeon, "a.svg"));
    let few = texts(
        &String::from_utf8(bytes(&dungeon, "a.svg", &ExportOptions::default().room_numbers(false))).unwrap(),
    );
    assert_eq!(all.iter().filter(|text| !few.contains(text)).collect::<Vec<_>>(), ["1", "2", "3", "4"]);
    assert!(few.contains(&"Hall".to_owned()));
}

#[test]
fn every_level_has_a_heading_and_ids_of_its_own() {
    let dungeon = typed(Recipe::default(), &[CRYPT; 20], &[]);
    let headings = texts(&written(&dungeon, "a.svg")).into_iter().filter(|text| text.starts_with("Level"));
    assert!(headings.eq((1..=20).map(|level| format!("Level {level} · spine"))));
    let levels: String = (0..20).map(|level| level_svg(&dungeon, level)).collect();
    let html = format!("<body>{levels}</body>");
    let document = Document::parse(&html).unwrap();
    let ids: Vec<&str> = document.descendants().filter_map(|node| node.attribute("id")).collect();
    assert_eq!(ids.iter().collect::<std::collections::BTreeSet<_>>().len(), ids.len());
    assert_eq!(texts(&html).iter().filter(|text| *text == "80").count(), 1);
}

#[test]
fn a_png_is_the_same_each_time_and_has_its_lettering_and_its_seeds_hatching() {
    let png = |seed: &str, options: ExportOptions| {
        let dungeon = typed(Recipe::default().set_seed(seed).clone(), &[CRYPT], &[]);
        bytes(&dungeon, "a.png", &options)
    };
    let first = png("a", ExportOptions::default());
    assert!(first == png("a", ExportOptions::default()));
    let [first, unnumbered, reseeded] =
        [first, png("a", ExportOptions::default().room_numbers(false)), png("b", ExportOptions::default())]
            .map(|bytes| image::load_from_memory(&bytes).unwrap().into_luma8());
    assert_eq!(first.dimensions(), (649, 628));
    let ink = |image: &image::GrayImage| image.iter().filter(|&&grey| grey < 64).count();
    assert!(ink(&first) > ink(&unnumbered) + 60);
    assert!(first.iter().zip(reseeded.iter()).filter(|(a, b)| a != b).count() > 20_000);
}
