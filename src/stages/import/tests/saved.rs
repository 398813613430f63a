//! Every reader, with files as people and their editors save them.

use super::*;
use crate::tests::recipe;

pub(super) const THEME: &str = include_str!("../../../../assets/themes/crypt.toml");
pub(super) const SHAPE: &str = "name: Hall\nweight: 2\n###+###\n#.....#\n+..O..+\n#.....#\n###+###\n";

/// The same text in other encodings, and with other line ends and blank lines around it.
fn encodings(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    vec![
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.into(),
        text.replace('\n', "\r").into(),
        format!("\n\n{text}\n\n").into(),
    ]
}

/// All that a map's text decides.
fn outcome(recipe: &Recipe) -> impl PartialEq + use<> {
    let dungeon = recipe.generate().unwrap();
    (
        dungeon.model.clone(),
        dungeon.warnings().len(),
        Vec::from_iter(dungeon.rooms().map(|room| room.name().to_lowercase())),
    )
}

#[test]
fn a_map_gives_the_same_dungeon_however_it_was_saved() {
    for map in MAPS {
        let (clean, mut forms) = (outcome(&open(map).unwrap()), encodings(map));
        forms.extend([
            map.to_lowercase().into(),
            map.to_uppercase().replace("TRUE", "true").replace("NULL", "null").into(),
        ]);
        if map != TEXT {
            forms.extend([
                map.replace('\n', "\n\n").into(),
                map.replace("1,", "1.0,").replace("16,", "16.0,").into(),
            ]);
        }
        for (index, form) in forms.iter().enumerate() {
            assert!(outcome(&open(form).unwrap()) == clean, "form {index} of {map}");
        }
    }
}

#[test]
fn a_saved_recipe_and_an_export_hold_the_map() {
    let spreadsheet = format!("{}F\n", "F,".repeat(29)).repeat(30);
    for map in MAPS.into_iter().chain([&*spreadsheet]) {
        let recipe = open(map).unwrap();
        let dungeon = recipe.generate().unwrap();
        for extension in ["toml", "json", "glb"] {
            let reopened = open(exported(&dungeon, extension)).unwrap();
            assert!(reopened == recipe || extension != "toml");
            assert!(outcome(&reopened) == outcome(&recipe), "{extension}");
        }
    }
}

#[test]
fn a_recipe_is_the_same_however_it_was_saved() {
    let mut clean = recipe("rooms", &["play.seed=3"]);
    let dungeon = clean.set_seed(42).generate().unwrap();
    for text in [clean.to_toml(), written(&dungeon, "json")] {
        let mut forms = encodings(&text);
        let upper = text.to_uppercase();
        let upper = if text.starts_with('{') {
            upper.replace("TRUE", "true").replace("FALSE", "false").replace("NULL", "null")
        } else {
            upper
        };
        let decimals = text
            .replace("\"42\"", "42.0")
            .replace("\"3\"", "3.0")
            .replace("= 1\n", "= 1.0\n")
            .replace(":1,", ":1.0,");
        forms.extend(
            [upper, decimals, text.replace(".0\n", "\n").replace('\n', "\n\n")].map(String::into_bytes),
        );
        for (index, form) in forms.iter().enumerate() {
            assert_eq!(open(form).unwrap(), clean, "form {index}");
        }
    }
}

/// A recipe that uses a file of its own as `param`.
pub(super) fn using(param: &str, content: impl AsRef<[u8]>) -> Result<Recipe> {
    let (folder, mut recipe) = (tempfile::tempdir().unwrap(), recipe("vaults", &[]));
    let file = folder.path().join("own.txt");
    fs::write(&file, content).unwrap();
    recipe.set(param, if param == "vaults.shapes" { folder.path() } else { &file }.display())?;
    recipe.check().map(|()| recipe)
}

#[test]
fn a_theme_is_the_same_however_it_was_saved() {
    let theme = |content: &[u8]| {
        let look: crate::stages::furnish::Look = using("look.theme_file", content).unwrap().group(None);
        let theme = crate::theme::theme_of(&look.theme_file, Default::default());
        assert!(crate::theme::has_own_look(&look.theme_file));
        format!("{:?}", (theme.rooms, theme.light, &theme.clutter, theme.architecture, theme.finishes()))
    };
    let mut forms = encodings(THEME);
    forms.extend(
        [THEME.to_uppercase(), THEME.replace(".0", "").replace('\n', "\n\n")].map(String::into_bytes),
    );
    forms.iter().for_each(|form| assert_eq!(theme(form), theme(THEME.as_bytes())));
}

#[test]
fn a_room_shape_is_the_same_however_it_was_saved() {
    let floor = |content: &[u8]| using("vaults.shapes", content).unwrap().tile_map().unwrap();
    let mut forms = encodings(SHAPE);
    forms.extend(
        [SHAPE.to_uppercase(), SHAPE.replace('2', "2.0").replace('\n', "\n\n")].map(String::into_bytes),
    );
    let clean = floor(SHAPE.as_bytes());
    forms.iter().for_each(|form| assert_eq!(floor(form), clean));
}

#[test]
fn a_saved_recipe_that_is_cut_anywhere_is_refused() {
    let text = open(TEXT).unwrap().to_toml();
    let first_line = text.find('\n').unwrap();
    for end in 0..text.trim_end().len() {
        let message = Recipe::from_toml(&text[..end]).unwrap_err().to_string();
        assert!(
            message.contains(if end < first_line { "is empty" } else { "was cut short" }),
            "{end}: {message}"
        );
    }
    assert!(Recipe::from_toml(&format!("{text}[level.2]\nlayout = 'cave'")).is_ok());
}

#[test]
fn a_file_of_another_kind_is_named() {
    let json = written(&built(TEXT), "json");
    for (content, expected) in [
        (&b"\x89PNG\r\n\x1a\n\0\0"[..], "is a PNG image, not text"),
        (br#"{"format": 0.3, "resolution": {}, "line_of_sight": []}"#, "is a Universal VTT map"),
        (br#"{"name": "x"}"#, "is JSON of another kind"),
        (b"[[1, 2]]", "is not a recipe, but JSON of another kind"),
        (b"Dear Ann,\nsee you on Friday", "is neither a recipe"),
        (b"Level 1:\n#####\n#...#\n#####", "line 1, column 1: 'L' is no tile"),
        (b"```json\n{\"rects\": []}\n```", "Markdown"),
        ("seed =\u{A0}'a'\n".as_bytes(), "a no-break space"),
        (b"<svg/>", "an SVG picture"),
        (THEME.as_bytes(), "is not a recipe, but a theme; set look.theme_file"),
        (SHAPE.as_bytes(), "but a file of room shapes"),
        (&WATABOU.as_bytes()[..900], "is JSON that was cut short"),
        (b"glTF\x03\0\0\0", "a newer version"),
        (b"[spien]\n", "there is no group \"spien\"; the nearest is spine"),
        (json.replacen("\"version\":1", "\"version\":2", 1).as_bytes(), "from a newer Undercroft"),
        (json.replacen("\"recipe\"", "\"recipie\"", 1).as_bytes(), "the nearest is recipe"),
    ] {
        assert_refused(content, expected);
    }
    let message = using("look.theme_file", Recipe::default().to_toml()).unwrap_err().to_string();
    assert!(message.contains("is not a theme, but a recipe"), "{message}");
}
