//! The paper map over the view, with the camera on it. A click there moves the camera.

use std::sync::Arc;

use bevy_egui::egui::{self, Color32, Sense, Stroke};

use super::Panel;
use super::level_map::LevelMap;
use super::results::Results;
use super::signs::SignText;
use super::style::{MARGIN, PAPER};
use super::widgets::within;
use crate::base::limits::IS_WEB;
use crate::viewer::intent::Jump;
use crate::viewer::landmarks::Landmarks;
use crate::viewer::overlays::Overlay;

/// The longest side of the small map, in points.
const SMALL: f32 = 250.0;
const CAPTION: f32 = 16.0;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum MapSize {
    #[default]
    Small,
    Large,
    Hidden,
}

impl MapSize {
    pub fn next(self) -> Self {
        match self {
            Self::Small => Self::Large,
            Self::Large => Self::Hidden,
            Self::Hidden => Self::Small,
        }
    }
}

#[derive(Clone)]
struct MapKey {
    landmarks: Arc<Landmarks>,
    level: usize,
    pixels: u32,
}

impl PartialEq for MapKey {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.landmarks, &other.landmarks)
            && (self.level, self.pixels) == (other.level, other.pixels)
    }
}

#[derive(Default)]
pub(super) struct SmallMap {
    pub size: MapSize,
    /// What it shows while that level is in view: the first, or the last that was rolled.
    pub usual_level: usize,
    drawn: Results<MapKey, LevelMap>,
}

impl Panel<'_, '_> {
    /// In the top right corner of `room`. Gives the place that it takes.
    pub(super) fn paper_map(
        &mut self,
        ctx: &egui::Context,
        room: egui::Rect,
        view: egui::Rect,
    ) -> Option<egui::Rect> {
        let (pose, is_overhead) = (self.rig.now, self.rig.mode.is_overhead());
        let (edited, map) =
            (self.state.scope.filter(|_| is_overhead).map(|level| level as usize - 1), &mut self.state.map);
        let shown = self.shown.as_ref().filter(|_| map.size != MapSize::Hidden)?;
        let (is_large, caption) =
            (map.size == MapSize::Large, if self.stack.count() > 1 { CAPTION } else { 0.0 });
        let most = room.shrink(MARGIN).size() - egui::vec2(0.0, caption);
        let most = most.min(egui::Vec2::splat(if is_large {
            1000.0
        } else {
            SMALL.min(view.width() * 0.25).min(view.height() * 0.42)
        }));
        if most.min_elem() < 32.0 {
            return None;
        }
        // From above, the place that the camera looks at says more than the place where it is.
        let here = if is_overhead { pose.pivot() } else { pose.eye };
        let chosen = self
            .selection
            .space()
            .filter(|_| is_overhead)
            .map(|space| shown.dungeon.plan.spaces[space].level);
        let is_in_view = |&level: &usize| {
            let corner = shown
                .landmarks
                .hulls
                .get(level)
                .zip(self.stack.offset(level))
                .and_then(|(hull, offset)| pose.project(hull[0] + offset));
            is_overhead && corner.is_some_and(|at| self.area.whole().contains(at))
        };
        let first = Some(map.usual_level).filter(is_in_view);
        let level = edited
            .or(chosen)
            .or(first)
            .unwrap_or(self.stack.level_under(here))
            .min(shown.dungeon.plan.levels.len() - 1);
        let pixels = (most.max_elem() * ctx.pixels_per_point().max(1.5)) as u32;
        let key = MapKey { landmarks: Arc::clone(&shown.landmarks), level, pixels };
        let draw = |key: &MapKey| {
            let (ctx, dungeon, key) = (ctx.clone(), shown.dungeon.clone(), key.clone());
            async move { LevelMap::draw(&ctx, &dungeon, &key.landmarks, key.level, key.pixels) }
        };
        // With one thread it would take its time from the drag.
        let wanted = (!IS_WEB || !ctx.input(|input| input.pointer.any_down())).then_some(key);
        if map.drawn.work(wanted.as_slice(), |_, _| true, draw) {
            self.redraw.request();
        }
        let corner = room.right_top() + egui::vec2(-MARGIN, MARGIN);
        let place = |size: egui::Vec2| {
            egui::Rect::from_two_pos(corner, corner + egui::vec2(-size.x, size.y + caption))
        };
        // Until the new one is ready, the old one stays.
        let Some((key, Some(drawn))) = map.drawn.made.last() else { return Some(place(most)) };
        let whole = place(drawn.size_within(most).max(egui::vec2(52.0, 24.0)));
        egui::Area::new("map".into()).fade_in(false).constrain(false).fixed_pos(whole.min).show(ctx, |ui| {
            let image = self.probe.see("map", ui.allocate_rect(whole, Sense::click()));
            let (frame, painter) = (whole.with_min_y(whole.top() + caption), ui.painter());
            painter.rect_filled(whole, 3.0, PAPER);
            let wording = if is_large { SignText::FULL } else { SignText::Brief(10.5) };
            drawn.paint(painter, frame, self.overlays.shows(Overlay::Signs).then_some(wording));
            if caption > 0.0 {
                let text = format!("Level {}", key.level + 1);
                painter.text(
                    whole.min + egui::vec2(5.0, 2.0),
                    egui::Align2::LEFT_TOP,
                    text,
                    egui::FontId::proportional(12.0),
                    Color32::BLACK,
                );
            }
            let middle = within(frame.shrink(5.0), drawn.place(frame, here - self.stack.shift(key.level)));
            if !is_overhead || pose.distance < 120.0 {
                let ahead = -egui::vec2(pose.yaw.sin(), pose.yaw.cos());
                let arrow =
                    [ahead * 9.0, ahead.rot90() * 5.0 - ahead * 5.0, -ahead.rot90() * 5.0 - ahead * 5.0];
                let (fill, rim) = (Color32::from_rgb(213, 60, 0), Stroke::new(1.0, Color32::WHITE));
                painter.add(egui::Shape::convex_polygon(
                    arrow.map(|corner| middle + corner).into(),
                    fill,
                    rim,
                ));
            }
            if let Some(click) = image.interact_pointer_pos().filter(|_| image.clicked()) {
                self.intent.jump = Some(Jump::To { level: key.level, at: drawn.world_at(frame, click) });
            }
            image.on_hover_text("Click to go there. M makes it larger, or hides it.");
        });
        Some(whole)
    }
}
