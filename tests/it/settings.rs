//! Each setting takes effect, or is named in a warning.

use serde_json::Value;

use crate::program::{Folder, Outcome};

const CRYPT: &str = include_str!("../faults/crypt.txt");
const TABLE: &str = include_str!("../../src/stages/import/tests/files/cellar.tsv");
const SHORT_STAIR: &str = "...>>>#...\n...####...\n\n###<<<....\n######....\n";

fn exported(folder: &Folder, source: &str) -> Value {
    folder.succeeds(&format!("export {source} -o out.json"));
    folder.json("out.json")
}

fn layouts(json: &Value) -> Vec<&str> {
    json["levels"].as_array().unwrap().iter().map(|level| level["layout"].as_str().unwrap()).collect()
}

#[test]
fn setting_a_map_is_like_opening_it() {
    let folder = Folder::new();
    folder.write("typed.toml", "map.file = 'map'");
    folder.write("other", TABLE);
    folder.succeeds("export other -o saved.toml");
    for map in [CRYPT, TABLE, SHORT_STAIR] {
        folder.write("map", map);
        let opened = exported(&folder, "map");
        for source in ["", "--layout map", "other", "saved.toml"] {
            assert_eq!(exported(&folder, &format!("{source} --set map.file=map")), opened, "{source}");
        }
        assert_eq!(exported(&folder, "typed.toml"), opened);
    }
    assert_eq!(exported(&folder, "other")["recipe"]["shell"]["cell_size"], 3.048);
    let given = exported(&folder, "--set shell.cell_size=2 --set map.file=other");
    assert_eq!(given["recipe"]["shell"]["cell_size"], 2.0);
    folder.write("map", CRYPT);
    for (flags, expected) in [
        ("--set levels.count=1 --set map.file=map", &["map"][..]),
        ("--set map.file=map --layout rectangle", &["rectangle"]),
        ("--layout rooms --set level.2.map.file=map", &["rooms", "map", "map"]),
        ("--set map.file=other --set level.2.layout=map", &["spine", "map"]),
    ] {
        assert_eq!(layouts(&exported(&folder, flags)), expected, "{flags}");
    }
}

#[test]
fn the_idle_values_of_a_recipe_are_named() {
    let folder = Folder::new();
    let typed =
        "layout = 'rectangle'\n[cave]\nfill = 41\nwidth = 50\n[level.2]\nlayout = 'cave'\n[levels]\npits = 1";
    folder.write("typed.toml", typed);
    let typed = folder.run("export typed.toml -o saved.toml");
    let saved = folder.run("export saved.toml -o a.txt").messages;
    let idle = "cave.fill, cave.width have no effect, because the layout is rectangle";
    typed.assert_failure(0, idle);
    typed.assert_failure(0, "levels.pits, level.2.layout have no effect, because levels.count is 1");
    let level = "level.2.layout has no effect, because levels.count is 1";
    assert_eq!(
        Vec::from_iter(saved.lines().filter_map(|line| line.strip_prefix("warning: "))),
        [idle, level]
    );
    assert!(!folder.run("export --preset keep --layout rectangle -o a.txt").messages.contains("warning"));
}

#[test]
fn a_flag_for_all_levels_overrides_their_own_values() {
    let folder = Folder::new();
    let flags = "--preset citadel --set level.3.layout=rectangle --layout chain";
    assert_eq!(layouts(&exported(&folder, flags)), ["chain", "chain", "rectangle"]);
}

#[test]
fn changes_typed_into_an_export_are_named() {
    let folder = Folder::new();
    let clean = exported(&folder, "--layout chain --walk-graph");
    let opening = |change: &dyn Fn(&mut Value)| {
        let mut json = clean.clone();
        change(&mut json);
        folder.write("edited.json", format!("{json:#}").replace(".0,", ","));
        folder.run("export edited.json -o a.txt").messages.replace("wrote a.txt\n", "")
    };
    let rename = |json: &mut Value| json["levels"][0]["rooms"][1]["name"] = "Mine".into();
    assert_eq!(
        opening(&rename),
        "warning: edited.json: the change to levels[0].rooms[1].name has no effect, because only the recipe \
         in it is read\n"
    );
    let added = opening(&|json| {
        json["levels"][0]["doors"].as_array_mut().unwrap().pop();
        json["notes"] = "mine".into();
    });
    assert!(added.contains("the changes to levels[0].doors, notes have no effect"), "{added}");
    let reseed = |json: &mut Value| json["recipe"]["seed"] = "other".into();
    assert!(
        opening(&|json| [rename, reseed].iter().for_each(|change| change(json)))
            .contains("outside \"recipe\"")
    );
    assert_eq!([opening(&|_| ()), opening(&reseed)], ["", ""]);
    // The dungeon of a recipe of version 1 may have been corrected since.
    let older = |json: &mut Value| {
        rename(json);
        json["recipe"]["version"] = 1.into();
        json.as_object_mut().unwrap().remove("checksum");
    };
    assert_eq!(opening(&older), "");
}

#[test]
fn audit_gives_the_warnings_and_says_what_it_checked() {
    let folder = Folder::new();
    folder.succeeds(
        "export --set spine.spacing=6 --set spine.rows=2 --no-textures -o a.glb -o a.json -o a.toml",
    );
    for (file, is_export) in [("a.glb", true), ("a.json", true), ("a.toml", false)] {
        let messages = folder.run(&format!("audit {file} --seeds 0..2")).messages;
        assert_eq!(messages.matches("note: spine.spacing: using").count(), 1, "{messages}");
        assert_eq!(messages.contains(&format!("only the recipe in {file} is checked")), is_export);
    }
}

#[test]
fn levels_that_a_format_ignores_get_one_message() {
    for file in ["a.json", "a.html", "a.toml"] {
        let outcome = Folder::new().run(&format!("export --layout chain --levels 1 -o {file}"));
        assert_eq!(outcome.messages.lines().count(), 2, "{}", outcome.messages);
        outcome.assert_failure(0, "always holds every level");
    }
}

#[test]
fn typed_values_mean_what_was_meant_or_are_refused() {
    let folder = Folder::new();
    let saved = |arguments: &[&str]| {
        Outcome::of(folder.command("export --layout rectangle -o a.toml").args(arguments))
            .assert_failure(0, "wrote");
        folder.text("a.toml")
    };
    assert_eq!(
        saved(&["--seed", " a b\u{A0}\u{200B}", "--set", "play.seed=c\n", "--set", "shell.cell_size=2,5"]),
        saved(&["--seed", "a b", "--set", "play.seed=c", "--set", "shell.cell_size=2.5"])
    );
    assert!(saved(&["--set", "look.props=0,125"]).contains("props = 0.125"));
    folder.fails("audit --set maze.width=1,000", 2, "may part thousands or decimals; write 1000 or 1.000");
    folder.fails("audit --set look.props=0,1,2", 2, "must be a number from 0 to 1");
    folder.write("comma.toml", "shell.cell_size = 2,5\n");
    folder.fails("audit comma.toml", 2, "a number takes a point, not a comma");
    folder.write("spaced.toml", "version = 1\nlayout = 'rectangle'\nseed = ' a '\nplay.seed = ' b'");
    let recipe = &exported(&folder, "spaced.toml")["recipe"];
    assert_eq!([&recipe["seed"], &recipe["play"]["seed"]], [" a ", " b"]);
}
