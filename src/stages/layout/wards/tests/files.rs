//! Files of plans of the user's own.

use std::fs;

use rayon::prelude::*;

use crate::ExportOptions;
use crate::base::error::Result;
use crate::base::seed::{Seed, Stream};
use crate::recipe::Recipe;
use crate::tests::sound;
use crate::tests::sweeps::rounds;

const INN: &str = "# The landlord's secret is in the cellar.
[plans.inn]
cores = [
  \"door tap(row bed) !cellar\",
]
wings = [\"lane(row bed) bed\"]
annexes = \"bed\"

[kinds]
door = { width = [3] }
tap = { name = \"Tap Room\", purpose = \"mess\", width = [5], depth = [7] }
bed = { width = [3], depth = [2] }
lane = { width = [1], depth = [7] }
cellar = { width = [5], shape = \"round\" }
";

fn with_plans(text: &str) -> Result<Recipe> {
    let mut recipe = Recipe::new("wards")?;
    recipe.set_files("wards.plan_file", [("mine.toml", text)])?;
    Ok(recipe)
}

#[test]
fn a_plan_of_ones_own_is_built_and_travels_in_every_file_without_its_comments() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("inn.toml"), INN).unwrap();
    let mut recipe = Recipe::new("wards").unwrap();
    recipe
        .set("wards.plan", "Inn")
        .unwrap()
        .set("wards.plan_file", folder.path().join("inn.toml").display())
        .unwrap();
    let (dungeon, saved) = (sound(&recipe), tempfile::tempdir().unwrap());
    assert!(dungeon.rooms().any(|room| room.name().ends_with(" Tap Room") && room.purpose() == "mess"));
    let paths = ["toml", "json", "glb"].map(|format| saved.path().join(format!("saved.{format}")));
    paths.iter().for_each(|path| _ = dungeon.export(path, &ExportOptions::default()).unwrap());
    assert!(!fs::read_to_string(&paths[1]).unwrap().contains("landlord"));
    folder.close().unwrap();
    for path in paths {
        assert!(Recipe::load(path).unwrap().generate().unwrap().model == dungeon.model);
    }
    let refusal = recipe.set("wards.plan", "temple").unwrap().generate().unwrap_err().to_string();
    assert!(refusal.starts_with("wards.plan is \"temple\", but must be one of auto, inn"), "{refusal}");
}

#[test]
fn case_spaces_and_bare_values_read_like_the_clean_file() {
    let typed = INN
        .replace("tap(row bed)", "Tap ( ROW  bed ; )")
        .replace("[3] }", "3 }")
        .replace("[kinds]", "[Kinds]")
        .replace('\n', "\r\n");
    let [clean, typed] = [INN, &typed].map(|text| with_plans(text).unwrap().generate().unwrap());
    assert!(clean.model == typed.model);
}

#[test]
fn a_mistake_is_refused_with_its_line() {
    for (old, new, expected) in [
        (
            "row bed) !",
            "row bad) !",
            "4: plans.inn.cores: there is no kind \"bad\" in [kinds]; the nearest is bed",
        ),
        (
            "(row bed) !",
            "(rows bed) !",
            "4: plans.inn.cores: a slot starts with its place, which is one of mid, far",
        ),
        ("bed) !cellar", "bed", "4: plans.inn.cores: a bracket is not closed"),
        (
            "!cellar",
            "cellar",
            "4: plans.inn.cores: a core starts with a room, and has one later room marked as its goal",
        ),
        ("door tap", "door ~tap", "4: plans.inn.cores: no secret door may be on the way to the goal"),
        ("tap(row bed)", "tap(in bed)", "4: plans.inn.cores: the slot `in` needs a ring"),
        ("door tap", "door@x tap", "4: plans.inn.cores: @ needs a number of rooms"),
        ("bed) bed", "bed) !bed", "6: plans.inn.wings: only a core has a goal"),
        ("wings", "wing", "6: there is no key \"plans.inn.wing\"; the nearest is wings"),
        ("= \"bed\"", "= \"lane\"", "7: plans.inn.annexes: it has to be one choice of rooms"),
        ("\"mess\"", "\"pub\"", "11: kinds.tap.purpose is \"pub\", but must be one of antechamber"),
        (
            "depth = [2]",
            "depth = [0]",
            "12: kinds.bed.depth is [0], but must be a list of whole numbers from 1 to 13",
        ),
        ("[5], shape", "[4], shape", "14: kinds.cellar: any shape but box needs odd widths"),
        ("\"round\"", "\"oval\"", "14: kinds.cellar.shape is \"oval\", but must be one of box, round"),
    ] {
        let message = with_plans(&INN.replace(old, new)).unwrap_err().to_string();
        assert!(message.contains(&format!("mine.toml:{expected}")), "{new:?} gave {message:?}");
    }
    assert!(
        with_plans(&INN.replace("row bed", &"mid bed(".repeat(9999)))
            .unwrap_err()
            .to_string()
            .contains("6 brackets")
    );
}

const SHAPES: [&str; 10] =
    ["box", "box", "box", "round", "octagon", "cross", "apse", "niches", "ring", "cave"];

fn one_of<'a>(choices: &[&'a str], random: &mut Stream) -> &'a str {
    choices[random.below(choices.len())]
}

/// Of the kinds `k0` to `k9`, which have the shapes above. The first is a corridor.
fn any_chain(depth: u32, random: &mut Stream) -> String {
    let mut word = |_| {
        let (mark, kind) = (one_of(&["", "", "", ">", ">", "~"], random), random.below(SHAPES.len()));
        let slot = match one_of(&["mid", "far", "one", "row", "corner", "in", "", "", ""], random) {
            "in" if kind == 8 => format!("(in k{})", random.below(SHAPES.len())),
            "corner" => format!("(corner k{})", random.below(SHAPES.len())),
            place if depth < 2 && !["", "in"].contains(&place) => {
                format!("({place} {})", any_chain(depth + 1, random))
            }
            _ => String::new(),
        };
        format!("{mark}k{kind}{slot}")
    };
    Vec::from_iter((0..3 - depth.min(2)).map(&mut word)).join(" ")
}

fn any_plans(random: &mut Stream) -> String {
    let [core, wing, single] = [(); 3].map(|()| any_chain(0, random));
    let mut text = format!(
        "[plans.any]\ncores = ['k1 {} >!k2(one ~k1)']\nwings = ['{wing}']\nsingles = ['{single}']\nannexes = 'k1|k3'\n[kinds]\n",
        core.replace('~', "")
    );
    for (index, shape) in SHAPES.into_iter().enumerate() {
        let (width, depth) = match (index, shape) {
            (0, _) => (1, random.between(1, 6)),
            (_, "box") => (random.between(2, 13), random.between(1, 13)),
            (_, "ring") => (7 + 2 * random.between(0, 3), 0),
            (_, "round") => (3 + 2 * random.between(0, 5), 0),
            _ => (3 + 2 * random.between(0, 3), 5 + 2 * random.between(0, 4)),
        };
        let depth = if depth == 0 { String::new() } else { format!("depth = {depth}, ") };
        let (door, inside) = (
            one_of(&["plain", "arch", "bars", "steps", "open", "wide"], random),
            one_of(&["colonnade", "forest", "peristyle", "pool", "well"], random),
        );
        let [is_private, is_grand] = [0.15, 0.3].map(|chance| random.chance(chance));
        text += &format!(
            "k{index} = {{ width = {width}, {depth}shape = '{shape}', door = '{door}', inside = '{inside}', private = {is_private}, grand = {is_grand} }}\n"
        );
    }
    text
}

#[test]
fn any_plan_that_is_accepted_is_sound() {
    let is_accepted = |&round: &usize| {
        let mut random = Seed::new("plans").nth(round).stream();
        let Ok(mut recipe) = with_plans(&any_plans(&mut random)) else { return false };
        recipe
            .set_seed(round)
            .set("wards.rooms", [10, 25, 60][round % 3])
            .unwrap()
            .set("shell.cell_size", [1.4, 2.0, 2.345, 6.0][round % 4])
            .unwrap();
        drop(sound(recipe.set("wards.loops", 4).unwrap()));
        true
    };
    assert!((0..rounds(60)).into_par_iter().filter(is_accepted).count() > rounds(20));
}
