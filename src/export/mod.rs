//! Writes a dungeon to a file, whose extension picks the format.

mod flights;
mod gltf;
mod html;
mod json;
mod paper;
#[cfg(test)]
mod tests;
mod text;

use std::io::{self, Write};
use std::path::Path;

#[cfg(any(test, feature = "viewer"))]
pub(crate) use self::paper::{Picture, picture};
use crate::dungeon::Dungeon;
use crate::error::{Error, Result};
use crate::files;

/// The program that a glTF file is meant for. No one strength of light suits them all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// The glTF specification as it stands, which suits three.js and most web viewers.
    #[default]
    Generic,
    /// Blender, whose importer makes lights 683 times weaker.
    Blender,
}

impl Target {
    pub(crate) const ALL: [Self; 2] = [Self::Generic, Self::Blender];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Generic => "generic",
            Self::Blender => "blender",
        }
    }

    fn light_scale(self) -> f32 {
        match self {
            Self::Generic => 1.0,
            Self::Blender => 683.0,
        }
    }
}

/// How to export. Each option applies to the formats that have a use for it.
#[derive(Clone, Debug, PartialEq)]
pub struct ExportOptions {
    pub(crate) target: Target,
    pub(crate) walk_graph: bool,
    pub(crate) room_numbers: bool,
}

impl Default for ExportOptions {
    fn default() -> Self {
        Self { target: Target::default(), walk_graph: false, room_numbers: true }
    }
}

impl ExportOptions {
    /// Whether JSON and glTF hold the walk graph. By default they do not.
    #[must_use]
    pub fn walk_graph(mut self, wanted: bool) -> Self {
        self.walk_graph = wanted;
        self
    }

    /// Sets the program that glTF is meant for.
    #[must_use]
    pub fn target(mut self, target: Target) -> Self {
        self.target = target;
        self
    }

    /// Sets whether the paper map numbers its rooms, which it does by default. The maps of an
    /// `.html` page always do.
    #[must_use]
    pub fn room_numbers(mut self, shown: bool) -> Self {
        self.room_numbers = shown;
        self
    }
}

type Writer = fn(&Dungeon, &ExportOptions, &mut dyn Write) -> io::Result<()>;

/// Each extension and what writes it.
pub(crate) const FORMATS: &[(&str, Writer)] = &[
    ("glb", gltf::write_glb),
    ("gltf", gltf::write_gltf),
    ("svg", paper::write_svg),
    ("png", paper::write_png),
    ("json", json::write),
    ("txt", text::write),
    ("html", html::write),
    ("toml", |dungeon, _, out| out.write_all(dungeon.recipe.to_toml().as_bytes())),
];

pub(crate) fn writer_for(path: &Path) -> Result<Writer> {
    let extension = path.extension().unwrap_or_default();
    let found = FORMATS.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known));
    found.map(|&(_, writer)| writer).ok_or_else(|| {
        let known: Vec<String> = FORMATS.iter().map(|(known, _)| format!(".{known}")).collect();
        Error::input(format_args!("the name must end in one of {}", known.join(" "))).in_file(path)
    })
}

impl Dungeon {
    /// Writes the dungeon in the format that the extension of `path` names, such as `.glb`.
    ///
    /// A `.png` is the `.svg` at 25 pixels to a tile, scaled down if it would have more than 64
    /// million pixels or a side of more than 32,000.
    ///
    /// The file is written whole or not at all: on failure an older file stays as it was.
    pub fn export(&self, path: impl AsRef<Path>, options: &ExportOptions) -> Result<()> {
        let write = writer_for(path.as_ref())?;
        files::write_whole(path.as_ref(), |out| write(self, options, out))
    }
}
