//! For the window tests: with `UNDERCROFT_PROBE=FILE`, each frame writes down where the widgets are
//! and what is shown, so that a test can aim real input and wait for what it expects. A page with `?probe` is told the same.

use bevy::prelude::*;
use bevy_egui::egui;
use serde_json::{Map, Value, json};

use super::builder::Builder;
use super::camera::Walker;
use super::camera::{Rig, Tour};
use super::document::Documents;
use super::editing::Editor;
use super::files::Files;
use super::levels::Stack;
use super::redraw::{Redraw, keep_drawing};
use super::selection::Selection;
use super::shown::{Draft, Shown};

const VARIABLE: &str = "UNDERCROFT_PROBE";

pub(super) fn plugin(app: &mut App) {
    #[cfg(not(target_family = "wasm"))]
    let is_on = std::env::var_os(VARIABLE).is_some();
    #[cfg(target_family = "wasm")]
    let is_on = super::page::page().is_probed();
    app.insert_resource(Probe { is_on, ..default() })
        .add_systems(Last, write.after(keep_drawing).run_if(resource_exists::<Shown>));
}

#[derive(Resource, Default)]
pub(super) struct Probe {
    is_on: bool,
    widgets: Map<String, Value>,
    frames: u64,
    /// Those that were drawn while a file was being read or written.
    frames_during_files: u64,
    /// How many have been shown.
    dungeons: u64,
}

impl Probe {
    pub fn is_on(&self) -> bool {
        self.is_on
    }

    /// Notes where a widget is, and passes it on.
    pub fn see(&mut self, name: &str, widget: egui::Response) -> egui::Response {
        self.see_place(|| name.to_owned(), widget.interact_rect, &widget.ctx);
        widget
    }

    pub fn see_place(&mut self, name: impl FnOnce() -> String, place: egui::Rect, ctx: &egui::Context) {
        if self.is_on && place.is_positive() {
            let egui::Rect { min, max } = place * ctx.pixels_per_point();
            self.widgets.insert(name(), json!([min.x, min.y, max.x, max.y]));
        }
    }
}

fn write(
    mut probe: ResMut<Probe>,
    shown: Res<Shown>,
    (builder, draft): (Res<Builder>, Res<Draft>),
    (files, documents): (Res<Files>, Res<Documents>),
    (redraw, tour, editor): (Res<Redraw>, Res<Tour>, Res<Editor>),
    (rig, walker, selection, stack): (Single<&Rig>, Res<Walker>, Res<Selection>, Res<Stack>),
) {
    if !probe.is_on {
        return;
    }
    probe.frames += 1;
    probe.frames_during_files += u64::from(files.is_busy());
    probe.dungeons += u64::from(shown.is_changed());
    let state = json!({
        "frames": probe.frames,
        "frames_during_files": probe.frames_during_files,
        "dungeons": probe.dungeons,
        "settled": redraw.is_settled(),
        "building": builder.is_busy(&draft),
        "widgets": std::mem::take(&mut probe.widgets),
        "recipe": shown.dungeon.recipe.table(),
        "draft": draft.0.table(),
        "triangles": shown.triangles,
        "camera": {"mode": format!("{:?}", rig.mode), "eye": rig.now.eye.to_array(), "yaw": rig.now.yaw, "distance": rig.now.distance, "speed": rig.speed},
        "layering": format!("{:?}", stack.layering()),
        "route": selection.route.len(),
        "editor": {"picked": editor.picked.as_ref().map(|pick| &pick.target), "objection": editor.objection, "is_busy": editor.is_busy(), "asleep": shown.dungeon.sleeping_edits().len()},
        "rooms": Vec::from_iter(shown.dungeon.rooms().take(200).map(|room| room.name())),
        "selected": selection.space().map(|space| shown.dungeon.plan.spaces[space].id()),
        "open_doors": walker.game.as_ref().map(|game| game.is_open.iter().filter(|&&is_open| is_open).count()),
        "keys": walker.game.as_ref().map(|game| &game.keys),
        "tour": {"at": tour.at, "length": tour.length, "is_paused": tour.is_paused},
        "favourites": documents.current().favourites,
        "title": documents.current().title(&draft.0),
        "prompt": files.prompt.as_ref().map(|prompt| &prompt.text),
        "question": files.question.as_ref().map(|question| &question.reasons),
        "message": files.message.as_ref().and_then(|message| message.as_ref().ok()),
        "error": files.message.as_ref().and_then(|message| message.as_ref().err()).or(builder.error.as_ref()).map(ToString::to_string),
    });
    #[cfg(target_family = "wasm")]
    super::page::page().probe(&state.to_string());
    #[cfg(not(target_family = "wasm"))]
    if let Some(file) = std::env::var_os(VARIABLE)
        && let Err(error) = crate::base::files::write_whole(file.as_ref(), |out| write!(out, "{state}"))
    {
        error!("{error}");
    }
}
