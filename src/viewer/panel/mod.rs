//! The side panel, and all that lies over and around the view.

mod chords;
mod export_options;
mod file_bar;
mod pictures;
mod gallery;
mod map;
mod recent;
mod room_card;
mod status;
mod toolbar;
mod widgets;
mod recipe;

use std::collections::HashSet;

use bevy::camera::visibility::RenderLayers;
use bevy::camera::{CameraOutputMode, Viewport};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::render_resource::BlendState;
use bevy_egui::egui::{self, Color32, Key, Modifiers, Sense, Ui};
use bevy_egui::{EguiContexts, EguiGlobalSettings, EguiPlugin, EguiPrimaryContextPass, PrimaryEguiContext};

use super::builder::Builder;
use super::camera::Rig;
use super::document::Documents;
use super::files::Files;
use super::history::History;
use super::input::Intent;
use super::keeper::Keeper;
use super::levels::Stack;
use super::light::Quality;
use super::overlays::Overlays;
use super::probe::Probe;
use super::redraw::Redraw;
use super::roaming::Roaming;
use super::screenshot::snap;
use super::selection::Selection;
use super::shown::{Draft, Shown};
use crate::base::params::Scope;

const WIDTH: f32 = 380.0;
const ACCENT: Color32 = Color32::from_rgb(232, 170, 80);

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(EguiPlugin::default())
        .add_systems(PreStartup, spawn_camera)
        .add_systems(EguiPrimaryContextPass, show);
}

/// The panel has a camera of its own, so that the dungeon's can be fitted beside it.
fn spawn_camera(mut commands: Commands, mut settings: ResMut<EguiGlobalSettings>) {
    settings.auto_create_primary_context = false;
    let output_mode = CameraOutputMode::Write {
        blend_state: Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        clear_color: ClearColorConfig::None,
    };
    let camera =
        Camera { order: 1, output_mode, clear_color: ClearColorConfig::Custom(Color::NONE), ..default() };
    commands.spawn((PrimaryEguiContext, Camera2d, camera, RenderLayers::none(), Msaa::Off));
}

/// What only the panel knows.
#[derive(Default)]
struct PanelState {
    /// The level that is being edited, or all of them.
    scope: Scope,
    shows_all: bool,
    /// The names of the parameters that randomising leaves alone.
    locked: HashSet<&'static str>,
    map: map::SmallMap,
    gallery: gallery::Gallery,
    recent: recent::Menu,
    /// Whether the field for a path is to take the keyboard.
    wants_path: bool,
    /// Nothing, before the first frame.
    was_typing: Option<bool>,
}

/// All that the panel shows and edits.
#[derive(SystemParam)]
struct Panel<'w, 's> {
    state: Local<'s, PanelState>,
    draft: ResMut<'w, Draft>,
    history: ResMut<'w, History>,
    documents: ResMut<'w, Documents>,
    keeper: Option<Res<'w, Keeper>>,
    shown: Option<Res<'w, Shown>>,
    builder: Res<'w, Builder>,
    files: ResMut<'w, Files>,
    overlays: ResMut<'w, Overlays>,
    quality: ResMut<'w, Quality>,
    stack: ResMut<'w, Stack>,
    selection: ResMut<'w, Selection>,
    roaming: Res<'w, Roaming>,
    intent: ResMut<'w, Intent>,
    redraw: ResMut<'w, Redraw>,
    probe: ResMut<'w, Probe>,
    rig: Single<'w, 's, &'static Rig>,
}

fn show(
    mut commands: Commands,
    mut contexts: EguiContexts,
    mut panel: Panel,
    mut chords: chords::Chords,
    keys: Res<ButtonInput<KeyCode>>,
    window: Single<&Window>,
    mut camera: Single<&mut Camera, With<Rig>>,
) -> Result {
    let ctx = contexts.ctx_mut()?;
    chords.restore(ctx);
    if panel.state.was_typing.is_none() {
        ctx.set_theme(egui::Theme::Dark);
        ctx.all_styles_mut(style);
    }
    let screen = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(ctx.viewport_rect());
    let mut ui = Ui::new(ctx.clone(), "screen".into(), screen);
    let side = egui::Panel::left("side")
        .exact_size(WIDTH)
        .resizable(false)
        .show(&mut ui, |ui| panel.side(ui))
        .response;
    egui::Panel::top("tools").show(&mut ui, |ui| ui.horizontal_wrapped(|ui| panel.toolbar(ui)));
    egui::Panel::bottom("status").show(&mut ui, |ui| panel.status_line(ui));
    let view = panel
        .probe
        .see("view", ui.interact(ui.available_rect_before_wrap(), "view".into(), Sense::click_and_drag()));

    let pixel = |at: egui::Pos2| {
        (Vec2::new(at.x, at.y) * ctx.pixels_per_point()).as_uvec2().min(window.physical_size())
    };
    let (corner, size) = (pixel(view.rect.min), pixel(view.rect.max).saturating_sub(pixel(view.rect.min)));
    // Behind the gallery there is nothing to see.
    camera.is_active = size.min_element() >= 16 && panel.state.gallery.page.is_none();
    camera.viewport = (size.min_element() >= 16).then(|| Viewport {
        physical_position: corner,
        physical_size: size,
        ..default()
    });

    if keys.just_pressed(KeyCode::F12) && camera.is_active {
        snap(&mut commands, URect::from_corners(corner, corner + size));
    } else if camera.is_active {
        panel.controls_help(&ui, view.rect);
        panel.paper_map(ctx, view.rect);
        panel.room_card(ctx, view.rect);
    }
    panel.gallery(ctx, view.rect);

    panel.intent.read_pointer(&view, ctx.pixels_per_point() / window.scale_factor());
    panel.file_shortcuts(ctx);
    if ctx.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::Q)) {
        commands.write_message(AppExit::Success);
    }
    let is_pressing = ctx.input(|input| input.pointer.any_pressed() || input.pointer.any_down());
    // In one slow frame a field can be clicked, typed in and left again.
    let is_typing =
        ctx.egui_wants_keyboard_input() || side.contains_pointer() && is_pressing && !view.dragged();
    if panel.state.was_typing.replace(is_typing) != Some(true) && !is_typing {
        panel.intent.read_keys(&keys);
        panel.shortcuts(ctx);
    }
    if !is_typing && !is_pressing {
        panel.history.commit(&panel.draft.0, &panel.documents);
    }
    Ok(())
}

fn style(style: &mut egui::Style) {
    style.spacing.item_spacing = egui::vec2(6.0, 4.0);
    style.spacing.button_padding = egui::vec2(6.0, 2.0);
    style.interaction.selectable_labels = false;
    style.visuals.panel_fill = Color32::from_rgb(26, 27, 32);
    style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(195);
    style.visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(215);
    style.visuals.selection.bg_fill = Color32::from_rgb(140, 95, 35);
    style.visuals.selection.stroke.color = Color32::from_rgb(255, 235, 205);
    style.visuals.error_fg_color = Color32::from_rgb(255, 125, 110);
    style.visuals.slider_trailing_fill = true;
    style.visuals.text_cursor.blink = false;
}

impl Panel<'_, '_> {
    fn shortcuts(&mut self, ctx: &egui::Context) {
        let pressed = |modifiers, key| ctx.input_mut(|input| input.consume_key(modifiers, key));
        if pressed(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z) || pressed(Modifiers::COMMAND, Key::Y) {
            self.history.redo(&mut self.draft.0, &mut self.documents);
        } else if pressed(Modifiers::COMMAND, Key::Z) {
            self.history.undo(&mut self.draft.0, &mut self.documents);
        } else if pressed(Modifiers::NONE, Key::M) {
            self.state.map.size = self.state.map.size.next();
        }
    }

    fn side(&mut self, ui: &mut Ui) {
        ui.add_space(6.0);
        self.file_bar(ui);
        ui.separator();
        self.choices(ui);
        ui.separator();
        egui::Panel::bottom("messages").frame(egui::Frame::NONE.inner_margin(egui::vec2(0.0, 4.0))).show(
            ui,
            |ui| {
                egui::ScrollArea::vertical()
                    .max_height(130.0)
                    .min_scrolled_height(130.0)
                    .auto_shrink([false, true])
                    .show(ui, |ui| {
                        self.file_message(ui);
                        self.notes(ui);
                    });
                self.probe.see("Show all", ui.checkbox(&mut self.state.shows_all, "Show all parameters"));
            },
        );
        egui::ScrollArea::vertical()
            .id_salt("parameters")
            .auto_shrink(false)
            .show(ui, |ui| self.parameters(ui));
    }
}
