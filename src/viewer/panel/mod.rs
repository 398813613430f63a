//! The side panel, and all that lies over and around the view.

mod style;
mod widgets;
mod results;
mod signs;
mod level_map;
mod pointer;
mod slow_frames;
mod commands;
mod map;
mod labels;
mod legend;
mod hud;
mod room_card;
mod edit_mode;
mod rooms;
mod status;
mod help;
mod recent;
mod toolbar;
mod gallery;
mod menu_bar;
mod param_row;
mod chapters;
mod prompts;
mod export_choices;
mod export_dialog;
mod sections;
mod side;

use std::collections::{HashSet, VecDeque};

use bevy::asset::AssetEventSystems;
use bevy::camera::visibility::RenderLayers;
use bevy::camera::{CameraOutputMode, Viewport};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::render_resource::BlendState;
use bevy_egui::egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use bevy_egui::egui::{self, Sense, Ui};
use bevy_egui::{
    EguiContexts, EguiGlobalSettings, EguiPlugin, EguiPostUpdateSet, EguiPrimaryContextPass,
    PrimaryEguiContext,
};

use super::Launch;
use super::builder::Builder;
use super::camera::{Rig, Tour, Walker};
use super::document::Documents;
use super::editing::Editor;
use super::files::{Action, Files};
use super::history::History;
use super::intent::{Intent, Layering, ViewArea};
use super::keeper::Keeper;
use super::keyboard::{Keyboard, Shortcut};
use super::levels::Stack;
use super::light::Quality;
use super::overlays::Overlays;
use super::probe::Probe;
use super::redraw::Redraw;
use super::screenshot::snap;
use super::selection::Selection;
use super::shown::{Draft, Shown};
use super::vantage::Vantage;
use crate::base::limits::IS_WEB;
use crate::base::params::Scope;
use crate::export::added_fonts;

/// Of the side panel, in points.
const WIDTH: f32 = 380.0;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(EguiPlugin::default())
        .insert_resource(EguiGlobalSettings { auto_create_primary_context: false, ..default() })
        .add_systems(PreStartup, spawn_camera)
        .add_systems(EguiPrimaryContextPass, show)
        .add_plugins(slow_frames::plugin)
        // Or a new letter or map would be missing from the first frame that has it.
        .configure_sets(PostUpdate, EguiPostUpdateSet::PostProcessOutput.before(AssetEventSystems));
}

/// The panel has a camera of its own, so that the dungeon's can be fitted beside it.
fn spawn_camera(mut commands: Commands) {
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
    search: String,
    /// For each chapter.
    shows_all: [bool; chapters::Chapter::ALL.len()],
    /// The names of the parameters that randomising leaves alone.
    locked: HashSet<&'static str>,
    map: map::SmallMap,
    gallery: gallery::Gallery,
    recent: recent::Menu,
    rooms: rooms::RoomList,
    palette: edit_mode::Palette,
    summaries: export_dialog::Summaries,
    file_jobs: VecDeque<commands::FileJob>,
    shows_help: bool,
    /// Whether the side panel is folded away, if the user has chosen that.
    is_folded: Option<bool>,
    /// Whether a small window has the whole menu bar.
    shows_menus: bool,
    /// How many of the fonts that the user has opened are in use.
    fonts: usize,
    /// Whether the room card tells all, inside and from above, if the user has chosen that.
    card_tells_all: [Option<bool>; 2],
    /// What a shortcut has asked of the next frame.
    opens_rooms: bool,
    opens_search: bool,
    takes_picture: bool,
    /// Whether a field, a menu or a dialog had the keyboard. Nothing, before the first frame.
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
    builder: ResMut<'w, Builder>,
    files: ResMut<'w, Files>,
    editor: ResMut<'w, Editor>,
    overlays: ResMut<'w, Overlays>,
    quality: ResMut<'w, Quality>,
    stack: Res<'w, Stack>,
    selection: ResMut<'w, Selection>,
    walker: Res<'w, Walker>,
    tour: Res<'w, Tour>,
    vantage: Res<'w, Vantage>,
    intent: ResMut<'w, Intent>,
    area: ResMut<'w, ViewArea>,
    redraw: ResMut<'w, Redraw>,
    probe: ResMut<'w, Probe>,
    rig: Single<'w, 's, &'static Rig>,
    exit: MessageWriter<'w, AppExit>,
}

fn show(
    mut commands: Commands,
    mut contexts: EguiContexts,
    mut panel: Panel,
    (keyboard, launch, mut clicks): (Res<Keyboard>, Res<Launch>, ResMut<slow_frames::SlowClicks>),
    window: Single<&Window>,
    mut camera: Single<&mut Camera, With<Rig>>,
) -> Result {
    let ctx = contexts.ctx_mut()?;
    if panel.state.was_typing.is_none() {
        ctx.set_theme(egui::Theme::Dark);
        ctx.all_styles_mut(style::apply);
        // A click is as long as its frames are.
        ctx.options_mut(|options| {
            options.input_options.max_click_duration = f64::INFINITY;
            options.input_options.max_double_click_delay = 0.5;
            options.zoom_with_keyboard = !IS_WEB;
        });
        panel.state.gallery.page = launch.is_first.then_some(gallery::GalleryPage::Presets);
    }
    panel.take_fonts(ctx);
    let screen = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(ctx.viewport_rect());
    let mut ui = Ui::new(ctx.clone(), "screen".into(), screen);
    egui::Panel::bottom("status").show(&mut ui, |ui| panel.status_line(ui));
    egui::Panel::top("menus").show(&mut ui, |ui| ui.horizontal_wrapped(|ui| panel.menu_bar(ui)));
    let side = match widgets::is_narrow(ctx) && ui.available_height() > ui.available_width() {
        true => egui::Panel::bottom("sheet").exact_size((ui.available_height() * 0.45).round()),
        false => egui::Panel::left("side").exact_size(WIDTH),
    };
    let side =
        (!panel.is_folded(ctx)).then(|| side.resizable(false).show(&mut ui, |ui| panel.side(ui)).response);
    egui::Panel::top("tools").show(&mut ui, |ui| ui.horizontal_wrapped(|ui| panel.toolbar(ui)));
    if panel.editor.is_on {
        egui::Panel::top("edit tools").show(&mut ui, |ui| ui.horizontal_wrapped(|ui| panel.edit_tools(ui)));
    }
    panel.gallery(&mut ui);
    let view = panel
        .probe
        .see("view", ui.interact(ui.available_rect_before_wrap(), "view".into(), Sense::click_and_drag()));

    let pixel = |at: egui::Pos2| {
        (Vec2::new(at.x, at.y) * ctx.pixels_per_point()).as_uvec2().min(window.physical_size())
    };
    let (corner, size) = (pixel(view.rect.min), pixel(view.rect.max).saturating_sub(pixel(view.rect.min)));
    camera.is_active = size.min_element() >= 16;
    camera.viewport =
        camera.is_active.then(|| Viewport { physical_position: corner, physical_size: size, ..default() });
    if std::mem::take(&mut panel.state.takes_picture) && camera.is_active {
        snap(&mut commands, URect::from_corners(corner, corner + size));
    } else if camera.is_active {
        panel.cover_view(&mut ui, view.rect);
    }
    let has_dialog = panel.dialog(ctx);

    let frames = panel.rig.mode.is_overhead() && panel.selection.ends.is_none() && !panel.editor.is_on;
    pointer::read(&mut panel.intent, &view, frames);
    clicks.is_over_view = view.hovered();
    let is_pressing = ctx.input(|input| input.pointer.any_pressed() || input.pointer.any_down());
    // In one slow frame a field can be clicked, typed in and left again.
    let is_typing = ctx.egui_wants_keyboard_input()
        || side.is_some_and(|side| side.contains_pointer()) && is_pressing && !view.dragged();
    let is_taken = is_typing || has_dialog || egui::Popup::is_any_open(ctx);
    let has_keys = panel.state.was_typing.replace(is_taken) != Some(true) && !is_taken;
    panel.read_keys(&keyboard, has_keys, has_dialog);
    pointer::read_fingers(&mut panel.intent, &view, panel.rig.mode);
    if !is_typing && !is_pressing {
        panel.history.commit(&panel.draft.0, &panel.documents);
    }
    panel.start_file_job();
    Ok(())
}

impl Panel<'_, '_> {
    fn is_folded(&self, ctx: &egui::Context) -> bool {
        self.state.is_folded.unwrap_or(widgets::is_cramped(ctx))
    }

    /// They draw the letters that the built-in fonts lack.
    fn take_fonts(&mut self, ctx: &egui::Context) {
        for font in added_fonts().into_iter().skip(self.state.fonts) {
            self.state.fonts += 1;
            self.state.summaries = default();
            let family =
                InsertFontFamily { family: egui::FontFamily::Proportional, priority: FontPriority::Lowest };
            let data = egui::FontData::from_owned(font.to_vec());
            ctx.add_font(FontInsert::new(&format!("font {}", self.state.fonts), data, vec![family]));
        }
    }

    /// Each thing keeps clear of those before it, and the camera is told of those that stay.
    fn cover_view(&mut self, ui: &mut Ui, view: egui::Rect) {
        let [mut lasting, passing] = self.hud(ui.ctx(), view);
        let over = |left: f32, right: f32| {
            let below =
                lasting.iter().chain(&passing).filter(|plate| plate.left() < right && plate.right() > left);
            below.fold(view.with_min_x(left).with_max_x(right), |room, plate| {
                room.with_max_y(room.bottom().min(plate.top()))
            })
        };
        let card = self.room_card(ui.ctx(), over(view.left(), view.right()));
        let is_small = self.state.map.size == map::MapSize::Small;
        let left = card.map_or(view.left(), |card| card.right()).max(if is_small {
            view.right() - 270.0
        } else {
            0.0
        });
        let map = self.paper_map(ui.ctx(), over(left, view.right()), view);
        let taken = lasting.iter().chain(&passing).copied().chain(card).chain(map).collect();
        self.label_dungeon(ui, view, taken);
        if self.editor.is_on {
            self.edit_marks(ui, view);
        }
        lasting.extend(card.into_iter().chain(map.filter(|_| is_small)));
        // The names of the levels stand over them.
        lasting
            .extend((self.stack.layering() == Layering::Apart).then(|| view.with_max_y(view.top() + 20.0)));
        let covers = lasting.iter().map(|cover| {
            Rect::from_corners(pointer::in_view(view, cover.min), pointer::in_view(view, cover.max))
        });
        *self.area = ViewArea { aspect: view.aspect_ratio(), covers: covers.collect() };
    }

    /// Tells whether one is open.
    fn dialog(&mut self, ctx: &egui::Context) -> bool {
        let action = self.files.prompt.as_ref().map(|prompt| prompt.action);
        let name = match action {
            Some(action) => action.name(),
            None if self.files.question.is_some() => "question",
            None if self.state.shows_help => "help",
            None => return false,
        };
        let modal = egui::Modal::new(name.into()).area(egui::Modal::default_area(name.into()).fade_in(false));
        let most = (ctx.viewport_rect().size() - egui::Vec2::splat(40.0)).max(egui::Vec2::splat(1.0));
        let shown = modal.frame(style::plate().inner_margin(14.0)).show(ctx, |ui| {
            let scroll = egui::ScrollArea::both()
                .max_width(most.x)
                .max_height(most.y)
                .min_scrolled_width(most.x)
                .min_scrolled_height(most.y);
            scroll.show(ui, |ui| match action {
                Some(Action::Export) => self.export_dialog(ui),
                Some(action) => self.path_dialog(ui, action),
                None if self.files.question.is_some() => self.question(ui),
                None => self.help(ui),
            });
        });
        // A stray click beside a dialog does not lose what was typed into it.
        let is_left = shown.should_close() && (name == "help" || !shown.backdrop_response.clicked());
        if is_left && !self.files.is_busy() {
            (self.files.prompt, self.files.question, self.files.message) = (None, None, None);
            self.state.shows_help = false;
        }
        self.probe.see("dialog", shown.response);
        true
    }

    fn read_keys(&mut self, keyboard: &Keyboard, has_keys: bool, has_dialog: bool) {
        for &shortcut in &keyboard.shortcuts {
            let closes_help = shortcut == Shortcut::Help && self.state.shows_help;
            if has_keys
                || closes_help
                || shortcut == Shortcut::Quit
                || shortcut.works_while_typing() && !has_dialog
            {
                self.obey(shortcut);
            }
        }
        if has_keys {
            keyboard.steer(&mut self.intent);
        }
        let before = self
            .history
            .before(&self.draft.0, &self.documents)
            .filter(|_| has_keys && keyboard.holds_before());
        self.builder.instead = before.cloned();
    }
}
