//! A user's own theme file: read, embedded, refused and edited.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use image::{Rgb, RgbImage};
use tempfile::TempDir;

use super::{recipe, sound};

use crate::dungeon::Dungeon;
use crate::dungeon::pipeline::Generator;
use crate::recipe::Recipe;
use crate::stages::furnish::Look;
use crate::theme::texture::{Maps, MaterialId, Surface};

const CRYPT: &str = include_str!("../../assets/themes/crypt.toml");
const PICTURED: &str =
    "[wall]\ncolour_map = \"art/wall.png\"\nroughness_map = \"art/shine.jpg\"\nspan = [1, 2]";

/// A folder with a theme and two images. The wall's is red on the left and blue on the right.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        fs::create_dir(desk.path("art")).unwrap();
        desk.draw(200);
        RgbImage::from_pixel(9, 700, Rgb([60; 3])).save(desk.path("art/shine.jpg")).unwrap();
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn draw(&self, red: u8) {
        let colour = |x, _| if x < 15 { Rgb([red, 0, 0]) } else { Rgb([0, 0, 200]) };
        RgbImage::from_fn(30, 7, colour).save(self.path("art/wall.png")).unwrap();
    }

    /// Saves the crypt with one change, and gives a small recipe that uses it.
    fn edit(&self, old: &str, new: &str) -> Result<Recipe, String> {
        assert!(CRYPT.contains(old), "{old}");
        fs::write(self.path("my tomb.toml"), CRYPT.replacen(old, new, 1)).unwrap();
        let mut recipe = recipe("spine", &["spine.columns=2", "spine.rows=2", "look.theme=mine"]);
        recipe
            .set("look.theme_file", self.path("my tomb.toml").display())
            .map_err(|error| error.to_string())?;
        Ok(recipe)
    }
}

fn maps(dungeon: &Dungeon, surface: Surface) -> Arc<Maps> {
    dungeon.library()[MaterialId::of(dungeon.contents.spaces[0].theme, surface)].maps().unwrap()
}

#[test]
fn a_copy_of_a_theme_is_that_theme_and_can_serve_one_level() {
    let desk = Desk::new();
    let copy = sound(&desk.edit("", "").unwrap());
    let shipped = sound(&recipe("spine", &["spine.columns=2", "spine.rows=2", "look.theme=crypt"]));
    assert!(copy.rooms().map(|room| room.name()).eq(shipped.rooms().map(|room| room.name())));
    assert!(**maps(&copy, Surface::Trim) == **maps(&shipped, Surface::Trim));
    let setting = format!("level.2.look.theme_file={}", desk.path("my tomb.toml").display());
    let mixed = sound(&recipe("spine", &["levels.count=2", &setting]));
    for (space, furnished) in mixed.plan.spaces.iter().zip(&mixed.contents.spaces) {
        assert_eq!(mixed.library()[furnished.theme].name, ["castle", "my_tomb"][space.level]);
    }
}

#[test]
fn textures_of_any_shape_cover_their_span_and_outlive_their_files() {
    let (desk, out) = (Desk::new(), tempfile::tempdir().unwrap());
    let recipe = desk.edit("[wall]", PICTURED).unwrap();
    let dungeon = sound(&recipe);
    let wall = maps(&dungeon, Surface::Wall);
    assert_eq!([&wall[0], &wall[2]].map(RgbImage::dimensions), [(30, 7), (9, 700)]);
    assert_eq!(wall.repeats.to_array(), [4, 2]);
    assert_eq!([14, 15].map(|x| wall[0][(x, 3)].0), [[200, 0, 0], [0, 0, 200]]);
    assert_eq!([wall[1][(1, 1)].0, wall[2][(5, 5)].0], [[128, 128, 255], [60; 3]]);

    let files = ["a.toml", "a.json", "a.glb"].map(|name| out.path().join(name));
    files.iter().for_each(|file| _ = dungeon.export(file, &Default::default()).unwrap());
    drop((desk, recipe, dungeon));
    for file in &files {
        let loaded = Recipe::load(file).unwrap();
        assert!(loaded.warnings().len() == 1 && loaded.reread_files().unwrap() == loaded);
        loaded.generate().unwrap().export(out.path().join("b.glb"), &Default::default()).unwrap();
        assert!(fs::read(out.path().join("b.glb")).unwrap() == fs::read(&files[2]).unwrap());
    }
}

#[test]
fn a_broken_theme_names_its_line_the_cause_and_what_is_allowed() {
    let desk = Desk::new();
    for (whole, cut) in [("art/wall.png", "art/cut.png"), ("art/shine.jpg", "art/cut.jpg")] {
        let bytes = fs::read(desk.path(whole)).unwrap();
        fs::write(desk.path(cut), &bytes[..bytes.len() - 30]).unwrap();
    }
    for (old, new, wanted) in [
        ("colours =", "colors =", "no key \"wall.colors\"; the nearest is colours"),
        ("[floor]", "[flor]", "the nearest is floor"),
        ("kind =", "knd =", "the nearest is kind"),
        ("size = [0.5, 0.25]", "size = [0.5, 0]", "wall.size is [0.5, 0], but must be a width"),
        ("size = [0.5, 0.25]", "size = [1, 1, 1]", "from 0.06 to 4"),
        ("size = [0.5, 0.25]", "size = \"big\"", "from 0.06 to 4"),
        (
            "roughness = 0.0",
            "roughness = nan",
            "architecture.roughness is nan, but must be a number from 0 to 1",
        ),
        ("cover = 0.35", "cover = 35", "wall.stain.cover is 35"),
        ("\"stone\"", "\"iron\"", "must be one of none, stone, timber"),
        ("\"blocks\"", "\"tiles\"", "must be one of blocks, bricks"),
        ("\"#ffbc80\"", "\"warm\"", "must be a colour such as"),
        ("rooms = \"crypt\"", "rooms = \"tomb\"", "one of castle, crypt"),
        ("skirting = true", "skirting = yes", "not valid TOML"),
        ("[wall]\npattern = \"blocks\"", "[wall]", "[wall] lacks pattern"),
        (
            "[architecture]\ncorridor_ceiling = \"vaulted\"",
            "[architecture]",
            "[architecture] lacks corridor_ceiling",
        ),
        ("relief = 1.7", "normal_map = \"gone.png\"", "gone.png: cannot be read"),
        ("relief = 1.7", "normal_map = \"art\"", "art: cannot be read: it is not a plain file"),
        ("relief = 1.7", "normal_map = \"my tomb.toml\"", "is not a PNG or JPEG"),
        ("relief = 1.7", "normal_map = \"art/cut.png\"", "cut.png: is a damaged image"),
        ("relief = 1.7", "normal_map = \"art/cut.jpg\"", "cut.jpg: is a JPEG image that was cut short"),
    ] {
        let error = desk.edit(old, new).unwrap_err();
        let line = crate::base::files::line_at(CRYPT, CRYPT.find(old).unwrap());
        assert!(
            error.contains(&format!("my tomb.toml:{line}: ")) && error.contains(wanted),
            "{new}: {error}"
        );
    }
    let error = desk.edit("light = \"#ffbc80\"", "").unwrap_err();
    assert!(error.contains("the theme lacks light, which must be a colour"), "{error}");
}

#[test]
fn an_edit_reruns_the_late_stages_and_repaints_one_surface_and_a_slider_repaints_none() {
    let (desk, mut generator) = (Desk::new(), Generator::default());
    let recipe = desk.edit("[wall]", PICTURED).unwrap();
    let both = |dungeon: &Dungeon| [Surface::Wall, Surface::Trim].map(|surface| maps(dungeon, surface));
    let first = both(&generator.generate(&recipe).unwrap());
    let kept = |dungeon: &Dungeon| [0, 1].map(|index| Arc::ptr_eq(&both(dungeon)[index], &first[index]));
    assert_eq!(generator.generate(&recipe.reread_files().unwrap()).unwrap().timings(), []);

    desk.draw(90);
    let mut edited = recipe.reread_files().unwrap();
    let dungeon = generator.generate(&edited).unwrap();
    assert!(dungeon.timings().iter().map(|(stage, _)| *stage).eq(["furnish", "extrude", "assemble"]));
    assert_eq!(kept(&dungeon), [false, true]);
    let before = both(&dungeon);
    let after = both(&generator.generate(edited.set("spine.columns", 3).unwrap()).unwrap());
    assert!(before.iter().zip(&after).all(|(one, other)| Arc::ptr_eq(one, other)));
}

#[test]
fn many_edits_keep_one_version_of_a_surface_and_of_an_image_and_those_go_with_their_owners() {
    let (desk, mut generator) = (Desk::new(), Generator::default());
    let (mut history, mut painted) = (vec![desk.edit("[wall]", PICTURED).unwrap()], Vec::new());
    for edit in 0..20 {
        desk.edit("[wall]", &PICTURED.replace("[1, 2]", &format!("1.{edit:02}"))).unwrap();
        history.push(history[edit].reread_files().unwrap());
        painted.push(Arc::downgrade(&maps(&generator.generate(&history[edit + 1]).unwrap(), Surface::Wall)));
    }
    assert_eq!(painted.iter().filter(|maps| maps.strong_count() > 0).count(), 1);
    let image =
        |recipe: &Recipe| Arc::downgrade(&recipe.group::<Look>(None).theme_file.images["art/wall.png"].bytes);
    let first = image(&history[0]);
    assert!(history.iter().all(|recipe| image(recipe).ptr_eq(&first)));
    drop((history, generator));
    assert!(first.strong_count() == 0 && painted.iter().all(|maps| maps.strong_count() == 0));
}

#[test]
fn themes_come_in_the_order_of_their_levels_whatever_was_read_before() {
    let desk = Desk::new();
    let names = ["b", "c", "a"];
    let mut recipe = recipe("spine", &["spine.columns=2", "spine.rows=2", "levels.count=3"]);
    for (level, name) in [3, 1, 2].map(|level| (level, names[level - 1])) {
        fs::write(desk.path(name), CRYPT).unwrap();
        recipe.set(&format!("level.{level}.look.theme_file"), desk.path(name).display()).unwrap();
    }
    let dungeon = sound(&recipe);
    let themes = dungeon.plan.levels.iter().map(|level| dungeon.contents.spaces[level.spaces.start].theme);
    assert!(themes.clone().is_sorted() && themes.map(|theme| &dungeon.library()[theme].name).eq(names));
}

#[test]
fn named_bytes_give_what_the_disk_gives() {
    let desk = Desk::new();
    desk.edit("[wall]", PICTURED).unwrap();
    let shape = "#+##\n#..#\n####\n";
    fs::create_dir(desk.path("rooms")).unwrap();
    fs::write(desk.path("rooms/a.txt"), shape).unwrap();
    let text = "layout = 'vaults'\nvaults.rooms = 3\nlevels.count = 2";
    fs::write(
        desk.path("r.toml"),
        format!("{text}\nvaults.shapes = 'rooms'\nlook.theme_file = 'my tomb.toml'"),
    )
    .unwrap();
    let names = ["r.toml", "my tomb.toml", "art/wall.png", "art/shine.jpg", "rooms/a.txt"];
    let files = names.map(|name| (name, fs::read(desk.path(name)).unwrap()));
    let bare = files.clone().map(|(name, bytes)| (name.rsplit('/').next().unwrap(), bytes));
    let from_disk = Recipe::load(desk.path("r.toml")).unwrap();
    let written = ["a.glb", "a.json", "a.svg"].map(|name| {
        from_disk.generate().unwrap().export(desk.path(name), &Default::default()).unwrap();
        (PathBuf::from(name), fs::read(desk.path(name)).unwrap())
    });
    drop(desk);

    let mut set = Recipe::from_toml(text).unwrap();
    set.set_files("look.theme_file", files[1..4].to_vec()).unwrap();
    set.set_files("vaults.shapes", [("rooms/a.txt", shape)]).unwrap();
    let opened = [
        Recipe::load_files(files.clone()),
        Recipe::load_files(bare),
        Recipe::load_files([written[0].clone()]),
    ];
    for recipe in opened.map(Result::unwrap).into_iter().chain([set]) {
        assert!(recipe.source_files().is_empty() && recipe.origin().is_none());
        let dungeon = recipe.generate().unwrap();
        for file in &written {
            assert!(
                dungeon.export_files(&file.0, &Default::default()).unwrap() == [file.clone()],
                "{:?}",
                file.0
            );
        }
    }
    let error = Recipe::default().set_files("look.theme_file", files[1..3].to_vec()).unwrap_err().to_string();
    assert!(
        error.contains("shine.jpg: cannot be read: it is not among the files that were given"),
        "{error}"
    );
}

#[test]
fn the_files_of_a_recipe_are_watched_and_read_again_from_its_own_folder() {
    let desk = Desk::new();
    desk.edit("[wall]", PICTURED).unwrap();
    fs::create_dir(desk.path("rooms")).unwrap();
    fs::write(desk.path("rooms/a.txt"), "#+##\n#..#\n####\n").unwrap();
    let text = "layout = 'vaults'\nvaults.shapes = 'rooms'\nlook.theme_file = 'my tomb.toml'";
    fs::write(desk.path("recipe.toml"), text).unwrap();
    let typed = Recipe::load(desk.path("recipe.toml")).unwrap();
    fs::write(desk.path("recipe.toml"), typed.to_toml()).unwrap();
    let saved = Recipe::load(desk.path("recipe.toml")).unwrap();
    let files =
        ["art/shine.jpg", "art/wall.png", "my tomb.toml", "rooms", "rooms/a.txt"].map(|name| desk.path(name));
    assert!(saved.arguments().contains(&*desk.path("rooms").to_string_lossy()), "{}", saved.arguments());
    assert_eq!([typed.source_files(), saved.source_files()], [files.clone(), files]);

    fs::write(desk.path("rooms/b.txt"), "#+###\n#...#\n#####\n").unwrap();
    assert!(saved.reread_files().unwrap().source_files().contains(&desk.path("rooms/b.txt")));
    desk.edit("[floor]", "[flor]").unwrap_err();
    assert!(saved.reread_files().unwrap_err().to_string().contains("my tomb.toml:"));
}

#[test]
fn all_five_themes_can_share_a_map() {
    for seed in 0..5 {
        let dungeon =
            sound(recipe("vaults", &["vaults.themes=castle,crypt,mine,cavern,sewer"]).set_seed(seed));
        let themes = dungeon.plan.rooms().map(|room| dungeon.contents.spaces[room].theme);
        assert_eq!(themes.collect::<std::collections::BTreeSet<_>>().len(), 5);
    }
}
