//! Writes a dungeon to a file, whose extension picks the format.

mod flights;
mod json;
mod paper;
mod html;
mod spread;
mod gltf;
mod addon;
mod text;
mod vtt;
mod open;
#[cfg(any(test, feature = "viewer"))]
mod summary;
#[cfg(test)]
mod tests;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub(crate) use self::addon::folder_notes;
#[cfg(any(test, feature = "viewer"))]
pub(crate) use self::paper::{Picture, picture};
#[cfg(feature = "viewer")]
pub(crate) use self::paper::{add_font, added_fonts};
use crate::base::error::{Error, Result};
pub(crate) use crate::base::files::extension;
use crate::base::files::is_gltf;
use crate::base::files::write::{PendingFile, cannot_write};
use crate::dungeon::Dungeon;
use crate::recipe::export_options::LEVELLED;
pub use crate::recipe::export_options::{ExportOptions, Target};
use crate::recipe::{Overwrite, Recipe};

#[derive(Clone, Copy)]
pub(crate) enum Writer {
    /// It gives the bytes of one file.
    Whole(fn(&Dungeon, &ExportOptions, &mut dyn Write) -> io::Result<()>),
    /// It gives those of one level, counted from 0, once the first function has accepted the dungeon.
    ByLevel(
        fn(&Dungeon, &ExportOptions) -> Result<()>,
        fn(&Dungeon, &ExportOptions, usize, &mut dyn Write) -> io::Result<()>,
    ),
    /// The recipe is saved.
    Recipe,
}

/// What an export would hold.
#[cfg(any(test, feature = "viewer"))]
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Summary {
    /// How many it has of each thing, such as `"triangle"`.
    pub counts: Vec<(usize, &'static str)>,
    /// Of all its files.
    pub bytes: u64,
    /// Whether that is a guess, since to know it would take as long as the export.
    pub is_guess: bool,
}

/// A file in memory.
struct Growing<F> {
    bytes: Vec<u8>,
    /// It is told the length after each write.
    watch: F,
}

impl<F: Fn(usize)> Write for Growing<F> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes.try_reserve(bytes.len())?;
        self.bytes.extend_from_slice(bytes);
        (self.watch)(self.bytes.len());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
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
    ("dd2vtt", Writer::ByLevel(vtt::check, vtt::write)),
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

/// The file of each level that is exported, such as `keep-level-2.dd2vtt` if there are several.
fn level_files(count: usize, path: &Path, options: &ExportOptions) -> Vec<(PathBuf, usize)> {
    let levels: Vec<usize> = (0..count).filter(|&level| options.has_level(level)).collect();
    let numbered = |level: usize| {
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-level-{}.", level + 1));
        name.push(path.extension().unwrap_or_default());
        path.with_file_name(name)
    };
    levels
        .iter()
        .map(|&level| (if levels.len() > 1 { numbered(level) } else { path.to_owned() }, level))
        .collect()
}

impl Recipe {
    /// The files that an export to `path`, or a picture saved there, would wrongly replace: a source of
    /// this dungeon, a `.json` or `.toml` that Undercroft did not write, or any file of another program
    /// whose name only follows from `path`. There are none with [`ExportOptions::force`].
    ///
    /// It builds nothing, and reads only the start of each file.
    pub fn overwrites(&self, path: impl AsRef<Path>, options: &ExportOptions) -> Vec<Overwrite> {
        let path = path.as_ref();
        let names = match writer_for(path) {
            _ if options.force => Vec::new(),
            Ok(Writer::ByLevel(..)) => {
                level_files(self.levels().count(), path, options).into_iter().map(|(name, _)| name).collect()
            }
            _ => vec![path.to_owned()],
        };
        names.iter().filter_map(|name| self.overwrite(name, name == path)).collect()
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
    /// glTF for [`Target::Godot`] comes first, and then those files of its add-on that were missing or out of
    /// date. One that the user has changed is kept, and `project.godot` is never replaced.
    ///
    /// A file is written whole or not at all: on failure an older file stays as it was. It fails,
    /// and writes nothing, if [`Recipe::overwrites`] names a file.
    pub fn export(&self, path: impl AsRef<Path>, options: &ExportOptions) -> Result<Vec<PathBuf>> {
        let (path, writer) = (path.as_ref(), writer_for(path.as_ref())?);
        options.check_levels(self.plan.levels.len()).map_err(|error| error.in_file(path))?;
        self.recipe.check_output(path, options)?;
        if let Writer::Recipe = writer {
            return self.recipe.save(path, true).map(|()| vec![path.to_owned()]);
        }
        let written = self
            .write_each(path, options, |name, fill| Ok((name.to_owned(), PendingFile::write(name, fill)?)))?;
        let (names, pending): (Vec<_>, _) = written.into_iter().unzip();
        Ok([names, addon::keep_with(pending, path, options)?].concat())
    }

    /// The names and bytes of the files that [`Self::export`] would write into an empty folder, with no disk.
    /// For [`Target::Godot`] one is `project.godot`: leave that out if they go into a project.
    ///
    /// ```
    /// let dungeon = undercroft::Recipe::new("chain")?.generate()?;
    /// let files = dungeon.export_files("chain.svg", &Default::default())?;
    /// assert!(files[0].0.ends_with("chain.svg") && files[0].1.ends_with(b"</svg>\n"));
    /// # Ok::<(), undercroft::Error>(())
    /// ```
    pub fn export_files(
        &self,
        name: impl AsRef<Path>,
        options: &ExportOptions,
    ) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        self.export_files_watched(name.as_ref(), options, &|_| {})
    }

    /// Tells `watch` how many bytes a file has so far.
    pub(crate) fn export_files_watched(
        &self,
        name: &Path,
        options: &ExportOptions,
        watch: &dyn Fn(usize),
    ) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        options.check_levels(self.plan.levels.len()).map_err(|error| error.in_file(name))?;
        let mut files = self.write_each(name, options, |name, fill| {
            let mut file = Growing { bytes: Vec::new(), watch };
            fill(&mut file).map_err(|cause| cannot_write(name, &cause))?;
            Ok((name.to_owned(), file.bytes))
        })?;
        files.extend(addon::files(name, options).into_iter().map(|(name, text)| (name, text.into())));
        Ok(files)
    }

    /// Without what its recipe tells of levels that are left out.
    fn for_export(&self, path: &Path, options: &ExportOptions) -> Self {
        let is_partial = !options.levels.is_empty() && LEVELLED.contains(&&*extension(path));
        let mut dungeon = self.clone();
        if is_partial {
            dungeon.recipe = self.recipe.without_other_maps(options);
        }
        dungeon
    }

    /// Gives `take` the name of each file, and what writes its bytes.
    fn write_each<T>(
        &self,
        path: &Path,
        options: &ExportOptions,
        take: impl Fn(&Path, &dyn Fn(&mut dyn Write) -> io::Result<()>) -> Result<T>,
    ) -> Result<Vec<T>> {
        options.check_target(&extension(path)).map_err(|error| error.in_file(path))?;
        let dungeon = &self.for_export(path, options);
        match writer_for(path)? {
            Writer::Whole(write) => Ok(vec![take(path, &|out| write(dungeon, options, out))?]),
            Writer::ByLevel(check, write) => {
                check(dungeon, options).map_err(|error| error.in_file(path))?;
                let files = level_files(self.plan.levels.len(), path, options).into_iter();
                files.map(|(name, level)| take(&name, &|out| write(dungeon, options, level, out))).collect()
            }
            Writer::Recipe => Ok(vec![take(path, &|out| out.write_all(self.recipe.to_toml().as_bytes()))?]),
        }
    }
}

/// What the user should know of a file that is written with these options: a setting that its
/// importer needs, or an option that its format has no use for.
pub(crate) fn notes(dungeon: &Dungeon, path: &Path, options: &ExportOptions) -> Vec<String> {
    let extension = extension(path);
    let mut notes = if is_gltf(path) { gltf::notes(options) } else { Vec::new() };
    if !options.levels.is_empty() {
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
