//! The window. The panel edits a recipe and records what the user wants the camera to do; other
//! systems act on that.

mod bench;
mod builder;
mod camera;
mod culling;
mod doors;
mod files;
mod history;
mod input;
mod levels;
mod light;
mod machine;
mod overlays;
mod panel;
mod probe;
mod randomise;
mod redraw;
mod roaming;
mod screenshot;
mod selection;
mod tokens;
mod watch;

use std::path::PathBuf;

use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::window::PresentMode;

pub(crate) use self::bench::Bench;
pub(crate) use self::history::last_recipe;
pub(crate) use self::light::Quality;
use crate::error::{Error, Result};
use crate::plugin::{Spawning, UndercroftPlugin};
use crate::recipe::Recipe;

/// How the viewer opens.
#[derive(Resource, Clone)]
pub(crate) struct Launch {
    pub recipe: Recipe,
    /// The file that the recipe is from, which is reloaded when it changes.
    pub file: Option<PathBuf>,
    /// What the command line changed of that file, and changes again when it is reloaded.
    pub settings: Vec<(String, String)>,
    /// At the entrance, not over the whole dungeon.
    pub at_start: bool,
    /// Save a picture here and quit.
    pub screenshot: Option<PathBuf>,
    /// Run this, report and quit.
    pub bench: Option<Bench>,
    /// Without one, the graphics adapter decides.
    pub quality: Option<Quality>,
    /// The size of the window in pixels.
    pub size: [u32; 2],
}

/// The order of a frame. The panel runs after all of these.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
enum Step {
    Build,
    Move,
    /// Chooses what to draw.
    Look,
    Present,
}

/// Gives the report of the benchmark, if one was asked for.
pub(crate) fn open(launch: Launch) -> Result<Option<String>> {
    let mut resolution = bevy::window::WindowResolution::from(launch.size);
    if launch.screenshot.is_some() {
        resolution.set_scale_factor_override(Some(1.0));
    }
    let present_mode = if launch.bench.is_some() { PresentMode::AutoNoVsync } else { default() };
    let window = Window { title: "Undercroft".to_owned(), resolution, present_mode, ..default() };
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(LogPlugin { level: Level::ERROR, ..default() });
    let mut app = machine::app_with(plugins)?;
    app.insert_resource(launch.clone())
        .configure_sets(Update, (Step::Build, Step::Move, Step::Look, Spawning, Step::Present).chain())
        .add_plugins((
            UndercroftPlugin,
            builder::plugin,
            camera::plugin,
            culling::plugin,
            doors::plugin,
            levels::plugin,
            light::plugin,
            redraw::plugin,
            roaming::plugin,
        ));
    if let Some(path) = launch.screenshot {
        return screenshot::run(app, &path).map(|()| None);
    }
    app.add_plugins((
        files::plugin,
        history::plugin,
        overlays::plugin,
        panel::plugin,
        probe::plugin,
        selection::plugin,
        tokens::plugin,
        watch::plugin,
    ));
    if let Some(bench) = launch.bench {
        return bench::run(app, bench).map(Some);
    }
    let exit = app.run();
    files::finish_writing();
    match exit {
        AppExit::Success => Ok(None),
        AppExit::Error(_) => Err(Error::failed("the viewer stopped on an error")),
    }
}
