//! Exports again whenever the dungeon rests, so that a program beside the window follows it.

use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::prelude::*;

use super::{Files, Work};
use crate::viewer::document::Documents;
use crate::viewer::redraw::Redraw;
use crate::viewer::shown::{Draft, Shown};

/// How long a slider has to rest.
const REST: Duration = Duration::from_millis(400);

pub(super) fn export_at_rest(
    mut files: ResMut<Files>,
    (documents, draft, shown): (Res<Documents>, Res<Draft>, Option<Res<Shown>>),
    mut redraw: ResMut<Redraw>,
    mut since: Local<Option<Instant>>,
) {
    // Another dungeon is not to replace this one's file, or its own, unasked.
    files.live.take_if(|index| *index != documents.index);
    let (export, shown) = (&documents.current().export, shown.as_ref());
    since.take_if(|_| shown.is_some_and(Res::is_changed));
    let is_due = files.live.is_some()
        && export.path.is_some()
        && shown.is_some_and(|shown| shown.dungeon.recipe == draft.0)
        && files.exported.as_ref().is_none_or(|last| *last != draft.0 || last.export != *export);
    if !is_due || files.is_busy() || files.prompt.is_some() || files.question.is_some() {
        return;
    }
    redraw.request();
    if since.get_or_insert_with(Instant::now).elapsed() >= REST {
        files.export_again(Work {
            documents: &documents,
            draft: &draft.0,
            shown: shown.map(|shown| &**shown),
        });
        files.is_unasked = true;
    }
}
