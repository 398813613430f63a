//! A folder of the user's text files, read once so that a recipe can carry it.

use std::collections::BTreeMap;

use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::base::error::{Error, Result};
use crate::base::files::{self, Home, Store};
use crate::base::limits::LARGEST_INPUT;

/// Where on the disk a value came from; empty if from nowhere. It is no part of the value.
#[derive(Clone, Debug, Default)]
pub(crate) struct Place(pub PathBuf);

impl Place {
    /// Gives a value that a recipe in `base` embeds the place where its original would be.
    pub fn settle(&mut self, base: &Path, path: &str) {
        if self.0.as_os_str().is_empty() && !path.is_empty() {
            self.0 = base.join(path);
        }
    }

    /// Itself, or `path` if it is nowhere.
    pub fn or<'a>(&'a self, path: &'a str) -> &'a Path {
        if self.0.as_os_str().is_empty() { Path::new(path) } else { &self.0 }
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Folder {
    /// As the user gave it. Empty for no folder.
    pub path: String,
    /// The text of each file, by its name.
    pub files: BTreeMap<String, String>,
    #[serde(skip)]
    pub place: Place,
}

/// Where it lies does not matter.
impl PartialEq for Folder {
    fn eq(&self, other: &Self) -> bool {
        self.files == other.files
    }
}

impl Folder {
    /// Reads the `.txt` files in `path`, which may be relative to `home`.
    pub fn read(path: &str, home: &Home) -> Result<Self> {
        if path.is_empty() {
            return Ok(Self::default());
        }
        Self { path: path.to_owned(), files: BTreeMap::new(), place: Place(home.folder.join(path)) }
            .reread(&home.store)
    }

    /// The files on the disk that are not as it holds them.
    pub fn edited(&self) -> Vec<PathBuf> {
        if !self.place.0.is_dir() {
            return Vec::new();
        }
        let Ok(fresh) = self.reread(&Store::Disk) else { return vec![self.place.0.clone()] };
        let edited = fresh.files.iter().filter(|(name, text)| self.files.get(*name) != Some(text));
        let mut files: Vec<PathBuf> = edited.map(|(name, _)| self.place.0.join(name)).collect();
        files.extend((files.is_empty() && fresh != *self).then(|| self.place.0.clone()));
        files
    }

    pub fn reread(&self, store: &Store) -> Result<Self> {
        let mut folder = Self { files: BTreeMap::new(), ..self.clone() };
        for file in store.list(&self.place.0)? {
            let name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
            if files::extension(&file) == "txt" && !name.starts_with('.') {
                folder.files.insert(name, store.open(&file)?.text(LARGEST_INPUT)?);
                folder.check_size()?;
            }
        }
        if folder.files.is_empty() {
            return Err(Error::input("holds no .txt file").in_file(&self.place.0));
        }
        Ok(folder)
    }

    pub fn check_size(&self) -> Result<()> {
        if self.files.values().map(|text| text.len() as u64).sum::<u64>() <= LARGEST_INPUT / 2 {
            return Ok(());
        }
        let limit = LARGEST_INPUT >> 21;
        Err(Error::input(format_args!("holds more than {limit} MiB of text")).in_file(&self.place.0))
    }
}
