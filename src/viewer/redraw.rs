//! Draws frames only while something is happening, so that an idle or hidden window costs nothing.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use bevy::material::descriptor::PipelineDescriptor;
use bevy::platform::time::Instant;
use bevy::prelude::*;
use bevy::render::render_resource::{CachedPipeline, PipelineCache};
use bevy::render::view::screenshot::Screenshot;
use bevy::render::{Render, RenderApp, RenderSystems};
use bevy::window::{RequestRedraw, WindowEvent};
use bevy::winit::{UpdateMode, WinitSettings};
use bevy_egui::{EguiContext, EguiInput, EguiPreUpdateSet, egui};

use crate::base::limits::IS_WEB;

/// A change takes a few frames to pass through the panel, the scene and the renderer.
const FRAMES_TO_SETTLE: u32 = 5;
/// How long an idle window sleeps.
const NAP: Duration = Duration::from_secs(60);
/// How long flames and water keep moving after the last input.
const ATTENTION: Duration = Duration::from_secs(60);

pub(super) fn plugin(app: &mut App) {
    let idle = UpdateMode::reactive_low_power(NAP);
    let compiling = Arc::new(AtomicBool::new(true));
    app.insert_resource(WinitSettings { focused_mode: idle, unfocused_mode: idle })
        .insert_resource(Redraw::new(Arc::clone(&compiling)))
        .add_systems(
            PreUpdate,
            drop_stale_modifiers.after(EguiPreUpdateSet::ProcessInput).before(EguiPreUpdateSet::BeginPass),
        )
        .add_systems(Last, keep_drawing);
    if let Some(render) = app.get_sub_app_mut(RenderApp) {
        let report = move |cache: Res<PipelineCache>| {
            // On WebGL2, Bevy leaves a pipeline for computing in its queue for ever.
            let counts = |id: usize| {
                let draws = |it: &CachedPipeline| {
                    matches!(it.descriptor, PipelineDescriptor::RenderPipelineDescriptor(_))
                };
                !IS_WEB || cache.pipelines().nth(id).is_some_and(draws)
            };
            compiling.store(cache.waiting_pipelines().any(counts), Ordering::Relaxed)
        };
        render.add_systems(Render, report.in_set(RenderSystems::Cleanup));
    }
}

#[derive(Resource)]
pub(super) struct Redraw {
    frames_left: u32,
    last_change: Instant,
    /// Whether flames are in sight, and may move.
    pub has_flames: bool,
    /// How soon there has to be another frame, even if nothing happens. It holds for one frame.
    pub alarm: Option<Duration>,
    /// Until its shaders have compiled, a mesh is not drawn.
    compiling: Arc<AtomicBool>,
}

impl Redraw {
    /// For tests that have no window.
    #[cfg(test)]
    pub fn unwatched() -> Self {
        Self::new(default())
    }

    fn new(compiling: Arc<AtomicBool>) -> Self {
        Self {
            frames_left: FRAMES_TO_SETTLE,
            has_flames: false,
            last_change: Instant::now(),
            alarm: None,
            compiling,
        }
    }

    pub fn request(&mut self) {
        self.frames_left = FRAMES_TO_SETTLE;
    }

    /// Requests frames, and counts as a sign that the user is there.
    pub fn stir(&mut self) {
        self.request();
        self.last_change = Instant::now();
    }

    /// Whether the picture on screen is final.
    pub fn is_settled(&self) -> bool {
        self.frames_left == 0
    }
}

/// `bevy_egui` reports the modifier keys in every frame, and egui asks for another frame after any event.
fn drop_stale_modifiers(mut contexts: Query<(&mut EguiContext, &mut EguiInput)>) {
    for (mut context, mut input) in &mut contexts {
        let known = context.get_mut().input(|input| input.modifiers);
        if input.events == [egui::Event::ModifiersChanged(known)] {
            input.events.clear();
        }
    }
}

pub(super) fn keep_drawing(
    mut redraw: ResMut<Redraw>,

    (keys, screenshots): (Res<ButtonInput<KeyCode>>, Query<(), With<Screenshot>>),
    mut events: MessageReader<WindowEvent>,
    mut is_hidden: Local<bool>,
    mut requests: MessageWriter<RequestRedraw>,
    window: Single<&Window>,
    mut winit: ResMut<WinitSettings>,
) {
    let idle = UpdateMode::reactive_low_power(redraw.alarm.take().unwrap_or(NAP));
    (winit.focused_mode, winit.unfocused_mode) = (idle, idle);
    let mut has_input = false;
    for event in events.read() {
        has_input |= !matches!(event, WindowEvent::RequestRedraw(_) | WindowEvent::MouseMotion(_));
        if let WindowEvent::WindowOccluded(change) = event {
            *is_hidden = change.occluded;
        }
    }
    if has_input
        || keys.get_pressed().len() > 0
        || !screenshots.is_empty()
        || redraw.compiling.load(Ordering::Relaxed)
    {
        redraw.stir();
    }
    let flames_move = redraw.has_flames && window.focused && redraw.last_change.elapsed() < ATTENTION;
    redraw.frames_left = redraw.frames_left.saturating_sub(1);
    if !*is_hidden && (flames_move || !redraw.is_settled()) {
        requests.write(RequestRedraw);
    }
}
