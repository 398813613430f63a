//! What a saved recipe holds, and what opening it says.

use std::fs;

use crate::program::Folder;

const THEME: &str = include_str!("../../assets/themes/crypt.toml");
const SMALL: &str = "layout = 'rectangle'\nrectangle = { width = 6, height = 6 }\n";

#[test]
fn saving_over_a_recipe_keeps_its_comments_and_order() {
    let folder = Folder::new();
    folder.write("theme.toml", THEME);
    let typed = "# For Friday.\nSeed = 'one' # lucky\nspine.rows = 3.0 # few\n\n# Looks.\n[look]\n\
                 # Mine.\ntheme_file = 'theme.toml' # dark\nprops = 1 # full\n\n\
                 [level.2] # gone soon\nlayout = 'cave' # damp\n# The last word.\n";
    folder.write("a.toml", typed);
    let source = "--seed two --set spine.rows=3 --set look.props=1 --set look.theme_file=theme.toml";
    folder.succeeds(&format!("export {source} -o a.toml --force -o direct.json"));
    let saved = folder.text("a.toml");
    let mut rest = saved.as_str();
    for kept in
        ["# For Friday.\nSeed = \"two\" # lucky\n", "spine.rows = 3", "# Looks.\n[look]", "props = 1 # full"]
    {
        rest = rest.split_once(kept).unwrap_or_else(|| panic!("{kept} in {saved}")).1;
    }
    for comment in ["# few", "# Mine.", "# dark", "# gone soon", "# damp", "# The last word."] {
        assert_eq!(saved.matches(comment).count(), 1, "{comment} in {saved}");
    }
    assert_eq!(folder.run("export a.toml -o again.json").messages, "wrote again.json\n");
    assert!(folder.read("again.json") == folder.read("direct.json"));
    folder.succeeds(&format!("export {source} -o a.toml"));
    assert_eq!(folder.text("a.toml"), saved);
}

#[test]
fn comments_outlive_saves_that_put_a_theme_before_the_seed() {
    let folder = Folder::new();
    folder.write("theme.toml", THEME);
    folder.write("a.toml", "# Mine.\nlook = { theme_file = 'theme.toml' }\n");
    for seed in 0..2 {
        folder.succeeds(&format!("export a.toml --layout rectangle --seed {seed} -o a.toml --force"));
        assert!(folder.text("a.toml").contains("\n# Mine.\nlook = {"));
    }
}

#[test]
fn paths_are_relative_to_the_recipe_and_an_edited_file_is_named() {
    let folder = Folder::new();
    ["art", "rooms", "out"].into_iter().for_each(|name| fs::create_dir(folder.path(name)).unwrap());
    folder.write("art/theme.toml", THEME.replace("[wall]", "[wall]\ncolour_map = 'wall.png'"));
    image::RgbImage::new(4, 4).save(folder.path("art/wall.png")).unwrap();
    folder.write("rooms/a.txt", "#+##\n#..#\n####\n");
    let theme = folder.path("art/theme.toml");
    let own = format!("--layout vaults --set vaults.shapes=rooms --set look.theme_file={}", theme.display());
    folder.succeeds(&format!("export {own} -o out/a.toml"));
    let saved = folder.text("out/a.toml");
    assert!(
        saved.contains("path = \"../art/theme.toml\"") && saved.contains("path = \"../rooms\""),
        "{saved}"
    );
    assert!(!folder.run("export out/a.toml -o a.txt").messages.contains("warning"));

    image::RgbImage::new(5, 5).save(folder.path("art/wall.png")).unwrap();
    folder.write("art/theme.toml", THEME);
    folder.write("rooms/b.txt", "#+###\n#...#\n#####\n");
    let outcome = folder.run("export out/a.toml -o b.txt");
    for file in ["theme.toml", "wall.png", "b.txt"] {
        outcome.assert_failure(0, &format!("{file} differs from the recipe's copy, which is used"));
    }
    assert_eq!(folder.read("a.txt"), folder.read("b.txt"));
    assert!(!folder.run(&format!("export out/a.toml {own} -o c.txt")).messages.contains("warning"));
}

#[test]
fn the_export_table_is_followed_overridden_saved_and_never_embedded() {
    let folder = Folder::new();
    fs::create_dir(folder.path("game")).unwrap();
    let export =
        "[export]\npath = 'level.glb'\nTarget = 'Godot'\ntextures = false\nmax_lights = 1\nlevels = [1]";
    folder.write("game/a.toml", format!("{SMALL}{export}"));
    folder.write("plain.toml", SMALL);
    folder.succeeds("export game/a.toml");
    folder.succeeds("export plain.toml --target godot --no-textures --max-lights 1 -o flags.glb");
    assert!(folder.read("game/level.glb") == folder.read("flags.glb"));
    folder.succeeds("export game/a.toml --target generic --textures --lights --levels all -o undone.glb");
    folder.succeeds("export plain.toml -o plain.glb");
    assert!(folder.read("undone.glb") == folder.read("plain.glb"));

    fs::remove_file(folder.path("game/level.glb")).unwrap();
    folder.succeeds("export game/a.toml -o moved.toml");
    assert!(folder.text("moved.toml").contains("path = \"game/level.glb\""));
    folder.succeeds("export moved.toml");
    assert!(folder.read("game/level.glb") == folder.read("flags.glb"));

    folder.fails("export plain.toml", 2, "-o dungeon.glb");
    for (line, message) in [
        ("prop = false", "bad.toml:2: there is no key \"export.prop\"; the nearest is props"),
        ("target = 'maya'", "must be one of generic"),
        ("levels = [0]", "a list such as"),
        ("lights = 7", "must be true or false"),
    ] {
        folder.write("bad.toml", format!("[export]\n{line}"));
        folder.fails("export bad.toml -o a.txt", 2, message);
    }
}

#[test]
fn version_1_of_a_donjon_map_gets_its_scale_unless_it_chose_one() {
    let folder = Folder::new();
    let cell = |recipe: &str| {
        folder.write("old.toml", recipe);
        folder.succeeds("export old.toml -o new.toml");
        let saved: toml::Table = folder.text("new.toml").parse().unwrap();
        assert_eq!(saved["version"].as_integer(), Some(2));
        saved["shell"]["cell_size"].as_float().unwrap()
    };
    let old = |version: u32, cell: f64, map: &str| {
        format!(
            "version = {version}\nlayout = 'map'\nshell.cell_size = {cell}\n[map.file]\npath = 'a'\ntext = '''\n{map}'''"
        )
    };
    let (table, json) =
        ("F\tF\tF\nF\tF\tF\n", include_str!("../../src/stages/import/tests/files/cellar.json"));
    let too_long = format!("{}F\n", "F\t".repeat(3000));
    let cases = [(1, 2.0, table), (1, 2.0, json), (1, 2.5, table), (2, 2.0, table), (1, 2.0, "...\n...\n")];
    assert_eq!(
        cases.map(|(version, size, map)| cell(&old(version, size, map))),
        [3.048, 3.048, 2.5, 2.0, 2.0]
    );
    assert_eq!(cell(&old(1, 2.0, &too_long)), 2.0);
    folder.run("export old.toml -o new.toml").assert_failure(0, "3.048 m wide, but that would pass a limit");
}
