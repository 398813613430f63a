//! Writes a dungeon to a file, whose extension picks the format.

mod flights;
mod gltf;
mod html;
mod json;
mod options;
mod paper;
mod spread;
#[cfg(test)]
mod tests;
mod text;
mod vtt;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub use self::options::{ExportOptions, Target};
#[cfg(any(test, feature = "viewer"))]
pub(crate) use self::paper::{Picture, picture};
use crate::dungeon::Dungeon;
use crate::error::{Error, Result};
use crate::files;
use crate::recipe::Recipe;

#[derive(Clone, Copy)]
pub(crate) enum Writer {
    /// It gives the bytes of one file.
    Whole(fn(&Dungeon, &ExportOptions, &mut dyn Write) -> io::Result<()>),
    /// It writes a file for each level, and gives their names.
    ByLevel(fn(&Dungeon, &ExportOptions, &Path) -> Result<Vec<PathBuf>>),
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
    ("toml", Writer::Whole(|dungeon, _, out| out.write_all(dungeon.recipe.to_toml().as_bytes()))),
];

/// In lower case.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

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
    /// A file is written whole or not at all: on failure an older file stays as it was. A map, theme or
    /// texture that the dungeon is made from is never replaced.
    pub fn export(&self, path: impl AsRef<Path>, options: &ExportOptions) -> Result<Vec<PathBuf>> {
        let (path, writer) = (path.as_ref(), writer_for(path.as_ref())?);
        options.check_levels(self.plan.levels.len()).map_err(|error| error.in_file(path))?;
        self.recipe.check_output(path)?;
        match writer {
            Writer::Whole(write) => {
                files::write_whole(path, |out| write(self, options, out)).map(|()| vec![path.to_owned()])
            }
            Writer::ByLevel(write) => write(self, options, path),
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
            _ => (is_gltf && options.walk_graph).then_some("the walk graph always covers every level"),
        });
    }
    let own = match &*extension {
        "png" => paper::lacking_fonts(dungeon, options),
        "dd2vtt" => vtt::unusual_grid(dungeon, options),
        _ => None,
    };
    notes.into_iter().map(String::from).chain(own).collect()
}
