//! What edit mode draws over the view: outlines, handles, pins, and what a gesture would do.

use bevy::prelude::Vec3Swizzles;
use bevy_egui::egui::{self, Color32, Rect, Shape, Stroke, Ui};
use glam::DVec2;

use crate::base::geom::metres;
use crate::base::words::capital;
use crate::viewer::editing::{Pick, Subject};
use crate::viewer::overlays::CHOSEN;
use crate::viewer::panel::Panel;
use crate::viewer::panel::style::{ACCENT, GOOD, GROUND, colour};

const REFUSED: Color32 = Color32::from_rgb(255, 70, 60);
/// Further off the view than this, in points, a line is not drawn.
const FAR: f32 = 20_000.0;

impl Panel<'_, '_> {
    pub(in crate::viewer::panel) fn edit_marks(&mut self, ui: &mut Ui, view: Rect) {
        let Some(dungeon) = self.shown.as_ref().map(|shown| shown.dungeon.clone()) else { return };
        let (painter, plan, editor) = (ui.painter_at(view), &dungeon.plan, &self.editor);
        let floor = |level: usize| plan.levels.get(level).map_or(0.0, |level| metres(level.elevation));
        let seen = |level: usize, at: DVec2| {
            self.seen_at(view, level, at.extend(floor(level)).xzy().as_vec3())
                .filter(|at| view.expand(FAR).contains(*at))
        };
        let outline = |level: usize, ring: &[DVec2], width: f32, colour: Color32| {
            let corners = ring
                .iter()
                .map(|&corner| seen(level, corner))
                .collect::<Option<Vec<_>>>()
                .unwrap_or_default();
            for stroke in [Stroke::new(width + 2.0, GROUND), Stroke::new(width, colour)] {
                painter.extend(
                    crate::base::geom::edges(&corners)
                        .map(|(from, to)| Shape::line_segment([from, to], stroke)),
                );
            }
        };
        let mut places = Vec::new();
        for room in plan.rooms().filter(|&room| {
            plan.spaces[room].label.hand().touches.iter().any(|touch| dungeon.recipe.edits[touch.0].is_pin())
        }) {
            let at = seen(
                plan.spaces[room].level,
                plan.bounds_of(room).middle().with_y(plan.bounds_of(room).min.metres().y),
            )
            .map(|at| at - egui::vec2(0.0, 16.0));
            at.into_iter().for_each(|at| {
                painter.circle_filled(at, 10.0, GROUND);
                painter.text(at, egui::Align2::CENTER_CENTER, "📌", egui::FontId::proportional(13.0), ACCENT);
            });
        }
        editor.hovered.iter().for_each(|pick| outline(pick.level, &pick.outline, 1.5, Color32::WHITE));
        if let Some(pick) = &editor.picked {
            outline(pick.level, &pick.outline, 2.0, colour(CHOSEN));
            for thing in Pick::things_in(&dungeon, pick.space)
                .into_iter()
                .filter(|thing| !matches!(thing.subject, Subject::Prop(_)))
                .take(200)
            {
                let ink = if thing.subject == Subject::Torch { ACCENT } else { Color32::WHITE };
                seen(thing.level, thing.at)
                    .into_iter()
                    .for_each(|at| _ = painter.circle(at, 3.0, ink, Stroke::new(1.0, GROUND)));
            }
            for (at, side) in pick
                .handles()
                .filter(|_| !editor.is_in_gesture())
                .filter_map(|(at, side)| Some((seen(pick.level, at)?, side)))
            {
                let handle = Rect::from_center_size(at, egui::Vec2::splat(8.0));
                painter.rect(
                    handle,
                    1.0,
                    colour(CHOSEN),
                    Stroke::new(1.5, GROUND),
                    egui::StrokeKind::Outside,
                );
                places.push((format!("handle {} {}", side.x, side.y), handle));
            }
        }
        let ink = if editor.objection.is_some() && editor.is_busy() { REFUSED } else { GOOD };
        editor.ghost.1.iter().for_each(|ring| outline(editor.ghost.0, ring, 2.5, ink));
        if let Some(why) = &editor.objection {
            let words =
                painter.layout(capital(why) + ".", egui::FontId::proportional(14.0), Color32::WHITE, 300.0);
            let pointer =
                ui.ctx().pointer_hover_pos().filter(|&at| view.contains(at) && editor.is_in_gesture());
            let size = words.size() + egui::vec2(14.0, 8.0);
            let middle = pointer.map_or(view.center_top() + egui::vec2(0.0, 44.0), |at| {
                at + egui::vec2(0.0, 22.0 + size.y / 2.0)
            });
            let plate = Rect::from_center_size(
                crate::viewer::panel::widgets::within(view.shrink2(size / 2.0), middle),
                size,
            );
            painter.rect_filled(plate, 5.0, Color32::from_rgb(165, 30, 25));
            painter.galley(plate.min + egui::vec2(7.0, 4.0), words, Color32::WHITE);
        }
        if self.probe.is_on() {
            let spaces = plan
                .spaces
                .iter()
                .zip(&dungeon.contents.spaces)
                .map(|(space, furnished)| (space.id(), space.level, furnished.centre.at));
            let doors = plan.doorways.iter().enumerate().map(|(index, door)| {
                (
                    crate::stages::plan::door_id(index),
                    plan.level_of(door.sector),
                    door.span[0].midpoint(door.span[1]),
                )
            });
            places.extend(spaces.chain(doors).filter_map(|(id, level, at)| {
                Some((id, Rect::from_center_size(seen(level, at)?, egui::Vec2::splat(2.0))))
            }));
        }
        places.into_iter().for_each(|(name, place)| self.probe.see_place(|| name, place, ui.ctx()));
    }
}
