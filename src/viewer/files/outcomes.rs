//! Takes in what a job on files has come to.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy::tasks::block_on;

use super::jobs::Outcome;
use super::{Files, Question, done};
use crate::base::error::{Error, Result};
use crate::base::files::paths;
use crate::base::limits::IS_WEB;
use crate::recipe::Recipe;
use crate::viewer::document::{Document, Documents, stamp_of};
use crate::viewer::intent::{Intent, Jump};
use crate::viewer::redraw::Redraw;
use crate::viewer::shown::Draft;

pub(super) fn collect(
    mut files: ResMut<Files>,
    (mut draft, mut documents): (ResMut<Draft>, ResMut<Documents>),
    mut intent: ResMut<Intent>,
    mut redraw: ResMut<Redraw>,
) {
    if files.is_busy() {
        redraw.request();
    }
    let Some((job, index)) = files.job.take_if(|(job, _)| job.is_finished()) else { return };
    let is_current = index == documents.index;
    let document = documents.get_mut(index);
    files.message = match block_on(job)
        .unwrap_or_else(|| Err(Error::failed("that failed on a bug in Undercroft")))
    {
        Ok(Outcome::Opened(document, recipe)) => {
            let message = document
                .file
                .as_ref()
                .map_or(format!("Opened {}", document.name), |file| done("Opened", file));
            documents.begin(*document);
            (draft.0, intent.jump, files.prompt) = (recipe, Some(Jump::NextOverview), None);
            Some(Ok(message))
        }
        Ok(Outcome::Followed(recipe)) => {
            documents.begin(Document::of(&recipe));
            files.linked = Some(recipe.clone());
            (draft.0, intent.jump, files.prompt) = (recipe, Some(Jump::NextOverview), None);
            Some(Ok("Opened the link".to_owned()))
        }
        Ok(Outcome::Reloaded { path, before, after, is_own }) if is_current => Some(
            take_changes(&mut draft.0, document, &before, after, is_own.then_some(&path))
                .map(|lost| done("Reloaded", &path) + &lost),
        ),
        #[cfg(target_family = "wasm")]
        Ok(Outcome::Took(path, before, after)) => {
            files.prompt = None;
            Some(
                take_changes(&mut draft.0, documents.current_mut(), &before, after, None)
                    .map(|_| done("Took up", &path)),
            )
        }
        Ok(Outcome::Done(message)) => {
            files.prompt = None;
            Some(Ok(message))
        }
        Ok(Outcome::Dressed(theme, unused)) => {
            let message = done("Wrote and took up the theme", theme.place.or(&theme.path));
            draft.0.use_theme(*theme);
            files.prompt = None;
            Some(Ok(if unused == 0 {
                message
            } else {
                format!("{message}. Its last lines say why {unused} of the models are not used.")
            }))
        }
        Ok(Outcome::Saved(path, recipe)) => {
            document.belong_to(&path, true);
            (document.saved, files.prompt, files.just_wrote) = (Some(recipe), None, document.file.clone());
            Some(Ok(done(if IS_WEB { "Downloaded" } else { "Saved" }, &path)))
        }
        Ok(Outcome::Wrote(named, paths, notes)) => {
            document.export.path = Some(paths::resolved(&named));
            files.just_wrote.clone_from(&document.export.path);
            if !files.is_unasked {
                files.prompt = None;
            }
            files
                .exported
                .iter_mut()
                .for_each(|exported| exported.export.path.clone_from(&document.export.path));
            let told = std::mem::replace(&mut files.told, notes.clone());
            let notes = notes.into_iter().filter(|note| !told.contains(note));
            Some(Ok(Vec::from_iter(
                paths.iter().map(|path| done(if IS_WEB { "Downloaded" } else { "Wrote" }, path)).chain(notes),
            )
            .join("\n")))
        }
        Ok(Outcome::Asks(action, path, reasons)) => {
            files.question = is_current.then_some(Question { action, path, reasons });
            None
        }
        Ok(Outcome::Reloaded { .. }) => None,
        Err(error) => Some(Err(error)),
    };
}

/// Gives the draft what has changed from `before` to `after`, which were read from the document's
/// `own` file or from others. Says which of the user's changes that overrules.
fn take_changes(
    draft: &mut Recipe,
    document: &mut Document,
    before: &Recipe,
    after: Recipe,
    own: Option<&PathBuf>,
) -> Result<String> {
    let (merged, overruled) = draft.merged(before, &after);
    merged.check().map_err(|error| error.at("the edited file does not suit what was changed here"))?;
    *draft = merged;
    if let Some(file) = own {
        if before.favourites != after.favourites {
            document.favourites.clone_from(&after.favourites);
        }
        if before.export != after.export {
            document.export = after.export.clone();
        }
        (document.saved, document.stamp) = (Some(after), stamp_of(file));
    }
    Ok(match overruled.is_empty() {
        true => String::new(),
        false => format!(". It overrules your {}; undo brings that back.", overruled.join(", ")),
    })
}
