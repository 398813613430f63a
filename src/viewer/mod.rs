//! The window. The panel edits a recipe and records what the user wants the camera to do; other
//! systems act on that.

mod phrases;
mod landmarks;
mod shown;
#[cfg(target_family = "wasm")]
mod page;
mod tasks;
mod document;
mod history;
mod intent;
mod keyboard;
mod redraw;
mod levels;
mod air;
mod selection;
mod camera;
mod vantage;
mod randomise;
mod culling;
mod files;
mod keeper;
mod doors;
mod light;
mod overlays;
mod tints;
mod prepare;
mod builder;
mod editing;
mod changes;
mod bench;
mod screenshot;
mod tokens;
mod probe;
mod panel;
#[cfg(not(target_family = "wasm"))]
mod watch;
#[cfg(not(target_family = "wasm"))]
mod machine;
#[cfg(target_family = "wasm")]
mod site;

use std::path::PathBuf;

use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::window::PresentMode;

pub(crate) use self::bench::Bench;
use self::document::{Document, Documents, Recent};
use self::intent::{Intent, Jump, ViewArea};
use self::keeper::Keeper;
pub(crate) use self::light::Quality;
#[cfg(not(target_family = "wasm"))]
use self::machine as host;
#[cfg(target_family = "wasm")]
use self::site as host;
use crate::base::error::{Error, Result};
use crate::base::limits::IS_WEB;
use crate::plugin::{Spawning, UndercroftPlugin};
use crate::recipe::Recipe;

/// What one sees who has never worked on a dungeon.
const FIRST_PRESET: &str = "keep";

/// Of the window, where the monitor has room for it.
const USUAL_SIZE: [u32; 2] = [1280, 720];

/// How the viewer opens.
#[derive(Resource, Clone, Default)]
pub(crate) struct Launch {
    pub recipe: Recipe,
    /// What its file holds, if the command line has changed that.
    pub unchanged: Option<Recipe>,
    /// What to call it if it has no file.
    pub name: Option<String>,
    /// Open the dungeon that was last worked on in its place, if there is one.
    pub resumes: bool,
    /// Whether there turned out to be none, so that the presets are offered.
    pub is_first: bool,
    /// At the entrance, not over the whole dungeon.
    pub at_start: bool,
    /// Or in this space.
    pub inside: Option<usize>,
    /// Save a picture here and quit.
    pub screenshot: Option<PathBuf>,
    /// Run this, report and quit.
    pub bench: Option<Bench>,
    /// Without one, the graphics adapter decides.
    pub quality: Option<Quality>,
    /// The size of the window in pixels, if one was asked for.
    pub size: Option<[u32; 2]>,
    /// The dungeon of the link that is in a browser's address.
    pub link: Option<Recipe>,
    /// Why it opens another dungeon than was asked for.
    pub trouble: Option<Error>,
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
pub(crate) fn open(mut launch: Launch) -> Result<Option<String>> {
    if launch.bench == Some(Bench::Changes) {
        return changes::report(&launch.recipe).map(Some);
    }
    let [width, height] = launch.size.unwrap_or(USUAL_SIZE);
    let mut resolution = bevy::window::WindowResolution::new(width, height);
    if launch.screenshot.is_some() {
        resolution.set_scale_factor_override(Some(1.0));
    }
    let present_mode = if launch.bench.is_some() { PresentMode::AutoNoVsync } else { default() };
    let window = Window {
        title: "Undercroft".to_owned(),
        resolution,
        present_mode,
        canvas: IS_WEB.then(|| "#view".to_owned()),
        fit_canvas_to_parent: true,
        ..default()
    };
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(tasks::pools())
        // Without a desktop portal the typed path does for a dialog, and the frame has its usual colours.
        .set(LogPlugin { level: Level::ERROR, filter: "rfd=off,sctk_adwaita=off".to_owned(), ..default() });
    let mut app = host::app_with(plugins)?;
    let mut document = Document::of(launch.unchanged.as_ref().unwrap_or(&launch.recipe));
    document.name = launch.name.take().unwrap_or(document.name);
    let is_for_work = launch.screenshot.is_none() && launch.bench.is_none();
    let (keeper, mut trouble) = match is_for_work.then(Recent::find).transpose() {
        Ok(recent) => (recent.map(Keeper::new), launch.trouble.take()),
        Err(error) => (None, Some(error.at("recent dungeons are not kept"))),
    };
    if let Some(keeper) = keeper.as_ref().filter(|_| launch.resumes) {
        let resumed;
        (resumed, trouble) = keeper.resume();
        launch.is_first = resumed.is_none();
        let first =
            || Recipe::preset(FIRST_PRESET).map(|recipe| (Document::named(FIRST_PRESET, &recipe), recipe));
        (document, launch.recipe) = resumed.map_or_else(first, Ok)?;
    }
    let jump =
        launch.inside.map_or(if launch.at_start { Jump::Entrance } else { Jump::Everything }, Jump::Into);
    app.world_mut().spawn((Camera3d::default(), camera::Rig::default()));
    app.insert_resource(launch.clone())
        .insert_resource(Documents::with(document))
        .insert_resource(Intent { jump: Some(jump), ..default() })
        .insert_resource(ViewArea { aspect: width as f32 / height as f32, covers: Vec::new() })
        .init_resource::<overlays::Overlays>()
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
            vantage::plugin,
        ));
    if let Some(path) = launch.screenshot {
        return screenshot::run(app, &path).map(|()| None);
    }
    app.add_plugins((
        document::plugin,
        editing::plugin,
        files::plugin,
        history::plugin,
        keyboard::plugin,
        overlays::plugin,
        panel::plugin,
        probe::plugin,
        tints::plugin,
        tokens::plugin,
    ));
    if let Some(bench) = launch.bench {
        return bench::run(app, bench).map(Some);
    }
    let mut files = app.world_mut().resource_mut::<files::Files>();
    (files.message, files.linked) = (trouble.map(Err), launch.link);
    keeper.iter().for_each(|keeper| _ = app.add_plugins(keeper.clone().plugin()));
    match app.add_plugins(host::plugin).run() {
        AppExit::Success => Ok(None),
        AppExit::Error(_) => Err(Error::failed("the viewer stopped on an error")),
    }
}
