//! Writes a dungeon to a file, whose extension picks the format.

mod flights;
mod json;
mod paper;
mod html;
mod spread;
mod gltf;
mod text;
mod vtt;
mod open;
#[cfg(test)]
mod tests;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub(crate) use self::json::typed_changes;
#[cfg(any(test, feature = "viewer"))]
pub(crate) use self::paper::{Picture, picture};
use crate::base::error::{Error, Result};
use crate::base::files;
pub(crate) use crate::base::files::extension;
use crate::dungeon::Dungeon;
use crate::recipe::export_options::LEVELLED;
pub use crate::recipe::export_options::{ExportOptions, Target};
use crate::recipe::{Overwrite, Recipe};

#[derive(Clone, Copy)]
pub(crate) enum Writer {
    /// It gives the bytes of one file.
    Whole(fn(&Dungeon, &ExportOptions, &mut dyn Write) -> io::Result<()>),
    /// It writes a file for each level, and gives their names.
    ByLevel(fn(&Dungeon, &ExportOptions, &Path) -> Result<Vec<PathBuf>>),
    /// The recipe is saved.
    Recipe,
}

/// Each extension and what writes it.
pub(crate) const FORMATS: &[(&str, Writer)] = &[
    ("glb", Writer::Whole(gltf::write_glb)),
    ("gltf", Writer::Whole(gltf::write_gltf)),
    ("svg", Writer::Whole(paper::write_svg)),
    ("png", Writer::Whole(paper::write_png)),
    ("json", Writer::Whole(json::write)),
    ("txt", Writer::Whole(text::write)),
    ("html", Writer::Whole(html::write)),
    ("dd2vtt", Writer::ByLevel(vtt::write)),
    ("toml", Writer::Recipe),
];

pub(crate) fn writer_for(path: &Path) -> Result<Writer> {
    let found = FORMATS.iter().find(|(known, _)| *known == extension(path));
    found.map(|&(_, writer)| writer).ok_or_else(|| {
        let known: Vec<String> = FORMATS.iter().map(|(known, _)| format!(".{known}")).collect();
        Error::input(format_args!("the name must end in one of {}", known.join(" "))).in_file(path)
    })
}

/// Refuses, before anything is built, a recipe whose file would plainly be too large for its format.
pub(crate) fn check_size(recipe: &Recipe, path: &Path, options: &ExportOptions) -> Result<()> {
    gltf::check_size(recipe, options, &extension(path)).map_err(|error| error.in_file(path))
}

impl Recipe {
    /// The files that an export to `path`, or a picture saved there, would wrongly replace: a source of
    /// this dungeon, a `.json` or `.toml` that Undercroft did not write, or any file of another program
    /// whose name only follows from `path`. There are none with [`ExportOptions::force`].
    ///
    /// It builds nothing, and reads only the start of each file.
    pub fn overwrites(&self, path: impl AsRef<Path>, options: &ExportOptions) -> Vec<Overwrite> {
        let path = path.as_ref();
        let levels: Vec<usize> =
            (0..self.levels().count()).filter(|&level| options.has_level(level)).collect();
        match writer_for(path) {
            _ if options.force => Vec::new(),
            Ok(Writer::ByLevel(_)) if levels.len() > 1 => levels
                .iter()
                .filter_map(|level| self.overwrite(&vtt::numbered(path, level + 1), false))
                .collect(),
            _ => Vec::from_iter(self.overwrite(path, true)),
        }
    }

    /// Fails on the first of [`Self::overwrites`].
    pub(crate) fn check_output(&self, path: &Path, options: &ExportOptions) -> Result<()> {
        self.overwrites(path, options).into_iter().next().map_or(Ok(()), |first| Err(first.into()))
    }
}

impl Dungeon {
    /// Writes the dungeon in the format that the extension of `path` names, such as `.glb`, and gives
    /// the files that it wrote.
    ///
    /// A `.png` is the `.svg` at 25 pixels to a tile, scaled down if it would have more than 64
    /// million pixels or a side of more than 32,000.
    ///
    /// A `.dd2vtt` holds one level. If there are more to write, `keep.dd2vtt` stands for
    /// `keep-level-1.dd2vtt` and so on.
    ///
    /// A file is written whole or not at all: on failure an older file stays as it was. It fails,
    /// and writes nothing, if [`Recipe::overwrites`] names a file.
    pub fn export(&self, path: impl AsRef<Path>, options: &ExportOptions) -> Result<Vec<PathBuf>> {
        let (path, writer) = (path.as_ref(), writer_for(path.as_ref())?);
        options.check_levels(self.plan.levels.len()).map_err(|error| error.in_file(path))?;
        self.recipe.check_output(path, options)?;
        let is_partial = !options.levels.is_empty() && LEVELLED.contains(&&*extension(path));
        let partial =
            is_partial.then(|| Self { recipe: self.recipe.without_other_maps(options), ..self.clone() });
        let dungeon = partial.as_ref().unwrap_or(self);
        match writer {
            Writer::Whole(write) => {
                files::write_whole(path, |out| write(dungeon, options, out)).map(|()| vec![path.to_owned()])
            }
            Writer::ByLevel(write) => write(dungeon, options, path),
            Writer::Recipe => self.recipe.save(path, true).map(|()| vec![path.to_owned()]),
        }
    }
}

/// What the user should know of a file that is written with these options: a setting that its
/// importer needs, or an option that its format has no use for.
pub(crate) fn notes(dungeon: &Dungeon, path: &Path, options: &ExportOptions) -> Vec<String> {
    let extension = extension(path);
    let (is_gltf, is_picked) = (matches!(&*extension, "glb" | "gltf"), !options.levels.is_empty());
    let mut notes = if is_gltf { gltf::notes(options) } else { Vec::new() };
    if is_picked {
        notes.extend(match &*extension {
            "toml" => Some("a recipe always holds every level"),
            "json" => {
                Some("JSON always holds every level, because its stairs, pits and keys refer to each other")
            }
            "html" => Some("the page always holds every level, because its rooms link to each other"),
            "glb" | "gltf" => Some("glTF that lacks a level holds no recipe, so Undercroft cannot open it"),
            _ => None,
        });
    }
    let own = match &*extension {
        "png" => paper::lacking_fonts(dungeon, options),
        "dd2vtt" => vtt::unusual_grid(dungeon, options),
        _ => None,
    };
    notes.into_iter().map(String::from).chain(own).collect()
}
