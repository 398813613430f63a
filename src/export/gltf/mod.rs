//! glTF 2.0, as one binary file or as one text file with its data inside.

mod json;
mod names;
mod materials;
mod scene;
mod baked;
mod engines;
mod levels;
mod lights;
mod stretches;
mod nodes;
mod primitive;
mod runs;
mod choose;
mod compress;
mod lightmap;
mod buffer;
mod document;
mod file;
mod forecast;
#[cfg(test)]
mod tests;

use std::io::{self, Write};

use self::buffer::Buffer;
pub(super) use self::engines::notes;
use self::file::{Container, GltfFile, TooLarge};
use super::ExportOptions;
use crate::base::error::Result;
use crate::base::limits::LARGEST_OUTPUT;
use crate::dungeon::Dungeon;
use crate::recipe::Recipe;

const BYTE: u32 = 5120;
const UNSIGNED_BYTE: u32 = 5121;
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

/// Refuses a recipe whose file, if `extension` is one of glTF's, would plainly be too large.
pub(super) fn check_size(recipe: &Recipe, options: &ExportOptions, extension: &str) -> Result<()> {
    match extension {
        "glb" => forecast::check(recipe, options, Container::Binary),
        "gltf" => forecast::check(recipe, options, Container::Text),
        _ => Ok(()),
    }
}

pub(super) fn write_glb(dungeon: &Dungeon, options: &ExportOptions, out: &mut dyn Write) -> io::Result<()> {
    write(dungeon, options, Container::Binary, LARGEST_OUTPUT, out)
}

pub(super) fn write_gltf(dungeon: &Dungeon, options: &ExportOptions, out: &mut dyn Write) -> io::Result<()> {
    write(dungeon, options, Container::Text, LARGEST_OUTPUT, out)
}

/// A file of more than `limit` bytes is refused before its first byte.
fn write(
    dungeon: &Dungeon,
    options: &ExportOptions,
    container: Container,
    limit: u64,
    out: &mut dyn Write,
) -> io::Result<()> {
    let scene = choose::scene(dungeon, options);
    let buffer = Buffer::new(&scene, dungeon.library(), options).painted();
    GltfFile::new(dungeon, options, &scene, buffer, container, limit)
        .map_err(|TooLarge(bytes)| io::Error::new(io::ErrorKind::FileTooLarge, refusal(bytes)))?
        .write(out)
}

/// Its triangles are those that are drawn, of a shared mesh each time it is placed.
#[cfg(any(test, feature = "viewer"))]
pub(super) fn summary(
    dungeon: &Dungeon,
    options: &ExportOptions,
    extension: &str,
) -> Result<super::Summary, String> {
    use self::scene::NodeKind;
    use crate::stages::model::Role;

    let container = if extension == "glb" { Container::Binary } else { Container::Text };
    let scene = choose::scene(dungeon, options);
    let buffer = Buffer::new(&scene, dungeon.library(), options).painted();
    let file = GltfFile::new(dungeon, options, &scene, buffer, container, LARGEST_OUTPUT);
    let bytes = file.map_err(|TooLarge(bytes)| refusal(bytes))?.length;
    let drawn =
        scene.nodes.iter().filter_map(|node| Some(&scene.shapes[node.shape?])).filter(|shape| shape.is_drawn);
    let triangles = drawn.flat_map(|shape| &shape.measures).map(|measure| measure.indices / 3).sum();
    let lights =
        scene.nodes.iter().filter(|node| matches!(node.kind, NodeKind::Model(Role::Light(_)))).count();
    let counts = vec![(triangles, "triangle"), (scene.nodes.len(), "node"), (lights, "light")];
    Ok(super::Summary { counts, bytes, is_guess: false })
}

fn refusal(bytes: u64) -> String {
    let gib = |bytes: u64| bytes as f64 / f64::from(1 << 30);
    format!(
        "it would take at least {:.2} GiB, and the limit for glTF is {:.0} GiB; export fewer levels, leave \
         out props, leave meshes unmerged, or make the dungeon smaller",
        (gib(bytes) * 100.0).ceil() / 100.0,
        gib(LARGEST_OUTPUT),
    )
}
