//! The row of one parameter, with the widget for its kind.

use std::cell::Cell;

use bevy_egui::egui::{self, Button, DragValue, Label, RichText, Slider, TextEdit, Ui};

use super::style::{ACCENT, OWN};
use super::widgets::cell;
use crate::base::error::{Error, Result};
use crate::base::files::paths::bare_name;
use crate::base::limits::IS_WEB;
use crate::base::params::{Kind, Param, Value};
use crate::recipe::{LAYOUT, all_layouts};
use crate::viewer::phrases::{is_share, number_text, unit_of, value_text};
use crate::viewer::probe::Probe;

const NAME_WIDTH: f32 = 148.0;
const SLIDER_WIDTH: f32 = 88.0;
const NUMBER_WIDTH: f32 = 66.0;
/// All of a row between its name and its reset button.
const EDITOR_WIDTH: f32 = 160.0;

pub(super) struct ParamRow {
    pub param: &'static Param,
    pub value: Value,
    /// What resetting gives.
    pub usual: Value,
    /// Whether the value is one level's own.
    pub is_own: bool,
    /// What an automatic value came to.
    pub chosen: Option<String>,
    /// What a name may be, with those of the user's file.
    pub names: Vec<String>,
    pub is_locked: bool,
    pub has_note: bool,
    pub why_idle: Option<String>,
}

pub(super) enum RowAction {
    Set(Box<Result<Value>>),
    Reset,
    /// Choose its files, where there are no paths to type.
    Pick,
    /// Lock it, or unlock it.
    Lock,
}

impl ParamRow {
    /// Name, editor, reset and lock.
    pub fn show(&self, ui: &mut Ui, probe: &mut Probe) -> Option<RowAction> {
        let Self { param, value, usual, .. } = self;
        let row = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            let tip = format!("{}\n\n{}: {}", param.help(), param.name, param.allowed());
            let name = match (self.has_note, self.is_own) {
                (true, _) => RichText::new(param.label).color(ACCENT),
                (_, true) => RichText::new(param.label).color(OWN),
                _ => RichText::new(param.label),
            };
            cell(ui, NAME_WIDTH, |ui| ui.add(Label::new(name).wrap())).on_hover_text(&tip);
            let (widget, edited) = cell(ui, EDITOR_WIDTH, |ui| {
                ui.add_enabled_ui(self.why_idle.is_none(), |ui| self.editor(ui, probe)).inner
            });
            let idle =
                format!("This has no effect, because {}.", self.why_idle.as_deref().unwrap_or_default());
            let widget = probe.see(param.name, widget).on_hover_text(tip).on_disabled_hover_text(idle);
            let sign = if self.is_own { RichText::new("⟲").color(OWN) } else { RichText::new("⟲") };
            let reset = ui.add_visible(value != usual || self.is_own, Button::new(sign).small().frame(false));
            let back = if self.is_own { "This level has its own value. Go back to" } else { "Reset to" };
            let reset = probe
                .see(&format!("reset {}", param.name), reset)
                .on_hover_text(format!("{back} {}.", value_text(param, usual)));
            let lock = if self.is_locked {
                RichText::new("📌").color(ACCENT)
            } else {
                RichText::new("📌").color(egui::Color32::from_gray(90))
            };
            let is_rolled = param.name != LAYOUT.name
                && (param.range().is_some()
                    || matches!(param.kind, Kind::Switch | Kind::Choice(_) | Kind::Name(_)));
            let lock = probe.see(
                &format!("lock {}", param.name),
                ui.add_visible(is_rolled, Button::new(lock).small().frame(false)),
            );
            let lock = lock.on_hover_text("Pin it, and Randomise leaves it alone.");
            edited
                .map(|edited| RowAction::Set(Box::new(edited)))
                .or((self.is_picked() && widget.clicked()).then_some(RowAction::Pick))
                .or(reset.clicked().then_some(RowAction::Reset))
                .or(lock.clicked().then_some(RowAction::Lock))
        };
        // With an id of its own, a drag outlives rows that come or go above it.
        ui.scope_builder(egui::UiBuilder::new().id(egui::Id::new(param.name)), |ui| ui.horizontal(row).inner)
            .inner
    }

    fn is_picked(&self) -> bool {
        IS_WEB && matches!(self.param.kind, Kind::File(_) | Kind::Folder)
    }

    fn editor(&self, ui: &mut Ui, probe: &mut Probe) -> (egui::Response, Option<Result<Value>>) {
        let (Self { param, value, .. }, mut typed) = (self, None);
        let widget = match (param.kind, value) {
            (Kind::Whole(min, max, _), _) => {
                return number(ui, probe, param, value, [min as f64, max as f64]);
            }
            (Kind::Real(min, max, _), _) => return number(ui, probe, param, value, [min, max]),
            (Kind::Switch, &Value::Switch(mut on)) => {
                let switch = ui.checkbox(&mut on, "");
                typed = switch.changed().then(|| on.to_string());
                switch
            }
            (Kind::Choice(shipped) | Kind::Name(shipped), _) => {
                let choices = if self.names.is_empty() {
                    shipped.to_vec()
                } else {
                    self.names.iter().map(String::as_str).collect()
                };
                let current = self
                    .chosen
                    .as_ref()
                    .map_or_else(|| value_text(param, value), |chosen| format!("Auto: {chosen}"));
                let list =
                    egui::ComboBox::from_id_salt("choice").width(EDITOR_WIDTH - 2.0).height(400.0).truncate();
                let items = |ui: &mut Ui| {
                    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                    for choice in choices {
                        let about =
                            all_layouts().find(|layout| param.name == LAYOUT.name && layout.name == choice);
                        let item = Button::selectable(
                            value.to_string() == choice,
                            value_text(param, &Value::Text(choice.to_owned())),
                        );
                        let item =
                            item.right_text(RichText::new(about.map_or("", |layout| layout.help)).small());
                        typed = probe
                            .see(choice, ui.add(item))
                            .clicked()
                            .then(|| choice.to_owned())
                            .or(typed.take());
                    }
                };
                list.selected_text(current).show_ui(ui, items).response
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
            _ if self.is_picked() => {
                let name = Some(value.to_string()).filter(|name| !name.is_empty());
                ui.add(Button::new(name.as_deref().map_or("Choose…", bare_name)).truncate())
            }
            _ => text(ui, value, &mut typed),
        };
        (widget, typed.map(|text| param.parse(&text)))
    }
}

/// Reads typed text as the command line does, but with or without its unit, and a share in percent.
fn read_typed(param: &Param, text: &str, [min, max]: [f64; 2]) -> Result<Value> {
    let text = text.trim().trim_end_matches(unit_of(param)).trim_end();
    if !is_share(param) {
        return param.parse(text);
    }
    let share = Param { kind: Kind::Real(0.0, 100.0, "%"), ..*param }
        .parse(text)
        .ok()
        .and_then(|percent| percent.number());
    share.and_then(|percent| param.accept(Value::Real((percent * 1e4).round() / 1e6)).ok()).ok_or_else(|| {
        let [least, most] = [min, max].map(|end| number_text(param, end));
        Error::input(format_args!(
            "{} is {text:?}, but must be a number from {least} to {most} %",
            param.label
        ))
    })
}

/// A slider, and a field for an exact value.
fn number(
    ui: &mut Ui,
    probe: &mut Probe,
    param: &Param,
    value: &Value,
    [min, max]: [f64; 2],
) -> (egui::Response, Option<Result<Value>>) {
    let (before, is_whole) = (value.number().unwrap_or(min), matches!(value, Value::Whole(_)));
    let (mut number, decimals) = (before, if is_whole { 0 } else { 2 });
    ui.spacing_mut().slider_width = SLIDER_WIDTH;
    ui.spacing_mut().interact_size.x = NUMBER_WIDTH;
    ui.spacing_mut().button_padding.x = 1.0;
    // Showing a value must not round it; only an edit may.
    let slider = Slider::new(&mut number, min..=max)
        .show_value(false)
        .max_decimals(decimals)
        .clamping(egui::SliderClamping::Edits);
    let slider = ui.add(
        slider.logarithmic(is_whole && (max > 100.0 || min == 1.0 && max >= 20.0)).smallest_positive(1.0),
    );
    let (entered, unit) = (Cell::new(None), unit_of(param));
    let field = DragValue::new(&mut number)
        .custom_formatter(|number, _| number_text(param, number))
        .custom_parser(|text| {
            entered.set(Some(text.to_owned()));
            None
        })
        .suffix(if unit.is_empty() { String::new() } else { format!(" {unit}") })
        .range(min..=max)
        .clamp_existing_to_range(false)
        .update_while_editing(false);
    let field = field.speed(if is_whole { 0.2 } else { (max - min) / 300.0 }).max_decimals(if is_whole {
        0
    } else {
        3
    });
    probe.see(&format!("field {}", param.name), ui.add(field));
    let typed = entered.take().filter(|text| *text != number_text(param, before));
    let dragged = || {
        (number != before).then(|| param.parse(&if is_whole { number.round() } else { number }.to_string()))
    };
    (slider, typed.map(|text| read_typed(param, &text, [min, max])).or_else(dragged))
}

/// A field whose text counts when it is left, since half a list or a path means nothing.
fn text(ui: &mut Ui, value: &Value, typed: &mut Option<String>) -> egui::Response {
    let id = ui.id().with("draft");
    let mut draft = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| value.to_string());
    let hint = match value {
        Value::List(_) => "one, two, three",
        Value::Text(_) => "type any word",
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::recipe::all_params;

    #[test]
    fn a_value_is_typed_as_it_is_shown() {
        for param in all_params().filter(|param| param.range().is_some()) {
            let usual = (param.default)();
            assert_eq!(
                read_typed(param, &value_text(param, &usual), [0.0; 2]).unwrap(),
                usual,
                "{}",
                param.name
            );
        }
        let jitter = all_params().find(|param| param.name == "spine.jitter").unwrap();
        assert_eq!(read_typed(jitter, "12,5%", [0.0, 0.35]).unwrap(), Value::Real(0.125));
        let refusal = read_typed(jitter, "40", [0.0, 0.35]).unwrap_err().to_string();
        assert_eq!(refusal, "Irregularity is \"40\", but must be a number from 0 to 35 %");
    }
}
