//! What is written on the dungeon: its signs, the names of its levels, and what joins those.

use bevy::prelude::Vec3;
use bevy_egui::egui::{self, Color32, Pos2, Rect, RichText, Stroke, Ui};

use super::Panel;
use super::pointer::in_window;
use super::signs::{self, SignText};
use super::style::{GROUND, OWN};
use super::widgets::within;
use crate::viewer::air::air_at;
use crate::viewer::intent::Layering;
use crate::viewer::landmarks::{Landmark, Landmarks, Signpost};
use crate::viewer::overlays::Overlay;

/// From inside, a lock has its sign within this many metres.
const NEAR_A_LOCK: f32 = 9.0;
/// So many square points of dungeon bear one sign with words. The other signs are brief.
const ROOM_FOR_A_LABEL: f32 = 9000.0;
const ARC_STEPS: usize = 24;

impl Panel<'_, '_> {
    /// Where a true place on a level is in the window, if that level is shown.
    pub(super) fn seen_at(&self, view: Rect, level: usize, at: Vec3) -> Option<Pos2> {
        Some(in_window(view, self.rig.now.project(at + self.stack.offset(level)?)?))
    }

    /// The part of the view that a level lies in.
    fn outline_of(&self, view: Rect, landmarks: &Landmarks, level: usize) -> Rect {
        let corners = landmarks.hulls[level].iter().filter_map(|&corner| self.seen_at(view, level, corner));
        Rect::from_points(&Vec::from_iter(corners)).intersect(view)
    }

    pub(super) fn label_dungeon(&mut self, ui: &mut Ui, view: Rect, mut taken: Vec<Rect>) {
        let Some(landmarks) = self.shown.as_ref().map(|shown| shown.landmarks.clone()) else { return };
        let painter = ui.painter_at(view);
        if self.stack.layering() == Layering::Apart {
            for (top, level, foot) in &landmarks.joins {
                if let Some((from, to)) =
                    self.seen_at(view, top.level, top.at).zip(self.seen_at(view, *level, *foot))
                {
                    join(&painter, [from, to], matches!(top.landmark, Landmark::Pit(_)));
                }
            }
            for level in 0..landmarks.hulls.len() {
                let label =
                    self.level_label(ui, level, self.outline_of(view, &landmarks, level), view, &taken);
                taken.extend(label);
            }
        }
        if self.overlays.shows(Overlay::Signs) {
            let area: f32 = (0..landmarks.hulls.len())
                .map(|level| self.outline_of(view, &landmarks, level))
                .filter(Rect::is_positive)
                .map(|it| it.area())
                .sum();
            let labels =
                if self.vantage.is_cut { ((area / ROOM_FOR_A_LABEL) as usize).max(4) } else { usize::MAX };
            let top = self.stack.floors().next().filter(|_| self.stack.overlaps()).map(|floor| floor.0);
            let posts = landmarks.posts.iter().filter(|post| match self.vantage.is_cut {
                true => top.is_none_or(|top| post.level == top),
                false => self.is_in_sight(post),
            });
            let spots = posts.filter_map(|post| {
                Some((
                    post.landmark,
                    self.seen_at(
                        view,
                        post.level,
                        post.at + Vec3::Y * if self.vantage.is_cut { 1.0 } else { 1.5 },
                    )?,
                ))
            });
            for (landmark, place) in signs::paint(&painter, view, spots, &taken, SignText::Labelled(labels)) {
                self.probe.see_place(|| format!("sign {landmark:?}"), place, ui.ctx());
            }
        }
    }

    /// From inside, those in the same room have their signs and near locks too. A secret stays one.
    fn is_in_sight(&self, post: &Signpost) -> bool {
        let (Some(shown), eye) = (&self.shown, self.rig.now.eye) else { return false };
        let (dungeon, distance) = (&shown.dungeon, eye.distance(post.at));
        let is_here =
            || air_at(dungeon, eye).is_some_and(|sector| dungeon.plan.sectors[sector].space == post.space);
        let is_taken = |lock: usize| self.walker.game.iter().any(|game| game.keys.contains(&lock));
        let is_near = match post.landmark {
            Landmark::Secret | Landmark::Entrance => false,
            Landmark::Lock(_) => distance < NEAR_A_LOCK,
            Landmark::Key(lock) if is_taken(lock) => false,
            _ => distance < 40.0 && is_here(),
        };
        let steps = (distance * 4.0) as usize;
        is_near
            && (1..steps).all(|step| {
                air_at(dungeon, eye.lerp(post.at + Vec3::Y * 1.5, step as f32 / steps as f32)).is_some()
            })
    }

    /// Over the level's outline `around`, or else on it, with a button that rolls the level.
    fn level_label(
        &mut self,
        ui: &mut Ui,
        level: usize,
        around: Rect,
        view: Rect,
        taken: &[Rect],
    ) -> Option<Rect> {
        let (scope, size) = (Some(level as u32 + 1), egui::vec2(if level < 9 { 114.0 } else { 122.0 }, 22.0));
        // Anywhere else it could be taken for another level's.
        let rows = [around.top() - 20.0, around.top(), around.center().y];
        let spots = rows.into_iter().flat_map(|y| {
            [0.5, 0.75, 0.25, 1.0, 0.0].map(|share| egui::pos2(egui::lerp(around.x_range(), share), y))
        });
        let places = spots.map(|at| Rect::from_center_size(within(view.shrink2(size / 2.0), at), size));
        let place = places
            .into_iter()
            .find(|place| around.is_positive() && !taken.iter().any(|it| it.intersects(*place)))?;
        ui.painter().rect(
            place,
            5.0,
            GROUND,
            Stroke::new(1.0, Color32::from_gray(90)),
            egui::StrokeKind::Inside,
        );
        let builder = egui::UiBuilder::new().id_salt(level).max_rect(place.shrink2(egui::vec2(6.0, 0.0)));
        let mut row = ui.new_child(builder.layout(egui::Layout::right_to_left(egui::Align::Center)));
        let roll = self.probe.see(&format!("roll level {}", level + 1), row.small_button("🎲 Roll"));
        if roll.on_hover_text("A new seed for this level alone.").clicked() {
            self.new_seed(scope);
        }
        let name = RichText::new(format!("Level {}", level + 1)).size(14.0);
        match self.draft.0.own_seed(scope) {
            Some(own) => _ = row.label(name.color(OWN)).on_hover_text(format!("It has its own seed, {own}.")),
            None => _ = row.label(name.strong()),
        }
        Some(place)
    }
}

/// An arc, which is dotted for a pit.
fn join(painter: &egui::Painter, [from, to]: [Pos2; 2], is_pit: bool) {
    let bend = (to - from).rot90() * 0.3;
    let point = |step: usize| {
        let share = step as f32 / ARC_STEPS as f32;
        from.lerp(to, share) + bend * share * (1.0 - share)
    };
    // Near the camera it may be far longer than any screen.
    if from.distance(to) < 20_000.0 {
        let arc = Vec::from_iter((0..=ARC_STEPS).map(point));
        let (colour, dash) =
            if is_pit { (Color32::from_gray(170), 2.0) } else { (Color32::from_rgb(120, 170, 255), 9.0) };
        painter.extend(egui::Shape::dashed_line(&arc, Stroke::new(1.8, colour), dash, 5.0));
    }
}
