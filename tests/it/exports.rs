//! What is in the exported files.

use std::collections::HashSet;

use serde_json::Value;

use crate::program::Folder;

const SOURCE: &str =
    "--seed <b>&\"x\" --set spine.columns=4 --set spine.rows=4 --set spine.jitter=0.123456789012";

fn glb_json(bytes: &[u8]) -> Value {
    let word = |index: usize| u32::from_le_bytes(bytes.as_chunks().0[index]) as usize;
    assert_eq!(word(2), bytes.len());
    serde_json::from_slice(&bytes[20..20 + word(3)]).unwrap()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

#[test]
fn every_file_that_carries_a_recipe_rebuilds_the_same_bytes() {
    let folder = Folder::new();
    folder.succeeds(&format!("export {SOURCE} -o a.glb -o a.gltf -o a.json -o a.toml"));
    for source in [SOURCE, "a.glb", "a.gltf", "a.json", "a.toml"] {
        folder.succeeds(&format!("export {source} -o again.glb"));
        assert!(folder.read("again.glb") == folder.read("a.glb"), "{source}");
    }
}

#[test]
fn gltf_has_roles_plain_names_and_lights_for_its_target() {
    let folder = Folder::new();
    let [generic, blender] = ["generic", "blender"].map(|target| {
        folder.succeeds(&format!("export {SOURCE} --target {target} -o a.glb"));
        glb_json(&folder.read("a.glb"))
    });
    let candela =
        |gltf: &Value| gltf["extensions"]["KHR_lights_punctual"]["lights"][0]["intensity"].as_f64().unwrap();
    assert!((10.0..100.0).contains(&candela(&generic)));
    assert_eq!(candela(&blender), candela(&generic) * 683.0);

    let nodes = list(&generic["nodes"]);
    let count = |role: &str| nodes.iter().filter(|node| node["extras"]["role"] == role).count();
    assert_eq!(count("start"), 1);
    assert!(["shell", "room", "door", "obstacle", "prop"].iter().all(|role| count(role) > 1));
    let names: HashSet<&str> = nodes.iter().map(|node| node["name"].as_str().unwrap()).collect();
    assert_eq!(names.len(), nodes.len());
    assert!(names.iter().all(|name| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')));
    assert_eq!(nodes[0]["extras"]["seed"], "<b>&\"x\"");
    assert!(
        list(&generic["materials"])
            .iter()
            .all(|material| material["pbrMetallicRoughness"]["metallicFactor"] == 0)
    );
}

#[test]
fn a_choice_of_levels_is_followed_told_of_or_refused() {
    let (folder, source) = (Folder::new(), "export --layout rooms --set levels.count=3");
    folder.succeeds(&format!("{source} -o all.txt"));
    let outcome = folder.run(&format!("{source} --levels 3,1-1 -o a.txt -o a.json -o a.svg"));
    assert!(outcome.code == 0 && outcome.messages.contains("note: JSON always holds every level"));
    let text = |name: &str| String::from_utf8(folder.read(name)).unwrap();
    assert_eq!([1, 2, 3].map(|level| text("a.svg").contains(&format!("Level {level}"))), [true, false, true]);
    assert_eq!(text("a.txt"), text("all.txt").split("\n\n").step_by(2).collect::<Vec<_>>().join("\n\n"));
    folder.fails(
        &format!("{source} --levels 2-4 -o b.glb"),
        2,
        "no level 4 to export: the dungeon has levels 1 to 3",
    );
    for levels in ["0", "3-2", "two", "1,,2", "999999999999"] {
        folder.fails(&format!("{source} --levels {levels} -o b.glb"), 2, "such as 2 or 1,3-5");
    }
    assert!(!folder.path("b.glb").exists());
}

#[test]
fn compression_is_refused_for_a_target_that_cannot_read_it_and_only_in_gltf() {
    let (folder, export) = (Folder::new(), "export --layout rectangle --no-textures --compress");
    for target in ["blender", "godot", "unreal"] {
        let refusal = format!("a.glb: the target {target} cannot read compressed glTF");
        folder.fails(&format!("{export} --target {target} -o a.svg -o a.glb"), 2, &refusal);
    }
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 0);
    let map = folder.run(&format!("{export} --target godot -o a.svg"));
    assert!(map.code == 0 && map.messages.contains("--compress has no effect"), "{}", map.messages);
    assert!(folder.run(&format!("{export} --target unity -o a.glb")).messages.contains("meshopt.decompress"));
}

#[test]
fn a_recipe_asks_for_compression_and_a_compressed_file_opens_again() {
    let folder = Folder::new();
    folder.write("a.toml", "layout = 'rectangle'\n[export]\ncompress = true\ntextures = false");
    folder.succeeds("export a.toml -o small.gltf -o small.glb");
    folder.succeeds("export a.toml --no-compress -o plain.gltf");
    let required = |name: &str| folder.json(name)["extensionsRequired"].as_array().map(Vec::len);
    assert_eq!([required("small.gltf"), required("plain.gltf")], [Some(2), None]);
    for name in ["small.gltf", "small.glb"] {
        folder.succeeds(&format!("export {name} --no-textures -o again.gltf"));
        assert!(folder.read("again.gltf") == folder.read("plain.gltf"));
    }
}

#[test]
fn json_ids_are_unique_and_every_exit_leads_back() {
    let folder = Folder::new();
    folder.succeeds("export --set spine.loops=0.3 -o a.json");
    let json: Value = serde_json::from_slice(&folder.read("a.json")).unwrap();
    let [rooms, corridors, doors] = ["rooms", "corridors", "doors"].map(|key| list(&json["levels"][0][key]));
    let ids: HashSet<&Value> = rooms.iter().chain(corridors).chain(doors).map(|thing| &thing["id"]).collect();
    assert_eq!(ids.len(), rooms.len() + corridors.len() + doors.len());
    assert!(doors.iter().flat_map(|door| list(&door["between"])).all(|id| ids.contains(id)));
    let mut followed = 0;
    for (room, exit) in
        rooms.iter().flat_map(|room| list(&room["exits"]).iter().map(move |exit| (room, exit)))
    {
        if exit["to"] == json["way_in"]["space"] {
            assert!(room["id"] == json["start"]["room"] && exit["room"].is_null());
            continue;
        }
        let door = doors.iter().find(|door| door["id"] == exit["door"]).unwrap();
        assert!(list(&door["between"]).contains(&room["id"]));
        if let Some(other) = rooms.iter().find(|other| other["id"] == exit["room"]) {
            assert!(list(&other["exits"]).iter().any(|back| back["room"] == room["id"]));
            followed += 1;
        }
    }
    assert!(followed > rooms.len());
}
