//! In a browser they are in its database, which `web/site/recent.js` keeps. That also sees to it that two tabs do not
//! write over each other.

use std::path::{Path, PathBuf};
use std::time::Duration;

use web_time::UNIX_EPOCH;

use super::{About, Entry};
use crate::base::error::{Error, Result};
use crate::recipe::Recipe;
use crate::viewer::page::page;

#[derive(Clone)]
pub(in crate::viewer) struct PageDatabase;

impl PageDatabase {
    pub fn find() -> Result<Self> {
        Ok(Self)
    }

    pub(super) fn entries(&self) -> Vec<Entry> {
        let rows: Vec<(PathBuf, String, u64)> = serde_json::from_str(&page().recent()).unwrap_or_default();
        let entry = |(path, about, changed): (PathBuf, String, u64)| Entry {
            path,
            about: serde_json::from_str(&about).unwrap_or_default(),
            changed: UNIX_EPOCH + Duration::from_millis(changed),
        };
        rows.into_iter().map(entry).collect()
    }

    pub fn new_slot(&self) -> Result<KeyedSlot> {
        Ok(KeyedSlot(format!("recent-{:x}.toml", getrandom::u64().map_err(Error::failed)?)))
    }

    pub(super) fn text(path: &Path) -> Option<String> {
        page().recent_text(&path.to_string_lossy())
    }

    pub fn load(path: &Path) -> Result<Recipe> {
        Recipe::load_files([(path, Self::text(path).ok_or_else(|| Error::input("it has been deleted"))?)])
    }
}

pub(in crate::viewer) struct KeyedSlot(String);

impl KeyedSlot {
    pub fn claim(path: &Path) -> Option<Self> {
        Some(Self(path.to_str()?.to_owned()))
    }

    pub fn path(&self) -> &Path {
        Path::new(&self.0)
    }

    /// The page tells of a failure later.
    pub fn write(&self, recipe: &Recipe, about: &About) -> Result<()> {
        page().keep(&self.0, &serde_json::to_string(about).map_err(Error::failed)?, &recipe.to_toml());
        Ok(())
    }

    pub fn delete(self) {
        page().forget(&self.0);
    }
}
