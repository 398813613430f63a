//! The widget for each kind of parameter.

use std::cell::Cell;

use bevy_egui::egui::{self, Button, DragValue, Label, RichText, Slider, TextEdit, Ui};

use crate::base::error::Result;
use crate::base::params::{Kind, Param, Value};
use crate::base::words::capital;
use crate::viewer::probe::Probe;

const NAME_WIDTH: f32 = 116.0;
const SLIDER_WIDTH: f32 = 92.0;
const NUMBER_WIDTH: f32 = 44.0;
/// All of a row between its name and its reset button.
const EDITOR_WIDTH: f32 = 196.0;

/// `room_radius_min` as `Room radius min`.
fn words(name: &str) -> String {
    capital(&name.replace('_', " "))
}

pub(super) fn section(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    egui::CollapsingHeader::new(RichText::new(words(name)).strong())
        .default_open(true)
        .show_unindented(ui, contents);
}

/// Lays `contents` out in exactly `width`, so that rows line up.
fn cell<R>(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let fill = |ui: &mut Ui| {
        ui.set_width(width);
        contents(ui)
    };
    ui.allocate_ui_with_layout(
        egui::vec2(width, 18.0),
        egui::Layout::left_to_right(egui::Align::Center),
        fill,
    )
    .inner
}

pub(super) fn caption(ui: &mut Ui, text: impl Into<egui::WidgetText>, width: f32) -> egui::Response {
    cell(ui, width, |ui| ui.add(Label::new(text).truncate().show_tooltip_when_elided(false)))
}

pub(super) struct ParamRow {
    pub param: &'static Param,
    pub value: Value,
    /// What resetting gives.
    pub usual: Value,
    pub is_locked: bool,
    pub has_note: bool,
    pub why_idle: Option<String>,
}

pub(super) enum Edit {
    Set(Result<Value>),
    Reset,
    /// Lock it, or unlock it.
    Lock,
}

impl ParamRow {
    /// Name, editor, unit, reset and lock.
    pub fn show(&self, ui: &mut Ui, probe: &mut Probe) -> Option<Edit> {
        let Self { param, value, usual, .. } = self;
        let row = |ui: &mut Ui| {
            let tip = format!("{}\n\n{}: {}", param.help(), param.name, param.allowed());
            let name = RichText::new(words(param.split().1));
            caption(ui, if self.has_note { name.color(super::ACCENT) } else { name }, NAME_WIDTH)
                .on_hover_text(&tip);
            let (widget, edited) = cell(ui, EDITOR_WIDTH, |ui| {
                ui.add_enabled_ui(self.why_idle.is_none(), |ui| editor(ui, probe, param, value)).inner
            });
            let idle =
                format!("This has no effect, because {}.", self.why_idle.as_deref().unwrap_or_default());
            probe.see(param.name, widget).on_hover_text(tip).on_disabled_hover_text(idle);
            let reset = ui.add_enabled(value != usual, Button::new("⟲").small().frame(false));
            let reset =
                probe.see(&format!("reset {}", param.name), reset).on_hover_text(format!("Reset to {usual}"));
            let lock = if self.is_locked {
                RichText::new("🔒").color(super::ACCENT)
            } else {
                RichText::new("🔓").color(egui::Color32::from_gray(80))
            };
            let lock =
                probe.see(&format!("lock {}", param.name), ui.add(Button::new(lock).small().frame(false)));
            let lock = lock.on_hover_text("Randomise leaves a locked parameter alone.");
            edited
                .map(Edit::Set)
                .or(reset.clicked().then_some(Edit::Reset))
                .or(lock.clicked().then_some(Edit::Lock))
        };
        // With an id of its own, a drag outlives rows that come or go above it.
        ui.scope_builder(egui::UiBuilder::new().id(egui::Id::new(param.name)), |ui| ui.horizontal(row).inner)
            .inner
    }
}

fn editor(
    ui: &mut Ui,
    probe: &mut Probe,
    param: &Param,
    value: &Value,
) -> (egui::Response, Option<Result<Value>>) {
    let mut typed = None;
    let widget = match (param.kind, value) {
        (Kind::Whole(min, max, _), _) => {
            number((ui, probe), param, value, [min as f64, max as f64], &mut typed)
        }
        (Kind::Real(min, max, _), _) => number((ui, probe), param, value, [min, max], &mut typed),
        (Kind::Switch, &Value::Switch(mut on)) => {
            let switch = ui.checkbox(&mut on, "");
            typed = switch.changed().then(|| on.to_string());
            switch
        }
        (Kind::Choice(choices), _) => {
            let items = |ui: &mut Ui| {
                choices
                    .iter()
                    .filter(|choice| ui.selectable_label(value.to_string() == **choice, **choice).clicked())
                    .fold(None, |_, choice| Some(choice))
            };
            let list =
                egui::ComboBox::from_id_salt("choice").selected_text(value.to_string()).show_ui(ui, items);
            typed = list.inner.flatten().map(ToString::to_string);
            list.response
        }
        (Kind::Choices(choices), Value::List(chosen)) => {
            let toggles = |ui: &mut Ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                for &choice in choices {
                    let mut others: Vec<&str> =
                        chosen.iter().map(String::as_str).filter(|other| *other != choice).collect();
                    let is_on = others.len() < chosen.len();
                    if ui.selectable_label(is_on, choice).clicked() && !others.is_empty() {
                        others.extend((!is_on).then_some(choice));
                        typed = Some(others.join(","));
                    }
                }
            };
            ui.horizontal_wrapped(toggles).response
        }
        _ => text(ui, value, &mut typed),
    };
    (widget, typed.map(|text| param.parse(&text)))
}

/// A slider, a field for an exact value, and the unit.
fn number(
    (ui, probe): (&mut Ui, &mut Probe),
    param: &Param,
    value: &Value,
    [min, max]: [f64; 2],
    typed: &mut Option<String>,
) -> egui::Response {
    let (before, is_whole) = (value.number().unwrap_or(min), matches!(value, Value::Whole(_)));
    let (mut number, decimals) = (before, if is_whole { 0 } else { 2 });
    ui.spacing_mut().slider_width = SLIDER_WIDTH;
    ui.spacing_mut().interact_size.x = NUMBER_WIDTH;
    // Showing a value must not round it; only an edit may.
    let slider = Slider::new(&mut number, min..=max)
        .show_value(false)
        .max_decimals(decimals)
        .clamping(egui::SliderClamping::Edits);
    let slider = ui.add(slider.logarithmic(is_whole && max > 100.0).smallest_positive(1.0));
    // Typed text is read as the command line reads it, so a mistake gets its message.
    let entered = Cell::new(None);
    let field = DragValue::new(&mut number)
        .custom_parser(|text| {
            entered.set(Some(text.to_owned()));
            None
        })
        .range(min..=max)
        .clamp_existing_to_range(false)
        .update_while_editing(false);
    let field = ui.add(
        field
            .speed(if is_whole { 0.2 } else { (max - min) / 300.0 })
            .min_decimals(0)
            .max_decimals(if is_whole { 0 } else { 3 }),
    );
    probe.see(&format!("field {}", param.name), field);
    ui.add(Label::new(RichText::new(param.unit()).small().weak()).truncate());
    *typed = entered
        .take()
        .or((number != before).then(|| if is_whole { number.round() } else { number }.to_string()));
    slider
}

/// A field whose text counts when it is left, since half a list or a path means nothing.
fn text(ui: &mut Ui, value: &Value, typed: &mut Option<String>) -> egui::Response {
    let id = ui.id().with("draft");
    let mut draft = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| value.to_string());
    let hint = match value {
        Value::List(_) => "one, two, three",
        Value::Text(_) => "any text",
        _ => "a path",
    };
    let field = ui.add(TextEdit::singleline(&mut draft).hint_text(hint).desired_width(EDITOR_WIDTH - 8.0));
    if field.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, draft));
    } else if field.lost_focus()
        && (draft != value.to_string() || ui.input(|input| input.key_pressed(egui::Key::Enter)))
    {
        *typed = Some(draft);
    }
    field
}
