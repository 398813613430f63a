//! The list of edits, in which each can be switched off or removed.

use bevy_egui::egui::{self, Label, RichText, Ui};

use crate::viewer::editing::{Order, Pick};
use crate::viewer::panel::Panel;
use crate::viewer::panel::room_card::title;
use crate::viewer::panel::style::ACCENT;
use crate::viewer::panel::widgets::heading;
use crate::viewer::phrases::{counted, edit_text};

/// In points.
const ROW: f32 = 18.0;
const TALLEST: f32 = 130.0;

impl Panel<'_, '_> {
    pub(in crate::viewer::panel) fn edit_list(&mut self, ui: &mut Ui) {
        let Some(dungeon) = self.shown.as_ref().map(|shown| shown.dungeon.clone()) else { return };
        let (count, sleeping) = (self.draft.0.edits.len(), dungeon.sleeping_edits());
        let asleep = sleeping.range(..count).count();
        let outcome = if asleep == 0 {
            counted(count, "edit")
        } else {
            format!("{}, {asleep} asleep", counted(count, "edit"))
        };
        heading(ui, "Edits", &outcome, |_| {});
        let scroll = egui::ScrollArea::vertical()
            .id_salt("edits")
            .max_height(TALLEST)
            .min_scrolled_height(TALLEST)
            .auto_shrink([false, true]);
        scroll.stick_to_bottom(true).show_rows(ui, ROW, count, |ui, rows| {
            for index in rows {
                let (edit, why) = (self.draft.0.edits[index].clone(), sleeping.get(&index));
                // Under another seed, its uid may be that of another room.
                let pick = edit
                    .subject()
                    .filter(|_| why.is_none())
                    .and_then(|uid| Pick::named(&dungeon, &uid.to_string()));
                let mut words = edit_text(&edit);
                words.extend(pick.iter().map(|pick| format!("  ·  {}", title(&dungeon, pick.space))));
                words.extend(why.map(|why| format!("  ·  Sleeps: {why}")));
                ui.horizontal(|ui| {
                    let mut is_on = !edit.off;
                    let switch = self
                        .probe
                        .see(&format!("switch edit {}", index + 1), ui.checkbox(&mut is_on, ""))
                        .on_hover_text("Switch it on or off.");
                    let remove = self
                        .probe
                        .see(&format!("forget edit {}", index + 1), ui.small_button("🗙"))
                        .on_hover_text("Remove this edit.");
                    self.editor.orders.extend(
                        switch
                            .changed()
                            .then_some(Order::Switch(index))
                            .or(remove.clicked().then_some(Order::Forget(index))),
                    );
                    let words = match (why, edit.off) {
                        (Some(_), _) => RichText::new(words).color(ACCENT),
                        (_, true) => RichText::new(words).weak().strikethrough(),
                        _ => RichText::new(words),
                    };
                    if ui.add(Label::new(words.small()).truncate().sense(egui::Sense::click())).clicked() {
                        self.editor.picked = pick;
                    }
                });
            }
        });
    }
}
