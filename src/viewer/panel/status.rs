//! The status line, and the controls shown over the view.

use bevy_egui::egui::{self, Color32, FontId, Ui};

use super::{ACCENT, Panel};
use crate::dungeon::game::News;
use crate::viewer::camera::Mode;

/// `12345` as `12,345`.
fn grouped(number: usize) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}

fn counted(count: usize, thing: &str) -> String {
    format!("{} {thing}{}", grouped(count), if count == 1 { "" } else { "s" })
}

impl Panel<'_, '_> {
    pub(super) fn status_line(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            if let Some(shown) = &self.shown {
                let rooms = counted(shown.rooms, "room");
                let doors = counted(shown.dungeon.plan.doorways.len(), "door");
                let triangles = counted(shown.triangles, "triangle");
                let time = shown.build_time.as_secs_f64() * 1e3;
                ui.label(format!("{rooms}  ·  {doors}  ·  {triangles}  ·  built in {time:.1} ms"));
            }
            if let Some(progress) = self.builder.long_build() {
                let bar =
                    egui::ProgressBar::new(progress.fraction()).desired_width(150.0).desired_height(14.0);
                self.probe.see("progress", ui.add(bar.text(progress.stage())));
            } else if self.builder.is_busy(&self.draft) {
                ui.colored_label(ACCENT, "building…");
            }
        });
    }

    pub(super) fn controls_help(&self, ui: &Ui, view: egui::Rect) {
        let moves = match self.rig.mode {
            Mode::Orbit => {
                "Drag: orbit  ·  Middle- or Shift-drag: pan  ·  Wheel: zoom  ·  WASD, Q/E: fly".to_owned()
            }
            Mode::Fly => format!(
                "WASD: fly  ·  Q/E: down, up  ·  Right-drag: look  ·  Shift: fast  ·  Wheel: speed, {:.1} m/s",
                self.rig.speed
            ),
            Mode::Walk => {
                "WASD: walk  ·  Drag or arrows: look  ·  Shift: run  ·  Space: try a wall for a secret door"
                    .to_owned()
            }
            Mode::Tour => "Shift: hurry  ·  WASD: stop and fly".to_owned(),
        };
        let click = if self.selection.ends.is_some() { "an end of the route" } else { "describe a room" };
        let help = format!(
            "{moves}\nF: see everything  ·  G: entrance  ·  V: walk  ·  M: map  ·  F12: screenshot  ·  Click: {click}"
        );
        let (painter, mut bottom) = (ui.painter_at(view), view.left_bottom() + egui::vec2(14.0, -12.0));
        for (text, size, colour) in [(help, 12.0, Color32::from_gray(215))]
            .into_iter()
            .chain(self.news().map(|news| (news, 16.0, ACCENT)))
        {
            let lines = painter.layout(text, FontId::proportional(size), colour, view.width() - 28.0);
            let place = egui::Rect::from_min_size(bottom - egui::vec2(0.0, lines.size().y), lines.size());
            painter.rect_filled(place.expand(6.0), 4.0, Color32::from_black_alpha(150));
            painter.galley(place.min, lines, colour);
            bottom.y = place.top() - 16.0;
        }
    }

    /// What the walk or the route has to tell.
    fn news(&self) -> Option<String> {
        let Some(game) = &self.roaming.game else {
            let length: f64 = self.selection.route.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
            return (length > 0.0).then(|| format!("The route is {length:.0} m long."));
        };
        let news = match game.news? {
            News::FoundKey(lock) if game.keys.contains(&lock) => format!("You found key {}.", lock + 1),
            News::FoundKey(lock) => {
                format!("You found one of the keys to lock {}. There are more.", lock + 1)
            }
            News::NeedsKey(lock) => format!("Locked. It needs key {}.", lock + 1),
            News::Unlocked(lock) => format!("Key {} turns.", lock + 1),
            News::FoundSecret => "A secret door!".to_owned(),
            News::Fell => "You fell down a pit.".to_owned(),
            News::Finished => "You found the exit.".to_owned(),
        };
        let keys: Vec<String> = game.keys.iter().map(|lock| (lock + 1).to_string()).collect();
        Some(if keys.is_empty() { news } else { format!("{news}  Keys: {}", keys.join(", ")) })
    }
}
