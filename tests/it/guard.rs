//! Which files an export or a screenshot replaces.

use crate::program::Folder;

const SMALL: &str = "--layout rectangle --set rectangle.width=6 --set rectangle.height=6";
const WATABOU: &str = include_str!("../../src/stages/import/tests/files/tomb.json");
const THEME: &str = include_str!("../../assets/themes/crypt.toml");

#[track_caller]
fn assert_kept(folder: &Folder, arguments: &str, file: &str, cause: &str) {
    let before = folder.read(file);
    let outcome = folder.run(arguments);
    outcome.assert_failure(2, cause);
    assert!(outcome.messages.contains("--force") && folder.read(file) == before, "{arguments}");
}

#[test]
fn json_and_toml_of_others_are_replaced_only_by_force() {
    let folder = Folder::new();
    for (file, text) in [("map.json", WATABOU), ("theme.TOML", THEME), ("typed.toml", "seed = 'undercroft'")]
    {
        folder.write(file, text);
        let export = format!("export {SMALL} -o {file}");
        assert_kept(&folder, &export, file, &format!("{file}: Undercroft did not write this file"));
        folder.succeeds(&format!("{export} --force"));
        let first = folder.read(file);
        folder.succeeds(&format!("{export} --seed again"));
        assert!(first != text.as_bytes() && first != folder.read(file));
    }
    folder.write("empty.json", "");
    folder.write("named.svg", "<svg/>");
    folder.succeeds(&format!("export {SMALL} -o empty.json -o named.svg"));
}

#[test]
fn no_source_is_replaced_however_it_is_spelt() {
    const CAUSE: &str = "the dungeon is made from this file";
    let folder = Folder::new();
    std::fs::create_dir(folder.path("rooms")).unwrap();
    folder.write("rooms/a.txt", "#+##\n#..#\n####\n");
    folder.write("theme.toml", THEME.replace("[wall]", "[wall]\ncolour_map = 'wall.png'"));
    image::RgbImage::new(4, 4).save(folder.path("wall.png")).unwrap();
    std::fs::hard_link(folder.path("wall.png"), folder.path("link.png")).unwrap();
    let own =
        "--set look.theme_file=theme.toml --layout vaults --set vaults.shapes=rooms --set vaults.rooms=2";
    folder.succeeds(&format!("export {own} -o a.toml -o a.json"));
    for file in ["a.toml", "rooms/../theme.toml", "wall.png", "link.png", "rooms/a.txt"] {
        assert_kept(&folder, &format!("export a.toml --seed 2 -o {file}"), file, CAUSE);
    }
    assert_kept(&folder, "export ./a.json --seed 2 -o a.json", "a.json", CAUSE);
    assert_kept(&folder, "export a.json -o wall.png", "wall.png", CAUSE);
    assert_kept(&folder, "view a.toml --screenshot wall.png", "wall.png", CAUSE);
    folder.succeeds("export a.toml --seed 2 -o a.toml --force");
}

#[test]
fn a_battle_map_that_was_not_named_is_replaced_only_if_undercroft_wrote_it() {
    let (folder, export) = (Folder::new(), "export two.txt -o k.dd2vtt");
    folder.write("two.txt", "..\n..\n\n..\n..\n");
    folder.write("k-level-2.dd2vtt", r#"{"format": 0.3, "line_of_sight": []}"#);
    assert_kept(&folder, export, "k-level-2.dd2vtt", "k-level-2.dd2vtt: Undercroft did not write this file");
    assert!(!folder.path("k-level-1.dd2vtt").exists());
    folder.succeeds(&format!("{export} --force"));
    // The first file is its own now, so the second is again the first that is refused.
    folder.write("k-level-2.dd2vtt", "{}");
    assert_kept(&folder, export, "k-level-2.dd2vtt", "k-level-2.dd2vtt: Undercroft did not write this file");
}

#[test]
fn the_refusal_comes_before_the_build() {
    let folder = Folder::new();
    folder.write("map.json", WATABOU);
    // A build would note that it raised the spacing.
    let outcome = folder.run("export --set spine.spacing=6 -o map.json");
    assert_eq!((outcome.code, outcome.messages.lines().count()), (2, 1), "{}", outcome.messages);
}
