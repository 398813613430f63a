//! What an export for Godot puts into a folder, and what it leaves alone.

use std::fs;

use undercroft::{ExportOptions, Recipe, Target};

use crate::program::Folder;

const EXPORT: &str = "export --layout rectangle --no-textures --target godot";
const DOOR: &str = "addons/undercroft/door.gd";

/// Gives its messages, and the files that it wrote.
fn export(folder: &Folder, flags: &str) -> (String, Vec<String>) {
    let outcome = folder.run(&format!("{EXPORT} {flags}"));
    assert_eq!(outcome.code, 0, "{}", outcome.messages);
    let written = outcome.messages.lines().filter_map(|line| line.strip_prefix("wrote "));
    let written = written.map(|name| name.replace('\\', "/")).collect();
    (outcome.messages, written)
}

#[test]
fn an_empty_folder_becomes_a_project_with_the_files_that_the_library_gives() {
    let folder = Folder::new();
    let (messages, written) = export(&folder, "-o a.glb");
    let options = ExportOptions::default().textures(false).target(Target::Godot);
    let files =
        Recipe::new("rectangle").unwrap().generate().unwrap().export_files("a.glb", &options).unwrap();
    assert_eq!(written.len(), files.len());
    let private = folder.path("").file_name().unwrap().to_string_lossy().into_owned();
    for (name, bytes) in files {
        assert!(folder.read(name.to_str().unwrap()) == bytes, "{name:?}");
        assert!(!String::from_utf8_lossy(&bytes).contains(&private));
    }
    assert!(
        folder.text("project.godot").contains("\"res://a_walk.tscn\"") && messages.contains("_walk.tscn")
    );
    let scene = folder.text("a_walk.tscn");
    let named = Vec::from_iter(scene.split(" path=\"").skip(1).filter_map(|rest| rest.split('"').next()));
    assert!(named.len() == 4 && named.iter().all(|name| folder.path(name).is_file()), "{named:?}");

    assert_eq!(export(&folder, "-o a.glb").1, ["a.glb"]);
    assert_eq!(export(&folder, "-o b.gltf -o b.svg").1, ["b.gltf", "b_walk.tscn", "b.svg"]);
}

#[test]
fn the_users_project_scene_and_changes_are_kept_even_by_force() {
    let folder = Folder::new();
    fs::create_dir(folder.path("levels")).unwrap();
    folder.write("project.godot", "mine");
    folder.write("a_walk.tscn", "mine");
    export(&folder, "-o levels/a.glb");
    assert!(folder.path("levels/a_walk.tscn").exists() && !folder.path("levels/project.godot").exists());
    assert!(export(&folder, "-o a.glb").0.contains("a_walk.tscn is yours"));

    let own = folder.text(DOOR);
    let changed = own.replace("SECONDS := 0.6", "SECONDS := 2.0");
    folder.write(DOOR, &changed);
    let (messages, written) = export(&folder, "-o a.glb --force");
    assert!(written == ["a.glb"] && messages.contains("door.gd has your changes"), "{messages}");
    assert_eq!(
        ["project.godot", "a_walk.tscn", DOOR].map(|name| folder.text(name)),
        ["mine", "mine", &changed]
    );
    fs::remove_file(folder.path(DOOR)).unwrap();
    export(&folder, "-o a.glb");
    assert_eq!(folder.text(DOOR), own);
}

#[test]
fn a_file_that_is_as_undercroft_wrote_it_is_brought_up_to_date_whatever_its_line_ends() {
    let folder = Folder::new();
    export(&folder, "-o a.glb");
    let own = folder.text(DOOR);
    // Another script stands for that of another version.
    folder.write(DOOR, folder.text("addons/undercroft/key.gd").replace('\n', "\r\n"));
    let (messages, written) = export(&folder, "-o a.glb");
    assert!(written == ["a.glb", DOOR] && !messages.contains("your changes"), "{messages}");
    assert_eq!(folder.text(DOOR), own);
}

#[test]
fn a_folder_that_holds_other_folders_is_not_made_a_project() {
    let folder = Folder::new();
    fs::create_dir(folder.path("photos")).unwrap();
    assert!(export(&folder, "-o a.glb").0.contains("in no Godot project"));
    assert!(folder.path(DOOR).exists() && !folder.path("project.godot").exists());
}

#[test]
fn nothing_is_written_if_the_add_on_cannot_be() {
    let folder = Folder::new();
    folder.write("addons", "mine");
    folder.fails(&format!("{EXPORT} -o a.glb"), 1, "door.gd: cannot be written");
    folder.fails(&format!("{EXPORT} -o nowhere/a.glb"), 1, "does not exist");
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 1);
}
