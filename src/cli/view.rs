//! `undercroft view`.

use std::path::PathBuf;

use clap::Args;

use super::source::Source;
use crate::base::error::{Error, Result};
use crate::export::ExportOptions;
use crate::recipe::Recipe;

#[derive(Args, Default)]
pub(super) struct View {
    /// Save a picture of the dungeon, without the panel, and quit
    #[arg(long, value_name = "FILE.png", value_parser = parse_png)]
    screenshot: Option<PathBuf>,
    /// Let the picture replace even a source of the dungeon
    #[arg(long, requires = "screenshot")]
    force: bool,
    /// Measure the viewer, print a report, and quit
    #[cfg(feature = "viewer")]
    #[arg(long, value_enum, require_equals = true, num_args = 0..=1, default_missing_value = "flight", conflicts_with = "screenshot")]
    bench: Option<crate::viewer::Bench>,
    /// Where the camera begins: in the overview, at the start, or in a space such as room_004 [default: overview]
    #[arg(long, value_name = "PLACE", value_parser = parse_camera, default_value = "overview", hide_default_value = true)]
    camera: Camera,
    /// The size of the window [default: 1280x720, or what fits the monitor]
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = parse_size)]
    size: Option<[u32; 2]>,
    /// How much the picture may cost [default: what suits the graphics adapter]
    #[cfg(feature = "viewer")]
    #[arg(long, value_enum)]
    quality: Option<crate::viewer::Quality>,
    #[command(flatten)]
    source: Source,
}

#[derive(Clone, Default, PartialEq)]
enum Camera {
    #[default]
    Overview,
    Start,
    /// With the id of a space.
    Inside(String),
}

fn parse_camera(text: &str) -> Result<Camera, &'static str> {
    match text.to_lowercase() {
        text if text == "overview" => Ok(Camera::Overview),
        text if text == "start" => Ok(Camera::Start),
        id if ["room_", "corridor_", "stair_"].iter().any(|kind| id.starts_with(kind)) => {
            Ok(Camera::Inside(id))
        }
        _ => Err("write overview, start, or the id of a room, a corridor or a stair, as in room_004"),
    }
}

fn parse_size(text: &str) -> Result<[u32; 2], &'static str> {
    let side = |side: &str| side.parse().ok().filter(|side| (64..=8192).contains(side));
    let size = text.split_once(['x', 'X']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or("write two numbers of pixels from 64 to 8192, as in 1280x720")
}

fn parse_png(name: &str) -> Result<PathBuf, &'static str> {
    name.to_lowercase().ends_with(".png").then(|| name.into()).ok_or("the name must end in .png")
}

impl View {
    /// The recipe of the source, unless the screenshot would wrongly replace a file.
    fn recipe(&self) -> Result<Recipe> {
        let (recipe, options) = (self.source.recipe()?, ExportOptions::default().force(self.force));
        self.screenshot.iter().try_for_each(|path| recipe.check_output(path, &options))?;
        Ok(recipe)
    }

    /// The space that the camera begins in, if it was given one.
    fn space(&self, recipe: &Recipe) -> Result<Option<usize>> {
        let Camera::Inside(id) = &self.camera else { return Ok(None) };
        let dungeon = recipe.generate()?;
        let space = dungeon.plan.spaces.iter().position(|space| space.id() == *id).map(Some);
        space.ok_or_else(|| {
            Error::input(format_args!(
                "--camera: the dungeon has no {id:.40}; its rooms run from room_001 to room_{:03}",
                dungeon.rooms().count()
            ))
        })
    }

    #[cfg(feature = "viewer")]
    pub fn run(self) -> Result<()> {
        let recipe = self.recipe()?;
        // A pipe can be read only once.
        let changed = self
            .source
            .file
            .as_ref()
            .filter(|file| file.is_file() && self.source.settings().is_ok_and(|flags| !flags.is_empty()));
        let report = crate::viewer::open(crate::viewer::Launch {
            inside: self.space(&recipe)?,
            recipe,
            unchanged: changed.map(Recipe::load).transpose()?,
            name: self.source.preset.clone(),
            resumes: self.source == Source::default(),
            at_start: self.camera == Camera::Start || self.bench == Some(crate::viewer::Bench::Flight),
            bench: self.bench,
            screenshot: self.screenshot,
            quality: self.quality,
            size: self.size,
            ..Default::default()
        })?;
        report.map_or(Ok(()), super::print)
    }

    #[cfg(not(feature = "viewer"))]
    pub fn run(self) -> Result<()> {
        self.space(&self.recipe()?)?;
        Err(Error::failed("this build has no viewer; `undercroft export -o dungeon.glb` needs none"))
    }
}
