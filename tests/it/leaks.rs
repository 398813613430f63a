//! An export holds what its dungeon needs, and nothing else of the user's.

use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use crate::program::Folder;

const CRYPT: &str = include_str!("../faults/crypt.txt");
const WATABOU: &str = include_str!("../../src/stages/import/tests/files/tomb.json");
const DONJON: &str = include_str!("../../src/stages/import/tests/files/cellar.json");
const THEME: &str = include_str!("../../assets/themes/crypt.toml");
const TRAILED: &[u8] = include_bytes!("../faults/trailer.jpg");

fn holds(bytes: &[u8], words: &str) -> bool {
    bytes.windows(words.len()).any(|part| part == words.as_bytes())
}

fn images(text: &str) -> Vec<Vec<u8>> {
    let letters = text.split("data:image/").skip(1).map(|rest| rest.split([',', '"', '\\']).nth(1).unwrap());
    letters.map(|letters| BASE64_STANDARD.decode(letters).unwrap()).collect()
}

/// Exports `source`, sees that no file holds the word "private" or `left_out`, and that each gives
/// the same dungeon in a folder of its own. Gives the JSON.
#[track_caller]
fn assert_bare(folder: &Folder, source: &str, left_out: &str) -> String {
    let files = ["a.glb", "a.json", "a.svg", "a.html"];
    folder.succeeds(&format!("export {source} -o {} -o a.txt", files.join(" -o ")));
    for file in files {
        assert!(
            !holds(&folder.read(file), "private") && !holds(&folder.read(file), left_out),
            "{source}: {file}"
        );
    }
    for file in &files[..2] {
        let elsewhere = Folder::new();
        elsewhere.write(file, folder.read(file));
        let outcome = elsewhere.run(&format!("export {file} -o b.json -o b.txt"));
        assert!(outcome.code == 0 && !outcome.messages.contains("warning"), "{}", outcome.messages);
        assert_eq!(
            [elsewhere.text("b.json"), elsewhere.text("b.txt")],
            [folder.text("a.json"), folder.text("a.txt")]
        );
    }
    folder.text("a.json")
}

/// With a folder `private`, in which a theme has two images of one name, both with metadata.
fn desk() -> Folder {
    let folder = Folder::new();
    ["private/a", "private/b"].into_iter().for_each(|name| fs::create_dir_all(folder.path(name)).unwrap());
    let comment = b"\xFF\xFE\0\x09private";
    folder.write("private/a/stone", [&TRAILED[..2], comment, &TRAILED[2..], b"private"].concat());
    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, 1, 1);
    encoder.add_text_chunk("Author".into(), "private".into()).unwrap();
    encoder.write_header().unwrap().write_image_data(&[99]).unwrap();
    folder.write("private/b/stone", png);
    let wall = format!("[wall]\ncolour_map = '{}' # private", folder.path("private/a/stone").display());
    let (head, rest) = THEME.split_once("[floor]").unwrap();
    let floor =
        format!("[floor]\ncolour_map = 'b/stone'\nspan = 2\n{}", &rest[rest.find("[ceiling]").unwrap()..]);
    folder.write("private/own.toml", head.replace("[wall]", &wall) + &floor);
    folder
}

const THEMED: &str = "--layout rectangle --set look.theme_file=private/own.toml";

#[test]
fn a_theme_is_embedded_without_paths_comments_or_metadata() {
    let images = images(&assert_bare(&desk(), THEMED, "To make your own"));
    assert!(
        images.len() == 2 && images[0] != images[1] && !images.iter().any(|image| holds(image, "private"))
    );
}

#[test]
fn without_textures_no_image_is_embedded_and_opening_says_so() {
    let folder = desk();
    folder.succeeds(&format!("export {THEMED} --no-textures -o a.gltf -o a.json"));
    assert_eq!(folder.json("a.gltf")["asset"]["extras"]["lacks"]["images"], true);
    for file in ["a.gltf", "a.json"] {
        assert!(images(&folder.text(file)).is_empty() && !folder.text(file).contains("colour_map"));
        folder.run(&format!("export {file} -o b.json")).assert_failure(0, "lacks the images of its theme");
        assert_eq!(folder.json("b.json")["levels"], folder.json("a.json")["levels"]);
    }
}

#[test]
fn a_map_is_embedded_without_comments_unknown_keys_or_levels_that_are_not_built() {
    let folder = desk();
    folder.write("private/crypt.txt", CRYPT);
    assert_bare(&folder, "private/crypt.txt", "the lich");
    assert_bare(&folder, "private/crypt.txt --set levels.count=1 --set level.1.look.props=0", "######....+");
    assert_bare(&folder, "private/crypt.txt --layout rectangle --set cave.fill=41", "crypt.txt");
    for map in [WATABOU, DONJON] {
        let mut json: Value = serde_json::from_str(map).unwrap();
        json["author"] = "private".into();
        for place in ["/rects/0", "/notes/0", "/settings", "/rooms/1"] {
            json.pointer_mut(place).into_iter().for_each(|object| object["mine"] = "private".into());
        }
        folder.write("private/map.json", json.to_string());
        assert_bare(&folder, "private/map.json", "author");
    }
}

#[test]
fn two_maps_of_one_name_stay_two() {
    let folder = desk();
    folder.write("private/a/m.txt", "; one\n....\n....\n....\n");
    folder.write("private/b/m.txt", "; two\n....\n....\n....\n");
    let source = "private/a/m.txt --set levels.count=2 --set level.2.map.file=private/b/m.txt";
    assert_bare(&folder, source, "; one");
}

#[test]
fn room_shapes_are_embedded_without_comments_or_files_that_are_not_used() {
    let folder = desk();
    folder.write("private/a/any.txt", "; private\n#+##\n#..#\n####\n");
    folder.write("private/a/sewer.txt", "name: Lair\n#+##\n#..#\n####\n");
    let shapes =
        "--layout vaults --set vaults.shapes=private/a --set vaults.rooms=2 --set vaults.themes=crypt";
    assert_bare(&folder, shapes, "name: Lair");
}

#[test]
fn a_file_of_some_levels_holds_nothing_of_the_others_and_says_what_it_lacks() {
    let folder = Folder::new();
    folder.write("crypt.txt", CRYPT);
    folder.succeeds("export crypt.txt --walk-graph -o all.json");
    let all = folder.json("all.json");
    for (level, other) in [(1, 2), (2, 1)] {
        folder.succeeds(&format!("export crypt.txt --levels {level} --walk-graph --no-textures -o a.gltf"));
        let (text, gltf) = (folder.text("a.gltf"), folder.json("a.gltf"));
        assert!(!text.contains("lich") && !text.contains("###"));
        let spaces = ["rooms", "corridors"].map(|key| all["levels"][other - 1][key].as_array().unwrap());
        for words in spaces.into_iter().flatten().flat_map(|space| [&space["id"], &space["name"]]) {
            assert!(words.is_null() || !text.contains(&words.to_string()), "{words}");
        }
        let extras = &gltf["asset"]["extras"];
        assert_eq!(extras["lacks"]["levels"], serde_json::json!([other]));
        let [nodes, links, parts] =
            ["nodes", "links", "parts"].map(|key| extras["walk_graph"][key].as_array().unwrap());
        let all_below = |list: &Value, end: usize| {
            list.as_array().unwrap().iter().all(|index| index.as_u64().unwrap() < end as u64)
        };
        assert!(!links.is_empty() && links.iter().all(|link| all_below(link, nodes.len())));
        assert!(nodes.iter().all(|node| all_below(&node["parts"], parts.len())));
        folder.fails("audit a.gltf", 2, &format!("a.gltf: lacks level {other} of its dungeon"));
    }
    folder.succeeds("export crypt.txt --levels 1-2 --no-textures -o whole.glb");
    folder.succeeds("audit whole.glb");
}

#[test]
fn the_words_of_a_map_stay_out_of_a_file_without_its_level() {
    let folder = Folder::new();
    folder.write("tomb.json", WATABOU);
    let source = "tomb.json --set levels.count=2 --set level.2.layout=rooms";
    folder.succeeds(&format!("export {source} --levels 2 --no-textures -o a.glb -o a.svg"));
    let title = folder.json("tomb.json")["title"].as_str().unwrap().to_owned();
    assert!(!holds(&folder.read("a.glb"), &title) && !holds(&folder.read("a.svg"), &title));
}

#[test]
fn a_jpeg_with_padding_after_its_end_opens_and_one_that_is_cut_does_not() {
    let (folder, audit) = (Folder::new(), "audit --layout rectangle --set look.theme_file=own.toml");
    folder.write("own.toml", THEME.replace("[wall]", "[wall]\ncolour_map = 'a.jpg'"));
    folder.write("a.jpg", TRAILED);
    folder.succeeds(audit);
    folder.write("a.jpg", &TRAILED[..700]);
    folder.fails(audit, 2, "a.jpg: is a JPEG image that was cut short");
}
