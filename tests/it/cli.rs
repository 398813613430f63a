//! The commands, their messages and their exit codes.

use serde_json::Value;

use crate::program::Folder;

#[test]
fn bad_input_is_named_and_exits_with_2() {
    let folder = Folder::new();
    folder.write("broken.toml", "seed = \"a\"\n\n[spine]\nrows = = 3\n");
    folder.write("short.glb", b"glTF\x02\0\0\0\xFF\xFF\0\0\x10\0\0\0JSON{");
    folder.write("other.json", "{\"cats\": 3}");
    folder.write("newer.json", r#"{"format": "undercroft-dungeon", "version": 9, "recipe": {}}"#);
    for (arguments, message) in [
        ("--set spine.jiter=0.1", "the nearest is spine.jitter"),
        ("--set spine.rows=1", "spine.rows is 1, but must be a whole number from 2 to 400"),
        ("--set spine.spacing=inf", "from 6 to 40 m"),
        ("--set spine.rows", "write --set group.name=VALUE"),
        ("--set spine.room_radius_min=9", "is above spine.room_radius_max = 6"),
        ("--layout spin", "must be one of spine"),
        ("--preset kep", "the nearest is keep"),
        ("--target maya", "generic, blender"),
        ("--seeds 0..2", "must hold {seed}"),
        ("--seeds 5..2", "the lower first"),
        ("-o out.fbx", "out.fbx: the name must end in one of .glb"),
        ("broken.toml", "broken.toml:4: this is not valid TOML"),
        ("missing.toml", "missing.toml: cannot be read"),
        ("short.glb", "cut short"),
        ("other.json", "JSON of another kind"),
        ("newer.json", "from a newer Undercroft"),
    ] {
        folder.fails(&format!("export -o out.json {arguments}"), 2, message);
        assert!(!folder.path("out.json").exists(), "{arguments}");
    }
}

#[test]
fn a_failed_write_exits_with_1_and_the_other_files_are_still_written() {
    let folder = Folder::new();
    folder.fails(
        "export -o nowhere/a.json -o b.json",
        1,
        "nowhere/a.json: cannot be written: the folder nowhere does not exist",
    );
    assert!(folder.path("b.json").exists());
}

#[test]
fn seeds_go_on_past_a_failure_and_list_all_of_them_at_the_end() {
    let folder = Folder::new();
    ["1", "2", "4"].into_iter().for_each(|name| std::fs::create_dir(folder.path(name)).unwrap());
    let outcome = folder.run("export --seeds 0..5 -o {seed}/a.json");
    let end = "3 files written\nerror: 2 exports failed:\n  \
               0/a.json: cannot be written: the folder 0 does not exist\n  \
               3/a.json: cannot be written: the folder 3 does not exist\n";
    outcome.assert_failure(1, "wrote 4/a.json\n");
    assert!(
        outcome.messages.ends_with(end) && !outcome.messages.contains(['\r', '\x1b']),
        "{}",
        outcome.messages
    );
}

#[test]
fn a_setting_without_effect_gets_a_warning() {
    let folder = Folder::new();
    folder.write("mine.toml", include_str!("../../assets/themes/mine.toml"));
    for (flags, warning) in [
        ("--no-props", "--no-props has no effect, because it is only for .glb .gltf .dd2vtt"),
        ("--set cave.fill=40", "cave.fill has no effect, because the layout is spine"),
        ("--set look.props=0 --set level.1.look.props=1", "look.props has no effect, because every level"),
        ("--set look.theme=crypt --set look.theme_file=mine.toml", "because look.theme_file is set"),
    ] {
        folder.run(&format!("export -o a.json {flags}")).assert_failure(0, warning);
    }
    assert_eq!(folder.run("export -o a.json --walk-graph --set seed=7").messages, "wrote a.json\n");
}

#[test]
fn an_export_does_not_replace_the_map_that_it_is_made_from() {
    let (folder, map) = (Folder::new(), "#####\n#...#\n#...#\n####");
    folder.write("map.txt", map);
    folder.fails("export map.txt -o ./map.txt", 2, "./map.txt: the dungeon is made from this file");
    folder.write("1.txt", map);
    folder.fails("export 1.txt --seeds 1..3 -o {seed}.txt -o ./{seed}.txt", 2, "2 exports failed");
    assert_eq!(folder.read("map.txt"), map.as_bytes());
}

#[test]
fn the_last_seeds_there_are_can_be_reached() {
    let folder = Folder::new();
    folder.succeeds("export --seeds 18446744073709551613..18446744073709551615 -o {seed}.toml");
    assert_eq!(folder.path("").read_dir().unwrap().count(), 2);
}

#[test]
fn a_battle_map_is_the_same_on_any_number_of_threads() {
    let folder = Folder::new();
    for threads in ["1", "3"] {
        let small = "--layout rectangle --set rectangle.width=6 --set rectangle.height=6";
        let mut command = folder.command(&format!("export {small} -o {threads}.dd2vtt"));
        assert!(command.env("RAYON_NUM_THREADS", threads).output().unwrap().status.success());
    }
    assert!(folder.read("1.dd2vtt") == folder.read("3.dd2vtt"));
}

#[test]
fn seeds_fill_in_the_file_name() {
    let folder = Folder::new();
    folder.succeeds("export --seeds 3..5 -o {seed}.toml");
    folder.succeeds("export --seed 4 -o four.toml");
    assert_eq!(folder.read("4.toml"), folder.read("four.toml"));
    assert!(folder.path("3.toml").exists() && !folder.path("5.toml").exists());
}

#[test]
fn a_raised_value_is_reported() {
    let outcome = Folder::new().run("export --set spine.spacing=6 -o a.json");
    assert!(outcome.messages.contains("note: spine.spacing: using 14.698 m"), "{}", outcome.messages);
}

#[test]
fn audit_counts_its_seeds() {
    assert_eq!(Folder::new().succeeds("audit --seeds 0..3"), "3 passed, 0 failed\n");
}

#[test]
fn params_lists_each_with_its_range() {
    let params: Vec<Value> =
        serde_json::from_str(&Folder::new().succeeds("params --layout spine --json")).unwrap();
    let jitter = params.iter().find(|param| param["name"] == "spine.jitter").unwrap();
    assert_eq!([&jitter["default"], &jitter["min"], &jitter["max"]], [0.25, 0.0, 0.35]);
    assert!(params.iter().all(|param| param["help"].is_string() && param.get("choices").is_some()));
    assert!(params.iter().all(|param| param["name"] != "shell.cell_size"));
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_the_viewer_points_to_export() {
    for arguments in ["", "view"] {
        Folder::new().fails(arguments, 1, "undercroft export");
    }
}

#[test]
fn a_link_is_a_source_and_a_damaged_one_is_refused() {
    let folder = Folder::new();
    let link = undercroft::Recipe::preset("tomb").unwrap().to_link("https://example.org/u/").unwrap();
    folder.succeeds(&format!("export {link} --seed 3 -o linked.json"));
    folder.succeeds("export --preset tomb --seed 3 -o preset.json");
    assert!(folder.read("linked.json") == folder.read("preset.json"));
    folder.fails(&format!("export {} -o a.json", &link[..200]), 2, "the link is damaged or was cut short");
    folder.fails("export https://example.org/map.json -o a.json", 2, "the link holds no dungeon");
}

#[test]
fn each_shell_gets_completions() {
    for shell in ["bash", "zsh", "fish", "PowerShell"] {
        let printed = Folder::new().command(&format!("completions {shell}")).output().unwrap();
        let script = String::from_utf8(printed.stdout).unwrap();
        let knows_values = ["citadel", "spine.rows="].iter().all(|value| script.contains(value));
        assert!(script.contains("no-props") && (knows_values || shell == "PowerShell"), "{shell}");
    }
}
