//! Finds the recipe in a file: a recipe itself, a map, or an export that carries one.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::Recipe;
use super::carrier::Carrier;
use crate::error::{Error, Result};
use crate::files::{self, kinds};
use crate::import;
use crate::limits::{LARGEST_EXPORT, LARGEST_INPUT, LARGEST_RECIPE};

/// How much of a file is looked at to tell what it is.
const HEAD: u64 = 4096;

impl Recipe {
    /// Opens a recipe, the one inside a `.glb`, `.gltf` or `.json` that Undercroft wrote, or a map:
    /// the JSON of Watabou's One Page Dungeon, donjon's JSON or TSV, or text. The content tells
    /// which it is.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let (text, base) = (text_of(path)?, path.parent().unwrap_or(Path::new("")));
        if text.trim_start().starts_with('{') {
            let carrier = Carrier::parse(&text).map_err(|error| error.in_file(path))?;
            if carrier.is_map() {
                return Self::of_map(path, text);
            }
            let carried = carrier.recipe().map_err(|error| error.in_file(path))?;
            return Self::read(&carried, base).map_err(|(_, error)| error.at("its recipe").in_file(path));
        }
        // A recipe that holds a map may look like that map.
        if kinds::of_text(&text) != Some(kinds::RECIPE) && import::text_format(&text).is_some() {
            return Self::of_map(path, text);
        }
        // Embedded textures have a limit of their own, and so has a map, which quoting may double.
        let most = if text.contains("map.file]") { 3 * LARGEST_INPUT } else { LARGEST_INPUT };
        let lines = text.split_inclusive('\n').filter(|line| !line.contains("\"data:image/"));
        if lines.map(str::len).sum::<usize>() as u64 > most {
            let limit = most >> 20;
            return Err(
                Error::input(format_args!("is larger than a recipe's limit of {limit} MiB")).in_file(path)
            );
        }
        Self::read(&text, base).map_err(|(line, error)| match line {
            Some(_) if !text.contains(['=', '[']) => Error::input(
                "is neither a recipe, whose lines set keys, nor a map, which is drawn with # and . or holds donjon's codes",
            )
            .in_file(path),
            Some(line) => error.at(format_args!("{}:{line}", path.display())),
            None => error.in_file(path),
        })
    }
}

/// The text of a file, or the JSON chunk of a `.glb`.
fn text_of(path: &Path) -> Result<String> {
    // A pipe can be read only once, and is taken for text.
    if !path.is_file() {
        return files::read_text(path, LARGEST_INPUT);
    }
    let (mut head, unreadable) = (Vec::new(), |cause| files::cannot_read(path, &cause));
    File::open(path).and_then(|file| file.take(HEAD).read_to_end(&mut head)).map_err(unreadable)?;
    if head.starts_with(b"glTF") {
        return glb_json(path).map_err(unreadable);
    }
    // Only what Undercroft wrote may be large, and that says so at its start. Zeros are UTF-16's.
    head.retain(|&byte| byte != 0);
    let head = String::from_utf8_lossy(&head).to_lowercase();
    let is_ours = head.contains("undercroft") || head.contains("\"line_of_sight\"");
    let is_json = head.chars().find(char::is_ascii_graphic) == Some('{');
    let ours = if is_json { LARGEST_EXPORT } else { LARGEST_RECIPE };
    files::read_text(path, if is_ours { ours } else { LARGEST_INPUT })
}

fn glb_json(path: &Path) -> io::Result<String> {
    let (mut file, mut header) = (File::open(path)?, Vec::new());
    (&mut file).take(20).read_to_end(&mut header)?;
    let word =
        |index: usize| header.as_chunks().0.get(index).map(|&bytes| u64::from(u32::from_le_bytes(bytes)));
    let size = file.metadata()?.len();
    let problem = match (word(1), word(2), word(3)) {
        (Some(3..), ..) => "it is a .glb of a newer version than 2",
        (_, Some(whole), Some(json)) if whole <= size && header.ends_with(b"JSON") && json + 20 <= whole => {
            return io::read_to_string(file.take(json));
        }
        (_, Some(whole), Some(_)) if whole <= size && header.len() == 20 => "it is a damaged .glb",
        _ => "it is a .glb that was cut short",
    };
    Err(io::Error::other(problem))
}
