//! Finds the recipe in a file: a recipe itself, or an export that carries one.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use serde::Deserialize;

use super::Recipe;
use super::read::check_version;
use crate::error::{Error, Result};
use crate::files;
use crate::params::Value;

/// The most that is read of an export, which is far larger than a recipe.
const LARGEST_EXPORT: u64 = 2 << 30;

/// The parts of a `.json` or a glTF document that matter here. All else is skipped unparsed.
#[derive(Deserialize)]
struct Carrier {
    format: Option<serde_json::Value>,
    version: Option<serde_json::Value>,
    recipe: Option<serde_json::Value>,
    asset: Option<serde_json::Value>,
}

impl Recipe {
    /// Opens a recipe, or the one inside a `.glb`, `.gltf` or `.json` that Undercroft wrote. The
    /// content tells which it is.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let base = path.parent().unwrap_or(Path::new(""));
        let text = match glb_json(path)? {
            Some(json) => json,
            None => {
                files::read_text(path, if path.is_file() { LARGEST_EXPORT } else { files::LARGEST_TEXT })?
            }
        };
        if text.trim_start().starts_with('{') {
            let carried = carried(&text).map_err(|error| error.in_file(path))?;
            return Self::read(&carried, base).map_err(|(_, error)| error.at("its recipe").in_file(path));
        }
        // Embedded textures have a limit of their own.
        let lines = text.split_inclusive('\n').filter(|line| !line.contains("\"data:image/"));
        if lines.map(str::len).sum::<usize>() as u64 > files::LARGEST_TEXT {
            let limit = files::LARGEST_TEXT >> 20;
            return Err(
                Error::input(format_args!("is larger than a recipe's limit of {limit} MiB")).in_file(path)
            );
        }
        Self::read(&text, base).map_err(|(line, error)| match line {
            Some(line) => error.at(format_args!("{}:{line}", path.display())),
            None => error.in_file(path),
        })
    }
}

/// The JSON chunk of the file, if it is a `.glb`.
fn glb_json(path: &Path) -> Result<Option<String>> {
    let read = || -> io::Result<Option<String>> {
        // A pipe can be read only once, and is taken for text.
        if !path.is_file() {
            return Ok(None);
        }
        let (mut file, mut header) = (File::open(path)?, Vec::new());
        (&mut file).take(20).read_to_end(&mut header)?;
        if !header.starts_with(b"glTF") {
            return Ok(None);
        }
        let word =
            |index: usize| header.as_chunks().0.get(index).map(|&bytes| u64::from(u32::from_le_bytes(bytes)));
        match (word(2), word(3)) {
            (Some(whole), Some(json)) if whole <= file.metadata()?.len() => {
                io::read_to_string(file.take(json)).map(Some)
            }
            _ => Err(io::Error::other("it is a .glb that was cut short")),
        }
    };
    read().map_err(|cause| files::cannot_read(path, &cause))
}

/// The recipe in a JSON document, as TOML.
fn carried(json: &str) -> Result<String> {
    let carrier: Carrier = serde_json::from_str(json).map_err(|broken| {
        Error::input(format_args!(
            "{}: {broken}",
            if broken.is_eof() { "is JSON that was cut short" } else { "is not valid JSON" }
        ))
    })?;
    if let Some(asset) = carrier.asset {
        let recipe = asset["extras"]["recipe"].as_str().map(String::from);
        return recipe.ok_or_else(|| {
            Error::input("is glTF without a recipe; only files that Undercroft wrote have one")
        });
    }
    match (carrier.format, carrier.recipe) {
        (Some(format), Some(recipe)) if format == "undercroft-dungeon" => {
            check_version("its version", &Value::Text(carrier.version.unwrap_or_default().to_string()), 1)?;
            toml::to_string(&recipe)
                .map_err(|broken| Error::input(format_args!("has a damaged recipe: {broken}")))
        }
        _ => Err(Error::input(
            "is JSON of another kind; Undercroft opens recipes and the .glb, .gltf and .json that it wrote",
        )),
    }
}
