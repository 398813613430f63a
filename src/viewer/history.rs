//! Undo and redo, and the last recipe coming back at the next start.

use std::collections::VecDeque;
use std::path::PathBuf;

use bevy::prelude::*;

use super::Launch;
use super::builder::Shown;
use super::files::Files;
use crate::error::Result;
use crate::files::write_whole;
use crate::recipe::Recipe;

const MOST_STEPS: usize = 500;

pub(super) fn plugin(app: &mut App) {
    let Launch { recipe: present, bench, .. } = app.world().resource::<Launch>().clone();
    app.insert_resource(History { past: VecDeque::new(), present, future: Vec::new() })
        .add_systems(Last, remember.run_if(resource_exists::<Shown>).run_if(move || bench.is_none()));
}

#[derive(Resource)]
pub(super) struct History {
    past: VecDeque<Recipe>,
    /// The draft as it was when the last edit ended.
    present: Recipe,
    future: Vec<Recipe>,
}

impl History {
    /// Makes one step of whatever has changed. Call it when no drag or typing is going on.
    pub fn commit(&mut self, draft: &Recipe) {
        if *draft != self.present {
            self.past.push_back(std::mem::replace(&mut self.present, draft.clone()));
            self.past.drain(..self.past.len().saturating_sub(MOST_STEPS));
            self.future.clear();
        }
    }

    pub fn can_undo(&self, draft: &Recipe) -> bool {
        !self.past.is_empty() || *draft != self.present
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn undo(&mut self, draft: &mut Recipe) {
        self.commit(draft);
        self.future.extend(self.past.pop_back().map(|before| std::mem::replace(&mut self.present, before)));
        draft.clone_from(&self.present);
    }

    pub fn redo(&mut self, draft: &mut Recipe) {
        self.commit(draft);
        self.past.extend(self.future.pop().map(|after| std::mem::replace(&mut self.present, after)));
        draft.clone_from(&self.present);
    }
}

/// Where the last recipe is kept.
fn last_recipe_file() -> Option<PathBuf> {
    let named = ["XDG_STATE_HOME", "LOCALAPPDATA"]
        .into_iter()
        .filter_map(std::env::var_os)
        .map(PathBuf::from)
        .find(|folder| folder.is_absolute());
    let usual = if cfg!(target_os = "macos") { "Library/Application Support" } else { ".local/state" };
    Some(named.or_else(|| Some(std::env::home_dir()?.join(usual)))?.join("undercroft/last.toml"))
}

/// The recipe that was on screen when the viewer last ran, if it has run.
pub(crate) fn last_recipe() -> Option<Result<Recipe>> {
    let load = |file| Recipe::load(file).and_then(|recipe| recipe.check().map(|()| recipe));
    last_recipe_file().filter(|file| file.exists()).map(load)
}

/// Writes each step down as soon as it is on screen, so that a crash loses nothing, and a recipe
/// that cannot be built never comes back.
fn remember(
    history: Res<History>,
    shown: Res<Shown>,
    mut files: ResMut<Files>,
    mut written: Local<Option<Recipe>>,
) {
    if shown.dungeon.recipe != history.present || written.as_ref() == Some(&history.present) {
        return;
    }
    let (Some(file), is_first) = (last_recipe_file(), written.replace(history.present.clone()).is_none())
    else {
        return;
    };
    _ = file.parent().map(std::fs::create_dir_all);
    if let Err(error) = write_whole(&file, |out| out.write_all(history.present.to_toml().as_bytes()))
        && is_first
    {
        files.message = Some(Err(error.at("this recipe will not come back at the next start")));
    }
}
