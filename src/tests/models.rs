//! A user's own models: as props, as a kit, in recipes and in exports.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use glam::{Affine3A, Quat, Vec2, Vec3};
use rayon::prelude::*;
use serde_json::Value;
use tempfile::TempDir;

use super::sweeps::rounds;
use super::{recipe, sound};
use crate::base::files::model::{self, tests::png, tests::sample};
use crate::base::params::Value as Setting;
use crate::base::seed::Seed;
use crate::dungeon::Dungeon;
use crate::dungeon::audit::Flaw;
use crate::dungeon::pipeline::Generator;
use crate::recipe::{Recipe, write_kit};
use crate::stages::layout::NAMES;
use crate::stages::model::{Node, Role};
use crate::theme::art::{Blocks, any_kit, plain_kit};
use crate::{ExportOptions, Target};

const SMALL: [&str; 3] = ["spine.columns=3", "spine.rows=3", "look.props=1"];

/// A folder with a kit, a box whose pivot is far from it, and a textured sheet with a file outside it.
pub(crate) struct Studio(TempDir);

impl Studio {
    pub fn new() -> Self {
        let studio = Self(tempfile::tempdir().unwrap());
        fs::create_dir_all(studio.path("Art/secret folder")).unwrap();
        // Turned, off their pivots, and in centimetres.
        let pose = Affine3A::from_scale_rotation_translation(
            Vec3::splat(100.0),
            Quat::from_xyzw(0.0, 1.0, 0.0, 1.0).normalize(),
            Vec3::splat(70.0),
        );
        for (name, blocks) in plain_kit(Vec2::new(4.0, 4.0), 0.3) {
            let name = if name == "corner" { "WallCorner" } else { name };
            fs::write(studio.path(&format!("Art/SM_{name}.glb")), model::glb(&blocks.sculpt(pose))).unwrap();
        }
        studio.carve(0.8);
        fs::write(studio.path("Art/sheet.gltf"), sample().to_string()).unwrap();
        fs::write(studio.path("Art/secret folder/green.png"), png()).unwrap();
        studio
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn carve(&self, side: f32) {
        let sculpt = Blocks::of([[[5.0, -7.0, 2.0], [5.0 + side, -7.0 + side, 2.0 + side / 2.0]]])
            .sculpt(Affine3A::IDENTITY);
        fs::write(self.path("Art/Box.glb"), model::glb(&sculpt)).unwrap();
    }

    fn with(&self, theme: &str) -> Result<Recipe, String> {
        fs::write(self.path("mine.toml"), theme).unwrap();
        let mut recipe = recipe("spine", &SMALL);
        recipe.set("look.theme_file", self.path("mine.toml").display()).map_err(|error| error.to_string())?;
        Ok(recipe)
    }

    /// With the theme that `undercroft kit` writes.
    pub fn dress(&self, mut recipe: Recipe) -> Recipe {
        write_kit(&[self.path("Art")], &self.path("kit.toml"), true).unwrap();
        recipe.set("look.theme_file", self.path("kit.toml").display()).unwrap();
        recipe
    }
}

fn made_of<'a>(dungeon: &'a Dungeon, file: &'a str) -> impl Iterator<Item = &'a Node> {
    let source = |node: &Node| dungeon.model.meshes[node.mesh?].source.as_ref();
    dungeon.model.nodes.iter().filter(move |node| source(node).is_some_and(|source| source.file == file))
}

fn exported(dungeon: &Dungeon, options: &ExportOptions) -> (Vec<u8>, Value) {
    let files = dungeon.export_files("dungeon.glb", options).unwrap();
    let (_, bytes) =
        files.into_iter().find(|(name, _)| std::path::Path::new(name).ends_with("dungeon.glb")).unwrap();
    let json = serde_json::from_slice(&gltf::Glb::from_slice(&bytes).unwrap().json).unwrap();
    (bytes, json)
}

#[test]
fn a_path_is_enough_to_replace_a_prop_and_all_else_stays() {
    let (studio, before) = (Studio::new(), sound(&recipe("spine", &SMALL)));
    let dungeon = sound(&studio.with("[PROPS.Barrel]\nModel = \"Art/Box.glb\"").unwrap());
    let named =
        |dungeon: &Dungeon| dungeon.model.nodes.iter().filter(|node| node.name.contains("_barrel_")).count();
    assert!(named(&dungeon) > 5 && made_of(&dungeon, "Box.glb").count() == named(&dungeon));
    let kind = dungeon.library().prop_named(dungeon.contents.spaces[0].theme, "barrel").unwrap();
    assert!(kind.half().abs_diff_eq([0.4, 0.2].into(), 0.011) && kind.mesh.corners()[0].y == 0.0, "{kind:?}");
    let looks = |dungeon: &Dungeon| {
        Vec::from_iter((0..dungeon.plan.spaces.len()).map(|it| dungeon.theme_of(it).name.clone()))
    };
    assert_eq!((looks(&dungeon), dungeon.warnings()), (looks(&before), before.warnings()));
}

#[test]
fn a_new_prop_goes_where_and_as_often_as_its_theme_says() {
    let studio = Studio::new();
    let rooms = |keys: &str| {
        let dungeon = sound(
            &studio
                .with(&format!("based_on = \"crypt\"\n[props.lamp]\nmodel = \"Art/Box.glb\"\n{keys}"))
                .unwrap(),
        );
        assert_eq!(dungeon.theme_of(0).rooms.name(), "crypt");
        let own = Vec::from_iter(
            made_of(&dungeon, "Box.glb").map(|node| (node.name[..8].to_owned(), node.translation.y)),
        );
        (own, dungeon)
    };
    let (all, dungeon) =
        rooms("chance = 1\nplace = \"ceiling\"\nlight = { colour = \"#0000ff\", strength = 7 }");
    assert!(
        all.len() * 10 >= dungeon.rooms().count() * 7 && all.iter().all(|(_, height)| *height > 1.0),
        "{all:?}"
    );
    let is_blue = |node: &&Node| matches!(node.role, Role::Light(light) if (light.colour, light.candela) == ([0.0, 0.0, 1.0], 7.0));
    assert_eq!(dungeon.model.nodes.iter().filter(is_blue).count(), all.len());
    let (some, dungeon) = rooms("purposes = [\"entrance\"]\ntimes = 3");
    let entrance = dungeon.plan.spaces[dungeon.plan.entrance].id();
    assert!(some.len() > 1 && some.iter().all(|(room, _)| *room == entrance), "{some:?}");
    assert_eq!(rooms("times = 0").0, []);
    let (ruled, _) = rooms(
        "times = 0\n[furniture]\nentrance = [{ at = \"corner\", props = [\"lamp\"], run = 2, times = 2 }]",
    );
    assert!(ruled.len() > 1 && ruled.iter().all(|(room, _)| *room == entrance), "{ruled:?}");
}

#[test]
fn variants_doors_torches_and_keys_are_all_used() {
    let (studio, fittings) = (
        Studio::new(),
        ["door", "torch", "key"].map(|name| format!("[props.{name}]\nmodel = \"Art/Box.glb\"\n")),
    );
    let variants = "[props.barrel]\nmodel = [\"Art/sheet.gltf\", \"Art/Box.glb\"]\nscale = 0.2\n";
    let dungeon = sound(&studio.with(&(fittings.concat() + variants)).unwrap());
    for word in ["_leaf_", "_torch_", "_key_", "_barrel_"] {
        assert!(made_of(&dungeon, "Box.glb").any(|node| node.name.contains(word)), "{word}");
    }
    assert!(made_of(&dungeon, "sheet.gltf").count() > 0);
    assert!(
        dungeon.warnings().iter().any(|note| note.contains("sheet.gltf is used without KHR_materials_sheen"))
    );
}

#[test]
fn an_own_prop_is_placed_by_hand_and_sleeps_without_its_theme() {
    let mut recipe = Studio::new().with("[props.stone_2]\nmodel = \"Art/Box.glb\"\ntimes = 0").unwrap();
    let dungeon = sound(recipe.set("look.props", 0).unwrap());
    let room = dungeon.plan.entrance;
    let at = dungeon.contents.spaces[room].centre.at - dungeon.plan.bounds_of(room).min.metres();
    let target = dungeon.plan.spaces[room].id();
    recipe
        .edit(&format!(
            "do = 'place'\ntarget = '{target}'\nthing = 'Stone 2'\nat = [{:.1}, {:.1}]",
            at.x, at.y
        ))
        .unwrap();
    assert_eq!(made_of(&sound(&recipe), "Box.glb").count(), 1);
    let bare = Recipe::from_toml(&recipe.set("look.theme_file", "").unwrap().to_toml()).unwrap();
    assert!(sound(&bare).sleeping_edits()[&0].contains("a prop of that name"));
}

#[test]
fn a_large_torch_a_tiny_fire_and_a_lamp_in_a_cave_touch_nothing() {
    let studio = Studio::new();
    let table = |name: &str, keys: &str| format!("[props.{name}]\nmodel = \"Art/Box.glb\"\n{keys}\n");
    let tables = [
        table("torch", "scale = 2"),
        table("brazier", "scale = 0.08\nplace = \"corner\"\ntimes = 9\nchance = 1"),
        table("lamp", "scale = 3\nplace = \"ceiling\"\ntimes = 3\nchance = 1"),
        "[furniture]\nplain = [{ at = \"wall\", props = [\"crates\"], run = 9, times = 9 }]".to_owned(),
    ];
    let mut recipe = studio.with(&tables.concat()).unwrap();
    for (seed, theme) in ["castle", "cavern", "mine"].into_iter().enumerate() {
        sound(recipe.set_seed(seed).set("look.theme", theme).unwrap().set("look.torch_spacing", 3).unwrap());
    }
}

#[test]
fn a_model_that_is_far_too_large_gets_the_scale_that_fits() {
    let studio = Studio::new();
    studio.carve(80.0);
    let notes = sound(&studio.with("[props.barrel]\nmodel = \"Art/Box.glb\"").unwrap()).warnings();
    let scale =
        notes.iter().find_map(|note| note.split_once("too large; ")?.1.strip_suffix(" would fit")).unwrap();
    let dungeon = sound(&studio.with(&format!("[props.barrel]\nmodel = \"Art/Box.glb\"\n{scale}")).unwrap());
    assert!(
        made_of(&dungeon, "Box.glb").count() > 5
            && dungeon.warnings().iter().all(|note| !note.contains("Box"))
    );
}

#[test]
fn a_mistake_is_refused_with_its_line_and_its_cause() {
    let studio = Studio::new();
    fs::write(studio.path("short.glb"), &fs::read(studio.path("Art/Box.glb")).unwrap()[..99]).unwrap();
    for (theme, words) in [
        (
            "[props.barrel]\nmodel = \"gone.glb\"",
            ["mine.toml:2: props.barrel.model", "gone.glb: cannot be read"],
        ),
        ("[props.barrel]\nmodel = \"short.glb\"", ["mine.toml:2", "short.glb: is a .glb that was cut short"]),
        ("[props.barrel]\nmodel = \"Art/secret folder/green.png\"", ["mine.toml:2", "but a PNG image"]),
        ("[props.barrel]\nmodel = \"Art/Box.glb\"\nscael = 2", ["mine.toml:3", "the nearest is scale"]),
        ("[props.barrel]\nscale = 2", ["[props.barrel] lacks model", ".glb or .gltf"]),
        (
            "[props.torch]\nmodel = \"Art/Box.glb\"\nplace = \"wall\"",
            ["mine.toml:3", "decides that for a torch"],
        ),
        ("[props.\"a b\"]\nmodel = \"Art/Box.glb\"", ["mine.toml:1", "cannot be named"]),
        ("[kit.doorway]\nmodel = \"Art/Box.glb\"", ["mine.toml:2", "has no opening"]),
        ("based_on = \"crpyt\"", ["mine.toml:1", "one of castle, crypt"]),
        ("[furniture]\nlibary = []", ["mine.toml:2", "the nearest is library"]),
        (
            "[furniture]\nhall = [\n{ at = \"wall\", props = [\"barel\"] }]",
            ["mine.toml:3", "the nearest is barrel"],
        ),
    ] {
        let error = studio.with(theme).unwrap_err();
        assert!(words.iter().all(|word| error.contains(word)), "{error}");
    }
}

#[test]
fn a_folder_becomes_a_kit_that_clads_any_layout_and_moves_no_wall() {
    let studio = Studio::new();
    let dressed = studio.dress(Recipe::default());
    assert!(
        write_kit(&[studio.path("Art")], &studio.path("kit.toml"), false)
            .unwrap_err()
            .to_string()
            .contains("--force")
    );
    NAMES.par_iter().for_each(|layout| {
        let mut own = dressed.clone();
        own.set("layout", layout).unwrap().set("levels.count", 2).unwrap();
        let (dungeon, plain) = (sound(&own), recipe(layout, &["levels.count=2"]).generate().unwrap());
        assert!(
            dungeon.plan.points == plain.plan.points && dungeon.contents.doors == plain.contents.doors,
            "{layout}"
        );
        for piece in ["wall", "WallCorner", "floor", "stairs", "doorway"]
            .into_iter()
            .filter(|_| ["wards", "rooms", "spine"].contains(layout))
        {
            let file = format!("SM_{piece}.glb");
            // No room of a spine is square.
            let is_due = (*layout, piece) != ("spine", "WallCorner");
            assert_eq!(made_of(&dungeon, &file).count() > 0, is_due, "{layout}: {piece}");
            assert!(
                made_of(&dungeon, &file).all(|node| piece != "wall" || (0.7..=1.42).contains(&node.scale.x))
            );
        }
    });
}

#[test]
fn kits_of_any_size_pivot_and_facing_are_sound() {
    (0..rounds(24)).into_par_iter().for_each(|round| {
        let mut random = Seed::new("kits").nth(round).stream();
        let (mut recipe, param) = (
            super::any_recipe(NAMES[round % NAMES.len()], &mut random),
            crate::recipe::all_params().find(|it| it.name == "look.theme_file").unwrap(),
        );
        // A kit changes no floor plan, so it may not make a recipe fail that is accepted without it.
        let is_accepted = recipe.figures().is_ok();
        recipe.put(None, param, param.accept(Setting::File(any_kit(&mut random))).unwrap());
        if is_accepted {
            sound(&recipe);
        }
    });
}

#[test]
fn the_audit_sees_a_piece_that_is_astray_or_in_the_way() {
    let dungeon = sound(&Studio::new().dress(recipe("spine", &SMALL)));
    let flaws = |file: &str, damage: fn(&mut Node)| {
        let (name, mut model) = (&made_of(&dungeon, file).next().unwrap().name, (*dungeon.model).clone());
        model.nodes.iter_mut().filter(|node| node.name == *name).for_each(damage);
        Vec::from_iter(
            Dungeon { model: model.into(), ..dungeon.clone() }.audit().into_iter().map(|fault| fault.flaw),
        )
    };
    assert_eq!(flaws("SM_wall.glb", |node| node.scale.z = 5.0), [Flaw::PieceAstray]);
    assert_eq!(flaws("SM_wall.glb", |node| node.scale.z = 0.01), [Flaw::PieceAstray]);
    assert_eq!(
        flaws("SM_wall.glb", |node| node.translation += node.rotation * Vec3::Z * 0.1),
        [Flaw::PieceAstray]
    );
    assert_eq!(flaws("SM_floor.glb", |node| node.translation.y += 0.2), [Flaw::PieceAstray]);
    assert_eq!(flaws("SM_floor.glb", |node| node.scale.x *= 30.0), [Flaw::PieceAstray]);
}

#[test]
fn a_saved_recipe_and_an_export_open_when_the_models_are_gone() {
    let (studio, folder) = (Studio::new(), tempfile::tempdir().unwrap());
    let recipe = studio.dress(recipe("spine", &SMALL));
    let (dungeon, saved) = (sound(&recipe), folder.path().join("saved.toml"));
    recipe.save(&saved, false).unwrap();
    let (bytes, _) = exported(&dungeon, &ExportOptions::default());
    drop(studio);
    for opened in
        [Recipe::load(&saved).unwrap(), Recipe::load_files([("dungeon.glb", bytes.clone())]).unwrap()]
    {
        assert!(exported(&opened.generate().unwrap(), &ExportOptions::default()).0 == bytes);
    }
    assert!(
        ["secret f", "Art/"]
            .iter()
            .all(|word| !bytes.windows(word.len()).any(|part| part == word.as_bytes()))
    );
}

#[test]
fn a_model_is_read_again_only_when_its_files_are() {
    let (studio, mut generator) = (Studio::new(), Generator::default());
    let mut recipe =
        studio.with("[props.barrel]\nmodel = [\"Art/Box.glb\", \"Art/sheet.gltf\"]\nscale = 0.2").unwrap();
    assert!(recipe.uses_file(&studio.path("Art/secret folder/green.png")));
    let mut width = |recipe: &Recipe| {
        let dungeon = generator.generate(recipe).unwrap();
        dungeon.model.meshes[made_of(&dungeon, "Box.glb").next().unwrap().mesh.unwrap()].size().x
    };
    let before = width(&recipe);
    studio.carve(1.6);
    assert_eq!(width(recipe.set("spine.corridor_width", 2.5).unwrap()), before);
    assert!((width(&recipe.reread_files().unwrap()) - 2.0 * before).abs() < 1e-3);
}

#[test]
fn an_export_holds_each_model_and_texture_once_and_names_their_files() {
    let studio = Studio::new();
    fs::copy(studio.path("Art/sheet.gltf"), studio.path("Art/barrel.gltf")).unwrap();
    let dungeon = sound(&studio.dress(recipe("spine", &SMALL)));
    let list = |json: &Value, key: &str| json[key].as_array().cloned().unwrap_or_default();
    let of = |json: &Value, file: &str| {
        Vec::from_iter(list(json, "nodes").into_iter().filter(|node| node["extras"]["model"] == file))
    };
    let (_, json) = exported(&dungeon, &ExportOptions::default());
    for file in ["SM_wall.glb", "SM_floor.glb", "Box.glb", "barrel.gltf"] {
        let nodes = of(&json, file);
        assert_eq!(nodes.len(), made_of(&dungeon, file).count());
        assert_eq!(BTreeSet::from_iter(nodes.iter().map(|node| node["mesh"].as_u64())).len(), 1, "{file}");
    }
    assert_eq!(
        list(&json, "images")
            .iter()
            .filter(|image| image["name"].as_str().unwrap().contains("_map_"))
            .count(),
        1
    );
    let (_, bare) = exported(&dungeon, &ExportOptions::default().props(false));
    assert!(
        of(&bare, "Box.glb").is_empty() && of(&bare, "SM_wall.glb").len() == of(&json, "SM_wall.glb").len()
    );
    let (_, godot) = exported(&dungeon, &ExportOptions::default().target(Target::Godot));
    let solids = Vec::from_iter(
        list(&godot, "nodes").into_iter().filter(|node| node["name"].as_str().unwrap().ends_with("col")),
    );
    assert!(
        solids.iter().any(|node| node["extras"]["model"] == "Box.glb")
            && solids.iter().all(|node| node["scale"].is_null())
    );
}
