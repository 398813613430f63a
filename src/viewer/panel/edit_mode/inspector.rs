//! What can be changed about the thing that is selected, or else about the whole dungeon.

use bevy_egui::egui::{self, RichText, TextEdit, Ui};

use crate::base::geom::metres;
use crate::base::params::Value;
use crate::base::words::{capital, legible};
use crate::dungeon::Dungeon;
use crate::recipe::{STORY, TITLE};
use crate::stages::edit::{Change, Edit};
use crate::stages::furnish::MarkerKind;
use crate::stages::relief::STEP;
use crate::stages::sketch::{DoorKind, PURPOSES, SpaceKind};
use crate::theme;
use crate::viewer::editing::{Order, Pick, Request, Subject, TURN};
use crate::viewer::panel::Panel;
use crate::viewer::panel::room_card::title;
use crate::viewer::panel::widgets::{cell, heading};

/// Of the labels, in points.
const LABEL: f32 = 56.0;
const LONGEST_TEXT: usize = 4000;

impl Panel<'_, '_> {
    pub(in crate::viewer::panel) fn inspector(&mut self, ui: &mut Ui) {
        let Some(dungeon) = self.shown.as_ref().map(|shown| shown.dungeon.clone()) else { return };
        let Some(pick) = self.editor.picked.clone() else { return self.own_words(ui, &dungeon) };
        let name =
            if matches!(pick.subject, Subject::Space(_)) { title(&dungeon, pick.space) } else { pick.noun() };
        heading(ui, &format!("{name:.32}"), "", |_| {});
        match pick.subject {
            Subject::Space(kind) => self.space_rows(ui, &dungeon, &pick, kind),
            Subject::Door(door) => self.door_row(ui, &dungeon, &pick, door),
            _ => {}
        }
        let marker = if let Subject::Marker(marker) = pick.subject {
            Some(dungeon.contents.markers[marker].kind)
        } else {
            None
        };
        let is_needed = matches!(marker, Some(MarkerKind::Key | MarkerKind::Exit))
            || matches!(pick.subject, Subject::Start | Subject::Space(SpaceKind::Stair));
        let make = |change: Change| Order::Make(Request::of(change, &pick.target));
        let roll = Request {
            pins: self.draft.0.is_pinned(&pick.target).then(|| pick.target.clone()),
            ..Request::of(Change::Roll, &pick.target)
        };
        let (is_room, is_prop) = (pick.is_room(), matches!(pick.subject, Subject::Prop(_)));
        ui.horizontal_wrapped(|ui| {
            if is_room
                && self.tool(
                    ui,
                    "📌 Pin",
                    self.draft.0.is_pinned(&pick.target),
                    "It stays, with all that is in it, whatever the seed (P).",
                )
            {
                self.editor.orders.push_back(Order::Pin);
            }
            for (applies, name, tip, order) in [
                (is_room, "🎲 Contents", "Roll its props, monsters and treasure again.", Order::Make(roll)),
                (is_room, "Duplicate", "Then click where the copy is to be (Ctrl+D).", Order::Duplicate),
                (
                    is_room && pick.level == 0,
                    "Start",
                    "Make it the entrance.",
                    make(Change::Start { at: None }),
                ),
                (is_room, "Exit", "End the dungeon in it.", make(Change::Exit)),
                (is_prop, "⟲ Turn", "Against the clock.", Order::Turn(-TURN)),
                (is_prop, "⟳ Turn", "With the clock (R).", Order::Turn(TURN)),
                (!is_needed, "Remove", "Or press Delete.", Order::Remove),
            ] {
                if applies && self.tool(ui, name, false, tip) {
                    self.editor.orders.push_back(order);
                }
            }
            if is_needed {
                ui.weak("Drag it to another place.");
            }
        });
    }

    /// Gives its text if that has changed. While it is typed in, it keeps the spaces that `text` has lost.
    fn text_row(
        &mut self,
        ui: &mut Ui,
        label: &str,
        (owner, text): (&str, &str),
        has_lines: bool,
    ) -> Option<String> {
        let id = egui::Id::new((label, owner));
        let mut typed = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| text.to_owned());
        let row = ui.horizontal_top(|ui| {
            cell(ui, LABEL, |ui| ui.label(label));
            let field = if has_lines {
                TextEdit::multiline(&mut typed).desired_rows(2)
            } else {
                TextEdit::singleline(&mut typed)
            };
            self.probe.see(
                label,
                ui.add(
                    field
                        .id(id.with("field"))
                        .char_limit(LONGEST_TEXT.max(text.len()))
                        .desired_width(f32::INFINITY),
                ),
            )
        });
        if row.inner.has_focus() {
            ui.data_mut(|data| data.insert_temp(id, typed.clone()));
        }
        row.inner.changed().then(|| legible(&typed, has_lines).unwrap_or_default())
    }

    fn own_words(&mut self, ui: &mut Ui, dungeon: &Dungeon) {
        heading(ui, "The dungeon", "Click a room, a door or a prop to change it", |_| {});
        for (param, shown, has_lines) in [(&TITLE, dungeon.title(), false), (&STORY, dungeon.story(), true)] {
            if let Some(text) = self.text_row(ui, param.label, ("", &shown.unwrap_or_default()), has_lines) {
                self.draft.0.put(None, param, Value::Text(text));
            }
        }
    }

    /// Gives the name that was chosen.
    fn choice<'a>(
        &mut self,
        ui: &mut Ui,
        label: &str,
        now: &str,
        names: impl Iterator<Item = &'a str>,
    ) -> Option<String> {
        let mut chosen = None;
        let list = egui::ComboBox::from_id_salt(label)
            .selected_text(capital(&now.replace('_', " ")))
            .height(400.0)
            .show_ui(ui, |ui| {
                for name in names {
                    if self
                        .probe
                        .see(
                            &format!("{label} {name}"),
                            ui.selectable_label(name == now, capital(&name.replace('_', " "))),
                        )
                        .clicked()
                    {
                        chosen = Some(name.to_owned());
                    }
                }
            });
        self.probe.see(label, list.response);
        chosen
    }

    fn space_rows(&mut self, ui: &mut Ui, dungeon: &Dungeon, pick: &Pick, kind: SpaceKind) {
        let (label, furnished, target) =
            (&dungeon.plan.spaces[pick.space].label, &dungeon.contents.spaces[pick.space], &pick.target);
        let name =
            pick.is_room().then(|| self.text_row(ui, "Name", (target, &furnished.name), false)).flatten();
        let note = (kind != SpaceKind::Stair)
            .then(|| self.text_row(ui, "Note", (target, label.note.as_deref().unwrap_or_default()), true))
            .flatten();
        for change in
            name.map(|text| Change::Name { text }).into_iter().chain(note.map(|text| Change::Note { text }))
        {
            self.draft.0.retype(Edit::new(change, target));
        }
        let mut requests = Vec::new();
        ui.horizontal(|ui| {
            cell(ui, LABEL, |ui| ui.label("Theme"));
            let theme = self.choice(
                ui,
                "Theme of it",
                dungeon.theme_of(pick.space).rooms.name(),
                theme::NAMES.into_iter(),
            );
            requests.extend(theme.map(|text| Request::of(Change::Theme { text }, target)));
            if let Some(purpose) = furnished.purpose {
                ui.label("Purpose");
                let purpose = self.choice(ui, "Purpose", &purpose.name, PURPOSES.iter().map(String::as_str));
                // A pinned room gets the furniture of its new purpose.
                requests.extend(purpose.map(|text| {
                    match self.draft.0.is_pinned(target) {
                        true => Request {
                            edits: [Change::Purpose { text }, Change::Roll]
                                .map(|change| Edit::new(change, target))
                                .into(),
                            pins: Some(target.clone()),
                            ..Request::default()
                        },
                        false => Request::of(Change::Purpose { text }, target),
                    }
                }));
            }
        });
        if pick.is_room() {
            ui.horizontal(|ui| {
                cell(ui, LABEL, |ui| ui.label("Floor"));
                cell(ui, 56.0, |ui| ui.label(format!("{:+.2} m", metres(label.floor))));
                for (name, steps) in [("Lower", -2), ("Raise", 2)] {
                    if self.tool(ui, name, false, "By two steps, which its passages get.") {
                        requests.push(Request::pinning(
                            Change::Raise { height: metres(label.floor + steps * STEP).clamp(-1.7, 1.7) },
                            target,
                        ));
                    }
                }
            });
        }
        self.editor.orders.extend(requests.into_iter().map(Order::Make));
    }

    fn door_row(&mut self, ui: &mut Ui, dungeon: &Dungeon, pick: &Pick, door: usize) {
        let fitting = dungeon.contents.doors[door];
        ui.horizontal_wrapped(|ui| {
            for kind in DoorKind::ALL {
                if self.tool(
                    ui,
                    &capital(&kind.name().replace('_', "-")),
                    kind == fitting.kind,
                    &capital(kind.noun()),
                ) {
                    let change = Change::Door { kind: Some(kind.name().to_owned()), at: None };
                    self.editor.orders.push_back(Order::Make(Request::of(change, &pick.target)));
                }
            }
        });
        let key = dungeon
            .contents
            .markers
            .iter()
            .find(|marker| marker.lock.is_some() && marker.lock == fitting.lock);
        key.into_iter().for_each(|key| {
            _ = ui.label(
                RichText::new(format!(
                    "Its key lies in {}. Drag the key to move it.",
                    title(dungeon, key.space)
                ))
                .small(),
            )
        });
    }
}
