//! Writes a theme for a folder of models, from their names and shapes.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use glam::{UVec2, Vec3, Vec3Swizzles};

use super::entries::Surround;
use super::keys::{Facing, SCALES};
use super::names::{Guess, guess, words};
use super::read::{LONGEST_NAME, MOST_PROPS, TAKEN};
use super::shelf::{Blank, Shelf, rounded};
use super::{kit, pieces};
use crate::base::error::{Error, Result};
use crate::base::files::{self, paths};
use crate::base::params::Bundle;
use crate::base::words::legible;
use crate::theme::mesh::Mesh;
use crate::theme::props::{self, PropId};
use crate::theme::scan::Scan;

/// The most variants that are listed for one part, models that are looked at, and folders that are gone down.
const MOST_VARIANTS: usize = 6;
const MOST_MODELS: usize = 2000;
const DEEPEST: usize = 4;
/// A wall of such a height is taken to be in metres, and any other is brought to the last.
const WALLS: [f32; 3] = [2.4, 5.0, 4.0];
/// The longest side of a new prop, in metres.
const LARGEST: f32 = 2.2;

/// The models that a path stands for: itself, or all in and under a folder.
pub(crate) fn models_in(path: &Path) -> Result<Vec<PathBuf>> {
    fn gather(folder: &Path, depth: usize, found: &mut Vec<PathBuf>) -> std::io::Result<()> {
        for entry in folder.read_dir()? {
            let path = entry?.path();
            if paths::bare_name(&path.to_string_lossy()).starts_with('.') || found.len() > MOST_MODELS {
            } else if path.is_dir() && depth < DEEPEST {
                gather(&path, depth + 1, found)?;
            } else if files::is_gltf(&path) {
                found.push(path);
            }
        }
        Ok(())
    }
    let mut found = Vec::from_iter(path.is_file().then(|| path.to_owned()));
    if found.is_empty() {
        gather(path, 0, &mut found).map_err(|cause| files::cannot_read(path, &cause))?;
    }
    found.sort();
    match found.len() {
        0 => Err(Error::input("holds no .glb or .gltf model").in_file(path)),
        1..=MOST_MODELS => Ok(found),
        _ => {
            Err(Error::input(format_args!("holds more than the limit of {MOST_MODELS} models")).in_file(path))
        }
    }
}

/// By its shape alone.
fn by_shape(mesh: &Mesh) -> Option<Guess> {
    let size = mesh.size();
    let (long, thin) = (size.x.max(size.z), size.x.min(size.z));
    let is_full = |mesh: &Mesh| Scan::of(mesh, UVec2::splat(32)).cover() > 0.97;
    if size.y < thin * 0.12 && thin > long * 0.95 && is_full(&pieces::from_above(mesh)) {
        return Some(Guess::Piece("floor"));
    }
    let is_slab = thin < long.min(size.y) * 0.3 && size.y > long * 0.6;
    (is_slab && is_full(&mesh.clone().posed(pieces::broadside(mesh).turn()))).then_some(Guess::Piece("wall"))
}

/// Whether one sees through its middle.
fn is_pierced(wall: &Mesh) -> bool {
    let [min, max] = wall.corners().map(Vec3::xy);
    Scan::through(wall, [min.lerp(max, 0.2), min.lerp(max, 0.8)], UVec2::splat(32)).cover() < 0.95
}

/// Why a model is not the piece that its name says.
fn flaw(part: &str, blank: &Blank) -> Option<&'static str> {
    let turned = |mesh: &Mesh, facing: fn(&Mesh) -> Facing| mesh.clone().posed(facing(mesh).turn());
    let whole = &blank.whole;
    match part {
        _ if whole.triangle_count() > kit::MOST_TRIANGLES => {
            Some("has too many triangles for a piece that is placed thousands of times")
        }
        "wall" if is_pierced(&turned(whole, pieces::broadside)) => {
            Some("has an opening, which would show the rock")
        }
        "wall" => pieces::wall(turned(whole, pieces::broadside)).err(),
        "corner" => pieces::corner(turned(whole, pieces::corner_facing)).err(),
        "floor" => pieces::floor(whole.clone()).err(),
        "stairs" => pieces::step(turned(whole, pieces::downwards)).err(),
        _ => {
            let facing = pieces::broadside(whole).turn();
            let frame = blank.frame_and_leaf.as_ref().map_or(whole, |[frame, _]| frame);
            Surround::new(frame.clone().posed(facing), Vec3::ONE).err()
        }
    }
}

/// A name for a prop that replaces none.
fn new_name(path: &str) -> String {
    let mut name = words(path).join("_").replace(|letter: char| !letter.is_ascii(), "");
    name.truncate(LONGEST_NAME - 6);
    let is_taken = name.is_empty()
        || TAKEN.contains(&&*name)
        || name == "locked_door"
        || PropId::shipped(&name).is_some();
    if is_taken { name + "_model" } else { name }
}

/// Its scale and its facing, by the shipped prop that it replaces.
fn fitting(name: &str, mesh: &Mesh) -> Option<(f32, Facing)> {
    let ([min, max], size) = (mesh.corners(), mesh.size().max(Vec3::splat(1e-6)));
    // What hangs has its pivot on the wall, or behind it.
    let (middle, flat) = (min.midpoint(max), pieces::broadside(mesh));
    let outward = |facing: Facing| facing.turn().transform_point3(middle).z;
    let off_wall = |all: &[Facing]| {
        all.iter()
            .copied()
            .fold(all[0], |best, it| if outward(it) > outward(best) + size.y * 0.05 { it } else { best })
    };
    let (like, facing) = match name {
        "torch" => (Vec3::new(0.41, 0.8, 0.35), off_wall(&Facing::ALL)),
        "key" => (Vec3::splat(0.5), Facing::South),
        "banner" => (Vec3::new(1.3, 2.0, 0.5), off_wall(&[flat, Facing::ALL[(flat as usize + 2) % 4]])),
        _ => {
            let like = &props::shipped()[PropId::shipped(name)?.index()];
            let (wanted, own) = (like.half().as_vec2(), size.xz());
            let is_across =
                (wanted.x - wanted.y) * (own.x - own.y) < -0.03 * wanted.element_sum() * own.element_sum();
            let like = Vec3::new(wanted.x * 2.0, like.height.max(0.5), wanted.y * 2.0);
            (like * Vec3::new(1.25, 1.3, 1.25), if is_across { Facing::East } else { Facing::South })
        }
    };
    Some(((like / facing.turn().transform_vector3(size).abs()).min_element(), facing))
}

/// Text that is safe after a `#`.
fn line(text: &str) -> String {
    legible(text, false).unwrap_or_default()
}

fn table(text: &mut String, heading: &str, comment: &str, blanks: &[Blank], scale: f32, facing: Facing) {
    let models = Vec::from_iter(blanks.iter().map(|blank| toml::Value::from(blank.path.as_str())));
    let [wide, high, deep] = blanks[0].whole.size().to_array().map(rounded);
    let model = if let [only] = &models[..] { only.clone() } else { models.into() };
    _ = writeln!(
        text,
        "\n# {comment} It measures {wide} × {high} × {deep} in its file.\n[{heading}]\nmodel = {model}"
    );
    let scale = rounded(scale).clamp(SCALES[0], SCALES[1]);
    _ = if scale == 1.0 { Ok(()) } else { writeln!(text, "scale = {scale}") };
    _ = if facing == Facing::South { Ok(()) } else { writeln!(text, "facing = \"{}\"", facing.name()) };
}

/// Sorts the models by their parts, with the plainest name first.
fn sorted(models: &[PathBuf], file: &mut Bundle, unused: &mut Vec<String>) -> BTreeMap<Guess, Vec<Blank>> {
    let mut names = Vec::from_iter(models.iter().map(|model| file.name_of(model)));
    let (mut shelf, mut parts) = (Shelf::new(file), BTreeMap::<Guess, Vec<Blank>>::new());
    names.sort_by_key(|name| words(name).len());
    // Of a model in two formats, one is enough.
    let mut seen = Vec::new();
    for name in names {
        let taken = shelf.take(&name).map_err(|error| error.to_string());
        let placed = taken.and_then(|blank| {
            let own = guess(&name)
                .or_else(|| by_shape(&blank.whole))
                .unwrap_or_else(|| Guess::Prop(new_name(&name)));
            let print = (paths::bare_name(&name).split('.').next().map(str::to_owned), blank.whole.corners());
            let why = match &own {
                _ if seen.contains(&print) => Some("it is there twice"),
                Guess::Unused(why) => Some(*why),
                _ if parts.get(&own).is_some_and(|all| all.len() == MOST_VARIANTS) => {
                    Some("its part has variants enough")
                }
                _ if parts.len() == MOST_PROPS && !parts.contains_key(&own) => {
                    Some("the theme has props enough")
                }
                Guess::Piece(part) => flaw(part, &blank),
                Guess::Prop(_) => None,
            };
            seen.push(print);
            why.map_or(Ok((own, blank)), |why| Err(format!("{}: {why}", paths::bare_name(&name))))
        });
        match placed {
            Ok((own, blank)) => parts.entry(own).or_default().push(blank),
            Err(why) => {
                shelf.file.forget(&name);
                let folder = shelf.file.place_of(&name).with_file_name("");
                unused.push(why.replace(&*folder.to_string_lossy(), ""));
            }
        }
    }
    parts
}

/// Keeps those that are like the first.
fn alike(blanks: &mut Vec<Blank>, unused: &mut Vec<String>, measure: impl Fn(Vec3) -> Vec3, slack: f32) {
    let first = measure(blanks[0].whole.size().max(Vec3::splat(1e-6)));
    let differs = |blank: &mut Blank| {
        let ratio = measure(blank.whole.size().max(Vec3::splat(1e-6))) / first;
        ratio.max(ratio.recip()).max_element() > slack
    };
    let others = Vec::from_iter(blanks.extract_if(1.., differs));
    let first = paths::bare_name(&blanks[0].path);
    unused.extend(
        others
            .iter()
            .map(|it| format!("{}: its size differs from that of {first}", paths::bare_name(&it.path))),
    );
}

/// Gives an empty file the theme for some models. Says why each that it does not use is left out.
pub(crate) fn guess_theme(models: &[PathBuf], file: &mut Bundle) -> Result<Vec<String>> {
    if models.len() > MOST_MODELS {
        return Err(Error::input(format_args!("there are more than the limit of {MOST_MODELS} models")));
    }
    let mut unused = Vec::new();
    let mut parts = sorted(models, file, &mut unused);
    if parts.is_empty() {
        return Err(Error::input(format_args!(
            "no model can be used: {}",
            unused[..unused.len().min(5)].join("; ")
        )));
    }
    let wall = parts.get(&Guess::Piece("wall")).map(|walls| walls[0].whole.size().y.max(1e-6));
    let scale = wall
        .map_or(1.0, |height| if (WALLS[0]..=WALLS[1]).contains(&height) { 1.0 } else { WALLS[2] / height });
    let mut text = "# A theme for your models. Each part was guessed from a name and a shape, so correct what is wrong.\n\
                    # Use it with --set look.theme_file=THIS_FILE. docs/models.md lists every key.\n"
        .to_owned();
    if wall.is_some() {
        text += "\n# The shipped theme that gives all that this file does not.\nbased_on = \"castle\"\n\
                 \n[architecture]\ncorridor_ceiling = \"flat\"\nroom_ceiling = \"flat\"\n";
    }
    // Props are often drawn larger or smaller than the walls, all alike.
    let known = parts.iter().filter_map(|(guess, blanks)| match guess {
        Guess::Prop(name) if name != "column" => fitting(name, &blanks[0].whole),
        _ => None,
    });
    let mut known = Vec::from_iter(known.map(|(scale, _)| scale));
    known.sort_by(f32::total_cmp);
    let usual = known
        .get(known.len() / 2)
        .map_or(scale, |&usual| if (0.8..1.5).contains(&usual) { 1.0 } else { usual });
    let new_props = parts.len();
    for (guess, blanks) in &mut parts {
        match guess {
            Guess::Piece("floor") => {
                let off = |blank: &Blank| libm::logf(blank.whole.size().x * scale / 2.0).abs();
                blanks.sort_by(|a, b| (off(a) * 4.0).round().total_cmp(&(off(b) * 4.0).round()));
                alike(blanks, &mut unused, |size| size.with_y(1.0), 1.1);
                let width = blanks[0].whole.size().x.max(1e-6);
                let own = if (1.0..=3.0).contains(&(width * scale)) { scale } else { 2.0 / width };
                table(&mut text, "kit.floor", "Laid wherever a whole one fits.", blanks, own, Facing::South);
            }
            Guess::Piece(part) => {
                alike(blanks, &mut unused, |size| Vec3::splat(size.y), 1.1);
                let comment = match *part {
                    "wall" => "Fitted to each straight run, in the widths that stretch least.",
                    "corner" => "Stands in the square corners of rooms.",
                    "doorway" => {
                        "Its opening is stretched to each door. A part of it that is named as a door swings."
                    }
                    _ => "One of its steps is laid on each tread.",
                };
                table(&mut text, &format!("kit.{part}"), comment, blanks, scale, Facing::South);
            }
            Guess::Prop(name) if name == "column" || name == "door" => {
                blanks.sort_by(|a, b| b.whole.size().y.total_cmp(&a.whole.size().y));
                alike(blanks, &mut unused, |size| Vec3::splat(size.y), 1.3);
                table(
                    &mut text,
                    &format!("props.{name}"),
                    "Stretched to fit its place.",
                    blanks,
                    scale,
                    Facing::South,
                );
            }
            Guess::Prop(name) => {
                alike(blanks, &mut unused, |size| size, 1.5);
                let (heading, largest) =
                    (format!("props.{name}"), |blank: &Blank| blank.whole.size().max_element());
                let fits = blanks.iter().filter_map(|blank| fitting(name, &blank.whole));
                if let Some((own, facing)) = fits.min_by(|a, b| a.0.total_cmp(&b.0)) {
                    let own = if (1.0..1.6).contains(&own) { 1.0 } else { own };
                    table(&mut text, &heading, "Replaces the shipped one.", blanks, own, facing);
                    continue;
                }
                let side = blanks.iter().map(largest).fold(1e-6, f32::max);
                let own = (side * usual).clamp(0.3, LARGEST) / side;
                table(&mut text, &heading, "A new prop.", blanks, own, Facing::South);
                let place = if side * own < 0.8 { "strewn" } else { "wall" };
                let chance = rounded((3.0 / new_props as f32).min(0.25));
                _ = writeln!(
                    text,
                    "place = \"{place}\"\n# The share of the rooms that get it.\nchance = {chance}"
                );
            }
            Guess::Unused(_) => {}
        }
    }
    unused.sort();
    text.extend((!unused.is_empty()).then_some("\n# Not used:\n"));
    text.extend(unused.iter().map(|why| format!("#   {}\n", line(why))));
    let is_used = |name: &String| parts.values().flatten().any(|blank| blank.path == *name);
    Vec::from_iter(file.models.keys().filter(|name| !is_used(name)).cloned())
        .iter()
        .for_each(|name| file.forget(name));
    file.text = text;
    Ok(unused)
}
