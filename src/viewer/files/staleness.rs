//! Takes a message away when the dungeon has changed since, or good news when there was time to read it.

use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::prelude::*;

use super::Files;
use crate::recipe::Recipe;
use crate::viewer::redraw::Redraw;
use crate::viewer::shown::Draft;

/// The time to notice a message, and to read each of its letters.
const NOTICING: Duration = Duration::from_secs(4);
const READING: Duration = Duration::from_millis(70);

/// Nobody reads on through a long command.
const MOST_READ: usize = 200;

pub(super) fn forget(
    mut files: ResMut<Files>,
    draft: Res<Draft>,
    mut redraw: ResMut<Redraw>,
    mut known: Local<Option<(String, Instant, Recipe)>>,
) {
    let Some(message) = &files.message else { return *known = None };
    let text = message.clone().unwrap_or_else(|error| error.to_string());
    let lasts = message.is_ok().then(|| NOTICING + READING * text.len().min(MOST_READ) as u32);
    known.take_if(|known| known.0 != text);
    let (_, came, recipe) = known.get_or_insert_with(|| (text, Instant::now(), draft.0.clone()));
    let left = lasts.map(|lasts| lasts.saturating_sub(came.elapsed()));
    if *recipe != draft.0 || left == Some(Duration::ZERO) {
        files.message = None;
        redraw.request();
    } else {
        redraw.alarm = left;
    }
}
