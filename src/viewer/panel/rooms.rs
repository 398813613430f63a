//! The list of rooms, with a search. A click goes to one.

use bevy_egui::egui::{self, Button, Key, RichText, TextEdit, Ui};

use super::Panel;
use super::room_card::title;
use super::signs::{self, SignText};
use super::widgets::matches;
use crate::viewer::intent::Jump;
use crate::viewer::landmarks::Landmark;
use crate::viewer::shown::Shown;

const WIDTH: f32 = 320.0;
const ROW: f32 = 20.0;

#[derive(Default)]
pub(super) struct RoomList {
    search: String,
    /// Whether the search is to take the keyboard.
    pub is_fresh: bool,
}

/// Each room with the landmarks that are in it or that lead to it.
fn rooms_of(shown: &Shown) -> Vec<(usize, Vec<Landmark>)> {
    let plan = &shown.dungeon.plan;
    let mut rooms = Vec::from_iter(plan.rooms().map(|room| (room, Vec::new())));
    let mut note = |space: usize, landmark: Landmark| {
        if let Ok(place) = rooms.binary_search_by_key(&space, |room| room.0)
            && !rooms[place].1.contains(&landmark)
        {
            rooms[place].1.push(landmark);
        }
    };
    shown.landmarks.posts.iter().for_each(|post| note(post.space, post.landmark));
    for (door, doorway) in shown.dungeon.contents.doors.iter().zip(&plan.doorways) {
        door.lock
            .into_iter()
            .for_each(|lock| doorway.between.into_iter().for_each(|space| note(space, Landmark::Lock(lock))));
    }
    rooms
}

impl Panel<'_, '_> {
    pub(super) fn room_list(&mut self, ui: &mut Ui) {
        let (Some(shown), list) = (&self.shown, &mut self.state.rooms) else { return };
        let (dungeon, is_stacked) = (&shown.dungeon, self.stack.count() > 1);
        ui.set_width(WIDTH);
        let field = TextEdit::singleline(&mut list.search)
            .hint_text("A name, a purpose, key, exit, level 2…")
            .desired_width(WIDTH);
        let field = self.probe.see("room search", ui.add(field));
        if !ui.is_sizing_pass() && std::mem::take(&mut list.is_fresh) {
            field.request_focus();
        }
        let level = |room: usize| format!("level {}", dungeon.plan.spaces[room].level + 1);
        let mut rooms = rooms_of(shown);
        rooms.retain(|(room, marks)| {
            list.search.trim().is_empty() || {
                let purpose = dungeon.contents.spaces[*room].purpose.map_or("", |purpose| &purpose.name);
                let marks = marks.iter().map(|&mark| signs::words(mark, SignText::FULL));
                let mut all =
                    [title(dungeon, *room), purpose.to_owned(), level(*room)].into_iter().chain(marks);
                all.any(|text| matches(&list.search, &text))
            }
        });
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        let mut chosen = rooms.first().map(|room| room.0).filter(|_| is_entered);
        if rooms.is_empty() {
            ui.weak("No room is like that.");
        }
        let height = (ui.ctx().viewport_rect().height() - 170.0).clamp(60.0, 480.0);
        egui::ScrollArea::vertical()
            .max_height(height)
            .min_scrolled_height(height)
            .auto_shrink([false, true])
            .show_rows(ui, ROW, rooms.len(), |ui, rows| {
                for (row, (room, marks)) in rows.clone().zip(&rooms[rows]) {
                    ui.allocate_ui_with_layout(
                        egui::vec2(ui.available_width(), ROW),
                        egui::Layout::right_to_left(egui::Align::Center),
                        |ui| {
                            if is_stacked {
                                ui.label(RichText::new(level(*room)).small().weak());
                            }
                            marks.iter().take(4).for_each(|&mark| {
                                _ = signs::chip(ui, mark, signs::words(mark, SignText::Brief(0.0)))
                            });
                            let name = Button::selectable(
                                self.selection.space() == Some(*room),
                                title(dungeon, *room),
                            );
                            let name = name.right_text("").truncate().min_size(ui.available_size());
                            if self.probe.see(&format!("room row {}", row + 1), ui.add(name)).clicked() {
                                chosen = Some(*room);
                            }
                        },
                    );
                }
            });
        if let Some(room) = chosen {
            self.intent.jump = Some(Jump::Space(room));
            ui.close();
        }
    }
}
