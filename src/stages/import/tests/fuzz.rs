//! Damages each reader's files at random. None may panic, and whatever map is accepted must build
//! and pass the audit. `UNDERCROFT_FUZZ=600` gives each reader that many seconds.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::saved::{SHAPE, THEME, using};
use super::*;
use crate::ErrorKind;
use crate::base::files::model;
use crate::base::seed::{Seed, Stream};
use crate::dungeon::audit::Flaw;
use crate::tests::recipe;
use crate::theme::art::plain_kit;

const USUAL_ROUNDS: usize = 60;
/// A larger dungeon is only checked, since building it would take the time of many others.
const MOST_FLOOR: f64 = 6000.0;
/// What may be put in, or take the place of a number.
const WORDS: [&str; 24] = [
    "0",
    "1",
    "2",
    "3",
    "5",
    "8",
    "9",
    "-1",
    "-4",
    "0.5",
    "1e9",
    "nan",
    "4294967296",
    "null",
    "true",
    "\"\"",
    "[]",
    "{}",
    "\n",
    "\n\n",
    "\t",
    "=",
    "\u{FEFF}",
    "å",
];

/// One change, most often to something that is still of the format.
fn damage(bytes: &mut Vec<u8>, pieces: &[&str], random: &mut Stream) {
    let at = random.below(bytes.len() + 1);
    let end = |length: usize| (at + length).min(bytes.len());
    let word = |words: &[&str], random: &mut Stream| words[random.below(words.len())].as_bytes().to_vec();
    // The next run of bytes of one class.
    let run = |class: &dyn Fn(&u8) -> bool| {
        let from = bytes[at..].iter().position(class).map_or(at, |offset| at + offset);
        from..from + bytes[from..].iter().take_while(|byte| class(byte)).count()
    };
    let line = bytes[..at].iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1)..run(&|&byte| {
        byte == b'\n'
    })
    .end;
    let (range, new) = match random.below(24) {
        0 => (at..bytes.len(), Vec::new()),
        1 => (at..end(1), vec![random.word() as u8]),
        2 => (at..end(random.below(12)), Vec::new()),
        3 => (at..at, word(&WORDS, random)),
        4 => (line, Vec::new()),
        5 => (line.start..line.start, bytes[line].to_vec()),
        6 => (run(&u8::is_ascii_alphanumeric), word(&WORDS, random)),
        _ if pieces.is_empty() => (run(&u8::is_ascii_digit), word(&WORDS[..10], random)),
        _ if pieces[0].len() == 1 => {
            (at..end(usize::from(bytes.get(at) != Some(&b'\n'))), word(pieces, random))
        }
        _ if random.chance(0.5) => (run(&u8::is_ascii_alphanumeric), word(pieces, random)),
        _ => (at..at, word(pieces, random)),
    };
    bytes.splice(range, new);
}

/// A map may be drawn so that it cannot be finished. It then has a warning, and no other fault.
fn sound_as_drawn(recipe: &Recipe) {
    let dungeon = recipe.generate().unwrap();
    let is_warned = dungeon.warnings().iter().any(|warning| warning.contains("impossible to finish"));
    let is_excused = |flaw| {
        is_warned
            && matches!(flaw, Flaw::NoWayOn | Flaw::KeyOutOfReach | Flaw::PitStrands | Flaw::Unreachable)
    };
    let fault = dungeon.audit().into_iter().find(|fault| !is_excused(fault.flaw));
    assert!(fault.is_none(), "{fault:?} in {}", recipe.arguments());
}

/// `pieces` are what its files are made of, if that is not numbers.
fn fuzz(name: &str, samples: &[&[u8]], pieces: &[&str], read: impl Fn(&[u8]) -> Result<Recipe>) {
    let seconds =
        std::env::var("UNDERCROFT_FUZZ").ok().map(|seconds| Duration::from_secs(seconds.parse().unwrap()));
    let (began, mut counts, mut failures) = (Instant::now(), [0; 3], Vec::new());
    for round in
        (0..).take_while(|&round| seconds.map_or(round < USUAL_ROUNDS, |long| began.elapsed() < long))
    {
        let mut random = Seed::new(name).nth(round).stream();
        let mut bytes = samples[random.below(samples.len())].to_vec();
        for _ in 0..1 << random.below(5) {
            damage(&mut bytes, pieces, &mut random);
        }
        counts[0] += 1;
        let attempt = || match read(&bytes).and_then(|recipe| recipe.check().map(|()| recipe)) {
            Ok(mut recipe) => {
                counts[1] += 1;
                assert_eq!(Recipe::from_toml(&recipe.to_toml()).unwrap(), recipe);
                if recipe.map(Some(1)).is_some() && random.chance(0.5) {
                    recipe.set("look.theme", crate::theme::NAMES[round % 5]).unwrap();
                    recipe.set("shell.cell_size", [1.4, 1.777, 3.0][round % 3]).unwrap();
                }
                let floor: f64 = recipe.levels().map(|level| recipe.size(level).floor).sum();
                // What is no map differs little from one round to the next.
                let is_due = recipe.map(Some(1)).is_some() && floor < MOST_FLOOR
                    || round % 50 == 0 && floor < MOST_FLOOR * 5.0;
                if is_due && recipe.check().is_ok() {
                    counts[2] += 1;
                    sound_as_drawn(&recipe);
                }
            }
            Err(error) => assert_eq!(error.kind(), ErrorKind::Input),
        };
        if catch_unwind(AssertUnwindSafe(attempt)).is_err() {
            let file = std::env::temp_dir().join(format!("undercroft-fuzz-{name}-{round}"));
            fs::write(&file, &bytes).unwrap();
            failures.push(file);
        }
    }
    let [tried, accepted, built] = counts;
    println!("{name}: {tried} tried, {accepted} accepted, {built} built");
    assert!(
        failures.is_empty(),
        "{} failed, such as {:?}",
        failures.len(),
        &failures[..failures.len().min(5)]
    );
    assert!(accepted > 0 && accepted < tried);
}

#[test]
fn watabou() {
    fuzz("watabou", &[WATABOU.as_bytes()], &[], |bytes| open(bytes));
}

#[test]
fn donjon() {
    let cells = ["00", "4", "4", "66", "130", "131076", "262148", "1048580", "4194308", "8388612"];
    fuzz("donjon", &[DONJON.as_bytes()], &cells, |bytes| open(bytes));
}

#[test]
fn table() {
    fuzz(
        "table",
        &[TABLE.as_bytes()],
        &["\tF", "F\t", "\t", "F", "DT\t", "\tDSL", "SU\t", "\tSD"],
        |bytes| open(bytes),
    );
}

#[test]
fn text() {
    let hall = "........\n".repeat(6);
    let samples = [TEXT, &hall, &format!("{hall}\n{hall}")].map(|map| map.as_bytes().to_vec());
    let tiles = ["#", "#", "#", ".", ".", ".", "+", "+", "<", ">", "^", "O", "~"];
    fuzz("text", &samples.each_ref().map(Vec::as_slice), &tiles, |bytes| open(bytes));
}

#[test]
fn recipes() {
    let saved = [recipe("rooms", &[]), recipe("spine", &["level.2.layout=maze"]), open(TEXT).unwrap()]
        .map(|recipe| recipe.to_toml());
    let typed = crate::recipe::PRESETS.iter().map(|(_, text)| text.as_bytes());
    fuzz("recipe", &Vec::from_iter(saved.iter().map(String::as_bytes).chain(typed)), &[], |bytes| {
        open(bytes)
    });
}

#[test]
fn exports() {
    let dungeon = built("...\n...");
    let mut glb = exported(&dungeon, "glb");
    // Its meshes and textures are never read.
    let whole = 20 + u32::from_le_bytes(glb[12..16].try_into().unwrap());
    glb.truncate(whole as usize);
    glb[8..12].copy_from_slice(&whole.to_le_bytes());
    fuzz("export", &[&glb, &glb[20..], &exported(&dungeon, "json")], &[], |bytes| open(bytes));
}

#[test]
fn themes() {
    fuzz("theme", &[THEME.as_bytes()], &[], |bytes| using("look.theme_file", bytes));
}

#[test]
fn shapes() {
    fuzz("shape", &[SHAPE.as_bytes()], &["#", ".", ".", "+", "O", " "], |bytes| {
        using("vaults.shapes", bytes)
    });
}

/// A recipe whose theme has a model in some tables.
fn with_model(tables: &[&str], bytes: &[u8]) -> Result<Recipe> {
    let theme = String::from_iter(tables.iter().map(|table| format!("[{table}]\nmodel = \"own.glb\"\n")));
    let mut recipe = recipe("spine", &["spine.columns=2", "spine.rows=2"]);
    let files =
        [("own.toml", theme.into_bytes()), ("own.glb", bytes.to_vec()), ("green.png", model::tests::png())];
    recipe.set_files("look.theme_file", files)?;
    Ok(recipe)
}

#[test]
fn models() {
    let (text, kit) = (format!("{:#}", model::tests::sample()), plain_kit(glam::Vec2::splat(3.0), 0.2));
    let pieces = Vec::from_iter(kit.iter().map(|(_, blocks)| model::glb(&blocks.sculpt(Default::default()))));
    // Most damage to a whole `.glb` only changes its length, so its JSON is damaged alone too.
    let texts = pieces.iter().map(|piece| {
        let glb = gltf::Glb::from_slice(piece).unwrap();
        let mut json: serde_json::Value = serde_json::from_slice(&glb.json).unwrap();
        json["buffers"][0]["uri"] =
            format!("data:;base64,{}", BASE64_STANDARD.encode(glb.bin.unwrap())).into();
        json.to_string()
    });
    let texts = Vec::from_iter(texts.chain([text.clone(), text.clone(), text]));
    let samples = Vec::from_iter(texts.iter().map(String::as_bytes).chain([&pieces[2][..]]));
    fuzz("model", &samples, &[], |bytes| {
        let piece = format!("kit.{}", kit[bytes.len() % kit.len()].0);
        let tables =
            ["props.barrel", "props.torch", "props.door", "props.banner", "props.column", "props.key"];
        with_model(&[&piece], bytes).or_else(|_| with_model(&tables, bytes))
    });
}
