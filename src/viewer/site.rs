//! The window in a browser.

use bevy::app::PluginGroupBuilder;
use bevy::prelude::*;
use wasm_bindgen::prelude::*;

use super::Launch;
use super::builder::Builder;
use super::files::recipe_of_link;
use super::keyboard::{SHORTCUTS, is_ours};
use super::page::{self, WebPage, page};
use super::shown::Shown;
use crate::base::error::Result;

/// Opens the viewer on the canvas `#view`, with the dungeon of a link if the address is one.
#[wasm_bindgen]
pub fn start(page: WebPage, link: Option<String>) -> Result<(), JsError> {
    let keys = SHORTCUTS.iter().flat_map(|shortcut| shortcut.0).filter(|keys| is_ours(keys));
    page.take_keys(keys.map(ToString::to_string).collect());
    page::adopt(page);
    let opened = link.as_deref().map(recipe_of_link).transpose();
    let recipe = opened.clone().ok().flatten().unwrap_or_default();
    let link = link.map(|_| recipe.clone());
    super::open(Launch { recipe, resumes: link.is_none(), link, trouble: opened.err(), ..default() })?;
    Ok(())
}

pub(super) fn app_with(plugins: PluginGroupBuilder) -> Result<App> {
    let mut app = App::new();
    app.add_plugins(plugins);
    Ok(app)
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Last, announce);
}

/// The page covers the canvas until it has something to show: a dungeon, an error, or the progress of a long build.
fn announce(shown: Option<Res<Shown>>, builder: Res<Builder>, mut is_done: Local<bool>) {
    if !*is_done && (shown.is_some() || builder.error.is_some() || builder.long_build().is_some()) {
        page().ready();
        *is_done = true;
    }
}
