//! Finds the recipe in a file: a recipe itself, a map, or an export that carries one.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::Recipe;
use super::carrier::Carrier;
use super::write::FIRST_LINE;
use crate::base::error::{Error, Result};
use crate::base::files::paths::folder_of;
use crate::base::files::{self, kinds};
use crate::base::limits::{LARGEST_EXPORT, LARGEST_INPUT, LARGEST_RECIPE};
use crate::stages::import;

impl Recipe {
    /// The recipe in a file, and the text of that file if it is a dungeon's JSON that was edited.
    pub(crate) fn read_file(path: &Path) -> Result<(Self, Option<String>)> {
        let text = text_of(path)?;
        let in_file = |error: Error| error.in_file(path);
        let carrier = text.trim_start().starts_with('{').then(|| Carrier::parse(&text).map_err(in_file));
        let (mut recipe, edited) = match carrier.transpose()? {
            Some(carrier) if carrier.is_map() => (Self::of_map(path, text)?, None),
            Some(carrier) => {
                (Self::of_export(path, &carrier).map_err(in_file)?, carrier.is_edited().then_some(text))
            }
            None => (Self::of_text(path, text)?, None),
        };
        recipe.origin.file = Some(path.to_owned());
        Ok((recipe, edited))
    }

    fn of_export(path: &Path, carrier: &Carrier) -> Result<Self> {
        let read = Self::read(&carrier.recipe()?, folder_of(path));
        let mut recipe = read.map_err(|(_, error)| error.at("its recipe"))?;
        recipe.forget_places();
        recipe.origin.is_export = true;
        if carrier.lacks().images {
            recipe.remark(format!(
                "{} was written without textures, so it lacks the images of its theme, whose surfaces get \
                 patterns instead",
                path.display()
            ));
        }
        Ok(recipe)
    }

    fn of_text(path: &Path, text: String) -> Result<Self> {
        // A recipe that holds a map may look like that map.
        if kinds::of_text(&text) != Some(kinds::RECIPE) && import::text_format(&text).is_some() {
            return Self::of_map(path, text);
        }
        // Embedded textures have a limit of their own, and so has a map, which quoting may double.
        let has_map = text.contains("map.file]") || text.starts_with(FIRST_LINE);
        let most = if has_map { 3 * LARGEST_INPUT } else { LARGEST_INPUT };
        let lines = text.split_inclusive('\n').filter(|line| !line.contains("\"data:image/"));
        if lines.map(str::len).sum::<usize>() as u64 > most {
            let limit = most >> 20;
            return Err(
                Error::input(format_args!("is larger than a recipe's limit of {limit} MiB")).in_file(path)
            );
        }
        let mut recipe = Self::read(&text, folder_of(path)).map_err(|(line, error)| match line {
            Some(_) if !text.contains(['=', '[']) => Error::input(
                "is neither a recipe, whose lines set keys, nor a map, which is drawn with # and . or holds donjon's codes",
            )
            .in_file(path),
            Some(line) => error.at(format_args!("{}:{line}", path.display())),
            None => error.in_file(path),
        })?;
        recipe.compare_files();
        Ok(recipe)
    }
}

/// The text of a file, or the JSON chunk of a `.glb`.
fn text_of(path: &Path) -> Result<String> {
    // A pipe can be read only once, and is taken for text.
    if !path.is_file() {
        return files::read_text(path, LARGEST_INPUT);
    }
    let (mut start, unreadable) = (Vec::new(), |cause| files::cannot_read(path, &cause));
    File::open(path).and_then(|file| file.take(4).read_to_end(&mut start)).map_err(unreadable)?;
    if start == b"glTF" {
        return glb_json(path).map_err(unreadable);
    }
    // Only what Undercroft wrote may be large, and that says so at its start.
    let head = files::head(path).map_err(unreadable)?;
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
