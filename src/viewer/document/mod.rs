//! The document: which file the draft belongs to, whether it is saved, and how it is exported.

pub(super) mod recent;

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use bevy::prelude::*;

use self::recent::About;
pub(super) use self::recent::{Entry, Recent};
use super::shown::Draft;
use crate::base::error::Result;
use crate::base::files;
use crate::base::limits::IS_WEB;
use crate::recipe::{ExportSettings, Recipe};

const UNTITLED: &str = "Untitled";

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, show_title);
}

#[derive(Clone, Debug, Default)]
pub(super) struct Document {
    pub name: String,
    /// The file that it was opened from or saved to: a recipe, a map or an export.
    pub file: Option<PathBuf>,
    /// Whether that is a recipe, which saving replaces.
    pub is_recipe: bool,
    /// The recipe as that file has it, or else as the document began. None if that is not known.
    pub saved: Option<Recipe>,
    /// When that file had last been changed, as of the last time that it was read or written.
    pub stamp: Option<SystemTime>,
    pub export: ExportSettings,
    pub favourites: Vec<String>,
    /// The recent dungeon that it goes on with.
    pub entry: Option<Entry>,
}

pub(super) fn stamp_of(file: &Path) -> Option<SystemTime> {
    file.metadata().ok()?.modified().ok()
}

impl Document {
    /// One that has no file yet.
    pub fn named(name: &str, recipe: &Recipe) -> Self {
        Self {
            name: name.to_owned(),
            saved: Some(recipe.clone()),
            export: recipe.export.clone(),
            favourites: recipe.favourites.clone(),
            ..default()
        }
    }

    /// For a recipe as it was opened.
    pub fn of(recipe: &Recipe) -> Self {
        let mut document = Self::named(UNTITLED, recipe);
        if let Some(file) = recipe.origin().filter(|file| file.is_file()) {
            document.belong_to(file, !recipe.is_from_export() && !recipe.uses_file(file));
        }
        document
    }

    /// Makes it the document of a file. A browser only tells the name of one.
    pub fn belong_to(&mut self, file: &Path, is_recipe: bool) {
        self.name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if !IS_WEB {
            (self.file, self.is_recipe, self.stamp) =
                (Some(files::paths::resolved(file)), is_recipe, stamp_of(file));
        }
    }

    /// A recent dungeon as it was left, or as its file has it now if all of it had been saved there.
    pub fn resume(entry: &Entry) -> Result<(Self, Recipe)> {
        let About { name, file, is_recipe, is_unsaved, stamp, .. } = entry.about.clone();
        let on_disk = file.as_deref().filter(|_| is_recipe).and_then(|file| Recipe::load(file).ok());
        let (recipe, saved, stamp) = match on_disk {
            Some(fresh) if !is_unsaved => (fresh.clone(), Some(fresh), file.as_deref().and_then(stamp_of)),
            _ => {
                let recipe = Recent::load(entry.path())?;
                let saved = on_disk.or((!is_unsaved && !is_recipe).then(|| recipe.clone()));
                (recipe, saved, stamp)
            }
        };
        let (export, favourites) = (recipe.export.clone(), recipe.favourites.clone());
        Ok((
            Self { name, file, is_recipe, saved, stamp, export, favourites, entry: Some(entry.clone()) },
            recipe,
        ))
    }

    /// The draft with all that belongs to the document.
    pub fn recipe(&self, draft: &Recipe) -> Recipe {
        let mut recipe = draft.clone();
        (recipe.export, recipe.favourites) = (self.export.clone(), self.favourites.clone());
        if recipe.origin().map(files::paths::resolved) != self.file {
            recipe.set_origin(self.file.clone());
        }
        recipe
    }

    pub fn is_unsaved(&self, draft: &Recipe) -> bool {
        self.saved.as_ref().is_none_or(|saved| {
            saved != draft || saved.export != self.export || saved.favourites != self.favourites
        })
    }

    /// The recipe that saving replaces, if it has one.
    pub fn own_file(&self) -> Option<&Path> {
        self.file.as_deref().filter(|_| self.is_recipe)
    }

    /// Where a file of this kind would go: beside its own, and named after it.
    pub fn sibling(&self, extension: &str) -> PathBuf {
        let name = if self.name == UNTITLED { "dungeon" } else { &self.name };
        self.file.as_deref().unwrap_or(Path::new(name)).with_extension(extension)
    }

    pub fn title(&self, draft: &Recipe) -> String {
        format!("{}{} - Undercroft", if self.is_unsaved(draft) { "*" } else { "" }, self.name)
    }
}

/// Every document that this window has had, since undo goes back through them.
#[derive(Resource, Default)]
pub(super) struct Documents {
    all: Vec<Document>,
    pub index: usize,
}

impl Documents {
    pub fn with(first: Document) -> Self {
        Self { all: vec![first], index: 0 }
    }

    pub fn current(&self) -> &Document {
        &self.all[self.index]
    }

    pub fn current_mut(&mut self) -> &mut Document {
        &mut self.all[self.index]
    }

    pub fn get_mut(&mut self, index: usize) -> &mut Document {
        &mut self.all[index]
    }

    pub fn begin(&mut self, document: Document) {
        self.index = self.all.len();
        self.all.push(document);
    }
}

fn show_title(documents: Res<Documents>, draft: Res<Draft>, mut window: Single<&mut Window>) {
    let title = documents.current().title(&draft.0);
    if window.title != title {
        window.title = title;
    }
}
